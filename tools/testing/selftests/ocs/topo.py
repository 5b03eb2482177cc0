#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""topo generate and topo analyze as commands. The mathematics is in the unit tests."""

import json
import os
import pty
import subprocess

from lib import ktap
from lib.ctl import get, run
from lib.ktap import contains, equal


def figures(analysis):
    return [analysis[key] for key in ("chips", "links", "diameter", "mean_hops", "bisection")]


def test_a_file_a_shape_and_a_slice_agree():
    run("sim create 2d")
    run("slice create s --shape 4x8")
    links = run("topo generate --shape 4x8 --preset 2d")
    for analysis in (json.loads(run("-j topo analyze -", input=links)),
                     get("topo analyze --shape 4x8 --preset 2d"), get("topo analyze --slice s")):
        equal(figures(analysis), [32, 64, 6, round(96 / 31, 14), 8])
        bracket = analysis["throughput"]
        assert 0.99 * bracket["upper"] <= bracket["lower"] <= 31 / 32 <= bracket["upper"], bracket
    run("sim fault offline ocs0")
    ktap.eventually(lambda: get("topo analyze --slice s --seconds 1")["links"] == 62)


def test_generate_repeats_itself_and_shows_a_bar_only_on_a_terminal():
    words = "topo generate --cubes 3 --topology graph --steps 3 --seed 7 --avoid c1/h0"
    master, terminal = pty.openpty()
    seen = subprocess.run(["ocsctl", *words.split()], stdout=subprocess.PIPE, stderr=terminal,
                          text=True, check=True)
    os.close(terminal)
    contains(os.read(master, 4096).decode(), "% searching")
    os.close(master)
    piped = subprocess.run(["ocsctl", "-j", *words.split()], capture_output=True, check=True)
    equal(piped.stderr, b"")
    links = [[int(word) for word in line.split()] for line in seen.stdout.splitlines()]
    equal(json.loads(piped.stdout), links)
    equal({chip for link in links for chip in link}, set(range(192)) - {64, 65, 68, 69})


def test_the_curve_has_a_point_for_each_new_count_of_failures():
    curve = json.loads(run("-j topo analyze - --failures", input="0 1\n1 2\n2 3\n0 3\n"))
    equal([(point["kind"], point["failed"], point["of"], point["chips"],
            round(point["throughput"]["lower"], 3)) for point in curve["failures"]],
          [("links", 1, 4, 4, 0.75), ("hosts", 1, 2, 2, 1), ("switches", 1, 1, 4, 0.75)])


def test_bad_requests_are_named():
    for words, message in (("analyze", "give one of"), ("generate --topology graph", "--cubes"),
                           ("generate --cubes 2 --topology ring", "'ring'"),
                           ("generate --cubes 2049", "1 to 2048"),
                           ("analyze --shape 4x4x7", "4x4x8"),
                           ("analyze /dev/null", "no links")):
        contains(run(f"topo {words}", status=2), message)


ktap.main(globals())
