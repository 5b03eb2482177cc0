// SPDX-License-Identifier: GPL-2.0-only
/* Polatis SCPI: lines of commands, of which only queries have replies. */
#include <ctype.h>

#include "mock.h"

#define PATH_SIZE 128

enum error {
	COMMAND_ERROR = -100,
	UNKNOWN_HEADER = -113,
	PARAMETER_ERROR = -220,
	OUT_OF_RANGE = -222,
	QUEUE_OVERFLOW = -350,
};

struct request {
	struct mock_session *session;
	struct mock_switch *sw;
	struct mock_reply *reply;
	struct evbuffer *answer;
	char *args;
	struct mock_list *lists;
};

#define say(request, ...) evbuffer_add_printf((request)->answer, __VA_ARGS__)

static void say_error(struct request *r, int code)
{
	say(r, "%d, \"%s\"", code,
	    code == COMMAND_ERROR     ? "Command error"
	    : code == UNKNOWN_HEADER  ? "Undefined header"
	    : code == PARAMETER_ERROR ? "Parameter error"
	    : code == OUT_OF_RANGE    ? "Data out of range"
	    : code == QUEUE_OVERFLOW  ? "Queue overflow"
				      : "No error");
}

static int error_of(enum mock_verdict verdict)
{
	return verdict == MOCK_BAD_PORT ? OUT_OF_RANGE : verdict ? PARAMETER_ERROR : 0;
}

static int identity(struct request *r)
{
	char product[MOCK_TEXT];

	mock_polatis_product(r->sw, product);
	say(r, "Polatis,%s,%s,6.5.2.18", product, r->sw->options.serial);
	return 0;
}

static int size(struct request *r)
{
	say(r, "%d,%d", r->sw->n_ports[MOCK_A], r->sw->n_ports[MOCK_B]);
	return 0;
}

static int complete(struct request *r)
{
	r->reply->due = mock_done_at(r->sw);
	say(r, "%s", r->sw->options.opc);
	return 0;
}

static int add(struct request *r)
{
	return error_of(mock_polatis_add(r->sw, &r->lists[0], &r->lists[1]));
}

/* Each port that is named loses its connection, whoever is at the other end. */
static int subtract(struct request *r)
{
	struct mock_list *all = &r->lists[0];

	if (all->count + r->lists[1].count > (int)MOCK_COUNT(all->ports))
		return PARAMETER_ERROR;
	for (int i = 0; i < r->lists[1].count; i++)
		all->ports[all->count++] = r->lists[1].ports[i];
	return error_of(mock_polatis_delete(r->sw, all));
}

static int only(struct request *r)
{
	struct mock_list *in = &r->lists[0], *out = &r->lists[1];
	bool kept[MOCK_MAX_PORTS + 1] = {};
	int n = 0;

	r->sw->counts.replace_alls++;
	if (in->count != out->count)
		return PARAMETER_ERROR;
	for (int i = 0; i < in->count; i++) {
		if (mock_port(r->sw, MOCK_A, in->ports[i]) && !r->sw->options.only_disturbs &&
		    mock_polatis_peer(r->sw, in->ports[i]) == out->ports[i]) {
			kept[in->ports[i]] = true;
		} else {
			in->ports[n] = in->ports[i];
			out->ports[n++] = out->ports[i];
		}
	}
	in->count = n;
	out->count = n;
	for (int a = 1; a <= r->sw->n_ports[MOCK_A]; a++)
		if (!kept[a])
			mock_part(r->sw, a);
	return n ? add(r) : 0;
}

static int delete_all(struct request *r)
{
	r->sw->counts.delete_alls++;
	mock_part_all(r->sw);
	return 0;
}

static int reset(struct request *r)
{
	r->sw->counts.resets++;
	mock_part_all(r->sw);
	return 0;
}

static int list(struct request *r)
{
	const char *between = r->sw->options.pair_list ? ");(@" : ",";

	for (int side = MOCK_A; side <= MOCK_B; side++) {
		int n = 0;

		say(r, side ? ",(@" : "(@");
		for (int a = 1; a <= r->sw->n_ports[MOCK_A]; a++) {
			int peer = mock_polatis_peer(r->sw, a);

			if (peer)
				say(r, "%s%d", n++ ? between : "", side ? peer : a);
			if (peer && r->sw->options.pair_list)
				say(r, "),(@%d", peer);
		}
		say(r, ")");
		if (n && r->sw->options.pair_list)
			break;
	}
	return 0;
}

static int peer_of(struct request *r)
{
	const char *text = r->args;
	int number = mock_scan(&text);

	if (*text || !mock_polatis_port(r->sw, number))
		return OUT_OF_RANGE;
	if (mock_polatis_peer(r->sw, number))
		say(r, "\"%d\"", mock_polatis_peer(r->sw, number));
	else
		say(r, "%s", r->sw->options.free_peer);
	return 0;
}

static int block(struct request *r, bool blocked)
{
	if (!r->lists->count || !mock_polatis_choose(r->sw, r->lists, false))
		return OUT_OF_RANGE;
	for (int i = 0; i < r->lists->count; i++)
		mock_polatis_port(r->sw, r->lists->ports[i])->blocked = blocked;
	return 0;
}

static int disable(struct request *r)
{
	return block(r, true);
}

static int enable(struct request *r)
{
	return block(r, false);
}

static int port_state(struct request *r)
{
	if (!mock_polatis_choose(r->sw, r->lists, false))
		return OUT_OF_RANGE;
	for (int i = 0; i < r->lists->count; i++) {
		const struct mock_port *port = mock_polatis_port(r->sw, r->lists->ports[i]);

		say(r, "%c%c", i ? ',' : '(', port->failed ? 'F' : port->blocked ? 'D' : 'E');
	}
	say(r, ")");
	return 0;
}

static int power(struct request *r)
{
	if (!r->sw->options.monitors)
		return UNKNOWN_HEADER;
	if (!r->lists->count || !mock_polatis_choose(r->sw, r->lists, true))
		return OUT_OF_RANGE;
	for (int i = 0; i < r->lists->count; i++)
		say(r, "%c%.2f", i ? ',' : '(', mock_polatis_power(r->sw, r->lists->ports[i]));
	say(r, ")");
	return 0;
}

static int next_error(struct request *r)
{
	struct mock_session *session = r->session;

	say_error(r, session->n_errors ? session->errors[0] : 0);
	if (session->n_errors)
		memmove(session->errors, session->errors + 1, --session->n_errors * sizeof(int));
	return 0;
}

static int all_errors(struct request *r)
{
	next_error(r);
	while (r->session->n_errors) {
		say(r, ",");
		next_error(r);
	}
	return 0;
}

static int clear(struct request *r)
{
	r->session->n_errors = 0;
	return 0;
}

static const char *const boot_modes[] = { "DARK", "REST", "AUT" };

static int boot_mode(struct request *r)
{
	say(r, "%s", boot_modes[r->sw->options.boot]);
	return 0;
}

static int set_boot_mode(struct request *r)
{
	for (size_t i = 0; i < MOCK_COUNT(boot_modes); i++) {
		if (!strncasecmp(r->args, boot_modes[i], strlen(boot_modes[i]))) {
			r->sw->options.boot = i;
			return 0;
		}
	}
	return PARAMETER_ERROR;
}

static int address(struct request *r)
{
	say(r, "IP=\"127.0.0.1\" Gateway=\"0.0.0.0\" Mask=\"255.0.0.0\" Broadcast=\"0.0.0.0\"");
	return 0;
}

/* The capitals of a keyword are its short form. */
static const struct command {
	const char *header;
	int (*run)(struct request *r);
	int n_lists;
	bool changes;
} commands[] = {
	{ "*IDN?", .run = identity },
	{ "*OPC?", .run = complete },
	{ "*CLS", .run = clear },
	{ "*RST", reset, 0, true },
	{ "OXC:SWITch:SIZE?", .run = size },
	{ "OXC:SWITch:CONNect:ADD", add, 2, true },
	{ "OXC:SWITch:CONNect:SUB", subtract, 2, true },
	{ "OXC:SWITch:CONNect:ONLY", only, 2, true },
	{ "OXC:SWITch:CONNect:STATe?", .run = list },
	{ "OXC:SWITch:CONNect:PORT?", .run = peer_of },
	{ "OXC:SWITch:DISConnect:ALL", delete_all, 0, true },
	{ "OXC:SWITch:PORT:DISable", disable, 1, true },
	{ "OXC:SWITch:PORT:ENABle", enable, 1, true },
	{ "OXC:SWITch:PORT:STATe?", port_state, 1, false },
	{ "OXC:BOOT:MODE", set_boot_mode, 0, true },
	{ "OXC:BOOT:MODE?", .run = boot_mode },
	{ "PMON:POWer?", power, 1, false },
	{ "SYSTem:ERRor?", .run = next_error },
	{ "SYSTem:ERRor:ALL?", .run = all_errors },
	{ "SYSTem:COMMunicate:NETWork:ADDRess?", .run = address },
};

static bool is_header(const char *pattern, const char *header)
{
	for (;;) {
		size_t whole = strcspn(pattern, ":?"), given = strcspn(header, ":?"), brief = 0;

		while (brief < whole && !islower((unsigned char)pattern[brief]))
			brief++;
		if ((given != whole && given != brief) || strncasecmp(pattern, header, given) ||
		    pattern[whole] != header[given])
			return false;
		if (!pattern[whole])
			return true;
		pattern += whole + 1;
		header += given + 1;
	}
}

static bool read_lists(struct request *r, int count)
{
	for (int i = 0; i < count; i++) {
		char *text = mock_trim(mock_cut(&r->args, ','));
		size_t length = strlen(text);

		r->lists[i].count = 0;
		if (!length && count == 1)
			continue;
		if (length < 3 || strncmp(text, "(@", 2) || text[length - 1] != ')')
			return false;
		text[length - 1] = '\0';
		if (!mock_read_list(r->sw, text + 2, ',', ":", &r->lists[i]))
			return false;
	}
	return true;
}

/* @path is that of the command before, which a header with no colon in front continues. */
static int run_one(struct request *r, char *text, char *path)
{
	char *word = mock_cut(&text, ' '), header[2 * PATH_SIZE];
	const char *last;

	snprintf(header, sizeof(header), "%s%s", strchr(":*", *word) ? "" : path,
		 word + (*word == ':'));
	last = strrchr(header, ':');
	if (*word != '*')
		snprintf(path, PATH_SIZE, "%.*s", last ? (int)(last + 1 - header) : 0, header);
	r->args = mock_trim(text);
	for (const struct command *c = commands; c < commands + MOCK_COUNT(commands); c++) {
		if (!is_header(c->header, header))
			continue;
		r->sw->counts.changes += c->changes;
		return read_lists(r, c->n_lists) ? c->run(r) : PARAMETER_ERROR;
	}
	r->sw->counts.unknown++;
	return UNKNOWN_HEADER;
}

static void queue_error(struct request *r, int code)
{
	struct mock_session *session = r->session;

	r->sw->counts.refused++;
	if (session->n_errors < MIN(r->sw->options.error_queue, MOCK_MAX_ERRORS))
		session->errors[session->n_errors++] = code;
	else if (session->n_errors)
		session->errors[session->n_errors - 1] = QUEUE_OVERFLOW;
	if (r->sw->options.error_reply)
		say_error(r, code);
}

static void run(struct mock_session *session, char *line, struct mock_reply *reply)
{
	struct mock_list lists[2];
	struct request r = { session, session->sw, reply, mock_must(evbuffer_new()), NULL, lists };
	int join = session->sw->options.join, answers = 0;
	char path[PATH_SIZE] = "";

	while (*line) {
		char *text = mock_trim(mock_cut(&line, ';'));
		int err = !*text		 ? 0
			  : session->faults.deny ? COMMAND_ERROR
						 : run_one(&r, text, path);

		if (err)
			queue_error(&r, err);
		if (!evbuffer_get_length(r.answer))
			continue;
		if (answers++ && join == MOCK_JOIN_FIRST)
			evbuffer_drain(r.answer, SIZE_MAX);
		else if (answers > 1)
			evbuffer_add_printf(reply->text, join == MOCK_JOIN_LINES ? "\r\n" : ";");
		evbuffer_add_buffer(reply->text, r.answer);
	}
	if (answers)
		evbuffer_add_printf(reply->text, "\r\n");
	evbuffer_free(r.answer);
}

static bool is_change(const char *line)
{
	const char *query = strchr(line, '?');

	return !query ||
	       (query - line > 4 && !strncasecmp(query - 4, "*opc", 4) && !strchr(query + 1, '?'));
}

static void report(const struct mock_switch *sw, struct evbuffer *text)
{
	evbuffer_add_printf(text, "0, \"No error\"\r\n");
}

const struct mock_protocol mock_polatis_scpi = {
	.name = "polatis-scpi",
	.defaults = "",
	.ends = "\n",
	.is_change = is_change,
	.run = run,
	.report = report,
};
