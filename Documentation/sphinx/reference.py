# SPDX-License-Identifier: GPL-2.0-only
"""The manual's reference pages, which the kernel's own tools write from headers and specs.

    .. kernel-doc:: lib/include/ocs/client.h
    .. netlink-spec:: Documentation/netlink/specs/ocs.yaml

The setting kernel_tools is the folder that tools/build/fetch-source prints. A public name of
libocs that is on no page is a warning.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import sphinx
from docutils import nodes  # type: ignore[import]
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective
from sphinx.util.nodes import make_refnode

TOP = Path(__file__).resolve().parents[2]
COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
# The groups have the names of Sphinx's kinds of object.
DECLARATION = re.compile(r"""^(?:
      \#define\ (?P<macro>OCS_\w+)[ (]
    | struct\ (?P<struct>\w+)(?:\ \{|;)
    | union\ (?P<union>\w+)(?:\ \{|;)
    | enum\ (?P<enum>\w+)\ \{
    | typedef\ [^;(]*(?:\(\*|\b)(?P<type>ocs_\w+)[);(]
    | extern\ [\w *]*\b(?P<member>ocs_\w+)[;[]
    | (?:\w[\w *]*)?\b(?P<function>ocs_\w+)\(
)""", re.MULTILINE | re.VERBOSE)

logger = logging.getLogger(__name__)


class Generated(SphinxDirective):
    """Stands for the reST that generate() makes of a file, named from the top of the checkout."""

    required_arguments = 1

    def generate(self, tools: Path, source: Path) -> str:
        raise NotImplementedError

    def call(self, *command: str | Path) -> str:
        result = subprocess.run(command, capture_output=True, text=True)
        if result.returncode or result.stderr:
            raise self.error(result.stderr or f"{command[0]} failed")
        return result.stdout

    def run(self) -> list[nodes.Node]:
        source = TOP / self.arguments[0]
        self.env.note_dependency(str(source))
        text = self.generate(Path(self.config.kernel_tools), source)
        self.state_machine.insert_input(text.expandtabs().splitlines(), str(source))
        return []


class KernelDoc(Generated):
    def generate(self, tools: Path, source: Path) -> str:
        text = self.call(tools / "scripts/kernel-doc", "-rst", "-sphinx-version",
                         sphinx.__version__, source)
        # kernel-doc has no form for an opaque type, so a DOC block is named after it.
        text = re.sub(r"(?m)^\*\*struct (\w+)\*\*\n+((?:.+\n)+)", lambda match:
                      f".. c:struct:: {match[1]}\n\n   {' '.join(match[2].split())}\n", text)
        text = re.sub(r"(?m)^\*\*(\S+\.h)\*\*$", lambda match:
                      f"{match[1]}\n{'=' * len(match[1])}", text)
        # It takes the type of a callback for a macro.
        text = text.replace(".. c:macro:: ocs_", ".. c:type:: ocs_")
        # C keeps the tags of structs apart from functions, and Sphinx does not.
        for tag in re.findall(r"\.\. c:struct:: (\w+)", text):
            text = re.sub(rf"(?m)^\.\. c:function:: .*\b{tag} \(.*\n\n(?:.+\n)+",
                          r".. c:namespace-push:: @function\n\n\g<0>\n.. c:namespace-pop::\n", text)
        text = re.sub(r"\bDocumentation/([\w/-]+)\.rst", r":doc:`/\1`", text)
        return re.sub(r"\b(ocs_\w+)\(\)", r":c:func:`\1`", text)


class NetlinkSpec(Generated):
    def generate(self, tools: Path, source: Path) -> str:
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder, "page.rst")
            self.call(sys.executable, tools / "tools/net/ynl/ynl-gen-rst.py", "-i", source,
                      "-o", page)
            # At the full depth, the contents would list every attribute.
            return page.read_text().replace(":depth: 3", "\n   :local:\n   :depth: 1")


def link_to_spec(app: Sphinx, env: BuildEnvironment, node: pending_xref,
                 text: nodes.TextElement) -> nodes.Element | None:
    """The enums of <linux/ocs.h> and <linux/ocs_sim.h> are described by their specs."""
    name = re.fullmatch(r"(ocs_sim|ocs)_(\w+)", node["reftarget"])
    if not name or node["refdomain"] != "c":
        return None
    label = env.domaindata["std"]["labels"].get(f"{name[1]}-definition-{name[2].replace('_', '-')}")
    return label and make_refnode(app.builder, node["refdoc"], label[0], label[1], text)


def check_complete(app: Sphinx, env: BuildEnvironment) -> None:
    described = {(kind, name.split(".")[-1])
                 for name, _, kind, *_ in env.get_domain("c").get_objects()}
    for header in sorted(TOP.glob("lib/include/ocs/*.h")):
        for match in DECLARATION.finditer(COMMENT.sub("", header.read_text())):
            kind = str(match.lastgroup)
            if (kind, match[kind]) not in described:
                logger.warning(f"{kind} {match[kind]} is not in the reference: it needs a "
                               "kernel-doc comment, and its header a place in "
                               "Documentation/libocs/", location=f"{header}:")


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("kernel_tools", "", "env")
    app.add_directive("kernel-doc", KernelDoc)
    app.add_directive("netlink-spec", NetlinkSpec)
    app.connect("missing-reference", link_to_spec)
    app.connect("env-check-consistency", check_complete)
    return {"parallel_read_safe": True}
