/* SPDX-License-Identifier: LGPL-2.1-or-later */
#ifndef OCS_TOPO_INTERNAL_H
#define OCS_TOPO_INTERNAL_H

#include <ocs/topo.h>

#include "model/random.h"
#include "model/sets.h"

#define ocs_for_each_arc(arc, graph, chip) \
	for (uint32_t(arc) = (graph)->first[chip]; (arc) < (graph)->first[(chip) + 1]; (arc)++)

/* graph.c */
/* With room for its chips and edges, which the caller fills in. NULL if out of memory. */
struct ocs_graph *ocs_graph_new(const struct ocs_pod *pod, uint32_t n_chips, size_t max_edges);
/* Make the arcs from the edges. */
void ocs_graph_index(struct ocs_graph *graph);
/* The plane of a link end, counted over all three axes. */
uint32_t ocs_plane_of(const struct ocs_pod *pod, uint32_t chip, uint32_t dir);

/* From a chip to the next along @axis of its cube. */
static inline uint32_t ocs_stride(const struct ocs_pod *pod, uint32_t axis)
{
	return (axis > 0 ? pod->cube_size[0] : 1) * (axis > 1 ? pod->cube_size[1] : 1);
}

/**
 * struct ocs_pair - a link by the numbers of its chips
 * @number: the two chips, the lower first
 * @turned: its file had the higher first
 */
struct ocs_pair {
	uint32_t number[2];
	bool turned;
};

/* pairs.c. The edges are in the order of @pairs. */
int ocs_graph_of_pairs(const struct ocs_pair *pairs, size_t count, struct ocs_graph **graph,
		       struct ocs_error *error);

/* hops.c: fills @depth, with %OCS_NONE out of reach; returns how many chips @order got */
uint32_t ocs_breadth_first(const struct ocs_graph *graph, uint32_t root, uint32_t *order,
			   uint32_t *depth);

/* parallel.c */
#define OCS_MAX_THREADS 64

/* How many threads to use for @n_tasks when @wanted, or 0 for one a CPU, are asked for. */
unsigned int ocs_threads(unsigned int wanted, size_t n_tasks);
/* Run each task once. @thread is below @threads, and 0 on the caller's. */
void ocs_parallel(unsigned int threads, uint32_t n_tasks,
		  void (*run)(void *data, uint32_t task, unsigned int thread), void *data);

#endif
