#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Pictures against the simulator's mirrors and planted faults. test_draw has Graphviz."""

import os
import re
import subprocess
import termios
from collections import Counter
from xml.etree import ElementTree

from lib import ctl, ktap
from lib.ctl import get, run
from lib.ktap import contains, equal, eventually
from lib.wiring import Plant

SVG = "{http://www.w3.org/2000/svg}"


def pair(one, other):
    return tuple(sorted((one, other)))


def from_svg(name):
    """The signs of each node, and (ends, links, kind and signs) of each edge."""
    root = ElementTree.fromstring(run(f"slice draw {name} --format svg"))
    nodes = {node.find(f"{SVG}title").text: node.get("class").split()[1:]
             for node in root.iterfind(f".//{SVG}g[@id]")}
    return nodes, [(edge.get("data-ends").split(), edge.get("data-links"),
                    edge.get("class").split())
                   for edge in root.iterfind(f".//{SVG}path[@data-ends]")]


def from_dot(name):
    text = run(f"slice draw {name} --format dot")
    return ({label: signs.split() for label, signs in
             re.findall(r'\tn\d+ \[.*label="([^"\\]+).*class="node(.*)"', text)},
            [((one, other), links, kind.split()) for one, other, links, kind in
             re.findall(r'\tn(\d+) -- n(\d+) \[links=(\d+).*class="(.*)"', text)])


def from_json(name):
    picture = get(f"slice draw {name}")
    return ({node["name"]: node["signs"] for node in picture["nodes"]},
            [((edge["from"], edge["to"]), edge["links"], [edge["kind"], *edge["signs"]])
             for edge in picture["edges"]])


def check(plant, name, circuits, failed=(), cut=(), dark=None):
    """failed has chips as (cube, x, y, z), cut has (switch, A port), and dark is a switch."""
    chips = {(row["cube"], *row["chip"]) for row in get(f"slice chips {name}")}
    by_cube = len(chips) > 128 or plant.duplex

    def node(chip):
        return "c{}".format(*chip) if by_cube else "c{}/{}.{}.{}".format(*chip)

    signs = {node(chip): set() for chip in chips}
    links, marked = Counter(), set()
    for chip in chips:
        signs[node(chip)] |= {"failed"} if chip in failed else set()
        for axis in 1, 2, 3:
            other = (*chip[:axis], chip[axis] + 1, *chip[axis + 1:])
            if other in chips and not by_cube:
                links[pair(node(chip), node(other)), "copper"] += 1
    for (switch, a, _), ends in zip(circuits, plant.paths(circuits)):
        if ends[0] not in chips:
            continue
        links[pair(*map(node, ends)), "optical"] += 0.5 if plant.duplex else 1
        if switch == dark:
            marked.add((pair(*map(node, ends)), "switch-down"))
        elif (switch, a) in cut:
            marked.add((pair(*map(node, ends)), "lost-link"))
            for end in ends:
                signs[node(end)].add("lost-link")

    for read in from_svg, from_dot, from_json:
        nodes, edges = read(name)
        equal({key: set(value) for key, value in nodes.items()}, signs)
        names, drawn, drawn_marks = list(nodes), Counter(), set()
        for ends, count, (kind, *marks) in edges:
            between = pair(*(names[int(end)] for end in ends))
            drawn[between, kind] += int(count)
            drawn_marks |= {(between, mark) for mark in marks}
        equal(drawn, links)
        equal(drawn_marks, marked)


def pod_signs():
    cubes = {f"c{cube['cube']}": cube["signs"] for cube in get("pod draw")["cubes"]}
    root = ElementTree.fromstring(run("pod draw --format svg"))
    equal({tile.get("id"): tile.get("class").split()[1:] for tile in root.iter(f"{SVG}g")}, cubes)
    return {cube: signs for cube, signs in cubes.items() if signs}


def test_shapes_and_graphs_show_their_wiring_and_only_planted_faults():
    run("sim create tpu-v4 --cubes 12")
    slices = {"twisted": "--shape 8x4x4 --twisted", "torus": "--shape 4x12x4",
              "graph": "--chips 192 --topology graph --steps 1", "mesh": "--shape 2x2x4"}
    for name, options in slices.items():
        run(f"slice create {name} {options}")
    run("slice create other --shape 2x2x2")
    plant, circuits = Plant(), list(ctl.circuits())
    check(plant, "torus", circuits)
    contains(run("pod draw"), "no known faults", "c8: mesh, other",
             "c0     a   a   b   b   b   c   c   c   +   .\n")

    cut = {("ocs3", 1), ("ocs20", 3), ("ocs41", 7)}
    for switch, port in cut:
        run(f"sim fault cut {switch}/{port}A")
    failed = {(1, 1, 2, 3), (4, 0, 0, 0), (8, 0, 0, 0)}
    for chip in failed:
        run("chip fail c{}/{}.{}.{}".format(*chip))
    for words in "sim fault offline ocs30", "chip drain c9/h1", "circuit add ocs0/11A ocs0/11B":
        run(words)
    eventually(lambda: sum(row["lost"] for row in get("slice list")) == 3 + 8)
    for name in slices:
        check(plant, name, circuits, failed, cut, "ocs30")

    wanted = {"c1": ["failed"], "c4": ["failed"], "c8": ["failed"], "c9": ["drained"],
              "c10": ["held"]}
    lost = plant.paths(circuit for circuit in circuits if circuit[:2] in cut)
    for cube in {chip[0] for ends in lost for chip in ends}:
        wanted.setdefault(f"c{cube}", []).append("lost-link")
    equal(pod_signs(), wanted)
    contains(run("slice draw twisted"), "[~] ocs30: the switch is dark; 2 links lost",
             "[X] c1/1.2.3: failed", "[!] ocs3/1A to ", "no light gets through", "moves x by 4")
    contains(run("pod draw"), "[*] mesh: failed", "[*] graph: degraded", "[H] c10: held by")


def test_a_lab_with_duplex_fibre():
    run("sim create lab --cubes 8")
    run("slice create ring --links -", input="c0 c1\nc1 c2\nc2 c3\nc3 c0\nc0 c2\nc0 c2\n")
    run("slice create torus --shape 2x2")
    plant, circuits = Plant(), sorted(ctl.circuits())
    switch, a, b = circuits[0]
    # Both fibres of one cable, which is one link.
    run(f"sim fault cut {switch}/{a}A")
    run(f"sim fault cut {switch}/{a}B")
    run("chip fail c5")
    eventually(lambda: get("slice show ring")["lost"] == 2)
    for name in "ring", "torus":
        check(plant, name, circuits, {(5, 0, 0, 0)}, {(switch, a)})
    contains(run("slice draw ring"), "[!] 1 lost link\n", f"[!] {switch}/{a}A to {b}B: no light")


def on_terminal(columns, **variables):
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, columns))
    subprocess.run(["setpriv", "--bounding-set=-net_admin", "ocsctl", "pod", "draw"],
                   stdout=theirs, check=True, env={"PATH": os.environ["PATH"], **variables})
    os.write(theirs, b"\0")
    with open(ours, "rb") as terminal, open(theirs, "wb"):
        text = b"".join(iter(lambda: terminal.read(1), b"\0"))
    return text.decode().replace("\r", "")


def test_colour_width_and_bad_usage():
    contains(run("pod draw", status=1), "no pod")
    run("sim create 2d")
    run("chip fail c3")
    plain = run("pod draw", env={"PATH": os.environ["PATH"]})
    coloured = on_terminal(80)
    assert "\033" in coloured and "\033" not in plain
    equal(re.sub("\033[^m]*m", "", coloured), plain)
    equal(on_terminal(80, NO_COLOR="1"), plain)
    equal(on_terminal(200, TERM="dumb", COLUMNS="80"), plain)
    contains(on_terminal(200), "+15\n")
    contains(on_terminal(40), "+4\n")
    contains(run("pod draw --format png", status=2), "text, svg or dot")
    contains(run("-j pod draw --format svg", status=2), "either")
    contains(run("slice draw none", status=2), "none")


ktap.main(globals())
