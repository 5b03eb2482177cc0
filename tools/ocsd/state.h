/* SPDX-License-Identifier: GPL-2.0-only */
/* The half of ocsd that keeps the state: saving, restoring, the history, hooks and upkeep. */
#ifndef OCSD_STATE_H
#define OCSD_STATE_H

#include "db.h"
#include "ocsd.h"

#define HOUR_MS 3600000

/* The names that the keeper's changes have in the history. */
#define HEALER "ocsd-heal"
#define EXPIRER "ocsd-lease"

/**
 * struct store - the state file, and the kernel that it follows
 * @db: the file
 * @path: its absolute path
 * @lock: keeps other daemons off it
 * @config: the configuration
 * @recorder: the client that is the recorder; NULL while the module is away
 * @client: for all else
 * @load_id: of the module
 */
struct store {
	struct db db;
	char *path;
	int lock;
	const struct config *config;
	struct ocs_client *recorder;
	struct ocs_client *client;
	uint64_t load_id;
};

/**
 * struct saving - one record on its way to the file
 * @store: the file
 * @record: the change
 * @slice: its slice as it will be, with no name if there is none to save
 * @before: the members that the file had for that slice
 * @n_before: the length of @before
 * @mark: the last mark of the change
 */
struct saving {
	struct store *store;
	const struct ocs_record *record;
	struct ocs_slice slice;
	struct ocs_member *before;
	size_t n_before;
	struct ocs_mark mark;
};

/* store.c. Close @store even after a failure. */
int store_open(struct store *store, const struct config *config, struct ocs_error *error);
void store_close(struct store *store);
/* Ends a db_begin() whose failure is worth only a line in the log. */
int store_commit_or_warn(struct store *store, const char *what);
/* A failure sticks to the file and gives NULL. */
struct ocs_snapshot *store_look(struct store *store, unsigned int parts, const char *pod);
/* For the caller to free(). */
struct ocs_member *store_members(struct store *store, uint32_t slice_id, size_t *count);

/* save.c: from the kernel to the file. Each is one commit. */
int save_record(struct store *store, const struct ocs_record *record, bool *has_lease,
		struct ocs_error *error);
int save_everything(struct store *store, struct ocs_error *error);
void save_fences(struct store *store);
void save_provided_pod(struct store *store, const char *name);
/* Forget the doubts that the kernel has settled. Returns true if some are left. */
bool save_doubts(struct store *store);

/* restore.c: from the file to the kernel */
int restore(struct store *store, struct ocs_error *error);

/* history.c. The first three are parts of a commit. */
void history_add(const struct saving *saving);
void history_add_note(struct store *store, const char *change, const char *outcome,
		      const char *detail, const char *cause);
/* Ask the kernel about the changes whose end may have been missed. */
void history_catch_up(struct store *store);
void history_end(struct store *store, const struct ocs_transaction *transaction);
/* history_add_note() as a commit of its own. */
void history_note(struct store *store, const char *change, const char *outcome, const char *detail,
		  const char *cause);
uint32_t history_recent_heals(struct store *store);

/* usage.c: one commit */
void usage_sample(struct store *store);

/* hook.c */
struct hooks *hooks_new(struct event_base *base, struct store *store);
void hooks_free(struct hooks *hooks);
/* A part of the commit of a change. */
void hooks_queue(const struct saving *saving);
void hooks_run(struct hooks *hooks);

/* keeper.c: heals and ends leases. Its changes wait for the loop, so it has a thread of its own. */
int keeper_start(const struct config *config, uint32_t recent_heals);
void keeper_set_active(bool active);
/* Have it look again; with @if_waiting, only if it has work that was refused. */
void keeper_wake(bool if_waiting);

/* recorder.c: all of the above, for one load of the module */
struct recorder *recorder_new(struct event_base *base, struct store *store);
void recorder_free(struct recorder *recorder);
void recorder_start(struct recorder *recorder);
void recorder_stop(struct recorder *recorder);
/* recorder_stop() for good, with the module still there. */
void recorder_finish(struct recorder *recorder);
void recorder_notice(struct recorder *recorder, const struct ocs_event *event);
/* It has ended the loop because it cannot go on. */
bool recorder_has_failed(const struct recorder *recorder);

#endif
