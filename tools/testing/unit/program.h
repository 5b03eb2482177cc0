/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef OCS_UNIT_PROGRAM_H
#define OCS_UNIT_PROGRAM_H

#include "support.h"

#define assert_has(text, part) \
	do { \
		const char *whole = (text); \
\
		if (!strstr(whole, part)) \
			fail_msg("'%s' is not in '%.2000s'", part, whole); \
	} while (0)

/* Returns what a program prints on both its outputs, until the next call. It must succeed. */
const char *run_program(const char *input, const char *const *argv);
#define RUN(input, ...) run_program(input, (const char *const[]){ __VA_ARGS__, NULL })

#endif
