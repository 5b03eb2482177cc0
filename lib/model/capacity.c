// SPDX-License-Identifier: LGPL-2.1-or-later
#include "capacity.h"

enum ocs_cube_kind ocs_cube_kind(const struct ocs_cube *cube)
{
	if (cube->failed)
		return OCS_CUBE_FAILED;
	if (cube->drained)
		return OCS_CUBE_DRAINED;
	if (cube->used)
		return OCS_CUBE_USED;
	return ocs_cube_is_held(cube) ? OCS_CUBE_HELD : OCS_CUBE_FREE;
}

void ocs_count_chips(const struct ocs_snapshot *snapshot, uint32_t *chips)
{
	/* What keeps the unused healthy chips of a cube from a slice of whole cubes. */
	static const enum ocs_chip_kind rest[OCS_CUBE_KINDS] = {
		[OCS_CUBE_FAILED] = OCS_CHIP_STRANDED, [OCS_CUBE_DRAINED] = OCS_CHIP_STRANDED,
		[OCS_CUBE_USED] = OCS_CHIP_FRAGMENTED, [OCS_CUBE_HELD] = OCS_CHIP_HELD,
		[OCS_CUBE_FREE] = OCS_CHIP_FREE,
	};

	for (size_t i = 0; i < snapshot->n_cubes; i++) {
		const struct ocs_cube *cube = &snapshot->cubes[i];
		uint64_t unused = ocs_all_chips(snapshot->pod.cube_size) & ~cube->used;

		chips[OCS_CHIP_USED] += ocs_popcount(cube->used);
		chips[OCS_CHIP_FAILED] += ocs_popcount(unused & cube->failed);
		chips[OCS_CHIP_DRAINED] += ocs_popcount(unused & cube->drained);
		unused &= ~(cube->failed | cube->drained);
		chips[rest[ocs_cube_kind(cube)]] += ocs_popcount(unused);
	}
}

void ocs_count_cubes(const struct ocs_snapshot *snapshot, uint32_t *cubes)
{
	for (size_t i = 0; i < snapshot->n_cubes; i++)
		cubes[ocs_cube_kind(&snapshot->cubes[i])]++;
}

const char *ocs_chip_kind_name(enum ocs_chip_kind kind)
{
	static const char *const names[OCS_CHIP_KINDS] = { "used",    "free",	  "failed",
							   "drained", "stranded", "fragmented",
							   "held" };

	return names[kind];
}

const char *ocs_cube_kind_name(enum ocs_cube_kind kind)
{
	static const char *const names[OCS_CUBE_KINDS] = { "failed", "drained", "used", "held",
							   "free" };

	return names[kind];
}

bool ocs_circuit_is_lost(const struct ocs_snapshot *snapshot, const struct ocs_circuit *circuit)
{
	/* This is also the cause of a circuit that a change has broken, until it commits. */
	if (circuit->cause != OCS_CAUSE_REFUSED || !circuit->slice)
		return circuit->cause;
	for (size_t i = 0; i < snapshot->n_slices; i++)
		if (snapshot->slices[i].transaction &&
		    !strcmp(snapshot->slices[i].name, circuit->slice))
			return false;
	return true;
}
