#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Many clients at once, while clients die, switches fail, drivers unbind and modules unload.

OCS_SEED fixes every choice, though not the order in which the clients run. OCS_SOAK multiplies the
length. The VM runner fails on a kernel warning, and the sanitizer suite on a leak.
"""

import contextlib
import json
import os
import random
import re
import subprocess
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lib import ctl, ktap
from lib.ktap import contains, equal, eventually
from lib.wiring import Plant

SEED = int(os.environ.get("OCS_SEED", "1"))
SOAK = int(os.environ.get("OCS_SOAK", "1"))
CLIENTS = 32
WRECKERS = 3
DRIVER = Path("/sys/bus/platform/drivers/ocs_sim")
# What a switch that is down or misbehaves may cost a client. A lost race is not among them.
EXCUSES = ("a switch that is not up", "the change was undone", "the undo failed too")


def start(words):
    return subprocess.Popen(["ocsctl", *words.split()], stdout=subprocess.PIPE,
                            stderr=subprocess.PIPE, text=True)


def at_once(job, count=CLIENTS):
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(job, range(count)))


def devices():
    return sorted(path.name for path in DRIVER.glob("ocs_sim.*"))


def states(kind):
    return {row["name"]: row["state"] for row in ctl.get(f"{kind} list")}


def wait_until_all(kind, state):
    eventually(lambda: set(states(kind).values()) <= {state})


def cubes_in(members):
    """The cubes of a text such as c0-c2,c7."""
    return [cube for first, last in re.findall(r"c(\d+)(?:-c(\d+))?", members)
            for cube in range(int(first), int(last or first) + 1)]


class Storm:
    """Clients, faults and a watcher of promises 1 and 2.

    held maps a cube to a tenure: from the answer that gave it to a slice until just before the
    request that may take it away. A cube with one tenure before and after a look at the mirrors
    was certainly that slice's during the look.
    """

    def __init__(self):
        self.plant = Plant()
        self.switches = list(states("switch"))
        self.devices = devices()
        self.held = {}
        self.counts = Counter()
        self.lock = threading.Lock()
        self.calm = threading.Event()

    def count(self, what):
        with self.lock:
            self.counts[what] += 1

    def hold(self, name, cubes):
        for cube in cubes:
            tenure = (name, object())
            assert self.held.setdefault(cube, tenure) is tenure, f"c{cube} is in two slices"

    def release(self, cubes):
        for cube in cubes:
            del self.held[cube]

    def ask(self, dice, words):
        """Returns the answer, or None if the request failed or its client was killed."""
        doomed, delay = dice.random() < 0.3, dice.expovariate(5 if ctl.SLOW else 30)
        with start(f"-j slice {words}") as client:
            if doomed:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    client.wait(delay)
                client.kill()
            output, error = client.communicate()
        if client.returncode == 0:
            self.count(words.split()[0])
            return json.loads(output)
        assert client.returncode in (-9, 4) or any(text in error for text in EXCUSES), (
            f"{words}: exit {client.returncode}: {error}")
        self.count({-9: "killed", 4: "no room"}.get(client.returncode, "failed"))
        return None

    def use_slice(self, dice, name):
        """Create it and perhaps swap a cube. Returns the cubes that it is sure to have."""
        shape, spot = dice.choice(["4x4x1", "8x4x1", "4x8x1", "12x4x1", "8x8x1"]), dice.random()
        degraded = dice.choice(["", "--allow-degraded", "--allow-degraded"])
        made = self.ask(dice, f"create {name} --shape {shape} {degraded}")
        cubes = cubes_in(made["members"]) if made else []
        self.hold(name, cubes)
        if cubes and dice.random() < 0.6:
            old = cubes.pop(int(spot * len(cubes)))
            self.release([old])
            swapped = self.ask(dice, f"swap {name} c{old} {degraded}")
            for move in swapped["moves"] if swapped else []:
                self.hold(name, cubes_in(move["new"]))
                cubes += cubes_in(move["new"])
            ctl.run(f"chip repair c{old}")
        return cubes

    def client(self, number):
        """Half of the clients leave their last slice for the final check."""
        dice = random.Random(f"{SEED} client {number}")
        for rounds_left in reversed(range(SOAK)):
            name = f"s{number}"
            cubes = self.use_slice(dice, name)
            if cubes and not rounds_left and number % 2:
                return
            self.release(cubes)
            if not self.ask(dice, f"delete {name}"):
                # A first try may only join a delete that was under way, and share its fate.
                if ctl.attempt(f"slice delete {name} --force").returncode:
                    ctl.run(f"slice delete {name} --force")

    def wreck(self, number):
        dice = random.Random(f"{SEED} faults {number}")
        while not self.calm.wait(dice.uniform(0, 0.1)):
            fault = dice.choice(["offline", "hang", "reboot", "half", "half --count 2", "unbind"])
            switch = dice.choice(self.switches)
            device = dice.choice(self.devices[number::WRECKERS])
            if fault == "unbind":
                (DRIVER / "unbind").write_text(device)
            else:
                ctl.run(f"sim fault {fault} {switch}")
            self.count("faults")
            # Now and then for longer than a deadline.
            self.calm.wait(2.5 if dice.random() < 0.05 else dice.uniform(0, 0.3))
            if fault == "unbind":
                (DRIVER / "bind").write_text(device)
            else:
                ctl.run(f"sim repair {switch}")

    def watch(self):
        while not self.calm.wait(0.5 if ctl.SLOW else 0.02):
            before, circuits, after = dict(self.held), ctl.circuits(), dict(self.held)
            owner = {cube: tenure[0] for cube, tenure in before.items()
                     if after.get(cube) is tenure}
            for path in self.plant.paths(circuits):
                assert len({owner[end[0]] for end in path if end[0] in owner}) <= 1, path
            self.count("looks")

    def blow(self):
        with ThreadPoolExecutor(WRECKERS + 1) as pool:
            others = [pool.submit(self.wreck, i) for i in range(WRECKERS)]
            others.append(pool.submit(self.watch))
            try:
                at_once(self.client)
            finally:
                self.calm.set()
            for other in others:
                other.result()
        print(f"# seed {SEED}: {dict(sorted(self.counts.items()))}")


def test_storm():
    ctl.run("sim create 2d --cubes 72 --settle-ms 5")
    storm = Storm()
    storm.blow()
    assert storm.counts["create"] and storm.counts["faults"] and storm.counts["looks"]

    ctl.run("sim repair")
    wait_until_all("switch", "up")
    wait_until_all("slice", "active")
    equal({name for name, _ in storm.held.values()} - set(states("slice")), set())
    eventually(lambda: not any(port["reserved"] for port in ctl.get("port list")))
    circuits, rows = ctl.circuits(), ctl.get("slice list")
    equal(len(circuits), sum(row["circuits"] for row in rows))
    equal({(row["switch"], row["a"], row["b"]) for row in ctl.get("circuit list")}, circuits)
    for row in rows:
        storm.plant.check(row["name"], circuits)
        ctl.run(f"slice delete {row['name']}")
    equal(ctl.circuits(), set())

    # A swap whose client was killed may have drained its cube after the repair.
    for mark in ctl.get("chip list"):
        contains(mark["reason"], "swapped out")
        ctl.run(f"chip repair c{mark['cube']}")
    ctl.run("slice create all --shape 32x36x1")


def test_racers_fill_a_pod_exactly():
    ctl.run(f"sim create 2d --cubes {2 * CLIENTS}")
    for _ in range(SOAK):
        made = at_once(lambda i: ctl.get(f"slice create s{i} --shape 8x4x1"))
        equal(sorted(cube for row in made for cube in cubes_in(row["members"])),
              list(range(2 * CLIENTS)))
        equal(set(states("slice").values()), {"active"})
        equal(len(ctl.circuits()), 2 * CLIENTS * 8)
        ctl.run("slice create extra --shape 4x4x1", status=4)
        at_once(lambda i: ctl.run(f"slice delete s{i}"))
        equal(ctl.circuits(), set())


def test_twins_get_one_slice():
    """The pod has room for only one, so no twin may take another's success for a full pod."""
    ctl.run("sim create 2d --cubes 4")
    made = at_once(lambda _: ctl.get("slice create twin --shape 8x8x1"))
    equal(len({row["id"] for row in made}), 1)
    equal(sum(row["changed"] for row in made), 1)
    equal({row["state"] for row in made}, {"active"})
    equal(sum(moves for _, moves in ctl.mirrors().values()), 4 * 8)


@contextlib.contextmanager
def stalled_create():
    """A create in pod 'slow', on a hung switch whose deadline is a minute away."""
    ctl.run("--pod slow sim create lab --settle-ms 30000")
    ctl.run("sim fault hang ocs0")
    with start("--pod slow slice create stalled --shape 2x2x1") as client:
        try:
            eventually(lambda: "stalled" in states("slice"))
            yield client
        finally:
            client.kill()


def test_a_hung_switch_delays_nothing_else():
    with stalled_create() as client:
        for kind in ("slice", "switch", "port", "circuit", "pod", "chip"):
            ctl.get(f"{kind} list")
        ctl.run("--pod quick sim create 2d")
        ctl.run("--pod quick slice create other --shape 8x8x1")
        subprocess.run(["modprobe", "l2tp_netlink"], check=True)
        subprocess.run(["modprobe", "-r", "l2tp_netlink"], check=True)
        equal(states("slice"), {"stalled": "activating", "other": "active"})
        equal(client.poll(), None)

        ctl.run("sim fault offline ocs0")
        contains(client.communicate()[1], "the change was undone")


def test_a_change_outlives_its_client():
    ctl.run("sim create 2d --settle-ms 500")
    for words, circuits in (("create job --shape 8x8x1", 32), ("delete job", 0)):
        before, then = ctl.mirrors(), states("slice")
        with start(f"slice {words}") as client:
            eventually(lambda: states("slice") != then)
            client.kill()
        wait_until_all("slice", "active")
        equal(len(ctl.circuits()), circuits)
        equal(sum(moves - before[port][1] for port, (_, moves) in ctl.mirrors().items()), 32)


def pod_with_slices():
    ctl.run("sim create 2d")
    ctl.run("slice create big --shape 8x8x1")
    ctl.run("slice create small --shape 4x4x1")
    ctl.run("circuit add ocs0/20A ocs0/21B")


def test_unbinding_moves_no_mirror():
    pod_with_slices()
    names = devices()
    with ctl.Unchanged():
        before = ctl.mirrors()
        for device in names:
            (DRIVER / "unbind").write_text(device)
        equal(set(states("switch").values()), {"unreachable"})
        equal(set(states("slice").values()), {"active"})
        equal(ctl.mirrors(), before)
        for device in names:
            (DRIVER / "bind").write_text(device)
        wait_until_all("switch", "up")
        ctl.run("slice verify big")


@contextlib.contextmanager
def unloaded(*modules):
    try:
        subprocess.run(["rmmod", *modules], check=True)
        yield
    finally:
        subprocess.run(["modprobe", "-a", "ocs", "ocs_sim"], check=True)


def test_unloading_the_simulator_is_a_power_cut():
    pod_with_slices()
    before = ctl.circuits()
    with unloaded("ocs_sim"):
        equal(set(states("switch").values()), {"failed"})
        equal(set(states("slice").values()), {"degraded"})
        equal(ctl.get("circuit list"), [])
    ctl.run("sim create 2d")
    wait_until_all("slice", "active")
    equal(ctl.circuits(), before)
    ctl.run("slice verify big")


def test_both_modules_unload_with_slices_and_a_change_under_way():
    with stalled_create() as client:
        ctl.run("--pod quick sim create 2d")
        ctl.run("--pod quick slice create other --shape 8x8x1")
        with unloaded("ocs_sim", "ocs"):
            assert not Path("/sys/module/ocs").exists()
        equal(client.wait(), 1)
    equal((states("slice"), states("switch"), ctl.get("pod list")), ({}, {}, []))


ktap.main(globals())
