#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""ocs_mems.ko on the simulated board, through software nodes. The board's record is the judge."""

import os
import pty
import random
import struct
import subprocess
import time
import zlib

from lib import board as boards, ctl, ktap
from lib.board import FILE, join_ring, load_ring, plugged
from lib.ctl import get, run
from lib.ktap import contains, equal, eventually

SOAK = int(os.environ.get("OCS_SOAK", "1"))
SEED = int(os.environ.get("OCS_SEED", "1"))
GOOD = 200
# On the sanitizer kernel device_tree moves the mirrors; outside a soak this adds only probes.
BRIEF = ctl.SLOW and SOAK == 1


def ports():
    return {port["port"][6:]: port for port in get("port list mems0")}


def failed():
    return {name for name, port in ports().items() if port["status"] == "failed"}


def good_paths(board):
    return sum(0 < mirror.peer and mirror.excess <= GOOD
               for port, mirror in board.mirrors().items() if port.endswith("A"))


def test_paths_tune_in_24_readings_and_hold_under_drift():
    size, rounds, steps = (16, 1, 100) if ctl.SLOW else (136, 3 * SOAK, 100 * SOAK)
    shuffle, good, starts = random.Random(SEED), 0, []
    # With this much noise, holding a loss against a budget takes further readings.
    with plugged(size, f"noise=500 seed={SEED} change=ocs,loss-budget-millidb") as board:
        load_ring(size)
        for _ in range(rounds):
            run("slice delete ring")
            before = board.mirrors()
            paths = join_ring(shuffle.sample(range(size), size))
            after = board.mirrors()
            equal(board.paths(), paths)
            for a, b in paths.items():
                readings = sum(after[port].readings - before[port].readings
                               for port in (f"{a}A", f"{b}B"))
                good += readings <= 24 and after[f"{a}A"].excess <= GOOD
                starts.append(after[f"{b}B"].start)
        print(f"# {good} of {len(starts)} paths are good; they began {sum(starts) // len(starts)} "
              "mdB off")
        assert good >= 0.99 * len(starts) and sum(starts) > 2400 * len(starts)

        # A step for each time that the tracker has been round; untracked, 100 cost 0.6 dB.
        steps, looks = min(steps, 600), []
        board.set("control", f"drift {steps} {8 * size}")
        board.track(1)
        while board.get("drift_left") != "0":
            time.sleep(0.5)
            board.track(0)
            looks.append(good_paths(board))
            board.track(1)
        board.track(0)
        print(f"# in {len(looks)} looks during {steps} steps of drift, {sum(looks)} of "
              f"{size * len(looks)} were good, and never fewer than {min(looks)}")
        assert sum(looks) >= 0.99 * size * len(looks)
        board.check_clean()


def test_noise_is_no_rise_in_loss_and_drift_is():
    size = 8 if BRIEF else 48
    for budget in "change=ocs,loss-budget-millidb", "":
        with plugged(size, f"noise=600 seed={SEED} {budget}") as board:
            load_ring(size)
            join_ring(list(range(size)))
            board.track(1)
            eventually(lambda: all(port["loss"] for name, port in ports().items() if "A" in name))
            board.track(0)
            for _ in range(3):
                equal(get("slice verify ring --require light")["faults"], [])
            board.set("control", "drift 250")
            run("slice verify ring", status=3)


def test_tracking_wins_back_what_drift_took():
    with plugged(4) as board:
        load_ring(4)
        join_ring([0, 2, 1, 3])
        board.set("control", "drift 200")
        equal(good_paths(board), 0)
        board.track(1)
        eventually(lambda: board.track(0) or good_paths(board) == 4 or board.track(1))
        board.check_clean()

        board.set("control", "deaf 2B")
        board.track(1)
        eventually(lambda: failed() == {"2B"})
        contains(run("port block mems0/2B --force", status=1), "undone")
        board.set("control", "repair 2B")
        eventually(lambda: not failed())
        equal(len(board.paths()), 4)


def test_a_port_shows_its_mirror_and_blocks():
    with plugged(9) as board:
        equal([board.total("writes"), board.get("powered")], [0, "N"])
        run("circuit add mems0/2A mems0/9B")
        a, b = get("port show mems0/2A"), get("port show mems0/9B")
        # The grid is 3 by 3 with a pitch of 40 V, and the mirrors are a few volts off.
        for port, aim in (a, [40, 40]), (b, [0, -40]):
            assert all(abs(at - to) < 6 for at, to in zip(port["position"], aim)), port
        assert abs(a["power"]) < 0.3 and 0.6 < a["loss"] < 2.3, a
        assert abs(a["power"] - b["power"] - a["loss"]) < 0.03, (a, b)
        contains(run("port show mems0/2A"), f"x {a['position'][0]:.3f} V")

        run("port block mems0/9B")
        equal(board.paths(), {})
        board.unbind()
        board.bind()
        b = get("port show mems0/9B")
        equal([b["peer"], b["override"]], ["mems0/2A", "force_blocked"])
        run("port unblock mems0/9B")
        board.track(0)
        equal([board.paths(), good_paths(board)], [{2: 9}, 1])
        run("circuit delete mems0/2A")
        equal([board.paths(), get("port show mems0/9B")["position"]], [{}, [-74, -74]])
        board.check_clean()


def test_light_outlives_the_driver_and_the_core():
    with plugged(5) as board:
        load_ring(4)
        paths = join_ring([3, 0, 2, 1])
        before = board.writes()
        board.unbind()
        equal([board.paths(), board.get("powered")], [paths, "Y"])
        board.bind()
        equal(get("slice verify ring --require light")["ok"], True)

        boards.reload_core()
        equal({c["a"]: (c["b"], c["origin"]) for c in get("circuit list")},
              {a: (b, "foreign") for a, b in paths.items()})
        readings = board.total("readings")
        board.track(1)
        eventually(lambda: board.total("readings") > readings + 4 * 20)
        equal([board.paths(), board.written(before)], [paths, set()])


def test_write_only_dacs_leave_ports_unknown_and_untouched():
    with plugged(6) as board:
        board.set("write_only", 1)
        load_ring(4)
        paths = join_ring([3, 0, 2, 1])
        before = board.writes()
        board.unbind()
        board.bind()
        board.track(0)
        equal({(port["unknown"], port["position"]) for port in ports().values()}, {(True, None)})
        equal([ctl.state("ring"), board.written(before)], ["active", set()])
        run("port block mems0/1A --force")
        equal(board.paths().keys(), {2, 3, 4})
        run("port unblock mems0/1A")
        equal([board.paths(), board.written(before)], [paths, {"1A"}])
        run("slice delete ring")
        equal(board.paths(), {})

        paths = join_ring([0, 1, 2, 3])
        before = board.writes()
        boards.reload_core()
        equal(get("circuit list"), [])
        contains(run("port show mems0/1A"), "unknown")
        contains(run("switch calibrate mems0", status=1), "12 ports are unknown", "--force")
        joins = board.total("joins")
        run("circuit add mems0/5A mems0/2B")
        del paths[1]
        equal([board.paths(), board.written(before)], [{**paths, 5: 2}, {"5A", "2B"}])
        equal([board.total("joins") - joins, board.total("violations")], [2, 0])


def test_a_dead_mirror_fails_and_the_change_is_undone():
    with plugged(5) as board:
        load_ring(4)
        # The first change brings the power up, with every mirror parked.
        run("circuit add mems0/1A mems0/1B")
        run("circuit delete mems0/1A")
        for fault, port in ("dead", "2A"), ("dead", "3B"), ("deaf", "4B"):
            board.set("control", f"{fault} {port}")
            number = port[:-1]
            contains(run(f"circuit add mems0/{number}A mems0/{number}B", status=1),
                     f"mems0/{port}: the mirror does not move", "undone")
            equal([failed(), board.paths()], [{port}, {}])
            board.set("control", f"repair {port}")
            run(f"circuit add mems0/{number}A mems0/{number}B")
            run(f"circuit delete mems0/{port}")

        board.set("control", "dead 3A")
        contains(run("slice create ring --shape 4", status=4), "set aside c2", "mems0/3A")
        equal([failed(), board.paths(), get("slice list")], [{"3A"}, {}, []])
        run("slice create ring --shape 3")
        equal(board.paths(), {1: 2, 2: 4, 4: 1})


def test_no_monitor_can_drive_a_mirror_past_its_limit():
    with plugged(4, "change=ocs,test-port") as board:
        board.set("control", "dark 1A")
        run("circuit add mems0/1A mems0/4B")
        board.set("control", "dead 2A")
        run("circuit add mems0/2A mems0/2B", status=1)
        equal(failed(), {"2A", "2B"})

        board.set("lying", 1)
        ctl.attempt("circuit add mems0/4A mems0/1B")
        readings = board.total("readings")
        board.track(1)
        eventually(lambda: board.total("readings") > readings + 1000)
        equal([board.total("violations"), board.total("strays")], [0, 0])


def test_calibration_measures_free_ports_and_lasts():
    with plugged(9, "excess=8000") as board:
        run("circuit add mems0/9A mems0/8B")
        board.set("control", "dead 7A")
        before = board.writes()
        contains(run("switch calibrate mems0 --dry-run"), "8 A ports and 8 B ports", str(FILE))
        equal([board.written(before), FILE.exists()], [set(), False])

        ours, theirs = pty.openpty()
        result = subprocess.run(["ocsctl", "switch", "calibrate", "mems0"], text=True,
                                stdout=subprocess.PIPE, stderr=theirs)
        contains(os.read(ours, 4096).decode(), "] 0 of 8 rounds", "#] 8 of 8 rounds")
        os.close(ours)
        os.close(theirs)
        equal([result.returncode, result.stdout.split(": ")[-1]], [3, "mems0/7A\n"])
        equal([before.keys() - board.written(before), board.paths()], [{"9A", "8B"}, {9: 8}])
        contains(run("switch calibrate mems0 /proc/none", status=1), "cannot write /proc/none")

        board.unbind()
        board.bind()
        equal((boards.DRIVER / board.device / "calibration").read_bytes(), FILE.read_bytes())
        load_ring(6)
        paths = join_ring([4, 2, 0, 5, 1, 3])
        starts = [board.mirrors()[f"{b}B"].start for b in paths.values()]
        assert max(starts) < 100, starts
        equal(board.total("violations"), 0)

    run("sim create lab")
    contains(run("switch calibrate ocs0", status=1), "ocs_mems is not its driver")


def calibration(version=1, name=b"mems0", size=4, origin=-30000000):
    """Written from the manual, not by the driver."""
    data = struct.pack("<8s4I64s", b"OCSMEMS", version, size, size, 2, name)
    data += struct.pack("<2i", origin, 60000000) * 4 * size
    return data + struct.pack("<I", zlib.crc32(data))


def test_a_damaged_file_fails_the_probe():
    good = calibration()
    cases = ((good[:-20], "cut short"),
             (b"", "empty"),
             (b"x,y\n1,2\n", "not a calibration file"),
             (calibration(version=2), "its version"),
             (calibration(name=b"mems1"), "another name"),
             (calibration(size=3), "another number of mirrors"),
             (good[:100] + b"?" + good[101:], "its checksum is wrong"),
             (calibration(origin=-50000000), "mirror 1A: by calibration file"))
    with plugged(4) as board:
        board.unbind()
        FILE.parent.mkdir(parents=True, exist_ok=True)
        for data, words in cases[-2:] if BRIEF else cases:
            FILE.write_bytes(data)
            with boards.kernel_log() as log:
                try:
                    board.bind()
                except OSError:
                    pass
            assert not board.is_bound(), words
            contains("".join(log), "ocs/mems0.cal", words)
        FILE.write_bytes(good)
        board.bind()
        equal(board.total("writes"), 0)


def test_a_wrong_description_fails_the_probe():
    cases = (("label", "label is missing"),
             ("ocs,max-microvolt", "mirror@1: ocs,max-microvolt is missing"),
             ("ocs,max-microvolt=120000000", "mirror 1A: it cannot reach every port"),
             ("copy", "shares a DAC channel"),
             ("ocs,park-microvolt=0", "ocs,park-microvolt is missing, or is not two cells"),
             ("ocs,pitch-microvolt=1000", "pitch is under 16 beam widths"),
             ("ocs,amplifier-gain-milli=900000", "passes 1000 V"),
             ("ocs,settle-time-us=0", "ocs,settle-time-us is 0, not from 1 to"),
             ("ocs,monitor-per-db-microvolt", "ocs,monitor-per-db-microvolt is missing"),
             ("io-channels", "cannot get channel x-plus"),
             ("io-channel-names", "x-plus is not in io-channel-names"),
             ("reg=1", "mirror 1A: two nodes have its reg"))
    boards.shell("modprobe ocs_mems")
    for change, words in cases[2:4] if BRIEF else cases:
        with boards.kernel_log() as log:
            boards.shell(f"modprobe ocs_mems_sim ports=2 change={change}")
        bound = boards.Board().is_bound()
        boards.shell("rmmod ocs_mems_sim")
        assert not bound, change
        contains("".join(log), words)
    equal(get("switch list"), [])


try:
    ktap.main({name: test for name, test in globals().items()
               if name.endswith("fails_the_probe") or not BRIEF})
finally:
    boards.unload_driver()
