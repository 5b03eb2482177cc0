// SPDX-License-Identifier: GPL-2.0-only
/* Where the chips of each pod are, as spans of time in which that does not change. */
#include "model/capacity.h"
#include "state.h"

static void add(struct db *db, const char *pod, const char *kind, const char *owner, uint32_t chips)
{
	if (chips)
		db_run(db,
		       "INSERT INTO temp.now VALUES (?, ?, ifnull(?, ''), ?) "
		       "ON CONFLICT DO UPDATE SET chips = chips + excluded.chips",
		       TEXT(pod), TEXT(kind), TEXT(owner), NUMBER(chips));
}

static void add_unused(struct store *store, const char *name)
{
	struct ocs_snapshot *pod = store_look(store, OCS_PART_CUBES, name);
	uint32_t chips[OCS_CHIP_KINDS] = {};

	if (pod)
		ocs_count_chips(pod, chips);
	for (int kind = OCS_CHIP_FREE; kind < OCS_CHIP_KINDS; kind++)
		add(&store->db, name, ocs_chip_kind_name(kind), NULL, chips[kind]);
	ocs_snapshot_free(pod);
}

void usage_sample(struct store *store)
{
	struct db_value now = NUMBER(ocs_now());
	struct db *db = &store->db;
	struct ocs_snapshot *all;

	db_begin(db);
	db_run(db, "CREATE TEMP TABLE IF NOT EXISTS now (pod, kind, owner, chips, "
		   "PRIMARY KEY (pod, kind, owner))");
	db_run(db, "DELETE FROM temp.now");
	all = store_look(store, OCS_PART_PODS | OCS_PART_SLICES, NULL);
	for (size_t i = 0; all && i < all->n_pods; i++)
		add_unused(store, all->pods[i].name);
	for (size_t i = 0; all && i < all->n_slices; i++)
		add(db, all->slices[i].pod, "used", all->slices[i].owner, all->slices[i].n_chips);
	ocs_snapshot_free(all);

	db_run(db,
	       "UPDATE usage SET until = max(?, since) WHERE until IS NULL AND "
	       "(pod, kind, owner, chips) NOT IN (SELECT * FROM temp.now)",
	       now);
	db_run(db,
	       "INSERT INTO usage SELECT *, ?, NULL FROM (SELECT * FROM temp.now EXCEPT "
	       "SELECT pod, kind, owner, chips FROM usage WHERE until IS NULL)",
	       now);
	store_commit_or_warn(store, "the usage");
}
