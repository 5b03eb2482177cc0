// SPDX-License-Identifier: LGPL-2.1-or-later
/* The words of each line of a file of links, whatever people put between them. */
#include "internal.h"

#define LINE_SIZE 512
#define GAPS " \t,;|'"

/* A spreadsheet's #REF!, #NAME? or #N/A stands for a cell, and its row must not vanish. */
static bool starts_comment(const char *text)
{
	size_t length;

	if (*text++ != '#')
		return false;
	length = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
	if (length && (text[length] == '!' || text[length] == '?'))
		return false;
	return !(length == 3 && !strncmp(text, "N/", 2)) &&
	       !(length == 2 && !strncmp(text, "NV", 2));
}

/* Drops quotes and a comment, and returns whether there was one. Marks that join become gaps. */
static bool clean(char *line)
{
	static const char *const gaps[] = { "<->",	   "<=>",	   "->",
					    "\xc2\xa0",	   "\xe2\x80\x93", "\xe2\x86\x94",
					    "\xe2\x86\x92" };
	const char *from = line;
	char *to = line;
	bool commented;

	for (; *from && !starts_comment(from); from++)
		if (*from != '"')
			*to++ = *from;
	commented = *from;
	*to = '\0';
	for (size_t i = 0; i < ARRAY_SIZE(gaps) && strpbrk(line, ">\xc2\xe2"); i++)
		for (char *at = line; (at = strstr(at, gaps[i]));)
			memset(at, ' ', strlen(gaps[i]));
	return commented;
}

static size_t split(char *line, char **words)
{
	size_t count = 0;

	for (char *word; (word = strsep(&line, GAPS));)
		if (word[strspn(word, "-=")] && count++ < OCS_MAX_WORDS)
			words[count - 1] = word;
	return count;
}

int ocs_words_read(const struct ocs_file *file, ocs_words_fn take, void *data,
		   struct ocs_error *error)
{
	const char *at = file->data, *end = at + file->size;
	uint32_t line = 0;
	int err = 0;

	if (file->size && memchr(at, '\0', file->size))
		return ocs_invalid_at(file->name, 0, error, "this is not text; save it as UTF-8");
	for (const char *next; at < end && !err; at = next) {
		char text[LINE_SIZE], *words[OCS_MAX_WORDS];
		size_t length, count;

		next = ocs_next_line(at, end);
		length = MIN((size_t)(next - at), sizeof(text) - 1);
		*(char *)mempcpy(text, at, length) = '\0';
		length = strcspn(text, "\r\n");
		text[length] = '\0';
		line++;
		if (!clean(text) && length == sizeof(text) - 1)
			return ocs_invalid_at(file->name, line, error, "the line is too long");
		count = split(text, words);
		err = count ? take(data, words, count, line) : 0;
	}
	return ocs_at(err, file->name, line, error);
}
