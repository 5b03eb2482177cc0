/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Things as people write them: cube c12, host c12/h3, chip c12/3.0.1, port ocs7/13A. */
#ifndef OCS_NAMES_H
#define OCS_NAMES_H

#include <ocs/snapshot.h>

#pragma GCC visibility push(default)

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

/* Reads the decimal digits at *@text and moves past them. False if none, or above @max. */
bool ocs_scan_number(const char **text, uint32_t max, uint32_t *number);

/* Seconds, or a number and one of ms, s, m, h and d. At most ten years; 0 is allowed. */
int ocs_parse_duration(const char *text, uint64_t *ms, struct ocs_error *error);
/* 02:00:5e:10:00:01, 02-00-5E-10-00-01 or 0200.5e10.0001 */
bool ocs_parse_mac(const char *text, uint8_t *mac);
int ocs_parse_port(const char *text, struct ocs_port_name *port, struct ocs_error *error);
/* A cube, a host or a chip. The snapshot needs its pod and its hosts. */
int ocs_parse_chips(const struct ocs_snapshot *snapshot, const char *text, struct ocs_member *chips,
		    struct ocs_error *error);
/* The same, or ranges of cubes like c0-c7, joined by commas. The caller frees *@list. */
int ocs_parse_chips_list(const struct ocs_snapshot *snapshot, const char *text,
			 struct ocs_member **list, size_t *count, struct ocs_error *error);

struct ocs_text ocs_port_text(const char *sw, enum ocs_side side, uint32_t number);
struct ocs_text ocs_chip_text(const struct ocs_pod *pod, uint32_t cube, uint32_t chip);
/* The own name of a host if it has one. */
struct ocs_text ocs_host_text(const struct ocs_snapshot *snapshot, uint32_t cube, uint32_t host);
/* For example "c3/3.0.1 x+". */
struct ocs_text ocs_end_text(const struct ocs_pod *pod, struct ocs_end end);
/* Its name if it has one, else like "x+", or on a host of several chips "chip2-x+". */
struct ocs_text ocs_interface_text(const struct ocs_snapshot *snapshot, struct ocs_end end);
/* Empty if it has no address. */
struct ocs_text ocs_mac_text(const struct ocs_label *label);
/* Names the cube, host or chip that holds the lowest of @chips, and takes it out of them. */
struct ocs_text ocs_next_chips_text(const struct ocs_snapshot *snapshot, struct ocs_member *chips);

/* The words of the netlink spec, or "unknown". */
const char *ocs_cause_name(enum ocs_cause cause);
const char *ocs_change_name(enum ocs_change change);
const char *ocs_dir_name(enum ocs_dir dir);
const char *ocs_health_name(enum ocs_health health);
const char *ocs_origin_name(enum ocs_origin origin);
const char *ocs_outcome_name(enum ocs_outcome outcome);
const char *ocs_override_name(enum ocs_override override);
const char *ocs_slice_state_name(enum ocs_slice_state state);
const char *ocs_status_name(enum ocs_status status);
const char *ocs_switch_state_name(enum ocs_switch_state state);
const char *ocs_topology_name(enum ocs_topology topology);
/* A cause as a clause, for example "the mirror does not tune". */
const char *ocs_cause_text(enum ocs_cause cause);

#pragma GCC visibility pop

#endif
