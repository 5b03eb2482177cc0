// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * Branch and bound over the cubes to vacate and the box for each mesh. A move is
 * of use only if it leaves such a cube or makes way for one that is of use, so
 * following evictions reaches every plan that can be the best.
 */
#include "packing.h"

/* Bounds the recursion. No search of a larger plan would end. */
#define MAX_DEPTH 128

struct search {
	struct ocs_packing *packing;
	uint32_t cubes[MAX_DEPTH];
	size_t n_cubes;
	/* How many of those that move come from these cubes. */
	size_t n_leaving;
	bool too_deep;
};

/* Is a plan with this many moves worth looking at? */
static bool may_win(struct search *search, size_t moves)
{
	const struct ocs_packing *packing = search->packing;

	if (packing->work <= 0 ||
	    (search->n_cubes == packing->n_vacated && moves >= packing->n_moves))
		return false;
	search->too_deep |= moves > MAX_DEPTH;
	return moves <= MAX_DEPTH;
}

/* Must @tenant wait, directly or not, until @other has moved? */
static bool waits_for(struct ocs_packing *packing, const struct ocs_tenant *tenant,
		      const struct ocs_tenant *other)
{
	if (!tenant->to.chips)
		return false;
	ocs_for_each_tenant(t, &packing->lots[tenant->to.cube]) {
		packing->work--;
		if (t != tenant && t->from.chips & tenant->to.chips &&
		    (t == other || waits_for(packing, t, other)))
			return true;
	}
	return false;
}

/* The index of the first of the largest form among those that have no place. */
static size_t next_mover(struct ocs_packing *packing)
{
	size_t best = SIZE_MAX;

	for (size_t i = 0; i < packing->n_moving; i++)
		if (!packing->moving[i]->to.chips &&
		    (best == SIZE_MAX || packing->moving[i]->form < packing->moving[best]->form))
			best = i;
	packing->work -= (int64_t)packing->n_moving;
	return best;
}

/* Meshes of one form that leave vacated cubes can trade places, so they take cubes in order. */
static struct ocs_member first_place(const struct search *search, size_t index)
{
	struct ocs_tenant *const *moving = search->packing->moving;

	for (size_t i = index; index < search->n_leaving && i--;)
		if (moving[i]->form == moving[index]->form)
			return moving[i]->to;
	return (struct ocs_member){};
}

static void place_next(struct search *search);

static void try_place(struct search *search, struct ocs_tenant *tenant, struct ocs_member to)
{
	struct ocs_packing *packing = search->packing;
	struct ocs_lot *lot = &packing->lots[to.cube], before = *lot;
	size_t n_moving = packing->n_moving;

	packing->work -= lot->n_tenants;
	tenant->to = to;
	lot->open &= ~to.chips;
	ocs_packing_evict(packing, to);
	if (may_win(search, packing->n_moving) && !waits_for(packing, tenant, tenant))
		place_next(search);
	packing->n_moving = n_moving;
	*lot = before;
	tenant->to.chips = 0;
}

static void try_places(struct search *search, size_t index, bool evicting)
{
	struct ocs_packing *packing = search->packing;
	struct ocs_member first = first_place(search, index);
	struct ocs_tenant *tenant = packing->moving[index];
	const struct ocs_form *form = tenant->form;

	for (uint32_t cube = first.cube; cube < packing->site.snapshot->n_cubes; cube++) {
		const struct ocs_lot *lot = &packing->lots[cube];

		packing->work -= lot->open ? (int64_t)form->n_boxes : 1;
		for (size_t i = 0; lot->open && i < form->n_boxes; i++) {
			uint64_t box = form->boxes[i];

			if (box & ~lot->open || !!(box & lot->staying) != evicting ||
			    (cube == first.cube && box < first.chips))
				continue;
			if (!may_win(search, packing->n_moving + evicting))
				return;
			try_place(search, tenant, (struct ocs_member){ cube, box });
		}
	}
}

static void place_next(struct search *search)
{
	size_t index = next_mover(search->packing);

	if (index == SIZE_MAX) {
		ocs_packing_offer(search->packing, search->cubes, search->n_cubes);
		return;
	}
	try_places(search, index, false);
	if (may_win(search, search->packing->n_moving + 1))
		try_places(search, index, true);
}

/* @count cubes with @moves tenants are chosen; take the rest from candidate @first on. */
static void choose_cubes(struct search *search, size_t count, size_t first, size_t moves)
{
	struct ocs_packing *packing = search->packing;
	size_t left = search->n_cubes - count;

	if (!left) {
		ocs_packing_vacate(packing, search->cubes, count);
		search->n_leaving = packing->n_moving;
		place_next(search);
		return;
	}
	for (size_t i = first; i + left <= packing->n_candidates; i++) {
		packing->work -= (int64_t)left;
		if (!may_win(search, moves + ocs_packing_fewest_moves(packing, i, left)))
			return;
		search->cubes[count] = packing->candidates[i];
		choose_cubes(search, count + 1, i + 1,
			     moves + packing->lots[search->cubes[count]].n_tenants);
	}
}

bool ocs_packing_search(struct ocs_packing *packing, size_t cubes)
{
	struct search search = { .packing = packing, .n_cubes = cubes };

	choose_cubes(&search, 0, 0, 0);
	return packing->work > 0 && !search.too_deep;
}
