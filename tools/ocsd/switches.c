// SPDX-License-Identifier: GPL-2.0-only
/* Joins each configured switch to the kernel. */
#include "ocsd.h"

struct switches {
	struct switch_hooks hooks;
	struct event *settled;
};

static void on_settled(evutil_socket_t fd, short what, void *data)
{
	struct switches *switches = data;

	switches->hooks.settled(switches->hooks.data);
}

struct switches *switches_start(struct event_base *base, const struct config *config,
				const struct switch_hooks *hooks)
{
	struct switches *switches = calloc(1, sizeof(*switches));

	if (!switches)
		return NULL;
	switches->hooks = *hooks;
	switches->settled = evtimer_new(base, on_settled, switches);
	if (!switches->settled) {
		free(switches);
		return NULL;
	}
	for (size_t i = 0; i < config->n_switches; i++)
		log_error("%s: this build has no drivers", config->switches[i].name);
	event_active(switches->settled, EV_TIMEOUT, 0);
	return switches;
}

void switches_stop(struct switches *switches)
{
	if (!switches)
		return;
	event_free(switches->settled);
	free(switches);
}
