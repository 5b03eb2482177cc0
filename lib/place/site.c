// SPDX-License-Identifier: LGPL-2.1-or-later
/* What a placement may choose from. */
#include "internal.h"

void ocs_site_release(struct ocs_site *site)
{
	free(site->allowed);
	free(site->order);
}

int ocs_site_init(struct ocs_site *site, const struct ocs_snapshot *snapshot,
		  const struct ocs_limits *limits, struct ocs_error *error)
{
	size_t n_cubes = snapshot->n_cubes;

	*site = (struct ocs_site){ .snapshot = snapshot,
				   .pinned = limits->n_on,
				   .quiet = limits->quiet };
	if (!n_cubes)
		return ocs_fail(error, -EINVAL, "the snapshot has no cubes");
	site->allowed = calloc(n_cubes, sizeof(*site->allowed));
	site->order = calloc(n_cubes, sizeof(*site->order));
	if (!site->allowed || !site->order)
		return ocs_no_memory(error);

	for (size_t i = 0; i < (limits->n_on ?: n_cubes); i++) {
		struct ocs_member on = { i, ocs_all_chips(snapshot->pod.cube_size) };

		if (site->pinned)
			on = limits->on[i];
		if (on.cube >= n_cubes || !on.chips)
			return ocs_fail(error, -EINVAL, "the pod has no cube c%u", on.cube);
		if (!site->allowed[on.cube])
			site->order[site->count++] = on.cube;
		site->allowed[on.cube] |= on.chips;
	}
	return 0;
}

void ocs_site_avoid(struct ocs_site *site, const struct ocs_limits *limits)
{
	for (size_t i = 0; i < limits->n_avoid; i++)
		if (limits->avoid[i].cube < site->snapshot->n_cubes)
			site->allowed[limits->avoid[i].cube] &= ~limits->avoid[i].chips;
}

static bool is_tied(const struct ocs_site *site, const struct ocs_cube *cube)
{
	return cube->hold & OCS_HOLD_TIED && (!site->slice_id || cube->tied_to != site->slice_id);
}

enum ocs_obstacle ocs_site_obstacle(const struct ocs_site *site, uint32_t index)
{
	const struct ocs_cube *cube = &site->snapshot->cubes[index];

	if (cube->used)
		return OCS_OBSTACLE_USED;
	if (cube->failed)
		return OCS_OBSTACLE_FAILED;
	if (cube->drained)
		return OCS_OBSTACLE_DRAINED;
	if (cube->hold & OCS_HOLD_CIRCUIT)
		return OCS_OBSTACLE_CIRCUIT;
	if (is_tied(site, cube))
		return OCS_OBSTACLE_TIED;
	if (cube->hold & OCS_HOLD_PORT && site->wired)
		return OCS_OBSTACLE_PORT;
	if (site->wired & ~cube->cabled)
		return OCS_OBSTACLE_UNCABLED;
	if (site->allowed[index] != ocs_all_chips(site->snapshot->pod.cube_size))
		return OCS_OBSTACLE_AVOIDED;
	return OCS_OBSTACLE_NONE;
}

uint64_t ocs_site_free_chips(const struct ocs_site *site, uint32_t index,
			     const struct ocs_member *own)
{
	const struct ocs_cube *cube = &site->snapshot->cubes[index];
	uint64_t used = cube->used & ~(own && own->cube == index ? own->chips : 0);

	if (cube->hold & OCS_HOLD_CIRCUIT || is_tied(site, cube))
		return 0;
	return site->allowed[index] & ~(used | cube->failed | cube->drained);
}

enum ocs_wear ocs_cube_wear(const struct ocs_cube *cube)
{
	if (cube->failed || cube->drained || cube->hold & OCS_HOLD_PORT)
		return OCS_WEAR_DAMAGED;
	if (cube->used)
		return OCS_WEAR_SPLIT;
	return cube->hold & OCS_HOLD_LEFTOVER ? OCS_WEAR_LEFTOVER : OCS_WEAR_WHOLE;
}
