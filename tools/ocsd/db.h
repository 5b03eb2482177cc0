/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The state file, for ocsd and for ocsctl. The first failure sticks and turns what follows into
 * no-ops, so a series of statements needs one check: db_commit() or db_status().
 */
#ifndef OCSD_DB_H
#define OCSD_DB_H

#include <ocs/snapshot.h>
#include <sqlite3.h>

#define DB_DEFAULT_PATH "/var/lib/ocs/state.db"
#define DB_MAX_STATEMENTS 128

/**
 * struct db - an open state file
 * @sql: the connection
 * @err: the first failure, as a negative errno
 * @error: its message
 * @texts: the SQL of each statement that has been prepared, which is known by its address
 * @statements: those statements
 */
struct db {
	struct sqlite3 *sql;
	int err;
	struct ocs_error error;
	const char *texts[DB_MAX_STATEMENTS];
	struct sqlite3_stmt *statements[DB_MAX_STATEMENTS];
};

/**
 * struct db_value - the value of a parameter
 * @type: SQLITE_INTEGER, SQLITE_TEXT, SQLITE_BLOB, SQLITE_NULL, or 0 after the last
 * @number: an integer, or the size of a blob
 * @data: a text or a blob; an empty text is NULL
 */
struct db_value {
	int type;
	int64_t number;
	const void *data;
};

#define NUMBER(n) ((struct db_value){ SQLITE_INTEGER, (int64_t)(n), NULL })
#define MAYBE(known, n) ((struct db_value){ (known) ? SQLITE_INTEGER : SQLITE_NULL, (n), NULL })
#define TEXT(text) ((struct db_value){ SQLITE_TEXT, 0, (text) })
#define BLOB(data, size) ((struct db_value){ SQLITE_BLOB, (int64_t)(size), (data) })

/* @sql is a literal. Read every row of a query, or call sqlite3_reset(). */
#define db_query(db, ...) DB_BIND(db, __VA_ARGS__, {})
#define DB_BIND(db, sql, ...) db_bind(db, sql, (struct db_value[]){ __VA_ARGS__ })
#define db_run(db, ...) ((void)db_number(db, db_query(db, __VA_ARGS__)))

/*
 * Refuses a file that is not a state file of a known format, and leaves it as it is. With
 * @is_owner, it also checks the whole file, and makes one that is missing or empty.
 * Close @db even after a failure.
 */
int db_open(struct db *db, const char *path, bool is_owner, struct ocs_error *error);
void db_close(struct db *db);

sqlite3_stmt *db_bind(struct db *db, const char *sql, const struct db_value *values);
bool db_row(struct db *db, sqlite3_stmt *query);
/* Runs @query to its end. Returns the first column of its last row, or 0. */
int64_t db_number(struct db *db, sqlite3_stmt *query);
/* Never NULL. */
const char *db_text(sqlite3_stmt *query, int column);

/* Let a failure of the caller's stick like one of SQLite's. */
void db_fail(struct db *db, int err, const struct ocs_error *error);
/* Returns the failure that stuck, if any, and forgets it. */
int db_status(struct db *db, struct ocs_error *error);
void db_begin(struct db *db);
/* When this returns 0, all since db_begin() is on disk. Otherwise none of it is. */
int db_commit(struct db *db, struct ocs_error *error);

#endif
