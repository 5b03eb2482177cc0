// SPDX-License-Identifier: GPL-2.0-only
/* The sync: once, or at each event of the kernel and by the clock. */
#include <poll.h>
#include <time.h>
#include <unistd.h>

#include "slurm.h"

/* Events come in bursts, which then share a sync. */
#define GATHER_MS 200

/* The value of @key in the output of "scontrol show config". */
static struct ocs_text setting(const char *config, const char *key)
{
	const char *at = strstr(config, ocs_text("\n%s ", key).text);

	if (!at)
		return ocs_text("%s", "");
	at += 1 + strlen(key);
	at += strspn(at, " =");
	return ocs_text("%.*s", (int)strcspn(at, "\n"), at);
}

/* Slurm may hide jobs from any other user, who would then take them for ended. */
static int identify(struct cluster *cluster)
{
	char *config;
	int err = RUN(&config, &cluster->error, "scontrol", "show", "config");

	if (!err && getuid() &&
	    !strstr(setting(config, "SlurmUser").text, ocs_text("(%u)", getuid()).text))
		err = ocs_fail(&cluster->error, -EPERM, "run this as root or as SlurmUser, %s",
			       setting(config, "SlurmUser").text);
	err = err ?: set_owner(cluster, setting(config, "ClusterName").text);
	free(config);
	return err;
}

int sync_all(struct cluster *cluster)
{
	int err = *cluster->owner.text ? 0 : identify(cluster);
	struct ocs_error first;

	if (err)
		return err;
	/* Nodes first, so that a job that is requeued cannot come back to a failed chip. */
	err = sync_nodes(cluster, false);
	first = cluster->error;
	if (!err)
		return sync_jobs(cluster);
	sync_jobs(cluster);
	cluster->error = first;
	return err;
}

static bool matters(const struct ocs_event *event)
{
	const struct ocs_transaction *transaction = &event->transaction;

	if (event->kind != OCS_EVENT_TRANSACTION)
		return true;
	/* Jobs come and go all day, and their prologs and epilogs see to them. */
	if (transaction->change == OCS_CHANGE_SLICE_CREATE ||
	    transaction->change == OCS_CHANGE_SLICE_DELETE)
		return !starts_with(transaction->slice, SLICE_PREFIX) || transaction->faults.count;
	return transaction->change != OCS_CHANGE_SWITCH_READ;
}

static int64_t clock_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * INT64_C(1000) + now.tv_nsec / 1000000;
}

static int await(struct ocs_monitor *monitor, uint64_t interval_ms, struct ocs_error *error)
{
	struct pollfd fd = { .fd = ocs_monitor_fd(monitor), .events = POLLIN };
	int64_t left, due = clock_ms() + (int64_t)interval_ms;

	while ((left = due - clock_ms()) > 0) {
		struct ocs_event event;
		int err;

		if (poll(&fd, 1, (int)MIN(left, INT_MAX)) <= 0)
			continue;
		err = ocs_monitor_next(monitor, &event, error);
		if (err && err != -EAGAIN && err != -EINTR)
			return err;
		if (!err && matters(&event))
			due = MIN(due, clock_ms() + GATHER_MS);
	}
	return 0;
}

int watch(struct cluster *cluster, uint64_t interval_ms)
{
	struct ocs_monitor *monitor;
	int err = ocs_monitor_open(&monitor, &cluster->error);

	if (err)
		return err;
	while (!err) {
		if (sync_all(cluster))
			say("%s", cluster->error.message);
		/* A client does not outlive a reload of the module. */
		close_cluster(cluster);
		err = await(monitor, interval_ms, &cluster->error);
	}
	ocs_monitor_close(monitor);
	return err;
}
