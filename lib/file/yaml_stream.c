// SPDX-License-Identifier: LGPL-2.1-or-later
#include "yaml_stream.h"

int ocs_yaml_next(struct ocs_yaml *reader)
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
	if (ocs_yaml_at(reader, YAML_ALIAS_EVENT))
		return ocs_invalid(reader->error, "%s takes no YAML aliases", reader->kind);
	if (ocs_yaml_at(reader, YAML_SCALAR_EVENT) &&
	    strlen(ocs_yaml_scalar(reader)) != reader->event.data.scalar.length)
		return ocs_invalid(reader->error, "the text has a zero byte");
	return 0;
}

int ocs_yaml_open(struct ocs_yaml *reader, const struct ocs_file *file, const char *kind,
		  struct ocs_error *error)
{
	int err;

	*reader = (struct ocs_yaml){ .name = file->name, .kind = kind, .error = error };
	if (!yaml_parser_initialize(&reader->parser))
		return ocs_no_memory(error);
	yaml_parser_set_input_string(&reader->parser, (const unsigned char *)file->data,
				     file->size);
	do
		err = ocs_yaml_next(reader);
	while (!err && (ocs_yaml_at(reader, YAML_STREAM_START_EVENT) ||
			ocs_yaml_at(reader, YAML_DOCUMENT_START_EVENT)));
	/* Text that was copied from a web page looks like keys, and is one long value. */
	if (!err && ocs_yaml_at(reader, YAML_SCALAR_EVENT) &&
	    strstr(ocs_yaml_scalar(reader), ":\xc2\xa0"))
		return ocs_invalid(error,
				   "a no-break space follows a colon; YAML needs a plain one");
	return err;
}

int ocs_yaml_need_scalar(struct ocs_yaml *reader)
{
	if (ocs_yaml_at(reader, YAML_SCALAR_EVENT))
		return 0;
	return ocs_invalid(reader->error, "this is nested too deeply: a plain value belongs here");
}

int ocs_yaml_copy(struct ocs_yaml *reader, char **copy)
{
	if (ocs_yaml_need_scalar(reader))
		return -EINVAL;
	*copy = strdup(ocs_yaml_scalar(reader));
	return *copy ? 0 : ocs_no_memory(reader->error);
}

bool ocs_yaml_is_null(const struct ocs_yaml *reader)
{
	const char *text = ocs_yaml_scalar(reader);

	return ocs_yaml_at(reader, YAML_SCALAR_EVENT) &&
	       reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
	       (!strcmp(text, "~") || !strcasecmp(text, "null"));
}

int ocs_yaml_word(struct ocs_yaml *reader, const char *noun, const char *const *words, size_t count)
{
	if (ocs_yaml_need_scalar(reader))
		return -EINVAL;
	for (size_t i = 0; i < count; i++)
		if (!strcasecmp(ocs_yaml_scalar(reader), words[i]))
			return (int)i;
	ocs_error_set(reader->error, "no %s '%.80s'; there are", noun, ocs_yaml_scalar(reader));
	for (size_t i = 0; i < count; i++)
		ocs_error_add(reader->error, "%s %s", i ? "," : "", words[i]);
	return -EINVAL;
}

int ocs_yaml_finish(struct ocs_yaml *reader, const char *refusal)
{
	int err = 0;

	/* An empty document after the last "---" is no second one. */
	while (!err && !ocs_yaml_at(reader, YAML_STREAM_END_EVENT)) {
		err = ocs_yaml_next(reader);
		if (!err && ((ocs_yaml_at(reader, YAML_SCALAR_EVENT) && *ocs_yaml_scalar(reader)) ||
			     ocs_yaml_at(reader, YAML_MAPPING_START_EVENT) ||
			     ocs_yaml_at(reader, YAML_SEQUENCE_START_EVENT)))
			return ocs_invalid(reader->error, "%s", refusal);
	}
	return err;
}

int ocs_yaml_close(struct ocs_yaml *reader, int err)
{
	yaml_event_delete(&reader->event);
	yaml_parser_delete(&reader->parser);
	return ocs_at(err, reader->name, reader->line, reader->error);
}
