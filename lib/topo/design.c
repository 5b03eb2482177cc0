// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * Choosing the links of a graph slice. The budget is split into runs that share
 * nothing, so threads cannot change the result. A run anneals a wiring of whole
 * cubes, fits it to the chips and cables that there are, and gets a score.
 */
#include <math.h>

#include "flow.h"
#include "shifts.h"

/* Work is counted in about nanoseconds of a core with 512-bit vectors. */
#define WORK_A_STEP 1e6
#define DEFAULT_STEPS 100
/* Sweeps over the links of the base, for each run, over the number of runs. */
#define DEPTH 32
#define SWEEPS_A_SHIFT 60
#define MAX_RUNS 4096
#define WEIGHINGS 4
/* A flow tells good wirings apart after this many rounds, and well after that many. */
#define FEWEST_ROUNDS 100
#define MOST_ROUNDS 400
#define FLOW_WIDTH 0.0001
/* The upper bound settles sooner than the flow, but misses a narrow cut for a long time. */
#define TRUSTED_RATIO 1.002
/* With fewer chips in the base, the copies form too regular a pattern. */
#define SMALL_BASE 16

/**
 * struct best - the best wiring that a thread has found
 * @plugs: the wiring, or NULL
 * @score: its throughput
 * @run: which found it
 */
struct best {
	struct ocs_plug *plugs;
	double score;
	uint32_t run;
};

/**
 * struct search - what the runs share
 * @design: the request
 * @wiring: a random one, which each run copies
 * @bases: the cubes in each base to try; 0 for a random wiring
 * @n_bases: the length of @bases
 * @steps: the budget
 * @n_runs: how many
 * @annealing: the work that a run may spend on that
 * @routing: and on finding a flow; 0 if the bound has to serve as the score
 * @done: the work of all runs so far
 * @shown: the steps that the caller has heard of
 * @err: set to stop all runs
 * @best: by thread
 */
struct search {
	const struct ocs_design *design;
	struct ocs_wiring wiring;
	uint32_t bases[OCS_MAX_CUBE_CHIPS + 1];
	uint32_t n_bases;
	uint32_t steps;
	uint32_t n_runs;
	double annealing;
	double routing;
	uint64_t done;
	uint32_t shown;
	int err;
	struct best best[OCS_MAX_THREADS];
};

static double move_work(const struct ocs_wiring *wiring, uint32_t base)
{
	uint32_t chips = wiring->n_members * ocs_chips_a_cube(&wiring->copper->pod);
	uint32_t copies = wiring->n_members / base;

	return 1000 + chips * (50 + 0.4 * MIN(copies, OCS_MAX_TRIED));
}

static double round_work(const struct ocs_wiring *wiring, uint32_t destinations)
{
	return (2.0 * wiring->copper->n_edges + wiring->n_plugs) * (20 + 0.7 * destinations);
}

/* False if the run is to stop. */
static bool advance(struct search *search, unsigned int thread, double work)
{
	uint64_t done = __atomic_add_fetch(&search->done, (uint64_t)work, __ATOMIC_RELAXED);
	uint32_t steps = MIN(done / (uint64_t)WORK_A_STEP, search->steps - 1);
	const struct ocs_design *design = search->design;

	if (!thread && design->progress && steps > search->shown) {
		search->shown = steps;
		if (!design->progress(design->data, steps, search->steps))
			__atomic_store_n(&search->err, -ECANCELED, __ATOMIC_RELAXED);
	}
	return !__atomic_load_n(&search->err, __ATOMIC_RELAXED);
}

static int anneal(struct search *search, uint32_t run, unsigned int thread,
		  struct ocs_wiring *wiring, double *bound)
{
	uint32_t base = search->bases[run % search->n_bases];
	struct ocs_shifts *shifts;
	uint64_t moves;
	double work;

	if (!base) {
		ocs_wiring_clear(wiring);
		return 0;
	}
	shifts = ocs_shifts_new(wiring, base, ocs_hash(wiring->random));
	if (!shifts)
		return -ENOMEM;
	work = move_work(wiring, base);
	moves = shifts->n_links ? (uint64_t)(search->annealing / work) : 0;
	for (uint64_t i = 0; i < moves && advance(search, thread, work); i++) {
		/* Only a flow can compare runs that weigh links differently. */
		if (i % MAX(moves / WEIGHINGS + 1, shifts->n_links) == 0)
			ocs_shifts_weigh(shifts, 2 + (search->routing > 0 ? run % 3 : 0));
		ocs_shifts_move(shifts, (double)i / (double)moves);
	}
	*bound = ocs_shifts_weigh(shifts, 2);
	ocs_shifts_apply(shifts, wiring);
	ocs_shifts_free(shifts);
	return 0;
}

static int find_flow(const struct search *search, const struct ocs_wiring *wiring, double *score)
{
	struct ocs_graph *graph = ocs_wiring_graph(wiring);
	struct ocs_effort effort = { .width = FLOW_WIDTH };
	struct ocs_symmetry symmetry = {};
	struct ocs_flow flow = {};
	struct ocs_error error;
	int err;

	err = graph ? ocs_symmetry_find(&symmetry, graph, &error) : -ENOMEM;
	err = err ?: ocs_flow_init(&flow, graph, &symmetry, 1, &error);
	if (!err) {
		effort.rounds = 1 +
				(uint32_t)(search->routing / round_work(wiring, symmetry.n_orbits));
		ocs_flow_solve(&flow, &effort);
		*score = fmin(flow.bracket.upper, TRUSTED_RATIO * flow.bracket.lower);
	}
	ocs_flow_release(&flow);
	ocs_symmetry_release(&symmetry);
	ocs_graph_free(graph);
	return err;
}

/* Leaves the loser in @other. */
static void keep_better(struct best *best, struct best *other)
{
	struct best loser = *best;

	if (!other->plugs ||
	    (best->plugs && (other->score < best->score ||
			     (other->score == best->score && other->run > best->run))))
		return;
	*best = *other;
	*other = loser;
}

static void run_one(void *data, uint32_t run, unsigned int thread)
{
	struct search *search = data;
	struct ocs_wiring wiring = search->wiring;
	struct best found = { .run = run };
	int err = -ENOMEM;

	if (!advance(search, thread, 0))
		return;
	wiring.random = ocs_hash(ocs_hash(wiring.random) + run);
	if (OCS_NEW(found.plugs, wiring.n_plugs)) {
		wiring.plugs = memcpy(found.plugs, wiring.plugs,
				      wiring.n_plugs * sizeof(*found.plugs));
		err = anneal(search, run, thread, &wiring, &found.score);
	}
	err = err ?: ocs_wiring_mend(&wiring, NULL);
	if (!err && search->routing > 0 && advance(search, thread, search->routing))
		err = find_flow(search, &wiring, &found.score);
	if (!err)
		keep_better(&search->best[thread], &found);
	else if (err == -ENOMEM)
		__atomic_store_n(&search->err, err, __ATOMIC_RELAXED);
	free(found.plugs);
}

/* The most promising comes first. Returns the largest. */
static uint32_t list_bases(struct search *search)
{
	uint32_t size = ocs_chips_a_cube(&search->wiring.copper->pod), largest = 0;
	uint32_t n_members = search->wiring.n_members;

	for (uint32_t cubes = MIN(OCS_MAX_CUBE_CHIPS / size, n_members / 2); cubes; cubes--) {
		if (n_members % cubes)
			continue;
		if (!largest && cubes * size < SMALL_BASE)
			search->bases[search->n_bases++] = 0;
		largest = largest ?: cubes;
		search->bases[search->n_bases++] = cubes;
	}
	return largest ?: 1;
}

/* More runs and longer ones help alike, until a run has sweeps enough for its few shifts. */
static uint32_t count_runs(const struct search *search, uint32_t base, double work, double round)
{
	const struct ocs_wiring *wiring = &search->wiring;
	double copies = (double)wiring->n_members / base;
	double sweep = (wiring->n_plugs + 1.0) / 2 / copies * move_work(wiring, base);
	double runs = fmax(sqrt(work / sweep / DEPTH) * search->n_bases,
			   work / (SWEEPS_A_SHIFT * copies * sweep + MOST_ROUNDS * round));

	return (uint32_t)fmin(runs, MAX_RUNS) & ~1U ?: 1;
}

static void divide_budget(struct search *search)
{
	const struct ocs_wiring *wiring = &search->wiring;
	uint32_t chips = wiring->copper->n_chips, base = list_bases(search);
	uint32_t size = ocs_chips_a_cube(&wiring->copper->pod);
	bool alike = chips == wiring->n_members * size && !(wiring->n_plugs % wiring->n_members);
	double round = round_work(wiring, alike && *search->bases ? base * size : chips), work;

	search->steps = search->design->steps ?: MIN(chips, DEFAULT_STEPS);
	work = search->steps * WORK_A_STEP;
	search->n_runs = count_runs(search, base, work, round);
	if (search->n_runs > 1 && FEWEST_ROUNDS * round <= work / search->n_runs / 2) {
		search->routing = fmin(MOST_ROUNDS * round, work / search->n_runs / 2);
	} else {
		search->n_bases = 1;
		search->n_runs = count_runs(search, base, work, round);
	}
	search->annealing = work / search->n_runs - search->routing;
}

static int optimise(struct search *search, struct ocs_error *error)
{
	const struct ocs_design *design = search->design;

	divide_budget(search);
	ocs_parallel(ocs_threads(design->threads, search->n_runs), search->n_runs, run_one, search);
	for (int i = 1; i < OCS_MAX_THREADS; i++) {
		keep_better(search->best, &search->best[i]);
		free(search->best[i].plugs);
	}
	if (search->best->plugs) {
		free(search->wiring.plugs);
		search->wiring.plugs = search->best->plugs;
	}
	if (search->err == -ECANCELED)
		return ocs_fail(error, -ECANCELED, "the search was cancelled");
	if (search->err)
		return ocs_no_memory(error);
	if (design->progress)
		design->progress(design->data, search->steps, search->steps);
	return 0;
}

static int name_stranded(const struct ocs_snapshot *snapshot, const struct ocs_design *design,
			 const uint64_t *stranded, struct ocs_error *error)
{
	uint32_t named = 0, apart = 0, all = 0;

	ocs_error_set(error, "the cabling cannot join");
	for (size_t i = 0; i < design->n_members; i++) {
		struct ocs_member chips = { design->members[i].cube, stranded[i] };

		if (chips.chips && !apart)
			error->item = i;
		apart += ocs_popcount(chips.chips);
		all += ocs_popcount(design->members[i].chips);
		for (; chips.chips && named <= OCS_MAX_FAULTS; named++)
			ocs_error_add(error, "%s %s", named ? "," : "",
				      named < OCS_MAX_FAULTS
					      ? ocs_next_chips_text(snapshot, &chips).text
					      : "...");
	}
	ocs_error_add(error, " (%u chip%s) to the other %u", apart, ocs_plural(apart), all - apart);
	return -ENOLINK;
}

int ocs_graph_design(const struct ocs_snapshot *snapshot, const struct ocs_design *design,
		     struct ocs_link **links, size_t *n_links, struct ocs_error *error)
{
	struct search search = { .design = design };
	uint64_t stranded[OCS_MAX_CUBES] = {};
	struct ocs_wiring *wiring = &search.wiring;
	int err;

	*links = NULL;
	*n_links = 0;
	err = ocs_wiring_init(wiring, snapshot, design, error);
	if (!err) {
		err = ocs_wiring_mend(wiring, stranded);
		if (design->stranded)
			memcpy(design->stranded, stranded, design->n_members * sizeof(*stranded));
		if (err == -ENOLINK)
			name_stranded(snapshot, design, stranded, error);
		else if (err)
			err = ocs_no_memory(error);
	}
	if (!err && design->n_members > 1)
		err = optimise(&search, error);
	if (!err && !OCS_NEW(*links, wiring->n_plugs / 2))
		err = ocs_no_memory(error);
	for (uint32_t i = 0; !err && i < wiring->n_plugs; i++)
		if (ocs_plug_leads(wiring, i))
			(*links)[(*n_links)++] = (struct ocs_link){
				wiring->plugs[i].end, wiring->plugs[wiring->plugs[i].peer].end
			};
	ocs_wiring_release(wiring);
	return err;
}
