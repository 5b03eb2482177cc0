# SPDX-License-Identifier: GPL-2.0-only
"""Runs the test_ functions of a program in order, and reports them as KTAP."""

import os
import sys
import time
import traceback

from . import ctl

EXIT_SKIP = 4


def why_not():
    """The tests destroy every simulated pod, so they keep off a machine that has any switch."""
    if os.geteuid():
        return "needs root"
    if not ctl.MIRRORS.exists():
        return "needs ocs_sim loaded and debugfs mounted"
    if ctl.get("switch list") or ctl.get("pod list"):
        return "this machine has switches or pods already"
    return None


def main(namespace, why_not=why_not):
    """Arguments on the command line pick tests by a part of their name."""
    tests = [(name[5:], test) for name, test in namespace.items() if name.startswith("test_")
             and (len(sys.argv) == 1 or any(word in name for word in sys.argv[1:]))]
    print("KTAP version 1", flush=True)
    reason = why_not()
    if reason:
        print(f"1..0 # SKIP {reason}")
        sys.exit(EXIT_SKIP)

    print(f"1..{len(tests)}")
    failed = False
    for number, (name, test) in enumerate(tests, 1):
        verdict, start = "ok", time.monotonic()
        try:
            try:
                test()
            finally:
                ctl.run("sim destroy")
        except Exception:
            verdict, failed = "not ok", True
            print("".join(f"# {line}\n" for line in traceback.format_exc().splitlines()), end="")
        print(f"{verdict} {number} {name} # {time.monotonic() - start:.1f} s", flush=True)
    sys.exit(failed)


def equal(actual, expected):
    assert actual == expected, f"got {actual!r:.600}, expected {expected!r:.600}"


def contains(whole, *parts):
    for part in parts:
        assert part in whole, f"{part!r} is not in {whole!r:.900}"


def eventually(condition, seconds=60):
    """Wait for something that the kernel does by itself. The limit only ends a failed test."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
