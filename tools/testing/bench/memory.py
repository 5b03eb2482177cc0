# SPDX-License-Identifier: GPL-2.0-only
"""Weighs full pods in the kernel, by the pages that they take from the machine.

That counts slab, vmalloc and plain pages alike, with all rounding, whoever allocated them. There
are several pods, so that stray pages and half-filled slabs weigh little on each. The simulator's
share is what comes back when it is unloaded: the switches, circuits and slices outlive it.
"""

import os
import re
import subprocess
import time
from pathlib import Path

from timers import Processes

PODS = 5
FREE_OR_USERS = "MemFree", "Active", "Inactive", "Unevictable"
PAGE = os.sysconf("SC_PAGESIZE")


def kernel_bytes() -> int:
    """All that is not free, and is neither a process's nor a file's."""
    Path("/proc/sys/vm/drop_caches").write_text("2")
    # Some memory is freed only after a grace period.
    time.sleep(0.5)
    for shrink in Path("/sys/kernel/slab").glob("kmalloc-*/shrink"):
        shrink.write_text("1")
    Path("/proc/sys/vm/stat_refresh").write_text("1")
    kib = dict(re.findall(r"(\S+): *(\d+)", Path("/proc/meminfo").read_text()))
    # Each CPU keeps free pages that MemFree leaves out.
    kept = sum(map(int, re.findall(r"count: *(\d+)", Path("/proc/zoneinfo").read_text())))
    return 1024 * (int(kib["MemTotal"]) - sum(int(kib[key]) for key in FREE_OR_USERS)) - PAGE * kept


def module_bytes(name: str) -> int:
    return int(Path(f"/sys/module/{name}/coresize").read_text())


def full_pod(run: Processes, shape: str) -> tuple[float, float]:
    """The bytes of ocs.ko and one pod, and of that pod's simulator. It reloads the modules."""
    before = kernel_bytes()
    for pod in range(PODS):
        run(f"ocsctl sim create ironwood --settle-ms 0 --pod p{pod}")
        run(f"ocsctl slice create s{pod} --shape {shape} --pod p{pod}")
    full, simulator = kernel_bytes(), module_bytes("ocs_sim")
    run("rmmod ocs_sim")
    alone = kernel_bytes() + simulator
    run(*(f"ocsctl slice show s{pod}" for pod in range(PODS)))
    subprocess.run("rmmod ocs && modprobe ocs_sim", shell=True, check=True)
    return (alone - before) / PODS + module_bytes("ocs"), (full - alone) / PODS
