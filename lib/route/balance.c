// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * One path a pair, such that the busiest link has as few as can be.
 *
 * Paths follow the order of the channels, so no search is needed: one sweep from
 * the last channel to the first finds the cheapest way from everywhere to a
 * destination, and one the other way counts the pairs on each link. A link
 * weighs its price times an exponential of its load. An entry changes only if
 * moving its pairs lowers the total weight. From round to round the exponential
 * grows steeper, and prices drift towards the weights.
 */
#include <math.h>

#include "internal.h"

/*
 * How much the logarithm of a weight grows over the mean load: while the first
 * paths are laid, and from the first round to the last. If it grows faster than
 * the loads even out, paths get long.
 */
#define BEGIN_STEEPNESS 0.25
#define FIRST_STEEPNESS 1.0
#define LAST_STEEPNESS 80.0
#define STEEPNESS_A_ROUND 12.0
#define PRICE_DRIFT 0.5
#define LEAST_PRICE 0.02
#define LEAST_EXPONENT (-20.0)
#define MOST_WEIGHT 1e20f
/* A cube has three times as much copper as fibre, and all its traffic leaves by fibre. */
#define FIBRE_PRICE 2.0f
/* A hop outweighs any difference in load between paths of up to this many. */
#define HOP_WEIGHT 128
/* Two paths that stay apart for more channels than this are not compared. */
#define MAX_DETOUR 256

/**
 * struct way - the best way found so far from a chip to the destination
 * @cost: its weight
 * @step: its first step
 */
struct way {
	float cost;
	uint32_t step;
};

/**
 * struct balancer - the state of the search
 * @tables: what it fills in
 * @shortest: hops count before load
 * @price: by orbit
 * @weight: by orbit
 * @hop: what each hop costs beside its weight
 * @slope: how the logarithm of a weight grows with each pair
 * @ways: by chip
 * @at: by chip, the pairs that are there during a sweep
 * @waiting: by step, the pairs that take it if it is in the entry
 * @next: by step, the one that follows it
 */
struct balancer {
	struct ocs_tables *tables;
	bool shortest;
	float *price;
	float *weight;
	float hop;
	float slope;
	struct way *ways;
	uint32_t *at;
	uint32_t *waiting;
	uint32_t *next;
};

/* Send one unit from every chip. Returns how many get there. */
static uint32_t send_all(struct balancer *b, uint32_t destination)
{
	const struct ocs_tables *tables = b->tables;
	const uint64_t *row = ocs_row(tables, destination);
	const struct ocs_step *steps = tables->steps;
	uint32_t *at = b->at, *waiting = b->waiting, n_steps = tables->n_steps;

	for (uint32_t chip = 0; chip < tables->graph->n_chips; chip++)
		at[chip] = 1;
	for (uint32_t i = 0; i < n_steps; i++) {
		uint32_t pairs = at[steps[i].from];

		waiting[i] = pairs;
		pairs &= -(uint32_t)(row[i / 64] >> i % 64 & 1);
		at[steps[i].from] -= pairs;
		at[steps[i].to] += pairs;
	}
	return at[destination];
}

/* Like send_all(), but add the pairs to the loads, and drop the steps that none takes. */
static uint32_t settle(struct balancer *b, uint32_t destination)
{
	struct ocs_tables *tables = b->tables;
	uint64_t *row = ocs_row(tables, destination);
	uint32_t *at = b->at;
	float most = 0;

	for (uint32_t chip = 0; chip < tables->graph->n_chips; chip++)
		at[chip] = 1;
	for (size_t word = 0; word < tables->row_words; word++) {
		uint64_t used = 0;

		for (uint64_t bits = row[word]; bits; bits &= bits - 1) {
			const struct ocs_step *step = &tables->steps[64 * word + ocs_lowest(bits)];
			float *weight = &b->weight[step->orbit];
			uint32_t pairs = at[step->from];

			at[step->from] = 0;
			at[step->to] += pairs;
			used |= (uint64_t)(pairs != 0) << ocs_lowest(bits);
			tables->load[step->orbit] += pairs;
			*weight = MIN(*weight * (1 + b->slope * (float)pairs), MOST_WEIGHT);
			most = MAX(most, *weight);
		}
		row[word] = used;
	}
	if (b->shortest)
		b->hop = MAX(b->hop, HOP_WEIGHT * most);
	return at[destination];
}

/* Move @pairs from the path that starts with step @old to that of @other, if that pays. */
static bool try_move(struct balancer *b, uint32_t old, uint32_t other, uint32_t pairs)
{
	float growth = expf(b->slope * (float)pairs), factors[] = { 1 / growth, growth };
	float before[MAX_DETOUR], gain = 0, scale = 0;
	uint32_t orbits[MAX_DETOUR], count = 0;
	bool is_new[MAX_DETOUR];

	for (; old != other && count < MAX_DETOUR; count++) {
		uint32_t *step = other < old ? &other : &old;
		uint32_t orbit = b->tables->steps[*step].orbit;

		is_new[count] = step == &other;
		orbits[count] = orbit;
		before[count] = b->weight[orbit];
		b->weight[orbit] *= factors[is_new[count]];
		gain += before[count] - b->weight[orbit];
		scale += before[count];
		*step = b->next[*step];
	}
	/* The margin is for rounding, and a weight that overflows gives no gain. */
	if (old == other && gain > scale * 0.000001f) {
		while (count--)
			b->tables->load[orbits[count]] += is_new[count] ? pairs : -(double)pairs;
		return true;
	}
	while (count--)
		b->weight[orbits[count]] = before[count];
	return false;
}

static void begin_ways(struct balancer *b, uint32_t destination)
{
	for (uint32_t chip = 0; chip < b->tables->graph->n_chips; chip++)
		b->ways[chip].cost = INFINITY;
	b->ways[destination] = (struct way){ 0, b->tables->n_steps };
}

/* The entries of the cheapest paths to a destination that has no traffic yet. */
static void find_paths(struct balancer *b, uint32_t destination)
{
	const struct ocs_step *steps = b->tables->steps;
	uint64_t *row = ocs_row(b->tables, destination), bits = 0;
	const float *weight = b->weight, hop = b->hop;
	struct way *ways = b->ways;

	begin_ways(b, destination);
	for (uint32_t i = b->tables->n_steps; i--;) {
		float cost = hop + weight[steps[i].orbit] + ways[steps[i].to].cost;
		float best = ways[steps[i].from].cost;

		bits = 2 * bits + (cost < best);
		ways[steps[i].from].cost = MIN(cost, best);
		if (!(i % 64)) {
			row[i / 64] = bits;
			bits = 0;
		}
	}
}

/* The same, except that a step with pairs waiting for it changes only if they gain. */
static void improve_paths(struct balancer *b, uint32_t destination)
{
	const struct ocs_step *steps = b->tables->steps;
	uint64_t *row = ocs_row(b->tables, destination), bits = 0;
	const uint32_t *waiting = b->waiting;
	const float *weight = b->weight, hop = b->hop;
	struct way *ways = b->ways;
	uint32_t *next = b->next;

	send_all(b, destination);
	begin_ways(b, destination);
	for (uint32_t i = b->tables->n_steps; i--;) {
		struct way *here = &ways[steps[i].from], there = ways[steps[i].to];
		/* An index, since no branch on it could be predicted. */
		struct way choice[] = { *here, { hop + weight[steps[i].orbit] + there.cost, i } };
		uint32_t was = row[i / 64] >> i % 64 & 1, is = choice[1].cost < choice[0].cost;

		next[i] = there.step;
		if (waiting[i] & -(was ^ is) &&
		    !try_move(b, choice[was].step, choice[is].step, waiting[i]))
			is = was;
		*here = choice[is];
		bits = 2 * bits + is;
		if (!(i % 64)) {
			row[i / 64] = bits;
			bits = 0;
		}
	}
}

static double mean_load(const struct ocs_tables *tables)
{
	double total = 0;

	for (uint32_t orbit = 0; orbit < tables->n_orbits; orbit++)
		total += tables->load[orbit];
	return total / tables->n_orbits;
}

/* Weights from prices and loads, with a mean of 1. */
static void weigh(struct balancer *b, double steepness)
{
	const struct ocs_tables *tables = b->tables;
	double most = 0, total = 0, slope = steepness / mean_load(tables);

	for (uint32_t orbit = 0; orbit < tables->n_orbits; orbit++)
		most = MAX(most, tables->load[orbit]);
	for (uint32_t orbit = 0; orbit < tables->n_orbits; orbit++) {
		b->weight[orbit] =
			(float)(b->price[orbit] *
				exp(MAX(slope * (tables->load[orbit] - most), LEAST_EXPONENT)));
		total += b->weight[orbit];
	}
	b->hop = 0;
	b->slope = (float)slope;
	for (uint32_t orbit = 0; orbit < tables->n_orbits; orbit++) {
		b->weight[orbit] *= (float)(tables->n_orbits / total);
		b->hop = MAX(b->hop, b->shortest * HOP_WEIGHT * b->weight[orbit]);
	}
}

static void improve(struct balancer *b, uint32_t round, uint32_t rounds)
{
	double last = MIN(STEEPNESS_A_ROUND * rounds, LAST_STEEPNESS);
	const struct ocs_tables *tables = b->tables;

	weigh(b, FIRST_STEEPNESS * pow(last / FIRST_STEEPNESS, (round + 1.0) / rounds));
	for (uint32_t destination = 0; destination < tables->period; destination++)
		improve_paths(b, destination);
	for (uint32_t orbit = 0; orbit < tables->n_orbits; orbit++) {
		double price = b->price[orbit];

		b->price[orbit] = (float)MAX(price * pow(b->weight[orbit] / price, PRICE_DRIFT),
					     LEAST_PRICE);
	}
}

/* Half way round a ring, even destinations are reached one way and odd ones the other. */
static void take_turns(struct balancer *b, uint32_t destination)
{
	const struct ocs_tables *tables = b->tables;
	const uint32_t *coord = tables->graph->chips[destination].coord;
	float by_dir[OCS_DIRS];

	for (uint32_t dir = 0; dir < OCS_DIRS; dir++)
		by_dir[dir] = (float)((coord[tables->axes[OCS_DIR_AXIS(dir)]] + dir) % 2);
	for (uint32_t orbit = 0; orbit < tables->n_orbits; orbit++)
		b->weight[orbit] = by_dir[tables->exits[orbit].dir];
	b->hop = (float)tables->graph->n_chips;
}

/* Each destination in turn takes the paths that the earlier ones have left cheapest. */
static int begin(struct balancer *b, struct ocs_error *error)
{
	struct ocs_tables *tables = b->tables;
	const struct ocs_graph *graph = tables->graph;
	uint64_t hops = 0;

	/* The hops to one chip tell the mean load well enough. */
	ocs_breadth_first(graph, 0, b->next, b->at);
	for (uint32_t chip = 0; chip < graph->n_chips; chip++)
		hops += b->at[chip];
	b->slope = (float)(BEGIN_STEEPNESS * tables->n_orbits / tables->period / (double)hops);
	b->hop = b->shortest * HOP_WEIGHT;
	for (uint32_t orbit = 0; orbit < tables->n_orbits; orbit++) {
		b->price[orbit] = tables->exits[orbit].optical && !b->shortest ? FIBRE_PRICE : 1;
		b->weight[orbit] = b->price[orbit];
	}
	for (uint32_t destination = 0; destination < tables->period; destination++) {
		if (tables->has_rings)
			take_turns(b, destination);
		find_paths(b, destination);
		if (settle(b, destination) < graph->n_chips)
			return ocs_fail(error, -ENOLINK, "not every chip has a path to rank %u",
					destination);
	}
	return 0;
}

int ocs_balance(struct ocs_tables *tables, bool shortest, uint32_t rounds, struct ocs_error *error)
{
	struct balancer b = { .tables = tables, .shortest = shortest };
	uint32_t n_chips = tables->graph->n_chips;
	int err;

	if (OCS_NEW(b.price, tables->n_orbits) && OCS_NEW(b.weight, tables->n_orbits) &&
	    OCS_NEW(b.ways, n_chips) && OCS_NEW(b.at, n_chips) &&
	    OCS_NEW(b.waiting, tables->n_steps) && OCS_NEW(b.next, tables->n_steps))
		err = begin(&b, error);
	else
		err = ocs_no_memory(error);
	for (uint32_t round = 0; !err && round < rounds; round++)
		improve(&b, round, rounds);
	if (!err && rounds) {
		memset(tables->load, 0, tables->n_orbits * sizeof(*tables->load));
		for (uint32_t destination = 0; destination < tables->period; destination++)
			settle(&b, destination);
	}
	free(b.price);
	free(b.weight);
	free(b.ways);
	free(b.at);
	free(b.waiting);
	free(b.next);
	return err;
}
