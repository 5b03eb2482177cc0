# SPDX-License-Identifier: GPL-2.0-only
"""The verbs on slices. Unless its label gives a size, a slice has five twelfths of the pod."""

from scene import Scene, get, output
from steps import Bench, Step
from wire import do, dump, xyz

# Their limit is tight, and they are quick.
MANY_RUNS = 7
DELETE = Step("", "slice delete s", "slice-delete s", do("slice-del", slice="s"))


def text(sides: list[int]) -> str:
    return "x".join(map(str, sides))


def create(label: str, sides: list[int], bulk: bool = False) -> Step:
    return Step(label, f"slice create s --shape {text(sides)}", f"slice-create s {text(sides)}",
                do("slice-new", slice="s", shape=xyz(sides)), bulk)


def repair(cube: int) -> Step:
    return Step("", netlink=do("mark-set", cube=cube, health="healthy"))


def swap(label: str, cube: int) -> Step:
    return Step(label, f"slice swap s c{cube}", f"slice-swap s c{cube}",
                do("slice-swap", slice="s", swap={"cube": cube}))


def resize(scene: Scene, sides: list[int]) -> Step:
    """Raw netlink names the members, which libocs searches for."""
    count = sides[0] * sides[1] * sides[2] // scene.pod.side ** 3
    return Step("slice resize", f"slice resize s --shape {text(sides)}",
                f"slice-resize s {text(sides)}",
                do("slice-set", slice="s", shape=xyz(sides),
                   member=[{"cube": cube} for cube in scene.free[:count]]), bulk=True)


def read_large(bench: Bench, scene: Scene) -> None:
    bench.each(Step("slice show", "slice show s", "slice-show s", do("slice-get", slice="s")),
               runs=MANY_RUNS)
    bench.each(
        Step("slice list", "slice list", "slice-list", dump("slice-get"), bulk=True),
        Step("slice chips", "slice chips s", "slice-chips s", dump("member-get", slice="s"), True),
        Step("slice links", "slice links s", "slice-links s", dump("wiring-get", slice="s"), True),
        Step("slice verify", "slice verify s", "slice-verify s", bulk=True),
        Step("slice env", f"slice env s --host c{scene.free[0]}/h0",
             f"slice-env s c{scene.free[0]}/h0", bulk=True),
        Step("slice draw", "slice draw s", "slice-draw s", bulk=True),
        Step("switch-read", netlink=do("switch-read", slice="s")),
        Step("slice-report", netlink=do("slice-report", slice="s")),
        Step("path-get", netlink=dump("sim path-get")),
        Step("circuit list", "circuit list", "circuit-list", dump("circuit-get"), bulk=True),
        Step("circuit list -j", "circuit list -j", bulk=True),
        Step("port list", "port list", "port-list", dump("port-get"), bulk=True))


def large(bench: Bench, scene: Scene) -> None:
    """Leaves the slice standing."""
    delete = DELETE._replace(label="slice delete", bulk=True)
    bench.cycle(create("slice create", scene.large, bulk=True), delete)
    bench.prepare(create("", scene.large))
    links = scene.write("links", output("slice links s"))
    bench.cycle(resize(scene, scene.shrunk), resize(scene, scene.large))
    bench.prepare(DELETE)
    bench.cycle(Step("slice create --links", f"slice create s --links {links}",
                     f"links-create s {links}", bulk=True), DELETE)

    bench.prepare(create("", scene.large))
    member, spare = scene.dice.choice(scene.free[:scene.n_members]), scene.free[scene.n_members]
    bench.cycle(swap("slice swap", member), repair(member), swap("slice swap", spare),
                repair(spare))
    read_large(bench, scene)


def small(bench: Bench, scene: Scene) -> None:
    """The same job on each pod. Tables have an entry for each pair of chips."""
    side, cube = scene.pod.side, scene.free[0]
    mesh = [-(-side // 2)] * 3
    bench.cycle(create("slice create, a mesh", mesh)._replace(netlink=None), DELETE)
    torus = create("slice create, 2 cubes", [side, side, 2 * side])
    bench.cycle(torus, DELETE._replace(label="slice delete, 2 cubes"))
    bench.prepare(torus)
    bench.each(Step("slice verify, 2 cubes", "slice verify s", "slice-verify s"))
    bench.prepare(DELETE, create("", [side if side == 1 else 2 * side, 2 * side, 2 * side]))
    bench.each(Step("slice routes, a few cubes", f"slice routes s --for c{cube}/h0",
                    "slice-routes s"))
    bench.prepare(DELETE)


def graph(bench: Bench, scene: Scene) -> None:
    """It has a sixteenth of the pod, or on the lab a quarter. 'topo' times longer searches."""
    chips = max(scene.pod.cubes * scene.pod.side ** 3 // 16, 4)
    make = Step("slice create, a graph",
                f"slice create s --chips {chips} --topology graph --seed {scene.seed} --steps 1",
                f"graph-create s {chips} {scene.seed}", bulk=True)
    bench.cycle(make, DELETE)
    bench.prepare(make)
    for level in "ocsctl", "libocs":
        host = scene.dice.choice(get("slice chips s"))["host"]
        bench.measure(level, Step("slice swap, a graph", f"slice swap s {host}",
                                  f"slice-swap s {host}"))
        bench.call(f"chip-mark healthy {host}")
    bench.prepare(DELETE)
