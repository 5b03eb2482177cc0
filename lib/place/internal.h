/* SPDX-License-Identifier: LGPL-2.1-or-later */
#ifndef OCS_PLACE_INTERNAL_H
#define OCS_PLACE_INTERNAL_H

#include <ocs/place.h>

#include "shape/internal.h"

/* What keeps a whole cube from a placement, most telling first. */
enum ocs_obstacle {
	OCS_OBSTACLE_NONE,
	OCS_OBSTACLE_USED,
	OCS_OBSTACLE_FAILED,
	OCS_OBSTACLE_DRAINED,
	OCS_OBSTACLE_CIRCUIT,
	OCS_OBSTACLE_TIED,
	OCS_OBSTACLE_PORT,
	OCS_OBSTACLE_UNCABLED,
	OCS_OBSTACLE_AVOIDED,
	OCS_N_OBSTACLES,
};

/**
 * struct ocs_site - the cubes that one placement may choose from
 * @snapshot: the pod
 * @slice_id: the slice that is being swapped, or 0
 * @wired: the axes on which a whole cube needs cables
 * @allowed: for each cube of the pod, the chips that the limits allow
 * @order: the cubes to try, in turn
 * @count: the length of @order
 * @pinned: the limits chose @order
 * @quiet: as in the limits
 */
struct ocs_site {
	const struct ocs_snapshot *snapshot;
	uint32_t slice_id;
	uint32_t wired;
	uint64_t *allowed;
	uint32_t *order;
	size_t count;
	bool pinned;
	bool quiet;
};

/* The order in which a slice of less than whole cubes takes them. */
enum ocs_wear {
	OCS_WEAR_DAMAGED,
	OCS_WEAR_SPLIT,
	OCS_WEAR_WHOLE,
	OCS_WEAR_LEFTOVER,
};

/* Reads only where @limits allow it to go. Release @site even after a failure. */
int ocs_site_init(struct ocs_site *site, const struct ocs_snapshot *snapshot,
		  const struct ocs_limits *limits, struct ocs_error *error);
void ocs_site_avoid(struct ocs_site *site, const struct ocs_limits *limits);
void ocs_site_release(struct ocs_site *site);
enum ocs_wear ocs_cube_wear(const struct ocs_cube *cube);
enum ocs_obstacle ocs_site_obstacle(const struct ocs_site *site, uint32_t cube);
/* The chips of @cube that a mesh may have, counting those of @own as unused. */
uint64_t ocs_site_free_chips(const struct ocs_site *site, uint32_t cube,
			     const struct ocs_member *own);

/* Every origin in every orientation. */
#define OCS_MAX_BOXES (OCS_MAX_CUBE_CHIPS * OCS_AXIS_ORDERS)

/* Every box of a cube that a mesh may take, at most %OCS_MAX_BOXES. Returns how many. */
size_t ocs_mesh_boxes(const struct ocs_pod *pod, const uint32_t *shape, uint64_t *chips);
/* Find the best box for a mesh. @own is where it is now, or NULL. */
bool ocs_mesh_place(const struct ocs_site *site, const uint32_t *shape,
		    const struct ocs_member *own, struct ocs_member *member);

/* ocs_place_swap() for a graph. */
int ocs_place_twins(const struct ocs_site *site, const struct ocs_slice *slice,
		    struct ocs_move *moves, size_t count, struct ocs_error *error);

/* Add how many cubes are free, and where the others went. Returns that number. */
uint32_t ocs_explain_room(const struct ocs_site *site, bool for_mesh, struct ocs_error *error);
/* Add only the lines on the cubes that are not free. */
void ocs_explain_obstacles(const struct ocs_site *site, struct ocs_error *error);

#endif
