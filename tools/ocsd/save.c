// SPDX-License-Identifier: GPL-2.0-only
/* From the kernel to the state file. */
#include "state.h"

static void save_mark(struct db *db, const struct ocs_mark *mark)
{
	db_run(db, "INSERT INTO marks VALUES (NULL, ?, ?, ?, ?, ?, ?)", TEXT(mark->pod),
	       NUMBER(mark->what.cube), NUMBER(mark->what.chips), NUMBER(mark->health),
	       TEXT(mark->reason), NUMBER(mark->time));
}

/* As in the kernel a chip has one mark, so the table does not grow with each failure and repair. */
static void apply_mark(struct db *db, struct ocs_mark mark)
{
	struct db_value pod = TEXT(mark.pod), cube = NUMBER(mark.what.cube);

	/* Chips that are as bad already keep their first reason and time. */
	if (mark.health != OCS_HEALTH_HEALTHY) {
		sqlite3_stmt *as_bad =
			db_query(db,
				 "SELECT sum(chips) FROM marks WHERE pod = ? AND cube = ? AND health >= ?",
				 pod, cube, NUMBER(mark.health));

		mark.what.chips &= ~db_number(db, as_bad);
	}
	db_run(db, "UPDATE marks SET chips = chips & ~?3 WHERE pod = ?1 AND cube = ?2", pod, cube,
	       NUMBER(mark.what.chips));
	db_run(db, "DELETE FROM marks WHERE chips = 0");
	if (mark.health != OCS_HEALTH_HEALTHY && mark.what.chips)
		save_mark(db, &mark);
}

static void save_slice(struct db *db, const struct ocs_slice *slice)
{
	db_run(db, "REPLACE INTO slices VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
	       NUMBER(slice->id), TEXT(slice->name), TEXT(slice->pod), TEXT(slice->owner),
	       NUMBER(slice->topology), NUMBER(slice->shape[0]), NUMBER(slice->shape[1]),
	       NUMBER(slice->shape[2]), NUMBER(slice->digest), NUMBER(slice->created),
	       NUMBER(slice->heal), NUMBER(slice->ttl), NUMBER(slice->expires),
	       NUMBER(slice->axes[0]), NUMBER(slice->axes[1]), NUMBER(slice->axes[2]));
	db_run(db, "DELETE FROM members WHERE slice = ?", NUMBER(slice->id));
}

static void save_pairs(struct db *db, const struct ocs_state_piece *piece, uint32_t slice_id)
{
	if (piece->size)
		db_run(db,
		       "INSERT INTO pairs VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE "
		       "SET pairs = excluded.pairs WHERE pairs != excluded.pairs",
		       NUMBER(slice_id), NUMBER(piece->kind), TEXT(piece->sw), NUMBER(piece->index),
		       BLOB(piece->pairs, piece->size));
	else
		db_run(db, "DELETE FROM pairs WHERE (slice, piece, switch, part) = (?, ?, ?, ?)",
		       NUMBER(slice_id), NUMBER(piece->kind), TEXT(piece->sw),
		       NUMBER(piece->index));
}

/* A slice comes before its members and circuits. */
static void save_piece(const struct ocs_state_piece *piece, void *data)
{
	struct saving *saving = data;
	struct db *db = &saving->store->db;

	switch (piece->kind) {
	case OCS_PIECE_SLICE:
		saving->slice = piece->slice;
		save_slice(db, &piece->slice);
		break;
	case OCS_PIECE_MEMBER:
		db_run(db, "INSERT INTO members VALUES (?, ?, ?, ?)", NUMBER(saving->slice.id),
		       NUMBER(piece->index), NUMBER(piece->member.cube),
		       NUMBER(piece->member.chips));
		break;
	case OCS_PIECE_MARK:
		saving->mark = piece->mark;
		apply_mark(db, piece->mark);
		break;
	default:
		save_pairs(db, piece, piece->kind == OCS_PIECE_CIRCUITS ? saving->slice.id : 0);
	}
}

static void save_pieces(struct saving *saving, const char *slice, const char *sw)
{
	struct store *store = saving->store;
	struct ocs_error error;

	db_fail(&store->db,
		ocs_record_pieces(store->recorder, slice, sw, save_piece, saving, &error), &error);
}

/* A fence lasts until the switch answers. */
static void save_switches(struct db *db, const struct ocs_snapshot *snapshot)
{
	for (size_t i = 0; snapshot && i < snapshot->n_switches; i++) {
		const struct ocs_switch *sw = &snapshot->switches[i];

		db_run(db,
		       "INSERT INTO switches VALUES (?1, ?2, ?3, ?4, 0) ON CONFLICT DO UPDATE "
		       "SET driver = ?2, a_ports = ?3, b_ports = ?4, fenced = fenced AND ?5",
		       TEXT(sw->name), TEXT(sw->driver), NUMBER(sw->n_ports[OCS_SIDE_A]),
		       NUMBER(sw->n_ports[OCS_SIDE_B]),
		       NUMBER(sw->state == OCS_SWITCH_STATE_FAILED));
	}
}

static void save_all_switches(struct store *store)
{
	struct ocs_snapshot *snapshot = store_look(store, OCS_PART_SWITCHES, NULL);

	save_switches(&store->db, snapshot);
	ocs_snapshot_free(snapshot);
}

/* The kernel moves the cable of a port-replace only when that commits. */
static void move_cable(struct ocs_snapshot *pod, const struct ocs_record *record)
{
	const struct ocs_switch *sw = ocs_switch_by_name(pod, record->port.sw);

	for (struct ocs_cable *c = pod->cables; sw && c < pod->cables + pod->n_cables; c++)
		if (c->switch_id == sw->id && c->port[record->port.side] == record->port.number)
			c->port[record->port.side] = record->peer;
}

/* @replace is a port-replace to allow for, or NULL. */
static void save_pod(struct store *store, const char *name, const struct ocs_record *replace)
{
	struct ocs_snapshot *pod =
		store_look(store, OCS_PART_CABLES | OCS_PART_HOSTS | OCS_PART_SWITCHES, name);
	struct db *db = &store->db;
	struct ocs_error error;
	char *text = NULL;

	if (!pod)
		return;
	if (replace)
		move_cable(pod, replace);
	db_fail(db, ocs_pod_export(pod, OCS_EXPORT_YAML, &text, &error), &error);
	db_run(db, "REPLACE INTO pods VALUES (?, ?)", TEXT(name), TEXT(text));
	db_run(db, "DELETE FROM marks WHERE pod = ? AND cube >= ?", TEXT(name),
	       NUMBER(pod->pod.n_cubes));
	save_switches(db, pod);
	free(text);
	ocs_snapshot_free(pod);
}

static void save_replaced_port(struct store *store, const struct ocs_record *record)
{
	struct ocs_snapshot *port;
	struct ocs_error error;

	db_fail(&store->db, ocs_port_get(store->client, &record->port, &port, &error), &error);
	if (port && port->ports->pod)
		save_pod(store, port->ports->pod, record);
	ocs_snapshot_free(port);
}

/* What the pieces of a change do not say. */
static void save_outcome(struct store *store, const struct ocs_record *record)
{
	struct db_value slice = NUMBER(record->slice_id), sw = TEXT(record->port.sw);
	struct db *db = &store->db;

	switch (record->change) {
	case OCS_CHANGE_SLICE_DELETE:
		db_run(db, "DELETE FROM slices WHERE id = ?", slice);
		db_run(db, "DELETE FROM members WHERE slice = ?", slice);
		db_run(db, "DELETE FROM pairs WHERE slice = ?", slice);
		db_run(db, "DELETE FROM loads WHERE slice = ?", slice);
		break;
	case OCS_CHANGE_POD_SET:
		save_pod(store, record->pod, NULL);
		break;
	case OCS_CHANGE_PORT_REPLACE:
		save_replaced_port(store, record);
		break;
	case OCS_CHANGE_POD_DELETE:
		db_run(db, "DELETE FROM pods WHERE name = ?", TEXT(record->pod));
		db_run(db, "DELETE FROM marks WHERE pod = ?", TEXT(record->pod));
		db_run(db, "DELETE FROM counters WHERE pod = ?", TEXT(record->pod));
		break;
	case OCS_CHANGE_SWITCH_FENCE:
		db_run(db, "UPDATE switches SET fenced = 1 WHERE name = ?", sw);
		break;
	case OCS_CHANGE_SWITCH_DELETE:
		db_run(db, "DELETE FROM switches WHERE name = ?", sw);
		db_run(db, "DELETE FROM serials WHERE switch = ?", sw);
		db_run(db, "DELETE FROM pairs WHERE slice = 0 AND switch = ?", sw);
		break;
	default:
		break;
	}
	db_run(db, "UPDATE meta SET last_transaction = ?", NUMBER(record->transaction));
}

int save_record(struct store *store, const struct ocs_record *record, bool *has_lease,
		struct ocs_error *error)
{
	struct saving saving = { .store = store, .record = record };
	struct db *db = &store->db;

	db_begin(db);
	saving.before = store_members(store, record->slice_id, &saving.n_before);
	/* The switches of a slice were saved with its pod. */
	if (*record->port.sw)
		save_all_switches(store);
	save_pieces(&saving, NULL, NULL);
	if (record->stage == OCS_STAGE_OUTCOME) {
		save_outcome(store, record);
		hooks_queue(&saving);
	}
	db_run(db, "UPDATE meta SET last_slice_id = ?1 WHERE last_slice_id < ?1",
	       NUMBER(record->slice_id));
	history_add(&saving);
	free(saving.before);
	*has_lease = saving.slice.ttl;
	return db_commit(db, error);
}

static void save_pod_and_marks(struct store *store, const char *name)
{
	struct ocs_snapshot *pod = store_look(store, OCS_PART_MARKS, name);

	save_pod(store, name, NULL);
	for (size_t i = 0; pod && i < pod->n_marks; i++)
		save_mark(&store->db, &pod->marks[i]);
	ocs_snapshot_free(pod);
}

static void forget_state(struct db *db)
{
	db_run(db, "DELETE FROM pods");
	db_run(db, "DELETE FROM marks");
	db_run(db, "DELETE FROM slices");
	db_run(db, "DELETE FROM members");
	db_run(db, "DELETE FROM pairs");
	db_run(db, "UPDATE switches SET driver = NULL");
}

int save_everything(struct store *store, struct ocs_error *error)
{
	struct db *db = &store->db;
	struct ocs_recorder kernel = {};
	struct ocs_snapshot *all;

	db_begin(db);
	history_catch_up(store);
	forget_state(db);
	all = store_look(store, OCS_PART_SWITCHES | OCS_PART_PODS | OCS_PART_SLICES, NULL);
	save_switches(db, all);
	db_run(db, "DELETE FROM switches WHERE driver IS NULL");
	for (size_t i = 0; all && i < all->n_pods; i++)
		save_pod_and_marks(store, all->pods[i].name);
	for (size_t i = 0; all && i < all->n_slices; i++)
		save_pieces(&(struct saving){ .store = store }, all->slices[i].name, NULL);
	for (size_t i = 0; all && i < all->n_switches; i++)
		save_pieces(&(struct saving){ .store = store }, NULL, all->switches[i].name);
	ocs_snapshot_free(all);

	db_fail(db, ocs_recorder_get(store->client, &kernel, error), error);
	db_run(db, "UPDATE meta SET load_id = ?, last_slice_id = ?, last_transaction = 0",
	       NUMBER(store->load_id), NUMBER(kernel.last_slice_id));
	return db_commit(db, error);
}

void save_fences(struct store *store)
{
	struct db *db = &store->db;

	db_begin(db);
	if (db_number(db, db_query(db, "SELECT count(*) FROM switches WHERE fenced")))
		save_all_switches(store);
	store_commit_or_warn(store, "which fences have ended");
}

void save_provided_pod(struct store *store, const char *name)
{
	db_begin(&store->db);
	save_pod(store, name, NULL);
	store_commit_or_warn(store, "the firmware's pod");
}

/* An empty @sw stands for any switch. */
static bool has_doubts(struct db *db, const char *sw)
{
	sqlite3_stmt *query = db_query(db,
				       "SELECT count(*) FROM pairs WHERE slice = 0 AND piece = ?1 "
				       "AND switch = coalesce(?2, switch)",
				       NUMBER(OCS_PIECE_DOUBTS), TEXT(sw));

	return db_number(db, query);
}

bool save_doubts(struct store *store)
{
	struct db *db = &store->db;
	struct ocs_snapshot *all;
	bool left;

	db_begin(db);
	all = has_doubts(db, "") ? store_look(store, OCS_PART_SWITCHES, NULL) : NULL;
	for (size_t i = 0; all && i < all->n_switches; i++)
		if (has_doubts(db, all->switches[i].name))
			save_pieces(&(struct saving){ .store = store }, NULL,
				    all->switches[i].name);
	ocs_snapshot_free(all);
	left = has_doubts(db, "");
	return store_commit_or_warn(store, "which circuits are in doubt") || left;
}
