// SPDX-License-Identifier: GPL-2.0-only
/* From a command line to a command. */
#include "ocsctl.h"

/* clang-format off */
/* An object stands in the help where it first appears here. */
const struct command *const command_tables[] = {
	slice_change_commands,
	resize_commands,
	lease_commands,
	slice_adopt_commands,
	slice_commands,
	slice_env_commands,
	draw_commands,
	slice_link_commands,
	chip_commands,
	pod_commands,
	pod_file_commands,
	check_commands,
	usage_commands,
	defrag_commands,
	switch_commands,
	port_commands,
	circuit_commands,
	link_commands,
	monitor_commands,
	history_commands,
	sim_commands,
	topo_commands,
	compare_commands,
	routes_commands,
	replay_commands,
	plan_commands,
	NULL,
};

/* clang-format on */

static int print_version(struct output *out)
{
	if (!out->json) {
		puts("ocsctl " OCS_VERSION);
		return EXIT_DONE;
	}
	begin_record(out);
	put_text(out, "version", OCS_VERSION);
	end_record(out);
	return EXIT_DONE;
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
	command = find_command(call);
	if (call->unknown)
		return check_options(call, command);
	if (call->options[OPT_VERSION])
		return print_version(&call->out);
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
