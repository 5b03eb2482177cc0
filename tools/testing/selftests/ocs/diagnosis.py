#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Seeded cases of one to three faults: each that can show is found, with its true port."""

import json
import os
import subprocess

from lib import ctl, ktap
from lib.ktap import equal

SEED = os.environ.get("OCS_SEED", "1")
SCALE = int(os.environ.get("OCS_SOAK", "1"))


def diagnose(preset, mode, cases):
    ctl.run(f"sim create {preset} --settle-ms 0")
    cases = max(cases // 40, 2) if ctl.SLOW else cases * SCALE
    result = subprocess.run(["diagnose", mode, str(cases), SEED], capture_output=True, text=True)
    for line in (result.stdout + result.stderr).splitlines()[:40]:
        print(f"# {line}")
    score = json.loads(result.stdout)
    equal((score["missed"], score["spurious"], score["false_alarms"]), (0, 0, 0))
    assert score["hidden"] < score["faults"] / 2


def test_verify_on_tpu_v4():
    diagnose("tpu-v4 --cubes 8", "verify", 100)


def test_verify_on_2d():
    diagnose("2d", "verify", 500)


def test_verify_on_lab():
    diagnose("lab", "verify", 500)


def test_audit_on_2d():
    diagnose("2d", "audit", 100)


def test_audit_on_lab():
    diagnose("lab", "audit", 100)


def test_audit_on_light_alone_on_2d():
    diagnose("2d", "light", 30)


def test_audit_on_light_alone_on_lab():
    diagnose("lab", "light", 30)


ktap.main(globals())
