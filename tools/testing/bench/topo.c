// SPDX-License-Identifier: GPL-2.0-only
/*
 * topo [hops | search [STEPS [SEED]]]
 *
 * Exact mean hops beside igraph, and the throughput that the default and a long
 * search reach. Runs natively, both parts unless one is named, and exits with 1
 * if a figure misses its target.
 */
#include <math.h>
#include <ocs/ocs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "../igraph_peer.h"

#define CUBES 144
#define SPEEDUP 180
#define LONG_STEPS 40000
#define SEARCH_SECONDS 30
#define DEFAULT_SECONDS 2
#define ONE_PERCENT 0.01

static const struct row {
	uint32_t cubes;
	uint32_t dead_hosts;
	uint32_t shape[3];
	bool twisted;
	double required;
} rows[] = {
	{ 2, 0, { 4, 4, 8 }, true, 1.782 },	{ 16, 0, { 8, 8, 16 }, true, 1.24 },
	{ 64, 0, { 16, 16, 16 }, false, 0.98 }, { CUBES, 0, { 16, 24, 24 }, false, 0.87 },
	{ 16, 6, { 8, 8, 16 }, true, 1.15 },
};

static struct ocs_member members[CUBES];
static struct ocs_snapshot *pod;
static struct ocs_error error;
static bool missed;

static void must(int err)
{
	if (err) {
		fprintf(stderr, "%s\n", error.message);
		exit(2);
	}
}

static const char *verdict(bool met)
{
	missed |= !met;
	return met ? "ok" : "MISSED";
}

static double seconds(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void take_whole_cubes(void)
{
	for (uint32_t cube = 0; cube < CUBES; cube++)
		members[cube] = (struct ocs_member){ cube, UINT64_MAX };
}

/* Each plane gets a free permutation, which leaves no symmetry. */
static struct ocs_graph *shuffled_graph(void)
{
	static struct ocs_link links[48 * CUBES];
	struct ocs_graph *graph;
	size_t count = 0;

	take_whole_cubes();
	for (uint32_t i = 0; i < 3 * 64; i++) {
		uint32_t axis = i / 64, chip = i % 64, across = chip - (3U << 2 * axis);

		for (uint32_t cube = 0; (chip >> 2 * axis & 3) == 3 && cube < CUBES;
		     cube++, count++) {
			struct ocs_link *other = &links[count - lrand48() % (cube + 1)];

			links[count] = (struct ocs_link){ { cube, chip, 2 * axis }, other->peer };
			other->peer = (struct ocs_end){ cube, across, 2 * axis + 1 };
		}
	}
	must(ocs_graph_of_members(pod, members, CUBES, links, count, &graph, &error));
	return graph;
}

static void bench_hops(void)
{
	double ours = INFINITY, theirs = INFINITY, mean = 0;
	struct ocs_graph *graph = shuffled_graph();
	struct ocs_hops hops;
	igraph_t copy;

	copy_to_igraph(graph, &copy);
	for (int i = 0; i < 30; i++) {
		double start = seconds(CLOCK_PROCESS_CPUTIME_ID);

		must(ocs_graph_hops(graph, 1, &hops, &error));
		ours = fmin(ours, seconds(CLOCK_PROCESS_CPUTIME_ID) - start);
		if (i % 10)
			continue;
		start = seconds(CLOCK_PROCESS_CPUTIME_ID);
		mean = mean_hops_by_igraph(&copy);
		theirs = fmin(theirs, seconds(CLOCK_PROCESS_CPUTIME_ID) - start);
	}
	printf("Mean hops of %u chips with no symmetry, one thread each\n", graph->n_chips);
	printf("  libocs %.9f in %.2f ms\n  igraph %.9f in %.0f ms\n", hops.mean, 1e3 * ours, mean,
	       1e3 * theirs);
	printf("  %.0f times as fast; at least %d: %s\n\n", theirs / ours, SPEEDUP,
	       verdict(theirs / ours >= SPEEDUP && mean == hops.mean));
	igraph_destroy(&copy);
	ocs_graph_free(graph);
}

/* Frees @graph. */
static struct ocs_throughput bracket(struct ocs_graph *graph, double width)
{
	struct ocs_effort effort = { .width = width };
	struct ocs_throughput throughput;

	must(ocs_graph_throughput(graph, &effort, &throughput, &error));
	ocs_graph_free(graph);
	return throughput;
}

/* Returns the throughput that a flow reaches. */
static double try_budget(const struct row *row, uint32_t steps, uint32_t seed, double limit)
{
	struct ocs_design design = { .members = members,
				     .n_members = row->cubes,
				     .seed = seed,
				     .steps = steps };
	double wall = seconds(CLOCK_MONOTONIC), cpu = seconds(CLOCK_PROCESS_CPUTIME_ID);
	struct ocs_throughput found;
	struct ocs_graph *graph;
	struct ocs_link *links;
	size_t n_links;

	must(ocs_graph_design(pod, &design, &links, &n_links, &error));
	wall = seconds(CLOCK_MONOTONIC) - wall;
	printf("  %-14s %5.2f s (%5.2f s of CPU), under %.0f: %s;",
	       steps ? "long search" : "default", wall, seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu,
	       limit, verdict(wall < limit));
	must(ocs_graph_of_members(pod, members, row->cubes, links, n_links, &graph, &error));
	free(links);
	wall = seconds(CLOCK_MONOTONIC);
	found = bracket(graph, 0.0002);
	printf(" %.4f to %.4f, proven in %.1f s\n", found.lower, found.upper,
	       seconds(CLOCK_MONOTONIC) - wall);
	return found.lower;
}

static void bench_search(const struct row *row, uint32_t steps, uint32_t seed)
{
	struct ocs_graph *torus;
	double quick, best;

	take_whole_cubes();
	for (uint32_t dead = 0; dead < row->dead_hosts;) {
		struct ocs_member *member = &members[lrand48() % row->cubes];

		if (member->chips != UINT64_MAX)
			continue;
		member->chips &= ~ocs_host_chips(&pod->pod,
						 lrand48() % ocs_hosts_a_cube(&pod->pod));
		dead++;
	}
	must(ocs_graph_of_shape(&pod->pod, row->shape, row->twisted, &torus, &error));
	printf("%u chips on %u cubes; whole, they give %s%s %.4f\n",
	       64 * row->cubes - 4 * row->dead_hosts, row->cubes, row->twisted ? "twisted " : "",
	       ocs_shape_text(row->shape).text, bracket(torus, 0.0001).lower);
	quick = try_budget(row, 0, seed, DEFAULT_SECONDS);
	best = try_budget(row, steps, seed, SEARCH_SECONDS);
	printf("  at least %g: %s; the default has %.2f%% of it: %s\n", row->required,
	       verdict(best >= row->required), 100 * quick / best,
	       verdict(quick >= (1 - ONE_PERCENT) * best));
}

int main(int argc, char **argv)
{
	uint32_t steps = argc > 2 ? strtoul(argv[2], NULL, 10) : LONG_STEPS;
	uint32_t seed = argc > 3 ? strtoul(argv[3], NULL, 10) : 0;
	bool hops = argc < 2 || !strcmp(argv[1], "hops");
	bool searches = argc < 2 || !strcmp(argv[1], "search");

	if ((!hops && !searches) || !steps) {
		fputs("usage: topo [hops | search [STEPS [SEED]]]\n", stderr);
		return 2;
	}
	setlinebuf(stdout);
	must(ocs_preset("ironwood", CUBES, &pod, &error));
	if (hops)
		bench_hops();
	srand48(seed);
	for (size_t i = 0; searches && i < sizeof(rows) / sizeof(*rows); i++)
		bench_search(&rows[i], steps, seed);
	ocs_snapshot_free(pod);
	return missed;
}
