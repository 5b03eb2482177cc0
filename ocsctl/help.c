// SPDX-License-Identifier: GPL-2.0-only
/* The help and the man page, from the tables of commands and options. */
#include "ocsctl.h"
#include "ocsd/db.h"
#include "page/page.h"

#define USAGE "ocsctl [-j] [--pod NAME] %s VERB [ARGS]"
#define OVERVIEW_COLUMN 20
#define OBJECT_COLUMN 30
#define LINE_SIZE 256

static const char *const exit_meanings[] = {
	[EXIT_DONE] = "done, or already so: repeating a command is harmless",
	[EXIT_REFUSED] = "refused or failed; nothing changed, or the message says what is left",
	[EXIT_USAGE] = "bad usage or bad input, such as a shape that the pod could never hold",
	[EXIT_FAULTS] = "a check found faults",
	[EXIT_NO_ROOM] = "no room now; the same request may work later",
};

static void describe_term(struct page *page, const char *first, const char *second,
			  const char *help)
{
	char term[LINE_SIZE];

	snprintf(term, sizeof(term), "%s%s%s", first, second && *second ? " " : "", second ?: "");
	page_item(page, term, help);
}

static void describe_options(struct page *page, const struct command *command,
			     const enum option_id *list)
{
	for (; list && *list != N_OPTIONS; list++) {
		char name[OCS_NAME_SIZE];

		if (!*option_help(command, *list))
			continue;
		snprintf(name, sizeof(name), "--%s", option_name(*list));
		describe_term(page, name, option_value(*list), option_help(command, *list));
	}
}

static void describe_command(struct page *page, const struct command *command)
{
	char usage[LINE_SIZE];

	snprintf(usage, sizeof(usage), "ocsctl %s%s%s%s", command_name(command).text,
		 *command->args ? " " : "", command->args, command->options ? " [OPTIONS]" : "");
	page_usage(page, usage);
	page_text(page, "%s.\n\n%s", command->summary, command->details ?: "");
	for (const struct kind *kind = command->kinds; kind && kind->name; kind++)
		describe_term(page, kind->name, kind->args, kind->help);
	if (page->format == PAGE_HELP)
		page_label(page, "Options");
	describe_options(page, command, command->options);
	/* A man page has these once, at its top. */
	if (page->format == PAGE_HELP) {
		if (needs_pod(command))
			describe_options(page, command, TAKES(OPT_POD));
		describe_options(page, command, TAKES(OPT_JSON));
	}
	page_label(page, "Example");
	page_text(page, "  ocsctl %s", command->example);
}

static void describe_names(struct page *page)
{
	page_text(page,
		  "A cube is written c12, a host c12/h3 or by its own name, a chip c12/3.0.1, a\n"
		  "switch ocs7 and a port ocs7/13A. WHAT is a cube, a host or a chip. A list has\n"
		  "commas between, and may have ranges like c0-c7. A TIME is seconds, or like 90m,\n"
		  "2h or 7d. Defaults are in brackets.");
}

static void describe_exits(struct page *page)
{
	page_section(page, "Exit status");
	page->column = 5;
	for (size_t i = 0; i < ARRAY_SIZE(exit_meanings); i++)
		page_item(page, (char[]){ (char)('0' + i), '\0' }, exit_meanings[i]);
}

/* Every object, or with @object only that one, and then with the arguments of its verbs. */
static void print_verbs(const char *object)
{
	struct page page = { .column = object ? OBJECT_COLUMN : OVERVIEW_COLUMN };
	const struct command *last = NULL;
	char usage[LINE_SIZE];

	snprintf(usage, sizeof(usage), USAGE, object ?: "OBJECT");
	page_usage(&page, usage);
	ocs_for_each_command(command) {
		if (object && strcmp(command->object, object))
			continue;
		if (last && strcmp(last->object, command->object) && (last->verb || command->verb))
			putchar('\n');
		describe_term(&page, command_name(command).text, object ? command->args : NULL,
			      command->summary);
		last = command;
	}
	page.column = OVERVIEW_COLUMN;
	page_label(&page, "Options, which may stand anywhere");
	describe_options(&page, NULL, GLOBAL_OPTIONS);
	describe_names(&page);
	if (!object)
		describe_exits(&page);
	page_label(&page, "Example");
	page_text(&page, "  ocsctl %s %s --help", object ?: "slice",
		  object && last ? last->verb : "create");
}

void print_help(const char *object, const struct command *command)
{
	if (command)
		describe_command(&(struct page){}, command);
	else
		print_verbs(object);
}

int print_manual(struct call *call, const char *format)
{
	char usage[LINE_SIZE];
	struct page page;

	if (!page_open(&page, format, "ocsctl",
		       "control optical circuit switches and their slices"))
		return fail(call, -EINVAL, "--manual takes man or rst");
	page_section(&page, "Synopsis");
	snprintf(usage, sizeof(usage), USAGE, "OBJECT");
	page_usage(&page, usage);
	page_section(&page, "Description");
	page_text(&page,
		  "A pod is cubes of chips whose links pass through optical circuit switches. A slice\n"
		  "is some of those chips, joined into a torus, a mesh or a graph. ocsctl makes,\n"
		  "checks and mends slices through the kernel's ocs module, and plans them without it.\n\n"
		  "Changes need CAP_NET_ADMIN, and each takes --dry-run. With -j, standard output\n"
		  "holds one JSON value, and an error goes to standard error as an object with the\n"
		  "keys 'error' and 'message'.");
	page_section(&page, "Options");
	page_text(&page, "Options may stand anywhere. Every command takes these:");
	describe_options(&page, NULL, GLOBAL_OPTIONS);
	page_section(&page, "Names");
	describe_names(&page);
	page_text(&page,
		  "Cubes, hosts and chips count from 0, with x fastest. Ports count from 1.");
	page_section(&page, "Commands");
	ocs_for_each_command(command) {
		page_subsection(&page, command_name(command).text);
		describe_command(&page, command);
	}
	describe_exits(&page);
	page_section(&page, "Files");
	page_item(&page, DB_DEFAULT_PATH,
		  "the usual place of the state file of ocsd, which has the history and the usage");
	page_section(&page, "See also");
	page_text(&page, "ocsd(8)");
	return EXIT_DONE;
}
