# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# The project's files by kind, one a line, for a caller in the top folder.

all_files() {
	find . \( -path ./build -o -name .git -o -name __pycache__ -o -name .mypy_cache \
		-o -name '.checkpatch-*' \) -prune -o -type f -printf '%P\n' | sort
}

# Generated files are left out: their form is the generator's business.
c_files() {
	all_files | grep '\.[ch]$' | xargs -rd '\n' grep -L '^/\* YNL-GEN '
}

# script_files SUFFIX INTERPRETER
script_files() {
	# shellcheck disable=SC2016 # awk expands $0
	all_files | xargs -rd '\n' awk -v suffix="\\\\.$1\$" -v shebang="^#!.*[/ ]($2)\$" \
		'FILENAME ~ suffix || $0 ~ shebang { print FILENAME } { nextfile }'
}
