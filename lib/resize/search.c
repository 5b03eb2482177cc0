// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * Branch and bound. Each node of the smaller lattice gets a mate in turn. A ring
 * stays whole only in a ring of its own size, and otherwise breaks into pieces
 * that fit, so each ring has some faces to lose that are no loss to the bound.
 */
#include "matching.h"

/* The pairs that are tried: some hundredths of a second. */
#define WORK 1500000
/* No search of more pairs would end. */
#define MAX_PAIRS 64

struct search {
	struct ocs_matching *matching;
	struct ocs_lattice *small;
	struct ocs_lattice *large;
	int64_t bound;
	/* Pairs still to match, and the nodes of the large lattice that must be in them. */
	uint32_t n_left;
	uint32_t n_must;
	int64_t work;
};

static struct search begin(struct ocs_matching *matching)
{
	bool shrinks = matching->size == matching->new.count;

	return (struct search){ .matching = matching,
				.small = shrinks ? &matching->new : &matching->old,
				.large = shrinks ? &matching->old : &matching->new,
				.bound = matching->bound,
				.n_left = matching->size,
				.work = WORK };
}

static int32_t *slack_of(const struct search *search, uint32_t node, uint32_t axis)
{
	struct ocs_node *nodes = search->small->nodes;

	return &nodes[nodes[node].ring[axis]].slack[axis];
}

static void lose_face(struct search *search, uint32_t node, uint32_t axis)
{
	if ((*slack_of(search, node, axis))-- <= 0)
		search->bound -= search->matching->weight[axis];
}

static bool has_twin(const struct search *search, const struct ocs_node *node)
{
	return node->role && node->twin != OCS_NONE && search->large->nodes[node->twin].role;
}

static void bound_axis(struct search *search, uint32_t axis)
{
	uint32_t size = search->small->ring_size[axis], other = search->large->ring_size[axis];
	int32_t pieces = size == other ? 0 : (int32_t)howmany(size, other);
	struct ocs_node *nodes = search->small->nodes;

	for (uint32_t i = 0; i < search->small->count; i++) {
		if (nodes[i].ring[axis] == i) {
			nodes[i].slack[axis] = pieces;
			search->bound += ((int64_t)size - pieces) * search->matching->weight[axis];
		}
		if (!nodes[i].role || !nodes[nodes[i].near[OCS_DIR_PLUS((size_t)axis)]].role)
			lose_face(search, i, axis);
	}
}

void ocs_matching_bound(struct ocs_matching *matching)
{
	struct search search;

	for (uint32_t i = 0; i < matching->old.count; i++)
		matching->size += matching->old.nodes[i].role &&
				  matching->size < matching->new.count;
	for (uint32_t i = 0; i < matching->new.count; i++)
		matching->new.nodes[i].role = OCS_ROLE_MAY;
	search = begin(matching);
	for (uint32_t axis = 0; axis < OCS_AXES; axis++) {
		matching->weight[axis] *= matching->size + 1;
		bound_axis(&search, axis);
	}
	for (uint32_t i = 0; i < search.small->count; i++)
		search.bound += has_twin(&search, &search.small->nodes[i]);
	matching->bound = search.bound;
}

/* Charge the bound for what @node loses at @mate. Returns a bit for each direction of that. */
static uint32_t charge(struct search *search, uint32_t node, uint32_t mate)
{
	const struct ocs_node *nodes = search->small->nodes, *there = &search->large->nodes[mate];
	uint32_t lost = 0;

	search->bound -= has_twin(search, &nodes[node]) && nodes[node].twin != mate;
	for (uint32_t dir = 0; dir < OCS_DIRS; dir++) {
		uint32_t near = nodes[node].near[dir];
		uint32_t found = near == node ? mate : nodes[near].mate;

		if (found == OCS_NONE || found == there->near[dir] ||
		    (near == node && !OCS_DIR_IS_PLUS(dir)))
			continue;
		lose_face(search, node, OCS_DIR_AXIS(dir));
		lost |= 1U << dir;
	}
	return lost;
}

static void match_from(struct search *search, uint32_t node);

static void try_mate(struct search *search, uint32_t node, uint32_t mate)
{
	struct ocs_matching *matching = search->matching;
	bool must = search->large->nodes[mate].role == OCS_ROLE_MUST;
	bool is_member = search->small == &matching->old;
	int64_t bound = search->bound;
	uint32_t lost;

	if (!must && search->n_must == search->n_left)
		return;
	lost = charge(search, node, mate);
	if (search->bound > matching->best) {
		ocs_match(matching, is_member ? node : mate, is_member ? mate : node);
		search->n_must -= must;
		search->n_left--;
		match_from(search, node + 1);
		search->n_left++;
		search->n_must += must;
		ocs_unmatch(matching, is_member ? node : mate);
	}
	for (; lost; lost &= lost - 1)
		++*slack_of(search, node, OCS_DIR_AXIS(ocs_lowest(lost)));
	search->bound = bound;
}

static void match_from(struct search *search, uint32_t node)
{
	const struct ocs_lattice *large = search->large;

	if (!search->n_left) {
		ocs_matching_offer(search->matching);
		return;
	}
	while (!search->small->nodes[node].role)
		node++;
	for (uint32_t mate = 0; mate < large->count && search->work > 0; mate++) {
		if (!large->nodes[mate].role || large->nodes[mate].mate != OCS_NONE)
			continue;
		search->work--;
		try_mate(search, node, mate);
	}
}

bool ocs_matching_search(struct ocs_matching *matching)
{
	struct search search = begin(matching);

	if (matching->best == matching->bound || matching->size > MAX_PAIRS)
		return matching->best == matching->bound;
	for (uint32_t i = 0; i < search.large->count; i++)
		search.n_must += search.large->nodes[i].role == OCS_ROLE_MUST;
	ocs_matching_clear(matching);
	match_from(&search, 0);
	return search.work > 0;
}
