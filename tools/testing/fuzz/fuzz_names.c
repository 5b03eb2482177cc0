// SPDX-License-Identifier: GPL-2.0-only
/* Shapes, types, ports and chips. Whatever parses must parse to the same from its own text. */
#include "fuzz.h"
#include "geometry.h"

static void check_shape(int (*parse)(const char *, uint32_t *, struct ocs_error *),
			const char *text)
{
	uint32_t shape[OCS_AXES], again[OCS_AXES];
	struct ocs_error error;

	if (parse(text, shape, &error))
		return;
	if (ocs_parse_shape(ocs_shape_text(shape).text, again, &error))
		abort();
	assert(!memcmp(shape, again, sizeof(shape)));
}

static void check_port(const char *text)
{
	struct ocs_port_name port, again;
	struct ocs_error error;

	if (ocs_parse_port(text, &port, &error))
		return;
	if (ocs_parse_port(ocs_port_text(port.sw, port.side, port.number).text, &again, &error))
		abort();
	assert(!memcmp(&port, &again, sizeof(port)));
}

static void check_member(struct ocs_member member)
{
	struct ocs_member rest = member, again;
	struct ocs_error error;

	if (ocs_parse_chips(small_pod(), ocs_next_chips_text(small_pod(), &rest).text, &again,
			    &error))
		abort();
	assert(!rest.chips && again.cube == member.cube && again.chips == member.chips);
}

static void check_chips(const char *text)
{
	struct ocs_member member, *list;
	struct ocs_error error;
	size_t count;

	if (!ocs_parse_chips(small_pod(), text, &member, &error))
		check_member(member);
	if (ocs_parse_chips_list(small_pod(), text, &list, &count, &error))
		return;
	while (count)
		check_member(list[--count]);
	free(list);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ocs_file file = input_file(data, size);
	char *lines = strndup(file.data, file.size), *rest = lines, *line;

	/* Each line gets a buffer of its own, so that a read past its end is seen. */
	while ((line = strsep(&rest, "\n"))) {
		char *text = strdup(line);

		check_shape(ocs_parse_shape, text);
		check_shape(ocs_parse_type, text);
		check_port(text);
		check_chips(text);
		free(text);
	}
	free(lines);
	return 0;
}
