// SPDX-License-Identifier: GPL-2.0-only
/* Keeping slices and jobs in step, whatever became of a prolog or an epilog. */
#include "slurm.h"

/* A state that is not known here keeps its slice. */
static bool has_ended(const struct job *job, uint32_t run)
{
	static const char *const over[] = { "PD", "CG", "RQ", "RH", "RF", "SE" };

	for (size_t i = 0; job && i < ARRAY_SIZE(over); i++)
		if (!strcmp(job->state, over[i]))
			return true;
	return !job || job->run != run;
}

static bool spans(const struct ocs_snapshot *pod, const struct ocs_slice *slice,
		  const struct hostlist *nodes)
{
	uint32_t per_cube = ocs_hosts_a_cube(&pod->pod);

	if (slice->n_chips != nodes->count * ocs_volume(pod->pod.host_size))
		return false;
	for (uint32_t i = 0; i < slice->n_members; i++)
		for (uint32_t host = 0; host < per_cube; host++)
			if (!has_host(nodes, ocs_host_text(pod, slice->members[i].cube, host).text))
				return false;
	return true;
}

/* Slurm cannot move a job to other nodes, so it starts again, as after the failure of a node. */
static int stop(struct cluster *cluster, const struct job *job, const char *why)
{
	if (cluster->dry_run) {
		say("would %s job %s: %s", job->requeue ? "requeue" : "cancel", job->address, why);
		return 0;
	}
	explain(job, job->requeue ? "requeued" : "cancelled", why);
	if (job->requeue)
		return RUN(NULL, &cluster->error, "scontrol", "requeue", job->address);
	return RUN(NULL, &cluster->error, "scancel", job->address);
}

static int check_running(struct cluster *cluster, const struct job *job,
			 const struct ocs_snapshot *pod, const struct ocs_slice *slice)
{
	struct hostlist nodes;
	int err;

	if (slice->state == OCS_SLICE_STATE_FAILED)
		return stop(cluster, job, ocs_text("slice %.40s has failed", slice->name).text);
	err = parse_hostlist(job->nodes, &nodes, &cluster->error);
	if (!err && !spans(pod, slice, &nodes))
		err = stop(cluster, job,
			   ocs_text("slice %.40s no longer spans the job's nodes", slice->name)
				   .text);
	free(nodes.names);
	return err;
}

static int sync_pod(struct cluster *cluster, const struct ocs_snapshot *pod, const struct job *jobs,
		    size_t n_jobs)
{
	int err = 0;

	for (size_t i = 0; i < pod->n_slices; i++) {
		const struct ocs_slice *slice = &pod->slices[i];
		const struct job *job;
		uint32_t id, run;

		if (!is_of_job(cluster, slice, &id, &run))
			continue;
		job = find_job(jobs, n_jobs, id);
		if (has_ended(job, run))
			err = delete_slice(cluster, slice) ?: err;
		else if (!strcmp(job->state, "R") && !slice->transaction)
			err = check_running(cluster, job, pod, slice) ?: err;
	}
	return err;
}

/* Slices are read first. A job starts before its slice, so if it is missing later, it has ended. */
int sync_jobs(struct cluster *cluster)
{
	struct job *jobs = NULL;
	size_t n_jobs = 0, n_slices = 0;
	char *text;
	int err;

	err = take_pods(cluster, OCS_PART_HOSTS | OCS_PART_MEMBERS);
	for (size_t i = 0; i < cluster->n_pods; i++)
		n_slices += cluster->pods[i]->n_slices;
	if (!n_slices)
		return err;

	err = RUN(&text, &cluster->error, "squeue", "--local", "--all", "--noheader", "--Format",
		  JOB_FORMAT);
	err = err ?: parse_jobs(text, &jobs, &n_jobs, &cluster->error);
	if (!err)
		for (size_t i = 0; i < cluster->n_pods; i++)
			err = sync_pod(cluster, cluster->pods[i], jobs, n_jobs) ?: err;
	free(jobs);
	free(text);
	return err;
}
