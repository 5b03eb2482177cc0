// SPDX-License-Identifier: GPL-2.0-only
/* Owning the state file, and what its readers and writers share. */
#include <fcntl.h>
#include <libgen.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "state.h"

static int lock_file(struct store *store, const char *path, struct ocs_error *error)
{
	char *folder = strdup(path);

	if (!folder)
		return ocs_no_memory(error);
	/* If this fails for a reason that matters, so does the open. */
	mkdir(dirname(folder), 0755);
	free(folder);
	/* Anyone who can open it can hold its lock, and so hold up every change. */
	store->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	if (store->lock >= 0 && flock(store->lock, LOCK_EX | LOCK_NB))
		return ocs_fail(error, -EBUSY, "another ocsd is using it");
	store->path = store->lock < 0 ? NULL : realpath(path, NULL);
	if (!store->path)
		return ocs_fail(error, -EIO, "%s", strerror(errno));
	return 0;
}

int store_open(struct store *store, const struct config *config, struct ocs_error *error)
{
	int err;

	*store = (struct store){ .config = config, .lock = -1 };
	err = lock_file(store, config->state, error);
	if (!err)
		err = db_open(&store->db, store->path, true, error);
	if (err)
		ocs_error_prefix(error, "%s is refused, and left as it is", config->state);
	return err;
}

void store_close(struct store *store)
{
	db_close(&store->db);
	if (store->lock >= 0)
		close(store->lock);
	free(store->path);
}

int store_commit_or_warn(struct store *store, const char *what)
{
	struct ocs_error error;
	int err = db_commit(&store->db, &error);

	if (err)
		log_warning("cannot save %s: %s", what, error.message);
	return err;
}

struct ocs_snapshot *store_look(struct store *store, unsigned int parts, const char *pod)
{
	const struct ocs_query query = { .parts = parts, .pod = pod };
	struct ocs_snapshot *snapshot;
	struct ocs_error error;

	db_fail(&store->db, ocs_snapshot_take(store->client, &query, &snapshot, &error), &error);
	return snapshot;
}

struct ocs_member *store_members(struct store *store, uint32_t slice_id, size_t *count)
{
	struct db *db = &store->db;
	sqlite3_stmt *query =
		db_query(db, "SELECT cube, chips FROM members WHERE slice = ? ORDER BY place",
			 NUMBER(slice_id));
	struct ocs_member *members = NULL;
	struct ocs_error error;

	for (*count = 0; db_row(db, query);) {
		struct ocs_member *member = OCS_PUSH(members, *count);

		if (member)
			*member = (struct ocs_member){ sqlite3_column_int(query, 0),
						       sqlite3_column_int64(query, 1) };
		else
			db_fail(db, ocs_no_memory(&error), &error);
	}
	return members;
}
