// SPDX-License-Identifier: LGPL-2.1-or-later
/* Which chips a slice keeps for its new shape, and where the rest come from. */
#include "matching.h"

/* The order in which members are kept. */
enum fitness {
	HEALTHY,
	DRAINED,
	FAILED,
	UNFIT,
};

struct resizing {
	struct ocs_site site;
	const struct ocs_limits *limits;
	const struct ocs_slice *before;
	struct ocs_slice *after;
	struct ocs_error *error;
};

static bool has_same_shape(const struct ocs_slice *one, const struct ocs_slice *other)
{
	return one->topology == other->topology && one->n_members == other->n_members &&
	       !memcmp(one->shape, other->shape, sizeof(one->shape));
}

bool ocs_same_layout(const struct ocs_slice *one, const struct ocs_slice *other)
{
	bool same = has_same_shape(one, other);

	for (uint32_t i = 0; same && i < one->n_members; i++)
		same = one->members[i].cube == other->members[i].cube &&
		       one->members[i].chips == other->members[i].chips;
	return same;
}

static enum fitness health_of(const struct ocs_cube *cube)
{
	if (cube->failed)
		return FAILED;
	return cube->drained ? DRAINED : HEALTHY;
}

/* As a member of the new torus. */
static enum fitness fitness_of(const struct ocs_site *site, const struct ocs_member *member)
{
	const struct ocs_cube *cube = &site->snapshot->cubes[member->cube];
	uint64_t all = ocs_all_chips(site->snapshot->pod.cube_size);

	if (site->allowed[member->cube] != all || site->wired & ~cube->cabled)
		return UNFIT;
	if (member->chips == all)
		return health_of(cube);
	if (ocs_site_free_chips(site, member->cube, member) != all || cube->hold & OCS_HOLD_PORT)
		return UNFIT;
	return HEALTHY;
}

static void give_roles(const struct resizing *resizing, struct ocs_lattice *old)
{
	const struct ocs_member *members = resizing->before->members;
	uint32_t counts[UNFIT + 1] = {}, room = resizing->after->n_members;
	enum ocs_role roles[UNFIT + 1] = {};

	for (uint32_t i = 0; i < old->count; i++)
		counts[fitness_of(&resizing->site, &members[i])]++;
	for (int fitness = HEALTHY; fitness < UNFIT && room; fitness++) {
		roles[fitness] = counts[fitness] <= room ? OCS_ROLE_MUST : OCS_ROLE_MAY;
		room -= MIN(room, counts[fitness]);
	}
	for (uint32_t i = 0; i < old->count; i++)
		old->nodes[i].role = roles[fitness_of(&resizing->site, &members[i])];
}

/* As if the slice were new. */
static int place_afresh(const struct resizing *resizing, struct ocs_slice *slice)
{
	return ocs_place(resizing->site.snapshot, slice->topology == OCS_TOPOLOGY_TWISTED,
			 resizing->limits, slice, resizing->error);
}

static int no_room(const struct resizing *resizing, uint32_t kept)
{
	struct ocs_slice after = *resizing->after;
	struct ocs_error *error = resizing->error;
	uint32_t shape[OCS_AXES], more = after.n_members - kept, cubes;
	int err = place_afresh(resizing, &after);

	free(after.members);
	if (err && err != -ENOSPC)
		return err;
	ocs_error_set(error, "no room for the %u new cube%s that %s needs for %s: ", more,
		      ocs_plural(more), after.name, ocs_shape_text(after.shape).text);
	cubes = kept + ocs_explain_room(&resizing->site, false, error);
	if (cubes > resizing->before->n_members &&
	    ocs_largest_shape(&resizing->site.snapshot->pod, cubes, shape))
		ocs_error_add(error, "\n  %s (%llu chips) would fit now",
			      ocs_shape_text(shape).text, ocs_volume(shape));
	return -ENOSPC;
}

static int arrange(const struct resizing *resizing, struct ocs_matching *matching, bool *exact)
{
	struct ocs_slice *after = resizing->after;
	size_t n_new = after->n_members - matching->size, taken = 0;
	struct ocs_move *spares = calloc(n_new + 1, sizeof(*spares));
	const struct ocs_snapshot *snapshot = resizing->site.snapshot;
	int err;

	if (!spares)
		return ocs_no_memory(resizing->error);
	if (ocs_place_swap(snapshot, after, resizing->limits, spares, n_new, resizing->error))
		err = no_room(resizing, matching->size);
	else
		err = ocs_matching_guess(matching, resizing->error);
	*exact = !err && (ocs_matching_search(matching) || ocs_keeps_most_circuits(matching));
	for (uint32_t i = 0; i < after->n_members && !err; i++) {
		uint32_t member = matching->new.nodes[i].best;

		after->members[i].cube = member == OCS_NONE
						 ? spares[taken++].to.cube
						 : resizing->before->members[member].cube;
		after->members[i].chips = ocs_all_chips(snapshot->pod.cube_size);
	}
	free(spares);
	return err;
}

static int resize_to_torus(const struct resizing *resizing, bool *exact)
{
	struct ocs_matching matching;
	int err = ocs_matching_init(&matching, &resizing->site.snapshot->pod, resizing->before,
				    resizing->after, resizing->error);

	if (!err) {
		memcpy(resizing->after->axes, matching.new.torus.axes,
		       sizeof(resizing->after->axes));
		give_roles(resizing, &matching.old);
		ocs_matching_bound(&matching);
		err = arrange(resizing, &matching, exact);
	}
	ocs_matching_release(&matching);
	return err;
}

/* Higher is better: a healthy cube, then the chips that stay, then their coordinates. */
static uint32_t merit_of(const struct resizing *resizing, const struct ocs_member *member,
			 uint64_t box)
{
	const struct ocs_snapshot *snapshot = resizing->site.snapshot;
	uint32_t axes[OCS_AXES];

	ocs_mesh_fit(snapshot->pod.cube_size, resizing->after->shape, box, axes);
	return (UNFIT - health_of(&snapshot->cubes[member->cube])) << 16 |
	       ocs_popcount(box & member->chips) << 8 |
	       (ocs_lowest(box) == ocs_lowest(member->chips)) << 1 |
	       !memcmp(axes, resizing->before->axes, sizeof(axes));
}

static int resize_to_mesh(const struct resizing *resizing)
{
	const struct ocs_pod *pod = &resizing->site.snapshot->pod;
	const struct ocs_slice *before = resizing->before;
	struct ocs_slice *after = resizing->after;
	uint64_t boxes[OCS_MAX_BOXES];
	size_t count = ocs_mesh_boxes(pod, after->shape, boxes);
	uint32_t best = 0;

	for (const struct ocs_member *m = before->members; m < before->members + before->n_members;
	     m++) {
		uint64_t room = ocs_site_free_chips(&resizing->site, m->cube, m);

		for (size_t i = 0; i < count; i++) {
			uint32_t merit = boxes[i] & ~room ? 0 : merit_of(resizing, m, boxes[i]);

			if (merit > best)
				*after->members = (struct ocs_member){ m->cube, boxes[i] };
			best = MAX(best, merit);
		}
	}
	if (!best) {
		free(after->members);
		return place_afresh(resizing, after);
	}
	ocs_mesh_fit(pod->cube_size, after->shape, after->members->chips, after->axes);
	return 0;
}

static bool is_so_already(const struct resizing *resizing)
{
	const struct ocs_slice *before = resizing->before;

	for (uint32_t i = 0; i < before->n_members; i++)
		if (before->members[i].chips & ~resizing->site.allowed[before->members[i].cube])
			return false;
	return has_same_shape(before, resizing->after);
}

static int choose_members(struct resizing *resizing, bool *exact)
{
	struct ocs_slice *after = resizing->after;

	after->members = calloc(after->n_members, sizeof(*after->members));
	if (!after->members)
		return ocs_no_memory(resizing->error);
	if (is_so_already(resizing)) {
		memcpy(after->members, resizing->before->members,
		       after->n_members * sizeof(*after->members));
		return 0;
	}
	if (after->topology == OCS_TOPOLOGY_MESH)
		return resize_to_mesh(resizing);
	return resize_to_torus(resizing, exact);
}

int ocs_place_resize(const struct ocs_snapshot *snapshot, const struct ocs_slice *before,
		     const uint32_t *shape, bool twisted, const struct ocs_limits *limits,
		     struct ocs_resize *resize, struct ocs_error *error)
{
	struct ocs_slice *after = &resize->slice;
	struct resizing resizing = { .limits = limits,
				     .before = before,
				     .after = after,
				     .error = error };
	struct ocs_fitting fitting;
	int err;

	*resize = (struct ocs_resize){ *before, true };
	after->members = NULL;
	if (before->topology == OCS_TOPOLOGY_GRAPH)
		return ocs_fail(error, -EINVAL,
				"%s is a graph, and only a torus or a mesh can be resized\n"
				"  delete it and create it again",
				before->name);
	err = ocs_shape_fit(&snapshot->pod, shape, twisted, &fitting, error);
	if (err)
		return err;
	memcpy(after->shape, shape, sizeof(after->shape));
	after->topology = fitting.topology;
	after->n_chips = ocs_volume(shape);
	after->n_members = fitting.n_cubes;

	err = ocs_site_init(&resizing.site, snapshot, limits, error);
	resizing.site.slice_id = before->id;
	resizing.site.wired = fitting.wired;
	if (!err) {
		ocs_site_avoid(&resizing.site, limits);
		err = choose_members(&resizing, &resize->exact);
	}
	ocs_site_release(&resizing.site);
	if (err) {
		free(after->members);
		after->members = NULL;
	}
	return err;
}
