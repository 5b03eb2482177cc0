// SPDX-License-Identifier: GPL-2.0-only
/* Neighbour reports, as JSON and as CSV. Whatever is reported must be a link end of the pod. */
#include "fuzz.h"
#include "geometry.h"

static bool is_end(const struct ocs_pod *pod, struct ocs_end end)
{
	return end.cube < pod->n_cubes && end.chip < ocs_chips_a_cube(pod) && end.dir < OCS_DIRS &&
	       ocs_is_link_end(pod->cube_size, end.chip, end.dir);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct ocs_snapshot *snapshot = small_pod();
	struct ocs_file file = input_file(data, size);
	struct ocs_reports reports;
	struct ocs_counters counters;
	struct ocs_error error;

	if (!ocs_counters_parse(snapshot, &file, "node0", &counters, &error))
		for (size_t i = 0; i < counters.count; i++)
			assert(is_end(&snapshot->pod, counters.list[i].end) &&
			       counters.list[i].speed > 0);
	free(counters.list);

	if (ocs_reports_parse(snapshot, &file, "node0", &reports, &error))
		return 0;
	assert(reports.count);
	for (size_t i = 0; i < reports.count; i++) {
		const struct ocs_neighbour *report = &reports.neighbours[i];

		assert(report->time && is_end(&snapshot->pod, report->link.end));
		assert(report->heard != OCS_HEARD_PEER ||
		       is_end(&snapshot->pod, report->link.peer));
	}
	ocs_reports_release(&reports);
	return 0;
}
