// SPDX-License-Identifier: LGPL-2.1-or-later
/* What a swap means for the hosts of a job. */
#include "internal.h"

/* The chips of @member in an order that depends only on their place in the slice. */
static size_t chips_in_order(const struct ocs_pod *pod, const struct ocs_slice *slice,
			     const struct ocs_member *member, uint32_t *chips)
{
	uint32_t axes[OCS_AXES], at[OCS_AXES], turned[OCS_AXES];
	size_t count = 0;

	for (uint64_t left = member->chips; left; left &= left - 1)
		chips[count++] = ocs_lowest(left);
	if (slice->topology != OCS_TOPOLOGY_MESH ||
	    !ocs_mesh_fit(pod->cube_size, slice->shape, member->chips, axes))
		return count;
	for (size_t rank = 0; rank < count; rank++) {
		ocs_position(slice->shape, rank, at);
		for (int i = 0; i < OCS_AXES; i++)
			turned[axes[i]] = at[i];
		chips[rank] = ocs_lowest(member->chips) + ocs_index(pod->cube_size, turned);
	}
	return count;
}

size_t ocs_move_hosts(const struct ocs_pod *pod, const struct ocs_slice *slice,
		      const struct ocs_move *move, uint32_t pairs[][2])
{
	uint32_t from[OCS_MAX_CUBE_CHIPS] = {}, to[OCS_MAX_CUBE_CHIPS] = {};
	size_t n_chips = chips_in_order(pod, slice, &move->from, from), count = 0;
	uint64_t seen[OCS_MAX_CUBE_CHIPS] = {};

	chips_in_order(pod, slice, &move->to, to);
	for (size_t i = 0; i < n_chips; i++) {
		uint32_t old = ocs_host_of(pod, from[i]), new = ocs_host_of(pod, to[i]);

		if (seen[old] & BIT64(new) || (move->from.cube == move->to.cube && old == new))
			continue;
		seen[old] |= BIT64(new);
		pairs[count][0] = old;
		pairs[count++][1] = new;
	}
	return count;
}

static struct ocs_member *member_in(struct ocs_member *members, size_t count, uint32_t cube)
{
	for (size_t i = 0; i < count; i++)
		if (members[i].cube == cube)
			return &members[i];
	return NULL;
}

struct ocs_member *ocs_move_members(const struct ocs_slice *slice, const struct ocs_move *moves,
				    size_t count, uint32_t *n_members)
{
	struct ocs_member *members = calloc(slice->n_members + count, sizeof(*members));
	size_t n = slice->n_members;

	if (!members)
		return NULL;
	memcpy(members, slice->members, n * sizeof(*members));
	for (const struct ocs_move *move = moves; move < moves + count; move++) {
		struct ocs_member *from = member_in(members, n, move->from.cube);
		struct ocs_member *to = member_in(members, n, move->to.cube);

		if (!from)
			continue;
		from->chips &= ~move->from.chips;
		if (to) {
			to->chips |= move->to.chips;
			continue;
		}
		memmove(from + 1, from, (members + n++ - from) * sizeof(*from));
		from[1] = move->to;
	}
	*n_members = 0;
	for (size_t i = 0; i < n; i++)
		if (members[i].chips)
			members[(*n_members)++] = members[i];
	return members;
}

bool ocs_slice_is_designed(const struct ocs_slice *slice)
{
	return slice->topology == OCS_TOPOLOGY_GRAPH && slice->digest >> 32 == OCS_DESIGNED_TAG;
}
