/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * A survey holds what was seen in one or more settings of the switches, and
 * explains it. A verification has one setting and an audit several; the more
 * there are, the fewer ports each finding has to name.
 *
 * Port numbers are those of the port map. A socket is a port of a switch; a
 * fibre has the number of the socket that the plan puts it in.
 */
#ifndef OCS_SURVEY_H
#define OCS_SURVEY_H

#include <ocs/verify.h>

#include "model/portmap.h"

/* Two rounds of one setting for each bit of the number of a link. */
#define OCS_MAX_SETTINGS 40

/* What the switch says of the circuit in a socket. */
enum ocs_path {
	OCS_PATH_UNMEASURED,
	OCS_PATH_GOOD,
	OCS_PATH_DRIFTED,
	/* In those from here on, a link end may well hear nothing. */
	OCS_PATH_LOSSY,
	OCS_PATH_DARK,
	OCS_PATH_NO_SOURCE,
	OCS_PATH_BLOCKED,
	OCS_PATH_UNREAD,
};

/**
 * struct ocs_sight - what one setting showed of one socket, and of the fibre of that number
 * @partner: the socket that it is joined to, or 0
 * @peer: with %OCS_HEARD_PEER, the fibre that was heard
 * @loss: of the circuit
 * @baseline: of the circuit
 * @path: enum ocs_path
 * @heard: enum ocs_heard, if @reported
 * @reported: the link end of the fibre gave a report
 * @is_a: the socket is an A port that is in a circuit
 */
struct ocs_sight {
	uint32_t partner;
	uint32_t peer;
	int32_t loss;
	int32_t baseline;
	uint8_t path;
	uint8_t heard;
	bool reported;
	bool is_a;
};

enum ocs_kind {
	OCS_KIND_SWITCH_FAILED,
	OCS_KIND_SWITCH_UNREACHABLE,
	OCS_KIND_CHIP_FAILED,
	OCS_KIND_UNBUILT,
	OCS_KIND_CONFLICT,
	OCS_KIND_LAYOUT,
	OCS_KIND_DISCONNECTED,
	OCS_KIND_MIRROR,
	OCS_KIND_MISSING,
	OCS_KIND_EXTRA,
	OCS_KIND_BLOCKED,
	OCS_KIND_CROSSED,
	OCS_KIND_MISWIRED,
	OCS_KIND_POLARITY,
	OCS_KIND_DARK,
	OCS_KIND_LOSS,
	OCS_KIND_DRIFT,
	OCS_KIND_LINK_DOWN,
	OCS_KIND_UNCHECKED,
};

/**
 * struct ocs_survey - the evidence, and the explanation so far
 * @map: the ports
 * @verdict: gets the findings
 * @in_scope: for each port, whether it is being checked
 * @blamed: for each port, a bit for each enum ocs_kind that names it
 * @wanted: for each socket, the one that the current setting should join it to
 * @occupant: for each socket, the fibre that is thought to be in it
 * @socket: the inverse of that
 * @sights: for each setting, for each port
 * @n_settings: the length of @sights
 * @switch_blamed: the switches that have a finding of their own
 * @light_only: reports tell only whether there is light
 * @out_of_memory: a finding or a gap was lost
 */
struct ocs_survey {
	struct ocs_portmap map;
	struct ocs_verdict *verdict;
	bool *in_scope;
	uint32_t *blamed;
	uint32_t *wanted;
	uint32_t *occupant;
	uint32_t *socket;
	struct ocs_sight *sights[OCS_MAX_SETTINGS];
	uint32_t n_settings;
	bool switch_blamed[OCS_MAX_SWITCHES];
	bool light_only;
	bool out_of_memory;
};

/* survey.c. Release a survey even if its init failed. */
int ocs_survey_init(struct ocs_survey *survey, const struct ocs_snapshot *snapshot,
		    struct ocs_verdict *verdict, struct ocs_error *error);
void ocs_survey_release(struct ocs_survey *survey);
void ocs_survey_include(struct ocs_survey *survey, const struct ocs_cable *cable);
/* Want a link. False if the cabling cannot make it. */
bool ocs_survey_want(struct ocs_survey *survey, struct ocs_link link);
/* Add the setting in @snapshot, and compare its circuits with those that are wanted. */
int ocs_survey_add(struct ocs_survey *survey, const struct ocs_snapshot *snapshot,
		   struct ocs_error *error);
/* Explain what the settings showed, and account for the evidence. */
int ocs_survey_judge(struct ocs_survey *survey, unsigned int required, struct ocs_error *error);

/* findings.c. A finding is dropped if all its ports are named already, for the same kind. */
void ocs_find(struct ocs_survey *survey, enum ocs_kind kind, const uint32_t *ports, size_t n_ports,
	      const char *format, ...) OCS_PRINTF(5);
void ocs_find_switch(struct ocs_survey *survey, const struct ocs_switch *sw, uint32_t n_circuits);
void ocs_add_gap(struct ocs_survey *survey, const char *subject, const char *format, ...)
	OCS_PRINTF(3);
/* The port and, if it has a cable, its link end: "ocs3/17A (c16/3.3.0 x+)". */
struct ocs_error ocs_socket_text(const struct ocs_survey *survey, uint32_t port);

/* The steps of the explanation, in their order. */
void ocs_compare_circuits(struct ocs_survey *survey, const struct ocs_snapshot *snapshot);
void ocs_find_polarity(struct ocs_survey *survey);
void ocs_find_crossings(struct ocs_survey *survey);
void ocs_find_bad_paths(struct ocs_survey *survey);

/* Suppose that the fibres in two sockets have changed places. */
static inline void ocs_exchange(struct ocs_survey *survey, uint32_t one, uint32_t other)
{
	uint32_t fibre = survey->occupant[one];

	survey->occupant[one] = survey->occupant[other];
	survey->occupant[other] = fibre;
	survey->socket[survey->occupant[one]] = one;
	survey->socket[fibre] = other;
}

static inline bool ocs_is_idle(const struct ocs_sight *fibre)
{
	return fibre->reported && fibre->heard == OCS_HEARD_IDLE;
}

/* Should the fibre now thought to be in @socket get light, for all that the switch knows? */
static inline bool ocs_expects_light(const struct ocs_survey *survey,
				     const struct ocs_sight *sights, uint32_t socket)
{
	return sights[socket].partner && sights[socket].path < OCS_PATH_LOSSY &&
	       !ocs_is_idle(&sights[survey->occupant[sights[socket].partner]]);
}

#endif
