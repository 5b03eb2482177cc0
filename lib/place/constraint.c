// SPDX-License-Identifier: LGPL-2.1-or-later
/* Holding back spare cubes, and finding which constraints are to blame for a refusal. */
#include <ocs/constraint.h>

#include "internal.h"

/* Sets of constraints are masks of these. */
enum {
	ON = 1,
	AVOID = 2,
	SPARES = 4,
	N_SETS = 8,
};

static const char *const names[N_SETS] = {
	[0] = "none",
	[ON] = "on",
	[AVOID] = "avoid",
	[SPARES] = "spares",
	[ON | AVOID] = "on and avoid",
	[ON | SPARES] = "on and spares",
	[AVOID | SPARES] = "avoid and spares",
	[ON | AVOID | SPARES] = "on, avoid and spares",
};

#define ocs_for_each_constraint(it, set) \
	for (unsigned int left = (set), (it); ((it) = left & -left); left -= (it))

struct outcome {
	int err;
	struct ocs_error error;
};

static unsigned int set_of(bool on, bool avoid, bool spares)
{
	return on * ON | avoid * AVOID | spares * SPARES;
}

static unsigned int given(const struct ocs_constrained *placement)
{
	return set_of(placement->limits.n_on, placement->limits.n_avoid, placement->spares);
}

void ocs_rulings_open(struct ocs_rulings *rulings, bool on, bool avoid, bool spares)
{
	rulings->count = 0;
	ocs_for_each_constraint(one, set_of(on, avoid, spares))
		rulings->list[rulings->count++] =
			ocs_ruling(names[one], OCS_NOT_KNOWN,
				   "the request was refused before it was placed");
}

static void spread(const struct ocs_member *members, size_t count, uint64_t *by_cube)
{
	for (size_t i = 0; i < count; i++)
		if (members[i].cube < OCS_MAX_CUBES)
			by_cube[members[i].cube] |= members[i].chips;
}

static uint32_t count_chips_in(const struct ocs_slice *slice, const struct ocs_member *list,
			       size_t count)
{
	uint64_t named[OCS_MAX_CUBES] = {};
	uint32_t chips = 0;

	spread(list, count, named);
	for (uint32_t i = 0; i < slice->n_members; i++)
		chips += ocs_popcount(slice->members[i].chips & named[slice->members[i].cube]);
	return chips;
}

/* The cubes that could stand in for any member of a torus, once @slice has its chips. */
static uint32_t count_spares(const struct ocs_constrained *placement, const struct ocs_slice *slice)
{
	const struct ocs_snapshot *snapshot = placement->snapshot;
	uint64_t had[OCS_MAX_CUBES] = {}, has[OCS_MAX_CUBES] = {};
	uint64_t all = ocs_all_chips(snapshot->pod.cube_size);
	struct ocs_cube cube;
	const struct ocs_snapshot one = { .pod = snapshot->pod, .cubes = &cube, .n_cubes = 1 };
	const struct ocs_site site = { .snapshot = &one,
				       .wired = snapshot->pod.cabled,
				       .allowed = &all };
	uint32_t count = 0;

	if (placement->before)
		spread(placement->before->members, placement->before->n_members, had);
	spread(slice->members, slice->n_members, has);
	for (size_t i = 0; i < snapshot->n_cubes; i++) {
		cube = snapshot->cubes[i];
		cube.used = (cube.used & ~had[i]) | has[i];
		count += !ocs_site_obstacle(&site, 0);
	}
	return count;
}

static struct ocs_ruling judge_one(const struct ocs_constrained *placement,
				   const struct ocs_slice *slice, unsigned int one)
{
	const struct ocs_limits *limits = &placement->limits;
	uint32_t count;

	if (one == SPARES) {
		count = count_spares(placement, slice);
		return ocs_ruling(names[one], count >= placement->spares ? OCS_MET : OCS_NOT_MET,
				  "it leaves %u whole healthy cube%s free, and %u must be", count,
				  ocs_plural(count), placement->spares);
	}
	if (one == ON) {
		count = count_chips_in(slice, limits->on, limits->n_on);
		return ocs_ruling(names[one], count == slice->n_chips ? OCS_MET : OCS_NOT_MET,
				  "what is named holds %u of its %u chip%s", count, slice->n_chips,
				  ocs_plural(slice->n_chips));
	}
	count = count_chips_in(slice, limits->avoid, limits->n_avoid);
	if (!count)
		return ocs_ruling(names[one], OCS_MET, "it has none of the chips that are named");
	return ocs_ruling(names[one], OCS_NOT_MET, "it has %u of the chips that are named", count);
}

void ocs_judge_members(const struct ocs_constrained *placement, const struct ocs_slice *slice,
		       struct ocs_rulings *rulings)
{
	rulings->count = 0;
	ocs_for_each_constraint(one, given(placement))
		rulings->list[rulings->count++] = judge_one(placement, slice, one);
}

static int hold_spares(const struct ocs_constrained *placement, const struct ocs_slice *slice,
		       struct ocs_error *error)
{
	const struct ocs_pod *pod = &placement->snapshot->pod;
	uint32_t left, most;

	if (!placement->spares)
		return 0;
	most = pod->n_cubes - howmany(slice->n_chips, ocs_chips_a_cube(pod));
	if (placement->spares > most)
		return ocs_fail(error, -EINVAL,
				"beside %u chip%s, pod %s can never have more than %u spare cube%s",
				slice->n_chips, ocs_plural(slice->n_chips), pod->name, most,
				ocs_plural(most));
	left = count_spares(placement, slice);
	if (left >= placement->spares)
		return 0;
	return ocs_fail(error, -ENOSPC,
			"no room for %u chip%s and %u spare cube%s: %u whole healthy cube%s would be free",
			slice->n_chips, ocs_plural(slice->n_chips), placement->spares,
			ocs_plural(placement->spares), left, ocs_plural(left));
}

/* Fills in the outcomes of @set, which is limits alone, without and with the spares. */
static void try_limits(const struct ocs_constrained *placement, unsigned int set,
		       struct outcome *outcomes)
{
	struct outcome *plain = &outcomes[set], *spared = &outcomes[set | SPARES];
	struct ocs_limits limits = placement->limits;
	struct ocs_slice slice = {};

	limits.n_on = set & ON ? limits.n_on : 0;
	limits.n_avoid = set & AVOID ? limits.n_avoid : 0;
	plain->err = placement->place(placement, &limits, &slice, &plain->error);
	*spared = *plain;
	if (!plain->err)
		spared->err = hold_spares(placement, &slice, &spared->error);
	free(slice.members);
}

static bool is_least_to_fail(const struct outcome *outcomes, unsigned int set)
{
	for (unsigned int part = 0; part < set; part++)
		if (!(part & ~set) && outcomes[part].err)
			return false;
	return outcomes[set].err;
}

/* There is a placement with no constraints. */
static struct ocs_ruling blame(const struct outcome *outcomes, unsigned int all, unsigned int one)
{
	const char *name = names[one];

	if (outcomes[one].err)
		return ocs_ruling(name, OCS_NOT_MET, "%s", outcomes[one].error.message);
	for (unsigned int set = one + 1; set <= all; set++)
		if (set & one && !(set & ~all) && is_least_to_fail(outcomes, set))
			return ocs_ruling(name, OCS_NOT_MET,
					  "it can be met alone, but not together with %s",
					  names[set & ~one]);
	return ocs_ruling(name, OCS_MET, "it can be met, and is no cause of the refusal");
}

/* There is none, so only what holds wherever the slice goes is known. */
static struct ocs_ruling doubt(const struct ocs_constrained *placement,
			       const struct outcome *outcomes, unsigned int one)
{
	if (outcomes->err != -ENOSPC)
		return ocs_ruling(names[one], OCS_NOT_KNOWN,
				  "it cannot be placed even with no constraint");
	if (outcomes[one].err == -EINVAL)
		return ocs_ruling(names[one], OCS_NOT_MET, "%s", outcomes[one].error.message);
	if (one == SPARES) {
		uint32_t most = count_spares(placement, &(struct ocs_slice){});

		if (most < placement->spares)
			return ocs_ruling(names[one], OCS_NOT_MET,
					  "even without it %u whole healthy cube%s free, and %u must be",
					  most, most == 1 ? " is" : "s are", placement->spares);
	}
	return ocs_ruling(names[one], OCS_NOT_KNOWN, "there is no room even with no constraint");
}

static void judge_refusal(const struct ocs_constrained *placement, struct ocs_rulings *rulings)
{
	unsigned int all = given(placement);
	struct outcome outcomes[N_SETS] = {};

	for (unsigned int set = 0; set < SPARES; set++)
		if (!(set & ~all))
			try_limits(placement, set, outcomes);
	rulings->count = 0;
	ocs_for_each_constraint(one, all)
		rulings->list[rulings->count++] = outcomes->err ? doubt(placement, outcomes, one)
								: blame(outcomes, all, one);
}

int ocs_constrain(const struct ocs_constrained *placement, int err, const struct ocs_slice *slice,
		  struct ocs_rulings *rulings, struct ocs_error *error)
{
	err = err ?: hold_spares(placement, slice, error);
	if (!err)
		ocs_judge_members(placement, slice, rulings);
	else if (given(placement) && (err == -ENOSPC || err == -EINVAL))
		judge_refusal(placement, rulings);
	return err;
}
