# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# The cache of kernels and kernel tools, which all checkouts of one user share.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/ocs
PATH=$PATH:/usr/sbin:/sbin

if [[ $cache == *[[:space:]:]* ]]; then
	echo "Kbuild cannot work in '$cache': set XDG_CACHE_HOME to a path with no space or colon" >&2
	exit 1
fi

# cache_entry NAME FILL: prints the entry's path. If the entry is absent, the function FILL makes
# it first, as ./entry in a scratch folder. The rename means that an entry that exists is whole.
cache_entry() {
	local entry=$cache/$1 scratch=$cache/.$1.partial

	if [[ ! -d $entry ]]; then
		mkdir -p "$cache"
		(
			flock --nonblock 9 || echo "Waiting for another run to make $entry"
			flock 9
			[[ ! -d $entry ]] || exit 0
			trap 'rm -rf "$scratch"' EXIT
			rm -rf "$scratch"
			mkdir -p "$scratch/entry"
			cd "$scratch" || exit
			"$2"
			mv "$scratch/entry" "$entry"
		) 9>"$cache/.$1.lock" >&2 </dev/null
	fi
	echo "$entry"
}

# digest: a short cache key for standard input, in which comments and blank lines do not count.
digest() {
	sed -E '/^(#|$)/d' | sha256sum | cut -c-12
}

# Package lists of our own are fresh whatever the state of the host's, and need no root.
private_apt() {
	"$1" -o Dir::State::Lists="$PWD/apt/lists" -o Dir::Cache="$PWD/apt" \
		-o APT::Sandbox::User="$(id -un)" -o Acquire::Languages=none \
		-o Acquire::Retries=3 "${@:2}"
}

update_lists() {
	mkdir -p apt/lists/partial
	# One dead third-party source fails the update, yet leaves Debian's own lists good.
	private_apt apt-get -qq update || echo "Going on with the package lists that did update"
}

# dependency PACKAGE PATTERN: the dependency of PACKAGE whose name matches.
dependency() {
	private_apt apt-cache depends "$1" | sed -n 's/^ *Depends: //p' | grep -E "$2"
}
