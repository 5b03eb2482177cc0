// SPDX-License-Identifier: GPL-2.0-only
/* From a command line to a command. */
#include "ocsctl.h"
#include "suggest.h"

/* clang-format off */
static const struct command *const tables[] = {
	slice_change_commands,
	resize_commands,
	lease_commands,
	slice_adopt_commands,
	slice_commands,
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

bool needs_pod(const struct command *command)
{
	static const char *const hardware[] = { "switch", "port", "circuit", "sim" };

	for (size_t i = 0; i < ARRAY_SIZE(hardware); i++)
		if (!strcmp(command->object, hardware[i]))
			return false;
	return !command->offline && !is_listed(command->options, OPT_POD);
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

static const char *nearest_object(const char *word)
{
	struct guess guess = { .typed = word };

	ocs_for_each_command(command)
		consider(&guess, command->object);
	return best_guess(&guess);
}

static const char *nearest_verb(const char *object, const char *word)
{
	struct guess guess = { .typed = word };

	ocs_for_each_command(command)
		if (command->verb && !strcmp(command->object, object))
			consider(&guess, command->verb);
	return best_guess(&guess);
}

static int no_object(struct call *call)
{
	const char *first = call->args[0], *second = call->args[1];
	const char *object = second ? nearest_object(second) : NULL;
	const char *verb = object ? nearest_verb(object, first) : NULL;

	set_error(call, "no object '%.40s'; ", first);
	if (verb)
		add_error(call, "did you mean '%s %s'?", object, verb);
	else if (nearest_object(first))
		add_error(call, "did you mean '%s'?", nearest_object(first));
	else
		add_error(call, "see 'ocsctl --help'");
	return -EINVAL;
}

static int no_command(struct call *call)
{
	const char *object = call->args[0], *verb, *separator = "\n  there are ";

	if (!object)
		return fail(call, -EINVAL, "say what to do; see 'ocsctl --help'");
	if (!is_object(object))
		return no_object(call);
	verb = call->args[1];
	if (verb)
		set_error(call, "%s has no verb '%.40s'", object, verb);
	else
		set_error(call, "%s needs a verb", object);
	if (verb && nearest_verb(object, verb)) {
		add_error(call, "; did you mean '%s'?", nearest_verb(object, verb));
		return -EINVAL;
	}
	ocs_for_each_command(command) {
		if (strcmp(command->object, object))
			continue;
		add_error(call, "%s%s", separator, command->verb);
		separator = ", ";
	}
	return -EINVAL;
}

static int check_kind(struct call *call, const struct command *command)
{
	const struct kind *kind = find_kind(command->kinds, *call->args);
	struct guess guess = { .typed = *call->args };
	int n_args = 2;

	for (const char *c = kind ? kind->args : ""; *c; c++)
		n_args += *c == ' ';
	if (kind && call->n_args != n_args)
		return fail(call, -EINVAL, "write '%s %s %s'", command_name(command).text,
			    kind->name, kind->args);
	if (kind)
		return 0;
	set_error(call, "no %s '%.40s'", command->verb, *call->args);
	for (kind = command->kinds; kind->name; kind++)
		consider(&guess, kind->name);
	if (best_guess(&guess))
		add_error(call, "; did you mean '%s'?", best_guess(&guess));
	for (kind = command->kinds; kind->name && !best_guess(&guess); kind++)
		add_error(call, "%s%s", kind == command->kinds ? "\n  there are " : ", ",
			  kind->name);
	return -EINVAL;
}

static int check_args(struct call *call, const struct command *command)
{
	const char *pod = call->options[OPT_POD], *missing = command->args;

	if (command->kinds && call->n_args)
		return check_kind(call, command);
	if (pod && call->n_args == 1 && !strcmp(command->object, "pod") &&
	    strstr(command->args, "NAME") && strcmp(pod, *call->args))
		return fail(call, -EINVAL, "the pod is named as both '%.80s' and '%.80s'",
			    *call->args, pod);
	if (call->n_args > command->max_args) {
		set_error(call, "'%.40s' is one argument too many", call->args[command->max_args]);
	} else if (call->n_args < command->min_args) {
		for (int i = 0; i < call->n_args; i++)
			missing += strcspn(missing, " ") + 1;
		set_error(call, "%.*s is missing", (int)strcspn(missing, ", "), missing);
	} else {
		return 0;
	}
	add_error(call, "\n  for example: ocsctl %s", command->example);
	return -EINVAL;
}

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
