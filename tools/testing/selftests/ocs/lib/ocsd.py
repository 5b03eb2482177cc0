# SPDX-License-Identifier: GPL-2.0-only
"""Runs ocsd on mock switches.

    with Lab("polatis-tl1") as lab:
        lab.preset("2d", cubes=4, settle=20)
        ctl.run("slice create s --shape 4x8")
        lab.kill()
        lab.start()
"""

import json
import signal
import subprocess
import tempfile
from pathlib import Path

from . import ctl, ktap
from .mock import PASSWORD, USER, Mock

# As in 'sim create': the cube, the cubes, the switches, their ports a side, and the spare ports.
PRESETS = {"tpu-v4": ("4x4x4", 64, 48, 136, 8), "tpu-v5p": ("4x4x4", 140, 48, 144, 4),
           "ironwood": ("4x4x4", 144, 48, 144, 0), "2d": ("4x4x1", 16, 8, 24, 8),
           "lab": ("1x1x1", 16, 1, 104, 8)}


def reload_modules():
    subprocess.run("rmmod ocs_sim ocs && modprobe ocs_sim", shell=True, check=True)


def dashed(options):
    return {key.replace("_", "-"): value for key, value in options.items()}


class Lab:
    """Mock switches, and one ocsd at a time. Closing it reloads the modules.

    Keywords are top-level keys of the configuration. They, and the entries of the switches, may
    be changed in self.config and self.entries before the next start.
    """

    def __init__(self, driver="polatis-scpi", **config):
        self.driver = driver
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        self.mock = Mock()
        self.config = {"state": str(self.folder / "state.db"), **dashed(config)}
        self.entries = {}
        self.process = None
        self.seen = 0
        (self.folder / "log").touch()
        (self.folder / "secret").touch(0o600)
        (self.folder / "secret").write_text(f"{PASSWORD}\n")

    def add(self, name, driver=None, entry=None, **options):
        """Add a mock with these options. entry has more keys for the configuration."""
        driver = driver or self.driver
        address = self.mock.add(name, driver, **{"monitors": "all", **options})
        login = {} if driver == "polatis-scpi" else {"user": USER, "password-file": "secret"}
        self.entries[name] = {"name": name, "driver": driver, "address": address, **login,
                              **dashed(entry or {})}

    def preset(self, preset, cubes=0, pod="", entry=None, **options):
        """Add the switches of a preset, start ocsd anew and load the pod; return its file."""
        cube, usual, n_switches, ports, spares = PRESETS[preset]
        cubes, duplex = cubes or usual, preset == "lab"
        needed = cubes * (6 if duplex else 1)
        ports = ports if needed <= ports else min(needed + spares, 2048)
        names = [f"ocs{len(self.mock.switches) + i}" for i in range(n_switches)]
        for name in names:
            self.add(name, entry=entry, size=f"{ports}x{ports}", **options)
        description = {"format": 1, "name": pod or preset, "cube": cube, "cubes": cubes,
                       "switches": names, "axes": "xy" if preset == "2d" else "xyz",
                       **({"fibre": "duplex", "planes-per-switch": 3} if duplex else
                          {"host": "2x2x1"})}
        path = self.folder / f"{pod or preset}.yaml"
        path.write_text(json.dumps(description))
        self.restart()
        ctl.run(f"pod load {path}")
        return path

    def write_config(self):
        path = self.folder / "ocsd.yaml"
        path.write_text(json.dumps({**self.config, "switches": list(self.entries.values())}))
        return path

    def start(self, wait=True):
        """With wait, return once ocsd is ready and every switch is up."""
        path = self.write_config()
        self.seen = len(self.log())
        with open(self.folder / "log", "a") as log:
            self.process = subprocess.Popen(["ocsd", "--config", path], stderr=log)
        if wait:
            self.ready()
            self.up()

    def log(self):
        """All that any ocsd of this lab has logged."""
        return (self.folder / "log").read_text()

    def expect(self, text):
        """Wait for text in the log, after the last start and what was last expected."""
        def logged():
            running = self.process.poll() is None
            at = self.log().find(text, self.seen)
            assert running or at >= 0, f"ocsd ended: {self.log()[-900:]}"
            self.seen = self.seen if at < 0 else at + len(text)
            return at >= 0

        ktap.eventually(logged)

    def ready(self):
        """Wait for ocsd to accept changes, as it does again after a reload."""
        self.expect("ready\n")

    def states(self):
        return {switch["name"]: switch["state"] for switch in ctl.get("switch list")}

    def up(self):
        ktap.eventually(lambda: dict.fromkeys(self.entries, "up").items() <= self.states().items())

    def stop(self, how=signal.SIGTERM):
        if self.process:
            process, self.process = self.process, None
            process.send_signal(how)
            status = process.wait()
            assert status == (-how if how == signal.SIGKILL else 0), f"ocsd: exit {status}"

    def kill(self):
        self.stop(signal.SIGKILL)

    def restart(self, wait=True):
        self.stop()
        self.start(wait)

    def close(self):
        try:
            self.stop()
        finally:
            self.mock.close()
            self.scratch.cleanup()
            reload_modules()

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        if failure:
            print("".join(f"# {line}\n" for line in self.log().splitlines()[-15:]), end="")
        self.close()
