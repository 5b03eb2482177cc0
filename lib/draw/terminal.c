// SPDX-License-Identifier: LGPL-2.1-or-later
/* Lines of text that keep to a width, and end in no spaces. */
#include "picture.h"

void ocs_write(struct ocs_picture *picture, const char *colour, const char *text)
{
	bool coloured = colour && picture->style.colour;
	size_t size = strlen(text);
	char words[512];

	while (size && text[size - 1] == ' ')
		size--;
	if (size) {
		snprintf(words, sizeof(words), "%.*s", (int)size, text);
		fprintf(picture->out, "%*s", (int)picture->blanks, "");
		picture->blanks = 0;
		if (coloured)
			fprintf(picture->out, "\033[%sm", colour);
		ocs_put(picture, words);
		if (coloured)
			fputs("\033[m", picture->out);
	}
	picture->blanks += strlen(text + size);
	picture->column += ocs_columns(text);
}

void ocs_tab(struct ocs_picture *picture, uint32_t column)
{
	if (column <= picture->column)
		return;
	picture->blanks += column - picture->column;
	picture->column = column;
}

void ocs_new_line(struct ocs_picture *picture)
{
	fputc('\n', picture->out);
	picture->column = 0;
	picture->blanks = 0;
}

void ocs_flow(struct ocs_picture *picture, uint32_t indent, const char *colour, const char *text)
{
	uint32_t columns = picture->style.columns;

	if (picture->column > indent && picture->column + ocs_columns(text) > columns)
		ocs_new_line(picture);
	ocs_tab(picture, indent);
	ocs_write(picture, colour, ocs_shorten(text, columns - indent).text);
}

void ocs_paragraph(struct ocs_picture *picture, uint32_t indent, const char *text)
{
	do {
		char line[512];
		size_t size = ocs_line_length(text, picture->style.columns - picture->column);

		snprintf(line, sizeof(line), "%.*s", (int)size, text);
		ocs_write(picture, NULL, line);
		ocs_new_line(picture);
		text += size + strspn(text + size, " ");
		ocs_tab(picture, *text ? indent : 0);
	} while (*text);
}

struct ocs_text ocs_cell_text(const char *name, unsigned int signs)
{
	return signs ? ocs_text("[%s%c]", name, ocs_look_of(signs)->glyph) : ocs_text(" %s ", name);
}

const char *ocs_cell_colour(unsigned int signs)
{
	return signs ? ocs_look_of(signs)->terminal : NULL;
}
