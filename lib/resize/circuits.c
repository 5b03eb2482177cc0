// SPDX-License-Identifier: LGPL-2.1-or-later
/* The circuits that one layout of a slice has and another lacks. */
#include "matching.h"
#include "model/portmap.h"

struct listing {
	struct ocs_portmap map;
	struct ocs_rewiring **list;
	size_t *count;
	struct ocs_error *error;
};

/* For each cube and each of its axes, the cube that its plus face meets, plus one; or 0. */
struct faces {
	uint16_t next[OCS_MAX_CUBES][OCS_AXES];
};

static void find_faces(const struct ocs_pod *pod, const struct ocs_slice *slice,
		       struct faces *faces)
{
	struct ocs_torus torus;

	ocs_torus_of(pod, slice, &torus);
	for (uint32_t i = 0; i < slice->n_members; i++)
		for (uint32_t axis = 0; axis < OCS_AXES; axis++)
			if (torus.wired & 1U << torus.axes[axis])
				faces->next[slice->members[i].cube][torus.axes[axis]] =
					slice->members[ocs_torus_next(&torus, i, axis)].cube + 1;
}

/* One circuit with circulators, and two on duplex fibre. */
static int add_link(struct listing *listing, struct ocs_link link, bool made)
{
	const struct ocs_cable *ends[] = { ocs_cable_at(&listing->map, link.end),
					   ocs_cable_at(&listing->map, link.peer) };

	if (!ends[0] || !ends[1] || !ocs_cables_can_join(ends[0], ends[1]))
		return ocs_cannot_join(&listing->map, link, listing->error);
	for (int i = 0; i < 2; i++) {
		struct ocs_rewiring *circuit;

		if (!ends[i]->port[OCS_SIDE_A])
			continue;
		circuit = OCS_PUSH(*listing->list, *listing->count);
		if (!circuit)
			return ocs_no_memory(listing->error);
		circuit->made = made;
		circuit->link = link;
		circuit->switch_id = ends[i]->switch_id;
		circuit->port[OCS_SIDE_A] = ends[i]->port[OCS_SIDE_A];
		circuit->port[OCS_SIDE_B] = ends[!i]->port[OCS_SIDE_B];
	}
	return 0;
}

static int add_face(struct listing *listing, uint32_t from, uint32_t to, uint32_t axis, bool made)
{
	const uint32_t *size = listing->map.snapshot->pod.cube_size;
	struct ocs_link link = { { from, 0, OCS_DIR_PLUS(axis) }, { to, 0, OCS_DIR_MINUS(axis) } };
	int err = 0;

	for (; link.end.chip < ocs_volume(size) && !err; link.end.chip++) {
		uint32_t at[OCS_AXES];

		if (!ocs_is_link_end(size, link.end.chip, link.end.dir))
			continue;
		ocs_position(size, link.end.chip, at);
		at[axis] = 0;
		link.peer.chip = ocs_index(size, at);
		err = add_link(listing, link, made);
	}
	return err;
}

static int add_missing(struct listing *listing, const struct faces *has, const struct faces *lacks,
		       bool made)
{
	int err = 0;

	for (uint32_t cube = 0; cube < listing->map.snapshot->pod.n_cubes; cube++) {
		for (uint32_t axis = 0; axis < OCS_AXES && !err; axis++) {
			uint32_t next = has->next[cube][axis];

			if (next && next != lacks->next[cube][axis])
				err = add_face(listing, cube, next - 1, axis, made);
		}
	}
	return err;
}

int ocs_resize_circuits(const struct ocs_snapshot *snapshot, const struct ocs_slice *before,
			const struct ocs_slice *after, struct ocs_rewiring **list, size_t *count,
			struct ocs_error *error)
{
	struct listing listing = { .list = list, .count = count, .error = error };
	struct faces old = {}, new = {};
	int err = ocs_portmap_init(&listing.map, snapshot, error);

	*list = NULL;
	*count = 0;
	find_faces(&snapshot->pod, before, &old);
	find_faces(&snapshot->pod, after, &new);
	err = err ?: add_missing(&listing, &old, &new, false);
	err = err ?: add_missing(&listing, &new, &old, true);
	ocs_portmap_release(&listing.map);
	return err;
}
