// SPDX-License-Identifier: GPL-2.0-only
/* The metrics of pods and slices. Only slices in trouble have series of their own. */
#include "metrics.h"
#include "model/capacity.h"

#define SLICE_STATES (OCS_SLICE_STATE_FAILED + 1)
#define MAX_NAMED_SLICES 256

static void put_chips(struct metric metric, const struct ocs_snapshot *pod,
		      const struct ocs_snapshot *all)
{
	uint32_t chips[OCS_CHIP_KINDS] = {};

	ocs_count_chips(pod, chips);
	for (int kind = 0; kind < OCS_CHIP_KINDS; kind++)
		metric_put(metric, LABELS("pod", pod->pod.name, "state", ocs_chip_kind_name(kind)),
			   chips[kind]);
}

static void put_cubes(struct metric metric, const struct ocs_snapshot *pod,
		      const struct ocs_snapshot *all)
{
	uint32_t cubes[OCS_CUBE_KINDS] = {};

	ocs_count_cubes(pod, cubes);
	for (int kind = 0; kind < OCS_CUBE_KINDS; kind++)
		metric_put(metric, LABELS("pod", pod->pod.name, "state", ocs_cube_kind_name(kind)),
			   cubes[kind]);
}

static void put_marks(struct metric metric, const struct ocs_snapshot *pod,
		      const struct ocs_snapshot *all)
{
	uint32_t failed = 0, drained = 0;

	for (size_t i = 0; i < pod->n_cubes; i++) {
		failed += ocs_popcount(pod->cubes[i].failed);
		drained += ocs_popcount(pod->cubes[i].drained);
	}
	metric_put(metric, LABELS("pod", pod->pod.name, "health", "failed"), failed);
	metric_put(metric, LABELS("pod", pod->pod.name, "health", "drained"), drained);
}

static void put_slices(struct metric metric, const struct ocs_snapshot *pod,
		       const struct ocs_snapshot *all)
{
	uint32_t slices[SLICE_STATES] = {};

	for (size_t i = 0; i < all->n_slices; i++)
		if (all->slices[i].state < SLICE_STATES &&
		    !strcmp(all->slices[i].pod, pod->pod.name))
			slices[all->slices[i].state]++;
	for (int state = 0; state < SLICE_STATES; state++)
		metric_put(metric,
			   LABELS("pod", pod->pod.name, "state", ocs_slice_state_name(state)),
			   slices[state]);
}

static const struct {
	const char *name;
	const char *help;
	void (*put)(struct metric metric, const struct ocs_snapshot *pod,
		    const struct ocs_snapshot *all);
} metrics[] = {
	{ "ocs_chips", "Chips of a pod, each in one state.", put_chips },
	{ "ocs_cubes", "Cubes of a pod, each in one state.", put_cubes },
	{ "ocs_marked_chips", "Chips marked failed or drained, in a slice or not.", put_marks },
	{ "ocs_slices", "Slices of a pod by state.", put_slices },
};

/* Returns how many more may be named. */
static size_t name_slices(struct metric metric, const struct ocs_snapshot *all,
			  enum ocs_slice_state state, size_t room)
{
	for (size_t i = 0; i < all->n_slices && room; i++) {
		const struct ocs_slice *slice = &all->slices[i];

		if (slice->state != state)
			continue;
		metric_put(metric,
			   LABELS("pod", slice->pod, "slice", slice->name, "owner", slice->owner,
				  "state", ocs_slice_state_name(state)),
			   slice->lost);
		room--;
	}
	return room;
}

void metrics_write_pods(FILE *out, const struct survey *survey)
{
	struct metric metric;
	size_t room;

	for (size_t i = 0; i < ARRAY_SIZE(metrics); i++) {
		metric = metric_begin(out, metrics[i].name, "gauge", metrics[i].help);
		for (size_t pod = 0; pod < survey->n_pods; pod++)
			metrics[i].put(metric, survey->pods[pod], survey->all);
	}
	metric = metric_begin(out, "ocs_slice_lost_circuits", "gauge",
			      "Lost circuits of each failed or degraded slice, up to 256 slices.");
	room = name_slices(metric, survey->all, OCS_SLICE_STATE_FAILED, MAX_NAMED_SLICES);
	name_slices(metric, survey->all, OCS_SLICE_STATE_DEGRADED, room);
}
