// SPDX-License-Identifier: LGPL-2.1-or-later
/* A slice as SVG. An edge that would cross a shape shows as its two ends, unless it is lost. */
#include <math.h>

#include "wiring.h"

#define NAME_COLUMNS 11
#define SPOKE_HEIGHT 15

/* From the centre of a node to the tip of a loose end, by &ocs_diagram.order. */
static const int tips[OCS_AXES][2] = { { 39, 0 }, { 0, 23 }, { 37, 20 } };

static const int *tip_of(const struct ocs_diagram *diagram, const struct ocs_edge *edge)
{
	return tips[edge->axis == diagram->order[2] ? 2 : edge->axis == diagram->order[1]];
}

static void put_curve(FILE *out, const double *p)
{
	fprintf(out, "M%ld %ldC%ld %ld %ld %ld %ld %ld", lround(p[0]), lround(p[1]), lround(p[2]),
		lround(p[3]), lround(p[4]), lround(p[5]), lround(p[6]), lround(p[7]));
}

static void put_ends(const struct ocs_diagram *diagram, const struct ocs_edge *edge)
{
	const struct ocs_node *from = &diagram->nodes[edge->from], *to = &diagram->nodes[edge->to];
	const int *tip = tip_of(diagram, edge);
	/* A slanting end starts under a corner. */
	int x = *tip && tip[1] ? *tip - tip[1] : 0;

	fprintf(diagram->picture->out, "M%d %dl%d %dM%d %dl%d %d", from->x + x, from->y, *tip - x,
		tip[1], to->x - x, to->y, x - *tip, -tip[1]);
}

static void draw_edge(const struct ocs_diagram *diagram, const struct ocs_sheet *sheet,
		      const struct ocs_edge *edge)
{
	static const char *const widths[2][3] = { { "2", "4", "7" }, { "1", "1.5", "5" } };
	bool whole = diagram->is_graph || ocs_is_straight(diagram, edge);
	FILE *out = diagram->picture->out;
	double points[8], opacity;
	const char *ink = ocs_edge_ink(diagram, edge, &opacity);

	ocs_edge_curve(diagram, sheet, edge, points);
	fprintf(out, "<path data-ends='%u %u' data-links='%u' class='%s", edge->from, edge->to,
		edge->links, edge->copper ? "copper" : "optical");
	ocs_put_sign_names(diagram->picture, ocs_edge_signs(edge));
	fprintf(out, "' stroke='%s' stroke-width='%s'", ink,
		widths[diagram->is_graph][ocs_edge_level(edge)]);
	if (opacity < 1)
		fprintf(out, " stroke-opacity='.%03d'", (int)(1000 * opacity));
	fputs(ocs_edge_level(edge) == 1 ? " stroke-dasharray='3 2' d='" : " d='", out);
	if (whole)
		put_curve(out, points);
	else
		put_ends(diagram, edge);
	fputs("'/>\n", out);

	/* Among cubes, a switch that is down has a link in every edge along an axis. */
	if ((edge->lost || (edge->dark && !diagram->of_cubes)) && !whole &&
	    edge->from != edge->to) {
		fprintf(out, "<path stroke='%s' stroke-width='2.5' stroke-dasharray='7 4' d='",
			ink);
		put_curve(out, points);
		fputs("'/>\n", out);
	}
}

static void draw_node(const struct ocs_diagram *diagram, const struct ocs_sheet *sheet, uint32_t i)
{
	const struct ocs_node *node = &diagram->nodes[i];
	const struct ocs_look *look = ocs_look_of(node->signs);
	struct ocs_text name = ocs_node_name(diagram, node);
	int height = sheet->spokes ? SPOKE_HEIGHT : OCS_NODE_HEIGHT;
	uint32_t columns = ocs_columns(name.text), angle = 360 * i / diagram->n_nodes;
	int outwards = (OCS_NODE_WIDTH / 2 + 7) * (angle < 180 ? 1 : -1);
	struct ocs_picture *picture = diagram->picture;
	FILE *out = picture->out;

	fprintf(out, "<g id='n%u' class='node", i);
	ocs_put_sign_names(picture, node->signs);
	fprintf(out, "' transform='translate(%d %d)", node->x, node->y);
	if (sheet->spokes)
		fprintf(out, " rotate(%d)", (int)angle % 180 - 90);
	fputs("'><title>", out);
	ocs_put(picture, name.text);
	fprintf(out, "</title><rect x='%d' y='%d' width='%d' height='%d' rx='4' ",
		-OCS_NODE_WIDTH / 2, -height / 2, OCS_NODE_WIDTH, height);
	fprintf(out, "fill='%s' stroke='%s'/>", look ? look->fill : "#eef3f8",
		look ? look->fill : "#b4bec9");
	ocs_svg_label(out, 0, 4,
		      ocs_text("font-size='%d' text-anchor='middle' fill='%s'",
			       columns <= 6 ? 12 : 9 + (columns <= 9), look ? look->ink : "black")
			      .text,
		      "%s", ocs_shorten(name.text, NAME_COLUMNS).text);
	/* A lost link has the badge of its note. */
	if (look && look != &ocs_looks[OCS_SIGN_LOST])
		ocs_svg_badge(picture, sheet->spokes ? outwards : OCS_NODE_WIDTH / 2.0 - 2,
			      sheet->spokes ? 0 : -height / 2.0, ocs_lowest(node->signs), 0);
	fputs("</g>\n", out);
}

static void label_end(const struct ocs_diagram *diagram, const struct ocs_node *node,
		      const struct ocs_node *peer, const int *tip, int way)
{
	static const char *const anchors[] = { "end", "middle", "start" };

	ocs_svg_label(diagram->picture->out, node->x + way * (*tip + 2 * !!*tip),
		      node->y + way * (tip[1] + 6 * !!tip[1]) + 3,
		      ocs_text("font-size='8' fill='" OCS_LIGHT_INK "' text-anchor='%s'",
			       anchors[1 + way * !!*tip])
			      .text,
		      "%s", ocs_shorten(ocs_node_name(diagram, peer).text, NAME_COLUMNS).text);
}

static void annotate_edge(const struct ocs_diagram *diagram, const struct ocs_sheet *sheet,
			  const struct ocs_edge *edge)
{
	const struct ocs_node *from = &diagram->nodes[edge->from], *to = &diagram->nodes[edge->to];
	bool whole = diagram->is_graph || ocs_is_straight(diagram, edge);
	const int *tip = tip_of(diagram, edge);
	double p[8];

	if (!whole && !edge->lost && edge->axis != diagram->order[2] &&
	    ocs_is_twisted(diagram, edge)) {
		label_end(diagram, from, to, tip, 1);
		label_end(diagram, to, from, tip, -1);
	}
	ocs_edge_curve(diagram, sheet, edge, p);
	if (edge->links > 1 && !diagram->of_cubes)
		ocs_svg_label(diagram->picture->out, ocs_midway(p) + 9, ocs_midway(p + 1) + 4,
			      "font-size='11' fill='" OCS_LIGHT_INK "'", "x%u", edge->links);
	if (edge->lost && whole) {
		ocs_svg_badge(diagram->picture, ocs_midway(p), ocs_midway(p + 1), OCS_SIGN_LOST,
			      edge->note);
	} else if (edge->lost) {
		ocs_svg_badge(diagram->picture, from->x + *tip, from->y + tip[1], OCS_SIGN_LOST,
			      edge->note);
		ocs_svg_badge(diagram->picture, to->x - *tip, to->y - tip[1], OCS_SIGN_LOST,
			      edge->note);
	}
}

static void draw_captions(const struct ocs_diagram *diagram, const struct ocs_panels *panels)
{
	for (uint32_t panel = 0; panels->count > 1 && panel < panels->count; panel++) {
		const struct ocs_node *first = ocs_node_at(diagram, panels, panel, 0, 0);

		ocs_svg_label(diagram->picture->out, first->x - OCS_NODE_WIDTH / 2.0, first->y - 37,
			      "font-size='12' font-weight='bold' fill='" OCS_GREY "'", "%s",
			      ocs_panel_text(diagram, panels, panel).text);
	}
}

void ocs_slice_svg(const struct ocs_diagram *diagram)
{
	const struct ocs_sheet sheet = ocs_lay_out(diagram, true);
	struct ocs_picture *picture = diagram->picture;
	struct ocs_error key;

	ocs_error_set(&key, "%s",
		      diagram->of_cubes
			      ? "A box is a cube, and a line all the optical links between two."
			      : "A box is a chip. Blue links are optical, and grey ones copper.");
	if (picture->counts[OCS_SIGN_SWITCH])
		ocs_error_add(&key, " Purple dashes mark links of a switch that is down.");
	if (!diagram->is_graph)
		ocs_explain_axes(diagram, &sheet.panels, &key);

	ocs_frame_begin(picture, sheet.width, sheet.height, key.message);
	fprintf(picture->out, "<g transform='translate(%d %d)'><g fill='none'>\n", OCS_MARGIN,
		OCS_TOP);
	for (int level = 0; level <= 2; level++)
		for (size_t i = 0; i < diagram->n_edges; i++)
			if (ocs_edge_level(&diagram->edges[i]) == level)
				draw_edge(diagram, &sheet, &diagram->edges[i]);
	fputs("</g>\n", picture->out);
	for (uint32_t i = 0; i < diagram->n_nodes; i++)
		draw_node(diagram, &sheet, i);
	for (size_t i = 0; i < diagram->n_edges; i++)
		annotate_edge(diagram, &sheet, &diagram->edges[i]);
	draw_captions(diagram, &sheet.panels);
	fputs("</g>\n", picture->out);
	ocs_frame_end(picture, sheet.width, sheet.height, key.message);
}
