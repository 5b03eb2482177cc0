/* SPDX-License-Identifier: LGPL-2.1-or-later */
#ifndef OCS_ROUTE_INTERNAL_H
#define OCS_ROUTE_INTERNAL_H

#include <ocs/route.h>

#include "topo/internal.h"

/**
 * struct ocs_exit - one direction of a link
 * @from: the chip that it leaves
 * @to: the chip that it leads to
 * @dir: its enum ocs_dir, or %OCS_NONE
 * @optical: it is not copper
 */
struct ocs_exit {
	uint32_t from;
	uint32_t to;
	uint32_t dir;
	bool optical;
};

/**
 * struct ocs_step - a channel, as a sweep over all of them needs it
 * @from: the chip that it leaves
 * @to: the chip that it leads to
 * @orbit: the orbit of its exit
 */
struct ocs_step {
	uint32_t from;
	uint32_t to;
	uint32_t orbit;
};

/**
 * struct ocs_tables - entries, and the order of channels that they rest on
 * @graph: the graph
 * @exits: numbered like the arcs of @graph, but sorted so that a chip's ports mean the same
 *	in each period
 * @period: only the destinations below this have entries; the others follow by symmetry
 * @n_copies: the periods in the graph
 * @n_orbits: the exits of one period; exit i and its copies are orbit i % @n_orbits
 * @vcs: the channels of an exit
 * @order: by orbit and then virtual channel, the place in the order
 * @steps: by place in the order, and then by period
 * @n_steps: the length of @steps
 * @rows: for each destination, a bit for each step that is in an entry
 * @row_words: the length of a row
 * @axes: in dimension order, the axis of the shape that runs along each axis of the cubes
 * @has_rings: in dimension order, the shape has no twist and no lost link
 * @load: the pairs that use an exit of each orbit
 */
struct ocs_tables {
	const struct ocs_graph *graph;
	struct ocs_exit *exits;
	uint32_t period;
	uint32_t n_copies;
	uint32_t n_orbits;
	uint32_t vcs;
	uint32_t *order;
	struct ocs_step *steps;
	uint32_t n_steps;
	uint64_t *rows;
	size_t row_words;
	uint32_t axes[OCS_AXES];
	bool has_rings;
	double *load;
};

/* The ways to order channels. */
enum ocs_order {
	/* Each virtual channel goes towards the corner of a cube, and then away. */
	OCS_ORDER_CORNER,
	/* The same with rank 0 for the corner, which serves any connected graph. */
	OCS_ORDER_TREE,
	OCS_ORDER_DIMENSION,
};

/* tables.c. Free *@tables even after a failure. */
int ocs_tables_new(const struct ocs_graph *graph, enum ocs_order order, uint32_t vcs,
		   struct ocs_tables **tables, struct ocs_error *error);
void ocs_tables_free(struct ocs_tables *tables);

static inline uint64_t *ocs_row(const struct ocs_tables *tables, uint32_t destination)
{
	return tables->rows + destination * tables->row_words;
}

static inline uint32_t ocs_step_of(const struct ocs_tables *tables, uint32_t exit, uint32_t vc)
{
	return tables->order[exit % tables->n_orbits * tables->vcs + vc] * tables->n_copies +
	       exit / tables->n_orbits;
}

/* order.c: a key for each orbit and virtual channel, lower for earlier; false if out of memory */
bool ocs_order_keys(struct ocs_tables *tables, enum ocs_order order, uint64_t *keys);
bool ocs_has_coordinates(const struct ocs_graph *graph);

/* balance.c: with @shortest, load only decides between paths of equal hops. May give -ENOLINK. */
int ocs_balance(struct ocs_tables *tables, bool shortest, uint32_t rounds, struct ocs_error *error);
/* spray.c: @tables have one virtual channel, and *@vcs gets how many their paths need */
int ocs_spray(struct ocs_tables *tables, uint32_t *vcs, struct ocs_error *error);

#endif
