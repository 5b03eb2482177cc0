// SPDX-License-Identifier: LGPL-2.1-or-later
/* A graph may use any link ends, and the spare for a member needs a cable on each that it uses. */
#include "internal.h"

int ocs_stand_ins_init(struct ocs_stand_ins *stand_ins, const struct ocs_snapshot *snapshot,
		       const struct ocs_slice *slice, struct ocs_error *error)
{
	struct ocs_link *links;
	size_t count;
	int err;

	*stand_ins = (struct ocs_stand_ins){ calloc(snapshot->n_cubes, sizeof(*stand_ins->used)),
					     calloc(snapshot->n_cubes, sizeof(*stand_ins->cabled)),
					     0 };
	if (!stand_ins->used || !stand_ins->cabled)
		return ocs_no_memory(error);
	err = ocs_slice_links(snapshot, slice, &links, &count, error);
	if (err)
		return err;
	for (size_t i = 0; i < 2 * count; i++) {
		struct ocs_end end = i % 2 ? links[i / 2].peer : links[i / 2].end;

		if (end.cube < snapshot->n_cubes &&
		    ocs_is_link_end(snapshot->pod.cube_size, end.chip, end.dir))
			stand_ins->used[end.cube][end.dir] |= BIT64(end.chip);
	}
	for (const struct ocs_cable *c = snapshot->cables;
	     c < snapshot->cables + snapshot->n_cables; c++)
		if (c->end.cube < snapshot->n_cubes)
			stand_ins->cabled[c->end.cube][c->end.dir] |= BIT64(c->end.chip);
	free(links);
	return 0;
}

void ocs_stand_ins_release(struct ocs_stand_ins *stand_ins)
{
	free(stand_ins->used);
	free(stand_ins->cabled);
}

bool ocs_stand_in_lacks_cables(const struct ocs_stand_ins *stand_ins, uint32_t cube)
{
	for (int dir = 0; stand_ins->used && dir < OCS_DIRS; dir++)
		if (stand_ins->used[stand_ins->leaving][dir] & ~stand_ins->cabled[cube][dir])
			return true;
	return false;
}
