// SPDX-License-Identifier: GPL-2.0-only
/* The small parts of replies. */
#include <math.h>

#include "unit.h"

/* No monitor reads above this; SCPI writes "not a number" as 9.91e37. */
#define MAX_DBM 60
#define MIN_DBM (-200)

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static const char *skip_spaces(const char *text)
{
	while (*text == ' ')
		text++;
	return text;
}

char *scan_line(char **text, char *end)
{
	char *line = *text, *last = memchr(line, '\n', end - line);

	if (!last)
		return NULL;
	*text = last + 1;
	while (last > line && (last[-1] == '\r' || last[-1] == ' '))
		last--;
	*last = '\0';
	while (*line == ' ' || *line == '\r' || *line == '\t')
		line++;
	return line;
}

/* @word is in capitals, and matches any case. Spaces before it are skipped. */
bool scan_word(const char **text, const char *word)
{
	const char *c = skip_spaces(*text);

	for (; *word; word++, c++)
		if (*c != *word && (*c < 'a' || *c > 'z' || *c - 'a' + 'A' != *word))
			return false;
	*text = c;
	return true;
}

bool scan_port(const struct unit *unit, const char **text, uint32_t *port)
{
	*text = skip_spaces(*text);
	return ocs_scan_number(text, unit_n_ports(unit), port) && *port;
}

/* Plain decimals are read here, since strtod() would be most of the cost of a read-back. */
int32_t scan_power(const char **text)
{
	const char *start = skip_spaces(*text), *c = start + (*start == '-' || *start == '+');
	bool plain = is_digit(*c);
	int32_t value = 0;
	double dbm;
	char *end;

	for (int digits = 0; is_digit(*c) && digits < 3; digits++)
		value = 10 * value + 1000 * (*c++ - '0');
	if (*c == '.')
		for (int32_t unit = 100; is_digit(*++c); unit /= 10)
			value += unit * (*c - '0');
	if (*start == '-')
		value = -value;
	if (plain && (!*c || *c == ',' || *c == ')')) {
		*text = c;
		return value > MAX_DBM * 1000 ? OCS_UNKNOWN : MAX(value, MIN_DBM * 1000);
	}

	*text = start + strcspn(start, ",)");
	dbm = strtod(start, &end);
	if (end == start || skip_spaces(end) != *text || !(dbm <= MAX_DBM))
		return OCS_UNKNOWN;
	return (int32_t)lround(MAX(dbm, MIN_DBM) * 1000);
}

bool scan_anything(struct unit *unit, const char *text)
{
	return true;
}

bool scan_serial(struct unit *unit, const char *text)
{
	size_t length;

	text += strspn(text, " \\\"");
	length = strcspn(text, " ,:\\\"");
	if (!is_plain_word(text, length))
		return false;
	*(char *)mempcpy(unit->serial, text, length) = '\0';
	return true;
}

bool scan_size(struct unit *unit, const char *text, const char *separator)
{
	uint32_t n_a, n_b;

	if (!ocs_scan_number(&text, OCS_MAX_PORTS, &n_a) || !scan_word(&text, separator))
		return false;
	text = skip_spaces(text);
	return ocs_scan_number(&text, OCS_MAX_PORTS, &n_b) && (!*text || *text == ',') &&
	       view_resize(unit, n_a, n_b);
}
