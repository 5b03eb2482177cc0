# SPDX-License-Identifier: GPL-2.0-only
"""Sphinx settings. Build with 'make html', which supplies the version and the kernel's tools."""

import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent / "sphinx"))

project = "ocs"
extensions = ["reference"]
highlight_language = "none"
# Options such as --dry-run would get a dash in place of their two hyphens.
smartquotes = False

# A mention of a function or a type of ours that does not exist is a warning.
nitpicky = True
nitpick_ignore_regex = [("c:.*", r"(?!ocs_).*")]

html_static_path = ["sphinx/manual.css"]
html_css_files = ["manual.css"]
html_copy_source = False
html_show_copyright = False
html_sidebars = {"**": ["about.html", "searchbox.html", "navigation.html"]}
html_theme_options = {
    "description": "Optical circuit switches in Linux",
    "page_width": "1200px",
    "body_max_width": "none",
    "show_powered_by": False,
}
