# SPDX-License-Identifier: GPL-2.0-only
"""One boot of QEMU: relays the standard streams, and judges the kernel's log."""

import contextlib
import os
import queue
import re
import secrets
import select
import signal
import socket
import subprocess
import tempfile
import threading
from pathlib import Path

# The guest ends each output with this and three digits of exit status. It starts with a control
# character so that ordinary output is never held back as its possible beginning.
END_MARK = "\x1c" + secrets.token_hex(16)
STATUS_DIGITS = 3
ESCAPE_KEY = b"\x1d"  # Ctrl-]
PORTS = ("stdin", "stdout", "stderr")

KERNEL_ARGUMENTS = [
    "console=ttyS0", "loglevel=5", "mitigations=off", "random.trust_cpu=on",
    # A busy host can make the timer seem broken during boot.
    "no_timer_check",
    # Emulation caches translated code by address, so random addresses slow every process start.
    "norandmaps",
    # A crash or a hang ends the VM at once.
    "panic=-1", "oops=panic", "softlockup_panic=1", "sysctl.kernel.panic_on_rcu_stall=1",
    "sysctl.kernel.hung_task_panic=1",
    "sysctl.kernel.hung_task_timeout_secs=60", "sysctl.kernel.hung_task_check_interval_secs=5",
]

TROUBLE = re.compile(
    r"^\[[ \d.]+\] +(?:watchdog: |rcu: )?"
    r"((?:WARNING:|BUG:|kernel BUG|Oops|UBSAN:|INFO: (?:task|rcu|trying)|Kernel panic"
    r"|general protection fault).*)", re.MULTILINE)


class MachineError(Exception):
    """The VM failed, whatever became of the command."""

    def __init__(self, reason: str, log: str) -> None:
        super().__init__(reason)
        self.log = log


def accelerator() -> list[str]:
    # Without one of these flags /dev/kvm can open and still never run a guest.
    if re.search(r"\b(vmx|svm)\b", Path("/proc/cpuinfo").read_text()) \
            and os.access("/dev/kvm", os.R_OK | os.W_OK):
        return ["-accel", "kvm", "-cpu", "host"]
    threads = ",thread=single" if os.environ.get("OCS_VM_ONE_THREAD") else ""
    return ["-accel", f"tcg{threads}", "-cpu", "qemu64,+rdrand"]


def qemu_command(kernel: Path, initramfs: Path, tree: Path | None,
                 channels: dict[str, socket.socket]) -> list[str]:
    command = [
        "setpriv", "--pdeathsig", "KILL",
        "qemu-system-x86_64", "-nodefaults", "-no-user-config", "-display", "none", "-no-reboot",
        # The default machine routes interrupts with an ACPI loop that takes KASAN a minute.
        "-machine", "q35", *accelerator(), "-smp", "2", "-m", "2G",
        "-kernel", str(kernel), "-initrd", str(initramfs), "-append", " ".join(KERNEL_ARGUMENTS),
        "-virtfs", "local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap",
        "-serial", "chardev:console", "-device", "virtio-serial-pci,max_ports=4",
    ]
    if tree:
        command += ["-dtb", str(tree)]
    for name, channel in channels.items():
        command += ["-chardev", f"socket,id={name},fd={channel.fileno()}"]
    for number, name in enumerate(PORTS, 1):
        command += ["-device", f"virtserialport,chardev={name},nr={number}"]
    return command


def write_all(fd: int, data: bytes) -> None:
    while data:
        # The descriptor is inherited, and may not be a blocking one.
        select.select([], [fd], [])
        data = data[os.write(fd, data):]


def mark_start(data: bytes) -> int:
    """Where the end mark, whole or still arriving, starts in data; its length if nowhere."""
    mark = END_MARK.encode()
    whole = data.find(mark)
    if whole >= 0:
        return whole
    last = data.rfind(mark[:1])
    return last if last >= 0 and mark.startswith(data[last:]) else len(data)


class Machine:
    """A VM from a folder that tools/vm/prepare made, whose process 1 runs the script `job`."""

    def __init__(self, folder: Path, job: str, terminal: bool, tree: Path | None) -> None:
        self.folder = folder
        self.job = job
        self.terminal = terminal
        self.tree = tree
        self.log = bytearray()
        # The first post ends the run: an exit status, or None if the output was cut short.
        self.ends: queue.SimpleQueue[int | None] = queue.SimpleQueue()

    def run(self, timeout: float | None) -> int:
        """Return the command's exit status, or raise MachineError."""
        pairs = {name: socket.socketpair() for name in ("console", *PORTS)}
        ours = {name: pair[0] for name, pair in pairs.items()}
        theirs = {name: pair[1] for name, pair in pairs.items()}
        console = threading.Thread(target=self.collect_log, args=[ours["console"]], daemon=True)
        status, failure = None, "the VM stopped before the command ended"

        with tempfile.TemporaryDirectory(prefix="ocs-vm.") as scratch:
            qemu = subprocess.Popen(
                qemu_command(self.folder / "vmlinuz", self.initramfs(Path(scratch)), self.tree,
                             theirs),
                stdin=subprocess.DEVNULL, stdout=theirs["console"].fileno(),
                stderr=subprocess.STDOUT,
                pass_fds=[channel.fileno() for channel in theirs.values()], process_group=0)
            try:
                for channel in theirs.values():
                    channel.close()
                console.start()
                threading.Thread(target=self.relay_input, args=[ours["stdin"]], daemon=True).start()
                threading.Thread(target=self.relay_outputs, args=[ours], daemon=True).start()
                status = self.ends.get(timeout=timeout)
            except queue.Empty:
                failure = f"still running after {timeout:g} s, the time limit (see --timeout)"
            finally:
                qemu.kill()
                qemu.wait()

        console.join()
        log = self.log.decode(errors="replace").replace("\r", "")
        if trouble := TROUBLE.search(log):
            raise MachineError(f"the kernel reported: {trouble[1]}", log)
        if status is None:
            raise MachineError(failure, log)
        return status

    def initramfs(self, scratch: Path) -> Path:
        """The kernel unpacks archives that follow one another, so the job is just appended."""
        (scratch / "job").write_bytes(os.fsencode(self.job))
        job = subprocess.run(["cpio", "--quiet", "-o", "-H", "newc"], input=b"job", cwd=scratch,
                             stdout=subprocess.PIPE, check=True).stdout
        path = scratch / "initramfs"
        path.write_bytes((self.folder / "initramfs").read_bytes() + job)
        return path

    def collect_log(self, console: socket.socket) -> None:
        with contextlib.suppress(ConnectionError):
            while data := console.recv(65536):
                self.log += data

    def relay_input(self, port: socket.socket) -> None:
        # Reading a terminal from the background then fails, where it would have stopped us.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTTIN])
        with contextlib.suppress(OSError):
            port.recv(1)
            try:
                while select.select([0], [], []) and (data := os.read(0, 65536)):
                    if self.terminal and ESCAPE_KEY in data:
                        self.ends.put(128 + signal.SIGINT)
                    port.sendall(data)
            finally:
                port.shutdown(socket.SHUT_WR)

    def relay_outputs(self, ports: dict[str, socket.socket]) -> None:
        stderr = threading.Thread(target=self.relay_output, args=[ports["stderr"], 2], daemon=True)
        stderr.start()
        status = self.relay_output(ports["stdout"], 1)
        stderr.join()
        self.ends.put(status)

    def relay_output(self, port: socket.socket, fd: int) -> int | None:
        """Copy a stream up to its end mark, and return the status that follows, if any."""
        held = b""
        try:
            while data := port.recv(65536):
                held += data
                start = mark_start(held)
                write_all(fd, held[:start])
                held = held[start:]
                if len(held) >= len(END_MARK) + STATUS_DIGITS:
                    return int(held[len(END_MARK):][:STATUS_DIGITS])
        except BrokenPipeError:
            self.ends.put(128 + signal.SIGPIPE)
        return None
