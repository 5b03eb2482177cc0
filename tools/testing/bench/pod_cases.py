# SPDX-License-Identifier: GPL-2.0-only
"""The verbs on pods, chips and hardware."""

import json
import re
import time
from pathlib import Path

import wire
from scene import Scene, get, output
from slice_cases import MANY_RUNS, create, repair
from steps import Bench, Step
from timers import Failure, Sample, borrow
from wire import do, dump, xyz

DRIVER = Path("/sys/bus/platform/drivers/ocs_sim")
READ_BACK = Step("", netlink=do("switch-read"))


def sim_create(scene: Scene) -> Step:
    preset, cubes = scene.pod.preset, scene.pod.cubes
    return Step("sim create", f"sim create {preset} --cubes {cubes} --settle-ms 0",
                f"sim-create {preset} {cubes}", bulk=True)


def devices() -> list[str]:
    return sorted(path.name for path in DRIVER.glob("ocs_sim*"))


def bind(verb: str, names: list[str]) -> None:
    for name in names:
        (DRIVER / verb).write_text(name)


def load(bench: Bench, scene: Scene) -> None:
    """From no pod to a pod, in each way."""
    destroy = Step("sim destroy", "sim destroy", "sim-destroy", bulk=True)
    bench.cycle(sim_create(scene), destroy)
    bench.prepare(sim_create(scene))
    plan, pod = scene.write("pod.yaml", output("pod export")), get("pod show")
    pod_set = do("pod-set", pod=pod["name"], cube_size=xyz(pod["cube"]), host_size=xyz(pod["host"]),
                 cubes=scene.pod.cubes, cable=wire.cables())
    bench.cycle(Step("pod delete", "pod delete", f"pod-delete {pod['name']}",
                     do("pod-del", pod=pod["name"])),
                Step("pod load", f"pod load {plan}", f"pod-load {plan}", pod_set, bulk=True))
    bench.prepare(destroy)


def adopt(bench: Bench, scene: Scene) -> None:
    """The core forgets the switches while their drivers are away, and then finds their circuits.

    They are those of one large torus, or for a fragmented pod of many small ones.
    """
    bench.prepare(sim_create(scene))
    plan, names = scene.write("pod.yaml", output("pod export")), devices()
    for request in scene.tori(scene.busy):
        bench.send(request)
    if not scene.busy:
        bench.prepare(create("", scene.large))
    slices = get("slice list")
    switches = [switch["name"] for switch in get("switch list")]
    bind("unbind", names)
    for request in (*(do("switch-fence", switch=name) for name in switches),
                    *(do("slice-del", slice=each["name"], force=True) for each in slices),
                    do("pod-del", pod=scene.pod.preset),
                    *(do("switch-del", switch=name) for name in switches)):
        bench.send(request)
    bind("bind", names)
    bench.prepare(READ_BACK, Step("", libocs=f"pod-load {plan}"))
    bench.each(Step("slice adopt --dry-run", "slice adopt --dry-run", "slice-adopt", bulk=True))
    bench.measure("ocsctl", Step("slice adopt", "slice adopt", bulk=True))
    if len(get("slice list")) != len(slices):
        raise Failure("slice adopt left some circuits foreign")
    bench.call("sim-destroy")


def read(bench: Bench, scene: Scene) -> None:
    sw, cube = scene.switch, scene.dice.choice(scene.free)
    port = f"{sw}/{scene.port(cube)}A"
    bench.each(Step("pod show", "pod show", "pod-show", dump("cube-get")),
               Step("switch show", f"switch show {sw}", f"switch-show {sw}",
                    do("switch-get", switch=sw)),
               Step("port show", f"port show {port}", f"port-show {port}",
                    do("port-get", switch=sw, side="a", port=scene.port(cube))), runs=MANY_RUNS)
    bench.each(Step("pod list", "pod list", "pod-list", dump("pod-get")),
               Step("pod cables", "pod cables", "pod-cables", dump("cable-get"), bulk=True),
               Step("pod export", "pod export", "pod-export", bulk=True),
               Step("pod draw", "pod draw", "pod-draw", bulk=True),
               Step("pod defrag", "pod defrag", "pod-defrag", bulk=True),
               Step("chip list", "chip list", "chip-list", dump("mark-get")),
               Step("switch list", "switch list", "switch-list", dump("switch-get")),
               Step("switch sync", f"switch sync {sw}", f"switch-sync {sw}",
                    do("switch-sync", switch=sw)),
               *(Step(name, netlink=dump(name))
                 for name in ("host-get", "label-get", "transaction-get")),
               Step("recorder-get", netlink=do("recorder-get")))


def monitor(bench: Bench, cube: int) -> Sample:
    """From before a change to its line, which Python reads."""
    mark = do("mark-set", cube=cube, health="drained")
    with borrow("ctl").Monitor() as events:
        start = time.perf_counter()
        bench.send(mark)
        events.next()
        ms = (time.perf_counter() - start) * 1000
        status = Path(f"/proc/{events.process.pid}/status").read_text()
    return Sample(ms, int(re.findall(r"VmHWM:\s*(\d+)", status)[0]))


def mark(bench: Bench, scene: Scene) -> None:
    cube = scene.free[-1]
    bench.cycle(*(Step(f"chip {verb}", f"chip {verb} c{cube}", f"chip-mark {health} c{cube}",
                       do("mark-set", cube=cube, health=health))
                  for verb, health in (("drain", "drained"), ("fail", "failed"),
                                       ("repair", "healthy"))))
    bench.cycle(Step("monitor", lambda: monitor(bench, cube), f"monitor drained c{cube}"),
                repair(cube))


def operate(bench: Bench, scene: Scene) -> None:
    sw, number = scene.switch, scene.port(scene.free[-1])
    a, b, at = f"{sw}/{number}A", f"{sw}/{number}B", {"switch": sw, "port": number, "side": 0}
    bench.cycle(Step("circuit add", f"circuit add {a} {b}", f"circuit-add {a} {b}",
                     do("circuit-new", switch=sw, a=number, b=number)),
                Step("circuit delete", f"circuit delete {a}", f"circuit-delete {a}",
                     do("circuit-del", **at)))
    bench.cycle(*(Step(f"port {verb}", f"port {verb} {a}", f"port-{verb} {a}",
                       do("port-set", override=override, **at))
                  for verb, override in (("block", "force-blocked"), ("unblock", "normal"))))
    bench.cycle(Step("sim fault", f"sim fault cut {a}", f"sim-cut {a}",
                     do("sim fault-new", fault="cut", **at)),
                Step("sim repair", f"sim repair {a}", f"sim-repair {a}", do("sim fault-del", **at)))

    first = devices()[:1]
    bench.cycle(lambda: bind("unbind", first),
                Step("switch fence", "switch fence ocs0", "switch-fence ocs0",
                     do("switch-fence", switch="ocs0")),
                lambda: bind("bind", first), Step("", libocs="switch-sync ocs0"))
    ports = scene.port(scene.pod.cubes)
    bench.cycle(Step("sim switch-new", netlink=do("sim switch-new", switch="spare", a_ports=ports,
                                                  b_ports=ports)),
                Step("sim switch-del", netlink=do("sim switch-del", switch="spare")),
                Step("switch delete", "switch delete spare", "switch-delete spare",
                     do("switch-del", switch="spare")))


def replace(bench: Bench, scene: Scene) -> None:
    """ironwood has no spare port, so this retires its last cube."""
    plan = {**get("pod export"), "cubes": scene.pod.cubes - 1}
    bench.run(f"ocsctl pod load {scene.write('fewer.json', json.dumps(plan).encode())} --prune")
    sw, ports = scene.switch, (scene.port(scene.free[-1]), scene.port(scene.pod.cubes - 1))
    bench.cycle(*(Step("port replace", f"port replace {sw}/{old}A {sw}/{new}A",
                       f"port-replace {sw}/{old}A {sw}/{new}A",
                       do("port-replace", switch=sw, side="a", port=old, spare=new))
                  for old, new in (ports, ports[::-1])), runs=2)


def audit(bench: Bench) -> None:
    bench.each(Step("pod audit", "pod audit", "pod-audit", bulk=True))


def report(bench: Bench, scene: Scene) -> None:
    path, links = scene.reports()
    bench.each(Step("link report", f"link report {path}", f"link-report {path}",
                    do("neighbour-set", link=links), bulk=True),
               Step("neighbour-get", netlink=dump("neighbour-get")))


def saved(bench: Bench, scene: Scene, state: Path) -> None:
    """With ocsd running."""
    side = scene.pod.side
    bench.run(f"ocsctl slice create leased --shape {side}x{side}x{side} --ttl 1h")
    bench.each(Step("slice renew", "slice renew leased", "slice-renew leased",
                    do("slice-renew", slice="leased")),
               Step("history", f"history --state {state}"),
               Step("pod usage", f"pod usage --state {state}", bulk=True))


def calibrate(bench: Bench) -> None:
    """A simulated board of 8x8 mirrors, which is no part of any pod."""
    with borrow("board").plugged(8):
        pairs = b"".join(port.to_bytes(2, "big") * 2 for port in range(1, 9))
        bench.each(Step("switch calibrate", "switch calibrate mems0", "switch-calibrate mems0",
                        do("switch-calibrate", switch="mems0", pairs=pairs)))
