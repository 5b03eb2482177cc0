# SPDX-License-Identifier: GPL-2.0-only
"""The pods that the verbs are timed on, and the seeded inputs for each."""

import itertools
import json
import math
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from wire import Request, do, xyz

HOST = 0x33
MESHES = (2, 2, 1), (2, 2, 2), (2, 2, 4), (2, 4, 4)


class Pod(NamedTuple):
    """The sides of the slices are in cubes. Those of the largest pod are ten times ironwood's."""

    name: str
    preset: str
    cubes: int
    side: int
    ports_a_cube: int
    large: tuple[int, int, int]
    shrunk: tuple[int, int, int]


PODS = (Pod("lab", "lab", 16, 1, 6, (1, 2, 3), (1, 2, 2)),
        Pod("144", "ironwood", 144, 4, 1, (3, 4, 5), (3, 4, 4)),
        Pod("1440", "ironwood", 1440, 4, 1, (6, 10, 10), (6, 10, 8)))
STATES = "empty", "fragmented"


def output(words: str) -> bytes:
    return subprocess.check_output(["ocsctl", *words.split()])


def get(words: str) -> Any:
    return json.loads(output(f"-j {words}"))


def boxes(sides: tuple[int, ...], cube_side: int) -> list[int]:
    """The chips of each box of a tiling of a cube."""
    def chips(*ranges: range) -> list[int]:
        return [x + cube_side * (y + cube_side * z) for x, y, z in itertools.product(*ranges)]

    box = sum(1 << chip for chip in chips(*map(range, sides)))
    return [box << corner for corner in chips(*(range(0, cube_side, side) for side in sides))]


class Scene:
    """In a fragmented pod, half of the cubes have meshes, small tori or a failed host."""

    def __init__(self, pod: Pod, state: str, seed: int, folder: Path) -> None:
        self.pod, self.state, self.folder = pod, state, folder
        self.dice = random.Random(seed)
        self.seed = self.dice.randrange(1000)
        order = self.dice.sample(range(3), 3)
        self.large, self.shrunk = ([pod.side * sides[axis] for axis in order]
                                   for sides in (pod.large, pod.shrunk))
        self.n_members = math.prod(pod.large)
        # The last cube is left for the ports that it can spare.
        cubes = range(pod.cubes - 1)
        self.busy = self.dice.sample(cubes, pod.cubes // 2) if state == "fragmented" else []
        self.free = sorted(set(cubes) - set(self.busy))
        self.switch = f"ocs{self.dice.randrange(48) if pod.side > 1 else 0}"

    def port(self, cube: int) -> int:
        return cube * self.pod.ports_a_cube + 1

    def write(self, name: str, data: bytes) -> Path:
        (self.folder / name).write_bytes(data)
        return self.folder / name

    def tori(self, cubes: list[int]) -> Iterator[Request]:
        side = self.pod.side
        for pair in zip(cubes[0::2], cubes[1::2]):
            yield do("slice-new", slice=f"t{pair[0]}", shape=xyz([side, side, 2 * side]),
                     member=[{"cube": cube} for cube in pair])

    def meshes(self, cube: int) -> Iterator[Request]:
        sides = self.dice.choice(MESHES) if self.pod.side > 1 else (1, 1, 1)
        tiles = boxes(sides, self.pod.side)
        for chips in self.dice.sample(tiles, self.dice.randint(1, max(len(tiles) - 1, 1))):
            yield do("slice-new", slice=f"m{cube}-{chips:x}", topology="mesh",
                     shape=xyz(list(sides)), member={"cube": cube, "chips": chips})

    def fragments(self) -> Iterator[Request]:
        tenth = -(-len(self.busy) // 10)
        for cube in self.busy[:tenth]:
            yield do("mark-set", cube=cube, chips=HOST if self.pod.side > 1 else 1, health="failed")
        yield from self.tori(self.busy[tenth:3 * tenth])
        for cube in self.busy[3 * tenth:]:
            yield from self.meshes(cube)

    def reports(self) -> tuple[Path, list[dict[str, Any]]]:
        """The x faces of an eighth of the cubes hear each other: as a file, and for netlink."""
        side, rows = self.pod.side, ["cube,chip,interface,peer-cube,peer-chip,peer-interface"]
        links = []
        for cube in self.dice.sample(self.free, self.pod.cubes // 8):
            for y, z in itertools.product(range(side), repeat=2):
                chip = side * (y + side * z)
                rows.append(f"{cube},{side - 1}.{y}.{z},x+,{cube},0.{y}.{z},x-")
                links.append({"cube": cube, "chip": chip + side - 1, "dir": "x-plus",
                              "peer_cube": cube, "peer_chip": chip, "peer_dir": "x-minus"})
        return self.write("reports.csv", "\n".join(rows).encode()), links
