/* SPDX-License-Identifier: LGPL-2.1-or-later */
#ifndef OCS_REPLAY_INTERNAL_H
#define OCS_REPLAY_INTERNAL_H

#include <math.h>
#include <ocs/place.h>
#include <ocs/replay.h>
#include <ocs/shape.h>
#include <ocs/units.h>

#include "model/random.h"

#define OCS_MAX_SECONDS (OCS_MAX_DAYS * OCS_DAY)
/* Waits are counted in steps of 1%. This many reach past any length of a replay. */
#define OCS_WAIT_STEPS 4096

/* Above 0 and below 1. */
static inline double ocs_uniform(uint64_t *state)
{
	return (ocs_random(state, UINT32_MAX) + 0.5) / UINT32_MAX;
}

static inline double ocs_exponential(uint64_t *state, double mean)
{
	return -mean * log(ocs_uniform(state));
}

/**
 * struct ocs_need - a slice that some jobs need
 * @topology: its kind
 * @shape: unless it is a graph
 * @torus: how it lies on cubes, if it is a torus
 * @chips: those that it takes; 0 if the pod could never hold it
 * @no_room: the last round of the scheduler in which it did not fit
 * @in_the_way: the last in which it would have delayed the job with the reservation
 * @weighed: the last in which it was considered for the reservation
 * @judged: the count of health changes, plus one, at which @hopeless was worked out
 * @hopeless: faults leave it no place, even on an idle pod
 */
struct ocs_need {
	enum ocs_topology topology;
	uint32_t shape[OCS_AXES];
	struct ocs_torus torus;
	uint32_t chips;
	uint64_t no_room;
	uint64_t in_the_way;
	uint64_t weighed;
	uint64_t judged;
	bool hopeless;
};

static inline bool ocs_is_torus(const struct ocs_need *need)
{
	return need->topology == OCS_TOPOLOGY_TORUS || need->topology == OCS_TOPOLOGY_TWISTED;
}

/**
 * struct ocs_task - a job that has arrived
 * @need: its slice, which is one of the next two
 * @shaped: the one that it asks for
 * @graph: the one that it accepts too, or NULL
 * @number: counts from 1, in order of arrival
 * @chips: those that it uses
 * @setbacks: its interruptions since it last got work done
 * @arrival: when it came
 * @work: the time that it still has to work
 * @delay: the time that it must run before that
 * @since: when it last joined the queue, started or was interrupted
 * @end: when it will end, while it runs
 * @waited: before @since
 * @slice: while it runs
 */
struct ocs_task {
	struct ocs_need *need;
	struct ocs_need *shaped;
	struct ocs_need *graph;
	uint64_t number;
	uint32_t chips;
	uint32_t setbacks;
	double arrival;
	double work;
	double delay;
	double since;
	double end;
	double waited;
	struct ocs_slice slice;
};

/**
 * struct ocs_demand - the source of jobs
 * @scenario: whose jobs
 * @graphs: jobs may take graphs
 * @random: its own state, so that every policy meets the same jobs
 * @kinds: the needs so far, as a tree
 * @weights: for a mix, the sum up to each of its jobs that fits
 * @next: the next job of a trace
 * @n_made: tasks so far
 * @too_large: as in the tally
 * @mean: the mean duration
 */
struct ocs_demand {
	const struct ocs_scenario *scenario;
	bool graphs;
	uint64_t random;
	void *kinds;
	double *weights;
	size_t next;
	uint64_t n_made;
	uint64_t too_large;
	double mean;
};

/* demand.c. Release it even after a failure. */
int ocs_demand_init(struct ocs_demand *demand, const struct ocs_scenario *scenario, bool graphs,
		    struct ocs_error *error);
void ocs_demand_release(struct ocs_demand *demand);
/* When the next job of a trace arrives; INFINITY for a mix, or if there is none. */
double ocs_demand_time(const struct ocs_demand *demand);
/* The next job, for the caller to free; NULL if it is too large. Returns 0 or -ENOMEM. */
int ocs_demand_take(struct ocs_demand *demand, double now, struct ocs_task **task);

/**
 * struct ocs_blow - a host goes down or comes back
 * @time: when
 * @host: counted cube by cube
 * @down: which
 */
struct ocs_blow {
	double time;
	uint32_t host;
	bool down;
};

/**
 * struct ocs_wearing - the source of faults
 * @next: the next blow; its time is INFINITY if there is none
 * @blows: from a trace: those that stand at the start, and then one lap
 * @n_blows: the length of @blows
 * @n_standing: how many stand at the start
 * @at: the index of the one after @next
 * @lap: when this lap began
 * @length: of a lap
 * @random: its own state
 * @repair_rate: without a trace, of each host that is down; else 0
 * @hosts: without a trace, all of them, those that are down first
 * @n_hosts: in the pod
 * @n_down: how many of @hosts are down
 */
struct ocs_wearing {
	struct ocs_blow next;
	struct ocs_blow *blows;
	size_t n_blows;
	size_t n_standing;
	size_t at;
	double lap;
	double length;
	uint64_t random;
	double repair_rate;
	uint32_t *hosts;
	uint32_t n_hosts;
	uint32_t n_down;
};

/* wearing.c. Release it even after a failure. */
int ocs_wearing_init(struct ocs_wearing *wearing, const struct ocs_scenario *scenario,
		     struct ocs_error *error);
void ocs_wearing_advance(struct ocs_wearing *wearing);
void ocs_wearing_release(struct ocs_wearing *wearing);

/**
 * struct ocs_reservation - the earliest start of a job, which no other may delay
 * @task: that job, or NULL
 * @changes: the count of health changes at which it was made
 * @time: the start
 * @review: when another job becomes overdue
 * @used: the chips of each cube that will be in use at the start
 * @trial: room for another such
 * @slack: the chips that the job could have then and does not need
 */
struct ocs_reservation {
	const struct ocs_task *task;
	uint64_t changes;
	double time;
	double review;
	uint64_t *used;
	uint64_t *trial;
	int64_t slack;
};

/**
 * struct ocs_run - a replay under way
 * @scenario: what it replays
 * @policy: and how
 * @tally: the result; until the end its shares and periods are in chip-seconds
 * @error: for a failure
 * @err: the first, which ends the replay
 * @now: the time
 * @pod: the scenario's, with cubes of its own
 * @cube_chips: how many a cube has
 * @hosts: the chips of each host of a cube
 * @faces: the chips of a cube that have a link end in each direction
 * @depth: for each host, the faults that it has now
 * @changes: how often the health of a host has changed
 * @free_cubes: those that are unused and healthy
 * @free_chips: likewise
 * @scraps: those of them that are in damaged cubes
 * @damaged: the healthy chips of those cubes, used or not
 * @busy_chips: those that jobs use
 * @held_chips: those that their slices have
 * @demand: the jobs to come
 * @wearing: the faults to come
 * @queue: the jobs that wait, the oldest first
 * @n_queued: the length of @queue
 * @running: the others, the last to end first
 * @n_running: the length of @running
 * @round: counts the rounds of the scheduler
 * @reservation: the current one
 * @block: room for the members of a fixed block
 * @waits: how many jobs waited how long
 */
struct ocs_run {
	const struct ocs_scenario *scenario;
	enum ocs_policy policy;
	struct ocs_tally *tally;
	struct ocs_error *error;
	int err;
	double now;
	struct ocs_snapshot pod;
	uint32_t cube_chips;
	uint64_t hosts[OCS_MAX_CUBE_CHIPS];
	uint64_t faces[OCS_DIRS];
	uint32_t *depth;
	uint64_t changes;
	uint32_t free_cubes;
	uint32_t free_chips;
	uint32_t scraps;
	uint32_t damaged;
	uint32_t busy_chips;
	uint32_t held_chips;
	struct ocs_demand demand;
	struct ocs_wearing wearing;
	struct ocs_task **queue;
	size_t n_queued;
	struct ocs_task **running;
	size_t n_running;
	uint64_t round;
	struct ocs_reservation reservation;
	struct ocs_member *block;
	uint64_t waits[OCS_WAIT_STEPS];
};

static inline bool ocs_is_fixed(const struct ocs_run *run, const struct ocs_need *need)
{
	return run->policy == OCS_POLICY_STATIC && ocs_is_torus(need);
}

/*
 * A graph is for damaged cubes, which little else can use. While other jobs need the whole ones,
 * it waits until damaged cubes can give it most of its chips, or half of all theirs.
 */
static inline uint32_t ocs_scraps_wanted(const struct ocs_run *run, const struct ocs_need *need)
{
	if (need->topology != OCS_TOPOLOGY_GRAPH || run->scenario->graph_share >= 1)
		return 0;
	return MIN(need->chips * 3 / 5, run->damaged / 2);
}

/* occupancy.c */
/* Start a job of the queue whose slice has been placed. */
void ocs_run_start(struct ocs_run *run, size_t index);
void ocs_run_drop(struct ocs_run *run, size_t index);
/* End the running job that is due first. */
void ocs_run_finish(struct ocs_run *run);
void ocs_run_strike(struct ocs_run *run, const struct ocs_blow *blow);
/* Count the jobs that are left, and free them. */
void ocs_run_clear(struct ocs_run *run);

/* reserve.c */
/* Do faults leave @need no place, even on an idle pod? */
bool ocs_is_hopeless(const struct ocs_run *run, struct ocs_need *need);
/* Give @task the reservation, if it can start earlier than @before. */
void ocs_reserve_for(struct ocs_run *run, const struct ocs_task *task, double before);
/* Would @task delay the reservation wherever it were placed? */
bool ocs_is_in_the_way(const struct ocs_run *run, const struct ocs_task *task);
/* Allow for the slice that @task has been given. False if that would delay the reservation. */
bool ocs_take_slack(struct ocs_run *run, const struct ocs_task *task);

/* schedule.c */
/* Start what can start now. Returns when to call again if nothing else happens, or INFINITY. */
double ocs_run_schedule(struct ocs_run *run);

/* mirrors.c */
uint32_t ocs_count_circuits(const struct ocs_run *run, const struct ocs_task *task);
/* The circuits that @move makes and breaks. It moves member number @member. */
uint32_t ocs_count_swap(const struct ocs_run *run, const struct ocs_task *task, uint32_t member,
			const struct ocs_move *move);

/* tally.c */
void ocs_tally_advance(struct ocs_run *run, double time);
void ocs_tally_wait(struct ocs_run *run, double wait);
void ocs_tally_close(struct ocs_run *run);

#endif
