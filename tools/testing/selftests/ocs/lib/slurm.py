# SPDX-License-Identifier: GPL-2.0-only
"""Runs Debian's slurmctld, and a slurmd for each host, on loopback.

The packages in $OCS_SLURM are laid over /usr, and the configuration over /etc, in a mount namespace
of this process. slurmctld runs as the user daemon, and jobs as nobody. ocs-slurm has a file
capability, as the manual says.
Commands are slow under emulation, so whatever waits reads files.
"""

import contextlib
import ctypes
import json
import os
import pwd
import shutil
import socket
import struct
import subprocess
import tempfile
import time
from pathlib import Path

from . import ctl, ktap

CLONE_NEWNS = 0x20000
# Revision 2, effective; CAP_NET_ADMIN permitted.
NET_ADMIN = struct.pack("<5I", 0x02000001, 1 << 12, 0, 0, 0)
SECOND_ADDRESS = "127.0.0.2/8", "dev", "lo"
SLURM_USER, JOB_USER = "daemon", "nobody"
PATIENCE = 180

# The lines of the manual, and then those that fit a cluster into one slow machine.
CONFIG = """\
PrologSlurmctld={folder}/ocs-slurm
EpilogSlurmctld={folder}/epilog
TaskProlog={folder}/ocs-slurm-task
SelectType=select/cons_tres
TopologyPlugin=topology/tree
EnforcePartLimits=ALL
CompleteWait=32

ClusterName=test
SlurmUser={user}
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort=17000
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/none
CredType=cred/none
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/pgid
MessageTimeout=60
BatchStartTimeout=300
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
JobCompType=jobcomp/filetxt
JobCompLoc={folder}/ended
StateSaveLocation={folder}/state
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/%n.pid
SlurmdSpoolDir={folder}/spool-%n
NodeName=DEFAULT CPUs=1
"""


def why_not():
    if not os.environ.get("OCS_SLURM"):
        return "needs OCS_SLURM, from tools/build/fetch-slurm"
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        return "runs Slurm with no authentication, so it needs a machine with only loopback"
    return ktap.why_not()


def command(*words, user=None, status=0, **options):
    result = subprocess.run(words, capture_output=True, text=True, timeout=PATIENCE, user=user,
                            **options)
    assert status is None or result.returncode == status, (words, result)
    return result.stdout + result.stderr


def text_of(path):
    try:
        return path.read_text()
    except (FileNotFoundError, ProcessLookupError):
        return ""


class Slurm:
    """A cluster on the pods that exist now. They may be made again while it runs."""

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp())
        self.processes = {}
        os.environ.pop("SLURM_CONF", None)
        assert not ctypes.CDLL(None).unshare(CLONE_NEWNS)
        command("mount", "--make-rprivate", "/")
        command("mount", "-t", "tmpfs", "slurm", self.folder)
        os.chdir(self.folder)
        os.mkdir("etc")
        os.symlink(self.folder, "etc/slurm")
        Path("etc/hosts").write_text(f"127.0.0.1 localhost {socket.gethostname()}\n")
        Path("etc/nsswitch.conf").write_text("passwd: files\ngroup: files\nhosts: files\n")
        # The VM's modules are a mount under /usr, which the overlay would hide.
        os.mkdir("modules")
        command("mount", "--bind", "/lib/modules", "modules")
        for top, path in (f"{os.environ['OCS_SLURM']}/usr", "/usr"), ("etc", "/etc"):
            command("mount", "-t", "overlay", "-o", f"lowerdir={top}:{path}", "slurm", path)
        command("mount", "--bind", "modules", "/lib/modules")
        # Slurm resolves with AI_ADDRCONFIG, for which 127.0.0.1 does not count as having IPv4.
        command("ip", "address", "replace", *SECOND_ADDRESS)
        for name in "ocs-slurm", "ocs-slurm-task":
            shutil.copy(shutil.which(name), name)
        shutil.chown("ocs-slurm", group=pwd.getpwnam(SLURM_USER).pw_gid)
        os.setxattr("ocs-slurm", "security.capability", NET_ADMIN)
        os.symlink("ocs-slurm", "epilog")
        os.mkdir("state")
        shutil.chown("state", SLURM_USER)
        # Nothing here uses cgroups, but without this slurmd insists on finding them mounted.
        Path("cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
        Path("topology.conf").write_text(command("ocs-slurm", "config", "topology.conf"))
        self.nodes = self.configure(command("ocs-slurm", "config", "slurm.conf"))

    def configure(self, lines):
        """Give each node the loopback address and a port of its own."""
        config = CONFIG.format(folder=self.folder, user=SLURM_USER, host=socket.gethostname())
        path, nodes = Path("slurm.conf"), []
        path.write_text(config)
        for line in lines.splitlines():
            if line.startswith("NodeName="):
                first = 17001 + len(nodes)
                nodes += command("scontrol", "show", "hostnames", line.partition("=")[2]).split()
                line += (" NodeHostname=localhost NodeAddr=127.0.0.1"
                         f" Port=[{first}-{17000 + len(nodes)}]")
            config += f"{line}\n"
        path.write_text(config)
        return nodes

    def spawn(self, name, *words, **options):
        with open(f"{name}.log", "w") as log:
            self.processes[name] = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=log,
                                                    stderr=log, **options)

    def stop(self, name):
        process = self.processes.pop(name)
        process.terminate()
        process.wait(PATIENCE)

    def start_controller(self):
        self.spawn("slurmctld", "slurmctld", "-D", user=SLURM_USER,
                   group=pwd.getpwnam(SLURM_USER).pw_gid)
        self.expect("slurmctld.log", "Running as primary controller")

    def start(self):
        self.spawn("events", "ocsctl", "-j", "monitor")
        self.start_controller()
        for node in self.nodes:
            self.spawn(node, "slurmd", "-D", "-N", node)
        self.settle()

    def close(self):
        for process in self.processes.values():
            process.terminate()
        for process in self.processes.values():
            process.wait(PATIENCE)
        command("ip", "address", "delete", *SECOND_ADDRESS)
        os.chdir("/")
        command("umount", "--lazy", self.folder)
        self.folder.rmdir()

    def until(self, condition, pause=0.1):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            dead = [name for name, each in self.processes.items() if each.poll() is not None]
            assert not dead and time.monotonic() < deadline, "\n".join(
                f"{name}.log ends:\n{text_of(Path(f'{name}.log'))[-1200:]}"
                for name in dead[:1] or ("slurmctld", "watch"))
            time.sleep(pause)

    def expect(self, name, text, count=1):
        self.until(lambda: text_of(Path(name)).count(text) >= count)

    def settle(self):
        """Wait until every node is idle."""
        self.until(lambda: set(command("sinfo", "-ho", "%t").split()) == {"idle"}, pause=1)

    def submit(self, shape, nodes, *options, pod="east", script="exec sleep 9999", status=0):
        """Each run of the job leaves its environment in env-JOB.RUN, and then runs the script."""
        return command("sbatch", "--parsable", f"--comment={shape}", f"--nodes={nodes}", "-p", pod,
                       *options, user=JOB_USER, status=status,
                       input="#!/bin/sh\n(env; echo END=) >env-$SLURM_JOB_ID."
                             f"${{SLURM_RESTART_COUNT:-0}}\n{script}\n").strip()

    def started(self, job, run=0):
        self.expect(f"env-{job}.{run}", "\nEND=\n")
        return dict(line.partition("=")[::2]
                    for line in Path(f"env-{job}.{run}").read_text().splitlines())

    def ended(self, job, count=1):
        """Wait until this many runs of the job have ended, and return the state of the last."""
        self.expect("ended", f"JobId={job} UserId", count)
        rows = [row for row in text_of(Path("ended")).splitlines()
                if row.startswith(f"JobId={job} ")]
        return rows[count - 1].partition("JobState=")[2].split()[0]

    def deleted(self, job, run=0):
        wanted = {"change": "slice-delete", "outcome": "done", "slice": f"slurm-{job}.{run}"}
        self.until(lambda: any(wanted.items() <= json.loads(line).items()
                               for line in text_of(Path("events.log")).split("\n")[:-1]
                               if wanted["slice"] in line))

    def field(self, job, name="admin_comment"):
        return command("squeue", "-h", "-t", "all", "-j", job, "-O", f"{name}:").strip()

    def hurry(self, job):
        """Spare a requeued job the two minutes that Slurm makes it wait."""
        self.until(lambda: self.field(job, "StateCompact") == "PD", pause=1)
        # slurmd refuses a credential from the second in which it revoked the last one.
        time.sleep(1)
        command("scontrol", "update", f"JobId={job}", "StartTime=now")

    def reasons(self):
        """Why each node is out of service."""
        return dict(line.split(" ", 1) for line in command("sinfo", "-hNRo", "%N %E").splitlines())

    def sync(self, *options, **more):
        return command("./ocs-slurm", "sync", *options, **{"user": SLURM_USER, **more})

    @contextlib.contextmanager
    def watching(self):
        """Only events make it sync again."""
        self.spawn("watch", "./ocs-slurm", "watch", "--interval", "1d", user=SLURM_USER)
        try:
            yield
        finally:
            self.stop("watch")

    @contextlib.contextmanager
    def instead(self, path, script):
        """Put a script in the place of a program."""
        with tempfile.NamedTemporaryFile("w", dir=".", delete=False) as file:
            file.write(f"#!/bin/sh\n{script}\n")
        os.chmod(file.name, 0o755)
        command("mount", "--bind", file.name, path)
        try:
            yield
        finally:
            command("umount", "--lazy", path)

    def stalled(self, shape, nodes):
        """Submit a job whose prolog stops, once it has its slice. Return the job and that pid."""
        stall = self.folder / "stalled"
        with self.instead("/usr/bin/scontrol", f"echo $PPID >{stall}\n"
                          "while [ -d /proc/$PPID ]; do /bin/sleep 1; done"):
            job = self.submit(shape, nodes)
            self.expect(stall, "\n")
        pid = int(stall.read_text())
        stall.unlink()
        assert ctl.state(f"slurm-{job}.0") == "active"
        return job, pid
