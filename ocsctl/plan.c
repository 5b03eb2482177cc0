// SPDX-License-Identifier: GPL-2.0-only
/* Which site should run a job. */
#include <math.h>

#include "ocsctl.h"
#include "verdict.h"

static void put_money(struct output *out, const char *key, double money, const char *currency)
{
	char text[48];

	snprintf(text, sizeof(text), "%.2f %s", money, currency);
	put_figure(out, key, round(money * 100) / 100, text);
}

static void put_offer(struct output *out, const struct ocs_siting *siting,
		      const struct ocs_workload *workload, const struct ocs_offer *offer)
{
	char volume[sizeof(struct ocs_text) + sizeof("/month")];

	begin_record(out);
	if (out->json)
		put_text(out, "workload", workload->name);
	put_number(out, "rank", offer - workload->offers + 1);
	put_text(out, "site", offer->site->name);
	put_flag(out, "chosen", offer->chosen);
	put_text(out, "verdict", ocs_answer_name(offer->answer));
	put_figure(out, "round_trip", offer->round_trip, ocs_seconds_text(offer->round_trip).text);
	put_figure(out, "staging", offer->staging, ocs_seconds_text(offer->staging).text);
	put_money(out, "egress", offer->cost, siting->currency);
	put_money(out, "link_saves", offer->saving, siting->currency);
	snprintf(volume, sizeof(volume), "%s/month", ocs_size_text(offer->break_even).text);
	put_figure(out, "link_pays_from", round(offer->break_even), volume);
	out->json_only = true;
	put_text(out, "currency", *siting->currency ? siting->currency : NULL);
	put_json(out, "verdicts", verdicts_json(offer->verdicts, offer->n_verdicts));
	put_json(out, "workload_verdicts", verdicts_json(&workload->verdict, 1));
	end_record(out);
}

static void print_workload(struct output *out, const struct ocs_siting *siting,
			   const struct ocs_workload *workload)
{
	const struct ocs_offer *offers = workload->offers;

	printf("%s%s: %s", workload == siting->workloads ? "" : "\n", workload->name,
	       offers->chosen ? "run it at" : "no site is chosen");
	for (size_t i = 0; i < siting->n_sites && offers[i].chosen; i++)
		printf("%s %s", i ? "," : "", offers[i].site->name);
	putchar('\n');
	begin_list(out);
	for (size_t i = 0; i < siting->n_sites; i++)
		put_offer(out, siting, workload, &offers[i]);
	end_list(out, "");
	print_verdicts(stdout, "  ", &workload->verdict, 1);
	for (size_t i = 0; i < siting->n_sites; i++) {
		char lead[OCS_NAME_SIZE + 4];

		snprintf(lead, sizeof(lead), "  %s: ", offers[i].site->name);
		print_verdicts(stdout, lead, offers[i].verdicts, offers[i].n_verdicts);
	}
}

static int report(struct output *out, const struct ocs_siting *siting)
{
	int status = EXIT_DONE;

	if (out->json)
		begin_list(out);
	for (size_t i = 0; i < siting->n_workloads; i++) {
		const struct ocs_workload *workload = &siting->workloads[i];

		if (workload->verdict.answer != OCS_MET)
			status = EXIT_FAULTS;
		if (!out->json)
			print_workload(out, siting, workload);
		for (size_t j = 0; out->json && j < siting->n_sites; j++)
			put_offer(out, siting, workload, &workload->offers[j]);
	}
	if (out->json)
		end_list(out, "");
	return status;
}

static int plan(struct call *call)
{
	struct ocs_siting siting = {};
	struct ocs_file file;
	int err;

	err = ocs_file_read(*call->args, &file, &call->error);
	err = err ?: ocs_siting_parse(&file, &siting, &call->error);
	err = err ?: ocs_siting_load(&siting, &call->error);
	err = err ?: ocs_siting_rank(&siting, &call->error);
	err = err ?: report(&call->out, &siting);
	ocs_siting_release(&siting);
	ocs_file_release(&file);
	return err;
}

const struct command plan_commands[] = {
	{ "plan", NULL, "FILE", 1, 1, 0, plan, .summary = "Rank the sites that could run each job",
	  .example = "plan sites.yaml", .offline = true,
	  .details =
		  "FILE is YAML. Only format, name and shape are required; what depends on a missing\n"
		  "fact is unknown. The exit status is 3 unless every workload gets its sites.\n\n"
		  "  format: 1\n"
		  "  sites:\n"
		  "    - name: ashburn\n"
		  "      pod: ashburn.yaml             # from 'pod export', or a preset\n"
		  "      busy: c0-c99\n"
		  "      link: 10 Gb/s\n"
		  "      egress: 0.09 USD/GB\n"
		  "      private-egress: 0.02 USD/GB\n"
		  "      private-link: 1500 USD/month\n"
		  "      round-trips: {boston: 12 ms, london: 76 ms}\n"
		  "  workloads:\n"
		  "    - {name: train, shape: 8x8x16, twisted: true, data: 300 TB, pin: ashburn}\n"
		  "    - {name: chat, shape: 4x4x4, latency: 40 ms, users: [boston], sites: 1}" },
	{},
};
