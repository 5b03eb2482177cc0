#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""The command line itself: JSON, exit codes, bad input, dry runs, circuits by hand."""

import json
import os
import re
import subprocess
from pathlib import Path

from lib import ctl, ktap
from lib.ctl import Monitor, Unchanged, get, run
from lib.ktap import contains, equal


def test_json_has_the_promised_keys():
    run("sim create 2d")
    run("slice create s --shape 4x8 --twisted")
    for words, record in (
            ("pod show", {"name": "2d", "cube": [4, 4, 1], "cubes": 16}),
            ("pod cables", {"cube": 0, "chip": [3, 0, 0], "dir": "x+", "switch": "ocs0", "a": 1,
                            "b": None}),
            ("slice show s", {"name": "s", "state": "active", "topology": "twisted",
                              "shape": [4, 8, 1], "chips": 32}),
            ("slice list", {"name": "s", "shape": [4, 8, 1], "chips": 32, "hosts": 8, "cubes": 2}),
            ("slice chips s", {"rank": 0, "coord": [0, 0, 0], "cube": 0, "chip": [0, 0, 0],
                               "host": "c0/h0"}),
            ("slice verify s", {"ok": True, "evidence": ["circuits", "light", "neighbours"],
                                "unchecked": [], "faults": []}),
            ("circuit list", {"switch": "ocs0", "a": 1, "b": 2, "status": "tuned", "slice": "s"}),
            ("switch show ocs0", {"name": "ocs0", "state": "up", "circuits": 2, "slices": ["s"]}),
            ("port show ocs0/1A", {"status": "tuned", "override": "normal", "peer": "ocs0/2B"}),
            ("port show ocs0/20A", {"status": "blocked", "peer": None, "loss": None})):
        value = get(words)
        value = value[0] if isinstance(value, list) else value
        equal({key: value[key] for key in record}, record)
    equal(len(get("port list")), 8 * 48)
    assert all(0.8 <= port["loss"] < 2 for port in get("port list ocs3") if port["peer"])
    equal(get("slice chips s")[6]["coord"], [2, 1, 0])


def test_tables_for_people():
    run("sim create lab")
    equal(run("slice list"), "no slices\n")
    contains(run("slice create s --shape 4x2 --owner", "Zoë B."), "8 chips, 8 hosts, 8 cubes")
    lines = run("slice list", env={"PATH": os.environ["PATH"], "LANG": "C.UTF-8"}).splitlines()
    equal([line.split()[-4:] for line in lines],
          [["CHIPS", "HOSTS", "CUBES", "OWNER"], ["8", "8", "Zoë", "B."]])
    contains(run("slice show s"), "c0-c7")
    equal(get("slice show s")["owner"], "Zoë B.")


def test_pod_narrows_each_listing():
    run("sim create lab")
    run("sim create 2d --pod other")
    run("slice create s --shape 2x2 --pod lab")
    equal([len(get(f"{kind} list --pod other")) for kind in ("pod", "slice", "switch", "circuit")],
          [1, 0, 8, 0])
    equal(len(get("pod list")), 2)


def test_the_manual_names_every_key():
    page = (Path(__file__).resolve().parents[4] / "Documentation/ocsctl.rst").read_text()
    entries = re.findall(r"^(``.*)\n((?:  .*\n)+)", page.split("\nJSON\n")[1], re.MULTILINE)
    run("sim create 2d")
    for words in ("slice create s --shape 4x8", "slice list", "slice show s", "slice chips s",
                  "slice links s", "slice verify s", "slice resize s --shape 8x8 --dry-run",
                  "slice swap s c0", "slice adopt", "chip list", "pod show", "pod list",
                  "pod cables", "pod audit --dry-run", "switch list", "switch show ocs0",
                  "port list ocs0", "port show ocs0/1A", "circuit list", "slice delete s"):
        value, command = get(words), " ".join(words.split()[:2])
        text = "".join(body for terms, body in entries if f"``{command}``" in terms)
        keys = (value[0] if isinstance(value, list) else value).keys()
        equal((command, keys - set(re.findall(r'[`"](\w+)[`"]', text))), (command, set()))


def test_bad_input_is_named_and_changes_nothing():
    contains(run("slice create s --shape 4x4", status=1), "no pod")
    run("sim create 2d")
    run("slice create s --shape 4x8")
    with Unchanged():
        for words, status, message in (
                ("", 2, "--help"), ("slices list", 2, "no object"), ("slice", 2, "create"),
                ("slice make x", 2, "no verb"), ("slice show", 2, "missing"),
                ("slice show s t", 2, "too many"), ("slice list --force", 2, "does not take"),
                ("slice list --colour", 2, "--colour"), ("slice create t --shape", 2, "value"),
                ("slice create t", 2, "--shape"), ("slice create t --shape 4by4", 2, "4by4"),
                ("slice create t --shape 4x4 --type v6e-16", 2, "either"),
                ("slice create t --shape 4x4 --shape 4x8", 2, "twice"),
                ("slice create t --shape 4x7", 2, "4x8x1"),
                ("slice create t --shape 20x16", 2, "larger than the pod"),
                ("slice create t --shape 16x16", 4, "2 in use by s"),
                ("slice create t --shape 4x4 --on c0", 4, "in use by s"),
                ("slice create t --shape 16x16 --avoid c9", 2, "may use 15"),
                ("sim create lab --pod a/b --dry-run", 2, "letter"),
                ("slice create t --shape 4x4 --on c16", 2, "c0 to c15"),
                ("slice create t/u --shape 4x4", 2, "letter"),
                ("slice create t/u --shape 16x16", 2, "letter"),
                (f"slice create {'t' * 64} --shape 4x4", 2, "63 bytes"),
                ("slice create t --shape 4x4 --pod other", 2, "'other'"),
                ("slice delete s --id x", 2, "whole number"),
                ("slice show nope", 2, "'nope'"), ("slice verify nope", 2, "'nope'"),
                ("slice verify s --require smell", 2, "smell"),
                ("chip fail c3,c99", 2, "c99"), ("switch show ocs8", 2, "'ocs8'"),
                ("port show ocs0/25A", 2, "no such port"),
                ("circuit add ocs0/20A ocs0/21A", 2, "A port and a B port"),
                ("circuit add ocs0/20A ocs1/20B", 2, "one switch"),
                ("circuit add ocs0/1A ocs0/20B", 1, "ocs0/1A is in slice s"),
                ("circuit delete ocs0/1A", 1, "--force"), ("port block ocs0/1B", 1, "--force"),
                ("port replace ocs0/1A ocs0/20A", 1, "--force"),
                ("port replace ocs0/5A ocs0/6A", 1, "has a cable"),
                ("switch delete ocs0", 1, "cables"), ("switch fence ocs0", 1, "answers"),
                ("pod delete", 1, "slice"), ("sim create v9", 2, "ironwood"),
                ("sim create lab --cubes 2049", 2, "2048"),
                ("sim create lab", 1, "a name with --pod"), ("pod list --pod x", 2, "'x'"),
                ("sim fault cut ocs0/1A --skip 1", 2, "half and late"),
                ("slice renew s --ttl 0", 2, "at least 1s"), ("pod audit --wait 2h", 2, "3600s"),
                ("sim fault dirty ocs0/1A nan", 2, "loss"),
                ("sim fault cut ocs0", 2, "not a port"))[::5 if ctl.SLOW else 1]:
            result = ctl.attempt(f"{words} -j")
            if words.endswith("--shape"):
                result = ctl.attempt(f"-j {words}")
            equal((words, result.returncode, result.stdout), (words, status, ""))
            error = json.loads(result.stderr)
            constrained = "--on" in words or "--avoid" in words
            equal(error.keys() - ({"verdicts"} if constrained else set()), {"error", "message"})
            contains(error["message"], message)
        contains(run("slice create t --shape 4x4 --owner", "a\033[2Jb", status=2), "control")
        contains(json.loads(run("-j slice show", "\udcff\033", status=2))["message"], "'??'")


def test_a_caller_without_privilege_can_only_look():
    run("sim create lab")
    run("slice create s --shape 2x2")
    with Unchanged():
        for words, status in (("slice create t --shape 2x2", 1), ("slice delete s", 1),
                              ("chip fail c0", 1), ("sim destroy", 1), ("slice list", 0),
                              ("circuit list", 0)):
            # Without the capability, and still root, who can read the checkout wherever it is.
            result = subprocess.run(["setpriv", "--bounding-set=-net_admin", "ocsctl",
                                     *words.split()], capture_output=True, text=True)
            equal((words, result.returncode), (words, status))
            equal("CAP_NET_ADMIN" in result.stderr, bool(status))


def test_every_change_has_a_dry_run():
    run("sim create 2d --dry-run")
    equal(get("switch list"), [])
    run("sim create 2d")
    run("slice create s --shape 4x8")
    run("circuit add ocs1/20A ocs1/21B")
    run("chip drain c9")
    with Unchanged():
        equal(get("slice create t --shape 8x8 --dry-run")["added"], 32)
        equal(get("slice swap s c1 --dry-run")["moves"], [{"old": "c1", "new": "c2"}])
        for words in ("slice delete s", "chip fail c0", "chip drain c5", "chip repair c9",
                      "circuit add ocs0/20A ocs0/20B", "circuit delete ocs1/21B",
                      "port block ocs0/1A --force", "port replace ocs0/1A ocs0/20A --force",
                      "switch sync ocs0", "pod audit", "sim fault offline ocs0", "sim repair",
                      "sim destroy", "pod defrag --apply", "slice resize s --shape 8x8"):
            result = get(f"{words} --dry-run")
            equal(result["dry_run"], True)
            if "message" in result:
                contains(result["message"], "would")
        run("slice create t --shape 16x16 --dry-run", status=4)
    equal(get("port show ocs0/1A")["override"], "normal")
    equal(get("slice create t --shape 4x4")["id"], get("slice show s")["id"] + 1)


def test_circuits_by_hand():
    run("sim create 2d --cubes 3")
    run("circuit add ocs0/2B ocs0/1A")
    equal(ctl.circuits(), {("ocs0", 1, 2)})
    with Unchanged():
        equal(get("circuit add ocs0/1A ocs0/2B")["changed"], False)
        contains(run("circuit add ocs0/1A ocs0/3B", status=1), "ocs0/1A is joined to ocs0/2B")
        contains(run("slice create s --shape 4x8", status=4), "operator's circuit: c0, c1")
    run("port block ocs0/1A")
    contains(run("port block ocs0/1A"), "blocked already")
    equal([get(f"port show ocs0/{port}")["status"] for port in ("1A", "2B")], ["blocked"] * 2)
    equal([(c["status"], c["slice"]) for c in get("circuit list")], [("blocked", None)])
    run("port unblock ocs0/1A")
    equal(get("circuit list")[0]["status"], "tuned")
    run("circuit delete ocs0/2B")
    run("circuit delete ocs0/2B")
    equal(ctl.circuits(), set())
    run("slice create s --shape 4x12")


def test_a_switch_works_without_a_pod():
    run("sim create lab")
    run("pod delete")
    run("circuit add ocs0/3A ocs0/9B")
    equal(ctl.circuits(), {("ocs0", 3, 9)})
    run("switch delete ocs0")
    equal(get("switch list"), [])


def test_monitor_has_one_event_a_change():
    run("sim create 2d")
    with Monitor() as monitor:
        run("slice create s --shape 8x8")
        run("chip fail c1/h2 --reason smoke")
        run("slice swap s")
        run("slice verify s")
        run("slice delete s")
        events = monitor.until(change="slice-delete")
    equal([(e["event"], e.get("change") or e.get("what"), e.get("state")) for e in events],
          [("transaction", "slice-create", "active"), ("chip", "c1/h2", None),
           ("slice", None, "failed"), ("transaction", "slice-swap", "active"),
           ("transaction", "slice-delete", None)])
    generations = [event["generation"] for event in events]
    equal(generations, sorted(set(generations)))


def test_monitor_follows_a_reload():
    with Monitor() as monitor:
        run("sim create lab")
        first = monitor.until(event="pod")[-1]
        subprocess.run("rmmod ocs_sim ocs && modprobe ocs_sim", shell=True, check=True)
        equal([event["event"] for event in monitor.until(event="loaded")[-2:]],
              ["unloaded", "loaded"])
        run("sim create lab")
        assert monitor.until(event="pod")[-1]["load_id"] != first["load_id"]


def test_a_full_disk_is_an_error():
    run("sim create lab")
    with open("/dev/full", "w") as full:
        for words in ("pod cables", "-j pod cables"):
            result = subprocess.run(["ocsctl", *words.split()], stdout=full,
                                    stderr=subprocess.PIPE, text=True)
            equal(result.returncode, 1)
            contains(result.stderr, "cannot write")


ktap.main(globals())
