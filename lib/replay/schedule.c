// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * Which job starts next. The one with the most chip-hours that fits goes first. One that has
 * waited gets a reservation, and others start only if they do not delay it.
 * Where a job goes is for placement to say; the counts here only spare it hopeless calls.
 */
#include "internal.h"

/* In mean durations: from when a job may have the reservation, and from when it must. */
#define PATIENCE 1
#define OVERDUE 11
/* Short of that, only a job of at least this share of the largest may have it. */
#define LARGE 0.6
/* Of a trace, only this many of the oldest jobs that wait are looked at. */
#define WINDOW 100

/* Returns -ENOSPC, or -EBUSY if it would be in the way of the reservation. */
static int place(struct ocs_run *run, struct ocs_task *task, const struct ocs_limits *limits)
{
	const struct ocs_need *need = task->need;
	struct ocs_slice *slice = &task->slice;
	int err;

	memcpy(slice->shape, need->shape, sizeof(slice->shape));
	slice->n_chips = need->chips;
	if (need->topology == OCS_TOPOLOGY_GRAPH)
		err = ocs_place_graph(&run->pod, limits, slice, run->error);
	else
		err = ocs_place(&run->pod, need->topology == OCS_TOPOLOGY_TWISTED, limits, slice,
				run->error);
	if (err || ocs_take_slack(run, task))
		return err;
	free(slice->members);
	slice->members = NULL;
	return -EBUSY;
}

static int place_on_block(struct ocs_run *run, struct ocs_task *task)
{
	struct ocs_limits limits = { run->block, task->need->torus.n_cubes, .quiet = true };
	uint64_t all = ocs_all_chips(run->pod.pod.cube_size);
	int worst = -ENOSPC;

	for (uint32_t first = 0; first + limits.n_on <= run->pod.n_cubes; first += limits.n_on) {
		const struct ocs_cube *cube = &run->pod.cubes[first];
		uint32_t i = 0;
		int err;

		for (; i < limits.n_on && !(cube[i].used | cube[i].failed); i++)
			limits.on[i] = (struct ocs_member){ first + i, all };
		if (i < limits.n_on)
			continue;
		err = place(run, task, &limits);
		if (!err || err == -ENOMEM)
			return err;
		worst = err == -EBUSY ? err : worst;
	}
	return worst;
}

static bool may_fit(const struct ocs_run *run, const struct ocs_need *need)
{
	return need->chips <=
		       (ocs_is_torus(need) ? run->free_cubes * run->cube_chips : run->free_chips) &&
	       need->no_room != run->round && run->scraps >= ocs_scraps_wanted(run, need);
}

/* Settle what @task would start as now. False if it cannot. */
static bool choose(const struct ocs_run *run, struct ocs_task *task)
{
	if (!task->graph || task == run->reservation.task)
		return may_fit(run, task->need);
	task->need = task->graph;
	if (may_fit(run, task->shaped) && !(run->scraps && may_fit(run, task->graph)))
		task->need = task->shaped;
	return may_fit(run, task->need);
}

static bool try_start(struct ocs_run *run, size_t index)
{
	static const struct ocs_limits anywhere = { .quiet = true };
	struct ocs_task *task = run->queue[index];
	int err = ocs_is_fixed(run, task->need) ? place_on_block(run, task)
						: place(run, task, &anywhere);

	if (!err)
		ocs_run_start(run, index);
	else if (err == -ENOMEM)
		run->err = err;
	else if (err == -EBUSY)
		task->need->in_the_way = run->round;
	else
		task->need->no_room = run->round;
	return !err;
}

static double deadline(const struct ocs_run *run, double since, double durations)
{
	return since + durations * run->demand.mean;
}

static struct ocs_need *need_to_reserve(const struct ocs_run *run, const struct ocs_task *task)
{
	return task->graph && run->damaged ? task->graph : task->shaped;
}

static bool keeps_reservation(const struct ocs_run *run)
{
	const struct ocs_reservation *reservation = &run->reservation;

	return reservation->task && reservation->changes == run->changes &&
	       run->now < MIN(reservation->time, reservation->review);
}

/*
 * Reserve for the large job that can start soonest, which idles the fewest chips, unless one
 * is overdue. True if one could start at once.
 */
static bool serve_patient(struct ocs_run *run)
{
	struct ocs_reservation *reservation = &run->reservation;
	uint32_t largest = 0;
	size_t count = 0;

	if (keeps_reservation(run))
		return false;
	reservation->task = NULL;
	reservation->review = INFINITY;
	run->round++;
	for (; count < run->n_queued &&
	       run->now >= deadline(run, run->queue[count]->arrival, PATIENCE);
	     count++)
		if (!ocs_is_hopeless(run, need_to_reserve(run, run->queue[count])))
			largest = MAX(largest, run->queue[count]->shaped->chips);
	for (size_t i = 0; i < count; i++) {
		struct ocs_task *task = run->queue[i];
		struct ocs_need *need = need_to_reserve(run, task);
		const struct ocs_task *rival = reservation->task;
		double due = deadline(run, task->arrival, OVERDUE);

		if (ocs_is_hopeless(run, need))
			continue;
		if (run->now < due)
			reservation->review = MIN(reservation->review, due);
		if (run->now < due &&
		    (task->shaped->chips < LARGE * largest || need->weighed == run->round))
			continue;
		need->weighed = run->round;
		reservation->task = NULL;
		if (choose(run, task) && try_start(run, i))
			return true;
		reservation->task = rival;
		task->need = need;
		ocs_reserve_for(run, task, rival ? reservation->time : INFINITY);
		if (run->now >= due)
			break;
	}
	return false;
}

static bool start_largest(struct ocs_run *run)
{
	while (!run->err) {
		double most = -INFINITY;
		size_t best = SIZE_MAX;

		for (size_t i = 0; i < run->n_queued; i++) {
			struct ocs_task *task = run->queue[i];
			double merit;

			if (!choose(run, task) || ocs_is_in_the_way(run, task))
				continue;
			merit = task->need->chips * task->work;
			/* One that could wait for damaged cubes leaves whole ones to the others. */
			if (task->need != need_to_reserve(run, task) && run->damaged)
				merit = -1 / (1 + merit);
			if (merit > most) {
				most = merit;
				best = i;
			}
		}
		if (best == SIZE_MAX)
			break;
		if (try_start(run, best))
			return true;
	}
	return false;
}

/* Faults that leave a job no place may last for days, and it would clog the queue. */
static bool drop_hopeless(struct ocs_run *run)
{
	for (size_t i = 0; (run->changes || !run->n_running) && i < run->n_queued; i++) {
		struct ocs_task *task = run->queue[i];

		if (run->now >= deadline(run, task->since, PATIENCE) &&
		    (!run->n_running || ocs_is_hopeless(run, need_to_reserve(run, task)))) {
			ocs_run_drop(run, i);
			return true;
		}
	}
	return false;
}

static void admit(struct ocs_run *run)
{
	bool is_mix = run->scenario->jobs->is_mix;
	struct ocs_task *task;

	while (!run->err &&
	       (is_mix ? run->n_queued < run->scenario->backlog
		       : run->n_queued < WINDOW && ocs_demand_time(&run->demand) <= run->now)) {
		if (ocs_demand_take(&run->demand, run->now, &task))
			run->err = ocs_no_memory(run->error);
		else if (task)
			run->queue[run->n_queued++] = task;
	}
}

double ocs_run_schedule(struct ocs_run *run)
{
	double next;

	run->round++;
	do
		admit(run);
	while (!run->err && (serve_patient(run) || start_largest(run) || drop_hopeless(run)));
	next = run->n_queued < WINDOW ? ocs_demand_time(&run->demand) : INFINITY;
	for (size_t i = 0; !run->n_running && i < run->n_queued; i++)
		next = MIN(next, deadline(run, run->queue[i]->since, PATIENCE));
	return next;
}
