/* SPDX-License-Identifier: LGPL-2.1-or-later */
#ifndef OCS_TOPO_INTERNAL_H
#define OCS_TOPO_INTERNAL_H

#include <ocs/topo.h>

#include "model/util.h"

#define ocs_for_each_arc(arc, graph, chip) \
	for (uint32_t(arc) = (graph)->first[chip]; (arc) < (graph)->first[(chip) + 1]; (arc)++)

/* Zeroed, and NULL only for want of memory. */
#define OCS_NEW(pointer, count) \
	((pointer) = (typeof(pointer))calloc((size_t)(count) + 1, sizeof(*(pointer))))

/* graph.c */
/* With room for its chips and edges, which the caller fills in. NULL if out of memory. */
struct ocs_graph *ocs_graph_new(const struct ocs_pod *pod, uint32_t n_chips, size_t max_edges);
/* Make the arcs from the edges. */
void ocs_graph_index(struct ocs_graph *graph);
/* The plane of a link end, counted over all three axes. */
uint32_t ocs_plane_of(const struct ocs_pod *pod, uint32_t chip, uint32_t dir);
int ocs_check_members(const struct ocs_pod *pod, const struct ocs_member *members, size_t count,
		      struct ocs_error *error);

/* From a chip to the next along @axis of its cube. */
static inline uint32_t ocs_stride(const struct ocs_pod *pod, uint32_t axis)
{
	return (axis > 0 ? pod->cube_size[0] : 1) * (axis > 1 ? pod->cube_size[1] : 1);
}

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

/* Splitmix64. */
static inline uint64_t ocs_hash(uint64_t bits)
{
	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
	return bits ^ bits >> 31;
}

/* A number below @limit. */
static inline uint32_t ocs_random(uint64_t *state, uint32_t limit)
{
	return (ocs_hash(*state += 0x9e3779b97f4a7c15) >> 32) * limit >> 32;
}

static inline void ocs_shuffle(uint64_t *state, uint32_t *items, uint32_t count)
{
	for (; count > 1; count--) {
		uint32_t pick = ocs_random(state, count), item = items[pick];

		items[pick] = items[count - 1];
		items[count - 1] = item;
	}
}

/* Disjoint sets, each named by its lowest item. */
static inline void ocs_sets_init(uint32_t *sets, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++)
		sets[i] = i;
}

static inline uint32_t ocs_set_of(uint32_t *sets, uint32_t item)
{
	while (sets[item] != item) {
		sets[item] = sets[sets[item]];
		item = sets[item];
	}
	return item;
}

/* False if they were one set already. */
static inline bool ocs_sets_join(uint32_t *sets, uint32_t one, uint32_t other)
{
	one = ocs_set_of(sets, one);
	other = ocs_set_of(sets, other);
	sets[MAX(one, other)] = MIN(one, other);
	return one != other;
}

/* The set with the most items, which all then point straight to their sets. @size is scratch. */
static inline uint32_t ocs_largest_set(uint32_t *sets, uint32_t count, uint32_t *size)
{
	uint32_t largest = 0;

	memset(size, 0, count * sizeof(*size));
	for (uint32_t i = 0; i < count; i++) {
		sets[i] = ocs_set_of(sets, i);
		if (++size[sets[i]] > size[largest])
			largest = sets[i];
	}
	return largest;
}

#endif
