# SPDX-License-Identifier: GPL-2.0-only
"""Runs the commands that a page of the manual shows, and compares what they print.

In an indented or fenced block, a command follows the prompt "$ " or "# ", perhaps with a
here-document. Then comes what it prints on both streams, and "[exit status N]" unless that is 0.
In the output, "..." stands for any text, and alone on its line for any lines; so does one time for
another. A comment ".. test: COMMAND" is a command that the reader does not see, and must succeed.
"""

import re
import subprocess
import textwrap
from collections import namedtuple
from pathlib import Path

TOP = Path(__file__).resolve().parents[5]
PART = re.compile(r"^\.\. test: (?P<hidden>.*)|^```\w*\n(?P<fenced>(?s:.*?))^```"
                  r"|::\n\n(?P<indented>(?:    .*\n|\n)+)", re.MULTILINE)
SHOWN = re.compile(r"^[$#] (.*<<EOF\n(?:.*\n)*?EOF|.*)\n((?:(?![$#] ).*\n)*)", re.MULTILINE)
STATUS = re.compile(r"\[exit status (\d+)\]\n\Z")
TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ")

# The output of a hidden command is None.
Step = namedtuple("Step", "command output status")


def steps_of(page, bare_commands):
    for part in PART.finditer(page):
        if part["hidden"]:
            yield Step(part["hidden"], None, 0)
            continue
        block = textwrap.dedent(part["fenced"] or part["indented"]).strip("\n") + "\n"
        if block.startswith(("$ ", "# ")):
            for command, output in SHOWN.findall(block):
                status = STATUS.search(output)
                yield Step(command, STATUS.sub("", output), int(status[1]) if status else 0)
        elif bare_commands:
            for line in filter(None, block.splitlines()):
                yield Step(line.split(" #")[0].strip(), "", 0)


def matches(printed, shown):
    pattern = "".join("(?:.*\n)*?" if line.strip() == "..." else
                      ".*".join(map(re.escape, line.split("..."))) + "\n"
                      for line in TIME.sub("TIME", shown).splitlines())
    return re.fullmatch(pattern, TIME.sub("TIME", printed))


def shell(command, folder):
    """Return the exit status and the output."""
    result = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=folder, text=True,
                            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT, timeout=300)
    return result.returncode, result.stdout


def follow(name, run, stand_ins=(), bare_commands=False):
    """Go through the page TOP/name, and return the patterns of stand_ins that it used.

    run(command) is like shell(). A command that matches a pattern of the dictionary stand_ins goes
    to that function instead, with the groups; it returns the same, or None for a silent success.
    With bare_commands, each line of a block with no prompt is a command too.
    """
    page = (TOP / name).read_text()
    steps = list(steps_of(page, bare_commands))
    assert steps, f"{name} shows no command"
    for prompted in re.findall(r"(?m)^(?: +[$#]|\$) (.*)", page):
        assert any(step.command.startswith(prompted) for step in steps), f"missed: {prompted}"

    used, wrong = set(), ""
    for command, shown, wanted in steps:
        for pattern in stand_ins:
            if match := re.fullmatch(pattern, command):
                used.add(pattern)
                status, printed = stand_ins[pattern](*match.groups()) or (0, "")
                break
        else:
            status, printed = run(command)
        if status != wanted or (shown is not None and not matches(printed, shown)):
            wrong += (f"\n{name}: {command}\nshould exit with {wanted} and print:\n{shown or ''}"
                      f"but exited with {status} and printed:\n{printed}")
        # After other words the rest of the page may well work, but not after another outcome.
        assert status == wanted, wrong
    assert not wrong, wrong
    return used
