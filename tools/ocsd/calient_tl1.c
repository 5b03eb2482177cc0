// SPDX-License-Identifier: GPL-2.0-only
/*
 * Calient S-series over TL1. Its ports are called x.y.z, and each has two
 * fibres: in the order of their names, port i has iA going in and iB coming out.
 */
#include <stdio.h>

#include "tl1.h"

#define MAX_PART 999
/* Above this, one reply with every port costs less than a command for each. */
#define FEW_PORTS 8

static bool scan_key(const char **text, uint32_t *key)
{
	uint32_t part;

	*key = 0;
	for (int i = 0; i < 3; i++) {
		if ((i && *(*text)++ != '.') || !ocs_scan_number(text, MAX_PART, &part))
			return false;
		*key = *key * (MAX_PART + 1) + part;
	}
	return true;
}

static int compare_names(const void *left, const void *right)
{
	return (int)((const struct port_name *)left)->key -
	       (int)((const struct port_name *)right)->key;
}

/* The A port of a name. */
static bool scan_name(const struct unit *unit, const char **text, uint32_t *a)
{
	struct port_name wanted, *found;

	if (!scan_key(text, &wanted.key))
		return false;
	found = bsearch(&wanted, unit->names, unit->n_names, sizeof(wanted), compare_names);
	*a = found ? found - unit->names + 1 : 0;
	return found;
}

static const char *name_of(const struct unit *unit, uint32_t port)
{
	return unit->names[port - 1 - (port > unit_n_a(unit) ? unit_n_a(unit) : 0)].text;
}

static void put_pair(struct unit *unit, uint32_t one, const char *between, uint32_t other)
{
	link_put(unit, name_of(unit, one));
	link_put(unit, between);
	link_put(unit, name_of(unit, other));
}

static bool take_identity(struct unit *unit, const char *row)
{
	const char *serial = tl1_field(row, "SERIALNUMBER=");

	return serial && scan_serial(unit, serial);
}

static bool take_port(struct unit *unit, const char *row)
{
	const uint32_t base = MAX_PART + 1;
	struct port_name *name;
	uint32_t key;

	if (!scan_key(&row, &key) || *row != ':' || unit->n_names == OCS_MAX_PORTS)
		return false;
	name = OCS_PUSH(unit->names, unit->n_names);
	if (!name)
		return false;
	name->key = key;
	snprintf(name->text, sizeof(name->text), "%u.%u.%u", key / base / base % base,
		 key / base % base, key % base);
	return true;
}

static int number_ports(struct unit *unit)
{
	if (!view_resize(unit, unit->n_names, unit->n_names))
		return unit_fail(unit, -EPROTO, "it lists no ports");
	qsort(unit->names, unit->n_names, sizeof(*unit->names), compare_names);
	for (size_t i = 1; i < unit->n_names; i++)
		if (unit->names[i].key == unit->names[i - 1].key)
			return unit_fail(unit, -EPROTO, "it lists port %s twice",
					 unit->names[i].text);
	for (uint32_t port = 1; port <= unit_n_ports(unit); port++)
		unit->mirrors[port].monitored = true;
	return unit_greeted(unit);
}

static int identify(struct unit *unit)
{
	unit->n_names = 0;
	tl1_ask(unit, "RTRV-NE", "", "", NEED_REPLY, take_identity);
	tl1_ask(unit, "INH-MSG", "", "", NEED_NOTHING, NULL);
	tl1_ask(unit, "RTRV-PORT", "0", "", NEED_REPLY, take_port);
	return talk_send(unit, number_ports);
}

static int greet(struct unit *unit)
{
	return tl1_log_in(unit, identify);
}

static void fence(struct unit *unit)
{
	if (tl1_needs_fence(unit))
		tl1_ask(unit, "RTRV-NE", "", "", NEED_REPLY, scan_anything);
}

static bool take_fibre(struct unit *unit, uint32_t from, uint32_t to, struct mirror state)
{
	struct mirror *mirror = &unit->mirrors[from];

	mirror->inactive = state.inactive;
	mirror->tuning = state.tuning;
	mirror->failed = state.failed;
	mirror->two_way = state.two_way;
	mirror->reversed = state.reversed;
	return view_join(unit, from, unit_n_a(unit) + to);
}

static bool take_circuit(struct unit *unit, const char *row)
{
	const char *admin, *condition;
	struct mirror state;
	uint32_t from, to;

	if (!scan_name(unit, &row, &from) || (*row != '>' && *row != '-'))
		return false;
	state.two_way = *row++ == '-';
	if (!scan_name(unit, &row, &to) || *row != ':')
		return false;
	admin = tl1_field(row, "AS=");
	condition = admin ? tl1_field(admin, "OC=") : NULL;
	if (!condition)
		return false;
	state.inactive = !scan_word(&admin, "IS");
	state.tuning = !state.inactive && scan_word(&condition, "INIT");
	state.failed = scan_word(&condition, "FAIL") || scan_word(&condition, "NOHW");
	state.reversed = false;
	if (!take_fibre(unit, from, to, state))
		return false;
	state.reversed = true;
	return !state.two_way || from == to || take_fibre(unit, to, from, state);
}

static void ask_circuits(struct unit *unit)
{
	tl1_ask(unit, "RTRV-CRS", "", "::ALL", NEED_REPLY, take_circuit);
}

static bool take_power(struct unit *unit, const char *row)
{
	const char *in, *out;
	uint32_t a;

	if (!scan_name(unit, &row, &a) || *row != ':')
		return false;
	in = tl1_field(row, "INPWR=");
	out = tl1_field(row, "OUTPWR=");
	unit->mirrors[a].power = in ? scan_power(&in) : OCS_UNKNOWN;
	unit->mirrors[unit_n_a(unit) + a].power = out ? scan_power(&out) : OCS_UNKNOWN;
	return true;
}

static void ask_power(struct unit *unit, struct ports ports)
{
	if (ports.count > FEW_PORTS)
		tl1_ask(unit, "RTRV-PORT-SUM", "0", "", NEED_NOTHING, take_power);
	for (size_t i = 0; ports.count <= FEW_PORTS && i < ports.count; i++)
		tl1_ask(unit, "RTRV-PORT-SUM", name_of(unit, ports.at[i]), "", NEED_NOTHING,
			take_power);
}

static bool take_tuning(struct unit *unit, const char *row)
{
	const char *condition = tl1_field(row, "INOC=");
	uint32_t a;

	if (!scan_name(unit, &row, &a))
		return false;
	unit->mirrors[a].tuning = condition && scan_word(&condition, "INIT");
	return true;
}

static void ask_tuning(struct unit *unit, uint32_t a)
{
	tl1_ask(unit, "RTRV-PORT", name_of(unit, a), "", NEED_NOTHING, take_tuning);
}

static void ask_activate(struct unit *unit, uint32_t a, uint32_t b, bool two_way)
{
	tl1_begin(unit, "ACT-CRS", NEED_CHANGE, NULL);
	put_pair(unit, a, ",", b);
	tl1_tag(unit);
	link_put(unit, "::");
	put_pair(unit, a, two_way ? "-" : ">", b);
	link_put(unit, ",SYSTEM");
	tl1_close(unit);
}

static void ask_enter(struct unit *unit, uint32_t a, uint32_t b, bool activate)
{
	tl1_begin(unit, "ENT-CRS", NEED_CHANGE, NULL);
	put_pair(unit, a, ",", b);
	tl1_end(unit, "::SYSTEM,1WAY");
	if (activate)
		ask_activate(unit, a, b, false);
}

/* The A port that the connection of @a was listed from. */
static uint32_t source_of(const struct unit *unit, uint32_t a)
{
	const struct mirror *mirror = &unit->mirrors[a];

	return mirror->reversed ? mirror->peer - unit_n_a(unit) : a;
}

static void ask_about(struct unit *unit, const char *verb, uint32_t a)
{
	const struct mirror *source = &unit->mirrors[source_of(unit, a)];

	tl1_begin(unit, verb, NEED_CHANGE, NULL);
	tl1_tag(unit);
	link_put(unit, "::");
	put_pair(unit, source_of(unit, a), source->two_way ? "-" : ">", source->peer);
	tl1_close(unit);
}

/* We make none, but find connections that go both ways. Their halves can only go together. */
static void ask_break(struct unit *unit, uint32_t a)
{
	const struct mirror *mirror = &unit->mirrors[a];
	uint32_t back = mirror->peer - unit_n_a(unit);
	const struct mirror *twin = mirror->two_way && back != a ? &unit->mirrors[back] : NULL;
	bool twin_goes = twin && twin->moving && twin->goal != twin->peer;

	if (twin_goes && mirror->reversed)
		return;
	if (unit->change.careful && !mirror->inactive)
		ask_about(unit, "CANC-CRS", a);
	ask_about(unit, "DLT-CRS", a);
	if (twin && !twin_goes)
		ask_enter(unit, back, a, !twin->inactive);
}

static void ask_steer(struct unit *unit, struct ports breaks, struct ports makes)
{
	for (size_t i = 0; i < breaks.count; i++)
		ask_break(unit, breaks.at[i]);
	for (size_t i = 0; i < makes.count; i++) {
		const struct mirror *mirror = &unit->mirrors[makes.at[i]];

		if (mirror->peer != mirror->goal)
			ask_enter(unit, makes.at[i], mirror->goal, unit->change.careful);
		else
			ask_activate(unit, makes.at[i], mirror->goal, false);
	}
}

/* It has no shutters, but a connection that is switched off shows as a blocked A port. */
static void ask_shutter(struct unit *unit, struct ports ports, bool block)
{
	for (size_t i = 0; i < ports.count && !block; i++) {
		uint32_t a = source_of(unit, ports.at[i]);

		ask_activate(unit, a, unit->mirrors[a].peer, unit->mirrors[a].two_way);
	}
	if (block)
		stpcpy(unit->talk.refusal, "a Calient cannot block a port");
}

const struct protocol calient_tl1 = {
	.receive = tl1_receive,
	.fence = fence,
	.greet = greet,
	.ask_circuits = ask_circuits,
	.ask_power = ask_power,
	.ask_tuning = ask_tuning,
	.ask_steer = ask_steer,
	.ask_shutter = ask_shutter,
};
