#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Pod descriptions, cable sheets and neighbour reports, against the kernel."""

import json
import os
import tempfile
import time
from pathlib import Path

from lib import ctl, ktap
from lib.ktap import contains, equal

FOLDER = tempfile.TemporaryDirectory()
LAB = "format: 1\nname: lab\ncube: 1x1x1\ncubes: {}\nfibre: duplex\n"
RULE = "switches: ocs0\nplanes-per-switch: 3\nhost-names: node{n}\n"


def write(name, text):
    path = Path(FOLDER.name, name)
    path.write_text(text)
    return str(path)


def load(text, *options, status=0):
    return ctl.run("pod load -", *options, input=text, status=status)


def running_lab():
    """Four of the lab's cubes, and a slice on the first two."""
    ctl.run("sim create lab")
    load(LAB.format(4) + RULE, "--prune")
    ctl.run("slice create job --shape 2x1x1 --on c0,c1")


def test_export_then_load_gives_the_same_pod():
    for preset in "tpu-v4", "tpu-v5p", "ironwood", "2d", "lab":
        ctl.run(f"sim create {preset} --cubes {1 if ctl.SLOW else 2}")
        ctl.run("port replace ocs0/1A ocs0/24A" if preset != "lab"
                else "port replace ocs0/1A ocs0/99A")
        cables, text = ctl.run("-j pod cables"), ctl.run("pod export")
        assert len(text.splitlines()) < 14, text
        ctl.run("pod delete")
        load(text)
        equal(ctl.run("-j pod cables"), cables)
        ctl.run("sim destroy")


def test_json_and_csv_come_back_too():
    ctl.run("sim create 2d --cubes 2")
    cables, description = ctl.get("pod cables"), ctl.get("pod export")
    sheet = write("cables.csv", ctl.get("pod export --csv")["csv"])
    description["host-names"] = "r{cube}h{host}"
    for options in (), ("--cables", sheet):
        ctl.run("pod delete")
        load(json.dumps(description), *options)
        equal(ctl.get("pod cables"), cables)
    equal(ctl.get("pod export"), description)


def test_a_load_is_all_or_nothing():
    running_lab()
    before, more = ctl.run("pod export"), LAB.format(6) + RULE
    contains(load(more + "cables:\n  c5 z-: ocs0/105\n", status=2),
             "standard input:10: c5/0.0.0 z-: the switch has no such port")
    sheet = write("cables.csv", "cube,dir,switch,port\n5,x+,ocs0,90\n4,x+,ocs0,24\n")
    contains(load(more, "--cables", sheet, status=2), "cables.csv:3: c4/0.0.0 x+", "two cables")
    contains(load(more.replace("ocs0", "ocs9"), status=2), "input:6:", "no such switch: 'ocs9'")
    contains(load(more, "--pod", "other", status=2), "describes pod lab")
    contains(load(more, "--dry-run"), "dry run", "6 cubes, 36 cables")
    equal(ctl.run("pod export"), before)


def test_loading_again_leaves_a_slice_alone():
    running_lab()
    before = ctl.mirrors()
    load(LAB.format(8) + RULE)
    load(LAB.format(8) + "cables:\n  c7 x+: ocs0/100\n")
    contains(ctl.run("pod export"), "cubes: 8", "node{cube}", "c7/0.0.0 x+: ocs0/100A ocs0/100B")
    contains(load(LAB.format(8) + "cables:\n  c1 x+: ocs0/101\n", status=1),
             "input:7: c1/0.0.0 x+", "in use by a slice")
    equal(ctl.moved(before), set())
    ctl.run("slice verify job")


def test_only_what_no_slice_uses_is_retired():
    running_lab()
    before = ctl.mirrors()
    load(LAB.format(1) + RULE, "--prune", status=1)
    load(LAB.format(3) + RULE + "cables:\n  c2 z+: null\n", "--prune")
    equal(len(ctl.get("pod cables")), 17)
    ctl.run("pod delete", status=1)
    ctl.run("switch delete ocs0", status=1)
    equal(ctl.moved(before), set())

    ctl.run("slice delete job")
    ctl.run("pod delete")
    equal(ctl.get("pod list"), [])
    ctl.run("switch delete ocs0")
    equal(ctl.get("switch list"), [])


def lldp(peer):
    port = {"id": {"type": "mac", "value": "02:00:00:00:00:01"}, "descr": "xm"}
    heard = {"chassis": {peer: {"id": port["id"]}}, "port": port}
    return json.dumps({"lldp": {"interface": [{"eth0": heard}, {"xp": heard}]}})


def test_a_wrong_report_fails_verify_and_an_old_one_does_not():
    running_lab()
    wrong = write("lldp.json", lldp("node3"))
    os.utime(wrong, (0, time.time() - 3600))
    contains(ctl.run("link report --host node0", wrong), "1 link end", "skipped", "eth0")
    ctl.run("slice verify job")

    os.utime(wrong)
    equal(ctl.get("link report --host node0 --dry-run", wrong)["reported"], 1)
    ctl.run("slice verify job")
    ctl.run("link report --host node0", wrong)
    assert ctl.get("slice verify job", status=3)["faults"]

    contains(ctl.run("link report - --host node0", input=lldp("stranger"), status=2), "stranger")
    ctl.run("link report - --host node0", input=lldp("node1"))
    ctl.run("slice verify job --require neighbours")


def test_a_sheet_of_reports_has_its_own_times():
    running_lab()
    header = "host,interface,heard,time\nnode0,x+,nobody,"
    ctl.run("link report -", input=header + "2020-01-01T00:00:00Z")
    ctl.run("slice verify job")
    contains(ctl.run("link report -", input=header + "2999-01-01T00:00:00Z", status=2),
             "standard input:2: the report is dated in the future")
    ctl.run("link report -", input=header + f"{time.time():.3f}")
    ctl.run("slice verify job", status=3)


ktap.main(globals())
