/* SPDX-License-Identifier: GPL-2.0-only OR LGPL-2.1-or-later */
/* How a shape lies on cubes. Compiled into both ocs.ko and libocs. */
#ifndef _OCS_GEOMETRY_H
#define _OCS_GEOMETRY_H

#include <linux/types.h>
#ifndef __KERNEL__
#include <stdbool.h>
#endif

#define OCS_AXES 3
#define OCS_DIRS 6
#define OCS_AXIS_ORDERS 6

/* enum ocs_dir runs x+, x-, y+, y-, z+, z-. */
#define OCS_DIR_PLUS(axis) (2 * (axis))
#define OCS_DIR_MINUS(axis) (2 * (axis) + 1)
#define OCS_DIR_AXIS(dir) ((dir) / 2)
#define OCS_DIR_IS_PLUS(dir) ((dir) % 2 == 0)

/**
 * struct ocs_torus - a torus of whole cubes; arrays follow the axes of the slice
 * @axes: the axis of the cube that each axis runs along
 * @grid: its size in cubes; members fill it with x fastest
 * @shift: how far along each axis a twisted wrap lands, in cubes
 * @twisted: a bit for each axis whose wrap is twisted
 * @wired: a bit for each axis of the cube that needs cables
 * @n_cubes: the number of members
 */
struct ocs_torus {
	__u32 axes[OCS_AXES];
	__u32 grid[OCS_AXES];
	__u32 shift[OCS_AXES];
	__u32 twisted;
	__u32 wired;
	__u64 n_cubes;
};

enum ocs_fit {
	OCS_FIT_OK,
	OCS_FIT_NOT_CUBES,
	OCS_FIT_NOT_CABLED,
	OCS_FIT_NOT_TWISTABLE,
};

extern const __u32 ocs_axis_orders[OCS_AXIS_ORDERS][OCS_AXES];

static inline __u64 ocs_volume(const __u32 *size)
{
	return (__u64)size[0] * size[1] * size[2];
}

/* Chips, hosts, members and ranks are all numbered with x fastest. */
static inline __u32 ocs_index(const __u32 *size, const __u32 *at)
{
	return at[0] + size[0] * (at[1] + size[1] * at[2]);
}

static inline void ocs_position(const __u32 *size, __u32 index, __u32 *at)
{
	at[0] = index % size[0];
	at[1] = index / size[0] % size[1];
	at[2] = index / size[0] / size[1];
}

/* The mask of every chip of a cube. */
static inline __u64 ocs_all_chips(const __u32 *cube)
{
	return ~0ULL >> (64 - ocs_volume(cube));
}

bool ocs_shape_in_range(const __u32 *shape);
bool ocs_is_link_end(const __u32 *cube, __u32 chip, __u32 dir);
__u64 ocs_box(const __u32 *cube, const __u32 *origin, const __u32 *size);
bool ocs_mesh_fit(const __u32 *cube, const __u32 *shape, __u64 chips, __u32 *axes);
enum ocs_fit ocs_torus_fit(struct ocs_torus *torus, const __u32 *cube, __u32 cabled,
			   const __u32 *shape, bool twisted);
__u32 ocs_torus_next(const struct ocs_torus *torus, __u32 member, __u32 axis);

#endif
