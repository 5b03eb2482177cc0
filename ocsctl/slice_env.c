// SPDX-License-Identifier: GPL-2.0-only
/* The environment variables of a slice, for a shell. */
#include "ocsctl.h"

static void print_export(const struct ocs_variable *variable)
{
	printf("export %s='", variable->name);
	for (const char *c = variable->value; *c; c++) {
		if (*c == '\'')
			fputs("'\\''", stdout);
		else
			putchar(*c);
	}
	puts("'");
}

static int slice_env(struct call *call)
{
	int err = take(call, (struct ocs_query){ .parts = OCS_PART_MEMBERS | OCS_PART_HOSTS,
						 .slice = *call->args });
	struct ocs_env env = {};

	if (!err)
		err = ocs_slice_env(call->snapshot, call->snapshot->slices, call->options[OPT_HOST],
				    call->options[OPT_TYPE], &env, &call->error);
	if (!err && call->out.json) {
		begin_record(&call->out);
		for (size_t i = 0; i < env.count; i++)
			put_text(&call->out, env.variables[i].name, env.variables[i].value);
		end_record(&call->out);
	} else if (!err) {
		for (size_t i = 0; i < env.count; i++)
			print_export(&env.variables[i]);
	}
	ocs_env_release(&env);
	return err;
}

const struct command slice_env_commands[] = {
	{ "slice", "env", "NAME", 1, 1, TAKES(OPT_HOST, OPT_TYPE), slice_env,
	  .summary = "Print the variables that TPU runtimes and JAX read",
	  .example = "slice env train --host c0/h3",
	  .details = "The lines are for 'eval' in sh. TPU_WORKER_HOSTNAMES is in rank order.\n"
		     "Without --host, it prints only the variables that all hosts share.",
	  .meanings = MEANINGS({ OPT_HOST, "add the variables of this host" },
			       { OPT_TYPE, "the generation of its chips, such as v5p" }) },
	{},
};
