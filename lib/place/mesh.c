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

/* The longest even side, keeping hosts whole while that is possible; OCS_AXES if none is even. */
static int axis_to_halve(const struct ocs_pod *pod, const uint32_t *size)
{
	uint32_t best_score = 0;
	int best = OCS_AXES;

	for (int axis = 0; axis < OCS_AXES; axis++) {
		bool keeps_hosts = size[axis] % (2 * pod->host_size[axis]) == 0;
		uint32_t score = size[axis] % 2 ? 0 : size[axis] + keeps_hosts * OCS_MAX_CUBE_CHIPS;

		if (score > best_score) {
			best_score = score;
			best = axis;
		}
	}
	return best;
}

/*
 * The blocks that halving a cube again and again gives, largest first. For
 * 4x4x4 they are just the shapes that users ask for: 2x4x4, 2x2x4, 2x2x2, 2x2x1.
 */
static void list_blocks(const struct ocs_pod *pod, struct boxes *blocks)
{
	uint32_t size[OCS_AXES], grid[OCS_AXES] = { 1, 1, 1 }, at[OCS_AXES];

	blocks->count = 0;
	memcpy(size, pod->cube_size, sizeof(size));
	for (int axis = axis_to_halve(pod, size); axis < OCS_AXES;
	     axis = axis_to_halve(pod, size)) {
		size[axis] /= 2;
		grid[axis] *= 2;
		for (uint32_t i = 0; i < ocs_volume(grid); i++) {
			ocs_position(grid, i, at);
			for (int j = 0; j < OCS_AXES; j++)
				at[j] *= size[j];
			blocks->chips[blocks->count++] = ocs_box(pod->cube_size, at, size);
		}
	}
}

/* The box that leaves the largest blocks free, as a buddy allocator would; 0 if none fits. */
static uint64_t best_box(const struct ocs_pod *pod, const struct boxes *boxes, uint64_t free_chips)
{
	uint64_t best = 0, best_score = 0;
	struct boxes blocks;

	list_blocks(pod, &blocks);
	for (size_t i = 0; i < boxes->count; i++) {
		uint64_t left = free_chips & ~boxes->chips[i], score = 1;

		if (boxes->chips[i] & ~free_chips)
			continue;
		/* One block outweighs all the smaller ones that a cube can hold. */
		for (size_t j = 0; j < blocks.count; j++)
			if (!(blocks.chips[j] & ~left))
				score += BIT64(8 * ocs_lowest(ocs_popcount(blocks.chips[j])));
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
	return ocs_cube_wear(cube) << 8 | ocs_popcount(free_chips);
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
