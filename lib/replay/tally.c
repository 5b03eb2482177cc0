// SPDX-License-Identifier: LGPL-2.1-or-later
/* The figures of a replay, in memory that does not grow with its length. */
#include "internal.h"

#define WAIT_STEP 0.01

const char *ocs_policy_name(enum ocs_policy policy)
{
	static const char *const names[OCS_POLICIES] = { "static", "swap", "graph" };

	return policy < OCS_POLICIES ? names[policy] : "unknown";
}

const char *ocs_use_name(enum ocs_use use)
{
	static const char *const names[OCS_USES] = { "goodput", "restarting", "padding", "idle",
						     "failed" };

	return use < OCS_USES ? names[use] : "unknown";
}

static void double_period(struct ocs_tally *tally)
{
	for (size_t i = 0; i < OCS_MAX_PERIODS; i++)
		tally->busy[i] = 2 * i < OCS_MAX_PERIODS
					 ? tally->busy[2 * i] + tally->busy[2 * i + 1]
					 : 0;
	tally->period *= 2;
}

void ocs_tally_advance(struct ocs_run *run, double time)
{
	uint32_t chips = run->pod.n_cubes * run->cube_chips;
	struct ocs_tally *tally = run->tally;
	double span = time - run->now;

	tally->shares[OCS_USE_GOODPUT] += span * run->busy_chips;
	tally->shares[OCS_USE_PADDING] += span * (run->held_chips - run->busy_chips);
	tally->shares[OCS_USE_IDLE] += span * run->free_chips;
	tally->shares[OCS_USE_FAILED] += span * (chips - run->held_chips - run->free_chips);
	while (time > tally->period * OCS_MAX_PERIODS)
		double_period(tally);
	for (size_t i = (size_t)(run->now / tally->period); run->now < time; i++) {
		double end = MIN(time, (double)(i + 1) * tally->period);

		tally->busy[i] += (end - run->now) * run->busy_chips;
		run->now = end;
	}
}

void ocs_tally_wait(struct ocs_run *run, double wait)
{
	run->waits[(size_t)MIN(ceil(log1p(wait) / WAIT_STEP), OCS_WAIT_STEPS - 1)]++;
	run->tally->mean_wait += wait;
	run->tally->max_wait = MAX(run->tally->max_wait, wait);
}

static void close_waits(struct ocs_run *run)
{
	struct ocs_tally *tally = run->tally;
	uint64_t count = 0, below = 0;
	size_t step = 0;

	for (size_t i = 0; i < OCS_WAIT_STEPS; i++)
		count += run->waits[i];
	while ((below += run->waits[step]) * 100 < count * 95)
		step++;
	tally->p95_wait = MIN(expm1((double)step * WAIT_STEP), tally->max_wait);
	tally->mean_wait /= (double)MAX(count, 1);
}

void ocs_tally_close(struct ocs_run *run)
{
	double chips = (double)run->pod.n_cubes * run->cube_chips;
	struct ocs_tally *tally = run->tally;

	tally->elapsed = run->now;
	tally->too_large = run->demand.too_large;
	tally->shares[OCS_USE_GOODPUT] -= tally->shares[OCS_USE_RESTARTING];
	for (int use = 0; use < OCS_USES; use++)
		tally->shares[use] = run->now > 0 ? tally->shares[use] / (chips * run->now)
						  : use == OCS_USE_IDLE;
	tally->n_periods = (size_t)ceil(run->now / tally->period);
	for (size_t i = 0; i < tally->n_periods; i++)
		tally->busy[i] /= chips * MIN(tally->period, run->now - (double)i * tally->period);
	close_waits(run);
}
