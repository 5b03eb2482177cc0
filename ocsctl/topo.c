// SPDX-License-Identifier: GPL-2.0-only
/* Designing a graph with no module loaded. */
#include "topo.h"

/* Whole cubes, less what --avoid names. */
static int list_members(struct call *call, struct ocs_member *members, size_t *count)
{
	const struct ocs_pod *pod = &call->snapshot->pod;
	struct ocs_member *avoid = NULL;
	size_t n_avoid = 0;
	int err = 0;

	if (call->options[OPT_AVOID])
		err = ocs_parse_chips_list(call->snapshot, call->options[OPT_AVOID], &avoid,
					   &n_avoid, &call->error);
	for (uint32_t cube = 0; !err && cube < pod->n_cubes; cube++) {
		uint64_t chips = UINT64_MAX >> (64 - ocs_chips_a_cube(pod));

		for (size_t i = 0; i < n_avoid; i++)
			chips &= avoid[i].cube == cube ? ~avoid[i].chips : UINT64_MAX;
		if (chips)
			members[(*count)++] = (struct ocs_member){ cube, chips };
	}
	free(avoid);
	return err;
}

int read_design(struct call *call, struct ocs_design *design)
{
	uint32_t seed = 0;
	int err;

	if (strcasecmp(call->options[OPT_TOPOLOGY] ?: "graph", "graph"))
		return fail(call, -EINVAL,
			    "--topology takes graph, not '%.40s'; a torus is a --shape",
			    call->options[OPT_TOPOLOGY]);
	err = number_option(call, OPT_SEED, 0, UINT32_MAX, &seed);
	design->seed = seed;
	design->progress = show_search;
	return err ?: number_option(call, OPT_STEPS, 1, UINT32_MAX, &design->steps);
}

static int design_graph(struct call *call, struct ocs_graph **graph)
{
	static struct ocs_member members[OCS_MAX_CUBES];
	struct ocs_design design = { .members = members };
	struct ocs_link *links = NULL;
	uint32_t n_cubes = 0;
	size_t n_links;
	int err;

	err = read_design(call, &design);
	err = err ?: number_option(call, OPT_CUBES, 1, OCS_MAX_CUBES, &n_cubes);
	err = err
		      ?: ocs_preset(call->options[OPT_PRESET] ?: DEFAULT_PRESET, n_cubes,
				    &call->snapshot, &call->error);
	err = err ?: list_members(call, members, &design.n_members);
	err = err ?: ocs_graph_design(call->snapshot, &design, &links, &n_links, &call->error);
	hide_progress();
	err = err
		      ?: ocs_graph_of_members(call->snapshot, members, design.n_members, links,
					      n_links, graph, &call->error);
	free(links);
	return err;
}

static void print_links(struct call *call, const struct ocs_graph *graph)
{
	bool json = call->out.json;

	fputs(json ? "[" : "", stdout);
	for (uint32_t i = 0; i < graph->n_edges; i++) {
		uint32_t one = ocs_graph_chip_number(graph, graph->edges[i].chip[0]);
		uint32_t other = ocs_graph_chip_number(graph, graph->edges[i].chip[1]);

		/* Lower first, so that a double link cannot pass for one from both ends. */
		printf(json ? "%s[%u,%u]" : "%s%u %u\n", json && i ? ",\n" : "",
		       one < other ? one : other, one < other ? other : one);
	}
	fputs(json ? "]\n" : "", stdout);
}

static int generate(struct call *call)
{
	const char *const *given = call->options;
	struct ocs_graph *graph = NULL;
	int err;

	if (!given[OPT_CUBES] == !given[OPT_SHAPE])
		return fail(call, -EINVAL,
			    "give either --cubes 16 --topology graph or --shape 4x4x8");
	if (given[OPT_CUBES] && given[OPT_TWISTED])
		return fail(call, -EINVAL, "--twisted goes with --shape");
	if (given[OPT_SHAPE] &&
	    (given[OPT_TOPOLOGY] || given[OPT_SEED] || given[OPT_STEPS] || given[OPT_AVOID]))
		return fail(call, -EINVAL,
			    "--topology, --seed, --steps and --avoid go with --cubes");
	err = given[OPT_SHAPE] ? load_offline(call, &graph) : design_graph(call, &graph);
	if (!err)
		print_links(call, graph);
	ocs_graph_free(graph);
	return err;
}

const struct command topo_commands[] = {
	{ "topo", "generate", "", 0, 0,
	  TAKES(OPT_SHAPE, OPT_TWISTED, OPT_PRESET, OPT_CUBES, OPT_TOPOLOGY, OPT_SEED, OPT_STEPS,
		OPT_AVOID),
	  generate, .summary = "Print the links of an optimised graph, or of a shape",
	  .example = "topo generate --cubes 16 --topology graph --seed 1",
	  .details = "Give --cubes or --shape. A line is a link, as two chip numbers: 64 x cube\n"
		     "+ x + 4y + 16z. --steps 40000 is a long search, and gains under 1%.",
	  .offline = true,
	  .meanings = MEANINGS({ OPT_CUBES, "design a graph on this many cubes" },
			       { OPT_SEED, "the same seed gives the same graph (0)" },
			       { OPT_AVOID, "leave out these hosts, as if dead" }) },
	{ "topo", "analyze", "[FILE]", 0, 1,
	  TAKES(OPT_SHAPE, OPT_TWISTED, OPT_PRESET, OPT_SLICE, OPT_FAILURES, OPT_SEED, OPT_SECONDS,
		OPT_POD),
	  topo_analyze, .summary = "Measure the hops and throughput of a topology",
	  .example = "topo analyze --shape 4x4x8 --twisted --failures",
	  .details = "Give FILE, --shape or --slice. FILE is as 'topo generate' prints it; - is\n"
		     "standard input.\n\n"
		     "Throughput is all-to-all, for each chip, in link rates: a flow reaches the\n"
		     "lower figure, and none passes the upper. The bisection is the links of the\n"
		     "narrowest cut found.",
	  .offline = true,
	  .meanings = MEANINGS({ OPT_SLICE, "this live slice, without its lost links" },
			       { OPT_SEED, "the same seed gives the same failures (0)" },
			       { OPT_POD, "the pod of --slice" }) },
	{},
};
