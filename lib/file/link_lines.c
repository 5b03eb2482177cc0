// SPDX-License-Identifier: LGPL-2.1-or-later
/* A link a line, with no header that CSV would know: as people type it, and as tables print it. */
#include "links.h"

/* The header of "slice links" or of two columns, and the frame of a Graphviz file. */
static bool says_nothing(const struct ocs_wish_list *list, char **words, size_t count)
{
	if (count == 1 && strchr("{}", **words) && !words[0][1])
		return true;
	if (ocs_find_host(&list->roster, *words))
		return false;
	if (ocs_is_one_of(*words, "graph strict") &&
	    strchr(words[MIN(count, OCS_MAX_WORDS) - 1], '{'))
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

static int take_line(void *data, char **words, size_t count, uint32_t line)
{
	const char *cells[2 * OCS_END_CELLS] = { "", "", "", "", "", "", "", "" };
	struct ocs_wish_list *list = data;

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
	return ocs_words_read(list->file, take_line, list, list->error);
}

static int stop_at_link(void *data, char **words, size_t count, uint32_t line)
{
	struct ocs_wish_list *list = data;

	take_line(list, words, count, line);
	return list->count || line >= OCS_MAX_TITLE_LINES ? -ECANCELED : 0;
}

size_t ocs_link_lines_start(struct ocs_wish_list *list)
{
	const char *at = list->file->data, *end = at + list->file->size;

	ocs_words_read(list->file, stop_at_link, list, list->error);
	if (!list->count)
		return list->file->size;
	list->count = 0;
	for (uint32_t line = 1; line < list->wishes->line; line++)
		at = ocs_next_line(at, end);
	return at - list->file->data;
}
