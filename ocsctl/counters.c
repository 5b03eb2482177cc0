// SPDX-License-Identifier: GPL-2.0-only
/*
 * Link counters, kept in the state file of ocsd. Two readings of a link end give a load; the
 * sample of a slice for an hour is the highest load among its links.
 */
#include <math.h>

#include "model/util.h"
#include "ocsd/db.h"
#include "saved.h"

/* Over a longer gap, an average says little of any one hour. */
#define LONGEST_GAP_MS (2 * HOUR_MS)
#define CLOCK_SLACK_MS 5000
#define MILLION 1e6

/* The share of its speed that the busier direction used, or a negative number if unknown. */
static double load_between(const struct ocs_counter *then, const struct ocs_counter *now)
{
	uint64_t bytes = 0;

	if (now->time - then->time > LONGEST_GAP_MS)
		return -1;
	for (int i = 0; i < 2; i++) {
		/* The host has restarted. */
		if (now->bytes[i] < then->bytes[i])
			return -1;
		if (now->bytes[i] - then->bytes[i] > bytes)
			bytes = now->bytes[i] - then->bytes[i];
	}
	return (double)bytes * 1000 / (double)(now->time - then->time) / now->speed;
}

static void take_counter(struct db *db, const char *pod, const struct ocs_counter *now,
			 const struct ocs_slice *slice)
{
	struct db_value end = NUMBER(now->end.cube << 16 | now->end.chip << 8 | now->end.dir);
	sqlite3_stmt *query =
		db_query(db, "SELECT time, tx, rx FROM counters WHERE (pod, link_end) = (?, ?)",
			 TEXT(pod), end);
	struct ocs_counter then = {};
	double load;

	while (db_row(db, query))
		then = (struct ocs_counter){ .time = sqlite3_column_int64(query, 0),
					     .bytes = { sqlite3_column_int64(query, 1),
							sqlite3_column_int64(query, 2) } };
	if (now->time <= then.time)
		return;
	db_run(db, "REPLACE INTO counters VALUES (?, ?, ?, ?, ?)", TEXT(pod), end,
	       NUMBER(now->time), NUMBER(now->bytes[0]), NUMBER(now->bytes[1]));
	if (!slice || then.time < slice->created)
		return;
	load = load_between(&then, now);
	/* In millionths, rounded up so that only no traffic at all is 0. */
	if (load >= 0)
		db_run(db,
		       "INSERT INTO loads VALUES (?1, ?2, ?3 / 1e6) "
		       "ON CONFLICT DO UPDATE SET share = max(share, excluded.share)",
		       NUMBER(slice->id), NUMBER(now->time / HOUR_MS),
		       NUMBER(ceil(fmin(load, MILLION) * MILLION)));
}

static int store(struct call *call, struct db *db, const struct ocs_counters *counters)
{
	const struct ocs_snapshot *pod = call->snapshot;
	const struct ocs_slice **owners = chip_owners(pod);
	uint64_t now = ocs_now();

	db_begin(db);
	for (size_t i = 0; i < counters->count; i++) {
		struct ocs_counter counter = counters->list[i];

		counter.time = counter.time ?: now;
		take_counter(db, pod->pod.name, &counter,
			     owners[counter.end.cube * OCS_MAX_CUBE_CHIPS + counter.end.chip]);
	}
	db_run(db, "DELETE FROM loads WHERE hour <= ?", NUMBER(now / HOUR_MS - LOAD_HOURS));
	free(owners);
	return db_commit(db, &call->error);
}

/* The call's snapshot has the pod and the members of its slices. */
int save_counters(struct call *call, const struct ocs_counters *counters, bool dry_run)
{
	struct db db = {};
	int err;

	/* No later reading would count until that time had come. */
	if (counters->list[counters->count - 1].time > ocs_now() + CLOCK_SLACK_MS)
		return fail(call, -EINVAL, "a counter is dated in the future");
	err = open_state(call, &db);
	if (!err && !dry_run)
		err = store(call, &db, counters);
	db_close(&db);
	return err;
}
