// SPDX-License-Identifier: LGPL-2.1-or-later
/* Packing meshes into cubes so that whole cubes, and large boxes in split ones, stay free. */
#include "internal.h"

/* Every origin in every orientation. */
#define MAX_BOXES (OCS_MAX_CUBE_CHIPS * OCS_AXIS_ORDERS)

struct boxes {
	size_t count;
	uint64_t chips[MAX_BOXES];
};

/* A job runs on hosts, so only the boxes that touch the fewest are any good. */
static void list_boxes(const struct ocs_pod *pod, const uint32_t *shape, struct boxes *boxes)
{
	uint32_t fewest = UINT32_MAX;

	boxes->count = 0;
	for (uint32_t i = 0; i < OCS_AXIS_ORDERS * ocs_chips_a_cube(pod); i++) {
		const uint32_t *axes = ocs_axis_orders[i / ocs_chips_a_cube(pod)];
		uint32_t origin[OCS_AXES], size[OCS_AXES], hosts;
		struct ocs_member box = {};

		for (int axis = 0; axis < OCS_AXES; axis++)
			size[axes[axis]] = shape[axis];
		ocs_position(pod->cube_size, i % ocs_chips_a_cube(pod), origin);
		box.chips = ocs_box(pod->cube_size, origin, size);
		hosts = ocs_count_hosts(pod, &box, 1);
		if (!hosts || hosts > fewest)
			continue;
		if (hosts < fewest)
			boxes->count = 0;
		fewest = hosts;
		boxes->chips[boxes->count++] = box.chips;
	}
}

/* The copper links among @chips. The more are left, the more compact the free space is. */
static uint32_t count_links(const struct ocs_pod *pod, uint64_t chips)
{
	uint32_t links = 0, stride = 1;

	for (int axis = 0; axis < OCS_AXES; stride *= pod->cube_size[axis++]) {
		uint32_t size[OCS_AXES];

		memcpy(size, pod->cube_size, sizeof(size));
		if (--size[axis])
			links +=
				ocs_popcount(chips & chips >> stride &
					     ocs_box(pod->cube_size, (uint32_t[OCS_AXES]){}, size));
	}
	return links;
}

static uint32_t count_whole_hosts(const struct ocs_pod *pod, uint64_t chips)
{
	const struct ocs_member rest = { .chips = ocs_all_chips(pod->cube_size) & ~chips };

	return ocs_hosts_a_cube(pod) - ocs_count_hosts(pod, &rest, 1);
}

/* The box that leaves the most whole hosts, then the most compact space; 0 if none fits. */
static uint64_t best_box(const struct ocs_pod *pod, const struct boxes *boxes, uint64_t free_chips)
{
	uint32_t best_score = 0;
	uint64_t best = 0;

	for (size_t i = 0; i < boxes->count; i++) {
		uint64_t left = free_chips & ~boxes->chips[i];
		uint32_t score;

		if (boxes->chips[i] & ~free_chips)
			continue;
		score = 1 + (count_whole_hosts(pod, left) << 8 | count_links(pod, left));
		if (score > best_score) {
			best_score = score;
			best = boxes->chips[i];
		}
	}
	return best;
}

static bool any_fits(const struct boxes *boxes, uint64_t free_chips)
{
	for (size_t i = 0; i < boxes->count; i++)
		if (!(boxes->chips[i] & ~free_chips))
			return true;
	return false;
}

/* Lower is better: damaged cubes, then split ones, then whole ones, each the fullest first. */
static uint32_t rank_cube(const struct ocs_cube *cube, uint64_t free_chips)
{
	uint32_t class = cube->used ? 1 : 2;

	if (cube->failed || cube->drained || cube->hold & OCS_HOLD_PORT)
		class = 0;
	else if (!cube->used && cube->hold & OCS_HOLD_LEFTOVER)
		class = 3;
	return class << 8 | ocs_popcount(free_chips);
}

/* The good chips of a host with a marked one go down with it when it is repaired. */
static uint64_t on_sound_hosts(const struct ocs_pod *pod, const struct ocs_cube *cube,
			       uint64_t chips)
{
	for (uint64_t marked = cube->failed | cube->drained; marked; marked &= marked - 1)
		chips &= ~ocs_host_chips(pod, ocs_host_of(pod, ocs_lowest(marked)));
	return chips;
}

bool ocs_mesh_place(const struct ocs_site *site, const uint32_t *shape,
		    const struct ocs_member *own, struct ocs_member *member)
{
	const struct ocs_snapshot *snapshot = site->snapshot;
	uint32_t best_rank = UINT32_MAX;
	uint64_t best_chips = 0;
	struct boxes boxes;

	list_boxes(&snapshot->pod, shape, &boxes);
	for (size_t i = 0; i < site->count; i++) {
		const struct ocs_cube *cube = &snapshot->cubes[site->order[i]];
		uint64_t chips = ocs_site_free_chips(site, site->order[i], own);
		uint32_t rank = rank_cube(cube, chips);
		uint64_t sound;

		if (rank >= best_rank || !any_fits(&boxes, chips))
			continue;
		sound = on_sound_hosts(&snapshot->pod, cube, chips);
		best_rank = rank;
		best_chips = any_fits(&boxes, sound) ? sound : chips;
		member->cube = site->order[i];
	}
	member->chips = best_box(&snapshot->pod, &boxes, best_chips);
	return member->chips;
}
