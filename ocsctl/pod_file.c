// SPDX-License-Identifier: GPL-2.0-only
/* Pods from files and to files. */
#include "ocsctl.h"

static int read_plan(struct call *call, struct ocs_plan *plan)
{
	const char *sheet = call->options[OPT_CABLES];
	struct ocs_file description, cables = {};
	int err;

	if (sheet && !strcmp(sheet, "-") && !strcmp(*call->args, "-"))
		return fail(call, -EINVAL, "only one of the files can be standard input");
	err = ocs_file_read(*call->args, &description, &call->error);
	if (!err && sheet)
		err = ocs_file_read(sheet, &cables, &call->error);
	err = err ?: ocs_plan_parse(&description, sheet ? &cables : NULL, plan, &call->error);
	ocs_file_release(&description);
	ocs_file_release(&cables);
	return err;
}

static int load_plan(struct call *call, const struct ocs_plan *plan)
{
	const struct ocs_snapshot *snapshot = plan->snapshot;
	const char *name = snapshot->pod.name, *wanted = call->options[OPT_POD];
	int err;

	if (wanted && strcmp(wanted, name))
		return fail(call, -EINVAL, "the file describes pod %s, not '%.80s'", name, wanted);
	err = ocs_pod_load(call->client, snapshot, call->flags, &call->error);
	if (err) {
		ocs_plan_blame(plan, &call->error);
		return err;
	}
	return done(call, NULL, "%s %u cube%s, %zu cable%s and %zu host name%s into pod %s",
		    tense(call, "loaded", "would load"), snapshot->pod.n_cubes,
		    plural(snapshot->pod.n_cubes), snapshot->n_cables, plural(snapshot->n_cables),
		    snapshot->n_hosts, plural(snapshot->n_hosts), name);
}

static int load(struct call *call)
{
	struct ocs_plan plan = {};
	int err = read_plan(call, &plan) ?: load_plan(call, &plan);

	ocs_plan_release(&plan);
	return err;
}

static int export_pod(struct call *call)
{
	enum ocs_export format = call->out.json ? OCS_EXPORT_JSON : OCS_EXPORT_YAML;
	char *text = NULL;
	int err;

	if (call->options[OPT_CSV])
		format = OCS_EXPORT_CSV;
	err = take(call, (struct ocs_query){ .parts = OCS_PART_CABLES | OCS_PART_HOSTS |
						      OCS_PART_SWITCHES,
					     .pod = *call->args });
	err = err ?: ocs_pod_export(call->snapshot, format, &text, &call->error);
	if (err)
		return err;
	if (call->out.json && format == OCS_EXPORT_CSV) {
		begin_record(&call->out);
		put_text(&call->out, "csv", text);
		end_record(&call->out);
	} else {
		fputs(text, stdout);
	}
	free(text);
	return EXIT_DONE;
}

const struct command pod_file_commands[] = {
	{ "pod", "load", "FILE", 1, 1, TAKES(OPT_CABLES, OPT_PRUNE, OPT_DRY_RUN), load,
	  .summary = "Make a pod from its description, or add to it",
	  .example = "pod load pod.yaml --cables netbox.csv",
	  .details =
		  "FILE is YAML as 'pod export' prints it, or - for standard input. All of it is\n"
		  "loaded or none, and no mirror moves. The switches must exist.\n\n"
		  "  format: 1\n"
		  "  name: ashburn\n"
		  "  cube: 4x4x4\n"
		  "  host: 2x2x1\n"
		  "  cubes: 144\n"
		  "  switches: ocs{n}" },
	{ "pod", "export", "[NAME]", 0, 1, TAKES(OPT_CSV), export_pod,
	  .summary = "Print the description of a pod", .example = "pod export >pod.yaml" },
	{},
};
