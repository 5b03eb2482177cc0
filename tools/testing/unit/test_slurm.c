// SPDX-License-Identifier: GPL-2.0-only
#include "slurm/slurm.h"
#include "support.h"

static void a_comment_asks_for_at_most_one_shape(void **state)
{
	static const char *const bad[] = { "ocs:",	   "ocs: 4x4x4",	 "ocs:4x4x4,",
					   "ocs:4x4x4;ls", "ocs:4x4x4,twist",	 "ocs:v4-255",
					   "ocs:,twisted", "ocs:4x4x4 ocs:4x4x8" };
	struct wish wish;

	assert_int_equal(parse_wish("see docs:7\tOCS:8X4x4,Twisted\r\n", &wish, &last_error), 0);
	assert_string_equal(ocs_shape_text(wish.shape).text, "8x4x4");
	assert_true(wish.twisted && !*wish.type.text);
	assert_int_equal(parse_wish("ocs:v5p-1024 again", &wish, &last_error), 0);
	assert_string_equal(ocs_shape_text(wish.shape).text, "8x8x8");
	assert_string_equal(wish.type.text, "v5p-1024");
	assert_false(wish.twisted);
	assert_int_equal(parse_wish("docs:4x4x4", &wish, &last_error), -ENOENT);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_int_equal(parse_wish(bad[i], &wish, &last_error), -EINVAL);
}

static void host_lists_keep_their_zeros(void **state)
{
	static const char *const names[] = { "ada", "n08", "n09", "n10", "n7", "r1-h10", "r1-h9" };
	static const char *const bad[] = {
		"n[", "n[1", "n[2-1]", "n[1]x", "n[1,]", ",n", "n[0-18446744073709551615]"
	};
	struct hostlist list;

	assert_int_equal(parse_hostlist("n[08-10,7],ada,r1-h[9-10]", &list, &last_error), 0);
	assert_int_equal(list.count, ARRAY_SIZE(names));
	for (size_t i = 0; i < list.count; i++)
		assert_string_equal(list.names[i].text, names[i]);
	assert_true(has_host(&list, "n09") && !has_host(&list, "n9"));
	free(list.names);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		assert_int_equal(parse_hostlist(bad[i], &list, &last_error), -EINVAL);
		free(list.names);
	}
}

static void a_row_of_squeue_that_cannot_be_read_is_an_error(void **state)
{
	char good[] = "12|3|9_4|R|1|1|n[0-3]\n7|0|7|CF|0|1|n4\n", bad[] = "7|0|7|R|1|1|n4\n8|R\n";
	const struct job *job;
	struct job *jobs;
	size_t count;

	assert_int_equal(parse_jobs(good, &jobs, &count, &last_error), 0);
	job = find_job(jobs, count, 12);
	assert_true(job->run == 3 && job->requeue);
	assert_string_equal(job->address, "9_4");
	assert_false(find_job(jobs, count, 7)->requeue);
	assert_null(find_job(jobs, count, 9));
	free(jobs);
	assert_int_equal(parse_jobs(bad, &jobs, &count, &last_error), -EPROTO);
	free(jobs);
}

static void only_a_drain_with_our_tag_is_ours(void **state)
{
	char text[] =
		"a|idle+drain|ocs: c0 is | odd\nb|allocated+drain|see ocs: x\nmore\n"
		"c|down+drain|ocs: c0\nd|idle+powered_down|none\ne|idle+not_responding|none\n";
	static const bool flags[][3] = { { 1, 0, 0 }, { 0, 1, 0 }, { 1, 1, 0 }, {}, { 0, 0, 1 } };
	struct node *nodes;
	size_t count;

	assert_int_equal(parse_nodes(text, &nodes, &count, &last_error), 0);
	assert_int_equal(count, ARRAY_SIZE(flags));
	for (size_t i = 0; i < count; i++) {
		assert_int_equal(nodes[i].ours, flags[i][0]);
		assert_int_equal(nodes[i].lost, flags[i][1]);
		assert_int_equal(nodes[i].silent, flags[i][2]);
	}
	free(nodes);
}

static int try_config(const char *name, struct ocs_snapshot **pods, size_t count, const char *part)
{
	size_t size;
	char *text;
	FILE *file = open_memstream(&text, &size);
	int err = print_config(file, name, pods, count, &last_error);

	fclose(file);
	if (err ? *text : !strstr(text, part))
		fail_msg("%s", text);
	free(text);
	return err;
}

static void the_configuration_follows_the_cubes(void **state)
{
	static const char *const names[] = { "n8", "n9", "n10", "n11", "n012", "n013", "ada", "7" };
	struct ocs_snapshot *pod = make_pod("2d", 2), *twice[] = { pod, pod };

	assert_int_equal(try_config("slurm.conf", &pod, 1, ""), -EINVAL);
	assert_says("8 hosts of pod 2d have no name");
	for (uint32_t i = 0; i < ARRAY_SIZE(names); i++) {
		*OCS_PUSH(pod->hosts, pod->n_hosts) = (struct ocs_host){ i / 4, i % 4, "" };
		ocs_copy_name(pod->hosts[i].name, names[i]);
	}
	assert_int_equal(try_config("slurm.conf", &pod, 1,
				    "\nPartitionName=2d Nodes=n[8-11],n[012-013],ada,7 MinNodes=4"),
			 0);
	assert_int_equal(try_config("topology.conf", &pod, 1,
				    "\nSwitchName=2d-c1 Nodes=n[012-013],ada,7\n"
				    "SwitchName=2d-pod Switches=2d-c[0-1]\n"),
			 0);
	assert_int_equal(try_config("topology.yaml", &pod, 1,
				    "    block_sizes: [4]\n    blocks:\n"
				    "      - block: \"2d-c0\"\n        nodes: \"n[8-11]\"\n"),
			 0);
	assert_int_equal(try_config("slurm.conf", twice, 2, ""), -EINVAL);
	assert_says("two pods have a host called");
	strcpy(pod->hosts->name, "ALL");
	assert_int_equal(try_config("slurm.conf", &pod, 1, ""), -EINVAL);
	ocs_snapshot_free(pod);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_comment_asks_for_at_most_one_shape),
		cmocka_unit_test(host_lists_keep_their_zeros),
		cmocka_unit_test(a_row_of_squeue_that_cannot_be_read_is_an_error),
		cmocka_unit_test(only_a_drain_with_our_tag_is_ours),
		cmocka_unit_test(the_configuration_follows_the_cubes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
