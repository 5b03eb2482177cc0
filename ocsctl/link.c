// SPDX-License-Identifier: GPL-2.0-only
/* Telling the kernel whom link ends hear, and ocsd how much they carry. */
#include "saved.h"

#define PARTS (OCS_PART_HOSTS | OCS_PART_CABLES)

static void put_reports(struct call *call, const struct ocs_reports *reports,
			const struct ocs_counters *counters)
{
	size_t shown = reports->n_skipped < OCS_MAX_SKIPS ? reports->n_skipped : OCS_MAX_SKIPS;
	struct json_object *reasons = must(json_object_new_array());
	struct output *out = &call->out;

	if (!out->json && counters->count)
		done(call, NULL, "%s %zu counter reading%s, and %s %zu of other interfaces",
		     tense(call, "took", "would take"), counters->count, plural(counters->count),
		     tense(call, "skipped", "skip"), counters->n_skipped);
	if (!out->json && reports->count)
		done(call, NULL, "%s on %zu link end%s", tense(call, "reported", "would report"),
		     reports->count, plural(reports->count));
	for (size_t i = 0; i < shown; i++) {
		struct ocs_error reason = reports->skipped[i];

		make_printable(reason.message);
		append(reasons, json_object_new_string(reason.message));
		if (!out->json)
			printf("  skipped %s\n", reason.message);
	}
	if (!out->json) {
		if (reports->n_skipped > shown)
			printf("  and %zu more\n", reports->n_skipped - shown);
		json_object_put(reasons);
		return;
	}
	begin_record(out);
	put_number(out, "reported", reports->count);
	put_number(out, "skipped", reports->n_skipped);
	put_number(out, "counters", counters->count);
	put_number(out, "counters_skipped", counters->n_skipped);
	put_json(out, "reasons", reasons);
	put_flag(out, "dry_run", call->flags & OCS_DRY_RUN);
	end_record(out);
}

/* Counters are checked before the neighbours go out, so that a bad file changes nothing. */
static int send_reports(struct call *call, const struct ocs_file *file,
			const struct ocs_counters *counters)
{
	struct ocs_reports reports = {};
	int err = counters->count ? save_counters(call, counters, true) : 0;

	if (!err && (!counters->count || counters->has_neighbours))
		err = ocs_reports_parse(call->snapshot, file, call->options[OPT_HOST], &reports,
					&call->error);
	if (!err && reports.count) {
		err = ocs_neighbours_report(call->client, call->snapshot->pod.name,
					    reports.neighbours, reports.count, call->flags,
					    &call->error);
		if (err)
			ocs_reports_blame(&reports, file, &call->error);
	}
	if (!err && counters->count)
		err = save_counters(call, counters, call->flags & OCS_DRY_RUN);
	if (!err)
		put_reports(call, &reports, counters);
	ocs_reports_release(&reports);
	return err;
}

static int read_counters(struct call *call, const struct ocs_file *file,
			 struct ocs_counters *counters)
{
	struct ocs_pod pod = call->snapshot->pod;
	int err = ocs_counters_parse(call->snapshot, file, call->options[OPT_HOST], counters,
				     &call->error);

	if (err)
		return err == -ENOMSG ? 0 : err;
	return take(call, (struct ocs_query){ .parts = PARTS | OCS_PART_MEMBERS, .pod = pod.name });
}

static int report(struct call *call)
{
	struct ocs_counters counters = {};
	struct ocs_file file;
	int err;

	err = ocs_file_read(*call->args, &file, &call->error);
	err = err ?: take(call, (struct ocs_query){ .parts = PARTS });
	err = err ?: read_counters(call, &file, &counters);
	err = err ?: send_reports(call, &file, &counters);
	free(counters.list);
	ocs_file_release(&file);
	return err;
}

const struct command link_commands[] = {
	{ "link", "report", "FILE", 1, 1, TAKES(OPT_HOST, OPT_STATE, OPT_DRY_RUN), report,
	  .summary = "Say whom link ends hear, for verify and audit",
	  .example = "link report lldp.json --host c3/h1",
	  .details = "FILE is from 'lldpctl -f json', or CSV with the columns host, interface,\n"
		     "peer and peer-interface; - is standard input. An interface goes by the\n"
		     "name or MAC address that the pod gives it, or by its direction: x+, xp or\n"
		     "chip2-xp. A report older than its circuit is no evidence.\n"
		     "The columns tx-bytes, rx-bytes and speed are counters for 'pod usage'.",
	  .meanings =
		  MEANINGS({ OPT_HOST, "the host that made the report, if FILE does not say" },
			   { OPT_STATE, "save counters here (the file that ocsd last used)" }) },
	{},
};
