// SPDX-License-Identifier: GPL-2.0-only
/* Every option, once: for parsing and for the help. */
#include <getopt.h>

#include "ocsctl.h"
#include "suggest.h"

#define FIRST_ID 256

static const struct {
	const char *name;
	const char *value;
	const char *help;
	unsigned int flag;
} options[N_OPTIONS] = {
	[OPT_JSON] = { "json", NULL, "print JSON (also -j)", 0 },
	[OPT_POD] = { "pod", "NAME", "the pod, where there are several", 0 },
	[OPT_HELP] = { "help", NULL, "explain a command (also -h)", 0 },
	[OPT_VERSION] = { "version", NULL, "print the version (also -V)", 0 },
	[OPT_SHAPE] = { "shape", "XxYxZ", "the sides in chips, like 4x4x8, in any order", 0 },
	[OPT_TWISTED] = { "twisted", NULL, "twist a torus of k x k x 2k, k x 2k x 2k or k x 2k",
			  0 },
	[OPT_TYPE] = { "type", "TYPE", "a TPU type like v5p-1024, which counts cores", 0 },
	[OPT_LINKS] = { "links", "FILE", "wire these links, a line for each", 0 },
	[OPT_ON] = { "on", "WHAT,...", "use only these cubes or hosts, in this order", 0 },
	[OPT_TO] = { "to", "WHAT,...", "take the replacements from these", 0 },
	[OPT_AVOID] = { "avoid", "WHAT,...", "keep off these cubes, hosts or chips", 0 },
	[OPT_SPARES] = { "spares", "N", "leave this many whole healthy cubes free for swaps", 0 },
	[OPT_OWNER] = { "owner", "LABEL", "refuse unless the slice has this owner", 0 },
	[OPT_ID] = { "id", "N", "refuse unless the slice has this id", 0 },
	[OPT_GRAPHS] = { "graphs", NULL, "also adopt what is no torus, as a graph", 0 },
	[OPT_ALLOW_DEGRADED] = { "allow-degraded", NULL, "accept a slice that lacks some links",
				 OCS_ALLOW_DEGRADED },
	[OPT_HEAL] = { "heal", "auto|off", "have ocsd swap out members that fail (off)", 0 },
	[OPT_TTL] = { "ttl", "TIME", "have ocsd delete it after this time, unless renewed", 0 },
	[OPT_STATE] = { "state", "FILE", "read this state file (the one that ocsd last used)", 0 },
	[OPT_SINCE] = { "since", "TIME", "look this far back (7d)", 0 },
	[OPT_REQUIRE] = { "require", "EVIDENCE,...",
			  "exit 3 without evidence from these: circuits, light, neighbours", 0 },
	[OPT_LIGHT_ONLY] = { "light-only", NULL, "hosts report light, not whom they hear", 0 },
	[OPT_WAIT] = { "wait", "TIME", "wait this long for reports in each setting (0)", 0 },
	[OPT_REASON] = { "reason", "TEXT", "why, as 'chip list' will show it", 0 },
	[OPT_SLICE] = { "slice", "SLICE", "only what belongs to this slice", 0 },
	[OPT_CUBES] = { "cubes", "N", "this many cubes", 0 },
	[OPT_SETTLE_MS] = { "settle-ms", "MS", "how long a switch takes over a batch (10)", 0 },
	[OPT_SKIP] = { "skip", "N", "with half or late, let this many batches pass first (0)", 0 },
	[OPT_COUNT] = { "count", "N", "stop after this many", 0 },
	[OPT_CABLES] = { "cables", "FILE", "take the cabling from this CSV file", 0 },
	[OPT_CSV] = { "csv", NULL, "print only the cabling, as CSV", 0 },
	[OPT_PRUNE] = { "prune", NULL, "retire what the file leaves out", OCS_PRUNE },
	[OPT_APPLY] = { "apply", NULL, "carry the plan out", 0 },
	[OPT_HOST] = { "host", "HOST", "only this host", 0 },
	[OPT_TOPOLOGY] = { "topology", "graph", "wire the chips for all-to-all throughput", 0 },
	[OPT_SEED] = { "seed", "S", "the same seed gives the same result (0)", 0 },
	[OPT_STEPS] = { "steps", "N",
			"search this long, at about 1 ms of CPU a step (one for each chip, up to 100)",
			0 },
	[OPT_PRESET] = { "preset", "PRESET",
			 "the kind of cube and cabling, as in 'sim create' (ironwood)", 0 },
	[OPT_FAILURES] = { "failures", NULL, "also with failed links, hosts and switches", 0 },
	[OPT_SECONDS] = { "seconds", "TIME", "spend up to this long on each throughput", 0 },
	[OPT_CHIPS] = { "chips", "N", "this many chips", 0 },
	[OPT_FABRICS] = { "fabrics", "FILE", "take the fabrics from this file", 0 },
	[OPT_PRINT_FABRICS] = { "print-fabrics", NULL, "print the built-in fabrics, to edit", 0 },
	[OPT_JOBS] = { "jobs", "FILE", "a job trace, a shape mix, or the output of sacct -P", 0 },
	[OPT_BACKLOG] = { "backlog", "N", "the jobs of a mix that are always waiting (20)", 0 },
	[OPT_DURATION] = { "duration", "TIME", "how long the jobs of a mix last on average (4h)",
			   0 },
	[OPT_GRAPH_SHARE] = { "graph-share", "PCT", "the share of jobs that accept a graph (50%)",
			      0 },
	[OPT_RESTART] = { "restart", "TIME", "what an interruption costs a job (10m)", 0 },
	[OPT_FAULTS] = { "faults", "FILE", "a fault trace, as JSON", 0 },
	[OPT_SERVERS] = { "servers", "N", "how many servers that trace watched", 0 },
	[OPT_AVAILABILITY] = { "availability", "PCT",
			       "fail hosts at random, so that each is up this much", 0 },
	[OPT_DAYS] = { "days", "N", "stop after this many days", 0 },
	[OPT_POLICY] = { "policy", "POLICY", "run only one of static, swap and graph", 0 },
	[OPT_USABLE] = { "usable", NULL, "show what faults leave to slices of each size", 0 },
	[OPT_DECISIONS] = { "decisions", NULL, "list each step as an ocsctl command", 0 },
	[OPT_SVG] = { "svg", "FILE", "also write a chart", 0 },
	[OPT_FORMAT] = { "format", "text|svg|dot", "what to draw in (text)", 0 },
	[OPT_ROUTER] = { "router", "ROUTER",
			 "dimension, balanced or spraypoint (dimension for a torus or a mesh, else balanced)",
			 0 },
	[OPT_VCS] = { "vcs", "N", "use at most this many virtual channels", 0 },
	[OPT_FOR] = { "for", "all|WHAT,...", "print the tables of these chips, hosts or cubes", 0 },
	[OPT_SUMMARY] = { "summary", NULL, "print only the figures", 0 },
	[OPT_FORCE] = { "force", NULL, "do it even if that harms a slice", OCS_FORCE },
	[OPT_DRY_RUN] = { "dry-run", NULL, "check and say what would happen; change nothing",
			  OCS_DRY_RUN },
};

static int take_option(struct call *call, int id)
{
	if (call->options[id] && optarg && strcmp(call->options[id], optarg))
		return fail(call, -EINVAL, "--%s is given twice", options[id].name);
	call->options[id] = optarg ?: "";
	call->flags |= options[id].flag;
	return 0;
}

/* Reads to the end even after an error, so that -j counts wherever it stands. */
int parse_options(struct call *call, int argc, char **argv)
{
	struct option table[N_OPTIONS + 1] = {};
	int code, err = 0;

	for (int id = 0; id < N_OPTIONS; id++)
		table[id] = (struct option){ options[id].name, !!options[id].value, NULL,
					     FIRST_ID + id };
	/* The words are gathered at the front of argv, behind the point that getopt has reached. */
	call->args = argv;
	while ((code = getopt_long(argc, argv, "-:jhV", table, NULL)) != -1) {
		if (code == 1)
			call->args[call->n_args++] = optarg;
		else if (code == 'j')
			call->options[OPT_JSON] = "";
		else if (code == 'h' || code == 'V')
			call->options[code == 'h' ? OPT_HELP : OPT_VERSION] = "";
		else if (code >= FIRST_ID)
			err = take_option(call, code - FIRST_ID) ?: err;
		else if (code == ':')
			err = fail(call, -EINVAL, "%.40s needs a value", argv[optind - 1]);
		else if (optopt >= FIRST_ID)
			err = fail(call, -EINVAL, "--%s takes no value",
				   options[optopt - FIRST_ID].name);
		else if (optopt)
			err = fail(call, -EINVAL, "no option -%c; see 'ocsctl --help'", optopt);
		else
			call->unknown = call->unknown ?: argv[optind - 1];
	}
	while (optind < argc)
		call->args[call->n_args++] = argv[optind++];
	call->args[call->n_args] = NULL;
	return err;
}

bool is_listed(const enum option_id *list, enum option_id id)
{
	for (; list && *list != N_OPTIONS; list++)
		if (*list == id)
			return true;
	return false;
}

static void consider_options(struct guess *guess, const enum option_id *list)
{
	for (; list && *list != N_OPTIONS; list++)
		consider(guess, options[*list].name);
}

/* Ends the message about the option @name. */
static int point_to_options(struct call *call, const struct command *command, const char *name)
{
	struct guess guess = { .typed = name };

	consider_options(&guess, GLOBAL_OPTIONS);
	consider_options(&guess, command ? command->options : NULL);
	for (int id = 0; !command && id < N_OPTIONS; id++)
		consider(&guess, options[id].name);
	if (best_guess(&guess))
		add_error(call, "; did you mean --%s?", best_guess(&guess));
	else if (command)
		add_error(call, "; see 'ocsctl %s --help'", command_name(command).text);
	else
		add_error(call, "; see 'ocsctl --help'");
	return -EINVAL;
}

int check_options(struct call *call, const struct command *command)
{
	if (call->unknown) {
		set_error(call, "no option %.40s", call->unknown);
		return point_to_options(call, command, call->unknown + strlen("--"));
	}
	for (int id = 0; command && id < N_OPTIONS; id++) {
		if (!call->options[id] || is_listed(command->options, id) ||
		    is_listed(GLOBAL_OPTIONS, id))
			continue;
		set_error(call, "%s does not take --%s", command_name(command).text,
			  options[id].name);
		return point_to_options(call, command, options[id].name);
	}
	return 0;
}

const char *option_name(enum option_id id)
{
	return options[id].name;
}

const char *option_value(enum option_id id)
{
	return options[id].value;
}

const char *option_help(const struct command *command, enum option_id id)
{
	for (const struct meaning *own = command ? command->meanings : NULL; own && own->help;
	     own++)
		if (own->id == id)
			return own->help;
	return options[id].help;
}

int number_option(struct call *call, enum option_id id, uint32_t min, uint32_t max,
		  uint32_t *number)
{
	const char *text = call->options[id];

	if (text && (!ocs_scan_number(&text, max, number) || *text || *number < min))
		return fail(call, -EINVAL, "--%s takes a whole number from %u to %u, not '%.40s'",
			    options[id].name, min, max, call->options[id]);
	return 0;
}

int time_option(struct call *call, enum option_id id, uint32_t min_s, uint32_t max_s, uint64_t *ms)
{
	const char *text = call->options[id];
	struct ocs_error why;

	if (!text)
		return 0;
	if (ocs_parse_duration(text, ms, &why))
		return fail(call, -EINVAL, "--%s: %s", options[id].name, why.message);
	if (*ms < min_s * UINT64_C(1000))
		return fail(call, -EINVAL, "--%s is at least %us, not '%.40s'", options[id].name,
			    min_s, text);
	if (*ms > max_s * UINT64_C(1000))
		return fail(call, -EINVAL, "--%s is at most %us, not '%.40s'", options[id].name,
			    max_s, text);
	return 0;
}
