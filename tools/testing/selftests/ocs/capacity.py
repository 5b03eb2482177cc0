#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Resizing, defragmenting and constraints, judged by the simulator's mirrors."""

import json
import signal
import subprocess

from lib import ctl, ktap
from lib.ctl import Unchanged, cubes_of, get, run
from lib.ktap import contains, equal
from lib.ocsd import Lab, reload_modules
from lib.wiring import Plant


def shaped(shape):
    return f"--shape {shape.replace('T', ' --twisted')}"


def chips_of(name):
    return get(f"slice chips {name}")


def hosts_of(chips):
    return {chip["host"] for chip in chips}


def listed(circuits):
    return {(circuit["switch"], circuit["a"], circuit["b"]) for circuit in circuits}


def resize_and_check(plant, shape):
    """The dry run must foretell just what happens. Returns the circuits that stayed."""
    before, old = ctl.mirrors(), chips_of("s")
    plan = get(f"slice resize s {shaped(shape)} --dry-run")
    equal(ctl.moved(before), set())
    done = get(f"slice resize s {shaped(shape)}")
    after, new = ctl.mirrors(), chips_of("s")

    equal((done["state"], done["members"], done["exact"]), ("active", plan["members"], True))
    plant.check("s", ctl.circuits(after))
    broken = ctl.circuits(before) - ctl.circuits(after)
    made = ctl.circuits(after) - ctl.circuits(before)
    equal((listed(plan["break"]), listed(plan["make"])), (broken, made))
    equal((done["removed"], done["added"]), (len(broken), len(made)))
    equal(ctl.moved(before, after), {(switch, a) for switch, a, _ in broken | made})
    equal(set(plan["join"]), hosts_of(new) - hosts_of(old))
    equal(set(plan["leave"]), hosts_of(old) - hosts_of(new))
    ranks = {(chip["cube"], *chip["chip"]): chip["rank"] for chip in old}
    equal(plan["renumbered"], sum(
        ranks.get((chip["cube"], *chip["chip"]), chip["rank"]) != chip["rank"] for chip in new))
    return len(ctl.circuits(before) - broken)


def test_resize_moves_only_what_it_must():
    run("sim create tpu-v4 --cubes 8 --settle-ms 0")
    plant = Plant()
    made = get("slice create s --shape 4x4x8 --on c5,c2")
    steps = [("4x4x12", 80), ("4x4x8T", 16), ("2x2x4", 0), ("4x8x8", 0), ("4x8x8T", 128),
             ("4x4x4", 0)]
    for shape, kept in steps[:3] if ctl.SLOW else steps:
        equal((shape, resize_and_check(plant, shape)), (shape, kept))
    equal(get("slice show s")["id"], made["id"])
    equal(get("chip list"), [])


def test_resize_on_duplex_fibre():
    run("sim create lab --settle-ms 0")
    run("slice create s --shape 2x2")
    equal(resize_and_check(Plant(), "2x3"), 12)


def test_resize_drops_marked_members_and_keeps_to_its_guards():
    run("sim create tpu-v4 --cubes 6 --settle-ms 0")
    run("slice create s --shape 4x4x16 --owner ann")
    run("slice create other --shape 2x2x1")
    run("chip fail c1/0.0.0")
    run("chip drain c3/h2")
    with Unchanged():
        contains(run("slice resize s --shape 4x4x8 --owner bob", status=1), "another owner")
        contains(run("slice resize s --shape 4x8x12", status=4), "2 new cubes", "s, other")
        contains(run("slice resize s --chips 64", status=2), "only to a shape")
        contains(run("slice resize s --shape 4x4x16"), "nothing to resize")
        contains(run("slice resize s --type v4-256 --dry-run"), "hosts that leave: 32, c1,c3",
                 "break c0 z+ to c1 z-: 16 circuits", "make  c0 z+ to c2 z-")
    equal(get("slice resize s --shape 4x4x8 --owner ann")["state"], "active")
    equal(cubes_of("s"), [0, 2])
    equal(get("slice resize s --shape 4x4x8 --avoid c0")["members"], "c5,c2")
    equal(get("slice resize s --shape 4x4x8 --avoid c0")["changed"], False)


def test_resize_on_faulty_hardware():
    run("sim create tpu-v4 --cubes 5 --settle-ms 0")
    plant = Plant()
    run("slice create s --shape 4x4x8")
    run(f"sim fault cut {plant.port(2, (3, 0, 0), 'x+', 'a')}")
    grown = get("slice resize s --shape 4x4x12")
    equal((grown["members"], [mark["cube"] for mark in grown["set_aside"]]), ("c0,c1,c3", [2]))
    plant.check("s")

    circuits = ctl.circuits()
    run(f"sim fault stuck {plant.port(3, (3, 0, 0), 'x+', 'a')}")
    contains(run("slice resize s --shape 4x4x8", status=1), "undone", "--force")
    equal((ctl.circuits(), cubes_of("s")), (circuits, [0, 1, 3]))
    equal(get("slice resize s --shape 4x4x8 --force")["members"], "c0,c1")
    plant.check("s")

    run("sim fault offline ocs40")
    ktap.eventually(lambda: ctl.state("s") == "degraded")
    contains(run("slice resize s --shape 4x4x12", status=1), "ocs40", "--allow-degraded")
    equal(get("slice resize s --shape 4x4x12 --allow-degraded")["state"], "degraded")


def verdicts(answer):
    return {row["constraint"]: row["verdict"] for row in answer["verdicts"]}


def test_constraints_get_verdicts():
    run("sim create tpu-v4 --cubes 4 --settle-ms 0")
    create = "slice create s --shape 4x4x8"
    with Unchanged():
        contains(run(f"{create} --on c1-c3 --avoid c1 --spares 2 --dry-run"),
                 "on met: ", "avoid met: ", "spares met: it leaves 2")
        equal(verdicts(get(f"{create} --on c1,c2 --avoid c1 --spares 1", status=2)),
              {"on": "not met", "avoid": "not met", "spares": "met"})
    equal(verdicts(get(f"{create} --spares 2")), {"spares": "met"})
    with Unchanged():
        contains(run("slice resize s --shape 4x4x12 --spares 1 --on c0-c2 --avoid c2", status=2),
                 "on not met: it can be met alone, but not together with avoid")
        contains(run("slice create g --chips 8 --topology graph --spares 2", status=4),
                 "spares not met: ")
        equal(verdicts(get("slice create t --shape 4x4x12 --avoid c3", status=4)),
              {"avoid": "unknown"})
    equal(verdicts(get("slice resize s --shape 4x4x12 --spares 1")), {"spares": "met"})
    run("chip fail c0/h0")
    run("slice swap s")
    equal(cubes_of("s"), [3, 1, 2])


def split_cubes():
    """A torus on c0; a and b in c1 and c2, too large to share a cube unless one shifts."""
    run("sim create tpu-v4 --cubes 6 --settle-ms 0")
    middle = ",".join(f"c{{0}}/h{host}" for host in range(4, 12))
    run("slice create torus --shape 4x4x4")
    run(f"slice create a --shape 4x4x2 --on {middle.format(1)}")
    run(f"slice create b --shape 4x4x2 --on {middle.format(2)} --owner ann")
    run("slice create c --shape 2x2x1 --on c3")
    run("slice create d --shape 2x2x2 --on c4")


def test_defrag_frees_cubes_only_when_told_to():
    split_cubes()
    with Unchanged():
        plan = get("pod defrag")
        equal(get("pod defrag --apply --dry-run"), plan)
        contains(run("pod defrag --cubes 1"), "1 move would free 1 cube", "exact", "--apply")
        contains(run("pod defrag --cubes 3", status=4), "2 could be freed with 2 moves")
        contains(run(f"pod defrag --apply --id {plan['id'] % 1000 + 1}", status=1), "stale")
    equal((len(plan["moves"]), len(plan["freed"]), plan["exact"]), (2, 2, True))

    shift = get("pod defrag --avoid c3,c4")
    equal((len(shift["moves"]), len(shift["freed"])), (2, 1))
    old = {move["slice"]: chips_of(move["slice"]) for move in shift["moves"]}
    before = ctl.mirrors()
    equal(get(f"pod defrag --avoid c3,c4 --apply --id {shift['id']}")["moved"], 2)
    for move in shift["moves"]:
        pairs = {(was["host"], now["host"])
                 for was, now in zip(old[move["slice"]], chips_of(move["slice"]))
                 if was["host"] != now["host"]}
        equal({(pair["old"], pair["new"]) for pair in move["hosts"]}, pairs)
    contains(run("pod defrag --apply"), "1 move freed 1 cube")
    contains(run("pod defrag --apply"), "nothing to do")
    equal((ctl.moved(before), get("chip list")), (set(), []))
    run("slice create big --shape 4x4x12")
    plant = Plant()
    plant.check("big")
    plant.check("b")
    plant.check_apart()


def test_defrag_sees_a_bad_port_of_a_cube_that_meshes_fill():
    run("sim create 2d --cubes 3")
    for name in "ab":
        run(f"slice create {name} --shape 4x2 --on c0")
    run("chip drain c1/h0,c2/h0")
    equal(get("pod defrag")["freed"], [0])
    run("port block ocs0/1A")
    equal(get("pod defrag")["moves"], [])


def begin(words):
    return subprocess.Popen(["ocsctl", "-j", *words.split()], stdout=subprocess.PIPE,
                            stderr=subprocess.PIPE, text=True)


def test_defrag_notices_a_newcomer_between_its_spaced_checks():
    with Lab() as lab:
        run("sim create 2d --cubes 64 --settle-ms 0")
        lab.start()
        for cube in range(8):
            run(f"slice create m{cube} --shape 2x2 --on c{cube}/h0")
        freed = get("pod defrag")["freed"]

        # The two take turns to be stopped, until the third move waits for ocsd.
        lab.process.send_signal(signal.SIGSTOP)
        defrag = begin("pod defrag --apply")
        try:
            for cube in freed[:2]:
                ktap.eventually(lambda: ctl.state(f"m{cube}") == "activating")
                defrag.send_signal(signal.SIGSTOP)
                lab.process.send_signal(signal.SIGCONT)
                ktap.eventually(lambda: ctl.state(f"m{cube}") == "active")
                lab.process.send_signal(signal.SIGSTOP)
                defrag.send_signal(signal.SIGCONT)
            ktap.eventually(lambda: ctl.state(f"m{freed[2]}") == "activating")
            late = begin(f"slice create late --shape 2x2 --on c{freed[-1]}/h3")
            ktap.eventually(lambda: len(get("slice list")) == 9)
        finally:
            for process in lab.process, defrag:
                process.send_signal(signal.SIGCONT)
        error = defrag.communicate()[1]
        late.communicate()
        contains(error, f"c{freed[-1]} would no longer come free", "after 3 of 6 moves")


def test_defrag_stops_when_its_plan_goes_stale_and_both_are_saved():
    with Lab() as lab:
        lab.preset("2d", cubes=5)
        for cube in range(3):
            run(f"slice create m{cube} --shape 2x2 --on c{cube}/h0")
        first, second = get("pod defrag")["freed"]

        # While ocsd is stopped, the first move waits, and a newcomer reserves its chips.
        lab.process.send_signal(signal.SIGSTOP)
        try:
            defrag = begin("pod defrag --apply")
            ktap.eventually(lambda: ctl.state(f"m{first}") == "activating")
            late = begin(f"slice create late --shape 2x2 --on c{second}/h3")
            ktap.eventually(lambda: len(get("slice list")) == 4)
        finally:
            lab.process.send_signal(signal.SIGCONT)
        output, error = defrag.communicate()
        late.communicate()
        equal((defrag.returncode, late.returncode, json.loads(output)["moved"]), (1, 0, 1))
        contains(error, f"c{second} would no longer come free", "after 1 of 2 moves")

        run("slice resize m0 --shape 4x8 --twisted")
        lab.kill()
        reload_modules()
        lab.start()
        equal([cubes_of(f"m{cube}") for cube in (first, second, 0)], [[0], [second], [first, 3]])
        equal(get("slice verify m0")["diameter"], 4)


ktap.main(globals())
