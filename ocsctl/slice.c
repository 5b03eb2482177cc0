// SPDX-License-Identifier: GPL-2.0-only
/* Looking at slices. */
#include "slice.h"

/* Indexes a table of all possible ports, of which only the pages in use take memory. */
#define PORT_SLOT(id, side, number) ((2UL * (id) + (side)) * (OCS_MAX_PORTS + 1) + (number))

char *members_text(const struct ocs_snapshot *snapshot, const struct ocs_member *members,
		   size_t count)
{
	uint64_t whole = UINT64_MAX >> (64 - ocs_chips_a_cube(&snapshot->pod));
	size_t size;
	char *text;
	FILE *file = must(open_memstream(&text, &size));

	for (size_t i = 0, run; i < count; i += run) {
		struct ocs_member rest = members[i];

		for (run = 1; i + run < count && rest.chips == whole; run++)
			if (members[i + run].chips != whole ||
			    members[i + run].cube != rest.cube + run)
				break;
		while (rest.chips)
			fprintf(file, "%s%s", ftell(file) ? "," : "",
				ocs_next_chips_text(snapshot, &rest).text);
		if (run > 1)
			fprintf(file, "%sc%zu", run > 2 ? "-" : ",", rest.cube + run - 1);
	}
	fclose(file);
	return must(text);
}

const struct ocs_slice **chip_owners(const struct ocs_snapshot *pod)
{
	const struct ocs_slice **owners =
		must(calloc((size_t)pod->pod.n_cubes * OCS_MAX_CUBE_CHIPS, sizeof(*owners)));

	for (const struct ocs_slice *s = pod->slices; s < pod->slices + pod->n_slices; s++)
		for (const struct ocs_member *m = s->members; m < s->members + s->n_members; m++)
			for (uint64_t chips = m->chips; chips; chips &= chips - 1)
				owners[m->cube * OCS_MAX_CUBE_CHIPS + __builtin_ctzll(chips)] = s;
	return owners;
}

void put_slice(struct output *out, const struct ocs_pod *pod, const struct ocs_slice *slice)
{
	put_text(out, "name", slice->name);
	put_maybe(out, "id", slice->id, slice->id);
	put_text(out, "pod", slice->pod);
	put_text(out, "state", ocs_slice_state_name(slice->state));
	put_text(out, "topology", ocs_topology_name(slice->topology));
	put_xyz(out, "shape", slice->topology == OCS_TOPOLOGY_GRAPH ? NULL : slice->shape, 'x');
	put_number(out, "chips", slice->n_chips);
	put_number(out, "hosts", ocs_count_hosts(pod, slice->members, slice->n_members));
	put_number(out, "cubes", slice->n_members);
	put_text(out, "owner", *slice->owner ? slice->owner : NULL);
	out->json_only = out->in_list;
	put_number(out, "circuits", slice->n_circuits);
	put_number(out, "lost", slice->lost);
	put_time(out, "created", slice->created);
	put_upkeep(out, slice);
	out->json_only = true;
	put_flag(out, "conflict", slice->conflict);
	out->json_only = out->in_list;
}

static int slice_list(struct call *call)
{
	int err = take(call,
		       (struct ocs_query){ .parts = OCS_PART_MEMBERS | OCS_PART_PODS |
						    (call->options[OPT_POD] ? OCS_PART_POD : 0) });
	const struct ocs_snapshot *snapshot = call->snapshot;

	if (err)
		return err;
	begin_list(&call->out);
	for (size_t i = 0; i < snapshot->n_slices; i++) {
		for (size_t j = 0; j < snapshot->n_pods; j++) {
			if (strcmp(snapshot->pods[j].name, snapshot->slices[i].pod))
				continue;
			begin_record(&call->out);
			put_slice(&call->out, &snapshot->pods[j], &snapshot->slices[i]);
			end_record(&call->out);
		}
	}
	end_list(&call->out, "no slices");
	return EXIT_DONE;
}

static void put_members(struct call *call, const char *key, const struct ocs_member *members,
			size_t count)
{
	char *text = members_text(call->snapshot, members, count);

	put_text(&call->out, key, *text ? text : NULL);
	free(text);
}

static void put_failed(struct call *call, const struct ocs_slice *slice)
{
	struct ocs_member *failed = must(calloc(slice->n_members, sizeof(*failed)));
	const struct ocs_snapshot *snapshot = call->snapshot;

	for (uint32_t i = 0; i < slice->n_members && snapshot->n_cubes; i++) {
		failed[i] = slice->members[i];
		failed[i].chips &= snapshot->cubes[failed[i].cube].failed;
	}
	put_members(call, "failed", failed, slice->n_members);
	free(failed);
}

static bool is_switch_down(enum ocs_cause cause)
{
	return cause == OCS_CAUSE_UNREACHABLE || cause == OCS_CAUSE_SWITCH_FAILED;
}

/* People get one line for a whole switch. */
static void print_lost(const struct ocs_snapshot *snapshot)
{
	const struct ocs_circuit *c, *end = snapshot->wiring + snapshot->n_wiring;
	uint32_t down[OCS_MAX_SWITCHES] = {};

	for (c = snapshot->wiring; c < end; c++)
		down[c->switch_id] += is_switch_down(c->cause);
	for (c = snapshot->wiring; c < end; c++) {
		if (!c->cause || (is_switch_down(c->cause) && !down[c->switch_id]))
			continue;
		if (is_switch_down(c->cause)) {
			printf("  lost: %u circuit%s on %s", down[c->switch_id],
			       plural(down[c->switch_id]), c->switch_name);
			down[c->switch_id] = 0;
		} else {
			printf("  lost: %s/%uA to %uB", c->switch_name, c->port[OCS_SIDE_A],
			       c->port[OCS_SIDE_B]);
		}
		printf(": %s\n", ocs_cause_text(c->cause));
	}
}

static struct json_object *lost_json(const struct ocs_snapshot *snapshot)
{
	const struct ocs_cable **by_port = NULL;
	struct json_object *array = must(json_object_new_array());

	for (size_t i = 0; i < snapshot->n_cables; i++) {
		const struct ocs_cable *cable = &snapshot->cables[i];

		if (!by_port)
			by_port = must(calloc(PORT_SLOT(OCS_MAX_SWITCHES, 0, 0), sizeof(*by_port)));
		for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++)
			by_port[PORT_SLOT(cable->switch_id, side, cable->port[side])] = cable;
	}
	for (size_t i = 0; by_port && i < snapshot->n_wiring; i++) {
		const struct ocs_circuit *circuit = &snapshot->wiring[i];
		struct json_object *lost;

		if (!circuit->cause)
			continue;
		lost = append(array, json_object_new_object());
		add_text(lost, "switch", circuit->switch_name);
		for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++) {
			const struct ocs_cable *cable =
				by_port[PORT_SLOT(circuit->switch_id, side, circuit->port[side])];

			add_number(lost, side ? "b" : "a", circuit->port[side]);
			add_text(lost, side ? "to" : "from",
				 cable ? ocs_end_text(&snapshot->pod, cable->end).text : NULL);
		}
		add_text(lost, "cause", ocs_cause_name(circuit->cause));
	}
	free(by_port);
	return array;
}

static int slice_show(struct call *call)
{
	struct ocs_query query = { .parts = OCS_PART_MEMBERS | OCS_PART_HOSTS,
				   .slice = *call->args };
	const struct ocs_slice *slice;
	int err = take(call, query);

	/* A slice in good order needs no more. */
	if (!err && call->snapshot->slices->state != OCS_SLICE_STATE_ACTIVE) {
		query.parts |= OCS_PART_CUBES;
		if (call->snapshot->slices->lost)
			query.parts |= OCS_PART_WIRING | OCS_PART_CABLES;
		err = take(call, query);
	}
	if (err)
		return err;
	slice = call->snapshot->slices;

	begin_record(&call->out);
	put_slice(&call->out, &call->snapshot->pod, slice);
	put_members(call, "members", slice->members, slice->n_members);
	put_failed(call, slice);
	if (call->out.json)
		put_json(&call->out, "lost_links", lost_json(call->snapshot));
	end_record(&call->out);
	if (call->out.json)
		return EXIT_DONE;
	print_lost(call->snapshot);
	if (slice->conflict)
		printf("  it was restored, but foreign circuits end on its chips: the saved\n"
		       "  state is older than the switches. 'slice delete' forgets it and moves\n"
		       "  no mirror; 'slice adopt' then takes over what is really there\n");
	if (slice->unbuilt)
		printf("  its creation failed and could not be undone; delete it\n");
	return EXIT_DONE;
}

static int slice_chips(struct call *call)
{
	int err = take(call, (struct ocs_query){ .parts = OCS_PART_MEMBERS | OCS_PART_HOSTS,
						 .slice = *call->args });
	const struct ocs_snapshot *snapshot = call->snapshot;
	struct output *out = &call->out;
	struct ocs_chip *all;

	if (err)
		return err;
	all = must(ocs_slice_chips(&snapshot->pod, snapshot->slices));
	begin_list(out);
	for (uint32_t rank = 0; rank < snapshot->slices->n_chips; rank++) {
		const struct ocs_chip *chip = &all[rank];
		uint32_t position[3];

		ocs_chip_position(&snapshot->pod, chip->chip, position);
		begin_record(out);
		put_number(out, "rank", rank);
		put_xyz(out, "coord",
			snapshot->slices->topology == OCS_TOPOLOGY_GRAPH ? NULL : chip->coord, ',');
		put_number(out, "cube", chip->cube);
		put_xyz(out, "chip", position, '.');
		put_text(out, "host",
			 ocs_host_text(snapshot, chip->cube,
				       ocs_host_of(&snapshot->pod, chip->chip))
				 .text);
		end_record(out);
	}
	end_list(out, "no chips");
	free(all);
	return EXIT_DONE;
}

const struct command slice_commands[] = {
	{ "slice", "list", "", .options = TAKES(OPT_POD), .run = slice_list,
	  .summary = "List the slices", .example = "slice list",
	  .meanings = MEANINGS({ OPT_POD, "only the slices of this pod" }) },
	{ "slice", "show", "NAME", 1, 1, .run = slice_show,
	  .summary = "Show a slice, with its failed chips and lost links",
	  .example = "slice show train" },
	{ "slice", "chips", "NAME", 1, 1, .run = slice_chips,
	  .summary = "List a slice's chips, with ranks, coordinates and hosts",
	  .example = "-j slice chips train" },
	{},
};
