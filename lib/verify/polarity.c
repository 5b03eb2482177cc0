// SPDX-License-Identifier: LGPL-2.1-or-later
/* Duplex cables whose two fibres have changed places. */
#include "survey.h"

/* No light comes from where the end should send, and none ever gets to where it should listen. */
static bool is_reversed(const struct ocs_survey *survey, const struct ocs_cable *cable)
{
	uint32_t tx = ocs_cable_tx(&survey->map, cable), rx = ocs_cable_rx(&survey->map, cable);
	bool seen = false;

	for (uint32_t setting = 0; setting < survey->n_settings && tx != rx; setting++) {
		const struct ocs_sight *sights = survey->sights[setting];

		if (ocs_is_idle(&sights[tx]) ||
		    (sights[rx].path >= OCS_PATH_GOOD && sights[rx].path <= OCS_PATH_LOSSY))
			return false;
		seen |= sights[tx].path == OCS_PATH_NO_SOURCE && sights[rx].path == OCS_PATH_DARK;
	}
	return seen;
}

/* The dark circuits of one setting that no reversed cable accounts for. */
static int count_other_dark(const struct ocs_survey *survey)
{
	const struct ocs_snapshot *snapshot = survey->map.snapshot;
	int count = 0;

	for (uint32_t a = 1; a < survey->map.count; a++)
		count += survey->sights[0][a].is_a && survey->sights[0][a].path == OCS_PATH_DARK;
	for (size_t i = 0; i < snapshot->n_cables && count; i++)
		count -= is_reversed(survey, &snapshot->cables[i]);
	return count;
}

static void report(struct ocs_survey *survey, const struct ocs_cable *cable)
{
	const struct ocs_portmap *map = &survey->map;
	uint32_t ports[] = { ocs_cable_tx(map, cable), ocs_cable_rx(map, cable), 0 };
	struct ocs_error text;

	ocs_error_set(&text, "the polarity of %s is reversed: exchange the fibres in %s and %s",
		      ocs_end_text(&map->snapshot->pod, cable->end).text,
		      ocs_portmap_text(map, ports[0]).text, ocs_portmap_text(map, ports[1]).text);
	/* In one setting, its sender crossed with another dark circuit's receiver looks alike. */
	if (survey->n_settings == 1 && count_other_dark(survey)) {
		ports[2] = survey->sights[0][ports[1]].partner;
		ocs_error_add(&text, "; if their labels are right, look at %s",
			      ocs_socket_text(survey, ports[2]).message);
	}
	ocs_find(survey, OCS_KIND_POLARITY, ports, ports[2] ? 3 : 2, "%s", text.message);
}

void ocs_find_polarity(struct ocs_survey *survey)
{
	const struct ocs_snapshot *snapshot = survey->map.snapshot;

	for (size_t i = 0; i < snapshot->n_cables; i++) {
		const struct ocs_cable *cable = &snapshot->cables[i];

		if (!ocs_cable_is_duplex(cable) || !is_reversed(survey, cable))
			continue;
		if (survey->in_scope[ocs_cable_tx(&survey->map, cable)])
			report(survey, cable);
		ocs_exchange(survey, ocs_cable_tx(&survey->map, cable),
			     ocs_cable_rx(&survey->map, cable));
	}
}
