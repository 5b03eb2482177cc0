// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * Plans for a pod of any size. Meshes go, largest first, where a create would put
 * them. One that finds no room evicts smaller ones, whose other chips stay unused:
 * so no moves can wait for each other in a circle.
 */
#include "packing.h"
#include "model/random.h"

/* What one call of ocs_mesh_place() costs, in steps. */
#define PLACE_STEPS 200
#define CUBE_STEPS 4
/* Trading cubes stops after this many tries in vain for each candidate. */
#define TRADE_PATIENCE 8

struct guess {
	struct ocs_packing *packing;
	/* The pod as the moves so far leave it. */
	struct ocs_snapshot view;
	struct ocs_site site;
	/* For each form, the tenants that wait for a place. */
	struct ocs_tenant **waiting;
	size_t n_queued;
	/* The candidates; those to vacate come first. */
	uint32_t *cubes;
	/* For the form in hand: the last cube that took one, and what its last eviction cost. */
	uint32_t last;
	uint32_t last_cost;
	bool full;
};

static bool find_room(struct guess *guess, struct ocs_tenant *tenant)
{
	struct ocs_site *site = &guess->site, same = *site;
	size_t count = 0;

	/* The cube that was best is only fuller now, so it is still the best if it has room. */
	same.order = &guess->last;
	same.count = guess->last != OCS_NONE;
	guess->packing->work -= PLACE_STEPS;
	if (same.count && ocs_mesh_place(&same, tenant->form->shape, NULL, &tenant->to))
		return true;

	for (size_t i = 0; i < site->count; i++)
		if (site->allowed[site->order[i]] & ~guess->view.cubes[site->order[i]].used)
			site->order[count++] = site->order[i];
	site->count = count;
	guess->packing->work -= (int64_t)(PLACE_STEPS + CUBE_STEPS * count);
	return ocs_mesh_place(site, tenant->form->shape, NULL, &tenant->to);
}

/* Lower is better: the fewest evicted, then the fewest chips wasted, then the smallest. */
static uint32_t eviction_cost(const struct ocs_lot *lot, uint64_t box, uint32_t size)
{
	uint64_t chips = 0;
	uint32_t count = 0;

	ocs_for_each_tenant(tenant, lot) {
		if (!(tenant->from.chips & box & lot->staying))
			continue;
		if (tenant->form->size >= size)
			return UINT32_MAX;
		chips |= tenant->from.chips;
		count++;
	}
	return count << 16 | ocs_popcount(chips & ~box) << 8 | ocs_popcount(chips);
}

static bool make_room(struct guess *guess, struct ocs_tenant *tenant)
{
	const struct ocs_form *form = tenant->form;
	size_t n_cubes = guess->view.n_cubes, first = guess->last == OCS_NONE ? 0 : guess->last;
	struct ocs_packing *packing = guess->packing;
	uint32_t best = UINT32_MAX;

	/* Evictions get no cheaper, so one that is as cheap as the last will do. */
	for (size_t i = 0; i < n_cubes && best > guess->last_cost; i++) {
		uint32_t cube = (first + i) % n_cubes;
		const struct ocs_lot *lot = &packing->lots[cube];

		for (size_t j = 0; lot->open && j < form->n_boxes; j++) {
			uint32_t cost;

			packing->work--;
			if (form->boxes[j] & ~lot->open)
				continue;
			packing->work -= lot->n_tenants;
			cost = eviction_cost(lot, form->boxes[j], form->size);
			if (cost < best) {
				best = cost;
				tenant->to = (struct ocs_member){ cube, form->boxes[j] };
			}
		}
	}
	guess->last_cost = best;
	if (best == UINT32_MAX)
		return false;
	ocs_packing_evict(packing, tenant->to);
	return true;
}

static void queue_movers(struct guess *guess)
{
	const struct ocs_packing *packing = guess->packing;

	for (; guess->n_queued < packing->n_moving; guess->n_queued++) {
		struct ocs_tenant *tenant = packing->moving[guess->n_queued];
		struct ocs_tenant **list = &guess->waiting[tenant->form - packing->forms];

		tenant->next = *list;
		*list = tenant;
	}
}

static bool settle(struct guess *guess, struct ocs_tenant *tenant)
{
	struct ocs_lot *lot;

	guess->full = guess->full || !find_room(guess, tenant);
	if (guess->full && !make_room(guess, tenant))
		return false;
	guess->last = tenant->to.cube;
	guess->view.cubes[guess->last].used |= tenant->to.chips;
	lot = &guess->packing->lots[guess->last];
	lot->open &= ~(tenant->to.chips | (lot->held & ~lot->staying));
	queue_movers(guess);
	return true;
}

/* Vacate the first @count cubes. Gives up beyond @most_moves. */
static bool pack(struct guess *guess, size_t count, size_t most_moves)
{
	struct ocs_packing *packing = guess->packing;

	ocs_packing_vacate(packing, guess->cubes, count);
	memcpy(guess->view.cubes, packing->site.snapshot->cubes,
	       guess->view.n_cubes * sizeof(*guess->view.cubes));
	for (uint32_t cube = 0; cube < guess->view.n_cubes; cube++) {
		guess->site.allowed[cube] = packing->lots[cube].open;
		guess->site.order[cube] = cube;
	}
	guess->site.count = guess->view.n_cubes;
	memset(guess->waiting, 0, packing->n_forms * sizeof(struct ocs_tenant *));
	guess->n_queued = 0;
	queue_movers(guess);

	for (size_t form = 0; form < packing->n_forms; form++) {
		guess->last = OCS_NONE;
		guess->last_cost = 0;
		guess->full = false;
		for (struct ocs_tenant *t = guess->waiting[form]; t; t = t->next)
			if (packing->n_moving > most_moves || !settle(guess, t))
				return false;
	}
	ocs_packing_offer(packing, guess->cubes, count);
	return true;
}

static bool is_settled(const struct ocs_packing *packing)
{
	return packing->work <= 0 ||
	       (packing->n_vacated == packing->most_cubes &&
		packing->n_moves == ocs_packing_fewest_moves(packing, 0, packing->n_vacated));
}

/* As many of the first cubes as can be packed. */
static void pack_first(struct guess *guess)
{
	size_t low = MAX(guess->packing->n_vacated, 1), high = guess->packing->most_cubes;

	for (size_t count = high; low <= high; count = (low + high) / 2) {
		if (pack(guess, count, SIZE_MAX))
			low = count + 1;
		else
			high = count - 1;
	}
}

static void exchange(uint32_t *cubes, size_t one, size_t other)
{
	uint32_t cube = cubes[one];

	cubes[one] = cubes[other];
	cubes[other] = cube;
}

static void put_best_first(struct guess *guess)
{
	const struct ocs_packing *packing = guess->packing;
	size_t count = packing->n_vacated;

	ocs_packing_vacate(guess->packing, packing->vacated, count);
	memcpy(guess->cubes, packing->vacated, count * sizeof(*guess->cubes));
	for (size_t i = 0; i < packing->n_candidates; i++)
		if (packing->lots[packing->candidates[i]].open)
			guess->cubes[count++] = packing->candidates[i];
}

static void add_cubes(struct guess *guess)
{
	const struct ocs_packing *packing = guess->packing;

	for (size_t i = packing->n_vacated; i < packing->n_candidates; i++) {
		if (packing->n_vacated == packing->most_cubes || packing->work <= 0)
			return;
		exchange(guess->cubes, packing->n_vacated, i);
		pack(guess, packing->n_vacated + 1, SIZE_MAX);
	}
}

static void trade_cubes(struct guess *guess)
{
	const struct ocs_packing *packing = guess->packing;
	size_t count = packing->n_vacated, rest = packing->n_candidates - count;
	size_t patience = count && rest ? TRADE_PATIENCE * packing->n_candidates : 0;
	uint64_t random = 0;

	for (size_t vain = 0; vain < patience && !is_settled(packing); vain++) {
		size_t one = ocs_random(&random, count), other = count + ocs_random(&random, rest);
		size_t before = packing->n_moves;

		exchange(guess->cubes, one, other);
		if (!pack(guess, count, before))
			exchange(guess->cubes, one, other);
		else if (packing->n_moves < before)
			vain = 0;
	}
}

static void make_guesses(struct guess *guess)
{
	/* A cube with few tenants has large ones, and those may have to evict others. */
	static const uint32_t weights[] = { 0, 4, 12, 32, 256 };
	const struct ocs_packing *packing = guess->packing;

	memcpy(guess->cubes, packing->candidates, packing->n_candidates * sizeof(*guess->cubes));
	for (size_t i = 0; i < ARRAY_SIZE(weights) && (!i || !is_settled(packing)); i++) {
		ocs_packing_sort(packing, guess->cubes, weights[i]);
		pack_first(guess);
	}
	put_best_first(guess);
	add_cubes(guess);
	trade_cubes(guess);
}

int ocs_packing_guess(struct ocs_packing *packing, struct ocs_error *error)
{
	struct guess guess = { .packing = packing };
	struct ocs_site site;
	int err;

	if (!ocs_view_init(&guess.view, packing->site.snapshot))
		return ocs_no_memory(error);
	guess.waiting = calloc(packing->n_forms + 1, sizeof(struct ocs_tenant *));
	guess.cubes = calloc(guess.view.n_cubes, sizeof(*guess.cubes));
	err = ocs_site_init(&site, packing->site.snapshot, &(struct ocs_limits){}, error);
	guess.site = site;
	guess.site.snapshot = &guess.view;
	if (!err && (!guess.waiting || !guess.cubes))
		err = ocs_no_memory(error);
	if (!err)
		make_guesses(&guess);
	ocs_site_release(&site);
	free(guess.view.cubes);
	free(guess.waiting);
	free(guess.cubes);
	return err;
}
