# SPDX-License-Identifier: GPL-2.0-only
"""Runs mock switches. 'ocs-mock --help' describes their orders and options."""

import subprocess

from . import ctl

PROTOCOLS = ("polatis-scpi", "polatis-tl1", "calient-tl1")
USER, PASSWORD = "admin", "secret"


def words(options):
    """Spell Python's keywords as the mock's options: page_mark=True is page-mark=on."""
    return " ".join(f"{key.replace('_', '-')}="
                    f"{('off', 'on')[value] if isinstance(value, bool) else value}"
                    for key, value in options.items())


class Mock:
    """One process with any number of switches. Where a switch is named, "*" means all."""

    def __init__(self, log=None):
        self.process = subprocess.Popen(["ocs-mock", *(["--log", log] if log else [])], text=True,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        # Maps each name to (protocol, "127.0.0.1:PORT").
        self.switches = {}

    def order(self, line):
        """Return the lines of the answer."""
        print(line, file=self.process.stdin, flush=True)
        lines = []
        while (answer := self.process.stdout.readline()) != "ok\n":
            assert answer and not answer.startswith("error:"), f"{line}: {answer}"
            lines.append(answer)
        return lines

    def add(self, name, protocol, **options):
        """Return its address."""
        address = self.order(f"add {name} {protocol} {words(options)}")[0].split()[2]
        self.switches[name] = protocol, address
        return address

    def set(self, switch="*", **options):
        self.order(f"set {switch} {words(options)}")

    def patch(self, switch, a, b):
        self.order(f"patch {switch} {a} {b}")

    def port(self, port, state):
        """For example port("ocs0/3A", "stuck")."""
        self.order(f"port {port.replace('/', ' ')} {state}")

    def mirrors(self):
        """As ctl.mirrors(), for ctl.circuits() and ctl.moved()."""
        return ctl.parse_mirrors("".join(self.order("mirrors")))

    def circuits(self):
        return ctl.circuits(self.mirrors())

    def count(self, counter, switch="*"):
        return sum(int(line.split(f" {counter}=")[1].split()[0])
                   for line in self.order(f"counts {switch}"))

    def close(self):
        self.process.communicate()
        assert self.process.returncode == 0, f"ocs-mock: exit {self.process.returncode}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
