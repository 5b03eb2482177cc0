#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Bash completion of live names. The rest of it is in the unit tests."""

import subprocess
from pathlib import Path

from lib import ktap
from lib.ctl import run
from lib.ktap import equal

PRESS = Path(__file__).resolve().parents[2] / "press-keys"
ALL = "\033*"


def check(cases, before=()):
    lines = subprocess.check_output([*before, PRESS, *(f"ocsctl {keys}" for keys in cases)],
                                    text=True).splitlines()
    for line, expected in zip(lines, cases.values(), strict=True):
        equal(line, f"ocsctl {expected}")


def test_names_of_one_pod_without_privilege():
    run("sim create 2d")
    run("slice create train --shape 4x8 --on c3,c12")
    run("slice create test --shape 2x2 --on c5/h2")
    check({
        f"slice show {ALL}": "slice show test train ",
        "slice create tr\t": "slice create tr",
        "--slice tr\tcircuit list ocs7\t": "--slice train circuit list ocs7 ",
        "port show ocs7\t24B\t": "port show ocs7/24B ",
        f"circuit add ocs1/9\tocs1/2{ALL}":
            "circuit add ocs1/9A ocs1/20B ocs1/21B ocs1/22B ocs1/23B ocs1/24B ocs1/2B ",
        "sim fault hang ocs7\t--count 1 --dr\t": "sim fault hang ocs7 --count 1 --dry-run ",
        f"chip fail c15\t/h{ALL}": "chip fail c15/h0 c15/h1 c15/h2 c15/h3 ",
        "chip drain c1,c2/3.3\t": "chip drain c1,c2/3.3.0 ",
        f"slice swap train {ALL}": "slice swap train c12 c3 ",
        "slice swap test \t/h\t--to c9\t/h0\t": "slice swap test c5/h2 --to c9/h0 ",
    }, ["setpriv", "--bounding-set=-net_admin"])


def test_several_pods_and_hosts_by_name():
    run("sim create lab")
    run("sim create 2d --pod other")
    run("pod load -", input=run("pod export lab") + "hosts: {c0: ada}\n")
    run("slice create mine --shape 2x2 --pod lab")
    run("slice create theirs --shape 4x4 --pod other")
    check({
        f"pod show {ALL}": "pod show lab other ",
        "--pod o\tslice delete \t": "--pod other slice delete theirs ",
        "link report x --pod=lab --host a\t": "link report x --pod=lab --host ada ",
        "link report x --pod=other --host a\t": "link report x --pod=other --host a",
        "slice swap mine a\t": "slice swap mine ada ",
    })


ktap.main(globals())
