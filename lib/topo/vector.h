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
 * struct ocs_sweep_graph - a connected graph with lengths
 * @n_chips: its chips
 * @order: the order in which to sweep them
 * @first: as in the graph
 * @steps: by arc
 */
struct ocs_sweep_graph {
	uint32_t n_chips;
	uint32_t *order;
	const uint32_t *first;
	struct ocs_step *steps;
};

/**
 * struct ocs_lift - copies of a base in a ring; a row holds all copies of chip 0, then of chip 1
 * @n_chips: in the base
 * @n_copies: how many
 * @wrap: for up to twice as many and two, the number modulo @n_copies
 * @to: by chip and direction, the chip that the link leads to; the chip itself if there is none
 * @shift: how many copies further on that one is
 * @length: of the link
 */
struct ocs_lift {
	uint32_t n_chips;
	uint32_t n_copies;
	uint16_t wrap[2 * OCS_MAX_CUBES + 2];
	uint8_t to[OCS_MAX_CUBE_CHIPS][OCS_DIRS];
	uint16_t shift[OCS_MAX_CUBE_CHIPS][OCS_DIRS];
	uint8_t length[OCS_MAX_CUBE_CHIPS][OCS_DIRS];
};

/**
 * struct ocs_vectors - the loops for one set of instructions; a row is one vector for each chip
 * @name: of that set
 * @bytes: in a vector
 * @spread: @to gets the bits of @from at each chip and its @width neighbours; returns their count
 * @route: adds the load of all traffic to @count orbits of one size, one in each 32 bits of @row
 * @relax: lowers the distances in the bytes of @row, to which any length can be added; returns
 *	their sum
 * @overlay: for @count shifts from @first, adds to @sums what @row would sum to if it took the
 *	lesser of itself and @other, moved that many copies on; @count is rounded up to fours
 */
struct ocs_vectors {
	const char *name;
	uint32_t bytes;
	uint64_t (*spread)(void *to, const void *from, const uint32_t *neighbours, uint32_t width,
			   uint32_t n_chips);
	void (*route)(const struct ocs_sweep_graph *network, const struct ocs_orbit *orbits,
		      uint32_t count, void *row, uint64_t *loads);
	uint64_t (*relax)(const struct ocs_lift *lift, void *row);
	void (*overlay)(const struct ocs_lift *lift, const void *row, const void *other,
			uint32_t first, uint32_t count, uint64_t *sums);
};

extern const struct ocs_vectors ocs_vectors_plain, ocs_vectors_avx2, ocs_vectors_avx512;

/* The widest that the CPU has, or that $OCS_VECTORS allows. */
const struct ocs_vectors *ocs_vectors(void);
/* Aligned room for @count vectors, for free(); NULL if out of memory. */
void *ocs_vectors_new(const struct ocs_vectors *vectors, size_t count);

#endif
