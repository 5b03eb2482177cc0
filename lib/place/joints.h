/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How hosts can be joined: by the copper of their cube, and by link ends that are in order. */
#ifndef OCS_PLACE_JOINTS_H
#define OCS_PLACE_JOINTS_H

#include "internal.h"
#include "model/portmap.h"

/*
 * Link ends are of one kind if they can join the same others. With circulators,
 * each face of a plane is a kind. On duplex fibre, each switch is one.
 */
#define OCS_PLANE_KINDS (OCS_DIRS * OCS_MAX_CUBE_CHIPS)
#define OCS_KINDS (OCS_PLANE_KINDS + OCS_MAX_SWITCHES)

/**
 * struct ocs_joints - the geometry and the health of the links of a pod
 * @snapshot: the pod
 * @host: for each chip of a cube, the chips of its host
 * @inner: for each axis, the chips that have copper in its plus direction
 * @stride: how chip numbers grow along each axis
 * @span: how they grow from its minus face to its plus face
 * @down: the switches that are not up
 * @bad: for each cube and direction, the chips whose port is out of order; NULL if not known
 */
struct ocs_joints {
	const struct ocs_snapshot *snapshot;
	uint64_t host[OCS_MAX_CUBE_CHIPS];
	uint64_t inner[OCS_AXES];
	uint32_t stride[OCS_AXES];
	uint32_t span[OCS_AXES];
	bool down[OCS_MAX_SWITCHES];
	uint64_t (*bad)[OCS_DIRS];
};

/**
 * struct ocs_cables - the cables of one cube
 * @first: the first
 * @end: just past the last
 */
struct ocs_cables {
	const struct ocs_cable *first;
	const struct ocs_cable *end;
};

int ocs_joints_init(struct ocs_joints *joints, const struct ocs_snapshot *snapshot,
		    struct ocs_error *error);
void ocs_joints_release(struct ocs_joints *joints);
struct ocs_cables ocs_cables_of(const struct ocs_snapshot *snapshot, uint32_t cube);
/* The chips of @cube on hosts that a graph may take. It has @own there already. */
uint64_t ocs_free_hosts(const struct ocs_joints *joints, const struct ocs_site *site, uint32_t cube,
			uint64_t own);
enum ocs_wear ocs_graph_wear(const struct ocs_cube *cube);

/* Is @cable in order, and on one of @chips? */
static inline bool ocs_is_joint(const struct ocs_joints *joints, const struct ocs_cable *cable,
				uint64_t chips)
{
	if (joints->bad)
		chips &= ~joints->bad[cable->end.cube][cable->end.dir];
	return chips >> cable->end.chip & 1 && !joints->down[cable->switch_id];
}

static inline const struct ocs_cable *ocs_next_joint(const struct ocs_joints *joints,
						     const struct ocs_cable *cable,
						     const struct ocs_cable *end, uint64_t chips)
{
	while (cable < end && !ocs_is_joint(joints, cable, chips))
		cable++;
	return cable;
}

#define ocs_for_each_joint(it, joints, cables, chips) \
	for (const struct ocs_cable *(it) = (cables).first; \
	     ((it) = ocs_next_joint(joints, it, (cables).end, chips)) < (cables).end; (it)++)

static inline uint32_t ocs_kind_of(const struct ocs_joints *joints, const struct ocs_cable *cable)
{
	uint32_t axis = OCS_DIR_AXIS(cable->end.dir), chip = cable->end.chip;

	if (ocs_cable_is_duplex(cable))
		return OCS_PLANE_KINDS + cable->switch_id;
	if (OCS_DIR_IS_PLUS(cable->end.dir))
		chip -= joints->span[axis];
	return chip * OCS_DIRS + cable->end.dir;
}

/* The kind that ends of @kind can join. */
static inline uint32_t ocs_mate(uint32_t kind)
{
	return kind < OCS_PLANE_KINDS ? kind ^ 1 : kind;
}

/* The chips that copper in direction @dir leads to from @chips. */
static inline uint64_t ocs_copper(const struct ocs_joints *joints, uint64_t chips, uint32_t dir)
{
	uint32_t axis = OCS_DIR_AXIS(dir);

	if (!joints->inner[axis])
		return 0;
	if (OCS_DIR_IS_PLUS(dir))
		return (chips & joints->inner[axis]) << joints->stride[axis];
	return chips >> joints->stride[axis] & joints->inner[axis];
}

/**
 * struct ocs_sparing - a graph that is taking spare hosts
 * @site: where they may be
 * @joints: how they can be joined
 * @slice: the graph as it was
 * @had: its chips in each cube, as it was
 * @has: those that stay, and the spares so far
 * @loose: how many of their link ends of each kind have no link
 */
struct ocs_sparing {
	struct ocs_site site;
	struct ocs_joints joints;
	const struct ocs_slice *slice;
	uint64_t *had;
	uint64_t *has;
	int32_t loose[OCS_KINDS];
};

/* spare.c. Release @sparing even after a failure. */
int ocs_sparing_init(struct ocs_sparing *sparing, const struct ocs_snapshot *snapshot,
		     const struct ocs_slice *slice, const struct ocs_limits *limits,
		     struct ocs_error *error);
void ocs_sparing_release(struct ocs_sparing *sparing);
/* Start over, with the hosts that @moves come from gone. The caller then counts the loose ends. */
void ocs_sparing_begin(struct ocs_sparing *sparing, const struct ocs_move *moves, size_t count);
int ocs_sparing_choose(struct ocs_sparing *sparing, struct ocs_move *moves, size_t count,
		       struct ocs_error *error);

#endif
