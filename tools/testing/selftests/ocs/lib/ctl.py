# SPDX-License-Identifier: GPL-2.0-only
"""Drives ocsctl, and reads the simulator's own record."""

import importlib
import json
import os
import subprocess
from pathlib import Path

MIRRORS = Path("/sys/kernel/debug/ocs_sim/mirrors")
# The sanitizer kernel is some ten times slower, so tests give it smaller inputs.
SLOW = bool(os.environ.get("OCS_DEBUG_KERNEL"))
# With this set, mock switches behind that driver of ocsd stand in for the simulator.
DRIVER = os.environ.get("OCS_DRIVER")


def standin():
    """It is built on this module, so it cannot be imported at the top."""
    return importlib.import_module(".standin", __package__)


def attempt(words, *more, **options):
    """Run ocsctl. words is split at spaces; each of more is one argument."""
    def as_it_is():
        return subprocess.run(["ocsctl", *words.split(), *more], capture_output=True, text=True,
                              timeout=300, **options)

    return standin().attempt(words.split(), as_it_is) if DRIVER else as_it_is()


def run(words, *more, status=0, **options):
    """Return what ocsctl prints: its output, or its error if it is meant to fail."""
    result = attempt(words, *more, **options)
    assert result.returncode == status, (
        f"ocsctl {words} {more}: exit {result.returncode}, not {status}: "
        f"{result.stdout[-600:]}{result.stderr}")
    return result.stdout if status in (0, 3) else result.stderr


def get(words, *more, status=0):
    return json.loads(run(f"-j {words}", *more, status=status))


def state(name):
    return get(f"slice show {name}")["state"]


def cubes_of(name):
    """In the order of their first ranks."""
    return list(dict.fromkeys(chip["cube"] for chip in get(f"slice chips {name}")))


def mirrors():
    """Map (switch, A port) to (B port or 0, moves)."""
    return standin().mirrors() if DRIVER else parse_mirrors(MIRRORS.read_text())


def parse_mirrors(text):
    words = text.split()
    return dict(zip(zip(words[0::4], map(int, words[1::4])),
                    zip(map(int, words[2::4]), map(int, words[3::4]))))


def circuits(record=None):
    """The (switch, A port, B port) of every mirror that is not parked."""
    return {(switch, a, b) for (switch, a), (b, _) in (record or mirrors()).items() if b}


def moved(before, after=None):
    """The (switch, A port) of every mirror that has moved since a record was read."""
    return {port for port, now in (after or mirrors()).items() if now != before[port]}


class Unchanged:
    """Fails unless the block moves no mirror and leaves slices, marks and circuits as they are."""

    def look(self):
        return mirrors() if DRIVER else MIRRORS.read_text(), [
            attempt(f"-j {kind} list").stdout for kind in ("slice", "chip", "circuit", "pod")]

    def __enter__(self):
        self.before = self.look()

    def __exit__(self, failure, *_):
        assert failure or self.look() == self.before, "something changed"


class Monitor:
    """Follows 'ocsctl -j monitor', which has subscribed by the time that this returns."""

    def __enter__(self):
        self.process = subprocess.Popen(["ocsctl", "-j", "monitor"], stdout=subprocess.PIPE,
                                        text=True)
        # It sleeps in recvmsg() only once it is waiting for events.
        stat = Path(f"/proc/{self.process.pid}/stat")
        fds = Path(f"/proc/{self.process.pid}/fd")
        while len(list(fds.iterdir())) < 5 or stat.read_text().split()[2] != "S":
            assert self.process.poll() is None
        return self

    def next(self):
        return json.loads(self.process.stdout.readline())

    def until(self, **fields):
        """The events up to and including the first that has these fields."""
        events = [self.next()]
        while not fields.items() <= events[-1].items():
            events.append(self.next())
        return events

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
