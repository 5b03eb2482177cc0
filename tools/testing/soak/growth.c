// SPDX-License-Identifier: GPL-2.0-only
/* Nothing may grow with the number of changes, apart from ocsd's history and usage. */
#include "ocsd/db.h"
#include "soak.h"

/* SQLite's page cache takes 2,000 KiB of this as the history grows. */
#define DAEMON_SLACK_KIB 3072
#define KERNEL_SLACK_KIB 8192

static void limit_rows(struct db *db, const char *count, int64_t limit)
{
	int64_t rows = db_number(db, db_query(db, count));

	must(db_status(db, &soak.error));
	require(rows <= limit, "'%s' gives %lld, and the pod accounts for %lld", count,
		(long long)rows, (long long)limit);
}

void growth_check_file(void)
{
	int64_t slices = 0, members = 0, marked = 0;
	struct db db;

	for (uint32_t i = 1; i <= MAX_SLICES; i++) {
		slices += !!model.slices[i].id;
		members += model.slices[i].layout.n_members;
	}
	for (uint32_t i = 0; i < model.pod.n_cubes; i++)
		marked += ocs_popcount(model.cubes[i].failed | model.cubes[i].drained);
	must(db_open(&db, daemon_state_file(), false, &soak.error));
	limit_rows(&db, "SELECT count(*) FROM slices", slices);
	limit_rows(&db, "SELECT count(*) FROM members", members);
	limit_rows(&db, "SELECT count(*) FROM marks", marked);
	/* Beside those of slices, a switch has operators' circuits, doubts and blocks. */
	limit_rows(&db, "SELECT count(*) FROM pairs", (slices + 3) * model.n_switches);
	limit_rows(&db, "SELECT count(*) FROM switches", model.n_switches);
	limit_rows(&db, "SELECT count(*) FROM hooks", 0);
	db_close(&db);
}

/* Between two pods. @same_daemon says that ocsd has run since the last call. */
void growth_check_memory(bool same_daemon)
{
	static long first_kernel, first_daemon;
	long kernel = read_kib("/proc/meminfo", "SUnreclaim:") +
		      read_kib("/proc/meminfo", "VmallocUsed:");
	long daemon = daemon_kib();

	first_kernel = first_kernel ?: kernel;
	first_daemon = same_daemon && first_daemon ? first_daemon : daemon;
	printf("kernel %ld KiB, ocsd %ld KiB\n", kernel, daemon);
	require(daemon <= first_daemon + DAEMON_SLACK_KIB, "ocsd has grown from %ld to %ld KiB",
		first_daemon, daemon);
	/* The sanitizer kernel holds on to what is freed, and has a leak check of its own. */
	require(kernel <= first_kernel + KERNEL_SLACK_KIB || getenv("OCS_DEBUG_KERNEL"),
		"the kernel has grown from %ld to %ld KiB", first_kernel, kernel);
}
