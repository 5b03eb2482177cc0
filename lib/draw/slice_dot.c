// SPDX-License-Identifier: LGPL-2.1-or-later
/* A slice as DOT, whose y runs upwards. */
#include <math.h>

#include "wiring.h"

#define NAME_COLUMNS 11
/* For an edge that runs across a shape, and has no fault. */
#define FAINT 0.2

static void put_node(const struct ocs_diagram *diagram, uint32_t i)
{
	const struct ocs_node *node = &diagram->nodes[i];
	const struct ocs_look *look = ocs_look_of(node->signs);
	struct ocs_picture *picture = diagram->picture;

	fprintf(picture->out, "\tn%u [pos=\"%d,%d\", label=\"", i, node->x, -node->y);
	ocs_put(picture, ocs_shorten(ocs_node_name(diagram, node).text, NAME_COLUMNS).text);
	if (look)
		fprintf(picture->out, "\\n[%c]\", fillcolor=\"%s\", fontcolor=\"%s", look->glyph,
			look->fill, look->ink);
	fputs("\", class=\"node", picture->out);
	ocs_put_sign_names(picture, node->signs);
	fputs("\"]\n", picture->out);
}

static void put_edge(const struct ocs_diagram *diagram, const struct ocs_sheet *sheet,
		     const struct ocs_edge *edge)
{
	static const char *const styles[] = { "", ", style=dashed", ", penwidth=5" };
	FILE *out = diagram->picture->out;
	double p[8], opacity;
	const char *ink = ocs_edge_ink(diagram, edge, &opacity);

	if (!diagram->is_graph && !ocs_is_straight(diagram, edge) && !ocs_edge_level(edge))
		opacity = FAINT;
	ocs_edge_curve(diagram, sheet, edge, p);
	fprintf(out, "\tn%u -- n%u [links=%u, color=\"%s%02lx\"%s, pos=\"", edge->from, edge->to,
		edge->links, ink, lround(255 * opacity), styles[ocs_edge_level(edge)]);
	for (size_t i = 0; i < 8; i += 2)
		fprintf(out, "%s%ld,%ld", i ? " " : "", lround(p[i]), -lround(p[i + 1]));
	if (edge->note <= OCS_NOTES_SHOWN)
		fprintf(out, "\", label=\"[%u]\", lp=\"%ld,%ld", edge->note, lround(ocs_midway(p)),
			-lround(ocs_midway(p + 1)));
	fprintf(out, "\", class=\"%s", edge->copper ? "copper" : "optical");
	ocs_put_sign_names(diagram->picture, ocs_edge_signs(edge));
	fputs("\"]\n", out);
}

void ocs_slice_dot(const struct ocs_diagram *diagram)
{
	const struct ocs_sheet sheet = ocs_lay_out(diagram, false);
	struct ocs_picture *picture = diagram->picture;

	ocs_frame_begin(picture, 0, 0, NULL);
	fprintf(picture->out,
		"\tnode [width=%.3f, height=%.3f, fontsize=9, fillcolor=\"#eef3f8\"]\n"
		"\tedge [fontname=\"sans-serif\", fontsize=11]\n",
		OCS_NODE_WIDTH / 72.0, OCS_NODE_HEIGHT / 72.0);
	for (uint32_t i = 0; i < diagram->n_nodes; i++)
		put_node(diagram, i);
	for (size_t i = 0; i < diagram->n_edges; i++)
		put_edge(diagram, &sheet, &diagram->edges[i]);
	ocs_frame_end(picture, 0, 0, NULL);
}
