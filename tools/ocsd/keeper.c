// SPDX-License-Identifier: GPL-2.0-only
/* Healing slices and ending their leases, as any client might. */
#include <pthread.h>
#include <sys/prctl.h>

#include "state.h"
#include "unit.h"

/* Work that was refused is tried again on each event, and after this long without one. */
#define RETRY_MS 60000

struct pause {
	uint32_t slice_id;
	uint64_t until;
};

/**
 * struct keeper - what the thread is told, under @lock, and what it keeps to itself
 * @lock: guards the fields up to @waiting
 * @changed: signals @woken
 * @woken: there is something new to look at
 * @active_since: when changes became possible; 0 while they are not
 * @waiting: work was refused, or a round is under way
 * @grace_ms: what a lease gets after an outage
 * @heal_limit: the length of @heals
 * @heals: when each of the last swaps began, by the monotonic clock; a ring
 * @oldest: the next of them to give way
 * @pauses: the slices whose last change was undone, which its own event must not repeat
 * @n_pauses: the length of @pauses
 * @complaint: the last one, so that it is not logged again
 */
struct keeper {
	pthread_mutex_t lock;
	pthread_cond_t changed;
	bool woken;
	uint64_t active_since;
	bool waiting;
	uint64_t grace_ms;
	uint32_t heal_limit;
	uint64_t *heals;
	uint32_t oldest;
	struct pause *pauses;
	size_t n_pauses;
	struct ocs_error complaint;
};

static struct keeper keeper = { .lock = PTHREAD_MUTEX_INITIALIZER,
				.changed = PTHREAD_COND_INITIALIZER };

/* Never below an hour, so that 0 is more than an hour ago. */
static uint64_t steady_ms(void)
{
	return HOUR_MS + unit_now();
}

static void count_heal(void)
{
	keeper.heals[keeper.oldest] = steady_ms();
	keeper.oldest = (keeper.oldest + 1) % keeper.heal_limit;
}

static void pause_slice(const struct ocs_slice *slice)
{
	struct pause *pause = OCS_PUSH(keeper.pauses, keeper.n_pauses);

	if (pause)
		*pause = (struct pause){ slice->id, steady_ms() + RETRY_MS };
}

static bool is_paused(const struct ocs_slice *slice)
{
	for (size_t i = keeper.n_pauses; i-- > 0;) {
		if (keeper.pauses[i].until <= steady_ms())
			keeper.pauses[i] = keeper.pauses[--keeper.n_pauses];
		else if (keeper.pauses[i].slice_id == slice->id)
			return true;
	}
	return false;
}

static uint64_t active_since(void)
{
	uint64_t since;

	pthread_mutex_lock(&keeper.lock);
	since = keeper.active_since;
	pthread_mutex_unlock(&keeper.lock);
	return since;
}

/* Returns how long to wait. */
static uint64_t complain(const char *what, const struct ocs_slice *slice, struct ocs_error *error)
{
	*strchrnul(error->message, '\n') = '\0';
	ocs_error_prefix(error, "cannot %s %s", what, slice->name);
	if (strcmp(error->message, keeper.complaint.message))
		log_warning("%s", error->message);
	keeper.complaint = *error;
	return RETRY_MS;
}

/* Returns how long until it needs another look; UINT64_MAX for never. */
static uint64_t swap_failed(struct ocs_client *client, const struct ocs_slice *slice)
{
	/* With no member named and no leave to degrade, a swap acts on failed chips alone. */
	struct ocs_request request = { .flags = OCS_DRY_RUN, .name = slice->name, .id = slice->id };
	struct ocs_result result;
	struct ocs_error error;
	bool needed;
	int err;

	prctl(PR_SET_NAME, HEALER);
	err = ocs_slice_swap(client, &request, &result, &error);
	needed = result.n_moves;
	ocs_result_release(&result);
	if (err)
		return complain("heal", slice, &error);
	if (!needed)
		return UINT64_MAX;
	if (!keeper.heal_limit || steady_ms() - keeper.heals[keeper.oldest] < HOUR_MS) {
		ocs_error_set(&error, "heal-limit allows %u swaps an hour", keeper.heal_limit);
		return complain("heal", slice, &error);
	}

	request.flags = 0;
	err = ocs_slice_swap(client, &request, &result, &error);
	ocs_result_release(&result);
	if (err != -ECANCELED)
		count_heal();
	if (err) {
		pause_slice(slice);
		return complain("heal", slice, &error);
	}
	log_info("healed %s", slice->name);
	return UINT64_MAX;
}

/* Likewise. Nobody could renew during an outage, so the grace runs from its end. */
static uint64_t expire(struct ocs_client *client, const struct ocs_slice *slice)
{
	uint64_t since = active_since(), now = ocs_now(), up = steady_ms() - since, left = 0;
	struct ocs_error error;
	int err;

	if (!since)
		return UINT64_MAX;
	if (slice->expires > now)
		left = slice->expires - now;
	/* A lease that began since then has had its whole length. */
	if (up < keeper.grace_ms && slice->expires - slice->ttl * UINT64_C(1000) + up < now)
		left = MAX(left, keeper.grace_ms - up);
	if (left)
		return left;

	prctl(PR_SET_NAME, EXPIRER);
	err = ocs_slice_expire(client, slice, &error);
	if (err && err != -ESTALE && err != -ENOENT) {
		pause_slice(slice);
		return complain("end the lease of", slice, &error);
	}
	if (!err)
		log_info("deleted %s, whose lease had ended", slice->name);
	return UINT64_MAX;
}

static uint64_t make_round(bool *refused)
{
	const struct ocs_query query = { .parts = OCS_PART_SLICES };
	uint64_t wait = UINT64_MAX, later;
	struct ocs_snapshot *all = NULL;
	struct ocs_client *client;
	struct ocs_error error;

	*refused = ocs_open(&client, &error) || ocs_snapshot_take(client, &query, &all, &error);
	for (size_t i = 0; all && i < all->n_slices; i++) {
		const struct ocs_slice *slice = &all->slices[i];

		if (is_paused(slice)) {
			*refused = true;
			continue;
		}
		if (slice->ttl) {
			later = expire(client, slice);
			wait = MIN(wait, later);
		}
		/* A slice that is being changed does not show whether it has failed. */
		*refused |= slice->heal && slice->transaction;
		if (slice->heal && slice->state == OCS_SLICE_STATE_FAILED && !slice->unbuilt)
			*refused |= swap_failed(client, slice) != UINT64_MAX;
	}
	ocs_snapshot_free(all);
	ocs_close(client);
	return *refused ? MIN(wait, RETRY_MS) : wait;
}

static void sleep_for(uint64_t ms)
{
	uint64_t until = unit_now() + MIN(ms, HOUR_MS) + 1;
	const struct timespec deadline = { (time_t)(until / 1000), (long)(until % 1000) * 1000000 };

	while (!keeper.woken &&
	       !pthread_cond_clockwait(&keeper.changed, &keeper.lock, CLOCK_MONOTONIC, &deadline))
		;
	keeper.woken = false;
}

static void *run(void *unused)
{
	uint64_t wait = UINT64_MAX;

	pthread_mutex_lock(&keeper.lock);
	for (;;) {
		bool refused = false;
		uint64_t since;

		sleep_for(wait);
		since = keeper.active_since;
		keeper.waiting = true;
		pthread_mutex_unlock(&keeper.lock);
		wait = since ? make_round(&refused) : UINT64_MAX;
		pthread_mutex_lock(&keeper.lock);
		keeper.waiting = refused;
	}
	return NULL;
}

void keeper_wake(bool if_waiting)
{
	pthread_mutex_lock(&keeper.lock);
	if (!if_waiting || keeper.waiting) {
		keeper.woken = true;
		pthread_cond_signal(&keeper.changed);
	}
	pthread_mutex_unlock(&keeper.lock);
}

void keeper_set_active(bool active)
{
	pthread_mutex_lock(&keeper.lock);
	keeper.active_since = active ? steady_ms() : 0;
	pthread_mutex_unlock(&keeper.lock);
	keeper_wake(false);
}

/* It runs until the process ends: the kernel finishes or undoes whatever it had begun. */
int keeper_start(const struct config *config, uint32_t recent_heals)
{
	keeper.grace_ms = config->lease_grace_ms;
	keeper.heal_limit = config->heal_limit;
	keeper.heals = calloc(keeper.heal_limit + 1, sizeof(*keeper.heals));
	if (!keeper.heals)
		return -ENOMEM;
	/* A restart does not lift the limit. */
	for (uint32_t i = 0; i < MIN(recent_heals, keeper.heal_limit); i++)
		count_heal();

	return thread_start(run, NULL);
}
