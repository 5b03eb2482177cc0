# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash

# frame NAME COMMAND...: puts the KTAP of a test program between its name and its exit status, so
# that tools/testing/run can tell a crash from a short but complete report.
frame() {
	echo "@@ begin $1"
	"${@:2}"
	printf '\n@@ end %d\n' $?
}
