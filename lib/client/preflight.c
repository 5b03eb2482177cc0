// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * The kernel undoes a change whose circuits do not tune or light. This finds
 * the cube to blame and drains the chip concerned, so that the next placement,
 * anyone's, goes elsewhere. A dark circuit has two ends: each is tried alone,
 * looped back to its own cube. A designed graph loses only the host concerned,
 * and for a mirror that does not tune only the link.
 */
#include <stdio.h>

#include "internal.h"

#define MAX_SUSPECTS (2 * OCS_MAX_FAULTS)
/* If one more spare than this fails against the same neighbours, the fault is theirs. */
#define MAX_SPARES_PASSED_OVER 2

struct suspect {
	struct ocs_port_name port;
	struct ocs_end end;
	enum ocs_cause cause;
	bool partner_is_new;
	bool looped;
};

struct inquiry {
	struct ocs_client *client;
	struct ocs_preflight *preflight;
	struct ocs_result *result;
	struct suspect suspects[MAX_SUSPECTS];
	size_t n_suspects;
	bool progress;
};

static void set_aside(struct inquiry *inquiry, const struct suspect *suspect, const char *place)
{
	struct ocs_result *result = inquiry->result;
	struct ocs_mark *mark = &result->set_aside[result->n_set_aside];
	const struct ocs_pod *pod = &result->snapshot->pod;
	uint64_t lost = UINT64_MAX;
	struct ocs_error ignored;

	if (inquiry->preflight->designed)
		lost = ocs_host_chips(pod, ocs_host_of(pod, suspect->end.chip));
	/* Past this many, the fault is hardly in the cubes, and draining more would do harm. */
	if (result->n_set_aside == OCS_MAX_SET_ASIDE)
		return;
	for (size_t i = 0; i < result->n_set_aside; i++)
		if (result->set_aside[i].what.cube == suspect->end.cube &&
		    result->set_aside[i].what.chips & lost)
			return;

	*mark = (struct ocs_mark){ .what = { suspect->end.cube, BIT64(suspect->end.chip) },
				   .health = OCS_HEALTH_DRAINED,
				   .time = ocs_now() };
	ocs_copy_name(mark->pod, result->snapshot->pod.name);
	snprintf(mark->reason, sizeof(mark->reason), "preflight: %.76s: %.36s", place,
		 ocs_cause_text(suspect->cause));
	if (ocs_mark_set(inquiry->client, mark, 0, &ignored))
		return;
	result->n_set_aside++;
	inquiry->progress = true;
}

static void convict(struct inquiry *inquiry, const struct suspect *suspect)
{
	const struct ocs_port_name *port = &suspect->port;

	set_aside(inquiry, suspect, ocs_port_text(port->sw, port->side, port->number).text);
}

static void convict_circuit(struct inquiry *inquiry, const struct suspect *suspect,
			    const struct ocs_fault *fault)
{
	struct ocs_text place = ocs_text("%s/%uA to %uB", fault->sw, fault->port[OCS_SIDE_A],
					 fault->port[OCS_SIDE_B]);

	set_aside(inquiry, suspect, place.text);
}

static bool is_new(const struct inquiry *inquiry, uint32_t cube)
{
	return cube < OCS_MAX_CUBES && inquiry->preflight->new_chips[cube];
}

/* Did the plan that met @fault know of a failed mirror in it? */
static bool was_known(const struct ocs_snapshot *snapshot, const struct ocs_fault *fault)
{
	for (const struct ocs_port *p = snapshot->ports; p < snapshot->ports + snapshot->n_ports;
	     p++)
		if (p->status == OCS_STATUS_FAILED && p->number == fault->port[p->side] &&
		    !strcmp(p->switch_name, fault->sw))
			return true;
	return false;
}

static void examine(struct inquiry *inquiry, const struct ocs_fault *fault, enum ocs_side side)
{
	struct suspect suspect = { .port = { .side = side, .number = fault->port[side] },
				   .cause = fault->cause,
				   .partner_is_new = is_new(inquiry, fault->cube[!side]) };
	struct ocs_snapshot *snapshot;
	struct ocs_error ignored;

	if (fault->cause != OCS_CAUSE_MIRROR && fault->cause < OCS_CAUSE_BLOCKED)
		return;
	if (fault->cause == OCS_CAUSE_MIRROR && inquiry->preflight->designed) {
		inquiry->progress |= !was_known(inquiry->result->snapshot, fault);
		return;
	}
	ocs_copy_name(suspect.port.sw, fault->sw);
	if (!is_new(inquiry, fault->cube[side]) || fault->culprit == !side ||
	    ocs_port_get(inquiry->client, &suspect.port, &snapshot, &ignored))
		return;
	suspect.end = snapshot->ports->end;
	ocs_snapshot_free(snapshot);
	if (!(inquiry->preflight->new_chips[fault->cube[side]] & BIT64(suspect.end.chip)))
		return;

	/* With no culprit named, both mirrors have failed or both ports are blocked. */
	if (fault->cause <= OCS_CAUSE_BLOCKED)
		convict(inquiry, &suspect);
	else if (fault->cube[side] == fault->cube[!side])
		convict_circuit(inquiry, &suspect, fault);
	else
		inquiry->suspects[inquiry->n_suspects++] = suspect;
}

/* The link from the plus face of a cube to its minus face that uses @end. */
static struct ocs_link loop_through(const struct ocs_pod *pod, struct ocs_end end)
{
	uint32_t axis = OCS_DIR_AXIS(end.dir), at[OCS_AXES];
	struct ocs_link link = { end, end };

	ocs_position(pod->cube_size, end.chip, at);
	at[axis] = pod->cube_size[axis] - 1;
	link.end.chip = ocs_index(pod->cube_size, at);
	link.end.dir = OCS_DIR_PLUS(axis);
	at[axis] = 0;
	link.peer.chip = ocs_index(pod->cube_size, at);
	link.peer.dir = OCS_DIR_MINUS(axis);
	return link;
}

static const struct ocs_fault *fault_of(const struct suspect *suspect,
					const struct ocs_faults *faults)
{
	for (const struct ocs_fault *f = faults->first; f < faults->first + faults->n_first; f++)
		if (f->cause >= OCS_CAUSE_DARK && !strcmp(f->sw, suspect->port.sw) &&
		    f->port[suspect->port.side] == suspect->port.number)
			return f;
	return NULL;
}

/* A loop that fails with a suspect at each end does not tell which. */
static void judge_loop(struct inquiry *inquiry, const struct suspect *suspect,
		       const struct ocs_faults *faults)
{
	const struct ocs_fault *fault = fault_of(suspect, faults);
	bool both = false;

	for (size_t i = 0; i < inquiry->n_suspects; i++)
		both |= inquiry->suspects[i].port.side != suspect->port.side &&
			fault_of(&inquiry->suspects[i], faults) == fault;
	if (fault && both)
		convict_circuit(inquiry, suspect, fault);
	else if (fault)
		convict(inquiry, suspect);
}

static void probe(struct inquiry *inquiry)
{
	const struct ocs_cube *cubes = inquiry->result->snapshot->cubes;
	const struct ocs_pod *pod = &inquiry->result->snapshot->pod;
	struct ocs_member members[MAX_SUSPECTS];
	struct ocs_transaction transaction = {};
	struct ocs_link links[MAX_SUSPECTS];
	size_t n_members = 0, n_links = 0, j;
	struct ocs_test_slice test;
	struct ocs_error ignored;
	int err;

	for (size_t i = 0; i < inquiry->n_suspects; i++) {
		struct ocs_link link = loop_through(pod, inquiry->suspects[i].end);
		uint64_t unused = ocs_all_chips(pod->cube_size) & ~cubes[link.end.cube].used;

		/* In a cube that is shared, the far face may belong to a slice. */
		if ((BIT64(link.end.chip) | BIT64(link.peer.chip)) & ~unused)
			continue;
		inquiry->suspects[i].looped = true;
		for (j = 0; j < n_members && members[j].cube != link.end.cube; j++)
			;
		members[j] = (struct ocs_member){ link.end.cube, unused };
		n_members += j == n_members;
		for (j = 0; j < n_links && memcmp(&links[j], &link, sizeof(link)); j++)
			;
		links[j] = link;
		n_links += j == n_links;
	}
	if (!n_links)
		return;
	ocs_test_slice_init(&test, inquiry->client, pod->name, OCS_PREFLIGHT_NAME);
	err = ocs_test_slice_wire(&test, members, n_members, links, n_links, &transaction,
				  &ignored);
	/* Marked while the test still holds them, so that nobody else takes them first. */
	for (size_t i = 0; i < inquiry->n_suspects && !err; i++)
		judge_loop(inquiry, &inquiry->suspects[i], &transaction.faults);
	ocs_test_slice_end(&test);
	/* Another client has one of the cubes now, so the next placement differs anyway. */
	inquiry->progress |= err == -EAGAIN;
}

/*
 * Two ends can lose too much together and not alone, and some cannot be tried
 * alone. Neither is condemned for that. Those that were not tried go first.
 */
static void pass_over_one(struct inquiry *inquiry, bool looped)
{
	struct ocs_preflight *preflight = inquiry->preflight;

	for (size_t i = 0; i < inquiry->n_suspects && !inquiry->progress; i++) {
		const struct suspect *suspect = &inquiry->suspects[i];

		if (suspect->looped != looped ||
		    (!suspect->partner_is_new &&
		     preflight->n_passed_over >= MAX_SPARES_PASSED_OVER))
			continue;
		preflight->passed_over[preflight->n_passed_over++] =
			(struct ocs_member){ suspect->end.cube, BIT64(suspect->end.chip) };
		inquiry->progress = true;
	}
}

bool ocs_preflight_learn(struct ocs_client *client, struct ocs_preflight *preflight,
			 struct ocs_result *result)
{
	struct inquiry inquiry = { .client = client, .preflight = preflight, .result = result };
	const struct ocs_faults *faults = &result->transaction.faults;

	if (preflight->rounds++ >= OCS_MAX_SET_ASIDE)
		return false;
	for (uint32_t i = 0; i < 2 * faults->n_first; i++)
		examine(&inquiry, &faults->first[i / 2], i % 2);
	if (inquiry.n_suspects)
		probe(&inquiry);
	pass_over_one(&inquiry, false);
	pass_over_one(&inquiry, true);
	return inquiry.progress;
}

/* The next try is the last, and shows the true reason why no placement works. */
bool ocs_preflight_relent(struct ocs_preflight *preflight)
{
	if (!preflight->n_passed_over)
		return false;
	preflight->n_passed_over = 0;
	preflight->rounds = OCS_MAX_SET_ASIDE;
	return true;
}

int ocs_preflight_limit(const struct ocs_preflight *preflight, struct ocs_limits *limits,
			struct ocs_error *error)
{
	int err = 0;

	for (size_t i = 0; i < preflight->n_passed_over && !err; i++)
		err = ocs_limits_avoid(limits, preflight->passed_over[i], error);
	return err;
}
