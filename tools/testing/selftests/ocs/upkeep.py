#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""What ocsd does by itself: healing, ending leases and running the hook."""

import json
import time

from lib import ctl, ktap
from lib.ctl import cubes_of, get, run
from lib.ktap import contains, equal, eventually
from lib.ocsd import Lab, reload_modules
from lib.wiring import Plant

# With a shell in between, this argument would not arrive as it is.
AWKWARD = "$(false) ; 'a b' *"


class Hook:
    """Logs its arguments and its input, after waiting while the file "wait" exists."""

    def __init__(self, lab):
        self.log, self.wait = lab.folder / "calls", lab.folder / "wait"
        self.log.touch()
        script = (f"while [ -e {self.wait} ]; do sleep 0.1; done; read -r input; "
                  f'printf "%s\\t%s\\t%s\\t%s\\n" "$@" "$input" >>{self.log}')
        lab.config["hook"] = ["/bin/sh", "-c", script, "hook", AWKWARD]

    def calls(self, count):
        eventually(lambda: self.log.read_text().count("\n") >= count)
        calls = [line.split("\t") for line in self.log.read_text().splitlines()]
        equal({call[0] for call in calls}, {AWKWARD})
        return [(event, name, json.loads(text)) for _, event, name, text in calls]


def names():
    return [about["name"] for about in get("slice list")]


def test_both_are_refused_without_ocsd():
    run("sim create lab")
    for option in "--heal auto", "--ttl 2h":
        contains(run(f"slice create s --shape 2x1 {option}", status=1), "need ocsd")
    contains(run("slice create s --shape 2x1 --heal always", status=2), "auto or off")
    run("slice create s --shape 2x1 --ttl 0", status=2)
    equal(names(), [])


def test_a_failed_member_is_swapped_and_the_hook_hears_of_it():
    with Lab(heal_limit=2) as lab:
        hook = Hook(lab)
        lab.preset("lab", cubes=9)
        run("slice create plain --shape 1x1")
        run("slice create s --shape 2x1 --heal auto --owner", '"; $(x)')
        # Only the last of these is a reason, and it must wait for the switch.
        run("chip fail c0")
        run("chip drain c1")
        lab.mock.set(offline=True)
        eventually(lambda: lab.states()["ocs0"] == "unreachable")
        run("chip fail c2")
        lab.expect("cannot heal s: the change needs a switch that is not up")
        equal(cubes_of("s"), [1, 2])
        lab.mock.set(offline=False)
        lab.expect("healed s")
        equal((cubes_of("s"), cubes_of("plain")), ([1, 3], [0]))
        Plant().check("s", lab.mock.circuits())

        run("chip fail c3")
        lab.expect("healed s")
        run("chip fail c4")
        lab.expect("heal-limit")
        lab.restart()
        lab.expect("heal-limit")
        equal((ctl.state("s"), cubes_of("s")), ("failed", [1, 4]))
        run("slice delete s")

        calls = hook.calls(5)
        equal([(event, name, said["old_hosts"], said["new_hosts"], said["hosts"])
               for event, name, said in calls[1:]],
              [("create", "s", [], ["c1/h0", "c2/h0"], ["c1/h0", "c2/h0"]),
               ("swap", "s", ["c2/h0"], ["c3/h0"], ["c1/h0", "c3/h0"]),
               ("swap", "s", ["c3/h0"], ["c4/h0"], ["c1/h0", "c4/h0"]),
               ("delete", "s", ["c1/h0", "c4/h0"], [], [])])
        equal(calls[1][2]["owner"], '"; $(x)')
        equal([entry["program"] for entry in get("history --slice s")],
              ["ocsctl", "ocsd-heal", "ocsd-heal", "ocsctl"])


def test_a_graph_is_healed_by_the_host_and_restored():
    with Lab() as lab:
        hook = Hook(lab)
        lab.preset("2d", cubes=4)
        run("slice create g --chips 40 --topology graph --steps 1 --heal auto")
        run("chip fail c0/h1")
        lab.expect("healed g")
        said = hook.calls(2)[1][2]
        equal((said["old_hosts"], len(said["new_hosts"]), len(said["hosts"])), (["c0/h1"], 1, 10))
        links, mirrors = get("slice links g"), lab.mock.mirrors()
        reload_modules()
        lab.ready()
        equal((get("slice links g"), lab.mock.mirrors()), (links, mirrors))
        run("slice verify g")


def test_a_heal_that_is_undone_is_not_repeated_at_once():
    with Lab(heal_limit=2) as lab:
        lab.preset("lab", cubes=6)
        run("slice create s --shape 2x1 --heal auto")
        run("slice create other --shape 1x1 --heal auto")
        lab.mock.set(match="conn:add", deny=True)
        run("chip fail c0")
        lab.expect("cannot heal s")
        run("chip fail c2")
        lab.expect("healed other")
        equal([entry["change"] for entry in get("history --slice s")],
              ["slice-create", "slice-swap"])


def test_a_hook_that_hangs_is_killed_and_a_crash_loses_no_call():
    with Lab(hook_timeout="200ms") as lab:
        hook = Hook(lab)
        hook.wait.touch()
        lab.preset("lab", cubes=4)
        run("slice create lost --shape 1x1")
        lab.expect("the hook for create lost: killed after hook-timeout")

        lab.config["hook-timeout"] = 60
        lab.restart()
        run("slice create first --shape 1x1")
        run("slice create second --shape 1x1")
        lab.kill()
        hook.wait.unlink()
        hook.calls(1)
        lab.start()
        equal([name for _, name, _ in hook.calls(3)], ["first", "first", "second"])


def test_a_lease_ends_unless_renewed_and_has_grace_after_an_outage():
    with Lab(lease_grace="1h") as lab:
        lab.preset("lab", cubes=8)
        run("slice create forever --shape 1x1")
        contains(run("slice renew forever", status=2), "no lease")
        first = get("slice create renewed --shape 1x1 --ttl 1h")
        run("slice renew renewed --ttl 2h")
        assert get("slice show renewed")["expires"] > first["expires"]
        run("slice create leaked --shape 2x1 --ttl 1s")
        lab.expect("deleted leaked")
        equal((names(), lab.mock.circuits()), (["forever", "renewed"], set()))

        run("slice renew renewed --ttl 3s")
        lab.kill()
        time.sleep(3)
        reload_modules()
        lab.start()
        # This one ends later than the other, so the keeper has looked at both by then.
        run("slice create probe --shape 1x1 --ttl 1s")
        lab.expect("deleted probe")
        equal(names(), ["forever", "renewed"])

        lab.config["lease-grace"] = "100ms"
        lab.restart()
        eventually(lambda: names() == ["forever"])
        equal(get("history")[-1]["program"], "ocsd-lease")


ktap.main(globals())
