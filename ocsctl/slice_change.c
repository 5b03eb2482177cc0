// SPDX-License-Identifier: GPL-2.0-only
/* Creating, swapping and deleting slices. */
#include "slice.h"
#include "topo.h"
#include "verdict.h"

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
	if (number_option(call, OPT_ID, 1, UINT32_MAX, &request->id) ||
	    number_option(call, OPT_SPARES, 0, OCS_MAX_CUBES, &request->spares))
		return -EINVAL;
	return read_upkeep(call, request);
}

static int read_chips(struct call *call, struct ocs_request *request)
{
	if (!call->options[OPT_TOPOLOGY])
		return fail(call, -EINVAL,
			    "--chips needs --topology graph; for a torus give --shape or --type");
	if (call->options[OPT_TWISTED])
		return fail(call, -EINVAL, "--twisted goes with --shape or --type");
	return number_option(call, OPT_CHIPS, 1, OCS_MAX_GRAPH_CHIPS, &request->chips)
		       ?: read_design(call, &request->design);
}

static int read_shape(struct call *call, struct ocs_request *request)
{
	const char *const *given = call->options;
	uint32_t *shape = request->shape;

	if (!!given[OPT_SHAPE] + !!given[OPT_TYPE] + !!given[OPT_CHIPS] + !!given[OPT_LINKS] != 1)
		return fail(call, -EINVAL,
			    "give either --shape 4x4x8, --type v5p-256, --chips 200 --topology graph or --links FILE");
	if (given[OPT_CHIPS])
		return read_chips(call, request);
	if (given[OPT_TOPOLOGY] || given[OPT_SEED] || given[OPT_STEPS])
		return fail(call, -EINVAL, "--topology, --seed and --steps go with --chips");
	if (given[OPT_LINKS])
		return read_links(call, request);
	if (call->options[OPT_TYPE])
		return ocs_parse_type(call->options[OPT_TYPE], shape, &call->error);
	return ocs_parse_shape(call->options[OPT_SHAPE], shape, &call->error);
}

int change_failed(struct call *call, struct ocs_result *result, int err, bool is_swap)
{
	bool lacks_links = is_swap && err == -EIO &&
			   result->transaction.faults.first->cause != OCS_CAUSE_REFUSED;

	for (size_t i = 0; i < result->n_set_aside; i++)
		add_error(call, "\n  set aside c%u: %s", result->set_aside[i].what.cube,
			  result->set_aside[i].reason);
	if (!(call->flags & OCS_ALLOW_DEGRADED) && (err == -EHOSTDOWN || lacks_links))
		add_error(call, "\n  --allow-degraded does without those links");
	call->rulings = result->rulings;
	ocs_result_release(result);
	return err;
}

/* What a chip that is set aside costs the slice: a designed graph its host, any other its cube. */
static struct ocs_text lost_text(const struct ocs_snapshot *snapshot, struct ocs_member chip)
{
	uint32_t host = ocs_host_of(&snapshot->pod, __builtin_ctzll(chip.chips));
	struct ocs_text cube;

	if (ocs_slice_is_designed(snapshot->slices))
		return ocs_host_text(snapshot, chip.cube, host);
	snprintf(cube.text, sizeof(cube.text), "c%u", chip.cube);
	return cube;
}

void finish_change(struct call *call, struct ocs_result *result)
{
	const struct ocs_faults *faults = &result->transaction.faults;
	const struct ocs_rulings *rulings = &result->rulings;
	struct json_object *set_aside = must(json_object_new_array());

	for (size_t i = 0; i < result->n_set_aside; i++) {
		const struct ocs_mark *mark = &result->set_aside[i];
		struct json_object *entry = append(set_aside, json_object_new_object());

		add_number(entry, "cube", mark->what.cube);
		add_text(entry, "reason", mark->reason);
		if (!call->out.json)
			printf("  set aside %s until 'chip repair': %s\n",
			       lost_text(result->snapshot, mark->what).text, mark->reason);
	}
	put_json(&call->out, "set_aside", set_aside);
	put_json(&call->out, "verdicts", verdicts_json(rulings->list, rulings->count));
	if (!call->out.json && call->flags & OCS_DRY_RUN)
		print_verdicts(stdout, "  ", rulings->list, rulings->count);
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
	if (result->n_unusable)
		printf("  without %u link end%s whose port or switch is out of order\n",
		       result->n_unusable, plural(result->n_unusable));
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
	hide_progress();
	if (err)
		return change_failed(call, &result, err, false);

	slice = result.snapshot->slices;
	members = members_text(result.snapshot, slice->members, slice->n_members);
	if (call->out.json) {
		begin_record(&call->out);
		put_slice(&call->out, &result.snapshot->pod, slice);
		put_text(&call->out, "members", members);
		put_number(&call->out, "unusable_ends", result.n_unusable);
	} else {
		print_created(call, &result, members);
	}
	free(members);
	finish_change(call, &result);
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
		if (!call->out.json && !ocs_slice_is_designed(snapshot->slices))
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
		printf("%s %s for %s in %s%s\n",
		       call->flags & OCS_DRY_RUN ? "dry run: would swap" : "swapped", old, new,
		       snapshot->slices->name, move->retire ? "" : ", as the loss cut it off");
	free(old);
	free(new);
}

/* The ranks of a graph follow its members, so hosts that come and go move those between them. */
static uint32_t count_renumbered(const struct ocs_result *result, uint32_t *range)
{
	const struct ocs_pod *pod = &result->snapshot->pod;
	struct ocs_slice after = *result->snapshot->slices;
	struct ocs_chip *old, *new;
	uint32_t count = 0;

	if (!ocs_slice_is_designed(&after))
		return 0;
	old = must(ocs_slice_chips(pod, &after));
	after.members = must(ocs_move_members(result->snapshot->slices, result->moves,
					      result->n_moves, &after.n_members));
	new = must(ocs_slice_chips(pod, &after));
	for (uint32_t rank = 0; rank < after.n_chips; rank++) {
		if (old[rank].cube == new[rank].cube && old[rank].chip == new[rank].chip)
			continue;
		range[0] = count++ ? range[0] : rank;
		range[1] = rank;
	}
	free(old);
	free(new);
	free(after.members);
	return count;
}

static void print_moved(const struct call *call, const struct ocs_result *result,
			const uint32_t *range)
{
	const struct ocs_transaction *transaction = &result->transaction;
	const char *state = ocs_slice_state_name(transaction->slice_state);
	const struct ocs_slice *slice = result->snapshot->slices;
	bool dry = call->flags & OCS_DRY_RUN;

	if (ocs_slice_is_designed(slice)) {
		printf("  %u circuit%s %sbroken and %u made", transaction->removed,
		       plural(transaction->removed), dry ? "would be " : "", transaction->added);
		if (!dry)
			printf("; %s is %s", slice->name, state);
		printf("\n  ranks %u to %u %s; see 'slice chips' and 'slice routes'\n", range[0],
		       range[1], dry ? "would change hands" : "have changed hands");
	} else if (dry) {
		printf("  %u circuit%s would move\n", transaction->added,
		       plural(transaction->added));
	} else {
		printf("  %u circuit%s moved; every %s is kept; %s is %s\n", transaction->added,
		       plural(transaction->added),
		       slice->topology == OCS_TOPOLOGY_GRAPH ? "link and rank" : "coordinate",
		       slice->name, state);
	}
}

static int slice_swap(struct call *call)
{
	struct json_object *moves, *hosts;
	const struct ocs_transaction *transaction;
	struct ocs_request request;
	struct ocs_result result;
	uint32_t renumbered, range[2] = {};
	const char *state;
	int err;

	err = read_request(call, &request);
	if (err)
		return err;
	err = ocs_slice_swap(call->client, &request, &result, &call->error);
	if (err)
		return change_failed(call, &result, err, true);

	transaction = &result.transaction;
	state = ocs_slice_state_name(transaction->slice_state);
	renumbered = count_renumbered(&result, range);
	moves = must(json_object_new_array());
	hosts = must(json_object_new_array());
	for (size_t i = 0; i < result.n_moves; i++) {
		show_move(call, result.snapshot, &result.moves[i], moves);
		show_hosts(call, result.snapshot, &result.moves[i], hosts);
	}
	if (call->out.json) {
		begin_record(&call->out);
		put_text(&call->out, "name", request.name);
		put_number(&call->out, "id", result.snapshot->slices->id);
		put_text(&call->out, "pod", result.snapshot->slices->pod);
		put_text(&call->out, "state", state);
		put_number(&call->out, "renumbered", renumbered);
	} else if (result.n_moves) {
		print_moved(call, &result, range);
	} else {
		printf("nothing to swap: %s %s %s, which is %s\n", request.what ?: "no chip",
		       request.what ? "is already out of" : "has failed in", request.name, state);
	}
	put_json(&call->out, "moves", moves);
	put_json(&call->out, "hosts", hosts);
	finish_change(call, &result);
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
	return done(call, &transaction, "%s %s and its %u circuit%s%s",
		    tense(call, "deleted", "would delete"), request.name, transaction.removed,
		    plural(transaction.removed),
		    transaction.faults.count
			    ? "; cubes that a leftover circuit joins can go to only one slice"
			    : "");
}

const struct command slice_change_commands[] = {
	{ "slice", "create", "NAME", 1, 1,
	  TAKES(OPT_SHAPE, OPT_TWISTED, OPT_TYPE, OPT_LINKS, OPT_CHIPS, OPT_TOPOLOGY, OPT_SEED,
		OPT_STEPS, OPT_ON, OPT_AVOID, OPT_ALLOW_DEGRADED, OPT_SPARES, OPT_HEAL, OPT_TTL,
		OPT_OWNER, OPT_ID, OPT_DRY_RUN),
	  slice_create, .creates = true, .summary = "Place a slice and set its mirrors",
	  .example = "slice create train --shape 4x4x8 --twisted",
	  .details = "Say what it is to be, in one of four ways:\n"
		     "  --shape 4x4x8 [--twisted]     whole cubes make a torus, and less a mesh\n"
		     "  --type v5p-1024 [--twisted]   the shape of that type\n"
		     "  --chips 200 --topology graph  a graph, which can use damaged cubes too\n"
		     "  --links FILE                  a graph of your own\n"
		     "A line of FILE has two hosts, two HOST:INTERFACE or two chip numbers.\n\n"
		     "A cube whose circuits do not tune or light is set aside, and another is\n"
		     "tried. The same request again returns the slice that exists. Exits 4 if\n"
		     "there is no room now.",
	  .meanings = MEANINGS({ OPT_CHIPS, "the size of a graph" },
			       { OPT_SEED, "the same seed gives the same graph (0)" },
			       { OPT_OWNER, "label it with its owner" },
			       { OPT_ID, "create nothing, and refuse unless NAME has this id" }) },
	{ "slice", "swap", "NAME [WHAT]", 1, 2,
	  TAKES(OPT_TO, OPT_AVOID, OPT_ALLOW_DEGRADED, OPT_OWNER, OPT_ID, OPT_DRY_RUN), slice_swap,
	  .summary = "Replace failed members, keeping every coordinate",
	  .example = "slice swap train",
	  .details =
		  "With WHAT, a chip, host or cube, replace the member that has it, failed or not.\n"
		  "A graph that --chips made gives up only hosts, and some of its ranks move.\n"
		  "What is swapped out stays out of use until 'chip repair'." },
	{ "slice", "delete", "NAME", 1, 1, TAKES(OPT_FORCE, OPT_OWNER, OPT_ID, OPT_DRY_RUN),
	  slice_delete, .summary = "Break a slice's circuits and free its chips",
	  .example = "slice delete train",
	  .details = "Circuits on a switch that does not answer are removed when it returns.\n"
		     "If a switch refuses to break one, the slice is put back, unless forced.",
	  .meanings = MEANINGS({ OPT_FORCE, "delete it even if a circuit stays, as a leftover" }) },
	{},
};
