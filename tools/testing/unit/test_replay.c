// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "support.h"

#define YEAR (348 * OCS_DAY)
#define SERVERS 400
#define FAULTS 584
#define MAX_JOBS 2048

#define JOB(at, lasts, size) \
	{ \
		.arrival = (at), .duration = (lasts), .chips = (size) \
	}

static struct ocs_outage outages[FAULTS];
static struct ocs_outages trace = { outages, FAULTS, FAULTS, SERVERS, false, YEAR };
static struct ocs_jobs mix;

/* The rate of the InfiniteHBD trace: 584 faults on 400 servers, which are down 2.3% of the time. */
static int set_up(void **state)
{
	double mean = 0.0231 * SERVERS * YEAR / FAULTS;
	uint64_t seed = 1;

	for (size_t i = 0; i < FAULTS; i++) {
		double length = -mean * log(((double)i + 0.5) / FAULTS);

		outages[i].server = roll(&seed, SERVERS);
		outages[i].start = roll(&seed, (uint32_t)(YEAR - length));
		outages[i].end = outages[i].start + length;
	}
	return ocs_jobs_published(&mix, &last_error);
}

static struct ocs_tally replay(const struct ocs_scenario *scenario, enum ocs_policy policy)
{
	struct ocs_tally tally;
	double sum = 0;

	if (ocs_replay(scenario, policy, &tally, &last_error))
		fail_msg("%s", last_error.message);
	for (int use = 0; use < OCS_USES; use++)
		sum += tally.shares[use];
	assert_float_equal(sum, 1, 0.000001);
	return tally;
}

/* Three cubes, one job on two of them, and a host of the first that is down from 100 to 600. */
static void one_fault_by_hand(void **state)
{
	struct ocs_outage outage = { 3, 100, 600 };
	struct ocs_outages one = { &outage, 1, 1, 1, true, OCS_DAY };
	struct ocs_job job[] = { JOB(0, 1000, 120), JOB(0, 1, 193) };
	struct ocs_jobs jobs = { job, 2, false, 0 };
	struct ocs_snapshot *pod = make_pod("tpu-v4", 3);
	struct ocs_scenario scenario = { pod, &jobs, .graph_share = 1, .restart = 50,
					 .outages = &one };
	struct ocs_tally tally = replay(&scenario, OCS_POLICY_STATIC);

	assert_int_equal(tally.elapsed, 1550);
	assert_int_equal(tally.max_wait, 500);
	assert_int_equal(tally.too_large, 1);
	assert_int_equal(tally.swaps + tally.mirror_moves, 0);
	assert_float_equal(tally.shares[OCS_USE_GOODPUT] * 192 * 1550, 120 * 1000, 0.1);
	assert_float_equal(tally.shares[OCS_USE_RESTARTING] * 192 * 1550, 120 * 50, 0.1);
	assert_float_equal(tally.shares[OCS_USE_PADDING] * 192 * 1550, 8 * 1050, 0.1);
	assert_float_equal(tally.shares[OCS_USE_FAILED] * 192 * 1550, 4 * 500, 0.1);

	/* The swap breaks and makes 16 circuits on x and y, where the cube wraps, and 32 on z. */
	tally = replay(&scenario, OCS_POLICY_SWAP);
	assert_int_equal(tally.elapsed, 1050);
	assert_int_equal(tally.max_wait, 0);
	assert_int_equal(tally.swaps, 1);
	assert_int_equal(tally.mirror_moves, 96 + 2 * 64 + 96);

	/* A fault of no length interrupts too, and one that outlasts its patience drops the job. */
	outage.end = outage.start;
	assert_int_equal(replay(&scenario, OCS_POLICY_STATIC).elapsed, 1050);
	outage.end = 5000;
	assert_int_equal(replay(&scenario, OCS_POLICY_STATIC).dropped, 1);

	/* With two cubes damaged, only a graph has room. */
	one.outages = (struct ocs_outage[]){ { 3, 0, 5000 }, { 20, 0, 5000 } };
	one.count = 2;
	assert_int_equal(replay(&scenario, OCS_POLICY_SWAP).finished, 0);
	tally = replay(&scenario, OCS_POLICY_GRAPH);
	assert_int_equal(tally.elapsed, 1000);
	assert_int_equal(tally.shares[OCS_USE_PADDING] * 1000, 0);
	ocs_snapshot_free(pod);
}

/* Without a reservation, the overlapping small jobs would keep the large one out to the end. */
static void backfill_does_not_starve_a_large_job(void **state)
{
	struct ocs_job job[100] = { JOB(0, 100, 64), JOB(1, 100, 128) };
	struct ocs_jobs jobs = { job, ARRAY_SIZE(job), false, 0 };
	struct ocs_snapshot *pod = make_pod("tpu-v4", 2);
	struct ocs_scenario scenario = { pod, &jobs, .seed = 0 };
	struct ocs_tally tally;

	for (size_t i = 2; i < ARRAY_SIZE(job); i++)
		job[i] = (struct ocs_job)JOB(60.0 * (double)(i - 1), 100, 64);
	tally = replay(&scenario, OCS_POLICY_SWAP);
	assert_int_equal(tally.finished, 100);
	assert_in_range(tally.max_wait, 159, 300);
	assert_true(tally.mean_wait <= tally.p95_wait && tally.p95_wait <= tally.max_wait);
	ocs_snapshot_free(pod);
}

/* A second account of a replay, kept from its decisions alone. */
struct audit {
	const struct ocs_snapshot *pod;
	bool fixed;
	double time;
	double held;
	double failed;
	uint64_t down[16];
	uint64_t has[MAX_JOBS][16];
	uint64_t used[16];
	size_t n_swaps;
};

static void audit_slice(struct audit *audit, uint64_t *has, const struct ocs_slice *slice)
{
	uint32_t chips = 0;

	for (uint32_t i = 0; i < slice->n_members; i++) {
		struct ocs_member member = slice->members[i];

		assert_false(member.chips & (audit->used[member.cube] | audit->down[member.cube]));
		if (audit->fixed)
			assert_int_equal(member.cube % slice->n_members, i);
		audit->used[member.cube] |= member.chips;
		has[member.cube] = member.chips;
		chips += ocs_popcount(member.chips);
	}
	assert_int_equal(chips, slice->n_chips);
}

static void audit_time(struct audit *audit, double time)
{
	assert_true(time >= audit->time);
	for (size_t i = 0; time > audit->time && i < audit->pod->n_cubes; i++) {
		assert_false(audit->used[i] & audit->down[i]);
		audit->held += (time - audit->time) * ocs_popcount(audit->used[i]);
		audit->failed += (time - audit->time) * ocs_popcount(audit->down[i]);
	}
	audit->time = time;
}

static void audit_step(void *data, const struct ocs_decision *decision)
{
	struct audit *audit = data;
	const struct ocs_pod *pod = &audit->pod->pod;
	uint32_t cube = decision->host / ocs_hosts_a_cube(pod);
	uint64_t host = ocs_host_chips(pod, decision->host % ocs_hosts_a_cube(pod));

	audit_time(audit, decision->time);
	if (!decision->job) {
		assert_int_equal(!(audit->down[cube] & host), decision->action == OCS_ACTION_FAIL);
		audit->down[cube] ^= host;
		return;
	}
	assert_in_range(decision->job, 1, MAX_JOBS - 1);
	for (size_t i = 0; i < audit->pod->n_cubes; i++) {
		audit->used[i] &= ~audit->has[decision->job][i];
		audit->has[decision->job][i] = 0;
	}
	if (decision->slice)
		audit_slice(audit, audit->has[decision->job], decision->slice);
	audit->n_swaps += decision->action == OCS_ACTION_SWAP;
}

static void no_chip_is_shared_or_used_while_down(void **state)
{
	static const char *const presets[] = { "tpu-v4", "2d", "lab" };
	static struct audit audit;

	for (uint32_t seed = 0; seed < 18; seed++) {
		struct ocs_snapshot *pod = make_pod(presets[seed % 3], 16);
		struct ocs_scenario scenario = { pod,
						 &mix,
						 5,
						 30 * OCS_DAY,
						 0.5,
						 OCS_HOUR,
						 seed % 2 ? &trace : NULL,
						 SERVERS,
						 0.98,
						 .max_jobs = 300,
						 seed,
						 audit_step,
						 &audit };
		enum ocs_policy policy = seed / 6;
		struct ocs_tally tally;
		double all;

		audit = (struct audit){ pod, policy == OCS_POLICY_STATIC, .time = 0 };
		tally = replay(&scenario, policy);
		audit_time(&audit, tally.elapsed);
		all = tally.elapsed * 16 * ocs_chips_a_cube(&pod->pod);
		assert_float_equal(audit.failed / all, tally.shares[OCS_USE_FAILED], 0.000001);
		assert_float_equal(1 - (audit.held + audit.failed) / all,
				   tally.shares[OCS_USE_IDLE], 0.000001);
		assert_true(tally.interruptions);
		assert_int_equal(audit.n_swaps, tally.swaps);
		assert_int_equal(!tally.swaps, audit.fixed);
		ocs_snapshot_free(pod);
	}
}

/* Each of @units is up with chance @up, and a slice takes any @size of them. */
static double binomial_share(uint32_t units, double up, uint32_t size)
{
	double share = 0;

	for (uint32_t n = 0; n <= units; n++)
		share += (n - n % size) *
			 exp(lgamma(units + 1) - lgamma(n + 1) - lgamma(units - n + 1) +
			     n * log(up) + (units - n) * log1p(-up));
	return share / units;
}

static void usable_shares_are_binomial(void **state)
{
	static const struct {
		double availability;
		uint32_t cubes;
	} cases[] = { { 0.99, 1 },   { 0.99, 8 },   { 0.995, 4 },
		      { 0.995, 48 }, { 0.999, 16 }, { 0.999, 32 } };
	struct ocs_snapshot *pod = make_pod("tpu-v4", 0);

	assert_float_equal(binomial_share(64, pow(0.99, 16), 8), 0.796, 0.0005);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		double up = cases[i].availability, cubes = cases[i].cubes;
		struct ocs_scenario scenario = { pod, .availability = up, .seed = i };
		struct ocs_usable row = { .chips = 64 * cases[i].cubes };

		scenario.horizon = ocs_time_for_faults(&pod->pod, up, 5000);
		assert_int_equal(ocs_replay_usable(&scenario, &row, &last_error), 0);
		assert_float_equal(row.shares[OCS_POLICY_STATIC],
				   floor(64 / cubes) * cubes / 64 * pow(up, 16 * cubes), 0.015);
		assert_float_equal(row.shares[OCS_POLICY_SWAP],
				   binomial_share(64, pow(up, 16), cases[i].cubes), 0.015);
		assert_float_equal(row.shares[OCS_POLICY_GRAPH],
				   binomial_share(1024, up, 16 * cases[i].cubes), 0.015);
	}
	ocs_snapshot_free(pod);
}

/* The usable shares of 25 cubes by their definitions, sampled every few hours. */
static void usable_shares_follow_a_trace(void **state)
{
	struct ocs_usable rows[] = { { .chips = 4 }, { .chips = 64 }, { .chips = 512 } };
	struct ocs_snapshot *pod = make_pod("tpu-v4", 25);
	struct ocs_outages named = trace;
	struct ocs_scenario scenario = { pod, .outages = &named, .horizon = 2 * YEAR };
	double hosts = 0, cubes = 0, slices = 0, blocks = 0;
	const int samples = 2000;

	for (int i = 0; i < samples; i++) {
		double time = YEAR * (i + 0.5) / samples;
		uint32_t damaged = 0, n_up = SERVERS, healthy;
		bool down[SERVERS] = {};

		for (const struct ocs_outage *o = outages; o < outages + FAULTS; o++) {
			if (time < o->start || time > o->end || down[o->server])
				continue;
			down[o->server] = true;
			damaged |= 1U << o->server / 16;
			n_up--;
		}
		healthy = 25 - ocs_popcount(damaged);
		hosts += n_up / 400.0 / samples;
		cubes += healthy / 25.0 / samples;
		slices += (healthy - healthy % 8) / 25.0 / samples;
		for (int block = 0; block < 3; block++)
			blocks += !(damaged >> 8 * block & 0xff) * 8 / 25.0 / samples;
	}
	named.on_hosts = true;
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		assert_int_equal(ocs_replay_usable(&scenario, &rows[i], &last_error), 0);
	assert_float_equal(rows[0].shares[OCS_POLICY_GRAPH], hosts, 0.0002);
	assert_float_equal(rows[1].shares[OCS_POLICY_SWAP], cubes, 0.002);
	assert_float_equal(rows[2].shares[OCS_POLICY_SWAP], slices, 0.002);
	assert_float_equal(rows[2].shares[OCS_POLICY_STATIC], blocks, 0.002);
	ocs_snapshot_free(pod);
}

static double loss(const struct ocs_tally *tally)
{
	return tally->shares[OCS_USE_IDLE] + tally->shares[OCS_USE_FAILED];
}

static void ironwood_stays_full(void **state)
{
	struct ocs_snapshot *pod = make_pod("ironwood", 0);
	struct ocs_scenario scenario = { pod, &mix, 20, 4 * OCS_HOUR, 0.5, 600, .max_jobs = 10000 };
	struct ocs_tally swap, graph;

	for (int policy = OCS_POLICY_SWAP; policy <= OCS_POLICY_GRAPH; policy++) {
		struct ocs_tally tally = replay(&scenario, policy);

		assert_true(tally.shares[OCS_USE_GOODPUT] >= 0.97);
		assert_true(tally.max_wait <= 15 * scenario.duration);
		assert_int_equal(tally.dropped, 0);
	}
	scenario.max_jobs = 0;
	scenario.horizon = YEAR;
	scenario.outages = &trace;
	scenario.n_servers = SERVERS;
	swap = replay(&scenario, OCS_POLICY_SWAP);
	graph = replay(&scenario, OCS_POLICY_GRAPH);
	assert_float_equal(graph.shares[OCS_USE_FAILED], 0.023, 0.001);
	assert_int_equal(graph.faults, swap.faults);
	assert_int_equal(graph.dropped, 0);
	if (loss(&graph) >= loss(&swap) / 4)
		fail_msg("graphs lose %.4f, and swapping %.4f", loss(&graph), loss(&swap));
	ocs_snapshot_free(pod);
}

static void a_chart_shows_the_figures_and_escapes_the_name(void **state)
{
	struct ocs_tally tally = { OCS_POLICY_SWAP, 100, { 0.75, 0, 0, 0.25 },
				   .period = 50,    2,	 { 1, 0.5 } };
	struct ocs_pod pod = { "a<b", { 4, 4, 4 }, { 2, 2, 1 }, .n_cubes = 2 };
	char *svg;

	assert_int_equal(ocs_tally_chart(&pod, &tally, 1, &svg, &last_error), 0);
	assert_non_null(strstr(svg, "128 chips of a&#60;b"));
	assert_non_null(strstr(svg, "width='540'"));
	assert_non_null(strstr(svg, ">75.0%<"));
	assert_non_null(strstr(svg, "points='250,178 610,288 '"));
	free(svg);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(one_fault_by_hand),
		cmocka_unit_test(backfill_does_not_starve_a_large_job),
		cmocka_unit_test(no_chip_is_shared_or_used_while_down),
		cmocka_unit_test(usable_shares_are_binomial),
		cmocka_unit_test(usable_shares_follow_a_trace),
		cmocka_unit_test(ironwood_stays_full),
		cmocka_unit_test(a_chart_shows_the_figures_and_escapes_the_name),
	};

	return cmocka_run_group_tests(tests, set_up, NULL);
}
