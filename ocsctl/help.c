// SPDX-License-Identifier: GPL-2.0-only
#include "ocsctl.h"

static int print_words(const struct command *command)
{
	return printf("%s%s%s%s%s", command->object, command->verb ? " " : "", command->verb ?: "",
		      *command->args ? " " : "", command->args);
}

static void print_command(const struct command *command)
{
	printf("Usage: ocsctl ");
	print_words(command);
	printf("%s\n\n%s.\n", command->options ? " [OPTIONS]" : "", command->summary);
	if (command->details)
		printf("\n%s\n", command->details);
	printf("\nOptions:\n");
	print_options(command->options);
	print_options(TAKES(OPT_JSON, OPT_POD));
	printf("\nExample:\n  ocsctl %s\n", command->example);
}

static bool is_first_of_object(const struct command *command)
{
	ocs_for_each_command(other)
		if (!strcmp(other->object, command->object))
			return other == command;
	return false;
}

static void print_object(const char *object)
{
	ocs_for_each_command(command) {
		int width;

		if (strcmp(command->object, object))
			continue;
		width = printf("  ");
		width += print_words(command);
		printf("%*s%s\n", width < 32 ? 32 - width : 1, "", command->summary);
	}
}

void print_help(const char *object, const struct command *command)
{
	const char *example = NULL;

	if (command) {
		print_command(command);
		return;
	}
	printf("Usage: ocsctl [-j] [--pod NAME] %s VERB [ARGS]\n\n", object ?: "OBJECT");
	ocs_for_each_command(first) {
		if (!is_first_of_object(first) || (object && strcmp(first->object, object)))
			continue;
		print_object(first->object);
		putchar('\n');
		example = example ?: first->example;
	}
	printf("Options may stand anywhere:\n");
	print_options(GLOBAL_OPTIONS);
	printf("\nNames: cube c12, host c12/h3 or its own name, chip c12/3.0.1, port ocs7/13A.\n"
	       "Exit: 0 done, 1 refused or failed, 2 bad input, 3 faults found, 4 no room now.\n"
	       "\nExample:\n  ocsctl %s\n",
	       example ?: "");
}
