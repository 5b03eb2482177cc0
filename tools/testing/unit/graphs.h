/* SPDX-License-Identifier: GPL-2.0-only */
/* Graphs for tests. The caller frees them. */
#ifndef OCS_UNIT_GRAPHS_H
#define OCS_UNIT_GRAPHS_H

#include "support.h"

#define assert_works(call) \
	do { \
		if (call) \
			fail_msg("%s", last_error.message); \
	} while (0)

int try_parse_graph(const char *text, struct ocs_graph **graph);
struct ocs_graph *parse_graph(const char *text);
/* "4x4x8", or twisted "4x4x8T". */
struct ocs_graph *shape_graph(const char *shape);
/* Connected, with uneven degrees, and by chance with double links. */
struct ocs_graph *random_graph(uint64_t *seed, uint32_t n_chips, uint32_t n_links);
/* The same graph, read from a file that numbers its chips at random. Frees @graph. */
struct ocs_graph *renumbered(uint64_t *seed, struct ocs_graph *graph);
/* On all cubes of a preset. */
struct ocs_graph *designed_graph(const char *preset, uint32_t n_cubes, uint32_t steps);
void whole_cubes(const struct ocs_snapshot *pod, struct ocs_member *members);

struct ocs_hops hops_of(const struct ocs_graph *graph);
struct ocs_throughput bracket_of(const struct ocs_graph *graph, double width);
/* The bracket must hold @known and be at most 1% wide. */
void assert_brackets(const struct ocs_graph *graph, double known);

#endif
