// SPDX-License-Identifier: LGPL-2.1-or-later
/* Who has which chips, as jobs start and end and hosts fail. */
#include "internal.h"

/* A job that is interrupted this often before it gets any work done never will. */
#define MAX_SETBACKS 100

static void decide(struct ocs_run *run, enum ocs_action action, const struct ocs_task *task,
		   uint32_t host, uint32_t mirror_moves)
{
	struct ocs_decision decision = { run->now, action, .host = host,
					 .mirror_moves = mirror_moves };

	run->tally->mirror_moves += mirror_moves;
	if (!run->scenario->watch)
		return;
	if (task) {
		decision.job = task->number;
		decision.slice = action == OCS_ACTION_DELETE ? NULL : &task->slice;
	}
	run->scenario->watch(run->scenario->data, &decision);
}

/* Add @cube to the counts of the pod, or with a @sign of -1 take it out. */
static void count_cube(struct ocs_run *run, const struct ocs_cube *cube, int sign)
{
	uint64_t taken = cube->used | cube->failed;
	uint32_t chips = run->cube_chips - (taken ? ocs_popcount(taken) : 0);

	run->free_chips += sign * chips;
	run->free_cubes += sign * !taken;
	if (!cube->failed)
		return;
	run->scraps += sign * chips;
	run->damaged += sign * (run->cube_chips - ocs_popcount(cube->failed));
}

/* Turn over the bits of @chips in the used or the failed mask of its cube. */
static void flip(struct ocs_run *run, struct ocs_member chips, bool failed)
{
	struct ocs_cube *cube = &run->pod.cubes[chips.cube];

	count_cube(run, cube, -1);
	*(failed ? &cube->failed : &cube->used) ^= chips.chips;
	count_cube(run, cube, 1);
}

static struct ocs_task *take_out(struct ocs_task **tasks, size_t *count, size_t index)
{
	struct ocs_task *task = tasks[index];

	memmove(tasks + index, tasks + index + 1, (--*count - index) * sizeof(*tasks));
	return task;
}

static void resume(struct ocs_run *run, struct ocs_task *task)
{
	struct ocs_task **tasks = run->running;
	size_t low = 0, high = run->n_running;

	task->since = run->now;
	task->end = run->now + task->delay + task->work;
	while (low < high) {
		size_t middle = (low + high) / 2;

		if (tasks[middle]->end < task->end)
			high = middle;
		else
			low = middle + 1;
	}
	memmove(tasks + low + 1, tasks + low, (run->n_running++ - low) * sizeof(*tasks));
	tasks[low] = task;
}

/* Take a job off the running list, and book what it has done. */
static struct ocs_task *halt(struct ocs_run *run, size_t index)
{
	struct ocs_task *task = take_out(run->running, &run->n_running, index);
	double ran = run->now - task->since, lost = MIN(ran, task->delay);

	run->tally->shares[OCS_USE_RESTARTING] += lost * task->chips;
	task->work = MAX(task->work - (ran - lost), 0);
	task->setbacks = ran > lost || run->scenario->restart == 0 ? 0 : task->setbacks + 1;
	task->since = run->now;
	return task;
}

static void vacate(struct ocs_run *run, struct ocs_task *task)
{
	decide(run, OCS_ACTION_DELETE, task, 0, ocs_count_circuits(run, task));
	for (uint32_t i = 0; i < task->slice.n_members; i++)
		flip(run, task->slice.members[i], false);
	run->busy_chips -= task->chips;
	run->held_chips -= task->need->chips;
	free(task->slice.members);
	task->slice.members = NULL;
}

static void retire(struct ocs_run *run, struct ocs_task *task)
{
	ocs_tally_wait(run, task->waited);
	free(task->slice.members);
	free(task);
}

static struct ocs_task *dequeue(struct ocs_run *run, size_t index)
{
	struct ocs_task *task = take_out(run->queue, &run->n_queued, index);

	if (run->reservation.task == task)
		run->reservation.task = NULL;
	task->waited += run->now - task->since;
	return task;
}

void ocs_run_start(struct ocs_run *run, size_t index)
{
	struct ocs_task *task = dequeue(run, index);

	for (uint32_t i = 0; i < task->slice.n_members; i++)
		flip(run, task->slice.members[i], false);
	run->busy_chips += task->chips;
	run->held_chips += task->need->chips;
	resume(run, task);
	decide(run, OCS_ACTION_CREATE, task, 0, ocs_count_circuits(run, task));
}

void ocs_run_drop(struct ocs_run *run, size_t index)
{
	run->tally->dropped++;
	retire(run, dequeue(run, index));
}

void ocs_run_finish(struct ocs_run *run)
{
	struct ocs_task *task = halt(run, run->n_running - 1);

	run->tally->finished++;
	vacate(run, task);
	retire(run, task);
}

void ocs_run_clear(struct ocs_run *run)
{
	while (run->n_running)
		retire(run, halt(run, run->n_running - 1));
	while (run->n_queued)
		retire(run, dequeue(run, run->n_queued - 1));
}

static int apply_move(struct ocs_run *run, struct ocs_slice *slice, uint32_t member,
		      const struct ocs_move *move)
{
	if (slice->topology == OCS_TOPOLOGY_GRAPH) {
		struct ocs_member *members = ocs_move_members(slice, move, 1, &slice->n_members);

		if (!members)
			return ocs_no_memory(run->error);
		free(slice->members);
		slice->members = members;
	} else {
		slice->members[member] = move->to;
	}
	flip(run, move->from, false);
	flip(run, move->to, false);
	return 0;
}

/* As 'slice swap' would: a graph gives up the host, and any other slice the whole member. */
static bool swap(struct ocs_run *run, struct ocs_task *task, uint32_t member, uint64_t host)
{
	static const struct ocs_limits anywhere = { .quiet = true };
	struct ocs_slice *slice = &task->slice;
	struct ocs_move move = { .from = slice->members[member] };
	uint32_t mirror_moves;
	int err;

	move.retire = move.from.chips & host;
	if (slice->topology == OCS_TOPOLOGY_GRAPH) {
		move.from.chips = host;
		err = ocs_place_spares(&run->pod, slice, &anywhere, &move, 1, run->error);
	} else {
		err = ocs_place_swap(&run->pod, slice, &anywhere, &move, 1, run->error);
	}
	mirror_moves = err ? 0 : ocs_count_swap(run, task, member, &move);
	err = err ?: apply_move(run, slice, member, &move);
	if (!err)
		decide(run, OCS_ACTION_SWAP, task, 0, mirror_moves);
	if (err == -ENOMEM)
		run->err = err;
	return !err;
}

static void interrupt(struct ocs_run *run, size_t index, uint32_t member, uint64_t host)
{
	struct ocs_task *task = halt(run, index);
	size_t i;

	run->tally->interruptions++;
	task->delay = run->scenario->restart;
	if (run->policy != OCS_POLICY_STATIC && task->setbacks < MAX_SETBACKS &&
	    swap(run, task, member, host)) {
		run->tally->swaps++;
		resume(run, task);
		return;
	}
	vacate(run, task);
	for (i = run->n_queued++; i && run->queue[i - 1]->number > task->number; i--)
		run->queue[i] = run->queue[i - 1];
	run->queue[i] = task;
	if (task->setbacks == MAX_SETBACKS)
		ocs_run_drop(run, i);
}

static bool interrupt_one(struct ocs_run *run, struct ocs_member host)
{
	for (size_t i = 0; i < run->n_running; i++) {
		const struct ocs_slice *slice = &run->running[i]->slice;

		for (uint32_t j = 0; j < slice->n_members; j++) {
			if (slice->members[j].cube == host.cube &&
			    slice->members[j].chips & host.chips) {
				interrupt(run, i, j, host.chips);
				return true;
			}
		}
	}
	return false;
}

void ocs_run_strike(struct ocs_run *run, const struct ocs_blow *blow)
{
	uint32_t n_hosts = ocs_hosts_a_cube(&run->pod.pod), *depth = &run->depth[blow->host];
	struct ocs_member host = { blow->host / n_hosts, run->hosts[blow->host % n_hosts] };

	if (blow->down ? (*depth)++ : --*depth)
		return;
	run->changes++;
	run->tally->faults += blow->down;
	flip(run, host, true);
	decide(run, blow->down ? OCS_ACTION_FAIL : OCS_ACTION_REPAIR, NULL, blow->host, 0);
	while (run->pod.cubes[host.cube].used & host.chips && interrupt_one(run, host))
		;
}
