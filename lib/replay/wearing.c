// SPDX-License-Identifier: LGPL-2.1-or-later
/* When hosts fail and come back: by a trace, or at random. */
#include "internal.h"

/* In Google's TPU v4 fleet, 0.08% of the machines fail each day. */
#define FAILURE_RATE (0.0008 / OCS_DAY)
#define MAX_OUTAGES 4000000

static uint32_t count_hosts(const struct ocs_pod *pod)
{
	return pod->n_cubes * ocs_hosts_a_cube(pod);
}

double ocs_time_for_faults(const struct ocs_pod *pod, double availability, uint32_t count)
{
	return MIN(count / (count_hosts(pod) * availability * FAILURE_RATE), OCS_MAX_SECONDS);
}

/* A fault of no length must still strike, so at one time hosts go down first. */
static int compare_blows(const void *left, const void *right)
{
	const struct ocs_blow *one = left, *other = right;

	if (one->time != other->time)
		return one->time < other->time ? -1 : 1;
	if (one->down != other->down)
		return other->down - one->down;
	return (int)one->host - (int)other->host;
}

/* The trace is a ring, so an outage that runs over its end stands at its start. */
static void add_outage(struct ocs_wearing *wearing, const struct ocs_outage *outage, double shift,
		       uint32_t host)
{
	double start = outage->start + shift, end = outage->end + shift;

	if (start <= wearing->length && end > wearing->length) {
		wearing->blows[wearing->n_blows++] = (struct ocs_blow){ -1, host, true };
		wearing->n_standing++;
	}
	start -= start > wearing->length ? wearing->length : 0;
	end -= end > wearing->length ? wearing->length : 0;
	wearing->blows[wearing->n_blows++] = (struct ocs_blow){ start, host, true };
	wearing->blows[wearing->n_blows++] = (struct ocs_blow){ end, host, false };
}

/* Servers become hosts at random. A larger pod takes more copies, each shifted in time. */
static int lay_trace(struct ocs_wearing *wearing, const struct ocs_outages *trace,
		     uint32_t n_servers, struct ocs_error *error)
{
	uint32_t copies = howmany(wearing->n_hosts, n_servers), *hosts;

	if (copies * trace->count > MAX_OUTAGES)
		return ocs_fail(error, -EINVAL,
				"%u copies of the fault trace have more than %d outages", copies,
				MAX_OUTAGES);
	if (!OCS_NEW(wearing->blows, 3 * trace->count * copies) ||
	    !OCS_NEW(hosts, copies * n_servers))
		return ocs_no_memory(error);
	for (uint32_t i = 0; i < copies * n_servers; i++)
		hosts[i] = i;
	if (!trace->on_hosts)
		ocs_shuffle(&wearing->random, hosts, copies * n_servers);
	wearing->length = trace->length;
	for (uint32_t copy = 0; copy < copies; copy++) {
		double shift = copy ? ocs_uniform(&wearing->random) * trace->length : 0;

		for (size_t i = 0; i < trace->count; i++) {
			uint32_t host = hosts[copy * n_servers + trace->outages[i].server];

			if (host < wearing->n_hosts)
				add_outage(wearing, &trace->outages[i], shift, host);
		}
	}
	free(hosts);
	qsort(wearing->blows, wearing->n_blows, sizeof(*wearing->blows), compare_blows);
	return 0;
}

/* Start in the steady state, with each host down by its own chance. */
static int start_random(struct ocs_wearing *wearing, double availability, struct ocs_error *error)
{
	uint32_t n_up = 0;

	if (!OCS_NEW(wearing->hosts, wearing->n_hosts) ||
	    !OCS_NEW(wearing->blows, wearing->n_hosts))
		return ocs_no_memory(error);
	wearing->repair_rate = FAILURE_RATE * availability / (1 - availability);
	for (uint32_t host = 0; host < wearing->n_hosts; host++) {
		if (ocs_uniform(&wearing->random) < availability) {
			wearing->hosts[wearing->n_hosts - ++n_up] = host;
			continue;
		}
		wearing->hosts[wearing->n_down++] = host;
		wearing->blows[wearing->n_blows++] = (struct ocs_blow){ 0, host, true };
	}
	return 0;
}

static void advance_at_random(struct ocs_wearing *wearing)
{
	uint32_t n_down = wearing->n_down, n_up = wearing->n_hosts - n_down, pick, edge;
	double failing = n_up * FAILURE_RATE, rate = failing + n_down * wearing->repair_rate;
	struct ocs_blow *next = &wearing->next;

	next->time += ocs_exponential(&wearing->random, 1 / rate);
	next->down = ocs_uniform(&wearing->random) * rate < failing;
	pick = next->down ? n_down + ocs_random(&wearing->random, n_up)
			  : ocs_random(&wearing->random, n_down);
	edge = next->down ? wearing->n_down++ : --wearing->n_down;
	next->host = wearing->hosts[pick];
	wearing->hosts[pick] = wearing->hosts[edge];
	wearing->hosts[edge] = next->host;
}

void ocs_wearing_advance(struct ocs_wearing *wearing)
{
	if (wearing->at == wearing->n_blows && wearing->hosts) {
		advance_at_random(wearing);
		return;
	}
	if (!wearing->n_blows) {
		wearing->next.time = INFINITY;
		return;
	}
	if (wearing->at == wearing->n_blows) {
		wearing->at = wearing->n_standing;
		wearing->lap += wearing->length;
	}
	wearing->next = wearing->blows[wearing->at++];
	wearing->next.time = MAX(wearing->next.time, 0) + wearing->lap;
}

int ocs_wearing_init(struct ocs_wearing *wearing, const struct ocs_scenario *scenario,
		     struct ocs_error *error)
{
	const struct ocs_outages *trace = scenario->outages;
	uint32_t n_servers = scenario->n_servers;
	int err = 0;

	*wearing = (struct ocs_wearing){ .random = scenario->seed,
					 .n_hosts = count_hosts(&scenario->snapshot->pod) };
	if (trace && !trace->on_hosts &&
	    (n_servers < trace->n_named || n_servers > OCS_MAX_SERVERS))
		return ocs_fail(error, -EINVAL,
				"the fault trace names %u servers, so it cannot have watched %u",
				trace->n_named, n_servers);
	if (trace)
		err = lay_trace(wearing, trace, trace->on_hosts ? wearing->n_hosts : n_servers,
				error);
	else if (scenario->availability > 0 && scenario->availability < 1)
		err = start_random(wearing, scenario->availability, error);
	if (!err)
		ocs_wearing_advance(wearing);
	return err;
}

void ocs_wearing_release(struct ocs_wearing *wearing)
{
	free(wearing->blows);
	free(wearing->hosts);
}
