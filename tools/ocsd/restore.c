// SPDX-License-Identifier: GPL-2.0-only
/*
 * From the state file to a module that has not seen it. What the kernel refuses, because it has
 * something else by now, is reported, and a copy of the file is kept.
 */
#include <stdio.h>
#include <time.h>

#include "state.h"

/**
 * struct restoring - how it is going
 * @store: the file and the kernel
 * @error: of the last request
 * @refusals: what the kernel did not take
 * @n_refusals: the length of @refusals
 */
struct restoring {
	struct store *store;
	struct ocs_error error;
	struct ocs_error *refusals;
	size_t n_refusals;
};

/* Returns true if the request whose result is @err went through. */
static bool took(struct restoring *restoring, int err, const char *kind, const char *name)
{
	struct ocs_error *refusal;

	if (!err)
		return true;
	ocs_error_prefix(&restoring->error, "%s %s", kind, name);
	/* Only a refusal is final. After any other failure all of it is tried again. */
	refusal = err == -ENOMEM ? NULL : OCS_PUSH(restoring->refusals, restoring->n_refusals);
	if (refusal)
		*refusal = restoring->error;
	else
		db_fail(&restoring->store->db, -ENOMEM, &restoring->error);
	return false;
}

static void restore_switches(struct restoring *restoring)
{
	struct ocs_client *client = restoring->store->recorder;
	struct db *db = &restoring->store->db;
	sqlite3_stmt *query = db_query(db, "SELECT name, driver, a_ports, b_ports, fenced "
					   "FROM switches ORDER BY rowid");

	while (db_row(db, query)) {
		struct ocs_switch sw = { .n_ports = { sqlite3_column_int(query, 2),
						      sqlite3_column_int(query, 3) } };
		int err;

		ocs_copy_name(sw.name, db_text(query, 0));
		ocs_copy_name(sw.driver, db_text(query, 1));
		err = ocs_restore_switch(client, &sw, &restoring->error);
		/* One that answers by now cannot be fenced, and need not be. */
		if (took(restoring, err, "switch", sw.name) && sqlite3_column_int(query, 4))
			ocs_switch_fence(client, sw.name, 0, &restoring->error);
	}
}

static bool is_same_cable(const struct ocs_snapshot *one, size_t i,
			  const struct ocs_snapshot *other, size_t j)
{
	const struct ocs_switch *sw = ocs_switch_by_id(one, one->cables[i].switch_id);
	const struct ocs_switch *other_sw = ocs_switch_by_id(other, other->cables[j].switch_id);

	return sw && other_sw && !strcmp(sw->name, other_sw->name) &&
	       !memcmp(one->cables[i].port, other->cables[j].port, sizeof(one->cables->port));
}

/* Keep of @saved only the cables and hosts that agree with the firmware's pod @now. */
static void yield_to_firmware(struct restoring *restoring, struct ocs_snapshot *saved,
			      const struct ocs_snapshot *now)
{
	size_t kept = 0, differ = 0;
	struct ocs_end first = {};

	for (size_t i = 0, j = 0; i < saved->n_cables || j < now->n_cables;) {
		int order = i == saved->n_cables ? 1 : -1;

		if (i < saved->n_cables && j < now->n_cables)
			order = ocs_compare_ends(&saved->cables[i].end, &now->cables[j].end);
		if (!order && is_same_cable(saved, i, now, j))
			saved->cables[kept++] = saved->cables[i];
		else if (!differ++)
			first = order > 0 ? now->cables[j].end : saved->cables[i].end;
		i += order <= 0;
		j += order >= 0;
	}
	saved->n_cables = kept;
	while (saved->n_hosts && saved->hosts[saved->n_hosts - 1].cube >= now->pod.n_cubes)
		saved->n_hosts--;
	while (saved->n_labels && saved->labels[saved->n_labels - 1].end.cube >= now->pod.n_cubes)
		saved->n_labels--;
	if (differ || saved->pod.n_cubes != now->pod.n_cubes) {
		ocs_error_set(&restoring->error,
			      "the firmware's %u cubes and their cabling win over the saved %u",
			      now->pod.n_cubes, saved->pod.n_cubes);
		if (differ)
			ocs_error_add(&restoring->error, "; %zu cable%s, first that of %s", differ,
				      differ == 1 ? " differs" : "s differ",
				      ocs_end_text(&now->pod, first).text);
		took(restoring, -EEXIST, "pod", now->pod.name);
	}
	saved->pod.n_cubes = now->pod.n_cubes;
}

static void restore_pod(struct restoring *restoring, struct ocs_snapshot *saved)
{
	const struct ocs_query query = { .parts = OCS_PART_CABLES | OCS_PART_SWITCHES,
					 .pod = saved->pod.name };
	struct ocs_client *client = restoring->store->recorder;
	struct ocs_snapshot *now;

	if (!ocs_snapshot_take(client, &query, &now, &restoring->error) && now->pod.firmware)
		yield_to_firmware(restoring, saved, now);
	ocs_snapshot_free(now);
	took(restoring, ocs_pod_load(client, saved, 0, &restoring->error), "pod", saved->pod.name);
}

static void restore_pods(struct restoring *restoring)
{
	struct db *db = &restoring->store->db;
	sqlite3_stmt *query = db_query(db, "SELECT name, description FROM pods ORDER BY rowid");

	while (db_row(db, query)) {
		struct ocs_file file = { .name = db_text(query, 0),
					 .data = (char *)db_text(query, 1) };
		struct ocs_plan plan = {};

		file.size = strlen(file.data);
		if (ocs_plan_parse(&file, NULL, &plan, &restoring->error)) {
			ocs_error_prefix(&restoring->error, "it is damaged: a pod cannot be read");
			db_fail(db, -EIO, &restoring->error);
		} else {
			restore_pod(restoring, plan.snapshot);
		}
		ocs_plan_release(&plan);
	}
}

static void restore_marks(struct restoring *restoring)
{
	struct db *db = &restoring->store->db;
	sqlite3_stmt *query = db_query(db, "SELECT pod, cube, chips, health, time, reason "
					   "FROM marks ORDER BY id");

	while (db_row(db, query)) {
		struct ocs_mark mark = { .what = { sqlite3_column_int(query, 1),
						   sqlite3_column_int64(query, 2) },
					 .health = sqlite3_column_int(query, 3),
					 .time = sqlite3_column_int64(query, 4) };

		ocs_copy_name(mark.pod, db_text(query, 0));
		snprintf(mark.reason, sizeof(mark.reason), "%s", db_text(query, 5));
		took(restoring,
		     ocs_mark_set(restoring->store->recorder, &mark, 0, &restoring->error),
		     "a mark in pod", mark.pod);
	}
}

/* @name is NULL for what belongs to no slice. */
static void restore_pairs(struct restoring *restoring, uint32_t slice_id, const char *name)
{
	struct db *db = &restoring->store->db;
	sqlite3_stmt *query = db_query(db, "SELECT piece, switch, pairs FROM pairs WHERE slice = ?",
				       NUMBER(slice_id));

	while (db_row(db, query)) {
		struct ocs_state_piece piece = { .kind = sqlite3_column_int(query, 0),
						 .pairs = sqlite3_column_blob(query, 2) };
		int err;

		piece.size = sqlite3_column_bytes(query, 2);
		ocs_copy_name(piece.sw, db_text(query, 1));
		err = ocs_restore_pairs(restoring->store->recorder, &piece, name,
					&restoring->error);
		if (err && name)
			ocs_error_prefix(&restoring->error, "slice %s", name);
		took(restoring, err, "circuits on", piece.sw);
	}
}

static void restore_slices(struct restoring *restoring)
{
	struct db *db = &restoring->store->db;
	sqlite3_stmt *query = db_query(db,
				       "SELECT id, name, pod, owner, topology, x, y, z, digest, "
				       "created, heal, ttl, expires, x_axis, y_axis, z_axis "
				       "FROM slices ORDER BY id");

	while (db_row(db, query)) {
		struct ocs_slice slice = { .id = sqlite3_column_int64(query, 0),
					   .topology = sqlite3_column_int(query, 4),
					   .digest = sqlite3_column_int64(query, 8),
					   .created = sqlite3_column_int64(query, 9),
					   .heal = sqlite3_column_int(query, 10),
					   .ttl = sqlite3_column_int64(query, 11),
					   .expires = sqlite3_column_int64(query, 12) };
		size_t count;
		int err;

		ocs_copy_name(slice.name, db_text(query, 1));
		ocs_copy_name(slice.pod, db_text(query, 2));
		ocs_copy_name(slice.owner, db_text(query, 3));
		for (int i = 0; i < OCS_AXES; i++) {
			slice.shape[i] = sqlite3_column_int(query, 5 + i);
			slice.axes[i] = sqlite3_column_int(query, 13 + i);
		}
		slice.members = store_members(restoring->store, slice.id, &count);
		slice.n_members = count;
		err = ocs_restore_slice(restoring->store->recorder, &slice, &restoring->error);
		if (took(restoring, err, "slice", slice.name))
			restore_pairs(restoring, slice.id, slice.name);
		free(slice.members);
	}
}

/* The next save drops what was refused, so the copy comes first. */
static int report_refusals(const struct restoring *restoring, struct ocs_error *error)
{
	struct store *store = restoring->store;
	char *copy;
	int err;

	if (asprintf(&copy, "%s.%llu", store->path, (unsigned long long)ocs_now()) < 0)
		return ocs_no_memory(error);
	db_run(&store->db, "VACUUM INTO ?", TEXT(copy));
	err = db_status(&store->db, error);
	if (!err) {
		db_begin(&store->db);
		for (size_t i = 0; i < restoring->n_refusals; i++) {
			log_error("not restored: %s", restoring->refusals[i].message);
			history_add_note(store, "restore", "failed", copy,
					 restoring->refusals[i].message);
		}
		log_warning("the state as it was saved is kept in %s", copy);
		err = db_commit(&store->db, error);
	}
	free(copy);
	return err;
}

int restore(struct store *store, struct ocs_error *error)
{
	struct restoring restoring = { .store = store };
	struct ocs_recorder kernel;
	int err;

	restore_switches(&restoring);
	restore_pods(&restoring);
	restore_marks(&restoring);
	restore_slices(&restoring);
	restore_pairs(&restoring, 0, NULL);
	err = db_status(&store->db, error);
	/* If the module went meanwhile, nothing was refused. */
	if (!err && restoring.n_refusals && !ocs_recorder_get(store->recorder, &kernel, error))
		err = report_refusals(&restoring, error);
	free(restoring.refusals);
	return err;
}
