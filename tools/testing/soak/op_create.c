// SPDX-License-Identifier: GPL-2.0-only
/* Creating slices, and judging any change that has to find room. */
#include "soak.h"

#define ANYWHERE UINT32_MAX

/* The preflight may drain only a chip that has a fault, or is looped back to one that has. */
static void take_set_aside(const struct ocs_result *result)
{
	for (const struct ocs_mark *mark = result->set_aside;
	     mark < result->set_aside + result->n_set_aside; mark++) {
		note("  set aside c%u: %s", mark->what.cube, mark->reason);
		require(model.cubes[mark->what.cube].troubled, "c%u was set aside for nothing",
			mark->what.cube);
		model_mark(mark->what, OCS_HEALTH_DRAINED);
	}
}

/*
 * Judge the answer to a create, a swap or a resize. With @has_room it may not be refused for lack
 * of that, and only with @shaky may the hardware stop it. The caller judges what it got.
 */
enum outcome placed(int err, const struct ocs_result *result, struct slice *slice,
		    unsigned int flags, bool has_room, bool shaky)
{
	enum outcome outcome;

	soak.told = result->transaction;
	outcome = judge(err, err == -ENOSPC && !has_room ? err : 0, shaky, flags);
	if (model.trouble && !(flags & OCS_DRY_RUN)) {
		model_loosen(index_of(slice));
		take_set_aside(result);
		if (err == -EUCLEAN && slice->id)
			slice->broken = true;
		else if (err == -EUCLEAN)
			delete_slice(slice, OCS_FORCE);
		if (outcome != DONE)
			mirrors_check();
	}
	return outcome;
}

/* @preflight says that each new circuit on a switch that is up must carry good light. */
void commit_layout(struct slice *slice, const struct layout *layout, bool preflight)
{
	struct ocs_error cubes = {};
	uint32_t added, removed;

	ocs_for_each_model_member(member, layout)
		ocs_error_add(&cubes, " c%u", member->cube);
	note("  %s is on%s", slice->name, cubes.message);
	if (!slice->id) {
		require(soak.told.slice_id > model.last_id, "id %u is used again",
			soak.told.slice_id);
		slice->id = soak.told.slice_id;
		model.last_id = slice->id;
	}
	model_lay(slice, layout, &added, &removed);
	require(added == soak.told.added && removed == soak.told.removed,
		"it reports %u circuits added and %u removed, not %u and %u", soak.told.added,
		soak.told.removed, added, removed);
	if (!preflight)
		ocs_for_each_model_port(port)
			port->fresh = false;
}

/* The links that libocs chose can only be read. The model then holds the slice to them. */
void learn_design(const struct slice *slice, struct layout *layout)
{
	struct ocs_snapshot *seen = look(OCS_PART_MEMBERS | OCS_PART_WIRING, slice->name);

	layout_read(layout, seen->slices);
	for (const struct ocs_circuit *c = seen->wiring; c < seen->wiring + seen->n_wiring; c++) {
		const struct port *a = port_named(c->switch_name, OCS_SIDE_A, c->port[OCS_SIDE_A]);

		layout->links[layout->n_links++] =
			(struct ocs_link){ a->end, across(a, c->port[OCS_SIDE_B])->end };
	}
	ocs_snapshot_free(seen);
}

static struct ocs_request request_for(const struct slice *slice, unsigned int flags)
{
	if (model.switch_trouble && !one_in(3))
		flags |= OCS_ALLOW_DEGRADED;
	return (struct ocs_request){ .flags = flags, .name = slice->name, .owner = OWNER };
}

static bool has_room(const struct shape *shape, uint32_t among)
{
	if (shape->topology == OCS_TOPOLOGY_MESH)
		return layout_has_box(shape->sides, among);
	return layout_sound_cubes(among) >= shape->n_cubes;
}

enum outcome create_shape(struct slice *slice, const struct shape *shape, unsigned int flags,
			  uint32_t ttl)
{
	struct ocs_request request = request_for(slice, flags);
	uint32_t among = ANYWHERE;
	struct ocs_result result;
	struct ocs_text on = {};
	struct layout layout;
	enum outcome outcome;
	bool room;
	int err;

	if (one_in(3) && shape->n_cubes) {
		uint32_t count = shape->n_cubes +
				 roll(MIN(3, model.pod.n_cubes - shape->n_cubes + 1));
		uint32_t first = roll(model.pod.n_cubes - count + 1);

		on = ocs_text("c%u-c%u", first, first + count - 1);
		among = ((1U << count) - 1) << first;
		request.on = on.text;
	}
	memcpy(request.shape, shape->sides, sizeof(request.shape));
	request.twisted = shape->topology == OCS_TOPOLOGY_TWISTED;
	request.ttl = ttl;
	note("create %s %s %s on '%s' flags %#x", slice->name, ocs_shape_text(shape->sides).text,
	     ocs_topology_name(shape->topology), on.text, request.flags);
	err = ocs_slice_create(soak.client, &request, &result, &soak.error);

	room = err && has_room(shape, among);
	outcome = shape->n_cubes ? placed(err, &result, slice, flags, room, model.trouble && !room)
				 : judge(err, -EINVAL, false, flags);
	if (!err) {
		layout_read(&layout, result.snapshot->slices);
		require(outcome != SAME && layout.topology == shape->topology &&
				!memcmp(layout.shape, shape->sides, sizeof(layout.shape)),
			"it is not what was asked for");
		layout_judge(&layout, slice);
		ocs_for_each_model_member(member, &layout)
			require(among & 1U << member->cube, "c%u is off limits", member->cube);
	}
	if (outcome == DONE) {
		layout_wire(&layout);
		commit_layout(slice, &layout, true);
		slice->ttl = ttl;
		slice->heal = flags & OCS_HEAL;
		snprintf(slice->on, sizeof(slice->on), "%.15s", on.text);
	}
	ocs_result_release(&result);
	return outcome;
}

static enum outcome create(enum ocs_topology topology)
{
	const struct shape *shape = choose_shape(topology);
	struct slice *slice = choose_slice(false);
	unsigned int flags = choose_flags();

	if (!shape || !slice)
		return SKIPPED;
	return create_shape(slice, shape, flags, one_in(10) ? LONG_TTL : 0);
}

enum outcome op_create_torus(void)
{
	return create(OCS_TOPOLOGY_TORUS);
}

enum outcome op_create_twisted(void)
{
	return create(OCS_TOPOLOGY_TWISTED);
}

enum outcome op_create_mesh(void)
{
	return create(OCS_TOPOLOGY_MESH);
}

/* Add the host of @end, and say whether the graph may have it. */
static bool add_host(struct layout *layout, struct ocs_end end)
{
	uint64_t chips = ocs_host_chips(&model.pod, ocs_host_of(&model.pod, end.chip));

	layout->members[end.cube] = (struct ocs_member){ end.cube,
							 layout->members[end.cube].chips | chips };
	return !(chips & ~model_free_chips(end.cube));
}

static bool is_open(const struct port *port)
{
	return port->cabled && model_free_chips(port->end.cube) & BIT64(port->end.chip);
}

/* A few links, each on one switch. Returns the error that they call for. */
static int choose_links(struct layout *layout, bool *shaky)
{
	uint64_t taken[MAX_CUBES][OCS_DIRS] = {};
	bool twice = false, room = true;

	for (uint32_t count = 1 + roll(3); layout->n_links < count;) {
		const struct port *one = choose_port_if(is_open) ?: choose_port(), *other = NULL;

		for (int tries = 0; one->cabled && tries < 8 && !(other && is_open(other));) {
			other = across(one, 1 + roll(model.n_ports));
			tries += other->cabled;
		}
		if (!other)
			continue;
		layout->links[layout->n_links++] = (struct ocs_link){ one->end, other->end };
		for (int i = 0; i < 2; i++) {
			struct ocs_end end = (i ? other : one)->end;

			twice |= !!(taken[end.cube][end.dir] & BIT64(end.chip));
			taken[end.cube][end.dir] |= BIT64(end.chip);
			room &= add_host(layout, end);
			*shaky |= model.cubes[end.cube].troubled;
		}
	}
	for (uint32_t cube = 0; cube < model.pod.n_cubes; cube++)
		if (layout->members[cube].chips)
			layout->members[layout->n_members++] = layout->members[cube];
	if (twice)
		return -EINVAL;
	return room ? 0 : -ENOSPC;
}

enum outcome op_create_links(void)
{
	struct layout layout = { .topology = OCS_TOPOLOGY_GRAPH };
	struct slice *slice = choose_slice(false);
	struct ocs_request request;
	struct ocs_result result;
	enum outcome outcome;
	bool shaky = false;
	int expected, err;

	if (!slice)
		return SKIPPED;
	request = request_for(slice, choose_flags());
	expected = choose_links(&layout, &shaky);
	request.links = layout.links;
	request.n_links = layout.n_links;
	note("create %s of %u links from %s flags %#x", slice->name, layout.n_links,
	     ocs_end_text(&model.pod, layout.links->end).text, request.flags);
	err = ocs_slice_create(soak.client, &request, &result, &soak.error);
	outcome = expected ? judge(err, expected, false, request.flags)
			   : placed(err, &result, slice, request.flags, !shaky, shaky);
	if (outcome == DONE)
		commit_layout(slice, &layout, true);
	ocs_result_release(&result);
	return outcome;
}

enum outcome op_create_design(void)
{
	uint32_t host = ocs_popcount(ocs_host_chips(&model.pod, 0)), hosts = 2 + roll(3);
	struct slice *slice = choose_slice(false);
	struct ocs_request request;
	struct ocs_result result;
	struct layout layout;
	enum outcome outcome;
	uint32_t chips = 0;
	int err;

	if (!slice)
		return SKIPPED;
	request = request_for(slice, choose_flags());
	request.chips = hosts * host;
	request.design = (struct ocs_design){ .seed = roll(1000), .steps = 1, .threads = 1 };
	note("create %s of %u chips flags %#x", slice->name, request.chips, request.flags);
	err = ocs_slice_create(soak.client, &request, &result, &soak.error);
	outcome = placed(err, &result, slice, request.flags,
			 !model.trouble && layout_sound_cubes(ANYWHERE) >= hosts, model.trouble);
	if (outcome == DONE) {
		learn_design(slice, &layout);
		layout_judge(&layout, slice);
		ocs_for_each_model_member(member, &layout)
			chips += ocs_popcount(member->chips);
		require(chips == request.chips, "%s got %u chips", slice->name, chips);
		commit_layout(slice, &layout, true);
		slice->designed = true;
	}
	ocs_result_release(&result);
	return outcome;
}

/* The same request finds the slice, wherever it is by now. Any other is refused. */
enum outcome op_create_again(void)
{
	const struct slice *slice = choose_slice(true);
	struct ocs_request request;
	struct ocs_result result;
	bool same = !one_in(3);
	int err;

	if (!slice || slice->layout.topology == OCS_TOPOLOGY_GRAPH)
		return SKIPPED;
	request = request_for(slice, 0);
	memcpy(request.shape, slice->layout.shape, sizeof(request.shape));
	request.twisted = slice->layout.topology == OCS_TOPOLOGY_TWISTED;
	request.on = *slice->on ? slice->on : NULL;
	request.ttl = slice->ttl;
	request.owner = same ? OWNER : "stranger";
	note("create %s again, as %s", slice->name, request.owner);
	err = ocs_slice_create(soak.client, &request, &result, &soak.error);
	soak.told = result.transaction;
	require(err || soak.told.repeated, "it was not taken for a repeat");
	if (!err)
		agree(compare_slice(result.snapshot->slices));
	ocs_result_release(&result);
	return judge(err, same ? 0 : -EEXIST, false, 0);
}
