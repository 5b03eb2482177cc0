#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Runs nlfuzz. OCS_SEED picks the seed, and OCS_SOAK multiplies the length."""

import os
import subprocess

from lib import ctl, ktap, ynl

SEED = os.environ.get("OCS_SEED", "1")
ROUNDS = (8 if ctl.SLOW else 20) * int(os.environ.get("OCS_SOAK", "1"))


def test_random_requests_are_answered_and_leave_nothing_behind():
    print(f"# seed {SEED}, {ROUNDS} rounds", flush=True)
    # It fails by itself on a refusal that has no message.
    lines = subprocess.check_output(["nlfuzz", SEED, str(ROUNDS)], text=True).splitlines()
    counts = {(name, int(cmd)): (int(sent), int(accepted))
              for name, cmd, sent, accepted in map(str.split, lines)}

    shares = {}
    for name in "ocs", "ocs_sim":
        for op, about in ynl.family(name).ops.items():
            assert (name, about.req_value) in counts, f"nlfuzz has no recipe for {name} {op}"
            sent, accepted = counts[name, about.req_value]
            shares[f"{name} {op}"] = 100 * accepted // sent
    print("# percent accepted:", ", ".join(f"{op} {share}" for op, share in shares.items()))
    # The simulator has no mirrors to calibrate, and says so once the request is otherwise good.
    ktap.equal([op for op, share in shares.items() if share < 4], ["ocs switch-calibrate"])
    ktap.equal([ynl.dump(f"{kind}-get") for kind in ("switch", "pod", "slice")], [[], [], []])
    ktap.equal(ctl.mirrors(), {})


ktap.main(globals())
