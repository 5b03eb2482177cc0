#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""The netlink interface with no libocs: from libnl-genl, and from ynl with only the spec."""

import errno
import json
import subprocess
import sys

from lib import ctl, ktap, wiring, ynl
from lib.ktap import equal
from lib.ynl import change, do, dump, xyz

CUBE = xyz(4, 4, 1)


class Program(subprocess.Popen):
    """A helper that prints lines, and waits for one between its steps."""

    def __init__(self, *words):
        super().__init__([str(word) for word in words], stdin=subprocess.PIPE,
                         stdout=subprocess.PIPE, text=True, bufsize=1)

    def line(self):
        return self.stdout.readline().strip()

    def resume(self):
        self.stdin.write("\n")
        return self.line()


def make_pod(cubes=4, settle_ms=0):
    ctl.run(f"sim create 2d --cubes {cubes} --settle-ms {settle_ms}")


def number(op):
    return ynl.family("ocs").msgs[op].rsp_value


def ends(cubes):
    return [{"cube": cube, "chip": chip, "dir": "z-plus"} for cube in cubes for chip in range(16)]


def test_the_example_creates_swaps_and_deletes():
    make_pod(settle_ms=20)
    plant = wiring.Plant()
    with Program("automate", "job", 8, 4, 1) as example:
        equal(example.line(), "created, starting at c0")
        plant.check("job")
        before = ctl.mirrors()
        equal(example.resume(), "failed a chip of c0")
        equal((ctl.state("job"), ctl.moved(before)), ("failed", set()))
        equal(example.resume(), "swapped in c2")
        equal(ctl.cubes_of("job"), [2, 1])
        plant.check("job")
        equal(example.resume(), "deleted")
    equal((example.returncode, ctl.circuits()), (0, set()))

    refusal = subprocess.run("automate job 8 8 1".split(), capture_output=True, text=True)
    equal((refusal.returncode, refusal.stderr),
          (1, "automate: refused: too few free healthy cubes\n"))


def cli(*words):
    return Program(sys.executable, ynl.TOOLS / "cli.py", "--no-schema", "--spec",
                   ynl.SPECS / "ocs.yaml", "--output-json", *words)


def test_cli_py_drives_the_family():
    make_pod()
    with cli("--do", "slice-new", "--json", json.dumps({"slice": "job", "shape": CUBE})) as tool:
        reply = json.loads(tool.line())
    equal(ynl.outcome(reply["transaction-id"]), "done")
    equal(len(ctl.circuits()), reply["added"])
    if ctl.SLOW:
        return

    # It does not say when it has subscribed, so events keep coming until it has gone.
    with cli("--subscribe", "monitor", "--sleep", 1) as tool:
        ktap.eventually(lambda: change("switch-read", {}) and tool.poll() is not None)
        events = json.loads(tool.line())
    equal({(event["name"], event["msg"]["change"]) for event in events},
          {("transaction-ntf", "switch-read")})


def test_ynl_creates_filters_swaps_and_deletes():
    make_pod()
    change("slice-new", {"slice": "job", "shape": xyz(8, 4, 1), "owner": "ada"})
    ours = ctl.circuits()
    change("slice-new", {"slice": "other", "shape": CUBE})
    ktap.contains(do("slice-get", {"slice": "job"}).items(), ("slice-state", "active"),
                  ("owner", "ada"), ("chip-count", 32), ("circuits", len(ours)))

    def listed(op, **filters):
        return {(row["switch"], row["a"], row["b"]) for row in dump(op, filters)}

    for op in "circuit-get", "wiring-get":
        equal(listed(op), ctl.circuits())
        equal(listed(op, slice="job"), ours)
        equal(listed(op, slice="job", switch="ocs1"), {row for row in ours if row[0] == "ocs1"})
    equal({row["switch"] for row in dump("port-get", {"switch": "ocs3"})}, {"ocs3"})
    equal({row["cube"] for row in dump("cable-get", {"slice": "other"})}, {2})
    equal(len(dump("slice-get", {"pod": "2d", "switch": "ocs0"})), 2)

    change("slice-swap", {"slice": "job", "swap": [{"cube": 1}]})
    equal([row["cube"] for row in dump("member-get", {"slice": "job"})], [0, 3])
    wiring.Plant().check("job")
    for name in "job", "other":
        change("slice-del", {"slice": name})
    equal(ctl.circuits(), set())


def test_every_get_and_dump_matches_the_spec_and_fits_4_kib():
    make_pod()
    # The longest messages: a face of 64 duplex cables, and names and texts at their limits.
    name = "n" * 63
    do("switch-new", {"switch": name, "a-ports": 64, "b-ports": 64}, "ocs_sim")
    switch = do("switch-get", {"switch": name})["switch-id"]
    do("pod-set", {"pod": name, "cubes": 1, "cube-size": xyz(8, 8, 1), "host-size": xyz(1, 1, 1),
                   "cable": [{"cube": 0, "chip": chip, "dir": "z-plus", "switch-id": switch,
                              "a": chip + 1, "b": chip + 1} for chip in range(64)]})
    do("pod-del", {"pod": "2d"})
    do("pod-set", {"pod": name, "cubes": 1, "cube-size": xyz(8, 8, 1), "host-size": xyz(1, 1, 1),
                   "host": [{"cube": 0, "index": i, "name": f"{i:063}"} for i in range(64)],
                   "label": [{"cube": 0, "chip": i, "dir": "z-plus", "interface": name,
                              "mac": bytes([2, 0, 0, 0, 0, i])} for i in range(64)]})
    end = ends([0])[0]
    graph = {"slice": name, "owner": name, "topology": "graph", "member": [{"cube": 0}],
             "link": [{**end, "chip": chip, "peer-cube": 0, "peer-chip": chip + 1,
                       "peer-dir": "z-plus"} for chip in range(0, 64, 2)]}
    do("fault-new", {"switch": name, "fault": "half"}, "ocs_sim")
    failure = do("slice-new", graph)["transaction-id"]
    equal(ynl.outcome(failure), "undone")
    change("switch-read", {})
    change("slice-new", graph)
    do("neighbour-set", {"link": graph["link"]})
    for chip in range(32):
        do("mark-set", {"cube": 0, "chips": 1 << chip, "health": "drained", "reason": "r" * 127})
    for other in range(8):
        do("switch-del", {"switch": f"ocs{other}"}, "ocs_sim")
        do("switch-del", {"switch": f"ocs{other}"})

    port = {"switch": name, "side": "a", "port": 1}
    gets = {"switch-get": {"switch": name}, "port-get": port, "circuit-get": port,
            "wiring-get": port, "pod-get": {}, "cube-get": {"cube": 0},
            "cable-get": {"cube": 0, "dir": "z-plus"}, "host-get": {"cube": 0, "index": 0},
            "neighbour-get": end, "mark-get": {"cube": 0, "chip": 0}, "slice-get": {"slice": name},
            "member-get": {"slice": name, "index": 0}, "label-get": end,
            "transaction-get": {"transaction-id": failure}}
    ops = ynl.family("ocs").ops
    # Only the recorder may get a record.
    equal({*gets, "record-get"}, {op for op in ops if "dump" in ops[op]})
    with Program("nlclient", "dump", *map(number, gets)) as client:
        for op, request in gets.items():
            rows = dump(op)
            assert rows, op
            for row in do(op, request), *rows:
                equal(row.keys() - ops[op]["do"]["reply"]["attributes"], set())
            equal((op, client.line(), client.resume()), (op, "paused", f"0 {len(rows)} whole"))
    assert do("transaction-get", gets["transaction-get"])["fault"]
    equal(do("path-get", {**port, "side": 1}, "ocs_sim")["path"][0]["peer-port"], 2)
    equal(sum(len(row.get("path", ())) for row in dump("path-get", {}, "ocs_sim")), 128)


def test_a_dump_flags_a_change_under_it():
    make_pod(16)
    do("neighbour-set", {"link": ends(range(16))})
    for op, meddle, verdict in (
            ("port-get", lambda: change("slice-new", {"slice": "job", "shape": CUBE}),
             "interrupted"),
            ("neighbour-get", lambda: do("neighbour-set", {"link": ends([0])}), "interrupted"),
            ("port-get", lambda: do("neighbour-set", {"link": ends([0])}), "whole"),
            ("cable-get", lambda: change("slice-del", {"slice": "job"}), "whole")):
        with Program("nlclient", "dump", number(op)) as client:
            equal(client.line(), "paused")
            meddle()
            equal((op, client.resume().split()[::2]), (op, ["0", verdict]))


def test_an_overrun_gives_enobufs_and_events_resume():
    make_pod()
    equal(subprocess.check_output(["nlclient", "overrun"], text=True),
          f"errno {errno.ENOBUFS}\nevent {number('mark-ntf')}\n")


def test_one_event_a_transaction_and_no_id_twice():
    make_pod()
    listener = ynl.connect()
    listener.ntf_subscribe("monitor")
    request = {"slice": "job", "shape": xyz(8, 8, 1)}
    replies = []
    for _ in range(3):
        do("slice-new", {**request, "dry-run": True})
        replies.append(change("slice-new", request))
        assert do("slice-new", request)["repeated"]
        replies.append(change("slice-del", {"slice": "job"}))
    listener.check_ntf()
    listener.sock.close()

    equal([(event["name"], event["msg"]["transaction-id"]) for event in listener.async_msg_queue],
          [("transaction-ntf", reply["transaction-id"]) for reply in replies])
    events = [event["msg"] for event in listener.async_msg_queue]
    equal({(event["outcome"], event["load-id"]) for event in events},
          {("done", do("pod-get")["load-id"])})
    for key, rows in ("generation", events), ("transaction-id", events), ("slice-id", events[::2]):
        values = [row[key] for row in rows]
        equal(values, sorted(set(values)))


def test_a_transaction_outlives_its_client():
    make_pod(settle_ms=200)
    # A hung switch keeps the transaction running until the client is dead.
    do("fault-new", {"switch": "ocs0", "fault": "hang"}, "ocs_sim")
    with Program("nlclient", "create", "job") as client:
        transaction = int(client.line())
        client.kill()
    do("fault-del", {}, "ocs_sim")
    equal(ynl.outcome(transaction), "done")
    wiring.Plant().check("job")


def test_a_transient_slice_ends_with_its_socket():
    make_pod()
    with Program("nlclient", "transient", "stays") as stays:
        equal(ynl.outcome(int(stays.line())), "done")
        kept = ctl.circuits()
        with Program("nlclient", "transient", "goes") as goes:
            equal(ynl.outcome(int(goes.line())), "done")
            assert ctl.circuits() > kept
            goes.kill()
        ktap.eventually(lambda: [row["slice"] for row in dump("slice-get")] == ["stays"])
        equal(ctl.circuits(), kept)
        equal(stays.line(), "paused")
    ktap.eventually(lambda: not dump("slice-get"))
    equal(ctl.circuits(), set())


def test_changes_need_privilege_and_listings_do_not():
    make_pod()
    for cube, who in enumerate(("nobody", "userns")):
        with Program("nlclient", who) as client:
            errors = {(name, int(cmd)): (int(plain), int(dumped)) for name, cmd, plain, dumped
                      in map(str.split, iter(client.line, "paused"))}
            do("mark-set", {"cube": cube, "health": "failed"})
            equal(client.resume(), f"event {number('mark-ntf')}")
        for name in "ocs", "ocs_sim":
            for op, about in ynl.family(name).ops.items():
                plain, dumped = errors[name, about.req_value]
                if op.endswith("-get") and op != "record-get":
                    assert plain in (0, errno.EINVAL), (who, op, plain)
                    equal((op, dumped), (op, 0 if "dump" in about else errno.EOPNOTSUPP))
                else:
                    equal((who, op, plain), (who, op, errno.EPERM))


def test_the_load_id_changes_with_a_reload():
    before = do("switch-read")["load-id"]
    subprocess.run("rmmod ocs_sim ocs && modprobe ocs_sim", shell=True, check=True)
    # ynl remembers the numbers of the families, which a reload changes.
    ynl.library.ynl.genl_family_name_to_id = None
    ynl.family.cache_clear()
    assert do("switch-read")["load-id"] != before


ktap.main(globals())
