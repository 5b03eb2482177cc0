// SPDX-License-Identifier: LGPL-2.1-or-later
/* A link a line, with no header that CSV would know: as people type it, and as tables print it. */
#include "links.h"

#define LINE_SIZE 512
#define MAX_WORDS 6
#define GAPS " \t,;"

/* Drops quotes and comments, and makes a gap of each mark that joins two ends. */
static void clean(char *line)
{
	static const char *const gaps[] = { "<->",	   "<=>",	   "->",
					    "\xc2\xa0",	   "\xe2\x80\x93", "\xe2\x86\x94",
					    "\xe2\x86\x92" };
	char *to = line;

	for (const char *from = line; *from && *from != '#'; from++)
		if (*from != '"')
			*to++ = *from;
	*to = '\0';
	for (size_t i = 0; i < ARRAY_SIZE(gaps); i++)
		for (char *at = line; (at = strstr(at, gaps[i]));)
			memset(at, ' ', strlen(gaps[i]));
}

static size_t split(char *line, char **words)
{
	size_t count = 0;

	for (char *word; count < MAX_WORDS && (word = strsep(&line, GAPS));)
		if (word[strspn(word, "-=")])
			words[count++] = word;
	return count;
}

/* The header of "slice links" or of two columns, and the frame of a Graphviz file. */
static bool says_nothing(const struct ocs_wish_list *list, char **words, size_t count)
{
	if (!count || (count == 1 && strchr("{}", **words) && !words[0][1]))
		return true;
	if (ocs_find_host(&list->roster, *words))
		return false;
	if (ocs_is_one_of(*words, "graph strict") && strchr(words[count - 1], '{'))
		return true;
	return count > 1 && ocs_is_one_of(*words, "host") &&
	       ocs_is_one_of(words[1], "interface peer peerhost host");
}

/* HOST, HOST:INTERFACE or a MAC address */
static void split_end(char *word, const char **cells)
{
	uint8_t mac[OCS_MAC_SIZE];

	cells[OCS_CELL_HOST] = word;
	if (!ocs_parse_mac(word, mac)) {
		strsep(&word, ":");
		cells[OCS_CELL_INTERFACE] = word ?: "";
	}
}

static int take_line(struct ocs_wish_list *list, char *text, uint32_t line)
{
	const char *cells[2 * OCS_END_CELLS] = { "", "", "", "", "", "", "", "" };
	char *words[MAX_WORDS];
	size_t count;

	clean(text);
	count = split(text, words);
	if (says_nothing(list, words, count))
		return 0;
	if (count == 5 && ocs_is_one_of(words[4], "copper optical"))
		count--;
	if (count != 2 && count != 4)
		return ocs_invalid(list->error,
				   "a link is two hosts, 'HOST:INTERFACE HOST:INTERFACE' or two chip numbers; start any other line with #");
	for (size_t i = 0; i < 2; i++) {
		const char **end = cells + i * OCS_END_CELLS;

		if (count == 2) {
			split_end(words[i], end);
		} else {
			end[OCS_CELL_HOST] = words[2 * i];
			end[OCS_CELL_INTERFACE] = words[2 * i + 1];
		}
	}
	return ocs_wish_add(list, cells, line);
}

int ocs_link_lines_read(struct ocs_wish_list *list)
{
	const char *at = list->file->data, *end = at + list->file->size;
	uint32_t line = 0;
	int err = 0;

	for (const char *next; at < end && !err; at = next) {
		char text[LINE_SIZE];
		size_t length;

		next = ocs_next_line(at, end);
		length = MIN((size_t)(next - at), sizeof(text) - 1);
		memcpy(text, at, length);
		text[length] = '\0';
		text[strcspn(text, "\r\n")] = '\0';
		line++;
		if (strlen(text) == sizeof(text) - 1 && !strchr(text, '#'))
			err = ocs_invalid(list->error, "the line is too long");
		else
			err = take_line(list, text, line);
	}
	return ocs_at(err, list->file->name, line, list->error);
}
