// SPDX-License-Identifier: LGPL-2.1-or-later
/* From automorphisms to the orbits of chips and links. */
#include "symmetry.h"

struct finding {
	struct ocs_symmetry *symmetry;
	const struct ocs_graph *graph;
};

/* Join each edge to the first between the images of its chips. */
static void join_edges(struct finding *finding, const uint32_t *image)
{
	const struct ocs_graph *graph = finding->graph;

	for (uint32_t i = 0; i < graph->n_edges; i++) {
		uint32_t arc = graph->first[image[graph->edges[i].chip[0]]];

		while (graph->arcs[arc].to != image[graph->edges[i].chip[1]])
			arc++;
		ocs_sets_join(finding->symmetry->class_of, i, graph->arcs[arc].edge);
	}
}

/* The length of the cycles of @image, or 0 if they differ. @seen is scratch. */
static uint32_t cycle_length(const uint32_t *image, uint32_t n_chips, uint32_t *seen)
{
	uint32_t common = 0;

	memset(seen, 0, n_chips * sizeof(*seen));
	for (uint32_t first = 0; first < n_chips; first++) {
		uint32_t length = 0;

		for (uint32_t chip = first; !seen[chip]; chip = image[chip])
			seen[chip] = ++length;
		if (length && common && length != common)
			return 0;
		common = common ?: length;
	}
	return common;
}

static void take_map(void *data, const uint32_t *image)
{
	struct finding *finding = data;
	struct ocs_symmetry *symmetry = finding->symmetry;
	uint32_t n_chips = finding->graph->n_chips;
	uint32_t order = cycle_length(image, n_chips, symmetry->class_size);

	join_edges(finding, image);
	if (order > symmetry->order) {
		symmetry->order = order;
		memcpy(symmetry->shift, image, n_chips * sizeof(*image));
	}
}

static int compare_orbits(const void *left, const void *right)
{
	const struct ocs_orbit *one = left, *other = right;

	return (int)(one->size - other->size) ?: (int)(one->chip - other->chip);
}

/* Number the sets in the order of their lowest items, in place. Returns how many there are. */
static uint32_t number_sets(uint32_t *sets, uint32_t count)
{
	uint32_t n_sets = 0;

	/* An item points to a lower one, which has its number by then. */
	for (uint32_t i = 0; i < count; i++)
		sets[i] = sets[i] == i ? n_sets++ : sets[sets[i]];
	return n_sets;
}

static void list_orbits(struct ocs_symmetry *symmetry, const struct ocs_graph *graph,
			uint32_t *sets)
{
	symmetry->n_orbits = number_sets(sets, graph->n_chips);
	for (uint32_t chip = graph->n_chips; chip--;) {
		symmetry->orbits[sets[chip]].chip = chip;
		symmetry->orbits[sets[chip]].size++;
	}
	if (symmetry->n_orbits < graph->n_chips)
		qsort(symmetry->orbits, symmetry->n_orbits, sizeof(*symmetry->orbits),
		      compare_orbits);
	symmetry->n_classes = number_sets(symmetry->class_of, graph->n_edges);
	memset(symmetry->class_size, 0, symmetry->n_classes * sizeof(*symmetry->class_size));
	for (uint32_t i = 0; i < graph->n_edges; i++)
		symmetry->class_size[symmetry->class_of[i]]++;
}

int ocs_symmetry_find(struct ocs_symmetry *symmetry, const struct ocs_graph *graph,
		      struct ocs_error *error)
{
	struct finding finding = { symmetry, graph };
	uint32_t *sets;
	int err = -ENOMEM;

	*symmetry = (struct ocs_symmetry){ .order = 1 };
	if (OCS_NEW(sets, graph->n_chips) && OCS_NEW(symmetry->orbits, graph->n_chips) &&
	    OCS_NEW(symmetry->shift, graph->n_chips) &&
	    OCS_NEW(symmetry->class_of, graph->n_edges) &&
	    OCS_NEW(symmetry->class_size, MAX(graph->n_edges, graph->n_chips))) {
		ocs_sets_init(symmetry->class_of, graph->n_edges);
		ocs_sets_init(symmetry->shift, graph->n_chips);
		join_edges(&finding, symmetry->shift);
		err = ocs_automorphisms(graph, sets, take_map, &finding);
	}
	if (!err)
		list_orbits(symmetry, graph, sets);
	free(sets);
	return err ? ocs_no_memory(error) : 0;
}

void ocs_symmetry_release(struct ocs_symmetry *symmetry)
{
	free(symmetry->orbits);
	free(symmetry->class_of);
	free(symmetry->class_size);
	free(symmetry->shift);
	*symmetry = (struct ocs_symmetry){};
}

uint32_t ocs_symmetry_batches(const struct ocs_symmetry *symmetry, uint32_t most, uint32_t **starts)
{
	const struct ocs_orbit *orbits = symmetry->orbits;
	uint32_t count = 1, *start;

	*starts = OCS_NEW(start, symmetry->n_orbits + 1);
	if (!start)
		return 0;
	for (uint32_t i = 1; i < symmetry->n_orbits; i++)
		if (i - start[count - 1] == most || orbits[i].size != orbits[i - 1].size)
			start[count++] = i;
	start[count] = symmetry->n_orbits;
	return count;
}
