// SPDX-License-Identifier: GPL-2.0-only
/* The figures of a graph, and how they fall as its parts fail. */
#include <math.h>
#include <time.h>

#include "section.h"
#include "topo.h"

#define NARROWEST 0.0001
#define NARROW_ENOUGH 0.01
#define MAX_SECONDS 86400

/**
 * struct patience - how long to work on a bracket, in seconds
 * @narrow: once it is narrow enough
 * @wide: until then
 * @start: when the work began
 */
struct patience {
	double narrow;
	double wide;
	double start;
};

/**
 * struct analysis - what is known of a graph
 * @hops: its shortest paths
 * @bisection: the links of the narrowest cut into halves that was found
 * @throughput: NAN if the graph is too large
 */
struct analysis {
	struct ocs_hops hops;
	uint32_t bisection;
	struct ocs_throughput throughput;
};

/**
 * struct point - a point of the failure curve
 * @damage: what failed
 * @chips: those of the largest piece left
 * @throughput: among them
 */
struct point {
	struct ocs_damage damage;
	uint32_t chips;
	struct ocs_throughput throughput;
};

static const char *const failure_names[] = { "links", "hosts", "switches" };
static const uint32_t percents[] = { 1, 2, 5, 10 };

#define MAX_POINTS (ARRAY_SIZE(failure_names) * ARRAY_SIZE(percents))

static double seconds_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double width_of(const struct ocs_throughput *throughput)
{
	return throughput->upper ? 1 - throughput->lower / throughput->upper : 0;
}

/* Rounded outwards, so that it stays true. */
static struct ocs_text bracket_text(const struct ocs_throughput *throughput)
{
	struct ocs_text text = { "too large to route" };

	if (!isnan(throughput->upper))
		snprintf(text.text, sizeof(text.text), "%.4f to %.4f (%.2f%% wide)",
			 floor(throughput->lower * 1e4) / 1e4, ceil(throughput->upper * 1e4) / 1e4,
			 100 * width_of(throughput));
	return text;
}

static bool is_patient(void *data, const struct ocs_throughput *so_far)
{
	const struct patience *patience = data;
	double limit = width_of(so_far) <= NARROW_ENOUGH ? patience->narrow : patience->wide;
	double share = (seconds_now() - patience->start) / limit;

	show_progress(share, bracket_text(so_far).text);
	/* Stop if another round would pass the limit. */
	return share + share / so_far->rounds < 1;
}

static int bracket(struct call *call, const struct ocs_graph *graph, struct patience patience,
		   struct ocs_throughput *throughput)
{
	struct ocs_effort effort = { .width = NARROWEST,
				     .progress = is_patient,
				     .data = &patience };
	int err;

	patience.start = seconds_now();
	err = ocs_graph_throughput(graph, &effort, throughput, &call->error);
	hide_progress();
	if (err != -E2BIG)
		return err;
	throughput->lower = NAN;
	throughput->upper = NAN;
	return 0;
}

/* Returns the number of points. */
static int trace_curve(struct call *call, const struct ocs_graph *graph, struct patience patience,
		       uint32_t seed, struct point *points)
{
	struct point *point = points;
	int err = 0;

	for (size_t i = 0; !err && i < MAX_POINTS; i++) {
		size_t level = i % ARRAY_SIZE(percents);
		uint32_t before = level && point > points ? point[-1].damage.failed : 0;
		struct ocs_graph *rest;

		point->damage = (struct ocs_damage){ .kind = i / ARRAY_SIZE(percents),
						     .percent = percents[level],
						     .seed = seed };
		err = ocs_graph_damage(graph, &point->damage, &rest, &call->error);
		if (!err && point->damage.failed > before) {
			point->chips = rest->n_chips;
			err = bracket(call, rest, patience, &point++->throughput);
		}
		ocs_graph_free(rest);
	}
	return err ?: (int)(point - points);
}

static struct json_object *bracket_json(const struct ocs_throughput *throughput)
{
	struct json_object *object = must(json_object_new_object());

	add_figure(object, "lower", throughput->lower);
	add_figure(object, "upper", throughput->upper);
	add_figure(object, "width", width_of(throughput));
	return object;
}

static struct json_object *list_curve(struct output *out, const struct point *points, int count)
{
	struct section section = begin_section(out);

	for (const struct point *point = points; point < points + count; point++) {
		begin_row(&section);
		row_text(&section, "kind", failure_names[point->damage.kind]);
		row_number(&section, "failed", point->damage.failed);
		row_number(&section, "of", point->damage.of);
		row_number(&section, "chips", point->chips);
		row_json(&section, "throughput", bracket_json(&point->throughput),
			 bracket_text(&point->throughput).text);
		end_row(&section);
	}
	return end_section(&section, "nothing can fail");
}

static void put_analysis(struct output *out, const struct ocs_graph *graph,
			 const struct analysis *analysis)
{
	const struct ocs_hops *hops = &analysis->hops;
	char mean[32];

	snprintf(mean, sizeof(mean), "%.5f", hops->mean);
	put_number(out, "chips", graph->n_chips);
	put_number(out, "links", graph->n_edges);
	put_flag(out, "connected", hops->connected);
	put_maybe(out, "diameter", hops->connected, hops->diameter);
	put_figure(out, "mean_hops", hops->connected ? hops->mean : NAN, mean);
	put_number(out, "bisection", analysis->bisection);
	if (out->json)
		put_json(out, "throughput", bracket_json(&analysis->throughput));
	else
		put_text(out, "throughput", bracket_text(&analysis->throughput).text);
	out->json_only = true;
	put_figure(out, "symmetry", analysis->throughput.symmetry, NULL);
}

int topo_analyze(struct call *call)
{
	const char *const *given = call->options;
	struct patience whole = { 2, 25, 0 }, damaged = { 0.5, 5, 0 };
	struct point points[MAX_POINTS];
	uint32_t seed = 0;
	uint64_t ms = 0;
	struct ocs_graph *graph = NULL;
	struct analysis analysis;
	int err, n_points = 0;

	if (!!call->n_args + !!given[OPT_SHAPE] + !!given[OPT_SLICE] != 1)
		return fail(call, -EINVAL,
			    "give one of a file of links, --shape 4x4x8 and --slice NAME");
	if (given[OPT_SLICE] && (given[OPT_TWISTED] || given[OPT_PRESET]))
		return fail(call, -EINVAL,
			    "--twisted and --preset go with --shape, not with --slice");
	err = time_option(call, OPT_SECONDS, 1, MAX_SECONDS, &ms);
	err = err ?: number_option(call, OPT_SEED, 0, UINT32_MAX, &seed);
	if (ms) {
		whole = (struct patience){ (double)ms / 1000, (double)ms / 1000, 0 };
		damaged = whole;
	}
	err = err ?: (given[OPT_SLICE] ? load_live : load_offline)(call, &graph);
	err = err ?: ocs_graph_hops(graph, 0, &analysis.hops, &call->error);
	err = err ?: ocs_graph_bisect(graph, &analysis.bisection, &call->error);
	err = err ?: bracket(call, graph, whole, &analysis.throughput);
	if (!err && given[OPT_FAILURES])
		n_points = trace_curve(call, graph, damaged, seed, points);
	if (!err && n_points >= 0) {
		begin_record(&call->out);
		put_analysis(&call->out, graph, &analysis);
		if (given[OPT_FAILURES] && call->out.json)
			put_json(&call->out, "failures", list_curve(&call->out, points, n_points));
		end_record(&call->out);
		if (given[OPT_FAILURES] && !call->out.json) {
			putchar('\n');
			list_curve(&call->out, points, n_points);
		}
	}
	ocs_graph_free(graph);
	return n_points < 0 ? n_points : err;
}
