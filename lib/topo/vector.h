/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The inner loops, which exist once for each set of vector instructions. All give equal results. */
#ifndef OCS_TOPO_VECTOR_H
#define OCS_TOPO_VECTOR_H

#include "symmetry.h"

/* A chip numbers its arcs in this many bits. */
#define OCS_SLOT_BITS 6
/* No path may be this long. */
#define OCS_FAR (1U << (30 - OCS_SLOT_BITS))

/**
 * struct ocs_step - an arc, as the routing loops want it
 * @to: the chip that it leads to
 * @key: its length, and below that its slot at the chip that it leaves
 * @back: the slot of the other direction
 * @class: where to count its load
 */
struct ocs_step {
	uint32_t to;
	int32_t key;
	int32_t back;
	uint32_t class;
};

/**
 * struct ocs_network - a connected graph with lengths
 * @n_chips: its chips
 * @order: the order in which to sweep them
 * @first: as in the graph
 * @steps: by arc
 */
struct ocs_network {
	uint32_t n_chips;
	uint32_t *order;
	const uint32_t *first;
	struct ocs_step *steps;
};

/**
 * struct ocs_vectors - the loops for one set of instructions; a row is one vector for each chip
 * @name: of that set
 * @bytes: in a vector
 * @spread: @to gets the bits of @from at each chip and its @width neighbours; returns their count
 * @route: adds the load of all traffic to @count orbits of one size, one in each 32 bits of @row
 */
struct ocs_vectors {
	const char *name;
	uint32_t bytes;
	uint64_t (*spread)(void *to, const void *from, const uint32_t *neighbours, uint32_t width,
			   uint32_t n_chips);
	void (*route)(const struct ocs_network *network, const struct ocs_orbit *orbits,
		      uint32_t count, void *row, uint64_t *loads);
};

extern const struct ocs_vectors ocs_vectors_plain, ocs_vectors_avx2, ocs_vectors_avx512;

/* The widest that the CPU has, or that $OCS_VECTORS allows. */
const struct ocs_vectors *ocs_vectors(void);
/* Aligned room for @count vectors, for free(); NULL if out of memory. */
void *ocs_vectors_new(const struct ocs_vectors *vectors, size_t count);

#endif
