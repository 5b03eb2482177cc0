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

/* The parameters of each are a, b and so on. */
#define FORWARD(type, name, parameters, ...) \
	type sqlite3_##name parameters \
	{ \
		static typeof(sqlite3_##name) *real; \
\
		real = real ?: find(__func__); \
		return real(__VA_ARGS__); \
	}

typedef int (*row_fn)(void *, int, char **, char **);

/* clang-format off */
FORWARD(int, open_v2, (const char *a, sqlite3 **b, int c, const char *d), a, b, c, d)
FORWARD(int, close, (sqlite3 *a), a)
FORWARD(int, busy_timeout, (sqlite3 *a, int b), a, b)
FORWARD(int, get_autocommit, (sqlite3 *a), a)
FORWARD(int, system_errno, (sqlite3 *a), a)
FORWARD(const char *, errmsg, (sqlite3 *a), a)
FORWARD(int, exec, (sqlite3 *a, const char *b, row_fn c, void *d, char **e), a, b, c, d, e)
FORWARD(int, prepare_v2, (sqlite3 *a, const char *b, int c, sqlite3_stmt **d, const char **e),
	a, b, c, d, e)
FORWARD(int, step, (sqlite3_stmt *a), a)
FORWARD(int, reset, (sqlite3_stmt *a), a)
FORWARD(int, finalize, (sqlite3_stmt *a), a)
FORWARD(int, bind_null, (sqlite3_stmt *a, int b), a, b)
FORWARD(int, bind_int64, (sqlite3_stmt *a, int b, sqlite3_int64 c), a, b, c)
FORWARD(int, bind_text, (sqlite3_stmt *a, int b, const char *c, int d, sqlite3_destructor_type e),
	a, b, c, d, e)
FORWARD(int, bind_blob64, (sqlite3_stmt *a, int b, const void *c, sqlite3_uint64 d,
			   sqlite3_destructor_type e), a, b, c, d, e)
FORWARD(int, column_type, (sqlite3_stmt *a, int b), a, b)
FORWARD(int, column_int, (sqlite3_stmt *a, int b), a, b)
FORWARD(sqlite3_int64, column_int64, (sqlite3_stmt *a, int b), a, b)
FORWARD(double, column_double, (sqlite3_stmt *a, int b), a, b)
FORWARD(const unsigned char *, column_text, (sqlite3_stmt *a, int b), a, b)
/* clang-format on */
