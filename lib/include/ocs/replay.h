/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/replay.h
 *
 * Running jobs and faults against a pod, with no module. Times are in seconds.
 */
#ifndef OCS_REPLAY_H
#define OCS_REPLAY_H

#include <ocs/file.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/**
 * define OCS_MAX_BACKLOG - the most jobs that a mix keeps waiting
 */
#define OCS_MAX_BACKLOG 1000

/**
 * define OCS_MAX_SERVERS - the most servers that a fault trace may have watched
 */
#define OCS_MAX_SERVERS 1000000

/**
 * define OCS_MAX_DAYS - no trace, job or replay that is asked for lasts longer
 */
#define OCS_MAX_DAYS 365000

/**
 * define OCS_MAX_PERIODS - the most periods that a tally divides its time into
 */
#define OCS_MAX_PERIODS 256

/**
 * define OCS_MAX_SIZES - the most rows that ocs_usable_sizes() fills
 */
#define OCS_MAX_SIZES 32

/**
 * enum ocs_policy - what the pod can do
 * @OCS_POLICY_STATIC: no mirror moves, so a torus of n cubes needs one of the fixed blocks of n
 * @OCS_POLICY_SWAP: a torus takes any healthy cubes, and a spare replaces one that fails
 * @OCS_POLICY_GRAPH: besides, a job that accepts a graph takes any healthy hosts
 * @OCS_POLICIES: how many there are
 */
enum ocs_policy {
	OCS_POLICY_STATIC,
	OCS_POLICY_SWAP,
	OCS_POLICY_GRAPH,
	OCS_POLICIES,
};

/**
 * struct ocs_job - a job of a trace, or a kind of job in a mix
 * @arrival: in a trace
 * @duration: likewise
 * @weight: in a mix, how often it comes
 * @chips: how many it uses
 * @shape: zeros if any will do
 * @twisted: its torus is twisted
 * @graph: it accepts a graph, whatever share of the others does
 */
struct ocs_job {
	double arrival;
	double duration;
	double weight;
	uint32_t chips;
	uint32_t shape[3];
	bool twisted;
	bool graph;
};

/**
 * struct ocs_jobs - a trace or a mix
 * @jobs: a trace is in order of arrival, from 0
 * @count: the length of @jobs
 * @is_mix: it has weights, not times
 * @n_ignored: the jobs of the file that never ran or had no accelerator
 */
struct ocs_jobs {
	struct ocs_job *jobs;
	size_t count;
	bool is_mix;
	size_t n_ignored;
};

/**
 * struct ocs_outage - a time in which a server is down
 * @server: its number
 * @start: when it fails
 * @end: when it is back
 */
struct ocs_outage {
	uint32_t server;
	double start;
	double end;
};

/**
 * struct ocs_outages - a fault trace
 * @outages: in no order; they may overlap
 * @count: the length of @outages
 * @n_faults: in the file, where one outage may be several
 * @n_named: the servers that the file names
 * @on_hosts: they are hosts of the pod, and numbered as such, cube by cube
 * @length: the time of the last event, after which the trace repeats
 */
struct ocs_outages {
	struct ocs_outage *outages;
	size_t count;
	size_t n_faults;
	uint32_t n_named;
	bool on_hosts;
	double length;
};

/**
 * enum ocs_action - what a replay does to its pod
 * @OCS_ACTION_CREATE: a job starts, or goes on, on a new slice
 * @OCS_ACTION_SWAP: a spare takes the place of what failed in its slice
 * @OCS_ACTION_DELETE: it gives up its slice
 * @OCS_ACTION_FAIL: a host goes down
 * @OCS_ACTION_REPAIR: it comes back
 */
enum ocs_action {
	OCS_ACTION_CREATE,
	OCS_ACTION_SWAP,
	OCS_ACTION_DELETE,
	OCS_ACTION_FAIL,
	OCS_ACTION_REPAIR,
};

/**
 * struct ocs_decision - a step that ocsctl could take on a live pod
 * @time: when
 * @action: what
 * @job: the number of the job, from 1; 0 for a fault or a repair
 * @slice: its slice after the step, or NULL
 * @host: the host that fails or is repaired, counted cube by cube
 * @mirror_moves: the circuits that it makes or breaks
 */
struct ocs_decision {
	double time;
	enum ocs_action action;
	uint64_t job;
	const struct ocs_slice *slice;
	uint32_t host;
	uint32_t mirror_moves;
};

/**
 * struct ocs_scenario - what to replay; the same one always gives the same result
 * @snapshot: the pod and its cables; it is taken to be idle and healthy
 * @jobs: the demand
 * @backlog: for a mix, the jobs that are always waiting
 * @duration: for a mix, the mean of its exponential durations
 * @graph_share: the fraction of the jobs that accept a graph
 * @restart: the time that an interruption costs a job
 * @outages: a fault trace, or NULL
 * @n_servers: how many that trace watched, unless it names hosts of the pod
 * @availability: without a trace, the fraction of the time that a host is up; 0 for always
 * @horizon: stop at this time; 0 for no limit
 * @max_jobs: stop when this many have ended; 0 for no limit. A mix needs one of the two
 * @seed: for the mix, the faults, and which jobs accept a graph
 * @watch: unless NULL, gets each decision
 * @data: for @watch
 */
struct ocs_scenario {
	const struct ocs_snapshot *snapshot;
	const struct ocs_jobs *jobs;
	uint32_t backlog;
	double duration;
	double graph_share;
	double restart;
	const struct ocs_outages *outages;
	uint32_t n_servers;
	double availability;
	double horizon;
	uint64_t max_jobs;
	uint64_t seed;
	void (*watch)(void *data, const struct ocs_decision *decision);
	void *data;
};

/**
 * enum ocs_use - what a chip is doing
 * @OCS_USE_GOODPUT: work that counts
 * @OCS_USE_RESTARTING: making up for an interruption
 * @OCS_USE_PADDING: it rounds a job up to a shape
 * @OCS_USE_IDLE: nothing, though it is healthy
 * @OCS_USE_FAILED: its host is down
 * @OCS_USES: how many there are
 */
enum ocs_use {
	OCS_USE_GOODPUT,
	OCS_USE_RESTARTING,
	OCS_USE_PADDING,
	OCS_USE_IDLE,
	OCS_USE_FAILED,
	OCS_USES,
};

/**
 * struct ocs_tally - the result of a replay
 * @policy: of the replay
 * @elapsed: its length
 * @shares: of all chip time, by &enum ocs_use; they add up to 1
 * @mean_wait: of the time that a job spends in the queue in all
 * @p95_wait: likewise, within 1%
 * @max_wait: likewise
 * @finished: jobs
 * @dropped: jobs that faults left no place for
 * @too_large: jobs of a trace, or kinds of a mix, that the pod could never hold
 * @faults: the times that a host went down
 * @interruptions: the times that this stopped a job
 * @swaps: those after which it went on at once, on a spare
 * @mirror_moves: circuits made or broken; estimated for graphs
 * @period: the length of each of @busy but the last
 * @n_periods: the length of @busy
 * @busy: the share of the chips that jobs used, over time
 */
struct ocs_tally {
	enum ocs_policy policy;
	double elapsed;
	double shares[OCS_USES];
	double mean_wait;
	double p95_wait;
	double max_wait;
	uint64_t finished;
	uint64_t dropped;
	uint64_t too_large;
	uint64_t faults;
	uint64_t interruptions;
	uint64_t swaps;
	uint64_t mirror_moves;
	double period;
	size_t n_periods;
	double busy[OCS_MAX_PERIODS];
};

/**
 * struct ocs_usable - what faults leave to slices of one size
 * @chips: the size
 * @shares: of all chip time, by &enum ocs_policy
 */
struct ocs_usable {
	uint32_t chips;
	double shares[OCS_POLICIES];
};

/**
 * ocs_jobs_parse() - read a job trace or a shape mix
 * @pod: the pod that it is for
 * @file: CSV, or the output of "sacct -P"
 * @jobs: the result, for ocs_jobs_release()
 * @error: why it failed
 */
int ocs_jobs_parse(const struct ocs_pod *pod, const struct ocs_file *file, struct ocs_jobs *jobs,
		   struct ocs_error *error);

/**
 * ocs_jobs_published() - get the slice shapes of a TPU v4 fleet, by popularity
 * @jobs: gets the mix, for ocs_jobs_release()
 * @error: why it failed
 */
int ocs_jobs_published(struct ocs_jobs *jobs, struct ocs_error *error);

/**
 * ocs_jobs_release() - free a trace or a mix
 * @jobs: from ocs_jobs_parse() or ocs_jobs_published()
 */
void ocs_jobs_release(struct ocs_jobs *jobs);

/**
 * ocs_outages_parse() - read a fault trace
 * @snapshot: the pod, with its hosts
 * @file: a JSON list of events
 * @outages: the result, for ocs_outages_release()
 * @error: why it failed
 */
int ocs_outages_parse(const struct ocs_snapshot *snapshot, const struct ocs_file *file,
		      struct ocs_outages *outages, struct ocs_error *error);

/**
 * ocs_outages_release() - free a fault trace
 * @outages: from ocs_outages_parse()
 */
void ocs_outages_release(struct ocs_outages *outages);

/**
 * ocs_time_for_faults() - how long a replay must be to see a number of faults
 * @pod: the pod
 * @availability: the fraction of the time that a host is up
 * @count: the faults
 *
 * Return: the time in which its hosts have about that many.
 */
double ocs_time_for_faults(const struct ocs_pod *pod, double availability, uint32_t count);

/**
 * ocs_replay() - run jobs and faults against a pod
 * @scenario: the pod, the jobs and the faults
 * @policy: what the pod can do
 * @tally: the result, which needs no release
 * @error: why it failed
 */
int ocs_replay(const struct ocs_scenario *scenario, enum ocs_policy policy, struct ocs_tally *tally,
	       struct ocs_error *error);

/**
 * ocs_usable_sizes() - the slice sizes worth asking about: a host, then whole cubes
 * @pod: the pod
 * @rows: has room for %OCS_MAX_SIZES; each gets its size
 *
 * Return: the number of rows.
 */
size_t ocs_usable_sizes(const struct ocs_pod *pod, struct ocs_usable *rows);

/**
 * ocs_replay_usable() - replay endless jobs of one size, under each policy
 * @scenario: gives the pod, the faults, the horizon and the seed
 * @row: has the size, and gets the shares
 * @error: why it failed
 */
int ocs_replay_usable(const struct ocs_scenario *scenario, struct ocs_usable *row,
		      struct ocs_error *error);

/**
 * ocs_tally_chart() - draw the results of replays
 * @pod: the pod
 * @tallies: from ocs_replay()
 * @count: the length of @tallies
 * @svg: gets an SVG document, for the caller to free()
 * @error: why it failed
 */
int ocs_tally_chart(const struct ocs_pod *pod, const struct ocs_tally *tallies, size_t count,
		    char **svg, struct ocs_error *error);

/**
 * ocs_usable_chart() - draw what faults leave to slices of each size
 * @pod: the pod
 * @rows: from ocs_replay_usable()
 * @count: the length of @rows
 * @svg: gets an SVG document, for the caller to free()
 * @error: why it failed
 */
int ocs_usable_chart(const struct ocs_pod *pod, const struct ocs_usable *rows, size_t count,
		     char **svg, struct ocs_error *error);

/**
 * ocs_policy_name() - the word for a policy
 * @policy: below %OCS_POLICIES
 *
 * Return: a static string such as "swap".
 */
const char *ocs_policy_name(enum ocs_policy policy);

/**
 * ocs_use_name() - the word for what a chip is doing
 * @use: below %OCS_USES
 *
 * Return: a static string such as "goodput".
 */
const char *ocs_use_name(enum ocs_use use);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
