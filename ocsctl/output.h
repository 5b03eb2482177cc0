/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One description of each output serves people and scripts. A record is a JSON
 * object, or "key value" lines. In a list it is an element of an array, or a
 * row of a table; all records of a list put the same keys in the same order.
 */
#ifndef OCSCTL_OUTPUT_H
#define OCSCTL_OUTPUT_H

#include <json.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define MAX_FIELDS 32

/**
 * struct output - a stream of records
 * @json: print JSON
 * @file: where to; NULL for standard output
 * @json_only: leave the fields that follow out of the text; ends with the record
 * @in_list: between begin_list() and end_list()
 * @n_records: so far in the list
 * @n_fields: so far in the record
 * @record: the JSON object, kept from one record of a list to the next
 * @values: its values, likewise
 * @table: the text
 * @line: its last line
 */
struct output {
	bool json;
	FILE *file;
	bool json_only;
	bool in_list;
	size_t n_records;
	size_t n_fields;
	struct json_object *record;
	struct json_object *values[MAX_FIELDS];
	struct libscols_table *table;
	struct libscols_line *line;
};

/* Ends the program if @pointer is NULL for want of memory. */
void *must(void *pointer);

void begin_list(struct output *out);
/* People get @if_empty in place of a table with no rows. */
void end_list(struct output *out, const char *if_empty);
void begin_record(struct output *out);
void end_record(struct output *out);

/* A value that is NULL, not @known or OCS_UNKNOWN is null in JSON and "-" in text. */
void put_text(struct output *out, const char *key, const char *text);
void put_number(struct output *out, const char *key, uint64_t number);
void put_maybe(struct output *out, const char *key, bool known, uint64_t number);
void put_flag(struct output *out, const char *key, bool flag);
void put_xyz(struct output *out, const char *key, const uint32_t *xyz, char separator);
void put_decibels(struct output *out, const char *key, int32_t thousandths);
void put_time(struct output *out, const char *key, uint64_t ms);
/* JSON gets @value, or null for NAN; people get @text. */
void put_figure(struct output *out, const char *key, double value, const char *text);
/* Takes over @value, and shows only in JSON. */
void put_json(struct output *out, const char *key, struct json_object *value);

void add_text(struct json_object *object, const char *key, const char *text);
void add_number(struct json_object *object, const char *key, uint64_t number);
void add_figure(struct json_object *object, const char *key, double value);
/* Returns @element, which @array takes over. */
struct json_object *append(struct json_object *array, struct json_object *element);

#endif
