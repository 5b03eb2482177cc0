#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""ocsd's metrics against planted faults. The unit tests have the alert rules and the server."""

import re
import select
import signal
import socket
import subprocess
from pathlib import Path

from lib import ktap
from lib.ctl import get, run
from lib.ktap import contains, equal, eventually
from lib.ocsd import Lab

ADDRESS = "127.0.0.1", 9627
REQUEST = b"GET /metrics HTTP/1.1\r\n\r\n"
DURATION = "ocs_change_duration_seconds"


def scrape():
    with socket.create_connection(ADDRESS) as connection:
        connection.sendall(REQUEST)
        head, _, page = connection.makefile("rb").read().decode().partition("\r\n\r\n")
    contains(head, " 200 ")
    return page


def values(name, page=None):
    """Map the label values of each series, joined by spaces, to its value."""
    return {" ".join(re.findall(r'="((?:[^"\\]|\\.)*)"', labels)): float(value) for labels, value in
            re.findall(rf"\n{name}((?:{{.*}})?) (\S+)", page or scrape())}


def expect(name, wanted):
    """Wait until these are the series of a metric that are not 0."""
    def nonzero():
        return {key: value for key, value in values(name).items() if value}

    try:
        eventually(lambda: nonzero() == wanted, 20)
    except AssertionError:
        equal(nonzero(), wanted)


def listening(lab):
    """The local addresses of ocsd's listening sockets."""
    lines = subprocess.run(["ss", "-Hltnp"], capture_output=True, text=True, check=True).stdout
    return [line.split()[3] for line in lines.splitlines() if f"pid={lab.process.pid}," in line]


def test_values_follow_planted_faults():
    with Lab(metrics="on") as lab:
        run("sim create 2d --cubes 8 --settle-ms 120")
        lab.add("far", size="4x4", monitors="none")
        lab.start()
        equal(listening(lab), ["127.0.0.1:9627"])
        # It says nothing more, and must hold up none of what follows.
        stuck = socket.create_connection(ADDRESS)
        stuck.sendall(REQUEST[:9])

        run("slice create a --shape 4x8 --owner", 'Zoë "\\"} 1')
        run("slice create b --shape 4x8")
        run("slice create m --shape 2x2")
        for words in ("chip fail c1/0.0.0", "chip fail c5/h0", "chip drain c6/0.0.0",
                      "circuit add ocs7/8A ocs7/8B", "circuit add far/1A far/1B"):
            run(words)
        expect("ocs_chips", {"2d used": 68, "2d fragmented": 12, "2d failed": 4, "2d drained": 1,
                             "2d stranded": 27, "2d held": 16})
        expect("ocs_cubes", {"2d used": 4, "2d failed": 2, "2d drained": 1, "2d held": 1})
        expect("ocs_marked_chips", {"2d failed": 5, "2d drained": 1})
        expect("ocs_switch_lost_circuits", {})
        losses = [port["loss"] for port in get("port list ocs0") if port["peer"]]
        assert abs(values("ocs_switch_loss_max_decibels")["ocs0"] - max(losses)) < 0.01

        for fault in "cut ocs0/3A", "dirty ocs1/3A 1.1", "cross ocs2/3A ocs2/4A", "offline ocs3":
            run(f"sim fault {fault}")
        run("slice verify b", status=3)
        run("sim fault stuck ocs5/20A")
        run("circuit add ocs5/20A ocs5/20B", status=1)
        expect("ocs_switch_lost_circuits",
               {"ocs0 dark": 1, "ocs2 miswired": 2, "ocs3 switch-failed": 4})
        expect("ocs_switch_loss_rise_max_decibels", {"ocs1": 1.1})
        expect("ocs_slices", {"2d active": 1, "2d degraded": 1, "2d failed": 1})
        expect("ocs_slice_lost_circuits",
               {r'2d a Zoë \"\\\"} 1 failed': 2, "2d b  degraded": 5})
        page = scrape()
        equal({key for key, on in values("ocs_switch_state", page).items() if on},
              {"far polatis-scpi up", "ocs3 ocs_sim failed",
               *(f"ocs{i} ocs_sim up" for i in range(8) if i != 3)})
        equal(set(values("ocs_switch_loss_max_decibels", page)),
              {f"ocs{i}" for i in range(8) if i != 3})
        equal(values("ocs_switch_circuits", page)["far"], 1)

        counts = values(f"{DURATION}_count", page)
        equal({key: count for key, count in counts.items() if count and "switch" not in key},
              {"slice-create done": 3, "mark-set done": 3, "circuit-add done": 2,
               "circuit-add undone": 1})
        # The two tori waited for their mirrors.
        assert values(f"{DURATION}_bucket", page)["slice-create done 0.1"] <= 1
        assert 0.24 <= values(f"{DURATION}_sum", page)["slice-create done"] < 60
        subprocess.run(["promtool", "check", "metrics"], input=page.encode(), check=True)

        assert select.select([stuck], [], [], 60)[0] and not stuck.recv(1)
        stuck.close()


def test_the_module_comes_and_goes_and_the_port_may_be_taken():
    with Lab() as lab:
        lab.start()
        equal(listening(lab), [])
        lab.config["metrics"] = ADDRESS[1]
        with socket.create_server(ADDRESS):
            lab.restart()
            contains(lab.log(), "cannot serve metrics on 127.0.0.1:9627: Address already in use")
        lab.expect("metrics at http://127.0.0.1:9627/metrics")
        expect("ocs_ready", {"": 1})

        subprocess.run(["rmmod", "ocs_sim", "ocs"], check=True)
        lab.expect("unloaded")
        page = scrape()
        contains(page, "\nocs_kernel_up 0\n", "\nocs_ready 0\n", "\nocs_state_read 0\n")
        assert "ocs_switch" not in page and not Path("/sys/module/ocs").exists()

        # A switch that does not answer keeps it restoring.
        lab.stop()
        subprocess.run(["modprobe", "ocs_sim"], check=True)
        lab.add("far", size="4x4")
        lab.mock.process.send_signal(signal.SIGSTOP)
        try:
            lab.start(wait=False)
            lab.expect("metrics at")
            expect("ocs_kernel_up", {"": 1})
            contains(scrape(), "\nocs_ready 0\n")
        finally:
            lab.mock.process.send_signal(signal.SIGCONT)
        lab.ready()
        contains(scrape(), "\nocs_kernel_up 1\n", "\nocs_ready 1\n", "\nocs_state_read 1\n")


ktap.main(globals())
