/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef OCSD_TL1_H
#define OCSD_TL1_H

#include "unit.h"

/*
 * A command is VERB::AID:TAG, then its tail and a semicolon. Put the AID
 * between these two calls. The name of the unit is always left out.
 */
void tl1_begin(struct unit *unit, const char *verb, enum need need, row_fn row);
void tl1_end(struct unit *unit, const char *tail);
/* Like tl1_begin(), for a request with more to it. */
void tl1_open(struct unit *unit, struct request request);
/* Like tl1_end(), but the caller puts the tail and then calls tl1_close(). */
void tl1_tag(struct unit *unit);
void tl1_close(struct unit *unit);
void tl1_ask(struct unit *unit, const char *verb, const char *aid, const char *tail, enum need need,
	     row_fn row);

int tl1_log_in(struct unit *unit, step_fn next);
/* Whether the step has a reply that may come in pages. */
bool tl1_needs_fence(const struct unit *unit);
ssize_t tl1_receive(struct unit *unit, char *data, size_t size);
/* What follows @key, such as "SIZE=", in a row; or NULL. */
const char *tl1_field(const char *row, const char *key);

#endif
