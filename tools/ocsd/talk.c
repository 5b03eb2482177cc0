// SPDX-License-Identifier: GPL-2.0-only
/* A step: its commands go out together, and the next begins when all have their reply. */
#include <stdio.h>

#include "unit.h"

/* A TL1 tag has at most six characters. */
#define LAST_FIRST_TAG 900000
#define MAX_QUOTE 80
#define SPLIT 4

/* Each command needs one of these, in the order of sending. */
void talk_expect(struct unit *unit, struct request request)
{
	struct request *slot = OCS_PUSH(unit->talk.requests, unit->talk.count);

	if (slot)
		*slot = request;
	else
		unit->link.starved = true;
}

int talk_send(struct unit *unit, step_fn next)
{
	struct talk *talk = &unit->talk;

	if (!talk->count && !unit->link.starved)
		return next(unit);
	if (unit->protocol->fence)
		unit->protocol->fence(unit);
	talk->next = next;
	talk->received = 0;
	unit_expect(unit);
	return link_flush(unit);
}

/* The start of what a switch said, without the password. */
static struct ocs_text quote(const struct unit *unit, const char *text)
{
	const char *password = unit->config->password;
	size_t length = password ? strlen(password) : 0;
	struct ocs_text quoted = {};
	char *out = quoted.text;

	if (unit->talk.secret)
		return quoted;
	out = stpcpy(out, ": '");
	while (*text && out < quoted.text + MAX_QUOTE) {
		if (length && !strncasecmp(text, password, length)) {
			out = stpcpy(out, "***");
			text += length;
		} else {
			*out++ = *text++;
		}
	}
	stpcpy(out, *text ? "...'" : "'");
	return quoted;
}

int talk_malformed(struct unit *unit, const char *line)
{
	const struct request *request = unit->talk.current;

	if (!request)
		return unit_fail(unit, -EPROTO, "it sent what no command asked for%s",
				 quote(unit, line).text);
	return unit_fail(unit, -EPROTO, "its reply to %s makes no sense%s", request->name,
			 quote(unit, line).text);
}

/* Returns an error unless the step can do without @request. @words may be empty. */
int talk_refused(struct unit *unit, struct request *request, const char *words)
{
	struct talk *talk = &unit->talk;

	request->refused = true;
	if (request->need == NEED_LOGIN)
		return unit_fail(unit, -EACCES, "it refused the login of %s; check %s",
				 unit->config->user, unit->config->password_file);
	if (request->need == NEED_NOTHING || (request->need == NEED_CHANGE && talk->refusal[0]))
		return 0;
	snprintf(talk->refusal, sizeof(talk->refusal), "it refused %s%s", request->name,
		 *words ? quote(unit, words).text : "");
	return request->need == NEED_REPLY ? unit_fail(unit, -EIO, "%s", talk->refusal) : 0;
}

/* Nobody knows how long a list may be. Ask again, with shorter ones, for what was refused. */
static int end_step(struct unit *unit)
{
	struct talk *talk = &unit->talk;
	struct request *requests = talk->requests;
	size_t count = talk->count, longest = 0;
	step_fn next = talk->next;

	evtimer_del(unit->timer);
	talk->tag = talk->tag + count > LAST_FIRST_TAG ? 0 : talk->tag + count;
	talk->requests = NULL;
	talk->count = 0;
	talk->n_answered = 0;
	talk->next = NULL;

	for (size_t i = 0; i < count; i++)
		if (requests[i].refused && requests[i].ask)
			longest = MAX(longest, requests[i].ports.count);
	if (longest > 1)
		talk->list_limit = howmany(longest, SPLIT);
	for (size_t i = 0; i < count; i++)
		if (requests[i].refused && requests[i].ask && requests[i].ports.count > 1)
			requests[i].ask(unit, requests[i].ports);
	free(requests);
	return talk_send(unit, next);
}

int talk_answered(struct unit *unit, struct request *request)
{
	struct talk *talk = &unit->talk;

	talk->current = NULL;
	if (request->answered)
		return 0;
	request->answered = true;
	return ++talk->n_answered < talk->count ? 0 : end_step(unit);
}

void talk_reset(struct talk *talk)
{
	free(talk->requests);
	*talk = (struct talk){};
}
