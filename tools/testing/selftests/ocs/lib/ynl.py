# SPDX-License-Identifier: GPL-2.0-only
"""Speaks to the two families through the kernel's own ynl, which knows only their specs."""

import errno
import functools
import importlib.util
import os
import struct
import sys
from pathlib import Path

import yaml

from . import ktap

SPECS = Path(__file__).resolve().parents[5] / "Documentation/netlink/specs"
TOOLS = Path(os.environ["OCS_YNL"])
NESTED = 0x8000

# Its package is called lib, as ours is.
_spec = importlib.util.spec_from_file_location("kernel_ynl", TOOLS / "lib/__init__.py")
library = sys.modules["kernel_ynl"] = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(library)
# The parser in C saves seconds under emulation.
yaml.SafeLoader = yaml.CSafeLoader


def connect(name="ocs"):
    return library.YnlFamily(str(SPECS / f"{name}.yaml"), schema="")


family = functools.cache(connect)


def do(op, request=None, name="ocs"):
    return family(name).do(op, request or {})


def dump(op, request=None, name="ocs"):
    return family(name).dump(op, request or {})


def outcome(transaction):
    """Wait for a transaction to end."""
    def now():
        return do("transaction-get", {"transaction-id": transaction})["outcome"]

    ktap.eventually(lambda: now() != "running")
    return now()


def change(op, request):
    reply = do(op, request)
    ktap.equal(outcome(reply["transaction-id"]), "done")
    return reply


def xyz(*sides):
    return dict(zip("xyz", sides))


def attr(name, payload, flags=0, length=None):
    """One attribute of the ocs family, by name or number, however wrong."""
    number = name if isinstance(name, int) else family("ocs").attr_sets["ocs"][name].value
    header = struct.pack("HH", 4 + len(payload) if length is None else length, number | flags)
    return header + payload + bytes(-len(payload) % 4)


def send_bytes(op, payload):
    """Send attributes that ynl would not encode."""
    ocs = family("ocs")
    flags = library.Netlink.NLM_F_REQUEST | library.Netlink.NLM_F_ACK
    body = ocs.nlproto.message(flags, ocs.ops[op].req_value, 1, 1) + payload
    ocs.sock.send(struct.pack("I", 4 + len(body)) + body)
    while not (answer := library.ynl.NlMsg(ocs.sock.recv(4096), 0)).done:
        pass
    if answer.error:
        raise library.NlError(answer)


def refused(error, words, op, request, name="ocs", how=do):
    """The request, a dict or bytes, must fail with this errno and a message with these words."""
    try:
        if isinstance(request, bytes):
            send_bytes(op, request)
        else:
            how(op, request, name)
    except library.NlError as refusal:
        message = (refusal.nl_msg.extack or {}).get("msg")
        assert errno.errorcode[refusal.error] == error and message and words in message, (
            f"{op} {request!r:.200}: {errno.errorcode[refusal.error]}, {message!r}")
    else:
        raise AssertionError(f"{op} {request!r:.200} was accepted")
