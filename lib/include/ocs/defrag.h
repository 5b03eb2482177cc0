/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/defrag.h
 *
 * Moving meshes so that whole cubes come free.
 */
#ifndef OCS_DEFRAG_H
#define OCS_DEFRAG_H

#include <ocs/client.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/**
 * struct ocs_defrag_goal - what to plan for
 * @cubes: how many cubes to free, or 0 for as many as can be
 * @limits: slices outside them stay, and none moves there
 * @effort: the steps that the search may take beyond its first plan; 0 for the default
 */
struct ocs_defrag_goal {
	uint32_t cubes;
	struct ocs_limits limits;
	uint64_t effort;
};

/**
 * struct ocs_relocation - a mesh and where it goes
 * @slice: in the snapshot that the plan was made from
 * @move: its chips before and after; none is retired
 */
struct ocs_relocation {
	const struct ocs_slice *slice;
	struct ocs_move move;
};

/**
 * struct ocs_defrag - a plan, which is the best there is if it meets both its bounds
 * @id: stands for its moves; never 0
 * @moves: in an order that works, and that frees one cube after another
 * @n_moves: the length of @moves
 * @cubes: those that come free, in that order
 * @n_cubes: the length of @cubes
 * @most_cubes: no plan for the goal frees more
 * @fewest_moves: no plan frees @n_cubes with fewer
 */
struct ocs_defrag {
	uint32_t id;
	struct ocs_relocation *moves;
	size_t n_moves;
	uint32_t *cubes;
	size_t n_cubes;
	size_t most_cubes;
	size_t fewest_moves;
};

/**
 * ocs_defrag_plan() - find the fewest moves that free whole cubes
 * @snapshot: the pod, its cubes, and its slices with their members
 * @goal: what is wanted
 * @plan: the result, for ocs_defrag_release() even after a failure
 * @error: why there is none
 *
 * Only active meshes move, each at most once, and never into a cube that is
 * whole and free. The same snapshot and goal give the same plan.
 *
 * Return: 0, %-EINVAL if the pod has too few cubes, or %-ENOSPC if no plan frees that many.
 */
int ocs_defrag_plan(const struct ocs_snapshot *snapshot, const struct ocs_defrag_goal *goal,
		    struct ocs_defrag *plan, struct ocs_error *error);

/**
 * ocs_defrag_release() - free what ocs_defrag_plan() made
 * @plan: its result
 */
void ocs_defrag_release(struct ocs_defrag *plan);

/**
 * ocs_defrag_check() - see whether the rest of a plan still works, and still frees its cubes
 * @now: a newer snapshot, with the cubes
 * @plan: from ocs_defrag_plan()
 * @done: the moves that have been made
 * @error: why it failed
 *
 * Return: 0, or %-ESTALE if it does not.
 */
int ocs_defrag_check(const struct ocs_snapshot *now, const struct ocs_defrag *plan, size_t done,
		     struct ocs_error *error);

/**
 * ocs_defrag_apply() - make the moves of a plan, each in a transaction of its own
 * @client: from ocs_open()
 * @plan: from ocs_defrag_plan()
 * @done: gets the number of moves made, even after a failure
 * @error: why it failed
 *
 * It calls ocs_defrag_check() before a move that follows another client's change, and now and
 * then besides.
 *
 * Return: 0, %-ESTALE if that check fails, or another negative errno.
 */
int ocs_defrag_apply(struct ocs_client *client, const struct ocs_defrag *plan, size_t *done,
		     struct ocs_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
