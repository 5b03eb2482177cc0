#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""A switch driver in user space, written from the spec alone: the kernel's ynl, and no libocs."""

import copy
import select
import socket

from lib import ktap, ocsd, ynl
from lib.ktap import equal
from lib.ynl import do, dump, outcome, refused


class Socket(socket.socket):
    """Sets signals aside, since ynl cannot take one while it waits for a reply."""

    def __init__(self):
        super().__init__(socket.AF_NETLINK, socket.SOCK_RAW, ynl.library.Netlink.NETLINK_GENERIC)
        self.signals = []

    def recv(self, size):
        while not (message := ynl.library.ynl.NlMsg(data := super().recv(size), 0)).nl_seq:
            self.signals.append(message.raw[0])
        return data


class Driver:
    """One socket. It borrows the family, since reading the spec again would take seconds."""

    def __init__(self, name="sw", ports=8, timeout=60000, portid=0):
        self.name = name
        self.family = copy.copy(ynl.family("ocs"))
        self.family.sock = self.sock = Socket()
        for option in ynl.library.Netlink.NETLINK_CAP_ACK, ynl.library.Netlink.NETLINK_EXT_ACK:
            self.sock.setsockopt(ynl.library.Netlink.SOL_NETLINK, option, 1)
        self.sock.bind((portid, 0))
        self.about = {"driver": "by-hand", "a-ports": ports, "b-ports": ports, "timeout": timeout}

    def ask(self, op, request=None, _=None):
        return self.family.do(op, {"switch": self.name, **(request or {})})

    def refused(self, error, words, op, request):
        refused(error, words, op, request, how=self.ask)

    def fetch(self):
        """Wait for the signal, and return the batch with all its ops."""
        assert self.sock.signals or select.select([self.sock], [], [], 60)[0], "no signal came"
        batch = {"op": [], **self.ask("driver-fetch")}
        equal(self.sock.signals, [self.family.msgs["driver-ntf"].rsp_value])
        self.sock.signals.clear()
        while len(batch["op"]) < batch["op-count"]:
            batch["op"] += self.ask("driver-fetch", {"index": len(batch["op"])})["op"]
        return batch

    def done(self, batch, **answer):
        self.ask("driver-done", {"batch": batch["batch"], **ocsd.dashed(answer)})

    def read(self, *readings):
        batch = self.fetch()
        equal((batch.get("read-all"), batch["op"]), (True, []))
        self.done(batch, reading=list(readings))

    def up(self, *readings):
        self.ask("driver-register", self.about)
        self.ask("driver-state", {"switch-state": "up"})
        self.read(*readings)
        equal(state(self.name), "up")
        return self

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.sock.close()


def joined(a, b, **more):
    return {"side": "a", "port": a, "peer": b, **more}


def state(name="sw"):
    return do("switch-get", {"switch": name})["switch-state"]


def circuits():
    return {(row["a"], row["b"], row["origin"]) for row in dump("circuit-get")}


def add(a, b):
    return do("circuit-new", {"switch": "sw", "a": a, "b": b})["transaction-id"]


def reload():
    ocsd.reload_modules()
    ynl.library.ynl.genl_family_name_to_id = None
    ynl.family.cache_clear()


def test_batches_results_and_readings():
    with Driver().up(joined(8, 8), {"side": "b", "port": 7, "blocked": True}) as driver:
        equal(driver.ask("driver-fetch"), {"switch": "sw"})
        change = add(1, 2)
        batch = driver.fetch()
        equal(batch["op"], [{"type": "steer", "side": "a", "port": 1, "to": 2}])
        driver.done(batch, reading=[{"side": "a", "port": 1, "power": -1000, "loss": 1500},
                                    {"side": "b", "port": 2, "power": -2500}])
        equal(outcome(change), "done")
        equal(circuits(), {(1, 2, "operator"), (8, 8, "foreign")})
        ports = {(row["side"], row["port"]): row for row in dump("port-get")}
        equal((ports["a", 1]["loss"], ports["b", 2]["power"], ports["b", 7]["override"],
               ports["a", 8].get("power")), (1500, -2500, "force-blocked", None))

        for answer in {"failed_op": [0]}, {"unknown": True}:
            change = add(3, 4)
            driver.done(driver.fetch(), **answer)
            driver.read(joined(1, 2), joined(8, 8))
            equal(outcome(change), "undone")

        # The core removes what a failed batch made late, and leaves what is foreign.
        driver.ask("driver-state", {"switch-state": "up"})
        driver.read(joined(1, 2), joined(3, 4, late=True), joined(8, 8))
        equal(driver.fetch()["op"], [{"type": "steer", "side": "a", "port": 3, "from": 4}])
    do("switch-del", {"switch": "sw"})


def test_only_its_socket_speaks_and_only_sense():
    with Driver().up() as driver, Driver() as other:
        driver.ask("driver-changed")
        batch = {"batch": driver.fetch()["batch"]}
        other.refused("EEXIST", "has a driver", "driver-register", other.about)
        for about in {"a-ports": 2049}, {"b-ports": 0}:
            other.refused("ERANGE", "range", "driver-register", {**other.about, **about})
        other.refused("EINVAL", "a name is", "driver-register", {**other.about, "driver": "a;b"})
        other.ask("driver-register", {**other.about, "switch": "second"})
        for op, request in (("state", {"switch-state": "failed"}), ("changed", {}), ("fetch", {}),
                            ("done", batch)):
            other.refused("ENOTCONN", "not the driver", f"driver-{op}", request)

        driver.refused("EALREADY", "already", "driver-register", {**driver.about, "switch": "x"})
        driver.refused("ESTALE", "not waiting", "driver-done", {"batch": batch["batch"] + 1})
        driver.refused("EINVAL", "no such op", "driver-done", {**batch, "failed-op": [0]})
        driver.refused("EINVAL", "a port that", "driver-done",
                       {**batch, "reading": [joined(1, 1), joined(9, 2)]})
        driver.done(batch)
        equal((state(), circuits()), ("up", set()))
        driver.refused("ESTALE", "not waiting", "driver-done", batch)
    for name in "sw", "second":
        do("switch-del", {"switch": name})


def test_a_switch_outlives_its_driver():
    with Driver(portid=77777).up() as driver:
        change = add(1, 2)
        driver.done(driver.fetch())
        equal(outcome(change), "done")
        change = add(3, 4)
        driver.fetch()
    equal((state(), outcome(change)), ("unreachable", "failed"))
    equal(circuits(), {(1, 2, "operator"), (3, 4, "leftover")})

    with Driver(portid=77777, timeout=300) as heir:
        heir.refused("ENOTCONN", "not the driver", "driver-fetch", {})
        heir.refused("EEXIST", "port counts", "driver-register", {**heir.about, "a-ports": 9})
        heir.up(joined(3, 4))
        batch = heir.fetch()
        equal([(op["port"], op.get("from"), op.get("to")) for op in batch["op"]],
              [(1, None, 2), (3, 4, None)])
        ktap.eventually(lambda: state() == "unreachable")
        heir.done(batch)
        heir.read(joined(1, 2))
        equal((state(), circuits()), ("up", {(1, 2, "operator")}))
    do("switch-del", {"switch": "sw"})


def test_a_batch_of_several_pages():
    with Driver(ports=2048).up() as driver:
        driver.ask("driver-state", {"switch-state": "up"})
        driver.read(*(joined(a, a, late=True) for a in range(1749, 2049)))
        batch = driver.fetch()
        equal([(op["port"], op["from"]) for op in batch["op"]], [(a, a) for a in range(1749, 2049)])
        driver.done(batch)
        equal(circuits(), set())
    do("switch-del", {"switch": "sw"})


def test_unloading_gives_no_driver_an_undo():
    with Driver("one").up() as one, Driver("two").up() as two:
        cables = [{"cube": 0, "chip": 0, "dir": direction, "switch-id": i // 2, "ab"[i % 2]: 1}
                  for i, direction in enumerate(("x-plus", "x-minus", "y-plus", "y-minus"))]
        cables += [{**cable, "cube": cube, "ab"[i % 2]: cube + 1}
                   for cube in (1, 2, 3) for i, cable in enumerate(cables)]
        do("pod-set", {"pod": "p", "cube-size": ynl.xyz(1, 1, 1), "host-size": ynl.xyz(1, 1, 1),
                       "cubes": 4, "cable": cables})
        do("slice-new", {"slice": "s", "topology": "torus", "shape": ynl.xyz(2, 2, 1)})
        equal(one.fetch()["op-count"], 4)
        two.done(two.fetch())
        reload()
        equal(select.select([one.sock, two.sock], [], [], 0)[0], [])
        equal(dump("switch-get"), [])


ktap.main(globals())
