// SPDX-License-Identifier: GPL-2.0-only
/* From a command line to a command. */
#include "ocsctl.h"

/* clang-format off */
static const struct command *const tables[] = {
	slice_change_commands,
	resize_commands,
	lease_commands,
	slice_commands,
	chip_commands,
	pod_commands,
	pod_file_commands,
	defrag_commands,
	check_commands,
	usage_commands,
	switch_commands,
	port_commands,
	circuit_commands,
	link_commands,
	sim_commands,
	monitor_commands,
	history_commands,
	topo_commands,
	compare_commands,
	replay_commands,
	routes_commands,
	plan_commands,
	slice_adopt_commands,
	slice_link_commands,
};

/* clang-format on */

/* Within an object: what looks, what makes, the rest as in the tables, and what removes. */
static size_t rank_of_verb(const char *verb)
{
	static const char *const order[] = { "list", "show", "create", "load",
					     "add",  "",     "delete", "destroy" };
	size_t rest = 0;

	for (size_t i = 0; i < ARRAY_SIZE(order); i++) {
		if (verb && !strcmp(verb, order[i]))
			return i;
		rest = *order[i] ? rest : i;
	}
	return rest;
}

/* In the order of the tables, which needs no sorting. Start with both indices at 0. */
static const struct command *next_row(size_t *table, size_t *row)
{
	for (; *table < ARRAY_SIZE(tables); ++*table, *row = 0)
		if (tables[*table][*row].object)
			return &tables[*table][(*row)++];
	return NULL;
}

#define ocs_for_each_row(it) for (size_t table = 0, index = 0; ((it) = next_row(&table, &index));)

const struct command *const *all_commands(void)
{
	static const struct command **list;
	const struct command *row;
	size_t count = 0;

	if (list)
		return list;
	ocs_for_each_row(row)
		count++;
	list = must(calloc(count + 1, sizeof(void *)));
	count = 0;
	ocs_for_each_row(row) {
		size_t at = count;

		for (size_t i = count; i--;) {
			if (strcmp(list[i]->object, row->object))
				continue;
			at = i + (rank_of_verb(list[i]->verb) <= rank_of_verb(row->verb));
			if (at > i)
				break;
		}
		memmove(list + at + 1, list + at, (count++ - at) * sizeof(void *));
		list[at] = row;
	}
	return list;
}

static bool is_object(const char *word)
{
	ocs_for_each_command(command)
		if (!strcmp(command->object, word))
			return true;
	return false;
}

struct ocs_text command_name(const struct command *command)
{
	struct ocs_text name;

	snprintf(name.text, sizeof(name.text), "%s%s%s", command->object, command->verb ? " " : "",
		 command->verb ?: "");
	return name;
}

const struct kind *find_kind(const struct kind *kinds, const char *name)
{
	for (; kinds->name; kinds++)
		if (!strcmp(kinds->name, name))
			return kinds;
	return NULL;
}

const struct command *find_command(struct call *call)
{
	const struct command *command;

	if (call->n_args && !strcmp(*call->args, "help")) {
		call->options[OPT_HELP] = "";
		call->args++;
		call->n_args--;
	}
	ocs_for_each_row(command) {
		int words = command->verb ? 2 : 1;

		if (call->n_args < words || strcmp(command->object, call->args[0]) ||
		    (command->verb && strcmp(command->verb, call->args[1])))
			continue;
		call->args += words;
		call->n_args -= words;
		return command;
	}
	return NULL;
}

static int no_command(struct call *call)
{
	const char *object = call->args[0], *separator = ": ";

	if (!object)
		return fail(call, -EINVAL, "say what to do; see 'ocsctl --help'");
	if (!is_object(object))
		return fail(call, -EINVAL, "no object '%.40s'; see 'ocsctl --help'", object);
	if (call->args[1])
		set_error(call, "%s has no verb '%.40s', only", object, call->args[1]);
	else
		set_error(call, "%s needs a verb", object);
	ocs_for_each_command(command) {
		if (strcmp(command->object, object))
			continue;
		add_error(call, "%s%s", separator, command->verb);
		separator = ", ";
	}
	return -EINVAL;
}

static int check_args(struct call *call, const struct command *command)
{
	if (call->n_args >= command->min_args && call->n_args <= command->max_args)
		return 0;
	if (call->n_args < command->min_args)
		set_error(call, "an argument is missing");
	else
		set_error(call, "'%.40s' is one argument too many", call->args[command->max_args]);
	add_error(call, "\n  for example: ocsctl %s", command->example);
	return -EINVAL;
}

static int run(struct call *call, int argc, char **argv)
{
	const struct command *command;
	int err;

	/* These two are for ocsctl.bash and for the build, so the help leaves them out. */
	if (argc > 2 && !strcmp(argv[1], "--complete"))
		return complete(call, argc - 2, argv + 2);
	if (argc == 3 && !strcmp(argv[1], "--manual"))
		return print_manual(call, argv[2]);

	err = parse_options(call, argc, argv);
	call->out.json = call->options[OPT_JSON];
	if (err)
		return err;
	if (call->options[OPT_VERSION]) {
		puts("ocsctl " OCS_VERSION);
		return EXIT_DONE;
	}
	command = find_command(call);
	if (call->options[OPT_HELP] &&
	    (command || !call->n_args || (call->n_args == 1 && is_object(*call->args)))) {
		print_help(*call->args, command);
		return EXIT_DONE;
	}
	if (!command)
		return no_command(call);

	err = check_options(call, command) ?: check_args(call, command);
	if (!err && !command->offline)
		err = ocs_open(&call->client, &call->error);
	return err ?: command->run(call);
}

int main(int argc, char **argv)
{
	struct call call = {};
	int status = run(&call, argc, argv);

	if ((fflush(stdout) || ferror(stdout)) && status >= 0)
		status = fail(&call, -EIO, "cannot write the output: %s", strerror(errno));
	ocs_snapshot_free(call.snapshot);
	ocs_close(call.client);
	return status < 0 ? report_failure(&call, status) : status;
}
