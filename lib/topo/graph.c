// SPDX-License-Identifier: LGPL-2.1-or-later
/* The graph of a slice, of some members or of a shape. */
#include <ocs/shape.h>

#include "internal.h"

/**
 * struct place - what is known of a chip of the pod while a graph is built
 * @rank: its index in the graph plus one, or 0
 * @switch_id: by direction, that of its cable plus one, or 0
 * @linked: a bit for each direction that has an optical link
 */
struct place {
	uint32_t rank;
	uint16_t switch_id[OCS_DIRS];
	uint8_t linked;
};

struct ocs_graph *ocs_graph_new(const struct ocs_pod *pod, uint32_t n_chips, size_t max_edges)
{
	struct ocs_graph *graph = calloc(1, sizeof(*graph));

	if (!graph)
		return NULL;
	graph->pod = *pod;
	graph->n_chips = n_chips;
	if (OCS_NEW(graph->chips, n_chips) && OCS_NEW(graph->first, n_chips + 1) &&
	    OCS_NEW(graph->edges, max_edges) && OCS_NEW(graph->arcs, 2 * max_edges))
		return graph;
	ocs_graph_free(graph);
	return NULL;
}

void ocs_graph_free(struct ocs_graph *graph)
{
	if (!graph)
		return;
	free(graph->chips);
	free(graph->edges);
	free(graph->first);
	free(graph->arcs);
	free(graph);
}

void ocs_graph_index(struct ocs_graph *graph)
{
	uint32_t *next = graph->first + 1;

	memset(graph->first, 0, (graph->n_chips + 2) * sizeof(*graph->first));
	for (uint32_t i = 0; i < 2 * graph->n_edges; i++)
		next[graph->edges[i / 2].chip[i % 2] + 1]++;
	for (uint32_t chip = 1; chip < graph->n_chips; chip++)
		next[chip] += next[chip - 1];
	for (uint32_t i = 0; i < graph->n_edges; i++) {
		const uint32_t *chip = graph->edges[i].chip;
		uint32_t out = next[chip[0]]++, back = next[chip[1]]++;

		graph->arcs[out] = (struct ocs_arc){ chip[1], back, i };
		graph->arcs[back] = (struct ocs_arc){ chip[0], out, i };
	}
}

uint32_t ocs_graph_chip_number(const struct ocs_graph *graph, uint32_t chip)
{
	return OCS_MAX_CUBE_CHIPS * graph->chips[chip].cube + graph->chips[chip].chip;
}

uint32_t ocs_plane_of(const struct ocs_pod *pod, uint32_t chip, uint32_t dir)
{
	uint32_t axis = OCS_DIR_AXIS(dir), stride = ocs_stride(pod, axis);
	uint32_t plane = chip % stride + chip / stride / pod->cube_size[axis] * stride;

	while (axis--)
		plane += ocs_chips_a_cube(pod) / pod->cube_size[axis];
	return plane;
}

static int check_members(const struct ocs_pod *pod, const struct ocs_member *members, size_t count,
			 struct ocs_error *error)
{
	bool seen[OCS_MAX_CUBES] = {};

	if (!count)
		return ocs_fail(error, -EINVAL, "a graph needs at least one chip");
	for (size_t i = 0; i < count; i++) {
		uint32_t cube = members[i].cube;

		if (cube >= MIN(pod->n_cubes, OCS_MAX_CUBES) || !members[i].chips ||
		    members[i].chips & ~ocs_all_chips(pod->cube_size))
			return ocs_fail(error, -EINVAL, "pod %s has no such chips in c%u",
					pod->name, cube);
		if (seen[cube])
			return ocs_fail(error, -EINVAL, "c%u is a member twice", cube);
		seen[cube] = true;
	}
	return 0;
}

static struct place *place_of(const struct ocs_pod *pod, struct place *places, uint32_t cube,
			      uint32_t chip)
{
	return &places[cube * ocs_chips_a_cube(pod) + chip];
}

static void add_copper(struct ocs_graph *graph, struct place *places)
{
	const struct ocs_pod *pod = &graph->pod;

	for (uint32_t rank = 0; rank < graph->n_chips; rank++) {
		const struct ocs_chip *chip = &graph->chips[rank];

		for (uint32_t axis = 0; axis < OCS_AXES; axis++) {
			uint32_t next = chip->chip + ocs_stride(pod, axis);

			if (ocs_is_link_end(pod->cube_size, chip->chip, OCS_DIR_PLUS(axis)))
				continue;
			next = place_of(pod, places, chip->cube, next)->rank;
			if (next)
				graph->edges[graph->n_edges++] = (struct ocs_edge){
					.chip = { rank, next - 1 },
					.dir = { OCS_DIR_PLUS(axis), OCS_DIR_MINUS(axis) },
					.plane = OCS_NONE,
					.switch_id = OCS_NONE,
				};
		}
	}
}

static int add_link(struct ocs_graph *graph, struct place *places, const struct ocs_link *link,
		    struct ocs_error *error)
{
	const struct ocs_pod *pod = &graph->pod;
	struct ocs_edge edge = { .optical = true };

	if (link->end.cube == link->peer.cube &&
	    !ocs_is_link_end(pod->cube_size, link->end.chip, link->end.dir))
		return 0;
	for (int i = 1; i >= 0; i--) {
		struct ocs_end end = i ? link->peer : link->end;
		struct place *place;

		if (end.cube >= pod->n_cubes || !ocs_is_link_end(pod->cube_size, end.chip, end.dir))
			return ocs_fail(error, -EINVAL, "pod %s has no link end %s", pod->name,
					ocs_end_text(pod, end).text);
		place = place_of(pod, places, end.cube, end.chip);
		if (!place->rank || place->linked & 1U << end.dir)
			return ocs_fail(error, -EINVAL, "%s %s", ocs_end_text(pod, end).text,
					place->rank ? "has two links" : "is not in the slice");
		place->linked |= 1U << end.dir;
		edge.chip[i] = place->rank - 1;
		edge.dir[i] = end.dir;
		edge.plane = ocs_plane_of(pod, end.chip, end.dir);
		edge.switch_id = (place->switch_id[end.dir] ?: edge.plane + 1) - 1;
	}
	if (edge.chip[0] != edge.chip[1])
		graph->edges[graph->n_edges++] = edge;
	return 0;
}

static int fill(struct ocs_graph *graph, const struct ocs_snapshot *snapshot, struct place *places,
		const struct ocs_link *links, size_t n_links, struct ocs_error *error)
{
	const struct ocs_pod *pod = &graph->pod;

	for (uint32_t i = 0; i < graph->n_chips; i++)
		place_of(pod, places, graph->chips[i].cube, graph->chips[i].chip)->rank = i + 1;
	for (size_t i = 0; i < snapshot->n_cables; i++) {
		struct ocs_end end = snapshot->cables[i].end;

		place_of(pod, places, end.cube, end.chip)->switch_id[end.dir] =
			snapshot->cables[i].switch_id + 1;
	}
	add_copper(graph, places);
	for (size_t i = 0; i < n_links; i++) {
		int err = add_link(graph, places, &links[i], error);

		if (err) {
			error->item = i;
			return err;
		}
	}
	ocs_graph_index(graph);
	return 0;
}

int ocs_graph_of_slice(const struct ocs_snapshot *snapshot, const struct ocs_slice *slice,
		       const struct ocs_link *links, size_t n_links, struct ocs_graph **graph,
		       struct ocs_error *error)
{
	const struct ocs_pod *pod = &snapshot->pod;
	struct ocs_chip *chips;
	struct place *places;
	int err;

	*graph = NULL;
	err = check_members(pod, slice->members, slice->n_members, error);
	if (err)
		return err;
	chips = ocs_slice_chips(pod, slice);
	*graph = ocs_graph_new(pod, slice->n_chips, (size_t)OCS_AXES * slice->n_chips);
	if (OCS_NEW(places, pod->n_cubes * ocs_chips_a_cube(pod)) && chips && *graph) {
		memcpy((*graph)->chips, chips, slice->n_chips * sizeof(*chips));
		err = fill(*graph, snapshot, places, links, n_links, error);
	} else {
		err = ocs_no_memory(error);
	}
	free(chips);
	free(places);
	if (err) {
		ocs_graph_free(*graph);
		*graph = NULL;
	}
	return err;
}

int ocs_graph_of_members(const struct ocs_snapshot *snapshot, const struct ocs_member *members,
			 size_t n_members, const struct ocs_link *links, size_t n_links,
			 struct ocs_graph **graph, struct ocs_error *error)
{
	struct ocs_slice slice = { .topology = OCS_TOPOLOGY_GRAPH,
				   .n_members = n_members,
				   .members = (struct ocs_member *)members };

	for (size_t i = 0; i < n_members; i++)
		slice.n_chips += ocs_popcount(members[i].chips);
	return ocs_graph_of_slice(snapshot, &slice, links, n_links, graph, error);
}

/* Returns the number of links. */
static size_t lay_torus(const struct ocs_pod *pod, bool twisted, struct ocs_slice *slice,
			struct ocs_link *links)
{
	struct ocs_torus torus;
	size_t count = 0;

	ocs_torus_fit(&torus, pod->cube_size, pod->cabled, slice->shape, twisted);
	memcpy(slice->axes, torus.axes, sizeof(slice->axes));
	for (uint32_t cube = 0; cube < slice->n_members; cube++)
		slice->members[cube] = (struct ocs_member){ cube, ocs_all_chips(pod->cube_size) };
	for (uint32_t i = 0; i < slice->n_chips * OCS_AXES; i++) {
		uint32_t cube = i / OCS_AXES / ocs_chips_a_cube(pod);
		uint32_t chip = i / OCS_AXES % ocs_chips_a_cube(pod);
		uint32_t axis = torus.axes[i % OCS_AXES];

		if (torus.wired & 1U << axis &&
		    ocs_is_link_end(pod->cube_size, chip, OCS_DIR_PLUS(axis)))
			links[count++] = (struct ocs_link){
				{ cube, chip, OCS_DIR_PLUS(axis) },
				{ ocs_torus_next(&torus, cube, i % OCS_AXES),
				  chip - (pod->cube_size[axis] - 1) * ocs_stride(pod, axis),
				  OCS_DIR_MINUS(axis) },
			};
	}
	return count;
}

static void lay_mesh(const struct ocs_pod *pod, struct ocs_slice *slice)
{
	uint32_t origin[OCS_AXES] = {}, size[OCS_AXES];

	for (int order = 0; order < OCS_AXIS_ORDERS && !slice->members->chips; order++) {
		memcpy(slice->axes, ocs_axis_orders[order], sizeof(slice->axes));
		for (int i = 0; i < OCS_AXES; i++)
			size[slice->axes[i]] = slice->shape[i];
		slice->members->chips = ocs_box(pod->cube_size, origin, size);
	}
}

int ocs_graph_of_shape(const struct ocs_pod *pod, const uint32_t *shape, bool twisted,
		       struct ocs_graph **graph, struct ocs_error *error)
{
	struct ocs_snapshot snapshot = { .pod = *pod };
	struct ocs_link *links = NULL;
	struct ocs_slice slice = {};
	struct ocs_fitting fitting;
	size_t n_links = 0;
	int err;

	*graph = NULL;
	err = ocs_shape_fit(pod, shape, twisted, &fitting, error);
	if (err)
		return err;
	memcpy(slice.shape, shape, sizeof(slice.shape));
	slice.topology = fitting.topology;
	slice.n_chips = ocs_volume(shape);
	slice.n_members = fitting.n_cubes;
	if (!OCS_NEW(slice.members, slice.n_members) || !OCS_NEW(links, OCS_AXES * slice.n_chips))
		err = ocs_no_memory(error);
	else if (slice.topology == OCS_TOPOLOGY_MESH)
		lay_mesh(pod, &slice);
	else
		n_links = lay_torus(pod, twisted, &slice, links);
	err = err ?: ocs_graph_of_slice(&snapshot, &slice, links, n_links, graph, error);
	free(slice.members);
	free(links);
	return err;
}
