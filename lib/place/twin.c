// SPDX-License-Identifier: LGPL-2.1-or-later
/* Swapping members of a graph whose links must stay: each takes the same chips of another cube. */
#include "joints.h"

struct twinning {
	const struct ocs_site *site;
	struct ocs_joints joints;
	/* For each cube and direction, the chips at which the slice has a circuit. */
	uint64_t (*linked)[OCS_DIRS];
	/* The cubes that the slice has, or is about to. */
	bool *taken;
};

static void note_end(struct twinning *twinning, struct ocs_end end)
{
	if (ocs_is_link_end(twinning->site->snapshot->pod.cube_size, end.chip, end.dir))
		twinning->linked[end.cube][end.dir] |= BIT64(end.chip);
}

static int note_links(struct twinning *twinning, const struct ocs_slice *slice,
		      struct ocs_error *error)
{
	struct ocs_link *links;
	size_t count;
	int err = ocs_slice_links(twinning->site->snapshot, slice, &links, &count, error);

	for (size_t i = 0; !err && i < count; i++) {
		note_end(twinning, links[i].end);
		note_end(twinning, links[i].peer);
	}
	for (uint32_t i = 0; i < slice->n_members; i++)
		twinning->taken[slice->members[i].cube] = true;
	free(links);
	return err;
}

/* A switch that is down is the same obstacle for every cube, and the kernel names it. */
static bool can_stand_in(const struct twinning *twinning, uint32_t cube, struct ocs_member old)
{
	const struct ocs_joints *joints = &twinning->joints;
	struct ocs_cables cables = ocs_cables_of(joints->snapshot, cube);
	uint64_t lacking[OCS_DIRS], any = 0;

	if (twinning->taken[cube] || old.chips & ~ocs_free_hosts(joints, twinning->site, cube, 0))
		return false;
	memcpy(lacking, twinning->linked[old.cube], sizeof(lacking));
	for (const struct ocs_cable *cable = cables.first; cable < cables.end; cable++)
		if (joints->down[cable->switch_id] || ocs_is_joint(joints, cable, UINT64_MAX))
			lacking[cable->end.dir] &= ~BIT64(cable->end.chip);
	for (int dir = 0; dir < OCS_DIRS; dir++)
		any |= lacking[dir];
	return !any;
}

static bool find_twin(struct twinning *twinning, struct ocs_move *move)
{
	const struct ocs_site *site = twinning->site;
	uint32_t best = OCS_NONE;

	for (size_t i = 0; i < site->count; i++) {
		uint32_t cube = site->order[i];
		uint32_t wear = site->pinned ? 0 : ocs_graph_wear(&site->snapshot->cubes[cube]);

		if (wear < best && can_stand_in(twinning, cube, move->from)) {
			best = wear;
			move->to = (struct ocs_member){ cube, move->from.chips };
		}
	}
	if (best != OCS_NONE)
		twinning->taken[move->to.cube] = true;
	return best != OCS_NONE;
}

int ocs_place_twins(const struct ocs_site *site, const struct ocs_slice *slice,
		    struct ocs_move *moves, size_t count, struct ocs_error *error)
{
	struct twinning twinning = { .site = site };
	int err = ocs_joints_init(&twinning.joints, site->snapshot, error);

	twinning.linked = calloc(site->snapshot->n_cubes, sizeof(*twinning.linked));
	twinning.taken = calloc(site->snapshot->n_cubes, sizeof(*twinning.taken));
	if (!twinning.linked || !twinning.taken)
		err = ocs_no_memory(error);
	err = err ?: note_links(&twinning, slice, error);
	for (size_t i = 0; !err && i < count; i++) {
		if (find_twin(&twinning, &moves[i]))
			continue;
		err = ocs_fail(error, -ENOSPC,
			       "no spare for c%u of %s, which is unchanged: no other cube has the same chips free, with the same cables",
			       moves[i].from.cube, slice->name);
		ocs_explain_obstacles(site, error);
	}
	ocs_joints_release(&twinning.joints);
	free(twinning.linked);
	free(twinning.taken);
	return err;
}
