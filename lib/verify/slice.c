// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * Verifying a slice. The links that its shape calls for are worked out here
 * chip by chip from the coordinates that its users are given. The kernel wires
 * cube by cube, and the two share no code, so each checks the other.
 */
#include <ocs/place.h>

#include "survey.h"
#include "topo/internal.h"

struct check {
	struct ocs_survey survey;
	const struct ocs_snapshot *snapshot;
	const struct ocs_slice *slice;
	struct ocs_chip *chips;
	/* For each chip of the pod, its rank plus one, or 0. */
	uint32_t *ranks;
	/* For each rank and direction, the rank plus one that it really reaches, or 0. */
	uint32_t (*reach)[OCS_DIRS];
	uint32_t strides[OCS_AXES];
	uint32_t n_chips_a_cube;
};

static uint32_t *rank_slot(const struct check *check, uint32_t cube, uint32_t chip)
{
	return &check->ranks[cube * check->n_chips_a_cube + chip];
}

static uint32_t short_side(const uint32_t *shape)
{
	uint32_t side = UINT32_MAX;

	for (int i = 0; i < OCS_AXES; i++)
		if (shape[i] > 1)
			side = MIN(side, shape[i]);
	return side;
}

/* Where a link that wraps @axis lands. */
static void wrap(const struct ocs_slice *slice, int axis, uint32_t *coord)
{
	uint32_t k = short_side(slice->shape);

	coord[axis] = 0;
	if (slice->topology != OCS_TOPOLOGY_TWISTED || slice->shape[axis] != k)
		return;
	for (int i = 0; i < OCS_AXES; i++)
		if (slice->shape[i] > k)
			coord[i] = (coord[i] + k) % slice->shape[i];
}

static bool has_copper(const struct check *check, uint32_t chip, uint32_t axis)
{
	uint32_t side = check->snapshot->pod.cube_size[axis];

	return chip / check->strides[axis] % side + 1 < side;
}

static void want_link(struct check *check, const struct ocs_chip *from, int axis)
{
	const struct ocs_slice *slice = check->slice;
	const struct ocs_pod *pod = &check->snapshot->pod;
	uint32_t coord[OCS_AXES], along = slice->axes[axis];
	const struct ocs_chip *to;
	bool wraps, possible;

	memcpy(coord, from->coord, sizeof(coord));
	wraps = ++coord[axis] == slice->shape[axis];
	if (wraps && (slice->topology == OCS_TOPOLOGY_MESH || slice->shape[axis] == 1))
		return;
	if (wraps)
		wrap(slice, axis, coord);
	to = &check->chips[ocs_index(slice->shape, coord)];

	if (has_copper(check, from->chip, along))
		possible = to->cube == from->cube && to->chip == from->chip + check->strides[along];
	else
		possible = ocs_survey_want(&check->survey,
					   (struct ocs_link){
						   { from->cube, from->chip, OCS_DIR_PLUS(along) },
						   { to->cube, to->chip, OCS_DIR_MINUS(along) } });
	if (!possible)
		ocs_find(&check->survey, OCS_KIND_LAYOUT, NULL, 0,
			 "%s and %s are neighbours in the shape, and no copper or cable can join them",
			 ocs_chip_text(pod, from->cube, from->chip).text,
			 ocs_chip_text(pod, to->cube, to->chip).text);
}

/* A graph has no shape to check against, only the links that it was asked to have. */
static void want_graph(struct check *check)
{
	struct ocs_survey *survey = &check->survey;

	for (size_t i = 0; i < check->snapshot->n_wiring; i++) {
		const struct ocs_circuit *circuit = &check->snapshot->wiring[i];
		uint32_t ports[2];

		if (!circuit->slice || strcmp(circuit->slice, check->slice->name))
			continue;
		for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++)
			ports[side] = ocs_portmap_port(&survey->map, circuit->switch_id, side,
						       circuit->port[side]);
		survey->wanted[ports[0]] = ports[1];
		survey->wanted[ports[1]] = ports[0];
	}
}

static void want_slice(struct check *check)
{
	const struct ocs_snapshot *snapshot = check->snapshot;

	for (uint32_t rank = 0; rank < check->slice->n_chips; rank++)
		*rank_slot(check, check->chips[rank].cube, check->chips[rank].chip) = rank + 1;
	for (const struct ocs_cable *c = snapshot->cables;
	     c < snapshot->cables + snapshot->n_cables; c++)
		if (c->end.cube < snapshot->pod.n_cubes &&
		    *rank_slot(check, c->end.cube, c->end.chip))
			ocs_survey_include(&check->survey, c);

	/* Following the advice of the other findings would break the links that are in use. */
	if (check->slice->conflict)
		ocs_find(&check->survey, OCS_KIND_CONFLICT, NULL, 0,
			 "its saved state is older than the switches, and a job may be using the circuits that differ; read 'slice show %s' before you change any",
			 check->slice->name);
	if (check->slice->unbuilt)
		ocs_find(&check->survey, OCS_KIND_UNBUILT, NULL, 0,
			 "its creation failed and could not be undone; delete it");
	else if (check->slice->topology == OCS_TOPOLOGY_GRAPH)
		want_graph(check);
	else
		for (uint32_t i = 0; i < OCS_AXES * check->slice->n_chips; i++)
			want_link(check, &check->chips[i / OCS_AXES], i % OCS_AXES);
}

static void find_failed_chips(struct check *check)
{
	const struct ocs_snapshot *snapshot = check->snapshot;

	for (const struct ocs_mark *m = snapshot->marks; m < snapshot->marks + snapshot->n_marks;
	     m++) {
		struct ocs_member failed = { .cube = m->what.cube };

		if (m->health != OCS_HEALTH_FAILED || failed.cube >= snapshot->pod.n_cubes)
			continue;
		for (uint64_t chips = m->what.chips; chips; chips &= chips - 1)
			if (*rank_slot(check, failed.cube, ocs_lowest(chips)))
				failed.chips |= chips & -chips;
		while (failed.chips)
			ocs_find(&check->survey, OCS_KIND_CHIP_FAILED, NULL, 0,
				 "%s has failed%s%s; 'slice swap %s' replaces it",
				 ocs_next_chips_text(snapshot, &failed).text,
				 *m->reason ? ": " : "", m->reason, check->slice->name);
	}
}

static void add_link(struct check *check, struct ocs_end one, struct ocs_end other)
{
	uint32_t from = *rank_slot(check, one.cube, one.chip);
	uint32_t to = *rank_slot(check, other.cube, other.chip);

	if (!from || !to || check->reach[from - 1][one.dir])
		return;
	check->reach[from - 1][one.dir] = to;
	check->reach[to - 1][other.dir] = from;
	check->survey.verdict->n_links++;
}

/* The graph of the chips as the copper and the circuits that were read back make it. */
static void rebuild_graph(struct check *check)
{
	const struct ocs_survey *survey = &check->survey;
	const struct ocs_sight *sights = *survey->sights;

	for (const struct ocs_chip *c = check->chips; c < check->chips + check->slice->n_chips; c++)
		for (uint32_t axis = 0; axis < OCS_AXES; axis++)
			if (has_copper(check, c->chip, axis))
				add_link(check,
					 (struct ocs_end){ c->cube, c->chip, OCS_DIR_PLUS(axis) },
					 (struct ocs_end){ c->cube, c->chip + check->strides[axis],
							   OCS_DIR_MINUS(axis) });
	for (uint32_t a = 1; a < survey->map.count; a++) {
		const struct ocs_cable *one, *other;

		if (!sights[a].is_a || !survey->in_scope[a] || !survey->in_scope[sights[a].partner])
			continue;
		one = ocs_cable_on(&survey->map, a);
		other = ocs_cable_on(&survey->map, sights[a].partner);
		/* On duplex fibre a link needs its circuit in each direction. */
		if (sights[ocs_cable_tx(&survey->map, other)].partner ==
		    ocs_cable_rx(&survey->map, one))
			add_link(check, one->end, other->end);
	}
}

/* Links that a user gave may be meant to leave parts apart, and a shape lacks nothing unseen. */
static void find_cut_off(struct check *check, const uint32_t *hops, uint32_t count)
{
	const struct ocs_chip *chip = check->chips;

	check->survey.verdict->hop_sum = 0;
	if (!ocs_slice_is_designed(check->slice) || check->slice->unbuilt)
		return;
	while (hops[chip - check->chips])
		chip++;
	ocs_find(&check->survey, OCS_KIND_DISCONNECTED, NULL, 0,
		 "no links join rank 0 to %u of the chips, such as %s", count,
		 ocs_chip_text(&check->snapshot->pod, chip->cube, chip->chip).text);
}

static int measure_hops(struct check *check, struct ocs_error *error)
{
	uint32_t n_chips = check->slice->n_chips, reached = 1;
	struct ocs_verdict *verdict = check->survey.verdict;
	uint32_t *queue = calloc(2 * (size_t)n_chips, sizeof(*queue)), *hops;

	if (!queue)
		return ocs_no_memory(error);
	/* Counted from 1, so that 0 is a chip not yet reached. */
	hops = queue + n_chips;
	hops[0] = 1;
	for (uint32_t head = 0; head < reached; head++) {
		uint32_t rank = queue[head];

		verdict->diameter = hops[rank] - 1;
		verdict->hop_sum += verdict->diameter;
		for (int dir = 0; dir < OCS_DIRS; dir++) {
			uint32_t next = check->reach[rank][dir];

			if (next-- && !hops[next]) {
				hops[next] = hops[rank] + 1;
				queue[reached++] = next;
			}
		}
	}
	if (reached < n_chips)
		find_cut_off(check, hops, n_chips - reached);
	free(queue);
	return 0;
}

/* In a graph, the chip that is farthest from rank 0 need not be the farthest from any. */
static int measure_diameter(struct check *check, struct ocs_error *error)
{
	uint32_t n_chips = check->slice->n_chips;
	struct ocs_graph *graph = ocs_graph_new(&check->snapshot->pod, n_chips,
						(size_t)OCS_DIRS * n_chips);
	struct ocs_hops hops = {};
	int err;

	if (!graph)
		return ocs_no_memory(error);
	memcpy(graph->chips, check->chips, n_chips * sizeof(*check->chips));
	for (uint32_t i = 0; i < OCS_DIRS * n_chips; i++) {
		uint32_t rank = i / OCS_DIRS, next = check->reach[rank][i % OCS_DIRS];

		if (next > rank + 1)
			graph->edges[graph->n_edges++] =
				(struct ocs_edge){ .chip = { rank, next - 1 } };
	}
	ocs_graph_index(graph);
	err = ocs_graph_hops(graph, 1, &hops, error);
	check->survey.verdict->diameter = hops.diameter;
	ocs_graph_free(graph);
	return err;
}

static int run(struct check *check, unsigned int required, struct ocs_error *error)
{
	const struct ocs_pod *pod = &check->snapshot->pod;
	int err;

	check->chips = ocs_slice_chips(pod, check->slice);
	check->ranks = calloc((size_t)pod->n_cubes * check->n_chips_a_cube, sizeof(*check->ranks));
	check->reach = calloc(check->slice->n_chips, sizeof(*check->reach));
	if (!check->chips || !check->ranks || !check->reach)
		return ocs_no_memory(error);

	check->survey.verdict->n_chips = check->slice->n_chips;
	want_slice(check);
	find_failed_chips(check);
	err = ocs_survey_add(&check->survey, check->snapshot, error);
	if (err)
		return err;
	rebuild_graph(check);
	err = measure_hops(check, error);
	if (!err && check->slice->topology == OCS_TOPOLOGY_GRAPH && check->survey.verdict->hop_sum)
		err = measure_diameter(check, error);
	return err ?: ocs_survey_judge(&check->survey, required, error);
}

int ocs_verify(const struct ocs_snapshot *snapshot, const struct ocs_slice *slice,
	       unsigned int required, struct ocs_verdict *verdict, struct ocs_error *error)
{
	const uint32_t *cube = snapshot->pod.cube_size;
	struct check check = { .snapshot = snapshot,
			       .slice = slice,
			       .strides = { 1, cube[0], cube[0] * cube[1] },
			       .n_chips_a_cube = ocs_volume(cube) };
	int err;

	err = ocs_survey_init(&check.survey, snapshot, verdict, error);
	if (!err)
		err = run(&check, required, error);
	ocs_survey_release(&check.survey);
	free(check.chips);
	free(check.ranks);
	free(check.reach);
	if (err)
		ocs_verdict_release(verdict);
	return err;
}
