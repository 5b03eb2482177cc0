#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""ocsd's drivers between the kernel and mock switches. The unit tests cover the mocks' options."""

import os
import subprocess
from pathlib import Path

from lib import ctl, ktap, ocsd
from lib.ctl import get, run
from lib.ktap import contains, equal, eventually
from lib.mock import PASSWORD, PROTOCOLS
from lib.ocsd import Lab
from lib.wiring import Plant

QUICK = {"poll-interval": "200ms", "settle": "200ms"}
SOAK = int(os.environ.get("OCS_SOAK", "1"))


def test_the_slice_tests_pass_through_each_driver():
    """A few of them; all in a soak. To the sanitizer kernel, one driver is like another."""
    few = ["one_chip_on_lab"] if ctl.SLOW else ["swap_on_2d_turned", "waiting"]
    command = [Path(__file__).with_name("slices.py"), *(few if SOAK == 1 else [])]
    for driver in PROTOCOLS[:1] if ctl.SLOW else PROTOCOLS:
        report = subprocess.run(command, env={**os.environ, "OCS_DRIVER": driver}, text=True,
                                stdout=subprocess.PIPE)
        assert report.returncode == 0 and "\nok 1 " in report.stdout, f"{driver}: {report.stdout}"


def test_drift_and_lost_light_reach_the_slice():
    with Lab("calient-tl1") as lab:
        lab.preset("lab", 4, entry=QUICK, chatter=True, mute_works=False, page=7, needs_act=True)
        run("slice create s --shape 2x1")
        _, a, b = min(lab.mock.circuits())
        lab.mock.port(f"ocs0/{b}B", "cut")
        eventually(lambda: ctl.state("s") == "degraded")
        lab.mock.port(f"ocs0/{b}B", "good")
        eventually(lambda: ctl.state("s") == "active")

        lab.mock.patch("ocs0", a, 0)
        lab.expect(f"ocs0: drift: {a}A-{b}B is gone")
        eventually(lambda: ctl.state("s") == "degraded")
        assert ("ocs0", a, b) not in lab.mock.circuits()
        run("switch sync ocs0")
        Plant().check("s", lab.mock.circuits())

        lab.mock.order("reboot ocs0")
        eventually(lambda: len(lab.mock.circuits()) == 4 and ctl.state("s") == "active")
        Plant().check("s", lab.mock.circuits())


def test_a_late_command_is_undone():
    with Lab("polatis-tl1") as lab:
        lab.add("sw", entry={**QUICK, "timeout": 1}, match="ENT-PATCH", hang=True)
        lab.start()
        contains(run("circuit add sw/1A sw/2B", status=1), "does not answer")
        lab.up()
        lab.mock.patch("sw", 5, 5)
        lab.mock.set(hang=False)
        lab.expect("1A-2B made by a late command")
        eventually(lambda: lab.mock.circuits() == {("sw", 5, 5)})
        equal(lab.mock.mirrors()["sw", 5], (5, 1))


def test_only_the_right_unit_is_driven():
    with Lab() as lab:
        lab.add("other", entry={"serial": "1234"}, serial="5678")
        lab.add("locked", "polatis-tl1", refuse_login=True, echo=True)
        lab.add("endless", "calient-tl1", {"timeout": 1}, endless="rows")
        lab.add("good", monitors="none")
        lab.start(wait=False)
        lab.ready()
        equal(lab.states(), {"good": "up"})
        run("circuit add good/1A good/2B")
        equal((get("port show good/2B")["power"], lab.mock.count("changes")), (None, 1))
        contains(lab.log(), "serial number 5678, not 1234", "refused the login of admin")
        assert PASSWORD not in lab.log().replace(f"{lab.folder}/secret", "")

        lab.mock.set("good", size="8x8")
        lab.mock.order("drop good")
        lab.expect("has 8x8 ports, but had 16x16")
        eventually(lambda: lab.states()["good"] == "unreachable")


def test_stopping_and_unloading_move_nothing():
    with Lab() as lab:
        lab.preset("2d", 2)
        run("slice create s --shape 4x8")
        before = lab.mock.mirrors()
        for stop in lab.stop, lab.kill:
            stop()
            equal((set(lab.states().values()), ctl.state("s")), ({"unreachable"}, "active"))
            lab.start()
        ocsd.reload_modules()
        lab.ready()
        lab.up()
        equal({(c["switch"], c["a"], c["b"]) for c in get("circuit list")}, ctl.circuits(before))
        equal(lab.mock.mirrors(), before)


def test_the_largest_switch():
    with Lab("polatis-tl1") as lab:
        cubes, shape = (8, "2x2x2") if ctl.SLOW else (341, "6x7x8")
        lab.add("wide", size="2048x2048")
        lab.preset("lab", cubes)
        run("circuit add wide/2048A wide/2048B")
        equal(get("port show wide/2048B")["power"], -2.5)
        run(f"slice create s --shape {shape}")
        Plant().check("s", lab.mock.circuits())


ktap.main(globals())
