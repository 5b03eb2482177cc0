// SPDX-License-Identifier: LGPL-2.1-or-later
/* What is left of a graph after random failures. */
#include "internal.h"

/**
 * struct wreck - a graph while it is damaged
 * @graph: the whole one
 * @kind: what fails
 * @failed: by the number of such a thing
 * @sets: by chip, its piece; then its index in what is left
 * @list: room for a number for each thing or each chip
 */
struct wreck {
	const struct ocs_graph *graph;
	enum ocs_failure kind;
	bool *failed;
	uint32_t *sets;
	uint32_t *list;
};

static uint32_t host_of(const struct ocs_graph *graph, uint32_t rank)
{
	const struct ocs_chip *chip = &graph->chips[rank];

	return chip->cube * ocs_hosts_a_cube(&graph->pod) + ocs_host_of(&graph->pod, chip->chip);
}

/* The thing that chip or edge @i depends on, or %OCS_NONE. */
static uint32_t thing_of(const struct wreck *wreck, uint32_t i)
{
	if (wreck->kind == OCS_FAIL_HOSTS)
		return host_of(wreck->graph, i);
	return wreck->kind == OCS_FAIL_LINKS ? i : wreck->graph->edges[i].switch_id;
}

static bool is_lost(const struct wreck *wreck, uint32_t i)
{
	return thing_of(wreck, i) != OCS_NONE && wreck->failed[thing_of(wreck, i)];
}

static bool chip_works(const struct wreck *wreck, uint32_t chip)
{
	return wreck->kind != OCS_FAIL_HOSTS || !is_lost(wreck, chip);
}

static bool edge_works(const struct wreck *wreck, uint32_t edge)
{
	const uint32_t *chip = wreck->graph->edges[edge].chip;

	if (wreck->kind == OCS_FAIL_HOSTS)
		return chip_works(wreck, chip[0]) && chip_works(wreck, chip[1]);
	return !is_lost(wreck, edge);
}

static void choose(struct wreck *wreck, struct ocs_damage *damage)
{
	const struct ocs_graph *graph = wreck->graph;
	uint32_t count = wreck->kind == OCS_FAIL_HOSTS ? graph->n_chips : graph->n_edges;
	uint64_t random = damage->seed;

	damage->of = 0;
	for (uint32_t i = 0; i < count; i++) {
		uint32_t thing = thing_of(wreck, i);

		if (thing == OCS_NONE || wreck->failed[thing])
			continue;
		wreck->failed[thing] = true;
		wreck->list[damage->of++] = thing;
	}
	damage->failed = howmany(damage->of * MIN(damage->percent, 100), 100);
	ocs_shuffle(&random, wreck->list, damage->of);
	for (uint32_t i = damage->failed; i < damage->of; i++)
		wreck->failed[wreck->list[i]] = false;
}

static void keep_largest(struct wreck *wreck, struct ocs_graph *rest)
{
	const struct ocs_graph *graph = wreck->graph;
	uint32_t *sets = wreck->sets, largest, working = 0;

	ocs_sets_init(sets, graph->n_chips);
	for (uint32_t i = 0; i < graph->n_edges; i++)
		if (edge_works(wreck, i))
			ocs_sets_join(sets, graph->edges[i].chip[0], graph->edges[i].chip[1]);
	largest = ocs_largest_set(sets, graph->n_chips, wreck->list);
	/* With no link left every chip is a piece, and the first may be a failed one. */
	while (working < graph->n_chips && !chip_works(wreck, working))
		working++;
	if (!chip_works(wreck, largest))
		largest = working;
	rest->n_chips = 0;
	for (uint32_t chip = 0; chip < graph->n_chips; chip++) {
		sets[chip] = sets[chip] == largest ? rest->n_chips++ : OCS_NONE;
		if (sets[chip] != OCS_NONE)
			rest->chips[sets[chip]] = graph->chips[chip];
	}
	for (uint32_t i = 0; i < graph->n_edges; i++) {
		struct ocs_edge edge = graph->edges[i];

		edge.chip[0] = sets[edge.chip[0]];
		edge.chip[1] = sets[edge.chip[1]];
		if (edge_works(wreck, i) && edge.chip[0] != OCS_NONE)
			rest->edges[rest->n_edges++] = edge;
	}
	ocs_graph_index(rest);
}

int ocs_graph_damage(const struct ocs_graph *graph, struct ocs_damage *damage,
		     struct ocs_graph **rest, struct ocs_error *error)
{
	struct wreck wreck = { .graph = graph, .kind = damage->kind };
	size_t most = (size_t)OCS_MAX_GRAPH_CHIPS + graph->n_edges;

	*rest = NULL;
	if (OCS_NEW(wreck.failed, most) && OCS_NEW(wreck.list, most) &&
	    OCS_NEW(wreck.sets, graph->n_chips))
		*rest = ocs_graph_new(&graph->pod, graph->n_chips, graph->n_edges);
	if (*rest) {
		choose(&wreck, damage);
		keep_largest(&wreck, *rest);
	}
	free(wreck.failed);
	free(wreck.list);
	free(wreck.sets);
	return *rest ? 0 : ocs_no_memory(error);
}
