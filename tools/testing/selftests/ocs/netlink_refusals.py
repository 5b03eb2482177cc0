#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Bad netlink requests get the right errno and a message, and change nothing."""

import contextlib
import struct

from lib import ctl, ktap, ynl
from lib.ktap import equal
from lib.ynl import NESTED, attr, change, do, dump, refused, xyz

CUBE = xyz(4, 4, 1)
POD = {"pod": "2d", "cubes": 4, "cube-size": CUBE, "host-size": xyz(2, 2, 1)}
PORT = {"switch": "ocs0", "side": "a", "port": 1}
SWITCH = {"switch": "new", "a-ports": 1, "b-ports": 1}
POLICY = "policy validation"


def u32(value):
    return struct.pack("I", value)


@contextlib.contextmanager
def nothing_changes():
    """On a pod of four cubes: c0 is in the slice "job", and c3 has failed."""
    def look():
        return ctl.MIRRORS.read_text(), do("pod-get")["generation"], dump("neighbour-get")

    ctl.run("sim create 2d --cubes 4 --settle-ms 0")
    change("slice-new", {"slice": "job", "shape": CUBE, "owner": "ada"})
    do("mark-set", {"cube": 3, "health": "failed"})
    before = look()
    yield
    equal(look(), before)


def test_malformed_attributes():
    name = attr("slice", b"new\0")
    sides = b"".join(attr(i + 1, u32(side)) for i, side in enumerate(CUBE.values()))
    shape = attr("shape", sides, NESTED)
    with nothing_changes():
        ynl.send_bytes("slice-new", name + shape + attr("dry-run", b""))
        for error, words, payload in (
                ("EINVAL", "leftover", name + shape[:-4]),
                ("EINVAL", "leftover", name + shape + b"\1\2"),
                ("EINVAL", "leftover", name + shape + attr("force", b"", length=2)),
                ("EINVAL", "leftover", name + attr("shape", sides[:-4], NESTED)),
                ("EINVAL", "Unknown attribute", name + shape + attr(0, b"")),
                ("EINVAL", "Unknown attribute", name + shape + attr(999, b"")),
                ("EINVAL", "Unknown attribute", name + attr("shape", sides + attr(4, b""), NESTED)),
                ("EINVAL", "Unsupported attribute", name + shape + attr("port", u32(1))),
                ("EINVAL", "NLA_F_NESTED is missing", name + attr("shape", sides)),
                ("EINVAL", "NLA_F_NESTED not expected", shape + attr("slice", b"new\0", NESTED)),
                ("EINVAL", "invalid attribute length", name + shape + attr("topology", u32(0))),
                ("EINVAL", "invalid attribute length", name + shape + attr("slice-id", b"\1")),
                ("ERANGE", POLICY, name + shape + attr("force", u32(1))),
                ("ERANGE", "out of range", name + shape + attr("topology", b"\x09")),
                ("EINVAL", "x, y and z", name + attr("shape", sides[:-8], NESTED)),
                ("EINVAL", "cube is missing", name + shape + attr("member", b"", NESTED)),
                ("EINVAL", "missing", name),
                ("EINVAL", "missing", shape)):
            refused(error, words, "slice-new", payload)

        optional = {"switch-read", "pod-get", "neighbour-set", "fault-del", "recorder-get"}
        recorders = {"record-get", "record-set", "switch-restore", "slice-restore",
                     "wiring-restore"}
        for op in recorders:
            refused("EACCES", "not the recorder", op, {})
        refused("EACCES", "not the recorder", "record-get", {}, how=dump)
        for family in "ocs", "ocs_sim":
            for op in ynl.family(family).ops.keys() - optional - recorders:
                refused("EINVAL", "missing", op, {}, family)
        refused("EINVAL", "cannot be filtered", "port-get", PORT, how=dump)


def test_calibration_keeps_off_ports_that_are_in_use():
    with nothing_changes():
        for error, words, pairs in (("EBUSY", "in use", b"\0\1\0\24"),
                                    ("EINVAL", "twice", b"\0\24\0\24\0\25\0\24"),
                                    ("EINVAL", "lacks", b"\0\24\0\31"),
                                    ("EINVAL", "list of pairs", b"\0\24"),
                                    ("ENOTSUP", "does not calibrate", b"\0\24\0\24")):
            refused(error, words, "switch-calibrate",
                    attr("switch", b"ocs0\0") + attr("pairs", pairs))


def test_bad_strings():
    mark = attr("cube", u32(1)) + attr("health", b"\2")
    with nothing_changes():
        refused("EINVAL", POLICY, "slice-del", attr("slice", b"job"))
        refused("EINVAL", POLICY, "slice-del", attr("slice", b""))
        refused("EINVAL", POLICY, "mark-set", mark + attr("reason", b"r" * 128 + b"\0"))
        for text in (b"a\0b", b"a\nb", b"\x1b[2J", b"\x7f", b"\xc2\x9b", b"\xff", b"\x80", b"a\xc3",
                     b"\xc0\xaf", b"\xed\xa0\x80", b"\xf4\x90\x80\x80"):
            refused("EINVAL", "UTF-8", "mark-set", mark + attr("reason", text + b"\0"))
            refused("EINVAL", "UTF-8", "slice-new",
                    attr("slice", b"new\0") + attr("owner", text + b"\0"))
            refused("EINVAL", "a name is", "slice-new", attr("slice", text + b"\0"))
        ynl.send_bytes("mark-set", mark + attr("reason", "é光💡\0".encode()) + attr("dry-run", b""))

        for name in "", "-a", "a b", "a/b", "a\0b", "n" * 64:
            words = POLICY if len(name) > 63 else "name is"
            refused("EINVAL", words, "slice-new", {"slice": name, "shape": CUBE})
            refused("EINVAL", words, "pod-set", {**POD, "pod": name})
            refused("EINVAL", words, "pod-set",
                    {**POD, "host": [{"cube": 0, "index": 0, "name": name}]})
            refused("EINVAL", words, "switch-new", {**SWITCH, "switch": name}, "ocs_sim")


def test_bad_labels():
    with nothing_changes():
        end, mac = {"cube": 0, "chip": 0, "dir": "x-minus"}, bytes([2, 0, 0, 0, 0, 1])
        for words, *labels in (
                ("label needs", {}), ("name is", {"interface": "a;b"}),
                ("like a direction", {"interface": "x-"}),
                ("unicast", {"mac": bytes(6)}), ("no such link end", {"cube": 4, "mac": mac}),
                ("no such link end", {"chip": 1, "mac": mac}),
                ("two labels", {"mac": mac}, {"interface": "e"}),
                ("same name", {"interface": "e"}, {"chip": 4, "interface": "e"}),
                ("same MAC", {"mac": mac}, {"cube": 1, "mac": mac})):
            refused("EINVAL", words, "pod-set",
                    {**POD, "label": [{**end, **label} for label in labels]})
        refused("ERANGE", "size", "pod-set", {**POD, "label": [{**end, "mac": mac[:5]}]})


def test_unknown_names():
    with nothing_changes():
        # A name that goes on after a NUL is not the name before it.
        for tail in "x", "\0x":
            for op, key, name in (("slice-del", "slice", "job"), ("pod-del", "pod", "2d"),
                                  ("switch-sync", "switch", "ocs0")):
                refused("ENOENT", f"no such {key}", op, {key: name + tail})
                refused("ENOENT", f"no such {key}", "cube-get" if key == "pod" else "circuit-get",
                        {key: name + tail}, how=dump)
            refused("ENOENT", "no such", "switch-del", {"switch": "ocs0" + tail}, "ocs_sim")
        refused("ENOENT", "no such transaction", "transaction-get", {"transaction-id": 0})
        refused("EINVAL", "no such port", "port-get", {**PORT, "port": 25})
        refused("EINVAL", "no such cube", "mark-set", {"cube": 4, "health": "failed"})
        # The good report goes with the bad one.
        refused("EINVAL", "not on that face", "neighbour-set",
                {"link": [{"cube": 1, "chip": chip, "dir": "x-plus"} for chip in (3, 0)]})


def test_conflicts():
    new = {"slice": "new", "shape": CUBE}
    with nothing_changes():
        for error, words, op, request in (
                ("EBUSY", "slice", "circuit-new", {"switch": "ocs0", "a": 1, "b": 24}),
                ("EBUSY", "slice", "circuit-del", PORT),
                ("EBUSY", "slice", "port-set", {**PORT, "override": "force-blocked"}),
                ("EBUSY", "spare", "port-replace", {**PORT, "spare": 2}),
                ("EBUSY", "slice", "pod-del", {"pod": "2d"}),
                ("EBUSY", "slice", "pod-set", {**POD, "prune": True}),
                ("EBUSY", "cables", "switch-del", {"switch": "ocs0"}),
                ("EAGAIN", "another slice", "slice-new", {**new, "member": [{"cube": 0}]}),
                ("EAGAIN", "marked", "slice-new", {**new, "member": [{"cube": 3}]}),
                ("ENOSPC", "too few", "slice-new", {**new, "shape": xyz(12, 4, 1)}),
                ("EINVAL", "larger than the pod", "slice-new", {**new, "shape": xyz(20, 4, 1)}),
                ("EINVAL", "whole cubes", "slice-new", {**new, "shape": xyz(5, 4, 1)}),
                ("EEXIST", "another request", "slice-new", {**new, "slice": "job"}),
                ("EEXIST", "another cube", "pod-set", {**POD, "cube-size": xyz(2, 2, 1)}),
                ("ESTALE", "another id", "slice-del", {"slice": "job", "slice-id": 0}),
                ("ESTALE", "another owner", "slice-del", {"slice": "job", "owner": "bob"})):
            refused(error, words, op, request)


def test_sizes_past_the_limits():
    pod = {**POD, "pod": "big", "cubes": 2048, "cube-size": xyz(1, 1, 1), "host-size": xyz(1, 1, 1)}
    with nothing_changes():
        do("pod-set", {**pod, "dry-run": True})
        refused("ERANGE", "out of range", "pod-set", {**pod, "cubes": 2049})
        refused("EINVAL", "64 chips", "pod-set", {**pod, "cube-size": xyz(65, 1, 1)})
        refused("EINVAL", "131072", "slice-new", {"slice": "new", "shape": xyz(2**32 - 4, 4, 1)})
        for side in "a-ports", "b-ports":
            do("switch-new", {**SWITCH, side: 2048, "dry-run": True}, "ocs_sim")
            refused("ERANGE", "out of range", "switch-new", {**SWITCH, side: 2049}, "ocs_sim")

    for i in range(len(dump("switch-get")), 256):
        do("switch-new", {**SWITCH, "switch": f"s{i}"}, "ocs_sim")
    refused("EINVAL", "256", "switch-new", SWITCH, "ocs_sim")
    equal(len({switch for switch, _ in ctl.mirrors()}), 256)


ktap.main(globals())
