// SPDX-License-Identifier: GPL-2.0-only
/* Pictures of a pod and of a slice. */
#include <sys/ioctl.h>
#include <unistd.h>

#include "ocsctl.h"

#define MAX_COLUMNS 10000
#define LINK_PARTS (OCS_PART_CABLES | OCS_PART_WIRING)
#define PARTS \
	(OCS_PART_CUBES | OCS_PART_HOSTS | OCS_PART_MARKS | OCS_PART_SWITCHES | OCS_PART_MEMBERS)

static void fit_terminal(struct ocs_picture_style *style)
{
	const char *columns = getenv("COLUMNS") ?: "", *term = getenv("TERM") ?: "";
	const char *no_colour = getenv("NO_COLOR") ?: "";
	struct winsize size = {};
	bool terminal = !ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);

	if (!ocs_scan_number(&columns, MAX_COLUMNS, &style->columns) || *columns || !style->columns)
		style->columns = size.ws_col;
	style->colour = terminal && !no_colour[0] && strcmp(term, "dumb");
}

static int read_style(struct call *call, struct ocs_picture_style *style)
{
	static const char *const formats[] = { "text", "svg", "dot", "json" };
	const char *format = call->options[OPT_FORMAT] ?: call->out.json ? "json" : "text";

	*style = (struct ocs_picture_style){};
	while (strcasecmp(format, formats[style->format]))
		if (++style->format == ARRAY_SIZE(formats))
			return fail(call, -EINVAL, "--format takes text, svg or dot, not '%.40s'",
				    format);
	if (call->out.json && style->format != OCS_PICTURE_JSON)
		return fail(call, -EINVAL, "give either -j or --format %s", format);
	fit_terminal(style);
	return 0;
}

static int print_picture(char *picture)
{
	fputs(picture, stdout);
	free(picture);
	return EXIT_DONE;
}

static bool may_have_lost_links(const struct ocs_snapshot *snapshot)
{
	for (size_t i = 0; i < snapshot->n_switches; i++)
		if (snapshot->switches[i].state != OCS_SWITCH_STATE_UP)
			return true;
	for (size_t i = 0; i < snapshot->n_slices; i++)
		if (snapshot->slices[i].lost)
			return true;
	return false;
}

static int pod_draw(struct call *call)
{
	struct ocs_query query = { .parts = PARTS, .pod = *call->args };
	struct ocs_picture_style style;
	char *picture;
	int err;

	err = read_style(call, &style) ?: take(call, query);
	/* The cables and the wiring are a hundred times the rest. */
	query.parts |= LINK_PARTS;
	if (!err && may_have_lost_links(call->snapshot))
		err = take(call, query);
	err = err ?: ocs_draw_pod(call->snapshot, &style, &picture, &call->error);
	return err ?: print_picture(picture);
}

static int slice_draw(struct call *call)
{
	const struct ocs_query query = { .parts = PARTS | LINK_PARTS, .slice = *call->args };
	struct ocs_picture_style style;
	char *picture;
	int err;

	err = read_style(call, &style) ?: take(call, query);
	if (!err)
		err = ocs_draw_slice(call->snapshot, call->snapshot->slices, &style, &picture,
				     &call->error);
	return err ?: print_picture(picture);
}

const struct command draw_commands[] = {
	{ "slice", "draw", "NAME", 1, 1, TAKES(OPT_FORMAT), slice_draw,
	  .summary = "Draw its wiring, with failed chips and lost links marked",
	  .example = "slice draw train --format svg",
	  .details = "Up to 128 chips are drawn one by one, and a larger slice by its cubes.\n"
		     "Crossed fibres show once 'slice verify' has found them." },
	{ "pod", "draw", "[NAME]", 0, 1, TAKES(OPT_FORMAT), pod_draw,
	  .summary = "Map its cubes by slice and health", .example = "pod draw",
	  .details = "Text fits the terminal, or COLUMNS. NO_COLOR turns its colours off." },
	{},
};
