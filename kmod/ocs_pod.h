/* SPDX-License-Identifier: GPL-2.0-only */
/* For a driver that learns the cabling of a pod from the firmware. */
#ifndef _OCS_POD_H
#define _OCS_POD_H

#include <linux/types.h>

/**
 * struct ocs_cable_info - the fibres of one link end
 * @cube: its cube
 * @chip: the number of its chip there, counted with x fastest
 * @dir: enum ocs_dir
 * @sw: the name of the switch
 * @port: by enum ocs_side; 0 where it has no fibre
 */
struct ocs_cable_info {
	u32 cube;
	u32 chip;
	u32 dir;
	const char *sw;
	u32 port[2];
};

/**
 * struct ocs_pod_info - a pod
 * @name: its name
 * @cube_size: in chips
 * @host_size: in chips
 * @n_cubes: cubes count from 0
 * @n_cables: the length of @cables
 * @cables: in any order
 */
struct ocs_pod_info {
	const char *name;
	u32 cube_size[3];
	u32 host_size[3];
	u32 n_cubes;
	u32 n_cables;
	const struct ocs_cable_info *cables;
};

int ocs_pod_provide(const struct ocs_pod_info *info, const char **why);

#endif
