#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""What ocsd saves, and what it makes of the file afterwards. The switches are mocks."""

import contextlib
import os
import shutil
import signal
import sqlite3
import subprocess
from pathlib import Path

from lib import ctl, ktap
from lib.ctl import get, run
from lib.ktap import contains, equal, eventually
from lib.ocsd import Lab, reload_modules
from lib.wiring import Plant

LISTINGS = ("slice list", "chip list", "circuit list", "pod export")


def look():
    return [get(listing) for listing in LISTINGS]


def reboot(lab, wait=True):
    """The controller loses all but its disk."""
    lab.kill()
    reload_modules()
    lab.start(wait)


def origins():
    return {circuit["origin"] for circuit in get("circuit list")}


def sql(path, script):
    with contextlib.closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def test_all_of_the_state_outlasts_the_module():
    with Lab() as lab:
        lab.preset("2d", cubes=6)
        run("slice create t --shape 8x4 --twisted --on c3,c1 --heal auto --ttl 9h --owner", "Zoë")
        run("slice create m --shape 2x1")
        run("slice swap t c3")
        run("chip fail c5/1.2.0,c5/h3 --reason", "it's 'dead'; --")
        run("chip repair c5/3.3.0")
        run("circuit add ocs0/20A ocs0/21B")
        run("port block ocs1/22B")
        run("port replace ocs2/2A ocs2/19A --force")
        last = get("slice create gone --shape 4x4")["id"]
        run("slice delete gone")
        state, chips, mirrors = look(), get("slice chips t"), lab.mock.mirrors()

        reload_modules()
        lab.ready()
        equal((look(), get("slice chips t"), lab.mock.mirrors()), (state, chips, mirrors))
        assert not get("slice create t --shape 8x4 --twisted --on c3,c1 --heal auto --ttl 9h "
                       "--owner", "Zoë")["changed"]

        # A power cut for the switches too: all that is missing is set again.
        lab.kill()
        lab.mock.order("reboot *")
        reboot(lab)
        eventually(lambda: look() == state)
        equal(lab.mock.circuits(), ctl.circuits(mirrors))
        equal(get("port show ocs1/22B")["override"], "force_blocked")
        assert get("slice create new --shape 4x4")["id"] > last


def test_the_file_has_one_row_for_each_mark_that_stands():
    with Lab() as lab:
        run("sim create tpu-v4 --cubes 1")
        lab.start()
        for words in ("drain c0 --reason old", "fail c0/h15 --reason first", "drain c0/h15",
                      "fail c0/3.3.3,c0/0.0.0 --reason second", "repair c0/0.0.0,c0/h1"):
            run(f"chip {words}")
        marks = get("chip list")
        with contextlib.closing(sqlite3.connect(lab.config["state"])) as db:
            equal(db.execute("SELECT reason FROM marks").fetchall(), [("old",), ("first",)])
        reboot(lab)
        equal(get("chip list"), marks)


def test_a_file_of_format_1_opens():
    with Lab() as lab:
        lab.add("ocs0", size="16x16", serial="SN1")
        sql(lab.config["state"], (Path(__file__).parent / "state-format-1.sql").read_text())
        lab.start()
        eventually(lambda: ctl.state("pair") == "active")
        equal([(s["name"], s["id"], s["owner"], s["heal"], s["ttl"]) for s in get("slice list")],
              [("pair", 7, "ada", "auto", 4000000000)])
        equal([chip["host"] for chip in get("slice chips pair")], ["right", "left"])
        equal([(m["what"], m["health"], m["reason"]) for m in get("chip list")],
              [("c2", "failed", "smoke")])
        equal({(a, b) for _, a, b in lab.mock.circuits()},
              {(1, 4), (4, 1), (2, 3), (3, 2), (9, 10)})
        equal([entry["change"] for entry in get("history")], ["slice-create"])
        equal(get("pod usage --since 10h")["owners"][0], {"owner": "eve", "chip_hours": 20})


def test_changes_are_refused_while_ocsd_is_away():
    with Lab() as lab:
        lab.preset("lab", cubes=4)
        run("slice create s --shape 2x1")
        contains(subprocess.run(["ocsd", "--config", lab.folder / "ocsd.yaml"], text=True,
                                capture_output=True).stderr, "another ocsd")
        lab.stop()
        state = look()
        equal((ctl.state("s"), lab.states()), ("active", {"ocs0": "unreachable"}))
        for change in "slice delete s", "chip fail c3", "slice create m --shape 1x1":
            contains(run(change, status=1), "ocsd is not running")
        equal(look(), state)

        subprocess.run(["ocsd", "--resign"], check=True)
        run("chip fail c3")
        contains(run("slice renew s --ttl 1h", status=1), "need ocsd")
        # In the same load of the module, what the kernel has wins over the file.
        lab.start()
        reboot(lab)
        equal([mark["what"] for mark in get("chip list")], ["c3"])


def test_the_serial_number_stays_pinned_across_a_reboot():
    with Lab() as lab:
        lab.add("ocs0", serial="FIRST")
        lab.start()
        lab.mock.set(serial="OTHER")
        reboot(lab, wait=False)
        lab.expect("OTHER")
        lab.ready()
        equal(lab.states().get("ocs0"), "unreachable")
        lab.entries["ocs0"]["serial"] = "OTHER"
        lab.restart()


def test_one_unit_does_not_serve_two_switches():
    with Lab() as lab:
        lab.add("ocs0", serial="SAME")
        lab.start()
        lab.add("ocs1", serial="SAME")
        lab.restart(wait=False)
        lab.expect("serial number SAME, as ocs0 has")
        lab.ready()
        equal(lab.states(), {"ocs0": "up"})
        lab.entries["ocs1"]["serial"] = "SAME"
        lab.restart()


def test_a_damaged_or_newer_file_is_left_alone():
    with Lab() as lab:
        lab.preset("lab", cubes=4)
        run("slice create s --shape 2x1")
        lab.stop()
        reload_modules()
        path = Path(lab.config["state"])
        good = path.read_bytes()
        for harm, words in ((lambda: sql(path, "PRAGMA user_version = 2"), "has format 2"),
                            (lambda: sql(path, "PRAGMA application_id = 1"), "not a state file"),
                            (lambda: sql(path, "DROP TABLE members"), "damaged"),
                            (lambda: path.write_bytes(good[:len(good) // 2]), "damaged"),
                            (lambda: path.write_bytes(good[:-4096] + b"\xa5" * 4096), "damaged"),
                            (lambda: path.write_text("slices: []\n"), "not a database"),
                            (lambda: sql(path, "UPDATE pods SET description = ':'"), "damaged")):
            path.write_bytes(good)
            harm()
            harmed = path.read_bytes()
            lab.start(wait=False)
            process, lab.process = lab.process, None
            equal(process.wait(), 1)
            contains(lab.log()[lab.seen:], words)
            assert path.read_bytes() == harmed, words
        path.write_bytes(good)
        lab.start()
        equal(ctl.state("s"), "active")


def test_a_file_older_than_the_switches_moves_nothing():
    with Lab() as lab:
        lab.preset("2d", cubes=5)
        run("slice create kept --shape 4x4 --on c0")
        run("slice create swapped --shape 4x8 --on c1,c2")
        run("port block ocs0/5A")
        shutil.copy(lab.config["state"], lab.folder / "old")
        run("port unblock ocs0/5A")
        run("slice swap swapped c2 --to c4")
        lab.stop()
        mirrors = lab.mock.mirrors()
        shutil.copy(lab.folder / "old", lab.config["state"])

        for _ in range(2):
            reboot(lab)
            equal([(s["name"], s["state"], s["conflict"]) for s in get("slice list")],
                  [("kept", "active", False), ("swapped", "failed", True)])
        contains(run("slice show swapped"), "another circuit is in the way", "older than")
        equal(get("slice verify swapped", status=3)["faults"][0]["kind"], "conflict")
        contains(run("slice swap swapped c1", status=1), "conflict")
        run("switch sync ocs0")
        run("slice delete swapped")
        equal(lab.mock.mirrors(), mirrors)
        equal([c["status"] for c in get("circuit list") if c["origin"] == "foreign"],
              ["tuned"] * 16)


def test_a_silent_switch_keeps_its_leftovers_across_a_reboot():
    with Lab() as lab:
        lab.preset("2d", cubes=4)
        run("slice create stays --shape 4x4")
        run("slice create goes --shape 8x4")
        lab.mock.set("ocs0", offline=True)
        eventually(lambda: lab.states()["ocs0"] == "unreachable")
        run("slice delete goes")
        lab.mock.patch("ocs1", 20, 20)
        reboot(lab, wait=False)
        lab.ready()
        equal(ctl.state("stays"), "degraded")
        # The two cubes may still be joined, so they cannot go to two slices.
        run("slice create one --shape 1x1 --on c1")
        run("slice create other --shape 1x1 --on c2", status=4)

        before = lab.mock.mirrors()
        lab.mock.set("ocs0", offline=False)
        eventually(lambda: origins() == {"slice", "foreign"} and ctl.state("stays") == "active")
        equal(ctl.moved(before, lab.mock.mirrors()), {("ocs0", 2), ("ocs0", 3)})


def test_a_test_slice_is_cleared_away_and_a_ring_keeps_its_axis():
    def load(cubes, cables):
        run("pod load -", input=f"{{format: 1, name: p, cube: 1x1x1, cubes: {cubes}, cables: {{"
            + ", ".join(f"{end}: ocs0/{n}A ocs0/{n}B" for n, end in enumerate(cables, 1)) + "}}")

    with Lab() as lab:
        lab.add("ocs0")
        lab.start()
        cables = ["c0 y+", "c0 y-", "c1 y+", "c1 y-"]
        load(2, cables)
        run("slice create ring --shape 2x1")
        load(4, [*cables, "c2 x+", "c2 x-", "c3 x+", "c3 x-"])
        ring = lab.mock.circuits()
        # It waits for reports that never come, with its circuits in place.
        audit = subprocess.Popen("ocsctl pod audit --wait 600".split(), stdout=subprocess.DEVNULL,
                                 stderr=subprocess.DEVNULL)
        eventually(lambda: [about["state"] for about in get("slice list")] == ["active"] * 2)
        lab.kill()
        audit.kill()
        audit.wait()
        assert lab.mock.circuits() > ring
        reboot(lab)
        eventually(lambda: lab.mock.circuits() == ring)
        equal([(about["name"], about["state"]) for about in get("slice list")],
              [("ring", "active")])
        run("slice verify ring")


def test_a_restart_undoes_a_create_whose_switch_went_first():
    with Lab() as lab:
        lab.preset("lab", cubes=4, entry={"timeout": "300ms"})
        lab.mock.set(match="conn:add", hang=True)
        contains(run("slice create s --shape 2x1", status=1), "the undo failed too")
        lab.kill()
        lab.mock.set(hang=False)
        assert lab.mock.circuits()
        lab.start()
        eventually(lambda: not get("slice list") and not lab.mock.circuits())


def test_what_cannot_be_restored_is_kept_in_a_copy():
    with Lab() as lab:
        run("sim create lab --cubes 4")
        lab.start()
        run("slice create saved --shape 2x1")
        lab.stop()
        reload_modules()
        run("sim create lab --cubes 4")
        run("slice create early --shape 2x1")
        lab.start()
        contains(lab.log(), "not restored: slice saved: a chip belongs to another slice")
        equal([about["name"] for about in get("slice list")], ["early"])
        copy = get("history")[-1]["detail"]
        equal(get(f"history --state {copy}")[-1]["slice"], "saved")


def test_a_full_disk_fails_the_change_cleanly():
    with Lab() as lab, contextlib.ExitStack() as mounts:
        disk = lab.folder / "disk"
        disk.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=512k", "disk", disk], check=True)
        mounts.callback(subprocess.run, ["umount", "--lazy", disk], check=True)
        lab.config["state"] = str(disk / "state.db")
        pod = lab.preset("lab", cubes=6, settle=300)
        run("slice create s --shape 2x1")

        def fill():
            with contextlib.suppress(OSError), open(disk / "filler", "wb", buffering=0) as file:
                while True:
                    file.write(bytes(4096))

        fill()
        state, mirrors = look(), lab.mock.mirrors()
        pod.write_text(pod.read_text().replace('"cubes": 6', '"cubes": 7'))
        for change in ("slice create t --shape 2x1", "slice delete s", "slice swap s c0",
                       "chip fail c0", f"pod load {pod}", "slice renew s --ttl 1h"):
            contains(run(change, status=1), "could not be saved", "full", "undone")
        equal((look(), lab.mock.mirrors()), (state, mirrors))

        # The disk fills while the mirrors move, so they go back.
        (disk / "filler").unlink()
        lab.mock.set(match="conn:add", hang=True)
        client = subprocess.Popen("ocsctl slice create t --shape 2x1".split(), text=True,
                                  stderr=subprocess.PIPE)
        eventually(lambda: get("history")[-1]["outcome"] == "running")
        fill()
        lab.mock.set(hang=False)
        contains(client.communicate()[1], "could not be saved", "undone")
        equal((look(), lab.mock.circuits()), (state, ctl.circuits(mirrors)))

        (disk / "filler").unlink()
        run("slice create t --shape 2x1")
        reboot(lab)
        Plant().check("t", lab.mock.circuits())


def test_the_history_names_who_changed_what():
    with Lab() as lab:
        lab.preset("lab", cubes=4)
        client = subprocess.Popen(["automate", "demo", "2", "1", "1"], stdin=subprocess.DEVNULL,
                                  stdout=subprocess.DEVNULL)
        equal(client.wait(), 0)
        run("circuit add ocs0/90A ocs0/91B")
        lab.mock.port("ocs0/92A", "stuck")
        run("circuit add ocs0/92A ocs0/92B", status=1)
        eventually(lambda: get("history")[-1]["outcome"] == "undone")
        lab.stop()

        entries = get("history --count 6")
        equal([(e["program"], e["change"], e["outcome"]) for e in entries],
              [("automate", change, "done")
               for change in ("slice-create", "mark-set", "slice-swap", "slice-delete")] +
              [("ocsctl", "circuit-add", outcome) for outcome in ("done", "undone")])
        equal({(e["pid"], e["user"]) for e in entries[:4]}, {(client.pid, "root")})
        equal([entries[i]["detail"] for i in (0, 2, 4)],
              ["2x1x1 torus", "c0 -> c2", "ocs0/90A to ocs0/91B"])
        contains(entries[5]["cause"], "ocs0/92A")
        equal(len(get("history --slice demo")), 3)
        contains(run("history --state /nowhere", status=1), "/nowhere", "No such file")


def soak_a_recorder_that_hangs_fails_the_change():
    with Lab() as lab:
        lab.preset("lab", cubes=4)
        lab.process.send_signal(signal.SIGSTOP)
        contains(run("slice create s --shape 2x1", status=1), "did not answer in time")
        lab.process.send_signal(signal.SIGCONT)
        equal((get("slice list"), ctl.circuits(lab.mock.mirrors())), ([], set()))
        eventually(lambda: not ctl.attempt("slice create s --shape 2x1").returncode)


# It waits out the kernel's patience of 20 seconds.
if os.environ.get("OCS_SOAK"):
    test_a_recorder_that_hangs_fails_the_change = soak_a_recorder_that_hangs_fails_the_change

ktap.main(globals())
