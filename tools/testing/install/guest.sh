# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# What the installation tests in the VM share. They delete system files, so they run nowhere else.

if [[ $HOSTNAME != ocs-vm ]] || ! grep -q '^root / overlay ' /proc/mounts; then
	echo "$0 runs only under tools/vm/run" >&2
	exit 2
fi
# shellcheck source=tools/testing/install/lib.sh
. "$(dirname "$0")/lib.sh"

PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
release=$(uname -r)
mirrors=/sys/kernel/debug/ocs_sim/mirrors

# Emulated CPUs that share a thread spin on each other at every fork, and scripts fork all the time.
echo 0 >/sys/devices/system/cpu/cpu1/online

hide() {
	local folder

	for folder; do
		mount --mkdir -t tmpfs -o mode=755 hidden "$folder"
	done
}

# Neither the checkout's build nor a copy that the host has installed may stand in. The kernel's own
# modules go too, since depmod would take a minute over them.
test_nothing_is_installed() {
	rmmod ocs_sim ocs
	hide /lib/modules /usr/local build/{bin,lib}
	mkdir "/lib/modules/$release"
	touch "/lib/modules/$release"/modules.{order,builtin,builtin.modinfo}
	depmod
	rm -rf /{etc,var/lib,usr/include}/ocs /usr/bin/ocsctl /usr/sbin/ocsd \
		/usr/lib/*-linux-gnu/{libocs.so*,pkgconfig/libocs.pc}
	fails modprobe ocs_sim
	fails command -v ocsctl
}

test_create_swap_and_verify() {
	local before

	modprobe ocs_sim
	ocsctl sim create tpu-v4 --cubes 6
	ocsctl slice create train --shape 4x4x8
	equal "$(awk '$3' $mirrors | wc -l)" 96
	before=$(<$mirrors)
	ocsctl chip fail c1/3.0.1
	contains "$(ocsctl slice swap train)" "swapped c1 for c2"
	[[ $(<$mirrors) != "$before" ]]
	contains "$(ocsctl slice verify train --require light,neighbours)" "train: ok: 128 chips"
}

test_a_program_builds_with_pkg_config_alone() {
	# shellcheck disable=SC2046 # a list of flags
	cc -o "$scratch/example" tools/testing/install/example.c $(pkg-config --cflags --libs libocs)
	"$scratch/example" built
	contains "$(ocsctl slice verify built)" "built: ok: 64 chips"
}
