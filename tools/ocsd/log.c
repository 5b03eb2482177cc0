// SPDX-License-Identifier: GPL-2.0-only
/* The log. Switches and users supply some of its text, which must not forge or hide a line. */
#include <stdarg.h>
#include <stdio.h>

#include "ocsd.h"

#define MAX_TEXT 1024

__attribute__((format(printf, 2, 0))) static void log_line(const char *level, const char *format,
							   va_list args)
{
	char text[MAX_TEXT], line[4 * MAX_TEXT], *end = line;

	vsnprintf(text, sizeof(text), format, args);
	for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
		if (*c >= ' ' && *c <= '~')
			*end++ = (char)*c;
		else
			end += sprintf(end, "\\x%02x", *c);
	}
	fprintf(stderr, "ocsd: %s%.*s\n", level, (int)(end - line), line);
}

#define DEFINE_LOG(name, level) \
	void name(const char *format, ...) \
	{ \
		va_list args; \
\
		va_start(args, format); \
		log_line(level, format, args); \
		va_end(args); \
	}

DEFINE_LOG(log_info, "")
DEFINE_LOG(log_warning, "warning: ")
DEFINE_LOG(log_error, "error: ")
