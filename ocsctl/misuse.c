// SPDX-License-Identifier: GPL-2.0-only
/* Saying what is wrong with the words of a command line. */
#include "ocsctl.h"
#include "suggest.h"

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

int no_command(struct call *call)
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

int check_args(struct call *call, const struct command *command)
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
