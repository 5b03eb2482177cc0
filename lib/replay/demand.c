// SPDX-License-Identifier: LGPL-2.1-or-later
/* From a trace or a mix to jobs, each with a slice that the pod can form. */
#include <search.h>

#include "internal.h"
#include "shape/internal.h"

/* Jobs that ask for the same share one of these. @key is the chips, the shape and the twist. */
struct kind {
	uint32_t key[OCS_AXES + 2];
	struct ocs_need shaped;
	struct ocs_need graph;
};

static int compare_kinds(const void *left, const void *right)
{
	return memcmp(left, right, sizeof(((struct kind *)left)->key));
}

static bool try_shape(const struct ocs_pod *pod, const uint32_t *shape, bool twisted,
		      struct ocs_need *need)
{
	struct ocs_fitting fitting;
	struct ocs_error ignored;

	/* Asking this first spares the search for shapes to suggest. */
	if (ocs_volume(shape) >= ocs_chips_a_cube(pod) &&
	    ocs_torus_fit(&need->torus, pod->cube_size, pod->cabled, shape, twisted) != OCS_FIT_OK)
		return false;
	if (ocs_shape_fit(pod, shape, twisted, &fitting, &ignored))
		return false;
	need->topology = fitting.topology;
	need->chips = ocs_volume(shape);
	memcpy(need->shape, shape, sizeof(need->shape));
	return true;
}

/* The smallest box of @unit, and then the roundest, that lies within @room and holds @chips. */
static void smallest_box(const uint32_t *unit, const uint32_t *room, uint32_t chips, uint32_t *best)
{
	uint32_t grid[OCS_AXES], box[OCS_AXES];

	for (int i = 0; i < OCS_AXES; i++)
		grid[i] = room[i] / unit[i];
	memcpy(best, room, sizeof(box));
	for (uint32_t n = 0; n < ocs_volume(grid); n++) {
		ocs_position(grid, n, box);
		for (int i = 0; i < OCS_AXES; i++)
			box[i] = (box[i] + 1) * unit[i];
		if (ocs_volume(box) < chips || ocs_volume(box) > ocs_volume(best))
			continue;
		if (ocs_volume(box) < ocs_volume(best) ||
		    box[0] + box[1] + box[2] < best[0] + best[1] + best[2])
			memcpy(best, box, sizeof(box));
	}
}

/* A part of a host, whole hosts of a cube, or whole cubes. */
static void round_up(const struct ocs_pod *pod, uint32_t chips, uint32_t *shape)
{
	if (chips <= ocs_volume(pod->host_size)) {
		smallest_box((uint32_t[]){ 1, 1, 1 }, pod->host_size, chips, shape);
	} else if (chips <= ocs_chips_a_cube(pod)) {
		smallest_box(pod->host_size, pod->cube_size, chips, shape);
	} else {
		ocs_roundest_grid(howmany(chips, ocs_chips_a_cube(pod)), pod->cabled ?: 1, shape);
		for (int i = 0; i < OCS_AXES; i++)
			shape[i] *= pod->cube_size[i];
	}
}

static void fit_kind(const struct ocs_pod *pod, const struct ocs_job *job, struct kind *kind)
{
	uint32_t shape[OCS_AXES], host = ocs_volume(pod->host_size);

	if (job->chips > pod->n_cubes * ocs_chips_a_cube(pod))
		return;
	if (!*job->shape || !try_shape(pod, job->shape, job->twisted, &kind->shaped)) {
		round_up(pod, job->chips, shape);
		try_shape(pod, shape, false, &kind->shaped);
	}
	kind->graph.topology = OCS_TOPOLOGY_GRAPH;
	kind->graph.chips = roundup(job->chips, host);
}

static struct kind *find_kind(struct ocs_demand *demand, const struct ocs_job *job)
{
	const uint32_t key[] = { job->chips, job->shape[0], job->shape[1], job->shape[2],
				 job->twisted };
	struct kind **found = tfind(key, &demand->kinds, compare_kinds), *kind;

	if (found)
		return *found;
	kind = calloc(1, sizeof(*kind));
	if (!kind)
		return NULL;
	memcpy(kind->key, key, sizeof(key));
	fit_kind(&demand->scenario->snapshot->pod, job, kind);
	if (tsearch(kind, &demand->kinds, compare_kinds))
		return kind;
	free(kind);
	return NULL;
}

int ocs_demand_init(struct ocs_demand *demand, const struct ocs_scenario *scenario, bool graphs,
		    struct ocs_error *error)
{
	const struct ocs_jobs *jobs = scenario->jobs;
	double sum = 0;
	size_t fit = 0;

	*demand = (struct ocs_demand){ scenario, graphs, .random = ~scenario->seed };
	if (jobs->is_mix && !OCS_NEW(demand->weights, jobs->count))
		return ocs_no_memory(error);
	for (size_t i = 0; i < jobs->count; i++) {
		const struct kind *kind = find_kind(demand, &jobs->jobs[i]);

		if (!kind)
			return ocs_no_memory(error);
		if (kind->shaped.chips) {
			sum += jobs->is_mix ? jobs->jobs[i].weight : jobs->jobs[i].duration;
			fit++;
		}
		if (jobs->is_mix)
			demand->weights[i] = sum;
	}
	if (!(sum > 0))
		return ocs_fail(error, -EINVAL, "pod %s can hold none of the jobs",
				scenario->snapshot->pod.name);
	demand->too_large = jobs->count - fit;
	demand->mean = jobs->is_mix ? scenario->duration : sum / (double)fit;
	return 0;
}

void ocs_demand_release(struct ocs_demand *demand)
{
	tdestroy(demand->kinds, free);
	free(demand->weights);
}

double ocs_demand_time(const struct ocs_demand *demand)
{
	const struct ocs_jobs *jobs = demand->scenario->jobs;

	return jobs->is_mix || demand->next == jobs->count ? INFINITY
							   : jobs->jobs[demand->next].arrival;
}

static struct ocs_job draw(struct ocs_demand *demand, double now)
{
	const struct ocs_jobs *mix = demand->scenario->jobs;
	size_t low = 0, high = mix->count - 1;
	double pick = ocs_uniform(&demand->random) * demand->weights[high];
	struct ocs_job job;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (demand->weights[middle] < pick)
			low = middle + 1;
		else
			high = middle;
	}
	job = mix->jobs[low];
	job.arrival = now;
	job.duration = ocs_exponential(&demand->random, demand->mean);
	return job;
}

int ocs_demand_take(struct ocs_demand *demand, double now, struct ocs_task **task)
{
	const struct ocs_scenario *scenario = demand->scenario;
	struct ocs_job job = scenario->jobs->is_mix ? draw(demand, now)
						    : scenario->jobs->jobs[demand->next++];
	bool graph = ocs_uniform(&demand->random) < scenario->graph_share || job.graph;
	struct kind *kind = find_kind(demand, &job);

	*task = NULL;
	demand->n_made++;
	if (!kind || !kind->shaped.chips)
		return kind ? 0 : -ENOMEM;
	*task = malloc(sizeof(**task));
	if (!*task)
		return -ENOMEM;
	/* A mesh can use a damaged cube as it is. */
	graph &= demand->graphs && ocs_is_torus(&kind->shaped);
	**task = (struct ocs_task){ .need = &kind->shaped,
				    .shaped = &kind->shaped,
				    .graph = graph ? &kind->graph : NULL,
				    .number = demand->n_made,
				    .chips = job.chips,
				    .arrival = job.arrival,
				    .since = job.arrival,
				    .work = job.duration };
	return 0;
}
