#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Runs nlfuzz. OCS_SEED picks the seed, and OCS_SOAK multiplies the length."""

import collections
import os
import subprocess

from lib import ctl, ktap, ynl

SEED = os.environ.get("OCS_SEED", "1")
ROUNDS = (8 if ctl.SLOW else 20) * int(os.environ.get("OCS_SOAK", "1"))


def fuzz(seed, sent, accepted):
    """Add a run to the counts, and return the percentage accepted of each command."""
    print(f"# seed {seed}, {ROUNDS} rounds", flush=True)
    # It fails by itself on a refusal that has no message.
    lines = subprocess.check_output(["nlfuzz", str(seed), str(ROUNDS)], text=True).splitlines()
    for name, cmd, more_sent, more_accepted in map(str.split, lines):
        sent[name, int(cmd)] += int(more_sent)
        accepted[name, int(cmd)] += int(more_accepted)

    shares = {}
    for name in "ocs", "ocs_sim":
        for op, about in ynl.family(name).ops.items():
            key = name, about.req_value
            assert sent[key], f"nlfuzz has no recipe for {name} {op}"
            shares[f"{name} {op}"] = 100 * accepted[key] // sent[key]
    return shares


def test_random_requests_are_answered_and_leave_nothing_behind():
    sent, accepted = collections.Counter(), collections.Counter()
    # Timing steers a run too, so the share of a rare command may need more samples.
    for seed in range(int(SEED), int(SEED) + 5):
        shares = fuzz(seed, sent, accepted)
        if sum(share < 4 for share in shares.values()) <= 1:
            break
    print("# percent accepted:", ", ".join(f"{op} {share}" for op, share in shares.items()))
    # The simulator has no mirrors to calibrate, and says so once the request is otherwise good.
    ktap.equal([op for op, share in shares.items() if share < 4], ["ocs switch-calibrate"])
    ktap.equal([ynl.dump(f"{kind}-get") for kind in ("switch", "pod", "slice")], [[], [], []])
    ktap.equal(ctl.mirrors(), {})


ktap.main(globals())
