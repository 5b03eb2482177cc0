// SPDX-License-Identifier: LGPL-2.1-or-later
/* Exact hop counts: breadth-first search from a chip of each orbit, a vector of them at once. */
#include "vector.h"

/* A search from one chip takes as long as this many levels of one on vectors. */
#define LEVELS_A_SEARCH 8

struct tally {
	uint64_t pairs;
	uint64_t total;
	uint32_t diameter;
};

/**
 * struct count - a count under way
 * @graph: the graph
 * @vectors: the inner loops
 * @symmetry: its orbits
 * @neighbours: @width for each chip, filled up with the chip itself
 * @width: the greatest degree
 * @batches: the first orbit of each, then the number of orbits
 * @rows: two for each thread
 * @tallies: by thread
 */
struct count {
	const struct ocs_graph *graph;
	const struct ocs_vectors *vectors;
	struct ocs_symmetry symmetry;
	uint32_t *neighbours;
	uint32_t width;
	uint32_t *batches;
	uint8_t *rows;
	struct tally tallies[OCS_MAX_THREADS];
};

uint32_t ocs_breadth_first(const struct ocs_graph *graph, uint32_t root, uint32_t *order,
			   uint32_t *depth)
{
	uint32_t count = 1;

	memset(depth, 0xff, graph->n_chips * sizeof(*depth));
	order[0] = root;
	depth[root] = 0;
	for (uint32_t i = 0; i < count; i++) {
		ocs_for_each_arc(arc, graph, order[i]) {
			uint32_t to = graph->arcs[arc].to;

			if (depth[to] == OCS_NONE) {
				depth[to] = depth[order[i]] + 1;
				order[count++] = to;
			}
		}
	}
	return count;
}

static void record(struct tally *tally, uint32_t hops, uint64_t pairs)
{
	tally->pairs += pairs;
	tally->total += pairs * hops;
	tally->diameter = MAX(tally->diameter, hops);
}

static void search_one(void *data, uint32_t task, unsigned int thread)
{
	struct count *count = data;
	const struct ocs_orbit *orbit = &count->symmetry.orbits[task];
	size_t n_chips = count->graph->n_chips;
	uint32_t *order = (uint32_t *)(count->rows + 2 * n_chips * count->vectors->bytes * thread);
	uint32_t reached = ocs_breadth_first(count->graph, orbit->chip, order, order + n_chips);
	struct tally tally = count->tallies[thread];

	for (uint32_t i = 1; i < reached; i++)
		record(&tally, order[n_chips + order[i]], orbit->size);
	count->tallies[thread] = tally;
}

static void search_batch(void *data, uint32_t task, unsigned int thread)
{
	struct count *count = data;
	const struct ocs_orbit *orbits = &count->symmetry.orbits[count->batches[task]];
	size_t n_chips = count->graph->n_chips, bytes = count->vectors->bytes;
	uint64_t reached = count->batches[task + 1] - count->batches[task], all = reached * n_chips;
	uint8_t *rows[2] = { count->rows + 2 * n_chips * bytes * thread };

	rows[1] = rows[0] + n_chips * bytes;
	memset(rows[0], 0, n_chips * bytes);
	for (uint32_t bit = 0; bit < reached; bit++)
		rows[0][orbits[bit].chip * bytes + bit / 8] = 1U << bit % 8;
	for (uint32_t hops = 1; reached < all; hops++) {
		uint64_t now = count->vectors->spread(rows[hops % 2], rows[!(hops % 2)],
						      count->neighbours, count->width, n_chips);

		if (now == reached)
			break;
		record(&count->tallies[thread], hops, (now - reached) * orbits->size);
		reached = now;
	}
}

static int list_neighbours(struct count *count)
{
	const struct ocs_graph *graph = count->graph;
	uint32_t *next;

	for (uint32_t chip = 0; chip < graph->n_chips; chip++)
		count->width = MAX(count->width, graph->first[chip + 1] - graph->first[chip]);
	if (!OCS_NEW(count->neighbours, (size_t)graph->n_chips * count->width))
		return -ENOMEM;
	next = count->neighbours;
	for (uint32_t chip = 0; chip < graph->n_chips; chip++)
		for (uint32_t i = 0, arc = graph->first[chip]; i < count->width; i++, arc++)
			*next++ = arc < graph->first[chip + 1] ? graph->arcs[arc].to : chip;
	return 0;
}

static int search_all(struct count *count, unsigned int threads)
{
	const struct ocs_symmetry *symmetry = &count->symmetry;
	uint32_t n_batches = ocs_symmetry_batches(symmetry, 8 * count->vectors->bytes,
						  &count->batches);

	threads = ocs_threads(threads, symmetry->n_orbits / 256);
	count->rows = ocs_vectors_new(count->vectors, (size_t)2 * count->graph->n_chips * threads);
	if (!n_batches || !count->rows || list_neighbours(count))
		return -ENOMEM;
	/* Vectors sweep every chip at every level, which a long thin graph cannot afford. */
	search_one(count, 0, 0);
	if ((uint64_t)count->tallies->diameter * n_batches > symmetry->n_orbits * LEVELS_A_SEARCH) {
		*count->tallies = (struct tally){};
		ocs_parallel(threads, symmetry->n_orbits, search_one, count);
	} else {
		*count->tallies = (struct tally){};
		ocs_parallel(threads, n_batches, search_batch, count);
	}
	return 0;
}

int ocs_graph_hops(const struct ocs_graph *graph, unsigned int threads, struct ocs_hops *hops,
		   struct ocs_error *error)
{
	struct count count = { .graph = graph, .vectors = ocs_vectors() };
	uint64_t pairs = 0;
	int err;

	*hops = (struct ocs_hops){};
	if (!graph->n_chips)
		return 0;
	err = ocs_symmetry_find(&count.symmetry, graph, error);
	if (!err && search_all(&count, threads))
		err = ocs_no_memory(error);
	for (int i = 0; i < OCS_MAX_THREADS; i++) {
		pairs += count.tallies[i].pairs;
		hops->total += count.tallies[i].total;
		hops->diameter = MAX(hops->diameter, count.tallies[i].diameter);
	}
	hops->connected = pairs == (uint64_t)graph->n_chips * (graph->n_chips - 1);
	hops->mean = pairs ? (double)hops->total / (double)pairs : 0;
	ocs_symmetry_release(&count.symmetry);
	free(count.neighbours);
	free(count.batches);
	free(count.rows);
	return err;
}
