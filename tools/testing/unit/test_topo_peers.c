// SPDX-License-Identifier: GPL-2.0-only
/* Hops against igraph, and brackets against the linear program that glpsol solves. */
#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../igraph_peer.h"
#include "graphs.h"
#include "topo/internal.h"

static void assert_hops(struct ocs_graph *graph)
{
	struct ocs_hops hops = hops_of(graph);
	igraph_bool_t connected;
	igraph_real_t diameter;
	igraph_t copy;

	copy_to_igraph(graph, &copy);
	igraph_is_connected(&copy, &connected, IGRAPH_WEAK);
	igraph_diameter(&copy, &diameter, NULL, NULL, NULL, NULL, IGRAPH_UNDIRECTED, true);
	assert_int_equal(hops.connected, connected);
	assert_int_equal(hops.diameter, diameter);
	assert_true(hops.mean == mean_hops_by_igraph(&copy));
	igraph_destroy(&copy);
	ocs_graph_free(graph);
}

static void hops_equal_those_of_igraph(void **state)
{
	static const uint32_t sizes[] = { 2, 15, 16, 17, 129, 511, 513, 1100 };
	uint64_t seed = 1;

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		assert_hops(random_graph(&seed, sizes[i], sizes[i] - 1));
		assert_hops(random_graph(&seed, sizes[i], 3 * sizes[i]));
	}
	assert_hops(parse_graph("0 1\n1 2\n0 2\n3 4\n4 5\n5 6\n"));
	assert_hops(shape_graph("3x4x2"));
	assert_hops(shape_graph("4x8x8T"));
	assert_hops(renumbered(&seed, shape_graph("4x4x60")));
	assert_hops(designed_graph("tpu-v4", 9, 1));
	assert_hops(designed_graph("2d", 12, 1));
	assert_hops(designed_graph("lab", 50, 1));
}

/* A flow from each chip, with no use of symmetry, that brings t / (n - 1) to each of the others. */
static void write_program(FILE *file, const struct ocs_graph *graph)
{
	fputs("Maximize\n t\nSubject To\n", file);
	for (uint32_t i = 0; i < graph->n_chips * graph->n_chips; i++) {
		uint32_t source = i / graph->n_chips, chip = i % graph->n_chips;

		if (chip == source)
			continue;
		ocs_for_each_arc(arc, graph, chip)
			fprintf(file, " + f%u_%u - f%u_%u\n", source, graph->arcs[arc].back, source,
				arc);
		fputs(" - t = 0\n", file);
	}
	for (uint32_t arc = 0; arc < 2 * graph->n_edges; arc++) {
		for (uint32_t source = 0; source < graph->n_chips; source++)
			fprintf(file, " + f%u_%u\n", source, arc);
		fprintf(file, " <= %u\n", graph->n_chips - 1);
	}
	fputs("End\n", file);
	fflush(file);
}

/* GLPK is under GPL-3.0, so it runs as a program of its own. */
static double solve(const struct ocs_graph *graph)
{
	FILE *program = tmpfile(), *answer = tmpfile();
	struct ocs_text in = ocs_text("/dev/fd/%d", fileno(program));
	struct ocs_text out = ocs_text("/dev/fd/%d", fileno(answer));
	char *const argv[] = { "glpsol", "--lp", in.text, "--write", out.text, NULL };
	char line[256];
	posix_spawn_file_actions_t quiet;
	double optimum = NAN;
	int status;
	pid_t pid;

	write_program(program, graph);
	posix_spawn_file_actions_init(&quiet);
	posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
	assert_int_equal(posix_spawnp(&pid, *argv, &quiet, NULL, argv, environ), 0);
	posix_spawn_file_actions_destroy(&quiet);
	assert_int_equal(waitpid(pid, &status, 0), pid);
	assert_int_equal(status, 0);
	/* "f f" says that the primal and the dual are both feasible. */
	while (fgets(line, sizeof(line), answer))
		if (*line == 's' && strstr(line, " f f "))
			optimum = strtod(strrchr(line, ' '), NULL);
	fclose(program);
	fclose(answer);
	assert_false(isnan(optimum));
	return optimum;
}

static void assert_optimum(struct ocs_graph *graph)
{
	assert_brackets(graph, solve(graph));
	ocs_graph_free(graph);
}

static void brackets_hold_the_exact_optimum(void **state)
{
	uint64_t seed = 2;

	for (uint32_t n = 3; n < 18; n++)
		assert_optimum(random_graph(&seed, n, (2 + n % 3) * n));
	/* Orbits of several sizes, and a double link among them. */
	assert_optimum(shape_graph("3x3x2"));
	assert_optimum(parse_graph("0 1\n0 1\n1 2\n2 3\n3 4\n4 5\n0 5\n2 5\n"));
	assert_optimum(designed_graph("lab", 18, 2));
	assert_optimum(designed_graph("2d", 2, 2));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(hops_equal_those_of_igraph),
		cmocka_unit_test(brackets_hold_the_exact_optimum),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
