// SPDX-License-Identifier: LGPL-2.1-or-later
/* A slice for a terminal: a shape as its layers, and a graph as a list of neighbours. */
#include "wiring.h"

#define NAME_COLUMNS 12
/* Beside a name: two brackets, a sign and two links. */
#define TRIMMINGS 5
#define PANEL_GAP 3
/* For the arrow that points at a row with a fault. */
#define GUTTER 3
#define MOST_EDGES_LISTED 400

/**
 * struct page - how a shape lies on the lines
 * @diagram: the shape
 * @panels: how it is cut
 * @pitch: the columns of a node
 */
struct page {
	const struct ocs_diagram *diagram;
	struct ocs_panels panels;
	uint32_t pitch;
};

/* Chips of larger cubes have long names, so in a shape they go by rank. */
static bool shows_ranks(const struct ocs_diagram *diagram)
{
	return !diagram->is_graph && !diagram->of_cubes &&
	       ocs_chips_a_cube(&diagram->picture->snapshot->pod) > 1;
}

static struct ocs_text short_name(const struct ocs_diagram *diagram, const struct ocs_node *node)
{
	if (shows_ranks(diagram))
		return ocs_text("%td", node - diagram->nodes);
	return ocs_shorten(ocs_node_name(diagram, node).text, NAME_COLUMNS);
}

static uint32_t longest_name(const struct ocs_diagram *diagram)
{
	uint32_t longest = 0;

	for (uint32_t i = 0; i < diagram->n_nodes; i++)
		longest = MAX(longest, ocs_columns(short_name(diagram, &diagram->nodes[i]).text));
	return longest;
}

static unsigned int gravest_of(const struct ocs_edge *edge)
{
	return edge->lost ? 1U << OCS_SIGN_LOST : ocs_edge_signs(edge);
}

/* @way is 0 to the right, 1 down and 2 to the next layer. */
static void write_link(const struct ocs_diagram *diagram, const struct ocs_node *node, int way,
		       bool back, uint32_t length)
{
	const struct ocs_edge *edge = node->edges[2 * diagram->order[way] + back];
	const struct ocs_look *look = edge ? ocs_look_of(gravest_of(edge)) : NULL;
	char run[NAME_COLUMNS + TRIMMINGS] = "", glyph = ' ';

	if (look)
		glyph = look->glyph;
	else if (edge && ocs_is_twisted(diagram, edge))
		glyph = '+';
	else if (edge)
		glyph = (edge->copper || diagram->of_cubes ? "-|\\" : "=:\\")[way];
	memset(run, glyph, length);
	ocs_write(diagram->picture, look ? look->terminal : NULL, run);
}

enum line {
	CAPTIONS,
	TOP_ENDS,
	NODES,
	LINKS,
};

static void write_node(const struct page *page, const struct ocs_node *node, enum line line)
{
	const struct ocs_diagram *diagram = page->diagram;
	struct ocs_picture *picture = diagram->picture;
	uint32_t start = picture->column;

	if (line == NODES) {
		struct ocs_text cell = ocs_cell_text(short_name(diagram, node).text, node->signs);
		uint32_t spare = page->pitch - ocs_columns(cell.text);

		write_link(diagram, node, 0, true, spare / 2);
		ocs_write(picture, ocs_cell_colour(node->signs), cell.text);
		write_link(diagram, node, 0, false, spare - spare / 2);
		return;
	}
	ocs_tab(picture, start + (page->pitch - 1) / 2);
	write_link(diagram, node, 1, line == TOP_ENDS, 1);
	if (line == LINKS) {
		ocs_tab(picture, start + page->pitch - 2);
		write_link(diagram, node, 2, false, 1);
	}
}

static bool has_fault(const struct page *page, uint32_t first, uint32_t end, uint32_t row)
{
	for (uint32_t panel = first; panel < end; panel++) {
		for (uint32_t column = 0; column < page->panels.size[0]; column++) {
			const struct ocs_node *node = ocs_node_at(page->diagram, &page->panels,
								  panel, column, row);

			if (node && node->signs)
				return true;
		}
	}
	return false;
}

/* One line of the panels from @first to before @end. */
static void write_line(const struct page *page, uint32_t first, uint32_t end, enum line line,
		       uint32_t row)
{
	const struct ocs_panels *panels = &page->panels;
	struct ocs_picture *picture = page->diagram->picture;

	if (line == NODES && has_fault(page, first, end, row))
		ocs_write(picture, "1", ">>");
	for (uint32_t panel = first; panel < end; panel++) {
		uint32_t left = GUTTER +
				(panel - first) * (panels->size[0] * page->pitch + PANEL_GAP);

		ocs_tab(picture, left);
		if (line == CAPTIONS)
			ocs_write(picture, NULL, ocs_panel_text(page->diagram, panels, panel).text);
		for (uint32_t column = 0; line != CAPTIONS && column < panels->size[0]; column++) {
			const struct ocs_node *node = ocs_node_at(page->diagram, panels, panel,
								  column, row);

			ocs_tab(picture, left + column * page->pitch);
			if (node)
				write_node(page, node, line);
		}
	}
	if (picture->column > picture->blanks)
		ocs_new_line(picture);
	picture->column = 0;
	picture->blanks = 0;
}

static void write_shape(const struct ocs_diagram *diagram, struct ocs_error *key)
{
	uint32_t columns = diagram->picture->style.columns - GUTTER, across;
	struct page page = { .diagram = diagram, .pitch = longest_name(diagram) + TRIMMINGS };

	page.panels = ocs_panels_of(diagram, columns / page.pitch);
	across = (columns + PANEL_GAP) / (page.panels.size[0] * page.pitch + PANEL_GAP);
	for (uint32_t first = 0; first < page.panels.count; first += across) {
		uint32_t end = MIN(first + across, page.panels.count);

		if (first)
			ocs_new_line(diagram->picture);
		write_line(&page, first, end, CAPTIONS, 0);
		write_line(&page, first, end, TOP_ENDS, 0);
		for (uint32_t row = 0; row < page.panels.size[1]; row++) {
			write_line(&page, first, end, NODES, row);
			write_line(&page, first, end, LINKS, row);
		}
	}

	if (diagram->of_cubes)
		ocs_error_set(key, "Cubes, and their optical links.");
	else
		ocs_error_set(key, "Chips%s. Links are copper (- |) or optical (= :).",
			      shows_ranks(diagram) ? " by rank" : "");
	ocs_explain_axes(diagram, &page.panels, key);
	if (diagram->slice->topology == OCS_TOPOLOGY_TWISTED)
		ocs_error_add(key, " Such a wrap shows as +.");
}

static void write_peers(const struct ocs_diagram *diagram, uint32_t node, uint32_t indent)
{
	for (size_t i = 0; i < diagram->n_edges; i++) {
		const struct ocs_edge *edge = &diagram->edges[i];
		const struct ocs_node *peer = &diagram->nodes[edge->from + edge->to - node];
		const struct ocs_look *look = ocs_look_of(gravest_of(edge));
		struct ocs_text times = ocs_text("*%u", edge->links), run;

		if (edge->from != node && edge->to != node)
			continue;
		run = look ? ocs_text("%c%c", look->glyph, look->glyph)
			   : ocs_text("%c", edge->copper ? '-' : '=');
		ocs_flow(diagram->picture, indent, look ? look->terminal : NULL,
			 ocs_text("%s%s%s ", run.text, short_name(diagram, peer).text,
				  edge->links > 1 ? times.text : "")
				 .text);
	}
	ocs_new_line(diagram->picture);
}

static void write_graph(const struct ocs_diagram *diagram, struct ocs_error *key)
{
	bool listed = diagram->n_edges <= MOST_EDGES_LISTED;
	uint32_t pitch = longest_name(diagram) + 3;
	struct ocs_picture *picture = diagram->picture;

	for (uint32_t i = 0; i < diagram->n_nodes; i++) {
		const struct ocs_node *node = &diagram->nodes[i];

		ocs_tab(picture, roundup(picture->column, pitch));
		if (picture->column + pitch > picture->style.columns)
			ocs_new_line(picture);
		ocs_write(picture, ocs_cell_colour(node->signs),
			  ocs_cell_text(short_name(diagram, node).text, node->signs).text);
		if (listed)
			write_peers(diagram, i, pitch + 1);
	}
	if (picture->column)
		ocs_new_line(picture);

	ocs_error_set(key, "%s", diagram->of_cubes ? "Cubes" : "Chips");
	if (listed)
		ocs_error_add(key,
			      " and their neighbours, by copper (-) or optical (=) links; *2 is two.");
	else
		ocs_error_add(key, ". %zu pairs of them are linked, which an image shows.",
			      diagram->n_edges);
}

void ocs_slice_text(const struct ocs_diagram *diagram)
{
	struct ocs_error key;

	ocs_frame_begin(diagram->picture, 0, 0, NULL);
	(diagram->is_graph ? write_graph : write_shape)(diagram, &key);
	ocs_frame_end(diagram->picture, 0, 0, key.message);
}
