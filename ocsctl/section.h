/* SPDX-License-Identifier: GPL-2.0-only */
/* A list that is one part of a larger output: a table for people, and an array inside the JSON. */
#ifndef OCSCTL_SECTION_H
#define OCSCTL_SECTION_H

#include "output.h"

/**
 * struct section - such a list
 * @out: where a table goes; it must have no record open
 * @rows: the array, or NULL for a table
 * @row: its last element
 */
struct section {
	struct output *out;
	struct json_object *rows;
	struct json_object *row;
};

struct section begin_section(struct output *out);
/* Returns the array, for put_json(), or else prints the table and returns NULL. */
struct json_object *end_section(struct section *section, const char *if_empty);
void begin_row(struct section *section);
void end_row(struct section *section);

/* Each is like its namesake in output.h. */
void row_text(struct section *section, const char *key, const char *text);
void row_number(struct section *section, const char *key, uint64_t number);
void row_figure(struct section *section, const char *key, double value, const char *text);
/* JSON gets @value, which this takes over; people get @text. */
void row_json(struct section *section, const char *key, struct json_object *value,
	      const char *text);

#endif
