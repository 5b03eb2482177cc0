// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "support.h"

#define FILE_OF(fabrics) "format: 1\nmessages: {m: 1 MB}\nfabrics:\n- {name: f, " fabrics "}\n"
#define UNIT "link: 1 B/s, hop: 1 s"

static struct ocs_fabrics fabrics;
static struct ocs_network network;

static int parse(const char *text)
{
	return ocs_fabrics_parse(&(struct ocs_file){ "in", (char *)text, strlen(text), 0 },
				 &fabrics, &last_error);
}

static const struct ocs_tier *build(const char *text, uint32_t chips)
{
	if (parse(text) || ocs_fabric_build(fabrics.fabrics, chips, &network, &last_error))
		fail_msg("%s", last_error.message);
	return &network.whole;
}

static const struct ocs_tier *built_in(const char *name, uint32_t chips)
{
	const struct ocs_fabric *fabric = fabrics.fabrics;

	assert_int_equal(parse(ocs_default_fabrics().data), 0);
	while (strcmp(fabric->name, name))
		fabric++;
	assert_int_equal(ocs_fabric_build(fabric, chips, &network, &last_error), 0);
	return &network.whole;
}

static void tori_have_their_known_figures(void **state)
{
	static const struct {
		uint32_t chips;
		bool twisted;
		uint32_t diameter;
		double mean_hops;
		double throughput;
	} cases[] = {
		{ 128, false, 8, 4.0315, 0.992 },    { 128, true, 6, 3.4646, 1.732 },
		{ 192, false, 10, 5.0262, 0.663 },   { 256, true, 6, 4.3294, 1.386 },
		{ 1024, true, 12, 6.9756, 0.860 },   { 4096, false, 24, 12.0029, 0.500 },
		{ 9216, false, 32, 16.0017, 0.333 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const struct ocs_tier *tier =
			build(cases[i].twisted ? FILE_OF("kind: twisted, chips: 9216, " UNIT)
					       : FILE_OF("kind: torus, chips: 9216, " UNIT),
			      cases[i].chips);

		assert_int_equal(tier->links, 3 * cases[i].chips);
		assert_int_equal(tier->switches, 48);
		assert_int_equal(tier->diameter, cases[i].diameter);
		assert_float_equal(tier->mean_hops, cases[i].mean_hops, 0.0001);
		assert_float_equal(tier->all_to_all, cases[i].throughput, 0.001);
	}
	assert_int_equal(parse(FILE_OF("kind: twisted, chips: 512, " UNIT)), 0);
	assert_int_equal(ocs_fabric_build(fabrics.fabrics, 512, &network, &last_error), -EDOM);
	assert_says("512 chips make no k x k x 2k");
	assert_int_equal(ocs_fabric_build(fabrics.fabrics, 1024, &network, &last_error), -EDOM);
	assert_says("no scale-out");
}

/* Odd sides and sides of two, which no pod of cubes has. */
static void the_torus_formula_agrees_with_the_solver(void **state)
{
	const struct ocs_tier *tier = build(FILE_OF("kind: rings, shape: 2x3x5, " UNIT), 30);
	struct ocs_snapshot *lab = make_pod("lab", 30);
	const struct ocs_effort effort = { .threads = 1 };
	struct ocs_throughput throughput;
	struct ocs_graph *graph;
	struct ocs_hops hops;

	assert_int_equal(ocs_graph_of_shape(&lab->pod, fabrics.fabrics->shape, false, &graph,
					    &last_error),
			 0);
	assert_int_equal(ocs_graph_hops(graph, 1, &hops, &last_error), 0);
	assert_int_equal(ocs_graph_throughput(graph, &effort, &throughput, &last_error), 0);
	assert_int_equal(tier->links, graph->n_edges);
	assert_int_equal(tier->diameter, hops.diameter);
	assert_float_equal(tier->mean_hops, hops.mean, 0.00001);
	assert_true(throughput.lower <= tier->all_to_all * 1.000001);
	assert_true(throughput.upper >= tier->all_to_all * 0.999999);
	ocs_graph_free(graph);
	ocs_snapshot_free(lab);
}

static void a_graph_lies_between_the_torus_and_its_bound(void **state)
{
	const struct ocs_tier *tier = build(FILE_OF("kind: graph, chips: 9216, " UNIT), 70);

	assert_int_equal(tier->size, 72);
	assert_true(tier->all_to_all > 0.992);
	assert_true(tier->all_to_all <= 2 * tier->links / 72 / tier->mean_hops);
}

static void fat_trees_are_the_textbook_ones(void **state)
{
	/* With radix k, three levels have k^3/4 hosts, 5k^2/4 switches and 3k^3/4 links. */
	const struct ocs_tier *tier = build(FILE_OF("kind: fat-tree, radix: 4, " UNIT), 16);

	assert_int_equal(tier->switches, 20);
	assert_int_equal(tier->links, 48);
	assert_float_equal(tier->mean_hops, (1 * 2 + 2 * 4 + 12 * 6) / 15.0, 0.00001);
	build(FILE_OF("kind: fat-tree, radix: 4, " UNIT), 17);
	assert_int_equal(tier->diameter, 8);
	build(FILE_OF("kind: fat-tree, radix: 64, links: 6, " UNIT), 64);
	assert_int_equal(tier->switches, 6);
	assert_int_equal(tier->diameter, 2);
}

static void the_racks_have_their_published_totals(void **state)
{
	const struct ocs_tier *tier = built_in("nvl72", 72);

	assert_int_equal(tier->switches, 18);
	assert_int_equal(tier->links, 18 * 72);
	assert_float_equal(2 * 72 * tier->injection / 1e12, 130, 1);
	built_in("helios", 72);
	assert_int_equal(tier->links, 12 * 216);
	assert_float_equal(2 * 72 * tier->injection / 1e12, 260, 1);
	built_in("trainium3", 144);
	assert_int_equal(tier->injection, 704e9);
	assert_true(isnan(tier->switches));
	built_in("trainium2", 64);
	assert_int_equal(tier->injection, (1024 + 256) * 1073741824.0);
	assert_int_equal(tier->diameter, 6);
}

static void times_follow_the_formulas(void **state)
{
#define RACKS \
	FILE_OF("kind: switched, chips: 4, links: 10, switches: 1, " UNIT \
		", scale-out: {link: 2 B/s, radix: 8, hop: 3 s}")
	build(RACKS, 4);
	assert_float_equal(ocs_all_reduce_time(&network, 800), 2 * (2 + 600 / 10.0), 0.001);
	assert_float_equal(ocs_all_to_all_time(&network, 800), 2 + 600 / 10.0, 0.001);

	/* Each chip reduces its quarter across the racks, and sends half of an all-to-all there. */
	build(RACKS, 7);
	assert_string_equal(network.layout.text, "2 of 4 chips");
	assert_int_equal(network.whole.switches, 3);
	assert_float_equal(ocs_all_reduce_time(&network, 800), 124 + 2 * (6 + 100 / 2.0), 0.001);
	assert_float_equal(ocs_all_to_all_time(&network, 800), 6 + 400 / 2.0, 0.001);
}

static void a_bad_file_names_line_and_cause(void **state)
{
	static const char *const cases[][2] = {
		{ FILE_OF(UNIT), "in:4: a fabric needs a kind" },
		{ FILE_OF("kind: torus, " UNIT), "'chips' is missing" },
		{ FILE_OF("kind: torus, chips: 100, " UNIT), "whole cubes" },
		{ FILE_OF("kind: torus, chips: 64, radix: 8, " UNIT), "no key 'radix'" },
		{ FILE_OF("kind: fat-tree, radix: 2, " UNIT), "at least 4" },
		{ FILE_OF("kind: fat-tree, radix: 4, hop: 1 s, link: 0"), "above 0" },
		{ FILE_OF("kind: fat-tree, radix: 4, hop: 1 s, link: 400G"), "bits (b) or bytes" },
		{ FILE_OF("kind: rings, shape: 1, " UNIT), "rings have 2 to" },
		{ FILE_OF("kind: rings, shape: 4, hop: 0, link: [1 B/s, 2 B/s]"), "three axes" },
		{ FILE_OF("kind: rings, shape: 4, scale-out: 3, " UNIT), "'key: value'" },
		{ "format: 1\nmessages: {a: 1 B, A: 2 B}\nfabrics: x", "two messages A" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_int_equal(parse(cases[i][0]), -EINVAL);
		assert_says(cases[i][1]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(tori_have_their_known_figures),
		cmocka_unit_test(the_torus_formula_agrees_with_the_solver),
		cmocka_unit_test(a_graph_lies_between_the_torus_and_its_bound),
		cmocka_unit_test(fat_trees_are_the_textbook_ones),
		cmocka_unit_test(the_racks_have_their_published_totals),
		cmocka_unit_test(times_follow_the_formulas),
		cmocka_unit_test(a_bad_file_names_line_and_cause),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
