// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <inttypes.h>
#include <libsmartcols.h>
#include <math.h>
#include <time.h>

#include "ocsctl.h"

#define JSON_STYLE (JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE)

void *must(void *pointer)
{
	if (!pointer) {
		fputs("ocsctl: out of memory\n", stderr);
		exit(EXIT_REFUSED);
	}
	return pointer;
}

static void check(int err)
{
	if (err)
		must(NULL);
}

static FILE *file_of(const struct output *out)
{
	return out->file ?: stdout;
}

static void begin_table(struct output *out)
{
	out->table = must(scols_new_table());
	scols_table_set_column_separator(out->table, "  ");
	/* The kernel lets no control character into a name or a label. */
	scols_table_enable_noencoding(out->table, true);
	scols_table_set_termforce(out->table, SCOLS_TERMFORCE_NEVER);
	scols_table_set_stream(out->table, file_of(out));
}

static void finish(struct output *out)
{
	if (out->table)
		scols_print_table(out->table);
	scols_unref_table(out->table);
	json_object_put(out->record);
	*out = (struct output){ .json = out->json, .file = out->file };
}

void begin_list(struct output *out)
{
	out->in_list = true;
	if (out->json)
		fputc('[', file_of(out));
	else
		begin_table(out);
}

void end_list(struct output *out, const char *if_empty)
{
	if (out->json) {
		fputs("]\n", file_of(out));
	} else if (!out->n_records) {
		scols_unref_table(out->table);
		out->table = NULL;
		fprintf(file_of(out), "%s\n", if_empty);
	}
	finish(out);
}

void begin_record(struct output *out)
{
	out->n_fields = 0;
	out->json_only = false;
	out->line = NULL;
	if (out->json) {
		out->record = out->record ?: must(json_object_new_object());
	} else if (!out->in_list) {
		begin_table(out);
		scols_table_enable_noheadings(out->table, true);
		must(scols_table_new_column(out->table, "", 0, 0));
		must(scols_table_new_column(out->table, "", 0, 0));
	}
}

void end_record(struct output *out)
{
	if (out->json) {
		size_t length;
		const char *text = json_object_to_json_string_length(out->record, JSON_STYLE,
								     &length);

		check(!text);
		if (out->n_records)
			fputs_unlocked(",\n", file_of(out));
		fwrite_unlocked(text, 1, length, file_of(out));
		if (!out->in_list)
			fputc('\n', file_of(out));
	}
	out->n_records++;
	if (!out->in_list)
		finish(out);
}

/* libsmartcols never returns from bytes that its locale cannot read. This sets one that can. */
static char *readable(char *text)
{
	const char *c = text;

	while (*c && isascii(*c))
		c++;
	if (*c)
		make_printable(text);
	return text;
}

static void put_cell(struct output *out, const char *key, const char *text, int flags)
{
	char label[32] = {}, *copy;

	if (out->json_only)
		return;
	for (size_t i = 0; !out->n_records && key[i] && i + 1 < sizeof(label); i++)
		label[i] = (char)(key[i] == '_' ? '-' : out->in_list ? toupper(key[i]) : key[i]);
	if (out->in_list && !out->n_records)
		must(scols_table_new_column(out->table, readable(label), 0, flags));
	if (!out->in_list || !out->line)
		out->line = must(scols_table_new_line(out->table, NULL));
	if (!out->in_list)
		check(scols_line_set_data(out->line, 0, label));
	copy = must(strdup(text ?: "-"));
	/* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the line takes the copy over */
	check(scols_line_refer_data(out->line, out->in_list ? out->n_fields++ : 1, readable(copy)));
}

/* The value of this field in the record before, if it can be changed in place: that is faster. */
static struct json_object *reuse(struct output *out, enum json_type type)
{
	struct json_object *value = out->values[out->n_fields];

	if (!value || !json_object_is_type(value, type))
		return NULL;
	out->n_fields++;
	return value;
}

void put_json(struct output *out, const char *key, struct json_object *value)
{
	if (!out->json) {
		json_object_put(value);
		return;
	}
	if (value || !out->n_records || out->values[out->n_fields])
		check(json_object_object_add_ex(out->record, key, value,
						JSON_C_OBJECT_KEY_IS_CONSTANT));
	out->values[out->n_fields++] = value;
}

void put_text(struct output *out, const char *key, const char *text)
{
	struct json_object *value;

	if (!out->json) {
		put_cell(out, key, text, 0);
		return;
	}
	value = text ? reuse(out, json_type_string) : NULL;
	if (!value)
		put_json(out, key, text ? must(json_object_new_string(text)) : NULL);
	else if (strcmp(json_object_get_string(value), text))
		check(!json_object_set_string(value, text));
}

void put_maybe(struct output *out, const char *key, bool known, uint64_t number)
{
	struct json_object *value;
	char text[24];

	if (!out->json) {
		snprintf(text, sizeof(text), "%" PRIu64, number);
		put_cell(out, key, known ? text : NULL, SCOLS_FL_RIGHT);
		return;
	}
	value = known ? reuse(out, json_type_int) : NULL;
	if (value)
		json_object_set_uint64(value, number);
	else
		put_json(out, key, known ? must(json_object_new_uint64(number)) : NULL);
}

void put_number(struct output *out, const char *key, uint64_t number)
{
	put_maybe(out, key, true, number);
}

void put_flag(struct output *out, const char *key, bool flag)
{
	if (out->json)
		put_json(out, key, must(json_object_new_boolean(flag)));
	else
		put_cell(out, key, flag ? "yes" : "no", 0);
}

void put_xyz(struct output *out, const char *key, const uint32_t *xyz, char separator)
{
	struct json_object *array;
	char text[40];

	if (!xyz) {
		put_text(out, key, NULL);
		return;
	}
	if (!out->json) {
		snprintf(text, sizeof(text), "%u%c%u%c%u", xyz[0], separator, xyz[1], separator,
			 xyz[2]);
		put_cell(out, key, text, 0);
		return;
	}
	array = reuse(out, json_type_array);
	if (!array) {
		array = must(json_object_new_array());
		for (int i = 0; i < 3; i++)
			append(array, json_object_new_uint64(0));
		put_json(out, key, array);
	}
	for (int i = 0; i < 3; i++)
		json_object_set_uint64(json_object_array_get_idx(array, i), xyz[i]);
}

void put_decibels(struct output *out, const char *key, int32_t thousandths)
{
	bool known = thousandths != OCS_UNKNOWN;
	char text[24];

	if (!out->json && out->json_only)
		return;
	snprintf(text, sizeof(text), "%s%lld.%02lld", thousandths < 0 ? "-" : "",
		 llabs(thousandths) / 1000, llabs(thousandths) % 1000 / 10);
	if (out->json)
		put_json(out, key,
			 known ? must(json_object_new_double_s(thousandths / 1e3, text)) : NULL);
	else
		put_cell(out, key, known ? text : NULL, SCOLS_FL_RIGHT);
}

void put_time(struct output *out, const char *key, uint64_t ms)
{
	time_t seconds = (time_t)(ms / 1000);
	char text[32];
	struct tm tm;

	strftime(text, sizeof(text), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&seconds, &tm));
	put_text(out, key, text);
}

void add_text(struct json_object *object, const char *key, const char *text)
{
	check(json_object_object_add(object, key,
				     text ? must(json_object_new_string(text)) : NULL));
}

void add_number(struct json_object *object, const char *key, uint64_t number)
{
	check(json_object_object_add(object, key, must(json_object_new_uint64(number))));
}

/* Fifteen digits hide the noise in the last bits. */
static struct json_object *new_figure(double value)
{
	char text[32];

	snprintf(text, sizeof(text), "%.15g", value);
	return isfinite(value) ? must(json_object_new_double_s(value, text)) : NULL;
}

void put_figure(struct output *out, const char *key, double value, const char *text)
{
	if (out->json)
		put_json(out, key, new_figure(value));
	else
		put_cell(out, key, isnan(value) ? NULL : text, SCOLS_FL_RIGHT);
}

void add_figure(struct json_object *object, const char *key, double value)
{
	check(json_object_object_add(object, key, new_figure(value)));
}

struct json_object *append(struct json_object *array, struct json_object *element)
{
	check(json_object_array_add(array, must(element)));
	return element;
}
