// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * Is a cluster a torus? The length of a ring along each axis suggests a few
 * shapes. For each, a walk from the first cube numbers the members, and the
 * function that the kernel wires with must then give the same neighbours.
 */
#include <ocs/adopt.h>
#include <ocs/shape.h>

#include "model/util.h"

/**
 * struct node - a cube of the cluster
 * @cube: its number
 * @next: on each axis, the node that its plus face is joined to
 * @n_links: the links on that face
 * @seen: the walk has numbered it
 */
struct node {
	uint32_t cube;
	struct node *next[OCS_AXES];
	uint32_t n_links[OCS_AXES];
	bool seen;
};

struct lattice {
	const struct ocs_pod *pod;
	struct ocs_slice *slice;
	/* By cube, and by rank as the last walk found them. */
	struct node *nodes, **order;
	struct node *first;
	uint32_t wired;
	struct ocs_error *error;
};

static int compare_nodes(const void *one, const void *other)
{
	return (int)(((const struct node *)one)->cube - ((const struct node *)other)->cube);
}

static struct node *node_of(const struct lattice *lattice, uint32_t cube)
{
	const struct node key = { .cube = cube };

	return bsearch(&key, lattice->nodes, lattice->slice->n_members, sizeof(key), compare_nodes);
}

static int add_link(struct lattice *lattice, struct ocs_link link)
{
	struct ocs_end plus = OCS_DIR_IS_PLUS(link.end.dir) ? link.end : link.peer;
	struct ocs_end minus = OCS_DIR_IS_PLUS(link.end.dir) ? link.peer : link.end;
	struct node *from = node_of(lattice, plus.cube), *to = node_of(lattice, minus.cube);
	uint32_t axis = OCS_DIR_AXIS(plus.dir), at[OCS_AXES];
	const struct ocs_pod *pod = lattice->pod;

	ocs_position(pod->cube_size, plus.chip, at);
	at[axis] = 0;
	if (!OCS_DIR_IS_PLUS(plus.dir) || minus.dir != OCS_DIR_MINUS(axis) ||
	    minus.chip != ocs_index(pod->cube_size, at))
		return ocs_fail(lattice->error, -EINVAL, "%s is joined to %s, as in no torus",
				ocs_end_text(pod, plus).text, ocs_end_text(pod, minus).text);
	if (from->next[axis] && from->next[axis] != to)
		return ocs_fail(lattice->error, -EINVAL,
				"the %s face of c%u is joined to both c%u and c%u",
				ocs_dir_name(plus.dir), from->cube, from->next[axis]->cube,
				to->cube);
	from->next[axis] = to;
	from->n_links[axis]++;
	lattice->wired |= 1U << axis;
	return 0;
}

/* After this, each wired axis is a permutation of the nodes. */
static int check_faces(const struct lattice *lattice)
{
	const struct ocs_pod *pod = lattice->pod;

	for (uint32_t i = 0; i < OCS_AXES * lattice->slice->n_members; i++) {
		const struct node *node = &lattice->nodes[i / OCS_AXES];
		uint32_t axis = i % OCS_AXES, face = ocs_chips_a_cube(pod) / pod->cube_size[axis];

		if ((lattice->wired & 1U << axis || pod->cube_size[axis] > 1) &&
		    node->n_links[axis] != face)
			return ocs_fail(lattice->error, -EINVAL,
					"the %s face of c%u has %u of the %u link%s of a torus",
					ocs_dir_name(OCS_DIR_PLUS(axis)), node->cube,
					node->n_links[axis], face, ocs_plural(face));
	}
	return 0;
}

static bool walk(struct lattice *lattice, const struct ocs_torus *torus)
{
	const uint32_t strides[] = { 1, torus->grid[0], torus->grid[0] * torus->grid[1] };
	struct node **order = lattice->order;

	for (uint32_t i = 0; i < torus->n_cubes; i++)
		lattice->nodes[i].seen = false;
	for (uint32_t i = 0; i < torus->n_cubes; i++) {
		uint32_t axis = i % strides[1] ? 0 : i % strides[2] ? 1 : 2;

		order[i] = i ? order[i - strides[axis]]->next[torus->axes[axis]] : lattice->first;
		if (order[i]->seen)
			return false;
		order[i]->seen = true;
	}
	for (uint32_t i = 0; i < torus->n_cubes; i++)
		for (uint32_t axis = 0; axis < OCS_AXES; axis++)
			if (torus->wired & 1U << torus->axes[axis] &&
			    order[i]->next[torus->axes[axis]] !=
				    order[ocs_torus_next(torus, i, axis)])
				return false;
	return true;
}

/* If the cluster is this torus, make its slice say so. */
static bool try_shape(struct lattice *lattice, const uint32_t *shape, bool twisted)
{
	const struct ocs_pod *pod = lattice->pod;
	struct ocs_slice *slice = lattice->slice;
	struct ocs_torus torus;

	if (!ocs_shape_in_range(shape) ||
	    ocs_torus_fit(&torus, pod->cube_size, pod->cabled, shape, twisted) != OCS_FIT_OK ||
	    torus.n_cubes != slice->n_members || torus.wired != lattice->wired ||
	    !walk(lattice, &torus))
		return false;
	slice->topology = twisted ? OCS_TOPOLOGY_TWISTED : OCS_TOPOLOGY_TORUS;
	memcpy(slice->shape, shape, sizeof(slice->shape));
	memcpy(slice->axes, torus.axes, sizeof(slice->axes));
	slice->n_chips = ocs_volume(shape);
	for (uint32_t i = 0; i < slice->n_members; i++)
		slice->members[i] = (struct ocs_member){ lattice->order[i]->cube,
							 ocs_all_chips(pod->cube_size) };
	return true;
}

/* A ring along a twisted axis goes round twice before it closes. */
static bool try_rings(struct lattice *lattice)
{
	uint32_t rings[OCS_AXES], shape[OCS_AXES];

	for (int axis = 0; axis < OCS_AXES; axis++) {
		rings[axis] = lattice->pod->cube_size[axis];
		for (const struct node *node = lattice->first->next[axis];
		     node && node != lattice->first; node = node->next[axis])
			rings[axis] += lattice->pod->cube_size[axis];
	}
	for (uint32_t twisted = 0; twisted < 1U << OCS_AXES; twisted++) {
		for (int axis = 0; axis < OCS_AXES; axis++)
			shape[axis] = rings[axis] >> (twisted >> axis & 1);
		if (try_shape(lattice, shape, twisted))
			return true;
	}
	return false;
}

static int arrange(struct lattice *lattice, const struct ocs_cluster *cluster,
		   const uint32_t *shape, uint32_t first)
{
	const struct ocs_slice *slice = lattice->slice;
	int err = 0;

	for (uint32_t i = 0; i < slice->n_members; i++)
		lattice->nodes[i].cube = slice->members[i].cube;
	qsort(lattice->nodes, slice->n_members, sizeof(*lattice->nodes), compare_nodes);
	lattice->first = node_of(lattice, first);
	if (!lattice->first)
		return ocs_fail(lattice->error, -EINVAL, "c%u is not one of its cubes", first);
	for (size_t i = 0; i < cluster->n_links && !err; i++)
		err = add_link(lattice, cluster->links[i]);
	err = err ?: check_faces(lattice);
	if (err)
		return err;
	if (shape ? try_shape(lattice, shape, false) || try_shape(lattice, shape, true)
		  : try_rings(lattice))
		return 0;
	if (!shape || slice->topology == OCS_TOPOLOGY_GRAPH)
		return ocs_fail(lattice->error, -EINVAL,
				"their faces are joined as in no plain or twisted torus");
	return ocs_fail(lattice->error, -EINVAL, "it is wired as %s, which %s is not",
			ocs_shape_text(slice->shape).text, ocs_shape_text(shape).text);
}

int ocs_cluster_arrange(const struct ocs_pod *pod, struct ocs_cluster *cluster,
			const uint32_t *shape, uint32_t first, struct ocs_error *error)
{
	struct lattice lattice = { pod, &cluster->slice, .error = error };
	int err;

	lattice.nodes = calloc(cluster->slice.n_members, sizeof(*lattice.nodes));
	lattice.order = calloc(cluster->slice.n_members, sizeof(*lattice.order));
	err = lattice.nodes && lattice.order ? arrange(&lattice, cluster, shape, first)
					     : ocs_no_memory(error);
	free(lattice.nodes);
	free(lattice.order);
	return err;
}
