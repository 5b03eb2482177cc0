/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _OCS_CABLING_H
#define _OCS_CABLING_H

#include "core.h"

/**
 * struct ocs_load - the pod as it will be, built beside the pod as it is
 * @pod: the pod, which has no cubes yet if it is new
 * @extack: for refusals
 * @n_cubes: the length of @cubes; 0 to delete the pod
 * @cubes: the cubes that stay, then the new ones
 * @cables: by cube, then link end; as long as the larger of the two pods needs
 * @sources: the attribute that gave each cable, or NULL for one that stays
 * @hosts: like the hosts of @pod
 * @labels: like its labels
 */
struct ocs_load {
	struct ocs_pod *pod;
	struct netlink_ext_ack *extack;
	u32 n_cubes;
	struct ocs_cube **cubes;
	struct ocs_cable *cables;
	const struct nlattr **sources;
	char **hosts;
	struct ocs_labels *labels;
};

int ocs_cabling_check(struct ocs_load *load);

#endif
