// SPDX-License-Identifier: LGPL-2.1-or-later
/* From the links of a slice to the nodes and edges of its picture. */
#include "wiring.h"

#define MOST_CHIPS_DRAWN 128

struct ocs_text ocs_node_name(const struct ocs_diagram *diagram, const struct ocs_node *node)
{
	if (diagram->of_cubes)
		return ocs_text("c%u", node->chips.cube);
	return ocs_part_name(diagram->picture->snapshot, node->chips);
}

static int find_nodes(struct ocs_diagram *diagram)
{
	const struct ocs_pod *pod = &diagram->picture->snapshot->pod;
	const struct ocs_slice *slice = diagram->slice;
	struct ocs_chip *chips = NULL;

	diagram->of_cubes = slice->n_chips > MOST_CHIPS_DRAWN && ocs_chips_a_cube(pod) > 1;
	diagram->n_nodes = diagram->of_cubes ? slice->n_members : slice->n_chips;
	diagram->nodes = calloc(diagram->n_nodes, sizeof(*diagram->nodes));
	if (diagram->nodes && !diagram->of_cubes)
		chips = ocs_slice_chips(pod, slice);
	if (!diagram->nodes || !(chips || diagram->of_cubes))
		return -ENOMEM;
	for (uint32_t i = 0; i < diagram->n_nodes; i++) {
		struct ocs_node *node = &diagram->nodes[i];

		node->chips = chips ? (struct ocs_member){ chips[i].cube, BIT64(chips[i].chip) }
				    : slice->members[i];
		node->signs = ocs_signs_of(diagram->picture, node->chips);
	}
	free(chips);
	return 0;
}

/* Axes that have no length go last, so that a flat shape has one layer. */
static void find_grid(struct ocs_diagram *diagram)
{
	const uint32_t *cube = diagram->picture->snapshot->pod.cube_size;
	const struct ocs_slice *slice = diagram->slice;
	uint32_t count = 0;

	for (uint32_t i = 0; i < OCS_AXES; i++)
		diagram->grid[i] = slice->shape[i] / (diagram->of_cubes ? cube[slice->axes[i]] : 1);
	for (int extent = 2; extent >= 0; extent--)
		for (uint32_t i = 0; i < OCS_AXES; i++)
			if (extent == (diagram->grid[i] > 1 ? 2 : slice->shape[i] > 1))
				diagram->order[count++] = i;
}

/* For each chip of the pod, its node plus one. */
static uint32_t *index_nodes(const struct ocs_diagram *diagram)
{
	uint32_t *index = calloc(diagram->picture->snapshot->n_cubes,
				 OCS_MAX_CUBE_CHIPS * sizeof(*index));

	for (uint32_t i = 0; index && i < diagram->n_nodes; i++) {
		struct ocs_member member = diagram->nodes[i].chips;

		for (; member.chips; member.chips &= member.chips - 1)
			index[member.cube * OCS_MAX_CUBE_CHIPS + ocs_lowest(member.chips)] = i + 1;
	}
	return index;
}

/* False if @link is not drawn. */
static bool edge_of(const struct ocs_diagram *diagram, const uint32_t *index, struct ocs_link link,
		    struct ocs_edge *edge)
{
	const struct ocs_picture *picture = diagram->picture;
	const struct ocs_cable *cable = ocs_cable_at(&picture->map, link.end);
	uint32_t from = index[link.end.cube * OCS_MAX_CUBE_CHIPS + link.end.chip];
	uint32_t to = index[link.peer.cube * OCS_MAX_CUBE_CHIPS + link.peer.chip];
	uint32_t loss = cable ? picture->losses[cable - picture->snapshot->cables] : 0;
	bool turn = diagram->is_graph ? from > to : !OCS_DIR_IS_PLUS(link.end.dir);

	/* A swap that commits between two parts of the snapshot leaves links with no node. */
	if (!from || !to || (!cable && diagram->of_cubes))
		return false;
	*edge = (struct ocs_edge){ .from = (turn ? to : from) - 1,
				   .to = (turn ? from : to) - 1,
				   .copper = !cable,
				   .links = 1,
				   .dark = loss == OCS_SWITCH_DOWN,
				   .note = UINT32_MAX };
	if (loss && !edge->dark) {
		edge->lost = 1;
		edge->note = loss;
	}
	for (uint32_t axis = 0; axis < OCS_AXES && !diagram->is_graph; axis++)
		if (diagram->slice->axes[axis] == OCS_DIR_AXIS(link.end.dir))
			edge->axis = axis;
	return true;
}

static int compare_edges(const void *left, const void *right)
{
	const struct ocs_edge *one = left, *other = right;

	if (one->from != other->from)
		return (int)(one->from - other->from);
	if (one->to != other->to)
		return (int)(one->to - other->to);
	return (int)(one->axis - other->axis) ?: one->copper - other->copper;
}

static void merge_edges(struct ocs_diagram *diagram, size_t count)
{
	struct ocs_edge *edges = diagram->edges, *last = NULL;

	qsort(edges, count, sizeof(*edges), compare_edges);
	for (const struct ocs_edge *edge = edges; edge < edges + count; edge++) {
		if (last && !compare_edges(last, edge)) {
			last->links++;
			last->lost += edge->lost;
			last->dark += edge->dark;
			last->note = MIN(last->note, edge->note);
			continue;
		}
		last = &edges[diagram->n_edges++];
		*last = *edge;
		diagram->nodes[last->from].edges[OCS_DIR_PLUS((size_t)last->axis)] = last;
		diagram->nodes[last->to].edges[OCS_DIR_MINUS((size_t)last->axis)] = last;
	}
}

static void write_heading(const struct ocs_diagram *diagram, size_t n_links)
{
	const struct ocs_slice *slice = diagram->slice;
	struct ocs_picture *picture = diagram->picture;

	ocs_error_set(&picture->title, "slice %s: %s, %s", slice->name,
		      ocs_slice_kind_text(slice).text, ocs_slice_state_name(slice->state));
	ocs_error_set(&picture->summary, "%u chip%s and %zu link%s in %u cube%s of %s",
		      slice->n_chips, ocs_plural(slice->n_chips), n_links, ocs_plural(n_links),
		      slice->n_members, ocs_plural(slice->n_members), slice->pod);
	if (*slice->owner)
		ocs_error_add(&picture->summary, ", owner %s", slice->owner);
}

static int find_edges(struct ocs_diagram *diagram, struct ocs_error *error)
{
	struct ocs_link *links;
	size_t n_links, count = 0;
	uint32_t *index;
	int err = ocs_slice_links(diagram->picture->snapshot, diagram->slice, &links, &n_links,
				  error);

	if (err)
		return err;
	index = index_nodes(diagram);
	diagram->edges = calloc(n_links + 1, sizeof(*diagram->edges));
	if (index && diagram->edges) {
		for (size_t i = 0; i < n_links; i++)
			count += edge_of(diagram, index, links[i], &diagram->edges[count]);
		merge_edges(diagram, count);
		write_heading(diagram, n_links);
	} else {
		err = ocs_no_memory(error);
	}
	free(index);
	free(links);
	return err;
}

static void slice_json(const struct ocs_diagram *diagram)
{
	struct ocs_picture *picture = diagram->picture;
	FILE *out = picture->out;

	ocs_frame_begin(picture, 0, 0, NULL);
	fputc(',', out);
	ocs_json_text(picture, "slice", diagram->slice->name);
	fprintf(out, ",\"state\":\"%s\",\"topology\":\"%s\",\"unit\":\"%s\",\"nodes\":[",
		ocs_slice_state_name(diagram->slice->state),
		ocs_topology_name(diagram->slice->topology), diagram->of_cubes ? "cube" : "chip");
	for (uint32_t i = 0; i < diagram->n_nodes; i++) {
		const struct ocs_node *node = &diagram->nodes[i];

		fprintf(out, "%s\n{", i ? "," : "");
		ocs_json_text(picture, "name", ocs_node_name(diagram, node).text);
		fprintf(out, ",\"cube\":%u,\"chips\":%u,", node->chips.cube,
			ocs_popcount(node->chips.chips));
		ocs_json_signs(picture, node->signs);
		fputc('}', out);
	}
	fputs("],\n\"edges\":[", out);
	for (size_t i = 0; i < diagram->n_edges; i++) {
		const struct ocs_edge *edge = &diagram->edges[i];

		fprintf(out, "%s\n{\"from\":%u,\"to\":%u,\"kind\":\"%s\",\"links\":%u,\"lost\":%u,",
			i ? "," : "", edge->from, edge->to, edge->copper ? "copper" : "optical",
			edge->links, edge->lost + edge->dark);
		ocs_json_signs(picture, ocs_edge_signs(edge));
		fputc('}', out);
	}
	fputc(']', out);
	ocs_frame_end(picture, 0, 0, NULL);
}

int ocs_draw_slice(const struct ocs_snapshot *snapshot, const struct ocs_slice *slice,
		   const struct ocs_picture_style *style, char **result, struct ocs_error *error)
{
	static void (*const writers[])(const struct ocs_diagram *diagram) = {
		ocs_slice_text, ocs_slice_svg, ocs_slice_dot, slice_json
	};
	struct ocs_picture picture;
	struct ocs_diagram diagram = { .picture = &picture,
				       .slice = slice,
				       .is_graph = slice->topology == OCS_TOPOLOGY_GRAPH };
	int err = ocs_picture_open(&picture, snapshot, slice, style, result, error);

	if (!err && find_nodes(&diagram))
		err = ocs_no_memory(error);
	err = err ?: find_edges(&diagram, error);
	if (!err && !diagram.is_graph)
		find_grid(&diagram);
	if (!err)
		writers[style->format](&diagram);
	free(diagram.nodes);
	free(diagram.edges);
	return ocs_picture_close(&picture, err, error);
}
