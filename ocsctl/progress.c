// SPDX-License-Identifier: GPL-2.0-only
/* A bar for people who wait. */
#include <unistd.h>

#include "topo.h"

#define BAR "##############################"

static int shown = -1;

void show_progress(double share, const char *text)
{
	int percent = share < 1 ? (int)(100 * share) : 100, width = strlen(BAR);

	if (percent == shown || !isatty(STDERR_FILENO))
		return;
	shown = percent;
	fprintf(stderr, "\r[%-*.*s] %3d%% %s\033[K", width, width * percent / 100, BAR, percent,
		text);
}

void hide_progress(void)
{
	if (shown >= 0)
		fputs("\r\033[K", stderr);
	shown = -1;
}

bool show_search(void *data, uint32_t done, uint32_t steps)
{
	if (done < steps)
		show_progress((double)done / steps, "searching");
	else
		hide_progress();
	return true;
}
