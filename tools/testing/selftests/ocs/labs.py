#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Graphs from files of links, labels and adoption."""

import json

from lib import ctl, ktap, ocsd
from lib.ctl import get, run
from lib.ktap import contains, equal
from lib.wiring import Plant

POD = "format: 1\nname: lab\ncube: 1x1x1\ncubes: {}\nfibre: duplex\nhost-names: node{{n}}\n"
# For each number of ports, the steps round a circle of eight that are links.
STEPS = {2: (1,), 3: (1, 4), 4: (1, 3)}


def port_of(server, interface):
    return 4 * server + interface + 1


def mac_of(server, interface):
    return f"02:00:00:00:{server:02x}:{interface:02x}"


def load_servers(ports):
    """Server s has eth0 to eth{ports[s] - 1}, on ocs0."""
    cables = {f"node{s} eth{i}": f"ocs0/{port_of(s, i)}"
              for s, count in enumerate(ports) for i in range(count)}
    labels = {f"node{s} eth{i}": mac_of(s, i)
              for s, count in enumerate(ports) for i in range(count)}
    run("pod load - --prune", input=f"{POD.format(len(ports))}cables: {json.dumps(cables)}\n"
                                    f"interfaces: {json.dumps(labels)}\n")


def create(name, links, *more, status=0):
    return run(f"slice create {name} --links -", *more, status=status,
               input="".join(f"node{a} node{b}\n" for a, b in links))


def check_graph(circuits, links):
    """Each link is two circuits between the same two ports, and there is no other."""
    equal({(sw, b, a) for sw, a, b in circuits}, circuits)
    equal(sorted(((a - 1) // 4, (b - 1) // 4) for _, a, b in circuits if a < b),
          sorted(tuple(sorted(link)) for link in links))


def hear(circuits):
    """Report whom each interface hears through these circuits."""
    run("link report -", input="host,interface,peer-mac\n" + "".join(
        f"node{(b - 1) // 4},eth{(b - 1) % 4},{mac_of(*divmod(a - 1, 4))}\n"
        for _, a, b in circuits))


def lose_the_state(lab, description):
    lab.kill()
    for path in lab.folder.glob("state.db*"):
        path.unlink()
    ocsd.reload_modules()
    lab.start()
    run("pod load -", input=description)


def test_eight_servers_on_a_switch_with_no_monitors():
    with ocsd.Lab("calient-tl1") as lab:
        lab.add("ocs0", size="32x32", monitors="none")
        lab.start()
        for ports, steps in STEPS.items():
            links = sorted({tuple(sorted((s, (s + step) % 8))) for s in range(8) for step in steps})
            load_servers([ports] * 8)
            contains(create("g", links), f"{8 * ports} circuits")
            circuits = lab.mock.circuits()
            check_graph(circuits, links)
            hear(circuits)
            equal(get("slice verify g")["evidence"], ["circuits", "neighbours"])
            if ports < max(STEPS):
                run("slice delete g")

        equal({(port_of(int(row["host"][4:]), int(row["interface"][3:])), row["peer_mac"])
               for row in get("slice links g")}
              - {(a, mac_of(*divmod(b - 1, 4))) for _, a, b in circuits}, set())
        crossed = {1: 5, 5: 1}
        hear({(sw, crossed.get(a, a), crossed.get(b, b)) for sw, a, b in circuits})
        contains(run("slice verify g", status=3), "ocs0/1A", "ocs0/5A")

        before, description = lab.mock.mirrors(), run("pod export")
        lose_the_state(lab, description)
        equal(run("pod export"), description)
        contains(run("slice adopt"), "left foreign: 32 circuits on c0-c7", "--graphs")
        contains(run("slice adopt g --on node3 --graphs"), "adopted g: graph, 8 chips")
        contains(create("g", links), "already have")
        equal(lab.mock.mirrors(), before)
        equal(lab.mock.count("forbidden"), 0)


def test_a_graph_is_repeated_swapped_and_deleted():
    run("sim create lab")
    load_servers([3, 3, 3, 3, 2, 3])
    links = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)]
    before = ctl.mirrors()
    contains(create("g", links, "--dry-run"), "would create g: graph, 4 chips")
    contains(create("g", [*links, (3, 4)], status=2), "standard input:7: node3 has 3 interfaces")
    contains(create("g", links, "--avoid", "node2", status=2), "need node2")
    equal(ctl.mirrors(), before)

    create("g", links)
    check_graph(ctl.circuits(), links)
    contains(create("g", [link[::-1] for link in links[::-1]]), "already have")
    contains(run("slice create g --links -", input=run("slice links g")), "already have")
    contains(create("g", links[1:], status=1), "another request")
    contains(create("h", [(3, 4)], status=4), "1 in use by g")

    # The first spare has too few ports.
    contains(run("slice swap g node1"), "node1 -> node5")
    check_graph(ctl.circuits(), [[5 if end == 1 else end for end in link] for link in links])
    run("slice verify g")
    run("slice delete g")
    run("sim fault stuck ocs0/1A")
    contains(create("g", [(0, 2), (0, 3), (0, 4)], status=4), "set aside c0", "ocs0/1A")
    equal(ctl.circuits(), set())


def test_the_links_of_a_torus_and_a_mesh_read_back():
    run("sim create 2d --cubes 3")
    run("slice create t --shape 4x8 --twisted")
    run("slice create m --shape 2x4")
    circuits, listed, mesh = ctl.circuits(), run("-j slice links t"), run("slice links m")
    equal([sum(row["kind"] == kind for row in json.loads(listed))
           for kind in ("copper", "optical")], [48, 16])
    equal(mesh.count("copper"), 10)
    run("slice delete t")
    run("slice delete m")
    contains(run("slice create t --links -", input=listed), "32 chips")
    contains(run("slice create m --links -", input=mesh), "8 chips", "0 circuits")
    equal(ctl.circuits(), circuits)


def test_labels_merge_and_are_pruned():
    run("sim create lab --cubes 2")
    load_servers([1, 1])
    more = POD.format(2) + "interfaces:\n  node1 x+: "
    contains(run("pod load -", input=more + mac_of(0, 0), status=2), "same MAC")
    run("pod load -", input=more + "wan")
    equal([(row["interface"], row["mac"]) for row in get("pod cables")],
          [("eth0", mac_of(0, 0)), ("wan", None)])
    run("pod load - --prune", input=POD.format(2))
    assert "interfaces" not in run("pod export")
    # With no cable on a simulated switch, it would outlast the simulator.
    run("pod delete")


def test_tori_are_adopted_with_no_mirror_moved():
    with ocsd.Lab() as lab:
        description = lab.preset("2d", cubes=7).read_text()
        run("slice create a --shape 8x4 --twisted --on c5,c1")
        run("slice create b --shape 4x12 --on c4,c0,c3")
        run("slice create broken --shape 4x4 --on c2")
        chips = get("slice chips b")
        lab.kill()
        lab.mock.patch("ocs0", 3, 0)
        lab.mock.patch("ocs1", 7, 20)
        before = lab.mock.mirrors()
        lose_the_state(lab, description)
        run("chip fail c1/0.0.0")

        equal([row["members"] for row in get("slice adopt --dry-run")["adopted"]],
              ["c0,c3,c4", "c1,c5"])
        contains(run("slice adopt b --on c4 --shape 12x4", status=2), "wired as 4x12x1")
        for verb in "adopted b", "already have b":
            contains(run("slice adopt b --on c4 --owner me"), verb)
        equal(get("slice chips b"), chips)
        # Two twisted cubes are wired alike, whichever axis is the long one.
        contains(run("slice adopt a --on c5 --shape 8x4 --dry-run"), "8x4x1 twisted", "on c5,c1")
        contains(run("slice adopt"), "adopted adopted-c1: 4x8x1 twisted torus",
                 "7 circuits on c2: the x+ face of c2 has 3 of the 4 links",
                 "1 circuit: one port has no cable")
        equal({row["name"]: (row["state"], row["owner"]) for row in get("slice list")},
              {"b": ("active", "me"), "adopted-c1": ("failed", None)})
        equal(lab.mock.mirrors(), before)
        Plant().check("adopted-c1", lab.mock.circuits())
        run("slice delete b")
        equal(len(lab.mock.circuits()), 16 + 7 + 1)


# The sanitizer kernel gets the tests that reach kernel code of their own.
ktap.main({name: test for name, test in globals().items()
           if not ctl.SLOW or name.startswith(("test_labels", "test_tori"))})
