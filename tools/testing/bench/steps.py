# SPDX-License-Identifier: GPL-2.0-only
"""Runs each verb at each level that has it, and keeps the samples."""

import collections
import time
from collections.abc import Callable
from typing import NamedTuple

from timers import Library, Processes, Sample
from wire import Netlink, Request

LEVELS = "ocsctl", "libocs", "netlink"
RUNS = 3
# Work that has taken this long is not repeated.
ENOUGH_S = 0.6


class Step(NamedTuple):
    """One verb, as each level says it. With no label it only prepares for the next."""

    label: str
    ocsctl: str | Callable[[], Sample] = ""
    libocs: str = ""
    netlink: Request | None = None
    # It handles much of the pod, so its peer is a long listing.
    bulk: bool = False


class Key(NamedTuple):
    label: str
    level: str
    state: str
    pod: str


class Bench:
    def __init__(self) -> None:
        self.run, self.call, self.send = Processes(), Library(), Netlink()
        self.samples: dict[Key, list[Sample]] = collections.defaultdict(list)
        self.bulk: set[str] = set()
        self.requests: set[str] = set()
        self.state = self.pod = ""

    def keep(self, label: str, level: str, sample: Sample) -> None:
        self.samples[Key(label, level, self.state, self.pod)].append(sample)

    def at(self, level: str, step: Step) -> Sample:
        if level == "netlink" and step.netlink:
            return self.send(step.netlink)
        if level == "libocs":
            return self.call(step.libocs)
        return step.ocsctl() if callable(step.ocsctl) else self.run(f"ocsctl {step.ocsctl}")

    def prepare(self, *steps: Step) -> None:
        """Run them off the clock, by the quickest way."""
        for step in steps:
            self.at([level for level in LEVELS if getattr(step, level)][-1], step)

    def measure(self, level: str, step: Step) -> None:
        self.keep(step.label, level, self.at(level, step))
        if step.bulk:
            self.bulk.add(step.label)
        if level == "netlink":
            self.requests.add(str(step.netlink))

    def cycle(self, *steps: Step | Callable[[], object], runs: int = RUNS) -> None:
        """Time steps that, in this order, leave the pod as it was."""
        timed = [step for step in steps if isinstance(step, Step) and step.label]
        for level in LEVELS:
            if not any(getattr(step, level) for step in timed):
                continue
            start = time.monotonic()
            for _ in range(runs):
                for step in steps:
                    if not isinstance(step, Step):
                        step()
                    elif step.label and getattr(step, level):
                        self.measure(level, step)
                    else:
                        self.prepare(step)
                if time.monotonic() - start > ENOUGH_S:
                    break

    def each(self, *steps: Step, runs: int = RUNS) -> None:
        """Time steps that can each be repeated."""
        for step in steps:
            self.cycle(step, runs=runs)
