// SPDX-License-Identifier: GPL-2.0-only
/* From the options of 'replay' to a scenario. */
#include <strings.h>

#include "replay.h"

#define DEFAULT_DAYS 365
/* Enough for usable shares that are right to about half a percent. */
#define DEFAULT_FAULTS 50000

static int check_together(struct call *call)
{
	const enum option_id *for_jobs = TAKES(OPT_JOBS, OPT_COUNT, OPT_BACKLOG, OPT_DURATION,
					       OPT_GRAPH_SHARE, OPT_RESTART, OPT_POLICY,
					       OPT_DECISIONS);
	const char *const *given = call->options;

	for (const enum option_id *id = for_jobs; *id != N_OPTIONS && given[OPT_USABLE]; id++)
		if (given[*id])
			return fail(call, -EINVAL,
				    "--usable runs endless jobs, so --%s means nothing",
				    option_name(*id));
	if (given[OPT_USABLE] && !given[OPT_FAULTS] && !given[OPT_AVAILABILITY])
		return fail(call, -EINVAL, "--usable needs --faults or --availability");
	if (given[OPT_FAULTS] && given[OPT_AVAILABILITY])
		return fail(call, -EINVAL, "give either --faults or --availability");
	if (given[OPT_SERVERS] && !given[OPT_FAULTS])
		return fail(call, -EINVAL, "--servers means nothing without --faults");
	if (given[OPT_JOBS] && given[OPT_SHAPE])
		return fail(call, -EINVAL, "give either --jobs or --shape");
	if (given[OPT_DECISIONS] && (!given[OPT_POLICY] || given[OPT_SVG]))
		return fail(call, -EINVAL, "--decisions needs --policy, and makes no chart");
	if (given[OPT_POD])
		return fail(call, -EINVAL,
			    "a replay has no live pod; name a preset, or a file from 'pod export'");
	return 0;
}

static int blame(struct call *call, enum option_id id, int err)
{
	struct ocs_error cause = call->error;

	return err ? fail(call, err, "--%s: %s", option_name(id), cause.message) : 0;
}

static int share_option(struct call *call, enum option_id id, double *share)
{
	if (!call->options[id])
		return 0;
	if (blame(call, id,
		  ocs_parse_quantity(call->options[id], OCS_QUANTITY_SHARE, share, NULL,
				     &call->error)))
		return -EINVAL;
	if (*share > 0 && *share <= 0.01 && !strchr(call->options[id], '%'))
		return fail(call, -EINVAL, "--%s is a percentage; write %g%% or %g%%",
			    option_name(id), *share * 10000, *share * 100);
	return 0;
}

static int seconds_option(struct call *call, enum option_id id, double *seconds)
{
	uint64_t ms;

	if (!call->options[id])
		return 0;
	if (time_option(call, id, 0, UINT32_MAX, &ms))
		return -EINVAL;
	*seconds = (double)ms / 1000;
	return 0;
}

static int read_numbers(struct call *call, struct ocs_scenario *scenario)
{
	uint32_t seed = 0, days = 0, count = 0;
	int err;

	err = number_option(call, OPT_SEED, 0, UINT32_MAX, &seed);
	err = err ?: number_option(call, OPT_DAYS, 1, OCS_MAX_DAYS, &days);
	err = err ?: number_option(call, OPT_COUNT, 1, UINT32_MAX, &count);
	err = err ?: number_option(call, OPT_BACKLOG, 1, OCS_MAX_BACKLOG, &scenario->backlog);
	err = err ?: number_option(call, OPT_SERVERS, 1, OCS_MAX_SERVERS, &scenario->n_servers);
	err = err ?: seconds_option(call, OPT_DURATION, &scenario->duration);
	err = err ?: seconds_option(call, OPT_RESTART, &scenario->restart);
	err = err ?: share_option(call, OPT_GRAPH_SHARE, &scenario->graph_share);
	err = err ?: share_option(call, OPT_AVAILABILITY, &scenario->availability);
	if (!err && call->options[OPT_AVAILABILITY] && scenario->availability < 0.5)
		return fail(call, -EINVAL, "--availability is at least 50%%");
	scenario->seed = seed;
	scenario->horizon = days * OCS_DAY;
	scenario->max_jobs = count;
	return err;
}

static int read_policies(struct call *call, uint32_t *policies)
{
	const char *name = call->options[OPT_POLICY];

	for (int policy = 0; policy < OCS_POLICIES; policy++)
		if (!name || !strcasecmp(name, ocs_policy_name(policy)))
			*policies |= 1U << policy;
	return *policies ? 0
			 : fail(call, -EINVAL, "a policy is static, swap or graph, not '%.40s'",
				name);
}

static int read_shape(struct call *call, struct ocs_jobs *jobs)
{
	struct ocs_job *job = must(calloc(1, sizeof(*job)));
	struct ocs_fitting fitting;
	int err;

	*jobs = (struct ocs_jobs){ job, 1, true, 0 };
	err = ocs_parse_shape(call->options[OPT_SHAPE], job->shape, &call->error);
	err = err ?: ocs_shape_fit(&call->snapshot->pod, job->shape, false, &fitting, &call->error);
	job->chips = job->shape[0] * job->shape[1] * job->shape[2];
	job->weight = 1;
	return err;
}

static int read_jobs(struct call *call, struct ocs_jobs *jobs)
{
	struct ocs_file file;
	int err;

	if (call->options[OPT_SHAPE])
		return read_shape(call, jobs);
	if (!call->options[OPT_JOBS])
		return ocs_jobs_published(jobs, &call->error);
	err = ocs_file_read(call->options[OPT_JOBS], &file, &call->error);
	err = err ?: ocs_jobs_parse(&call->snapshot->pod, &file, jobs, &call->error);
	ocs_file_release(&file);
	if (!err && !jobs->is_mix && (call->options[OPT_BACKLOG] || call->options[OPT_DURATION]))
		return fail(call, -EINVAL,
			    "a trace has its own times; --backlog and --duration are for a mix");
	return err;
}

static int read_faults(struct call *call, struct replay *replay)
{
	struct ocs_outages *outages = &replay->outages;
	struct ocs_file file;
	int err;

	if (!call->options[OPT_FAULTS])
		return 0;
	err = ocs_file_read(call->options[OPT_FAULTS], &file, &call->error);
	err = err ?: ocs_outages_parse(call->snapshot, &file, outages, &call->error);
	ocs_file_release(&file);
	replay->scenario.outages = outages;
	if (err || outages->on_hosts != !!call->options[OPT_SERVERS])
		return err;
	if (outages->on_hosts)
		return fail(call, -EINVAL,
			    "the fault trace names hosts of the pod, so --servers means nothing");
	return fail(call, -EINVAL,
		    "the fault trace names %u server%s that failed, but its rate depends on how many were watched\n  give that number, as in --servers 400, which is right for the InfiniteHBD trace",
		    outages->n_named, plural(outages->n_named));
}

static double default_horizon(struct call *call, const struct ocs_scenario *scenario)
{
	if (scenario->max_jobs || !scenario->jobs->is_mix)
		return 0;
	if (scenario->outages)
		return scenario->outages->length;
	if (call->options[OPT_USABLE])
		return ocs_time_for_faults(&call->snapshot->pod, scenario->availability,
					   DEFAULT_FAULTS);
	return DEFAULT_DAYS * OCS_DAY;
}

int read_replay(struct call *call, struct replay *replay)
{
	struct ocs_scenario *scenario = &replay->scenario;
	uint32_t n_cubes = 0;
	int err;

	*scenario = (struct ocs_scenario){ .jobs = &replay->jobs,
					   .backlog = 20,
					   .duration = 4 * OCS_HOUR,
					   .graph_share = 0.5,
					   .restart = 600 };
	err = check_together(call);
	err = err ?: read_numbers(call, scenario);
	err = err ?: read_policies(call, &replay->policies);
	err = err ?: number_option(call, OPT_CUBES, 1, OCS_MAX_CUBES, &n_cubes);
	err = err ?: ocs_offline_pod(*call->args, NULL, n_cubes, &call->snapshot, &call->error);
	err = err ?: read_jobs(call, &replay->jobs);
	err = err ?: read_faults(call, replay);
	scenario->snapshot = call->snapshot;
	if (!err && scenario->horizon == 0)
		scenario->horizon = default_horizon(call, scenario);
	return err;
}
