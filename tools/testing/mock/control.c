// SPDX-License-Identifier: GPL-2.0-only
/* The control channel: what a test does to the switches behind their driver's back. */
#include <errno.h>

#include "mock.h"

/* Each returns NULL, or what is wrong. */
typedef const char *(*order_fn)(struct mock_switch *sw, char *args, FILE *out);

static const struct mock_protocol *const protocols[] = { &mock_polatis_scpi, &mock_polatis_tl1,
							 &mock_calient_tl1 };

static const char *set(struct mock_switch *sw, char *args, FILE *out)
{
	struct mock_options options = sw->options;
	const char *wrong = mock_options_set(&options, args);

	if (wrong)
		return wrong;
	if (!mock_resize(sw, options.size))
		return "size";
	if (!*options.serial) {
		unsigned int hash = 0;

		for (const char *c = sw->name; *c; c++)
			hash = (31 * hash + (unsigned char)*c) % 1000000;
		snprintf(options.serial, sizeof(options.serial), "%06u", hash);
	}
	sw->options = options;
	mock_wake_sessions(sw);
	return NULL;
}

static const char *patch(struct mock_switch *sw, char *args, FILE *out)
{
	const char *text = args;
	unsigned int takeovers = sw->counts.takeovers;
	int a = mock_scan(&text), b;

	text += strspn(text, " ");
	b = mock_scan(&text);
	if (*text || !mock_port(sw, MOCK_A, a) || (b && !mock_port(sw, MOCK_B, b)))
		return args;
	if (b)
		mock_join(sw, a, b, false);
	else
		mock_part(sw, a);
	sw->counts.takeovers = takeovers;
	return NULL;
}

static const char *set_port(struct mock_switch *sw, char *args, FILE *out)
{
	const char *text = args;
	int number = mock_scan(&text);
	struct mock_port *port = mock_port(sw, *text == 'B' ? MOCK_B : MOCK_A, number);

	if (!port || (*text != 'A' && *text != 'B') || text[1] != ' ')
		return args;
	text += 2;
	if (!strcmp(text, "stuck")) {
		port->stuck = true;
	} else if (!strcmp(text, "cut")) {
		port->unlit = true;
	} else if (!strcmp(text, "blocked")) {
		port->blocked = true;
	} else if (!strncmp(text, "dirty ", 6)) {
		port->loss = 100 * MIN(MAX(strtod(text + 6, NULL), 0), 100);
	} else if (!strcmp(text, "good")) {
		port->stuck = false;
		port->failed = false;
		port->unlit = false;
		port->blocked = false;
		port->loss = 0;
		for (int a = 1; a <= sw->n_ports[MOCK_A]; a++)
			mock_steer(sw, a);
	} else {
		return text;
	}
	return NULL;
}

static const char *drop(struct mock_switch *sw, char *args, FILE *out)
{
	mock_drop_sessions(sw);
	return NULL;
}

static const char *reboot(struct mock_switch *sw, char *args, FILE *out)
{
	mock_drop_sessions(sw);
	if (sw->options.boot != MOCK_BOOT_AUT)
		mock_power_cut(sw);
	return NULL;
}

static const char *mirrors(struct mock_switch *sw, char *args, FILE *out)
{
	for (int a = 1; a <= sw->n_ports[MOCK_A]; a++)
		fprintf(out, "%s %d %d %u\n", sw->name, a, sw->ports[MOCK_A][a].aim,
			sw->ports[MOCK_A][a].moves);
	return NULL;
}

static const char *counts(struct mock_switch *sw, char *args, FILE *out)
{
	const struct mock_counts *c = &sw->counts;

	fprintf(out, "%s connections=%u logins=%u commands=%u changes=%u refused=%u unknown=%u",
		sw->name, c->connections, c->logins, c->commands, c->changes, c->refused,
		c->unknown);
	fprintf(out,
		" hasty=%u resets=%u delete-alls=%u replace-alls=%u takeovers=%u forbidden=%u\n",
		c->hasty, c->resets, c->delete_alls, c->replace_alls, c->takeovers,
		c->resets + c->delete_alls + c->replace_alls + c->takeovers);
	return NULL;
}

static const struct order {
	const char *name;
	order_fn run;
	const char *args;
	const char *help;
} orders[] = {
	{ "set", set, "KEY=VALUE...", "change options; serial=X puts another unit in its place" },
	{ "patch", patch, "A B", "join two ports, taking them over; B 0 parks A" },
	{ "port", set_port, "3A|3B stuck|cut|blocked|dirty DB|good", "harm a port, or mend it" },
	{ "drop", drop, "", "close its connections, and lose the commands that wait" },
	{ "reboot", reboot, "", "the same, and come back dark unless boot=aut" },
	{ "mirrors", mirrors, "",
	  "print 'SWITCH A B MOVES' for every A port; a delete and an add are two moves" },
	{ "counts", counts, "",
	  "print counters; 'forbidden' sums resets, delete-alls, replace-alls and takeovers" },
};

static void free_switch(struct mock_switch *sw)
{
	mock_unlisten(sw);
	mock_free_ports(sw);
	free(sw);
}

static const char *add(struct mock *mock, const char *name, char *args, FILE *out)
{
	const char *kind = mock_cut(&args, ' '), *wrong;
	const struct mock_protocol *protocol = NULL;
	struct mock_switch *sw;

	for (size_t i = 0; i < MOCK_COUNT(protocols); i++)
		if (!strcmp(protocols[i]->name, kind))
			protocol = protocols[i];
	if (!protocol)
		return kind;
	if (!*name || strlen(name) >= MOCK_TEXT)
		return name;
	TAILQ_FOREACH(sw, &mock->switches, node)
		if (!strcmp(sw->name, name))
			return name;

	sw = mock_must(calloc(1, sizeof(*sw)));
	sw->mock = mock;
	sw->protocol = protocol;
	snprintf(sw->name, sizeof(sw->name), "%s", name);
	mock_options_init(&sw->options, protocol);
	wrong = set(sw, args, out);
	if (!wrong && !mock_listen(sw))
		wrong = strerror(errno);
	if (wrong) {
		free_switch(sw);
		return wrong;
	}
	TAILQ_INSERT_TAIL(&mock->switches, sw, node);
	fprintf(out, "%s %s 127.0.0.1:%d\n", name, kind, sw->tcp_port);
	return NULL;
}

static bool answer(const char *wrong, FILE *out)
{
	if (wrong)
		fprintf(out, "error: cannot use '%s'; see --help\n", wrong);
	else
		fputs("ok\n", out);
	return !wrong;
}

static bool obey(struct mock *mock, const struct order *order, const char *name, const char *args,
		 FILE *out)
{
	bool all = !*name || !strcmp(name, "*"), found = all;
	struct mock_switch *sw;

	TAILQ_FOREACH(sw, &mock->switches, node) {
		const char *wrong;
		char *copy;

		if (!all && strcmp(sw->name, name))
			continue;
		found = true;
		if (order->run != mirrors && order->run != counts)
			mock_log(sw, "control %s %s", order->name, args);
		copy = mock_must(strdup(args));
		wrong = order->run(sw, copy, out);
		if (wrong)
			answer(wrong, out);
		free(copy);
		if (wrong)
			return false;
	}
	if (mock->log)
		fflush(mock->log);
	return answer(found ? NULL : name, out);
}

bool mock_control(struct mock *mock, char *line, FILE *out)
{
	char *rest = mock_trim(line);
	const char *verb = mock_cut(&rest, ' '), *name = mock_cut(&rest, ' ');

	if (!strcmp(verb, "add"))
		return answer(add(mock, name, rest, out), out);
	for (const struct order *o = orders; o < orders + MOCK_COUNT(orders); o++)
		if (!strcmp(o->name, verb))
			return obey(mock, o, name, rest, out);
	return answer(verb, out);
}

void mock_control_help(void)
{
	puts("  add SWITCH PROTOCOL KEY=VALUE...\n      start a switch, and print its address");
	for (const struct order *o = orders; o < orders + MOCK_COUNT(orders); o++)
		printf("  %s SWITCH|* %s\n      %s\n", o->name, o->args, o->help);
	puts("\nProtocols, and their own defaults:");
	for (size_t i = 0; i < MOCK_COUNT(protocols); i++)
		printf("  %s %s\n", protocols[i]->name, protocols[i]->defaults);
}

void mock_init(struct mock *mock, struct event_base *base, FILE *log)
{
	mock->base = base;
	mock->log = log;
	TAILQ_INIT(&mock->switches);
}

void mock_release(struct mock *mock)
{
	for (struct mock_switch *next, *sw = TAILQ_FIRST(&mock->switches); sw; sw = next) {
		next = TAILQ_NEXT(sw, node);
		free_switch(sw);
	}
	TAILQ_INIT(&mock->switches);
}
