// SPDX-License-Identifier: LGPL-2.1-or-later
/* Choosing spare hosts for a graph, such that none of its other circuits has to move. */
#include "joints.h"

int ocs_sparing_init(struct ocs_sparing *sparing, const struct ocs_snapshot *snapshot,
		     const struct ocs_slice *slice, const struct ocs_limits *limits,
		     struct ocs_error *error)
{
	int err;

	*sparing = (struct ocs_sparing){ .slice = slice };
	err = ocs_site_init(&sparing->site, snapshot, limits, error);
	if (!err)
		err = ocs_joints_init(&sparing->joints, snapshot, error);
	if (err)
		return err;
	ocs_site_avoid(&sparing->site, limits);
	sparing->site.slice_id = slice->id;
	sparing->had = calloc(2 * snapshot->n_cubes, sizeof(*sparing->had));
	if (!sparing->had)
		return ocs_no_memory(error);
	sparing->has = sparing->had + snapshot->n_cubes;
	for (uint32_t i = 0; i < slice->n_members; i++)
		sparing->had[slice->members[i].cube] = slice->members[i].chips;
	return 0;
}

void ocs_sparing_release(struct ocs_sparing *sparing)
{
	ocs_site_release(&sparing->site);
	ocs_joints_release(&sparing->joints);
	free(sparing->had);
}

static void count_ends(const struct ocs_joints *joints, struct ocs_member member, int32_t *counts)
{
	struct ocs_cables cables = ocs_cables_of(joints->snapshot, member.cube);

	ocs_for_each_joint(cable, joints, cables, member.chips)
		counts[ocs_kind_of(joints, cable)]++;
}

void ocs_sparing_begin(struct ocs_sparing *sparing, const struct ocs_move *moves, size_t count)
{
	memcpy(sparing->has, sparing->had, sparing->site.snapshot->n_cubes * sizeof(*sparing->has));
	memset(sparing->loose, 0, sizeof(sparing->loose));
	for (size_t i = 0; i < count; i++)
		sparing->has[moves[i].from.cube] &= ~moves[i].from.chips;
}

/* The circuits that each host of @chips could have, by its lowest chip. */
static void count_circuits(struct ocs_sparing *sparing, uint32_t cube, uint64_t chips,
			   uint32_t *counts)
{
	const struct ocs_joints *joints = &sparing->joints;
	struct ocs_cables cables = ocs_cables_of(joints->snapshot, cube);

	ocs_for_each_joint(cable, joints, cables, chips) {
		uint32_t kind = ocs_kind_of(joints, cable);
		uint32_t *count = &counts[ocs_lowest(joints->host[cable->end.chip])];

		/* In a plane a host has one end of a kind. On duplex fibre its ends compete. */
		*count += sparing->loose[ocs_mate(kind)] >
			  (kind < OCS_PLANE_KINDS ? 0 : (int)*count);
	}
}

/* Higher is better. A host with fewer links than chips holds back every all-to-all. */
static uint32_t merit_of(enum ocs_wear wear, uint32_t links, uint32_t chips)
{
	return (links >= chips) << 24 | (OCS_WEAR_LEFTOVER - MAX(wear, OCS_WEAR_SPLIT)) << 16 |
	       links << 2 | (OCS_WEAR_LEFTOVER - wear);
}

static bool find_spare(struct ocs_sparing *sparing, bool alone, struct ocs_member *spare)
{
	const struct ocs_joints *joints = &sparing->joints;
	const struct ocs_site *site = &sparing->site;
	uint32_t size = ocs_popcount(*joints->host), best = 0;

	spare->chips = 0;
	for (size_t i = 0; i < site->count; i++) {
		uint32_t cube = site->order[i], counts[OCS_MAX_CUBE_CHIPS] = {};
		enum ocs_wear wear = ocs_graph_wear(&site->snapshot->cubes[cube]);
		uint64_t has = sparing->has[cube];
		uint64_t chips = ocs_free_hosts(joints, site, cube, sparing->had[cube] | has);

		if (has && wear == OCS_WEAR_WHOLE)
			wear = OCS_WEAR_SPLIT;
		if (!chips || best >= merit_of(wear, OCS_DIRS * size, size))
			continue;
		count_circuits(sparing, cube, chips, counts);
		for (; chips; chips &= ~joints->host[ocs_lowest(chips)]) {
			uint64_t host = joints->host[ocs_lowest(chips)];
			uint32_t links = counts[ocs_lowest(chips)], merit;

			for (uint32_t dir = 0; has && dir < OCS_DIRS; dir++)
				links += ocs_popcount(ocs_copper(joints, host, dir) & has);
			merit = merit_of(wear, links, size) + 1;
			if ((links || alone) && merit > best) {
				best = merit;
				*spare = (struct ocs_member){ cube, host };
			}
		}
	}
	return spare->chips;
}

static void take_spare(struct ocs_sparing *sparing, struct ocs_member spare)
{
	const struct ocs_joints *joints = &sparing->joints;
	struct ocs_cables cables = ocs_cables_of(joints->snapshot, spare.cube);

	sparing->has[spare.cube] |= spare.chips;
	ocs_for_each_joint(cable, joints, cables, spare.chips) {
		uint32_t kind = ocs_kind_of(joints, cable);

		/* On duplex fibre the spares may form a chain, so their ends stay on offer. */
		if (kind < OCS_PLANE_KINDS && sparing->loose[ocs_mate(kind)] > 0)
			sparing->loose[ocs_mate(kind)]--;
		else
			sparing->loose[kind]++;
	}
}

static int no_spare(const struct ocs_sparing *sparing, const struct ocs_move *move,
		    struct ocs_error *error)
{
	const struct ocs_site *site = &sparing->site;
	const struct ocs_pod *pod = &site->snapshot->pod;
	uint32_t hosts = 0;

	for (size_t i = 0; i < site->count; i++) {
		struct ocs_member rest = { .cube = site->order[i] };

		rest.chips = ocs_free_hosts(&sparing->joints, site, rest.cube,
					    sparing->had[rest.cube] | sparing->has[rest.cube]);
		hosts += ocs_count_hosts(pod, &rest, 1);
	}
	ocs_error_set(error, "no spare for %s of %s, which is unchanged: ",
		      ocs_host_text(site->snapshot, move->from.cube,
				    ocs_host_of(pod, ocs_lowest(move->from.chips)))
			      .text,
		      sparing->slice->name);
	if (hosts)
		ocs_error_add(error, "no copper or loose link end reaches the %u free host%s",
			      hosts, ocs_plural(hosts));
	else
		ocs_error_add(error, "no healthy host is left");
	ocs_error_add(error, "; of the cubes");
	ocs_explain_obstacles(site, error);
	return -ENOSPC;
}

int ocs_sparing_choose(struct ocs_sparing *sparing, struct ocs_move *moves, size_t count,
		       struct ocs_error *error)
{
	bool none_stays = true;

	for (uint32_t i = 0; i < sparing->slice->n_members; i++)
		none_stays &= !sparing->has[sparing->slice->members[i].cube];
	for (size_t i = 0; i < count; i++) {
		if (!find_spare(sparing, none_stays && !i, &moves[i].to))
			return sparing->site.quiet ? -ENOSPC : no_spare(sparing, &moves[i], error);
		take_spare(sparing, moves[i].to);
	}
	return 0;
}

/* In a graph with every link that it can have, only the surplus of a kind is loose. */
static void assume_full_wiring(struct ocs_sparing *sparing, const struct ocs_move *moves,
			       size_t count)
{
	int32_t *loose = sparing->loose, leaving[OCS_KINDS] = {};
	const struct ocs_slice *slice = sparing->slice;

	for (uint32_t i = 0; i < slice->n_members; i++) {
		uint32_t cube = slice->members[i].cube;

		count_ends(&sparing->joints, (struct ocs_member){ cube, sparing->has[cube] },
			   sparing->loose);
	}
	for (size_t i = 0; i < count; i++)
		count_ends(&sparing->joints, moves[i].from, leaving);
	for (uint32_t kind = 0; kind < OCS_PLANE_KINDS; kind += 2) {
		int32_t links = MIN(loose[kind], loose[kind + 1]);

		loose[kind] -= links;
		loose[kind + 1] -= links;
	}
	for (uint32_t kind = OCS_PLANE_KINDS; kind < OCS_KINDS; kind++)
		loose[kind] = MIN(loose[kind], leaving[kind]);
}

int ocs_place_spares(const struct ocs_snapshot *snapshot, const struct ocs_slice *slice,
		     const struct ocs_limits *limits, struct ocs_move *moves, size_t count,
		     struct ocs_error *error)
{
	struct ocs_sparing sparing;
	int err = ocs_sparing_init(&sparing, snapshot, slice, limits, error);

	if (!err) {
		ocs_sparing_begin(&sparing, moves, count);
		assume_full_wiring(&sparing, moves, count);
		err = ocs_sparing_choose(&sparing, moves, count, error);
	}
	ocs_sparing_release(&sparing);
	return err;
}
