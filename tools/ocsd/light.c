// SPDX-License-Identifier: GPL-2.0-only
/*
 * The readings of a batch. A unit may answer before its light has settled, and
 * its monitors average over time, so a new circuit that looks bad is measured
 * again until it looks good or its time is up.
 */
#include "unit.h"

static bool is_lit(int32_t power)
{
	return power != OCS_UNKNOWN && power >= OCS_DARK_POWER;
}

static int32_t loss_of(const struct unit *unit, uint32_t a)
{
	const struct mirror *in = &unit->mirrors[a], *out = &unit->mirrors[in->peer];

	if (!in->peer || !is_lit(in->power) || out->power == OCS_UNKNOWN)
		return OCS_UNKNOWN;
	return in->power - out->power;
}

bool light_looks_bad(const struct unit *unit, uint32_t a)
{
	int32_t loss = loss_of(unit, a), budget = unit->config->loss_budget;

	return loss != OCS_UNKNOWN &&
	       (!is_lit(unit->mirrors[unit->mirrors[a].peer].power) || (budget && loss > budget));
}

static bool is_new(const struct unit *unit, uint32_t port)
{
	const struct mirror *mirror = &unit->mirrors[port];

	return mirror->peer && (mirror->sent || unit->mirrors[mirror->peer].sent);
}

static bool is_unsettled(const struct unit *unit, uint32_t port)
{
	const struct mirror *mirror = &unit->mirrors[port];

	return is_new(unit, port) && !mirror_is_shut(mirror) &&
	       !mirror_is_shut(&unit->mirrors[mirror->peer]) &&
	       light_looks_bad(unit, MIN(port, mirror->peer));
}

static void report(const struct unit *unit, uint32_t port, uint64_t now)
{
	const struct mirror *mirror = &unit->mirrors[port], *peer = &unit->mirrors[mirror->peer];
	const struct ocs_batch *batch = unit->change.batch;
	bool is_a = port <= unit_n_a(unit);
	struct ocs_reading *reading =
		is_a ? &batch->readings[OCS_SIDE_A][port - 1]
		     : &batch->readings[OCS_SIDE_B][port - unit_n_a(unit) - 1];

	reading->blocked = mirror_is_shut(mirror);
	/* A path that no light enters may be called failed too. */
	reading->failed = mirror->failed && (unit->protocol->ask_state || is_lit(mirror->power));
	reading->power = mirror->power;
	if (!is_a || !mirror->peer)
		return;
	reading->peer = mirror->peer - unit_n_a(unit);
	reading->late = mirror->late;
	/* The light may be that of the port's last circuit, which would make a false baseline. */
	if (!mirror->sent || !peer->vacated || now - peer->vacated >= unit->config->settle_ms ||
	    light_looks_bad(unit, port))
		reading->loss = loss_of(unit, port);
}

static void ask(struct unit *unit, const bool *chosen)
{
	struct ports ports = unit_list(unit, 0);

	for (uint32_t port = 1; port <= unit_n_ports(unit); port++)
		if (chosen[port] && unit->mirrors[port].monitored)
			ports_add(&ports, port);
	if (ports.count)
		unit->protocol->ask_power(unit, ports);
}

/* The listing may be part of the same step, so this goes by where the ports ought to be. */
void light_ask(struct unit *unit)
{
	bool chosen[MAX_UNIT_PORTS + 1] = {};

	for (uint32_t port = 1; port <= unit_n_ports(unit); port++) {
		struct mirror *mirror = &unit->mirrors[port];
		uint32_t peer = mirror->moving ? mirror->goal : mirror->known;

		mirror->power = OCS_UNKNOWN;
		chosen[port] |= unit->change.batch->read_all || (mirror->sent && peer);
		chosen[peer] |= mirror->sent;
	}
	ask(unit, chosen);
}

static int measure_again(struct unit *unit)
{
	bool chosen[MAX_UNIT_PORTS + 1] = {};

	for (uint32_t port = 1; port <= unit_n_ports(unit); port++)
		chosen[port] = is_unsettled(unit, port);
	ask(unit, chosen);
	return talk_send(unit, light_judge);
}

int light_judge(struct unit *unit)
{
	uint64_t now = unit_now();
	size_t unsettled = 0;

	for (uint32_t a = 1; a <= unit_n_a(unit); a++)
		unsettled += is_unsettled(unit, a);
	if (change_wait(unit, unsettled, measure_again))
		return 0;
	for (uint32_t port = 1; port <= unit_n_ports(unit); port++)
		if (unit->change.batch->read_all || is_new(unit, port))
			report(unit, port, now);
	return unit_batch_done(unit);
}
