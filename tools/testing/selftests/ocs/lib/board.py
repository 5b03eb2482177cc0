# SPDX-License-Identifier: GPL-2.0-only
"""The simulated MEMS board: its faults, and its own record of what the driver did."""

import collections
import contextlib
import os
import subprocess
from pathlib import Path

from . import ctl, ktap

BOARDS = Path("/sys/kernel/debug/ocs_mems_sim")
DRIVER = Path("/sys/bus/platform/drivers/ocs_mems")
FILE = Path("/lib/firmware/ocs/mems0.cal")

Mirror = collections.namedtuple(
    "Mirror", "peer excess start writes readings joins strays violations")


def shell(words):
    subprocess.run(words.split(), check=True)


@contextlib.contextmanager
def kernel_log():
    """Gives a list that, after the block, holds what the kernel logged during it."""
    log, lines = os.open("/dev/kmsg", os.O_RDONLY | os.O_NONBLOCK), []
    os.lseek(log, 0, os.SEEK_END)
    try:
        yield lines
        with contextlib.suppress(BlockingIOError):
            while True:
                lines.append(os.read(log, 8192).decode())
    finally:
        os.close(log)


class Board:
    """A board that is there already, and the device of its switch."""

    def __init__(self, name="ocs_mems_sim", device="ocs_mems"):
        self.folder, self.device = BOARDS / name, device

    def get(self, name):
        return (self.folder / name).read_text().strip()

    def set(self, name, value):
        (self.folder / name).write_text(str(value))

    def mirrors(self):
        rows = map(str.split, self.get("mirrors").splitlines()[1:])
        return {port: Mirror(*map(int, numbers)) for port, *numbers in rows}

    def total(self, counter):
        return sum(getattr(mirror, counter) for mirror in self.mirrors().values())

    def paths(self):
        """Map each A port whose light gets through to its B port."""
        return {int(port[:-1]): mirror.peer for port, mirror in self.mirrors().items()
                if mirror.peer and port.endswith("A")}

    def writes(self):
        return {port: mirror.writes for port, mirror in self.mirrors().items()}

    def written(self, before):
        return {port for port, count in self.writes().items() if count != before[port]}

    def is_bound(self):
        return (DRIVER / self.device).exists()

    def track(self, ms):
        (DRIVER / self.device / "track_interval_ms").write_text(str(ms))

    def unbind(self):
        (DRIVER / "unbind").write_text(self.device)

    def bind(self):
        (DRIVER / "bind").write_text(self.device)
        wait_until_up()

    def check_clean(self):
        ktap.equal([self.total("violations"), self.total("strays"), self.get("hasty")], [0, 0, "0"])


def wait_until_up():
    ktap.eventually(lambda: ctl.get("switch show mems0")["state"] == "up")


@contextlib.contextmanager
def plugged(ports, parameters=""):
    """A new board with its driver bound and not tracking. Nothing of it is left afterwards."""
    shell(f"modprobe ocs_mems_sim ports={ports} {parameters}")
    try:
        if not DRIVER.exists():
            shell("modprobe ocs_mems")
        board = Board()
        board.track(0)
        wait_until_up()
        yield board
    finally:
        shell("rmmod ocs_mems_sim")
        forget()


def forget():
    FILE.unlink(missing_ok=True)
    if ctl.attempt("switch delete mems0").returncode:
        for words in "slice delete ring", "switch fence mems0", "pod delete", "switch delete mems0":
            ctl.run(words)


def unload_driver():
    """Other tests unload the core."""
    if DRIVER.exists() and not any(DRIVER.glob("*/label")):
        shell("rmmod ocs_mems")


def reload_core():
    shell("rmmod ocs_mems ocs_sim ocs")
    shell("modprobe -a ocs_sim ocs_mems")
    wait_until_up()


def load_ring(cubes):
    """A pod of single chips, in which cube n has ports n + 1."""
    ctl.run("pod load -", input=f"format: 1\nname: ring\ncube: 1x1x1\ncubes: {cubes}\n"
            "switches: mems0\naxes: x\n")


def join_ring(order):
    """Make a slice of all the cubes, and return the paths that it needs."""
    ctl.run(f"slice create ring --shape {len(order)} --on", ",".join(f"c{n}" for n in order))
    return {a + 1: b + 1 for a, b in zip(order, order[1:] + order[:1])}
