#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""slice env, as a shell reads it. The unit test test_env has the geometry."""

import subprocess

from lib import ktap
from lib.ctl import get, run
from lib.ktap import contains, equal


def test_a_shell_gets_what_json_says_and_a_swap_keeps_worker_ids():
    run("sim create tpu-v4 --cubes 3")
    run("slice create train --type v4-256")
    before = get("slice env train --host c1/h3")
    contains(before.items(), ("TPU_ACCELERATOR_TYPE", "v4-256"), ("TPU_HOST_BOUNDS", "2,2,8"),
             ("TPU_WORKER_ID", "19"))
    shell = subprocess.run(["sh", "-c", 'eval "$(ocsctl slice env train --host c1/h3)"; env'],
                           capture_output=True, text=True, check=True)
    contains(shell.stdout.splitlines(), *map("=".join, before.items()))

    run("slice swap train c1")
    hosts = ",".join(dict.fromkeys(chip["host"] for chip in get("slice chips train")))
    equal(get("slice env train --host c2/h3"), {**before, "TPU_WORKER_HOSTNAMES": hosts})
    equal(before.keys() - get("slice env train").keys(), {"TPU_WORKER_ID"})
    contains(run("slice env train --host c1/h3", status=2), "not a host of train")
    contains(run("slice env train --type v5p-128", status=2), "64 chips", "v5p-256")


ktap.main(globals())
