// SPDX-License-Identifier: LGPL-2.1-or-later
/* The two lattices, and the score of a matching between them. */
#include "matching.h"

void ocs_torus_of(const struct ocs_pod *pod, const struct ocs_slice *slice, struct ocs_torus *torus)
{
	static const struct ocs_torus mesh = { .axes = { 0, 1, 2 },
					       .grid = { 1, 1, 1 },
					       .n_cubes = 1 };

	if (slice->topology == OCS_TOPOLOGY_MESH)
		*torus = mesh;
	else
		ocs_torus_fit(torus, pod->cube_size, pod->cabled, slice->shape,
			      slice->topology == OCS_TOPOLOGY_TWISTED);
}

static void find_rings(struct ocs_lattice *lattice, uint32_t axis)
{
	struct ocs_node *nodes = lattice->nodes;

	for (uint32_t i = 0; i < lattice->count; i++) {
		for (uint32_t n = i; nodes[n].ring[axis] == OCS_NONE;
		     n = nodes[n].near[OCS_DIR_PLUS((size_t)axis)]) {
			nodes[n].ring[axis] = i;
			lattice->ring_size[axis] += !i;
		}
	}
}

static bool build(struct ocs_lattice *lattice, const struct ocs_torus *other)
{
	const struct ocs_torus *torus = &lattice->torus;

	lattice->count = torus->n_cubes;
	lattice->nodes = calloc(lattice->count, sizeof(*lattice->nodes));
	if (!lattice->nodes)
		return false;
	for (uint32_t i = 0; i < lattice->count; i++) {
		struct ocs_node *node = &lattice->nodes[i];
		uint32_t at[OCS_AXES];

		ocs_position(torus->grid, i, at);
		node->twin = ocs_index(other->grid, at);
		node->mate = OCS_NONE;
		node->best = OCS_NONE;
		for (uint32_t axis = 0; axis < OCS_AXES; axis++) {
			uint32_t next = ocs_torus_next(torus, i, axis);
			size_t along = torus->axes[axis];

			node->near[OCS_DIR_PLUS(along)] = next;
			lattice->nodes[next].near[OCS_DIR_MINUS(along)] = i;
			node->wraps |= (at[axis] + 1 == torus->grid[axis]) << along;
			node->ring[along] = OCS_NONE;
			if (at[axis] >= other->grid[axis])
				node->twin = OCS_NONE;
		}
	}
	for (uint32_t axis = 0; axis < OCS_AXES; axis++)
		find_rings(lattice, axis);
	return true;
}

int ocs_matching_init(struct ocs_matching *matching, const struct ocs_pod *pod,
		      const struct ocs_slice *before, const struct ocs_slice *after,
		      struct ocs_error *error)
{
	struct ocs_lattice *old = &matching->old, *new = &matching->new;

	*matching = (struct ocs_matching){ .best = -1 };
	ocs_torus_of(pod, before, &old->torus);
	ocs_torus_of(pod, after, &new->torus);
	if (old->torus.n_cubes != before->n_members)
		return ocs_fail(error, -EINVAL, "the members of %s do not make its shape",
				before->name);
	if (!build(old, &new->torus) || !build(new, &old->torus))
		return ocs_no_memory(error);
	for (uint32_t axis = 0; axis < OCS_AXES; axis++)
		if (old->torus.wired & new->torus.wired & 1U << axis)
			matching->weight[axis] = ocs_chips_a_cube(pod) / pod->cube_size[axis];
	return 0;
}

void ocs_matching_release(struct ocs_matching *matching)
{
	free(matching->old.nodes);
	free(matching->new.nodes);
}

/* What a pair that is matched adds to the score. */
static int64_t worth(const struct ocs_matching *matching, uint32_t member, uint32_t place)
{
	const struct ocs_node *old = matching->old.nodes, *new = matching->new.nodes;
	int64_t score = old[member].twin == place;

	for (uint32_t dir = 0; dir < OCS_DIRS; dir++) {
		uint32_t near = old[member].near[dir];

		/* A face that meets its own cube counts once. */
		if (old[near].mate == new[place].near[dir] &&
		    (near != member || OCS_DIR_IS_PLUS(dir)))
			score += matching->weight[OCS_DIR_AXIS(dir)];
	}
	return score;
}

void ocs_match(struct ocs_matching *matching, uint32_t member, uint32_t place)
{
	if (member == OCS_NONE || place == OCS_NONE)
		return;
	matching->old.nodes[member].mate = place;
	matching->new.nodes[place].mate = member;
	matching->score += worth(matching, member, place);
}

void ocs_unmatch(struct ocs_matching *matching, uint32_t member)
{
	uint32_t place = member == OCS_NONE ? OCS_NONE : matching->old.nodes[member].mate;

	if (place == OCS_NONE)
		return;
	matching->score -= worth(matching, member, place);
	matching->old.nodes[member].mate = OCS_NONE;
	matching->new.nodes[place].mate = OCS_NONE;
}

void ocs_matching_clear(struct ocs_matching *matching)
{
	for (uint32_t i = 0; i < matching->old.count; i++)
		matching->old.nodes[i].mate = OCS_NONE;
	for (uint32_t i = 0; i < matching->new.count; i++)
		matching->new.nodes[i].mate = OCS_NONE;
	matching->score = 0;
}

void ocs_matching_offer(struct ocs_matching *matching)
{
	if (matching->score <= matching->best)
		return;
	matching->best = matching->score;
	for (uint32_t i = 0; i < matching->new.count; i++)
		matching->new.nodes[i].best = matching->new.nodes[i].mate;
}
