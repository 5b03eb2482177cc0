// SPDX-License-Identifier: GPL-2.0-only
#include "verdict.h"
#include "ocsctl.h"

struct json_object *verdicts_json(const struct ocs_ruling *verdicts, size_t count)
{
	struct json_object *array = must(json_object_new_array());

	for (size_t i = 0; i < count; i++) {
		struct json_object *object = append(array, json_object_new_object());

		add_text(object, "constraint", verdicts[i].constraint);
		add_text(object, "verdict", ocs_answer_name(verdicts[i].answer));
		add_text(object, "reason", verdicts[i].reason);
	}
	return array;
}

void print_verdicts(FILE *file, const char *lead, const struct ocs_ruling *verdicts, size_t count)
{
	for (size_t i = 0; i < count; i++)
		fprintf(file, "%s%s %s: %s\n", lead, verdicts[i].constraint,
			ocs_answer_name(verdicts[i].answer), verdicts[i].reason);
}
