# SPDX-License-Identifier: GPL-2.0-only
"""Prints the samples of 'verbs' as medians and ratios, and then the worst of those."""

from typing import NamedTuple

import peers
from scene import PODS
from steps import LEVELS, Bench, Key
from timers import Sample, median

LAB, SMALL, LARGE = (pod.name for pod in PODS)
WORST = 8


class Ratio(NamedTuple):
    value: float
    limit: int
    key: Key
    kind: str

    def __str__(self) -> str:
        return (f"  {self.value:7.1f}{f' of {self.limit}' if self.limit > 1 else '':6}"
                f"  {self.key.level} {self.key.label}, {self.key.state}: {self.kind}")


def growth_limit(label: str) -> int:
    return 2 if {"swap", "show"} & set(label.replace(",", "").split()) else 12


def cell(value: float | None, width: int, digits: int) -> str:
    return " " * width if value is None else f"{value:{width}.{digits}f}"


class Report:
    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.medians = {key: median(samples) for key, samples in bench.samples.items()}
        self.growths: list[Ratio] = []
        self.besides: list[Ratio] = []

    def peer(self, key: Key) -> tuple[str, Sample | None]:
        if key.level == "ocsctl":
            name = peers.LISTING if key.label in self.bench.bulk else peers.LINKS
            return name.removesuffix(" table 7"), self.medians[key._replace(label=name, level="ip")]
        below = key._replace(level="netlink") if key.level == "libocs" else None
        return "netlink", self.medians.get(below) if below else None

    def row(self, key: Key) -> None:
        found = [self.medians.get(key._replace(pod=pod)) for pod in (LAB, SMALL, LARGE)]
        _, small, large = found
        line = f"{key.label:26}{key.level:8}"
        line += "".join(cell(each.ms if each else None, 9, 2) for each in found)
        if small and large:
            limit = growth_limit(key.label)
            self.growths.append(Ratio(large.ms / small.ms, limit, key, "time"))
            line += cell(large.ms / small.ms, 7, 1)
            if small.kib:
                self.growths.append(Ratio(large.kib / small.kib, limit, key, "memory"))
                line += f"{small.kib / 1024:7.1f}{large.kib / 1024:7.1f}"
                line += cell(large.kib / small.kib, 7, 1)
            name, peer = self.peer(key._replace(pod=SMALL))
            if peer:
                self.besides.append(Ratio(small.ms / peer.ms, 1, key, f"beside {name}"))
                line = f"{line:89}{small.ms / peer.ms:7.1f} {name}"
        print(line.rstrip())

    def table(self, state: str) -> None:
        print(f"\n{state.capitalize() + ' pods':34}{'Time, ms':>27}{'':7}{'Peak MiB':>14}\n"
              f"{'':34}{LAB:>9}{SMALL:>9}{LARGE:>9}{'Ratio':>7}{SMALL:>7}{LARGE:>7}{'Ratio':>7}"
              f"  On {SMALL}, times as long as")
        for label in sorted({key.label for key in self.medians}):
            for key in (Key(label, level, state, LAB) for level in LEVELS):
                if any(key._replace(pod=pod.name) in self.medians for pod in PODS):
                    self.row(key)

    def worst(self, title: str, ratios: list[Ratio], level: str) -> None:
        ranked = sorted((each for each in ratios if each.key.level == level),
                        key=lambda each: -each.value / each.limit)
        over = sum(each.value > each.limit > 1 for each in ranked)
        print(f"\nWorst of {level} {title}", *ranked[:max(WORST, over)], sep="\n")

    def print(self) -> None:
        for state in sorted({key.state for key in self.medians}):
            self.table(state)
        if not self.growths:
            return
        for level in LEVELS[:2]:
            self.worst("beside its peer", self.besides, level)
        for level in reversed(LEVELS):
            self.worst(f"on {LARGE} cubes beside {SMALL}", self.growths, level)
        met = all(each.value <= each.limit for each in self.growths if each.key.level == "ocsctl")
        print(f"\nAny verb of ocsctl on {LARGE} cubes beside {SMALL}: at most 12 times the time "
              "and memory; swap and show at most 2:", "met" if met else "MISSED")
