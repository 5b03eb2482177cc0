// SPDX-License-Identifier: GPL-2.0-only
/* Opening the state file, its format, and running statements on it. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "db.h"

/* "OCSD" */
#define APPLICATION_ID 1329812292
#define FORMAT 1
#define BUSY_MS 3000

#define STRING(x) #x
#define PRAGMA(name, value) "PRAGMA " name " = " STRING(value) ";"

/*
 * Times are milliseconds since 1970. Enums have their numbers of the netlink spec, apart from
 * those of the history, which people read. Documentation/ocsd.rst describes the tables.
 */
/* clang-format off */
static const char schema[] =
	"BEGIN;"
	PRAGMA("application_id", APPLICATION_ID)
	PRAGMA("user_version", FORMAT)
	"CREATE TABLE meta (load_id INTEGER, last_slice_id INTEGER, last_transaction INTEGER);"
	"INSERT INTO meta VALUES (NULL, 0, 0);"
	"CREATE TABLE serials (switch TEXT PRIMARY KEY, serial TEXT NOT NULL);"
	"CREATE TABLE switches (name TEXT PRIMARY KEY, driver TEXT, a_ports INTEGER,"
	"  b_ports INTEGER, fenced INTEGER DEFAULT 0);"
	"CREATE TABLE pods (name TEXT PRIMARY KEY, description TEXT NOT NULL);"
	"CREATE TABLE marks (id INTEGER PRIMARY KEY, pod TEXT, cube INTEGER, chips INTEGER,"
	"  health INTEGER, reason TEXT, time INTEGER);"
	"CREATE TABLE slices (id INTEGER PRIMARY KEY, name TEXT UNIQUE, pod TEXT, owner TEXT,"
	"  topology INTEGER, x INTEGER, y INTEGER, z INTEGER, digest INTEGER, created INTEGER,"
	"  heal INTEGER, ttl INTEGER, expires INTEGER, x_axis INTEGER, y_axis INTEGER,"
	"  z_axis INTEGER);"
	"CREATE TABLE members (slice INTEGER, place INTEGER, cube INTEGER, chips INTEGER,"
	"  PRIMARY KEY (slice, place)) WITHOUT ROWID;"
	"CREATE TABLE pairs (slice INTEGER, piece INTEGER, switch TEXT, part INTEGER, pairs BLOB,"
	"  PRIMARY KEY (slice, piece, switch, part)) WITHOUT ROWID;"
	"CREATE TABLE history (id INTEGER PRIMARY KEY, time INTEGER, load_id INTEGER,"
	"  txn INTEGER, uid INTEGER, pid INTEGER, program TEXT, change TEXT, pod TEXT, slice TEXT,"
	"  slice_id INTEGER, owner TEXT, chips INTEGER, detail TEXT, outcome TEXT, cause TEXT,"
	"  UNIQUE (load_id, txn));"
	"CREATE TABLE hooks (id INTEGER PRIMARY KEY, load_id INTEGER, txn INTEGER, event TEXT,"
	"  slice TEXT, input TEXT);"
	"CREATE TABLE usage (pod TEXT, kind TEXT, owner TEXT, chips INTEGER, since INTEGER,"
	"  until INTEGER);"
	"CREATE INDEX usage_until ON usage (until);"
	"CREATE TABLE counters (pod TEXT, link_end INTEGER, time INTEGER, tx INTEGER, rx INTEGER,"
	"  PRIMARY KEY (pod, link_end)) WITHOUT ROWID;"
	"CREATE TABLE loads (slice INTEGER, hour INTEGER, share REAL, PRIMARY KEY (slice, hour))"
	"  WITHOUT ROWID;"
	"COMMIT;";

static const char all_tables[] =
	"SELECT count(*) = 13 FROM sqlite_schema WHERE type = 'table' AND name IN ('meta',"
	"  'serials', 'switches', 'pods', 'marks', 'slices', 'members', 'pairs', 'history',"
	"  'hooks', 'usage', 'counters', 'loads') AND (SELECT count(*) FROM meta) = 1";
/* clang-format on */

void db_fail(struct db *db, int err, const struct ocs_error *error)
{
	if (err && !db->err) {
		db->err = err;
		db->error = *error;
	}
}

static void refuse(struct db *db, const char *why)
{
	struct ocs_error error = { .item = OCS_NONE };

	snprintf(error.message, sizeof(error.message), "%s", why);
	db_fail(db, -EIO, &error);
}

static bool check(struct db *db, int code)
{
	if (code == SQLITE_CORRUPT)
		refuse(db, "it is damaged: SQLite cannot read it");
	else if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE)
		refuse(db, sqlite3_errmsg(db->sql));
	return !db->err;
}

int db_status(struct db *db, struct ocs_error *error)
{
	int err = db->err;

	if (err)
		*error = db->error;
	db->err = 0;
	return err;
}

static int bind_value(sqlite3_stmt *query, int at, const struct db_value *value)
{
	if (value->type == SQLITE_INTEGER)
		return sqlite3_bind_int64(query, at, value->number);
	if (value->type == SQLITE_BLOB)
		return sqlite3_bind_blob64(query, at, value->data, value->number, SQLITE_STATIC);
	if (value->type == SQLITE_TEXT && value->data && *(const char *)value->data)
		return sqlite3_bind_text(query, at, value->data, -1, SQLITE_STATIC);
	return sqlite3_bind_null(query, at);
}

sqlite3_stmt *db_bind(struct db *db, const char *sql, const struct db_value *values)
{
	sqlite3_stmt **slot = db->statements;
	size_t i = 0;

	while (i < DB_MAX_STATEMENTS - 1 && db->texts[i] && db->texts[i] != sql)
		i++;
	slot += i;
	if (db->texts[i] && db->texts[i] != sql)
		refuse(db, "too many kinds of statement");
	if (!db->err && !db->texts[i]) {
		db->texts[i] = check(db, sqlite3_prepare_v2(db->sql, sql, -1, slot, NULL)) ? sql
											   : NULL;
	}
	for (int at = 1; !db->err && values->type; at++, values++)
		check(db, bind_value(*slot, at, values));
	return db->err ? NULL : *slot;
}

bool db_row(struct db *db, sqlite3_stmt *query)
{
	int code = db->err ? SQLITE_DONE : sqlite3_step(query);

	if (check(db, code) && code == SQLITE_ROW)
		return true;
	sqlite3_reset(query);
	return false;
}

int64_t db_number(struct db *db, sqlite3_stmt *query)
{
	int64_t number = 0;

	while (db_row(db, query))
		number = sqlite3_column_int64(query, 0);
	return number;
}

const char *db_text(sqlite3_stmt *query, int column)
{
	return (const char *)sqlite3_column_text(query, column) ?: "";
}

void db_begin(struct db *db)
{
	db->err = 0;
	db_run(db, "BEGIN IMMEDIATE");
}

int db_commit(struct db *db, struct ocs_error *error)
{
	db_run(db, "COMMIT");
	if (!sqlite3_get_autocommit(db->sql))
		sqlite3_exec(db->sql, "ROLLBACK", NULL, NULL, NULL);
	return db_status(db, error);
}

static void check_format(struct db *db, bool is_owner)
{
	int64_t id = db_number(db, db_query(db, "PRAGMA application_id"));
	int64_t format = db_number(db, db_query(db, "PRAGMA user_version"));
	char why[128];

	if (!id && is_owner && !db_number(db, db_query(db, "PRAGMA page_count")) && !db->err) {
		check(db, sqlite3_exec(db->sql, schema, NULL, NULL, NULL));
	} else if (id != APPLICATION_ID || format < 1) {
		refuse(db, "it is not a state file of ocsd");
	} else if (format > FORMAT) {
		snprintf(why, sizeof(why), "it has format %lld, and this release reads up to %d",
			 (long long)format, FORMAT);
		refuse(db, why);
	} else if (!db_number(db, db_query(db, all_tables))) {
		refuse(db, "it is damaged: a table is missing");
	} else if (is_owner && !db_number(db, db_query(db, "SELECT integrity_check = 'ok' "
							   "FROM pragma_integrity_check"))) {
		refuse(db, "it is damaged: it fails SQLite's integrity check");
	}
}

/*
 * The journal is a rollback one, so that between changes the one file is the whole state: it can
 * be copied, or replaced by a copy, with no second file to go stale.
 */
int db_open(struct db *db, const char *path, bool is_owner, struct ocs_error *error)
{
	*db = (struct db){};
	if (sqlite3_open_v2(path, &db->sql, SQLITE_OPEN_READWRITE, NULL))
		refuse(db, strerror(sqlite3_system_errno(db->sql) ?: EIO));
	else
		sqlite3_busy_timeout(db->sql, BUSY_MS);
	db_run(db, "PRAGMA synchronous = EXTRA");
	db_run(db, "PRAGMA temp_store = MEMORY");
	check_format(db, is_owner);
	return db_status(db, error);
}

void db_close(struct db *db)
{
	for (size_t i = 0; i < DB_MAX_STATEMENTS; i++)
		sqlite3_finalize(db->statements[i]);
	sqlite3_close(db->sql);
}
