// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * The YAML of a pod description. It is read as a stream, two levels deep and
 * with no aliases, so no file can make it take more than linear time and memory.
 */
#include <yaml.h>

#include "internal.h"

#define MAX_ENTRIES ((size_t)OCS_MAX_CUBES * OCS_MAX_ENDS)

const char *const ocs_keys[OCS_KEYS] = {
	"format",     "name",	    "cube",
	"host",	      "cubes",	    "fibre",
	"switches",   "axes",	    "planes-per-switch",
	"first-port", "host-names", "hosts",
	"cables",
};

/**
 * struct reader - a place in the stream
 * @parser: of the file
 * @event: the current one
 * @line: its line
 * @error: for refusals
 */
struct reader {
	yaml_parser_t parser;
	yaml_event_t event;
	uint32_t line;
	struct ocs_error *error;
};

static const char *scalar(const struct reader *reader)
{
	return (const char *)reader->event.data.scalar.value;
}

static bool is_at(const struct reader *reader, yaml_event_type_t type)
{
	return reader->event.type == type;
}

static int advance(struct reader *reader)
{
	yaml_parser_t *parser = &reader->parser;

	yaml_event_delete(&reader->event);
	if (!yaml_parser_parse(parser, &reader->event)) {
		if (parser->error == YAML_MEMORY_ERROR)
			return ocs_no_memory(reader->error);
		reader->line = parser->error == YAML_READER_ERROR ? 0
								  : parser->problem_mark.line + 1;
		if (!reader->line)
			return ocs_invalid(reader->error, "not UTF-8 text: %s at byte %zu",
					   parser->problem, parser->problem_offset);
		ocs_error_set(reader->error, "bad YAML: %s", parser->problem);
		if (parser->context)
			ocs_error_add(reader->error, " %s from line %zu", parser->context,
				      parser->context_mark.line + 1);
		return -EINVAL;
	}
	reader->line = reader->event.start_mark.line + 1;
	if (is_at(reader, YAML_ALIAS_EVENT))
		return ocs_invalid(reader->error, "a pod description takes no YAML aliases");
	if (is_at(reader, YAML_SCALAR_EVENT) &&
	    strlen(scalar(reader)) != reader->event.data.scalar.length)
		return ocs_invalid(reader->error, "the text has a zero byte");
	return 0;
}

static int need_scalar(struct reader *reader)
{
	if (is_at(reader, YAML_SCALAR_EVENT))
		return 0;
	return ocs_invalid(reader->error, "this is nested too deeply: a plain value belongs here");
}

static int copy_scalar(struct reader *reader, char **copy, bool may_be_null)
{
	if (need_scalar(reader))
		return -EINVAL;
	if (may_be_null && reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
	    (!strcmp(scalar(reader), "~") || !strcasecmp(scalar(reader), "null")))
		return 0;
	*copy = strdup(scalar(reader));
	return *copy ? 0 : ocs_no_memory(reader->error);
}

static int read_entry(struct reader *reader, struct ocs_section *section, bool keyed)
{
	struct ocs_entry *entry;
	int err = 0;

	if (section->count == MAX_ENTRIES)
		return ocs_invalid(reader->error, "there are more entries than any pod has");
	entry = OCS_PUSH(section->entries, section->count);
	if (!entry)
		return ocs_no_memory(reader->error);
	entry->line = reader->line;
	if (keyed)
		err = copy_scalar(reader, &entry->key, false) ?: advance(reader);
	return err ?: copy_scalar(reader, &entry->value, true);
}

static int read_section(struct reader *reader, struct ocs_section *section)
{
	bool keyed = is_at(reader, YAML_MAPPING_START_EVENT);
	int err;

	section->nested = !is_at(reader, YAML_SCALAR_EVENT);
	if (!section->nested)
		return read_entry(reader, section, false);
	for (;;) {
		err = advance(reader);
		if (err || is_at(reader, keyed ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT))
			return err;
		err = read_entry(reader, section, keyed);
		if (err)
			return err;
	}
}

/* At once, since what follows in a newer file may make no sense here. */
static int check_format(struct reader *reader, const struct ocs_section *section)
{
	uint32_t format;

	if (section->nested || !section->entries->value ||
	    !ocs_whole_number(section->entries->value, UINT32_MAX, &format) || !format)
		return ocs_invalid(reader->error, "format takes a number, such as %d",
				   OCS_POD_FORMAT);
	if (format > OCS_POD_FORMAT)
		return ocs_invalid(reader->error,
				   "format %u is newer than this version of ocs, which reads format %d; upgrade it",
				   format, OCS_POD_FORMAT);
	return 0;
}

static int read_key(struct reader *reader, struct ocs_section *sections)
{
	size_t key = 0;
	int err;

	if (need_scalar(reader))
		return -EINVAL;
	while (key < OCS_KEYS && strcasecmp(scalar(reader), ocs_keys[key]))
		key++;
	if (key == OCS_KEYS) {
		ocs_error_set(reader->error, "no key '%.80s'; there are", scalar(reader));
		for (key = 0; key < OCS_KEYS; key++)
			ocs_error_add(reader->error, "%s %s", key ? "," : "", ocs_keys[key]);
		return -EINVAL;
	}
	if (sections[key].line)
		return ocs_invalid(reader->error, "%s is on line %u too", ocs_keys[key],
				   sections[key].line);
	sections[key].line = reader->line;
	err = advance(reader) ?: read_section(reader, &sections[key]);
	return err || key != OCS_KEY_FORMAT ? err : check_format(reader, &sections[key]);
}

static int read_stream(struct reader *reader, struct ocs_section *sections)
{
	int err;

	do
		err = advance(reader);
	while (!err && (is_at(reader, YAML_STREAM_START_EVENT) ||
			is_at(reader, YAML_DOCUMENT_START_EVENT)));
	if (!err && !is_at(reader, YAML_MAPPING_START_EVENT))
		return ocs_invalid(reader->error,
				   "not a pod description, which starts with 'format: %d'; a CSV file of cables goes beside one",
				   OCS_POD_FORMAT);
	err = err ?: advance(reader);
	while (!err && !is_at(reader, YAML_MAPPING_END_EVENT))
		err = read_key(reader, sections) ?: advance(reader);
	/* An empty document after the last "---" is no second pod. */
	while (!err && !is_at(reader, YAML_STREAM_END_EVENT)) {
		err = advance(reader);
		if (!err && (is_at(reader, YAML_SCALAR_EVENT)
				     ? *scalar(reader)
				     : is_at(reader, YAML_MAPPING_START_EVENT) ||
					       is_at(reader, YAML_SEQUENCE_START_EVENT)))
			return ocs_invalid(reader->error, "a file describes only one pod");
	}
	return err;
}

int ocs_yaml_read(const struct ocs_file *file, struct ocs_section *sections,
		  struct ocs_error *error)
{
	struct reader reader = { .error = error };
	int err;

	if (!yaml_parser_initialize(&reader.parser))
		return ocs_no_memory(error);
	yaml_parser_set_input_string(&reader.parser, (const unsigned char *)file->data, file->size);
	err = read_stream(&reader, sections);
	yaml_event_delete(&reader.event);
	yaml_parser_delete(&reader.parser);
	return ocs_at(err, file->name, reader.line, error);
}

void ocs_sections_release(struct ocs_section *sections)
{
	for (struct ocs_section *section = sections; section < sections + OCS_KEYS; section++) {
		for (size_t i = 0; i < section->count; i++) {
			free(section->entries[i].key);
			free(section->entries[i].value);
		}
		free(section->entries);
	}
}
