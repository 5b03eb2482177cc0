// SPDX-License-Identifier: GPL-2.0-only
/* Job traces, mixes and the output of sacct. A replay accounts for every job of a trace. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ocs_file file = input_file(data, size);
	static struct ocs_snapshot *pod;
	struct ocs_scenario scenario;
	struct ocs_error error;
	struct ocs_tally tally;
	struct ocs_jobs jobs;

	if (!pod && ocs_preset("2d", 4, &pod, &error))
		abort();
	if (ocs_jobs_parse(&pod->pod, &file, &jobs, &error)) {
		assert(!strncmp(error.message, "input:", strlen("input:")));
		return 0;
	}
	scenario = (struct ocs_scenario){ pod, &jobs, 3, 60, 0.5, .max_jobs = jobs.is_mix * 10 };
	if (!ocs_replay(&scenario, size % OCS_POLICIES, &tally, &error))
		assert(!tally.dropped &&
		       (jobs.is_mix || tally.finished + tally.too_large == jobs.count));
	ocs_jobs_release(&jobs);
	return 0;
}
