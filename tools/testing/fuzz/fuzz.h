/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef OCS_FUZZ_H
#define OCS_FUZZ_H

#include <assert.h>
#include <ocs/ocs.h>
#include <stdlib.h>
#include <string.h>

#define SMALL_POD "{format: 1, name: p, cube: 2x2x2, host: 2x1x1, cubes: 2, host-names: 'node{n}'}"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Seeds start with a licence line, which is no part of the input. */
struct ocs_file input_file(const uint8_t *data, size_t size);
struct ocs_file text_file(const char *text);
/* Two cubes of 2x2x2 whose hosts of two chips are node0 to node7. */
const struct ocs_snapshot *small_pod(void);
/* Aborts unless a refusal names the file, or each export of the plan gives the same pod. */
void check_plan(const struct ocs_file *description, const struct ocs_file *cables);

#endif
