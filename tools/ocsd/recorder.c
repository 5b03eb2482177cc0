// SPDX-License-Identifier: GPL-2.0-only
/*
 * One term as the kernel's recorder: take the post, restore if the module is new, start the
 * switches, save what the kernel then has, and from there on save each change.
 */
#include <stdio.h>
#include <sys/time.h>

#include "state.h"

#define RETRY_MS 250
#define USAGE_MS 1000
#define DOUBTS_SOON_MS 200
#define DOUBTS_AGAIN_MS 10000

/**
 * struct recorder - the daemon's state for one load of the module
 * @base: the loop
 * @store: the file, and the two clients
 * @hooks: the operator's hook
 * @switches: NULL until the kernel has the saved state
 * @records: the kernel's signal that a change waits
 * @more: the next look for one
 * @retry: the next try at a step of the start
 * @doubts: the next look at the circuits in doubt
 * @usage: the next sample of the usage
 * @step: the step that @retry tries
 * @serial: the answer to the last question for a serial number
 * @complaint: the last one, so that a retry does not log it again
 * @ready: changes are being saved
 * @failed: see recorder_has_failed()
 */
struct recorder {
	struct event_base *base;
	struct store *store;
	struct hooks *hooks;
	struct switches *switches;
	struct event *records;
	struct event *more;
	struct event *retry;
	struct event *doubts;
	struct event *usage;
	void (*step)(struct recorder *recorder);
	char serial[MAX_WORD + 1];
	struct ocs_error complaint;
	bool ready;
	bool failed;
};

static void after(struct event *timer, uint64_t ms)
{
	const struct timeval delay = timeval_of(ms);

	evtimer_add(timer, &delay);
}

static void soon(struct event *timer, uint64_t ms)
{
	struct timeval due, limit, delay = timeval_of(ms);

	gettimeofday(&limit, NULL);
	timeradd(&limit, &delay, &limit);
	if (!evtimer_pending(timer, &due) || timercmp(&due, &limit, >))
		after(timer, ms);
}

static void try_later(struct recorder *recorder, void (*step)(struct recorder *recorder),
		      const char *doing, const struct ocs_error *error)
{
	if (strcmp(error->message, recorder->complaint.message))
		log_warning("cannot %s: %s; trying again", doing, error->message);
	recorder->complaint = *error;
	recorder->step = step;
	after(recorder->retry, RETRY_MS);
}

static void on_retry(evutil_socket_t fd, short what, void *data)
{
	struct recorder *recorder = data;

	recorder->step(recorder);
}

static void give_up(struct recorder *recorder, const struct ocs_error *error)
{
	log_error("%s", error->message);
	recorder->failed = true;
	event_base_loopexit(recorder->base, NULL);
}

/* The kernel takes only printable text for a reason. */
static void make_reason(char *reason, const char *message)
{
	snprintf(reason, OCS_MAX_TEXT + 1, "%.*s", OCS_MAX_TEXT, message);
	for (; *reason; reason++)
		if (*reason < ' ' || *reason > '~')
			*reason = ' ';
}

static int serve_one(struct recorder *recorder, const struct ocs_record *record,
		     struct ocs_error *error)
{
	char reason[OCS_MAX_TEXT + 1];
	bool has_lease;
	int refused = save_record(recorder->store, record, &has_lease, error), err;

	if (refused) {
		log_error("refused a %s, which cannot be saved: %s",
			  ocs_change_name(record->change), error->message);
		make_reason(reason, error->message);
	}
	err = ocs_record_answer(recorder->store->recorder, record, refused ? reason : NULL, error);
	/* Nobody could renew a lease meanwhile. */
	if (refused)
		keeper_set_active(true);
	/* The circuits that it broke were in doubt until this answer. */
	if (record->stage == OCS_STAGE_OUTCOME && record->removed)
		soon(recorder->doubts, DOUBTS_SOON_MS);
	if (record->change == OCS_CHANGE_SWITCH_FENCE)
		save_fences(recorder->store);
	if (has_lease)
		keeper_wake(false);
	return err;
}

static void on_records(evutil_socket_t fd, short what, void *data)
{
	struct recorder *recorder = data;
	struct ocs_record record;
	struct ocs_error error;
	int err;

	err = ocs_record_next(recorder->store->recorder, &record, &error);
	if (err == -EAGAIN) {
		hooks_run(recorder->hooks);
	} else if (!err && !serve_one(recorder, &record, &error)) {
		/* One a turn of the loop, so that the switches are not kept waiting. */
		after(recorder->more, 0);
	} else {
		/* The file may now be ahead of the kernel. A new term brings it back in line. */
		recorder_stop(recorder);
		try_later(recorder, recorder_start, "answer the kernel", &error);
	}
}

static void on_doubts(evutil_socket_t fd, short what, void *data)
{
	struct recorder *recorder = data;

	if (save_doubts(recorder->store))
		after(recorder->doubts, DOUBTS_AGAIN_MS);
	on_records(-1, 0, recorder);
}

static void on_usage(evutil_socket_t fd, short what, void *data)
{
	usage_sample(((struct recorder *)data)->store);
}

static void become_ready(struct recorder *recorder)
{
	struct ocs_recorder post = { .state = OCS_RECORDER_STATE_READY };
	struct store *store = recorder->store;
	struct ocs_error error;

	if (save_everything(store, &error)) {
		/* An overrun may have hidden a reload, and then all starts again. */
		bool gone = ocs_recorder_get(store->client, &post, &(struct ocs_error){}) ||
			    post.load_id != store->load_id;

		try_later(recorder, gone ? recorder_start : become_ready, "save the state", &error);
		return;
	}
	if (ocs_recorder_set(store->recorder, &post, &error)) {
		try_later(recorder, recorder_start, "end the restoring", &error);
		return;
	}
	recorder->ready = true;
	*recorder->complaint.message = '\0';
	log_info("ready");
	keeper_set_active(true);
	after(recorder->doubts, DOUBTS_SOON_MS);
	after(recorder->usage, USAGE_MS);
}

/* Not from within the switches' own call, since a failure may have to stop them. */
static void settled(void *data)
{
	struct recorder *recorder = data;

	recorder->step = become_ready;
	after(recorder->retry, 0);
}

static const char *pinned_serial(void *data, const char *name)
{
	struct recorder *recorder = data;
	struct db *db = &recorder->store->db;
	sqlite3_stmt *query = db_query(db, "SELECT serial FROM serials WHERE switch = ?",
				       TEXT(name));
	struct ocs_error error;

	*recorder->serial = '\0';
	while (db_row(db, query))
		snprintf(recorder->serial, sizeof(recorder->serial), "%s", db_text(query, 0));
	/* A pin that cannot be read must match no unit. */
	if (db_status(db, &error))
		return "(unreadable)";
	return *recorder->serial ? recorder->serial : NULL;
}

static int pin_serial(void *data, const char *name, const char *serial)
{
	struct store *store = ((struct recorder *)data)->store;

	db_begin(&store->db);
	db_run(&store->db, "REPLACE INTO serials VALUES (?, ?)", TEXT(name), TEXT(serial));
	history_add_note(store, "serial-pin", "done", name, serial);
	return store_commit_or_warn(store, "a serial number");
}

static void drift(void *data, const char *name, const char *what)
{
	history_note(((struct recorder *)data)->store, "drift", "seen", name, what);
}

static int take_post(struct store *store, struct ocs_error *error)
{
	struct ocs_recorder post = { .state = OCS_RECORDER_STATE_RESTORING };
	struct db *db = &store->db;
	int err;

	snprintf(post.path, sizeof(post.path), "%s", store->path);
	post.last_slice_id = db_number(db, db_query(db, "SELECT last_slice_id FROM meta"));
	err = db_status(db, error) ?: ocs_open(&store->client, error);
	err = err ?: ocs_open(&store->recorder, error);
	err = err ?: ocs_recorder_set(store->recorder, &post, error);
	store->load_id = post.load_id;
	return err;
}

/* In the load of the module that the file last followed, the kernel knows best. */
static int restore_if_new(struct store *store, struct ocs_error *error)
{
	struct db *db = &store->db;

	if (db_number(db, db_query(db, "SELECT load_id IS ? FROM meta", NUMBER(store->load_id))))
		return 0;
	return restore(store, error);
}

void recorder_start(struct recorder *recorder)
{
	const struct switch_hooks hooks = { recorder, pinned_serial, pin_serial, drift, settled };
	struct store *store = recorder->store;
	struct ocs_error error;
	int err;

	recorder_stop(recorder);
	err = take_post(store, &error);
	if (err == -EBUSY || err == -EPERM) {
		ocs_error_prefix(&error, "cannot become the recorder");
		give_up(recorder, &error);
		return;
	}
	if (err) {
		try_later(recorder, recorder_start, "become the recorder", &error);
		return;
	}
	if (restore_if_new(store, &error)) {
		ocs_error_prefix(&error, "cannot restore %s", store->path);
		give_up(recorder, &error);
		return;
	}
	event_assign(recorder->records, recorder->base, ocs_recorder_fd(store->recorder),
		     EV_READ | EV_PERSIST, on_records, recorder);
	recorder->switches = switches_start(recorder->base, store->config, &hooks);
	if (!recorder->switches || event_add(recorder->records, NULL))
		give_up(recorder, &(struct ocs_error){ .message = "out of memory" });
}

/* The recorder goes first, so that the kernel knows why the switches then fall silent. */
void recorder_stop(struct recorder *recorder)
{
	struct store *store = recorder->store;

	keeper_set_active(false);
	recorder->ready = false;
	event_del(recorder->records);
	event_del(recorder->more);
	event_del(recorder->retry);
	event_del(recorder->doubts);
	event_del(recorder->usage);
	ocs_close(store->recorder);
	ocs_close(store->client);
	store->recorder = NULL;
	store->client = NULL;
	switches_stop(recorder->switches);
	recorder->switches = NULL;
}

static void notice_transaction(struct recorder *recorder, const struct ocs_transaction *ended)
{
	if (ended->change == OCS_CHANGE_SWITCH_READ)
		return;
	if (ended->outcome != OCS_OUTCOME_DONE || ended->faults.count) {
		history_end(recorder->store, ended);
		soon(recorder->doubts, DOUBTS_SOON_MS);
	}
	keeper_wake(ended->slice_state != OCS_SLICE_STATE_FAILED);
}

void recorder_notice(struct recorder *recorder, const struct ocs_event *event)
{
	struct store *store = recorder->store;

	/* Until then, becoming ready takes in all that has happened. */
	if (!recorder->ready)
		return;
	/* However many changes come, a sample a second is enough. */
	soon(recorder->usage, USAGE_MS);
	if (event->kind == OCS_EVENT_TRANSACTION) {
		notice_transaction(recorder, &event->transaction);
	} else if (event->kind == OCS_EVENT_SWITCH) {
		if (event->sw.state == OCS_SWITCH_STATE_UP)
			save_fences(store);
		keeper_wake(true);
	} else if (event->kind == OCS_EVENT_POD && event->pod.firmware) {
		save_provided_pod(store, event->pod.name);
	} else if (event->kind == OCS_EVENT_OVERRUN) {
		db_begin(&store->db);
		history_catch_up(store);
		store_commit_or_warn(store, "the history");
		save_fences(store);
		/* This also finds a reload that the overrun hid. */
		after(recorder->doubts, 0);
		keeper_wake(false);
	} else if (event->kind == OCS_EVENT_MARK) {
		keeper_wake(event->mark.health != OCS_HEALTH_FAILED);
	} else {
		keeper_wake(true);
	}
}

void recorder_finish(struct recorder *recorder)
{
	/* So that a copy of the file names no circuit that is gone. */
	if (recorder->ready)
		save_doubts(recorder->store);
	recorder_stop(recorder);
}

bool recorder_has_failed(const struct recorder *recorder)
{
	return recorder->failed;
}

struct recorder *recorder_new(struct event_base *base, struct store *store)
{
	struct recorder *recorder = calloc(1, sizeof(*recorder));

	if (!recorder)
		return NULL;
	recorder->base = base;
	recorder->store = store;
	recorder->hooks = hooks_new(base, store);
	recorder->records = evtimer_new(base, on_records, recorder);
	recorder->more = evtimer_new(base, on_records, recorder);
	recorder->retry = evtimer_new(base, on_retry, recorder);
	recorder->doubts = evtimer_new(base, on_doubts, recorder);
	recorder->usage = evtimer_new(base, on_usage, recorder);
	if (recorder->usage && recorder->hooks && recorder->records && recorder->more &&
	    recorder->retry && recorder->doubts)
		return recorder;
	recorder_free(recorder);
	return NULL;
}

/* Stop it first, if it was started. */
void recorder_free(struct recorder *recorder)
{
	struct event *events[] = { recorder->records, recorder->more, recorder->retry,
				   recorder->doubts, recorder->usage };

	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		if (events[i])
			event_free(events[i]);
	hooks_free(recorder->hooks);
	free(recorder);
}
