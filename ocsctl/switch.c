// SPDX-License-Identifier: GPL-2.0-only
#include <unistd.h>

#include "ocsctl.h"

#define BAR_WIDTH 40

static void put_switch(struct output *out, const struct ocs_switch *sw)
{
	put_text(out, "name", sw->name);
	put_text(out, "driver", sw->driver);
	put_text(out, "state", ocs_switch_state_name(sw->state));
	put_number(out, "a_ports", sw->n_ports[OCS_SIDE_A]);
	put_number(out, "b_ports", sw->n_ports[OCS_SIDE_B]);
	put_number(out, "circuits", sw->n_circuits);
	put_maybe(out, "age_ms", sw->age != UINT64_MAX, sw->age);
	out->json_only = out->in_list;
	put_decibels(out, "loss_budget", sw->loss_budget);
}

static int compare_names(const void *one, const void *other)
{
	return strverscmp(((const struct ocs_switch *)one)->name,
			  ((const struct ocs_switch *)other)->name);
}

static int switch_list(struct call *call)
{
	bool chosen[OCS_MAX_SWITCHES];
	int err = choose_switches(call, chosen);

	if (!err)
		err = take(call, (struct ocs_query){ .parts = OCS_PART_SWITCHES });
	if (err)
		return err;
	/* The ids of network switches follow the order in which they first answered. */
	if (call->snapshot->n_switches)
		qsort(call->snapshot->switches, call->snapshot->n_switches,
		      sizeof(*call->snapshot->switches), compare_names);
	begin_list(&call->out);
	for (size_t i = 0; i < call->snapshot->n_switches; i++) {
		if (!chosen[call->snapshot->switches[i].id])
			continue;
		begin_record(&call->out);
		put_switch(&call->out, &call->snapshot->switches[i]);
		end_record(&call->out);
	}
	end_list(&call->out, "no switches");
	return EXIT_DONE;
}

static void put_slices(struct output *out, const struct ocs_snapshot *snapshot)
{
	struct json_object *array = must(json_object_new_array());
	size_t size;
	char *text;
	FILE *file = must(open_memstream(&text, &size));

	for (size_t i = 0; i < snapshot->n_slices; i++) {
		append(array, json_object_new_string(snapshot->slices[i].name));
		fprintf(file, "%s%s", i ? ", " : "", snapshot->slices[i].name);
	}
	fclose(file);
	put_json(out, "slices", array);
	if (!out->json)
		put_text(out, "slices", size ? text : NULL);
	free(text);
}

static int switch_show(struct call *call)
{
	int err = take(call, (struct ocs_query){ .parts = OCS_PART_SWITCHES | OCS_PART_SLICES,
						 .sw = *call->args });
	const struct ocs_switch *sw = err ? NULL : ocs_switch_by_name(call->snapshot, *call->args);

	if (!sw)
		return err ?: fail(call, -ENOENT, "the switch has just been deleted");
	begin_record(&call->out);
	put_switch(&call->out, sw);
	put_slices(&call->out, call->snapshot);
	end_record(&call->out);
	return EXIT_DONE;
}

static int switch_sync(struct call *call)
{
	struct ocs_transaction transaction;
	int err = ocs_switch_sync(call->client, *call->args, call->flags, &transaction,
				  &call->error);

	if (err)
		return err;
	if (transaction.faults.count)
		return fail(call, -EIO, "%s is not yet as it should be: %s", *call->args,
			    ocs_faults_text(&transaction.faults).message);
	return done(call, &transaction, "%s %s: %u circuit%s made, %u broken",
		    tense(call, "synced", "would sync"), *call->args, transaction.added,
		    plural(transaction.added), transaction.removed);
}

static void draw_bar(void *data, uint32_t done_so_far, uint32_t rounds)
{
	char bar[BAR_WIDTH + 1] = "";

	memset(bar, '#', BAR_WIDTH * done_so_far / rounds);
	fprintf(stderr, "\r[%-*s] %u of %u rounds", BAR_WIDTH, bar, done_so_far, rounds);
	*(bool *)data = true;
}

static int switch_calibrate(struct call *call)
{
	bool drawn = false;
	struct ocs_calibration calibration = {
		.sw = call->args[0],
		.flags = call->flags,
		.progress = isatty(STDERR_FILENO) && !call->out.json ? draw_bar : NULL,
		.data = &drawn,
	};
	const char *path = call->args[1] ?: "";
	const uint32_t *n_free = calibration.n_free;
	int err;

	if (strlen(path) >= sizeof(calibration.path))
		return fail(call, -EINVAL, "the name of the file is too long");
	snprintf(calibration.path, sizeof(calibration.path), "%s", path);
	err = ocs_switch_calibrate(call->client, &calibration, &call->error);
	if (drawn)
		fputc('\n', stderr);
	if (err)
		return err;
	done(call, NULL, "%s %u A port%s and %u B port%s of %s into %s%s%s",
	     tense(call, "calibrated", "would calibrate"), n_free[OCS_SIDE_A],
	     plural(n_free[OCS_SIDE_A]), n_free[OCS_SIDE_B], plural(n_free[OCS_SIDE_B]),
	     calibration.sw, calibration.path,
	     calibration.n_failed ? "\n  but these mirrors have failed: " : "",
	     calibration.failed.message);
	return calibration.n_failed ? EXIT_FAULTS : EXIT_DONE;
}

static int switch_fence(struct call *call)
{
	int err;

	err = ocs_switch_fence(call->client, *call->args, call->flags, &call->error);
	if (err)
		return err;
	return done(call, NULL, "%s %s as dark until it answers again", *call->args,
		    tense(call, "counts", "would count"));
}

static int switch_delete(struct call *call)
{
	int err = ocs_switch_delete(call->client, *call->args, call->flags, &call->error);

	if (err == -ENOENT)
		return done(call, NULL, "there is no switch %s", *call->args);
	if (err)
		return err;
	return done(call, NULL, "%s switch %s", tense(call, "deleted", "would delete"),
		    *call->args);
}

const struct command switch_commands[] = {
	{ "switch", "list", "", .options = TAKES(OPT_POD), .run = switch_list,
	  .summary = "List the switches", .example = "switch list",
	  .details = "AGE-MS is the time since a switch was last read in full.",
	  .meanings = MEANINGS({ OPT_POD, "only the switches that this pod is cabled to" }) },
	{ "switch", "show", "NAME", 1, 1, .run = switch_show,
	  .summary = "Show a switch and the slices that depend on it",
	  .example = "switch show ocs7" },
	{ "switch", "sync", "NAME", 1, 1, TAKES(OPT_DRY_RUN), switch_sync,
	  .summary = "Make missing circuits and break leftover ones", .example = "switch sync ocs7",
	  .details = "Foreign circuits stay. A switch that comes back is put right without this." },
	{ "switch", "calibrate", "NAME [FILE]", 1, 2, TAKES(OPT_FORCE, OPT_DRY_RUN),
	  switch_calibrate, .summary = "Measure the free mirrors of a MEMS switch",
	  .example = "switch calibrate mems0",
	  .details = "Free A ports that have light are joined to free B ports, briefly.\n"
		     "Circuits, and ports cabled to a slice, are left alone. The result is saved\n"
		     "to FILE, by default the one under /lib/firmware that the driver loads.\n"
		     "Exits 3 if a mirror has failed.",
	  .meanings = MEANINGS({ OPT_FORCE, "also move ports whose state is unknown" }) },
	{ "switch", "fence", "NAME", 1, 1, TAKES(OPT_DRY_RUN), switch_fence,
	  .summary = "Declare an unreachable switch dark", .example = "switch fence ocs7",
	  .details =
		  "Do this only after cutting its power. The cubes that its leftover circuits join\n"
		  "can then go to different slices, and the slices that use it turn degraded." },
	{ "switch", "delete", "NAME", 1, 1, TAKES(OPT_DRY_RUN), switch_delete,
	  .summary = "Forget a switch that has no cables and no driver",
	  .example = "switch delete ocs48" },
	{},
};
