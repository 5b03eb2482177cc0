// SPDX-License-Identifier: GPL-2.0-only
/*
 * SQLite, loaded on first use. Few commands open the state file, and linking the library would
 * make all the others a sixth slower. A call that is missing here fails the link.
 */
#include <dlfcn.h>
#include <sqlite3.h>

#include "ocsctl.h"

static void *find(const char *name)
{
	void *library = dlopen("libsqlite3.so.0", RTLD_LAZY);
	void *function = library ? dlsym(library, name) : NULL;

	if (!function) {
		fprintf(stderr, "ocsctl: %s\n", dlerror());
		exit(EXIT_REFUSED);
	}
	return function;
}

#define REAL(name) \
	({ \
		static typeof(name) *real; \
		real = real ?: find(#name); \
	})

int sqlite3_open_v2(const char *path, struct sqlite3 **db, int flags, const char *vfs)
{
	return REAL(sqlite3_open_v2)(path, db, flags, vfs);
}

int sqlite3_close(struct sqlite3 *db)
{
	return REAL(sqlite3_close)(db);
}

int sqlite3_busy_timeout(struct sqlite3 *db, int ms)
{
	return REAL(sqlite3_busy_timeout)(db, ms);
}

int sqlite3_get_autocommit(struct sqlite3 *db)
{
	return REAL(sqlite3_get_autocommit)(db);
}

int sqlite3_system_errno(struct sqlite3 *db)
{
	return REAL(sqlite3_system_errno)(db);
}

const char *sqlite3_errmsg(struct sqlite3 *db)
{
	return REAL(sqlite3_errmsg)(db);
}

int sqlite3_exec(struct sqlite3 *db, const char *sql, sqlite3_callback row, void *data,
		 char **message)
{
	return REAL(sqlite3_exec)(db, sql, row, data, message);
}

int sqlite3_prepare_v2(struct sqlite3 *db, const char *sql, int size, struct sqlite3_stmt **query,
		       const char **rest)
{
	return REAL(sqlite3_prepare_v2)(db, sql, size, query, rest);
}

int sqlite3_step(struct sqlite3_stmt *query)
{
	return REAL(sqlite3_step)(query);
}

int sqlite3_reset(struct sqlite3_stmt *query)
{
	return REAL(sqlite3_reset)(query);
}

int sqlite3_finalize(struct sqlite3_stmt *query)
{
	return REAL(sqlite3_finalize)(query);
}

int sqlite3_bind_null(struct sqlite3_stmt *query, int at)
{
	return REAL(sqlite3_bind_null)(query, at);
}

int sqlite3_bind_int64(struct sqlite3_stmt *query, int at, sqlite3_int64 number)
{
	return REAL(sqlite3_bind_int64)(query, at, number);
}

int sqlite3_bind_text(struct sqlite3_stmt *query, int at, const char *text, int size,
		      sqlite3_destructor_type release)
{
	return REAL(sqlite3_bind_text)(query, at, text, size, release);
}

int sqlite3_bind_blob64(struct sqlite3_stmt *query, int at, const void *data, sqlite3_uint64 size,
			sqlite3_destructor_type release)
{
	return REAL(sqlite3_bind_blob64)(query, at, data, size, release);
}

int sqlite3_column_type(struct sqlite3_stmt *query, int column)
{
	return REAL(sqlite3_column_type)(query, column);
}

int sqlite3_column_int(struct sqlite3_stmt *query, int column)
{
	return REAL(sqlite3_column_int)(query, column);
}

sqlite3_int64 sqlite3_column_int64(struct sqlite3_stmt *query, int column)
{
	return REAL(sqlite3_column_int64)(query, column);
}

double sqlite3_column_double(struct sqlite3_stmt *query, int column)
{
	return REAL(sqlite3_column_double)(query, column);
}

const unsigned char *sqlite3_column_text(struct sqlite3_stmt *query, int column)
{
	return REAL(sqlite3_column_text)(query, column);
}
