// SPDX-License-Identifier: GPL-2.0-only
/* The command line of ocsctl, a word a line, as it is checked and as it is completed. */
#include <ctype.h>
#include <getopt.h>
#include <stdarg.h>

#include "../../../ocsctl/ocsctl.h"
#include "fuzz.h"

#define MAX_WORDS 16

static const struct kind kinds[] = { { "cut", "PORT", "" }, { "cross", "A-PORT B-PORT", "" }, {} };

static const struct command commands[] = {
	{ "slice", "swap", "NAME [WHAT]", 1, 2, TAKES(OPT_TO, OPT_HOST, OPT_REQUIRE),
	  .example = "" },
	{ "sim", "fault", "KIND ARGS", 2, 3, .kinds = kinds, .example = "" },
	{ "pod", "show", "[NAME]", 0, 1, .example = "" },
	{ "replay", NULL, "PRESET|FILE", 1, 1, TAKES(OPT_POLICY), .example = "", .offline = true },
	{},
};

const struct command *const command_tables[] = { commands, NULL };

/* In place of call.c, and so of the kernel, which would refuse such a name. */
int take(struct call *call, struct ocs_query query)
{
	static struct ocs_slice slices[] = { { .name = "train" }, { .name = "t$(reboot)" } };
	static struct ocs_switch sw = { .name = "ocs0", .n_ports = { 2, 2 } };
	static struct ocs_snapshot snapshot;

	snapshot = *small_pod();
	snapshot.slices = slices;
	snapshot.n_slices = ARRAY_SIZE(slices);
	snapshot.switches = &sw;
	snapshot.n_switches = 1;
	call->snapshot = &snapshot;
	return 0;
}

void set_error(struct call *call, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(call->error.message, sizeof(call->error.message), format, args);
	va_end(args);
}

void add_error(struct call *call, const char *format, ...) __attribute__((alias("set_error")));

void *must(void *pointer)
{
	assert(pointer);
	return pointer;
}

static void check(int argc, char **argv)
{
	const struct command *command;
	struct call call = {};
	int err;

	optind = 0;
	err = parse_options(&call, argc, argv);
	command = find_command(&call);
	err = err ?: check_options(&call, command);
	err = err ?: command ? check_args(&call, command) : no_command(&call);
	assert(err ? *call.error.message
		   : call.n_args >= command->min_args && call.n_args <= command->max_args);
}

/* Whatever completion adds to a word means nothing to a shell. */
static void press_tab(int argc, char **argv)
{
	struct call call = { .client = (struct ocs_client *)&call };
	size_t size, typed = strlen(*argv);
	FILE *terminal = stdout;
	char *text, *rest, *line;

	stdout = must(open_memstream(&text, &size));
	optind = 0;
	complete(&call, argc, argv);
	fclose(stdout);
	stdout = terminal;
	for (rest = text; (line = strsep(&rest, "\n")) && rest && *rest;) {
		assert(!strncmp(line, *argv, typed));
		for (const char *c = line + typed; *c; c++)
			assert(isalnum((unsigned char)*c) || strchr("._-/", *c));
	}
	free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ocs_file file = input_file(data, size);

	for (int pass = 0; pass < 2; pass++) {
		char *text = must(strndup(file.data, file.size)), *rest = text;
		char *argv[MAX_WORDS + 1] = {};
		int argc = 0;

		while (rest && argc < MAX_WORDS)
			argv[argc++] = strsep(&rest, "\n");
		(pass ? press_tab : check)(argc, argv);
		free(text);
	}
	return 0;
}
