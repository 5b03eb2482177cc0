// SPDX-License-Identifier: LGPL-2.1-or-later
/* What no plan can beat. Most plans meet these bounds, and need no search. */
#include "packing.h"

/* The chips of @room that some box of @form could cover. */
static uint64_t reach(const struct ocs_form *form, uint64_t room)
{
	uint64_t chips = 0;

	for (size_t i = 0; room && i < form->n_boxes; i++)
		if (!(form->boxes[i] & ~room))
			chips |= form->boxes[i];
	return chips;
}

static uint32_t common_divisor(uint32_t one, uint32_t other)
{
	while (other) {
		uint32_t rest = one % other;

		one = other;
		other = rest;
	}
	return one;
}

/*
 * The meshes down to any one size must fit into the chips that they can reach,
 * and each cube that is freed takes its share of those away. Uses @open of the lots.
 */
size_t ocs_packing_most_cubes(struct ocs_packing *packing)
{
	const struct ocs_snapshot *snapshot = packing->site.snapshot;
	size_t most = packing->n_candidates, needed = 0;
	uint64_t whole = 0;
	uint32_t unit = 0;

	for (size_t i = 0; i < snapshot->n_cubes; i++)
		packing->lots[i].open = 0;
	for (size_t f = 0; f < packing->n_forms; f++) {
		const struct ocs_form *form = &packing->forms[f];
		size_t units = 0, a_cube;

		unit = common_divisor(form->size, unit);
		whole |= reach(form, ocs_all_chips(snapshot->pod.cube_size));
		for (size_t i = 0; i < snapshot->n_cubes; i++) {
			struct ocs_lot *lot = &packing->lots[i];

			lot->open |= reach(form, lot->room);
			ocs_for_each_tenant(tenant, lot) {
				lot->open |= tenant->form == form ? tenant->from.chips : 0;
				needed += tenant->form == form ? form->size : 0;
			}
			units += ocs_popcount(lot->open) / unit;
		}
		a_cube = ocs_popcount(whole) / unit;
		if (a_cube)
			most = MIN(most, (units - needed / unit) / a_cube);
	}
	return most;
}

/* To free @cubes of the candidates from @first on. */
size_t ocs_packing_fewest_moves(const struct ocs_packing *packing, size_t first, size_t cubes)
{
	size_t moves = 0;

	for (size_t i = first; i < first + cubes; i++)
		moves += packing->lots[packing->candidates[i]].n_tenants;
	return moves;
}
