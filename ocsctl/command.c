// SPDX-License-Identifier: GPL-2.0-only
/* Finding commands in their tables. */
#include "ocsctl.h"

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
	for (; command_tables[*table]; ++*table, *row = 0)
		if (command_tables[*table][*row].object)
			return &command_tables[*table][(*row)++];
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

bool is_object(const char *word)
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
