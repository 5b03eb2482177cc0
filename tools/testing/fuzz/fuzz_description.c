// SPDX-License-Identifier: GPL-2.0-only
/* Pod descriptions. Whatever loads must survive an export. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ocs_file description = input_file(data, size);

	check_plan(&description, NULL);
	return 0;
}
