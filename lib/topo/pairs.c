// SPDX-License-Identifier: LGPL-2.1-or-later
/* The graph of links that are known only by the numbers of their chips. */
#include "internal.h"

static const struct ocs_pod geometry = {
	"file", { 4, 4, 4 }, { 2, 2, 1 }, OCS_MAX_CUBES, 7, false
};

/* Tell copper from optical, and find the plane, from where the two chips are. */
static void classify(struct ocs_edge *edge, const struct ocs_chip *one,
		     const struct ocs_chip *other)
{
	for (uint32_t axis = 0; axis < OCS_AXES; axis++) {
		uint32_t stride = ocs_stride(&geometry, axis);
		uint32_t low = MIN(one->chip, other->chip), gap = MAX(one->chip, other->chip) - low;
		bool copper = one->cube == other->cube && gap == stride &&
			      !ocs_is_link_end(geometry.cube_size, low, OCS_DIR_PLUS(axis));
		bool wraps = gap == (geometry.cube_size[axis] - 1) * stride &&
			     ocs_is_link_end(geometry.cube_size, low, OCS_DIR_MINUS(axis));
		bool plus_first = copper || one->chip != low;

		if (!copper && !wraps)
			continue;
		edge->optical = wraps;
		edge->dir[!plus_first] = OCS_DIR_PLUS(axis);
		edge->dir[plus_first] = OCS_DIR_MINUS(axis);
		if (wraps)
			edge->plane = ocs_plane_of(&geometry, low, OCS_DIR_MINUS(axis));
		edge->switch_id = edge->plane;
	}
}

/* @rank has room for every chip number, and starts as zeros. */
static int build(const struct ocs_pair *pairs, size_t count, uint32_t *rank, struct ocs_graph **out,
		 struct ocs_error *error)
{
	uint32_t *degree = rank, n_chips = 0;
	struct ocs_graph *graph;

	for (size_t i = 0; i < 2 * count; i++) {
		uint32_t number = pairs[i / 2].number[i % 2];

		n_chips += !degree[number];
		if (++degree[number] > OCS_MAX_GRAPH_DEGREE)
			return ocs_fail(error, -EINVAL, "chip %u has more than %u links", number,
					OCS_MAX_GRAPH_DEGREE);
	}
	graph = ocs_graph_new(&geometry, n_chips, count);
	if (!graph)
		return ocs_no_memory(error);
	for (uint32_t number = 0, next = 0; next < n_chips; number++) {
		if (!degree[number])
			continue;
		graph->chips[next].cube = number / OCS_MAX_CUBE_CHIPS;
		graph->chips[next].chip = number % OCS_MAX_CUBE_CHIPS;
		rank[number] = next++;
	}
	for (const struct ocs_pair *pair = pairs; graph->n_edges < count; pair++) {
		struct ocs_edge *edge = &graph->edges[graph->n_edges++];

		*edge = (struct ocs_edge){ .chip = { rank[pair->number[0]], rank[pair->number[1]] },
					   .dir = { OCS_NONE, OCS_NONE },
					   .plane = OCS_NONE,
					   .switch_id = OCS_NONE,
					   .optical = true };
		classify(edge, &graph->chips[edge->chip[0]], &graph->chips[edge->chip[1]]);
	}
	ocs_graph_index(graph);
	*out = graph;
	return 0;
}

int ocs_graph_of_pairs(const struct ocs_pair *pairs, size_t count, struct ocs_graph **graph,
		       struct ocs_error *error)
{
	uint32_t *rank;
	int err;

	if (!OCS_NEW(rank, OCS_MAX_GRAPH_CHIPS))
		return ocs_no_memory(error);
	err = build(pairs, count, rank, graph, error);
	free(rank);
	return err;
}
