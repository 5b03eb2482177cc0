/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The wiring of a slice as nodes and edges: chips if they are few, and otherwise cubes. */
#ifndef OCS_DRAW_WIRING_H
#define OCS_DRAW_WIRING_H

#include "picture.h"

#define OCS_NODE_WIDTH 58
#define OCS_NODE_HEIGHT 26
#define OCS_COPPER_INK "#6e7781"
#define OCS_LIGHT_INK "#1f6fd0"

/**
 * struct ocs_node - a chip, or what the slice has of a cube
 * @chips: which
 * @signs: what is wrong with them
 * @edges: in a shape, its edge in each direction of the slice, or NULL
 * @x: of its centre, once an image is laid out
 * @y: likewise, downwards
 */
struct ocs_node {
	struct ocs_member chips;
	unsigned int signs;
	const struct ocs_edge *edges[OCS_DIRS];
	int x;
	int y;
};

/**
 * struct ocs_edge - all the links between two nodes; in a shape, those along one axis
 * @from: a node
 * @to: another, or the same
 * @axis: of the slice, along which @from sends to @to; 0 in a graph
 * @copper: the links are not optical
 * @links: how many
 * @lost: of them, by faults of their own
 * @dark: lost with a whole switch
 * @note: the number of the first note on a lost one
 */
struct ocs_edge {
	uint32_t from;
	uint32_t to;
	uint32_t axis;
	bool copper;
	uint32_t links;
	uint32_t lost;
	uint32_t dark;
	uint32_t note;
};

/**
 * struct ocs_diagram - all of it
 * @picture: where it is drawn
 * @slice: what of
 * @of_cubes: the nodes are members, in their order; otherwise chips, by rank
 * @is_graph: the slice has no shape
 * @nodes: the nodes
 * @n_nodes: the length of @nodes
 * @edges: by their ends
 * @n_edges: the length of @edges
 * @grid: the shape in nodes
 * @order: the axes that run to the right, down, and from layer to layer
 */
struct ocs_diagram {
	struct ocs_picture *picture;
	const struct ocs_slice *slice;
	bool of_cubes;
	bool is_graph;
	struct ocs_node *nodes;
	uint32_t n_nodes;
	struct ocs_edge *edges;
	size_t n_edges;
	uint32_t grid[OCS_AXES];
	uint32_t order[OCS_AXES];
};

/**
 * struct ocs_panels - a shape cut into layers, and long layers into pieces
 * @size: of a panel in nodes, by &ocs_diagram.order
 * @cuts: panels along each of those axes
 * @count: all of them
 */
struct ocs_panels {
	uint32_t size[OCS_AXES];
	uint32_t cuts[OCS_AXES];
	uint32_t count;
};

/* panels.c */
struct ocs_panels ocs_panels_of(const struct ocs_diagram *diagram, uint32_t most_across);
/* NULL where the last panel of a layer is short. */
struct ocs_node *ocs_node_at(const struct ocs_diagram *diagram, const struct ocs_panels *panels,
			     uint32_t panel, uint32_t column, uint32_t row);
/* For example "z 4-7". */
struct ocs_text ocs_panel_text(const struct ocs_diagram *diagram, const struct ocs_panels *panels,
			       uint32_t panel);
/* It also moves along another axis. */
bool ocs_is_twisted(const struct ocs_diagram *diagram, const struct ocs_edge *edge);
/* Adds to @key which way the axes run, and where twisted wraps land. */
void ocs_explain_axes(const struct ocs_diagram *diagram, const struct ocs_panels *panels,
		      struct ocs_error *key);

/**
 * struct ocs_sheet - where the nodes of an image went
 * @width: of all
 * @height: likewise
 * @panels: of a shape
 * @radius: of the ring of a graph; 0 if its nodes are in rows
 * @spokes: the nodes of that ring are thin, and point at its centre
 */
struct ocs_sheet {
	int width;
	int height;
	struct ocs_panels panels;
	int radius;
	bool spokes;
};

/* layout.c. Sets the x and y of each node. */
struct ocs_sheet ocs_lay_out(const struct ocs_diagram *diagram, bool may_turn);
/* In a shape: it joins two nodes side by side in one panel. */
bool ocs_is_straight(const struct ocs_diagram *diagram, const struct ocs_edge *edge);
/* The four points of a cubic curve for @edge, as x and y in turn. */
void ocs_edge_curve(const struct ocs_diagram *diagram, const struct ocs_sheet *sheet,
		    const struct ocs_edge *edge, double *points);
/* Its colour, and how opaque it is from 0 to 1. */
const char *ocs_edge_ink(const struct ocs_diagram *diagram, const struct ocs_edge *edge,
			 double *opacity);

/* slice_text.c, slice_svg.c and slice_dot.c */
void ocs_slice_text(const struct ocs_diagram *diagram);
void ocs_slice_svg(const struct ocs_diagram *diagram);
void ocs_slice_dot(const struct ocs_diagram *diagram);

/* slice.c */
struct ocs_text ocs_node_name(const struct ocs_diagram *diagram, const struct ocs_node *node);

/* The x of the middle of a curve; or from its second number, the y. */
static inline double ocs_midway(const double *points)
{
	return (points[0] + 3 * (points[2] + points[4]) + points[6]) / 8;
}

static inline unsigned int ocs_edge_signs(const struct ocs_edge *edge)
{
	return !!edge->lost << OCS_SIGN_LOST | !!edge->dark << OCS_SIGN_SWITCH;
}

/* 2 with a fault of its own, 1 with that of a switch, or 0. The higher is drawn on top. */
static inline int ocs_edge_level(const struct ocs_edge *edge)
{
	return edge->lost ? 2 : !!edge->dark;
}

#endif
