// SPDX-License-Identifier: GPL-2.0-only
/* Jobs and faults against a pod that need not exist. */
#include <inttypes.h>

#include "replay.h"

static void put_share(struct output *out, const char *key, double share)
{
	char text[24];

	snprintf(text, sizeof(text), "%.2f%%", 100 * share);
	put_figure(out, key, share, text);
}

static void put_seconds(struct output *out, const char *key, double seconds)
{
	put_figure(out, key, seconds, ocs_seconds_text(seconds).text);
}

static int save_chart(struct call *call, char *svg)
{
	const char *path = call->options[OPT_SVG];
	FILE *file = fopen(path, "we");
	bool done = file && fputs(svg, file) >= 0;

	done &= file && !fclose(file);
	free(svg);
	return done ? 0 : fail(call, -EIO, "cannot write %.300s: %s", path, strerror(errno));
}

static void print_pod_and_faults(const struct ocs_scenario *scenario)
{
	const struct ocs_pod *pod = &scenario->snapshot->pod;
	const struct ocs_outages *trace = scenario->outages;
	uint32_t hosts = pod->n_cubes * ocs_hosts_a_cube(pod);

	printf("pod     %s: %u chips, %u hosts, %u cube%s\nfaults  ", pod->name,
	       pod->n_cubes * ocs_chips_a_cube(pod), hosts, pod->n_cubes, plural(pod->n_cubes));
	if (trace)
		printf("%zu in %s", trace->n_faults, ocs_seconds_text(trace->length).text);
	if (trace && !trace->on_hosts)
		printf(" on %u servers, %s the hosts at random", scenario->n_servers,
		       hosts > scenario->n_servers ? "repeated over" : "laid on");
	if (!trace && scenario->availability > 0)
		printf("at random; a host is up %g%% of the time", 100 * scenario->availability);
	printf("%s\n", trace || scenario->availability > 0 ? "" : "none");
}

static void print_jobs(const struct ocs_scenario *scenario, uint64_t too_large)
{
	const struct ocs_jobs *jobs = scenario->jobs;

	if (jobs->is_mix)
		printf("jobs    a mix of %zu kind%s, %u always waiting, lasting %s on average",
		       jobs->count, plural(jobs->count), scenario->backlog,
		       ocs_seconds_text(scenario->duration).text);
	else
		printf("jobs    a trace of %zu, arriving over %s", jobs->count,
		       ocs_seconds_text(jobs->jobs[jobs->count - 1].arrival).text);
	printf("\n        %g%% accept a graph; an interruption costs %s\n",
	       100 * scenario->graph_share, ocs_seconds_text(scenario->restart).text);
	if (too_large)
		printf("        left out: %" PRIu64 " that the pod could never hold\n", too_large);
	if (jobs->n_ignored)
		printf("        left out: %zu that never ran or had no accelerator\n",
		       jobs->n_ignored);
}

static void put_shares(struct output *out, const struct ocs_tally *tally)
{
	for (int use = 0; use < OCS_USES; use++)
		put_share(out, ocs_use_name(use), tally->shares[use]);
	put_number(out, "finished", tally->finished);
	put_number(out, "dropped", tally->dropped);
	put_seconds(out, "elapsed", tally->elapsed);
}

static void put_costs(struct output *out, const struct ocs_tally *tally)
{
	put_seconds(out, "mean_wait", tally->mean_wait);
	put_seconds(out, "p95_wait", tally->p95_wait);
	put_seconds(out, "max_wait", tally->max_wait);
	put_number(out, "faults", tally->faults);
	put_number(out, "interruptions", tally->interruptions);
	put_number(out, "swaps", tally->swaps);
	put_number(out, "mirror_moves", tally->mirror_moves);
}

/* One table would be too wide for people, so they get two. */
static void put_tallies(struct output *out, const struct ocs_jobs *jobs,
			const struct ocs_tally *tallies, size_t count)
{
	for (int table = 0; table < (out->json ? 1 : 2); table++) {
		if (!out->json)
			putchar('\n');
		begin_list(out);
		for (const struct ocs_tally *tally = tallies; tally < tallies + count; tally++) {
			begin_record(out);
			put_text(out, "policy", ocs_policy_name(tally->policy));
			if (!table)
				put_shares(out, tally);
			if (table || out->json)
				put_costs(out, tally);
			out->json_only = true;
			put_number(out, "too_large", tally->too_large);
			put_number(out, "ignored", jobs->n_ignored);
			end_record(out);
		}
		end_list(out, "");
	}
}

static int compare_policies(struct call *call, const struct replay *replay)
{
	const struct ocs_scenario *scenario = &replay->scenario;
	struct ocs_tally tallies[OCS_POLICIES] = {};
	size_t count = 0;
	int err = 0;
	char *svg;

	for (int policy = 0; policy < OCS_POLICIES && !err; policy++)
		if (replay->policies & 1U << policy)
			err = ocs_replay(scenario, policy, &tallies[count++], &call->error);
	if (!err && call->options[OPT_SVG])
		err = ocs_tally_chart(&call->snapshot->pod, tallies, count, &svg, &call->error)
			      ?: save_chart(call, svg);
	if (err)
		return err;
	if (!call->out.json) {
		print_pod_and_faults(scenario);
		print_jobs(scenario, tallies->too_large);
	}
	put_tallies(&call->out, &replay->jobs, tallies, count);
	return EXIT_DONE;
}

static int show_usable(struct call *call, const struct replay *replay)
{
	struct ocs_usable rows[OCS_MAX_SIZES] = { { .chips = replay->jobs.jobs->chips } };
	const struct ocs_pod *pod = &call->snapshot->pod;
	size_t count = call->options[OPT_SHAPE] ? 1 : ocs_usable_sizes(pod, rows);
	struct output *out = &call->out;
	int err = 0;
	char *svg;

	for (size_t i = 0; i < count && !err; i++)
		err = ocs_replay_usable(&replay->scenario, &rows[i], &call->error);
	if (!err && call->options[OPT_SVG])
		err = ocs_usable_chart(pod, rows, count, &svg, &call->error)
			      ?: save_chart(call, svg);
	if (err)
		return err;
	if (!out->json) {
		print_pod_and_faults(&replay->scenario);
		printf("\nThe share of the chips that slices of one size can use, over %s:\n",
		       ocs_seconds_text(replay->scenario.horizon).text);
	}
	begin_list(out);
	for (size_t i = 0; i < count; i++) {
		begin_record(out);
		put_number(out, "chips", rows[i].chips);
		for (int policy = 0; policy < OCS_POLICIES; policy++)
			put_share(out, ocs_policy_name(policy), rows[i].shares[policy]);
		end_record(out);
	}
	end_list(out, "");
	return EXIT_DONE;
}

static void write_command(FILE *out, const struct ocs_pod *pod, const struct ocs_decision *decision)
{
	static const char *const verbs[] = {
		[OCS_ACTION_CREATE] = "slice create", [OCS_ACTION_SWAP] = "slice swap",
		[OCS_ACTION_DELETE] = "slice delete", [OCS_ACTION_FAIL] = "chip fail",
		[OCS_ACTION_REPAIR] = "chip repair",
	};
	const struct ocs_slice *slice = decision->slice;

	fputs(verbs[decision->action], out);
	if (decision->job)
		fprintf(out, " job%" PRIu64, decision->job);
	else
		fprintf(out, " c%u/h%u", decision->host / ocs_hosts_a_cube(pod),
			decision->host % ocs_hosts_a_cube(pod));
	if (decision->action == OCS_ACTION_CREATE && slice->topology == OCS_TOPOLOGY_GRAPH)
		fprintf(out, " --chips %u --topology graph", slice->n_chips);
	else if (decision->action == OCS_ACTION_CREATE)
		fprintf(out, " --shape %s%s", ocs_shape_text(slice->shape).text,
			slice->topology == OCS_TOPOLOGY_TWISTED ? " --twisted" : "");
}

struct listing {
	struct call *call;
	enum ocs_policy policy;
};

static void put_decision(void *data, const struct ocs_decision *decision)
{
	const struct ocs_slice *slice = decision->slice;
	const struct listing *listing = data;
	struct call *call = listing->call;
	char command[160], time[32], *on;
	FILE *text = must(fmemopen(command, sizeof(command), "w"));

	write_command(text, &call->snapshot->pod, decision);
	on = slice ? members_text(call->snapshot, slice->members, slice->n_members) : NULL;
	if (slice && listing->policy == OCS_POLICY_STATIC && slice->topology != OCS_TOPOLOGY_MESH)
		fprintf(text, " --on %s", on);
	fclose(text);
	snprintf(time, sizeof(time), "%.0f", decision->time);
	begin_record(&call->out);
	put_figure(&call->out, "time", decision->time, time);
	put_number(&call->out, "mirror_moves", decision->mirror_moves);
	put_text(&call->out, "command", command);
	put_text(&call->out, "on", on);
	end_record(&call->out);
	free(on);
}

static int list_decisions(struct call *call, struct replay *replay)
{
	struct listing listing = { call, __builtin_ctz(replay->policies) };
	struct ocs_tally tally;
	int err;

	/* A first run finds what is wrong before half of a list is out. */
	err = ocs_replay(&replay->scenario, listing.policy, &tally, &call->error);
	if (err)
		return err;
	replay->scenario.watch = put_decision;
	replay->scenario.data = &listing;
	begin_list(&call->out);
	err = ocs_replay(&replay->scenario, listing.policy, &tally, &call->error);
	end_list(&call->out, "no decisions");
	return err;
}

static int run_replay(struct call *call)
{
	struct replay replay = {};
	int err = read_replay(call, &replay);

	if (!err && call->options[OPT_USABLE])
		err = show_usable(call, &replay);
	else if (!err && call->options[OPT_DECISIONS])
		err = list_decisions(call, &replay);
	else if (!err)
		err = compare_policies(call, &replay);
	ocs_jobs_release(&replay.jobs);
	ocs_outages_release(&replay.outages);
	return err;
}

const struct command replay_commands[] = {
	{ "replay", NULL, "PRESET|FILE", 1, 1,
	  TAKES(OPT_CUBES, OPT_SHAPE, OPT_COUNT, OPT_SEED, OPT_JOBS, OPT_BACKLOG, OPT_DURATION,
		OPT_GRAPH_SHARE, OPT_RESTART, OPT_FAULTS, OPT_SERVERS, OPT_AVAILABILITY, OPT_DAYS,
		OPT_POLICY, OPT_USABLE, OPT_DECISIONS, OPT_SVG),
	  run_replay, .summary = "Run jobs and faults against a model of a pod",
	  .example = "replay ironwood --availability 99% --svg chart.svg", .offline = true,
	  .details = "The pod is a preset, or a file from 'pod export'. Three policies are\n"
		     "compared: static wiring, swapping whole cubes, and graph slices that can\n"
		     "use damaged cubes.\n\n"
		     "The jobs are the published mix of TPU v4 shapes, unless --shape or --jobs\n"
		     "is given. The file of --jobs is one of these:\n"
		     "  a trace  CSV with arrival (sec), duration (sec), and shape or size\n"
		     "  a mix    CSV with shape and probability\n"
		     "  a log    from sacct -PX -o JobID,Submit,Elapsed,AllocTRES\n"
		     "A trace runs to its end, and a mix for a year or the length of the fault\n"
		     "trace, unless --days or --count says otherwise.",
	  .meanings = MEANINGS({ OPT_CUBES, "give the preset this many cubes" },
			       { OPT_SHAPE, "make every job this shape" },
			       { OPT_COUNT, "stop after this many jobs have ended" },
			       { OPT_SEED, "the same seed gives the same jobs and faults (0)" }) },
	{},
};
