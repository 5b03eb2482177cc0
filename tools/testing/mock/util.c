// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <stdarg.h>
#include <time.h>

#include "mock.h"

#define MAX_NUMBER 100000000

void *mock_must(void *pointer)
{
	if (!pointer) {
		fputs("ocs-mock: out of memory\n", stderr);
		abort();
	}
	return pointer;
}

int64_t mock_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void mock_log(const struct mock_switch *sw, const char *format, ...)
{
	FILE *log = sw->mock->log;
	va_list args;

	if (!log)
		return;
	fprintf(log, "%lld %s ", (long long)mock_now(), sw->name);
	va_start(args, format);
	vfprintf(log, format, args);
	va_end(args);
	fputc('\n', log);
}

/* printf() and the string functions were most of a listing's time under emulation. */
void mock_put_all(struct evbuffer *text, const char *const *pieces)
{
	size_t length = 0;
	char line[256];

	for (; *pieces; pieces++) {
		for (const char *c = *pieces; *c; c++) {
			if (length == sizeof(line)) {
				evbuffer_add(text, line, length);
				length = 0;
			}
			line[length++] = *c;
		}
	}
	evbuffer_add(text, line, length);
}

char *mock_spell(char *to, int number, int digits)
{
	for (int rest = number, needed = 0; rest; rest /= 10)
		digits += ++needed > digits;
	for (int i = digits; i--; number /= 10)
		to[i] = (char)('0' + number % 10);
	return to + digits;
}

int mock_scan(const char **text)
{
	int number = 0;

	if (!isdigit((unsigned char)**text))
		return -1;
	while (isdigit((unsigned char)**text) && number < MAX_NUMBER)
		number = 10 * number + *(*text)++ - '0';
	return number;
}

char *mock_cut(char **text, char separator)
{
	char *start = *text, *at;
	bool quoted = false;
	int depth = 0;

	for (at = start; *at && (*at != separator || quoted || depth); at++) {
		quoted ^= *at == '"';
		if (!quoted)
			depth += (*at == '(') - (*at == ')');
	}
	*text = at + !!*at;
	*at = '\0';
	return start;
}

char *mock_trim(char *text)
{
	size_t length = strlen(text);

	while (length && isspace((unsigned char)text[length - 1]))
		text[--length] = '\0';
	return text + strspn(text, " \t\r\n");
}

bool mock_read_list(const struct mock_switch *sw, const char *text, char comma, const char *range,
		    struct mock_list *list)
{
	int limit = MIN(sw->options.list_limit ?: INT_MAX, (int)MOCK_COUNT(list->ports));

	for (list->count = 0; *text;) {
		int first, last;

		if (list->count && *text++ != comma)
			return false;
		first = mock_scan(&text);
		last = first;
		if (sw->options.ranges && !strncmp(text, range, strlen(range))) {
			text += strlen(range);
			last = mock_scan(&text);
		}
		if (first < 0 || last < first || last - first >= limit - list->count)
			return false;
		while (first <= last)
			list->ports[list->count++] = first++;
	}
	return true;
}
