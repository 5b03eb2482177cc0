// SPDX-License-Identifier: GPL-2.0-only
/* The mirrors of a switch, its table of connections, and the light. */
#include "mock.h"

#define INPUT_POWER (-100)
#define PATH_LOSS 150

void mock_free_ports(struct mock_switch *sw)
{
	for (int side = MOCK_A; side <= MOCK_B; side++) {
		for (int i = 1; i <= sw->n_ports[side]; i++)
			free(sw->ports[side][i].label);
		free(sw->ports[side]);
	}
}

bool mock_resize(struct mock_switch *sw, const char *size)
{
	int n[2];

	n[MOCK_A] = mock_scan(&size);
	if (*size++ != 'x')
		return false;
	n[MOCK_B] = mock_scan(&size);
	if (*size || MIN(n[0], n[1]) < 1 || MAX(n[0], n[1]) > MOCK_MAX_PORTS)
		return false;
	if (!memcmp(n, sw->n_ports, sizeof(n)))
		return true;
	mock_free_ports(sw);
	for (int side = MOCK_A; side <= MOCK_B; side++) {
		sw->n_ports[side] = n[side];
		sw->ports[side] = mock_must(calloc(n[side] + 1, sizeof(struct mock_port)));
	}
	return true;
}

struct mock_port *mock_port(const struct mock_switch *sw, enum mock_side side, int number)
{
	return number >= 1 && number <= sw->n_ports[side] ? &sw->ports[side][number] : NULL;
}

bool mock_is_monitored(const struct mock_switch *sw, enum mock_side side)
{
	return sw->options.monitors >= (side == MOCK_A ? MOCK_MONITORS_ALL : MOCK_MONITORS_EGRESS);
}

/* Loss at an A port lies before its monitor. */
int mock_power(const struct mock_switch *sw, enum mock_side side, int number)
{
	const struct mock_port *port = &sw->ports[side][number];
	const struct mock_port *a = side == MOCK_A ? port : mock_port(sw, MOCK_A, port->aim);

	if (side == MOCK_A)
		return a->unlit ? MOCK_DARK : MAX(INPUT_POWER - a->loss, MOCK_DARK);
	if (sw->now < port->fresh_at)
		return port->old_power;
	if (!a || sw->now < port->settled_at || a->unlit || port->unlit || a->blocked ||
	    port->blocked)
		return MOCK_DARK;
	return MAX(INPUT_POWER - a->loss - PATH_LOSS - port->loss, MOCK_DARK);
}

int64_t mock_done_at(const struct mock_switch *sw)
{
	return sw->options.waits ? sw->settled_at : 0;
}

static void move_b(struct mock_switch *sw, int b, int a)
{
	if (!b)
		return;
	sw->ports[MOCK_B][b].old_power = mock_power(sw, MOCK_B, b);
	sw->ports[MOCK_B][b].settled_at = sw->settled_at;
	sw->ports[MOCK_B][b].fresh_at = sw->options.stale ? sw->settled_at + sw->options.stale : 0;
	sw->ports[MOCK_B][b].aim = a;
}

static void point(struct mock_switch *sw, int a, int b)
{
	struct mock_port *port = &sw->ports[MOCK_A][a];

	if (port->aim == b)
		return;
	mock_log(sw, "move %d %d %d", a, port->aim, b);
	sw->now = mock_now();
	sw->settled_at = sw->now + sw->options.settle;
	move_b(sw, port->aim, 0);
	move_b(sw, b, a);
	port->settled_at = sw->settled_at;
	port->aim = b;
	port->moves++;
}

/* A stuck mirror shows as failed once it has been asked to move. Port 0 is never stuck. */
static bool is_stuck(struct mock_switch *sw, enum mock_side side, int number)
{
	sw->ports[side][number].failed = sw->ports[side][number].stuck;
	return sw->ports[side][number].stuck;
}

static bool can_move(struct mock_switch *sw, int a, int b)
{
	int old_a = sw->ports[MOCK_B][b].aim, old_b = sw->ports[MOCK_A][a].aim, stuck;

	if (old_b == b)
		return true;
	stuck = is_stuck(sw, MOCK_A, a) + is_stuck(sw, MOCK_A, old_a) + is_stuck(sw, MOCK_B, b) +
		is_stuck(sw, MOCK_B, old_b);
	return !stuck;
}

void mock_steer(struct mock_switch *sw, int a)
{
	const struct mock_port *port = &sw->ports[MOCK_A][a];
	int b = port->inactive ? 0 : port->peer, other = sw->ports[MOCK_B][b].aim;

	if (!can_move(sw, a, b))
		return;
	if (other && other != a)
		point(sw, other, 0);
	point(sw, a, b);
}

enum mock_verdict mock_may_part(struct mock_switch *sw, int a)
{
	return sw->options.stuck == MOCK_STUCK_REFUSE && !can_move(sw, a, 0) ? MOCK_CANNOT_MOVE
									     : MOCK_DONE;
}

enum mock_verdict mock_may_join(struct mock_switch *sw, int a, int b)
{
	const struct mock_port *from = mock_port(sw, MOCK_A, a), *to = mock_port(sw, MOCK_B, b);

	if (!from || !to)
		return MOCK_BAD_PORT;
	if (!sw->options.takeover && (from->peer || to->peer))
		return MOCK_IN_USE;
	if (sw->options.stuck == MOCK_STUCK_REFUSE && !can_move(sw, a, b))
		return MOCK_CANNOT_MOVE;
	return MOCK_DONE;
}

static void forget(struct mock_switch *sw, int a)
{
	struct mock_port *port = &sw->ports[MOCK_A][a];

	if (port->two_way && port->peer <= sw->n_ports[MOCK_A])
		sw->ports[MOCK_A][port->peer].two_way = false;
	sw->ports[MOCK_B][port->peer].peer = 0;
	port->peer = 0;
	port->inactive = false;
	port->two_way = false;
}

void mock_join(struct mock_switch *sw, int a, int b, bool inactive)
{
	struct mock_port *from = &sw->ports[MOCK_A][a], *to = &sw->ports[MOCK_B][b];

	if (from->peer != b && (from->peer || to->peer)) {
		mock_log(sw, "takeover %d %d", a, b);
		sw->counts.takeovers++;
	}
	if (sw->options.stuck != MOCK_STUCK_LIST && !can_move(sw, a, b))
		return;
	forget(sw, a);
	forget(sw, to->peer);
	from->peer = b;
	from->inactive = inactive;
	to->peer = a;
	mock_steer(sw, a);
}

void mock_part(struct mock_switch *sw, int a)
{
	if (sw->options.stuck != MOCK_STUCK_LIST && !can_move(sw, a, 0))
		return;
	forget(sw, a);
	mock_steer(sw, a);
}

void mock_part_all(struct mock_switch *sw)
{
	for (int a = 1; a <= sw->n_ports[MOCK_A]; a++)
		mock_part(sw, a);
}

/* With no power even a stuck mirror falls back. */
void mock_power_cut(struct mock_switch *sw)
{
	for (int a = 1; a <= sw->n_ports[MOCK_A]; a++) {
		forget(sw, a);
		point(sw, a, 0);
	}
	for (int side = MOCK_A; side <= MOCK_B; side++)
		for (int i = 1; i <= sw->n_ports[side]; i++)
			sw->ports[side][i].blocked = false;
}
