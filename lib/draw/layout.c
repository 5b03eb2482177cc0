// SPDX-License-Identifier: LGPL-2.1-or-later
/* Where nodes and edges go in an image. Nothing is searched for, so the time is linear. */
#include <math.h>

#include "wiring.h"

#define PITCH_X 80
#define PITCH_Y 50
#define MOST_ACROSS 12
#define USUAL_WIDTH 1100
#define CAPTION 22
/* Between panels, and where loose ends say what they join. */
#define GAP 16
#define LABELLED_GAP 84
#define MOST_IN_RING 24
#define MOST_SPOKES 160
#define SPOKE_PITCH 17
#define MIN_RADIUS 110
/* More edges than this fade, so that those with a fault stand out. */
#define MOST_IN_FULL_INK 150

static void lay_out_shape(const struct ocs_diagram *diagram, struct ocs_sheet *sheet)
{
	const struct ocs_panels *panels = &sheet->panels;
	bool labelled = diagram->slice->topology == OCS_TOPOLOGY_TWISTED;
	int gap = labelled ? LABELLED_GAP : GAP;
	int width, height, across;

	sheet->panels = ocs_panels_of(diagram, MOST_ACROSS);
	width = (int)panels->size[0] * PITCH_X + gap;
	height = (int)panels->size[1] * PITCH_Y + CAPTION + (labelled ? 2 * GAP : GAP);
	/* No narrower than a page, and no wider than a square needs. */
	across = (int)fmax(USUAL_WIDTH, sqrt((double)width * height * panels->count)) / width;
	across = (int)howmany(panels->count, howmany(panels->count, (uint32_t)MAX(across, 1)));
	sheet->width = across * width;
	sheet->height = (int)howmany(panels->count, (uint32_t)across) * height;

	for (int panel = 0; panel < (int)panels->count; panel++) {
		for (uint32_t i = 0; i < panels->size[0] * panels->size[1]; i++) {
			int column = (int)(i % panels->size[0]), row = (int)(i / panels->size[0]);
			struct ocs_node *node = ocs_node_at(diagram, panels, panel, column, row);

			if (!node)
				continue;
			node->x = panel % across * width + column * PITCH_X + (PITCH_X + gap) / 2;
			node->y = panel / across * height + row * PITCH_Y + PITCH_Y / 2 + CAPTION;
		}
	}
}

static void lay_out_ring(const struct ocs_diagram *diagram, struct ocs_sheet *sheet)
{
	double pitch = sheet->spokes ? SPOKE_PITCH : PITCH_X, step = 2 * M_PI / diagram->n_nodes;

	sheet->radius = (int)fmax(MIN_RADIUS, pitch / step + (sheet->spokes ? PITCH_X / 2.0 : 0));
	sheet->width = 2 * sheet->radius + PITCH_X + GAP;
	sheet->height = sheet->width;
	for (uint32_t i = 0; i < diagram->n_nodes; i++) {
		diagram->nodes[i].x =
			(int)lround(sheet->width / 2.0 + sheet->radius * sin(i * step));
		diagram->nodes[i].y =
			(int)lround(sheet->width / 2.0 - sheet->radius * cos(i * step));
	}
}

static void lay_out_rows(const struct ocs_diagram *diagram, struct ocs_sheet *sheet)
{
	int across = (int)ceil(sqrt(diagram->n_nodes));

	sheet->width = across * PITCH_X;
	sheet->height = howmany((int)diagram->n_nodes, across) * PITCH_Y;
	for (int i = 0; i < (int)diagram->n_nodes; i++) {
		diagram->nodes[i].x = i % across * PITCH_X + PITCH_X / 2;
		diagram->nodes[i].y = i / across * PITCH_Y + PITCH_Y / 2;
	}
}

struct ocs_sheet ocs_lay_out(const struct ocs_diagram *diagram, bool may_turn)
{
	struct ocs_sheet sheet = {};

	if (!diagram->is_graph) {
		lay_out_shape(diagram, &sheet);
	} else if (diagram->n_nodes <= (may_turn ? MOST_SPOKES : MOST_IN_RING)) {
		sheet.spokes = diagram->n_nodes > MOST_IN_RING;
		lay_out_ring(diagram, &sheet);
	} else {
		lay_out_rows(diagram, &sheet);
	}
	return sheet;
}

bool ocs_is_straight(const struct ocs_diagram *diagram, const struct ocs_edge *edge)
{
	const struct ocs_node *from = &diagram->nodes[edge->from], *to = &diagram->nodes[edge->to];

	return !diagram->is_graph &&
	       to->x - from->x == (edge->axis == diagram->order[0] ? PITCH_X : 0) &&
	       to->y - from->y == (edge->axis == diagram->order[1] ? PITCH_Y : 0) && to != from;
}

/* A chord that starts at the inner tip of each spoke, and keeps near the rim if it is short. */
static void chord(const struct ocs_sheet *sheet, double *points)
{
	double centre = sheet->width / 2.0;
	double rim = sheet->spokes ? 1 - OCS_NODE_WIDTH / 2.0 / sheet->radius : 1;
	double length = hypot(points[6] - points[0], points[7] - points[1]) / sheet->radius;
	double inner = rim * (sheet->spokes ? 0.92 - 0.35 * length : 0.9 - 0.15 * length);

	for (int i = 0; i < 2; i++) {
		points[2 + i] = centre + (points[i] - centre) * inner;
		points[4 + i] = centre + (points[6 + i] - centre) * inner;
		points[i] = centre + (points[i] - centre) * rim;
		points[6 + i] = centre + (points[6 + i] - centre) * rim;
	}
}

void ocs_edge_curve(const struct ocs_diagram *diagram, const struct ocs_sheet *sheet,
		    const struct ocs_edge *edge, double *points)
{
	const struct ocs_node *from = &diagram->nodes[edge->from], *to = &diagram->nodes[edge->to];
	double dx = to->x - from->x, dy = to->y - from->y;
	/* Far enough to one side to clear the nodes in between. */
	double bow = ocs_is_straight(diagram, edge) ? 0 : 0.6 / fmax(hypot(dx, dy), 1);

	for (size_t i = 0; i < 4; i++) {
		bool inner = i % 3;

		points[2 * i] = from->x + dx * (double)i / 3 - inner * bow * dy * PITCH_X;
		points[2 * i + 1] = from->y + dy * (double)i / 3 + inner * bow * dx * PITCH_Y;
	}
	if (from == to) {
		/* A loop, at another place for each axis. */
		points[2] += 22.0 * edge->axis - 44;
		points[4] += 22.0 * edge->axis;
		points[3] -= 34;
		points[5] -= 34;
	} else if (sheet->radius) {
		chord(sheet, points);
	}
}

const char *ocs_edge_ink(const struct ocs_diagram *diagram, const struct ocs_edge *edge,
			 double *opacity)
{
	*opacity = 1;
	if (edge->lost)
		return ocs_looks[OCS_SIGN_LOST].fill;
	if (diagram->is_graph)
		*opacity = fmin(1, pow((double)MOST_IN_FULL_INK / (double)diagram->n_edges, 0.85));
	if (edge->dark) {
		*opacity = fmin(1, 8 * *opacity);
		return ocs_looks[OCS_SIGN_SWITCH].fill;
	}
	*opacity = fmax(*opacity, 0.01);
	return edge->copper ? OCS_COPPER_INK : OCS_LIGHT_INK;
}
