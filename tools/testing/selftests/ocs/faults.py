#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Broken mirrors, fibres and switches: what happens to slices, and what an operator is told."""

from lib import ctl, ktap
from lib.ctl import Monitor, Unchanged, cubes_of, get, run
from lib.ktap import contains, equal, eventually
from lib.wiring import Plant


def findings(words):
    return [(fault["kind"], fault["ports"]) for fault in get(words, status=3)["faults"]]


def test_preflight_sets_aside_the_right_cube():
    # On 2d, cube N has port N + 1 on both sides of every switch.
    run("sim create 2d")
    plant = Plant()
    for fault, port in (("stuck {}", "ocs2/2A"), ("stuck {}", "ocs5/2B"), ("cut {}", "ocs0/2A"),
                        ("cut {}", "ocs7/2B"), ("dirty {} 4", "ocs3/2B")):
        run(f"sim fault {fault.format(port)}")
        made = get("slice create s --shape 8x8")
        equal((made["state"], cubes_of("s")), ("active", [0, 2, 3, 4]))
        equal([entry["cube"] for entry in made["set_aside"]], [1])
        [mark] = get("chip list")
        contains(mark["reason"], "preflight", port)
        plant.check("s")
        equal([s["name"] for s in get("slice list")], ["s"])
        run("slice delete s")
        equal(ctl.circuits(), set())
        run("sim repair")
        run("chip repair c1")


def test_preflight_of_a_spare():
    run("sim create lab")
    run("slice create s --shape 2x2")
    run("sim fault cut ocs0/25A")
    run("sim fault stuck ocs0/33B")
    swapped = get("slice swap s c3")
    equal([entry["cube"] for entry in swapped["set_aside"]], [4, 5])
    equal(cubes_of("s"), [0, 1, 2, 6])
    run("slice verify s")


def test_a_spare_that_fails_only_with_its_neighbours_is_passed_over():
    run("sim create 2d --cubes 4")
    run("slice create s --shape 4x8")
    # Its own loop has no light to show the cut.
    run("sim fault cut ocs4/3B")
    run("sim fault idle ocs4/3A")
    swapped = get("slice swap s c1")
    equal((swapped["state"], swapped["set_aside"], cubes_of("s")), ("active", [], [0, 3]))


def test_preflight_names_both_ends_of_a_loop_that_it_cannot_split():
    run("sim create 2d")
    run("sim fault cut ocs4/1B")
    run("sim fault cut ocs4/2B")
    run("slice create s --shape 4x8")
    equal([mark["reason"].split(": ")[1] for mark in get("chip list")],
          ["ocs4/1A to 1B", "ocs4/2A to 2B"])


def test_a_cube_with_a_stuck_mirror_can_be_swapped_out():
    # In a 4x8, ocs0 loops each cube back to itself, and ocs4 joins the two.
    run("sim create 2d")
    run("slice create s --shape 4x8")
    run("sim fault stuck ocs0/2B")
    equal(get("slice swap s c1")["state"], "active")
    run("sim fault stuck ocs4/3B")
    contains(run("slice swap s c2", status=1), "ocs4/3B: the mirror", "--allow-degraded")
    equal(get("slice swap s c2 --allow-degraded")["state"], "degraded")
    run("sim repair")
    equal(ctl.state("s"), "active")
    Plant().check("s")


def test_preflight_with_no_other_cube_says_why():
    run("sim create 2d --cubes 1")
    run("sim fault cut ocs1/1B")
    contains(run("slice create s --shape 4x4", status=4), "set aside c0", "ocs1/1A to 1B")
    equal((get("slice list"), ctl.circuits()), ([], set()))


def test_a_transceiver_that_is_off_condemns_nothing():
    run("sim create 2d")
    run("sim fault idle ocs0/1A")
    run("sim fault idle ocs4/2B")
    equal(get("slice create s --shape 8x8")["state"], "active")
    equal((cubes_of("s"), get("chip list")), ([0, 1, 2, 3], []))
    equal(get("slice verify s")["unchecked"], ["light", "neighbours"])
    equal(findings("slice verify s --require light"), [("unchecked", [])])


def test_later_faults_degrade_with_an_event():
    run("sim create 2d")
    run("slice create s --shape 8x8")
    with Monitor() as monitor:
        run("sim fault cut ocs0/1A")
        equal(monitor.until(event="slice")[-1]["state"], "degraded")
        equal(get("slice show s")["lost_links"],
              [{"switch": "ocs0", "a": 1, "b": 2, "from": "c0/3.0.0 x+", "to": "c1/0.0.0 x-",
                "cause": "dark"}])
        equal(findings("slice verify s"), [("dark", ["ocs0/1A", "ocs0/2B"])])
        run("sim repair ocs0/1A")
        equal(monitor.until(event="slice")[-1]["state"], "active")


def test_a_swap_cannot_mend_the_end_that_stays():
    run("sim create 2d")
    run("slice create s --shape 8x8")
    run("sim fault cut ocs0/1A")
    before = ctl.circuits()
    contains(run("slice swap s c1", status=1), "ocs0/1A", "undone", "--allow-degraded")
    equal((ctl.circuits(), get("chip list")), (before, []))
    equal(get("slice swap s c1 --allow-degraded")["state"], "degraded")
    equal(get("slice swap s c0")["state"], "active")


def test_loss_over_budget_and_drift():
    run("sim create 2d")
    run("slice create s --shape 8x8")
    port = min((p for p in get("port list") if p["loss"]), key=lambda p: p["loss"])
    pair = [port["port"], port["peer"]]
    run(f"sim fault dirty {pair[1]} 0.5")
    run("slice verify s")
    run(f"sim fault dirty {pair[1]} 1.2")
    equal((findings("slice verify s"), ctl.state("s")), ([("drift", pair)], "active"))
    run(f"sim fault dirty {pair[1]} 30")
    equal((findings("slice verify s"), ctl.state("s")), ([("loss", pair)], "degraded"))


def test_crossed_fibres_are_one_finding():
    run("sim create 2d")
    run("slice create s --shape 8x8")
    run("slice create t --shape 4x4")
    for one, other, ports in (("ocs0/1A", "ocs0/9A", ["ocs0/1A", "ocs0/9A"]),
                              ("ocs0/2B", "ocs6/12B", ["ocs0/2B", "ocs6/12B"]),
                              ("ocs0/1A", "ocs0/3A", ["ocs0/1A", "ocs0/3A", "ocs0/2B", "ocs0/4B"]),
                              ("ocs0/1A", "ocs0/5A", ["ocs0/1A", "ocs0/5A", "ocs0/2B", "ocs0/5B"])):
        run(f"sim fault cross {one} {other}")
        [fault] = get("slice verify s", status=3)["faults"]
        equal((fault["kind"], fault["ports"]), ("crossed", ports))
        contains(fault["message"], f"the one in {one} to {other}", f"the one in {other} to {one}")
        run("sim repair")
    run("slice verify s")


def test_crossed_fibres_degrade_a_slice_until_it_passes_again():
    run("sim create 2d")
    run("slice create s --shape 8x8")
    run("sim fault cross ocs0/1A ocs0/3A")
    with Monitor() as monitor:
        run("slice verify s", status=3)
        equal(monitor.until(event="slice")[-1]["state"], "degraded")
        equal([(link["a"], link["cause"]) for link in get("slice show s")["lost_links"]],
              [(1, "miswired"), (3, "miswired")])
        run("slice verify s", status=3)
        equal(ctl.state("s"), "degraded")
        run("sim repair")
        run("slice verify s")
        equal(monitor.until(event="slice")[-1]["state"], "active")
    run("sim fault cross ocs0/1A ocs0/12A")
    run("slice verify s", status=3)
    equal(get("slice swap s c0")["state"], "active")


def test_reversed_polarity():
    run("sim create lab")
    run("slice create s --shape 4x4")
    run("sim fault cross ocs0/7A ocs0/7B")
    equal(findings("slice verify s"), [("polarity", ["ocs0/7A", "ocs0/7B"])])


def test_changes_forced_on_a_slice_show_and_can_be_mended():
    run("sim create 2d")
    run("slice create s --shape 8x8")
    run("circuit delete ocs0/1A --force")
    run("port block ocs1/2B --force")
    equal((ctl.state("s"), findings("slice verify s")),
          ("degraded", [("missing", ["ocs0/1A", "ocs0/2B"]), ("blocked", ["ocs1/2B"])]))
    run("port unblock ocs1/2B")
    run("sim fault stuck ocs0/2B")
    contains(run("switch sync ocs0", status=1), "ocs0/2B")
    equal(findings("slice verify s"), [("mirror", ["ocs0/2B"])])
    run("port replace ocs0/2B ocs0/20B --force")
    equal(get("port replace ocs0/2B ocs0/20B")["changed"], False)
    contains(run("port replace ocs0/21B ocs0/20B", status=2), "no cable")
    equal(ctl.state("s"), "active")
    run("slice verify s --require light,neighbours")
    Plant().check("s")


def test_one_dead_switch_does_not_stop_the_pod():
    run("sim create 2d")
    plant = Plant()
    run("slice create s --shape 8x8")
    run("slice create old --shape 4x8")
    run("slice create m --shape 2x2")
    run("sim fault offline ocs3")
    equal([s["state"] for s in get("slice list")], ["degraded", "degraded", "active"])
    equal({(link["switch"], link["cause"]) for link in get("slice show s")["lost_links"]},
          {("ocs3", "switch-failed")})
    equal(get("switch show ocs3")["slices"], ["s", "old"])
    equal(findings("slice verify s"), [("switch-failed", [])])
    run("chip fail c0")
    with Unchanged():
        for words in ("create t --shape 8x8", "swap s"):
            contains(run(f"slice {words}", status=1), "ocs3 is failed", "--allow-degraded")
    run("slice swap s --allow-degraded")
    run("slice delete old")
    for name in "tu":
        equal(get(f"slice create {name} --shape 4x4 --allow-degraded")["state"], "degraded")
    equal(cubes_of("t") + cubes_of("u"), [4, 5])

    before = ctl.mirrors()
    run("sim repair ocs3")
    equal({switch for switch, _ in ctl.moved(before)}, {"ocs3"})
    equal({s["state"] for s in get("slice list")}, {"active"})
    for name in "stu":
        plant.check(name)


def test_a_switch_that_reboots_dark_is_put_right():
    run("sim create 2d")
    run("slice create s --shape 8x8")
    run("circuit add ocs2/20A ocs2/21B")
    run("port block ocs2/20A")
    before = ctl.mirrors()
    run("sim fault reboot ocs2")
    equal(ctl.circuits(), ctl.circuits(before))
    equal({switch for switch, _ in ctl.moved(before)}, {"ocs2"})
    equal((ctl.state("s"), get("port show ocs2/20A")["override"]), ("active", "force_blocked"))


def test_a_hung_switch_ties_cubes_until_it_is_fenced_or_answers():
    run("sim create 2d --cubes 4")
    plant = Plant()
    run("slice create s --shape 8x4")
    run("slice create t --shape 8x4")
    run("sim fault hang ocs0")
    eventually(lambda: get("switch show ocs0")["state"] == "unreachable")
    equal(ctl.state("s"), "active")
    verdict = get("slice verify s", status=3)
    equal(([f["kind"] for f in verdict["faults"]], verdict["unchecked"][0]),
          (["switch-unreachable"], "ocs0"))

    contains(run("slice delete s"), "leftover", "ocs0")
    equal([c["origin"] for c in get("circuit list ocs0")], ["leftover"] * 2 + ["slice"] * 2)
    run("slice create a --shape 4x4 --allow-degraded")
    for shape in ("4x4", "1x1"):
        contains(run(f"slice create b --shape {shape} --allow-degraded", status=4), "unconfirmed")
    plant.check_apart()
    run("switch fence ocs0")
    equal(ctl.state("t"), "degraded")
    run("slice create b --shape 4x4 --allow-degraded")

    before = ctl.mirrors()
    run("sim repair")
    equal(ctl.moved(before), {("ocs0", 1), ("ocs0", 2)})
    for name in "abt":
        plant.check(name)
        equal(ctl.state(name), "active")


def test_a_switch_that_hangs_during_a_create():
    run("sim create 2d")
    run("sim fault late ocs2")
    contains(run("slice create s --shape 4x8", status=1), "ocs2/1A", "reserved", "s is failed")
    contains(run("slice create s --shape 4x8", status=1), "delete it first")
    eventually(lambda: get("switch show ocs2")["state"] == "up" and not ctl.circuits())
    equal(findings("slice verify s"), [("unbuilt", [])])
    run("slice delete s")
    equal(get("slice create s --shape 4x8")["state"], "active")


def test_a_mirror_that_sticks_while_lit():
    run("sim create 2d --cubes 2")
    run("slice create s --shape 8x4")
    before = ctl.circuits()
    run("sim fault stuck ocs0/1A")
    contains(run("slice delete s", status=1), "ocs0/1A", "undone", "--force")
    equal((ctl.circuits(), ctl.state("s")), (before, "active"))
    run("slice delete s --force")
    equal([(c["a"], c["b"], c["origin"]) for c in get("circuit list")], [(1, 2, "leftover")])
    contains(run("slice create t --shape 4x4", status=4), "2 with a blocked or failed port")
    run("sim repair ocs0/1A")
    equal(ctl.circuits(), set())


def test_audit_names_single_ports_and_leaves_slices_alone():
    run("sim create 2d")
    run("slice create s --shape 8x8")
    run("circuit add ocs0/5A ocs0/20B")
    clean = get("pod audit --require light,neighbours")
    equal((clean["settings"], clean["unchecked"]), (3, ["c0", "c1", "c2", "c3", "c4"]))
    for fault in ("cross ocs1/7A ocs1/9A", "cut ocs2/10B", "stuck ocs3/11A", "dirty ocs4/12A 5"):
        run(f"sim fault {fault}")
    wanted = [("crossed", ["ocs1/7A", "ocs1/9A"]), ("dark", ["ocs2/10B"]), ("loss", ["ocs4/12A"]),
              ("mirror", ["ocs3/11A"])]

    before = ctl.mirrors()
    equal(sorted(findings("pod audit")), wanted)
    after = ctl.mirrors()
    equal(ctl.circuits(after), ctl.circuits(before))
    assert all(a > 5 and after[s, a][1] - before[s, a][1] <= 4 for s, a in ctl.moved(before, after))

    verdict = get("pod audit --light-only", status=3)
    equal(sorted((f["kind"], f["ports"]) for f in verdict["faults"]), wanted)
    # 88 links take 7 bits, in each of two rounds.
    equal((verdict["settings"], verdict["evidence"]), (14, ["circuits", "light"]))
    equal([s["name"] for s in get("slice list")], ["s"])


def test_audit_sees_two_whole_cubes_exchanged():
    run("sim create 2d --cubes 6")
    for switch in range(8):
        for side in "AB":
            run(f"sim fault cross ocs{switch}/2{side} ocs{switch}/5{side}")
    equal(findings("pod audit"), [("crossed", [f"ocs{switch}/2{side}", f"ocs{switch}/5{side}"])
                                  for switch in range(8) for side in "AB"])


def test_an_audit_of_nothing_has_no_evidence():
    run("sim create 2d --cubes 1")
    run("slice create s --shape 4x4")
    equal(get("pod audit")["unchecked"], ["c0"])
    equal(findings("pod audit --require light"), [("unchecked", [])])


def test_audit_lists_a_dead_switch_once():
    run("sim create 2d")
    run("sim fault offline ocs5")
    verdict = get("pod audit", status=3)
    equal(([f["kind"] for f in verdict["faults"]], verdict["unchecked"]),
          (["switch-failed"], ["ocs5"]))


ktap.main(globals())
