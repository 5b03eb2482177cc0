// SPDX-License-Identifier: LGPL-2.1-or-later
/* A narrow cut into halves: several first guesses, each improved by Fiduccia-Mattheyses passes. */
#include <math.h>

#include "internal.h"

#define GAINS (2 * OCS_MAX_GRAPH_DEGREE + 1)
#define SMOOTH_GUESSES 8
#define SMOOTHINGS 100
#define MAX_PASSES 16

/* Entry 0 ends a stack. An entry is stale once its chip has moved or has another gain. */
struct entry {
	uint32_t chip;
	uint32_t below;
};

struct ranked {
	float value;
	uint32_t chip;
};

/**
 * struct cut - the state
 * @graph: the graph
 * @ranked: a guess: the half with the lower values is one side
 * @side: by chip
 * @gain: by chip, the links that its move would uncut, plus the greatest degree
 * @moved: by chip, in this pass
 * @order: those chips, and then room for a depth for each chip
 * @entries: of the stacks
 * @n_entries: the length of @entries
 * @stacks: by side and gain, the chips that may move
 * @top: by side, no higher stack has an entry
 * @best: the narrowest cut so far
 */
struct cut {
	const struct ocs_graph *graph;
	struct ranked *ranked;
	bool *side;
	uint8_t *gain;
	bool *moved;
	uint32_t *order;
	struct entry *entries;
	uint32_t n_entries;
	uint32_t stacks[2][GAINS];
	uint32_t top[2];
	uint32_t best;
};

static void push(struct cut *cut, uint32_t chip)
{
	uint32_t *stack = &cut->stacks[cut->side[chip]][cut->gain[chip]];

	cut->entries[++cut->n_entries] = (struct entry){ chip, *stack };
	*stack = cut->n_entries;
	cut->top[cut->side[chip]] = MAX(cut->top[cut->side[chip]], cut->gain[chip]);
}

/* The side must have a chip that has not moved. */
static uint32_t pop(struct cut *cut, bool side)
{
	for (;;) {
		uint32_t *stack = &cut->stacks[side][cut->top[side]];
		const struct entry *entry = &cut->entries[*stack];

		if (!*stack) {
			cut->top[side]--;
			continue;
		}
		*stack = entry->below;
		if (!cut->moved[entry->chip] && cut->gain[entry->chip] == cut->top[side])
			return entry->chip;
	}
}

/* Returns the width of the cut. */
static uint32_t begin_pass(struct cut *cut)
{
	const struct ocs_graph *graph = cut->graph;
	uint32_t ends = 0;

	memset(cut->stacks, 0, sizeof(cut->stacks));
	cut->n_entries = 0;
	for (uint32_t chip = 0; chip < graph->n_chips; chip++) {
		cut->moved[chip] = false;
		cut->gain[chip] = OCS_MAX_GRAPH_DEGREE;
		ocs_for_each_arc(arc, graph, chip) {
			bool crosses = cut->side[graph->arcs[arc].to] != cut->side[chip];

			cut->gain[chip] += crosses ? 1 : -1;
			ends += crosses;
		}
		push(cut, chip);
	}
	return ends / 2;
}

/* Trade chips between the sides, the best first, and keep the trades up to the narrowest cut. */
static bool improve(struct cut *cut)
{
	const struct ocs_graph *graph = cut->graph;
	uint32_t width = begin_pass(cut), narrowest = width, kept = 0;

	for (uint32_t i = 0; i < graph->n_chips / 2 * 2; i++) {
		uint32_t chip = pop(cut, i % 2);

		width += OCS_MAX_GRAPH_DEGREE - cut->gain[chip];
		cut->moved[chip] = true;
		cut->order[i] = chip;
		ocs_for_each_arc(arc, graph, chip) {
			uint32_t to = graph->arcs[arc].to;

			if (cut->moved[to])
				continue;
			cut->gain[to] += cut->side[to] == cut->side[chip] ? 2 : -2;
			push(cut, to);
		}
		if (i % 2 && width < narrowest) {
			narrowest = width;
			kept = i + 1;
		}
	}
	for (uint32_t i = 0; i < kept; i++)
		cut->side[cut->order[i]] ^= true;
	cut->best = MIN(cut->best, narrowest);
	return kept;
}

static int compare_ranked(const void *left, const void *right)
{
	const struct ranked *one = left, *other = right;

	return (one->value > other->value) - (one->value < other->value)
		       ?: (int)(one->chip - other->chip);
}

static void try_guess(struct cut *cut)
{
	uint32_t n_chips = cut->graph->n_chips;

	for (uint32_t chip = 0; chip < n_chips; chip++)
		cut->ranked[chip].chip = chip;
	qsort(cut->ranked, n_chips, sizeof(*cut->ranked), compare_ranked);
	for (uint32_t i = 0; i < n_chips; i++)
		cut->side[cut->ranked[i].chip] = i < n_chips / 2;
	for (int pass = 0; pass < MAX_PASSES && improve(cut); pass++)
		;
}

/* The chips nearer to chip 0 than to its neighbour: in a torus, a half between two flat cuts. */
static void guess_across(struct cut *cut, uint32_t neighbour)
{
	uint32_t n_chips = cut->graph->n_chips, *depth = cut->order + n_chips;

	ocs_breadth_first(cut->graph, 0, cut->order, depth);
	for (uint32_t chip = 0; chip < n_chips; chip++)
		cut->ranked[chip].value = (float)depth[chip];
	ocs_breadth_first(cut->graph, neighbour, cut->order, depth);
	for (uint32_t chip = 0; chip < n_chips; chip++)
		cut->ranked[chip].value -= (float)depth[chip];
}

/* Noise that is smoothed along the links keeps its contrast longest across narrow cuts. */
static void guess_by_smoothing(struct cut *cut, uint64_t random)
{
	const struct ocs_graph *graph = cut->graph;
	struct ranked *ranked = cut->ranked;

	for (uint32_t chip = 0; chip < graph->n_chips; chip++)
		ranked[chip].value = (float)ocs_random(&random, 1 << 16);
	for (int round = 0; round < SMOOTHINGS; round++) {
		float mean = 0, greatest = 0;

		for (uint32_t chip = 0; chip < graph->n_chips; chip++) {
			float sum = ranked[chip].value;

			ocs_for_each_arc(arc, graph, chip)
				sum += ranked[graph->arcs[arc].to].value;
			sum /= (float)(graph->first[chip + 1] - graph->first[chip] + 1);
			ranked[chip].value = sum;
			mean += sum / (float)graph->n_chips;
			greatest = MAX(greatest, fabsf(sum));
		}
		for (uint32_t chip = 0; greatest > 0 && chip < graph->n_chips; chip++)
			ranked[chip].value = (ranked[chip].value - mean) / greatest;
	}
}

static void search(struct cut *cut)
{
	const struct ocs_graph *graph = cut->graph;

	/* All values are zero, so the first guess is the order of the ranks. */
	try_guess(cut);
	for (uint32_t arc = 0; arc < MIN(graph->first[1], OCS_DIRS); arc++) {
		guess_across(cut, graph->arcs[arc].to);
		try_guess(cut);
	}
	for (int seed = 0; seed < SMOOTH_GUESSES; seed++) {
		guess_by_smoothing(cut, seed);
		try_guess(cut);
	}
}

int ocs_graph_bisect(const struct ocs_graph *graph, uint32_t *links, struct ocs_error *error)
{
	struct cut cut = { .graph = graph, .best = graph->n_edges };
	size_t n = graph->n_chips;
	int err = 0;

	if (OCS_NEW(cut.ranked, n) && OCS_NEW(cut.side, n) && OCS_NEW(cut.gain, n) &&
	    OCS_NEW(cut.moved, n) && OCS_NEW(cut.order, 2 * n) &&
	    OCS_NEW(cut.entries, n + graph->n_edges))
		search(&cut);
	else
		err = ocs_no_memory(error);
	*links = cut.best;
	free(cut.ranked);
	free(cut.side);
	free(cut.gain);
	free(cut.moved);
	free(cut.order);
	free(cut.entries);
	return err;
}
