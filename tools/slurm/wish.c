// SPDX-License-Identifier: GPL-2.0-only
/* What a job asks for: a word of its comment, like "ocs:4x4x8,twisted" or "ocs:v5p-256". */
#include <ctype.h>

#include "slurm.h"

#define SPACES " \t\r\n\v\f"

int parse_wish(const char *comment, struct wish *wish, struct ocs_error *error)
{
	const char *start = find_wish(comment);
	struct ocs_text word;
	size_t length;
	char *option;

	*wish = (struct wish){};
	if (!start)
		return ocs_fail(error, -ENOENT, "ask for a shape, like --comment=ocs:4x4x8");
	length = strcspn(start, SPACES);
	if (find_wish(start + length))
		return ocs_fail(error, -EINVAL, "the comment asks for two slices");
	if (length >= sizeof(word.text))
		return ocs_fail(error, -EINVAL, "'%.40s...' is too long for a shape", start);
	word = ocs_text("%.*s", (int)length, start);

	option = strchr(word.text, ',');
	if (option) {
		*option++ = '\0';
		wish->twisted = true;
		if (strcasecmp(option, "twisted"))
			return ocs_fail(error, -EINVAL,
					"only 'twisted' may follow a shape, not '%s'", option);
	}
	if (!isalpha((unsigned char)*word.text))
		return ocs_parse_shape(word.text, wish->shape, error);
	wish->type = word;
	return ocs_parse_type(word.text, wish->shape, error);
}
