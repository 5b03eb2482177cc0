// SPDX-License-Identifier: GPL-2.0-only
/* Changes to a slice that exists. */
#include "soak.h"

static bool is_troubled(const struct slice *slice)
{
	ocs_for_each_model_member(member, &slice->layout)
		if (model.cubes[member->cube].troubled)
			return true;
	return slice->broken;
}

/* Now and then with a guard that does not hold. Returns the error that this calls for. */
static int begin(struct ocs_request *request, const struct slice *slice)
{
	*request = (struct ocs_request){ .flags = choose_flags(), .name = slice->name };
	if (model.trouble && one_in(2))
		request->flags |= OCS_ALLOW_DEGRADED;
	if (one_in(2))
		request->id = slice->id;
	if (!one_in(16))
		return 0;
	if (one_in(2))
		request->id = slice->id + 1;
	else
		request->owner = "stranger";
	return -ESTALE;
}

static enum outcome send_delete(struct slice *slice, const struct ocs_request *request,
				int expected)
{
	bool shaky = is_troubled(slice) && !(request->flags & OCS_FORCE);
	enum outcome outcome;
	int err;

	note("delete %s flags %#x", slice->name, request->flags);
	err = ocs_slice_delete(soak.client, request, &soak.told, &soak.error);
	outcome = judge(err, expected, shaky, request->flags);
	if (outcome == DONE)
		model_drop(slice);
	if (outcome == UNDONE)
		model_loosen(index_of(slice));
	slice->broken |= err == -EUCLEAN;
	return outcome;
}

enum outcome delete_slice(struct slice *slice, unsigned int flags)
{
	return send_delete(slice, &(struct ocs_request){ .flags = flags, .name = slice->name }, 0);
}

enum outcome op_delete(void)
{
	struct slice *slice = choose_slice(!one_in(10));
	struct ocs_request request;
	enum outcome outcome;
	bool exists;
	int expected;

	if (!slice)
		return SKIPPED;
	exists = slice->id;
	expected = begin(&request, slice);
	if (one_in(3))
		request.flags |= OCS_FORCE;
	outcome = send_delete(slice, &request, exists ? expected : 0);
	require((outcome == SAME) != exists, "it is wrong about whether %s existed", slice->name);
	return outcome;
}

/* Each member that has one of @leaving goes, and every chip keeps its place and its links. */
static void move_members(struct layout *layout, const struct ocs_result *result,
			 const uint64_t *leaving)
{
	uint32_t to[MAX_CUBES], count = 0;

	for (struct ocs_member *m = layout->members; m < layout->members + layout->n_members; m++) {
		const struct ocs_move *move = result->moves + count;

		to[m->cube] = m->cube;
		if (!leaving[m->cube])
			continue;
		require(count++ < result->n_moves && move->from.cube == m->cube, "c%u stayed",
			m->cube);
		to[m->cube] = move->to.cube;
		*m = move->to;
	}
	require(count == result->n_moves, "%zu members moved, not %u", result->n_moves, count);
	for (struct ocs_link *link = layout->links; link < layout->links + layout->n_links;
	     link++) {
		link->end.cube = to[link->end.cube];
		link->peer.cube = to[link->peer.cube];
	}
}

static void commit_swap(struct slice *slice, const struct ocs_result *result,
			const uint64_t *leaving, unsigned int flags)
{
	struct layout layout = slice->layout;

	if (slice->designed)
		learn_design(slice, &layout);
	else
		move_members(&layout, result, leaving);
	layout_judge(&layout, slice);
	ocs_for_each_model_member(member, &layout)
		require(!(member->chips & leaving[member->cube]), "chips of c%u should have left",
			member->cube);
	commit_layout(slice, &layout, !(flags & OCS_ALLOW_DEGRADED));
	for (uint32_t cube = 0; cube < model.pod.n_cubes; cube++)
		model_mark((struct ocs_member){ cube, leaving[cube] }, OCS_HEALTH_DRAINED);
}

/* Of one chip that is named, or of all that have failed. */
enum outcome op_swap(void)
{
	struct slice *slice = choose_slice(true);
	uint64_t leaving[MAX_CUBES] = {};
	struct ocs_request request;
	struct ocs_result result;
	struct ocs_text what = {};
	enum outcome outcome;
	uint32_t count = 0;
	int expected, err;
	bool room;

	if (!slice || (slice->designed && soak.plain))
		return SKIPPED;
	expected = begin(&request, slice);
	if (model_has_failed_chip(slice) || one_in(10)) {
		ocs_for_each_model_member(member, &slice->layout) {
			leaving[member->cube] = member->chips & model.cubes[member->cube].failed;
			count += !!leaving[member->cube];
		}
	} else {
		struct ocs_member member = slice->layout.members[roll(slice->layout.n_members)];
		uint32_t chip = choose_chip(member.chips);

		what = ocs_chip_text(&model.pod, member.cube, chip);
		request.what = what.text;
		leaving[member.cube] = BIT64(chip);
		count = 1;
	}
	note("swap %s '%s' flags %#x", slice->name, what.text, request.flags);
	err = ocs_slice_swap(soak.client, &request, &result, &soak.error);

	room = err && !is_troubled(slice) && layout_sound_cubes(UINT32_MAX) >= count &&
	       !slice->designed;
	outcome = expected ? judge(err, expected, false, request.flags)
			   : placed(err, &result, slice, request.flags, room,
				    model.trouble && !room);
	require(err || (outcome == SAME) == !count, "it is wrong about what has failed");
	if (outcome == DONE)
		commit_swap(slice, &result, leaving, request.flags);
	ocs_result_release(&result);
	return outcome;
}

static uint32_t whole_cubes_of(const struct slice *slice)
{
	uint32_t cubes = 0;

	ocs_for_each_model_member(member, &slice->layout)
		cubes |= (member->chips == model.whole) << member->cube;
	return cubes;
}

static void commit_resize(struct slice *slice, const struct ocs_slice *after,
			  const struct shape *shape)
{
	uint32_t had = whole_cubes_of(slice);
	struct layout layout;

	layout_read(&layout, after);
	require(layout.topology == shape->topology &&
			!memcmp(layout.shape, shape->sides, sizeof(layout.shape)),
		"it is not what was asked for");
	layout_judge(&layout, slice);
	layout_wire(&layout);
	commit_layout(slice, &layout, true);
	require(shape->topology == OCS_TOPOLOGY_MESH || model.trouble ||
			ocs_popcount(had & whole_cubes_of(slice)) ==
				MIN(ocs_popcount(had), shape->n_cubes),
		"it gave up a cube that it could have kept");
}

enum outcome op_resize(void)
{
	const struct shape *shape = choose_shape(OCS_TOPOLOGY_GRAPH);
	struct slice *slice = choose_slice(true);
	struct ocs_request request;
	struct ocs_result result;
	struct ocs_resize resize;
	enum outcome outcome;
	int expected, err;
	bool room;

	if (!slice)
		return SKIPPED;
	expected = begin(&request, slice);
	if (!expected && (!shape->n_cubes || slice->layout.topology == OCS_TOPOLOGY_GRAPH))
		expected = -EINVAL;
	memcpy(request.shape, shape->sides, sizeof(request.shape));
	request.twisted = shape->topology == OCS_TOPOLOGY_TWISTED;
	note("resize %s to %s %s flags %#x", slice->name, ocs_shape_text(shape->sides).text,
	     ocs_topology_name(shape->topology), request.flags);
	err = ocs_slice_resize(soak.client, &request, &result, &resize, &soak.error);

	room = err && !expected && !is_troubled(slice);
	if (shape->topology == OCS_TOPOLOGY_MESH)
		room = room && layout_has_box(shape->sides, UINT32_MAX);
	else
		room &= layout_sound_cubes(UINT32_MAX) + ocs_popcount(whole_cubes_of(slice)) >=
			shape->n_cubes;
	outcome = expected ? judge(err, expected, false, request.flags)
			   : placed(err, &result, slice, request.flags, room,
				    model.trouble && !room);
	require(outcome != SAME ||
			(slice->layout.topology == shape->topology &&
			 !memcmp(slice->layout.shape, shape->sides, sizeof(shape->sides))),
		"it has another shape, and nothing was done");
	if (outcome == DONE)
		commit_resize(slice, &resize.slice, shape);
	free(resize.slice.members);
	ocs_result_release(&result);
	return outcome;
}

enum outcome op_renew(void)
{
	struct slice *slice = choose_slice(true);
	struct ocs_request request;
	enum outcome outcome;
	int expected;

	if (!slice)
		return SKIPPED;
	expected = begin(&request, slice);
	request.flags &= ~OCS_ALLOW_DEGRADED;
	request.ttl = one_in(3) ? LONG_TTL + roll(1000) : 0;
	if (!expected && !request.ttl && !slice->ttl)
		expected = -EINVAL;
	note("renew %s for %u flags %#x", slice->name, request.ttl, request.flags);
	outcome = judge(ocs_slice_renew(soak.client, &request, &soak.told, &soak.error), expected,
			false, request.flags);
	if (outcome == DONE && request.ttl)
		slice->ttl = request.ttl;
	return outcome;
}

static void relocate(const struct ocs_relocation *relocation)
{
	struct slice *slice = &model.slices[strtoul(relocation->slice->name + 1, NULL, 10)];
	struct layout layout = slice->layout;

	require(layout.topology == OCS_TOPOLOGY_MESH, "%s is no mesh", slice->name);
	*layout.members = relocation->move.to;
	layout_judge(&layout, slice);
	commit_layout(slice, &layout, true);
}

enum outcome op_defrag(void)
{
	const struct ocs_defrag_goal goal = { .effort = 1000 };
	struct ocs_snapshot *seen;
	struct ocs_defrag plan;
	size_t done = 0;

	if (model.whole == 1)
		return SKIPPED;
	note("defrag");
	seen = look(OCS_PART_CUBES | OCS_PART_MEMBERS, NULL);
	must(ocs_defrag_plan(seen, &goal, &plan, &soak.error));
	must(ocs_defrag_apply(soak.client, &plan, &done, &soak.error));
	for (size_t i = 0; i < plan.n_moves; i++)
		relocate(&plan.moves[i]);
	for (size_t i = 0; i < plan.n_cubes; i++)
		require(model_free_chips(plan.cubes[i]) == model.whole, "c%u did not come free",
			plan.cubes[i]);
	ocs_defrag_release(&plan);
	ocs_snapshot_free(seen);
	return done ? DONE : SAME;
}
