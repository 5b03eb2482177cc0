// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * Maximum concurrent flow by multiplicative weights. Each round routes all
 * traffic on shortest paths and lengthens the busy links.
 *
 * Any mean of the rounds' routings is a flow, and its busiest link gives the
 * lower bound. For the upper one, a pair's traffic uses up at least its distance
 * of the total length of the links, whatever the lengths are. Paths and loads
 * are whole numbers, so neither bound rests on a tolerance.
 *
 * The images of a flow under the symmetries and under reversal are flows too.
 * Their mean loads all links of a class alike, so one destination stands for
 * its orbit.
 */
#include <float.h>
#include <math.h>

#include "flow.h"

#define DEFAULT_WIDTH 0.01
/* Destinations times arcs: a round of about a minute on one core. */
#define MAX_WORK BIT64(34)
/* Enough of it to be worth a thread. */
#define WORK_A_THREAD 400000
/* Round r has a weight of about r to the power of this, less one. */
#define RECENCY 4.0
#define FIRST_RATE 0.2
#define STEADY_ROUNDS 6.0
#define DRIFT_RATE 0.1
#define PROOF_INTERVAL 8
/* Covers the rounding of the means. */
#define MARGIN (1 / 1e9)

/* Sweeping in the order of a search carries news along a thin graph, however it is numbered. */
static int plan_sweeps(struct ocs_flow *flow, struct ocs_error *error)
{
	const struct ocs_graph *graph = flow->graph;
	uint32_t *depth, *order = flow->network.order, reached, radius;

	if (!OCS_NEW(depth, graph->n_chips))
		return ocs_no_memory(error);
	reached = ocs_breadth_first(graph, 0, order, depth);
	radius = depth[order[reached - 1]];
	free(depth);
	if (reached < graph->n_chips || !radius)
		return ocs_fail(error, -ENOLINK, "the graph is not connected");
	flow->longest = (OCS_FAR - 1) / (2 * radius + 1);
	return 0;
}

int ocs_flow_init(struct ocs_flow *flow, const struct ocs_graph *graph,
		  const struct ocs_symmetry *symmetry, unsigned int threads,
		  struct ocs_error *error)
{
	uint64_t work = (uint64_t)symmetry->n_orbits * 2 * graph->n_edges;
	size_t n_classes = symmetry->n_classes;

	*flow = (struct ocs_flow){
		.bracket = { .upper = DBL_MAX,
			     .symmetry = (double)graph->n_chips / symmetry->n_orbits },
		.graph = graph,
		.symmetry = symmetry,
		.vectors = ocs_vectors(),
		.network = { .n_chips = graph->n_chips, .first = graph->first },
	};
	if (work > MAX_WORK)
		return ocs_fail(error, -E2BIG,
				"%u chips with %u links and so little symmetry are too many to route",
				graph->n_chips, graph->n_edges);
	flow->n_batches = ocs_symmetry_batches(symmetry, flow->vectors->bytes / sizeof(int32_t),
					       &flow->batches);
	flow->threads = ocs_threads(threads, MIN(flow->n_batches, work / WORK_A_THREAD));
	flow->rows = ocs_vectors_new(flow->vectors, (size_t)graph->n_chips * flow->threads);
	if (!flow->n_batches || !flow->rows || !OCS_NEW(flow->length, 5 * n_classes) ||
	    !OCS_NEW(flow->units, n_classes) || !OCS_NEW(flow->counts, n_classes * flow->threads) ||
	    !OCS_NEW(flow->network.order, graph->n_chips) ||
	    !OCS_NEW(flow->network.steps, 2 * graph->n_edges))
		return ocs_no_memory(error);
	flow->load = flow->length + n_classes;
	flow->trial = flow->length + 2 * n_classes;
	flow->last = flow->length + 3 * n_classes;
	flow->recent = flow->length + 4 * n_classes;
	for (uint32_t i = 0; i < graph->n_edges; i++)
		flow->trial[symmetry->class_of[i]] = graph->edges[i].optical ? 2 : 1;
	return plan_sweeps(flow, error);
}

void ocs_flow_release(struct ocs_flow *flow)
{
	free(flow->length);
	free(flow->units);
	free(flow->counts);
	free(flow->batches);
	free(flow->rows);
	free(flow->network.order);
	free(flow->network.steps);
	*flow = (struct ocs_flow){};
}

static void set_lengths(struct ocs_flow *flow, double *lengths)
{
	const struct ocs_symmetry *symmetry = flow->symmetry;
	const struct ocs_graph *graph = flow->graph;
	double scale = 0;

	for (uint32_t i = 0; i < symmetry->n_classes; i++)
		scale = MAX(scale, lengths[i]);
	scale = (flow->longest - 1) / scale;
	for (uint32_t i = 0; i < symmetry->n_classes; i++)
		flow->units[i] = (uint32_t)(lengths[i] * scale) + 1;
	for (uint32_t chip = 0; chip < graph->n_chips; chip++) {
		ocs_for_each_arc(i, graph, chip) {
			const struct ocs_arc *arc = &graph->arcs[i];
			uint32_t class = symmetry->class_of[arc->edge];

			flow->network.steps[i] = (struct ocs_step){
				.to = arc->to,
				.key = (int32_t)(flow->units[class] << OCS_SLOT_BITS |
						 (i - graph->first[chip])),
				.back = (int32_t)(arc->back - graph->first[arc->to]),
				.class = class,
			};
		}
	}
}

static void route_batch(void *data, uint32_t task, unsigned int thread)
{
	struct ocs_flow *flow = data;

	flow->vectors->route(&flow->network, flow->symmetry->orbits + flow->batches[task],
			     flow->batches[task + 1] - flow->batches[task],
			     flow->rows +
				     (size_t)thread * flow->graph->n_chips * flow->vectors->bytes,
			     flow->counts + (size_t)thread * flow->symmetry->n_classes);
}

/* Route all traffic on shortest paths, into flow->last. Returns the bound that @lengths prove. */
static double route_all(struct ocs_flow *flow, double *lengths)
{
	size_t n_classes = flow->symmetry->n_classes;
	double capacity = 0, distance = 0;

	set_lengths(flow, lengths);
	memset(flow->counts, 0, n_classes * flow->threads * sizeof(*flow->counts));
	ocs_parallel(flow->threads, flow->n_batches, route_batch, flow);
	for (size_t i = 0; i < n_classes; i++) {
		double arcs = 2.0 * flow->symmetry->class_size[i];
		uint64_t count = 0;

		for (unsigned int thread = 0; thread < flow->threads; thread++)
			count += flow->counts[thread * n_classes + i];
		flow->last[i] = (double)count / arcs;
		capacity += arcs * flow->units[i];
		distance += (double)count * flow->units[i];
	}
	return (flow->graph->n_chips - 1) * capacity / distance;
}

/*
 * The last round's excess flaps wherever paths tie, so its rate has to fall. The
 * recent mean is calm, and keeps slow lengths moving. There is no call to exp()
 * or pow(), whose last bit differs between CPUs.
 */
static void adjust(struct ocs_flow *flow, double bound)
{
	double share = bound / (flow->graph->n_chips - 1), greatest = 0;
	double root = sqrt(1 + flow->bracket.rounds / STEADY_ROUNDS);
	double rate = FIRST_RATE / (root * sqrt(root)), *lengths = flow->trial;

	for (uint32_t i = 0; i < flow->symmetry->n_classes; i++) {
		double step = rate * (flow->last[i] * share - 1) +
			      DRIFT_RATE * (flow->recent[i] * share - 1);

		step = MIN(step, 1);
		lengths[i] *= (2 + step) / (2 - step);
		greatest = MAX(greatest, lengths[i]);
	}
	for (uint32_t i = 0; i < flow->symmetry->n_classes; i++)
		lengths[i] = MAX(lengths[i] / greatest, 0.5 / flow->longest);
}

static void run_round(struct ocs_flow *flow)
{
	struct ocs_throughput *bracket = &flow->bracket;
	double weight = RECENCY / (bracket->rounds + RECENCY), busiest = 0;
	double bound = route_all(flow, flow->trial);

	for (uint32_t i = 0; i < flow->symmetry->n_classes; i++) {
		flow->recent[i] += weight * (flow->last[i] - flow->recent[i]);
		flow->load[i] += weight * (flow->recent[i] - flow->load[i]);
		flow->length[i] += weight * (flow->trial[i] - flow->length[i]);
		busiest = MAX(busiest, flow->load[i]);
	}
	adjust(flow, bound);
	if (++bracket->rounds % PROOF_INTERVAL == 0)
		bound = fmin(bound, route_all(flow, flow->length));
	bracket->upper = fmin(bracket->upper, bound * (1 + MARGIN));
	bracket->lower = fmax(bracket->lower, (flow->graph->n_chips - 1) / busiest * (1 - MARGIN));
}

void ocs_flow_solve(struct ocs_flow *flow, const struct ocs_effort *effort)
{
	const struct ocs_throughput *bracket = &flow->bracket;
	double width = effort->width > 0 ? effort->width : DEFAULT_WIDTH;

	do {
		run_round(flow);
	} while ((!effort->progress || effort->progress(effort->data, bracket)) &&
		 bracket->upper - bracket->lower > width * bracket->upper &&
		 bracket->rounds < (effort->rounds ?: UINT32_MAX));
}

int ocs_graph_throughput(const struct ocs_graph *graph, const struct ocs_effort *effort,
			 struct ocs_throughput *throughput, struct ocs_error *error)
{
	struct ocs_symmetry symmetry;
	struct ocs_flow flow = {};
	int err;

	*throughput = (struct ocs_throughput){ .symmetry = 1 };
	if (!graph->n_edges)
		return 0;
	err = ocs_symmetry_find(&symmetry, graph, error);
	err = err ?: ocs_flow_init(&flow, graph, &symmetry, effort->threads, error);
	if (!err) {
		ocs_flow_solve(&flow, effort);
		*throughput = flow.bracket;
	}
	ocs_flow_release(&flow);
	ocs_symmetry_release(&symmetry);
	return err == -ENOLINK ? 0 : err;
}
