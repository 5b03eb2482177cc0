/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a pod has to give, and what it has lost. */
#ifndef OCS_CAPACITY_H
#define OCS_CAPACITY_H

#include "util.h"

/* Each chip is of one kind; Documentation/ocsd.rst has their meanings. */
enum ocs_chip_kind {
	OCS_CHIP_USED,
	OCS_CHIP_FREE,
	OCS_CHIP_FAILED,
	OCS_CHIP_DRAINED,
	OCS_CHIP_STRANDED,
	OCS_CHIP_FRAGMENTED,
	OCS_CHIP_HELD,
	OCS_CHIP_KINDS,
};

/* A cube is of the first kind that fits. */
enum ocs_cube_kind {
	OCS_CUBE_FAILED,
	OCS_CUBE_DRAINED,
	OCS_CUBE_USED,
	OCS_CUBE_HELD,
	OCS_CUBE_FREE,
	OCS_CUBE_KINDS,
};

/* A leftover circuit alone keeps no cube from use. */
static inline bool ocs_cube_is_held(const struct ocs_cube *cube)
{
	return cube->hold & ~OCS_HOLD_LEFTOVER;
}

enum ocs_cube_kind ocs_cube_kind(const struct ocs_cube *cube);
/* Each adds to a count for every kind. */
void ocs_count_chips(const struct ocs_snapshot *snapshot, uint32_t *chips);
void ocs_count_cubes(const struct ocs_snapshot *snapshot, uint32_t *cubes);
const char *ocs_chip_kind_name(enum ocs_chip_kind kind);
const char *ocs_cube_kind_name(enum ocs_cube_kind kind);
/* A wanted circuit has a fault, and is not merely being moved. The snapshot needs its slices. */
bool ocs_circuit_is_lost(const struct ocs_snapshot *snapshot, const struct ocs_circuit *circuit);

#endif
