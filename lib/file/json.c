// SPDX-License-Identifier: LGPL-2.1-or-later
#include <json.h>

#include "internal.h"

bool ocs_starts_with(const struct ocs_file *file, char bracket)
{
	size_t i = 0;

	while (i < file->size && isspace((unsigned char)file->data[i]))
		i++;
	return i < file->size && file->data[i] == bracket;
}

static int bad_json(const struct ocs_file *file, struct json_tokener *tokener,
		    struct ocs_error *error)
{
	enum json_tokener_error cause = json_tokener_get_error(tokener);
	size_t end = MIN(json_tokener_get_parse_end(tokener), file->size);
	uint32_t line = 1;

	for (size_t i = 0; i < end; i++)
		line += file->data[i] == '\n';
	return ocs_invalid_at(file->name, line, error, "bad JSON: %s",
			      cause == json_tokener_continue ? "it ends too soon"
							     : json_tokener_error_desc(cause));
}

int ocs_json_read(const struct ocs_file *file, uint32_t max_mib, struct json_object **root,
		  struct ocs_error *error)
{
	struct json_tokener *tokener;
	int err;

	*root = NULL;
	if (file->size > (size_t)max_mib << 20)
		return ocs_invalid_at(file->name, 0, error, "such JSON has at most %u MiB",
				      max_mib);
	tokener = json_tokener_new();
	if (!tokener)
		return ocs_no_memory(error);
	/* This also refuses a second value after the first, which may be another host's report. */
	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
	*root = json_tokener_parse_ex(tokener, file->data, (int)file->size);
	err = *root ? 0 : bad_json(file, tokener, error);
	json_tokener_free(tokener);
	return err;
}
