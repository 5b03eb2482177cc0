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

const struct command *next_command(const struct command *command)
{
	if (!command)
		return *tables;
	if (command[1].object)
		return command + 1;
	for (size_t i = 0; i + 1 < ARRAY_SIZE(tables); i++)
		for (const struct command *row = tables[i]; row->object; row++)
			if (row == command)
				return tables[i + 1];
	return NULL;
}

static bool is_object(const char *word)
{
	ocs_for_each_command(command)
		if (!strcmp(command->object, word))
			return true;
	return false;
}

/* Takes the object and the verb off the arguments. */
static const struct command *find_command(struct call *call)
{
	ocs_for_each_command(command) {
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

static int run(struct call *call)
{
	const struct command *command;
	int err;

	if (call->options[OPT_VERSION]) {
		puts("ocsctl " OCS_VERSION);
		return EXIT_DONE;
	}
	if (call->n_args && !strcmp(*call->args, "help")) {
		call->options[OPT_HELP] = "";
		call->args++;
		call->n_args--;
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
	int status;

	status = parse_options(&call, argc, argv);
	call.out.json = call.options[OPT_JSON];
	status = status ?: run(&call);
	if ((fflush(stdout) || ferror(stdout)) && status >= 0)
		status = fail(&call, -EIO, "cannot write the output: %s", strerror(errno));
	ocs_snapshot_free(call.snapshot);
	ocs_close(call.client);
	return status < 0 ? report_failure(&call, status) : status;
}
