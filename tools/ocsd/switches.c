// SPDX-License-Identifier: GPL-2.0-only
/* Joins the unit of each configured switch to the kernel, if it is the right unit. */
#include "unit.h"

#define SETTLE_LIMIT_MS 10000

/**
 * struct bridge - one switch
 * @switches: all of them
 * @config: its entry
 * @unit: the hardware
 * @driver: the kernel's side, or NULL until a unit has been accepted
 * @n_ports: what @driver registered
 * @signal: watches @driver, and runs after each call to it
 * @settled: the kernel has read it back, or the first attempt has failed
 * @broken: a call to @driver has failed, with @error
 * @error: why
 */
struct bridge {
	struct switches *switches;
	const struct switch_config *config;
	struct unit *unit;
	struct ocs_driver *driver;
	uint32_t n_ports[2];
	struct event *signal;
	bool settled;
	bool broken;
	struct ocs_error error;
};

/**
 * struct switches - all that the configuration lists
 * @hooks: into the rest of the daemon
 * @settle: calls the settled hook, at the latest when it expires
 * @n_unsettled: how many that waits for; 0 once it has been called
 * @count: the length of @bridges
 * @bridges: in the order of the configuration
 */
struct switches {
	struct switch_hooks hooks;
	struct event *settle;
	size_t n_unsettled;
	size_t count;
	struct bridge bridges[];
};

static void settle(struct bridge *bridge)
{
	struct switches *switches = bridge->switches;

	if (!bridge->settled && switches->n_unsettled && !--switches->n_unsettled)
		event_active(switches->settle, EV_TIMEOUT, 0);
	bridge->settled = true;
}

static void on_settle(evutil_socket_t fd, short what, void *data)
{
	struct switches *switches = data;

	evtimer_del(switches->settle);
	switches->n_unsettled = 0;
	switches->hooks.settled(switches->hooks.data);
}

static void leave_kernel(struct bridge *bridge)
{
	if (bridge->signal)
		event_free(bridge->signal);
	ocs_driver_close(bridge->driver);
	bridge->signal = NULL;
	bridge->driver = NULL;
	bridge->broken = false;
}

static void on_signal(evutil_socket_t fd, short what, void *data)
{
	struct bridge *bridge = data;
	struct ocs_batch *batch;

	if (bridge->broken || ocs_driver_fetch(bridge->driver, &batch, &bridge->error)) {
		/* Most likely the module was reloaded. A new socket puts anything right. */
		leave_kernel(bridge);
		ocs_error_prefix(&bridge->error, "lost touch with the kernel");
		unit_restart(bridge->unit, bridge->error.message);
	} else if (batch) {
		unit_submit(bridge->unit, batch);
	}
}

/* Any call may have consumed the signal of a batch. */
static void called(struct bridge *bridge, int err)
{
	bridge->broken |= !!err;
	event_active(bridge->signal, EV_READ, 0);
}

static int join_kernel(struct bridge *bridge, const struct unit *unit, struct ocs_error *error)
{
	const struct switch_config *config = bridge->config;
	struct ocs_driver_info info = {
		.name = config->name,
		.driver = driver_names[config->driver],
		.timeout_ms = unit_batch_timeout(config),
		.loss_budget = config->loss_budget,
	};
	int err;

	memcpy(info.n_ports, unit->n_ports, sizeof(info.n_ports));
	err = ocs_driver_open(&info, &bridge->driver, error);
	if (err) {
		ocs_error_prefix(error, "the kernel does not take this %ux%u unit",
				 info.n_ports[OCS_SIDE_A], info.n_ports[OCS_SIDE_B]);
		return err;
	}
	memcpy(bridge->n_ports, unit->n_ports, sizeof(bridge->n_ports));
	bridge->signal = event_new(unit->base, ocs_driver_fd(bridge->driver), EV_READ | EV_PERSIST,
				   on_signal, bridge);
	if (bridge->signal && !event_add(bridge->signal, NULL))
		return 0;
	leave_kernel(bridge);
	return ocs_no_memory(error);
}

/* The planes of a torus want the same circuits, so one unit would seem to serve both switches. */
static int check_unclaimed(const struct switches *switches, const char *serial,
			   struct ocs_error *error)
{
	for (size_t i = 0; i < switches->count; i++) {
		const char *name = switches->bridges[i].config->name;
		const char *pinned = switches->hooks.pinned_serial(switches->hooks.data, name);

		if (pinned && !strcmp(pinned, serial))
			return ocs_fail(error, -ENODEV,
					"the unit there has serial number %s, as %s has; check both addresses, and if they are two units, put 'serial: %s' in this entry",
					serial, name, serial);
	}
	return 0;
}

static int on_found(void *data, const struct unit *unit, struct ocs_error *error)
{
	struct bridge *bridge = data;
	const struct switch_hooks *hooks = &bridge->switches->hooks;
	const struct switch_config *config = bridge->config;
	const char *pinned = hooks->pinned_serial(hooks->data, config->name);
	const char *expected = config->serial ?: pinned;
	bool is_pinned = pinned && !strcmp(pinned, unit->serial);
	int err;

	if (expected && strcmp(expected, unit->serial) != 0)
		return ocs_fail(error, -ENODEV,
				"the unit there has serial number %s, not %s; if it is a replacement, put 'serial: %s' in its entry",
				unit->serial, expected, unit->serial);
	err = expected ? 0 : check_unclaimed(bridge->switches, unit->serial, error);
	if (!err && !bridge->driver)
		err = join_kernel(bridge, unit, error);
	if (err)
		return err;
	if (memcmp(bridge->n_ports, unit->n_ports, sizeof(bridge->n_ports)) != 0)
		return ocs_fail(error, -ENODEV, "the unit has %ux%u ports, but had %ux%u",
				unit->n_ports[OCS_SIDE_A], unit->n_ports[OCS_SIDE_B],
				bridge->n_ports[OCS_SIDE_A], bridge->n_ports[OCS_SIDE_B]);
	if (!is_pinned && hooks->pin_serial(hooks->data, config->name, unit->serial))
		return ocs_fail(error, -EIO, "its serial number cannot be saved");
	return 0;
}

static void on_state(void *data, bool up)
{
	struct bridge *bridge = data;

	if (bridge->driver)
		called(bridge,
		       ocs_driver_set_state(bridge->driver,
					    up ? OCS_SWITCH_STATE_UP : OCS_SWITCH_STATE_UNREACHABLE,
					    &bridge->error));
	if (!up)
		settle(bridge);
}

static void on_poll(void *data)
{
	struct bridge *bridge = data;

	called(bridge, ocs_driver_changed(bridge->driver, &bridge->error));
}

static void on_done(void *data, bool known)
{
	struct bridge *bridge = data;

	called(bridge, ocs_driver_complete(bridge->driver, known, &bridge->error));
	settle(bridge);
}

static void on_drift(void *data, const char *what)
{
	const struct bridge *bridge = data;
	const struct switch_hooks *hooks = &bridge->switches->hooks;

	hooks->drift(hooks->data, bridge->config->name, what);
	/* A batch that only changes would keep this from the kernel until the next poll. */
	if (bridge->unit->change.batch && !bridge->unit->change.batch->read_all)
		on_poll(data);
}

static const struct unit_hooks unit_hooks = { on_found, on_state, on_poll, on_done, on_drift };

struct switches *switches_start(struct event_base *base, const struct config *config,
				const struct switch_hooks *hooks)
{
	const struct timeval limit = timeval_of(config->n_switches ? SETTLE_LIMIT_MS : 0);
	struct switches *switches;
	bool whole;

	switches = calloc(1, sizeof(*switches) + config->n_switches * sizeof(struct bridge));
	if (!switches)
		return NULL;
	switches->hooks = *hooks;
	switches->count = config->n_switches;
	switches->n_unsettled = config->n_switches;
	switches->settle = evtimer_new(base, on_settle, switches);
	whole = switches->settle && !evtimer_add(switches->settle, &limit);
	for (size_t i = 0; i < switches->count && whole; i++) {
		struct bridge *bridge = &switches->bridges[i];

		bridge->switches = switches;
		bridge->config = &config->switches[i];
		bridge->unit = unit_new(base, bridge->config, &unit_hooks, bridge);
		whole = bridge->unit;
	}
	if (whole)
		return switches;
	switches_stop(switches);
	return NULL;
}

void switches_stop(struct switches *switches)
{
	if (!switches)
		return;
	for (size_t i = 0; i < switches->count; i++) {
		unit_free(switches->bridges[i].unit);
		leave_kernel(&switches->bridges[i]);
	}
	if (switches->settle)
		event_free(switches->settle);
	free(switches);
}
