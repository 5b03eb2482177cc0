// SPDX-License-Identifier: LGPL-2.1-or-later
/* Saying where the cubes went. */
#include "internal.h"

#define NAMES_SHOWN 6

static const char *const obstacle_texts[OCS_N_OBSTACLES] = {
	[OCS_OBSTACLE_USED] = "in use",
	[OCS_OBSTACLE_FAILED] = "with failed chips",
	[OCS_OBSTACLE_DRAINED] = "with drained chips (see 'chip list')",
	[OCS_OBSTACLE_CIRCUIT] = "with a foreign or operator's circuit",
	[OCS_OBSTACLE_TIED] = "joined to a slice by a circuit whose removal is unconfirmed",
	[OCS_OBSTACLE_PORT] = "with a blocked or failed port",
	[OCS_OBSTACLE_UNCABLED] = "without the cables",
	[OCS_OBSTACLE_AVOIDED] = "avoided",
};

static void add_name(struct ocs_error *error, const char *lead, size_t index, const char *name)
{
	if (index < NAMES_SHOWN)
		ocs_error_add(error, "%s%s", index ? ", " : lead, name);
	else if (index == NAMES_SHOWN)
		ocs_error_add(error, ", ...");
}

static bool is_on_site(const struct ocs_site *site, const struct ocs_slice *slice)
{
	if (strcmp(slice->pod, site->snapshot->pod.name))
		return false;
	for (uint32_t i = 0; slice->members && i < slice->n_members; i++)
		if (slice->members[i].cube < site->snapshot->n_cubes &&
		    site->allowed[slice->members[i].cube])
			return true;
	return !slice->members;
}

static void add_names(const struct ocs_site *site, enum ocs_obstacle obstacle,
		      struct ocs_error *error)
{
	const struct ocs_snapshot *snapshot = site->snapshot;
	size_t shown = 0;

	if (obstacle == OCS_OBSTACLE_USED) {
		for (size_t i = 0; i < snapshot->n_slices; i++)
			if (is_on_site(site, &snapshot->slices[i]))
				add_name(error, " by ", shown++, snapshot->slices[i].name);
		return;
	}
	for (size_t i = 0; i < site->count; i++)
		if (ocs_site_obstacle(site, site->order[i]) == obstacle)
			add_name(error, ": ", shown++, ocs_text("c%u", site->order[i]).text);
}

void ocs_explain_obstacles(const struct ocs_site *site, struct ocs_error *error)
{
	uint32_t counts[OCS_N_OBSTACLES] = {};

	for (size_t i = 0; i < site->count; i++)
		counts[ocs_site_obstacle(site, site->order[i])]++;
	for (int obstacle = OCS_OBSTACLE_NONE + 1; obstacle < OCS_N_OBSTACLES; obstacle++) {
		if (!counts[obstacle])
			continue;
		ocs_error_add(error, "\n  %u %s", counts[obstacle], obstacle_texts[obstacle]);
		add_names(site, obstacle, error);
	}
}

uint32_t ocs_explain_room(const struct ocs_site *site, bool for_mesh, struct ocs_error *error)
{
	uint32_t cubes = 0, chips = 0;

	for (size_t i = 0; i < site->count; i++) {
		cubes += !ocs_site_obstacle(site, site->order[i]);
		chips += ocs_popcount(ocs_site_free_chips(site, site->order[i], NULL));
	}
	if (for_mesh && chips)
		ocs_error_add(error, "%u chip%s free, but not as such a box on the fewest hosts",
			      chips, chips == 1 ? " is" : "s are");
	else if (site->pinned)
		ocs_error_add(error, "%u of the %zu cube%s named %s free", cubes, site->count,
			      ocs_plural(site->count), cubes == 1 ? "is" : "are");
	else
		ocs_error_add(error, "%u cube%s free", cubes, cubes == 1 ? " is" : "s are");
	ocs_explain_obstacles(site, error);
	return cubes;
}
