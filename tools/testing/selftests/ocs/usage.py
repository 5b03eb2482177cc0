#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""pod usage. The clock is set forward to make hours pass, and back at the end."""

import contextlib
import time

from lib import ktap
from lib.ctl import get, run
from lib.ktap import contains, equal, eventually
from lib.ocsd import Lab

HOUR = 3600
SPEED = 10 ** 9


@contextlib.contextmanager
def clock():
    """Yields a function that lets some hours pass."""
    offset = time.time() - time.monotonic()
    try:
        yield lambda hours: time.clock_settime(time.CLOCK_REALTIME, time.time() + hours * HOUR)
    finally:
        time.clock_settime(time.CLOCK_REALTIME, time.monotonic() + offset)


def chips_now():
    """The chips of each kind in the last moment."""
    return {row["kind"]: round(row["chip_hours"] * HOUR * 10)
            for row in get("pod usage --since 100ms")["capacity"] if row["chip_hours"]}


def test_chip_hours_and_lost_capacity():
    with Lab() as lab, clock() as wait:
        run("sim create 2d --cubes 6")
        lab.start()
        run("slice create a --shape 4x8 --owner ann")
        run("slice create b --shape 2x2 --owner bob")
        run("chip fail c5/h0")
        first = {"used": 36, "fragmented": 12, "failed": 4, "stranded": 12, "free": 32}
        eventually(lambda: chips_now() == first)
        wait(10)
        run("slice delete a")
        run("chip repair c5")
        eventually(lambda: chips_now() == {"used": 4, "fragmented": 12, "free": 80})
        lab.stop()
        wait(5)

        usage = get("pod usage")
        equal([(row["owner"], round(row["chip_hours"])) for row in usage["owners"]],
              [("ann", 320), ("bob", 60)])
        equal({row["kind"]: round(row["chip_hours"]) for row in usage["capacity"]},
              {"used": 380, "free": 720, "failed": 40, "drained": 0, "stranded": 120,
               "fragmented": 180, "held": 0})
        equal([round(row["chip_hours"]) for row in get("pod usage --since 6h")["owners"]], [32, 24])
        contains(run("pod usage"), "ann", "fragmentation", "12.5", "unknown")
        contains(run("pod usage --pod other", status=2), "no record")


def test_slices_are_flagged_by_the_95th_percentile_of_their_load():
    # For each slice, the load in each of 40 hours. The 38th lowest is the percentile.
    loads = {"idle": [0] * 40, "oversized": [0.25] * 38 + [1.0] * 2, "ok": [0.1] * 37 + [0.5] * 3,
             "saturated": [0.5] * 37 + [0.9] * 3, "unknown": [0.9] * 23, "burst": [0.5] * 39 + [1]}
    with Lab() as lab, clock() as wait:
        run("sim create lab --cubes 6")
        lab.start()
        for name in loads:
            run(f"slice create {name} --shape 1x1")
        start, rows = int(time.time()) + 1, ["Host;Interface;TX bytes;RX bytes;Speed;Time"]
        for cube, shares in enumerate(loads.values()):
            # The hour before the slice was made is not its own.
            total = 0
            for hour, share in enumerate([0, 0.99, *shares], -1):
                total += round(share * SPEED * HOUR)
                when = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(start + hour * HOUR))
                rows += [f"c{cube};x+;{total // 2};{total};8 Gb/s;{when}",
                         f"c{cube};y-;0;0;8 Gb/s;{when}", f"c{cube};lo;1;1;8 Gb/s;{when}"]
        sheet = "\r\n".join(rows)
        contains(run("link report -", input=sheet, status=2), "future")
        wait(41)
        contains(run("link report -", input=sheet.replace(";0;0;", ";1E+15;0;"), status=2),
                 "all its digits")
        contains(run("link report -", input=sheet.replace(" Gb/s", "000"), status=2), "speed")
        run("link report - --dry-run", input=sheet)
        equal({row["samples"] for row in get("pod usage")["slices"]}, {0})
        for _ in range(2):
            contains(run("link report -", input=sheet), "took 470 counter readings", "skipped 235")
        equal([(row["slice"], row["samples"], row["p95"], row["flag"])
               for row in get("pod usage")["slices"]],
              [("idle", 40, 0, "idle"), ("oversized", 40, 0.25, "oversized"), ("ok", 40, 0.5, "ok"),
               ("saturated", 40, 0.9, "saturated"), ("unknown", 23, None, "unknown"),
               ("burst", 40, 0.5, "saturated")])


ktap.main(globals())
