// SPDX-License-Identifier: LGPL-2.1-or-later
/* CSV as spreadsheets and people save it. */
#include <csv.h>

#include "internal.h"

#define SEPARATORS ",;\t|"
#define MAX_HEADER_SIZE 65536
#define CELL_SIZE 256
#define NO_BREAK_SPACE "\xc2\xa0"

/**
 * struct reader - one pass over a sheet
 * @sheet: its kind
 * @data: for its take_row()
 * @error: for refusals
 * @err: the first
 * @searching: it stops after one row, which may be the header
 * @line: that is being parsed
 * @row_line: where the row began; 0 between rows
 * @width: the cells of the header; 0 until it is read
 * @found: a bit for each column that it has
 * @twice: likewise, for those that it has more than once
 * @place: of each of them
 * @headings: their letters and digits, as for ocs_is_one_of()
 * @n_cells: so far in the row
 * @cells: of the row, by column
 */
struct reader {
	const struct ocs_sheet *sheet;
	void *data;
	struct ocs_error *error;
	int err;
	bool searching;
	uint32_t line;
	uint32_t row_line;
	size_t width;
	uint32_t found;
	uint32_t twice;
	size_t place[OCS_MAX_COLUMNS];
	char headings[OCS_MAX_COLUMNS][OCS_NAME_SIZE];
	size_t n_cells;
	char cells[OCS_MAX_COLUMNS][CELL_SIZE];
};

static char *trim(char *text)
{
	char *end;

	for (char *space = text; (space = strstr(space, NO_BREAK_SPACE));)
		memset(space, ' ', strlen(NO_BREAK_SPACE));
	while (isspace((unsigned char)*text))
		text++;
	for (end = text + strlen(text); end > text && isspace((unsigned char)end[-1]);)
		*--end = '\0';
	return text;
}

/* @text is one of the headings of a column, so what counts of it is short. */
static void keep_heading(char *to, const char *text)
{
	for (; *text; text++)
		if (isalnum((unsigned char)*text))
			*to++ = (char)tolower(*text);
	*to = '\0';
}

static void take_heading(struct reader *reader, const char *text, size_t place)
{
	for (size_t i = 0; i < reader->sheet->n_columns; i++) {
		if (!ocs_is_one_of(text, reader->sheet->columns[i]))
			continue;
		reader->twice |= reader->found & 1U << i;
		reader->found |= 1U << i;
		reader->place[i] = place;
		keep_heading(reader->headings[i], text);
	}
}

static int take_value(struct reader *reader, const char *text, size_t place)
{
	if (place >= reader->width && *text)
		return ocs_invalid(reader->error, "'%.80s' is beyond the last column of the header",
				   text);
	for (size_t i = 0; i < reader->sheet->n_columns; i++)
		if (reader->found & 1U << i && reader->place[i] == place &&
		    !memccpy(reader->cells[i], text, '\0', CELL_SIZE))
			return ocs_invalid(reader->error, "'%.20s...' is too long", text);
	return 0;
}

static void end_cell(void *bytes, size_t size, void *data)
{
	struct reader *reader = data;
	const char *text = size ? trim(bytes) : "";

	if (reader->err)
		return;
	if (reader->width)
		reader->err = take_value(reader, text, reader->n_cells);
	else
		take_heading(reader, text, reader->n_cells);
	reader->n_cells++;
}

/* Empty rows and the header, which sheets that were joined repeat, say nothing. */
static int take_row(struct reader *reader)
{
	const char *cells[OCS_MAX_COLUMNS] = {};
	bool has_data = false;

	for (size_t i = 0; i < reader->sheet->n_columns; i++) {
		cells[i] = reader->cells[i];
		has_data = has_data || (*cells[i] && !ocs_is_one_of(cells[i], reader->headings[i]));
	}
	if (!has_data)
		return 0;
	return reader->sheet->take_row(reader->data, cells, reader->found, reader->row_line);
}

static void end_row(int terminator, void *data)
{
	struct reader *reader = data;

	if (reader->err)
		return;
	if (reader->width)
		reader->err = take_row(reader);
	else
		reader->width = reader->n_cells;
	if (reader->err)
		return;
	reader->n_cells = 0;
	reader->row_line = 0;
	for (size_t i = 0; i < OCS_MAX_COLUMNS; i++)
		*reader->cells[i] = '\0';
}

/* By default libcsv would trim the tabs that separate empty cells. */
static int is_space(unsigned char c)
{
	return c == ' ';
}

static bool is_blank(const char *line, size_t size)
{
	while (size && (is_space(line[size - 1]) || strchr("\r\n", line[size - 1])))
		size--;
	return !size;
}

/* libcsv counts no lines, so it gets one at a time. */
static void parse(struct reader *reader, const char *at, const char *end, char separator)
{
	struct csv_parser parser;
	bool broken = false;

	csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL);
	csv_set_delim(&parser, separator);
	/* Slurm, which separates with bars, quotes nothing, and a job's name may hold quotes. */
	if (separator == '|')
		csv_set_quote(&parser, '\0');
	csv_set_space_func(&parser, is_space);
	csv_set_blk_size(&parser, MAX_HEADER_SIZE);
	for (; at < end && !broken && !reader->err && !(reader->searching && reader->width);
	     reader->line++) {
		size_t size = ocs_next_line(at, end) - at;
		/* With a separator it is a row, whose first cell may be #12 or #REF!. */
		bool is_comment = *at == '#' && !memchr(at, separator, size);

		if (reader->row_line || !(is_comment || is_blank(at, size))) {
			reader->row_line = reader->row_line ?: reader->line;
			broken = csv_parse(&parser, at, size, end_cell, end_row, reader) != size;
		}
		at += size;
	}
	if ((broken || csv_fini(&parser, end_cell, end_row, reader)) && !reader->err)
		reader->err =
			csv_error(&parser) == CSV_EPARSE
				? ocs_invalid(reader->error,
					      "a quotation mark is out of place or never closed")
				: ocs_no_memory(reader->error);
	csv_free(&parser);
}

int ocs_sheet_read(const struct ocs_sheet *sheet, const struct ocs_file *file, void *data,
		   struct ocs_error *error)
{
	const struct ocs_file text = ocs_without_bom(file);
	const char *at = text.data, *end = at + MIN(text.size, MAX_HEADER_SIZE);

	if (memchr(text.data, '\0', text.size))
		return ocs_invalid_at(file->name, 0, error,
				      "this is not UTF-8 text; save it as CSV UTF-8");
	for (uint32_t line = 1; at < end && line <= OCS_MAX_TITLE_LINES; line++) {
		for (const char *separator = SEPARATORS; *separator; separator++) {
			struct reader reader = { sheet, data, error, .line = line }, trial = reader;

			trial.searching = true;
			parse(&trial, at, end, *separator);
			if (trial.err || !sheet->is_header(trial.found))
				continue;
			if (trial.twice)
				return ocs_invalid_at(file->name, line, error,
						      "column %zu means the same as one before it",
						      trial.place[ocs_lowest(trial.twice)] + 1);
			parse(&reader, at, text.data + text.size, *separator);
			return ocs_at(reader.err, file->name, reader.row_line, error);
		}
		at = ocs_next_line(at, end);
	}
	if (!sheet->wanted)
		return -ENOMSG;
	return ocs_invalid_at(file->name, 0, error, "no header row: it needs %s", sheet->wanted);
}
