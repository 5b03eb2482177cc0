// SPDX-License-Identifier: LGPL-2.1-or-later
/* A shape on a page: its layers side by side, and cut where they would be too long. */
#include "wiring.h"

#define MOST_DOWN 16

struct ocs_panels ocs_panels_of(const struct ocs_diagram *diagram, uint32_t most_across)
{
	const uint32_t most[OCS_AXES] = { most_across, MOST_DOWN, 1 };
	struct ocs_panels panels;

	for (int i = 0; i < OCS_AXES; i++) {
		uint32_t length = diagram->grid[diagram->order[i]];

		panels.cuts[i] = howmany(length, most[i]);
		panels.size[i] = howmany(length, panels.cuts[i]);
	}
	panels.count = ocs_volume(panels.cuts);
	return panels;
}

struct ocs_node *ocs_node_at(const struct ocs_diagram *diagram, const struct ocs_panels *panels,
			     uint32_t panel, uint32_t column, uint32_t row)
{
	const uint32_t within[OCS_AXES] = { column, row, 0 };
	uint32_t cut[OCS_AXES], at[OCS_AXES];

	ocs_position(panels->cuts, panel, cut);
	for (int i = 0; i < OCS_AXES; i++) {
		uint32_t axis = diagram->order[i];

		at[axis] = cut[i] * panels->size[i] + within[i];
		if (at[axis] >= diagram->grid[axis])
			return NULL;
	}
	return &diagram->nodes[ocs_index(diagram->grid, at)];
}

static uint32_t chips_a_step(const struct ocs_diagram *diagram, uint32_t axis)
{
	return diagram->slice->shape[axis] / diagram->grid[axis];
}

struct ocs_text ocs_panel_text(const struct ocs_diagram *diagram, const struct ocs_panels *panels,
			       uint32_t panel)
{
	struct ocs_error text = {};
	uint32_t cut[OCS_AXES];

	ocs_position(panels->cuts, panel, cut);
	for (int i = OCS_AXES; i--;) {
		uint32_t axis = diagram->order[i];
		uint32_t span = panels->size[i] * chips_a_step(diagram, axis),
			 first = cut[i] * span;

		if (panels->cuts[i] == 1)
			continue;
		ocs_error_add(&text, "%s%c %u", *text.message ? ", " : "", "xyz"[axis], first);
		if (span > 1)
			ocs_error_add(&text, "-%u",
				      MIN(first + span, diagram->slice->shape[axis]) - 1);
	}
	return ocs_text("%.90s", text.message);
}

/* How many chips @edge moves along @axis, which is not its own. */
static uint32_t shift_of(const struct ocs_diagram *diagram, const struct ocs_edge *edge,
			 uint32_t axis)
{
	uint32_t from[OCS_AXES], to[OCS_AXES], length = diagram->grid[axis];

	ocs_position(diagram->grid, edge->from, from);
	ocs_position(diagram->grid, edge->to, to);
	return (to[axis] + length - from[axis]) % length * chips_a_step(diagram, axis);
}

bool ocs_is_twisted(const struct ocs_diagram *diagram, const struct ocs_edge *edge)
{
	return shift_of(diagram, edge, (edge->axis + 1) % OCS_AXES) ||
	       shift_of(diagram, edge, (edge->axis + 2) % OCS_AXES);
}

static void explain_twist(const struct ocs_diagram *diagram, uint32_t axis, struct ocs_error *key)
{
	const struct ocs_edge *wrap = diagram->nodes->edges[OCS_DIR_MINUS((size_t)axis)];
	const char *and = "";

	if (!wrap || !ocs_is_twisted(diagram, wrap))
		return;
	ocs_error_add(key, " The wrap of %c also moves", "xyz"[axis]);
	for (uint32_t other = 0; other < OCS_AXES; other++) {
		if (other == axis || !shift_of(diagram, wrap, other))
			continue;
		ocs_error_add(key, "%s %c by %u", and, "xyz"[other],
			      shift_of(diagram, wrap, other));
		and = " and";
	}
	ocs_error_add(key, ".");
}

void ocs_explain_axes(const struct ocs_diagram *diagram, const struct ocs_panels *panels,
		      struct ocs_error *key)
{
	static const char *const ways[] = { "runs right", "down", "aslant" };

	for (int i = 0; i < OCS_AXES; i++)
		if (!i || diagram->slice->shape[diagram->order[i]] > 1)
			ocs_error_add(key, "%s %c %s", i ? "," : " Here", "xyz"[diagram->order[i]],
				      ways[i]);
	if (panels->cuts[0] * panels->cuts[1] > 1)
		ocs_error_add(key, "; a layer goes on from one block to the next");
	if (diagram->slice->topology != OCS_TOPOLOGY_MESH)
		ocs_error_add(key, "; each axis wraps");
	ocs_error_add(key, ".");
	for (uint32_t axis = 0; axis < OCS_AXES; axis++)
		explain_twist(diagram, axis, key);
}
