// SPDX-License-Identifier: GPL-2.0-only
/* Forwarding tables, for a slice, a shape or a list of links. */
#include "topo.h"

/* More entries than this, some 20 MB of text, are printed only on request. */
#define MANY_ENTRIES (1 << 20)

/**
 * struct selection - whose tables to print
 * @what: the chips that --for names, or NULL for one period
 * @n_what: the length of @what
 * @all: --for all
 */
struct selection {
	struct ocs_member *what;
	size_t n_what;
	bool all;
};

static int read_routing(struct call *call, struct ocs_routing *routing)
{
	const char *name = call->options[OPT_ROUTER];

	*routing = (struct ocs_routing){ .router = name ? OCS_ROUTER_DIMENSION
							: OCS_ROUTER_DEFAULT };
	for (; name; routing->router++) {
		if (!ocs_router_name(routing->router))
			return fail(call, -EINVAL,
				    "--router takes dimension, balanced or spraypoint, not '%.40s'",
				    name);
		if (!strcasecmp(name, ocs_router_name(routing->router)))
			break;
	}
	if (call->options[OPT_SUMMARY] && call->options[OPT_FOR])
		return fail(call, -EINVAL, "give either --summary or --for");
	return number_option(call, OPT_VCS, 1, OCS_MAX_ROUTE_VCS, &routing->vcs);
}

static bool is_selected(const struct selection *selection, const struct ocs_chip *chip)
{
	for (size_t i = 0; i < selection->n_what; i++)
		if (selection->what[i].cube == chip->cube &&
		    selection->what[i].chips >> chip->chip & 1)
			return true;
	return false;
}

static int read_selection(struct call *call, const struct ocs_graph *graph,
			  struct selection *selection)
{
	const struct ocs_snapshot bare = { .pod = graph->pod };
	const char *text = call->options[OPT_FOR];
	int err;

	selection->all = text && !strcasecmp(text, "all");
	if (!text || selection->all)
		return 0;
	err = ocs_parse_chips_list(call->snapshot ?: &bare, text, &selection->what,
				   &selection->n_what, &call->error);
	for (size_t i = 0; !err && i < selection->n_what; i++) {
		const struct selection one = { .what = &selection->what[i], .n_what = 1 };
		struct ocs_member rest = *one.what;
		uint32_t rank = 0;

		while (rank < graph->n_chips && !is_selected(&one, &graph->chips[rank]))
			rank++;
		if (rank == graph->n_chips)
			err = fail(call, -EINVAL, "%s is not among the chips that are routed",
				   ocs_next_chips_text(call->snapshot ?: &bare, &rest).text);
	}
	return err;
}

static struct json_object *table_json(const struct ocs_routes *routes, uint32_t rank)
{
	const struct ocs_chip *chip = &routes->graph->chips[rank];
	struct json_object *table = must(json_object_new_object());
	struct json_object *list = must(json_object_new_array());
	struct json_object *entries = must(json_object_new_array());
	struct ocs_channel channels[OCS_MAX_CHIP_CHANNELS];
	uint32_t count = ocs_routes_channels(routes, rank, channels);
	char text[OCS_MAX_ENTRY_TEXT];

	for (uint32_t i = 0; i < count; i++) {
		struct json_object *channel = append(list, json_object_new_object());

		add_text(channel, "name", channels[i].name);
		add_number(channel, "peer", channels[i].peer);
		add_number(channel, "order", channels[i].order);
	}
	for (uint32_t to = 0; to < routes->graph->n_chips; to++)
		append(entries, json_object_new_string(ocs_routes_entry(routes, rank, to, channels,
									count, text)));
	add_number(table, "rank", rank);
	add_text(table, "chip", ocs_chip_text(&routes->graph->pod, chip->cube, chip->chip).text);
	json_object_object_add(table, "channels", list);
	json_object_object_add(table, "to", entries);
	return table;
}

static void print_json(struct output *out, const struct ocs_routes *routes,
		       struct json_object *tables)
{
	begin_record(out);
	put_number(out, "version", OCS_ROUTES_VERSION);
	put_text(out, "router", ocs_router_name(routes->router));
	put_number(out, "chips", routes->graph->n_chips);
	put_number(out, "period", routes->period);
	put_number(out, "vcs", routes->vcs);
	put_figure(out, "throughput", routes->throughput, NULL);
	put_figure(out, "mean_hops", routes->mean_hops, NULL);
	put_json(out, "tables", tables);
	end_record(out);
}

static bool is_shown(const struct ocs_routes *routes, const struct selection *selection,
		     uint32_t rank)
{
	return selection->what ? is_selected(selection, &routes->graph->chips[rank])
			       : rank < routes->period;
}

static int print_routes(struct call *call, const struct ocs_routes *routes,
			const struct selection *selection)
{
	uint32_t n_chips = routes->graph->n_chips;
	struct json_object *tables = NULL;
	unsigned long long entries = 0;
	bool withheld;

	for (uint32_t rank = 0; rank < n_chips && !call->options[OPT_SUMMARY]; rank++)
		entries += is_shown(routes, selection, rank) ? n_chips : 0;
	if (entries > MANY_ENTRIES && call->options[OPT_FOR] && call->out.json)
		return fail(call, -EINVAL,
			    "%llu entries are too many for JSON; ask for text, or fewer chips",
			    entries);
	withheld = entries > MANY_ENTRIES && !call->options[OPT_FOR];

	if (!call->out.json)
		ocs_routes_write_head(routes, stdout);
	else if (entries && !withheld)
		tables = must(json_object_new_array());
	for (uint32_t rank = 0; entries && !withheld && rank < n_chips && !ferror(stdout); rank++) {
		if (tables && is_shown(routes, selection, rank))
			append(tables, table_json(routes, rank));
		else if (is_shown(routes, selection, rank))
			ocs_routes_write_chip(routes, rank, stdout);
	}
	if (call->out.json)
		print_json(&call->out, routes, tables);
	else if (withheld)
		printf("# %llu entries are left out; ask for them with --for WHAT or --for all\n",
		       entries);
	return EXIT_DONE;
}

static int show_routes(struct call *call, int (*load)(struct call *, struct ocs_graph **))
{
	struct selection selection = {};
	struct ocs_graph *graph = NULL;
	struct ocs_routing routing;
	struct ocs_routes routes;
	int err;

	err = read_routing(call, &routing) ?: load(call, &graph);
	err = err ?: read_selection(call, graph, &selection);
	err = err ?: ocs_routes_make(graph, &routing, &routes, &call->error);
	if (!err) {
		err = print_routes(call, &routes, &selection);
		ocs_routes_release(&routes);
	}
	free(selection.what);
	ocs_graph_free(graph);
	return err;
}

static int slice_routes(struct call *call)
{
	return show_routes(call, load_live);
}

static int topo_routes(struct call *call)
{
	return show_routes(call, load_offline);
}

#define DETAILS \
	"Shapes get dimension order, and graphs balanced paths. The tables come with the\n" \
	"all-to-all throughput that they give, a chip, in link rates, and with the virtual\n" \
	"channels on which they cannot deadlock."

const struct command routes_commands[] = {
	{ "slice", "routes", "NAME", 1, 1, TAKES(OPT_ROUTER, OPT_VCS, OPT_FOR, OPT_SUMMARY),
	  slice_routes, .summary = "Print a slice's forwarding tables, around lost links",
	  .example = "slice routes train --for c0/h3", .details = DETAILS },
	{ "topo", "routes", "[FILE]", 0, 1,
	  TAKES(OPT_ROUTER, OPT_VCS, OPT_FOR, OPT_SUMMARY, OPT_SHAPE, OPT_TWISTED, OPT_PRESET),
	  topo_routes, .summary = "Print the forwarding tables of a file or a shape",
	  .example = "topo routes --shape 4x4x8 --twisted --summary", .details = DETAILS,
	  .offline = true },
	{},
};
