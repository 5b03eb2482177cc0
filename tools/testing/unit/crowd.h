/* SPDX-License-Identifier: GPL-2.0-only */
/* Pods that meshes have come to and gone from, for the tests and the benchmark of defragmenting. */
#ifndef OCS_UNIT_CROWD_H
#define OCS_UNIT_CROWD_H

#include <ocs/defrag.h>
#include <ocs/ocs.h>
#include <stdio.h>

#include "place/internal.h"
#include "model/random.h"

/* Give @pod room for @count meshes. */
static inline void crowd_init(struct ocs_snapshot *pod, size_t count)
{
	pod->slices = calloc(count, sizeof(*pod->slices));
	pod->members = calloc(count, sizeof(*pod->members));
}

static inline void crowd_add(struct ocs_snapshot *pod, const uint32_t *shape,
			     struct ocs_member member)
{
	struct ocs_slice *slice = &pod->slices[pod->n_slices];

	pod->members[pod->n_slices] = member;
	*slice = (struct ocs_slice){ .id = pod->n_slices + 1,
				     .topology = OCS_TOPOLOGY_MESH,
				     .state = OCS_SLICE_STATE_ACTIVE,
				     .shape = { shape[0], shape[1], shape[2] },
				     .n_chips = ocs_volume(shape),
				     .n_members = 1,
				     .members = &pod->members[pod->n_slices] };
	snprintf(slice->name, sizeof(slice->name), "m%u", slice->id);
	ocs_copy_name(slice->pod, pod->pod.name);
	pod->cubes[member.cube].used |= member.chips;
	pod->n_members = ++pod->n_slices;
}

/* Fill each cube with the usual shapes as placement would, and keep @percent of them. */
static inline void crowd_churn(struct ocs_snapshot *pod, uint32_t percent, uint64_t *seed)
{
	static const uint32_t shapes[][OCS_AXES] = { { 1, 1, 1 }, { 1, 1, 2 }, { 2, 2, 1 },
						     { 2, 2, 1 }, { 2, 2, 2 }, { 2, 2, 2 },
						     { 2, 2, 4 }, { 2, 4, 4 } };
	struct ocs_error error;

	crowd_init(pod, pod->n_cubes * OCS_MAX_CUBE_CHIPS);
	for (uint32_t cube = 0; cube < pod->n_cubes; cube++) {
		struct ocs_member on = { cube, ocs_all_chips(pod->pod.cube_size) };
		const struct ocs_limits limits = { .on = &on, .n_on = 1 };
		uint64_t gone = 0;

		for (int i = 0; i < 12; i++) {
			struct ocs_slice slice = {};

			memcpy(slice.shape, shapes[ocs_random(seed, ARRAY_SIZE(shapes))],
			       sizeof(slice.shape));
			if (ocs_place(pod, false, &limits, &slice, &error))
				continue;
			pod->cubes[cube].used |= slice.members->chips;
			if (ocs_random(seed, 100) < percent)
				crowd_add(pod, slice.shape, *slice.members);
			else
				gone |= slice.members->chips;
			free(slice.members);
		}
		pod->cubes[cube].used &= ~gone;
	}
}

#endif
