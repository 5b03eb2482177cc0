# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# Turns the VM into a small Debian system, with dpkg, DKMS and systemd but none of the host's
# services.

# One stand-in provides what the host has, so dependencies are checked while dpkg has no lists of
# files to read and no triggers to run.
start_dpkg() {
	local provides

	# shellcheck disable=SC2016 # dpkg-query expands these
	provides=$(dpkg-query -Wf '${db:Status-Status} ${Package} (= ${Version})\n' |
		sed -En '/ (lib)?ocs/d; s/^installed (.*)/\1,/p' | tr '\n' ' ')
	hide /var/lib/dpkg
	mkdir /var/lib/dpkg/{info,updates}
	touch /var/lib/dpkg/info/host.list
	cat >/var/lib/dpkg/status <<-EOT
		Package: host
		Status: install ok installed
		Version: 1
		Architecture: all
		Maintainer: none
		Description: what the host has
		Provides: $provides dkms (= $(<"$1/version"))
	EOT
	# What a host that is a container adds, and what a host's plain user cannot read.
	rm -rf /usr/sbin/policy-rc.d /etc/dpkg/dpkg.cfg.d /etc/{,g}shadow{,-} /etc/.pwd.lock \
		/usr/share/debconf/confmodule
}

# start_dkms DKMS MODULES: all of DKMS runs, but in place of compiling it copies the MODULES that it
# built natively from the same package.
start_dkms() {
	hide /var/lib/dkms /etc/dkms /boot
	cp -r "$1"/usr/{sbin,lib} /usr
	mkdir -p "/lib/modules/$(uname -r)/build/include"
	cat >/etc/dkms/ocs.conf <<-EOT
		MAKE[0]="cp $2/*.ko ."
		BUILT_MODULE_LOCATION=(. . . . .)
		STRIP[0]=no
	EOT
}

# It is process 1 of a namespace. Prints its number outside.
start_systemd() {
	local units=/lib/systemd/system target

	hide /run /var/log /var/lib/systemd /etc/systemd /lib/systemd/system-generators
	cp $units/systemd-journald.{service,socket} /run
	hide $units
	mv /run/systemd-journald.* $units
	for target in sysinit basic multi-user; do
		printf '[Unit]\nWants=systemd-journald.socket\n' >$units/$target.target
	done
	tr -d - </proc/sys/kernel/random/uuid >/etc/machine-id
	env -i container=ocs-vm unshare --uts --pid --fork --mount-proc /lib/systemd/systemd \
		--unit=multi-user.target &>/dev/null &
	eventually test -S /run/systemd/private
	pgrep -P $!
}
