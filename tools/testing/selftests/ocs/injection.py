#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Promise 3 under a failure at each driver call, and each allocation, of create, swap and delete.

The judge is the simulator's record of where its mirrors point and how often they have moved.
"""

import contextlib
import errno
import itertools
import re
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lib import ctl, ktap
from lib.ktap import contains, equal, eventually
from lib.wiring import Plant

VERBS = ("create", "swap", "delete")
GONE, ACTIVE = -1, 1
FAILSLAB = Path("/sys/kernel/debug/failslab")


class Trial:
    """A pod of its own, a bystander, and one change that is tried again and again."""

    def __init__(self, verb):
        self.verb, self.name = verb, f"{verb}-job"
        create = f"slice create {self.name} --shape 8x8x1 --on c0,c1,c2,c3"
        self.command = {"create": create, "swap": f"slice swap {self.name} c0 --to c4",
                        "delete": f"slice delete {self.name}"}[verb]
        self.run("sim create 2d --cubes 7 --settle-ms 0")
        self.plant = Plant(verb)
        self.switches = sorted({switch for switch, _, _ in self.plant.ends})
        self.run(f"slice create {verb}-bystander --shape 8x4x1 --on c5,c6")
        self.bystander = ctl.circuits(self.record())
        if verb != "create":
            self.run(create)
        self.first = self.record()
        self.before = ctl.circuits(self.first)

    def run(self, words, status=0):
        return ctl.run(f"--pod {self.verb} {words}", status=status)

    def record(self):
        return {port: now for port, now in ctl.mirrors().items() if port[0] in self.switches}

    def circuits(self):
        return ctl.circuits(self.record())

    def state(self):
        return {row["name"]: row["state"] for row in ctl.get("slice list")}.get(self.name)

    def reserved(self, switch):
        return {port["port"] for port in ctl.get(f"port list {switch}") if port["reserved"]}

    def is_as_before(self):
        return (self.circuits() == self.before
                and self.state() == (None if self.verb == "create" else "active"))

    def undone(self):
        start = self.record()
        contains(self.run(self.command, status=1), "the change was undone")
        assert self.is_as_before()
        for port, (_, moves) in self.record().items():
            assert moves - start[port][1] <= 2, f"{port} went further than there and back"

    def failed(self):
        """Returns the ports that the message names, and whether it says that there are more."""
        error = self.run(self.command, status=1)
        contains(error, "the undo failed too", f"slice {self.name} is failed")
        named = set(re.findall(r"ocs\d+/\d+[AB]", error.split("stay reserved")[1]))
        assert named
        return named, "more circuits" in error

    def failed_on(self, switch):
        named, more = self.failed()
        wrong = self.circuits() ^ self.before
        equal({name for name, _, _ in wrong}, {switch})
        a_ports = {f"{switch}/{a}A" for _, a, _ in wrong}
        b_ports = {f"{switch}/{b}B" for _, _, b in wrong}
        assert more or a_ports <= named, f"{a_ports - named} went unnamed"
        equal((named | a_ports | b_ports) - self.reserved(switch), set())
        self.run(f"sim repair {switch}")
        self.recover()

    def recover(self):
        """The core puts the mirrors right by itself. Only a slice never built needs a hand."""
        eventually(lambda: self.circuits() == self.before)
        if self.verb == "create":
            contains(self.run(f"slice delete {self.name}"), "deleted")
        else:
            eventually(self.is_as_before)

    def check_whole(self):
        if self.verb == "delete":
            eventually(lambda: self.circuits() == self.bystander)
            equal(self.state(), None)
        else:
            equal(self.state(), "active")
            self.plant.check(self.name, self.circuits())
            ends = {end[0] for path in self.plant.paths(self.circuits()) for end in path}
            equal(ends, {4 if self.verb == "swap" else 0, 1, 2, 3, 5, 6})
        needed = {(switch, a) for switch, a, _ in self.circuits() ^ self.before}
        equal(ctl.moved(self.first, self.record()), needed)
        eventually(lambda: not self.reserved(self.switches[-1]))

    def finish(self):
        """With no fault the change works, and no try has moved a mirror that it leaves alone."""
        self.run(self.command)
        self.check_whole()


def side_by_side(case):
    """Create, swap and delete have a pod each, so that they share the CPUs and the deadlines."""
    trials = [Trial(verb) for verb in VERBS]
    with ThreadPoolExecutor(len(trials)) as pool:
        list(pool.map(case, trials))


def half_batches(trial):
    first, *others = trial.switches
    # The sanitizer kernel gets one switch of each axis.
    for switch in trial.switches[::7] if ctl.SLOW else trial.switches:
        trial.run(f"sim fault half {switch}")
        trial.undone()
        trial.run(f"sim fault half {switch} --count 2")
        trial.failed_on(switch)
    # An undo may also fail where the change went well.
    trial.run(f"sim fault half {first}")
    trial.run(f"sim fault half {others[-1]} --skip 1")
    trial.failed_on(others[-1])
    trial.finish()


def late_batches(trial):
    early, late = trial.switches[0], trial.switches[-1]

    def fail_and_recover():
        trial.failed()
        # Until the late batch has landed, the mirrors may be as before only by chance.
        eventually(lambda: ctl.get(f"switch show {late}")["state"] == "up")
        trial.recover()

    trial.run(f"sim fault half {early}")
    trial.run(f"sim fault late {late} --skip 1")
    fail_and_recover()
    trial.run(f"sim fault late {late}")
    # A delete does without a switch that has stopped answering.
    if trial.verb != "delete":
        fail_and_recover()
    trial.finish()


def test_half_of_each_batch_and_of_each_undo():
    side_by_side(half_batches)


def test_a_late_undo_and_a_late_batch():
    side_by_side(late_batches)


@contextlib.contextmanager
def failing_slabs():
    """By default the kernel spares allocations that may sleep, and logs each failure."""
    settings = {FAILSLAB / "ignore-gfp-wait": "N", FAILSLAB / "verbose": "0"}
    saved = {path: path.read_text() for path in settings}
    try:
        for path, value in settings.items():
            path.write_text(value)
        yield
    finally:
        for path, value in saved.items():
            path.write_text(value)


@contextlib.contextmanager
def client_short_of_memory():
    """Yields a function that sends a request with its nth allocation failed. See fail_nth.c."""
    with failing_slabs(), subprocess.Popen(["fail_nth", "job"], stdin=subprocess.PIPE,
                                           stdout=subprocess.PIPE, text=True) as helper:
        def ask(request, nth=0):
            print(nth, request, file=helper.stdin, flush=True)
            reached, error, state = map(int, helper.stdout.readline().split())
            assert not error or nth and reached and error in (errno.ENOMEM, errno.ENOBUFS), (
                f"{request}, allocation {nth}: errno {error}")
            return reached, error, state
        yield ask


def each_allocation(ask, steps):
    """Go round a slice's life, failing the next allocation of every step each time.

    A step is a request, and the state and the circuits that it leads to.
    """
    refusals, state = Counter(), GONE
    for nth in itertools.count(1):
        more = False
        for request, goal, circuits in steps:
            before = ctl.mirrors()
            reached, error, now = ask(request, nth)
            more |= reached
            if error:
                refusals[request] += 1
                equal((now, ctl.mirrors()), (state, before))
                now = ask(request)[2]
            state, after = now, ctl.mirrors()
            equal((state, ctl.circuits(after)), (goal, circuits))
            needed = {(switch, a) for switch, a, _ in circuits ^ ctl.circuits(before)}
            equal(ctl.moved(before, after), needed)
            assert all(after[port][1] == before[port][1] + 1 for port in needed)
        ask("repair 0")
        if not more:
            break
    print(f"# up to {nth - 1} allocations a request; refused: {dict(refusals)}")
    # At the least: the request itself, a transaction, its result and the reply.
    assert all(refusals[request] >= 4 for request, _, _ in steps)
    equal(ctl.get("chip list"), [])


if ctl.SLOW:
    def test_each_allocation_of_create_swap_and_delete():
        ctl.run("sim create lab --cubes 5 --settle-ms 0")
        plant, steps = Plant(), []
        with client_short_of_memory() as ask:
            for request in ("create 2", "swap 0"):
                ask(request)
                plant.check("job")
                steps.append((request, ACTIVE, ctl.circuits()))
            ask("delete 0")
            ask("repair 0")
            each_allocation(ask, [*steps, ("delete 0", GONE, set())])

    def test_each_allocation_of_a_change_that_ends_at_once():
        """One chip needs no switch, so the commit and its event happen within the request."""
        ctl.run("sim create lab --cubes 2")
        with client_short_of_memory() as ask, ctl.Monitor():
            each_allocation(ask, [("create 1", ACTIVE, set()), ("swap 0", ACTIVE, set()),
                                  ("delete 0", GONE, set())])


ktap.main(globals())
