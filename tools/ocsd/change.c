// SPDX-License-Identifier: GPL-2.0-only
/*
 * The ops of a batch: list, leave out what is in conflict, send the difference
 * and list again. Only that listing says what worked.
 *
 * The first round takes every shortcut. If the switch refuses some of it, the
 * next rounds take none and use ever shorter commands, since a unit may refuse
 * a whole command for one bad port.
 */
#include "unit.h"

#define FIRST_PAUSE_MS 20
#define MAX_PAUSE_MS 60
#define GLANCES_A_LISTING 16
#define SPLIT 4
#define STRAY_LIFE_MS 600000

#define for_each_op(op, unit) \
	for (struct ocs_op * (op) = (unit)->change.batch->ops; \
	     (op) < (unit)->change.batch->ops + (unit)->change.batch->n_ops; (op)++)

static bool *wanted(struct unit *unit, const struct ocs_op *op)
{
	return &unit->change.wanted[op - unit->change.batch->ops];
}

static struct mirror *mirror_of(struct unit *unit, const struct ocs_op *op)
{
	return &unit->mirrors[unit_port(unit, op->side, op->port)];
}

static bool is_done(struct unit *unit, const struct ocs_op *op)
{
	const struct mirror *mirror = mirror_of(unit, op);

	if (op->type != OCS_OP_STEER)
		return mirror_is_shut(mirror) == (op->type == OCS_OP_BLOCK);
	return mirror->peer == unit_port(unit, OCS_SIDE_B, op->to) && !mirror->inactive;
}

static bool is_pending(struct unit *unit, const struct ocs_op *op)
{
	return *wanted(unit, op) && !is_done(unit, op);
}

/* The A port whose circuit is in the way of @op and is going to stay, or 0. */
static uint32_t conflict(struct unit *unit, const struct ocs_op *op)
{
	const struct mirror *mirror = mirror_of(unit, op);
	uint32_t holder = unit->mirrors[mirror->goal].peer;

	if (mirror->peer == mirror->goal)
		return 0;
	if (mirror->peer != unit_port(unit, OCS_SIDE_B, op->from) &&
	    (mirror->peer || !mirror->sent))
		return op->port;
	return holder && !unit->mirrors[holder].moving ? holder : 0;
}

/* An op that is left out keeps its B port, which another may have counted on. */
static void leave_out_conflicts(struct unit *unit)
{
	bool again = true, logged = false;

	while (again) {
		again = false;
		for_each_op(op, unit) {
			uint32_t holder;

			if (op->type != OCS_OP_STEER || !*wanted(unit, op))
				continue;
			holder = conflict(unit, op);
			if (!holder)
				continue;
			if (!logged)
				log_warning("%s: not steering %uA, as someone else has changed %uA",
					    unit->config->name, op->port, holder);
			*wanted(unit, op) = false;
			mirror_of(unit, op)->moving = false;
			again = true;
			logged = true;
		}
	}
}

static void ask_steers(struct unit *unit)
{
	struct ports breaks = unit_list(unit, 0), makes = unit_list(unit, 1);
	struct ports none = unit_list(unit, 2);
	bool take_over = unit->protocol->takes_over && !unit->change.careful;
	size_t chunk = unit->change.chunk;
	bool taken[MAX_UNIT_PORTS + 1] = {};

	for_each_op(op, unit) {
		if (op->type == OCS_OP_STEER && op->to && is_pending(unit, op)) {
			ports_add(&makes, op->port);
			taken[mirror_of(unit, op)->goal] = true;
		}
	}
	for_each_op(op, unit) {
		const struct mirror *mirror = mirror_of(unit, op);

		if (op->type == OCS_OP_STEER && is_pending(unit, op) && mirror->peer &&
		    mirror->peer != mirror->goal && !(take_over && (op->to || taken[mirror->peer])))
			ports_add(&breaks, op->port);
	}
	unit->change.last_made = makes.count ? makes.at[makes.count - 1] : 0;
	/* The last breaks go with the first makes, so that the two can share a settle time. */
	while (breaks.count > chunk)
		unit->protocol->ask_steer(unit, ports_take(&breaks, chunk), none);
	while (breaks.count || makes.count)
		unit->protocol->ask_steer(unit, ports_take(&breaks, chunk),
					  ports_take(&makes, chunk));
}

static void ask_shutters(struct unit *unit, enum ocs_op_type type)
{
	struct ports ports = unit_list(unit, 0);

	for_each_op(op, unit)
		if (op->type == type && is_pending(unit, op))
			ports_add(&ports, unit_port(unit, op->side, op->port));
	while (ports.count)
		unit->protocol->ask_shutter(unit, ports_take(&ports, unit->change.chunk),
					    type == OCS_OP_BLOCK);
}

static size_t count_pending(struct unit *unit)
{
	size_t count = 0;

	for_each_op(op, unit)
		count += is_pending(unit, op);
	return count;
}

bool change_wait(struct unit *unit, size_t unsettled, step_fn look)
{
	struct change *change = &unit->change;
	uint64_t now = unit_now();

	/* A unit may settle its mirrors one by one. It gets time for as long as it gets on. */
	if (unsettled < change->unsettled) {
		change->unsettled = unsettled;
		change->deadline = now + unit->config->settle_ms;
	}
	if (!unsettled || now >= change->deadline)
		return false;
	unit_wait(unit, MIN(change->pause_ms, change->deadline - now), look);
	change->pause_ms = MIN(2 * change->pause_ms, MAX_PAUSE_MS);
	return true;
}

static void begin_waiting(struct change *change)
{
	change->unsettled = SIZE_MAX;
	change->glances = 0;
	change->pause_ms = FIRST_PAUSE_MS;
}

static int finish(struct unit *unit)
{
	size_t pending = count_pending(unit);

	if (pending)
		log_warning("%s: %zu of %u changes failed: %s", unit->config->name, pending,
			    unit->change.batch->n_ops,
			    unit->talk.refusal[0] ? unit->talk.refusal
						  : "it accepted them, but does not show them");
	unit->change.in_doubt &= pending && !unit->talk.refusal[0];
	for_each_op(op, unit)
		op->done = is_done(unit, op);
	begin_waiting(&unit->change);
	if (!unit->change.measured)
		light_ask(unit);
	return talk_send(unit, light_judge);
}

/* A listing that is expected to be the last brings the power along, which saves a round trip. */
static int list(struct unit *unit, bool last, step_fn next)
{
	view_ask(unit, unit->change.has_shutters || unit->change.batch->read_all);
	unit->change.measured = last;
	if (last)
		light_ask(unit);
	return view_send(unit, next);
}

static int judge(struct unit *unit);

static int look_again(struct unit *unit);

static int glance(struct unit *unit)
{
	bool dark = light_looks_bad(unit, unit->change.watched);

	if (dark && change_wait(unit, unit->change.unsettled, look_again))
		return 0;
	return list(unit, !dark, judge);
}

/* While light goes into a circuit that is tuning, one port tells when a listing is worth it. */
static int look_again(struct unit *unit)
{
	struct change *change = &unit->change;
	struct ports out = unit_list(unit, 0);

	if (!change->watched || !light_looks_bad(unit, change->watched) ||
	    !(++change->glances % GLANCES_A_LISTING))
		return list(unit, false, judge);
	ports_add(&out, unit->mirrors[change->watched].peer);
	unit->protocol->ask_power(unit, out);
	return talk_send(unit, glance);
}

static int watch_last(struct unit *unit);

static int look(struct unit *unit)
{
	if (change_wait(unit, unit->mirrors[unit->change.last_made].tuning, watch_last))
		return 0;
	begin_waiting(&unit->change);
	return list(unit, true, judge);
}

/* Listing a whole switch again and again, until it has settled, would only slow it down. */
static int watch_last(struct unit *unit)
{
	unit->mirrors[unit->change.last_made].tuning = false;
	if (unit->change.last_made && unit->protocol->ask_tuning)
		unit->protocol->ask_tuning(unit, unit->change.last_made);
	return talk_send(unit, look);
}

static int send_round(struct unit *unit)
{
	struct change *change = &unit->change;

	leave_out_conflicts(unit);
	if (!count_pending(unit))
		return finish(unit);
	for_each_op(op, unit)
		mirror_of(unit, op)->sent |= is_pending(unit, op);
	change->sent = true;
	change->in_doubt = true;
	begin_waiting(change);
	unit->talk.refusal[0] = '\0';
	ask_shutters(unit, OCS_OP_BLOCK);
	ask_steers(unit);
	ask_shutters(unit, OCS_OP_UNBLOCK);
	return talk_send(unit, watch_last);
}

static int judge(struct unit *unit)
{
	struct change *change = &unit->change;
	size_t pending = count_pending(unit), tuning = 0;
	bool refused = unit->talk.refusal[0], inactive = false;

	change->watched = 0;
	for_each_op(op, unit) {
		if (mirror_of(unit, op)->sent && mirror_of(unit, op)->tuning) {
			tuning++;
			change->watched = op->type == OCS_OP_STEER ? op->port : change->watched;
		}
		inactive |= is_pending(unit, op) && mirror_of(unit, op)->inactive;
	}
	/* Waiting is of no use to what was refused, or was not switched on. */
	if (change_wait(unit, tuning + (refused || (inactive && !change->careful) ? 0 : pending),
			look_again))
		return 0;
	if (!pending || (change->careful && (!refused || change->chunk == 1)))
		return finish(unit);
	if (change->careful)
		change->chunk = howmany(MIN(change->chunk, pending), SPLIT);
	change->careful = true;
	unit->careful = true;
	return send_round(unit);
}

int change_start(struct unit *unit)
{
	struct change *change = &unit->change;

	change->has_shutters = false;
	change->careful = unit->careful;
	change->chunk = unit->protocol->takes_over ? SIZE_MAX : 1;
	for_each_op(op, unit) {
		struct mirror *mirror = mirror_of(unit, op);

		*wanted(unit, op) = true;
		change->has_shutters |= op->type != OCS_OP_STEER;
		if (op->type == OCS_OP_STEER) {
			mirror->moving = true;
			mirror->goal = unit_port(unit, OCS_SIDE_B, op->to);
		}
	}
	return list(unit, !change->batch->n_ops, send_round);
}

void change_end(struct unit *unit)
{
	struct change *change = &unit->change;

	for (uint32_t port = 1; port <= unit_n_ports(unit); port++) {
		struct mirror *mirror = &unit->mirrors[port];

		if (change->in_doubt && mirror->moving && mirror->sent &&
		    mirror->known != mirror->goal) {
			mirror->stray = true;
			mirror->stray_goal = mirror->goal;
			unit->strays_end = unit_now() + unit->config->timeout_ms + STRAY_LIFE_MS;
		}
		mirror->moving = false;
		mirror->sent = false;
		mirror->goal = 0;
	}
	change->batch = NULL;
	change->sent = false;
	change->in_doubt = false;
}
