// SPDX-License-Identifier: GPL-2.0-only
/* Every table is exported as text, and judged by walking that. */
#include "support.h"
#include "../walk.h"
#include "topo/internal.h"

/* The text has four places. */
#define ROUNDING 0.0001

static struct ocs_graph *shape_graph(const char *preset, const char *text)
{
	struct ocs_text sides = ocs_text("%.*s", (int)strcspn(text, "T"), text);
	struct ocs_snapshot *pod = make_pod(preset, 64);
	struct ocs_graph *graph;
	uint32_t shape[3];

	assert_int_equal(ocs_parse_shape(sides.text, shape, &last_error), 0);
	if (ocs_graph_of_shape(&pod->pod, shape, strchr(text, 'T'), &graph, &last_error))
		fail_msg("%s", last_error.message);
	ocs_snapshot_free(pod);
	return graph;
}

/* As 'slice create' would wire @n_chips of @pod, which this frees. */
static struct ocs_graph *designed_graph(struct ocs_snapshot *pod, uint32_t n_chips, uint32_t steps)
{
	struct ocs_design design = { .steps = steps, .threads = 1 };
	struct ocs_slice slice = { .n_chips = n_chips };
	struct ocs_graph *graph;
	struct ocs_link *links;
	size_t n_links;

	assert_int_equal(ocs_place_graph(pod, &(struct ocs_limits){}, &slice, &last_error), 0);
	design.members = slice.members;
	design.n_members = slice.n_members;
	assert_int_equal(ocs_graph_design(pod, &design, &links, &n_links, &last_error), 0);
	assert_int_equal(ocs_graph_of_slice(pod, &slice, links, n_links, &graph, &last_error), 0);
	free(links);
	free(slice.members);
	ocs_snapshot_free(pod);
	return graph;
}

static struct ocs_graph *without_plane(struct ocs_graph *graph, uint32_t plane)
{
	uint32_t kept = 0;

	for (uint32_t i = 0; i < graph->n_edges; i++)
		if (graph->edges[i].plane != plane)
			graph->edges[kept++] = graph->edges[i];
	assert_true(kept < graph->n_edges);
	graph->n_edges = kept;
	ocs_graph_index(graph);
	return graph;
}

/* Frees @graph. Every packet must arrive, with no cycle, at the throughput that is claimed. */
static struct ocs_routes walked(struct ocs_graph *graph, struct ocs_routing routing)
{
	struct ocs_routes routes;
	struct walk walk;

	if (ocs_routes_make(graph, &routing, &routes, &last_error))
		fail_msg("%s", last_error.message);
	walk_export(&walk, &routes);
	walk_all(&walk);
	if (walk.fault)
		fail_msg("%s", walk.fault);
	assert_float_equal(walk.throughput, walk.claimed, ROUNDING);
	assert_float_equal(walk.mean_hops, routes.mean_hops, ROUNDING);
	routes.throughput = walk.throughput;
	walk_release(&walk);
	ocs_routes_release(&routes);
	ocs_graph_free(graph);
	return routes;
}

static const struct ocs_routing quick = { .rounds = 10 };

/* A torus has (N - 1) x 8 / (N x its longest side), a mesh half that, a twisted one 6 / hops. */
static void dimension_order_takes_shortest_paths_at_the_known_throughput(void **state)
{
	static const struct {
		const char *preset, *shape;
		uint32_t vcs;
		double mean_hops, least;
	} cases[] = {
		{ "tpu-v4", "2x4x4", 1, 96.0 / 31, 31.0 / 32 },
		{ "tpu-v4", "4x4x4", 1, 3.04762, 63.0 / 32 },
		{ "tpu-v4", "8x4x4", 2, 4.03150, 127.0 / 128 },
		{ "tpu-v4", "8x8x8", 2, 6.01174, 511.0 / 512 },
		{ "tpu-v4", "4x4x8T", 2, 3.46457, 0.97 * 6 / 3.46457 },
		{ "2d", "8x12", 2, 5 * 96.0 / 95, 95.0 / 144 },
		{ "lab", "8x4", 2, 96.0 / 31, 31.0 / 32 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct ocs_routes routes = walked(shape_graph(cases[i].preset, cases[i].shape),
						  (struct ocs_routing){});

		assert_int_equal(routes.router, OCS_ROUTER_DIMENSION);
		assert_int_equal(routes.vcs, cases[i].vcs);
		assert_float_equal(routes.mean_hops, cases[i].mean_hops, ROUNDING);
		if (routes.throughput < cases[i].least - ROUNDING)
			fail_msg("%s has only %f", cases[i].shape, routes.throughput);
	}
}

/* A lost ring whose traffic goes evenly to its four neighbours leaves four fifths. */
static void a_dead_switch_is_passed_on_two_virtual_channels(void **state)
{
	for (uint32_t plane = 0; plane < 48; plane += 5) {
		const char *shape = plane % 2 ? "4x4x8T" : "4x4x8";
		struct ocs_routes routes =
			walked(without_plane(shape_graph("tpu-v4", shape), plane), quick);

		assert_int_equal(routes.router, OCS_ROUTER_DIMENSION);
		assert_int_equal(routes.vcs, 2);
		assert_true(routes.throughput > 0.8 * (plane % 2 ? 1.732 : 0.992));
	}
}

static void any_dead_switches_leave_tables_or_a_clear_error(void **state)
{
	struct ocs_graph *graph;
	struct ocs_routes routes;
	uint64_t seed = 1;

	for (int round = 0; round < 6; round++) {
		graph = shape_graph("2d", "12x8");
		without_plane(graph, roll(&seed, 2));
		without_plane(graph, 2 + roll(&seed, 2));
		without_plane(graph, 4 + roll(&seed, 4));
		assert_true(walked(graph, quick).vcs <= 3);
	}
	graph = shape_graph("2d", "8x4");
	for (uint32_t plane = 0; plane < 4; plane++)
		without_plane(graph, plane);
	assert_int_equal(ocs_routes_make(graph, &quick, &routes, &last_error), -ENOLINK);
	assert_says("no links join rank 0 to 16 of the chips, such as c1/0.0.0");
	ocs_graph_free(graph);
}

static void balanced_tables_reach_their_targets_on_two_virtual_channels(void **state)
{
	struct ocs_routes routes = walked(designed_graph(make_pod("tpu-v4", 2), 128, 60), quick);

	assert_int_equal(routes.vcs, 2);
	assert_true(routes.throughput >= 0.97 * 1.782);
	routes = walked(designed_graph(make_pod("tpu-v4", 16), 1024, 30), quick);
	assert_int_equal(routes.vcs, 2);
	assert_int_equal(routes.period, 64);
	assert_true(routes.throughput >= 0.97 * 1.24);
}

static void any_graph_has_tables_on_any_count_of_virtual_channels(void **state)
{
	static const char *const presets[] = { "tpu-v4", "2d", "lab" };
	static const uint32_t cubes[] = { 4, 12, 40 };
	uint64_t seed = 2;

	for (int round = 0; round < 24; round++) {
		struct ocs_snapshot *pod = make_pod(presets[round % 3], cubes[round % 3]);
		uint32_t host = ocs_volume(pod->pod.host_size), hosts = 1 + roll(&seed, 24);
		struct ocs_routing routing = { OCS_ROUTER_BALANCED, 1 + roll(&seed, 3), 2 };

		for (int i = 0; i < 12; i++)
			pod->cubes[roll(&seed, pod->n_cubes)].failed |=
				BIT64(roll(&seed, ocs_chips_a_cube(&pod->pod)));
		if (round % 4 == 3)
			routing = (struct ocs_routing){ .router = OCS_ROUTER_SPRAYPOINT };
		assert_in_range(walked(designed_graph(pod, hosts * host, 1), routing).vcs, 1,
				routing.vcs ?: OCS_MAX_ROUTE_VCS);
	}
}

static void spraypoint_has_longer_paths_and_less_throughput(void **state)
{
	struct ocs_routes spray = walked(designed_graph(make_pod("tpu-v4", 4), 256, 1),
					 (struct ocs_routing){ .router = OCS_ROUTER_SPRAYPOINT });
	struct ocs_routes balanced = walked(designed_graph(make_pod("tpu-v4", 4), 256, 1), quick);

	assert_true(spray.mean_hops > balanced.mean_hops + 0.5);
	assert_true(spray.throughput < 0.6 * balanced.throughput);
}

static void what_cannot_be_routed_so_is_refused(void **state)
{
	struct ocs_graph *graph = designed_graph(make_pod("tpu-v4", 2), 128, 1);
	struct ocs_routing routing = { .router = OCS_ROUTER_DIMENSION };
	struct ocs_routes routes;

	assert_int_equal(ocs_routes_make(graph, &routing, &routes, &last_error), -EINVAL);
	routing = (struct ocs_routing){ .router = OCS_ROUTER_SPRAYPOINT, .vcs = 2 };
	assert_int_equal(ocs_routes_make(graph, &routing, &routes, &last_error), -ENOLINK);
	assert_says("and may have 2");
	ocs_graph_free(graph);
}

/* The judge must be able to fail: it is given a ring on one virtual channel, and a lost entry. */
static void the_walk_finds_a_cycle_and_a_dead_end(void **state)
{
	char ring[] = "chips 3\nperiod 1\nvcs 1\nchip 0 c0\nchannel x+/0 1 0\nto 1 x+/0\n";
	FILE *file = fmemopen(ring, strlen(ring), "r");
	struct walk walk = {};

	walk_read(&walk, file);
	fclose(file);
	assert_false(walk_has_cycle(&walk));
	walk_all(&walk);
	assert_string_equal(walk.fault, "a packet does not arrive");
	for (uint32_t chip = 0; chip < 3; chip++)
		walk.next[chip][0] = 1;
	assert_true(walk_has_cycle(&walk));
	walk_release(&walk);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(dimension_order_takes_shortest_paths_at_the_known_throughput),
		cmocka_unit_test(a_dead_switch_is_passed_on_two_virtual_channels),
		cmocka_unit_test(any_dead_switches_leave_tables_or_a_clear_error),
		cmocka_unit_test(balanced_tables_reach_their_targets_on_two_virtual_channels),
		cmocka_unit_test(any_graph_has_tables_on_any_count_of_virtual_channels),
		cmocka_unit_test(spraypoint_has_longer_paths_and_less_throughput),
		cmocka_unit_test(what_cannot_be_routed_so_is_refused),
		cmocka_unit_test(the_walk_finds_a_cycle_and_a_dead_end),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
