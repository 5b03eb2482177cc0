// SPDX-License-Identifier: GPL-2.0-only
/* What the prolog, the epilog and the sync share. */
#include <stdarg.h>
#include <syslog.h>

#include "slurm.h"

#define OWNER_PREFIX "slurm:"

bool use_syslog;

void say(const char *format, ...)
{
	char text[2 * sizeof(struct ocs_error)];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	flatten(text);
	if (use_syslog)
		syslog(LOG_DAEMON | LOG_NOTICE, "%s", text);
	fprintf(stderr, "ocs-slurm: %s\n", text);
}

int set_owner(struct cluster *cluster, const char *name)
{
	cluster->owner = ocs_text(OWNER_PREFIX "%s", name);
	if (*name && strlen(cluster->owner.text) <= OCS_MAX_NAME)
		return 0;
	return ocs_fail(&cluster->error, -EINVAL,
			"the name of the cluster must have 1 to %zu bytes",
			OCS_MAX_NAME - strlen(OWNER_PREFIX));
}

static void drop_pods(struct cluster *cluster)
{
	while (cluster->n_pods)
		ocs_snapshot_free(cluster->pods[--cluster->n_pods]);
	free(cluster->pods);
	cluster->pods = NULL;
}

int take_pods(struct cluster *cluster, unsigned int parts)
{
	struct ocs_query query = { .parts = OCS_PART_PODS };
	struct ocs_error *error = &cluster->error;
	struct ocs_snapshot *all;
	int err;

	drop_pods(cluster);
	err = cluster->client ? 0 : ocs_open(&cluster->client, error);
	err = err ?: ocs_snapshot_take(cluster->client, &query, &all, error);
	if (err)
		return err;
	for (size_t i = 0; i < all->n_pods && !err; i++) {
		struct ocs_snapshot **pod = OCS_PUSH(cluster->pods, cluster->n_pods);

		query = (struct ocs_query){ .parts = parts | OCS_PART_POD,
					    .pod = all->pods[i].name };
		err = pod ? ocs_snapshot_take(cluster->client, &query, pod, error)
			  : ocs_no_memory(error);
	}
	ocs_snapshot_free(all);
	if (err)
		drop_pods(cluster);
	return err;
}

void close_cluster(struct cluster *cluster)
{
	drop_pods(cluster);
	ocs_close(cluster->client);
	cluster->client = NULL;
}

bool is_of_job(const struct cluster *cluster, const struct ocs_slice *slice, uint32_t *id,
	       uint32_t *run)
{
	return !strcmp(slice->owner, cluster->owner.text) && parse_slice_name(slice->name, id, run);
}

/* Forced, since nobody is there to try again. The kernel keeps track of a circuit that stays. */
int delete_slice(struct cluster *cluster, const struct ocs_slice *slice)
{
	const struct ocs_request request = { .flags = OCS_FORCE,
					     .name = slice->name,
					     .owner = cluster->owner.text,
					     .id = slice->id };
	struct ocs_transaction transaction;
	int err = 0;

	if (!cluster->dry_run)
		err = ocs_slice_delete(cluster->client, &request, &transaction, &cluster->error);
	if (err)
		ocs_error_prefix(&cluster->error, "cannot delete %s", slice->name);
	else
		say("%s %s", cluster->dry_run ? "would delete" : "deleted", slice->name);
	return err;
}

int delete_slices_of(struct cluster *cluster, uint32_t id)
{
	int err = take_pods(cluster, OCS_PART_SLICES);

	for (size_t i = 0; i < cluster->n_pods; i++) {
		const struct ocs_snapshot *pod = cluster->pods[i];
		uint32_t its_id, run;

		for (size_t j = 0; j < pod->n_slices; j++)
			if (is_of_job(cluster, &pod->slices[j], &its_id, &run) && its_id == id)
				err = delete_slice(cluster, &pod->slices[j]) ?: err;
	}
	return err;
}

int write_note(const struct job *job, const char *note, struct ocs_error *error)
{
	char *setting;
	int err;

	if (asprintf(&setting, "AdminComment=%s", note) < 0)
		return ocs_no_memory(error);
	err = RUN(NULL, error, "scontrol", "update", ocs_text("JobId=%s", job->address).text,
		  setting);
	free(setting);
	return err;
}

void explain(const struct job *job, const char *verdict, const char *why)
{
	struct ocs_error note, error;

	ocs_error_set(&note, TAG "%s: %s", verdict, why);
	flatten(note.message);
	say("job %s: %s", job->address, note.message + strlen(TAG));
	if (write_note(job, note.message, &error) ||
	    (!job->batch &&
	     RUN(NULL, &error, "scontrol", "notify", ocs_text("%u", job->id).text, note.message)))
		say("job %s: %s", job->address, error.message);
}
