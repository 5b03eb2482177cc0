// SPDX-License-Identifier: LGPL-2.1-or-later
/* Patterns for names, such as rack{cube+1:3}-h{host}: filling one in, and finding one. */
#include <stdio.h>

#include "internal.h"

#define MAX_WIDTH 9
#define MAX_OFFSET 999999999
#define SAMPLES 5

static const char *const field_names[OCS_FIELDS] = { "n", "cube", "host" };

/* Moves past a field that starts after its brace. */
static bool scan_field(const char **text, const uint32_t *fields, size_t n_fields,
		       struct ocs_text *value)
{
	size_t length = strcspn(*text, "+:}"), i = 0;
	const char *rest = *text + length;
	uint32_t offset = 0, width = 0;

	while (i < OCS_FIELDS &&
	       (strncmp(*text, field_names[i], length) || length != strlen(field_names[i])))
		i++;
	if (*rest == '+' && (rest++, !ocs_scan_number(&rest, MAX_OFFSET, &offset)))
		return false;
	if (*rest == ':' && (rest++, !ocs_scan_number(&rest, MAX_WIDTH, &width)))
		return false;
	if (i >= n_fields || *rest != '}')
		return false;
	*value = ocs_text("%0*u", (int)width, fields[i] + offset);
	*text = rest + 1;
	return true;
}

static void append(struct ocs_text *to, const char *text, size_t length)
{
	size_t used = strlen(to->text),
	       taken = strnlen(text, MIN(length, sizeof(to->text) - 1 - used));

	memcpy(to->text + used, text, taken);
	to->text[used + taken] = '\0';
}

int ocs_pattern_expand(const char *pattern, const uint32_t *fields, size_t n_fields, char *name,
		       struct ocs_error *error)
{
	struct ocs_text result = {}, value;

	if (strnlen(pattern, sizeof(result.text)) == sizeof(result.text))
		return ocs_invalid(error, "the pattern '%.20s...' is too long", pattern);
	for (const char *rest = pattern; *rest;) {
		size_t length = strcspn(rest, "{");

		append(&result, rest, length);
		rest += length;
		if (!*rest++)
			break;
		if (!scan_field(&rest, fields, n_fields, &value))
			return ocs_invalid(error, "'%s' has a field that is not like %s or {n+1:3}",
					   pattern, n_fields > 1 ? "{cube}, {host}, {n}" : "{n}");
		append(&result, value.text, sizeof(value.text));
	}
	ocs_copy_name(name, result.text);
	return ocs_check_name(result.text, error);
}

/* The digits of the number in @name that has @nth numbers before it; empty if there is none. */
static const char *number_in(const char *name, size_t nth)
{
	name += strcspn(name, OCS_DIGITS);
	for (; nth && *name; nth--) {
		name += strspn(name, OCS_DIGITS);
		name += strcspn(name, OCS_DIGITS);
	}
	return name;
}

/* A number in the name of @sample stays, or becomes the field that explains it in more names. */
static struct ocs_text guess_number(const struct ocs_named *things, size_t count, size_t n_fields,
				    const struct ocs_named *sample, size_t nth)
{
	const char *digits = number_in(sample->name, nth);
	size_t length = strspn(digits, OCS_DIGITS), most = 0, votes[OCS_FIELDS] = {}, width = 0;
	struct ocs_text best = ocs_text("%.*s", (int)length, digits);
	uint32_t value, other;

	if (length > MAX_WIDTH || !ocs_scan_number(&digits, MAX_OFFSET, &value))
		return best;
	for (size_t i = 0; i < count; i++) {
		const char *start = number_in(things[i].name, nth), *end = start;

		if (!ocs_scan_number(&end, MAX_OFFSET, &other))
			continue;
		if (*start == '0' && length > 1 && end == start + length)
			width = length;
		most += other == value;
		for (size_t f = 0; f < n_fields; f++)
			votes[f] += other - things[i].fields[f] == value - sample->fields[f];
	}
	for (size_t f = n_fields; f--;) {
		if (votes[f] <= most || value < sample->fields[f])
			continue;
		most = votes[f];
		other = value - sample->fields[f];
		best = ocs_text("{%s%s%s}", field_names[f],
				other ? ocs_text("+%u", other).text : "",
				width ? ocs_text(":%zu", width).text : "");
	}
	return best;
}

/* A pattern that fails for one thing is no use, even if that one has another name. */
static size_t count_matches(const struct ocs_named *things, size_t count, size_t n_fields,
			    const char *pattern)
{
	char name[OCS_NAME_SIZE];
	struct ocs_error error;
	size_t matches = 0;

	for (size_t i = 0; i < count; i++) {
		if (ocs_pattern_expand(pattern, things[i].fields, n_fields, name, &error))
			return 0;
		matches += !strcmp(name, things[i].name);
	}
	return matches;
}

size_t ocs_pattern_guess(const struct ocs_named *things, size_t count, size_t n_fields,
			 struct ocs_text *pattern)
{
	size_t most = 0;

	/* Any one name may be an exception, so a few get to be the model. */
	for (size_t i = 0; i < SAMPLES && most < count; i++) {
		const struct ocs_named *sample = &things[i * (count - 1) / (SAMPLES - 1)];
		struct ocs_text guess = {};
		size_t nth = 0, matches;

		for (const char *rest = sample->name; *rest; rest += strspn(rest, OCS_DIGITS)) {
			append(&guess, rest, strcspn(rest, OCS_DIGITS));
			rest += strcspn(rest, OCS_DIGITS);
			if (*rest)
				append(&guess,
				       guess_number(things, count, n_fields, sample, nth++).text,
				       sizeof(guess.text));
		}
		matches = count_matches(things, count, n_fields, guess.text);
		if (matches > most) {
			most = matches;
			*pattern = guess;
		}
	}
	return most;
}
