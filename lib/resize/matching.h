/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Which member of the old torus goes to which place of the new one. The circuits
 * of a face stay if the same two cubes meet there before and after, so this is a
 * search for the largest common part of two lattices.
 */
#ifndef OCS_RESIZE_MATCHING_H
#define OCS_RESIZE_MATCHING_H

#include <ocs/resize.h>

#include "place/internal.h"

enum ocs_role {
	OCS_ROLE_NEVER,
	OCS_ROLE_MAY,
	OCS_ROLE_MUST,
};

/**
 * struct ocs_node - a member of the old torus, or a place of the new one
 * @near: its neighbour in each direction of a cube; itself where there are no circuits
 * @wraps: a bit for each axis of a cube on which it is the last of its row
 * @role: whether it is matched
 * @twin: the node of the other lattice with the same coordinates, or %OCS_NONE
 * @mate: the one that it is matched with, or %OCS_NONE
 * @best: of a place, its mate in the best matching
 * @ring: for each axis, the first node of the ring that it is in
 * @slack: in such a first node, how many more faces its ring is bound to lose
 */
struct ocs_node {
	uint32_t near[OCS_DIRS];
	uint32_t wraps;
	enum ocs_role role;
	uint32_t twin;
	uint32_t mate;
	uint32_t best;
	uint32_t ring[OCS_AXES];
	int32_t slack[OCS_AXES];
};

/**
 * struct ocs_lattice - the cubes of a slice
 * @torus: how they lie; for a mesh, one cube with no circuits
 * @nodes: in the order of members
 * @count: the length of @nodes
 * @ring_size: the nodes of each ring along an axis of a cube
 */
struct ocs_lattice {
	struct ocs_torus torus;
	struct ocs_node *nodes;
	uint32_t count;
	uint32_t ring_size[OCS_AXES];
};

/**
 * struct ocs_matching - the state of the search
 * @old: the members
 * @new: the places
 * @size: the pairs of a complete matching
 * @weight: what a face along each axis scores. A pair of twins scores 1, and all of
 *	them together less than a circuit.
 * @score: of the pairs that are matched now
 * @best: of the best matching
 * @bound: no matching scores more
 */
struct ocs_matching {
	struct ocs_lattice old;
	struct ocs_lattice new;
	uint32_t size;
	int64_t weight[OCS_AXES];
	int64_t score;
	int64_t best;
	int64_t bound;
};

/* matching.c */
void ocs_torus_of(const struct ocs_pod *pod, const struct ocs_slice *slice,
		  struct ocs_torus *torus);
/* The caller then gives roles to the members. Release @matching even after a failure. */
int ocs_matching_init(struct ocs_matching *matching, const struct ocs_pod *pod,
		      const struct ocs_slice *before, const struct ocs_slice *after,
		      struct ocs_error *error);
void ocs_matching_release(struct ocs_matching *matching);
/* These two do nothing with %OCS_NONE. */
void ocs_match(struct ocs_matching *matching, uint32_t member, uint32_t place);
void ocs_unmatch(struct ocs_matching *matching, uint32_t member);
void ocs_matching_clear(struct ocs_matching *matching);
/* The matching is complete: make it the best, if it is better. */
void ocs_matching_offer(struct ocs_matching *matching);

/* tile.c: a good matching for tori of any size */
int ocs_matching_guess(struct ocs_matching *matching, struct ocs_error *error);

/* search.c. The first sets the size and the bound; the second is true if it saw all it had to. */
void ocs_matching_bound(struct ocs_matching *matching);
bool ocs_matching_search(struct ocs_matching *matching);

static inline bool ocs_keeps_most_circuits(const struct ocs_matching *matching)
{
	return matching->best / (matching->size + 1) == matching->bound / (matching->size + 1);
}

#endif
