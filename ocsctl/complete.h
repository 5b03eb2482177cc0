/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef OCSCTL_COMPLETE_H
#define OCSCTL_COMPLETE_H

#include "ocsctl.h"

/**
 * struct completion - one press of the tab key
 * @call: the words before the cursor, parsed
 * @command: the one that they name, or NULL
 * @word: what has been typed of the word at the cursor
 * @item: the part of @word to complete, which in a list follows the last comma
 * @slice: the slice that the chips must be in, or NULL
 * @files: a file would do
 * @unfinished: more of the word may follow, so no space should
 */
struct completion {
	struct call *call;
	const struct command *command;
	const char *word;
	const char *item;
	const char *slice;
	bool files;
	bool unfinished;
};

/* complete_value.c */
/* Prints a word if it goes on from what has been typed. */
void offer(struct completion *completion, const char *format, ...) PRINTF(2);
/* Offers all that fits a placeholder such as "[PORT|SWITCH]", which ends at a space. */
void offer_values(struct completion *completion, const char *placeholder);

#endif
