// SPDX-License-Identifier: GPL-2.0-only
/* The verbs of a Calient. Its nth port has A port n as its IN fibre, and B port n as its OUT. */
#include "tl1.h"

struct name {
	char text[32];
};

/* One way, or with @two_way also the way back. */
struct connection {
	int a, b;
	bool two_way;
};

static int n_ports(const struct mock_switch *sw)
{
	return MIN(sw->n_ports[MOCK_A], sw->n_ports[MOCK_B]);
}

/* With gaps, a module has five of its eight rows. */
static int rows(const struct mock_switch *sw)
{
	return sw->options.sparse_names ? 5 : 8;
}

static char *spell_name(char *to, const struct mock_switch *sw, int number)
{
	int i = number - 1;

	to = mock_spell(to, i / 8 / rows(sw) + 1, 1);
	*to++ = '.';
	to = mock_spell(to, i / 8 % rows(sw) + 1, 1);
	*to++ = '.';
	return mock_spell(to, i % 8 + 1, 1);
}

static struct name name_of(const struct mock_switch *sw, int number)
{
	struct name name = {};

	spell_name(name.text, sw, number);
	return name;
}

/* Returns the number of the port, or 0. */
static int scan_port(const struct mock_switch *sw, const char **text)
{
	const int limits[] = { MOCK_MAX_PORTS, rows(sw), 8 };
	int index = 0;

	for (int i = 0; i < 3; i++) {
		int part;

		if (i && **text != '.')
			return 0;
		*text += !!i;
		part = mock_scan(text);
		if (part < 1 || part > limits[i])
			return 0;
		index = index * limits[i] + part - 1;
	}
	return index < n_ports(sw) ? index + 1 : 0;
}

/* Two ports with one of @marks between them. */
static bool read_pair(const struct mock_switch *sw, const char *text, const char *marks,
		      struct connection *c)
{
	c->a = scan_port(sw, &text);
	if (!c->a || !*text || !strchr(marks, *text))
		return false;
	c->two_way = *text++ == '-';
	c->b = scan_port(sw, &text);
	return c->b && !*text;
}

static bool find(struct mock_tl1 *tl1, struct connection *c)
{
	const struct mock_port *a;

	if (!read_pair(tl1->sw, mock_cut(&tl1->args, ','), ">-", c))
		return false;
	a = mock_port(tl1->sw, MOCK_A, c->a);
	return a->peer == c->b && a->two_way == c->two_way;
}

static enum mock_tl1_error identity(struct mock_tl1 *tl1)
{
	mock_tl1_row(tl1, "%s:SERIALNUMBER=%s,SWPACKAGE=6.0-1,STATUS=OK,CHASSISTYPE=S%d,PLATFORM=S",
		     *tl1->sw->options.unit ? tl1->sw->options.unit : tl1->dialect->unnamed,
		     tl1->sw->options.serial, n_ports(tl1->sw));
	return MOCK_TL1_COMPLD;
}

static enum mock_tl1_error create(struct mock_tl1 *tl1)
{
	struct mock_switch *sw = tl1->sw;
	enum mock_verdict verdict;
	struct connection c;
	const char *kind;

	mock_cut(&tl1->args, ',');
	kind = mock_cut(&tl1->args, ',');
	if (!read_pair(sw, tl1->aid, ",", &c))
		return MOCK_TL1_BAD_ARGUMENT;
	c.two_way = !strcasecmp(kind, "2WAY");
	if (c.two_way ? c.a == c.b : !!strcasecmp(kind, "1WAY"))
		return MOCK_TL1_BAD_ARGUMENT;
	verdict = mock_may_join(sw, c.a, c.b);
	if (!verdict && c.two_way)
		verdict = mock_may_join(sw, c.b, c.a);
	if (verdict)
		return mock_tl1_error_of(verdict);

	mock_join(sw, c.a, c.b, sw->options.needs_act);
	if (c.two_way) {
		struct mock_port *a = mock_port(sw, MOCK_A, c.a), *b = mock_port(sw, MOCK_A, c.b);

		mock_join(sw, c.b, c.a, sw->options.needs_act);
		a->two_way = a->peer == c.b && b->peer == c.a;
		b->two_way = a->two_way;
	}
	return MOCK_TL1_COMPLD;
}

static enum mock_tl1_error set_active(struct mock_tl1 *tl1, bool active)
{
	struct connection c;

	if (!find(tl1, &c))
		return MOCK_TL1_BAD_ARGUMENT;
	for (int back = 0; back <= c.two_way; back++) {
		mock_port(tl1->sw, MOCK_A, back ? c.b : c.a)->inactive = !active;
		mock_steer(tl1->sw, back ? c.b : c.a);
	}
	return MOCK_TL1_COMPLD;
}

static enum mock_tl1_error activate(struct mock_tl1 *tl1)
{
	return set_active(tl1, true);
}

static enum mock_tl1_error deactivate(struct mock_tl1 *tl1)
{
	return set_active(tl1, false);
}

static enum mock_tl1_error delete_one(struct mock_tl1 *tl1)
{
	struct mock_switch *sw = tl1->sw;
	struct connection c;

	if (!find(tl1, &c))
		return MOCK_TL1_BAD_ARGUMENT;
	if ((sw->options.needs_canc && !mock_port(sw, MOCK_A, c.a)->inactive) ||
	    mock_may_part(sw, c.a) || (c.two_way && mock_may_part(sw, c.b)))
		return MOCK_TL1_FAILED;
	mock_part(sw, c.a);
	if (c.two_way)
		mock_part(sw, c.b);
	return MOCK_TL1_COMPLD;
}

static enum mock_tl1_error delete_all(struct mock_tl1 *tl1)
{
	tl1->sw->counts.delete_alls++;
	mock_part_all(tl1->sw);
	return MOCK_TL1_COMPLD;
}

/* Of the connection that starts at IN port @number, or empty. A 2WAY has its lower port first. */
static struct name id_of(const struct mock_switch *sw, int number)
{
	const struct mock_port *a = mock_port(sw, MOCK_A, number);
	struct name id = {};

	if (a && a->peer) {
		bool turn = a->two_way && a->peer < number;
		char *to = spell_name(id.text, sw, turn ? a->peer : number);

		*to++ = a->two_way ? '-' : '>';
		spell_name(to, sw, turn ? number : a->peer);
	}
	return id;
}

static const char *condition(const struct mock_switch *sw, const struct mock_port *a)
{
	if (!a || !a->peer || a->inactive)
		return "OK";
	if (sw->now < a->settled_at)
		return "INIT";
	return a->aim != a->peer || (a->unlit && sw->options.dark_fails) ? "FAIL" : "OK";
}

static enum mock_tl1_error connections(struct mock_tl1 *tl1)
{
	const struct mock_switch *sw = tl1->sw;

	if (strcasecmp(tl1->args, "ALL"))
		return MOCK_TL1_BAD_ARGUMENT;
	for (int number = 1; number <= n_ports(sw); number++) {
		const struct mock_port *a = mock_port(sw, MOCK_A, number);
		struct name id = id_of(sw, number);

		if (!a->peer || (a->two_way && a->peer < number))
			continue;
		mock_tl1_put_row(tl1, id.text, ":SRCPORT=", name_of(sw, number).text,
				 ",DSTPORT=", name_of(sw, a->peer).text,
				 ",GRPNAME=SYSTEM,CONNNAME=", id.text,
				 a->two_way ? ",CONNTYPE=2WAY" : ",CONNTYPE=1WAY",
				 a->inactive ? ",AS=UMA,OS=RDY,OC=" : ",AS=IS,OS=IS,OC=",
				 condition(sw, a), ",PS=UPR,AL=CL");
	}
	return MOCK_TL1_COMPLD;
}

static enum mock_tl1_error list_ports(struct mock_tl1 *tl1,
				      void (*put)(struct mock_tl1 *tl1, int number))
{
	const char *text = tl1->aid;
	int only = 0;

	if (strcmp(text, "0")) {
		only = scan_port(tl1->sw, &text);
		if (!only || *text)
			return MOCK_TL1_BAD_ARGUMENT;
	}
	for (int number = only ?: 1; number <= (only ?: n_ports(tl1->sw)); number++)
		put(tl1, number);
	return MOCK_TL1_COMPLD;
}

static void put_port(struct mock_tl1 *tl1, int number)
{
	const struct mock_port *in = mock_port(tl1->sw, MOCK_A, number);
	const struct mock_port *out = mock_port(tl1->sw, MOCK_B, number);

	mock_tl1_row(tl1,
		     "%s:WX,NONE,NONE:INAS=IS,INOS=%s,INOC=%s,INRS=NONE,OUTAS=IS,OUTOS=%s,OUTOC=%s,OUTRS=NONE",
		     name_of(tl1->sw, number).text, in->peer ? "IS" : "RDY",
		     in->failed ? "FAIL" : "OK", out->peer ? "IS" : "RDY",
		     out->failed ? "FAIL" : "OK");
}

static struct name power_of(const struct mock_switch *sw, enum mock_side side, int number)
{
	struct name power = {};
	char *to = power.text;
	int hundredths;

	if (!mock_is_monitored(sw, side))
		return (struct name){ "NONE" };
	hundredths = mock_power(sw, side, number);
	if (hundredths < 0)
		*to++ = '-';
	to = mock_spell(to, abs(hundredths) / 100, 1);
	*to++ = '.';
	mock_spell(to, abs(hundredths) % 100, 2);
	return power;
}

static void put_summary(struct mock_tl1 *tl1, int number)
{
	const struct mock_switch *sw = tl1->sw;
	const struct mock_port *in = mock_port(sw, MOCK_A, number);
	int from = mock_port(sw, MOCK_B, number)->peer;

	mock_tl1_put_row(tl1, name_of(sw, number).text,
			 ":ALIAS=,INPWR=", power_of(sw, MOCK_A, number).text,
			 ",OUTPWR=", power_of(sw, MOCK_B, number).text,
			 ",CONNNAME1=", id_of(sw, number).text,
			 ",CONNSTATE1=", in->peer ? condition(sw, in) : "",
			 ",CONNNAME2=", id_of(sw, from).text,
			 ",CONNSTATE2=", from ? condition(sw, mock_port(sw, MOCK_A, from)) : "");
}

static enum mock_tl1_error ports(struct mock_tl1 *tl1)
{
	return list_ports(tl1, put_port);
}

static enum mock_tl1_error summaries(struct mock_tl1 *tl1)
{
	return list_ports(tl1, put_summary);
}

/* ENT-CRS-BULK is missing, because the form of its list is unknown. */
static const struct mock_tl1_verb verbs[] = {
	{ "ACT-USER", mock_tl1_log_in, false },
	{ "CANC-USER", mock_tl1_log_out, false },
	{ "INH-MSG", mock_tl1_mute, false },
	{ "RTRV-NE", identity, false },
	{ "RTRV-PORT", ports, false },
	{ "RTRV-PORT-SUM", summaries, false },
	{ "ENT-CRS", create, true },
	{ "ACT-CRS", activate, true },
	{ "CANC-CRS", deactivate, true },
	{ "DLT-CRS", delete_one, true },
	{ "DLT-CRS-ALL", delete_all, true },
	{ "RTRV-CRS", connections, false },
	{},
};

static const struct mock_tl1_dialect dialect = {
	.verbs = verbs,
	.unnamed = "TL1AGENT",
	.texts = {
		[MOCK_TL1_BAD_LOGIN] = "Invalid user or password",
		[MOCK_TL1_NO_LOGIN] = "Login not active",
		[MOCK_TL1_LOGGED_IN] = "Already logged in",
		[MOCK_TL1_BAD_ARGUMENT] = "Invalid argument",
		[MOCK_TL1_UNSUPPORTED] = "Invalid command",
		[MOCK_TL1_FAILED] = "Failed",
	},
};

static void run(struct mock_session *session, char *command, struct mock_reply *reply)
{
	mock_tl1_run(&dialect, session, command, reply);
}

const struct mock_protocol mock_calient_tl1 = {
	.name = "calient-tl1",
	.defaults = "takeover=off waits=off stuck=list",
	.ends = ";\n",
	.is_change = mock_tl1_is_change,
	.run = run,
	.report = mock_tl1_report,
};
