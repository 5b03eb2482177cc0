// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "support.h"

static struct ocs_env env;

static int try_env(const struct ocs_snapshot *pod, const struct ocs_slice *slice, const char *host,
		   const char *type)
{
	ocs_env_release(&env);
	return ocs_slice_env(pod, slice, host, type, &env, &last_error);
}

#define assert_is(name, value) assert_string_equal(ocs_env_get(&env, name) ?: "unset", value)

static void finish(struct ocs_snapshot *pod, struct ocs_slice *slice)
{
	ocs_env_release(&env);
	free(slice->members);
	ocs_snapshot_free(pod);
}

/* The values are those of the metadata of a Cloud TPU v4-256. */
static void a_v4_256_has_the_values_of_a_real_one(void **state)
{
	struct ocs_snapshot *pod = make_pod("tpu-v4", 0);
	struct ocs_slice slice = take_room(pod, "4x4x8");

	assert_int_equal(try_env(pod, &slice, "c1/h3", NULL), 0);
	assert_is("TPU_ACCELERATOR_TYPE", "v4-256");
	assert_is("TPU_TOPOLOGY", "4x4x8");
	assert_is("TPU_HOST_BOUNDS", "2,2,8");
	assert_is("HOST_BOUNDS", "2,2,8");
	assert_is("TPU_CHIPS_PER_HOST_BOUNDS", "2,2,1");
	assert_is("CHIPS_PER_HOST_BOUNDS", "2,2,1");
	assert_is("TPU_TOPOLOGY_WRAP", "true,true,true");
	assert_is("TPU_TOPOLOGY_ALT", "false");
	assert_is("TPU_WORKER_ID", "19");
	assert_is("TPU_VISIBLE_CHIPS", "unset");
	assert_is("TPU_PROCESS_BOUNDS", "unset");

	assert_int_equal(try_env(pod, &slice, NULL, NULL), 0);
	assert_is("TPU_WORKER_ID", "unset");
	slice.topology = OCS_TOPOLOGY_TWISTED;
	slice.members[1].cube = 40;
	assert_int_equal(try_env(pod, &slice, "c40/h3", NULL), 0);
	assert_is("TPU_TOPOLOGY_ALT", "true");
	assert_is("TPU_WORKER_ID", "19");
	assert_int_equal(try_env(pod, &slice, "c1/h3", NULL), -EINVAL);
	assert_int_equal(try_env(pod, &slice, "c0", NULL), -EINVAL);
	assert_int_equal(try_env(pod, &slice, "nobody", NULL), -EINVAL);
	assert_says("'nobody' is not a host of");
	finish(pod, &slice);
}

static void the_type_comes_from_the_caller_or_the_name_of_the_pod(void **state)
{
	static const char *const cases[][3] = {
		{ "ironwood-b", NULL, "tpu7x-128" }, { "tpu-v5p", NULL, "v5p-128" },
		{ "tpu-v4lite", NULL, "unset" },     { "east", NULL, "unset" },
		{ "tpu-v4", "V5P", "v5p-128" },	     { "east", "tpu7x-4x4x4", "tpu7x-128" },
		{ "east", "v6e-64", "v6e-64" },	     { "east", "v5e", "v5litepod-64" },
	};
	struct ocs_snapshot *pod = make_pod("tpu-v4", 1);
	struct ocs_slice slice = take_room(pod, "4x4x4");

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		ocs_copy_name(pod->pod.name, cases[i][0]);
		assert_int_equal(try_env(pod, &slice, NULL, cases[i][1]), 0);
		assert_is("TPU_ACCELERATOR_TYPE", cases[i][2]);
	}
	assert_int_equal(try_env(pod, &slice, NULL, "v4-64"), -EINVAL);
	assert_says("v4-64 has 32 chips, and the slice has 64: v4-128");
	assert_int_equal(try_env(pod, &slice, NULL, "v44"), -EINVAL);
	finish(pod, &slice);
}

static bool read_bounds(const char *name, uint32_t *bounds)
{
	const char *text = ocs_env_get(&env, name);

	for (int i = 0; text && i < OCS_AXES; i++, text++)
		assert_true(ocs_scan_number(&text, UINT32_MAX, &bounds[i]));
	return text;
}

/* A runtime that tiles the shape as the bounds say must find each chip on the host that has it. */
static void assert_tiles(const struct ocs_snapshot *pod, const struct ocs_slice *slice)
{
	struct ocs_chip *chips = ocs_slice_chips(&pod->pod, slice);
	uint32_t hosts[OCS_AXES] = {}, box[OCS_AXES] = { 1, 1, 1 }, at[OCS_AXES];
	char *list, *names[256];
	size_t count = 0;

	assert_true(read_bounds("TPU_HOST_BOUNDS", hosts));
	assert_true(read_bounds("TPU_CHIPS_PER_HOST_BOUNDS", box));
	list = strdup(ocs_env_get(&env, "TPU_WORKER_HOSTNAMES"));
	for (char *rest = list; rest;)
		names[count++] = strsep(&rest, ",");
	assert_int_equal(count, ocs_volume(hosts));
	assert_int_equal(count, ocs_count_hosts(&pod->pod, slice->members, slice->n_members));
	for (struct ocs_chip *chip = chips; chip < chips + slice->n_chips; chip++) {
		for (int i = 0; i < OCS_AXES; i++) {
			assert_int_equal(hosts[i] * box[i], slice->shape[i]);
			at[i] = chip->coord[i] / box[i];
		}
		assert_string_equal(names[ocs_index(hosts, at)],
				    ocs_host_text(pod, chip->cube,
						  ocs_host_of(&pod->pod, chip->chip))
					    .text);
	}
	free(list);
	free(chips);
}

static void hosts_tile_the_shape_in_any_axis_order(void **state)
{
	static const char *const cases[][3] = {
		{ "tpu-v4", "8x4x12", "true,true,true" },
		{ "tpu-v4", "8x8x4T", "true,true,true" },
		{ "tpu-v4", "1x2x2", "false,false,false" },
		{ "tpu-v4", "4x2x4", "false,false,false" },
		{ "2d", "8x12", "true,true,false" },
		{ "2d", "1x8x4", "false,true,true" },
		{ "2d", "8x1x4T", "true,false,true" },
		{ "lab", "2x3x2", "true,true,true" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct ocs_snapshot *pod = make_pod(cases[i][0], 12);
		struct ocs_slice slice = take_room(pod, cases[i][1]);

		assert_int_equal(try_env(pod, &slice, NULL, NULL), 0);
		assert_is("TPU_TOPOLOGY_WRAP", cases[i][2]);
		assert_tiles(pod, &slice);
		finish(pod, &slice);
	}
}

static void any_box_has_bounds_just_if_its_hosts_are_alike(void **state)
{
	struct ocs_snapshot *pod = make_pod("tpu-v4", 1);
	struct ocs_member member = {};
	struct ocs_slice slice = { .topology = OCS_TOPOLOGY_MESH, .n_members = 1 };
	uint64_t seed = 1;

	slice.members = &member;
	for (int round = 0; round < 1000; round++) {
		const uint32_t *axes = ocs_axis_orders[roll(&seed, OCS_AXIS_ORDERS)];
		uint32_t corner[OCS_AXES], size[OCS_AXES];
		uint64_t counts = 0;

		for (int i = 0; i < OCS_AXES; i++) {
			corner[i] = roll(&seed, 4);
			size[i] = 1 + roll(&seed, 4 - corner[i]);
		}
		for (int i = 0; i < OCS_AXES; i++) {
			slice.axes[i] = axes[i];
			slice.shape[i] = size[axes[i]];
		}
		member.chips = ocs_box(pod->pod.cube_size, corner, size);
		slice.n_chips = ocs_volume(size);
		for (uint32_t host = 0; host < 16; host++)
			counts |=
				BIT64(ocs_popcount(member.chips & ocs_host_chips(&pod->pod, host)));
		assert_int_equal(try_env(pod, &slice, NULL, NULL), 0);
		if (ocs_popcount(counts >> 1) == 1)
			assert_tiles(pod, &slice);
		else
			assert_is("TPU_HOST_BOUNDS", "unset");
	}
	slice.members = NULL;
	finish(pod, &slice);
}

static void a_part_of_a_host_sees_only_its_chips(void **state)
{
	struct ocs_snapshot *pod = make_pod("tpu-v4", 1);
	struct ocs_slice slice = take_room(pod, "1x2x1");

	/* 3.2.1 and 3.3.1 */
	slice.members->chips = BIT64(27) | BIT64(31);
	memcpy(slice.axes, *ocs_axis_orders, sizeof(slice.axes));
	assert_int_equal(try_env(pod, &slice, "c0/h7", NULL), 0);
	assert_is("TPU_VISIBLE_CHIPS", "1,3");
	assert_is("TPU_CHIPS_PER_PROCESS_BOUNDS", "1,2,1");
	assert_is("TPU_PROCESS_BOUNDS", "1,1,1");
	assert_is("TPU_WORKER_ID", "0");
	finish(pod, &slice);
}

static void a_graph_has_hosts_and_no_geometry(void **state)
{
	struct ocs_snapshot *pod = make_pod("2d", 4);
	struct ocs_member members[] = { { 3, 0xcc33 }, { 1, 0xcc } };
	struct ocs_slice slice = { .name = "g", .topology = OCS_TOPOLOGY_GRAPH, .n_chips = 12 };

	slice.members = members;
	slice.n_members = ARRAY_SIZE(members);
	*OCS_PUSH(pod->hosts, pod->n_hosts) = (struct ocs_host){ 1, 1, "ada" };
	assert_int_equal(try_env(pod, &slice, "ada", NULL), 0);
	assert_is("OCS_SLICE", "g");
	assert_is("TPU_SKIP_MDS_QUERY", "true");
	assert_is("TPU_WORKER_HOSTNAMES", "c3/h0,c3/h3,ada");
	assert_is("TPU_WORKER_ID", "2");
	assert_int_equal(env.count, 4);
	slice.members = NULL;
	finish(pod, &slice);
}

static void a_whole_pod_fits_with_names_of_55_bytes(void **state)
{
	struct ocs_snapshot *pod = make_pod("ironwood", 0);
	struct ocs_slice slice = take_room(pod, "16x24x24");

	for (uint32_t n = 0; n < 2304; n++)
		*OCS_PUSH(pod->hosts, pod->n_hosts) = (struct ocs_host){ n / 16, n % 16, "" };
	for (int width = 55; width <= 56; width++) {
		for (uint32_t n = 0; n < 2304; n++)
			snprintf(pod->hosts[n].name, OCS_NAME_SIZE, "%0*u", width, n);
		assert_int_equal(try_env(pod, &slice, NULL, NULL), width == 55 ? 0 : -E2BIG);
	}
	assert_says("names of at most 55 bytes");
	finish(pod, &slice);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_v4_256_has_the_values_of_a_real_one),
		cmocka_unit_test(the_type_comes_from_the_caller_or_the_name_of_the_pod),
		cmocka_unit_test(hosts_tile_the_shape_in_any_axis_order),
		cmocka_unit_test(any_box_has_bounds_just_if_its_hosts_are_alike),
		cmocka_unit_test(a_part_of_a_host_sees_only_its_chips),
		cmocka_unit_test(a_graph_has_hosts_and_no_geometry),
		cmocka_unit_test(a_whole_pod_fits_with_names_of_55_bytes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
