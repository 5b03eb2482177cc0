// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * The popularity of slice shapes in Google's TPU v4 fleet, in tenths of a percent: Table 2 of
 * Jouppi et al., ISCA 2023, by way of Shawn Chen's RFold. The rarest are not published.
 */
#include "internal.h"

static const struct {
	uint32_t shape[OCS_AXES];
	uint32_t plain;
	uint32_t twisted;
} published[] = {
	{ { 1, 1, 1 }, 21, 0 },	   { { 1, 1, 2 }, 4, 0 },    { { 1, 2, 2 }, 67, 0 },
	{ { 2, 2, 2 }, 47, 0 },	   { { 2, 2, 4 }, 64, 0 },   { { 2, 4, 4 }, 89, 0 },
	{ { 4, 4, 4 }, 139, 0 },   { { 4, 4, 8 }, 15, 160 }, { { 4, 4, 12 }, 7, 0 },
	{ { 4, 8, 8 }, 15, 92 },   { { 4, 4, 16 }, 10, 0 },  { { 4, 8, 12 }, 1, 0 },
	{ { 8, 8, 8 }, 96, 0 },	   { { 4, 8, 16 }, 17, 0 },  { { 4, 4, 32 }, 6, 0 },
	{ { 8, 8, 12 }, 7, 0 },	   { { 8, 8, 16 }, 14, 18 }, { { 4, 16, 16 }, 3, 0 },
	{ { 4, 4, 64 }, 1, 0 },	   { { 4, 8, 32 }, 1, 0 },   { { 8, 12, 16 }, 1, 0 },
	{ { 4, 4, 96 }, 1, 0 },	   { { 8, 8, 24 }, 1, 0 },   { { 8, 16, 16 }, 3, 14 },
	{ { 12, 16, 16 }, 57, 0 }, { { 4, 4, 192 }, 4, 0 },
};

int ocs_jobs_published(struct ocs_jobs *jobs, struct ocs_error *error)
{
	*jobs = (struct ocs_jobs){ .is_mix = true };
	if (!OCS_NEW(jobs->jobs, 2 * ARRAY_SIZE(published)))
		return ocs_no_memory(error);
	for (size_t i = 0; i < ARRAY_SIZE(published); i++) {
		for (int twisted = 1; twisted >= 0; twisted--) {
			struct ocs_job job = { .chips = ocs_volume(published[i].shape),
					       .twisted = twisted };

			job.weight = (twisted ? published[i].twisted : published[i].plain) / 10.0;
			memcpy(job.shape, published[i].shape, sizeof(job.shape));
			if (job.weight > 0)
				jobs->jobs[jobs->count++] = job;
		}
	}
	return 0;
}

void ocs_jobs_release(struct ocs_jobs *jobs)
{
	free(jobs->jobs);
	*jobs = (struct ocs_jobs){};
}
