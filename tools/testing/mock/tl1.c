// SPDX-License-Identifier: GPL-2.0-only
/* The framing and the logins of TL1, for both makers. */
#include <ctype.h>
#include <stdarg.h>

#include "tl1.h"

static const char *const codes[MOCK_TL1_N_ERRORS] = {
	[MOCK_TL1_BAD_LOGIN] = "PICC",	  [MOCK_TL1_LOGGED_IN] = "PICC",
	[MOCK_TL1_BAD_ARGUMENT] = "IIAC", [MOCK_TL1_UNSUPPORTED] = "IICM",
	[MOCK_TL1_FAILED] = "SROF",
};

static void put_header(const struct mock_switch *sw, const char *unnamed, struct evbuffer *text)
{
	const char *unit = *sw->options.unit ? sw->options.unit : unnamed;

	if (sw->options.bare_header)
		mock_put(text, "\r\n   ", unit, " 2001-02-03 04-05-06\r\n");
	else
		mock_put(text, "\r\n\n   ", unit, " 01-02-03 04:05:06\r\n");
}

/* The rows look like those of a list, so that a driver that takes them for one goes wrong. */
void mock_tl1_report(const struct mock_switch *sw, struct evbuffer *text)
{
	static const char *const kinds[] = { "A  1 REPT EVT", "*C 2 REPT ALM", "** 3 REPT ALM",
					     "*  4 REPT ALM" };

	for (size_t i = 0; i < MOCK_COUNT(kinds); i++) {
		put_header(sw, "mock", text);
		evbuffer_add_printf(text,
				    "%s\r\n   \"1,%d\"\r\n   \"1:LOS,\\\"low; COMPLD\\\"\"\r\n;",
				    kinds[i], sw->n_ports[MOCK_A] + 1);
	}
}

static void begin_page(struct mock_tl1 *tl1, const char *status)
{
	const struct mock_options *options = &tl1->sw->options;

	if (options->chatter && !(tl1->session->muted && options->mute_works))
		mock_tl1_report(tl1->sw, tl1->reply->text);
	put_header(tl1->sw, tl1->dialect->unnamed, tl1->reply->text);
	mock_put(tl1->reply->text, tl1->session->faults.garble == MOCK_GARBLE_CTAG ? "M  9" : "M  ",
		 tl1->ctag, " ", status, "\r\n");
}

struct evbuffer *mock_tl1_next_row(struct mock_tl1 *tl1)
{
	const struct mock_options *options = &tl1->sw->options;
	bool full = tl1->n_rows && options->page && tl1->n_rows % options->page == 0;
	struct evbuffer *text = tl1->reply->text;

	if (full)
		evbuffer_add(text, options->page_mark ? ">" : ";", 1);
	if (full || !tl1->n_rows)
		begin_page(tl1, "COMPLD");
	tl1->n_rows++;
	return text;
}

void mock_tl1_row(struct mock_tl1 *tl1, const char *format, ...)
{
	struct evbuffer *text = mock_tl1_next_row(tl1);
	va_list args;

	evbuffer_add(text, "   \"", 4);
	va_start(args, format);
	evbuffer_add_vprintf(text, format, args);
	va_end(args);
	evbuffer_add(text, "\"\r\n", 3);
}

static char *unquote(char *text)
{
	size_t length = strlen(text);

	if (length < 2 || *text != '"' || text[length - 1] != '"')
		return text;
	text[length - 1] = '\0';
	return text + 1;
}

enum mock_tl1_error mock_tl1_log_in(struct mock_tl1 *tl1)
{
	const struct mock_options *options = &tl1->sw->options;

	tl1->sw->counts.logins++;
	if (options->refuse_login || strcmp(unquote(tl1->aid), options->user) ||
	    strcmp(unquote(tl1->args), options->password))
		return MOCK_TL1_BAD_LOGIN;
	if (tl1->session->logged_in && tl1->dialect->texts[MOCK_TL1_LOGGED_IN])
		return MOCK_TL1_LOGGED_IN;
	tl1->session->logged_in = true;
	return MOCK_TL1_COMPLD;
}

enum mock_tl1_error mock_tl1_log_out(struct mock_tl1 *tl1)
{
	tl1->session->logged_in = false;
	return MOCK_TL1_COMPLD;
}

enum mock_tl1_error mock_tl1_mute(struct mock_tl1 *tl1)
{
	tl1->session->muted = true;
	return MOCK_TL1_COMPLD;
}

enum mock_tl1_error mock_tl1_accept(struct mock_tl1 *tl1)
{
	return MOCK_TL1_COMPLD;
}

enum mock_tl1_error mock_tl1_error_of(enum mock_verdict verdict)
{
	if (verdict == MOCK_BAD_PORT)
		return MOCK_TL1_BAD_ARGUMENT;
	return verdict ? MOCK_TL1_FAILED : MOCK_TL1_COMPLD;
}

bool mock_tl1_is_change(const char *command)
{
	return strncasecmp(command, "RTRV", 4);
}

/* A name with a dash in it must be quoted. */
static bool is_this_unit(const struct mock_switch *sw, char *tid)
{
	if (*tid != '"' && strchr(tid, '-'))
		return false;
	return !*tid || !strcasecmp(unquote(tid), sw->options.unit);
}

static enum mock_tl1_error obey(struct mock_tl1 *tl1, char *name, char *tid)
{
	const struct mock_tl1_verb *verb = tl1->dialect->verbs;
	enum mock_tl1_error err;
	char *to = name;

	for (const char *from = name; *from; from++)
		if (*from != ' ')
			*to++ = *from;
	*to = '\0';
	while (verb->name &&
	       (*verb->name != toupper((unsigned char)*name) || strcasecmp(verb->name, name)))
		verb++;
	if (!verb->name) {
		tl1->sw->counts.unknown++;
		return MOCK_TL1_UNSUPPORTED;
	}
	if (!is_this_unit(tl1->sw, tid))
		return MOCK_TL1_BAD_ARGUMENT;
	if (!tl1->session->logged_in && verb->run != mock_tl1_log_in)
		return MOCK_TL1_NO_LOGIN;
	if (tl1->session->faults.deny)
		return MOCK_TL1_FAILED;
	tl1->sw->counts.changes += verb->changes;
	err = verb->run(tl1);
	if (verb->changes)
		tl1->reply->due = mock_done_at(tl1->sw);
	return err;
}

void mock_tl1_run(const struct mock_tl1_dialect *dialect, struct mock_session *session,
		  char *command, struct mock_reply *reply)
{
	struct mock_tl1 tl1 = { session, session->sw, reply, .dialect = dialect };
	const struct mock_options *options = &session->sw->options;
	char *verb = mock_cut(&command, ':'), *tid = mock_cut(&command, ':');
	enum mock_tl1_error err;

	tl1.aid = mock_cut(&command, ':');
	tl1.ctag = mock_cut(&command, ':');
	tl1.ctag = *tl1.ctag ? tl1.ctag : "0";
	mock_cut(&command, ':');
	tl1.args = mock_cut(&command, ':');
	tl1.named = command;

	err = obey(&tl1, verb, tid);
	if (!tl1.n_rows)
		begin_page(&tl1, err ? options->deny_word : "COMPLD");
	if (err) {
		session->sw->counts.refused++;
		evbuffer_add_printf(reply->text, "   %s\r\n   /* %s */\r\n",
				    codes[err] ?: options->login_code, dialect->texts[err]);
	}
	mock_put(reply->text, options->prompt ? ";\r\nagent> " : ";");
}
