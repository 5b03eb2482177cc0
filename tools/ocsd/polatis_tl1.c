// SPDX-License-Identifier: GPL-2.0-only
/* Polatis over TL1. It numbers its ports as we do: ingress first, then egress. */
#include "tl1.h"

/* The most that a working client is known to ask for at once. */
#define PORTS_A_QUERY 640

static void put_ports(struct unit *unit, struct ports ports)
{
	bool is_range = ports.count > 2;

	for (size_t i = 1; i < ports.count; i++)
		is_range &= ports.at[i] == ports.at[i - 1] + 1;
	if (is_range) {
		link_put_number(unit, ports.at[0]);
		link_put(unit, "&&");
		link_put_number(unit, ports.at[ports.count - 1]);
	} else {
		link_put_ports(unit, ports, "&");
	}
}

static void ask_ports(struct unit *unit, const char *verb, struct ports ports, row_fn row)
{
	while (ports.count) {
		tl1_begin(unit, verb, row ? NEED_NOTHING : NEED_CHANGE, row);
		put_ports(unit, ports_take(&ports, row ? PORTS_A_QUERY : SIZE_MAX));
		tl1_end(unit, ":");
	}
}

static bool take_serial(struct unit *unit, const char *row)
{
	const char *serial = tl1_field(row, "SN=");

	return !serial || unit->serial[0] || scan_serial(unit, serial);
}

static bool take_size(struct unit *unit, const char *row)
{
	const char *size = tl1_field(row, "SIZE=");

	return size && scan_size(unit, size, "X");
}

static bool take_monitor(struct unit *unit, const char *row)
{
	const char *number = tl1_field(row, "PORT=");
	uint32_t port;

	if (!number || !scan_port(unit, &number, &port))
		return false;
	unit->mirrors[port].monitored = true;
	return true;
}

static int find_monitors(struct unit *unit)
{
	for (uint32_t port = 1; port <= unit_n_ports(unit); port++)
		unit->mirrors[port].monitored = false;
	tl1_ask(unit, "RTRV-EQPT", "PMON", ":::PARAMETER=CONFIG", NEED_NOTHING, take_monitor);
	return talk_send(unit, unit_greeted);
}

static int identify(struct unit *unit)
{
	tl1_ask(unit, "RTRV-INV", "OCS", ":", NEED_REPLY, take_serial);
	tl1_ask(unit, "RTRV-EQPT", "SYSTEM", ":::PARAMETER=SIZE", NEED_REPLY, take_size);
	return talk_send(unit, find_monitors);
}

static int greet(struct unit *unit)
{
	return tl1_log_in(unit, identify);
}

static void fence(struct unit *unit)
{
	if (tl1_needs_fence(unit))
		tl1_ask(unit, "RTRV-HDR", "", ":", NEED_REPLY, scan_anything);
}

static bool take_circuit(struct unit *unit, const char *row)
{
	uint32_t a, b;

	return scan_port(unit, &row, &a) && scan_word(&row, ",") && scan_port(unit, &row, &b) &&
	       !*row && view_join(unit, a, b);
}

static void ask_circuits(struct unit *unit)
{
	tl1_ask(unit, "RTRV-PATCH", "", ":", NEED_REPLY, take_circuit);
}

static bool take_shutter(struct unit *unit, const char *row)
{
	uint32_t port;

	if (!scan_port(unit, &row, &port) || !scan_word(&row, ":"))
		return false;
	unit->mirrors[port].blocked = scan_word(&row, "CLOSED");
	return (unit->mirrors[port].blocked || scan_word(&row, "OPEN")) && !*row;
}

static void ask_state(struct unit *unit)
{
	struct ports all = unit_list(unit, 0);

	for (uint32_t port = 1; port <= unit_n_ports(unit); port++)
		ports_add(&all, port);
	ask_ports(unit, "RTRV-PORT-SHUTTER", all, take_shutter);
}

static bool take_power(struct unit *unit, const char *row)
{
	uint32_t port;

	if (!scan_port(unit, &row, &port) || !scan_word(&row, ":"))
		return false;
	unit->mirrors[port].power = scan_power(&row);
	return true;
}

static void ask_power(struct unit *unit, struct ports ports)
{
	ask_ports(unit, "RTRV-PORT-POWER", ports, take_power);
}

static void ask_steer(struct unit *unit, struct ports breaks, struct ports makes)
{
	ask_ports(unit, "DLT-PATCH", breaks, NULL);
	if (!makes.count)
		return;
	tl1_begin(unit, "ENT-PATCH", NEED_CHANGE, NULL);
	link_put_ports(unit, makes, "&");
	link_put(unit, ",");
	link_put_ports(unit, unit_goals(unit, makes), "&");
	tl1_end(unit, ":");
}

static void ask_shutter(struct unit *unit, struct ports ports, bool block)
{
	ask_ports(unit, block ? "OPR-PORT-SHUTTER" : "RLS-PORT-SHUTTER", ports, NULL);
}

const struct protocol polatis_tl1 = {
	.receive = tl1_receive,
	.fence = fence,
	.greet = greet,
	.ask_circuits = ask_circuits,
	.ask_state = ask_state,
	.ask_power = ask_power,
	.ask_steer = ask_steer,
	.ask_shutter = ask_shutter,
	.takes_over = true,
};
