// SPDX-License-Identifier: GPL-2.0-only
/*
 * ocs-slurm-task, the TaskProlog. It runs on a compute node as the job's user, with
 * no module and no privilege. slurmstepd reads its output, and no shell does.
 */
#include <unistd.h>

#include "slurm.h"

#define HOSTS "TPU_WORKER_HOSTNAMES"
/* Says which job the other variables are from. Each run of a job starts without it. */
#define STAMP "OCS_JOB"
#define TRIES 6
#define PAUSE_SECONDS 5

/* These are of another job if it submitted this one, and not every slice replaces them all. */
static const char *const inherited[] = {
	"OCS_SLICE",
	"TPU_ACCELERATOR_TYPE",
	"TPU_SKIP_MDS_QUERY",
	"TPU_TOPOLOGY",
	"TPU_TOPOLOGY_WRAP",
	"WRAP",
	"TPU_TOPOLOGY_ALT",
	"ALT",
	"TPU_HOST_BOUNDS",
	"HOST_BOUNDS",
	"TPU_CHIPS_PER_HOST_BOUNDS",
	"CHIPS_PER_HOST_BOUNDS",
	HOSTS,
	"TPU_WORKER_ID",
};

static int export_worker(const char *hosts, struct ocs_error *error)
{
	const char *node = getenv("SLURMD_NODENAME") ?: "";
	size_t length;

	for (uint32_t id = 0; *hosts; id++, hosts += length + !!hosts[length]) {
		length = strcspn(hosts, ",");
		if (length == strlen(node) && starts_with(hosts, node)) {
			printf("export TPU_WORKER_ID=%u\n", id);
			return 0;
		}
	}
	return ocs_fail(error, -ENOENT, "node '%.80s' is not in " HOSTS, node);
}

static int export_note(char *words, struct ocs_error *error)
{
	const char *hosts = "";
	char *word;

	while ((word = strsep(&words, " "))) {
		printf("export %s\n", word);
		if (starts_with(word, HOSTS "="))
			hosts = word + strlen(HOSTS "=");
	}
	return export_worker(hosts, error);
}

/* @rows has one for each task of an array, and a comment may have several lines. */
static int export_job(char *rows, uint32_t id, struct ocs_error *error)
{
	struct ocs_text start = ocs_text("%u|", id), ready;
	const char *run_text;
	char *row, *note;
	uint32_t run;

	do
		row = strsep(&rows, "\n");
	while (row && !starts_with(row, start.text));
	strsep(&row, "|");
	run_text = strsep(&row, "|");
	note = strsep(&row, "|");
	if (!note || !ocs_scan_number(&run_text, UINT32_MAX, &run))
		return ocs_fail(error, -ENOENT, "squeue does not list job %u", id);

	for (size_t i = 0; getenv(STAMP) && getenv("OCS_SLICE") && i < ARRAY_SIZE(inherited); i++)
		printf("unset %s\n", inherited[i]);
	printf("export " STAMP "=%u\n", id);
	ready = ocs_text(READY_NOTE "%s ", slice_name(id, run).text);
	if (starts_with(note, ready.text))
		return export_note(note + strlen(TAG), error);
	/* Slurm starts a job whose prolog a signal has killed. */
	if (row && find_wish(row))
		return ocs_fail(error, -ENOENT, "job %u asks for a slice, and has none: %.400s", id,
				starts_with(note, TAG) ? note + strlen(TAG)
						       : "PrologSlurmctld did not finish");
	return 0;
}

static int ask_slurm(uint32_t id, struct ocs_error *error)
{
	char *rows = NULL;
	int err = -EIO;

	/* slurmctld may be restarting. */
	for (int i = 0; i < TRIES && err; i++) {
		sleep(i ? PAUSE_SECONDS : 0);
		err = RUN(&rows, error, "squeue", "--noheader", "--jobs", ocs_text("%u", id).text,
			  "--Format=JobID:|,RestartCnt:|,admin_comment:|,Comment:");
	}
	err = err ?: export_job(rows, id, error);
	free(rows);
	return err;
}

int main(int argc, char **argv)
{
	const char *job = getenv("SLURM_JOB_ID") ?: "", *rest = job, *hosts = getenv(HOSTS);
	struct ocs_error error;
	uint32_t id;
	int err = 0;

	if (argc > 1 || !ocs_scan_number(&rest, UINT32_MAX, &id) || *rest) {
		fputs("ocs-slurm-task is for TaskProlog in slurm.conf, and takes no arguments\n",
		      stderr);
		return 2;
	}
	/* A step inherits from the batch script, which spares slurmctld a call from every task. */
	if (strcmp(getenv(STAMP) ?: "", job) ||
	    (getenv("OCS_SLICE") && (!hosts || export_worker(hosts, &error))))
		err = ask_slurm(id, &error);
	if (err) {
		flatten(error.message);
		printf("print ocs-slurm-task: %s\n", error.message);
	}
	return err || fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
