// SPDX-License-Identifier: LGPL-2.1-or-later
/* Slices of a pod of 4x4x4 cubes, as the domains of a fabric. */
#include <ocs/place.h>
#include <ocs/sim.h>
#include <ocs/topo.h>

#include "internal.h"

#define GEOMETRY "ironwood"
/* A graph on part of a cube has no symmetry, which a large one needs to be solved quickly. */
#define MAX_UNEVEN_CHIPS 512
/* The routing that a bracket may take, in pairs of chips. */
#define MAX_PAIRS 1e8

static int measure(const struct ocs_graph *graph, double rate, struct ocs_tier *tier,
		   struct ocs_error *error)
{
	struct ocs_hops hops = {};
	int err = ocs_graph_hops(graph, 0, &hops, error);

	*tier = (struct ocs_tier){ .size = graph->n_chips,
				   .links = graph->n_edges,
				   .mean_hops = hops.mean,
				   .diameter = hops.diameter,
				   .injection = INFINITY };
	for (uint32_t chip = 0; chip < graph->n_chips; chip++)
		tier->injection = MIN(tier->injection,
				      rate * (graph->first[chip + 1] - graph->first[chip]));
	return err;
}

/* Every link of a twisted torus is like every other, so shortest paths load them all alike. */
static int twisted_domain(const struct ocs_pod *pod, const uint32_t *shape, double rate,
			  struct ocs_tier *tier, struct ocs_error *error)
{
	struct ocs_graph *graph = NULL;
	struct ocs_torus torus;
	int err;

	if (ocs_torus_fit(&torus, pod->cube_size, pod->cabled, shape, true) != OCS_FIT_OK)
		return ocs_fail(error, -EDOM, "%llu chips make no k x k x 2k or k x 2k x 2k",
				ocs_volume(shape));
	err = ocs_graph_of_shape(pod, shape, true, &graph, error);
	err = err ?: measure(graph, rate, tier, error);
	tier->all_to_all = tier->injection / tier->mean_hops;
	ocs_graph_free(graph);
	return err;
}

static bool may_go_on(void *data, const struct ocs_throughput *so_far)
{
	double chips = ((const struct ocs_graph *)data)->n_chips;

	return so_far->rounds * chips * chips / so_far->symmetry < MAX_PAIRS;
}

/* The graph that 'slice create' would make on an idle pod. */
static int design_graph(const struct ocs_snapshot *pod, uint32_t chips, struct ocs_graph **graph,
			struct ocs_error *error)
{
	struct ocs_slice slice = { .n_chips = chips };
	const struct ocs_limits anywhere = {};
	struct ocs_design design = {};
	struct ocs_link *links = NULL;
	size_t n_links = 0;
	int err;

	err = ocs_place_graph(pod, &anywhere, &slice, error);
	design.members = slice.members;
	design.n_members = slice.n_members;
	err = err ?: ocs_graph_design(pod, &design, &links, &n_links, error);
	err = err ?: ocs_graph_of_slice(pod, &slice, links, n_links, graph, error);
	free(slice.members);
	free(links);
	return err;
}

static int graph_domain(const struct ocs_snapshot *pod, uint32_t chips, double rate,
			struct ocs_network *network, struct ocs_error *error)
{
	struct ocs_tier *tier = &network->domain;
	struct ocs_effort effort = { .progress = may_go_on };
	struct ocs_throughput throughput = {};
	struct ocs_graph *graph = NULL;
	int err;

	chips = roundup(chips, chips > MAX_UNEVEN_CHIPS ? ocs_chips_a_cube(&pod->pod)
							: ocs_volume(pod->pod.host_size));
	err = design_graph(pod, chips, &graph, error);
	effort.data = graph;
	err = err ?: measure(graph, rate, tier, error);
	err = err ?: ocs_graph_throughput(graph, &effort, &throughput, error);
	tier->all_to_all = throughput.lower * rate;
	network->doubt = err ? 0 : throughput.upper / throughput.lower - 1;
	ocs_graph_free(graph);
	return err;
}

int ocs_optical_domain(const struct ocs_fabric *fabric, uint32_t chips, struct ocs_network *network,
		       struct ocs_error *error)
{
	uint32_t n_cubes = howmany(chips, OCS_MAX_CUBE_CHIPS), shape[OCS_AXES];
	const double *rates = fabric->links.rates;
	struct ocs_tier *tier = &network->domain;
	struct ocs_snapshot *pod;
	int err;

	err = ocs_preset(GEOMETRY, n_cubes, &pod, error);
	if (err)
		return err;
	ocs_roundest_grid(n_cubes, pod->pod.cabled, shape);
	for (int i = 0; i < OCS_AXES; i++)
		shape[i] *= pod->pod.cube_size[i];
	network->layout = ocs_shape_text(shape);
	if (fabric->kind == OCS_FABRIC_TORUS) {
		*tier = ocs_torus_tier(shape, rates);
	} else if (fabric->kind == OCS_FABRIC_TWISTED) {
		err = twisted_domain(&pod->pod, shape, *rates, tier, error);
	} else {
		err = graph_domain(pod, chips, *rates, network, error);
		network->layout = ocs_text("%u cube%s", n_cubes, ocs_plural(n_cubes));
	}
	tier->switches = (double)pod->n_switches;
	ocs_snapshot_free(pod);
	return err;
}
