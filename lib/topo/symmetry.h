/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Which chips and links of a graph are alike. */
#ifndef OCS_TOPO_SYMMETRY_H
#define OCS_TOPO_SYMMETRY_H

#include "internal.h"

/**
 * struct ocs_orbit - chips that some symmetry maps to each other
 * @chip: the lowest of them
 * @size: how many
 */
struct ocs_orbit {
	uint32_t chip;
	uint32_t size;
};

/**
 * struct ocs_symmetry - the orbits of a group of automorphisms, each checked link by link
 * @n_orbits: the length of @orbits
 * @n_classes: the length of @class_size
 * @orbits: by size, then chip
 * @class_of: by edge, its orbit; parallel edges share one
 * @class_size: the edges in each
 * @shift: by chip, its image under an automorphism whose cycles are all @order long
 * @order: the greatest that was found: 1 for the identity, the cubes for a designed graph
 */
struct ocs_symmetry {
	uint32_t n_orbits;
	uint32_t n_classes;
	struct ocs_orbit *orbits;
	uint32_t *class_of;
	uint32_t *class_size;
	uint32_t *shift;
	uint32_t order;
};

/* The group may be less than the whole. Release @symmetry even after a failure. */
int ocs_symmetry_find(struct ocs_symmetry *symmetry, const struct ocs_graph *graph,
		      struct ocs_error *error);
void ocs_symmetry_release(struct ocs_symmetry *symmetry);
/*
 * Cut the orbits into batches of one size, with at most @most in each. Returns
 * how many, or 0 if out of memory. The caller frees *@starts, which has one more.
 */
uint32_t ocs_symmetry_batches(const struct ocs_symmetry *symmetry, uint32_t most,
			      uint32_t **starts);

/* automorphism.c: calls @found with maps that generate a group, and keeps its orbits in @sets */
int ocs_automorphisms(const struct ocs_graph *graph, uint32_t *sets,
		      void (*found)(void *data, const uint32_t *image), void *data);

#endif
