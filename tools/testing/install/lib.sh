# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# What the installation tests share. Each takes a scratch folder outside the checkout, in which
# 'native' leaves what the others need.

cd "$(dirname "$0")/../../.." || exit
scratch=${1:?usage: $0 SCRATCH}
# shellcheck disable=SC2034 # for the tests
clone="$scratch/my clone" work=build/install-test

# run_tests NAME...: runs each test_NAME until its first failing command, and reports KTAP.
run_tests() {
	local name number=0 status=0 began

	printf 'KTAP version 1\n1..%d\n' $#
	for name; do
		began=$SECONDS
		(
			set -eEo pipefail
			shopt -s inherit_errexit
			trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR
			"test_$name"
		) >"$scratch/output" 2>&1
		# shellcheck disable=SC2181 # in a condition, the subshell would ignore set -e
		if (($?)); then
			tail -n 60 "$scratch/output" | sed 's/^/# /'
			printf 'not '
			status=1
		fi
		echo "ok $((++number)) $name # $((SECONDS - began)) s"
	done
	return "$status"
}

fails() {
	! "$@"
}

equal() {
	[[ $1 == "$2" ]] || { echo "got '${1::600}', expected '${2::600}'" >&2 && false; }
}

contains() {
	[[ $1 == *"$2"* ]] || { echo "'$2' is not in '${1::900}'" >&2 && false; }
}

# The limit only ends a failed test.
eventually() {
	local deadline=$((SECONDS + 60))

	until "$@"; do
		((SECONDS < deadline))
		sleep 0.2
	done
}
