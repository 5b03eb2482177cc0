// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <time.h>

#include "ocsctl.h"

static const char *const kinds[] = {
	[OCS_EVENT_TRANSACTION] = "transaction",
	[OCS_EVENT_SLICE] = "slice",
	[OCS_EVENT_MARK] = "chip",
	[OCS_EVENT_SWITCH] = "switch",
	[OCS_EVENT_SWITCH_DELETED] = "switch",
	[OCS_EVENT_POD] = "pod",
	[OCS_EVENT_POD_DELETED] = "pod",
	[OCS_EVENT_OVERRUN] = "overrun",
	[OCS_EVENT_UNLOADED] = "unloaded",
	[OCS_EVENT_LOADED] = "loaded",
};

/* An event is one line for people too, so it does not go through a table. */
static void put_word(struct output *out, const char *key, const char *text)
{
	if (out->json)
		put_text(out, key, text);
	else if (text)
		printf(" %s=%s", key, text);
}

static void put_count(struct output *out, const char *key, uint32_t count)
{
	if (out->json)
		put_number(out, key, count);
	else
		printf(" %s=%u", key, count);
}

static void put_outcome(struct output *out, const struct ocs_transaction *transaction)
{
	bool has_slice = *transaction->slice, exists = transaction->slice_state != OCS_NONE;

	put_count(out, "id", transaction->id);
	if (out->json)
		put_count(out, "transaction", transaction->id);
	put_word(out, "change", ocs_change_name(transaction->change));
	put_word(out, "outcome", ocs_outcome_name(transaction->outcome));
	put_word(out, "slice", has_slice ? transaction->slice : NULL);
	put_word(out, "state", exists ? ocs_slice_state_name(transaction->slice_state) : NULL);
	put_count(out, "added", transaction->added);
	put_count(out, "removed", transaction->removed);
	put_word(out, "unsaved", *transaction->unsaved ? transaction->unsaved : NULL);
	put_word(out, "cause",
		 transaction->faults.count ? ocs_faults_text(&transaction->faults).message : NULL);
}

static void put_mark(struct call *call, const struct ocs_mark *mark)
{
	const struct ocs_query query = { .parts = OCS_PART_HOSTS, .pod = mark->pod };
	struct ocs_snapshot *snapshot = NULL;
	struct ocs_client *client;
	char *what = NULL;

	/* Names need the geometry of the pod. A client of its own works across reloads. */
	if (!ocs_open(&client, &call->error) &&
	    !ocs_snapshot_take(client, &query, &snapshot, &call->error))
		what = members_text(snapshot, &mark->what, 1);
	put_word(&call->out, "pod", mark->pod);
	put_count(&call->out, "cube", mark->what.cube);
	put_word(&call->out, "what", what);
	put_word(&call->out, "health", ocs_health_name(mark->health));
	put_word(&call->out, "reason", *mark->reason ? mark->reason : NULL);
	free(what);
	ocs_snapshot_free(snapshot);
	ocs_close(client);
}

static void put_details(struct call *call, const struct ocs_event *event)
{
	struct output *out = &call->out;

	switch (event->kind) {
	case OCS_EVENT_TRANSACTION:
		put_outcome(out, &event->transaction);
		break;
	case OCS_EVENT_SLICE:
		put_word(out, "slice", event->slice.name);
		put_word(out, "state", ocs_slice_state_name(event->slice.state));
		put_count(out, "lost", event->slice.lost);
		break;
	case OCS_EVENT_MARK:
		put_mark(call, &event->mark);
		break;
	case OCS_EVENT_SWITCH:
	case OCS_EVENT_SWITCH_DELETED:
		put_word(out, "switch", event->sw.name);
		put_word(out, "state",
			 event->kind == OCS_EVENT_SWITCH ? ocs_switch_state_name(event->sw.state)
							 : "deleted");
		break;
	case OCS_EVENT_POD:
	case OCS_EVENT_POD_DELETED:
		put_word(out, "pod", event->pod.name);
		put_word(out, "state", event->kind == OCS_EVENT_POD ? "loaded" : "deleted");
		break;
	default:
		break;
	}
}

static void print_event(struct call *call, const struct ocs_event *event)
{
	struct output *out = &call->out;
	time_t now = time(NULL);
	char text[32];
	struct tm tm;

	if (!out->json) {
		strftime(text, sizeof(text), "%H:%M:%SZ", gmtime_r(&now, &tm));
		printf("%s %s", text, kinds[event->kind]);
		put_details(call, event);
		putchar('\n');
		return;
	}
	/* As text, because many JSON readers lose the low bits of a 64-bit number. */
	snprintf(text, sizeof(text), "%016" PRIx64, event->load_id);
	begin_record(out);
	put_text(out, "event", kinds[event->kind]);
	put_time(out, "time", (uint64_t)now * 1000);
	put_details(call, event);
	put_maybe(out, "generation", event->generation, event->generation);
	put_text(out, "load_id", event->generation ? text : NULL);
	end_record(out);
}

/* Switches belong to no pod, so their events are always wanted. */
static bool is_wanted(const struct ocs_event *event, const char *pod)
{
	const char *of = "";

	if (event->kind == OCS_EVENT_TRANSACTION) {
		/* A read-back changes nothing; what it finds has events of its own. */
		if (event->transaction.change == OCS_CHANGE_SWITCH_READ)
			return false;
		/* So have the changes to pods, marks and switches. */
		if (event->transaction.change >= OCS_CHANGE_POD_SET &&
		    event->transaction.change <= OCS_CHANGE_SWITCH_DELETE &&
		    event->transaction.outcome == OCS_OUTCOME_DONE)
			return false;
		of = event->transaction.pod;
	} else if (event->kind == OCS_EVENT_SLICE) {
		of = event->slice.pod;
	} else if (event->kind == OCS_EVENT_MARK) {
		of = event->mark.pod;
	} else if (event->kind == OCS_EVENT_POD || event->kind == OCS_EVENT_POD_DELETED) {
		of = event->pod.name;
	}
	return !pod || !*of || !strcmp(of, pod);
}

static int monitor(struct call *call)
{
	struct ocs_monitor *events;
	uint32_t left = 0;
	int err;

	err = number_option(call, OPT_COUNT, 1, UINT32_MAX, &left);
	if (!err)
		err = ocs_monitor_open(&events, &call->error);
	if (err)
		return err;
	for (;;) {
		struct ocs_event event;

		err = ocs_monitor_next(events, &event, &call->error);
		if (err == -EAGAIN || err == -EINTR ||
		    (!err && !is_wanted(&event, call->options[OPT_POD])))
			continue;
		if (!err)
			print_event(call, &event);
		if (err || fflush(stdout) || (left && !--left))
			break;
	}
	ocs_monitor_close(events);
	return err;
}

const struct command monitor_commands[] = {
	{ "monitor", NULL, "", 0, 0, TAKES(OPT_COUNT, OPT_POD), monitor,
	  .summary = "Print events as they happen", .example = "-j monitor", .offline = true,
	  .details = "One line an event. After 'overrun' or 'loaded', read the state again.",
	  .meanings = MEANINGS({ OPT_COUNT, "stop after this many events" },
			       { OPT_POD, "leave out the events of other pods" }) },
	{},
};
