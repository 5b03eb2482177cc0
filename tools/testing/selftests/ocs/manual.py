#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""The commands that the README and the manual show do what is shown. lib/pages.py has the form."""

import functools
import re
import subprocess
import tempfile

from lib import ctl, ktap, ocsd, pages
from lib.ktap import equal, eventually

# The commands of the README that are not run here, and what runs them.
ELSEWHERE = {
    "make demo": "its script, tools/vm/demo, in the test below",
    "make test": ".ci/run",
}


class Controller(ocsd.Lab):
    """Mock switches and ocsd, with /etc/ocs and /var/lib/ocs in a scratch folder."""

    def run(self, command):
        status, printed = pages.shell(re.sub("/(etc|var/lib)/ocs", str(self.folder), command),
                                      self.folder)
        printed = re.sub(r"127\.0\.0\.1 port \d+", "192.0.2.7 port 5025", printed)
        return status, printed.replace(str(self.folder), "/var/lib/ocs")

    def build(self, pod):
        self.preset("2d", cubes=6, pod=pod).unlink()

    def order(self, line):
        self.mock.order(line)

    def await_state(self, name, state):
        kind = "switch" if name in self.entries else "slice"
        eventually(lambda: ctl.get(f"{kind} show {name}")["state"] == state)

    def configure(self, switch, key, value):
        self.entries[switch][key] = value
        self.write_config()

    def hear(self, file, one=None, other=None):
        """Write down whom each link end hears through the mocks, with two fibres crossed."""
        ends = {f"{cable['switch']}/{cable[side]}{side.upper()}":
                "c{}/{}.{}.{},{}".format(cable["cube"], *cable["chip"], cable["dir"])
                for cable in ctl.get("pod cables") for side in "ab" if cable[side]}
        if one:
            ends[one], ends[other] = ends[other], ends[one]
        pairs = [(ends[f"{sw}/{a}A"], ends[f"{sw}/{b}B"]) for sw, a, b in self.mock.circuits()]
        (self.folder / file).write_text("host,interface,peer,peer-interface\n" + "".join(
            f"{a},{b}\n{b},{a}\n" for a, b in pairs))

    def remember(self):
        self.mirrors = self.mock.mirrors()

    def crash(self):
        self.kill()
        eventually(lambda: "up" not in self.states().values())

    def reboot(self):
        self.kill()
        ocsd.reload_modules()

    def start_in_vain(self):
        self.start(wait=False)
        failed, self.process = self.process, None
        equal(failed.wait(), 1)

    def start_as_shown(self, command):
        with open(self.folder / "log", "a") as log:
            self.process = subprocess.Popen(command.replace("/etc/ocs", str(self.folder)).split(),
                                            stderr=log)
        self.ready()
        eventually(lambda: "sw: up" in self.log() and self.states() == {"sw": "up"})


def in_scratch_folder(name, stand_ins=(), **options):
    with tempfile.TemporaryDirectory() as folder:
        return pages.follow(name, functools.partial(pages.shell, folder=folder), stand_ins,
                            **options)


def test_readme():
    equal(in_scratch_folder("README.md", dict.fromkeys(ELSEWHERE, lambda: None),
                            bare_commands=True), set(ELSEWHERE))


def test_demo():
    status, printed = pages.shell("tools/vm/demo", pages.TOP)
    assert not status, printed


def test_runbook():
    # The page shows the ids of slices, which start again with the module.
    ocsd.reload_modules()
    with Controller() as lab:
        pages.follow("Documentation/runbook.rst", lab.run, {
            # Here ocsd runs with no systemd, and logs to a file. 'make test-install' has the unit.
            "systemctl start ocsd": lab.start,
            "systemctl stop ocsd": lab.stop,
            "systemctl restart ocsd": lab.restart,
            "journalctl -u ocsd -o cat( .*)": lambda pipe: lab.run(f"cat log{pipe}"),
            # The orders in the page's comments.
            r"build (\w+)": lab.build,
            "mock (.*)": lab.order,
            r"await (\w+) (\w+)": lab.await_state,
            "await the log line (.*)": lab.expect,
            r"configure (\w+) (\w+) (\w+)": lab.configure,
            r"hear (\S+)(?: with (\S+) and (\S+) crossed)?": lab.hear,
            "remember the mirrors": lab.remember,
            "no mirror has moved": lambda: equal(lab.mock.mirrors(), lab.mirrors),
            "kill ocsd": lab.crash,
            "reboot": lab.reboot,
            "start ocsd in vain": lab.start_in_vain,
        }, bare_commands=True)
        # Takeovers are not among these: a swap moves its own circuits that way.
        equal([lab.mock.count(sin) for sin in ("resets", "delete-alls", "replace-alls")], [0] * 3)


def test_lab():
    page = "Documentation/lab.rst"
    with Controller() as lab:
        order = re.search(r"ocs-mock '(.*)'", (pages.TOP / page).read_text())[1]
        address = lab.mock.order(order)[0].split()[2]
        pages.follow(page, lambda command: lab.run(command.replace("switch.example:3082", address)),
                     {"(ocsd .*) &": lab.start_as_shown})
        equal(lab.mock.count("forbidden"), 0)


def test_capacity():
    in_scratch_folder("Documentation/capacity.rst")


def test_graphs():
    in_scratch_folder("Documentation/graphs.rst")


def test_planning():
    pages.follow("Documentation/planning.rst", functools.partial(pages.shell, folder=pages.TOP))


def test_a_wrong_page_is_noticed():
    shown = "a ...\n  ...\nz\n"
    assert pages.matches("a 1\nz\n", shown) and pages.matches("a 1\nb\nc\nz\n", shown)
    for printed in "", "a 1\n", "b 1\nz\n", "a 1\nz\nmore\n", "first\na 1\nz\n":
        assert not pages.matches(printed, shown), printed
    equal(list(pages.steps_of("So::\n\n    # false\n    no\n    [exit status 1]\n\nText\n", False)),
          [("false", "no\n", 1)])


ktap.main(globals())
