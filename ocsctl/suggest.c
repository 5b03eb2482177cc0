// SPDX-License-Identifier: GPL-2.0-only
/* Which known word a mistyped one was meant to be. */
#include <ctype.h>
#include <string.h>
#include <sys/param.h>

#include "suggest.h"

#define LONGEST 32

static int same(char one, char other)
{
	return tolower((unsigned char)one) == other;
}

/* The fewest letters to add, drop, change or swap with their neighbour. */
static size_t distance(const char *typed, size_t rows, const char *known, size_t columns)
{
	unsigned char cost[LONGEST + 1][LONGEST + 1];

	for (size_t i = 0; i <= rows; i++) {
		for (size_t j = 0; j <= columns; j++) {
			int best = (int)(i + j);

			if (i && j)
				best = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1,
					   cost[i - 1][j - 1] + !same(typed[i - 1], known[j - 1]));
			if (i > 1 && j > 1 && same(typed[i - 1], known[j - 2]) &&
			    same(typed[i - 2], known[j - 1]))
				best = MIN(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = best;
		}
	}
	return cost[rows][columns];
}

void consider(struct guess *guess, const char *known)
{
	size_t typed = strcspn(guess->typed, "="), length = strlen(known), far;

	if (!typed || typed > LONGEST || length > LONGEST)
		return;
	far = distance(guess->typed, typed, known, length);
	/* The start of a word is as good as one slip. */
	if (typed > 1 && !strncasecmp(guess->typed, known, typed))
		far = MIN(far, 1);
	if (far > (MIN(typed, length) > 4 ? 2 : 1) || (guess->best && far > guess->distance))
		return;
	if (guess->best && far == guess->distance) {
		guess->tied |= !!strcmp(guess->best, known);
		return;
	}
	*guess = (struct guess){ guess->typed, known, far, false };
}

const char *best_guess(const struct guess *guess)
{
	return guess->tied ? NULL : guess->best;
}
