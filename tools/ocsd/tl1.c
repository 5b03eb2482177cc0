// SPDX-License-Identifier: GPL-2.0-only
/*
 * TL1, as both makers speak it. A reply is a header line, "M TAG STATUS", quoted
 * rows and a semicolon. A long one comes as several such pages, and nothing
 * marks the last, so a step that lists ends with a short command, the fence.
 */
#include <stdio.h>

#include "tl1.h"

#define MAX_TAG 999999

/* A Calient may say no in words alone. */
static const char *const error_words[] = { "Invalid", "Login not active", "Failed" };

void tl1_open(struct unit *unit, struct request request)
{
	talk_expect(unit, request);
	link_put(unit, request.name);
	link_put(unit, "::");
}

void tl1_begin(struct unit *unit, const char *verb, enum need need, row_fn row)
{
	tl1_open(unit, (struct request){ .name = verb, .need = need, .row = row });
}

void tl1_tag(struct unit *unit)
{
	link_put(unit, ":");
	link_put_number(unit, unit->talk.tag + unit->talk.count);
}

void tl1_close(struct unit *unit)
{
	link_put(unit, ";\r\n");
}

void tl1_end(struct unit *unit, const char *tail)
{
	tl1_tag(unit);
	link_put(unit, tail);
	tl1_close(unit);
}

void tl1_ask(struct unit *unit, const char *verb, const char *aid, const char *tail, enum need need,
	     row_fn row)
{
	tl1_begin(unit, verb, need, row);
	link_put(unit, aid);
	tl1_end(unit, tail);
}

int tl1_log_in(struct unit *unit, step_fn next)
{
	unit->talk.secret = true;
	tl1_begin(unit, "ACT-USER", NEED_LOGIN, NULL);
	link_put(unit, unit->config->user);
	tl1_tag(unit);
	link_put(unit, "::");
	link_put(unit, unit->config->password);
	tl1_close(unit);
	return talk_send(unit, next);
}

bool tl1_needs_fence(const struct unit *unit)
{
	return unit->talk.requests && unit->talk.requests->row;
}

const char *tl1_field(const char *row, const char *key)
{
	for (const char *at = row; (at = strstr(at, key)); at++)
		if (at == row || at[-1] == ',' || at[-1] == ':' || at[-1] == ' ')
			return at + strlen(key);
	return NULL;
}

static bool is_error(const char *text)
{
	for (size_t i = 0; i < ARRAY_SIZE(error_words); i++)
		if (strcasestr(text, error_words[i]))
			return true;
	return false;
}

static int begin_reply(struct unit *unit, const char *line, uint32_t tag, const char *status)
{
	struct talk *talk = &unit->talk;

	if (talk->current || tag <= talk->tag || tag > talk->tag + talk->count)
		return talk_malformed(unit, line);
	talk->current = &talk->requests[tag - talk->tag - 1];
	talk->in_report = false;
	talk->denied = !scan_word(&status, "COMPLD");
	talk->words[0] = '\0';
	return 0;
}

static int end_block(struct unit *unit, bool last)
{
	struct talk *talk = &unit->talk;
	struct request *request = talk->current;
	int err = 0;

	if (!request) {
		/* The start of a page was lost, and with it rows that we cannot do without. */
		if (!talk->in_report && !talk->secret && last && tl1_needs_fence(unit))
			return talk_malformed(unit, ";");
		talk->in_report = false;
		return 0;
	}
	if (request->need == NEED_LOGIN && strcasestr(talk->words, "Already logged in"))
		talk->denied = false;
	if (talk->denied)
		err = talk_refused(unit, request, talk->words);
	talk->current = NULL;
	talk->secret &= request->need == NEED_LOGIN;
	return err || !last ? err : talk_answered(unit, request);
}

static int take_body(struct unit *unit, char *line)
{
	struct talk *talk = &unit->talk;
	row_fn row = talk->denied ? NULL : talk->current->row;
	size_t length = strlen(line), used;

	if (row && length > 1 && line[0] == '"' && line[length - 1] == '"') {
		line[length - 1] = '\0';
		if (row(unit, ++line))
			return 0;
		/* Not any such word, which could be in the name of a connection. */
		if (strchr(line, '=') || !is_error(line))
			return talk_malformed(unit, line);
	} else if (row && strncmp(line, "/*", 2) != 0 && !is_error(line)) {
		return talk_malformed(unit, line);
	}
	/* A login may be greeted with a count of the attempts that failed. */
	talk->denied |= is_error(line) && !strcasestr(line, "attempts");
	/* Whole lines only: a part of the password would not be recognised as such. */
	used = strlen(talk->words);
	if (used + length + 1 < sizeof(talk->words))
		snprintf(talk->words + used, sizeof(talk->words) - used, "%s%s", used ? " " : "",
			 line);
	return 0;
}

static int take_line(struct unit *unit, char *line)
{
	struct talk *talk = &unit->talk;
	const char *rest = line + 1;
	uint32_t tag;

	if (!*line)
		return 0;
	if (line[0] == 'M' && line[1] == ' ') {
		scan_word(&rest, "");
		if (ocs_scan_number(&rest, MAX_TAG, &tag) && *rest == ' ')
			return begin_reply(unit, line, tag, rest);
	}
	if (talk->current)
		return take_body(unit, line);
	if (line[0] == '*' || (line[0] == 'A' && line[1] == ' '))
		talk->in_report = true;
	/* What is left is a header, a banner, a prompt or an echo. */
	if (line[0] == '"' && !talk->in_report && !talk->secret)
		return talk_malformed(unit, line);
	return 0;
}

ssize_t tl1_receive(struct unit *unit, char *data, size_t size)
{
	char *next = data, *end = data + size;
	int err = 0;

	while (!err && next < end) {
		char *line;

		if (*next == ' ' || *next == '\r' || *next == '\n') {
			next++;
		} else if (*next == ';' || *next == '>') {
			/* No line ending follows these. The second says that more is to come. */
			err = end_block(unit, *next++ == ';');
		} else {
			line = scan_line(&next, end);
			if (!line)
				break;
			err = take_line(unit, line);
		}
	}
	return err ?: next - data;
}
