#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""Creating, swapping and deleting slices on sound hardware."""

import subprocess

from lib import ctl, ktap
from lib.ctl import Unchanged, cubes_of, get, run
from lib.ktap import contains, equal
from lib.wiring import Plant

# The shapes that users of TPU v4 pods ask for; T is twisted.
POPULAR = """1x1x1 1x1x2 1x2x2 2x2x2 2x2x4 2x4x4 4x4x4 4x4x8T 4x4x8 4x4x12 4x8x8T 4x8x8 4x4x16
    4x8x12 8x8x8 4x8x16 4x4x32 8x8x12 8x8x16T 8x8x16 4x16x16 4x4x64 4x8x32 8x12x16 4x4x96 8x8x24
    8x16x16T 8x16x16 12x16x16 4x4x192""".split()
# The diameter, and the sum of hops from one chip.
PUBLISHED = {"4x4x4": (6, 192), "4x4x8": (8, 512), "4x4x8T": (6, 440), "4x8x8": (10, 1280),
             "4x8x8T": (6, 1104), "8x8x8": (12, 3072), "8x8x16": (16, 8192),
             "8x8x16T": (12, 7136), "8x16x16": (20, 20480), "8x16x16T": (12, 17856),
             "16x24x24": (32, 147456), "4x8": (6, 96), "4x8T": (4, 84), "8x16T": (8, 680)}


def create(name, shape, options=""):
    return get(f"slice create {name} --shape {shape.replace('T', ' --twisted')} {options}")


def verify(name, shape):
    verdict = get(f"slice verify {name} --require light,neighbours")
    equal((verdict["ok"], verdict["faults"], verdict["unchecked"]), (True, [], []))
    if shape in PUBLISHED:
        equal((verdict["diameter"], verdict["hop_sum"]), PUBLISHED[shape])


def test_popular_shapes_on_a_fragmented_pod():
    run("sim create tpu-v4 --settle-ms 0")
    create("a", "4x4x12", "--on c40,c3,c17")
    create("b", "4x4x8T", "--on c62,c9")
    create("m", "2x2x4", "--on c25")
    run("chip fail c1/0.0.0,c12/h5,c33,c50/3.3.3")
    plant, others = Plant(), ctl.circuits()
    for shape in POPULAR[::6] if ctl.SLOW else POPULAR:
        made = create("s", shape)
        equal(made["state"], "active")
        verify("s", shape)
        if made["chips"] <= 512:
            plant.check("s")
        run("slice delete s")
    record = ctl.mirrors()
    equal(ctl.circuits(record), others)
    equal({record[switch, a][1] for switch, a, _ in others}, {1})


def swap_and_check(preset, shape):
    run(f"sim create {preset} --settle-ms 0")
    plant = Plant()
    create("s", shape)
    plant.check("s")
    before, chips = ctl.mirrors(), get("slice chips s")
    victim = chips[len(chips) // 2]
    run("chip fail c{}/{}.{}.{}".format(victim["cube"], *victim["chip"]))
    equal(ctl.state("s"), "failed")
    swapped = get("slice swap s")
    after, now = ctl.mirrors(), get("slice chips s")

    equal(swapped["state"], "active")
    plant.check("s", ctl.circuits(after))
    verify("s", shape)
    changed = [(old, new) for old, new in zip(chips, now) if old != new]
    equal({old["cube"] for old, _ in changed}, {victim["cube"]})
    assert all((old["coord"], old["chip"]) == (new["coord"], new["chip"]) for old, new in changed)
    equal({(host["old"], host["new"]) for host in swapped["hosts"]},
          {(old["host"], new["host"]) for old, new in changed})

    gone, made = (ctl.circuits(before) - ctl.circuits(after),
                  ctl.circuits(after) - ctl.circuits(before))
    assert len(gone) == len(made) == swapped["added"] <= 96
    assert all(victim["cube"] in (a[0], b[0]) for a, b in plant.paths(gone))
    equal(ctl.moved(before, after), {(switch, a) for switch, a, _ in gone | made})
    assert all(after[port][1] - before[port][1] == 1 for port in ctl.moved(before, after))


def test_swap_on_tpu_v4():
    swap_and_check("tpu-v4 --cubes 9", "8x4x8T")


def test_swap_on_tpu_v5p():
    swap_and_check("tpu-v5p --cubes 3" if ctl.SLOW else "tpu-v5p", "4x4x4")


def test_swap_on_2d():
    swap_and_check("2d", "8x16T")


def test_swap_on_2d_turned():
    swap_and_check("2d", "1x8x4T")


def test_swap_of_one_chip_on_lab():
    swap_and_check("lab", "2x3x2")


def test_a_whole_ironwood_pod():
    run("sim create ironwood --settle-ms 0")
    made = get("slice create all --type tpu7x-18432")
    equal([made[key] for key in ("shape", "chips", "hosts", "cubes", "circuits")],
          [[16, 24, 24], 9216, 2304, 144, 6912])
    verify("all", "16x24x24")
    equal({(c["switch"], c["a"], c["b"]) for c in get("circuit list")}, ctl.circuits())
    run("slice delete all")
    equal(ctl.circuits(), set())


def test_several_failed_cubes_swap_together_or_not_at_all():
    run("sim create 2d --cubes 8")
    create("s", "8x12")
    run("chip fail c0/1.1.0,c1/h0,c4")
    with Unchanged():
        contains(run("slice swap s", status=4), "no spare", "unchanged", "2 cubes are free")
    run("chip repair c4")
    equal(len(get("slice swap s")["moves"]), 2)
    equal(cubes_of("s"), [6, 7, 2, 3, 4, 5])
    Plant().check("s")


def test_what_was_swapped_out_stays_out():
    run("sim create 2d --cubes 3")
    create("s", "4x4")
    run("slice swap s c0 --to c2")
    equal(cubes_of("s"), [2])
    with Unchanged():
        contains(run("slice swap s c0 --to c2"), "already out")
        contains(run("slice swap s"), "nothing to swap")
        contains(run("slice swap s c1", status=2), "not a part")
        run("slice create t --shape 4x8", status=4)
        run("slice create t --shape 1x1 --on c0", status=4)
    equal([(m["what"], m["health"], m["reason"]) for m in get("chip list")],
          [("c0", "drained", "swapped out of s")])
    run("chip repair c0")
    create("t", "4x8")


def test_a_mesh_moves_to_healthy_chips():
    run("sim create tpu-v4 --cubes 2")
    plant = Plant()
    create("m", "4x2x2")
    for _ in range(3):
        chip = get("slice chips m")[5]
        run("chip fail c{}/{}.{}.{}".format(chip["cube"], *chip["chip"]))
        assert get("slice swap m")["hosts"]
        equal(ctl.state("m"), "active")
        equal(cubes_of("m"), [0])
        plant.check("m")
    equal({moves for _, moves in ctl.mirrors().values()}, {0})


def test_a_mesh_leaves_all_that_was_named():
    run("sim create tpu-v4 --cubes 2")
    create("m", "2x2x1")
    run("slice swap m c0")
    equal(cubes_of("m"), [1])
    with Unchanged():
        contains(run("slice swap m c0"), "already out")


def test_twin_swaps_both_succeed():
    run("sim create tpu-v4 --cubes 3 --settle-ms 0")
    create("t", "4x4x4")
    create("m", "1x1x1", "--on c2")
    for _ in range(2 if ctl.SLOW else 8):
        for name, spares in (("t", "c0,c1"), ("m", "c2")):
            chip = get(f"slice chips {name}")[0]
            run("chip fail c{}/{}.{}.{}".format(chip["cube"], *chip["chip"]))
            twins = [subprocess.Popen(["ocsctl", "slice", "swap", name, "--to", spares],
                                      stdout=subprocess.DEVNULL) for _ in range(4)]
            equal([twin.wait() for twin in twins], [0] * 4)
        run("chip repair c0,c1")


def test_a_long_listing_gets_through_a_busy_pod():
    run("sim create tpu-v4 --cubes 4 --settle-ms 0")
    busy = subprocess.Popen(["sh", "-c", "trap exit TERM; while ocsctl slice create s "
                             "--shape 4x4x8 && ocsctl slice delete s; do :; done"],
                            stdout=subprocess.DEVNULL)
    try:
        ports = [port["port"] for port in get("port list")]
    finally:
        busy.terminate()
        busy.wait()
    equal((len(ports), len(set(ports))), (48 * 272, 48 * 272))


def test_repeating_is_harmless():
    run("sim create 2d")
    first = create("s", "4x8", "--on c5,c2 --owner ann")
    equal(cubes_of("s"), [5, 2])
    run("slice swap s c5")
    with Unchanged():
        run("sim create 2d")
        again = create("s", "4x8", "--on c5,c2 --owner ann")
        equal((again["id"], again["changed"]), (first["id"], False))
        for other in ("8x4 --on c5,c2 --owner ann", "4x8 --twisted --on c5,c2 --owner ann",
                      "4x8 --owner ann", "4x8 --on c2,c5 --owner ann", "4x8 --on c5,c2"):
            contains(run(f"slice create s --shape {other}", status=1), "exists", "4x8x1")
        run("sim create 2d --cubes 8", status=1)
        run("sim create 2d --settle-ms 50", status=1)
        run("sim create lab", status=1)
    run("slice delete s")
    run("slice delete s")
    assert create("s", "4x8")["id"] > first["id"]


def test_guards_protect_the_slice_of_another():
    run("sim create lab")
    made = create("s", "2x2", "--owner ann")
    with Unchanged():
        for verb in ("delete s", "swap s c0", "swap s"):
            contains(run(f"slice {verb} --owner bob", status=1), "another owner")
            contains(run(f"slice {verb} --id {made['id'] + 1}", status=1), "another id")
    run(f"slice delete s --owner ann --id {made['id']}")
    equal(get("slice list"), [])


def test_a_drain_keeps_new_work_off():
    run("sim create lab --cubes 4")
    create("s", "2x1")
    run("chip drain c0,c2 --reason", "new firmware")
    equal(ctl.state("s"), "active")
    with Unchanged():
        run("slice swap s")
        contains(run("slice create t --shape 2x1", status=4), "1 with drained chips")
    run("chip fail c0 --reason dead")
    contains(run("chip drain c0"), "marked already")
    equal([(m["what"], m["health"], m["reason"], m["slice"]) for m in get("chip list")],
          [("c0", "failed", "dead", "s"), ("c2", "drained", "new firmware", None)])
    run("chip repair c0")
    equal(ctl.state("s"), "active")


def test_libocs_without_waiting():
    run("sim create lab --settle-ms 500")
    equal(subprocess.check_output("no_wait", text=True).split(), ["running"] * 2 + ["done"] * 2)
    equal(cubes_of("a") + cubes_of("b"), list(range(8)))
    Plant().check("b")


def test_two_pods():
    run("sim create 2d")
    run("sim create lab --pod bench")
    contains(run("slice create s --shape 2x2", status=2), "--pod")
    create("s", "2x2", "--pod bench")
    create("t", "4x4", "--pod 2d")
    equal([s["name"] for s in get("slice list --pod 2d")], ["t"])
    equal({c["switch"] for c in get("circuit list --pod bench")}, {"ocs8"})
    equal(len(get("switch list --pod 2d")), 8)
    run("port list --pod other", status=2)
    run("slice delete s --pod 2d", status=1)
    Plant("bench").check("s")
    run("sim destroy --pod 2d")
    equal([s["name"] for s in get("switch list")], ["ocs8"])
    verify("s", "2x2")


ktap.main(globals())
