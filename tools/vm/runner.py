# SPDX-License-Identifier: GPL-2.0-only
"""Run COMMAND, or a shell, as root in a fresh VM that has the ocs modules loaded.

The host's files appear at their own paths, and writes stay in the guest. The exit status is the
command's, or 125 if the build fails, the kernel warns, crashes or hangs, or time runs out.
"""

import argparse
import contextlib
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import termios
import tty
from collections.abc import Iterator
from pathlib import Path

from machine import END_MARK, Machine, MachineError

TOP = Path(__file__).resolve().parents[2]
PROGRAM = "tools/vm/run"
FAILED = 125
TIME_LIMIT = 900
SHELL = ["bash", "--norc"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog=PROGRAM, description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
        usage="%(prog)s [--kernel 6.1|6.12|debug] [--dts FILE] [--timeout SECONDS] [--shell] "
              "[-- COMMAND...]")
    parser.add_argument("--kernel", choices=["6.1", "6.12", "debug"], default="6.12",
                        help="Debian's 6.1 or 6.12 (the default), or the sanitizer kernel")
    parser.add_argument("--dts", metavar="FILE", default=os.environ.get("OCS_DEVICE_TREE"),
                        help="boot the sanitizer kernel with this device tree, such as "
                             "dts/simulated-pod.dts, and load the modules of its devices; "
                             "default: $OCS_DEVICE_TREE")
    parser.add_argument("--timeout", type=float, metavar="SECONDS",
                        default=os.environ.get("OCS_VM_TIMEOUT"),
                        help=f"0 for none; default: $OCS_VM_TIMEOUT, or {TIME_LIMIT} unless "
                             "there is a shell on a terminal")
    parser.add_argument("--shell", action="store_true",
                        help="on a terminal, leave a shell in the VM once COMMAND has succeeded")
    parser.add_argument("command", nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.command[:1] == ["--"]:
        del args.command[0]
    if args.dts and args.kernel != "debug":
        parser.error("--dts needs --kernel debug: Debian's kernels have no device tree")
    return args


def environment(args: argparse.Namespace, vm: Path) -> dict[str, str]:
    env = {name: value for name, value in os.environ.items()
           if name.startswith("OCS_") or name in ("HOME", "TERM")}
    env["PATH"] = f"{TOP}/build/bin:{TOP}/build/selftests:/usr/sbin:/usr/bin:/sbin:/bin"
    env["LANG"] = "C.UTF-8"
    env["SHELL"] = "/bin/bash"
    env["OCS_YNL"] = str((vm / "source/tools/net/ynl").resolve())
    env["OCS_SLURM"] = str((vm / "slurm").resolve())
    if args.kernel == "debug":
        env["OCS_DEBUG_KERNEL"] = "1"
    if args.dts:
        env["OCS_DEVICE_TREE"] = args.dts
    return env


def on_guest_terminal(command: list[str], then_shell: bool) -> list[str]:
    """Wrap a command so that it runs on a pseudo-terminal as large as ours."""
    size = os.get_terminal_size()
    steps = [f"stty rows {size.lines} cols {size.columns}"]
    if command:
        steps.append(shlex.join(command))
    if then_shell:
        steps.append("echo 'This is a root shell in the VM. Leave it with exit or Ctrl-].'")
        steps.append(r"PS1='ocs-vm:\w# ' exec " + shlex.join(SHELL))
    return ["script", "--quiet", "--return", "--command", " && ".join(steps), "/dev/null"]


def job_script(args: argparse.Namespace, vm: Path, command: list[str]) -> str:
    variables = [f"{name}={value}" for name, value in environment(args, vm).items()]
    guest = [f"{TOP}/tools/vm/guest", f"{vm}/lib/modules", END_MARK, *command]
    return "exec " + shlex.join(["/usr/bin/env", "-i", "-C", os.getcwd(), *variables, *guest])


@contextlib.contextmanager
def raw_terminal() -> Iterator[None]:
    saved = termios.tcgetattr(0)
    tty.setraw(0, termios.TCSANOW)
    try:
        yield
    finally:
        termios.tcsetattr(0, termios.TCSADRAIN, saved)


def compile_tree(source: str, blob: str) -> bool:
    return not (subprocess.run([TOP / "tools/build/install-packages", "tree"]).returncode
                or subprocess.run([TOP / "tools/build/compile-tree", source, blob]).returncode)


def main() -> int:
    args = parse_arguments()
    if subprocess.run([TOP / "tools/vm/prepare", args.kernel], stdin=subprocess.DEVNULL).returncode:
        return FAILED

    terminal = all(map(os.isatty, (0, 1, 2))) and os.tcgetpgrp(0) == os.getpgrp()
    interactive = terminal and (args.shell or not args.command)
    command = on_guest_terminal(args.command, interactive) if terminal else args.command or SHELL
    if args.timeout is None:
        args.timeout = 0 if interactive else TIME_LIMIT

    vm = TOP / "build/vm" / args.kernel
    try:
        with tempfile.NamedTemporaryFile(prefix="ocs-vm.", suffix=".dtb") as blob:
            if args.dts and not compile_tree(args.dts, blob.name):
                return FAILED
            machine = Machine(vm, job_script(args, vm, command), terminal,
                              Path(blob.name) if args.dts else None)
            with raw_terminal() if terminal else contextlib.nullcontext():
                return machine.run(args.timeout or None)
    except MachineError as error:
        print(f"{error.log}\n{PROGRAM}: Linux {args.kernel}: {error}", file=sys.stderr)
        return FAILED


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
