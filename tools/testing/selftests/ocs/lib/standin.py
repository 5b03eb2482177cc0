# SPDX-License-Identifier: GPL-2.0-only
"""With OCS_DRIVER set, mock switches behind ocsd stand in for the simulator.

OCS_MOCK adds options for the mocks, such as "split=7 page=5". Three things are not the simulator's:

- What link ends hear is worked out from the mocks' mirrors, and reported before each verify.
- A 'sim create' that differs from an earlier one goes to ocsctl, which refuses it; but it does so
  because the switches are real, and not because the pod exists.
- A Calient can only delete and then create, which its mock counts as two moves. The simulator
  counts one for going from port to port within a change, so that is done here for a swap.
"""

import argparse
import collections
import os
import subprocess

from . import ctl
from .ocsd import Lab

OPTIONS = dict(word.split("=") for word in os.environ.get("OCS_MOCK", "").split())
PARSER = argparse.ArgumentParser()
PARSER.add_argument("--cubes", type=int, default=0)
PARSER.add_argument("--settle-ms", type=int, default=10)
PARSER.add_argument("--pod", default="")

lab = None
# Maps the name of each pod to how it was asked for, its file, and its switches.
pods = {}
ends = {}
second_halves = collections.Counter()


def mirrors():
    record = lab.mock.mirrors() if lab else {}
    for port, count in second_halves.items():
        record[port] = record[port][0], record[port][1] - count
    return record


def create(preset, options):
    global lab
    name = options.pod or preset
    if name in pods and pods[name][0] == (preset, options):
        ctl.run(f"pod load {pods[name][1]}")
    elif name in pods or (pods and not options.pod):
        return False
    else:
        lab = lab or Lab(ctl.DRIVER)
        before = set(lab.entries)
        path = lab.preset(preset, options.cubes, options.pod, settle=options.settle_ms, **OPTIONS)
        pods[name] = (preset, options), path, set(lab.entries) - before
        ends.clear()
    return True


def destroy(name):
    global lab
    if name:
        for about in ctl.get(f"slice list --pod {name}"):
            ctl.run(f"slice delete {about['name']}")
        ctl.run(f"pod delete {name}")
        switches = pods.pop(name)[2]
        lab.entries = {key: entry for key, entry in lab.entries.items() if key not in switches}
        lab.restart()
        for switch in switches:
            ctl.run(f"switch delete {switch}")
    elif lab:
        closing, lab = lab, None
        pods.clear()
        second_halves.clear()
        with closing:
            for counter in "resets", "delete-alls", "replace-alls", "unknown":
                assert not closing.mock.count(counter), f"the mocks counted {counter}"


def ends_of(pod):
    """Map (switch, A port) and (switch, B port) to link ends, as cells of a report."""
    if pod not in ends:
        ends[pod] = {}, {}
        for cable in ctl.get(f"pod cables --pod {pod}"):
            end = "c{}/{}.{}.{},{}".format(cable["cube"], *cable["chip"], cable["dir"])
            for side, ports in zip("ab", ends[pod]):
                ports[cable["switch"], cable[side]] = end
    return ends[pod]


def report_neighbours():
    circuits = ctl.circuits()
    for pod, ((preset, _), _, switches) in pods.items():
        senders, receivers = ends_of(pod)
        paths = [(receivers[switch, b], senders[switch, a]) for switch, a, b in circuits
                 if switch in switches]
        # With circulators, light goes both ways along one circuit.
        paths += [] if preset == "lab" else [path[::-1] for path in paths]
        if paths:
            ctl.run(f"link report - --pod {pod}", input="host,interface,peer,peer-interface\n" +
                    "".join(f"{hearer},{heard}\n" for hearer, heard in paths))


def swap(run):
    before = mirrors()
    result = run()
    second_halves.update(port for port, (b, moves) in mirrors().items()
                         if b and before[port][0] not in (0, b) and moves == before[port][1] + 2)
    return result


def attempt(words, run):
    """Do what 'ocsctl WORDS' would do beside the simulator. run() runs it as it is."""
    match [word for word in words if word != "-j"]:
        case ["sim", "create", preset, *rest]:
            if not create(preset, PARSER.parse_args(rest)):
                return run()
        case ["sim", "destroy", *rest]:
            destroy(PARSER.parse_args(rest).pod)
        case ["slice", "verify", *_]:
            report_neighbours()
            return run()
        case ["slice", "swap", *_] if ctl.DRIVER == "calient-tl1":
            return swap(run)
        case _:
            return run()
    return subprocess.CompletedProcess(words, 0, "", "")
