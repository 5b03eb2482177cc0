// SPDX-License-Identifier: GPL-2.0-only
/* The health of chips. */
#include "ocsctl.h"

static int take_marks(struct call *call)
{
	int err = take(call, (struct ocs_query){ .parts = OCS_PART_POD });
	struct ocs_pod pod;

	if (err)
		return err;
	pod = call->snapshot->pod;
	return take(call,
		    (struct ocs_query){ .parts = OCS_PART_MARKS | OCS_PART_HOSTS | OCS_PART_MEMBERS,
					.pod = pod.name });
}

static const char *slice_of(const struct ocs_slice **owners, struct ocs_member part)
{
	owners += (size_t)part.cube * OCS_MAX_CUBE_CHIPS;
	for (; part.chips; part.chips &= part.chips - 1)
		if (owners[__builtin_ctzll(part.chips)])
			return owners[__builtin_ctzll(part.chips)]->name;
	return NULL;
}

static int chip_list(struct call *call)
{
	int err = take_marks(call);
	const struct ocs_snapshot *snapshot = call->snapshot;
	struct output *out = &call->out;
	const struct ocs_slice **owners;

	if (err)
		return err;
	owners = chip_owners(snapshot);
	begin_list(out);
	for (const struct ocs_mark *m = snapshot->marks; m < snapshot->marks + snapshot->n_marks;
	     m++) {
		for (struct ocs_member rest = m->what; rest.chips;) {
			struct ocs_member part = rest;

			begin_record(out);
			put_text(out, "what", ocs_next_chips_text(snapshot, &rest).text);
			part.chips &= ~rest.chips;
			put_number(out, "chips", __builtin_popcountll(part.chips));
			put_text(out, "health", ocs_health_name(m->health));
			put_text(out, "slice", slice_of(owners, part));
			put_time(out, "time", m->time);
			put_text(out, "reason", *m->reason ? m->reason : NULL);
			out->json_only = true;
			put_number(out, "cube", part.cube);
			end_record(out);
		}
	}
	end_list(out, "every chip is healthy");
	free(owners);
	return EXIT_DONE;
}

/* What the operator has to do next, if anything. */
static void print_sequel(const struct ocs_snapshot *snapshot, enum ocs_health health,
			 const uint64_t *named)
{
	for (size_t i = 0; i < snapshot->n_slices && health == OCS_HEALTH_FAILED; i++) {
		const struct ocs_slice *slice = &snapshot->slices[i];
		bool hit = false;

		for (uint32_t j = 0; j < slice->n_members; j++)
			hit |= !!(slice->members[j].chips & named[slice->members[j].cube]);
		if (hit)
			printf("  that fails slice %s; 'ocsctl slice swap %s' replaces it\n",
			       slice->name, slice->name);
	}
	for (size_t i = 0; i < snapshot->n_marks && health == OCS_HEALTH_HEALTHY; i++) {
		struct ocs_member left = snapshot->marks[i].what;
		char *text;

		left.chips &= ~named[left.cube];
		if (!named[left.cube] || !left.chips)
			continue;
		text = members_text(snapshot, &left, 1);
		printf("  still %s: %s\n", ocs_health_name(snapshot->marks[i].health), text);
		free(text);
	}
}

static bool is_as_bad(const struct ocs_snapshot *snapshot, enum ocs_health health,
		      const uint64_t *named)
{
	size_t chips = 0;

	for (uint32_t cube = 0; cube < snapshot->pod.n_cubes; cube++)
		chips += __builtin_popcountll(named[cube]);
	for (const struct ocs_mark *m = snapshot->marks; m < snapshot->marks + snapshot->n_marks;
	     m++)
		if (m->health >= health)
			chips -= __builtin_popcountll(m->what.chips & named[m->what.cube]);
	return health != OCS_HEALTH_HEALTHY && !chips;
}

static int set_health(struct call *call, enum ocs_health health)
{
	const char *reason = call->options[OPT_REASON] ?: "";
	struct ocs_mark request = { .health = health };
	uint64_t named[OCS_MAX_CUBES] = {};
	struct ocs_member *what;
	size_t count;
	int err;

	if (strlen(reason) > OCS_MAX_TEXT)
		return fail(call, -EINVAL, "a reason has at most %d bytes", OCS_MAX_TEXT);
	err = take_marks(call);
	if (!err)
		err = ocs_parse_chips_list(call->snapshot, *call->args, &what, &count,
					   &call->error);
	if (err)
		return err;
	memcpy(request.reason, reason, strlen(reason) + 1);
	memcpy(request.pod, call->snapshot->pod.name, sizeof(request.pod));
	for (size_t i = 0; i < count && !err; i++) {
		request.what = what[i];
		named[what[i].cube] |= what[i].chips;
		err = ocs_mark_set(call->client, &request, call->flags, &call->error);
	}
	free(what);
	if (err)
		return err;
	if (is_as_bad(call->snapshot, health, named))
		return done(call, NULL,
			    "%.200s is marked already, and keeps that mark; see 'chip list'",
			    *call->args);
	done(call, NULL, "%s %.200s %s", tense(call, "marked", "would mark"), *call->args,
	     ocs_health_name(health));
	if (!call->out.json)
		print_sequel(call->snapshot, health, named);
	return EXIT_DONE;
}

static int chip_fail(struct call *call)
{
	return set_health(call, OCS_HEALTH_FAILED);
}

static int chip_drain(struct call *call)
{
	return set_health(call, OCS_HEALTH_DRAINED);
}

static int chip_repair(struct call *call)
{
	return set_health(call, OCS_HEALTH_HEALTHY);
}

#define WHAT "WHAT is a chip, a host or a cube, or several with commas between."

const struct command chip_commands[] = {
	{ "chip", "list", "", .run = chip_list,
	  .summary = "List the chips that are failed or drained", .example = "chip list" },
	{ "chip", "fail", "WHAT,...", 1, 1, TAKES(OPT_REASON, OPT_DRY_RUN), chip_fail,
	  .summary = "Mark chips failed, which fails their slice",
	  .example = "chip fail c1/3.0.1 --reason 'HBM errors'", .details = WHAT },
	{ "chip", "drain", "WHAT,...", 1, 1, TAKES(OPT_REASON, OPT_DRY_RUN), chip_drain,
	  .summary = "Keep new work off chips; their slice runs on",
	  .example = "chip drain c7/h3 --reason 'firmware update'", .details = WHAT },
	{ "chip", "repair", "WHAT,...", 1, 1, TAKES(OPT_DRY_RUN), chip_repair,
	  .summary = "Put chips back in use", .example = "chip repair c1", .details = WHAT },
	{},
};
