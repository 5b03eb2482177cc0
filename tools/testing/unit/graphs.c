// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "graphs.h"
#include "topo/internal.h"

/* Only ends a test that has failed. */
#define MAX_ROUNDS 20000

int try_parse_graph(const char *text, struct ocs_graph **graph)
{
	struct ocs_file file = { .name = "links", .data = (char *)text, .size = strlen(text) };

	return ocs_graph_parse(&file, graph, &last_error);
}

struct ocs_graph *parse_graph(const char *text)
{
	struct ocs_graph *graph;

	assert_works(try_parse_graph(text, &graph));
	return graph;
}

struct ocs_graph *shape_graph(const char *shape)
{
	static const struct ocs_pod pod = { .cube_size = { 4, 4, 4 },
					    .host_size = { 2, 2, 1 },
					    .n_cubes = OCS_MAX_CUBES,
					    .cabled = 7 };
	int length = (int)strcspn(shape, "T");
	struct ocs_graph *graph;
	uint32_t sides[3];

	assert_works(ocs_parse_shape(ocs_text("%.*s", length, shape).text, sides, &last_error));
	assert_works(ocs_graph_of_shape(&pod, sides, shape[length], &graph, &last_error));
	return graph;
}

static struct ocs_graph *parse_stream(FILE *stream, char **text)
{
	struct ocs_graph *graph;

	assert_int_equal(fclose(stream), 0);
	graph = parse_graph(*text);
	free(*text);
	return graph;
}

struct ocs_graph *random_graph(uint64_t *seed, uint32_t n_chips, uint32_t n_links)
{
	size_t size;
	char *text;
	FILE *stream = open_memstream(&text, &size);

	for (uint32_t i = 1; i <= n_links; i++) {
		uint32_t high = i < n_chips ? i : 1 + roll(seed, n_chips - 1);

		fprintf(stream, "%u %u\n", roll(seed, high), high);
	}
	return parse_stream(stream, &text);
}

struct ocs_graph *renumbered(uint64_t *seed, struct ocs_graph *graph)
{
	uint32_t *number = test_malloc(graph->n_chips * sizeof(*number));
	size_t size;
	char *text;
	FILE *stream = open_memstream(&text, &size);

	ocs_sets_init(number, graph->n_chips);
	ocs_shuffle(seed, number, graph->n_chips);
	for (const struct ocs_edge *edge = graph->edges; edge < graph->edges + graph->n_edges;
	     edge++)
		fprintf(stream, "%u %u\n", number[edge->chip[0]], number[edge->chip[1]]);
	test_free(number);
	ocs_graph_free(graph);
	return parse_stream(stream, &text);
}

void whole_cubes(const struct ocs_snapshot *pod, struct ocs_member *members)
{
	for (uint32_t cube = 0; cube < pod->pod.n_cubes; cube++)
		members[cube] = (struct ocs_member){ cube, ocs_all_chips(pod->pod.cube_size) };
}

struct ocs_graph *designed_graph(const char *preset, uint32_t n_cubes, uint32_t steps)
{
	static struct ocs_member members[OCS_MAX_CUBES];
	struct ocs_design design = { .members = members, .n_members = n_cubes, .steps = steps };
	struct ocs_snapshot *pod = make_pod(preset, n_cubes);
	struct ocs_graph *graph;
	struct ocs_link *links;
	size_t count;

	whole_cubes(pod, members);
	assert_works(ocs_graph_design(pod, &design, &links, &count, &last_error));
	assert_works(ocs_graph_of_members(pod, members, n_cubes, links, count, &graph,
					  &last_error));
	free(links);
	ocs_snapshot_free(pod);
	return graph;
}

struct ocs_hops hops_of(const struct ocs_graph *graph)
{
	struct ocs_hops hops;

	assert_works(ocs_graph_hops(graph, 0, &hops, &last_error));
	return hops;
}

struct ocs_throughput bracket_of(const struct ocs_graph *graph, double width)
{
	struct ocs_effort effort = { .width = width, .rounds = MAX_ROUNDS };
	struct ocs_throughput throughput;

	assert_works(ocs_graph_throughput(graph, &effort, &throughput, &last_error));
	return throughput;
}

void assert_brackets(const struct ocs_graph *graph, double known)
{
	struct ocs_throughput found = bracket_of(graph, 0.002);

	if (found.lower > known || found.upper < known || found.lower < 0.99 * found.upper)
		fail_msg("%u chips: %.12f to %.12f, for %.12f", graph->n_chips, found.lower,
			 found.upper, known);
}
