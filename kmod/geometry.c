// SPDX-License-Identifier: GPL-2.0-only OR LGPL-2.1-or-later
#include "geometry.h"

/* The longest side: every chip of the largest pod in one ring. */
#define MAX_SIDE (2048 * 64)

/* The unchanged order comes first, so a shape is turned only if it must be. */
const __u32 ocs_axis_orders[OCS_AXIS_ORDERS][OCS_AXES] = {
	{ 0, 1, 2 }, { 0, 2, 1 }, { 1, 0, 2 }, { 1, 2, 0 }, { 2, 0, 1 }, { 2, 1, 0 },
};

/* The functions below, and ocs_volume(), take only shapes that pass this. */
bool ocs_shape_in_range(const __u32 *shape)
{
	for (int i = 0; i < OCS_AXES; i++)
		if (!shape[i] || shape[i] > MAX_SIDE)
			return false;
	return true;
}

/* Does the link of @chip in direction @dir leave the cube? */
bool ocs_is_link_end(const __u32 *cube, __u32 chip, __u32 dir)
{
	__u32 axis = OCS_DIR_AXIS(dir);
	__u32 at[OCS_AXES];

	if (chip >= ocs_volume(cube) || dir >= OCS_DIRS)
		return false;
	ocs_position(cube, chip, at);
	return at[axis] == (OCS_DIR_IS_PLUS(dir) ? cube[axis] - 1 : 0);
}

/* The chips of a box, or 0 if it sticks out of the cube. */
__u64 ocs_box(const __u32 *cube, const __u32 *origin, const __u32 *size)
{
	__u64 chips = 0;

	for (int i = 0; i < OCS_AXES; i++)
		if (origin[i] + size[i] > cube[i])
			return 0;
	for (__u32 z = 0; z < size[2]; z++)
		for (__u32 y = 0; y < size[1]; y++)
			chips |= ~0ULL >> (64 - size[0]) << (cube[0] * (y + cube[1] * z));
	return chips << ocs_index(cube, origin);
}

/* Are @chips a box of @shape, turned some way? If so, @axes says which. */
bool ocs_mesh_fit(const __u32 *cube, const __u32 *shape, __u64 chips, __u32 *axes)
{
	__u32 origin[OCS_AXES], size[OCS_AXES];

	if (!chips)
		return false;
	ocs_position(cube, __builtin_ctzll(chips), origin);
	for (int order = 0; order < OCS_AXIS_ORDERS; order++) {
		for (int i = 0; i < OCS_AXES; i++) {
			axes[i] = ocs_axis_orders[order][i];
			size[axes[i]] = shape[i];
		}
		if (ocs_box(cube, origin, size) == chips)
			return true;
	}
	return false;
}

/*
 * With k the shortest side above 1, a link that wraps a side of k also moves k
 * along each side of 2k. A switch joins only equal face positions, so that
 * move has to be whole cubes.
 */
static bool twist(struct ocs_torus *torus, const __u32 *cube, const __u32 *shape)
{
	bool has_long_side = false;
	__u32 k = MAX_SIDE;

	for (int i = 0; i < OCS_AXES; i++)
		if (shape[i] > 1 && shape[i] < k)
			k = shape[i];
	for (int i = 0; i < OCS_AXES; i++) {
		if (shape[i] == k) {
			torus->twisted |= 1U << i;
		} else if (shape[i] == 2 * k && k % cube[torus->axes[i]] == 0) {
			torus->shift[i] = k / cube[torus->axes[i]];
			has_long_side = true;
		} else if (shape[i] != 1) {
			return false;
		}
	}
	return has_long_side;
}

static enum ocs_fit fit_order(struct ocs_torus *torus, const __u32 *cube, __u32 cabled,
			      const __u32 *shape, bool twisted, const __u32 *axes)
{
	*torus = (struct ocs_torus){};
	for (int i = 0; i < OCS_AXES; i++) {
		if (shape[i] % cube[axes[i]])
			return OCS_FIT_NOT_CUBES;
		torus->axes[i] = axes[i];
		torus->grid[i] = shape[i] / cube[axes[i]];
		if (shape[i] > 1)
			torus->wired |= 1U << axes[i];
	}
	torus->n_cubes = ocs_volume(torus->grid);
	if (torus->wired & ~cabled)
		return OCS_FIT_NOT_CABLED;
	if (twisted && !twist(torus, cube, shape))
		return OCS_FIT_NOT_TWISTABLE;
	return OCS_FIT_OK;
}

/* Lay @shape on cubes that have cables on the axes in @cabled. */
enum ocs_fit ocs_torus_fit(struct ocs_torus *torus, const __u32 *cube, __u32 cabled,
			   const __u32 *shape, bool twisted)
{
	enum ocs_fit nearest = OCS_FIT_NOT_CUBES;

	for (int order = 0; order < OCS_AXIS_ORDERS; order++) {
		const __u32 *axes = ocs_axis_orders[order];
		enum ocs_fit fit = fit_order(torus, cube, cabled, shape, twisted, axes);

		if (fit == OCS_FIT_OK)
			return fit;
		if (fit > nearest)
			nearest = fit;
	}
	return nearest;
}

/* The member whose minus face meets the plus face of @member along @axis of the slice. */
__u32 ocs_torus_next(const struct ocs_torus *torus, __u32 member, __u32 axis)
{
	__u32 at[OCS_AXES];

	ocs_position(torus->grid, member, at);
	if (++at[axis] == torus->grid[axis]) {
		at[axis] = 0;
		if (torus->twisted & 1U << axis)
			for (int i = 0; i < OCS_AXES; i++)
				at[i] = (at[i] + torus->shift[i]) % torus->grid[i];
	}
	return ocs_index(torus->grid, at);
}
