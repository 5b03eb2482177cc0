/* SPDX-License-Identifier: GPL-2.0-only */
/* Pods with slices and faults, as the kernel would report them, to draw. */
#ifndef OCS_UNIT_SCENE_H
#define OCS_UNIT_SCENE_H

#include "model/portmap.h"
#include "support.h"

/* The slices keep their own members, so a scene ends with scene_free(). */
static inline struct ocs_slice *scene_add(struct ocs_snapshot *pod, const char *name,
					  const char *shape)
{
	struct ocs_slice *slice = OCS_PUSH(pod->slices, pod->n_slices);
	const char *kept = ocs_snapshot_keep(pod, name);

	*slice = take_room(pod, shape);
	slice->state = OCS_SLICE_STATE_ACTIVE;
	ocs_copy_name(slice->name, name);
	ocs_copy_name(slice->pod, pod->pod.name);
	if (slice->topology != OCS_TOPOLOGY_MESH)
		wire_torus(pod, slice);
	while (pod->n_wiring < pod->n_circuits) {
		struct ocs_circuit circuit = pod->circuits[pod->n_wiring];

		circuit.slice = kept;
		circuit.switch_name = pod->switches[circuit.switch_id].name;
		*OCS_PUSH(pod->wiring, pod->n_wiring) = circuit;
	}
	return slice;
}

/* Make a random graph of the only slice of a pod with circulators. */
static inline void scene_shuffle(struct ocs_snapshot *pod, uint64_t seed)
{
	size_t planes = pod->n_wiring / pod->slices->n_members;

	pod->slices->topology = OCS_TOPOLOGY_GRAPH;
	for (size_t i = planes; i < pod->n_wiring; i++) {
		size_t other = roll(&seed, i / planes + 1) * planes + i % planes;
		uint32_t port = pod->wiring[i].port[OCS_SIDE_B];

		pod->wiring[i].port[OCS_SIDE_B] = pod->wiring[other].port[OCS_SIDE_B];
		pod->wiring[other].port[OCS_SIDE_B] = port;
	}
}

static inline void scene_mark(struct ocs_snapshot *pod, struct ocs_member chips,
			      enum ocs_health health, const char *reason)
{
	struct ocs_mark *mark = OCS_PUSH(pod->marks, pod->n_marks);
	struct ocs_cube *cube = &pod->cubes[chips.cube];

	*mark = (struct ocs_mark){ .what = chips, .health = health };
	strncpy(mark->reason, reason, OCS_MAX_TEXT);
	*(health == OCS_HEALTH_FAILED ? &cube->failed : &cube->drained) |= chips.chips;
}

static inline void scene_cut_power(struct ocs_snapshot *pod, uint32_t id)
{
	pod->switches[id].state = OCS_SWITCH_STATE_FAILED;
	for (size_t i = 0; i < pod->n_wiring; i++)
		if (pod->wiring[i].switch_id == id)
			pod->wiring[i].cause = OCS_CAUSE_SWITCH_FAILED;
}

static inline void scene_free(struct ocs_snapshot *pod)
{
	for (size_t i = 0; i < pod->n_slices; i++)
		free(pod->slices[i].members);
	ocs_snapshot_free(pod);
}

#endif
