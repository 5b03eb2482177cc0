// SPDX-License-Identifier: LGPL-2.1-or-later
/* Who may move and where to, and the state that both searches keep. */
#include "packing.h"

static void sort_sides(const uint32_t *shape, uint32_t *sides)
{
	sides[0] = MIN(shape[0], MIN(shape[1], shape[2]));
	sides[2] = MAX(shape[0], MAX(shape[1], shape[2]));
	sides[1] = shape[0] + shape[1] + shape[2] - sides[0] - sides[2];
}

static const struct ocs_form *find_form(const struct ocs_packing *packing, const uint32_t *shape)
{
	uint32_t sides[OCS_AXES];

	sort_sides(shape, sides);
	for (size_t i = 0; i < packing->n_forms; i++)
		if (!memcmp(packing->forms[i].shape, sides, sizeof(sides)))
			return &packing->forms[i];
	return NULL;
}

static bool add_form(struct ocs_packing *packing, const uint32_t *shape)
{
	struct ocs_form *form = OCS_PUSH(packing->forms, packing->n_forms);

	if (!form)
		return false;
	for (; form > packing->forms && form[-1].size < ocs_volume(shape); form--)
		*form = form[-1];
	sort_sides(shape, form->shape);
	form->size = ocs_volume(shape);
	form->n_boxes = ocs_mesh_boxes(&packing->site.snapshot->pod, form->shape, form->boxes);
	return true;
}

/* A mesh that enters a cube with a leftover circuit bars another cube, so those are left alone. */
static bool is_in_play(const struct ocs_cube *cube)
{
	return !(cube->hold & ~OCS_HOLD_PORT) &&
	       (cube->used || ocs_cube_wear(cube) == OCS_WEAR_DAMAGED);
}

static bool may_move(const struct ocs_site *site, const struct ocs_slice *slice)
{
	const struct ocs_member *member = slice->members;

	return slice->topology == OCS_TOPOLOGY_MESH && slice->state == OCS_SLICE_STATE_ACTIVE &&
	       !slice->transaction && !strcmp(slice->pod, site->snapshot->pod.name) &&
	       member->cube < site->snapshot->n_cubes &&
	       is_in_play(&site->snapshot->cubes[member->cube]) &&
	       !(member->chips &
		 ~(site->allowed[member->cube] & site->snapshot->cubes[member->cube].used));
}

static bool list_tenants(struct ocs_packing *packing)
{
	const struct ocs_snapshot *snapshot = packing->site.snapshot;
	const struct ocs_slice *end = snapshot->slices + snapshot->n_slices;

	for (const struct ocs_slice *s = snapshot->slices; s < end; s++) {
		if (!may_move(&packing->site, s))
			continue;
		packing->lots[s->members->cube].n_tenants++;
		if (!find_form(packing, s->shape) && !add_form(packing, s->shape))
			return false;
	}
	for (struct ocs_lot *lot = packing->lots; lot < packing->lots + snapshot->n_cubes; lot++) {
		lot->tenants = packing->tenants + packing->n_tenants;
		packing->n_tenants += lot->n_tenants;
		lot->n_tenants = 0;
	}
	for (const struct ocs_slice *s = snapshot->slices; s < end; s++) {
		struct ocs_lot *lot;

		if (!may_move(&packing->site, s))
			continue;
		lot = &packing->lots[s->members->cube];
		lot->held |= s->members->chips;
		lot->tenants[lot->n_tenants++] =
			(struct ocs_tenant){ .slice = s,
					     .form = find_form(packing, s->shape),
					     .from = *s->members };
	}
	return true;
}

static void survey_lots(struct ocs_packing *packing)
{
	const struct ocs_snapshot *snapshot = packing->site.snapshot;

	for (uint32_t i = 0; i < snapshot->n_cubes; i++) {
		const struct ocs_cube *cube = &snapshot->cubes[i];
		struct ocs_lot *lot = &packing->lots[i];

		if (is_in_play(cube))
			lot->room = ocs_site_free_chips(&packing->site, i,
							&(struct ocs_member){ i, lot->held });
		if (lot->room == ocs_all_chips(snapshot->pod.cube_size) && !cube->hold &&
		    cube->cabled == snapshot->pod.cabled)
			packing->candidates[packing->n_candidates++] = i;
	}
	ocs_packing_sort(packing, packing->candidates, 0);
}

int ocs_packing_init(struct ocs_packing *packing, const struct ocs_snapshot *snapshot,
		     const struct ocs_limits *limits, struct ocs_error *error)
{
	int err;

	*packing = (struct ocs_packing){};
	if (snapshot->n_slices && !snapshot->slices->members)
		return ocs_fail(error, -EINVAL, "the snapshot lacks the members of its slices");
	err = ocs_site_init(&packing->site, snapshot, limits, error);
	if (err)
		return err;
	ocs_site_avoid(&packing->site, limits);
	packing->lots = calloc(snapshot->n_cubes, sizeof(*packing->lots));
	packing->candidates = calloc(snapshot->n_cubes, sizeof(*packing->candidates));
	packing->vacated = calloc(snapshot->n_cubes, sizeof(*packing->vacated));
	packing->tenants = calloc(snapshot->n_slices + 1, sizeof(*packing->tenants));
	packing->moving = calloc(snapshot->n_slices + 1, sizeof(struct ocs_tenant *));
	if (!packing->lots || !packing->candidates || !packing->vacated || !packing->tenants ||
	    !packing->moving || !list_tenants(packing))
		return ocs_no_memory(error);
	survey_lots(packing);
	return 0;
}

void ocs_packing_release(struct ocs_packing *packing)
{
	ocs_site_release(&packing->site);
	free(packing->forms);
	free(packing->tenants);
	free(packing->lots);
	free(packing->candidates);
	free(packing->moving);
	free(packing->vacated);
}

struct order {
	const struct ocs_lot *lots;
	uint32_t weight;
};

static int compare_lots(const void *left, const void *right, void *data)
{
	const uint32_t one = *(const uint32_t *)left, other = *(const uint32_t *)right;
	const struct order *order = data;
	int tenants = (int)order->lots[one].n_tenants - (int)order->lots[other].n_tenants;
	int chips = (int)ocs_popcount(order->lots[one].held) -
		    (int)ocs_popcount(order->lots[other].held);
	int cost = OCS_MAX_CUBE_CHIPS * tenants + (int)order->weight * chips;

	/* Among equals the higher cube is freed, as placement fills the lower ones. */
	return cost ?: chips ?: (int)other - (int)one;
}

void ocs_packing_sort(const struct ocs_packing *packing, uint32_t *cubes, uint32_t weight)
{
	struct order order = { packing->lots, weight };

	qsort_r(cubes, packing->n_candidates, sizeof(*cubes), compare_lots, &order);
}

void ocs_packing_evict(struct ocs_packing *packing, struct ocs_member to)
{
	struct ocs_lot *lot = &packing->lots[to.cube];

	ocs_for_each_tenant(tenant, lot) {
		if (!(tenant->from.chips & to.chips & lot->staying))
			continue;
		lot->staying &= ~tenant->from.chips;
		packing->moving[packing->n_moving++] = tenant;
	}
}

void ocs_packing_vacate(struct ocs_packing *packing, const uint32_t *cubes, size_t count)
{
	size_t n_cubes = packing->site.snapshot->n_cubes;

	while (packing->n_moving)
		packing->moving[--packing->n_moving]->to.chips = 0;
	for (struct ocs_lot *lot = packing->lots; lot < packing->lots + n_cubes; lot++) {
		lot->staying = lot->held;
		lot->open = lot->room;
	}
	for (size_t i = 0; i < count; i++) {
		ocs_packing_evict(packing, (struct ocs_member){ cubes[i], UINT64_MAX });
		packing->lots[cubes[i]].open = 0;
	}
	packing->work -= (int64_t)(n_cubes + packing->n_moving);
}

void ocs_packing_offer(struct ocs_packing *packing, const uint32_t *cubes, size_t count)
{
	if (count < packing->n_vacated ||
	    (count == packing->n_vacated && packing->n_moving > packing->n_moves))
		return;
	for (size_t i = 0; i < packing->n_tenants; i++)
		packing->tenants[i].best = packing->tenants[i].to;
	memcpy(packing->vacated, cubes, count * sizeof(*cubes));
	packing->n_vacated = count;
	packing->n_moves = packing->n_moving;
	packing->work -= (int64_t)packing->n_tenants;
}
