/* SPDX-License-Identifier: LGPL-2.1-or-later */
#ifndef OCS_REPLAY_SACCT_H
#define OCS_REPLAY_SACCT_H

#include <ocs/replay.h>

enum ocs_sacct_column {
	OCS_SACCT_ID,
	OCS_SACCT_SUBMIT,
	OCS_SACCT_START,
	OCS_SACCT_END,
	OCS_SACCT_ELAPSED,
	OCS_SACCT_ELAPSED_RAW,
	OCS_SACCT_TRES,
	OCS_SACCT_NODES,
	OCS_SACCT_COLUMNS,
};

/**
 * struct ocs_sacct - the output of sacct, while it is being read
 * @jobs: so far
 * @host_chips: what a node stands for
 * @has_steps: some row was a step
 * @has_accelerators: some job had them, so one that has none is no job for a pod
 */
struct ocs_sacct {
	struct ocs_jobs *jobs;
	uint32_t host_chips;
	bool has_steps;
	bool has_accelerators;
};

/* Leaves @job with no chips if the row is to be passed over. */
int ocs_sacct_row(struct ocs_sacct *sacct, const char *const *cells, struct ocs_job *job,
		  struct ocs_error *error);

#endif
