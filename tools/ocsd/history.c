// SPDX-License-Identifier: GPL-2.0-only
/* Who changed what, and what came of it. */
#include <ocs/shape.h>

#include "state.h"

static void add_chips(struct ocs_error *text, const struct ocs_snapshot *pod,
		      struct ocs_member chips)
{
	for (bool first = true; pod && chips.chips; first = false)
		ocs_error_add(text, "%s%s", first ? "" : ",",
			      ocs_next_chips_text(pod, &chips).text);
}

static void describe_mark(const struct saving *saving, struct ocs_error *text)
{
	struct ocs_snapshot *pod = store_look(saving->store, OCS_PART_HOSTS, saving->mark.pod);

	add_chips(text, pod, saving->mark.what);
	ocs_error_add(text, " %s%s%s", ocs_health_name(saving->mark.health),
		      *saving->mark.reason ? ": " : "", saving->mark.reason);
	ocs_snapshot_free(pod);
}

static void describe_swap(const struct saving *saving, struct ocs_error *text)
{
	const struct ocs_member *before = saving->before;
	size_t count;
	struct ocs_member *after = store_members(saving->store, saving->slice.id, &count);

	for (size_t i = 0; i < MIN(count, saving->n_before); i++)
		if (before[i].cube != after[i].cube || before[i].chips != after[i].chips)
			ocs_error_add(text, "%sc%u -> c%u", *text->message ? ", " : "",
				      before[i].cube, after[i].cube);
	free(after);
}

static void describe_slice(const struct ocs_slice *slice, struct ocs_error *text)
{
	if (slice->topology != OCS_TOPOLOGY_GRAPH)
		ocs_error_add(text, "%s ", ocs_shape_text(slice->shape).text);
	ocs_error_add(text, "%s", ocs_topology_name(slice->topology));
}

static void describe_ports(const struct ocs_record *record, struct ocs_error *text)
{
	const struct ocs_port_name *port = &record->port;
	bool spare = record->change == OCS_CHANGE_PORT_REPLACE;

	if (!port->number || record->change == OCS_CHANGE_SWITCH_SYNC) {
		ocs_error_add(text, "%s", port->sw);
		return;
	}
	ocs_error_add(text, "%s", ocs_port_text(port->sw, port->side, port->number).text);
	if (record->peer)
		ocs_error_add(text, " to %s",
			      ocs_port_text(port->sw, spare ? port->side : !port->side,
					    record->peer)
				      .text);
}

static struct ocs_error describe(const struct saving *saving)
{
	const struct ocs_record *record = saving->record;
	struct ocs_error text = {};

	if (*record->port.sw)
		describe_ports(record, &text);
	else if (record->change == OCS_CHANGE_MARK_SET)
		describe_mark(saving, &text);
	else if (record->change == OCS_CHANGE_SLICE_SWAP && saving->slice.id)
		describe_swap(saving, &text);
	else if (record->change == OCS_CHANGE_SLICE_RENEW)
		ocs_error_add(&text, "for %u s", saving->slice.ttl);
	else if (saving->slice.id)
		describe_slice(&saving->slice, &text);
	return text;
}

/* The outcome is saved before the kernel commits, so its word comes later and may differ. */
void history_add(const struct saving *saving)
{
	const struct ocs_record *record = saving->record;
	bool done = record->stage == OCS_STAGE_OUTCOME;
	struct ocs_error detail = describe(saving);

	db_run(&saving->store->db,
	       "INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL) "
	       "ON CONFLICT DO UPDATE SET chips = excluded.chips, detail = excluded.detail, "
	       "outcome = excluded.outcome",
	       NUMBER(ocs_now()), NUMBER(saving->store->load_id), NUMBER(record->transaction),
	       MAYBE(record->pid, record->uid), MAYBE(record->pid, record->pid),
	       TEXT(record->pid ? record->program : "kernel"),
	       TEXT(ocs_change_name(record->change)), TEXT(record->pod), TEXT(record->slice),
	       MAYBE(record->slice_id, record->slice_id), TEXT(record->owner),
	       MAYBE(saving->slice.id, saving->slice.n_chips), TEXT(detail.message),
	       TEXT(ocs_outcome_name(done ? OCS_OUTCOME_DONE : OCS_OUTCOME_RUNNING)));
}

void history_add_note(struct store *store, const char *change, const char *outcome,
		      const char *detail, const char *cause)
{
	db_run(&store->db,
	       "INSERT INTO history (time, program, change, outcome, detail, cause) "
	       "VALUES (?, 'ocsd', ?, ?, ?, ?)",
	       NUMBER(ocs_now()), TEXT(change), TEXT(outcome), TEXT(detail), TEXT(cause));
}

void history_note(struct store *store, const char *change, const char *outcome, const char *detail,
		  const char *cause)
{
	db_begin(&store->db);
	history_add_note(store, change, outcome, detail, cause);
	store_commit_or_warn(store, "the history");
}

static void set_outcome(struct store *store, const struct ocs_transaction *transaction)
{
	struct ocs_error faults = ocs_faults_text(&transaction->faults);

	db_run(&store->db,
	       "UPDATE history SET outcome = ?, cause = ? WHERE load_id = ? AND txn = ?",
	       TEXT(ocs_outcome_name(transaction->outcome)),
	       TEXT(*transaction->unsaved ? transaction->unsaved : faults.message),
	       NUMBER(store->load_id), NUMBER(transaction->id));
}

void history_end(struct store *store, const struct ocs_transaction *transaction)
{
	db_begin(&store->db);
	set_outcome(store, transaction);
	store_commit_or_warn(store, "the history");
}

void history_catch_up(struct store *store)
{
	struct db *db = &store->db;
	sqlite3_stmt *query;

	db_run(db,
	       "UPDATE history SET outcome = 'undone', cause = 'the module was unloaded' "
	       "WHERE outcome = 'running' AND load_id != ?",
	       NUMBER(store->load_id));
	query = db_query(db,
			 "SELECT txn FROM history WHERE load_id = ? AND "
			 "(outcome = 'running' OR txn = (SELECT last_transaction FROM meta))",
			 NUMBER(store->load_id));
	while (db_row(db, query)) {
		struct ocs_transaction transaction = { .id = sqlite3_column_int(query, 0) };
		struct ocs_error ignored;

		if (ocs_transaction_poll(store->client, &transaction, &ignored) != -ENODATA)
			set_outcome(store, &transaction);
	}
}

uint32_t history_recent_heals(struct store *store)
{
	sqlite3_stmt *query =
		db_query(&store->db,
			 "SELECT count(*) FROM history WHERE program = ? AND time > ? "
			 "AND change IN ('slice-swap', 'slice-set')",
			 TEXT(HEALER), NUMBER(ocs_now() - HOUR_MS));

	return db_number(&store->db, query);
}
