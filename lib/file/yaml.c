// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * The YAML of a pod description. It is read as a stream, two levels deep and
 * with no aliases, so no file can make it take more than linear time and memory.
 */
#include "yaml_stream.h"

#define MAX_ENTRIES ((size_t)OCS_MAX_CUBES * OCS_MAX_ENDS)

const char *const ocs_keys[OCS_KEYS] = {
	"format",     "name",	    "cube",
	"host",	      "cubes",	    "fibre",
	"switches",   "axes",	    "planes-per-switch",
	"first-port", "host-names", "hosts",
	"cables",     "interfaces",
};

static int read_entry(struct ocs_yaml *reader, struct ocs_section *section, bool keyed)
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
		err = ocs_yaml_copy(reader, &entry->key) ?: ocs_yaml_next(reader);
	return err || ocs_yaml_is_null(reader) ? err : ocs_yaml_copy(reader, &entry->value);
}

static int read_section(struct ocs_yaml *reader, struct ocs_section *section)
{
	bool keyed = ocs_yaml_at(reader, YAML_MAPPING_START_EVENT);
	int err;

	section->nested = !ocs_yaml_at(reader, YAML_SCALAR_EVENT);
	if (!section->nested)
		return read_entry(reader, section, false);
	for (;;) {
		err = ocs_yaml_next(reader);
		if (err ||
		    ocs_yaml_at(reader, keyed ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT))
			return err;
		err = read_entry(reader, section, keyed);
		if (err)
			return err;
	}
}

/* At once, since what follows in a newer file may make no sense here. */
static int check_format(struct ocs_yaml *reader, const struct ocs_section *section)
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

static int read_key(struct ocs_yaml *reader, struct ocs_section *sections)
{
	int key = ocs_yaml_word(reader, "key", ocs_keys, OCS_KEYS), err;

	if (key < 0)
		return key;
	if (sections[key].line)
		return ocs_invalid(reader->error, "%s is on line %u too", ocs_keys[key],
				   sections[key].line);
	sections[key].line = reader->line;
	err = ocs_yaml_next(reader) ?: read_section(reader, &sections[key]);
	return err || key != OCS_KEY_FORMAT ? err : check_format(reader, &sections[key]);
}

static int read_stream(struct ocs_yaml *reader, struct ocs_section *sections)
{
	int err;

	if (!ocs_yaml_at(reader, YAML_MAPPING_START_EVENT))
		return ocs_invalid(reader->error,
				   "not a pod description, which starts with 'format: %d'; a CSV file of cables goes beside one",
				   OCS_POD_FORMAT);
	err = ocs_yaml_next(reader);
	while (!err && !ocs_yaml_at(reader, YAML_MAPPING_END_EVENT))
		err = read_key(reader, sections) ?: ocs_yaml_next(reader);
	return err ?: ocs_yaml_finish(reader, "a file describes only one pod");
}

int ocs_yaml_read(const struct ocs_file *file, struct ocs_section *sections,
		  struct ocs_error *error)
{
	struct ocs_yaml reader;
	int err = ocs_yaml_open(&reader, file, "a pod description", error);

	return ocs_yaml_close(&reader, err ?: read_stream(&reader, sections));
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
