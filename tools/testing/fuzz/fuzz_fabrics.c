// SPDX-License-Identifier: GPL-2.0-only
/* Files of fabrics. Whatever is accepted gives times that are numbers. */
#include <errno.h>
#include <math.h>

#include "fuzz.h"

static void check_fabric(const struct ocs_fabric *fabric, uint32_t chips, double bytes)
{
	struct ocs_network network;
	struct ocs_error error;
	int err = ocs_fabric_build(fabric, chips, &network, &error);

	assert(!err || err == -EDOM);
	assert(err || (network.whole.size >= chips && network.whole.mean_hops >= 1 &&
		       isfinite(ocs_all_reduce_time(&network, bytes)) &&
		       isfinite(ocs_all_to_all_time(&network, bytes))));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ocs_file file = input_file(data, size);
	static struct ocs_fabrics fabrics;
	struct ocs_error error;

	if (ocs_fabrics_parse(&file, &fabrics, &error)) {
		assert(!strncmp(error.message, "input:", strlen("input:")));
		return 0;
	}
	/* A graph depends on nothing in the file, and takes long to design. */
	for (size_t i = 0; i < fabrics.n_fabrics; i++)
		if (fabrics.fabrics[i].kind != OCS_FABRIC_GRAPH)
			check_fabric(&fabrics.fabrics[i], 2 + size % 150, fabrics.messages->bytes);
	return 0;
}
