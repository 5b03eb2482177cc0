// SPDX-License-Identifier: GPL-2.0-only
/* Files of links. Whatever is accepted must be links that the cabling can make. */
#include "fuzz.h"

#define POD \
	"{format: 1, name: p, cube: 2x1x1, cubes: 3, host-names: 'n{n}', fibre: duplex," \
	" switches: 's{n}', planes-per-switch: 2, cables: {n0 z+: null}," \
	" interfaces: {n0 x-: eth1 02:00:00:00:00:01, n1 y+: eth1}}"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ocs_file file = input_file(data, size), description = text_file(POD);
	static struct ocs_plan plan;
	struct ocs_layout layout;
	struct ocs_error error;
	struct ocs_link *links;
	size_t count;

	if (!plan.snapshot && ocs_plan_parse(&description, NULL, &plan, &error))
		abort();
	if (ocs_links_parse(plan.snapshot, &file, &links, &count, &error)) {
		assert(!strncmp(error.message, "input:", strlen("input:")));
		return 0;
	}
	if (ocs_place_links(plan.snapshot, links, count, &(struct ocs_limits){}, &layout, &error))
		abort();
	free(layout.members);
	free(layout.links);
	free(links);
	return 0;
}
