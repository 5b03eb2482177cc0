#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""The example in the help of each command runs. The unit tests run those that need no module."""

import contextlib
import json
import re
import subprocess
import tempfile
from pathlib import Path

from lib import ktap
from lib.board import plugged, unload_driver
from lib.ctl import Monitor, get, run
from lib.ktap import equal
from lib.ocsd import Lab

OFFLINE = ("topo", "replay", "plan")
LLDP = {"lldp": {"interface": {"chip1-xp": {"chassis": {"c3/h0": {"id": {"type": "mac"}}},
                                            "port": {"descr": "chip0-xm"}}}}}


def shell(line):
    result = subprocess.run(line, shell=True, capture_output=True, text=True, timeout=300)
    equal((line, result.returncode, result.stderr), (line, 0, ""))


@contextlib.contextmanager
def hung(switch):
    run(f"sim fault hang {switch}")
    ktap.eventually(lambda: get(f"switch show {switch}")["state"] == "unreachable")
    yield
    run(f"sim repair {switch}")


def test_every_example_runs():
    left = dict(re.findall(r"^([a-z ]+)\n-+\n.*?^Example:\n\n::\n\n  ([^\n]+)", run("--manual rst"),
                           re.MULTILINE | re.DOTALL))
    left = {command: line for command, line in left.items() if not command.startswith(OFFLINE)}
    assert len(left) > 40
    first = [left.pop("slice create"), left.pop("pod export")]
    last = [left.pop(command) for command in ("slice delete", "pod delete", "sim destroy")]
    fence, calibrate, create = map(left.pop, ("switch fence", "switch calibrate", "sim create"))
    equal(left.pop("monitor"), "ocsctl -j monitor")

    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), Lab() as lab:
        run("sim create tpu-v4 --cubes 13 --settle-ms 0")
        lab.start()
        Path("netbox.csv").write_text(run("pod export --csv"))
        Path("lldp.json").write_text(json.dumps(LLDP))
        with Monitor() as monitor:
            for line in first:
                shell(line)
            monitor.until(change="slice-create")
        for line in left.values():
            shell(line)
        with hung("ocs7"):
            shell(fence)
        for line in last:
            shell(line)
    with plugged(2):
        shell(calibrate)
    unload_driver()
    shell(create)


ktap.main(globals())
