// SPDX-License-Identifier: GPL-2.0-only
#include "support.h"

#include "crowd.h"

#define MAX_MESHES 6
#define MAX_CUBES 4

static struct ocs_defrag plan_for(const struct ocs_snapshot *pod, struct ocs_defrag_goal goal)
{
	struct ocs_defrag plan;

	if (ocs_defrag_plan(pod, &goal, &plan, &last_error))
		fail_msg("%s", last_error.message);
	return plan;
}

static bool is_whole(const struct ocs_cube *cube)
{
	return !(cube->used | cube->failed | cube->drained | cube->hold);
}

/* Make the moves one by one, as the kernel would judge them. */
static void play(const struct ocs_snapshot *pod, const struct ocs_defrag *plan)
{
	struct ocs_cube *cubes = calloc(pod->n_cubes, sizeof(*cubes));
	bool *moved = calloc(pod->n_slices + 1, sizeof(*moved));
	struct ocs_snapshot now = *pod;
	size_t freed = 0;

	now.cubes = memcpy(cubes, pod->cubes, pod->n_cubes * sizeof(*cubes));
	for (size_t i = 0; i < plan->n_moves; i++) {
		const struct ocs_slice *slice = plan->moves[i].slice;
		const struct ocs_move *move = &plan->moves[i].move;
		struct ocs_cube *to = &cubes[move->to.cube];
		uint32_t axes[OCS_AXES];

		assert_int_equal(ocs_defrag_check(&now, plan, i, &last_error), 0);
		assert_false(moved[slice - pod->slices]);
		moved[slice - pod->slices] = true;
		assert_int_equal(move->from.cube, slice->members->cube);
		assert_int_equal(move->from.chips, slice->members->chips);
		assert_int_equal(move->retire, 0);
		assert_true(ocs_mesh_fit(pod->pod.cube_size, slice->shape, move->to.chips, axes));
		assert_true(ocs_count_hosts(&pod->pod, &move->to, 1) <=
			    ocs_count_hosts(&pod->pod, &move->from, 1));
		assert_false(is_whole(&pod->cubes[move->to.cube]));
		cubes[move->from.cube].used &= ~move->from.chips;
		assert_false(move->to.chips & (to->used | to->failed | to->drained));
		to->used |= move->to.chips;
	}
	for (size_t i = 0; i < pod->n_cubes; i++)
		freed += is_whole(&cubes[i]) && !is_whole(&pod->cubes[i]);
	assert_int_equal(freed, plan->n_cubes);
	for (size_t i = 0; i < plan->n_cubes; i++)
		assert_true(is_whole(&cubes[plan->cubes[i]]) && pod->cubes[plan->cubes[i]].used);
	assert_true(plan->n_cubes <= plan->most_cubes && plan->n_moves >= plan->fewest_moves);
	free(cubes);
	free(moved);
}

/* Tries every place for every mesh, and then whether the moves can be put in an order. */
struct brute {
	const struct ocs_snapshot *pod;
	uint64_t boxes[MAX_MESHES][OCS_MAX_BOXES];
	size_t n_boxes[MAX_MESHES];
	struct ocs_member to[MAX_MESHES];
	uint64_t taken[MAX_CUBES];
	/* By the number of cubes freed. */
	size_t fewest[MAX_CUBES + 1];
};

static bool can_be_ordered(const struct brute *brute)
{
	const struct ocs_member *from = brute->pod->members;
	size_t count = brute->pod->n_slices;
	uint32_t left = (1U << count) - 1;

	for (size_t turn = 0; count && turn < count * count; turn++) {
		const struct ocs_member *to = &brute->to[turn % count];
		bool blocked = false;

		for (size_t i = 0; i < count; i++)
			blocked |= left >> i & 1 && i != turn % count && from[i].cube == to->cube &&
				   from[i].chips & to->chips;
		left &= ~((uint32_t)!blocked << turn % count);
	}
	return !left;
}

static void try_all(struct brute *brute, size_t mesh, size_t moves)
{
	const struct ocs_snapshot *pod = brute->pod;
	size_t freed = 0;

	for (uint32_t cube = 0; cube < pod->n_cubes; cube++)
		freed += !brute->taken[cube] && pod->cubes[cube].used;
	/* Each further mesh can only add a move, or spoil a cube. */
	if (moves >= brute->fewest[freed])
		return;
	if (mesh == pod->n_slices) {
		if (can_be_ordered(brute))
			for (size_t i = 0; i <= freed; i++)
				brute->fewest[i] = MIN(brute->fewest[i], moves);
		return;
	}
	for (uint32_t cube = 0; cube < pod->n_cubes; cube++) {
		for (size_t i = 0; i < brute->n_boxes[mesh] && !is_whole(&pod->cubes[cube]); i++) {
			uint64_t box = brute->boxes[mesh][i];
			bool stays = cube == pod->members[mesh].cube &&
				     box == pod->members[mesh].chips;

			if (box & brute->taken[cube])
				continue;
			brute->to[mesh] = (struct ocs_member){ cube, box };
			brute->taken[cube] |= box;
			try_all(brute, mesh + 1, moves + !stays);
			brute->taken[cube] &= ~box;
		}
	}
}

/* Meshes anywhere that they may be, so that many are in each other's way. */
static struct ocs_snapshot *scatter(struct brute *brute, uint64_t *seed)
{
	static const uint32_t shapes[][OCS_AXES] = { { 2, 4, 4 }, { 4, 4, 2 }, { 2, 2, 4 },
						     { 4, 4, 1 }, { 4, 4, 3 }, { 2, 4, 3 },
						     { 2, 2, 2 } };
	struct ocs_snapshot *pod = make_pod("tpu-v4", 3 + roll(seed, 2));

	*brute = (struct brute){ .pod = pod };
	memset(brute->fewest + 1, 0xff, MAX_CUBES * sizeof(*brute->fewest));
	crowd_init(pod, MAX_MESHES);
	if (!roll(seed, 3))
		pod->cubes[0].failed = BIT64(roll(seed, 64));
	brute->taken[0] |= pod->cubes[0].failed;
	for (int tries = 0; tries < 8 && pod->n_slices < MAX_MESHES; tries++) {
		const uint32_t *shape = shapes[roll(seed, ARRAY_SIZE(shapes))];
		uint64_t *boxes = brute->boxes[pod->n_slices];
		size_t count = ocs_mesh_boxes(&pod->pod, shape, boxes);
		uint32_t cube = roll(seed, pod->n_cubes);
		uint64_t box = boxes[roll(seed, count)];

		brute->n_boxes[pod->n_slices] = count;
		if (!(box & (pod->cubes[cube].used | pod->cubes[cube].failed)))
			crowd_add(pod, shape, (struct ocs_member){ cube, box });
	}
	return pod;
}

static void plans_equal_brute_force(void **state)
{
	uint32_t with_evictions = 0, with_two = 0, beyond_guess = 0;
	static struct brute brute;
	uint64_t seed = 1;

	for (int round = 0; round < 150; round++) {
		struct ocs_snapshot *pod = scatter(&brute, &seed);
		struct ocs_defrag plan;
		uint32_t most = 0;

		try_all(&brute, 0, 0);
		while (brute.fewest[most + 1] != SIZE_MAX)
			most++;
		for (uint32_t cubes = 0; cubes <= most; cubes++) {
			size_t leaving = 0;

			plan = plan_for(pod, (struct ocs_defrag_goal){ .cubes = cubes });
			play(pod, &plan);
			assert_int_equal(plan.n_cubes, cubes ?: most);
			assert_int_equal(plan.n_moves, brute.fewest[plan.n_cubes]);
			assert_int_equal(plan.most_cubes, plan.n_cubes);
			assert_int_equal(plan.fewest_moves, plan.n_moves);
			for (size_t i = 0; i < plan.n_moves * plan.n_cubes; i++)
				leaving += plan.moves[i / plan.n_cubes].move.from.cube ==
					   plan.cubes[i % plan.n_cubes];
			with_evictions += leaving < plan.n_moves;
			ocs_defrag_release(&plan);
		}
		assert_int_equal(ocs_defrag_plan(pod,
						 &(struct ocs_defrag_goal){ .cubes = most + 1 },
						 &plan, &last_error),
				 -ENOSPC);
		assert_says("no moves of meshes free");
		ocs_defrag_release(&plan);

		/* With no time to search, the bounds must still be true. */
		plan = plan_for(pod, (struct ocs_defrag_goal){ .effort = 1 });
		play(pod, &plan);
		assert_true(plan.most_cubes >= most);
		assert_true(plan.fewest_moves <= brute.fewest[plan.n_cubes]);
		beyond_guess += plan.n_cubes < most || plan.n_moves > brute.fewest[most];
		with_two += most > 1;
		ocs_defrag_release(&plan);
		ocs_snapshot_free(pod);
	}
	assert_true(with_evictions > 10 && with_two > 10 && beyond_guess > 10);
}

static void large_pods_get_sound_plans(void **state)
{
	uint64_t seed = 2;

	for (uint32_t round = 0; round < 12; round++) {
		struct ocs_snapshot *pod = make_pod(round % 4 ? "ironwood" : "2d", 12 + 12 * round);
		const struct ocs_defrag_goal goal = { .effort = 300000 };
		struct ocs_defrag plan, again;

		for (uint32_t i = 0; i < round; i++)
			pod->cubes[roll(&seed, pod->n_cubes)].failed = BIT64(roll(&seed, 16));
		crowd_churn(pod, 30 + 4 * round, &seed);
		plan = plan_for(pod, goal);
		again = plan_for(pod, goal);
		play(pod, &plan);
		assert_true(plan.n_cubes > 0 && 10 * plan.n_cubes >= 9 * plan.most_cubes);
		assert_int_equal(plan.id, again.id);
		ocs_defrag_release(&plan);
		ocs_defrag_release(&again);
		ocs_snapshot_free(pod);
	}
}

/* c0 has two hosts in use, c1 has one, and c2 is free. */
static struct ocs_snapshot *small_pod(void)
{
	struct ocs_snapshot *pod = make_pod("tpu-v4", 3);

	crowd_init(pod, 3);
	for (uint32_t i = 0; i < 3; i++)
		crowd_add(pod, (uint32_t[]){ 2, 2, 1 },
			  (struct ocs_member){ i / 2, ocs_host_chips(&pod->pod, i) });
	return pod;
}

static size_t count_moves(struct ocs_snapshot *pod, struct ocs_limits limits)
{
	struct ocs_defrag plan = plan_for(pod, (struct ocs_defrag_goal){ .limits = limits });
	size_t moves = plan.n_moves;

	play(pod, &plan);
	ocs_defrag_release(&plan);
	return moves;
}

static void only_idle_meshes_move_and_only_for_sound_cubes(void **state)
{
	const struct ocs_limits none = {};
	struct ocs_snapshot *pod = small_pod();
	struct ocs_slice *lone = &pod->slices[2];
	const struct ocs_slice mesh = *lone;

	assert_int_equal(count_moves(pod, none), 1);
	assert_int_equal(count_moves(pod, (struct ocs_limits){ .avoid = lone->members, 1 }), 2);
	lone->topology = OCS_TOPOLOGY_GRAPH;
	assert_int_equal(count_moves(pod, none), 2);
	*lone = mesh;
	lone->transaction = 7;
	assert_int_equal(count_moves(pod, none), 2);
	*lone = mesh;
	pod->cubes[1].hold = OCS_HOLD_PORT;
	assert_int_equal(count_moves(pod, none), 2);
	pod->cubes[1].hold = OCS_HOLD_CIRCUIT;
	assert_int_equal(count_moves(pod, none), 0);
	pod->cubes[2].drained = 1;
	assert_int_equal(count_moves(pod, none), 2);
	ocs_snapshot_free(pod);
}

static void assert_stale(struct ocs_snapshot *pod, const struct ocs_defrag *plan, uint64_t *field,
			 uint64_t value, const char *why)
{
	uint64_t before = *field;

	*field = value;
	assert_int_equal(ocs_defrag_check(pod, plan, 0, &last_error), -ESTALE);
	assert_says(why);
	*field = before;
}

static void a_stale_plan_is_noticed(void **state)
{
	struct ocs_snapshot *pod = small_pod();
	struct ocs_defrag plan = plan_for(pod, (struct ocs_defrag_goal){});
	struct ocs_cube *to = &pod->cubes[0], *from = &pod->cubes[1];
	uint64_t place = plan.moves->move.to.chips;

	assert_stale(pod, &plan, &from->used, 0, "m3 has left c1");
	assert_stale(pod, &plan, &from->used, from->used | 1, "c1 would no longer come free");
	assert_stale(pod, &plan, &from->failed, 1, "c1 would no longer come free");
	assert_stale(pod, &plan, &to->used, to->used | place, "no longer free");
	assert_stale(pod, &plan, &to->drained, place, "no longer free");
	assert_stale(pod, &plan, &to->used, 0, "c0 has come free");
	to->used = ~place;
	pod->cubes[2].used = 1;
	assert_int_equal(ocs_defrag_check(pod, &plan, 0, &last_error), 0);
	ocs_defrag_release(&plan);
	ocs_snapshot_free(pod);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(plans_equal_brute_force),
		cmocka_unit_test(large_pods_get_sound_plans),
		cmocka_unit_test(only_idle_meshes_move_and_only_for_sound_cubes),
		cmocka_unit_test(a_stale_plan_is_noticed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
