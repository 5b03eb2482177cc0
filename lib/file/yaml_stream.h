/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A YAML file of one document with no aliases, read event by event. */
#ifndef OCS_YAML_STREAM_H
#define OCS_YAML_STREAM_H

#include <yaml.h>

#include "internal.h"

/**
 * struct ocs_yaml - a place in the stream
 * @parser: of the file
 * @event: the current one
 * @line: its line, which ocs_yaml_close() blames
 * @name: of the file
 * @kind: what the file is, for messages
 * @error: for refusals
 */
struct ocs_yaml {
	yaml_parser_t parser;
	yaml_event_t event;
	uint32_t line;
	const char *name;
	const char *kind;
	struct ocs_error *error;
};

/* Moves to the first value. Close @reader even after a failure. */
int ocs_yaml_open(struct ocs_yaml *reader, const struct ocs_file *file, const char *kind,
		  struct ocs_error *error);
int ocs_yaml_next(struct ocs_yaml *reader);
int ocs_yaml_need_scalar(struct ocs_yaml *reader);
/* The current value, which must be a plain one, for the caller to free(). */
int ocs_yaml_copy(struct ocs_yaml *reader, char **copy);
bool ocs_yaml_is_null(const struct ocs_yaml *reader);
/* Returns which of @words the current value is, in any case. */
int ocs_yaml_word(struct ocs_yaml *reader, const char *noun, const char *const *words,
		  size_t count);
/* Read to the end, and fail with @refusal if another document follows. */
int ocs_yaml_finish(struct ocs_yaml *reader, const char *refusal);
/* Returns @err, having put the place before its message. */
int ocs_yaml_close(struct ocs_yaml *reader, int err);

static inline const char *ocs_yaml_scalar(const struct ocs_yaml *reader)
{
	return (const char *)reader->event.data.scalar.value;
}

static inline bool ocs_yaml_at(const struct ocs_yaml *reader, yaml_event_type_t type)
{
	return reader->event.type == type;
}

#endif
