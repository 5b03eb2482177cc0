// SPDX-License-Identifier: GPL-2.0-only
#include "support.h"

static void ports_are_read_in_either_case(void **state)
{
	static const char *const bad[] = { "",
					   "ocs7",
					   "ocs7/",
					   "ocs7/A",
					   "ocs7/13",
					   "ocs7/13C",
					   "ocs7/0A",
					   "ocs7/2049A",
					   "ocs7/-1A",
					   "/13A",
					   "ocs7/13AB",
					   "ocs7/ 13A",
					   "ocs7/99999999999999999999999A" };
	struct ocs_port_name port;

	assert_int_equal(ocs_parse_port("ocs7/13b", &port, &last_error), 0);
	assert_string_equal(ocs_port_text(port.sw, port.side, port.number).text, "ocs7/13B");
	assert_string_equal(ocs_port_text("s", OCS_SIDE_A, 0).text, "s/0A");
	assert_string_equal(ocs_port_text("s", OCS_SIDE_A, UINT32_MAX).text, "s/4294967295A");
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_int_equal(ocs_parse_port(bad[i], &port, &last_error), -EINVAL);
}

static void assert_chips(const struct ocs_snapshot *pod, const char *text, uint32_t cube,
			 uint64_t chips)
{
	struct ocs_member member;

	assert_int_equal(ocs_parse_chips(pod, text, &member, &last_error), 0);
	assert_int_equal(member.cube, cube);
	assert_int_equal(member.chips, chips);
}

static void chips_and_hosts_count_with_x_fastest(void **state)
{
	struct ocs_snapshot *pod = make_pod("tpu-v4", 0);

	*OCS_PUSH(pod->hosts, pod->n_hosts) = (struct ocs_host){ 2, 1, "c9-c10" };
	assert_chips(pod, "C12", 12, UINT64_MAX);
	assert_chips(pod, "c12/3.0.1", 12, BIT64(3 + 16));
	assert_chips(pod, "c0/h1", 0, 0xcc);
	assert_chips(pod, "c0/H3", 0, 0xcc00);
	assert_chips(pod, "c0/h4", 0, 0x330000);
	assert_chips(pod, "c9-c10", 2, 0xcc);
	assert_string_equal(ocs_host_text(pod, 2, 1).text, "c9-c10");
	assert_string_equal(ocs_host_text(pod, 2, 2).text, "c2/h2");
	ocs_snapshot_free(pod);
}

static void unknown_chips_say_what_there_is(void **state)
{
	static const char *const cases[][2] = {
		{ "c64", "c0 to c63" },		  { "c0/h16", "h0 to h15" },
		{ "c0/4.0.0", "0.0.0 to 3.3.3" }, { "c0/1.2", "is not a cube" },
		{ "c0/", "is not a cube" },	  { "node7", "'node7'" },
		{ "", "is not a cube" },	  { "c4294967296", "is not a cube" },
	};
	struct ocs_snapshot *pod = make_pod("tpu-v4", 0);
	struct ocs_member member;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_int_equal(ocs_parse_chips(pod, cases[i][0], &member, &last_error), -EINVAL);
		assert_says(cases[i][1]);
	}
	ocs_snapshot_free(pod);
}

static void lists_keep_their_order(void **state)
{
	static const uint32_t cubes[] = { 9, 2, 3, 4, 0 };
	struct ocs_snapshot *pod = make_pod("tpu-v4", 0);
	struct ocs_member *list;
	size_t count;

	assert_int_equal(ocs_parse_chips_list(pod, "c9, c2-c4,c0/h1,", &list, &count, &last_error),
			 0);
	assert_int_equal(count, ARRAY_SIZE(cubes));
	for (size_t i = 0; i < ARRAY_SIZE(cubes); i++)
		assert_int_equal(list[i].cube, cubes[i]);
	free(list);
	assert_int_equal(ocs_parse_chips_list(pod, "c1,c2-c64", &list, &count, &last_error),
			 -EINVAL);
	assert_int_equal(ocs_parse_chips_list(pod, "c4-c2", &list, &count, &last_error), -EINVAL);
	assert_int_equal(ocs_parse_chips_list(pod, ",", &list, &count, &last_error), -EINVAL);
	ocs_snapshot_free(pod);
}

static void any_mask_reads_back_from_its_names(void **state)
{
	struct ocs_snapshot *pod = make_pod("tpu-v4", 0);
	uint64_t seed = 1;

	for (int i = 0; i < 2000; i++) {
		struct ocs_member rest = { .cube = roll(&seed, 64) }, part;
		uint64_t chips, read = 0;

		for (int bit = 0; bit < 64; bit++)
			rest.chips |= (uint64_t)(roll(&seed, 20) <= i % 20U) << bit;
		for (chips = rest.chips; rest.chips; read |= part.chips)
			assert_int_equal(ocs_parse_chips(pod, ocs_next_chips_text(pod, &rest).text,
							 &part, &last_error),
					 0);
		assert_int_equal(read, chips);
	}
	ocs_snapshot_free(pod);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(ports_are_read_in_either_case),
		cmocka_unit_test(chips_and_hosts_count_with_x_fastest),
		cmocka_unit_test(unknown_chips_say_what_there_is),
		cmocka_unit_test(lists_keep_their_order),
		cmocka_unit_test(any_mask_reads_back_from_its_names),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
