#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""A short run of what 'make soak' does a million times. OCS_SEED seeds it."""

import os
import subprocess

from lib import ktap
from lib.ocsd import reload_modules

SEED = os.environ.get("OCS_SEED", "1")
# Enough for each kind of operation to succeed.
OPERATIONS = 1500


def test_random_operations_and_faults_agree_with_the_model():
    result = subprocess.run(["ocs-soak", str(OPERATIONS), SEED], stdout=subprocess.PIPE, text=True)
    print("".join(f"# {line}\n" for line in result.stdout.splitlines()), end="")
    if result.returncode:
        reload_modules()
    ktap.equal(result.returncode, 0)


ktap.main(globals())
