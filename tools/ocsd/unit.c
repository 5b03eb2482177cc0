// SPDX-License-Identifier: GPL-2.0-only
/* The life of a unit: connect, greet, serve batches and poll; on any doubt, start again. */
#include <time.h>

#include "unit.h"

#define FIRST_RETRY_MS 100
#define MAX_RETRY_MS 10000
/* Some units lock an account that is tried too often. */
#define FIRST_LOGIN_RETRY_MS 2000
#define MAX_LOGIN_RETRY_MS 60000
/* How long a connection must have worked for its end to count as the first in a row. */
#define STABLE_MS 30000
#define STABLE_IF_CLOSED_MS 250
#define STRAY_LOOK_MS 100

static const struct protocol *const protocols[DRIVERS] = {
	[DRIVER_POLATIS_SCPI] = &polatis_scpi,
	[DRIVER_POLATIS_TL1] = &polatis_tl1,
	[DRIVER_CALIENT_TL1] = &calient_tl1,
};

uint64_t unit_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* List, change, list and measure; and wait for the mirrors, then for the light. */
uint32_t unit_batch_timeout(const struct switch_config *config)
{
	return 4 * config->timeout_ms + 2 * config->settle_ms;
}

int unit_wait(struct unit *unit, uint64_t ms, step_fn next)
{
	const struct timeval delay = timeval_of(ms);

	unit->on_timer = next;
	evtimer_add(unit->timer, &delay);
	return 0;
}

static int overdue(struct unit *unit)
{
	return unit_fail(unit, -ETIMEDOUT, "no %s within %g s",
			 unit->link.connected ? "answer" : "connection",
			 (double)unit->config->timeout_ms / 1000);
}

void unit_expect(struct unit *unit)
{
	unit_wait(unit, unit->config->timeout_ms, overdue);
}

static void poll_in(struct unit *unit, uint64_t ms)
{
	const struct timeval delay = timeval_of(ms);

	evtimer_add(unit->poll, &delay);
}

static void answer(struct unit *unit, bool known)
{
	change_end(unit);
	unit->hooks->done(unit->data, known);
}

static void report_down(struct unit *unit)
{
	const struct switch_config *config = unit->config;

	if (strcmp(unit->error.message, unit->logged.message) != 0)
		log_warning("%s: unreachable at %s port %u: %s", config->name, config->host,
			    config->port, unit->error.message);
	unit->logged = unit->error;
	unit->up = false;
	unit->hooks->state(unit->data, false);
	if (unit->change.batch)
		answer(unit, false);
}

void unit_check(struct unit *unit, int err)
{
	bool closed = err == -ECONNRESET, refused = err == -EACCES, stable;

	if (!err)
		return;
	stable = unit->proven &&
		 unit_now() - unit->ready_at >= (closed ? STABLE_IF_CLOSED_MS : STABLE_MS);
	link_close(&unit->link);
	talk_reset(&unit->talk);
	evtimer_del(unit->poll);
	unit->ready = false;
	unit->proven = false;
	if (unit->change.in_doubt)
		unit->strays_due = unit_now() + unit->config->timeout_ms;

	/* Units hang up on idle sessions. That is no outage, and a batch can wait for the next. */
	if (stable && closed && !unit->change.sent) {
		unit->retry_ms = 0;
	} else {
		unit->retry_ms = MAX(stable ? 0 : 2 * unit->retry_ms,
				     refused ? FIRST_LOGIN_RETRY_MS : FIRST_RETRY_MS);
		unit->retry_ms = MIN(unit->retry_ms, refused ? MAX_LOGIN_RETRY_MS : MAX_RETRY_MS);
		report_down(unit);
	}
	unit_wait(unit, unit->retry_ms, link_open);
}

int unit_connected(struct unit *unit)
{
	unit->careful = false;
	unit->serial[0] = '\0';
	return unit->protocol->greet(unit);
}

static int look_for_strays(struct unit *unit);

/* A command of a connection that is gone may still land. Ports stay reserved until "up". */
static int go_up(struct unit *unit)
{
	if (view_has_strays(unit) && unit_now() < unit->strays_due)
		return unit_wait(unit, STRAY_LOOK_MS, look_for_strays);
	if (!unit->up)
		log_info("%s: up, with serial number %s and %ux%u ports", unit->config->name,
			 unit->serial, unit->n_ports[OCS_SIDE_A], unit->n_ports[OCS_SIDE_B]);
	unit->ready = true;
	unit->ready_at = unit_now();
	unit->up = true;
	unit->landed = false;
	unit->logged.message[0] = '\0';
	poll_in(unit, unit->config->poll_ms);
	unit->hooks->state(unit->data, true);
	return unit->change.batch ? change_start(unit) : 0;
}

static int look_for_strays(struct unit *unit)
{
	view_ask(unit, true);
	return view_send(unit, go_up);
}

int unit_greeted(struct unit *unit)
{
	int err;

	if (!unit->serial[0] || !unit->mirrors)
		return unit_fail(unit, -EPROTO, "it does not tell its %s",
				 unit->mirrors ? "serial number" : "size");
	err = unit->hooks->found(unit->data, unit, &unit->error);
	return err ? -ENODEV : look_for_strays(unit);
}

static void poll_now(struct unit *unit)
{
	poll_in(unit, unit->config->poll_ms);
	unit->hooks->poll(unit->data);
}

int unit_batch_done(struct unit *unit)
{
	const struct ocs_batch *batch = unit->change.batch;
	bool is_read = batch->read_all;

	/* A read-back follows a failure anyway. A poll would have the core try again at once. */
	for (uint32_t i = 0; i < batch->n_ops; i++)
		is_read |= !batch->ops[i].done;
	unit->proven = true;
	answer(unit, true);
	if (is_read)
		poll_in(unit, unit->config->poll_ms);
	else if (!evtimer_pending(unit->poll, NULL))
		poll_now(unit);
	if (unit->landed) {
		unit->landed = false;
		unit->hooks->state(unit->data, true);
	}
	return 0;
}

void unit_submit(struct unit *unit, struct ocs_batch *batch)
{
	unit->change.batch = batch;
	if (unit->ready)
		unit_check(unit, change_start(unit));
	else if (!unit->up)
		answer(unit, false);
}

void unit_restart(struct unit *unit, const char *why)
{
	/* Nobody is left to answer, but what was sent for the batch may still land. */
	unit->change.batch = NULL;
	unit_check(unit, unit_fail(unit, -EIO, "%s", why));
	change_end(unit);
}

static void on_timer(evutil_socket_t fd, short what, void *data)
{
	struct unit *unit = data;

	unit_check(unit, unit->on_timer(unit));
}

static void on_poll(evutil_socket_t fd, short what, void *data)
{
	struct unit *unit = data;

	/* Otherwise the end of the batch sees to it. */
	if (!unit->change.batch)
		poll_now(unit);
}

struct unit *unit_new(struct event_base *base, const struct switch_config *config,
		      const struct unit_hooks *hooks, void *data)
{
	struct unit *unit = malloc(sizeof(*unit));

	if (!unit)
		return NULL;
	*unit = (struct unit){
		.base = base,
		.config = config,
		.protocol = protocols[config->driver],
		.hooks = hooks,
		.data = data,
		.timer = evtimer_new(base, on_timer, unit),
		.poll = evtimer_new(base, on_poll, unit),
	};
	if (link_init(unit) || !unit->timer || !unit->poll) {
		unit_free(unit);
		return NULL;
	}
	unit_wait(unit, 0, link_open);
	return unit;
}

void unit_free(struct unit *unit)
{
	if (!unit)
		return;
	link_release(&unit->link);
	talk_reset(&unit->talk);
	if (unit->timer)
		event_free(unit->timer);
	if (unit->poll)
		event_free(unit->poll);
	free(unit->change.lists);
	free(unit->change.wanted);
	free(unit->mirrors);
	free(unit->names);
	free(unit);
}
