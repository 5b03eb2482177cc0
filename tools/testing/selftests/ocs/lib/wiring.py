# SPDX-License-Identifier: GPL-2.0-only
"""Judges slices by where the simulator's mirrors really point, without the product's own check."""

from . import ctl


class Plant:
    """The cabling of a pod, read once."""

    def __init__(self, pod=""):
        self.ends = {}
        for cable in ctl.get(f"pod cables {pod}"):
            for side in "ab":
                if cable[side]:
                    self.ends[cable["switch"], side, cable[side]] = (
                        (cable["cube"], *cable["chip"]), cable["dir"])
        self.duplex = len(self.ends) > len(set(self.ends.values()))

    def port(self, cube, chip, direction, side):
        """The name of the port on side "a" or "b" of a link end."""
        return next(f"{switch}/{number}{side.upper()}"
                    for (switch, on, number), end in self.ends.items()
                    if on == side and end == ((cube, *chip), direction))

    def paths(self, circuits):
        """The (chip, chip) that each circuit joins; None for a port with no cable."""
        for switch, a, b in circuits:
            yield tuple(self.ends.get(port, (None,))[0]
                        for port in ((switch, "a", a), (switch, "b", b)))

    def check(self, name, circuits=None):
        """Every chip must have just the neighbours that its coordinates call for."""
        about = ctl.get(f"slice show {name}")
        place = {(row["cube"], *row["chip"]): tuple(row["coord"])
                 for row in ctl.get(f"slice chips {name}")}
        sides = about["shape"]
        assert len(set(place.values())) == sides[0] * sides[1] * sides[2] == about["chips"]

        real = {coord: [] for coord in place.values()}
        for (cube, x, y, z), coord in place.items():
            for other in ((cube, x + 1, y, z), (cube, x, y + 1, z), (cube, x, y, z + 1)):
                if other in place:
                    real[coord].append(place[other])
                    real[place[other]].append(coord)
        for source, sink in self.paths(ctl.circuits() if circuits is None else circuits):
            if source in place or sink in place:
                assert source in place and sink in place, f"{source} to {sink} leaves {name}"
                real[place[source]].append(place[sink])
                if not self.duplex:
                    real[place[sink]].append(place[source])

        for coord, neighbours in real.items():
            wanted = neighbours_of(coord, sides, about["topology"])
            assert sorted(neighbours) == sorted(wanted), f"{name} {coord}: {neighbours}"

    def check_apart(self):
        """No circuit joins two slices, and no chip is in two."""
        owner = {}
        for about in ctl.get("slice list"):
            for row in ctl.get(f"slice chips {about['name']}"):
                chip = (row["cube"], *row["chip"])
                assert owner.setdefault(chip, about["name"]) == about["name"], chip
        for source, sink in self.paths(ctl.circuits()):
            assert len({owner[chip] for chip in (source, sink) if chip in owner}) <= 1, source


def neighbours_of(coord, sides, topology):
    found = []
    for axis, side in enumerate(sides):
        for value in (coord[axis] - 1, coord[axis] + 1):
            if 0 <= value < side:
                found.append((*coord[:axis], value, *coord[axis + 1:]))
            elif side > 1 and topology != "mesh":
                # Crossing the wrap of a short side goes half way round each side twice as long.
                twist = topology == "twisted"
                found.append(tuple(value % side if i == axis else
                                   (at + side) % sides[i] if twist and sides[i] == 2 * side else at
                                   for i, at in enumerate(coord)))
    return found
