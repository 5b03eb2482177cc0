/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef OCSCTL_SUGGEST_H
#define OCSCTL_SUGGEST_H

#include <stdbool.h>
#include <stddef.h>

/**
 * struct guess - the search for the nearest word; start with only @typed
 * @typed: the word that is not known, which may end at an equals sign
 * @best: the nearest so far, or NULL if none is near
 * @distance: its slips of the finger
 * @tied: another is as near
 */
struct guess {
	const char *typed;
	const char *best;
	size_t distance;
	bool tied;
};

void consider(struct guess *guess, const char *known);
/* NULL unless one word is near, and nearer than the rest. */
const char *best_guess(const struct guess *guess);

#endif
