/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef OCSCTL_REPLAY_H
#define OCSCTL_REPLAY_H

#include "ocsctl.h"

/**
 * struct replay - what the options of 'replay' ask for
 * @scenario: points to @jobs and @outages
 * @jobs: from a file, a shape or the published mix
 * @outages: from a file
 * @policies: a bit for each that is to be replayed
 */
struct replay {
	struct ocs_scenario scenario;
	struct ocs_jobs jobs;
	struct ocs_outages outages;
	uint32_t policies;
};

/* replay_options.c: puts the pod in the call's snapshot */
int read_replay(struct call *call, struct replay *replay);

#endif
