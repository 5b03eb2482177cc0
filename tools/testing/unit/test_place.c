// SPDX-License-Identifier: GPL-2.0-only
#include "support.h"

static uint32_t cube_for(struct ocs_snapshot *pod, const char *shape)
{
	struct ocs_slice slice = take_room(pod, shape);
	uint32_t cube = slice.members->cube;

	free(slice.members);
	return cube;
}

static void meshes_take_damaged_cubes_then_split_ones(void **state)
{
	struct ocs_snapshot *pod = make_pod("tpu-v4", 8);

	pod->cubes[3].used = 0x33;
	pod->cubes[6].failed = 1;
	assert_int_equal(cube_for(pod, "2x4x4"), 6);
	assert_int_equal(cube_for(pod, "2x4x4"), 3);
	assert_int_equal(cube_for(pod, "2x4x4"), 0);
	assert_int_equal(cube_for(pod, "2x2x1"), 6);
	assert_int_equal(cube_for(pod, "4x4x4"), 1);
	ocs_snapshot_free(pod);
}

static void a_mesh_takes_as_few_hosts_as_it_can(void **state)
{
	static const char *const shapes[] = {
		"1x2x2", "2x1x2", "4x2x2", "1x1x2", "4x4x2", "1x4x4"
	};
	static const uint32_t hosts[] = { 1, 1, 4, 1, 8, 4 };
	struct ocs_snapshot *pod = make_pod("tpu-v4", 0);

	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
		struct ocs_slice slice = take_room(pod, shapes[i]);

		assert_int_equal(ocs_count_hosts(&pod->pod, slice.members, 1), hosts[i]);
		free(slice.members);
	}
	ocs_snapshot_free(pod);
}

/* With nothing deleted, the usual shapes in any order split no more cubes than their chips fill. */
static void meshes_pack_without_waste(void **state)
{
	static const char *const shapes[] = {
		"1x1x1", "1x1x2", "1x2x2", "2x2x2", "2x2x4", "2x4x4"
	};
	uint64_t seed = 3;

	for (int round = 0; round < 40; round++) {
		struct ocs_snapshot *pod = make_pod("tpu-v4", 0);
		uint32_t chips = 0, split = 0;

		for (int i = 0; i < 60; i++) {
			uint32_t size = roll(&seed, ARRAY_SIZE(shapes));

			cube_for(pod, shapes[size]);
			chips += 1U << size;
		}
		for (size_t i = 0; i < pod->n_cubes; i++)
			split += !!pod->cubes[i].used;
		assert_int_equal(split, howmany(chips, 64));
		ocs_snapshot_free(pod);
	}
}

static void no_room_says_where_the_cubes_went(void **state)
{
	struct ocs_snapshot *pod = make_pod("tpu-v4", 0);
	struct ocs_slice slice;

	*OCS_PUSH(pod->slices, pod->n_slices) = (struct ocs_slice){ .name = "train",
								    .pod = "tpu-v4" };
	cube_for(pod, "4x8x8");
	pod->cubes[7].failed = 1;
	pod->cubes[31].failed = 8;
	assert_int_equal(try_place(pod, "16x16x16", NULL, &slice), -ENOSPC);
	assert_string_equal(last_error.message,
			    "no room for 16x16x16 (4096 chips, 64 cubes): 58 cubes are free\n"
			    "  4 in use by train\n"
			    "  2 with failed chips: c7, c31\n"
			    "  8x16x28 (3584 chips) would fit now");
	ocs_snapshot_free(pod);
}

static void limits_choose_and_order_the_cubes(void **state)
{
	struct ocs_member on[] = { { 5, UINT64_MAX }, { 2, UINT64_MAX }, { 1, UINT64_MAX } };
	struct ocs_member avoid = { 2, 1 };
	struct ocs_limits limits = { on, 3, &avoid, 1, false };
	struct ocs_snapshot *pod = make_pod("tpu-v4", 8);
	struct ocs_slice slice;

	assert_int_equal(try_place(pod, "4x4x8", &limits, &slice), 0);
	assert_int_equal(slice.members[0].cube, 5);
	assert_int_equal(slice.members[1].cube, 1);
	free(slice.members);
	assert_int_equal(try_place(pod, "4x4x12", &limits, &slice), -EINVAL);
	assert_says("of c2 it may use only a part");
	pod->cubes[1].used = 1;
	assert_int_equal(try_place(pod, "4x4x8", &limits, &slice), -ENOSPC);
	assert_int_equal(try_place(pod, "4x8x8", &limits, &slice), -EINVAL);
	on[0].chips = 0x33;
	limits.n_on = 1;
	assert_int_equal(try_place(pod, "4x4x4", &limits, &slice), -EINVAL);
	assert_int_equal(try_place(pod, "2x2x2", &limits, &slice), -EINVAL);
	assert_int_equal(try_place(pod, "1x2x2", &limits, &slice), 0);
	assert_int_equal(slice.members->chips, 0x33);
	free(slice.members);
	ocs_snapshot_free(pod);
}

static void holds_keep_placement_off(void **state)
{
	struct ocs_snapshot *pod = make_pod("tpu-v4", 6);
	struct ocs_move move = { .from = { 5, UINT64_MAX } };
	struct ocs_slice slice = { .id = 9, .shape = { 4, 4, 4 }, .axes = { 0, 1, 2 } };

	pod->cubes[0].hold = OCS_HOLD_CIRCUIT;
	pod->cubes[1].hold = OCS_HOLD_PORT;
	pod->cubes[2] = (struct ocs_cube){ .cabled = 7, .hold = OCS_HOLD_TIED, .tied_to = 9 };
	pod->cubes[3].hold = OCS_HOLD_LEFTOVER;
	pod->cubes[4].cabled = 3;
	assert_int_equal(cube_for(pod, "4x4x4"), 5);
	assert_int_equal(cube_for(pod, "4x4x4"), 3);
	assert_int_equal(cube_for(pod, "2x2x2"), 1);
	assert_int_equal(ocs_place_swap(pod, &slice, &(struct ocs_limits){}, &move, 1, &last_error),
			 0);
	assert_int_equal(move.to.cube, 2);
	slice.id = 10;
	assert_int_equal(ocs_place_swap(pod, &slice, &(struct ocs_limits){}, &move, 1, &last_error),
			 -ENOSPC);
	ocs_snapshot_free(pod);
}

static bool has_room_for_host(const struct ocs_snapshot *pod)
{
	for (size_t i = 0; i < pod->n_cubes * 16; i++)
		if (!(ocs_host_chips(&pod->pod, i % 16) &
		      (pod->cubes[i / 16].used | pod->cubes[i / 16].failed)))
			return true;
	return false;
}

/* Slices come and go and chips fail; a refusal must be true, and a placement sound. */
static void random_churn_keeps_slices_apart(void **state)
{
	static const char *const shapes[] = { "1x1x1", "2x1x2", "2x2x2", "4x2x2", "3x3x3",
					      "4x4x2", "4x4x4", "8x4x4", "4x8x8T" };
	struct ocs_snapshot *pod = make_pod("tpu-v4", 12);
	struct ocs_slice live[64] = {};
	uint32_t placed = 0, refused = 0;
	uint64_t seed = 4;

	for (int step = 0; step < 4000; step++) {
		struct ocs_slice *slice = &live[roll(&seed, ARRAY_SIZE(live))];
		const char *shape = shapes[roll(&seed, ARRAY_SIZE(shapes))];
		uint32_t whole = 0, axes[OCS_AXES];

		for (uint32_t i = 0; slice->members && i < slice->n_members; i++)
			pod->cubes[slice->members[i].cube].used &= ~slice->members[i].chips;
		free(slice->members);
		pod->cubes[roll(&seed, 12)].failed = roll(&seed, 4) ? 0 : BIT64(roll(&seed, 64));
		for (size_t i = 0; i < pod->n_cubes; i++)
			whole += !pod->cubes[i].used && !pod->cubes[i].failed;

		if (try_place(pod, shape, NULL, slice)) {
			assert_true(whole < slice->n_members);
			assert_false(slice->n_chips <= 4 && has_room_for_host(pod));
			refused++;
			continue;
		}
		free(slice->members);
		*slice = take_room(pod, shape);
		assert_true(slice->n_chips >= 64 || ocs_mesh_fit(pod->pod.cube_size, slice->shape,
								 slice->members->chips, axes));
		placed++;
	}
	assert_true(placed > 1000 && refused > 500);
	for (size_t i = 0; i < ARRAY_SIZE(live); i++)
		free(live[i].members);
	ocs_snapshot_free(pod);
}

static void a_swapped_mesh_pairs_its_hosts_by_rank(void **state)
{
	struct ocs_snapshot *pod = make_pod("tpu-v4", 2);
	struct ocs_slice slice = { .topology = OCS_TOPOLOGY_MESH, .shape = { 2, 2, 2 } };
	struct ocs_move move = { .from = { 0, 0x330033 }, .to = { 0, 0x3300330000 } };
	uint32_t pairs[OCS_MAX_CUBE_CHIPS][2];

	assert_int_equal(ocs_move_hosts(&pod->pod, &slice, &move, pairs), 2);
	assert_memory_equal(pairs, ((uint32_t[]){ 0, 4, 4, 8 }), 2 * sizeof(*pairs));
	ocs_snapshot_free(pod);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(meshes_take_damaged_cubes_then_split_ones),
		cmocka_unit_test(a_mesh_takes_as_few_hosts_as_it_can),
		cmocka_unit_test(meshes_pack_without_waste),
		cmocka_unit_test(no_room_says_where_the_cubes_went),
		cmocka_unit_test(limits_choose_and_order_the_cubes),
		cmocka_unit_test(holds_keep_placement_off),
		cmocka_unit_test(random_churn_keeps_slices_apart),
		cmocka_unit_test(a_swapped_mesh_pairs_its_hosts_by_rank),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
