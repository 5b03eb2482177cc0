// SPDX-License-Identifier: LGPL-2.1-or-later
/* Empty tables for a graph: its symmetry, and its channels in order. */
#include "internal.h"

/* A bit for each destination and channel: 16,384 chips with no symmetry and two channels a link. */
#define MAX_TABLE_BITS (UINT64_C(12) << 28)

static uint32_t reach_of(const struct ocs_exit *exit, uint32_t n_chips)
{
	return (exit->to + n_chips - exit->from) % n_chips;
}

static int compare_exits(const void *left, const void *right, void *n_chips)
{
	const struct ocs_exit *one = left, *other = right;

	if (one->dir != other->dir)
		return one->dir < other->dir ? -1 : 1;
	return (int)reach_of(one, *(uint32_t *)n_chips) -
	       (int)reach_of(other, *(uint32_t *)n_chips);
}

static void list_exits(struct ocs_tables *tables)
{
	const struct ocs_graph *graph = tables->graph;
	uint32_t n_chips = graph->n_chips;

	for (uint32_t chip = 0; chip < n_chips; chip++) {
		ocs_for_each_arc(arc, graph, chip) {
			const struct ocs_edge *edge = &graph->edges[graph->arcs[arc].edge];

			tables->exits[arc] = (struct ocs_exit){ chip, graph->arcs[arc].to,
								edge->dir[edge->chip[0] != chip],
								edge->optical };
		}
		qsort_r(tables->exits + graph->first[chip],
			graph->first[chip + 1] - graph->first[chip], sizeof(*tables->exits),
			compare_exits, &n_chips);
	}
}

static bool is_period(const struct ocs_tables *tables, uint32_t period)
{
	const struct ocs_graph *graph = tables->graph;
	uint32_t n_chips = graph->n_chips, n_orbits = graph->first[period];

	for (uint32_t chip = period; chip < n_chips; chip++)
		if (graph->chips[chip].chip != graph->chips[chip - period].chip ||
		    graph->first[chip + 1] != graph->first[chip + 1 - period] + n_orbits)
			return false;
	for (uint32_t i = n_orbits; i < 2 * graph->n_edges; i++) {
		const struct ocs_exit *exit = &tables->exits[i], *twin = exit - n_orbits;

		/* A packet could not go from a channel to another of the same orbit. */
		if (exit->dir != twin->dir || reach_of(exit, n_chips) != reach_of(twin, n_chips) ||
		    !(reach_of(exit, n_chips) % period))
			return false;
	}
	return true;
}

static uint32_t find_period(const struct ocs_tables *tables)
{
	uint32_t n_chips = tables->graph->n_chips, period = 1;

	while (n_chips % period || !is_period(tables, period))
		period++;
	return period;
}

static int compare_keys(const void *left, const void *right, void *keys)
{
	uint32_t one = *(const uint32_t *)left, other = *(const uint32_t *)right;
	const uint64_t *key = keys;

	if (key[one] != key[other])
		return key[one] < key[other] ? -1 : 1;
	return (int)one - (int)other;
}

static void list_steps(struct ocs_tables *tables, uint64_t *keys, uint32_t *sorted)
{
	uint32_t count = tables->n_orbits * tables->vcs;
	struct ocs_step *step = tables->steps;

	ocs_sets_init(sorted, count);
	qsort_r(sorted, count, sizeof(*sorted), compare_keys, keys);
	for (uint32_t place = 0; place < count; place++) {
		uint32_t orbit = sorted[place] / tables->vcs;

		tables->order[sorted[place]] = place;
		for (uint32_t i = orbit; i < 2 * tables->graph->n_edges; i += tables->n_orbits)
			*step++ = (struct ocs_step){ tables->exits[i].from, tables->exits[i].to,
						     orbit };
	}
}

static int fill(struct ocs_tables *tables, enum ocs_order order, struct ocs_error *error)
{
	const struct ocs_graph *graph = tables->graph;
	uint32_t *sorted = NULL;
	uint64_t *keys = NULL;
	size_t count;
	bool done;

	list_exits(tables);
	/* The other orders have one root or one date line, which no shift keeps. */
	tables->period = order == OCS_ORDER_CORNER ? find_period(tables) : graph->n_chips;
	tables->n_copies = graph->n_chips / tables->period;
	tables->n_orbits = graph->first[tables->period];
	tables->n_steps = 2 * graph->n_edges * tables->vcs;
	tables->row_words = howmany(tables->n_steps, 64);
	if ((uint64_t)tables->period * tables->n_steps > MAX_TABLE_BITS)
		return ocs_fail(error, -E2BIG,
				"the tables of these %u chips would take more than %u MiB",
				graph->n_chips, (unsigned int)(MAX_TABLE_BITS >> 23));

	count = (size_t)tables->n_orbits * tables->vcs;
	done = OCS_NEW(keys, count) && OCS_NEW(sorted, count) && OCS_NEW(tables->order, count) &&
	       OCS_NEW(tables->steps, tables->n_steps) && OCS_NEW(tables->load, tables->n_orbits) &&
	       OCS_NEW(tables->rows, tables->period * tables->row_words) &&
	       ocs_order_keys(tables, order, keys);
	if (done)
		list_steps(tables, keys, sorted);
	free(keys);
	free(sorted);
	return done ? 0 : ocs_no_memory(error);
}

int ocs_tables_new(const struct ocs_graph *graph, enum ocs_order order, uint32_t vcs,
		   struct ocs_tables **tables, struct ocs_error *error)
{
	*tables = calloc(1, sizeof(**tables));
	if (!*tables || !OCS_NEW((*tables)->exits, 2 * graph->n_edges))
		return ocs_no_memory(error);
	(*tables)->graph = graph;
	(*tables)->vcs = vcs;
	return fill(*tables, order, error);
}

void ocs_tables_free(struct ocs_tables *tables)
{
	if (!tables)
		return;
	free(tables->exits);
	free(tables->order);
	free(tables->steps);
	free(tables->rows);
	free(tables->load);
	free(tables);
}
