#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Jobs of a real Slurm, on two pods whose cubes have two hosts each.

    east      c0: e0 e1   c1: e2 e3   c2: e4 e5     cubes of 4x4x1
    tpu-v4    c0: w0 w1   c1: w2 w3                 cubes of 4x4x4
"""

import contextlib
import json
import os
import signal
from pathlib import Path

from lib import ktap
from lib.ctl import get, run
from lib.ktap import contains, equal
from lib.ocsd import Lab
from lib.slurm import JOB_USER, Slurm, command, why_not

PODS = {"east": ("2d", 3, "4x2x1", "e{n}"), "tpu-v4": ("tpu-v4", 2, "4x4x2", "w{n}")}
slurm = None


def make_pod(name):
    preset, cubes, host, names = PODS[name]
    run(f"sim create {preset} --cubes {cubes} --pod {name}")
    description = {**get(f"pod export --pod {name}"), "host": host, "host-names": names}
    run(f"pod delete --pod {name}")
    run("pod load -", input=json.dumps(description))


@contextlib.contextmanager
def pods(*names):
    """The cluster starts with the first test, and a test that fails leaves it no job or drain."""
    global slurm
    for name in names if slurm else PODS:
        make_pod(name)
    if not slurm:
        slurm = Slurm()
        slurm.start()
    try:
        yield
    except Exception:
        command("scancel", "--user", JOB_USER)
        command("scontrol", "update", f"NodeName={','.join(slurm.nodes)}", "State=RESUME",
                status=None)
        raise


def slices():
    return [each["name"] for each in get("slice list")]


def finish(job, run=0):
    command("scancel", job)
    slurm.deleted(job, run)


def test_a_job_finds_its_slice_and_takes_it_along():
    with pods("east", "tpu-v4"):
        os.mkfifo("go")
        os.chmod("go", 0o666)
        job = slurm.submit("run 7 ocs:v4-256,twisted", 4, pod="tpu-v4", script=(
            "srun sh -c 'echo $SLURMD_NODENAME $TPU_WORKER_ID $TPU_TOPOLOGY' >tasks; read x <go"))
        env, name = slurm.started(job), f"slurm-{job}.0"
        contains(env.items(), *get(f"slice env {name} --host w0").items(),
                 ("TPU_WORKER_HOSTNAMES", "w0,w1,w2,w3"), ("TPU_TOPOLOGY_ALT", "true"))
        equal(get(f"slice show {name}")["owner"], "slurm:test")
        slurm.expect("tasks", "\n", 4)
        equal(sorted(Path("tasks").read_text().splitlines()), [f"w{n} {n} 4x4x8" for n in range(4)])

        # With no batch script to inherit from, and with ranks that are not in the order of nodes.
        tasks = command("srun", "-Q", "-p", "east", "-N4", "-w", "e[2-5]", "--comment=ocs:8x4",
                        "sh", "-c", "echo $SLURMD_NODENAME $TPU_WORKER_ID; exit 3",
                        user=JOB_USER, status=3)
        contains(tasks.splitlines(), "e2 0", "e4 1", "e3 2", "e5 3")
        slurm.deleted(int(job) + 1)
        equal(slices(), [name])
        Path("go").write_text("\n")
        equal(slurm.ended(job), "COMPLETED")
        slurm.deleted(job)


def test_what_can_never_run_is_refused_with_the_reason():
    with pods("east"):
        contains(slurm.submit("ocs:4x4", 1, status=1), "Node count specification invalid")
        for comment, reason in (("ocs:4x6", "nearest that can: 4x8x1"),
                                ("ocs:4x8", "4x8x1 takes --nodes=4 in pod east, and the job has 2"),
                                ("none", "ask for a shape"),
                                ("ocs:4x4;$(date>ran)\"'\n|", "is not a shape")):
            job = slurm.submit(comment, 2)
            equal(slurm.ended(job), "CANCELLED")
            contains(slurm.field(job), "ocs: refused: ", reason)
            assert not Path(f"env-{job}.0").exists()
        contains(command("srun", "-p", "east", "-N2", "--comment=ocs:2x2", "true", user=JOB_USER,
                         status=None), "jobs get whole cubes of 4x4x1")
        equal(slices(), [])


def test_the_slice_goes_however_the_job_ends():
    with pods("east", "tpu-v4"):
        # Slurm looks at time limits every 30 seconds.
        late = slurm.submit("ocs:4x4x4", 2, "--time=60", pod="tpu-v4")
        slurm.started(late)
        command("scontrol", "update", f"JobId={late}", "TimeLimit=0")

        job, _ = slurm.stalled("ocs:4x4", 2)
        finish(job)
        assert not Path(f"env-{job}.0").exists()

        job, prolog = slurm.stalled("ocs:4x4", 2)
        os.kill(prolog, signal.SIGKILL)
        equal(slurm.ended(job), "FAILED")
        contains(Path(f"slurm-{job}.out").read_text(), "asks for a slice, and has none")
        assert not Path(f"env-{job}.0").exists()
        slurm.deleted(job)

        # A node fails. The rest of its cube is then of no use, and the job gets another.
        job = slurm.submit("ocs:4x4", 2)
        one, other = slurm.started(job)["TPU_WORKER_HOSTNAMES"].split(",")
        command("scontrol", "update", f"NodeName={other}", "State=DOWN", "Reason=smoke")
        slurm.deleted(job)
        slurm.sync()
        equal(slurm.reasons(), {one: f"ocs: c{int(one[1]) // 2} is not whole without {other}",
                                other: "smoke"})
        slurm.hurry(job)
        assert one not in slurm.started(job, 1)["TPU_WORKER_HOSTNAMES"]
        finish(job, 1)
        command("scontrol", "update", f"NodeName={other}", "State=RESUME")
        slurm.until(lambda: "resumed" in slurm.sync(), pause=1)

        equal(slurm.ended(late), "TIMEOUT")
        slurm.deleted(late)
        equal(slices(), [])


def test_a_restart_or_a_lost_epilog_leaves_only_the_slices_of_live_jobs():
    with pods("east"):
        running = slurm.submit("ocs:4x4", 2)
        slurm.started(running)
        starting, _ = slurm.stalled("ocs:4x8", 4)
        slurm.stop("slurmctld")
        slurm.start_controller()
        slurm.started(starting)

        with slurm.instead("ocs-slurm", "exit 1"):
            command("scancel", starting)
            slurm.expect("slurmctld.log", f"JobId={starting} EpilogSlurmctld exit status")
        contains(slurm.sync("--dry-run"), f"would delete slurm-{starting}.0")
        contains(slurm.sync(user=JOB_USER, status=1), "as root or as SlurmUser")
        with slurm.instead("/usr/bin/squeue", "echo no answer >&2; exit 1"):
            contains(slurm.sync(status=1), "squeue failed: no answer")
        equal(len(slices()), 2)

        # The next prolog clears its way, and spares what is not this cluster's.
        job = slurm.submit("ocs:4x4", 2)
        slurm.started(job)
        run("slice create slurm-999.0 --shape 4x4 --owner slurm:other")
        contains(slurm.sync("--dry-run"), "would drain", "in use by slice slurm-999.0")
        command("scancel", job, running)
        slurm.deleted(job)
        slurm.deleted(running)
        run("slice create slurm-998.0 --shape 4x4 --owner slurm:test")
        run("slice delete slurm-999.0")
        equal(slurm.sync(), "ocs-slurm: deleted slurm-998.0\n")
        equal(slices(), [])


def test_a_failed_chip_drains_its_cube_and_a_repair_resumes_only_our_nodes():
    with pods("east"), slurm.watching():
        job = slurm.submit("ocs:4x4", 2)
        cube = int(slurm.started(job)["TPU_WORKER_HOSTNAMES"][1]) // 2
        one, other = f"e{2 * cube}", f"e{2 * cube + 1}"
        run(f"chip fail c{cube}/1.1.0 --reason", 'HBM "errors"')
        slurm.deleted(job)
        reason = f"ocs: c{cube}/1.1.0 is marked failed: HBM 'errors'"
        equal(slurm.reasons(), {one: reason, other: reason})
        slurm.hurry(job)
        assert one not in slurm.started(job, 1)["TPU_WORKER_HOSTNAMES"]

        # The job cannot follow a swap, and this time it may not be requeued.
        command("scontrol", "update", f"JobId={job}", "Requeue=0")
        command("scontrol", "update", f"NodeName={other}", "State=DRAIN", "Reason=firmware")
        run(f"slice swap slurm-{job}.1", get(f"slice show slurm-{job}.1")["members"])
        slurm.deleted(job, 1)
        contains(slurm.field(job), "cancelled", "no longer spans the job's nodes")

        for each in range(3):
            run(f"chip repair c{each}")
        slurm.expect("watch.log", "resumed")
        left = {one: f"ocs: c{cube} is not whole without {other}", other: "firmware"}
        slurm.until(lambda: slurm.reasons() == left, pause=1)
        command("scontrol", "update", f"NodeName={other}", "State=RESUME")
        slurm.until(lambda: "*" not in command("sinfo", "-ho", "%t"), pause=1)

        run("sim fault offline ocs0")
        slurm.expect("watch.log", "drained e4,e5: switch ocs0 is failed")
        run("sim repair")
        slurm.settle()


def test_no_job_starts_on_crossed_fibres_or_on_parts_of_cubes():
    with pods("east"):
        run("sim fault cross ocs0/1A ocs1/1A")
        job = slurm.submit("ocs:4x4", 2, "-w", "e[0-1]", "--no-requeue")
        equal(slurm.ended(job), "CANCELLED")
        contains(slurm.field(job), "ocs: failed: ", "ocs0/1A")
        equal(set(slurm.reasons()), {"e0", "e1"})
        assert not Path(f"env-{job}.0").exists()

        job = slurm.submit("ocs:4x4", 2, "-w", "e[3-4]")
        for count in 1, 2:
            slurm.ended(job, count)
            slurm.hurry(job)
        slurm.ended(job, 3)
        contains(slurm.field(job), "held after 3 tries", "only 1 of the 2 hosts of c1")
        slurm.until(lambda: slurm.field(job, "PriorityLong") == "0", pause=1)
        command("scancel", job)
        equal(slices(), [])
        equal(list(Path().glob(f"env-{job}.*")), [])


def test_a_prolog_waits_for_ocsd():
    with Lab() as lab, pods("east"):
        lab.start()
        lab.stop()
        job = slurm.submit("ocs:4x4", 2)
        slurm.expect("slurmctld.log", "ocs: waiting: ")
        lab.start()
        slurm.started(job)
        finish(job)


try:
    ktap.main(globals(), why_not)
finally:
    if slurm:
        slurm.close()
