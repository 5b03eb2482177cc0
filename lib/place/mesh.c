// SPDX-License-Identifier: LGPL-2.1-or-later
/* Packing meshes into cubes so that whole cubes, and large boxes in split ones, stay free. */
#include "internal.h"

#define MAX_HALVINGS 6

struct boxes {
	size_t count;
	uint64_t chips[OCS_MAX_BOXES];
};

/* Keep the origins along one axis at which @size touches the fewest hosts. Returns how many. */
static uint32_t best_origins(uint32_t cube, uint32_t host, uint32_t size, uint32_t *origins)
{
	uint32_t count = 0, spare = howmany(size, host) * host - size;

	for (uint32_t first = 0; first < cube; first += host)
		for (uint32_t at = first; at <= first + spare && at + size <= cube; at++)
			origins[count++] = at;
	return count;
}

/* Returns how many it has put in @chips. */
static size_t add_boxes(const struct ocs_pod *pod, const uint32_t *size, uint64_t *chips)
{
	uint32_t origins[OCS_AXES][OCS_MAX_CUBE_CHIPS], count[OCS_AXES], at[OCS_AXES] = {};
	uint64_t corner = ocs_box(pod->cube_size, at, size);

	for (int i = 0; i < OCS_AXES; i++)
		count[i] = best_origins(pod->cube_size[i], pod->host_size[i], size[i], origins[i]);
	for (uint32_t z = 0; z < count[2]; z++) {
		for (uint32_t y = 0; y < count[1]; y++) {
			for (uint32_t x = 0; x < count[0]; x++) {
				at[0] = origins[0][x];
				at[1] = origins[1][y];
				at[2] = origins[2][z];
				*chips++ = corner << ocs_index(pod->cube_size, at);
			}
		}
	}
	return ocs_volume(count);
}

/* A job runs on hosts, so only the boxes that touch the fewest are any good. */
size_t ocs_mesh_boxes(const struct ocs_pod *pod, const uint32_t *shape, uint64_t *chips)
{
	uint32_t fewest = UINT32_MAX, sizes[OCS_AXIS_ORDERS][OCS_AXES];
	size_t count = 0;

	for (int order = 0; order < OCS_AXIS_ORDERS; order++) {
		uint32_t *size = sizes[order], hosts = 1;

		for (int i = 0; i < OCS_AXES; i++)
			size[ocs_axis_orders[order][i]] = shape[i];
		for (int i = 0; i < OCS_AXES; i++)
			hosts *= size[i] > pod->cube_size[i] ? 0
							     : howmany(size[i], pod->host_size[i]);
		for (int i = 0; i < order; i++)
			hosts *= !!memcmp(sizes[i], size, sizeof(*sizes));
		if (!hosts || hosts > fewest)
			continue;
		if (hosts < fewest)
			count = 0;
		fewest = hosts;
		count += add_boxes(pod, size, chips + count);
	}
	return count;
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

/**
 * struct blocks - what halving a cube again and again gives
 * @count: the halvings
 * @step: for each, from the first chip of a block to that of its other half
 * @firsts: for each, the first chips of its blocks
 * @smallest: the chips of the first block of the last
 *
 * For 4x4x4 they are just the shapes that users ask for: 2x4x4, 2x2x4, 2x2x2, 2x2x1.
 */
struct blocks {
	int count;
	uint32_t step[MAX_HALVINGS];
	uint64_t firsts[MAX_HALVINGS];
	uint64_t smallest;
};

static void list_blocks(const struct ocs_pod *pod, struct blocks *blocks)
{
	uint32_t size[OCS_AXES], at[OCS_AXES] = {};
	uint64_t firsts = 1;

	blocks->count = 0;
	memcpy(size, pod->cube_size, sizeof(size));
	for (int axis = axis_to_halve(pod, size); axis < OCS_AXES;
	     axis = axis_to_halve(pod, size)) {
		size[axis] /= 2;
		at[axis] = size[axis];
		blocks->step[blocks->count] = ocs_index(pod->cube_size, at);
		at[axis] = 0;
		firsts |= firsts << blocks->step[blocks->count];
		blocks->firsts[blocks->count++] = firsts;
	}
	blocks->smallest = ocs_box(pod->cube_size, at, size);
}

/* One free block outweighs all the smaller ones that a cube can hold. */
static uint64_t score_blocks(const struct blocks *blocks, uint64_t free_chips)
{
	uint64_t whole = free_chips, score = 1;

	for (uint64_t chips = blocks->smallest; chips; chips &= chips - 1)
		whole &= free_chips >> ocs_lowest(chips);
	for (int i = blocks->count - 1; i >= 0; i--) {
		score += (uint64_t)ocs_popcount(whole & blocks->firsts[i])
			 << 8 * (blocks->count - 1 - i);
		whole &= whole >> blocks->step[i];
	}
	return score;
}

/* The box that leaves the largest blocks free, as a buddy allocator would; 0 if none fits. */
static uint64_t best_box(const struct ocs_pod *pod, const struct boxes *boxes, uint64_t free_chips)
{
	uint64_t best = 0, best_score = 0;
	struct blocks blocks;

	list_blocks(pod, &blocks);
	for (size_t i = 0; i < boxes->count; i++) {
		uint64_t score;

		if (boxes->chips[i] & ~free_chips)
			continue;
		score = score_blocks(&blocks, free_chips & ~boxes->chips[i]);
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
	uint64_t all = ocs_all_chips(snapshot->pod.cube_size), best_chips = 0;
	struct boxes boxes;

	boxes.count = ocs_mesh_boxes(&snapshot->pod, shape, boxes.chips);
	for (size_t i = 0; i < site->count; i++) {
		const struct ocs_cube *cube = &snapshot->cubes[site->order[i]];
		uint64_t chips, sound;
		uint32_t rank;

		if (cube->used == all && !own)
			continue;
		chips = ocs_site_free_chips(site, site->order[i], own);
		rank = rank_cube(cube, chips);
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
