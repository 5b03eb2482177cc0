#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""A replay's decisions, given to the live module, and the other offline commands."""

import json
import os
import random
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from lib import ktap
from lib.ctl import get, run
from lib.ktap import contains, equal

TOP = Path(__file__).resolve().parents[4]
CUBES = 6
# With this seed a torus, a mesh and a graph are swapped, and one job finds no spare.
SEED = 3
COUNT = 12
MIX = "topology,shape,probability\n,2x2x2,1\n,4x4x4,2\ntwisted,4x4x8,2\n"


def fault_trace(rng, count):
    events = []
    for _ in range(count):
        host, start = f"c{rng.randrange(CUBES)}/h{rng.randrange(16)}", rng.uniform(0, 1)
        events += [{"node_id": host, "event_time": time, "event_type": kind}
                   for time, kind in ((start, "fault_start"), (start + 0.15, "fault_end"))]
    return json.dumps(events)


def hosts_of(names):
    """Each host of a list like c0-c2,c5/h3."""
    hosts = set()
    for name in names.split(","):
        cubes, _, host = name.partition("/h")
        first, _, last = cubes[1:].partition("-c")
        hosts |= {f"c{cube}/h{index}" for cube in range(int(first), int(last or first) + 1)
                  for index in ([host] if host else range(16))}
    return hosts


def test_the_live_module_ends_where_the_replay_does():
    run(f"sim create tpu-v4 --cubes {CUBES} --settle-ms 0")
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (("pod", run("pod export")), ("mix", MIX),
                           ("faults", fault_trace(random.Random(SEED), 16))):
            Path(folder, name).write_text(text)
        steps = get(f"replay {folder}/pod --jobs {folder}/mix --faults {folder}/faults --backlog 1 "
                    f"--duration 6h --policy graph --decisions --count {COUNT}")
    contains(" ".join(step["command"] for step in steps), "--twisted", "--topology graph",
             "2x2x2", "slice swap", "slice delete", "chip repair")

    slices, failed, graphs = {}, set(), set()
    for step in steps:
        assert "--on" not in step["command"]
        _, verb, name, *options = step["command"].split()
        # The search for good links is slow in a VM, and has no say in the choice of hosts.
        result = get(step["command"] + (" --steps 1" if "graph" in options else ""))
        if verb in ("fail", "repair"):
            failed ^= {name}
            continue
        slices[name] = step["on"]
        if "graph" in options:
            graphs.add(name)
        if name not in graphs:
            equal((step, result["added"] + result["removed"]), (step, step["mirror_moves"]))

    equal({live["name"]: {chip["host"] for chip in get(f"slice chips {live['name']}")}
           for live in get("slice list")},
          {name: hosts_of(on) for name, on in slices.items() if on})
    equal({mark["what"] for mark in get("chip list")}, failed)
    equal({live["state"] for live in get("slice list")}, {"active"})


def test_replay_makes_a_table_and_a_chart():
    with tempfile.NamedTemporaryFile() as chart:
        contains(run(f"replay 2d --count 50 --availability 99% --svg {chart.name}"),
                 "GOODPUT", "MIRROR-MOVES", "left out: 17 that the pod could never hold")
        contains([text.text for text in ElementTree.parse(chart.name).iter()],
                 "static", "swap", "graph", "goodput")
    contains(run("replay 2d --availability 0.99", status=2), "write 99% or 0.99%")
    contains(run("replay 2d --faults -", status=2, input=json.dumps(
        [{"node_id": "x", "event_time": 1, "event_type": "fault_start"}])), "--servers 400")


def test_plan_ranks_the_example():
    example = TOP / "Documentation/examples/sites.yaml"
    best = get("plan", example)[0]
    equal([best[key] for key in ("site", "chosen", "staging", "link_saves")],
          ["ashburn", True, 240000, 21000])
    contains(run("plan -", input=example.read_text().replace("70 ms", "60 ms"), status=3),
             "2.8 d", "3.6 h", "chat: no site is chosen")
    contains(run("plan -", input=example.read_text().replace("oslo", "Tromsø"),
                 env={"PATH": os.environ["PATH"], "LC_ALL": "C"}), "3  Tromsø   no")


def test_compare_takes_edited_fabrics():
    edited = run("topo compare --print-fabrics").replace("link: 50 GB/s", "link: 25 GB/s")
    # A heading this long is cut within a character.
    edited = edited.replace("decode:", "д" * 25 + ":")
    lines = run("topo compare --chips 8 --fabrics -", input=edited).splitlines()
    contains(next(line for line in lines if line.startswith("nvl72")), "450 GB/s")
    contains("\n".join(lines), "This is a model", "Uncertain inputs")


ktap.main(globals())
