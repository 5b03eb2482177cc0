// SPDX-License-Identifier: GPL-2.0-only
/*
 * What belongs at the cursor, for ocsctl.bash. The output is a candidate a line, and then a line
 * that says how to use them: "files", "unfinished" or "words".
 */
#include "complete.h"

/* Stands in for the word at the cursor, and is known by its address. */
static char cursor[1];

static bool is_made_of(const char *word, const char *bytes)
{
	return *word && !word[strspn(word, bytes)];
}

static char *unquoted(char *word)
{
	size_t length = strlen(word);

	if (length < 2 || !strchr("'\"", *word) || word[length - 1] != *word)
		return word;
	word[length - 1] = '\0';
	return word + 1;
}

/*
 * Bash breaks words at = and :, and leaves quotes and redirections in. Turn @words into a command
 * line that ends with the cursor, unless that is in the rest of a broken word or in a redirection.
 */
static int rejoin(struct completion *completion, char **words, char **argv)
{
	bool skip = false;
	int argc = 1;

	for (; *words; words++) {
		if (!strcmp(*words, "=") && !strncmp(argv[argc - 1], "--", 2))
			continue;
		if (!skip && !is_made_of(*words, "=:<>&"))
			argv[argc++] = unquoted(*words);
		skip = is_made_of(*words, "=:<>&");
		completion->files = is_made_of(*words, "<>&");
	}
	if (!skip)
		argv[argc++] = cursor;
	return argc;
}

static void offer_options(struct completion *completion, const enum option_id *list)
{
	for (; list && *list != N_OPTIONS; list++)
		if (!completion->call->options[*list] && *option_help(completion->command, *list))
			offer(completion, "--%s", option_name(*list));
}

static void offer_all_options(struct completion *completion)
{
	const struct command *command = completion->command;

	if (!command) {
		offer_options(completion, GLOBAL_OPTIONS);
		return;
	}
	offer_options(completion, command->options);
	offer_options(completion, TAKES(OPT_JSON, OPT_HELP));
	if (needs_pod(command))
		offer_options(completion, TAKES(OPT_POD));
}

static void offer_commands(struct completion *completion)
{
	const struct call *call = completion->call;
	const char *last = "";

	ocs_for_each_command(command) {
		if (call->n_args == 1 && strcmp(command->object, last))
			offer(completion, "%s", command->object);
		else if (call->n_args == 2 && !strcmp(command->object, *call->args))
			offer(completion, "%s", command->verb);
		last = command->object;
	}
}

/* NULL if the command takes no more. */
static const char *next_placeholder(const struct command *command, const struct call *call)
{
	const char *args = command->args;
	int index = call->n_args - 1;

	if (command->kinds && index) {
		const struct kind *kind = find_kind(command->kinds, *call->args);

		args = kind ? kind->args : "";
		index--;
	}
	for (; args && *args && index; index--)
		args = strchr(args + 1, ' ');
	return args && *args ? args + (*args == ' ') : NULL;
}

static void offer_here(struct completion *completion)
{
	const struct command *command = completion->command;
	const struct call *call = completion->call;
	const char *placeholder;

	if (command && !strcmp(command->object, "slice") && !command->creates && call->n_args &&
	    *call->args != cursor)
		completion->slice = *call->args;
	for (int id = 0; id < N_OPTIONS; id++) {
		if (call->options[id] != cursor)
			continue;
		/* These name where a slice is to go. */
		if (is_listed(TAKES(OPT_ON, OPT_TO, OPT_AVOID), id))
			completion->slice = NULL;
		offer_values(completion, id == OPT_POD ? "POD" : option_value(id));
	}
	if (!call->n_args || call->args[call->n_args - 1] != cursor)
		return;

	placeholder = command ? next_placeholder(command, call) : NULL;
	if (*completion->word == '-' || (command && !placeholder))
		offer_all_options(completion);
	else if (!command)
		offer_commands(completion);
	else if (!call->options[OPT_HELP])
		offer_values(completion, placeholder);
}

int complete(struct call *call, int argc, char **argv)
{
	struct completion completion = { .call = call, .word = *argv, .item = *argv };
	char **line = must(calloc(argc + 2, sizeof(*line)));

	*line = "ocsctl";
	/* A line that is still being typed may well be wrong. */
	parse_options(call, rejoin(&completion, argv + 1, line), line);
	completion.command = find_command(call);
	offer_here(&completion);
	if (completion.files)
		puts("files");
	else
		puts(completion.unfinished ? "unfinished" : "words");
	free(line);
	return EXIT_DONE;
}
