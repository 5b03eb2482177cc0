// SPDX-License-Identifier: LGPL-2.1-or-later
/* From the searches to a list of moves, and whether that list still holds. */
#include "packing.h"
#include "model/random.h"

/* For each of three stages. All together take about a tenth of a second. */
#define DEFAULT_EFFORT 20000000

/* Returns the fewest moves that are proven to be needed. */
static size_t improve(struct ocs_packing *packing, int64_t effort)
{
	size_t fewest;

	packing->work = effort;
	while (packing->n_vacated < packing->most_cubes) {
		size_t cubes = packing->n_vacated + 1;
		bool complete = ocs_packing_search(packing, cubes);

		if (packing->n_vacated < cubes && complete)
			packing->most_cubes = packing->n_vacated;
		if (packing->n_vacated < cubes)
			break;
	}
	packing->work = effort;
	fewest = ocs_packing_fewest_moves(packing, 0, packing->n_vacated);
	if (packing->n_moves > fewest && ocs_packing_search(packing, packing->n_vacated))
		return packing->n_moves;
	return fewest;
}

/* Those in its way go first. */
static void list_move(struct ocs_packing *packing, struct ocs_tenant *tenant,
		      struct ocs_defrag *plan)
{
	const struct ocs_member to = tenant->best;

	if (!to.chips)
		return;
	tenant->best.chips = 0;
	ocs_for_each_tenant(other, &packing->lots[to.cube])
		if (other->from.chips & to.chips)
			list_move(packing, other, plan);
	plan->moves[plan->n_moves++] =
		(struct ocs_relocation){ tenant->slice, { .from = tenant->from, .to = to } };
}

static uint32_t id_of(const struct ocs_defrag *plan)
{
	uint64_t hash = 0;

	for (const struct ocs_relocation *r = plan->moves; r < plan->moves + plan->n_moves; r++) {
		hash = ocs_hash(hash + ((uint64_t)r->slice->id << 32 | r->move.to.cube));
		hash = ocs_hash(hash + r->move.to.chips);
	}
	return hash % UINT32_MAX + 1;
}

static int write_plan(struct ocs_packing *packing, struct ocs_defrag *plan, struct ocs_error *error)
{
	plan->moves = calloc(packing->n_moves + 1, sizeof(*plan->moves));
	plan->cubes = calloc(packing->n_vacated + 1, sizeof(*plan->cubes));
	if (!plan->moves || !plan->cubes)
		return ocs_no_memory(error);
	plan->n_moves = 0;
	ocs_packing_vacate(packing, packing->vacated, packing->n_vacated);
	for (size_t i = 0; i < packing->n_candidates; i++) {
		const struct ocs_lot *lot = &packing->lots[packing->candidates[i]];

		if (lot->open)
			continue;
		plan->cubes[plan->n_cubes++] = packing->candidates[i];
		ocs_for_each_tenant(tenant, lot)
			list_move(packing, tenant, plan);
	}
	plan->most_cubes = packing->most_cubes;
	plan->id = id_of(plan);
	return 0;
}

static int too_few(const struct ocs_defrag *plan, uint32_t wanted, struct ocs_error *error)
{
	ocs_error_set(error, "%s %u cube%s",
		      plan->most_cubes < wanted ? "no moves of meshes free"
						: "a bounded search found no moves that free",
		      wanted, ocs_plural(wanted));
	if (plan->n_cubes)
		ocs_error_add(error, "\n  %zu could be freed with %zu move%s", plan->n_cubes,
			      plan->n_moves, ocs_plural(plan->n_moves));
	return -ENOSPC;
}

int ocs_defrag_plan(const struct ocs_snapshot *snapshot, const struct ocs_defrag_goal *goal,
		    struct ocs_defrag *plan, struct ocs_error *error)
{
	int64_t effort = (int64_t)MIN(goal->effort ?: DEFAULT_EFFORT, INT64_MAX);
	struct ocs_packing packing;
	int err;

	*plan = (struct ocs_defrag){};
	if (goal->cubes > snapshot->n_cubes)
		return ocs_fail(error, -EINVAL, "pod %s has only %zu cube%s", snapshot->pod.name,
				snapshot->n_cubes, ocs_plural(snapshot->n_cubes));
	err = ocs_packing_init(&packing, snapshot, &goal->limits, error);
	if (!err) {
		packing.most_cubes = ocs_packing_most_cubes(&packing);
		packing.most_cubes = MIN(packing.most_cubes, goal->cubes ?: SIZE_MAX);
		packing.work = effort;
		err = ocs_packing_guess(&packing, error);
	}
	if (!err) {
		plan->fewest_moves = improve(&packing, effort);
		err = write_plan(&packing, plan, error);
	}
	ocs_packing_release(&packing);
	return !err && plan->n_cubes < goal->cubes ? too_few(plan, goal->cubes, error) : err;
}

void ocs_defrag_release(struct ocs_defrag *plan)
{
	free(plan->moves);
	free(plan->cubes);
	*plan = (struct ocs_defrag){};
}

/* Plays the moves on the cubes of @site. */
static int rehearse(const struct ocs_site *site, const struct ocs_defrag *plan, size_t done,
		    struct ocs_error *error)
{
	bool left_before[OCS_MAX_CUBES] = {}, left_now[OCS_MAX_CUBES] = {};
	struct ocs_cube *cubes = site->snapshot->cubes;

	for (size_t i = 0; i < plan->n_moves; i++) {
		const struct ocs_move *move = &plan->moves[i].move;
		const char *name = plan->moves[i].slice->name;
		uint32_t from = move->from.cube, to = move->to.cube;

		left_before[from] = true;
		if (i < done)
			continue;
		if (MAX(from, to) >= site->snapshot->n_cubes ||
		    move->from.chips & ~cubes[from].used)
			return ocs_fail(error, -ESTALE, "%s has left c%u", name, from);
		if (move->to.chips & ~ocs_site_free_chips(site, to, &move->from))
			return ocs_fail(error, -ESTALE, "the place for %s in c%u is no longer free",
					name, to);
		if (!left_before[to] && ocs_cube_wear(&cubes[to]) >= OCS_WEAR_WHOLE)
			return ocs_fail(error, -ESTALE, "c%u has come free, and %s would split it",
					to, name);
		cubes[from].used &= ~move->from.chips;
		cubes[to].used |= move->to.chips;
		left_now[from] = true;
	}
	/* A cube that is done with may have a new slice already: that is what it was freed for. */
	for (size_t i = 0; i < plan->n_cubes; i++)
		if (left_now[plan->cubes[i]] && ocs_site_obstacle(site, plan->cubes[i]))
			return ocs_fail(error, -ESTALE, "c%u would no longer come free",
					plan->cubes[i]);
	return 0;
}

int ocs_defrag_check(const struct ocs_snapshot *now, const struct ocs_defrag *plan, size_t done,
		     struct ocs_error *error)
{
	struct ocs_snapshot view;
	struct ocs_site site;
	int err;

	if (!ocs_view_init(&view, now))
		return ocs_no_memory(error);
	err = ocs_site_init(&site, &view, &(struct ocs_limits){}, error);
	site.wired = now->pod.cabled;
	err = err ?: rehearse(&site, plan, done, error);
	ocs_site_release(&site);
	free(view.cubes);
	return err;
}
