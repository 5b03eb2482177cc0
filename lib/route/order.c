// SPDX-License-Identifier: LGPL-2.1-or-later
/* Orders of channels. Any order rules out deadlock; a good one leaves the short paths open. */
#include "internal.h"

/* The parts of a key lie above this many bits, which hold a height or a position. */
#define LOW_BITS 48

/**
 * struct axis - an axis of the cubes, as a shape uses it
 * @index: the axis of the shape that runs along it
 * @side: the length of that
 * @n_exits: the exits in its plus direction
 * @wraps: some of them go back to 0
 * @turn: its place in the dimension order
 */
struct axis {
	uint32_t index;
	uint32_t side;
	uint32_t n_exits;
	bool wraps;
	uint32_t turn;
};

/*
 * On each virtual channel a packet goes down and then up. Ties of height go by
 * the rank within a period, so that all periods are alike.
 */
static void key_by_height(const struct ocs_tables *tables, const uint32_t *heights, uint64_t *keys)
{
	for (uint32_t orbit = 0; orbit < tables->n_orbits; orbit++) {
		const struct ocs_exit *exit = &tables->exits[orbit];
		uint64_t from = (uint64_t)heights[exit->from] << 24 | exit->from % tables->period;
		uint64_t to = (uint64_t)heights[exit->to] << 24 | exit->to % tables->period;
		uint64_t key = to < from ? BIT64(LOW_BITS) - 1 - from : BIT64(LOW_BITS) + from;

		for (uint64_t vc = 0; vc < tables->vcs; vc++)
			*keys++ = vc << (LOW_BITS + 1) | key;
	}
}

static bool key_up_and_down(const struct ocs_tables *tables, enum ocs_order order, uint64_t *keys)
{
	const struct ocs_graph *graph = tables->graph;
	uint32_t *heights, at[OCS_AXES];

	if (!OCS_NEW(heights, 2 * graph->n_chips))
		return false;
	if (order == OCS_ORDER_TREE)
		ocs_breadth_first(graph, 0, heights + graph->n_chips, heights);
	for (uint32_t chip = 0; order == OCS_ORDER_CORNER && chip < graph->n_chips; chip++) {
		ocs_chip_position(&graph->pod, graph->chips[chip].chip, at);
		heights[chip] = at[0] + at[1] + at[2];
	}
	key_by_height(tables, heights, keys);
	free(heights);
	return true;
}

bool ocs_has_coordinates(const struct ocs_graph *graph)
{
	const uint32_t *last = graph->chips[graph->n_chips - 1].coord;

	return (last[0] + 1) * (last[1] + 1) * (last[2] + 1) == graph->n_chips;
}

/* A link that does not wrap shows which axis of the shape runs along its own. True for a twist. */
static bool find_axes(const struct ocs_tables *tables, struct axis *axes)
{
	const struct ocs_graph *graph = tables->graph;
	bool twisted = false;

	for (const struct ocs_exit *e = tables->exits; e < tables->exits + tables->n_orbits; e++) {
		const uint32_t *from = graph->chips[e->from].coord, *to = graph->chips[e->to].coord;
		struct axis *axis = &axes[OCS_DIR_AXIS(e->dir)];
		bool wraps = to[0] < from[0] || to[1] < from[1] || to[2] < from[2];

		if (!OCS_DIR_IS_PLUS(e->dir))
			continue;
		axis->n_exits++;
		axis->wraps |= wraps;
		if (!wraps)
			axis->index = (to[1] > from[1]) + 2 * (to[2] > from[2]);
		axis->side = graph->chips[graph->n_chips - 1].coord[axis->index] + 1;
		twisted |= (to[0] != from[0]) + (to[1] != from[1]) + (to[2] != from[2]) > 1;
	}
	return twisted;
}

static uint32_t lost_links(const struct axis *axis, uint32_t n_chips)
{
	return axis->wraps ? n_chips - axis->n_exits : 0;
}

/* A detour needs a later axis to come back on, so axes that lack links go first. */
static bool order_axes(struct axis *axes, uint32_t n_chips)
{
	bool damaged = false;

	for (struct axis *one = axes; one < axes + OCS_AXES; one++) {
		uint32_t lost = lost_links(one, n_chips);

		for (const struct axis *other = axes; other < axes + OCS_AXES; other++)
			one->turn += lost_links(other, n_chips) > lost ||
				     (lost_links(other, n_chips) == lost &&
				      other->index < one->index);
		damaged |= lost;
	}
	return damaged;
}

/*
 * A packet that wraps a ring takes virtual channel 0 up to the wrap, and 1 after
 * it. It starts in the far half of the ring, so channel 0 of the near half is
 * spare. Where links are lost those come before all others, which lets a packet
 * sidestep to a sound ring. Channels from 2 on are further passes over the axes.
 */
static void key_by_dimension(struct ocs_tables *tables, uint64_t *keys)
{
	const struct ocs_graph *graph = tables->graph;
	struct axis axes[OCS_AXES] = {};
	bool twisted = find_axes(tables, axes), damaged = order_axes(axes, graph->n_chips);

	tables->has_rings = !twisted && !damaged;
	for (int i = 0; i < OCS_AXES; i++)
		tables->axes[i] = axes[i].index;
	for (const struct ocs_exit *e = tables->exits; e < tables->exits + tables->n_orbits; e++) {
		const struct axis *axis = &axes[OCS_DIR_AXIS(e->dir)];
		uint32_t at = graph->chips[e->from].coord[axis->index];

		if (!OCS_DIR_IS_PLUS(e->dir))
			at = axis->side - 1 - at;
		for (uint32_t vc = 0; vc < tables->vcs; vc++) {
			uint64_t pass = MAX(vc, 1), turn = axis->turn;

			if (damaged && !vc && at < axis->side / 2) {
				pass = 0;
				turn = OCS_AXES - 1 - turn;
			}
			turn = ((pass * OCS_AXES + turn) * OCS_DIRS + e->dir) * OCS_MAX_ROUTE_VCS +
			       vc;
			*keys++ = turn << LOW_BITS | at;
		}
	}
}

bool ocs_order_keys(struct ocs_tables *tables, enum ocs_order order, uint64_t *keys)
{
	if (order != OCS_ORDER_DIMENSION)
		return key_up_and_down(tables, order, keys);
	key_by_dimension(tables, keys);
	return true;
}
