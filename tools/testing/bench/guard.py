# SPDX-License-Identifier: GPL-2.0-only
"""Compares what was timed with what there is, so that a new verb cannot be forgotten."""

import re
import subprocess
from collections.abc import Iterable

from timers import TOP

# The objects whose verbs need no module. 'offline' times those, and 'verbs' the others.
OFFLINE = "topo", "replay", "plan"
# Only ocsd sends these, and 'drivers' times it.
DAEMON = re.compile(r"driver-.*|recorder-set|record-.*|.*-restore|.*-ntf")


def verb_of(words: str) -> str:
    return "".join(re.findall(r"^[a-z]+(?: [a-z][a-z-]*\b)?", words))


def refuse(kind: str, forgotten: set[str]) -> None:
    if forgotten:
        raise SystemExit(f"no benchmark times these {kind}: {', '.join(sorted(forgotten))}")


def check_verbs(labels: Iterable[str], offline: bool) -> None:
    """A label starts with its verb."""
    usage = subprocess.check_output([TOP / "build/bin/ocsctl", "--help"], text=True)
    verbs = {verb_of(line) for line in re.findall(r"^  (?!ocsctl )([a-z].*)", usage, re.MULTILINE)}
    ours = {verb for verb in verbs if (verb.split()[0] in OFFLINE) == offline}
    if not ours:
        raise SystemExit("found no verbs in 'ocsctl --help'")
    refuse("verbs", ours - set(map(verb_of, labels)))


def check_requests(timed: set[str], commands: set[str]) -> None:
    refuse("netlink commands", {name for name in commands - timed if not DAEMON.fullmatch(name)})
