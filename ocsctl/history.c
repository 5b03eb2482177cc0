// SPDX-License-Identifier: GPL-2.0-only
/* The history that ocsd keeps. It is read from the state file, so ocsd need not run. */
#include <pwd.h>

#include "ocsd/db.h"
#include "saved.h"

#define DEFAULT_COUNT 50

int open_state(struct call *call, struct db *db)
{
	struct ocs_recorder recorder = {};
	const char *path = call->options[OPT_STATE];
	struct ocs_error error;

	if (!path && (call->client || !ocs_open(&call->client, &error)))
		ocs_recorder_get(call->client, &recorder, &error);
	path = path ?: *recorder.path ? recorder.path : DB_DEFAULT_PATH;
	if (db_open(db, path, false, &error))
		return fail(call, -EIO, "cannot open %.300s, which ocsd keeps: %.300s", path,
			    error.message);
	return 0;
}

/* Program names and what switches say may hold any bytes. */
static void put_column(struct output *out, const char *key, sqlite3_stmt *row, int column)
{
	char *text = must(strdup(db_text(row, column)));

	make_printable(text);
	for (char *end = text; (end = strchr(end, '\n'));)
		*end = ' ';
	put_text(out, key, *text ? text : NULL);
	free(text);
}

static void put_integer(struct output *out, const char *key, sqlite3_stmt *row, int column)
{
	put_maybe(out, key, sqlite3_column_type(row, column) != SQLITE_NULL,
		  sqlite3_column_int64(row, column));
}

static void put_user(struct output *out, sqlite3_stmt *row, int column)
{
	const struct passwd *user = NULL;

	if (sqlite3_column_type(row, column) != SQLITE_NULL)
		user = getpwuid(sqlite3_column_int64(row, column));
	if (user)
		put_text(out, "user", user->pw_name);
	else
		put_column(out, "user", row, column);
}

static void put_entry(struct output *out, sqlite3_stmt *row)
{
	begin_record(out);
	put_time(out, "time", sqlite3_column_int64(row, 0));
	put_user(out, row, 1);
	put_column(out, "program", row, 2);
	put_column(out, "change", row, 3);
	put_column(out, "outcome", row, 4);
	put_column(out, "slice", row, 5);
	put_column(out, "detail", row, 6);
	put_column(out, "cause", row, 7);
	out->json_only = true;
	put_column(out, "pod", row, 8);
	put_column(out, "owner", row, 9);
	put_integer(out, "uid", row, 1);
	put_integer(out, "pid", row, 10);
	put_integer(out, "slice_id", row, 11);
	put_integer(out, "chips", row, 12);
	put_integer(out, "id", row, 13);
	end_record(out);
}

static int list(struct call *call, struct db *db, uint32_t count)
{
	sqlite3_stmt *query;

	/* A copy, so that a reader who is slow to take the output holds no lock on the file. */
	db_run(db,
	       "CREATE TEMP TABLE shown AS SELECT * FROM history WHERE (?1 IS NULL OR slice = ?1) "
	       "AND (?2 IS NULL OR pod = ?2) ORDER BY id DESC LIMIT ?3",
	       TEXT(call->options[OPT_SLICE]), TEXT(call->options[OPT_POD]), NUMBER(count));
	query = db_query(db,
			 "SELECT time, uid, program, change, outcome, slice, detail, cause, pod, "
			 "owner, pid, slice_id, chips, id FROM temp.shown ORDER BY id");
	if (query) {
		begin_list(&call->out);
		while (db_row(db, query))
			put_entry(&call->out, query);
		end_list(&call->out, "no history");
	}
	return db_status(db, &call->error);
}

static int history(struct call *call)
{
	uint32_t count = DEFAULT_COUNT;
	struct db db = {};
	int err;

	err = number_option(call, OPT_COUNT, 1, UINT32_MAX, &count) ?: open_state(call, &db);
	err = err ?: list(call, &db, count);
	db_close(&db);
	return err;
}

const struct command history_commands[] = {
	{ "history", NULL, "", 0, 0, TAKES(OPT_SLICE, OPT_COUNT, OPT_STATE, OPT_POD), history,
	  .summary = "List who changed what, as ocsd saved it", .example = "history --slice train",
	  .offline = true,
	  .details = "The newest is last. It reads the state file, so ocsd need not run.",
	  .meanings = MEANINGS({ OPT_SLICE, "only the changes to this slice, even a deleted one" },
			       { OPT_COUNT, "show the last this many (50)" },
			       { OPT_POD, "only the changes to this pod" }) },
	{},
};
