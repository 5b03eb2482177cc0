// SPDX-License-Identifier: LGPL-2.1-or-later
/* The circuits that were read back, against those that are wanted. */
#include "survey.h"

/* The socket that a wanted circuit at each A port is blamed on by the core, and why. */
struct blame {
	uint32_t culprit;
	enum ocs_cause cause;
};

static struct blame *read_blame(const struct ocs_survey *survey,
				const struct ocs_snapshot *snapshot)
{
	struct blame *blame = calloc(survey->map.count, sizeof(*blame));

	for (size_t i = 0; blame && i < snapshot->n_wiring; i++) {
		const struct ocs_circuit *circuit = &snapshot->wiring[i];
		uint32_t a = ocs_portmap_port(&survey->map, circuit->switch_id, OCS_SIDE_A,
					      circuit->port[OCS_SIDE_A]);

		blame[a].cause = circuit->cause;
		if (circuit->culprit <= OCS_SIDE_B)
			blame[a].culprit = ocs_portmap_port(&survey->map, circuit->switch_id,
							    circuit->culprit,
							    circuit->port[circuit->culprit]);
	}
	return blame;
}

static void judge_wanted(struct ocs_survey *survey, const struct ocs_switch *sw, uint32_t a,
			 const struct ocs_sight *sight, const struct blame *blame)
{
	uint32_t pair[] = { a, survey->wanted[a] };
	const uint32_t *ports = blame->culprit ? &blame->culprit : pair;
	size_t n_ports = blame->culprit ? 1 : 2;
	bool present = sight->partner == pair[1];
	struct ocs_error place;

	if (present && sight->path != OCS_PATH_BLOCKED)
		return;
	place = ocs_socket_text(survey, *ports);
	if (n_ports == 2)
		ocs_error_add(&place, " to %s", ocs_socket_text(survey, pair[1]).message);

	if (present)
		ocs_find(survey, OCS_KIND_BLOCKED, ports, n_ports,
			 "%s is blocked; see 'port unblock'", place.message);
	else if (blame->cause == OCS_CAUSE_MIRROR)
		ocs_find(survey, OCS_KIND_MIRROR, ports, n_ports,
			 "the mirror of %s does not move; see 'port replace'", place.message);
	else
		ocs_find(survey, OCS_KIND_MISSING, ports, n_ports,
			 "the circuit from %s is missing; 'switch sync %s' makes it again",
			 place.message, sw->name);
}

static void judge_extra(struct ocs_survey *survey, uint32_t a, uint32_t b)
{
	if (!b || b == survey->wanted[a] || (!survey->in_scope[a] && !survey->in_scope[b]))
		return;
	ocs_find(survey, OCS_KIND_EXTRA, (uint32_t[]){ a, b }, 2,
		 "%s is joined to %s, and should not be; see 'circuit delete'",
		 ocs_socket_text(survey, a).message, ocs_socket_text(survey, b).message);
}

void ocs_compare_circuits(struct ocs_survey *survey, const struct ocs_snapshot *snapshot)
{
	const struct ocs_sight *sights = survey->sights[survey->n_settings - 1];
	struct blame *blame = read_blame(survey, snapshot);

	survey->out_of_memory |= !blame;
	for (size_t i = 0; blame && i < snapshot->n_switches; i++) {
		const struct ocs_switch *sw = &snapshot->switches[i];
		uint32_t first = survey->map.first[sw->id][OCS_SIDE_A], n_wanted = 0;

		for (uint32_t a = first; a < first + survey->map.n_ports[sw->id][OCS_SIDE_A]; a++) {
			uint32_t b = sights[a].partner;

			n_wanted += survey->wanted[a] || survey->in_scope[b] ||
				    (b && survey->in_scope[a]);
			if (sw->state != OCS_SWITCH_STATE_UP)
				continue;
			if (survey->wanted[a])
				judge_wanted(survey, sw, a, &sights[a], &blame[a]);
			judge_extra(survey, a, b);
		}
		if (n_wanted && sw->state != OCS_SWITCH_STATE_UP)
			ocs_find_switch(survey, sw, n_wanted);
	}
	free(blame);
}
