// SPDX-License-Identifier: GPL-2.0-only
/* Fault traces. Slices of one host use every chip that faults leave. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ocs_file file = input_file(data, size);
	struct ocs_usable row = { .chips = 2 };
	struct ocs_scenario scenario;
	struct ocs_outages trace;
	struct ocs_error error;
	double down = 0;

	if (ocs_outages_parse(small_pod(), &file, &trace, &error)) {
		assert(!strncmp(error.message, "input:", strlen("input:")));
		return 0;
	}
	for (const struct ocs_outage *o = trace.outages; o < trace.outages + trace.count; o++) {
		assert(o->start >= 0 && o->start <= o->end && o->end <= trace.length);
		down += (o->end - o->start) / trace.length;
	}
	scenario = (struct ocs_scenario){ small_pod(), .outages = &trace,
					  .n_servers = trace.n_named, .horizon = trace.length };
	if (ocs_replay_usable(&scenario, &row, &error))
		abort();
	assert(!trace.on_hosts || row.shares[OCS_POLICY_SWAP] > 0.999999 - down / 8);
	ocs_outages_release(&trace);
	return 0;
}
