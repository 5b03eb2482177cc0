// SPDX-License-Identifier: LGPL-2.1-or-later
/* Fault traces: a JSON list of events, as the InfiniteHBD authors published theirs. */
#include <json.h>

#include "file/internal.h"
#include "internal.h"

#define MAX_MIB 32

struct event {
	const char *node;
	double time;
	bool start;
};

static const char *text_of(struct json_object *object, const char *key)
{
	struct json_object *value = json_object_object_get(object, key);

	if (json_object_is_type(value, json_type_object) ||
	    json_object_is_type(value, json_type_array))
		return "";
	return json_object_get_string(value) ?: "";
}

static int read_event(struct json_object *object, struct event *event, struct ocs_error *error)
{
	const char *type = text_of(object, "event_type"), *time = text_of(object, "event_time");

	event->node = text_of(object, "node_id");
	event->start = ocs_is_one_of(type, "faultstart");
	if (!*event->node || !*type || !*time)
		return ocs_invalid(error, "it needs node_id, event_time and event_type");
	if (!event->start && !ocs_is_one_of(type, "faultend"))
		return ocs_invalid(error, "event_type is fault_start or fault_end, not '%.80s'",
				   type);
	if (ocs_parse_quantity(time, OCS_QUANTITY_NUMBER, &event->time, NULL, error) ||
	    event->time > OCS_MAX_DAYS)
		return ocs_invalid(error, "event_time is 0 to %d days from the start, not '%.80s'",
				   OCS_MAX_DAYS, time);
	event->time *= OCS_DAY;
	return 0;
}

static int compare_events(const void *left, const void *right)
{
	const struct event *one = left, *other = right;

	if (strcmp(one->node, other->node))
		return strcmp(one->node, other->node);
	if (one->time != other->time)
		return one->time < other->time ? -1 : 1;
	return other->start - one->start;
}

/* The events of one server. It may be down when the trace begins, and when it ends. */
static void pair_events(const struct event *events, size_t count, struct ocs_outages *trace)
{
	struct ocs_outage outage = { .server = trace->n_named++ };
	int depth = 0, lowest = 0;

	for (size_t i = 0; i < count; i++) {
		depth += events[i].start ? 1 : -1;
		lowest = MIN(lowest, depth);
	}
	depth = -lowest;
	trace->n_faults += depth;
	for (size_t i = 0; i < count; i++) {
		trace->n_faults += events[i].start;
		if (events[i].start && !depth++)
			outage.start = events[i].time;
		outage.end = events[i].time;
		if (!events[i].start && !--depth)
			trace->outages[trace->count++] = outage;
	}
	outage.end = trace->length;
	if (depth)
		trace->outages[trace->count++] = outage;
}

/* The number of the host that @name is, or is a chip of. */
static uint32_t find_host(const struct ocs_roster *roster, const char *name)
{
	const struct ocs_pod *pod = &roster->bare.pod;
	struct ocs_member device;
	struct ocs_error ignored;

	/* A bare number is more likely a serial number than a cube. */
	if (!name[strspn(name, OCS_DIGITS)] || ocs_find_device(roster, name, &device, &ignored) ||
	    ocs_count_hosts(pod, &device, 1) != 1)
		return OCS_NONE;
	return device.cube * ocs_hosts_a_cube(pod) + ocs_host_of(pod, ocs_lowest(device.chips));
}

static int list_outages(const struct ocs_snapshot *snapshot, const struct event *events,
			size_t count, struct ocs_outages *trace, struct ocs_error *error)
{
	struct ocs_roster roster = {};
	uint32_t *hosts;
	int err;

	if (!OCS_NEW(trace->outages, count) || !OCS_NEW(hosts, count))
		return ocs_no_memory(error);
	err = ocs_roster_init(&roster, snapshot, error);
	trace->on_hosts = true;
	for (size_t first = 0, end = 0; first < count && !err; first = end) {
		while (end < count && !strcmp(events[end].node, events[first].node))
			end++;
		hosts[trace->n_named] = find_host(&roster, events[first].node);
		trace->on_hosts &= hosts[trace->n_named] != OCS_NONE;
		pair_events(events + first, end - first, trace);
	}
	for (size_t i = 0; trace->on_hosts && i < trace->count; i++)
		trace->outages[i].server = hosts[trace->outages[i].server];
	ocs_roster_release(&roster);
	free(hosts);
	return err;
}

static int read_events(const struct ocs_snapshot *snapshot, struct json_object *root,
		       struct ocs_outages *trace, struct ocs_error *error)
{
	size_t count = json_object_is_type(root, json_type_array) ? json_object_array_length(root)
								  : 0;
	struct event *events;
	int err = 0;

	if (!count)
		return ocs_invalid(error,
				   "a fault trace is a list of events like {\"node_id\": \"c0/h1\", \"event_time\": 3.5, \"event_type\": \"fault_start\"}");
	if (!OCS_NEW(events, count))
		return ocs_no_memory(error);
	for (size_t i = 0; i < count && !err; i++) {
		err = read_event(json_object_array_get_idx(root, i), &events[i], error);
		if (err)
			ocs_error_prefix(error, "event %zu", i + 1);
		trace->length = MAX(trace->length, events[i].time);
	}
	if (!err && trace->length < OCS_HOUR)
		err = ocs_invalid(error,
				  "the trace covers less than an hour; its times are in days");
	if (!err) {
		qsort(events, count, sizeof(*events), compare_events);
		err = list_outages(snapshot, events, count, trace, error);
	}
	free(events);
	return err;
}

int ocs_outages_parse(const struct ocs_snapshot *snapshot, const struct ocs_file *file,
		      struct ocs_outages *outages, struct ocs_error *error)
{
	const struct ocs_file text = ocs_without_bom(file);
	struct json_object *root;
	int err;

	*outages = (struct ocs_outages){};
	err = ocs_json_read(&text, MAX_MIB, &root, error);
	err = err ?: ocs_at(read_events(snapshot, root, outages, error), file->name, 0, error);
	json_object_put(root);
	if (err)
		ocs_outages_release(outages);
	return err;
}

void ocs_outages_release(struct ocs_outages *outages)
{
	free(outages->outages);
	*outages = (struct ocs_outages){};
}
