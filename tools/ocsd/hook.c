// SPDX-License-Identifier: GPL-2.0-only
/*
 * The operator's hook. A call is saved with its change and forgotten once it has ended, so a crash
 * may repeat a call but never loses one. Calls run one at a time, in the order of their changes.
 */
#include <json.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "state.h"

/**
 * struct hooks - the call that is running
 * @store: has the queue
 * @child_ended: SIGCHLD
 * @overdue: its deadline
 * @pid: its process and group, or 0 for none
 * @id: its row, or that of the last call
 * @name: its event and slice, for messages
 * @killed: it ran out of time
 */
struct hooks {
	struct store *store;
	struct event *child_ended;
	struct event *overdue;
	pid_t pid;
	int64_t id;
	struct ocs_text name;
	bool killed;
};

struct members {
	const struct ocs_member *list;
	size_t count;
};

/* The hosts that have a chip in @these and none in @but, in the order of the members. */
static struct json_object *hosts_of(const struct ocs_snapshot *pod, struct members these,
				    struct members but)
{
	struct json_object *hosts = json_object_new_array();
	uint64_t excepted[OCS_MAX_CUBES] = {};

	for (size_t i = 0; i < but.count; i++)
		excepted[but.list[i].cube % OCS_MAX_CUBES] = but.list[i].chips;
	for (const struct ocs_member *m = these.list; hosts && m < these.list + these.count; m++) {
		for (uint32_t host = 0; host < ocs_hosts_a_cube(&pod->pod); host++) {
			uint64_t chips = ocs_host_chips(&pod->pod, host);
			struct ocs_text name = ocs_host_text(pod, m->cube, host);

			if (chips & m->chips && !(chips & excepted[m->cube % OCS_MAX_CUBES]))
				json_object_array_add(hosts, json_object_new_string(name.text));
		}
	}
	return hosts;
}

static struct json_object *input_of(const struct ocs_record *record, const char *event,
				    const struct ocs_snapshot *pod, struct members before,
				    struct members after)
{
	struct json_object *input = json_object_new_object();

	if (!input)
		return NULL;
	json_object_object_add(input, "event", json_object_new_string(event));
	json_object_object_add(input, "slice", json_object_new_string(record->slice));
	json_object_object_add(input, "id", json_object_new_int64(record->slice_id));
	json_object_object_add(input, "pod", json_object_new_string(record->pod));
	json_object_object_add(input, "owner",
			       *record->owner ? json_object_new_string(record->owner) : NULL);
	json_object_object_add(input, "old_hosts", hosts_of(pod, before, after));
	json_object_object_add(input, "new_hosts", hosts_of(pod, after, before));
	json_object_object_add(input, "hosts", hosts_of(pod, after, (struct members){}));
	return input;
}

/* A slice that is not saved, such as a test slice, has no hook either. */
static const char *event_of(const struct saving *saving)
{
	switch (saving->record->change) {
	case OCS_CHANGE_SLICE_CREATE:
		return saving->slice.id ? "create" : NULL;
	case OCS_CHANGE_SLICE_SWAP:
	case OCS_CHANGE_SLICE_SET:
		return saving->slice.id ? "swap" : NULL;
	case OCS_CHANGE_SLICE_DELETE:
		return saving->n_before ? "delete" : NULL;
	default:
		return NULL;
	}
}

void hooks_queue(const struct saving *saving)
{
	const struct members before = { saving->before, saving->n_before };
	const struct ocs_record *record = saving->record;
	struct store *store = saving->store;
	const char *event = event_of(saving), *text;
	struct json_object *input;
	struct ocs_snapshot *pod;
	struct ocs_member *after;
	struct ocs_error error;
	size_t count;

	pod = event && store->config->hook ? store_look(store, OCS_PART_HOSTS, record->pod) : NULL;
	if (!pod)
		return;
	after = store_members(store, record->slice_id, &count);
	input = input_of(record, event, pod, before, (struct members){ after, count });
	text = json_object_to_json_string_ext(input, JSON_C_TO_STRING_NOSLASHESCAPE);
	if (!input || !text)
		db_fail(&store->db, ocs_no_memory(&error), &error);
	db_run(&store->db, "INSERT INTO hooks VALUES (NULL, ?, ?, ?, ?, ?)", NUMBER(store->load_id),
	       NUMBER(record->transaction), TEXT(event), TEXT(record->slice), TEXT(text));
	json_object_put(input);
	free(after);
	ocs_snapshot_free(pod);
}

/* Returns 0 or a positive errno. */
static int spawn(pid_t *pid, char **argv, int input)
{
	posix_spawn_file_actions_t files;
	posix_spawnattr_t attributes;
	sigset_t all;
	int err;

	sigfillset(&all);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigdefault(&attributes, &all);
	posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
	posix_spawn_file_actions_init(&files);
	err = posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
	err = err ?: posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
	err = err ?: posix_spawn(pid, *argv, &files, &attributes, argv, environ);
	posix_spawn_file_actions_destroy(&files);
	posix_spawnattr_destroy(&attributes);
	return err;
}

/* The input is a file in memory, so a hook that does not read it holds nothing up. */
static int start(struct hooks *hooks, const char *event, const char *slice, const char *input)
{
	char **words = hooks->store->config->hook, **argv;
	int file = memfd_create("input", MFD_CLOEXEC), err;
	size_t count = 0;

	while (words[count])
		count++;
	argv = calloc(count + 3, sizeof(*argv));
	if (!argv || file < 0 || dprintf(file, "%s\n", input) < 0 || lseek(file, 0, SEEK_SET)) {
		err = errno;
	} else {
		memcpy(argv, words, count * sizeof(*argv));
		argv[count] = (char *)event;
		argv[count + 1] = (char *)slice;
		err = spawn(&hooks->pid, argv, file);
	}
	if (file >= 0)
		close(file);
	free(argv);
	return err;
}

/* @failure is NULL if it went well. */
static int finish(struct hooks *hooks, const char *failure)
{
	struct store *store = hooks->store;

	hooks->pid = 0;
	evtimer_del(hooks->overdue);
	db_begin(&store->db);
	db_run(&store->db, "DELETE FROM hooks WHERE id = ?", NUMBER(hooks->id));
	if (failure) {
		log_warning("the hook for %s: %s", hooks->name.text, failure);
		history_add_note(store, "hook", "failed", hooks->name.text, failure);
	}
	if (store_commit_or_warn(store, "that a hook has run"))
		return -EIO;
	hooks->id = 0;
	return 0;
}

void hooks_run(struct hooks *hooks)
{
	const struct timeval timeout = timeval_of(hooks->store->config->hook_timeout_ms);
	struct db *db = &hooks->store->db;

	/* A call that ended while the disk was full must not be made again. */
	if (hooks->pid || !hooks->store->config->hook || (hooks->id && finish(hooks, NULL)))
		return;
	while (!hooks->pid) {
		sqlite3_stmt *query = db_query(db,
					       "SELECT hooks.id, event, hooks.slice, input, "
					       "outcome = 'done' FROM hooks LEFT JOIN history "
					       "USING (load_id, txn) ORDER BY hooks.id LIMIT 1");
		int err = 0;

		if (!db_row(db, query))
			return;
		hooks->id = sqlite3_column_int64(query, 0);
		hooks->name = ocs_text("%s %s", db_text(query, 1), db_text(query, 2));
		hooks->killed = false;
		/* The kernel undoes a change whose answer came too late. */
		if (sqlite3_column_int(query, 4))
			err = start(hooks, db_text(query, 1), db_text(query, 2), db_text(query, 3));
		sqlite3_reset(query);
		if (hooks->pid && !err)
			evtimer_add(hooks->overdue, &timeout);
		else if (finish(hooks, err ? strerror(err) : NULL))
			return;
	}
}

static void on_child(evutil_socket_t signal, short what, void *data)
{
	struct hooks *hooks = data;
	struct ocs_text failure;
	int status;

	if (!hooks->pid || waitpid(hooks->pid, &status, WNOHANG) <= 0)
		return;
	if (hooks->killed)
		failure = ocs_text("killed after hook-timeout");
	else if (WIFSIGNALED(status))
		failure = ocs_text("killed by signal %d", WTERMSIG(status));
	else
		failure = ocs_text("exit status %d", WEXITSTATUS(status));
	finish(hooks, status ? failure.text : NULL);
	hooks_run(hooks);
}

static void on_overdue(evutil_socket_t fd, short what, void *data)
{
	struct hooks *hooks = data;

	hooks->killed = true;
	kill(-hooks->pid, SIGKILL);
}

struct hooks *hooks_new(struct event_base *base, struct store *store)
{
	struct hooks *hooks = calloc(1, sizeof(*hooks));

	if (!hooks)
		return NULL;
	hooks->store = store;
	hooks->child_ended = evsignal_new(base, SIGCHLD, on_child, hooks);
	hooks->overdue = evtimer_new(base, on_overdue, hooks);
	if (hooks->child_ended && hooks->overdue && !evsignal_add(hooks->child_ended, NULL))
		return hooks;
	hooks_free(hooks);
	return NULL;
}

void hooks_free(struct hooks *hooks)
{
	if (hooks && hooks->child_ended)
		event_free(hooks->child_ended);
	if (hooks && hooks->overdue)
		event_free(hooks->overdue);
	free(hooks);
}
