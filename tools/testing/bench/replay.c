// SPDX-License-Identifier: GPL-2.0-only
/* The speed of replays and of placement on ironwood, in CPU time. Run it natively. */
#include <err.h>
#include <ocs/ocs.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define JOBS 100000
#define LIMIT_MS 2000
#define MAX_GROWTH 12
#define PLACEMENTS 20000
#define LIMIT_US 20

static struct ocs_snapshot *pod;
static struct ocs_error error;
static int status;

static void check(int err)
{
	if (err)
		errx(2, "%s", error.message);
}

static double now_ms(void)
{
	return 1e3 * (double)clock() / CLOCKS_PER_SEC;
}

static void row(const char *label, double figure, const char *unit, double limit)
{
	printf("%-52s%9.1f %-5s  limit %6.0f  %s\n", label, figure, unit, limit,
	       figure < limit ? "ok" : "MISSED");
	status |= figure >= limit;
}

static double replay_all(const struct ocs_jobs *jobs, uint32_t count, double availability)
{
	const struct ocs_scenario scenario = { pod,
					       jobs,
					       20,
					       4 * OCS_HOUR,
					       0.5,
					       600,
					       .availability = availability,
					       .max_jobs = count };
	double start = now_ms();
	struct ocs_tally tally;

	for (int policy = 0; policy < OCS_POLICIES; policy++)
		check(ocs_replay(&scenario, policy, &tally, &error));
	return now_ms() - start;
}

static double replay_mix(uint32_t count, double availability)
{
	struct ocs_jobs mix;
	double ms;

	check(ocs_jobs_published(&mix, &error));
	ms = replay_all(&mix, count, availability);
	ocs_jobs_release(&mix);
	return ms;
}

/* Sizes of 1 to 512 chips that come faster than the pod can run them, read from CSV. */
static double replay_trace(uint32_t count, double availability)
{
	struct ocs_file file = { .name = "trace" };
	FILE *out = open_memstream(&file.data, &file.size);
	unsigned short seed[3] = {};
	struct ocs_jobs jobs;
	double ms;

	if (!out)
		err(2, "open_memstream");
	fputs("arrival (sec),size,duration (sec)\n", out);
	for (uint32_t i = 0; i < count; i++)
		fprintf(out, "%u,%ld,%ld\n", 60 * i, 1L << nrand48(seed) % 10,
			nrand48(seed) % 28800);
	fclose(out);
	ms = now_ms();
	check(ocs_jobs_parse(&pod->pod, &file, &jobs, &error));
	ms = now_ms() - ms;
	ms += replay_all(&jobs, count, availability);
	ocs_jobs_release(&jobs);
	ocs_file_release(&file);
	return ms;
}

static void time_replay(const char *label, double (*run)(uint32_t count, double availability),
			double availability)
{
	double ms = run(JOBS, availability);

	row(label, ms, "ms", LIMIT_MS);
	row("  ten times the jobs", run(10 * JOBS, availability) / ms, "times", MAX_GROWTH);
}

static void time_placement(const char *label, const char *shape, uint32_t chips)
{
	struct ocs_slice slice = { .n_chips = chips };
	const struct ocs_limits anywhere = {};
	double start;

	check(shape ? ocs_parse_shape(shape, slice.shape, &error) : 0);
	start = now_ms();
	for (int i = 0; i < PLACEMENTS; i++) {
		check(shape ? ocs_place(pod, false, &anywhere, &slice, &error)
			    : ocs_place_graph(pod, &anywhere, &slice, &error));
		free(slice.members);
	}
	row(label, (now_ms() - start) * 1e3 / PLACEMENTS, "us", LIMIT_US);
}

int main(void)
{
	check(ocs_preset("ironwood", 0, &pod, &error));
	time_replay("100,000 jobs of the published mix, three policies", replay_mix, 0);
	time_replay("the same with hosts that are up 99% of the time", replay_mix, 0.99);
	time_replay("a trace of 100,000 jobs that overloads the pod", replay_trace, 0);

	for (size_t i = 0; i < pod->n_cubes; i++) {
		pod->cubes[i].used = i % 2 ? UINT64_MAX : 0;
		pod->cubes[i].failed = i % 6 ? 0 : ocs_host_chips(&pod->pod, i % 16);
	}
	time_placement("placing a mesh of 8 chips on a busy pod", "2x2x2", 0);
	time_placement("placing a torus of 1,024 chips", "8x8x16", 0);
	time_placement("choosing the hosts of a graph of 1,024 chips", NULL, 1024);
	ocs_snapshot_free(pod);
	return status;
}
