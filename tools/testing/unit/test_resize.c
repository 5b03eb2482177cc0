// SPDX-License-Identifier: GPL-2.0-only
#include "support.h"

#include <ocs/resize.h>

#define MAX_PLACES 8
#define FRESH OCS_MAX_CUBES

static const struct ocs_limits anywhere;

/* To "4x4x8", or twisted "4x4x8T". */
static int try_resize(const struct ocs_snapshot *pod, const struct ocs_slice *slice, const char *to,
		      const struct ocs_limits *limits, struct ocs_resize *resize)
{
	uint32_t shape[OCS_AXES];

	assert_int_equal(ocs_parse_shape(ocs_text("%.*s", (int)strcspn(to, "T"), to).text, shape,
					 &last_error),
			 0);
	return ocs_place_resize(pod, slice, shape, strchr(to, 'T'), limits, resize, &last_error);
}

static struct ocs_resize resized(const struct ocs_snapshot *pod, const struct ocs_slice *slice,
				 const char *to, const struct ocs_limits *limits)
{
	struct ocs_resize resize;

	if (try_resize(pod, slice, to, limits, &resize))
		fail_msg("%s: %s", to, last_error.message);
	return resize;
}

static struct ocs_torus torus_of(const struct ocs_pod *pod, const struct ocs_slice *slice)
{
	struct ocs_torus torus;

	assert_int_equal(ocs_torus_fit(&torus, pod->cube_size, pod->cabled, slice->shape,
				       slice->topology == OCS_TOPOLOGY_TWISTED),
			 OCS_FIT_OK);
	return torus;
}

/* Judges an order of cubes for the new shape. The old slice is c0, c1 and so on. */
struct judge {
	const struct ocs_snapshot *pod;
	struct ocs_torus old;
	struct ocs_torus new;
	uint32_t cubes[OCS_MAX_CUBES];
};

static uint32_t circuits_kept(const struct judge *judge)
{
	const uint32_t *size = judge->pod->pod.cube_size;
	uint32_t kept = 0;

	for (uint32_t i = 0; i < judge->new.n_cubes; i++) {
		for (uint32_t j = 0; j < 9 && judge->cubes[i] < judge->old.n_cubes; j++) {
			uint32_t along = judge->new.axes[j / 3];
			uint32_t wired = judge->old.wired & judge->new.wired;

			if (along != judge->old.axes[j % 3] || !(wired >> along & 1))
				continue;
			if (ocs_torus_next(&judge->old, judge->cubes[i], j % 3) ==
			    judge->cubes[ocs_torus_next(&judge->new, i, j / 3)])
				kept += ocs_volume(size) / size[along];
		}
	}
	return kept;
}

/* In this order: cubes kept, those not failed, those not marked, circuits, coordinates. */
static uint64_t score_of(const struct judge *judge)
{
	uint64_t score = (uint64_t)circuits_kept(judge) << 8;

	for (uint32_t i = 0; i < judge->new.n_cubes; i++) {
		uint32_t was[OCS_AXES], is[OCS_AXES];
		const struct ocs_cube *cube;

		if (judge->cubes[i] >= judge->old.n_cubes)
			continue;
		cube = &judge->pod->cubes[judge->cubes[i]];
		ocs_position(judge->old.grid, judge->cubes[i], was);
		ocs_position(judge->new.grid, i, is);
		score += BIT64(48) + BIT64(40) * !cube->failed +
			 BIT64(32) * !(cube->failed | cube->drained) + !memcmp(was, is, sizeof(is));
	}
	return score;
}

static uint64_t best_score(struct judge *judge, uint32_t place, uint32_t left, int fresh)
{
	uint64_t best = 0;

	if (place == judge->new.n_cubes)
		return score_of(judge);
	judge->cubes[place] = FRESH;
	if (fresh > 0)
		best = best_score(judge, place + 1, left, fresh - 1);
	for (uint32_t rest = left; rest; rest &= rest - 1) {
		uint64_t score;

		judge->cubes[place] = ocs_lowest(rest);
		score = best_score(judge, place + 1, left & ~(1U << ocs_lowest(rest)), fresh);
		best = MAX(best, score);
	}
	return best;
}

/* The members must be distinct, allowed, and its own or free. */
static void judge_init(struct judge *judge, const struct ocs_snapshot *pod,
		       const struct ocs_slice *before, const struct ocs_slice *after,
		       uint32_t avoided)
{
	bool seen[OCS_MAX_CUBES] = {};

	*judge = (struct judge){ pod, torus_of(&pod->pod, before), torus_of(&pod->pod, after), {} };
	assert_int_equal(after->n_members, judge->new.n_cubes);
	assert_memory_equal(after->axes, judge->new.axes, sizeof(after->axes));
	for (uint32_t i = 0; i < after->n_members; i++) {
		uint32_t cube = after->members[i].cube;

		assert_true(!seen[cube] && cube != avoided);
		assert_true(cube < before->n_members || !pod->cubes[cube].failed);
		assert_int_equal(after->members[i].chips, ocs_all_chips(pod->pod.cube_size));
		seen[cube] = true;
		judge->cubes[i] = cube;
	}
}

static void compare_with_brute_force(const char *preset, const char *const *shapes, size_t count,
				     int rounds)
{
	struct ocs_snapshot *pod = make_pod(preset, 2 * MAX_PLACES + 1);
	static struct judge judge;
	uint64_t seed = 5;

	for (int round = 0; round < rounds; round++) {
		const char *from = shapes[roll(&seed, count)], *to = shapes[roll(&seed, count)];
		struct ocs_member avoid = { roll(&seed, 2 * MAX_PLACES), 1 };
		struct ocs_slice before = take_room(pod, from);
		uint32_t left = ((1U << before.n_members) - 1) & ~(1U << avoid.cube);
		struct ocs_resize resize;
		uint64_t score;

		for (uint32_t i = 0; i < before.n_members && round % 2; i++) {
			pod->cubes[i].failed = !roll(&seed, 5);
			pod->cubes[i].drained = !roll(&seed, 5);
		}
		resize = resized(pod, &before, to,
				 &(struct ocs_limits){ .avoid = &avoid, .n_avoid = 1 });
		judge_init(&judge, pod, &before, &resize.slice, avoid.cube);
		score = score_of(&judge);
		if (score !=
		    best_score(&judge, 0, left, (int)judge.new.n_cubes - (int)ocs_popcount(left)))
			fail_msg("round %d: %s to %s is not the best", round, from, to);
		assert_true(resize.exact);
		for (uint32_t i = 0; i < before.n_members; i++)
			pod->cubes[i] = pod->cubes[pod->n_cubes - 1];
		free(resize.slice.members);
		free(before.members);
	}
	ocs_snapshot_free(pod);
}

static void small_tori_equal_brute_force(void **state)
{
	static const char *const solid[] = { "4x4x4",  "4x4x8",	 "4x4x8T", "8x4x4T", "4x8x4",
					     "4x4x12", "4x8x8",	 "4x8x8T", "8x8x4T", "4x4x16",
					     "4x4x20", "4x8x12", "12x4x8", "4x24x4", "8x8x8" };
	static const char *const flat[] = { "4x4",  "4x8",   "4x8T", "8x4T",   "8x8",
					    "4x12", "8x1x4", "8x12", "1x12x8", "4x20" };
	static const char *const single[] = { "2", "3", "1x5", "2x2", "2x3", "3x2", "2x1x3", "6" };

	compare_with_brute_force("tpu-v4", solid, ARRAY_SIZE(solid), 150);
	compare_with_brute_force("2d", flat, ARRAY_SIZE(flat), 80);
	compare_with_brute_force("lab", single, ARRAY_SIZE(single), 60);
}

static bool has_circuit(const struct ocs_circuit *circuits, size_t count, uint32_t sw,
			const uint32_t *port)
{
	for (size_t i = 0; i < count; i++)
		if (circuits[i].switch_id == sw &&
		    !memcmp(circuits[i].port, port, 2 * sizeof(*port)))
			return true;
	return false;
}

static void check_circuits(const char *preset, const char *from, const char *to)
{
	struct ocs_snapshot *pod = make_pod(preset, 12);
	struct ocs_slice before = take_room(pod, from);
	struct ocs_resize resize = resized(pod, &before, to, &anywhere);
	size_t count, n_old, n_new, n_kept = 0;
	struct ocs_rewiring *list;
	struct ocs_circuit *new;

	wire_torus(pod, &before);
	n_old = pod->n_circuits;
	wire_torus(pod, &resize.slice);
	n_new = pod->n_circuits - n_old;
	new = pod->circuits + n_old;
	for (size_t i = 0; i < n_new; i++)
		n_kept += has_circuit(pod->circuits, n_old, new[i].switch_id, new[i].port);
	assert_int_equal(ocs_resize_circuits(pod, &before, &resize.slice, &list, &count,
					     &last_error),
			 0);
	assert_int_equal(count, n_old + n_new - 2 * n_kept);
	for (const struct ocs_rewiring *c = list; c < list + count; c++) {
		assert_int_equal(has_circuit(new, n_new, c->switch_id, c->port), c->made);
		assert_int_equal(has_circuit(pod->circuits, n_old, c->switch_id, c->port),
				 !c->made);
	}
	free(list);
	free(resize.slice.members);
	free(before.members);
	ocs_snapshot_free(pod);
}

static void the_listed_circuits_are_the_difference(void **state)
{
	check_circuits("tpu-v4", "4x4x8", "4x4x8T");
	check_circuits("tpu-v4", "4x8x8T", "8x8x8");
	check_circuits("2d", "8x12", "8x1x4");
	check_circuits("lab", "2x3", "3x4");
}

static void large_tori_lose_only_the_cuts(void **state)
{
	/* The faces that must break, worked out from where the blocks are cut. */
	static const struct {
		const char *from, *to;
		uint32_t failed, broken;
	} cases[] = {
		{ "16x16x24", "16x16x28", OCS_NONE, 16 },
		{ "16x16x24", "20x16x24", OCS_NONE, 24 },
		{ "16x16x32", "16x16x32T", OCS_NONE, 2 * 32 },
		{ "16x16x16", "8x16x32", OCS_NONE, 2 * 16 + 16 },
		{ "16x16x24", "16x16x20", 37, 3 * 16 + 16 },
		{ "16x24x24", "16x24x20", 0, 3 * 24 + 24 },
	};
	static struct judge judge;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct ocs_snapshot *pod = make_pod("ironwood", 0);
		struct ocs_slice before = take_room(pod, cases[i].from);
		struct ocs_resize resize;

		if (cases[i].failed != OCS_NONE)
			pod->cubes[cases[i].failed].failed = 1;
		resize = resized(pod, &before, cases[i].to, &anywhere);
		judge_init(&judge, pod, &before, &resize.slice, cases[i].failed);
		assert_int_equal(circuits_kept(&judge),
				 16 * (3 * before.n_members - cases[i].broken));
		assert_true(resize.exact);
		free(resize.slice.members);
		free(before.members);
		ocs_snapshot_free(pod);
	}
}

static void assert_goes_to(struct ocs_snapshot *pod, const struct ocs_slice *slice, const char *to,
			   uint32_t cube, uint32_t chips_kept)
{
	struct ocs_resize resize = resized(pod, slice, to, &anywhere);
	const struct ocs_member *first = resize.slice.members;
	uint64_t own = 0;

	for (uint32_t i = 0; i < slice->n_members; i++)
		own |= slice->members[i].cube == cube ? slice->members[i].chips : 0;
	assert_int_equal(first->cube, cube);
	assert_int_equal(ocs_popcount(first->chips & own), chips_kept);
	assert_int_equal(ocs_popcount(first->chips) * resize.slice.n_members, resize.slice.n_chips);
	assert_false(first->chips & ((pod->cubes[cube].used & ~own) | pod->cubes[cube].failed));
	free(resize.slice.members);
}

static void meshes_keep_their_chips_where_they_can(void **state)
{
	struct ocs_snapshot *pod = make_pod("tpu-v4", 6);
	struct ocs_slice torus = take_room(pod, "4x4x8"), mesh = take_room(pod, "2x2x2");

	assert_goes_to(pod, &torus, "2x2x4", 0, 16);
	pod->cubes[0].failed = BIT64(63);
	assert_goes_to(pod, &torus, "2x2x4", 1, 16);
	pod->cubes[0].failed = 0;

	assert_goes_to(pod, &mesh, "2x4x4", 2, 8);
	assert_goes_to(pod, &mesh, "2x2x1", 2, 4);
	assert_goes_to(pod, &mesh, "4x4x8", 2, 8);
	pod->cubes[2].failed = 1;
	assert_goes_to(pod, &mesh, "2x2x1", 2, 4);
	assert_goes_to(pod, &mesh, "4x4x4", 3, 0);
	pod->cubes[2].failed = 0;
	pod->cubes[2].used = UINT64_MAX;
	assert_goes_to(pod, &mesh, "2x2x4", 3, 0);
	assert_goes_to(pod, &mesh, "4x4x4", 3, 0);
	free(torus.members);
	free(mesh.members);
	ocs_snapshot_free(pod);
}

static void refusals_say_why(void **state)
{
	struct ocs_snapshot *pod = make_pod("tpu-v4", 6);
	struct ocs_slice slice = take_room(pod, "4x4x8");
	struct ocs_resize resize;

	pod->cubes[4].failed = 1;
	assert_int_equal(try_resize(pod, &slice, "4x8x12", &anywhere, &resize), -ENOSPC);
	assert_says("no room for the 4 new cubes that s needs for 4x8x12: 3 cubes are free");
	assert_says("4x8x8 (256 chips) would fit now");
	assert_int_equal(try_resize(pod, &slice, "8x8x8", &anywhere, &resize), -EINVAL);
	assert_says("can never fit");
	assert_int_equal(try_resize(pod, &slice, "4x4x12",
				    &(struct ocs_limits){ .on = slice.members, .n_on = 2 },
				    &resize),
			 -EINVAL);
	assert_says("it needs 3 whole cabled cubes, and may use 2");
	slice.topology = OCS_TOPOLOGY_GRAPH;
	assert_int_equal(try_resize(pod, &slice, "4x4x8", &anywhere, &resize), -EINVAL);
	assert_says("is a graph");
	assert_null(resize.slice.members);
	free(slice.members);
	ocs_snapshot_free(pod);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(small_tori_equal_brute_force),
		cmocka_unit_test(the_listed_circuits_are_the_difference),
		cmocka_unit_test(large_tori_lose_only_the_cuts),
		cmocka_unit_test(meshes_keep_their_chips_where_they_can),
		cmocka_unit_test(refusals_say_why),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
