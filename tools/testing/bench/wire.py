# SPDX-License-Identifier: GPL-2.0-only
"""Raw netlink requests, encoded from the specs. Under emulation ynl is too slow for big ones."""

import functools
import socket
import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

from timers import Sample, Timer, borrow

ynl = borrow("ynl")
Flag = ynl.library.Netlink
FORMATS = {"u8": "B", "u32": "I", "u64": "Q"}
HEADER = struct.Struct("IHHIIBBxx")
NETLINK_GENERIC = 16


class Request(NamedTuple):
    name: str
    message: bytes

    def __str__(self) -> str:
        return self.name


def attribute(spec: Any, value: Any) -> bytes:
    """A list is an attribute many times, and a dict or bytes a nest."""
    if isinstance(value, list):
        return b"".join(attribute(spec, item) for item in value)
    if isinstance(value, dict):
        value = encode(spec.family.attr_sets[spec["nested-attributes"]], value)
    if isinstance(value, bytes):
        return bytes(ynl.attr(spec.value, value, ynl.NESTED if spec["type"] == "nest" else 0))
    return scalar(spec, value)


@functools.cache
def scalar(spec: Any, value: Any) -> bytes:
    if spec["type"] in FORMATS:
        if isinstance(value, str):
            value = spec.family.consts[spec["enum"]].entries[value].value
        return attribute(spec, struct.pack(FORMATS[spec["type"]], value))
    return attribute(spec, b"" if spec["type"] == "flag" else f"{value}\0".encode())


def encode(specs: Any, values: dict[str, Any]) -> bytes:
    return b"".join(attribute(specs[key.replace("_", "-")], value)
                    for key, value in values.items())


def request(name: str, flags: int, values: dict[str, Any]) -> Request:
    """The simulator's commands are named like "sim fault-new"."""
    family = ynl.family("ocs_sim" if name.startswith("sim ") else "ocs")
    op = family.ops[name.removeprefix("sim ")]
    body = encode(op.attr_set, values)
    return Request(name, HEADER.pack(HEADER.size + len(body), family.nlproto.family_id,
                                     Flag.NLM_F_REQUEST | flags, 1, 0, op.req_value, 1) + body)


def do(op: str, /, **values: Any) -> Request:
    return request(op, Flag.NLM_F_ACK, values)


def dump(op: str, /, **values: Any) -> Request:
    return request(op, Flag.NLM_F_DUMP, values)


def xyz(sides: list[int]) -> dict[str, int]:
    return dict(zip("xyz", sides))


def commands() -> set[str]:
    return {prefix + name for family, prefix in (("ocs", ""), ("ocs_sim", "sim "))
            for name in ynl.family(family).ops}


def replies(asked: Request) -> Iterator[bytes]:
    """The attributes of each message of a dump."""
    with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, NETLINK_GENERIC) as genl:
        genl.send(asked.message)
        while True:
            data, at = genl.recv(1 << 15), 0
            while at < len(data):
                length, kind = struct.unpack_from("IH", data, at)
                if kind in (Flag.NLMSG_DONE, Flag.NLMSG_ERROR):
                    return
                yield data[at + HEADER.size:at + length]
                at += length


def cables() -> list[bytes]:
    """The nests for pod-set. A dump gives the cube and the direction once for each face."""
    specs, nests = ynl.family("ocs").attr_sets["cable"], []
    for face in replies(dump("cable-get")):
        cube, direction, size = struct.unpack_from("4xI4xB3xH", face)
        end = encode(specs, {"cube": cube, "dir": direction})
        nests += [end + face[at + 4:at + size] for at in range(16, len(face), size)]
    return nests


class Netlink(Timer):
    def __init__(self) -> None:
        family = ynl.family("ocs").nlproto
        super().__init__("requests", family.family_id, family.genl_family["mcast"]["monitor"])

    def __call__(self, asked: Request) -> Sample:
        return self.ask(asked.message, f"netlink {asked}")
