// SPDX-License-Identifier: LGPL-2.1-or-later
#include <stdarg.h>
#include <stdio.h>

#include "util.h"

#define FIRST_ROOM 16

#define FORMAT_INTO(buffer, size, format) \
	do { \
		va_list args; \
\
		va_start(args, format); \
		vsnprintf(buffer, size, format, args); \
		va_end(args); \
	} while (0)

void ocs_error_set(struct ocs_error *error, const char *format, ...)
{
	error->item = OCS_NONE;
	FORMAT_INTO(error->message, sizeof(error->message), format);
}

void ocs_error_add(struct ocs_error *error, const char *format, ...)
{
	size_t used = strlen(error->message);

	FORMAT_INTO(error->message + used, sizeof(error->message) - used, format);
}

void ocs_error_prefix(struct ocs_error *error, const char *format, ...)
{
	struct ocs_error rest = *error;

	FORMAT_INTO(error->message, sizeof(error->message), format);
	ocs_error_add(error, ": %s", rest.message);
}

struct ocs_text ocs_text(const char *format, ...)
{
	struct ocs_text text;

	FORMAT_INTO(text.text, sizeof(text.text), format);
	return text;
}

struct ocs_text ocs_join(const char *const *pieces)
{
	struct ocs_text text;
	size_t length = 0;

	for (; *pieces; pieces++)
		for (const char *c = *pieces; *c && length < sizeof(text.text) - 1; c++)
			text.text[length++] = *c;
	text.text[length] = '\0';
	return text;
}

struct ocs_digits ocs_digits(uint32_t number)
{
	struct ocs_digits digits = {};
	size_t length = 1;

	for (uint32_t rest = number / 10; rest; rest /= 10)
		length++;
	for (; length--; number /= 10)
		digits.text[length] = (char)('0' + number % 10);
	return digits;
}

void *ocs_push(void *array, size_t *count, size_t size)
{
	char *items;

	memcpy(&items, array, sizeof(items));
	/* The room doubles, so it is full just when the count is a power of two. */
	if (!*count || (*count >= FIRST_ROOM && powerof2(*count))) {
		items = reallocarray(items, MAX(2 * *count, FIRST_ROOM), size);
		if (!items)
			return NULL;
		memcpy(array, &items, sizeof(items));
	}
	return memset(items + (*count)++ * size, 0, size);
}
