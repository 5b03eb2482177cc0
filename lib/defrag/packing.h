/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * A plan vacates some cubes and packs their meshes into the others. A mesh that
 * is in the way there is evicted, and has to be packed too.
 */
#ifndef OCS_DEFRAG_PACKING_H
#define OCS_DEFRAG_PACKING_H

#include <ocs/defrag.h>

#include "place/view.h"

/**
 * struct ocs_form - the meshes of one shape, however it is turned
 * @shape: its sides, shortest first
 * @size: its chips
 * @n_boxes: the length of @boxes
 * @boxes: where in a cube one may go
 */
struct ocs_form {
	uint32_t shape[OCS_AXES];
	uint32_t size;
	size_t n_boxes;
	uint64_t boxes[OCS_MAX_BOXES];
};

/**
 * struct ocs_tenant - a mesh that may move
 * @slice: the mesh
 * @form: its shape
 * @from: where it is
 * @to: where the search has put it; no chips if nowhere yet
 * @best: where the best plan puts it; no chips if it stays
 * @next: links those that wait for a place
 */
struct ocs_tenant {
	const struct ocs_slice *slice;
	const struct ocs_form *form;
	struct ocs_member from;
	struct ocs_member to;
	struct ocs_member best;
	struct ocs_tenant *next;
};

/**
 * struct ocs_lot - a cube
 * @tenants: those in it
 * @n_tenants: the length of @tenants
 * @room: the chips that a mesh may move to, once @tenants are out of the way
 * @held: the chips of @tenants
 * @staying: those of them that the search has not evicted
 * @open: the chips of @room that the search has not given away; none if it is vacated
 */
struct ocs_lot {
	struct ocs_tenant *tenants;
	uint32_t n_tenants;
	uint64_t room;
	uint64_t held;
	uint64_t staying;
	uint64_t open;
};

/**
 * struct ocs_packing - a search for a plan
 * @site: the pod and the limits
 * @forms: largest first
 * @n_forms: the length of @forms
 * @tenants: by cube
 * @n_tenants: the length of @tenants
 * @lots: by cube
 * @candidates: the cubes that would be whole and free without their tenants, fewest first
 * @n_candidates: the length of @candidates
 * @moving: the tenants that the search moves
 * @n_moving: the length of @moving
 * @vacated: the cubes that the best plan frees
 * @n_vacated: the length of @vacated
 * @n_moves: the moves of the best plan
 * @most_cubes: no plan for the goal frees more
 * @work: the steps that are left
 */
struct ocs_packing {
	struct ocs_site site;
	struct ocs_form *forms;
	size_t n_forms;
	struct ocs_tenant *tenants;
	size_t n_tenants;
	struct ocs_lot *lots;
	uint32_t *candidates;
	size_t n_candidates;
	struct ocs_tenant **moving;
	size_t n_moving;
	uint32_t *vacated;
	size_t n_vacated;
	size_t n_moves;
	size_t most_cubes;
	int64_t work;
};

#define ocs_for_each_tenant(it, lot) \
	for (struct ocs_tenant * (it) = (lot)->tenants; (it) < (lot)->tenants + (lot)->n_tenants; \
	     (it)++)

/* packing.c. Release @packing even after a failure. */
int ocs_packing_init(struct ocs_packing *packing, const struct ocs_snapshot *snapshot,
		     const struct ocs_limits *limits, struct ocs_error *error);
void ocs_packing_release(struct ocs_packing *packing);
/* Start over, with the tenants of @cubes moving and no others. */
void ocs_packing_vacate(struct ocs_packing *packing, const uint32_t *cubes, size_t count);
/* All that move have a place: make that the best plan, unless it is worse. */
void ocs_packing_offer(struct ocs_packing *packing, const uint32_t *cubes, size_t count);
/* Sort @cubes by their tenants, plus @weight sixty-fourths for each chip of those. */
void ocs_packing_sort(const struct ocs_packing *packing, uint32_t *cubes, uint32_t weight);
/* Add the tenants in the way of @to to those that move. */
void ocs_packing_evict(struct ocs_packing *packing, struct ocs_member to);

/* bounds.c */
size_t ocs_packing_most_cubes(struct ocs_packing *packing);
size_t ocs_packing_fewest_moves(const struct ocs_packing *packing, size_t first, size_t cubes);

/* greedy.c: a good plan, whatever work is left, and better ones while some is */
int ocs_packing_guess(struct ocs_packing *packing, struct ocs_error *error);

/* exact.c: true if it saw every plan for @cubes that might beat the best */
bool ocs_packing_search(struct ocs_packing *packing, size_t cubes);

#endif
