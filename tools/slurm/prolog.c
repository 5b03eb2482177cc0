// SPDX-License-Identifier: GPL-2.0-only
/* PrologSlurmctld: a verified slice on the nodes of a job, or else no job. */
#include <unistd.h>

#include "slurm.h"

#define MAX_TRIES 3
#define TRY_NOTE TAG "try "
/* Slurm's accounting keeps the note in a column of this size. */
#define MAX_NOTE 65535
#define OCSD_WAIT_SECONDS 300

/**
 * struct start - a job on its way to a slice
 * @cluster: the kernel
 * @job: the job
 * @wish: what it asks for
 * @nodes: what Slurm gave it
 * @pod: the name of the pod of those nodes
 * @cubes: their cubes, as for ocs_parse_chips_list()
 * @taken: some slice is on those cubes
 * @hopeless: it would fail on any nodes, at any time
 */
struct start {
	struct cluster *cluster;
	const struct job *job;
	struct wish wish;
	struct hostlist nodes;
	struct ocs_text pod;
	char cubes[OCS_MAX_CUBES * sizeof("c2047,")];
	bool taken;
	bool hopeless;
};

static const struct ocs_snapshot *find_pod(const struct start *start)
{
	for (size_t i = 0; i < start->cluster->n_pods; i++) {
		const struct ocs_snapshot *pod = start->cluster->pods[i];

		for (size_t j = 0; j < pod->n_hosts; j++)
			if (has_host(&start->nodes, pod->hosts[j].name))
				return pod;
	}
	return NULL;
}

static int check_size(const struct start *start, const struct ocs_pod *pod, struct ocs_error *error)
{
	struct ocs_text shape = ocs_shape_text(start->wish.shape);
	struct ocs_fitting fitting;
	size_t needed;

	if (ocs_shape_fit(pod, start->wish.shape, start->wish.twisted, &fitting, error))
		return -EINVAL;
	if (fitting.topology == OCS_TOPOLOGY_MESH)
		return ocs_fail(error, -EINVAL, "jobs get whole cubes of %s, and %s is less",
				ocs_shape_text(pod->cube_size).text, shape.text);
	needed = (size_t)fitting.n_cubes * ocs_hosts_a_cube(pod);
	if (needed != start->nodes.count)
		return ocs_fail(error, -EINVAL,
				"%s takes --nodes=%zu in pod %s, and the job has %zu", shape.text,
				needed, pod->name, start->nodes.count);
	return 0;
}

static int find_cubes(struct start *start, const struct ocs_snapshot *pod, struct ocs_error *error)
{
	uint32_t per_cube = ocs_hosts_a_cube(&pod->pod);
	char *end = start->cubes;
	size_t found = 0;

	for (uint32_t cube = 0; cube < pod->n_cubes; cube++) {
		uint32_t count = 0;

		for (uint32_t host = 0; host < per_cube; host++)
			count += has_host(&start->nodes, ocs_host_text(pod, cube, host).text);
		if (!count)
			continue;
		if (count < per_cube)
			return ocs_fail(error, -EAGAIN,
					"the job has only %u of the %u hosts of c%u in pod %s",
					count, per_cube, cube, pod->pod.name);
		end = stpcpy(end, ocs_text("c%u,", cube).text);
		start->taken |= pod->cubes[cube].used;
		found += count;
	}
	if (found < start->nodes.count)
		return ocs_fail(error, -EAGAIN, "only %zu of the job's %zu nodes are in pod %s",
				found, start->nodes.count, pod->pod.name);
	return 0;
}

static int plan(struct start *start)
{
	const struct ocs_snapshot *pod = find_pod(start);
	struct ocs_error *error = &start->cluster->error;

	/* With no pod at all, ocsd has yet to restore them. */
	if (!pod) {
		start->hopeless = start->cluster->n_pods;
		return ocs_fail(error, -ENODEV, "no pod has the job's nodes, %.80s",
				start->job->nodes);
	}
	start->pod = ocs_text("%s", pod->pod.name);
	start->hopeless = check_size(start, &pod->pod, error);
	return start->hopeless ? -EINVAL : find_cubes(start, pod, error);
}

/* Or else the next job would get the same cubes, and fail in the same way. */
static void set_aside(const struct start *start, const struct ocs_finding *finding)
{
	struct ocs_client *client = start->cluster->client;

	for (size_t i = 0; i < finding->n_ports; i++) {
		struct ocs_mark mark = { .health = OCS_HEALTH_DRAINED };
		const struct ocs_port_name *name = &finding->ports[i];
		struct ocs_snapshot *snapshot = NULL;
		struct ocs_error error;
		int err = ocs_port_get(client, name, &snapshot, &error);

		if (!err && snapshot->ports->pod) {
			ocs_copy_name(mark.pod, snapshot->ports->pod);
			mark.what.cube = snapshot->ports->end.cube;
			mark.what.chips = BIT64(snapshot->ports->end.chip);
			snprintf(mark.reason, sizeof(mark.reason), "%.20s at %.72s", finding->kind,
				 ocs_port_text(name->sw, name->side, name->number).text);
			err = ocs_mark_set(client, &mark, 0, &error);
		}
		if (err)
			say("cannot set a miswired chip aside: %s", error.message);
		ocs_snapshot_free(snapshot);
	}
}

static int verify(const struct start *start, const char *name)
{
	struct cluster *cluster = start->cluster;
	struct ocs_verdict verdict;
	int err = ocs_slice_verify(cluster->client, NULL, name, 0, &verdict, &cluster->error);

	if (!err && verdict.n_findings)
		err = ocs_fail(&cluster->error, -EIO, "the slice has %zu fault%s: %s",
			       verdict.n_findings, ocs_plural(verdict.n_findings),
			       verdict.findings->message);
	for (size_t i = 0; i < verdict.n_findings; i++)
		if (verdict.findings[i].miswired)
			set_aside(start, &verdict.findings[i]);
	ocs_verdict_release(&verdict);
	return err;
}

/* Compute nodes cannot ask the kernel, so ocs-slurm-task reads the variables from the note. */
static int publish(struct start *start, const struct ocs_snapshot *snapshot)
{
	const char *type = *start->wish.type.text ? start->wish.type.text : NULL;
	struct ocs_error *error = &start->cluster->error;
	char note[MAX_NOTE + 1] = TAG;
	size_t used = strlen(note);
	struct ocs_env env;
	int err = ocs_slice_env(snapshot, snapshot->slices, NULL, type, &env, error);

	for (size_t i = 0; i < env.count && !err; i++) {
		used += snprintf(note + used, sizeof(note) - used, "%s%s=%s", i ? " " : "",
				 env.variables[i].name, env.variables[i].value);
		if (used > MAX_NOTE)
			err = ocs_fail(error, -E2BIG,
				       "the names of the job's nodes pass the %d bytes of an AdminComment",
				       MAX_NOTE);
	}
	ocs_env_release(&env);
	start->hopeless = err == -E2BIG;
	return err ?: write_note(start->job, note, error);
}

static int build(struct start *start)
{
	struct ocs_text name = slice_name(start->job->id, start->job->run);
	struct cluster *cluster = start->cluster;
	struct ocs_request request = { .pod = start->pod.text,
				       .name = name.text,
				       .owner = cluster->owner.text,
				       .twisted = start->wish.twisted,
				       .on = start->cubes };
	struct ocs_result result = {};
	int err;

	memcpy(request.shape, start->wish.shape, sizeof(request.shape));
	/* While ocsd is away no job can start, so this one waits, and its count of tries ends. */
	for (int waited = 0;; waited++) {
		/* Slurm hands out the nodes of a job without waiting for its epilog. */
		err = start->taken ? sync_jobs(cluster) : 0;
		if (err != -ENOTCONN)
			err = ocs_slice_create(cluster->client, &request, &result, &cluster->error);
		if (err != -ENOTCONN || waited == OCSD_WAIT_SECONDS)
			break;
		if (!waited)
			explain(start->job, "waiting", cluster->error.message);
		ocs_result_release(&result);
		sleep(1);
	}
	if (err && result.n_set_aside)
		ocs_error_set(&cluster->error, "c%u was set aside: %s", result.set_aside->what.cube,
			      result.set_aside->reason);
	err = err ?: verify(start, name.text);
	err = err ?: publish(start, result.snapshot);
	if (!err)
		say("job %s: %s is a verified %s in pod %s", start->job->address, name.text,
		    ocs_shape_text(request.shape).text, request.pod);
	ocs_result_release(&result);
	return err;
}

/* Slurm's own count of restarts includes preemptions and failed nodes. */
static uint32_t count_tries(const struct job *job)
{
	struct ocs_error error;
	uint32_t tries = 0;
	char *note;

	if (!RUN(&note, &error, "squeue", "--noheader", "--jobs", job->address,
		 "--Format=admin_comment:") &&
	    starts_with(note, TRY_NOTE)) {
		const char *number = note + strlen(TRY_NOTE);

		ocs_scan_number(&number, MAX_TRIES, &tries);
	}
	free(note);
	return tries;
}

/* When we then fail, Slurm requeues the job if it may, and else kills it. */
static void give_up(const struct start *start)
{
	struct cluster *cluster = start->cluster;
	const struct ocs_error why = cluster->error;
	const struct job *job = start->job;
	uint32_t tries;
	int err = 0;

	/* Ending the job kills this process, so that comes last. */
	if (!start->hopeless && (delete_slices_of(cluster, job->id) || sync_nodes(cluster, true)))
		say("%s", cluster->error.message);
	tries = job->requeue && !start->hopeless ? count_tries(job) + 1 : 0;
	if (!tries) {
		explain(job, start->hopeless ? "refused" : "failed", why.message);
		err = RUN(NULL, &cluster->error, "scancel", job->address);
	} else if (tries < MAX_TRIES) {
		explain(job, ocs_text("try %u of %d", tries, MAX_TRIES).text, why.message);
	} else {
		explain(job, ocs_text("held after %u tries", tries).text, why.message);
		err = RUN(NULL, &cluster->error, "scontrol", "requeuehold", job->address);
	}
	if (err)
		say("job %s: %s", job->address, cluster->error.message);
}

static int start_job(struct start *start, uint32_t id, int err)
{
	struct job *jobs = NULL;
	struct ocs_error error;
	size_t count = 0;
	char *text;

	ocs_error_set(&error, "squeue does not list it");
	if (!RUN(&text, &error, "squeue", "--noheader", "--jobs", ocs_text("%u", id).text,
		 "--Format", JOB_FORMAT) &&
	    !parse_jobs(text, &jobs, &count, &error))
		start->job = find_job(jobs, count, id);
	if (start->job) {
		err = err ?: plan(start) ?: build(start);
		if (err)
			give_up(start);
	} else {
		say("job %u: %s", id, error.message);
	}
	free(jobs);
	free(text);
	return err || !start->job ? EXIT_FAILURE : EXIT_SUCCESS;
}

int prolog(struct cluster *cluster, uint32_t id)
{
	struct start start = { .cluster = cluster };
	struct ocs_error unfit;
	int wished = parse_wish(getenv("SLURM_JOB_COMMENT") ?: "", &start.wish, &unfit);
	int err, status = EXIT_SUCCESS;

	err = parse_hostlist(getenv("SLURM_JOB_NODELIST") ?: "", &start.nodes, &cluster->error);
	err = err ?: take_pods(cluster, OCS_PART_CUBES | OCS_PART_HOSTS);
	/* A job with no shape may run outside the pods. Only root may split a cube with one. */
	if (wished != -ENOENT || (find_pod(&start) && strcmp(getenv("SLURM_JOB_UID") ?: "", "0"))) {
		if (wished)
			cluster->error = unfit;
		start.hopeless = wished;
		status = start_job(&start, id, wished ?: err);
	}
	free(start.nodes.names);
	return status;
}
