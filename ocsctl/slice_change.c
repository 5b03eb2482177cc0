// SPDX-License-Identifier: GPL-2.0-only
/* Creating, swapping and deleting slices. */
#include "ocsctl.h"

int read_request(struct call *call, struct ocs_request *request)
{
	*request = (struct ocs_request){ .flags = call->flags,
					 .pod = call->options[OPT_POD],
					 .name = call->args[0],
					 .owner = call->options[OPT_OWNER],
					 .twisted = call->options[OPT_TWISTED],
					 .what = call->args[1],
					 .on = call->options[OPT_ON] ?: call->options[OPT_TO],
					 .avoid = call->options[OPT_AVOID] };
	return number_option(call, OPT_ID, 1, UINT32_MAX, &request->id)
		       ?: read_upkeep(call, request);
}

static int read_shape(struct call *call, struct ocs_request *request)
{
	uint32_t *shape = request->shape;

	if (!!call->options[OPT_SHAPE] + !!call->options[OPT_TYPE] + !!call->options[OPT_LINKS] !=
	    1)
		return fail(call, -EINVAL,
			    "give either --shape 4x4x8, --type v5p-256 or --links FILE");
	if (call->options[OPT_LINKS])
		return read_links(call, request);
	if (call->options[OPT_TYPE])
		return ocs_parse_type(call->options[OPT_TYPE], shape, &call->error);
	return ocs_parse_shape(call->options[OPT_SHAPE], shape, &call->error);
}

static int failed(struct call *call, struct ocs_result *result, int err, bool is_swap)
{
	bool lacks_links = is_swap && err == -EIO &&
			   result->transaction.faults.first->cause != OCS_CAUSE_REFUSED;

	for (size_t i = 0; i < result->n_set_aside; i++)
		add_error(call, "\n  set aside c%u: %s", result->set_aside[i].what.cube,
			  result->set_aside[i].reason);
	if (!(call->flags & OCS_ALLOW_DEGRADED) && (err == -EHOSTDOWN || lacks_links))
		add_error(call, "\n  --allow-degraded does without those links");
	ocs_result_release(result);
	return err;
}

static void finish(struct call *call, struct ocs_result *result)
{
	const struct ocs_faults *faults = &result->transaction.faults;
	struct json_object *set_aside = must(json_object_new_array());

	for (size_t i = 0; i < result->n_set_aside; i++) {
		const struct ocs_mark *mark = &result->set_aside[i];
		struct json_object *entry = append(set_aside, json_object_new_object());

		add_number(entry, "cube", mark->what.cube);
		add_text(entry, "reason", mark->reason);
		if (!call->out.json)
			printf("  set aside c%u until 'chip repair': %s\n", mark->what.cube,
			       mark->reason);
	}
	put_json(&call->out, "set_aside", set_aside);
	if (call->out.json) {
		put_flag(&call->out, "dry_run", call->flags & OCS_DRY_RUN);
		put_transaction(&call->out, &result->transaction);
		end_record(&call->out);
	} else if (faults->count) {
		printf("  but %s\n", ocs_faults_text(faults).message);
	}
	ocs_result_release(result);
}

static void print_created(const struct call *call, const struct ocs_result *result,
			  const char *members)
{
	const struct ocs_slice *slice = result->snapshot->slices;
	uint32_t hosts = ocs_count_hosts(&result->snapshot->pod, slice->members, slice->n_members);
	const char *what = call->flags & OCS_DRY_RUN ? "dry run: would create" : "created";

	printf("%s %s: ", result->transaction.repeated ? "already have" : what, slice->name);
	if (slice->topology != OCS_TOPOLOGY_GRAPH)
		printf("%s ", ocs_shape_text(slice->shape).text);
	printf("%s", slice->topology == OCS_TOPOLOGY_TWISTED ? "twisted torus"
							     : ocs_topology_name(slice->topology));
	if (call->options[OPT_TYPE])
		printf(" (%s)", call->options[OPT_TYPE]);
	printf(", %u chip%s, %u host%s, %u cube%s", slice->n_chips, plural(slice->n_chips), hosts,
	       plural(hosts), slice->n_members, plural(slice->n_members));
	if (slice->id)
		printf(", %s", ocs_slice_state_name(slice->state));
	printf("\n  on %s with %u circuit%s\n", members, slice->n_circuits,
	       plural(slice->n_circuits));
}

static int slice_create(struct call *call)
{
	struct ocs_request request;
	struct ocs_result result;
	const struct ocs_slice *slice;
	char *members;
	int err;

	err = read_request(call, &request) ?: read_shape(call, &request);
	if (err)
		return err;
	err = ocs_slice_create(call->client, &request, &result, &call->error);
	free((void *)request.links);
	if (err)
		return failed(call, &result, err, false);

	slice = result.snapshot->slices;
	members = members_text(result.snapshot, slice->members, slice->n_members);
	if (call->out.json) {
		begin_record(&call->out);
		put_slice(&call->out, &result.snapshot->pod, slice);
		put_text(&call->out, "members", members);
	} else {
		print_created(call, &result, members);
	}
	free(members);
	finish(call, &result);
	return EXIT_DONE;
}

static void show_hosts(const struct call *call, const struct ocs_snapshot *snapshot,
		       const struct ocs_move *move, struct json_object *hosts)
{
	uint32_t pairs[OCS_MAX_CUBE_CHIPS][2];
	size_t count = ocs_move_hosts(&snapshot->pod, snapshot->slices, move, pairs);

	for (size_t i = 0; i < count; i++) {
		struct ocs_text old = ocs_host_text(snapshot, move->from.cube, pairs[i][0]);
		struct ocs_text new = ocs_host_text(snapshot, move->to.cube, pairs[i][1]);
		struct json_object *pair = append(hosts, json_object_new_object());

		add_text(pair, "old", old.text);
		add_text(pair, "new", new.text);
		if (!call->out.json)
			printf("  host %s -> %s\n", old.text, new.text);
	}
}

static void show_move(const struct call *call, const struct ocs_snapshot *snapshot,
		      const struct ocs_move *move, struct json_object *moves)
{
	struct json_object *entry = append(moves, json_object_new_object());
	char *old = members_text(snapshot, &move->from, 1);
	char *new = members_text(snapshot, &move->to, 1);

	add_text(entry, "old", old);
	add_text(entry, "new", new);
	if (!call->out.json)
		printf("%s %s for %s in %s\n",
		       call->flags & OCS_DRY_RUN ? "dry run: would swap" : "swapped", old, new,
		       snapshot->slices->name);
	free(old);
	free(new);
}

static int slice_swap(struct call *call)
{
	struct json_object *moves, *hosts;
	const struct ocs_transaction *transaction;
	struct ocs_request request;
	struct ocs_result result;
	const char *state;
	int err;

	err = read_request(call, &request);
	if (err)
		return err;
	err = ocs_slice_swap(call->client, &request, &result, &call->error);
	if (err)
		return failed(call, &result, err, true);

	transaction = &result.transaction;
	state = ocs_slice_state_name(transaction->slice_state);
	moves = must(json_object_new_array());
	hosts = must(json_object_new_array());
	for (size_t i = 0; i < result.n_moves; i++) {
		show_move(call, result.snapshot, &result.moves[i], moves);
		show_hosts(call, result.snapshot, &result.moves[i], hosts);
	}
	if (call->out.json) {
		begin_record(&call->out);
		put_text(&call->out, "name", request.name);
		put_text(&call->out, "state", state);
	} else if (result.n_moves && call->flags & OCS_DRY_RUN) {
		printf("  %u circuit%s would move\n", transaction->added,
		       plural(transaction->added));
	} else if (result.n_moves) {
		printf("  %u circuit%s moved; every coordinate is kept; %s is %s\n",
		       transaction->added, plural(transaction->added), request.name, state);
	} else {
		printf("nothing to swap: %s %s %s, which is %s\n", request.what ?: "no chip",
		       request.what ? "is already out of" : "has failed in", request.name, state);
	}
	put_json(&call->out, "moves", moves);
	put_json(&call->out, "hosts", hosts);
	finish(call, &result);
	return EXIT_DONE;
}

static int slice_delete(struct call *call)
{
	struct ocs_transaction transaction;
	struct ocs_request request;
	int err;

	err = read_request(call, &request);
	if (!err)
		err = ocs_slice_delete(call->client, &request, &transaction, &call->error);
	if (err == -EIO)
		add_error(call,
			  "\n  --force deletes it anyway, and leaves those circuits as leftovers");
	if (err)
		return err;
	if (!transaction.slice_id)
		return done(call, &transaction, "there is no slice %s", request.name);
	return done(call, &transaction, "deleted %s and its %u circuit%s%s", request.name,
		    transaction.removed, plural(transaction.removed),
		    transaction.faults.count
			    ? "; cubes that a leftover circuit joins can go to only one slice"
			    : "");
}

#define GUARDED (OPT(OWNER) | OPT(ID) | OPT(DRY_RUN))

const struct command slice_change_commands[] = {
	{ "slice", "create", "NAME", 1, 1,
	  GUARDED | OPT(SHAPE) | OPT(TWISTED) | OPT(TYPE) | OPT(LINKS) | OPT(ON) | OPT(AVOID) |
		  OPT(ALLOW_DEGRADED) | OPT(HEAL) | OPT(TTL),
	  slice_create, .summary = "Place a slice and set its mirrors",
	  .example = "slice create train --shape 4x4x8 --twisted",
	  .details =
		  "Give --shape or --type. Whole cubes make a torus; less makes a mesh.\n"
		  "Or give --links, whose lines are two hosts, two HOST:INTERFACE or two chip numbers.\n"
		  "A cube whose circuits do not tune or light is set aside, and another is tried.\n"
		  "The same request again returns the slice that exists." },
	{ "slice", "swap", "NAME [WHAT]", 1, 2,
	  GUARDED | OPT(TO) | OPT(AVOID) | OPT(ALLOW_DEGRADED), slice_swap,
	  .summary = "Replace failed members, keeping every coordinate",
	  .example = "slice swap train",
	  .details =
		  "With WHAT, a chip, host or cube, replace the member that has it, failed or not.\n"
		  "What is swapped out stays out of use until 'chip repair'." },
	{ "slice", "delete", "NAME", 1, 1, GUARDED | OPT(FORCE), slice_delete,
	  .summary = "Break its circuits and free its chips", .example = "slice delete train",
	  .details = "Circuits on a switch that does not answer are removed when it returns.\n"
		     "If a switch refuses to break one, the slice is put back, unless forced." },
	{},
};
