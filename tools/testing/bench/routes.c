// SPDX-License-Identifier: GPL-2.0-only
/*
 * Balanced tables for the graphs that 'topo generate' makes, exported and walked
 * pair by pair, beside Spraypoint's. Fails if a table misses its target.
 */
#include <ocs/ocs.h>
#include <time.h>

#include "../walk.h"

/* Of the throughput that a flow must reach on these graphs. */
#define TARGET_SHARE 0.97
#define MOST_VCS 2

static const struct size {
	uint32_t cubes;
	double flow;
} sizes[] = { { 2, 1.782 }, { 16, 1.24 }, { 64, 0.98 }, { 144, 0.87 } };

static struct ocs_error error;

static void check(int err)
{
	if (!err)
		return;
	fprintf(stderr, "routes: %s\n", error.message);
	exit(1);
}

static struct ocs_graph *generate(uint32_t cubes)
{
	struct ocs_slice slice = { .n_chips = cubes * OCS_MAX_CUBE_CHIPS };
	struct ocs_design design = {};
	struct ocs_snapshot *pod;
	struct ocs_graph *graph;
	struct ocs_link *links;
	size_t n_links;

	check(ocs_preset("ironwood", cubes, &pod, &error));
	check(ocs_place_graph(pod, &(struct ocs_limits){}, &slice, &error));
	design.members = slice.members;
	design.n_members = slice.n_members;
	check(ocs_graph_design(pod, &design, &links, &n_links, &error));
	check(ocs_graph_of_slice(pod, &slice, links, n_links, &graph, &error));
	free(links);
	free(slice.members);
	ocs_snapshot_free(pod);
	return graph;
}

static bool measure(const struct size *size)
{
	struct ocs_graph *graph = generate(size->cubes);
	struct ocs_routes routes, spray;
	clock_t start = clock();
	struct walk walk;
	double seconds;
	bool good;

	check(ocs_routes_make(graph, &(struct ocs_routing){}, &routes, &error));
	seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
	check(ocs_routes_make(graph, &(struct ocs_routing){ .router = OCS_ROUTER_SPRAYPOINT },
			      &spray, &error));
	walk_export(&walk, &routes);
	walk_all(&walk);
	good = !walk.fault && walk.throughput >= TARGET_SHARE * size->flow && walk.vcs <= MOST_VCS;
	printf("%5u %7.4f %7.3f %5.1f%% %4u %8.2f %11.4f %4u  %s\n", graph->n_chips,
	       walk.throughput, size->flow, 100 * walk.throughput / size->flow, walk.vcs, seconds,
	       spray.throughput, spray.vcs,
	       walk.fault
		       ?: good ? "ok"
			       : "below its target");
	fflush(stdout);
	walk_release(&walk);
	ocs_routes_release(&routes);
	ocs_routes_release(&spray);
	ocs_graph_free(graph);
	return good;
}

int main(void)
{
	bool good = true;

	puts("chips  walked    flow  share  vcs  seconds  spraypoint  vcs");
	for (size_t i = 0; i < sizeof(sizes) / sizeof(*sizes); i++)
		good &= measure(&sizes[i]);
	return !good;
}
