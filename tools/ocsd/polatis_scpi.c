// SPDX-License-Identifier: GPL-2.0-only
/*
 * Polatis over SCPI. Replies carry no tag, and a command that fails has none,
 * so each is followed by *idn?, whose known reply marks its end.
 */
#include "unit.h"

/* Where a working client splits its queries. */
#define PORTS_A_QUERY 256

static void end_request(struct unit *unit, struct request request)
{
	talk_expect(unit, request);
	link_put(unit, "\n*idn?\n");
}

static void ask(struct unit *unit, const char *command, enum need need, row_fn row)
{
	link_put(unit, command);
	end_request(unit, (struct request){ .name = command, .need = need, .row = row });
}

static void put_list(struct unit *unit, struct ports ports)
{
	link_put(unit, "(@");
	link_put_ports(unit, ports, ",");
	link_put(unit, ")");
}

/* Maker, product, serial number and firmware. */
static bool take_identity(struct unit *unit, const char *line)
{
	const char *product = strchr(line, ','),
		   *serial = product ? strchr(product + 1, ',') : NULL;

	if (!serial || strlen(line) >= sizeof(unit->talk.identity) ||
	    !scan_serial(unit, serial + 1))
		return false;
	stpcpy(unit->talk.identity, line);
	return true;
}

/* Like: -222, "Data out of range" */
static bool is_error(const char *line)
{
	char *rest;

	return strtol(line, &rest, 10) && *rest == ',' && strchr(rest, '"');
}

static int take_line(struct unit *unit, const char *line)
{
	struct talk *talk = &unit->talk;
	bool first = !talk->identity[0];
	struct request *request;
	int err = 0;

	if (!*line)
		return 0;
	if (talk->n_answered == talk->count)
		return talk_malformed(unit, line);
	request = &talk->requests[talk->n_answered];
	talk->current = request;
	/* Some units echo commands, and some send an error at once. */
	if (line[0] == '*' || line[0] == ':')
		return 0;
	if (!first && is_error(line))
		return talk_refused(unit, request, line);
	if (first || strcmp(line, talk->identity) != 0) {
		/* Only a change has several replies: that of *opc?, and that it had no error. */
		if ((talk->had_rows && request->need != NEED_CHANGE) || !request->row(unit, line))
			return talk_malformed(unit, line);
		talk->had_rows = true;
		if (!first)
			return 0;
	}
	if (!talk->had_rows && request->need != NEED_CHANGE)
		err = talk_refused(unit, request, "");
	talk->had_rows = false;
	return err ?: talk_answered(unit, request);
}

static ssize_t receive(struct unit *unit, char *data, size_t size)
{
	char *next = data, *line;
	int err = 0;

	while (!err && (line = scan_line(&next, data + size)))
		err = take_line(unit, line);
	return err ?: next - data;
}

static bool take_power(struct unit *unit, const char *line)
{
	const struct ports *ports = &unit->talk.current->ports;

	for (size_t i = 0; i < ports->count; i++) {
		struct mirror *mirror = &unit->mirrors[ports->at[i]];

		if (!scan_word(&line, i ? "," : "("))
			return false;
		mirror->power = scan_power(&line);
		mirror->monitored = true;
	}
	return scan_word(&line, ")") && !*line;
}

static void ask_power(struct unit *unit, struct ports ports)
{
	while (ports.count) {
		struct request request = {
			.name = ":pmon:pow?",
			.need = NEED_NOTHING,
			.row = take_power,
			.ports = ports_take(&ports, unit->talk.list_limit ?: PORTS_A_QUERY),
			.ask = ask_power,
		};

		link_put(unit, ":pmon:pow? ");
		put_list(unit, request.ports);
		end_request(unit, request);
	}
}

static int assume_monitors(struct unit *unit)
{
	for (uint32_t port = 2; port <= unit_n_ports(unit); port++)
		if (port != unit_n_a(unit) + 1)
			unit->mirrors[port].monitored = unit->mirrors[port - 1].monitored;
	return unit_greeted(unit);
}

/* No query lists the monitors, so the first port of each side speaks for the others. */
static int find_monitors(struct unit *unit)
{
	for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++) {
		struct ports first = unit_list(unit, side);

		ports_add(&first, unit_port(unit, side, 1));
		unit->mirrors[*first.at].monitored = false;
		ask_power(unit, first);
	}
	return talk_send(unit, assume_monitors);
}

static bool take_size(struct unit *unit, const char *line)
{
	return scan_size(unit, line, ",");
}

static int find_size(struct unit *unit)
{
	ask(unit, ":oxc:swit:size?", NEED_REPLY, take_size);
	return talk_send(unit, find_monitors);
}

static int greet(struct unit *unit)
{
	link_put(unit, "*idn?\n");
	talk_expect(unit,
		    (struct request){ .name = "*idn?", .need = NEED_REPLY, .row = take_identity });
	return talk_send(unit, find_size);
}

static bool scan_list(const struct unit *unit, const char **text, struct ports *ports)
{
	uint32_t port;

	if (!scan_word(text, "(@"))
		return false;
	while (!scan_word(text, ")")) {
		if ((ports->count && !scan_word(text, ",")) || ports->count == unit_n_ports(unit) ||
		    !scan_port(unit, text, &port))
			return false;
		ports_add(ports, port);
	}
	return true;
}

/* "(@1,2),(@17,18)", or as one source has it, "(@1),(@17);(@2),(@18)". */
static bool take_circuits(struct unit *unit, const char *line)
{
	do {
		struct ports a = unit_list(unit, 1), b = unit_list(unit, 2);

		if (!scan_list(unit, &line, &a) || !scan_word(&line, ",") ||
		    !scan_list(unit, &line, &b) || a.count != b.count)
			return false;
		for (size_t i = 0; i < a.count; i++)
			if (!view_join(unit, a.at[i], b.at[i]))
				return false;
	} while (scan_word(&line, ";"));
	return !*line;
}

static void ask_circuits(struct unit *unit)
{
	ask(unit, ":oxc:swit:conn:stat?", NEED_REPLY, take_circuits);
}

static bool take_state(struct unit *unit, const char *line)
{
	for (uint32_t port = 1; port <= unit_n_ports(unit); port++) {
		struct mirror *mirror = &unit->mirrors[port];

		if (!scan_word(&line, port > 1 ? "," : "("))
			return false;
		mirror->blocked = scan_word(&line, "D");
		mirror->failed = !mirror->blocked && scan_word(&line, "F");
		if (!mirror->blocked && !mirror->failed && !scan_word(&line, "E"))
			return false;
	}
	return scan_word(&line, ")") && !*line;
}

static void ask_state(struct unit *unit)
{
	ask(unit, ":oxc:swit:port:stat?", NEED_NOTHING, take_state);
}

static void end_change(struct unit *unit, const char *name)
{
	link_put(unit, "*opc?\n:syst:err:all?");
	end_request(unit,
		    (struct request){ .name = name, .need = NEED_CHANGE, .row = scan_anything });
}

static void put_pairs(struct unit *unit, const char *command, struct ports a, struct ports b)
{
	if (!a.count)
		return;
	link_put(unit, command);
	put_list(unit, a);
	link_put(unit, ",");
	put_list(unit, b);
	link_put(unit, ";");
}

static void ask_steer(struct unit *unit, struct ports breaks, struct ports makes)
{
	struct ports peers = unit_list(unit, 2);

	for (size_t i = 0; i < breaks.count; i++)
		ports_add(&peers, unit->mirrors[breaks.at[i]].peer);
	link_put(unit, "*cls\n");
	put_pairs(unit, ":oxc:swit:conn:sub ", breaks, peers);
	put_pairs(unit, ":oxc:swit:conn:add ", makes, unit_goals(unit, makes));
	end_change(unit, "a change of circuits");
}

static void ask_shutter(struct unit *unit, struct ports ports, bool block)
{
	link_put(unit, block ? "*cls\n:oxc:swit:port:dis " : "*cls\n:oxc:swit:port:enab ");
	put_list(unit, ports);
	link_put(unit, ";");
	end_change(unit, block ? "to block a port" : "to unblock a port");
}

const struct protocol polatis_scpi = {
	.receive = receive,
	.greet = greet,
	.ask_circuits = ask_circuits,
	.ask_state = ask_state,
	.ask_power = ask_power,
	.ask_steer = ask_steer,
	.ask_shutter = ask_shutter,
	.takes_over = true,
};
