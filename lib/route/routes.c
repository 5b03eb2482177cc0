// SPDX-License-Identifier: LGPL-2.1-or-later
/* Choosing among routers, orders and counts of virtual channels. */
#include "internal.h"

/* A round visits each channel for each destination. The default spends about this many visits. */
#define VISITS 3e8
#define LEAST_ROUNDS 2
#define MOST_ROUNDS 100
/* Up to this many visits a round, it is cheap to see whether another order does better. */
#define FEW_VISITS 2e6
/* One more virtual channel must give at least this much more. */
#define WORTH_A_VC 1.01
#define USUAL_VCS 2

const char *ocs_router_name(enum ocs_router router)
{
	static const char *const names[] = { NULL, "dimension", "balanced", "spraypoint" };

	return router < ARRAY_SIZE(names) ? names[router] : NULL;
}

void ocs_routes_release(struct ocs_routes *routes)
{
	ocs_tables_free(routes->tables);
	routes->tables = NULL;
}

static void sum_up(struct ocs_routes *routes)
{
	const struct ocs_tables *tables = routes->tables;
	double others = tables->graph->n_chips - 1, most = 0, total = 0;

	for (uint32_t orbit = 0; orbit < tables->n_orbits; orbit++) {
		most = MAX(most, tables->load[orbit]);
		total += tables->load[orbit];
	}
	routes->period = tables->period;
	routes->throughput = most ? others / most : 0;
	routes->mean_hops = most ? total / tables->period / others : 0;
}

static bool is_small(const struct ocs_graph *graph)
{
	return 2.0 * graph->n_edges * USUAL_VCS * graph->n_chips <= FEW_VISITS;
}

static uint32_t default_rounds(const struct ocs_tables *tables)
{
	double rounds = VISITS / tables->period / MAX(tables->n_steps, 1);

	/* Rings need no balancing, but in a small shape that may save a virtual channel. */
	if (tables->has_rings && !is_small(tables->graph))
		return 0;
	return (uint32_t)MAX(MIN(rounds, MOST_ROUNDS), LEAST_ROUNDS);
}

/* Make tables, and put them in @best if it has none or worse ones. */
static int try_order(struct ocs_routes *best, const struct ocs_routing *routing,
		     enum ocs_order order, uint32_t vcs, struct ocs_error *error)
{
	struct ocs_routes other = { .graph = best->graph, .vcs = vcs };
	int err = ocs_tables_new(other.graph, order, vcs, &other.tables, error);

	other.router = order == OCS_ORDER_DIMENSION ? OCS_ROUTER_DIMENSION : OCS_ROUTER_BALANCED;
	if (!err && other.graph->n_edges)
		err = ocs_balance(other.tables, order == OCS_ORDER_DIMENSION,
				  routing->rounds ?: default_rounds(other.tables), error);
	if (!err)
		sum_up(&other);
	if (!err && (!best->tables ||
		     other.throughput * (vcs < best->vcs ? WORTH_A_VC : 1) > best->throughput)) {
		ocs_routes_release(best);
		*best = other;
		return 0;
	}
	ocs_routes_release(&other);
	return err == -ENOLINK ? 0 : err;
}

static int route_balanced(struct ocs_routes *routes, const struct ocs_routing *routing,
			  struct ocs_error *error)
{
	uint32_t most = routing->vcs ?: USUAL_VCS;
	bool small = is_small(routes->graph);
	int err = 0;

	for (uint32_t vcs = most; !err && vcs && (small || vcs == most); vcs--) {
		err = try_order(routes, routing, OCS_ORDER_CORNER, vcs, error);
		/* Cubes of one chip have no corner to go by. */
		if (!err &&
		    (small || !routes->tables || ocs_chips_a_cube(&routes->graph->pod) == 1))
			err = try_order(routes, routing, OCS_ORDER_TREE, vcs, error);
	}
	return err;
}

static int route_by_dimension(struct ocs_routes *routes, const struct ocs_routing *routing,
			      struct ocs_error *error)
{
	uint32_t most = routing->vcs ?: USUAL_VCS + 1;
	int err = 0;

	for (uint32_t vcs = routing->vcs ?: USUAL_VCS; !err && !routes->tables && vcs <= most;
	     vcs++)
		err = try_order(routes, routing, OCS_ORDER_DIMENSION, vcs, error);
	if (!err && most > 1 && is_small(routes->graph))
		err = try_order(routes, routing, OCS_ORDER_DIMENSION, 1, error);
	if (err || routes->tables)
		return err;
	if (routing->router == OCS_ROUTER_DEFAULT)
		return route_balanced(routes, routing, error);
	return ocs_fail(error, -ENOLINK,
			"dimension order on %u virtual channel%s finds no way round the lost links; balanced routing does",
			most, ocs_plural(most));
}

static int route_by_spraying(struct ocs_routes *routes, const struct ocs_routing *routing,
			     struct ocs_error *error)
{
	uint32_t most = routing->vcs ?: OCS_MAX_ROUTE_VCS;
	int err;

	routes->router = OCS_ROUTER_SPRAYPOINT;
	err = ocs_tables_new(routes->graph, OCS_ORDER_CORNER, 1, &routes->tables, error);
	err = err ?: ocs_spray(routes->tables, &routes->vcs, error);
	if (err)
		return err;
	if (routes->vcs > most)
		return ocs_fail(error, -ENOLINK,
				"Spraypoint needs %u virtual channels here, and may have %u",
				routes->vcs, most);
	sum_up(routes);
	return 0;
}

static int check_connected(const struct ocs_graph *graph, struct ocs_error *error)
{
	uint32_t *depth, reached, chip = 0;

	if (!OCS_NEW(depth, 2 * graph->n_chips))
		return ocs_no_memory(error);
	reached = ocs_breadth_first(graph, 0, depth + graph->n_chips, depth);
	while (reached < graph->n_chips && depth[chip] != OCS_NONE)
		chip++;
	free(depth);
	if (reached == graph->n_chips)
		return 0;
	return ocs_fail(error, -ENOLINK, "no links join rank 0 to %u of the chips, such as %s",
			graph->n_chips - reached,
			ocs_chip_text(&graph->pod, graph->chips[chip].cube, graph->chips[chip].chip)
				.text);
}

static int route(struct ocs_routes *routes, const struct ocs_routing *routing,
		 struct ocs_error *error)
{
	if (routing->router == OCS_ROUTER_SPRAYPOINT)
		return route_by_spraying(routes, routing, error);
	if (routing->router != OCS_ROUTER_BALANCED && ocs_has_coordinates(routes->graph))
		return route_by_dimension(routes, routing, error);
	if (routing->router == OCS_ROUTER_DIMENSION)
		return ocs_fail(error, -EINVAL, "dimension order needs a torus or a mesh");
	return route_balanced(routes, routing, error);
}

int ocs_routes_make(const struct ocs_graph *graph, const struct ocs_routing *routing,
		    struct ocs_routes *routes, struct ocs_error *error)
{
	int err;

	*routes = (struct ocs_routes){ .graph = graph };
	if (routing->vcs > OCS_MAX_ROUTE_VCS)
		return ocs_fail(error, -EINVAL, "a link can have at most %u virtual channels",
				OCS_MAX_ROUTE_VCS);
	err = check_connected(graph, error) ?: route(routes, routing, error);
	if (err)
		ocs_routes_release(routes);
	return err;
}
