// SPDX-License-Identifier: GPL-2.0-only
/*
 * Between ports and batches. A batch is the difference between where the dirty
 * ports are and where they should be, so it merges every waiting transaction,
 * their undos and the repairs of a switch that has come back.
 */
#include "transaction.h"

static struct ocs_reading *reading_of(const struct ocs_port *port)
{
	return &port->sw->batch.readings[port->side][port->number - 1];
}

static void add_op(struct ocs_port *port, enum ocs_op_type type, u16 from, u16 to)
{
	struct ocs_batch *batch = &port->sw->batch;

	batch->ops[batch->n_ops++] = (struct ocs_op){
		.type = type,
		.side = port->side,
		.port = port->number,
		.from = from,
		.to = to,
		.peer = type == OCS_OP_STEER ? 0 : port->peer ?: port->maybe,
		.err = -EINPROGRESS,
	};
	port->unsure = true;
	port->tried = true;
	port->our_block |= type == OCS_OP_BLOCK;
	port->refused = false;
	ocs_port_touch(port);
}

static void expect_move(struct ocs_port *port, u64 now)
{
	if (!port)
		return;
	port->unsure = true;
	port->moved = now;
	ocs_port_touch(port);
}

/* The A port that has @b now, if it is due to let go. */
static struct ocs_port *leaver(const struct ocs_port *b)
{
	struct ocs_port *holder = ocs_across(b, b->peer);

	if (!holder || ocs_txn_holds_still(holder))
		return NULL;
	return holder->ours && ocs_txn_goal(holder) != b->number ? holder : NULL;
}

static void steer(struct ocs_port *a, u64 now)
{
	struct ocs_port *b = ocs_across(a, ocs_txn_goal(a));
	u16 to = b ? b->number : 0;

	if (a->peer == to || ocs_port_is_foreign(a))
		return;
	if (b && ((b->peer && !leaver(b)) || b->maybe)) {
		if (!a->peer)
			return;
		to = 0;
	}
	add_op(a, OCS_OP_STEER, a->peer, to);
	expect_move(a, now);
	expect_move(ocs_across(a, a->peer), now);
	if (to) {
		expect_move(b, now);
		a->maybe = to;
		b->maybe = a->number;
	}
}

static void measure(struct ocs_port *a, u64 now)
{
	struct ocs_port *b = ocs_calibration_peer(a);

	if (!b)
		return;
	a->maybe = b->number;
	b->maybe = a->number;
	add_op(a, OCS_OP_MEASURE, 0, 0);
	expect_move(a, now);
	expect_move(b, now);
}

void ocs_batch_add_ops(struct ocs_switch *sw)
{
	unsigned int i, n_a = sw->n_ports[OCS_SIDE_A];
	u64 now = ocs_now();

	/* A leftover in the way of a new circuit goes in the same batch. */
	for_each_set_bit(i, sw->dirty, n_a) {
		struct ocs_port *b = ocs_port(sw, OCS_SIDE_B, ocs_txn_goal(&sw->ports[i]));
		struct ocs_port *holder = b ? leaver(b) : NULL;

		if (holder)
			ocs_port_mark_dirty(holder);
	}
	for_each_set_bit(i, sw->dirty, ocs_n_ports(sw)) {
		struct ocs_port *port = &sw->ports[i];

		if (ocs_txn_holds_still(port))
			continue;
		if (i < n_a) {
			steer(port, now);
			if (port->txn && port->txn->result->change == OCS_CHANGE_SWITCH_CALIBRATE)
				measure(port, now);
		}
		if (port->blocked != ocs_txn_goal_blocked(port))
			add_op(port, port->blocked ? OCS_OP_UNBLOCK : OCS_OP_BLOCK, 0, 0);
	}
	bitmap_zero(sw->dirty, ocs_n_ports(sw));
}

void ocs_batch_clear_readings(struct ocs_switch *sw)
{
	const struct ocs_reading blank = { .power = OCS_UNKNOWN, .loss = OCS_UNKNOWN };

	for (unsigned int i = 0; i < ocs_n_ports(sw); i++)
		sw->batch.readings[OCS_SIDE_A][i] = blank;
}

static void take_mirror(struct ocs_port *port)
{
	const struct ocs_reading *reading = reading_of(port);

	port->unknown = reading->unknown;
	port->has_position = reading->has_position;
	memcpy(port->position, reading->position, sizeof(port->position));
}

static void settle(struct ocs_port *port, u16 peer)
{
	if (!port)
		return;
	port->peer = peer;
	port->ours = !!peer;
	port->maybe = 0;
	port->unsure = false;
	port->failed = false;
	port->power = OCS_UNKNOWN;
	port->loss = OCS_UNKNOWN;
	take_mirror(port);
	ocs_port_touch(port);
}

static void take_light(struct ocs_port *port)
{
	port->power = reading_of(port)->power;
	port->loss = reading_of(port)->loss;
	take_mirror(port);
}

static void take_result(struct ocs_port *port, const struct ocs_op *op)
{
	struct ocs_port *peer;

	if (op->type == OCS_OP_STEER) {
		settle(port, op->to);
		settle(ocs_across(port, op->to), port->number);
	} else if (op->type == OCS_OP_MEASURE) {
		settle(port, 0);
		settle(ocs_across(port, op->peer), 0);
	} else {
		port->blocked = op->type == OCS_OP_BLOCK;
		port->our_block = port->blocked;
		port->unsure = false;
		take_mirror(port);
		ocs_port_touch(port);
	}
	peer = ocs_across(port, port->peer);
	if (peer) {
		take_light(port);
		take_light(peer);
	}
	if (port->side == OCS_SIDE_A || peer)
		ocs_circuit_assess(port->side == OCS_SIDE_A ? port : peer);
}

/* Believe the ops if all of them worked. Otherwise their ports stay unsure until a read-back. */
bool ocs_batch_take_results(struct ocs_switch *sw, int err)
{
	const struct ocs_op *op, *end = sw->batch.ops + sw->batch.n_ops;
	bool worked = true;

	for (op = sw->batch.ops; op < end; op++) {
		if (err || op->err) {
			ocs_port(sw, op->side, op->port)->refused = true;
			worked = false;
		}
	}
	if (!worked)
		return false;
	for (op = sw->batch.ops; op < end; op++)
		settle(ocs_port(sw, OCS_SIDE_B, op->from), 0);
	for (op = sw->batch.ops; op < end; op++)
		take_result(ocs_port(sw, op->side, op->port), op);
	return true;
}

/* The circuit to presume at @a, which its driver cannot see; 0 if the readings rule it out. */
static u16 presumed_peer(const struct ocs_port *a)
{
	const struct ocs_port *b = ocs_across(a, a->maybe ?: a->peer);
	s32 out;

	if (!b || !reading_of(b)->unknown || (b->maybe && b->maybe != a->number))
		return 0;
	out = reading_of(b)->power;
	if (reading_of(a)->power >= OCS_DARK_POWER && out != OCS_UNKNOWN && out < OCS_DARK_POWER &&
	    !a->blocked && !b->blocked)
		return 0;
	return b->number;
}

/* Light is presumed on: an unknown port is taken to be as it was, and so gets no repair. */
static void fill_in_unknown(const struct ocs_switch *sw)
{
	ocs_for_each_port(port, sw) {
		struct ocs_reading *reading = reading_of(port);

		if (!reading->unknown)
			continue;
		reading->blocked = port->blocked;
		if (port->side == OCS_SIDE_A && !reading->peer)
			reading->peer = presumed_peer(port);
	}
}

static bool readings_make_sense(const struct ocs_switch *sw)
{
	DECLARE_BITMAP(taken, OCS_MAX_PORTS + 1) = {};

	ocs_for_each_a_port(a, sw) {
		u16 b = reading_of(a)->peer;

		if (b > sw->n_ports[OCS_SIDE_B] || (b && __test_and_set_bit(b, taken)))
			return false;
	}
	return true;
}

/* Returns true if the port has changed and the core did not ask for it. */
static bool take_reading(struct ocs_port *port, u16 peer, bool ours)
{
	const struct ocs_reading *reading = reading_of(port);
	bool differs = port->peer != peer || port->blocked != reading->blocked;
	bool drift = differs && !port->unsure;

	if (differs || port->unsure || port->failed != reading->failed ||
	    port->unknown != reading->unknown)
		ocs_port_touch(port);
	if (port->peer != peer)
		port->moved = ocs_now();
	/* A mended mirror gets another try at where it should be. */
	if (port->failed && !reading->failed) {
		struct ocs_port *a = port->side == OCS_SIDE_A
					     ? port
					     : ocs_across(port, peer ?: port->want);

		if (a)
			ocs_port_mark_dirty(a);
	}
	port->peer = peer;
	port->ours = peer && ours;
	port->maybe = 0;
	port->unsure = false;
	port->blocked = reading->blocked;
	port->our_block &= reading->blocked;
	port->failed = reading->failed;
	if (peer == ocs_txn_goal(port) && port->blocked == ocs_txn_goal_blocked(port))
		port->refused = false;
	take_light(port);
	return drift;
}

int ocs_batch_take_readings(struct ocs_switch *sw)
{
	struct ocs_reading *b_readings = sw->batch.readings[OCS_SIDE_B];
	bool drift = false;

	fill_in_unknown(sw);
	if (!readings_make_sense(sw)) {
		pr_warn_ratelimited("ocs: %s lists a B port twice, or one that it lacks\n",
				    sw->name);
		return -EPROTO;
	}
	for (unsigned int i = 0; i < sw->n_ports[OCS_SIDE_B]; i++)
		b_readings[i].peer = 0;

	/* A ports come first, and tell each B port its peer. */
	ocs_for_each_port(port, sw) {
		u16 peer = reading_of(port)->peer;
		bool ours;

		if (port->side == OCS_SIDE_B) {
			ours = peer && ocs_across(port, peer)->ours;
		} else {
			ours = (peer == port->peer && port->ours) || peer == port->maybe ||
			       peer == port->want || reading_of(port)->late;
			if (peer)
				b_readings[peer - 1].peer = port->number;
		}
		drift |= take_reading(port, peer, ours);
	}
	sw->read_at = get_jiffies_64();
	if (sw->state != OCS_SWITCH_STATE_UP)
		return 0;
	ocs_for_each_a_port(a, sw)
		ocs_circuit_assess(a);
	if (drift)
		ocs_switch_announce(sw);
	return 0;
}
