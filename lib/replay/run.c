// SPDX-License-Identifier: LGPL-2.1-or-later
/* A replay from start to end. */
#include "internal.h"

/* A year on the largest pod has a few hundred thousand. */
#define MAX_BLOWS 20000000
/* Doubling it leads to whole days. */
#define FIRST_PERIOD (OCS_DAY / 128)

static int check(const struct ocs_scenario *scenario, struct ocs_error *error)
{
	if (!scenario->snapshot->n_cubes)
		return ocs_fail(error, -EINVAL, "the snapshot has no cubes");
	if (!(scenario->horizon >= 0 && scenario->horizon <= OCS_MAX_SECONDS &&
	      scenario->restart >= 0 && scenario->restart <= OCS_MAX_SECONDS))
		return ocs_fail(error, -EINVAL, "a replay or a restart lasts at most %d days",
				OCS_MAX_DAYS);
	if (!scenario->jobs->is_mix)
		return 0;
	if (!scenario->backlog || scenario->backlog > OCS_MAX_BACKLOG)
		return ocs_fail(error, -EINVAL, "a backlog has 1 to %d jobs", OCS_MAX_BACKLOG);
	if (!(scenario->duration >= 1))
		return ocs_fail(error, -EINVAL, "the mean duration must be at least a second");
	if (scenario->horizon == 0 && (!scenario->max_jobs || scenario->duration > OCS_MAX_SECONDS))
		return ocs_fail(error, -EINVAL, "a replay of this mix would never end");
	return 0;
}

static int set_up(struct ocs_run *run)
{
	const struct ocs_snapshot *snapshot = run->scenario->snapshot;
	const struct ocs_pod *pod = &snapshot->pod;
	size_t n_cubes = snapshot->n_cubes, n_tasks;

	run->pod = (struct ocs_snapshot){ .pod = *pod,
					  .n_cubes = n_cubes,
					  .cables = snapshot->cables,
					  .n_cables = snapshot->n_cables };
	run->cube_chips = ocs_chips_a_cube(pod);
	run->free_cubes = n_cubes;
	run->free_chips = n_cubes * run->cube_chips;
	/* Every job that runs may come back to a full queue. */
	n_tasks = run->free_chips + OCS_MAX_BACKLOG;
	if (!OCS_NEW(run->pod.cubes, n_cubes) || !OCS_NEW(run->reservation.used, n_cubes) ||
	    !OCS_NEW(run->reservation.trial, n_cubes) || !OCS_NEW(run->block, n_cubes) ||
	    !OCS_NEW(run->depth, run->free_chips) || !OCS_NEW(run->queue, n_tasks) ||
	    !OCS_NEW(run->running, n_tasks))
		return ocs_no_memory(run->error);
	for (size_t i = 0; i < n_cubes; i++)
		run->pod.cubes[i].cabled = snapshot->cubes[i].cabled;
	for (uint32_t chip = 0; chip < run->cube_chips; chip++) {
		run->hosts[ocs_host_of(pod, chip)] |= BIT64(chip);
		for (int dir = 0; dir < OCS_DIRS; dir++)
			run->faces[dir] |= (uint64_t)ocs_is_link_end(pod->cube_size, chip, dir)
					   << chip;
	}
	return ocs_demand_init(&run->demand, run->scenario, run->policy == OCS_POLICY_GRAPH,
			       run->error)
		       ?: ocs_wearing_init(&run->wearing, run->scenario, run->error);
}

static void tear_down(struct ocs_run *run)
{
	ocs_demand_release(&run->demand);
	ocs_wearing_release(&run->wearing);
	free(run->pod.cubes);
	free(run->reservation.used);
	free(run->reservation.trial);
	free(run->block);
	free(run->depth);
	free(run->queue);
	free(run->running);
	free(run);
}

static double next_end(const struct ocs_run *run)
{
	return run->n_running ? run->running[run->n_running - 1]->end : INFINITY;
}

static bool is_over(const struct ocs_run *run)
{
	const struct ocs_scenario *scenario = run->scenario;

	if (scenario->max_jobs && run->tally->finished + run->tally->dropped >= scenario->max_jobs)
		return true;
	if (scenario->horizon > 0 && run->now >= scenario->horizon)
		return true;
	return !scenario->jobs->is_mix && !run->n_running && !run->n_queued &&
	       isinf(ocs_demand_time(&run->demand));
}

static void play(struct ocs_run *run)
{
	double horizon = run->scenario->horizon > 0 ? run->scenario->horizon : INFINITY;
	struct ocs_wearing *wearing = &run->wearing;
	uint64_t blows = 0;

	while (!run->err && !is_over(run)) {
		double next;

		for (; wearing->next.time <= run->now; blows++) {
			ocs_run_strike(run, &wearing->next);
			ocs_wearing_advance(wearing);
		}
		if (blows > MAX_BLOWS)
			run->err =
				ocs_fail(run->error, -EINVAL,
					 "after %.0f days the replay has met %d faults; shorten it",
					 run->now / OCS_DAY, MAX_BLOWS / 2);
		next = ocs_run_schedule(run);
		if (run->err || is_over(run))
			break;
		ocs_tally_advance(run,
				  MIN(MIN(next, horizon), MIN(next_end(run), wearing->next.time)));
		while (next_end(run) <= run->now)
			ocs_run_finish(run);
	}
}

int ocs_replay(const struct ocs_scenario *scenario, enum ocs_policy policy, struct ocs_tally *tally,
	       struct ocs_error *error)
{
	struct ocs_run *run;
	int err;

	*tally = (struct ocs_tally){ .policy = policy, .period = FIRST_PERIOD };
	err = check(scenario, error);
	if (err)
		return err;
	run = calloc(1, sizeof(*run));
	if (!run)
		return ocs_no_memory(error);
	run->scenario = scenario;
	run->policy = policy;
	run->tally = tally;
	run->error = error;
	err = set_up(run);
	if (!err) {
		play(run);
		ocs_run_clear(run);
		ocs_tally_close(run);
		err = run->err;
	}
	tear_down(run);
	return err;
}

size_t ocs_usable_sizes(const struct ocs_pod *pod, struct ocs_usable *rows)
{
	uint32_t cube = ocs_chips_a_cube(pod);
	size_t count = 0;

	if (ocs_hosts_a_cube(pod) > 1)
		rows[count++].chips = ocs_volume(pod->host_size);
	for (uint32_t cubes = 1; cubes <= pod->n_cubes; cubes *= 2) {
		rows[count++].chips = cubes * cube;
		/* Among the largest slices, doubling is too coarse. */
		if (cubes >= 32 && cubes * 3 / 2 <= pod->n_cubes)
			rows[count++].chips = cubes * 3 / 2 * cube;
	}
	return count;
}

int ocs_replay_usable(const struct ocs_scenario *scenario, struct ocs_usable *row,
		      struct ocs_error *error)
{
	struct ocs_job job = { .weight = 1, .chips = row->chips };
	const struct ocs_jobs mix = { &job, 1, true, 0 };
	struct ocs_scenario endless = *scenario;
	struct ocs_tally tally;
	int err = 0;

	endless.jobs = &mix;
	endless.backlog = 1;
	endless.duration = INFINITY;
	endless.graph_share = 1;
	endless.restart = 0;
	for (int policy = 0; policy < OCS_POLICIES && !err; policy++) {
		err = ocs_replay(&endless, policy, &tally, error);
		row->shares[policy] = tally.shares[OCS_USE_GOODPUT];
	}
	return err;
}
