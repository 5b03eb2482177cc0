// SPDX-License-Identifier: GPL-2.0-only
/* Resizing a slice, and what that means for its circuits, hosts and ranks. */
#include "slice.h"

/* The rank of each chip of the pod in @slice, plus one; 0 for the others. */
static uint32_t *ranks_of(const struct ocs_pod *pod, const struct ocs_slice *slice)
{
	uint32_t *ranks = must(calloc(pod->n_cubes, OCS_MAX_CUBE_CHIPS * sizeof(*ranks)));
	struct ocs_chip *chips = must(ocs_slice_chips(pod, slice));

	for (uint32_t rank = 0; rank < slice->n_chips; rank++)
		ranks[chips[rank].cube * OCS_MAX_CUBE_CHIPS + chips[rank].chip] = rank + 1;
	free(chips);
	return ranks;
}

static void show_ranks(struct call *call, const struct ocs_snapshot *snapshot,
		       const struct ocs_slice *after)
{
	uint32_t *old = ranks_of(&snapshot->pod, snapshot->slices);
	uint32_t *new = ranks_of(&snapshot->pod, after);
	uint32_t kept = 0, renumbered = 0;

	for (uint32_t i = 0; i < snapshot->pod.n_cubes * OCS_MAX_CUBE_CHIPS; i++) {
		kept += old[i] && new[i];
		renumbered += old[i] && new[i] && old[i] != new[i];
	}
	if (call->out.json) {
		put_number(&call->out, "kept_chips", kept);
		put_number(&call->out, "renumbered", renumbered);
	} else if (kept) {
		printf("  chips that stay: %u, of which %u change rank\n", kept, renumbered);
	}
	free(old);
	free(new);
}

/* The hosts that have a chip in @slice and none in @other. */
static void show_hosts(struct call *call, const struct ocs_snapshot *snapshot, const char *key,
		       const struct ocs_slice *slice, const struct ocs_slice *other)
{
	struct ocs_member *list = must(calloc(slice->n_members, sizeof(*list)));
	struct json_object *names = must(json_object_new_array());
	const struct ocs_pod *pod = &snapshot->pod;
	uint64_t others[OCS_MAX_CUBES] = {};
	size_t count = 0;
	char *text;

	for (uint32_t i = 0; i < other->n_members; i++)
		others[other->members[i].cube] = other->members[i].chips;
	for (const struct ocs_member *m = slice->members; m < slice->members + slice->n_members;
	     m++) {
		list[count].cube = m->cube;
		for (uint32_t host = 0; host < ocs_hosts_a_cube(pod); host++) {
			uint64_t chips = ocs_host_chips(pod, host);

			if (!(chips & m->chips) || chips & others[m->cube])
				continue;
			list[count].chips |= chips;
			append(names,
			       json_object_new_string(ocs_host_text(snapshot, m->cube, host).text));
		}
		count += !!list[count].chips;
	}
	text = members_text(snapshot, list, count);
	if (!call->out.json && count)
		printf("  hosts that %s: %zu, %s\n", key, json_object_array_length(names), text);
	put_json(&call->out, key, names);
	free(text);
	free(list);
}

static const char *switch_of(const struct ocs_snapshot *snapshot,
			     const struct ocs_rewiring *circuit)
{
	const struct ocs_switch *sw = ocs_switch_by_id(snapshot, circuit->switch_id);

	return sw ? sw->name : "?";
}

static bool is_same_face(const struct ocs_rewiring *one, const struct ocs_rewiring *other)
{
	return one->made == other->made && one->link.end.cube == other->link.end.cube &&
	       one->link.end.dir == other->link.end.dir;
}

/* A line a face. */
static void print_circuits(const struct ocs_snapshot *snapshot, const struct ocs_rewiring *list,
			   size_t count)
{
	for (const struct ocs_rewiring *first = list, *end; first < list + count; first = end) {
		for (end = first + 1; end < list + count && is_same_face(first, end); end++)
			;
		printf("  %-5s c%u %s to c%u %s: %td circuit%s, %s/%uA to %uB",
		       first->made ? "make" : "break", first->link.end.cube,
		       ocs_dir_name(first->link.end.dir), first->link.peer.cube,
		       ocs_dir_name(first->link.peer.dir), end - first, plural(end - first),
		       switch_of(snapshot, first), first->port[OCS_SIDE_A],
		       first->port[OCS_SIDE_B]);
		if (end - first > 1)
			printf("%s %s/%uA to %uB", end - first > 2 ? " ..." : " and",
			       switch_of(snapshot, end - 1), end[-1].port[OCS_SIDE_A],
			       end[-1].port[OCS_SIDE_B]);
		putchar('\n');
	}
}

static struct json_object *circuits_json(const struct ocs_snapshot *snapshot,
					 const struct ocs_rewiring *list, size_t count, bool made)
{
	struct json_object *array = must(json_object_new_array());

	for (const struct ocs_rewiring *circuit = list; circuit < list + count; circuit++) {
		struct json_object *entry;

		if (circuit->made != made)
			continue;
		entry = append(array, json_object_new_object());
		add_text(entry, "switch", switch_of(snapshot, circuit));
		add_number(entry, "a", circuit->port[OCS_SIDE_A]);
		add_number(entry, "b", circuit->port[OCS_SIDE_B]);
	}
	return array;
}

static void print_layout(const struct ocs_slice *slice)
{
	printf("%s %s", ocs_shape_text(slice->shape).text,
	       slice->topology == OCS_TOPOLOGY_TWISTED ? "twisted torus"
						       : ocs_topology_name(slice->topology));
}

static void print_summary(struct call *call, const struct ocs_result *result,
			  const struct ocs_resize *resize, const char *members)
{
	const struct ocs_transaction *transaction = &result->transaction;
	const struct ocs_slice *after = &resize->slice;
	bool dry = call->flags & OCS_DRY_RUN;

	if (transaction->repeated) {
		printf("nothing to resize: %s is a ", after->name);
	} else {
		printf("%s %s from ", dry ? "dry run: would resize" : "resized", after->name);
		print_layout(result->snapshot->slices);
		printf(" to ");
	}
	print_layout(after);
	printf(", %u chip%s", after->n_chips, plural(after->n_chips));
	if (!dry || transaction->repeated)
		printf(", %s", ocs_slice_state_name(transaction->slice_state));
	printf("\n  on %s\n", members);
	if (!transaction->repeated)
		printf("  circuits that %s: %u broken, %u made%s\n", dry ? "would move" : "moved",
		       transaction->removed, transaction->added,
		       resize->exact ? "" : "; the fewest that a bounded search found");
	if (!dry && transaction->slice_state == OCS_SLICE_STATE_FAILED)
		printf("  if it has kept a failed chip, 'ocsctl slice swap %s' replaces that\n",
		       after->name);
}

static void put_summary(struct call *call, const struct ocs_result *result,
			const struct ocs_resize *resize, const char *members)
{
	const struct ocs_slice *after = &resize->slice;
	struct output *out = &call->out;

	begin_record(out);
	put_text(out, "name", after->name);
	put_number(out, "id", after->id);
	put_text(out, "pod", result->snapshot->slices->pod);
	put_text(out, "state", ocs_slice_state_name(result->transaction.slice_state));
	put_text(out, "topology", ocs_topology_name(after->topology));
	put_xyz(out, "shape", after->shape, 'x');
	put_number(out, "chips", after->n_chips);
	put_text(out, "members", members);
	put_flag(out, "exact", resize->exact);
}

static int show_resize(struct call *call, const struct ocs_result *result,
		       const struct ocs_resize *resize)
{
	const struct ocs_snapshot *snapshot = result->snapshot;
	const struct ocs_slice *before = snapshot->slices, *after = &resize->slice;
	struct ocs_rewiring *list = NULL;
	size_t count = 0;
	char *members;
	int err = 0;

	if (call->flags & OCS_DRY_RUN)
		err = ocs_resize_circuits(snapshot, before, after, &list, &count, &call->error);
	if (err) {
		free(list);
		return err;
	}
	members = members_text(snapshot, after->members, after->n_members);
	(call->out.json ? put_summary : print_summary)(call, result, resize, members);
	if (!call->out.json) {
		print_circuits(snapshot, list, count);
	} else if (call->flags & OCS_DRY_RUN) {
		put_json(&call->out, "break", circuits_json(snapshot, list, count, false));
		put_json(&call->out, "make", circuits_json(snapshot, list, count, true));
	}
	show_hosts(call, snapshot, "join", after, before);
	show_hosts(call, snapshot, "leave", before, after);
	if (call->out.json || !result->transaction.repeated)
		show_ranks(call, snapshot, after);
	free(members);
	free(list);
	return 0;
}

static int read_new_shape(struct call *call, uint32_t *shape)
{
	const char *sides = call->options[OPT_SHAPE], *type = call->options[OPT_TYPE];

	if (call->options[OPT_CHIPS])
		return fail(call, -EINVAL,
			    "a slice can be resized only to a shape; for a graph of another size, delete it and create it again");
	if (!sides == !type)
		return fail(call, -EINVAL, "give either --shape 4x4x8 or --type v5p-256");
	return (type ? ocs_parse_type : ocs_parse_shape)(type ?: sides, shape, &call->error);
}

static int slice_resize(struct call *call)
{
	struct ocs_request request;
	struct ocs_result result;
	struct ocs_resize resize;
	int err = read_request(call, &request) ?: read_new_shape(call, request.shape);

	if (err)
		return err;
	err = ocs_slice_resize(call->client, &request, &result, &resize, &call->error);
	err = err ?: show_resize(call, &result, &resize);
	free(resize.slice.members);
	if (err == -EIO && !(call->flags & OCS_FORCE))
		add_error(call,
			  "\n  --force resizes it anyway, with whichever circuits come about");
	if (err)
		return change_failed(call, &result, err, false);
	finish_change(call, &result);
	return EXIT_DONE;
}

const struct command resize_commands[] = {
	{ "slice", "resize", "NAME", 1, 1,
	  TAKES(OPT_SHAPE, OPT_TWISTED, OPT_TYPE, OPT_CHIPS, OPT_ON, OPT_AVOID, OPT_SPARES,
		OPT_OWNER, OPT_ID, OPT_ALLOW_DEGRADED, OPT_FORCE, OPT_DRY_RUN),
	  slice_resize, .summary = "Grow, shrink, twist or untwist a slice, all at once",
	  .example = "slice resize train --shape 4x8x8 --twisted",
	  .details = "Give --shape or --type. It keeps as many cubes as it can, healthy ones\n"
		     "first, and then as many circuits. --on and --avoid apply to all of the\n"
		     "slice, so --on must name the cubes to keep.\n\n"
		     "A dry run lists the circuits that would move. A graph cannot be resized.",
	  .meanings = MEANINGS({ OPT_CHIPS, "" },
			       { OPT_FORCE, "keep the new shape even if some circuits fail" }) },
	{},
};
