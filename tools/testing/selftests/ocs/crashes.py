#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Kills ocsd at random moments of a change. OCS_SEED seeds it, and OCS_SOAK multiplies it."""

import collections
import os
import random
import subprocess
import time

from lib import ctl, ktap
from lib.ctl import get, run
from lib.ktap import equal, eventually
from lib.mock import PROTOCOLS
from lib.ocsd import Lab, reload_modules
from lib.wiring import Plant

SEED = os.environ.get("OCS_SEED", "1")
SOAK = int(os.environ.get("OCS_SOAK", "0"))
ROUNDS = 20 * SOAK or (4 if ctl.SLOW else 10)
CUBES = 10
POD = f"{{format: 1, name: p, cube: 4x4x1, host: 2x2x1, cubes: {CUBES}, axes: xy, " \
      "switches: [ocs0, ocs1, ocs2, ocs3], planes-per-switch: 2}"
SPARE = "ocs1/23A"


def look():
    """Map each thing that a change can be about to what there is to know of it."""
    state = {s["name"]: (s["id"], s["state"], s["shape"], ctl.cubes_of(s["name"]))
             for s in get("slice list")}
    state.update({mark["what"]: mark["health"] for mark in get("chip list")})
    circuits = get("circuit list")
    state.update({f"{c['switch']}/{c['a']}A": c["b"] for c in circuits
                  if c["origin"] == "operator"})
    return state, circuits


def choose(chance, state):
    """Return a change, what it is about, and a test of whether a state has all of it."""
    slices = [name for name in "abc" if name in state]
    used = {cube for name in slices for cube in state[name][3]}
    free = [cube for cube in range(CUBES) if cube not in used and f"c{cube}" not in state]
    marked = [what for what in state if what[1:].isdigit()]
    name = chance.choice("abc")

    if marked and (len(free) < 3 or chance.random() < 0.1):
        return f"chip repair {marked[0]}", {marked[0]}, lambda now: marked[0] not in now
    if chance.random() < 0.1:
        had = SPARE in state
        return (f"circuit delete {SPARE}" if had else f"circuit add {SPARE} ocs1/24B", {SPARE},
                lambda now: (SPARE in now) != had)
    if name not in slices and len(free) >= 2:
        on = chance.sample(free, 2)
        shape = chance.choice(["4x8", "8x4", "8x4 --twisted"])
        return (f"slice create {name} --shape {shape} --on c{on[0]},c{on[1]}", {name},
                lambda now: name in now and now[name][3] == on)
    name = chance.choice(slices)
    if free and chance.random() < 0.6:
        stays, old, new = *state[name][3], chance.choice(free)
        return (f"slice swap {name} c{old} --to c{new}", {name, f"c{old}"},
                lambda now: now[name][3] == [stays, new] and now.get(f"c{old}") == "drained")
    return f"slice delete {name}", {name}, lambda now: name not in now


def unsettled(lab):
    """What a restart has still to put right."""
    circuits = get("circuit list")
    return ([about for about in get("slice list") if about["state"] != "active"]
            + [c for c in circuits if c["status"] != "tuned" or c["origin"] == "leftover"]
            + list({(c["switch"], c["a"], c["b"]) for c in circuits} ^ lab.mock.circuits()))


def crash(lab, chance, change, usual):
    """Return the exit status of the change, and whether the module was reloaded."""
    client = subprocess.Popen(["ocsctl", *change.split()], stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL)
    time.sleep(chance.uniform(0.1, 1.1) * usual)
    lab.kill()
    status, reload = client.wait(), chance.random() < 0.5
    if reload:
        reload_modules()
    if chance.random() < 0.3:
        lab.start(wait=False)
        time.sleep(chance.uniform(0, 2) * usual)
        lab.kill()
    lab.start()
    try:
        eventually(lambda: not unsettled(lab))
    except AssertionError:
        raise AssertionError(f"{change}: exit {status}, reload {reload}: {unsettled(lab)}")
    return status, reload


def test_no_change_is_lost_or_left_half_made():
    chance, tally = random.Random(SEED), collections.Counter()
    print(f"# seed {SEED}, {ROUNDS} rounds", flush=True)
    with Lab() as lab:
        for i in range(4):
            lab.add(f"ocs{i}", PROTOCOLS[i % 3], size="24x24", settle=40)
        lab.start()
        run("pod load -", input=POD)
        plant, began = Plant(), time.monotonic()
        run("slice create a --shape 4x8")
        usual = time.monotonic() - began
        before, circuits = look()

        for _ in range(ROUNDS):
            change, about, is_made = choose(chance, before)
            mirrors, old_circuits = lab.mock.mirrors(), circuits
            status, reload = crash(lab, chance, change, usual)
            now, circuits = look()
            story = f"{change}: exit {status}, reload {reload}: {before} became {now}"

            assert is_made(now) or (status and now == before), story
            assert all(now.get(what) == before.get(what) for what in {*now, *before} - about), story
            equal({c["origin"] for c in circuits} - {"slice", "operator"}, set())
            for name in about & now.keys() & set("abc"):
                plant.check(name, lab.mock.circuits())
            # A circuit on neither the old nor the new chips of the change has not moved.
            involved = {cube for state in (before, now)
                        for name in about & state.keys() & set("abc")
                        for cube in state[name][3][change.startswith("slice swap"):]}
            untouched = {(c["switch"], c["a"]) for c in old_circuits
                         if f"{c['switch']}/{c['a']}A" not in about and not any(
                             chip and chip[0] in involved
                             for chip in next(plant.paths([(c["switch"], c["a"], c["b"])])))}
            moved = ctl.moved(mirrors, lab.mock.mirrors())
            equal((story, moved & untouched), (story, set()))
            tally["done" if not status else "finished" if now != before else
                  "undone" if moved else "never begun"] += 1
            tally["reloads"] += reload
            before = now
        equal([lab.mock.count(sin) for sin in ("resets", "delete-alls", "replace-alls")], [0] * 3)
    print(f"# {dict(tally)}")


ktap.main(globals())
