// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * Spraypoint, the routing of Amazon's RNG. The neighbours of a destination are its
 * first level of waypoints, and each waypoint adopts a few of its own for the
 * next. All other chips lie in rings round those. A source sprays its flows over
 * all its links; from there on, each hop leads one level in.
 */
#include "internal.h"

#define WAYPOINTS 4
#define NEXT_HOPS 2

/**
 * struct sprayer - the work for one destination
 * @tables: what it fills in
 * @random: the state of the random numbers
 * @n_levels: of waypoints, after the first
 * @queue: the chips by level
 * @level: by chip; %OCS_NONE until it has one
 * @flow: by chip, the pairs that pass it after their first hop
 * @descents: by exit in an entry, the most changes of virtual channel still to come
 * @most_descents: on any path so far
 */
struct sprayer {
	struct ocs_tables *tables;
	uint64_t random;
	uint32_t n_levels;
	uint32_t *queue;
	uint32_t *level;
	double *flow;
	uint32_t *descents;
	uint32_t most_descents;
};

/* The exits of @chip in a random order; returns how many. */
static uint32_t shuffled_exits(struct sprayer *s, uint32_t chip, uint32_t *exits)
{
	uint32_t count = 0;

	ocs_for_each_arc(exit, s->tables->graph, chip)
		exits[count++] = exit;
	ocs_shuffle(&s->random, exits, count);
	return count;
}

/* Waypoints adopt only a few of their neighbours, so the rings must be able to reach the rest. */
static uint32_t adopt(struct sprayer *s, uint32_t chip, uint32_t most, uint32_t tail)
{
	uint32_t exits[OCS_MAX_GRAPH_DEGREE], count = shuffled_exits(s, chip, exits);

	for (uint32_t i = 0; i < count && most; i++) {
		uint32_t to = s->tables->exits[exits[i]].to;

		if (s->level[to] != OCS_NONE)
			continue;
		s->level[to] = s->level[chip] + 1;
		s->queue[tail++] = to;
		most--;
	}
	return tail;
}

static void assign_levels(struct sprayer *s, uint32_t destination)
{
	uint32_t n_chips = s->tables->graph->n_chips, tail = 1;

	memset(s->level, 0xff, n_chips * sizeof(*s->level));
	s->level[destination] = 0;
	*s->queue = destination;
	/* In a sparse graph, a second pass takes in what only a waypoint could have adopted. */
	for (bool thrifty = true; tail < n_chips; thrifty = false) {
		for (uint32_t head = 0; head < tail; head++) {
			uint32_t chip = s->queue[head], level = s->level[chip];
			bool is_waypoint = thrifty && level && level <= s->n_levels;

			tail = adopt(s, chip, is_waypoint ? WAYPOINTS : OCS_MAX_GRAPH_DEGREE, tail);
		}
	}
}

static bool is_in(const struct ocs_tables *tables, const uint64_t *row, uint32_t exit)
{
	uint32_t step = ocs_step_of(tables, exit, 0);

	return row[step / 64] >> step % 64 & 1;
}

static uint32_t descents_after(const struct sprayer *s, const uint64_t *row, uint32_t exit)
{
	const struct ocs_tables *tables = s->tables;
	uint32_t order = tables->order[exit % tables->n_orbits], most = 0;

	ocs_for_each_arc(next, tables->graph, tables->exits[exit].to)
		if (is_in(tables, row, next))
			most = MAX(most, s->descents[next] +
						 (tables->order[next % tables->n_orbits] <= order));
	return most;
}

static void choose_hops(struct sprayer *s, uint64_t *row, uint32_t chip)
{
	uint32_t exits[OCS_MAX_GRAPH_DEGREE], count = shuffled_exits(s, chip, exits), kept = 0;

	for (uint32_t i = 0; i < count && kept < NEXT_HOPS; i++) {
		uint32_t step = ocs_step_of(s->tables, exits[i], 0);

		if (s->level[s->tables->exits[exits[i]].to] + 1 != s->level[chip])
			continue;
		row[step / 64] |= BIT64(step % 64);
		kept++;
	}
}

static void pass_on(struct sprayer *s, uint32_t exit, double pairs)
{
	s->tables->load[exit % s->tables->n_orbits] += pairs;
	s->flow[s->tables->exits[exit].to] += pairs;
}

static int compare_levels(const void *left, const void *right, void *levels)
{
	const uint32_t *level = levels;

	return (int)level[*(const uint32_t *)left] - (int)level[*(const uint32_t *)right];
}

static void route_to(struct sprayer *s, uint32_t destination)
{
	const struct ocs_graph *graph = s->tables->graph;
	uint64_t *row = ocs_row(s->tables, destination);
	uint32_t n_chips = graph->n_chips;

	assign_levels(s, destination);
	qsort_r(s->queue, n_chips, sizeof(*s->queue), compare_levels, s->level);
	memset(s->flow, 0, n_chips * sizeof(*s->flow));
	for (const uint32_t *chip = s->queue + 1; chip < s->queue + n_chips; chip++) {
		choose_hops(s, row, *chip);
		ocs_for_each_arc(exit, graph, *chip)
			if (is_in(s->tables, row, exit))
				s->descents[exit] = descents_after(s, row, exit);
	}
	for (const uint32_t *chip = s->queue + 1; chip < s->queue + n_chips; chip++) {
		ocs_for_each_arc(exit, graph, *chip) {
			pass_on(s, exit, 1.0 / (graph->first[*chip + 1] - graph->first[*chip]));
			s->most_descents = MAX(s->most_descents, descents_after(s, row, exit));
		}
	}
	for (const uint32_t *chip = s->queue + n_chips - 1; chip > s->queue; chip--) {
		uint32_t count = 0;

		ocs_for_each_arc(exit, graph, *chip)
			count += is_in(s->tables, row, exit);
		ocs_for_each_arc(exit, graph, *chip)
			if (is_in(s->tables, row, exit))
				pass_on(s, exit, s->flow[*chip] / count);
	}
}

/* As many levels as it takes for the waypoints and their neighbours to be half the graph. */
static uint32_t count_levels(const struct ocs_graph *graph)
{
	double degree = 2.0 * graph->n_edges / graph->n_chips;
	double reach = 2 * degree * degree * WAYPOINTS;
	uint32_t levels = 1;

	while (levels < graph->n_chips && reach < graph->n_chips) {
		reach *= WAYPOINTS;
		levels++;
	}
	return levels;
}

int ocs_spray(struct ocs_tables *tables, uint32_t *vcs, struct ocs_error *error)
{
	const struct ocs_graph *graph = tables->graph;
	struct sprayer s = { .tables = tables, .n_levels = count_levels(graph) };
	int err = 0;

	if (!OCS_NEW(s.queue, graph->n_chips) || !OCS_NEW(s.level, graph->n_chips) ||
	    !OCS_NEW(s.flow, graph->n_chips) || !OCS_NEW(s.descents, 2 * graph->n_edges))
		err = ocs_no_memory(error);
	for (uint32_t destination = 0; !err && destination < tables->period; destination++)
		route_to(&s, destination);
	*vcs = s.most_descents + 1;
	free(s.queue);
	free(s.level);
	free(s.flow);
	free(s.descents);
	return err;
}
