/* SPDX-License-Identifier: GPL-2.0-only */
/* What the commands that use the state file of ocsd share. */
#ifndef OCSCTL_SAVED_H
#define OCSCTL_SAVED_H

#include "ocsctl.h"

/* history.c. Close @db even after a failure. */
struct db;
int open_state(struct call *call, struct db *db);

/* counters.c. Loads are kept for this many hours. */
#define LOAD_HOURS (7 * 24)
#define HOUR_MS INT64_C(3600000)
int save_counters(struct call *call, const struct ocs_counters *counters, bool dry_run);

#endif
