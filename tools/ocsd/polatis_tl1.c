// SPDX-License-Identifier: GPL-2.0-only
/* Polatis over TL1. It numbers its ports as we do: ingress first, then egress. */
#include "tl1.h"

/* The most that a working client is known to ask for at once. */
#define PORTS_A_QUERY 640

static bool is_range(struct ports ports)
{
	for (size_t i = 1; i < ports.count; i++)
		if (ports.at[i] != ports.at[i - 1] + 1)
			return false;
	return ports.count > 2;
}

static void query(struct unit *unit, struct request request, struct ports ports)
{
	while (ports.count) {
		request.need = NEED_NOTHING;
		request.ports = ports_take(&ports, unit->talk.list_limit ?: PORTS_A_QUERY);
		tl1_open(unit, request);
		if (!unit->talk.list_limit && is_range(request.ports)) {
			link_put_number(unit, request.ports.at[0]);
			link_put(unit, "&&");
			link_put_number(unit, request.ports.at[request.ports.count - 1]);
		} else {
			link_put_ports(unit, request.ports, "&");
		}
		tl1_end(unit, ":");
	}
}

static void change(struct unit *unit, const char *verb, struct ports ports)
{
	tl1_begin(unit, verb, NEED_CHANGE, NULL);
	link_put_ports(unit, ports, "&");
	tl1_end(unit, ":");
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

static bool take_any_shutter(struct unit *unit, const char *row)
{
	unit->has_shutters = true;
	return true;
}

static int find_features(struct unit *unit)
{
	unit->has_shutters = false;
	tl1_ask(unit, "RTRV-PORT-SHUTTER", "1", ":", NEED_NOTHING, take_any_shutter);
	for (uint32_t port = 1; port <= unit_n_ports(unit); port++)
		unit->mirrors[port].monitored = false;
	tl1_ask(unit, "RTRV-EQPT", "PMON", ":::PARAMETER=CONFIG", NEED_NOTHING, take_monitor);
	return talk_send(unit, unit_greeted);
}

static int identify(struct unit *unit)
{
	tl1_ask(unit, "RTRV-INV", "OCS", ":", NEED_REPLY, take_serial);
	tl1_ask(unit, "RTRV-EQPT", "SYSTEM", ":::PARAMETER=SIZE", NEED_REPLY, take_size);
	return talk_send(unit, find_features);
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
	/* The word for closed is not known. */
	unit->mirrors[port].blocked = !scan_word(&row, "OPEN");
	return !row[strspn(row, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_ ")];
}

static void ask_shutters(struct unit *unit, struct ports ports)
{
	query(unit,
	      (struct request){ .name = "RTRV-PORT-SHUTTER",
				.row = take_shutter,
				.ask = ask_shutters },
	      ports);
}

static void ask_state(struct unit *unit)
{
	struct ports all = unit_list(unit, 1);

	for (uint32_t port = 1; port <= unit_n_ports(unit); port++)
		ports_add(&all, port);
	if (unit->has_shutters)
		ask_shutters(unit, all);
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
	query(unit,
	      (struct request){ .name = "RTRV-PORT-POWER", .row = take_power, .ask = ask_power },
	      ports);
}

static void ask_steer(struct unit *unit, struct ports breaks, struct ports makes)
{
	if (breaks.count)
		change(unit, "DLT-PATCH", breaks);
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
	change(unit, block ? "OPR-PORT-SHUTTER" : "RLS-PORT-SHUTTER", ports);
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
