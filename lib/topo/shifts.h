/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A search among the wirings in which each plane joins copy i of a base to copy i + its shift. */
#ifndef OCS_TOPO_SHIFTS_H
#define OCS_TOPO_SHIFTS_H

#include "vector.h"
#include "wiring.h"

#define OCS_MAX_BASE_LINKS (OCS_AXES * OCS_MAX_CUBE_CHIPS)
/* A move tries at most this many shifts. */
#define OCS_MAX_TRIED 160

/**
 * struct ocs_base_link - an optical link of the base
 * @plus: the chip of its plus end
 * @minus: that of its minus end
 * @axis: their axis
 */
struct ocs_base_link {
	uint8_t plus;
	uint8_t minus;
	uint8_t axis;
};

/**
 * struct ocs_shifts - one run of the search
 * @lift: the wiring; its base is one cube, or a few small ones
 * @vectors: the inner loops
 * @links: the optical links of the base
 * @n_links: the length of @links
 * @n_copper: its copper links
 * @optical: the length of an optical link
 * @rows: @n_parts rows of distances from the base, and a spare one
 * @n_parts: a row has as many sources as a vector has bytes
 * @total: the sum of the distances from the base
 * @spread: how much that usually differs between the shifts of a link
 * @moves: so far
 * @random: the state of the random numbers
 */
struct ocs_shifts {
	struct ocs_lift lift;
	const struct ocs_vectors *vectors;
	struct ocs_base_link links[OCS_MAX_BASE_LINKS];
	uint32_t n_links;
	uint32_t n_copper;
	uint32_t optical;
	uint8_t *rows;
	uint32_t n_parts;
	uint64_t total;
	double spread;
	uint64_t moves;
	uint64_t random;
};

/* Random shifts on a base of @cubes cubes, which divides the members. NULL if out of memory. */
struct ocs_shifts *ocs_shifts_new(const struct ocs_wiring *wiring, uint32_t cubes, uint64_t seed);
void ocs_shifts_free(struct ocs_shifts *shifts);
/* Take the length of an optical link that proves the lowest bound, of the first @choices. */
double ocs_shifts_weigh(struct ocs_shifts *shifts, uint32_t choices);
/* Choose the shift of the next link anew. @age runs from 0 to 1 as the search cools. */
void ocs_shifts_move(struct ocs_shifts *shifts, double age);
/* Make those of the links that the plugs allow, and no others. */
void ocs_shifts_apply(const struct ocs_shifts *shifts, struct ocs_wiring *wiring);

#endif
