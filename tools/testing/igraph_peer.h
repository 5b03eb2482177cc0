/* SPDX-License-Identifier: GPL-2.0-only */
/* igraph as a reference for hop counts. It aborts on any error. */
#ifndef OCS_IGRAPH_PEER_H
#define OCS_IGRAPH_PEER_H

#include <igraph.h>
#include <ocs/topo.h>

static inline void copy_to_igraph(const struct ocs_graph *graph, igraph_t *copy)
{
	igraph_vector_int_t ends;

	igraph_vector_int_init(&ends, 2L * graph->n_edges);
	for (size_t i = 0; i < 2UL * graph->n_edges; i++)
		VECTOR(ends)[i] = graph->edges[i / 2].chip[i % 2];
	igraph_create(copy, &ends, graph->n_chips, IGRAPH_UNDIRECTED);
	igraph_vector_int_destroy(&ends);
}

/* Over the pairs that are connected. */
static inline double mean_hops_by_igraph(const igraph_t *graph)
{
	igraph_real_t mean;

	igraph_average_path_length(graph, &mean, NULL, IGRAPH_UNDIRECTED, true);
	return mean;
}

#endif
