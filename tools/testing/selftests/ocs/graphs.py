#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Graphs of any chip count, their swaps and their routes, judged by the simulator's mirrors."""

from lib import ctl, ktap
from lib.ktap import contains, equal
from lib.wiring import Plant

GRAPH = "--topology graph --steps 1"


def pod(preset, cubes):
    ctl.run(f"sim create {preset} --cubes {cubes} --settle-ms 0")
    return Plant()


def chips_of(name):
    return [(row["cube"], *row["chip"]) for row in ctl.get(f"slice chips {name}")]


def neighbours(plant, chips, circuits):
    """What copper and mirrors really join each chip to. No circuit may leave the chips."""
    near = {chip: [] for chip in chips}
    links = [((cube, x, y, z), other) for cube, x, y, z in chips
             for other in ((cube, x + 1, y, z), (cube, x, y + 1, z), (cube, x, y, z + 1))
             if other in near]
    for one, other in plant.paths(circuits):
        assert (one in near) == (other in near), f"{one} to {other} leaves the slice"
        if one in near and (not plant.duplex or one < other):
            links.append((one, other))
    for one, other in links:
        near[one].append(other)
        near[other].append(one)
    return near


def check_connected(plant, name):
    chips = chips_of(name)
    near = neighbours(plant, chips, ctl.circuits())
    reached = [chips[0]]
    for chip in reached:
        reached += set(near[chip]).difference(reached)
    equal(len(reached), len(chips))
    return chips


def swap(plant, name, words=""):
    """Only circuits of the hosts that leave may break, and no mirror of another may move."""
    before, old = ctl.mirrors(), chips_of(name)
    result = ctl.get(f"slice swap {name} {words}")
    new, moved = check_connected(plant, name), ctl.moved(before)
    equal(len(new), len(old))
    for circuit in ctl.circuits(before):
        if set(next(plant.paths([circuit]))).isdisjoint(set(old) - set(new)):
            assert circuit[:2] not in moved, circuit
    equal(result["renumbered"], sum(one != other for one, other in zip(old, new)))
    equal(result["state"], "active")
    return result


def test_damaged_cubes_make_a_graph():
    plant = pod("tpu-v4", 4)
    ctl.run("chip fail c1/h5")
    ctl.run("chip fail c3/0.0.0")
    create = f"slice create g --chips 136 {GRAPH} --seed 7"
    contains(ctl.run(f"{create} --dry-run"), "would create g: graph, 136 chips, 34 hosts")
    contains(ctl.run(f"slice create g --chips 130 {GRAPH}", status=2), "128 and 132")
    contains(ctl.run(f"slice create g --chips 252 {GRAPH}", status=4), "--chips 248 would fit")
    equal(ctl.circuits(), set())

    ctl.run(create)
    chips, record = check_connected(plant, "g"), ctl.mirrors()
    equal([sum(chip[0] == cube for chip in chips) for cube in range(4)], [16, 60, 0, 60])
    about = ctl.get(create)
    equal((about["changed"], about["topology"], about["shape"]), (False, "graph", None))
    contains(ctl.run(create.replace("seed 7", "seed 8"), status=1), "is a graph of 136 chips")
    equal(ctl.get("slice verify g")["diameter"],
          ctl.get("topo analyze --slice g --seconds 1")["diameter"])
    equal(ctl.moved(record), set())

    ctl.run(f"slice create h --chips 48 {GRAPH}")
    equal({chip[0] for chip in check_connected(plant, "h")}, {0})
    ctl.run("slice delete h")
    equal(ctl.circuits(), ctl.circuits(record))
    ctl.run("slice delete g")
    equal(ctl.circuits(), set())
    ctl.run(create)
    equal(ctl.circuits(), ctl.circuits(record))


def test_a_swap_replaces_only_the_host():
    plant = pod("tpu-v4", 3)
    create = f"slice create g --chips 128 {GRAPH}"
    ctl.run(create)
    ctl.run("chip fail c0/3.1.1")
    record = ctl.mirrors()
    contains(ctl.run("slice swap g --dry-run"), "would swap c0/h5 for c2/h5")
    equal(ctl.moved(record), set())
    result = swap(plant, "g")
    equal((result["hosts"], result["removed"], result["added"]),
          ([{"old": "c0/h5", "new": "c2/h5"}], 4, 4))
    assert result["renumbered"] < 64

    contains(ctl.run("slice swap g c1/h0 --avoid c2", status=4), "no spare for c1/h0")
    equal(len(ctl.get("chip list")), 1)
    equal(swap(plant, "g", "c1/h0")["hosts"][0]["old"], "c1/h0")
    equal([mark["health"] for mark in ctl.get("chip list")], ["failed", "drained"])
    contains(ctl.run("slice swap g c1/h0"), "nothing to swap")
    equal(ctl.get(create)["changed"], False)
    ctl.run("slice verify g")


def test_a_swap_that_fails_leaves_no_mark():
    plant = pod("2d", 3)
    ctl.run(f"slice create g --chips 32 {GRAPH}")
    ctl.run(f"sim fault stuck {plant.port(0, (3, 0, 0), 'x+', 'a')}")
    circuits, chips = ctl.circuits(), chips_of("g")
    contains(ctl.run("slice swap g c0/h1", status=1), "--allow-degraded")
    equal((ctl.get("chip list"), ctl.circuits(), chips_of("g")), ([], circuits, chips))
    ctl.run("slice swap g c0/h1 --allow-degraded")
    assert (0, 3, 0, 0) not in chips_of("g")


def test_servers_on_duplex_fibre():
    plant = pod("lab", 10)
    ctl.run(f"slice create g --chips 8 {GRAPH}")
    ctl.run("chip fail c2")
    ctl.run("chip fail c5")
    equal(len(swap(plant, "g")["hosts"]), 2)
    ctl.run("slice verify g")


def test_faults_cost_only_their_links_and_hosts():
    plant = pod("2d", 5)
    stuck = plant.port(0, (3, 0, 0), "x+", "a")
    ctl.run(f"sim fault stuck {stuck}")
    ctl.run(f"sim fault cut {plant.port(1, (0, 3, 0), 'y+', 'a')}")
    ctl.run("sim fault offline ocs1")
    result = ctl.get(f"slice create g --chips 76 {GRAPH}")
    equal((result["state"], [mark["cube"] for mark in result["set_aside"]]), ("active", [1]))
    equal(result["unusable_ends"], 1 + 2 * 5)
    assert (1, 0, 3, 0) not in check_connected(plant, "g")


def test_verify_finds_chips_that_are_cut_off():
    pod("2d", 2)
    ctl.run(f"slice create g --chips 8 {GRAPH} --on c0/h0,c1/h1")
    for switch, a, _ in ctl.circuits():
        ctl.run(f"circuit delete {switch}/{a}A --force")
    assert "disconnected" in [fault["kind"]
                              for fault in ctl.get("slice verify g", status=3)["faults"]]
    contains(ctl.run("slice routes g", status=1), "no links join rank 0 to 4 of the chips")


def walk(name, near):
    """Follow the tables from every chip to every other, over links that really exist."""
    chips, routes = chips_of(name), ctl.get(f"slice routes {name} --for c0-c1")
    load = {}
    for source in range(len(chips)):
        for destination in range(len(chips)):
            at, order = source, -1
            while at != destination:
                table = routes["tables"][at]
                channel = next(channel for channel in table["channels"] if channel["order"] > order
                               and channel["name"] in table["to"][destination].split())
                assert chips[channel["peer"]] in near[chips[at]]
                link = at, channel["name"].split("/")[0]
                load[link] = load.get(link, 0) + 1
                at, order = channel["peer"], channel["order"]
    assert abs((len(chips) - 1) / max(load.values()) - routes["throughput"]) < 1e-3
    return routes


def test_routes_keep_off_a_dead_switch():
    plant = pod("2d", 2)
    for words, router in (("--shape 8x4", "dimension"), (f"--chips 32 {GRAPH}", "balanced")):
        ctl.run(f"slice create s {words}")
        ctl.run("sim fault offline ocs1")
        ktap.eventually(lambda: ctl.state("s") == "degraded")
        lit = {circuit for circuit in ctl.circuits() if circuit[0] != "ocs1"}
        routes = walk("s", neighbours(plant, chips_of("s"), lit))
        equal(routes["router"], router)
        assert routes["vcs"] <= 2
        ctl.run("sim repair")
        ctl.run("slice delete s")


# The sanitizer kernel gets the tests that change the members of a live slice.
ktap.main({name: test for name, test in globals().items()
           if not ctl.SLOW or name.startswith("test_a_swap")})
