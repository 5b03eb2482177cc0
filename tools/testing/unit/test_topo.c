// SPDX-License-Identifier: GPL-2.0-only
/* Building graphs and measuring them, against values that are known. */
#include <math.h>

#include "graphs.h"
#include "topo/vector.h"

/* Shapes that have no twist load only the links of their longest side to the full. */
static void tori_have_their_known_figures(void **state)
{
	static const struct {
		const char *shape;
		uint32_t diameter;
		double mean;
		uint32_t longest;
		uint32_t bisection;
	} tori[] = {
		{ "4x4x4", 6, 3.04762, 4, 32 },	       { "4x4x8", 8, 4.03150, 8, 32 },
		{ "12x4x4", 10, 5.02618, 12, 32 },     { "8x16x8", 16, 8.00782, 16, 128 },
		{ "24x16x24", 32, 16.00174, 24, 768 }, { "4x4x8T", 6, 3.46457, 0, 64 },
		{ "8x4x8T", 6, 4.32941, 0, 0 },	       { "8x8x16T", 12, 6.97556, 0, 256 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(tori); i++) {
		struct ocs_graph *graph = shape_graph(tori[i].shape);
		struct ocs_hops hops = hops_of(graph);
		double n = graph->n_chips;
		uint32_t cut;

		assert_true(hops.connected);
		assert_int_equal(graph->n_edges, 3 * graph->n_chips);
		assert_int_equal(hops.diameter, tori[i].diameter);
		assert_true(fabs(hops.mean - tori[i].mean) < 0.000005);
		assert_brackets(graph, tori[i].longest ? (n - 1) * 8 / (n * tori[i].longest)
						       : 6 / hops.mean);
		if (tori[i].bisection) {
			assert_works(ocs_graph_bisect(graph, &cut, &last_error));
			assert_int_equal(cut, tori[i].bisection);
		}
		ocs_graph_free(graph);
	}
}

static void small_and_broken_graphs(void **state)
{
	struct ocs_graph *one = shape_graph("1"), *mesh = shape_graph("2x4x2");
	struct ocs_graph *apart = parse_graph("0 1\n1 2\n7 8\n"), *pair = parse_graph("3 9\n3 9\n");

	assert_true(hops_of(one).connected);
	assert_true(bracket_of(one, 0).upper == 0);
	assert_int_equal(mesh->n_edges, 28);
	assert_brackets(mesh, 15.0 / 16);
	assert_false(hops_of(apart).connected);
	assert_int_equal(hops_of(apart).total, 10);
	assert_true(bracket_of(apart, 0).upper == 0);
	assert_brackets(pair, 2);
	ocs_graph_free(one);
	ocs_graph_free(mesh);
	ocs_graph_free(apart);
	ocs_graph_free(pair);
}

static void assert_orbits(struct ocs_graph *graph, uint32_t n_orbits, uint32_t order)
{
	struct ocs_symmetry symmetry;

	assert_works(ocs_symmetry_find(&symmetry, graph, &last_error));
	assert_int_equal(symmetry.n_orbits, n_orbits);
	assert_true(symmetry.order >= order);
	ocs_symmetry_release(&symmetry);
	ocs_graph_free(graph);
}

static void symmetry_comes_from_the_graph_alone(void **state)
{
	uint64_t seed = 1;

	assert_orbits(renumbered(&seed, shape_graph("4x4x4")), 1, 1);
	assert_orbits(renumbered(&seed, shape_graph("8x12x16")), 1, 1);
	assert_orbits(renumbered(&seed, shape_graph("8x16x16T")), 1, 1);
	assert_orbits(renumbered(&seed, designed_graph("tpu-v4", 12, 1)), 64, 2);
	assert_orbits(designed_graph("tpu-v4", 12, 1), 64, 12);
	assert_orbits(random_graph(&seed, 100, 400), 100, 1);
	/* A triangle and a square: every chip has two links, and still they differ. */
	assert_orbits(parse_graph("0 1\n1 2\n0 2\n3 4\n4 5\n5 6\n3 6\n"), 5, 1);
	/* A ring with one link doubled. */
	assert_orbits(parse_graph("0 1\n0 1\n1 2\n2 3\n3 4\n4 5\n0 5\n"), 3, 2);
}

static void vectors_and_threads_change_no_figure(void **state)
{
	static const char *const sets[] = { "", "avx2", "plain" };
	uint64_t seed = 2, total = 0;
	struct ocs_graph *graph = random_graph(&seed, 603, 1500);
	struct ocs_throughput first, found;

	for (unsigned int i = 0; i < ARRAY_SIZE(sets); i++) {
		struct ocs_effort effort = { .rounds = 3, .threads = i + 1 };
		struct ocs_hops hops;

		setenv("OCS_VECTORS", sets[i], true);
		assert_works(ocs_graph_hops(graph, i + 1, &hops, &last_error));
		assert_works(ocs_graph_throughput(graph, &effort, &found, &last_error));
		if (!i) {
			first = found;
			total = hops.total;
		}
		assert_int_equal(hops.total, total);
		assert_int_equal(found.rounds, 3);
		assert_true(found.lower == first.lower && found.upper == first.upper);
	}
	assert_string_equal(ocs_vectors()->name, "plain");
	unsetenv("OCS_VECTORS");
	ocs_graph_free(graph);
}

static void a_file_tells_copper_from_optical(void **state)
{
	struct ocs_graph *graph = parse_graph("0 1\n3 4\n64 3\n5 117\n0 64\n");
	static const struct ocs_edge expected[] = {
		{ { 0, 1 }, { OCS_DIR_PLUS(0), OCS_DIR_MINUS(0) }, OCS_NONE, OCS_NONE, false },
		{ { 0, 5 }, { OCS_NONE, OCS_NONE }, OCS_NONE, OCS_NONE, true },
		{ { 2, 3 }, { OCS_NONE, OCS_NONE }, OCS_NONE, OCS_NONE, true },
		{ { 2, 5 }, { OCS_DIR_PLUS(0), OCS_DIR_MINUS(0) }, 0, 0, true },
		{ { 4, 6 }, { OCS_DIR_MINUS(2), OCS_DIR_PLUS(2) }, 37, 37, true },
	};

	assert_int_equal(graph->n_chips, 7);
	assert_int_equal(graph->n_edges, ARRAY_SIZE(expected));
	assert_int_equal(ocs_graph_chip_number(graph, 6), 117);
	for (size_t i = 0; i < ARRAY_SIZE(expected); i++)
		assert_memory_equal(&graph->edges[i], &expected[i],
				    offsetof(struct ocs_edge, optical) + 1);
	ocs_graph_free(graph);
}

static void a_file_as_people_save_it(void **state)
{
	static const char *const paths[] = {
		"0 1\n1 2\n2 3",
		"\357\273\2770,1\r\n1,2\r\n\r\n2,3\r\n,\r\n",
		"Links of 2026-03-01\n\nchip;peer\n\"0\";\"1\"\n2;1\n2;3;\n",
		"# made by hand\r0\t1 # first\r  1 \t 2\r2.0 3.0\r",
		"0 -- 1\n#Next\n1 <-> 2\n2\302\2403\n",
		"0 1\n1 0\n1 2\n2 1\n2 3\n3 2\n",
	};

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		struct ocs_graph *graph = parse_graph(paths[i]);

		assert_int_equal(graph->n_edges, 3);
		assert_int_equal(hops_of(graph).total, 20);
		ocs_graph_free(graph);
	}
}

static void a_bad_file_is_named(void **state)
{
	static const char *const cases[][2] = {
		{ "", "links: no links" },
		{ "0 1\r\n\r\n1 x\r\n", "links:3: 'x' is not a chip number" },
		{ "O 1\n1 2\n", "links:1: 'O' is not" },
		{ "-1 -2\n1 2\n", "links:1: '-1' is not" },
		{ "0 1\n1 2 3\n", "links:2: a link is two chip numbers, not 3" },
		{ "chip,peer\nabout 0,1\n1,2\n", "links:2: 'about' is not" },
		{ "0,1\n#REF!,2\n", "links:2: '#REF!' is not" },
		{ "0 131072\n", "from 0 to 131071" },
		{ "0 1.024\n", "'1.024'" },
		{ "0 1\n4 4\n", "links:2: chip 4 is linked to itself" },
	};
	struct ocs_error star = {};
	struct ocs_graph *graph;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_int_equal(try_parse_graph(cases[i][0], &graph), -EINVAL);
		assert_says(cases[i][1]);
	}
	for (int leaf = 1; leaf <= OCS_MAX_GRAPH_DEGREE; leaf++)
		ocs_error_add(&star, "0 %d\n", leaf);
	graph = parse_graph(star.message);
	assert_brackets(graph, 1);
	ocs_graph_free(graph);
	ocs_error_add(&star, "0 99\n");
	assert_int_equal(try_parse_graph(star.message, &graph), -EINVAL);
	assert_says("chip 0 has more than 64 links");
}

static void damage_leaves_the_largest_piece(void **state)
{
	static const struct {
		struct ocs_damage damage;
		uint32_t chips;
		uint32_t links;
	} cases[] = {
		{ { OCS_FAIL_LINKS, 5, 1, 20, 384 }, 128, 364 },
		{ { OCS_FAIL_LINKS, 100, 1, 384, 384 }, 1, 0 },
		{ { OCS_FAIL_HOSTS, 1, 2, 1, 32 }, 124, 364 },
		{ { OCS_FAIL_HOSTS, 100, 2, 32, 32 }, 0, 0 },
		{ { OCS_FAIL_SWITCHES, 10, 3, 5, 48 }, 128, 374 },
		{ { OCS_FAIL_SWITCHES, 100, 3, 48, 48 }, 64, 144 },
	};
	struct ocs_graph *graph = shape_graph("4x4x8T"), *rest;
	double whole = bracket_of(graph, 0.001).lower;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct ocs_damage damage = cases[i].damage;

		damage.failed = 0;
		damage.of = 0;
		assert_works(ocs_graph_damage(graph, &damage, &rest, &last_error));
		assert_int_equal(damage.failed, cases[i].damage.failed);
		assert_int_equal(damage.of, cases[i].damage.of);
		assert_int_equal(rest->n_chips, cases[i].chips);
		assert_int_equal(rest->n_edges, cases[i].links);
		assert_int_equal(hops_of(rest).connected, !!rest->n_chips);
		assert_true(bracket_of(rest, 0).upper < whole);
		ocs_graph_free(rest);
	}
	ocs_graph_free(graph);
}

static void bisection_is_exact_on_small_graphs(void **state)
{
	uint64_t seed = 3;

	for (uint32_t n = 2; n <= 13; n++) {
		struct ocs_graph *graph = random_graph(&seed, n, 2 * n);
		uint32_t best = OCS_NONE, found;

		for (uint32_t half = 0; half < 1U << n; half++) {
			uint32_t cut = 0;

			for (const struct ocs_edge *edge = graph->edges;
			     edge < graph->edges + graph->n_edges; edge++)
				cut += (half >> edge->chip[0] ^ half >> edge->chip[1]) & 1;
			if (ocs_popcount(half) == n / 2)
				best = MIN(best, cut);
		}
		assert_works(ocs_graph_bisect(graph, &found, &last_error));
		assert_int_equal(found, best);
		ocs_graph_free(graph);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(tori_have_their_known_figures),
		cmocka_unit_test(small_and_broken_graphs),
		cmocka_unit_test(symmetry_comes_from_the_graph_alone),
		cmocka_unit_test(vectors_and_threads_change_no_figure),
		cmocka_unit_test(a_file_tells_copper_from_optical),
		cmocka_unit_test(a_file_as_people_save_it),
		cmocka_unit_test(a_bad_file_is_named),
		cmocka_unit_test(damage_leaves_the_largest_piece),
		cmocka_unit_test(bisection_is_exact_on_small_graphs),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
