// SPDX-License-Identifier: GPL-2.0-only
/* The commands that end in a verdict. */
#include <inttypes.h>

#include "ocsctl.h"

#define SUBJECTS_SHOWN 8
#define MAX_WAIT 3600

static int read_required(struct call *call, unsigned int *required)
{
	*required = 0;
	for (const char *word = call->options[OPT_REQUIRE]; word;) {
		size_t length = strcspn(word, ",");
		unsigned int found = 0;

		for (unsigned int kind = 1; ocs_evidence_name(kind); kind <<= 1)
			if (length == strlen(ocs_evidence_name(kind)) &&
			    !strncasecmp(word, ocs_evidence_name(kind), length))
				found = kind;
		if (!found)
			return fail(call, -EINVAL,
				    "--require takes circuits, light or neighbours, not '%.*s'",
				    (int)length, word);
		*required |= found;
		word = word[length] ? word + length + 1 : NULL;
	}
	return 0;
}

static struct json_object *findings_json(const struct ocs_verdict *verdict)
{
	struct json_object *array = must(json_object_new_array());

	for (size_t i = 0; i < verdict->n_findings; i++) {
		const struct ocs_finding *finding = &verdict->findings[i];
		struct json_object *fault = append(array, json_object_new_object());
		struct json_object *ports = must(json_object_new_array());

		for (const struct ocs_port_name *p = finding->ports;
		     p < finding->ports + finding->n_ports; p++)
			append(ports,
			       json_object_new_string(ocs_port_text(p->sw, p->side, p->number)
							      .text));
		add_text(fault, "kind", finding->kind);
		json_object_object_add(fault, "ports", ports);
		add_text(fault, "message", finding->message);
	}
	return array;
}

static void put_verdict(struct output *out, const struct ocs_verdict *verdict)
{
	struct json_object *evidence = must(json_object_new_array());
	struct json_object *unchecked = must(json_object_new_array());
	struct json_object *reasons = must(json_object_new_object());

	for (unsigned int kind = 1; ocs_evidence_name(kind); kind <<= 1)
		if (verdict->evidence & kind)
			append(evidence, json_object_new_string(ocs_evidence_name(kind)));
	for (size_t i = 0; i < verdict->n_gaps; i++) {
		append(unchecked, json_object_new_string(verdict->gaps[i].subject.text));
		add_text(reasons, verdict->gaps[i].subject.text, verdict->gaps[i].message);
	}
	put_flag(out, "ok", !verdict->n_findings);
	put_json(out, "evidence", evidence);
	put_json(out, "unchecked", unchecked);
	put_json(out, "unchecked_because", reasons);
	put_json(out, "faults", findings_json(verdict));
	put_number(out, "chips", verdict->n_chips);
	put_number(out, "circuits", verdict->n_circuits);
}

/* Subjects with one reason share a line. */
static void print_gaps(const struct ocs_verdict *verdict)
{
	for (size_t i = 0, run; i < verdict->n_gaps; i += run) {
		const struct ocs_gap *gap = &verdict->gaps[i];

		printf("  unchecked: %s", gap->subject.text);
		for (run = 1; i + run < verdict->n_gaps && !strcmp(gap[run].message, gap->message);
		     run++)
			if (run < SUBJECTS_SHOWN)
				printf(", %s", gap[run].subject.text);
		if (run > SUBJECTS_SHOWN)
			printf(" and %zu more", run - SUBJECTS_SHOWN);
		printf(": %s\n", gap->message);
	}
}

static void print_headline(const char *subject, const struct ocs_verdict *verdict)
{
	if (verdict->n_findings)
		printf("%s: %zu fault%s", subject, verdict->n_findings,
		       plural(verdict->n_findings));
	else
		printf("%s: ok", subject);
}

static int finish(struct call *call, struct ocs_verdict *verdict)
{
	int status = verdict->n_findings ? EXIT_FAULTS : EXIT_DONE;
	const char *separator = "";

	if (call->out.json) {
		end_record(&call->out);
	} else {
		for (size_t i = 0; i < verdict->n_findings; i++)
			printf("  %s: %s\n", verdict->findings[i].kind,
			       verdict->findings[i].message);
		printf("  evidence: %s", verdict->evidence ? "" : "none");
		for (unsigned int kind = 1; ocs_evidence_name(kind); kind <<= 1) {
			if (verdict->evidence & kind) {
				printf("%s%s", separator, ocs_evidence_name(kind));
				separator = ", ";
			}
		}
		putchar('\n');
		print_gaps(verdict);
	}
	ocs_verdict_release(verdict);
	return status;
}

static int slice_verify(struct call *call)
{
	struct output *out = &call->out;
	struct ocs_verdict verdict;
	unsigned int required;
	int err;

	err = read_required(call, &required);
	if (!err)
		err = ocs_slice_verify(call->client, call->options[OPT_POD], *call->args, required,
				       &verdict, &call->error);
	if (err)
		return err;
	if (out->json) {
		begin_record(out);
		put_verdict(out, &verdict);
		put_number(out, "links", verdict.n_links);
		put_maybe(out, "diameter", !verdict.n_findings, verdict.diameter);
		put_maybe(out, "hop_sum", !verdict.n_findings, verdict.hop_sum);
		return finish(call, &verdict);
	}
	print_headline(*call->args, &verdict);
	if (!verdict.n_findings)
		printf(": %u chip%s, %u link%s, %u circuit%s, diameter %u, %" PRIu64
		       " hops from rank 0 to all",
		       verdict.n_chips, plural(verdict.n_chips), verdict.n_links,
		       plural(verdict.n_links), verdict.n_circuits, plural(verdict.n_circuits),
		       verdict.diameter, verdict.hop_sum);
	putchar('\n');
	return finish(call, &verdict);
}

static int pod_audit(struct call *call)
{
	struct ocs_audit how = { .pod = call->options[OPT_POD],
				 .flags = call->flags,
				 .light_only = call->options[OPT_LIGHT_ONLY] };
	struct ocs_verdict verdict;
	uint64_t wait = 0;
	int err;

	err = read_required(call, &how.required) ?: time_option(call, OPT_WAIT, 0, MAX_WAIT, &wait);
	how.wait_ms = wait;
	err = err ?: ocs_pod_audit(call->client, &how, &verdict, &call->error);
	if (err)
		return err;
	if (call->out.json) {
		begin_record(&call->out);
		put_verdict(&call->out, &verdict);
		put_number(&call->out, "settings", verdict.n_settings);
		put_flag(&call->out, "dry_run", call->flags & OCS_DRY_RUN);
		return finish(call, &verdict);
	}
	if (call->flags & OCS_DRY_RUN)
		printf("dry run: would audit");
	else
		print_headline("audit", &verdict);
	printf("%s the cabling of %u chip%s, in %u setting%s\n", tense(call, ":", ""),
	       verdict.n_chips, plural(verdict.n_chips), verdict.n_settings,
	       plural(verdict.n_settings));
	return finish(call, &verdict);
}

const struct command check_commands[] = {
	{ "slice", "verify", "NAME", 1, 1, TAKES(OPT_REQUIRE), slice_verify,
	  .summary = "Read the hardware back and compare it with a slice",
	  .example = "slice verify train --require light,neighbours",
	  .details = "Exits 3 if it finds a fault. It moves no mirror." },
	{ "pod", "audit", "", 0, 0, TAKES(OPT_REQUIRE, OPT_LIGHT_ONLY, OPT_WAIT, OPT_DRY_RUN),
	  pod_audit, .summary = "Check the cabling of the free cubes",
	  .example = "pod audit --wait 1m",
	  .details =
		  "It holds the free cubes while it tries a few settings, and never touches a circuit\n"
		  "that is in use. Real hosts must send 'link report' in each setting; see --wait.\n"
		  "Exits 3 if it finds a fault." },
	{},
};
