# SPDX-License-Identifier: GPL-2.0-only
"""The programs that do the timing, so that Python's own time is in no figure."""

import functools
import importlib
import os
import random
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

TOP = Path(__file__).resolve().parents[3]
sys.path.insert(0, str(TOP / "tools/testing/selftests/ocs"))
which = functools.cache(shutil.which)


class Failure(Exception):
    """Work that was to be timed did not succeed."""


class Sample(NamedTuple):
    ms: float
    kib: float


def median(samples: Iterable[Sample]) -> Sample:
    return Sample(*(statistics.median(column) for column in zip(*samples)))


def borrow(name: str) -> Any:
    """A module of the kselftests."""
    return importlib.import_module(f"lib.{name}")


def seed() -> int:
    """A new one each time, so that nothing can be tuned to it."""
    number = int(os.environ.get("OCS_SEED") or random.randrange(1, 10 ** 6))
    print(f"Linux {os.uname().release}, OCS_SEED={number}\n", flush=True)
    return number


class Timer:
    """One of the programs that answer.h describes."""

    def __init__(self, name: str, *words: object) -> None:
        self.process = subprocess.Popen([str(TOP / "build/bench" / name), *map(str, words)],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def ask(self, job: bytes, what: object) -> Sample:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(job)
        self.process.stdin.flush()
        answer = self.process.stdout.readline().decode()
        if not answer[:1].isdigit():
            raise Failure(f"{what!s:.200}: {answer[2:].strip() or 'its timer ended'}")
        return Sample(*map(float, answer.split()))


class Processes(Timer):
    def __init__(self) -> None:
        super().__init__("stopwatch")

    def __call__(self, *commands: str) -> Sample:
        """Run these at once, and discard what they print."""
        parts = (command.partition(" ") for command in commands)
        line = " & ".join(f"{which(program) or program} {rest}" for program, _, rest in parts)
        return self.ask(f"{line}\n".encode(), commands[0])


class Library(Timer):
    def __init__(self) -> None:
        super().__init__("calls")

    def __call__(self, line: str) -> Sample:
        return self.ask(f"{line}\n".encode(), f"libocs {line}")
