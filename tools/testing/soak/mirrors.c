// SPDX-License-Identifier: GPL-2.0-only
/* The promises about the hardware, checked against the simulator's own record. */
#include <fcntl.h>
#include <unistd.h>

#include "soak.h"

#define RECORD "/sys/kernel/debug/ocs_sim/mirrors"

static bool is_stuck(const struct port *port)
{
	return port && port->flaw == STUCK;
}

/* May the mirror of @a be elsewhere than it should? */
static bool is_hindered(const struct port *a)
{
	const struct port *goal = across(a, a->want);

	if (model.units[a->sw].state || model.units[a->sw].erratic || (a->severed && !a->peer))
		return true;
	return is_stuck(a) || is_stuck(across(a, a->peer)) || is_stuck(goal) ||
	       (goal && is_stuck(across(goal, goal->peer)));
}

static uint32_t next_number(const char **text)
{
	uint32_t number = 0;

	while (**text && (**text < '0' || **text > '9'))
		++*text;
	require(ocs_scan_number(text, UINT32_MAX, &number), "%s is cut short", RECORD);
	return number;
}

/* A mirror that ends where it began has not moved, and any other has moved once. */
static void take_mirror(struct port *a, uint32_t peer, uint32_t moves)
{
	const struct unit *unit = &model.units[a->sw];
	bool loose = a->loose || unit->erratic;

	if (peer == a->peer && moves == a->moves)
		return;
	require(unit->state != OCS_SWITCH_STATE_UNREACHABLE, "%s moved while its switch was away",
		text_of(a).text);
	require(loose || moves - a->moves == (peer != a->peer),
		"%s moved %u times to get from %u to %u", text_of(a).text, moves - a->moves,
		a->peer, peer);
	require(loose || peer == a->want || !peer, "%s went to %u, and should be at %u",
		text_of(a).text, peer, a->want);
	if (a->peer && across(a, a->peer)->peer == a->number)
		across(a, a->peer)->peer = 0;
	if (peer)
		across(a, peer)->peer = a->number;
	a->peer = peer;
	a->moves = moves;
}

static void read_mirrors(void)
{
	static char record[MAX_SWITCHES * MAX_PORTS * 32];
	int fd = open(RECORD, O_RDONLY | O_CLOEXEC);
	const char *text = record;
	ssize_t size;

	require(fd >= 0, "cannot open %s: %m", RECORD);
	size = read(fd, record, sizeof(record) - 1);
	close(fd);
	require(size > 0, "cannot read %s", RECORD);
	record[size] = '\0';
	for (uint32_t line = 0; line < model.n_switches * model.n_ports; line++) {
		uint32_t sw = next_number(&text), number = next_number(&text);
		uint32_t peer = next_number(&text), moves = next_number(&text);

		require(sw < model.n_switches && number && number <= model.n_ports,
			"%s has a switch of another pod", RECORD);
		take_mirror(port_at(sw, OCS_SIDE_A, number), peer, moves);
	}
}

static void check_mirror(const struct port *a)
{
	const struct port *b = across(a, a->peer);

	require(a->peer == a->want || is_hindered(a), "%s is at %u, and should be at %u",
		text_of(a).text, a->peer, a->want);
	require(!b || !user_of(a) || !user_of(b) || user_of(a) == user_of(b), "%s joins s%u to s%u",
		text_of(a).text, user_of(a), user_of(b));
	require(!a->fresh || model.units[a->sw].state || model_is_lit(a),
		"%s passed the preflight with no good light", text_of(a).text);
}

/* The counts of moves add up, so this need not follow an operation that should move nothing. */
void mirrors_check(void)
{
	read_mirrors();
	ocs_for_each_model_port(port) {
		if (port->side == OCS_SIDE_A && (port->peer || port->want))
			check_mirror(port);
		port->severed &= port->peer != port->want;
		port->fresh = false;
		port->loose = false;
	}
	model_survey();
}
