#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0-only
"""The help, the man pages and bash completion, which all work without the module."""

import functools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

TOP = Path(__file__).resolve().parents[3]
PAGES = TOP / "build/man"
ALL = "\033*"


def run(*command: str | Path, status: int = 0) -> str:
    """A command that succeeds has nothing to say on standard error."""
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == status and (status or not result.stderr), result
    return result.stderr if status else result.stdout


def equal(actual: object, expected: object) -> None:
    assert actual == expected, f"got {actual!r}, expected {expected!r}"


@functools.cache
def helps() -> dict[str, str]:
    overview = run("ocsctl", "--help").split("\nOptions")[0]
    commands = re.findall(r"^  ([a-z]+(?: [a-z]+)?)  ", overview, re.MULTILINE)
    assert len(commands) > 50
    return {command: run("ocsctl", *command.split(), "--help") for command in commands}


def options_in(text: str) -> set[str]:
    return set(re.findall(r"^  (?:-., )?(--[a-z-]+)", text, re.MULTILINE))


def rendered(program: str) -> str:
    return re.sub(".\b", "", run("mandoc", "-Tascii", PAGES / f"{program}.8"))


def bare(text: str) -> str:
    """Without what the layouts differ in."""
    return " ".join(text.replace("'", "").split())


def press(*keys: str) -> list[str]:
    return run(TOP / "tools/testing/press-keys", *keys).splitlines()


def test_the_pages_are_clean() -> None:
    for program in "ocsctl", "ocsd":
        equal(run("mandoc", "-Tlint", "-Wwarning", PAGES / f"{program}.8"), "")
        equal(run("groff", "-man", "-Tutf8", "-ww", "-z", PAGES / f"{program}.8"), "")
        html = run("rst2html", "--strict", PAGES / f"{program}.rst")
        assert "--version" in html and "``" not in html


def test_the_man_page_has_all_the_help_of_every_command() -> None:
    parts = re.split(r"^   ([a-z][a-z ]*)\n", rendered("ocsctl"), flags=re.MULTILINE)
    sections = dict(zip(parts[1::2], map(bare, parts[2::2])))
    equal(list(sections), list(helps()))
    for command, text in helps().items():
        for piece in re.split(r"\n\n|\n(?=  --)", text):
            piece = bare(re.sub("^(Usage|Options):", "", piece))
            assert piece in sections[command] or piece in bare(parts[0]), (command, piece)


def test_every_option_belongs_to_a_command() -> None:
    known = re.findall(r'\[OPT_\w+\] = \{\s*"([a-z-]+)"', (TOP / "ocsctl/options.c").read_text())
    equal(options_in("".join([run("ocsctl", "--help"), *helps().values()])),
          {f"--{name}" for name in known})


def test_every_example_is_of_its_command() -> None:
    for command, text in helps().items():
        example = shlex.split(text.split("Example:\n")[1].splitlines()[0])
        equal(run(*example, "--help"), text)
        assert {word for word in example if word.startswith("--")} <= options_in(text), command


def sample(command: str) -> str:
    """The file that its help shows."""
    return "  format: 1" + helps()[command].split("  format: 1")[1].split("\n\n")[0]


def test_the_examples_that_need_no_module_run() -> None:
    Path("ashburn.yaml").write_text(sample("pod load"))
    Path("sites.yaml").write_text(sample("plan"))
    for command, text in helps().items():
        if command.startswith(("topo", "replay", "plan")):
            assert run(*shlex.split(text.split("Example:\n")[1])), command


def test_the_help_fits_a_terminal() -> None:
    for text in run("ocsctl", "--help"), run("ocsd", "--help"), *helps().values():
        equal([line for line in text.splitlines() if len(line) > 80], [])


def test_an_option_is_explained_for_its_command() -> None:
    assert "events" in helps()["monitor"].split("--count")[1].splitlines()[0]
    assert "plan" in helps()["pod defrag"].split("--id")[1].splitlines()[0]
    equal([command for command in ("topo compare", "replay", "port show", "history", "chip list")
           if "--pod" in options_in(helps()[command])], ["history", "chip list"])


def test_a_mistake_is_named_with_the_nearest_right_word() -> None:
    for words, message in {
        "slcie list": "no object 'slcie'; did you mean 'slice'?",
        "list slices": "no object 'list'; did you mean 'slice list'?",
        "Switch list": "no object 'Switch'; did you mean 'switch'?",
        "frobnicate": "no object 'frobnicate'; see 'ocsctl --help'",
        "topo analyse": "topo has no verb 'analyse'; did you mean 'analyze'?",
        "slice del x": "slice has no verb 'del'; did you mean 'delete'?",
        "circuit make": "circuit has no verb 'make'\n  there are list, add, delete",
        "slice delete x --dryrun": "no option --dryrun; did you mean --dry-run?",
        "--shpae=4x4 slice create x": "no option --shpae=4x4; did you mean --shape?",
        "--shpae 4x4 slice create x": "no option --shpae; did you mean --shape?",
        "slice list --colour": "no option --colour; see 'ocsctl slice list --help'",
        "topo compare --fabric-s": "no option --fabric-s; did you mean --fabrics?",
        "replay lab --for c0": "replay does not take --for; see 'ocsctl replay --help'",
        "pod load x --cubes 1": "pod load does not take --cubes; did you mean --cables?",
        "slice list --json=yes": "--json takes no value",
        "sim fault hnag ocs0": "no fault 'hnag'; did you mean 'hang'?",
        "sim fault dirty ocs0/1A": "write 'sim fault dirty PORT DB'",
        "port replace ocs0/1A":
            "SPARE is missing\n  for example: ocsctl port replace ocs7/13A ocs7/130A",
        "pod delete one --pod two": "the pod is named as both 'one' and 'two'",
        "topo analyze --shape 2x2 --seconds 2d": "--seconds is at most 86400s, not '2d'",
    }.items():
        equal(run("ocsctl", *words.split(), status=2), f"ocsctl: {message}\n")
    equal(f"ocsctl {json.loads(run('ocsctl', '-j', '-V'))['version']}\n", run("ocsctl", "-V"))


def test_ocsd_explains_every_key_that_it_reads() -> None:
    text, page = run("ocsd", "--help"), bare(rendered("ocsd"))
    for config in "nonsense: 1", "switches: [{nonsense: 1}]":
        Path("ocsd.yaml").write_text(config)
        keys = run("ocsd", "--config", "ocsd.yaml", "--check", status=2).split("there are ")[1]
        for key in keys.strip().split(", "):
            entry = re.search(rf"^  {key}(  +|\n   +)\S.*", text, re.MULTILINE)
            assert entry and bare(entry[0]) in page, key
    equal(options_in(text), {"--config", "--check", "--resign", "--help", "--version"})
    assert all(option in page for option in options_in(text))


def test_completion_has_every_command_and_its_own_options() -> None:
    objects = sorted({command.split()[0] for command in helps()})
    equal(press(f"ocsctl {ALL}")[0].split()[1:], objects)
    families = sorted({command.split()[0] for command in helps() if " " in command})
    lines = press(*(f"ocsctl {word} {ALL}" for word in families))
    equal({f"{line.split()[1]} {verb}" for line in lines for verb in line.split()[2:]},
          {command for command in helps() if " " in command})
    lines = press(*(f"ocsctl {command} --{ALL}" for command in helps()))
    for line, text in zip(lines, helps().values(), strict=True):
        equal(sorted(re.findall(r"--\S+", line)), sorted(options_in(text) | {"--help"}))


def test_completion_of_values() -> None:
    Path("my pod.yaml").touch()
    Path("$(touch ran)").touch()
    Path("traces").mkdir()
    cases = {
        "sl\tcr\t": "slice create ",
        "help sw\tfe\t": "help switch fence ",
        "-j --shape 4x4 slice --owner ada cr\tx --tw\t":
            "-j --shape 4x4 slice --owner ada create x --twisted ",
        "slice create x --twisted --tw\t": "slice create x --twisted --tw",
        "slice list --for\t": "slice list --for",
        "slice create x --heal a\t--topology \t": "slice create x --heal auto --topology graph ",
        f"sim create {ALL}": "sim create 2d ironwood lab tpu-v4 tpu-v5p ",
        "sim create --cubes 3 ir\t": "sim create --cubes 3 ironwood ",
        "sim create --cubes=3 'ir\t": "sim create --cubes=3 'ironwood' ",
        "'sim' \"create\" ir\t": "'sim' \"create\" ironwood ",
        f"sim fault h{ALL}": "sim fault half hang ",
        "topo routes --router=sp\t": "topo routes --router=spraypoint ",
        "topo routes --router=\tb\t": "topo routes --router=balanced ",
        "topo analyze --pres ir\t": "topo analyze --pres ironwood ",
        f"replay lab --policy {ALL}": "replay lab --policy graph static swap ",
        "slice verify x --require light,n\t": "slice verify x --require light,neighbours ",
        "--reason a=b:c chip dr\t": "--reason a=b:c chip drain ",
        "replay ir\t--jobs tr\t": "replay ironwood --jobs traces/",
        "replay my\t": r"replay my\ pod.yaml ",
        "pod load --cables=my\t": r"pod load --cables=my\ pod.yaml ",
        "pod export >my\t": r"pod export >my\ pod.yaml ",
        "pod load \\$\t": r"pod load \$\(touch\ ran\) ",
        "slice list extra --j\t": "slice list extra --json ",
        "sim create my\t": "sim create my",
        "slice create x --shape my\t": "slice create x --shape my",
        "--owner $(touch ran) sl\t": "--owner $(touch ran) slice ",
        "sim cr lab\002\002\002\002\t": "sim create lab",
    }
    for line, expected in zip(press(*(f"ocsctl {keys}" for keys in cases)), cases.values(),
                              strict=True):
        equal(line, f"ocsctl {expected}")
    assert not Path("ran").exists()


def test_completion_is_silent_where_there_are_no_names() -> None:
    for words in "slice show", "port show", "chip fail", "--pod", "nonsense --and more":
        equal(run("ocsctl", "--complete", "no-such-", *words.split()).count("\n"), 1)


def main() -> int:
    tests = [(name, test) for name, test in globals().items() if name.startswith("test_")]
    os.environ["PATH"] = f"{TOP}/build/bin:{os.environ['PATH']}"
    failed = False
    print(f"1..{len(tests)}")
    for number, (name, test) in enumerate(tests, 1):
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            try:
                test()
                print(f"ok {number} {name[5:]}")
            except Exception:
                failed = True
                print(re.sub("(?m)^", "# ", traceback.format_exc()))
                print(f"not ok {number} {name[5:]}")
    return failed


if __name__ == "__main__":
    sys.exit(main())
