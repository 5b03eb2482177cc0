// SPDX-License-Identifier: LGPL-2.1-or-later
/* Users' text: how wide it is, and how it stays text in each format. */
#include <ctype.h>
#include <wchar.h>

#include "svg.h"

/**
 * struct glyph - a character
 * @size: in bytes
 * @columns: in a terminal
 * @printable: if not, it is written as a '?'
 */
struct glyph {
	size_t size;
	uint32_t columns;
	bool printable;
};

static struct glyph glyph_at(const char *text)
{
	mbstate_t state = {};
	ssize_t size;
	wchar_t c;

	if (isascii(*text))
		return (struct glyph){ 1, 1, *text >= ' ' && *text <= '~' };
	size = (ssize_t)mbrtowc(&c, text, strnlen(text, MB_CUR_MAX), &state);
	if (size <= 0 || wcwidth(c) < 0)
		return (struct glyph){ MAX(size, 1), 1, false };
	return (struct glyph){ size, wcwidth(c), true };
}

void ocs_put_words(FILE *out, enum ocs_picture_format format, const char *text)
{
	/* Graphviz reads entities in a label too. */
	const char *entities = format == OCS_PICTURE_SVG ? "<>&'" : "&";
	bool quoted = format == OCS_PICTURE_DOT || format == OCS_PICTURE_JSON;
	bool markup = format == OCS_PICTURE_DOT || format == OCS_PICTURE_SVG;

	while (*text) {
		struct glyph glyph = glyph_at(text);

		if (!glyph.printable)
			fputc('?', out);
		else if (markup && strchr(entities, *text))
			fprintf(out, "&#%d;", *text);
		else if (quoted && strchr("\"\\", *text))
			fprintf(out, "\\%c", *text);
		else
			fwrite(text, 1, glyph.size, out);
		text += glyph.size;
	}
}

uint32_t ocs_columns(const char *text)
{
	uint32_t columns = 0;

	for (; *text; text += glyph_at(text).size)
		columns += glyph_at(text).columns;
	return columns;
}

static size_t fitting(const char *text, uint32_t columns)
{
	size_t size = 0;

	while (text[size]) {
		struct glyph glyph = glyph_at(text + size);

		if (glyph.columns > columns)
			break;
		columns -= glyph.columns;
		size += glyph.size;
	}
	return size;
}

size_t ocs_line_length(const char *text, uint32_t columns)
{
	size_t size = fitting(text, columns);
	const char *space = text[size] && size ? memrchr(text + 1, ' ', size) : NULL;

	return space ? (size_t)(space - text) : size;
}

struct ocs_text ocs_shorten(const char *text, uint32_t columns)
{
	uint32_t all = ocs_columns(text), head = (columns - 1) / 2;
	const char *tail = text;

	if (all <= columns)
		return ocs_text("%s", text);
	for (; all > columns - 2 - head; tail += glyph_at(tail).size)
		all -= glyph_at(tail).columns;
	return ocs_text("%.*s..%s", (int)fitting(text, head), text, tail);
}
