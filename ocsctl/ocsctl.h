/* SPDX-License-Identifier: GPL-2.0-only */
/* What a command is, and what any command may use. */
#ifndef OCSCTL_H
#define OCSCTL_H

#include <errno.h>
#include <ocs/ocs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "output.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
#define PRINTF(n) __attribute__((format(printf, n, (n) + 1)))

enum exit_status {
	EXIT_DONE,
	EXIT_REFUSED,
	EXIT_USAGE,
	EXIT_FAULTS,
	EXIT_NO_ROOM,
};

/* options.c describes each. */
enum option_id {
	OPT_JSON,
	OPT_POD,
	OPT_HELP,
	OPT_VERSION,
	OPT_SHAPE,
	OPT_TWISTED,
	OPT_TYPE,
	OPT_LINKS,
	OPT_ON,
	OPT_TO,
	OPT_AVOID,
	OPT_SPARES,
	OPT_OWNER,
	OPT_ID,
	OPT_GRAPHS,
	OPT_ALLOW_DEGRADED,
	OPT_HEAL,
	OPT_TTL,
	OPT_STATE,
	OPT_SINCE,
	OPT_REQUIRE,
	OPT_LIGHT_ONLY,
	OPT_WAIT,
	OPT_REASON,
	OPT_SLICE,
	OPT_CUBES,
	OPT_SETTLE_MS,
	OPT_SKIP,
	OPT_COUNT,
	OPT_CABLES,
	OPT_CSV,
	OPT_PRUNE,
	OPT_APPLY,
	OPT_HOST,
	OPT_TOPOLOGY,
	OPT_SEED,
	OPT_STEPS,
	OPT_PRESET,
	OPT_FAILURES,
	OPT_SECONDS,
	OPT_CHIPS,
	OPT_FABRICS,
	OPT_PRINT_FABRICS,
	OPT_JOBS,
	OPT_BACKLOG,
	OPT_DURATION,
	OPT_GRAPH_SHARE,
	OPT_RESTART,
	OPT_FAULTS,
	OPT_SERVERS,
	OPT_AVAILABILITY,
	OPT_DAYS,
	OPT_POLICY,
	OPT_USABLE,
	OPT_DECISIONS,
	OPT_SVG,
	OPT_FORMAT,
	OPT_ROUTER,
	OPT_VCS,
	OPT_FOR,
	OPT_SUMMARY,
	OPT_FORCE,
	OPT_DRY_RUN,
	N_OPTIONS,
};

/* A list of options, which ends with N_OPTIONS. */
#define TAKES(...) ((const enum option_id[]){ __VA_ARGS__, N_OPTIONS })
#define GLOBAL_OPTIONS TAKES(OPT_JSON, OPT_POD, OPT_HELP, OPT_VERSION)

/**
 * struct call - one run of ocsctl
 * @options: the value of each option; empty for one that takes none, NULL if not given
 * @args: the words after the verb, then NULL
 * @n_args: how many
 * @unknown: the first long option that is none of ours, or is short for several, or NULL
 * @flags: the options that are an enum ocs_flag
 * @client: open unless the command is offline
 * @snapshot: from take(); freed at the end
 * @error: why a command failed
 * @rulings: the verdicts on its constraints, to go with @error
 * @out: standard output
 */
struct call {
	const char *options[N_OPTIONS];
	char **args;
	int n_args;
	const char *unknown;
	unsigned int flags;
	struct ocs_client *client;
	struct ocs_snapshot *snapshot;
	struct ocs_error error;
	struct ocs_rulings rulings;
	struct output out;
};

/**
 * struct meaning - what an option means to one command
 * @id: the option
 * @help: in place of its usual help; empty hides an option that is taken only to explain a refusal
 */
struct meaning {
	enum option_id id;
	const char *help;
};

#define MEANINGS(...) ((const struct meaning[]){ __VA_ARGS__, {} })

/**
 * struct kind - a choice for the first argument of a command; a table ends with an empty one
 * @name: the word
 * @args: the arguments that follow it
 * @help: what it does
 */
struct kind {
	const char *name;
	const char *args;
	const char *help;
};

/**
 * struct command - a verb of an object; a table of them ends with an empty one
 * @object: the first word
 * @verb: the second, or NULL if there is none
 * @args: its arguments, for the help; complete_value.c knows the placeholders
 * @min_args: the fewest
 * @max_args: the most
 * @options: TAKES() those beside the global ones, or NULL
 * @run: returns an enum exit_status, or a negative errno with a message in the call
 * @summary: one line
 * @example: a command line, without the name of the program
 * @details: more for its own help, as page.h describes, or NULL
 * @offline: it needs no client
 * @creates: its NAME is a new one
 * @meanings: MEANINGS() of those options whose usual help does not fit, or NULL
 * @kinds: what its KIND may be, or NULL
 */
struct command {
	const char *object;
	const char *verb;
	const char *args;
	int min_args;
	int max_args;
	const enum option_id *options;
	int (*run)(struct call *call);
	const char *summary;
	const char *example;
	const char *details;
	bool offline;
	bool creates;
	const struct meaning *meanings;
	const struct kind *kinds;
};

/* The tables, and main.c's list of them, which ends with NULL. */
extern const struct command check_commands[], chip_commands[], circuit_commands[],
	compare_commands[], defrag_commands[], draw_commands[], history_commands[],
	lease_commands[], link_commands[], monitor_commands[], plan_commands[], pod_commands[],
	pod_file_commands[], port_commands[], replay_commands[], resize_commands[],
	routes_commands[], sim_commands[], slice_adopt_commands[], slice_change_commands[],
	slice_commands[], slice_env_commands[], slice_link_commands[], switch_commands[],
	topo_commands[], usage_commands[];
extern const struct command *const command_tables[];

/* Evaluates to @err. */
#define fail(call, err, ...) (set_error(call, __VA_ARGS__), (err))

/* command.c */
/* In the order of the help, and then NULL. */
const struct command *const *all_commands(void);
/* Takes the object and the verb off the arguments, and before them the word "help". */
const struct command *find_command(struct call *call);
bool is_object(const char *word);
const struct kind *find_kind(const struct kind *kinds, const char *name);
struct ocs_text command_name(const struct command *command);
/* Whether it works on a pod. One that does not may still list --pod, to narrow what it does. */
bool needs_pod(const struct command *command);

#define ocs_for_each_command(it) \
	for (const struct command *const *next = all_commands(), *(it); ((it) = *next); next++)

/* misuse.c: the first always fails */
int no_command(struct call *call);
int check_args(struct call *call, const struct command *command);

/* options.c */
int parse_options(struct call *call, int argc, char **argv);
/* @command may be NULL. */
int check_options(struct call *call, const struct command *command);
const char *option_name(enum option_id id);
/* Its placeholder, or NULL if it takes no value. */
const char *option_value(enum option_id id);
/* @command may be NULL. */
const char *option_help(const struct command *command, enum option_id id);
bool is_listed(const enum option_id *list, enum option_id id);
/* Each leaves the value alone if the option is not given. */
int number_option(struct call *call, enum option_id id, uint32_t min, uint32_t max,
		  uint32_t *number);
int time_option(struct call *call, enum option_id id, uint32_t min_s, uint32_t max_s, uint64_t *ms);

/* help.c */
void print_help(const char *object, const struct command *command);
int print_manual(struct call *call, const char *format);

/* complete.c: @argv is the word at the cursor, then those before it but for the program's name */
int complete(struct call *call, int argc, char **argv);

/* call.c */
void set_error(struct call *call, const char *format, ...) PRINTF(2);
void add_error(struct call *call, const char *format, ...) PRINTF(2);
void make_printable(char *text);
int report_failure(struct call *call, int err);
/* Replace the call's snapshot. @query gets the pod from --pod. */
int take(struct call *call, struct ocs_query query);
/* Which switches a listing covers, by id: all, or with --pod those that the pod is cabled to. */
int choose_switches(struct call *call, bool *chosen);
/* Say that a change is made: a line, or a JSON object. @transaction may be NULL. */
int done(struct call *call, const struct ocs_transaction *transaction, const char *format, ...)
	PRINTF(3);
void put_transaction(struct output *out, const struct ocs_transaction *transaction);

/* port.c: returns @err */
int hint_at_force(struct call *call, int err);

/* slice.c */
/* For example "c0-c7, c9"; for the caller to free. */
char *members_text(const struct ocs_snapshot *snapshot, const struct ocs_member *members,
		   size_t count);
/* The slice of each chip, at cube * OCS_MAX_CUBE_CHIPS + chip; for the caller to free. */
const struct ocs_slice **chip_owners(const struct ocs_snapshot *pod);

/* slice_links.c */
void put_mac(struct call *call, const char *key, struct ocs_end end);

/* The verb for done(), which starts a dry run with "dry run: ". */
static inline const char *tense(const struct call *call, const char *did, const char *would)
{
	return call->flags & OCS_DRY_RUN ? would : did;
}

static inline const char *plural(size_t count)
{
	return count == 1 ? "" : "s";
}

#endif
