// SPDX-License-Identifier: LGPL-2.1-or-later
/* Choosing cubes, for a new slice and for a swap. */
#include "internal.h"

/*
 * Taking a cube with a leftover circuit bars others, so those go last.
 * @members are @stride bytes apart.
 */
static bool take_cubes(const struct ocs_site *site, struct ocs_member *members, size_t stride,
		       size_t count)
{
	const struct ocs_snapshot *snapshot = site->snapshot;

	for (int last = 0; last <= 1; last++) {
		for (size_t i = 0; i < site->count && count; i++) {
			uint32_t cube = site->order[i];
			bool leftover = !site->pinned &&
					snapshot->cubes[cube].hold & OCS_HOLD_LEFTOVER;

			if (leftover != last || ocs_site_obstacle(site, cube))
				continue;
			*members = (struct ocs_member){ cube,
							ocs_all_chips(snapshot->pod.cube_size) };
			members = (void *)((char *)members + stride);
			count--;
		}
	}
	return !count;
}

/* Could the site hold @count whole cubes if all of it were free and healthy? */
static int check_whole_cubes(const struct ocs_site *site, size_t count, struct ocs_error *error)
{
	const struct ocs_snapshot *snapshot = site->snapshot;
	uint32_t partial = OCS_NONE;
	size_t fit = 0;

	for (size_t i = 0; i < site->count; i++) {
		uint32_t cube = site->order[i];

		if (site->allowed[cube] == ocs_all_chips(snapshot->pod.cube_size))
			fit += !(site->wired & ~snapshot->cubes[cube].cabled);
		else if (site->allowed[cube])
			partial = cube;
	}
	if (fit >= count)
		return 0;
	ocs_error_set(error, "it needs %zu whole cabled cube%s, and may use %zu", count,
		      ocs_plural(count), fit);
	if (partial != OCS_NONE)
		ocs_error_add(error, "; of c%u it may use only a part", partial);
	return -EINVAL;
}

static int check_mesh(const struct ocs_site *site, const uint32_t *shape, struct ocs_error *error)
{
	struct ocs_snapshot idle = *site->snapshot;
	struct ocs_site empty = *site;
	struct ocs_member member;
	bool fits;

	idle.cubes = calloc(idle.n_cubes, sizeof(*idle.cubes));
	if (!idle.cubes)
		return ocs_no_memory(error);
	empty.snapshot = &idle;
	fits = ocs_mesh_place(&empty, shape, NULL, &member);
	free(idle.cubes);
	return fits ? 0
		    : ocs_fail(error, -EINVAL,
			       "the chips that it may use hold no such box on as few hosts as can be");
}

static int no_room(const struct ocs_site *site, const struct ocs_slice *slice,
		   struct ocs_error *error)
{
	const struct ocs_pod *pod = &site->snapshot->pod;
	bool mesh = slice->topology == OCS_TOPOLOGY_MESH;
	uint32_t shape[OCS_AXES], free_cubes;
	int err;

	if (site->quiet)
		return -ENOSPC;
	err = mesh ? check_mesh(site, slice->shape, error)
		   : check_whole_cubes(site, slice->n_members, error);
	if (err) {
		ocs_error_prefix(error, "%s can never go there", ocs_shape_text(slice->shape).text);
		return err;
	}
	ocs_error_set(error, "no room for %s (%u chip%s", ocs_shape_text(slice->shape).text,
		      slice->n_chips, ocs_plural(slice->n_chips));
	if (!mesh)
		ocs_error_add(error, ", %u cube%s", slice->n_members, ocs_plural(slice->n_members));
	ocs_error_add(error, "): ");
	free_cubes = ocs_explain_room(site, mesh, error);
	if (!mesh && ocs_largest_shape(pod, free_cubes, shape))
		ocs_error_add(error, "\n  %s (%llu chips) would fit now",
			      ocs_shape_text(shape).text, ocs_volume(shape));
	return -ENOSPC;
}

static int place_members(const struct ocs_site *site, struct ocs_slice *slice,
			 struct ocs_error *error)
{
	const struct ocs_pod *pod = &site->snapshot->pod;
	struct ocs_torus torus;

	if (slice->topology == OCS_TOPOLOGY_MESH) {
		if (!ocs_mesh_place(site, slice->shape, NULL, slice->members))
			return no_room(site, slice, error);
		ocs_mesh_fit(pod->cube_size, slice->shape, slice->members->chips, slice->axes);
		return 0;
	}
	if (!take_cubes(site, slice->members, sizeof(*slice->members), slice->n_members))
		return no_room(site, slice, error);
	ocs_torus_fit(&torus, pod->cube_size, pod->cabled, slice->shape,
		      slice->topology == OCS_TOPOLOGY_TWISTED);
	memcpy(slice->axes, torus.axes, sizeof(slice->axes));
	return 0;
}

int ocs_place(const struct ocs_snapshot *snapshot, bool twisted, const struct ocs_limits *limits,
	      struct ocs_slice *slice, struct ocs_error *error)
{
	struct ocs_fitting fitting;
	struct ocs_site site;
	int err;

	slice->members = NULL;
	err = ocs_shape_fit(&snapshot->pod, slice->shape, twisted, &fitting, error);
	if (err)
		return err;
	slice->topology = fitting.topology;
	slice->n_chips = ocs_volume(slice->shape);
	slice->n_members = fitting.n_cubes;
	slice->members = calloc(slice->n_members, sizeof(*slice->members));
	if (!slice->members)
		return ocs_no_memory(error);

	err = ocs_site_init(&site, snapshot, limits, error);
	site.wired = fitting.wired;
	if (!err) {
		ocs_site_avoid(&site, limits);
		err = place_members(&site, slice, error);
	}
	ocs_site_release(&site);
	if (err) {
		free(slice->members);
		slice->members = NULL;
	}
	return err;
}

static bool place_moves(struct ocs_site *site, const struct ocs_slice *slice,
			struct ocs_move *moves, size_t count)
{
	if (slice->topology == OCS_TOPOLOGY_MESH) {
		site->allowed[moves->from.cube] &= ~moves->retire;
		return ocs_mesh_place(site, slice->shape, &moves->from, &moves->to);
	}
	return take_cubes(site, &moves->to, sizeof(*moves), count);
}

int ocs_place_swap(const struct ocs_snapshot *snapshot, const struct ocs_slice *slice,
		   const struct ocs_limits *limits, struct ocs_move *moves, size_t count,
		   struct ocs_error *error)
{
	bool graph = slice->topology == OCS_TOPOLOGY_GRAPH;
	bool mesh = slice->topology == OCS_TOPOLOGY_MESH;
	struct ocs_site site;
	int err;

	if (!count)
		return 0;
	err = ocs_site_init(&site, snapshot, limits, error);
	site.slice_id = slice->id;
	for (int i = 0; i < OCS_AXES && !mesh; i++)
		if (slice->shape[i] > 1)
			site.wired |= 1U << slice->axes[i];
	if (!err && site.pinned && !graph) {
		err = mesh ? check_mesh(&site, slice->shape, error)
			   : check_whole_cubes(&site, count, error);
		if (err)
			ocs_error_prefix(error, "the swap of %s cannot go there", slice->name);
	}
	if (!err) {
		ocs_site_avoid(&site, limits);
		if (graph)
			err = ocs_place_twins(&site, slice, moves, count, error);
		else if (!place_moves(&site, slice, moves, count))
			err = -ENOSPC;
		if (err && !graph && !site.quiet) {
			ocs_error_set(error, "no spare for c%u", moves->from.cube);
			if (count > 1)
				ocs_error_add(error, " and %zu more", count - 1);
			ocs_error_add(error, " of %s, which is unchanged: ", slice->name);
			ocs_explain_room(&site, mesh, error);
		}
	}
	ocs_site_release(&site);
	return err;
}
