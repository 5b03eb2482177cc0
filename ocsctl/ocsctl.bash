# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# Bash completion for ocsctl, which works out the candidates itself. They are never expanded.

_ocsctl() {
	mapfile -t COMPREPLY < <("${1/#\~\//$HOME/}" --complete "$2" \
		"${COMP_WORDS[@]:1:COMP_CWORD-1}" 2>/dev/null)
	((${#COMPREPLY[@]})) || return 0
	case ${COMPREPLY[-1]} in
	files) compopt -o default ;;
	unfinished) compopt -o nospace ;;
	esac
	unset 'COMPREPLY[-1]'
}

complete -F _ocsctl ocsctl
