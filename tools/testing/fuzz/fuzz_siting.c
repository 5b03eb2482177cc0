// SPDX-License-Identifier: GPL-2.0-only
/* Plans. No site is chosen unless all its verdicts are met, and every verdict has a reason. */
#include "fuzz.h"

static void check_offer(const struct ocs_offer *offer)
{
	for (size_t i = 0; i < offer->n_verdicts; i++)
		assert(*offer->verdicts[i].reason &&
		       (!offer->chosen || offer->verdicts[i].answer == OCS_MET));
	assert(!(offer->staging < 0) && !(offer->cost < 0) && !(offer->break_even < 0));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ocs_file file = input_file(data, size);
	struct ocs_siting siting;
	struct ocs_error error;

	if (ocs_siting_parse(&file, &siting, &error)) {
		assert(!strncmp(error.message, "input:", strlen("input:")));
		ocs_siting_release(&siting);
		return 0;
	}
	/* The input must not choose files to open. */
	for (size_t i = 0; i < siting.n_sites; i++)
		if (siting.sites[i].pod && ocs_preset("2d", 4, &siting.sites[i].snapshot, &error))
			abort();
	if (ocs_siting_rank(&siting, &error))
		abort();
	for (size_t i = 0; i < siting.n_workloads * siting.n_sites; i++)
		check_offer(&siting.workloads[i / siting.n_sites].offers[i % siting.n_sites]);
	ocs_siting_release(&siting);
	return 0;
}
