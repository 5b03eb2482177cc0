// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * Automorphisms by colour refinement. Singling out a few chips gives every chip
 * a colour of its own. If singling out others gives the same colours, they
 * define a map, which is then checked. The search does not backtrack, so it may
 * miss a symmetry, but it never reports a false one.
 */
#include "symmetry.h"

#define MAX_STEPS 160
#define MAX_MISSES 256

/**
 * struct step - one refinement of the reference colouring
 * @colour: that of the chip singled out, before the step
 * @sum: of all colours after it
 */
struct step {
	uint64_t colour;
	uint64_t sum;
};

/**
 * struct search - the state
 * @graph: the graph
 * @start: by chip, a colour that tells only of its surroundings
 * @reference: the colours after all @steps
 * @colours: the colours so far
 * @next: those of the step that is being tried
 * @table: hashes a colour to the lowest chip that has it
 * @mask: the length of @table, less one
 * @count: by that chip, how many have its colour
 * @order: scratch, by chip
 * @depth: likewise
 * @missed: by set, it has been tried in vain
 * @misses: the refinements that were in vain
 * @steps: from @start to @reference
 * @n_steps: the length of @steps
 */
struct search {
	const struct ocs_graph *graph;
	uint64_t *start;
	uint64_t *reference;
	uint64_t *colours;
	uint64_t *next;
	uint32_t *table;
	uint32_t mask;
	uint32_t *count;
	uint32_t *order;
	uint32_t *depth;
	bool *missed;
	uint32_t misses;
	struct step steps[MAX_STEPS];
	uint32_t n_steps;
};

/* How many chips each chip and its neighbours have within two hops. */
static void colour_locally(struct search *search)
{
	const struct ocs_graph *graph = search->graph;
	uint32_t *seen_by = search->depth;

	for (uint32_t chip = 0; chip < graph->n_chips; chip++) {
		uint64_t near = (uint64_t)(graph->first[chip + 1] - graph->first[chip]) << 32;

		ocs_for_each_arc(arc, graph, chip) {
			ocs_for_each_arc(onward, graph, graph->arcs[arc].to) {
				near += seen_by[graph->arcs[onward].to] != chip + 1;
				seen_by[graph->arcs[onward].to] = chip + 1;
			}
		}
		search->next[chip] = ocs_hash(near);
	}
	for (uint32_t chip = 0; chip < graph->n_chips; chip++) {
		search->start[chip] = ocs_hash(search->next[chip]);
		ocs_for_each_arc(arc, graph, chip)
			search->start[chip] += search->next[graph->arcs[arc].to];
	}
}

static uint32_t *slot_of(struct search *search, const uint64_t *colours, uint64_t colour)
{
	uint32_t at = colour & search->mask;

	while (search->table[at] != OCS_NONE && colours[search->table[at]] != colour)
		at = (at + 1) & search->mask;
	return &search->table[at];
}

/* Returns the number of colours. */
static uint32_t tabulate(struct search *search, const uint64_t *colours)
{
	uint32_t n_colours = 0;

	memset(search->table, 0xff, (search->mask + 1) * sizeof(*search->table));
	for (uint32_t chip = 0; chip < search->graph->n_chips; chip++) {
		uint32_t *slot = slot_of(search, colours, colours[chip]);

		search->count[chip] = 0;
		if (*slot == OCS_NONE) {
			*slot = chip;
			n_colours++;
		}
		search->count[*slot]++;
	}
	return n_colours;
}

/* After tabulate(): a chip of the rarest colour that at least @least chips have. */
static uint32_t rarest(const struct search *search, uint32_t least)
{
	uint32_t best = 0, fewest = OCS_NONE;

	for (uint32_t chip = 0; chip < search->graph->n_chips; chip++) {
		if (search->count[chip] >= least && search->count[chip] < fewest) {
			fewest = search->count[chip];
			best = chip;
		}
	}
	return best;
}

/* Spread colours away from @root and back, into search->next. Returns their sum. */
static uint64_t refine(struct search *search, uint32_t root)
{
	const struct ocs_graph *graph = search->graph;
	uint32_t count = ocs_breadth_first(graph, root, search->order, search->depth);
	const uint32_t *depth = search->depth;
	uint64_t *next = search->next, sum = 0;

	memcpy(next, search->colours, graph->n_chips * sizeof(*next));
	for (uint32_t i = 0; i < 2 * count; i++) {
		uint32_t chip = search->order[i < count ? i : 2 * count - 1 - i];
		uint64_t colour = 3 * next[chip] + depth[chip] + 1;

		/* Chips of one depth come in any order, so none may see another change. */
		ocs_for_each_arc(arc, graph, chip) {
			uint32_t to = graph->arcs[arc].to;

			colour += (depth[to] == depth[chip] ? search->colours : next)[to];
		}
		next[chip] = ocs_hash(colour);
		sum += next[chip];
	}
	return sum;
}

static void keep_colours(struct search *search, const uint64_t *colours)
{
	memcpy(search->colours, colours, search->graph->n_chips * sizeof(*colours));
}

static bool colour_reference(struct search *search, uint32_t root)
{
	uint32_t n_chips = search->graph->n_chips;

	keep_colours(search, search->start);
	while (search->n_steps < MAX_STEPS) {
		struct step *step = &search->steps[search->n_steps++];

		step->colour = search->colours[root];
		step->sum = refine(search, root);
		keep_colours(search, search->next);
		if (tabulate(search, search->colours) == n_chips) {
			memcpy(search->reference, search->colours, n_chips * sizeof(uint64_t));
			return true;
		}
		root = rarest(search, 2);
	}
	return false;
}

/* Repeat @step with one of the chips from @chip to below @end. */
static bool repeat(struct search *search, const struct step *step, uint32_t chip, uint32_t end)
{
	for (; chip < end && search->misses < MAX_MISSES; chip++) {
		if (search->colours[chip] != step->colour)
			continue;
		if (refine(search, chip) == step->sum) {
			keep_colours(search, search->next);
			return true;
		}
		search->misses++;
	}
	return false;
}

static bool keeps_links(const struct ocs_graph *graph, const uint32_t *image, uint32_t *balance)
{
	memset(balance, 0, graph->n_chips * sizeof(*balance));
	for (uint32_t chip = 0; chip < graph->n_chips; chip++)
		if (image[chip] == OCS_NONE || balance[image[chip]]++)
			return false;
	for (uint32_t chip = 0; chip < graph->n_chips; chip++) {
		ocs_for_each_arc(arc, graph, chip)
			balance[image[graph->arcs[arc].to]]++;
		ocs_for_each_arc(arc, graph, image[chip])
			balance[graph->arcs[arc].to]--;
		ocs_for_each_arc(arc, graph, chip)
			if (balance[image[graph->arcs[arc].to]] != 1)
				return false;
	}
	return true;
}

/* An automorphism that takes the first root to @target, or NULL. */
static const uint32_t *map_to(struct search *search, uint32_t target)
{
	uint32_t n_chips = search->graph->n_chips, *image = search->order;

	keep_colours(search, search->start);
	for (uint32_t i = 0; i < search->n_steps; i++)
		if (!repeat(search, &search->steps[i], i ? 0 : target, i ? n_chips : target + 1))
			return NULL;
	tabulate(search, search->colours);
	for (uint32_t chip = 0; chip < n_chips; chip++)
		image[chip] = *slot_of(search, search->colours, search->reference[chip]);
	return keeps_links(search->graph, image, search->depth) ? image : NULL;
}

static void explore(struct search *search, uint32_t *sets,
		    void (*found)(void *data, const uint32_t *image), void *data)
{
	uint32_t n_chips = search->graph->n_chips, root;

	colour_locally(search);
	tabulate(search, search->start);
	root = rarest(search, 1);
	if (search->count[root] == 1 || !colour_reference(search, root))
		return;
	for (uint32_t chip = root + 1; chip < n_chips && search->misses < MAX_MISSES; chip++) {
		uint32_t set = ocs_set_of(sets, chip);
		const uint32_t *image;

		if (search->start[chip] != search->start[root] || set == root ||
		    search->missed[set])
			continue;
		image = map_to(search, chip);
		search->missed[set] = !image;
		if (!image)
			continue;
		for (uint32_t i = 0; i < n_chips; i++)
			ocs_sets_join(sets, i, image[i]);
		found(data, image);
	}
}

int ocs_automorphisms(const struct ocs_graph *graph, uint32_t *sets,
		      void (*found)(void *data, const uint32_t *image), void *data)
{
	struct search search = { .graph = graph };
	size_t n = graph->n_chips;
	uint64_t *colours;
	int err = -ENOMEM;

	ocs_sets_init(sets, n);
	while (search.mask < 2 * n)
		search.mask = 2 * search.mask + 1;
	if (OCS_NEW(colours, 4 * n) && OCS_NEW(search.count, 3 * n) &&
	    OCS_NEW(search.table, search.mask + 1) && OCS_NEW(search.missed, n)) {
		search.start = colours;
		search.reference = colours + n;
		search.colours = colours + 2 * n;
		search.next = colours + 3 * n;
		search.order = search.count + n;
		search.depth = search.count + 2 * n;
		explore(&search, sets, found, data);
		err = 0;
	}
	free(colours);
	free(search.count);
	free(search.table);
	free(search.missed);
	return err;
}
