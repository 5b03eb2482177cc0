/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* All-to-all flow, and the link lengths that bound it. */
#ifndef OCS_TOPO_FLOW_H
#define OCS_TOPO_FLOW_H

#include "vector.h"

/**
 * struct ocs_flow - a bracket that is being narrowed; arrays are by symmetry->class_of[edge]
 * @bracket: so far
 * @length: of a link, either way; shortest paths under it spread the load nearly evenly
 * @load: on each direction of a link, when every chip sends 1 to every other
 * @trial: the lengths of the next round
 * @last: the loads of the last round
 * @recent: their mean; @load is the mean of this, which is calmer still
 * @graph: the graph
 * @symmetry: its orbits
 * @vectors: the inner loops
 * @network: the graph for them
 * @longest: the whole number that stands for the greatest length
 * @units: the lengths as whole numbers
 * @batches: the first orbit of each, then the number of orbits
 * @n_batches: how many
 * @threads: how many
 * @rows: one for each thread
 * @counts: the loads that each thread has counted
 *
 * @length is the mean of @trial. Means give more weight to later rounds.
 */
struct ocs_flow {
	struct ocs_throughput bracket;
	double *length;
	double *load;
	double *trial;
	double *last;
	double *recent;
	const struct ocs_graph *graph;
	const struct ocs_symmetry *symmetry;
	const struct ocs_vectors *vectors;
	struct ocs_sweep_graph network;
	uint32_t longest;
	uint32_t *units;
	uint32_t *batches;
	uint32_t n_batches;
	unsigned int threads;
	uint8_t *rows;
	uint64_t *counts;
};

/*
 * Fails with -ENOLINK unless the graph is connected and has a link. The graph
 * and its symmetry must outlive @flow. Release it even after a failure.
 */
int ocs_flow_init(struct ocs_flow *flow, const struct ocs_graph *graph,
		  const struct ocs_symmetry *symmetry, unsigned int threads,
		  struct ocs_error *error);
void ocs_flow_release(struct ocs_flow *flow);
/* Run rounds until @effort is met; at least one. */
void ocs_flow_solve(struct ocs_flow *flow, const struct ocs_effort *effort);

#endif
