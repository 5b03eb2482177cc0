// SPDX-License-Identifier: GPL-2.0-only
/* Link lists, and the analysis of whatever they describe. Its figures must bound each other. */
#include "fuzz.h"

#define SLACK 1.000001

static void check_figures(const struct ocs_graph *graph)
{
	struct ocs_effort effort = { .rounds = 4, .threads = 1 };
	uint32_t half = graph->n_chips / 2, cut;
	struct ocs_throughput throughput;
	struct ocs_error error;
	struct ocs_hops hops;

	if (ocs_graph_hops(graph, 1, &hops, &error) || ocs_graph_bisect(graph, &cut, &error) ||
	    ocs_graph_throughput(graph, &effort, &throughput, &error))
		abort();
	assert(hops.connected == (throughput.lower > 0));
	assert(throughput.lower <= throughput.upper);
	assert(throughput.lower * hops.mean * graph->n_chips <= SLACK * 2 * graph->n_edges);
	assert(throughput.lower * half * (graph->n_chips - half) <=
	       SLACK * cut * (graph->n_chips - 1));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ocs_file file = input_file(data, size);
	struct ocs_graph *graph;
	struct ocs_error error;

	if (ocs_graph_parse(&file, &graph, &error)) {
		assert(!strncmp(error.message, file.name, strlen(file.name)));
		return 0;
	}
	check_figures(graph);
	ocs_graph_free(graph);
	return 0;
}
