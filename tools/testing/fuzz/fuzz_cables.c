// SPDX-License-Identifier: GPL-2.0-only
/* Cable sheets for a small pod. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ocs_file description = text_file(SMALL_POD), cables = input_file(data, size);

	check_plan(&description, &cables);
	return 0;
}
