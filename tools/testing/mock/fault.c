// SPDX-License-Identifier: GPL-2.0-only
/* Which commands a fault strikes, and what it makes of their replies. */
#include <ctype.h>

#include "mock.h"

#define BABBLE_SIZE 16384

struct mock_faults mock_strike(struct mock_switch *sw, const char *command)
{
	struct mock_options *options = &sw->options;
	struct mock_faults none = {}, faults = options->faults;

	if (!memcmp(&faults, &none, sizeof(none)) || !strcasestr(command, options->match))
		return none;
	if (options->skip) {
		options->skip--;
		return none;
	}
	if (options->count && !faults.hang && !--options->count) {
		options->faults = none;
		*options->match = '\0';
	}
	return faults;
}

static void keep(struct evbuffer *text, size_t length)
{
	struct evbuffer *start = mock_must(evbuffer_new());

	evbuffer_remove_buffer(text, start, length);
	evbuffer_drain(text, SIZE_MAX);
	evbuffer_add_buffer(text, start);
	evbuffer_free(start);
}

/* The header and the status of a TL1 reply stay, so that its rows are read. */
static void inflate_numbers(struct evbuffer *text)
{
	size_t length = evbuffer_get_length(text);
	char *old = mock_must(calloc(length + 1, 1));
	const char *start;

	evbuffer_remove(text, old, length);
	start = strstr(old, "COMPLD") ?: old;
	for (const char *at = old; *at; at++) {
		evbuffer_add(text, at, 1);
		if (at >= start && isdigit((unsigned char)*at) && !isdigit((unsigned char)at[1]))
			evbuffer_add_printf(text, "99999999999999999999");
	}
	free(old);
}

void mock_spoil(struct mock_session *session, struct evbuffer *text)
{
	const struct mock_faults *faults = &session->faults;
	size_t length = evbuffer_get_length(text);
	unsigned char *bytes;

	if (!length)
		return;
	if (faults->endless) {
		session->endless = faults->endless;
		bytes = mock_must(evbuffer_pullup(text, -1));
		while (length && strchr(";\r\n", bytes[length - 1]))
			length--;
		keep(text, faults->endless == MOCK_ENDLESS_REPORTS ? 0 : length);
	} else if (faults->garble == MOCK_GARBLE_CUT || faults->drop == MOCK_DROP_MIDWAY) {
		keep(text, length / 2);
	} else if (faults->garble == MOCK_GARBLE_NUMBERS) {
		inflate_numbers(text);
	} else if (faults->garble == MOCK_GARBLE_BYTES) {
		bytes = mock_must(evbuffer_pullup(text, -1));
		for (size_t i = 0; i < length; i += 5)
			if (!strchr(";\r\n", bytes[i]))
				bytes[i] = "\xff\0\x1b%\"("[i / 5 % 6];
	}
}

/* The next piece of a reply that never ends. */
void mock_babble(const struct mock_session *session, struct evbuffer *text)
{
	while (evbuffer_get_length(text) < BABBLE_SIZE) {
		if (session->endless == MOCK_ENDLESS_REPORTS)
			session->sw->protocol->report(session->sw, text);
		else if (session->endless == MOCK_ENDLESS_ROWS)
			evbuffer_add_printf(text, "\r\n   \"1,%d\"",
					    session->sw->n_ports[MOCK_A] + 1);
		else
			evbuffer_add_printf(text, ",1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1");
	}
}
