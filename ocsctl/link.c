// SPDX-License-Identifier: GPL-2.0-only
/* Telling the kernel whom link ends hear. */
#include "ocsctl.h"

static void put_reports(struct call *call, const struct ocs_reports *reports)
{
	size_t shown = reports->n_skipped < OCS_MAX_SKIPS ? reports->n_skipped : OCS_MAX_SKIPS;
	struct json_object *reasons = must(json_object_new_array());
	struct output *out = &call->out;

	if (!out->json)
		done(call, NULL, "reported on %zu link end%s", reports->count,
		     plural(reports->count));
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
	put_json(out, "reasons", reasons);
	put_flag(out, "dry_run", call->flags & OCS_DRY_RUN);
	end_record(out);
}

static int send_reports(struct call *call, const struct ocs_file *file)
{
	struct ocs_reports reports;
	int err;

	err = ocs_reports_parse(call->snapshot, file, call->options[OPT_HOST], &reports,
				&call->error);
	if (err)
		return err;
	err = ocs_neighbours_report(call->client, call->snapshot->pod.name, reports.neighbours,
				    reports.count, call->flags, &call->error);
	if (err)
		ocs_reports_blame(&reports, file, &call->error);
	else
		put_reports(call, &reports);
	ocs_reports_release(&reports);
	return err;
}

static int report(struct call *call)
{
	struct ocs_file file;
	int err;

	err = ocs_file_read(*call->args, &file, &call->error);
	err = err ?: take(call, (struct ocs_query){ .parts = OCS_PART_HOSTS | OCS_PART_CABLES });
	err = err ?: send_reports(call, &file);
	ocs_file_release(&file);
	return err;
}

const struct command link_commands[] = {
	{ "link", "report", "FILE", 1, 1, OPT(HOST) | OPT(DRY_RUN), report,
	  .summary = "Say whom link ends hear, for verify and audit",
	  .example = "link report lldp.json --host c3/h1",
	  .details = "FILE is from 'lldpctl -f json', or CSV with the columns host, interface,\n"
		     "peer and peer-interface; - is standard input. An interface goes by the\n"
		     "name or MAC address that the pod gives it, or by its direction: x+, xp or\n"
		     "chip2-xp. A report older than its circuit is no evidence." },
	{},
};
