// SPDX-License-Identifier: LGPL-2.1-or-later
/* When a job that does not fit will, and whether another would delay it. */
#include "internal.h"

static uint32_t count_host_chips(const struct ocs_run *run, uint64_t taken)
{
	uint32_t size = ocs_volume(run->pod.pod.host_size), chips = 0;

	for (uint32_t i = 0; i * size < run->cube_chips; i++)
		chips += run->hosts[i] & taken ? 0 : size;
	return chips;
}

/*
 * The chips that @need could have, beyond its own, if those in @used were in use; below 0 if it
 * would not fit. A mesh is sure of its place only in a whole cube.
 */
static int64_t count_slack(const struct ocs_run *run, const struct ocs_need *need,
			   const uint64_t *used)
{
	uint32_t block = ocs_is_fixed(run, need) ? need->torus.n_cubes : 1;
	uint32_t wired = ocs_is_torus(need) ? need->torus.wired : 0;
	uint64_t all = ocs_all_chips(run->pod.pod.cube_size);
	int64_t chips = 0, scraps = 0;

	for (uint32_t first = 0; first + block <= run->pod.n_cubes; first += block) {
		const struct ocs_cube *cube = &run->pod.cubes[first];
		uint64_t taken = 0;

		for (uint32_t i = 0; i < block && !taken; i++)
			taken = wired & ~cube[i].cabled
					? all
					: cube[i].failed | (used ? used[first + i] : 0);
		if (!taken)
			chips += block * run->cube_chips;
		else if (need->topology == OCS_TOPOLOGY_GRAPH && taken != all)
			*(cube->failed ? &scraps : &chips) += count_host_chips(run, taken);
	}
	return scraps < ocs_scraps_wanted(run, need) ? -1 : chips + scraps - need->chips;
}

bool ocs_is_hopeless(const struct ocs_run *run, struct ocs_need *need)
{
	if (need->judged != run->changes + 1)
		need->hopeless = need->topology != OCS_TOPOLOGY_MESH &&
				 count_slack(run, need, NULL) < 0;
	need->judged = run->changes + 1;
	return need->hopeless;
}

static void flip(uint64_t *used, const struct ocs_slice *slice)
{
	for (uint32_t i = 0; i < slice->n_members; i++)
		used[slice->members[i].cube] ^= slice->members[i].chips;
}

void ocs_reserve_for(struct ocs_run *run, const struct ocs_task *task, double before)
{
	struct ocs_reservation *reservation = &run->reservation;
	uint64_t *used = reservation->trial;
	uint32_t chips = run->free_chips;

	for (size_t i = 0; i < run->pod.n_cubes; i++)
		used[i] = run->pod.cubes[i].used;
	for (size_t i = run->n_running; i-- && run->running[i]->end < before;) {
		const struct ocs_task *ending = run->running[i];
		int64_t slack;

		flip(used, &ending->slice);
		chips += ending->need->chips;
		slack = chips < task->need->chips ? -1 : count_slack(run, task->need, used);
		if (slack < 0)
			continue;
		reservation->trial = reservation->used;
		reservation->used = used;
		reservation->task = task;
		reservation->changes = run->changes;
		reservation->time = ending->end;
		reservation->slack = slack;
		return;
	}
}

static bool outlasts_reservation(const struct ocs_run *run, const struct ocs_task *task)
{
	return run->reservation.task && run->reservation.task != task &&
	       run->now + task->delay + task->work > run->reservation.time;
}

bool ocs_is_in_the_way(const struct ocs_run *run, const struct ocs_task *task)
{
	const struct ocs_need *need = task->need, *held;

	if (!outlasts_reservation(run, task))
		return false;
	held = run->reservation.task->need;
	/* Every chip that it takes comes out of the slack, unless it can use scraps. */
	if (need->chips > run->reservation.slack && !ocs_is_fixed(run, held) &&
	    (ocs_is_torus(need) || need->topology == held->topology))
		return true;
	return need->in_the_way == run->round;
}

bool ocs_take_slack(struct ocs_run *run, const struct ocs_task *task)
{
	struct ocs_reservation *reservation = &run->reservation;
	int64_t slack;

	if (!outlasts_reservation(run, task))
		return true;
	flip(reservation->used, &task->slice);
	slack = count_slack(run, reservation->task->need, reservation->used);
	if (slack < 0)
		flip(reservation->used, &task->slice);
	else
		reservation->slack = slack;
	return slack >= 0;
}
