/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef MOCK_TL1_H
#define MOCK_TL1_H

#include "mock.h"

/* VERB:tid:aid:ctag::args:named; and the rows of its reply */
struct mock_tl1 {
	struct mock_session *session;
	struct mock_switch *sw;
	struct mock_reply *reply;
	const struct mock_tl1_dialect *dialect;
	char *aid, *args, *named;
	const char *ctag;
	int n_rows;
};

enum mock_tl1_error {
	MOCK_TL1_COMPLD,
	MOCK_TL1_BAD_LOGIN,
	MOCK_TL1_NO_LOGIN,
	MOCK_TL1_LOGGED_IN,
	MOCK_TL1_BAD_ARGUMENT,
	MOCK_TL1_UNSUPPORTED,
	MOCK_TL1_FAILED,
	MOCK_TL1_N_ERRORS,
};

/* A verb that refuses must not have added a row. */
struct mock_tl1_verb {
	const char *name;
	enum mock_tl1_error (*run)(struct mock_tl1 *tl1);
	bool changes;
};

struct mock_tl1_dialect {
	/* Ends with an empty one. */
	const struct mock_tl1_verb *verbs;
	const char *unnamed;
	/* With none here, a second login succeeds. */
	const char *texts[MOCK_TL1_N_ERRORS];
};

void mock_tl1_run(const struct mock_tl1_dialect *dialect, struct mock_session *session,
		  char *command, struct mock_reply *reply);
void mock_tl1_row(struct mock_tl1 *tl1, const char *format, ...) MOCK_PRINTF(2);
#define mock_tl1_put_row(tl1, ...) mock_put(mock_tl1_next_row(tl1), "   \"", __VA_ARGS__, "\"\r\n")
struct evbuffer *mock_tl1_next_row(struct mock_tl1 *tl1);
void mock_tl1_report(const struct mock_switch *sw, struct evbuffer *text);
bool mock_tl1_is_change(const char *command);
enum mock_tl1_error mock_tl1_error_of(enum mock_verdict verdict);

enum mock_tl1_error mock_tl1_log_in(struct mock_tl1 *tl1);
enum mock_tl1_error mock_tl1_log_out(struct mock_tl1 *tl1);
enum mock_tl1_error mock_tl1_mute(struct mock_tl1 *tl1);
enum mock_tl1_error mock_tl1_accept(struct mock_tl1 *tl1);

#endif
