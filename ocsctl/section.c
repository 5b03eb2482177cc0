// SPDX-License-Identifier: GPL-2.0-only
#include "section.h"

struct section begin_section(struct output *out)
{
	if (out->json)
		return (struct section){ .out = out, .rows = must(json_object_new_array()) };
	begin_list(out);
	return (struct section){ .out = out };
}

struct json_object *end_section(struct section *section, const char *if_empty)
{
	if (!section->rows)
		end_list(section->out, if_empty);
	return section->rows;
}

void begin_row(struct section *section)
{
	if (section->rows)
		section->row = append(section->rows, json_object_new_object());
	else
		begin_record(section->out);
}

void end_row(struct section *section)
{
	if (!section->rows)
		end_record(section->out);
}

void row_text(struct section *section, const char *key, const char *text)
{
	if (section->rows)
		add_text(section->row, key, text);
	else
		put_text(section->out, key, text);
}

void row_number(struct section *section, const char *key, uint64_t number)
{
	if (section->rows)
		add_number(section->row, key, number);
	else
		put_number(section->out, key, number);
}

void row_figure(struct section *section, const char *key, double value, const char *text)
{
	if (section->rows)
		add_figure(section->row, key, value);
	else
		put_figure(section->out, key, value, text);
}

void row_json(struct section *section, const char *key, struct json_object *value, const char *text)
{
	if (section->rows) {
		json_object_object_add(section->row, key, value);
		return;
	}
	json_object_put(value);
	put_text(section->out, key, text);
}
