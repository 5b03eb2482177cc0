/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/names.h
 *
 * Things as people write them: cube c12, host c12/h3, chip c12/3.0.1, port ocs7/13A.
 */
#ifndef OCS_NAMES_H
#define OCS_NAMES_H

#include <ocs/snapshot.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/**
 * struct ocs_text - a short string that is returned by value
 * @text: the string
 */
struct ocs_text {
	char text[96];
};

/**
 * struct ocs_port_name - names a port
 * @sw: the name of its switch
 * @side: its side
 * @number: counts from 1
 */
struct ocs_port_name {
	char sw[OCS_NAME_SIZE];
	enum ocs_side side;
	uint32_t number;
};

/**
 * ocs_scan_number() - read decimal digits
 * @text: points to the string, and is moved past them
 * @max: the largest number allowed
 * @number: the result
 *
 * Return: false if there are none, or the number is above @max.
 */
bool ocs_scan_number(const char **text, uint32_t max, uint32_t *number);

/**
 * ocs_parse_duration() - read a length of time, from 0 to ten years
 * @text: seconds, or a number and one of ms, s, m, h and d
 * @ms: gets it in milliseconds
 * @error: why it failed
 */
int ocs_parse_duration(const char *text, uint64_t *ms, struct ocs_error *error);

/**
 * ocs_parse_mac() - read a MAC address
 * @text: like 02:00:5e:10:00:01, 02-00-5E-10-00-01 or 0200.5e10.0001
 * @mac: gets its %OCS_MAC_SIZE bytes
 *
 * Return: false if it is none.
 */
bool ocs_parse_mac(const char *text, uint8_t *mac);

/**
 * ocs_parse_port() - read the name of a port; whether it exists is not checked
 * @text: like ocs7/13A
 * @port: the result
 * @error: why it failed
 */
int ocs_parse_port(const char *text, struct ocs_port_name *port, struct ocs_error *error);

/**
 * ocs_parse_chips() - read the name of a cube, a host or a chip
 * @snapshot: the pod, with its hosts
 * @text: like c12, c12/h3 or c12/3.0.1, or the own name of a host
 * @chips: gets its cube and its chips
 * @error: why it failed
 */
int ocs_parse_chips(const struct ocs_snapshot *snapshot, const char *text, struct ocs_member *chips,
		    struct ocs_error *error);

/**
 * ocs_parse_chips_list() - read a list of cubes, hosts and chips
 * @snapshot: the pod, with its hosts
 * @text: names as for ocs_parse_chips(), or ranges of cubes like c0-c7, joined by commas
 * @list: gets an array, for the caller to free()
 * @count: gets its length
 * @error: why it failed
 */
int ocs_parse_chips_list(const struct ocs_snapshot *snapshot, const char *text,
			 struct ocs_member **list, size_t *count, struct ocs_error *error);

/**
 * ocs_port_text() - name a port
 * @sw: the name of the switch
 * @side: its side
 * @number: counts from 1
 *
 * Return: for example "ocs7/13A".
 */
struct ocs_text ocs_port_text(const char *sw, enum ocs_side side, uint32_t number);

/**
 * ocs_chip_text() - name a chip
 * @pod: the pod
 * @cube: its cube
 * @chip: its number there
 *
 * Return: for example "c12/3.0.1".
 */
struct ocs_text ocs_chip_text(const struct ocs_pod *pod, uint32_t cube, uint32_t chip);

/**
 * ocs_host_text() - name a host
 * @snapshot: the pod, with its hosts
 * @cube: its cube
 * @host: its number there
 *
 * Return: its own name if it has one, else like "c12/h3".
 */
struct ocs_text ocs_host_text(const struct ocs_snapshot *snapshot, uint32_t cube, uint32_t host);

/**
 * ocs_end_text() - name a link end
 * @pod: the pod
 * @end: the link end
 *
 * Return: for example "c3/3.0.1 x+".
 */
struct ocs_text ocs_end_text(const struct ocs_pod *pod, struct ocs_end end);

/**
 * ocs_interface_text() - name a link end as its host does
 * @snapshot: the pod, with its labels
 * @end: the link end
 *
 * Return: its interface name if it has one, else like "x+", or on a host of several chips
 * "chip2-x+".
 */
struct ocs_text ocs_interface_text(const struct ocs_snapshot *snapshot, struct ocs_end end);

/**
 * ocs_mac_text() - write the MAC address of a link end
 * @label: its label
 *
 * Return: the address with colons; empty if it has none.
 */
struct ocs_text ocs_mac_text(const struct ocs_label *label);

/**
 * ocs_next_chips_text() - name the first part of a set of chips; call it until none are left
 * @snapshot: the pod, with its hosts
 * @chips: loses the chips that are named
 *
 * Return: the name of the cube, host or chip that holds the lowest of @chips.
 */
struct ocs_text ocs_next_chips_text(const struct ocs_snapshot *snapshot, struct ocs_member *chips);

/**
 * ocs_cause_name() - the word for the cause of a fault
 * @cause: the cause
 *
 * Return: a static string; "unknown" for a value that this release lacks.
 */
const char *ocs_cause_name(enum ocs_cause cause);

/**
 * ocs_change_name() - the word for a kind of change
 * @change: the kind
 *
 * Return: a static string such as "slice-swap", or "unknown".
 */
const char *ocs_change_name(enum ocs_change change);

/**
 * ocs_dir_name() - the word for a direction
 * @dir: the direction
 *
 * Return: a static string such as "x+", or "unknown".
 */
const char *ocs_dir_name(enum ocs_dir dir);

/**
 * ocs_health_name() - the word for a kind of mark
 * @health: the kind
 *
 * Return: a static string such as "drained", or "unknown".
 */
const char *ocs_health_name(enum ocs_health health);

/**
 * ocs_origin_name() - the word for who wants a circuit
 * @origin: its origin
 *
 * Return: a static string such as "foreign", or "unknown".
 */
const char *ocs_origin_name(enum ocs_origin origin);

/**
 * ocs_outcome_name() - the word for how a transaction ended
 * @outcome: its outcome
 *
 * Return: a static string such as "undone", or "unknown".
 */
const char *ocs_outcome_name(enum ocs_outcome outcome);

/**
 * ocs_override_name() - the word for whether a port is blocked
 * @override: its override
 *
 * Return: a static string such as "normal", or "unknown".
 */
const char *ocs_override_name(enum ocs_override override);

/**
 * ocs_slice_state_name() - the word for the state of a slice
 * @state: the state
 *
 * Return: a static string such as "active", or "unknown".
 */
const char *ocs_slice_state_name(enum ocs_slice_state state);

/**
 * ocs_status_name() - the word for what a mirror is doing
 * @status: its status
 *
 * Return: a static string such as "tuned", or "unknown".
 */
const char *ocs_status_name(enum ocs_status status);

/**
 * ocs_switch_state_name() - the word for the state of a switch
 * @state: the state
 *
 * Return: a static string such as "unreachable", or "unknown".
 */
const char *ocs_switch_state_name(enum ocs_switch_state state);

/**
 * ocs_topology_name() - the word for a kind of slice
 * @topology: the kind
 *
 * Return: a static string such as "torus", or "unknown".
 */
const char *ocs_topology_name(enum ocs_topology topology);

/**
 * ocs_cause_text() - the cause of a fault as a clause
 * @cause: the cause
 *
 * Return: a static string such as "the mirror does not tune".
 */
const char *ocs_cause_text(enum ocs_cause cause);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
