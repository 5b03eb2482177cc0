// SPDX-License-Identifier: GPL-2.0-only
#include "support.h"

static const struct ocs_limits anywhere;

static int try_graph(const struct ocs_snapshot *pod, uint32_t n_chips,
		     const struct ocs_limits *limits, struct ocs_slice *slice)
{
	*slice = (struct ocs_slice){ .name = "g", .n_chips = n_chips };
	return ocs_place_graph(pod, limits, slice, &last_error);
}

/* The members as "cube:hosts", the hosts being a mask in hexadecimal. */
static struct ocs_error hosts_text(const struct ocs_pod *pod, const struct ocs_member *members,
				   size_t count)
{
	struct ocs_error text = {};

	for (size_t i = 0; i < count; i++) {
		uint32_t hosts = 0;

		for (uint32_t host = 0; host < ocs_hosts_a_cube(pod); host++)
			if (members[i].chips & ocs_host_chips(pod, host))
				hosts |= 1U << host;
		ocs_error_add(&text, "%s%u:%x", i ? " " : "", members[i].cube, hosts);
	}
	return text;
}

static void assert_placed(const struct ocs_snapshot *pod, uint32_t n_chips,
			  const struct ocs_limits *limits, const char *hosts)
{
	struct ocs_slice slice;

	if (try_graph(pod, n_chips, limits, &slice))
		fail_msg("%s", last_error.message);
	assert_string_equal(hosts_text(&pod->pod, slice.members, slice.n_members).message, hosts);
	free(slice.members);
}

static void leave_only(struct ocs_snapshot *pod, uint32_t cube, uint32_t host)
{
	pod->cubes[cube].failed = ~ocs_host_chips(&pod->pod, host);
}

static void damaged_cubes_go_first_then_split_ones(void **state)
{
	struct ocs_snapshot *pod = make_pod("tpu-v4", 6);

	pod->cubes[2].used = 0x33;
	pod->cubes[4].failed = BIT64(63);
	assert_placed(pod, 16, &anywhere, "4:f");
	assert_placed(pod, 60, &anywhere, "4:7fff");
	assert_placed(pod, 120, &anywhere, "2:fffe 4:7fff");
	assert_placed(pod, 184, &anywhere, "0:ffff 2:fffe 4:7fff");
	ocs_snapshot_free(pod);
}

/* Host 5 has the x+ ends that meet the x- ends of host 4. Host 11 has none in their planes. */
static void a_host_that_cannot_be_joined_is_skipped(void **state)
{
	struct ocs_snapshot *pod = make_pod("tpu-v4", 4);
	struct ocs_slice slice;

	leave_only(pod, 0, 11);
	leave_only(pod, 1, 4);
	leave_only(pod, 2, 5);
	assert_placed(pod, 8, &anywhere, "1:10 2:20");
	assert_placed(pod, 76, &anywhere, "0:800 1:10 2:20 3:ffff");
	pod->cubes[3].used = UINT64_MAX;
	assert_int_equal(try_graph(pod, 12, &anywhere, &slice), -ENOSPC);
	assert_string_equal(last_error.message,
			    "no room for a graph of 12 chips: 12 are free on whole healthy hosts, and not all can be joined; of the cubes\n"
			    "  1 in use\n"
			    "  3 with failed chips: c0, c1, c2\n"
			    "  --chips 8 would fit now");
	ocs_snapshot_free(pod);
}

static void ends_that_are_out_of_order_join_nothing(void **state)
{
	struct ocs_snapshot *pod = make_pod("tpu-v4", 2);
	struct ocs_slice slice;

	leave_only(pod, 0, 4);
	leave_only(pod, 1, 5);
	pod->switches[4].state = OCS_SWITCH_STATE_FAILED;
	assert_placed(pod, 8, &anywhere, "0:10 1:20");
	*OCS_PUSH(pod->ports, pod->n_ports) = (struct ocs_port){
		.pod = "tpu-v4",
		.end = { 0, 20, OCS_DIR_MINUS(0) },
		.override = OCS_OVERRIDE_FORCE_BLOCKED,
	};
	assert_int_equal(try_graph(pod, 8, &anywhere, &slice), -ENOSPC);
	ocs_snapshot_free(pod);
}

static void holds_and_limits_are_honoured(void **state)
{
	struct ocs_member on[] = { { 5, 0x3333 }, { 3, 0xcc } };
	struct ocs_snapshot *pod = make_pod("tpu-v4", 6);
	struct ocs_member avoid = { 5, 1 };
	struct ocs_slice slice;

	assert_placed(pod, 12, &(struct ocs_limits){ .on = on, .n_on = 2 }, "5:5 3:2");
	assert_int_equal(try_graph(pod, 12, &(struct ocs_limits){ on, 2, &avoid, 1, false },
				   &slice),
			 -EINVAL);
	assert_says("it may use 8 on whole hosts");
	pod->cubes[0].hold = OCS_HOLD_CIRCUIT;
	pod->cubes[1].hold = OCS_HOLD_PORT;
	pod->cubes[2].hold = OCS_HOLD_TIED;
	pod->cubes[3] = (struct ocs_cube){ .used = 1, .hold = OCS_HOLD_LEFTOVER };
	pod->cubes[4] = (struct ocs_cube){ .failed = 1, .hold = OCS_HOLD_LEFTOVER };
	assert_placed(pod, 64, &anywhere, "5:ffff");
	assert_placed(pod, 124, &anywhere, "4:fffe 5:ffff");
	assert_int_equal(try_graph(pod, 128, &anywhere, &slice), -ENOSPC);
	ocs_snapshot_free(pod);
}

static void a_count_must_be_whole_hosts(void **state)
{
	struct ocs_snapshot *pod = make_pod("tpu-v4", 2);
	struct ocs_slice slice;

	assert_int_equal(try_graph(pod, 101, &anywhere, &slice), -EINVAL);
	assert_says("the nearest counts are 100 and 104");
	assert_int_equal(try_graph(pod, 0, &anywhere, &slice), -EINVAL);
	assert_says("the least is 4");
	assert_int_equal(try_graph(pod, 132, &anywhere, &slice), -EINVAL);
	assert_says("has only 128 chips");
	ocs_snapshot_free(pod);
}

/* Two servers of one cable each, joined to each other, would leave no way to the rest. */
static void servers_with_one_cable_are_joined_through_those_with_more(void **state)
{
	struct ocs_snapshot *pod = make_pod("lab", 4);
	struct ocs_slice slice;
	size_t kept = 0;

	for (size_t i = 0; i < pod->n_cables; i++)
		if (pod->cables[i].end.dir < (pod->cables[i].end.cube == 3 ? 2 : 1))
			pod->cables[kept++] = pod->cables[i];
	pod->n_cables = kept;
	assert_placed(pod, 3, &anywhere, "0:1 1:1 3:1");
	assert_int_equal(try_graph(pod, 4, &anywhere, &slice), -EINVAL);
	assert_says("the cabling joins at most 3");
	ocs_snapshot_free(pod);
}

static void a_spare_is_the_host_with_the_most_links(void **state)
{
	struct ocs_snapshot *pod = make_pod("tpu-v4", 5);
	struct ocs_move move = { .from = { 0, ocs_host_chips(&pod->pod, 5) } };
	struct ocs_member *members;
	struct ocs_slice slice;
	uint32_t count;

	assert_int_equal(try_graph(pod, 128, &anywhere, &slice), 0);
	pod->cubes[0].used = UINT64_MAX;
	pod->cubes[1].used = UINT64_MAX;
	leave_only(pod, 3, 6);
	pod->cubes[4].failed = 1;
	assert_int_equal(ocs_place_spares(pod, &slice, &anywhere, &move, 1, &last_error), 0);
	members = ocs_move_members(&slice, &move, 1, &count);
	assert_string_equal(hosts_text(&pod->pod, members, count).message, "0:ffdf 4:20 1:ffff");

	pod->cubes[2].used = UINT64_MAX;
	pod->cubes[4].used = UINT64_MAX;
	assert_int_equal(ocs_place_spares(pod, &slice, &anywhere, &move, 1, &last_error), -ENOSPC);
	assert_says("no spare for c0/h5 of g, which is unchanged: no copper or loose link end");
	free(members);
	free(slice.members);
	ocs_snapshot_free(pod);
}

static void given_links_move_to_the_same_chips_and_cables(void **state)
{
	struct ocs_snapshot *pod = make_pod("2d", 5);
	struct ocs_member member = { 0, 0xff };
	struct ocs_slice slice = { .name = "g",
				   .topology = OCS_TOPOLOGY_GRAPH,
				   .n_chips = 8,
				   .n_members = 1,
				   .members = &member };
	struct ocs_move move = { .from = member };
	size_t kept = 0;

	*OCS_PUSH(pod->wiring, pod->n_wiring) = (struct ocs_circuit){ .slice = "g",
								      .port = { 1, 1 } };
	for (size_t i = 0; i < pod->n_cables; i++)
		if (pod->cables[i].end.cube != 3 || pod->cables[i].switch_id)
			pod->cables[kept++] = pod->cables[i];
	pod->n_cables = kept;
	pod->cubes[0].used = 0xff;
	pod->cubes[2].failed = 1;
	pod->cubes[3].failed = 0x100;
	pod->cubes[4].used = 0xff00;
	assert_int_equal(ocs_place_swap(pod, &slice, &anywhere, &move, 1, &last_error), 0);
	assert_string_equal(hosts_text(&pod->pod, &move.to, 1).message, "4:3");
	pod->cubes[4].used = 0xffff;
	pod->cubes[1].used = 0xffff;
	assert_int_equal(ocs_place_swap(pod, &slice, &anywhere, &move, 1, &last_error), -ENOSPC);
	assert_says("no other cube has the same chips free, with the same cables");
	ocs_snapshot_free(pod);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(damaged_cubes_go_first_then_split_ones),
		cmocka_unit_test(a_host_that_cannot_be_joined_is_skipped),
		cmocka_unit_test(ends_that_are_out_of_order_join_nothing),
		cmocka_unit_test(holds_and_limits_are_honoured),
		cmocka_unit_test(a_count_must_be_whole_hosts),
		cmocka_unit_test(servers_with_one_cable_are_joined_through_those_with_more),
		cmocka_unit_test(a_spare_is_the_host_with_the_most_links),
		cmocka_unit_test(given_links_move_to_the_same_chips_and_cables),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
