// SPDX-License-Identifier: LGPL-2.1-or-later
/* Taking snapshots. */
#include "internal.h"

#define POD_PARTS \
	(OCS_PART_POD | OCS_PART_CUBES | OCS_PART_CABLES | OCS_PART_HOSTS | OCS_PART_MARKS | \
	 OCS_PART_NEIGHBOURS)

#define TAKER(name, plural) \
	static int take_##name(const struct nlmsghdr *reply, void *data) \
	{ \
		struct ocs_snapshot *snapshot = data; \
		void *record = OCS_PUSH(snapshot->name##plural, snapshot->n_##name##plural); \
\
		if (record) \
			ocs_decode_##name(reply, record); \
		return record ? 0 : -ENOMEM; \
	}

/* clang-format off */
TAKER(pod, s)
TAKER(cube, s)
TAKER(host, s)
TAKER(label, s)
TAKER(mark, s)
TAKER(neighbour, s)
TAKER(switch, es)
TAKER(slice, s)
/* clang-format on */

static int take_the_pod(const struct nlmsghdr *reply, void *pod)
{
	ocs_decode_pod(reply, pod);
	return 0;
}

static int take_cables(const struct nlmsghdr *reply, void *snapshot)
{
	return ocs_decode_cables(reply, snapshot);
}

static int take_port(const struct nlmsghdr *reply, void *snapshot)
{
	return ocs_decode_port(reply, snapshot);
}

static int take_circuit(const struct nlmsghdr *reply, void *data)
{
	struct ocs_snapshot *snapshot = data;

	return ocs_decode_circuit(reply, snapshot, &snapshot->circuits, &snapshot->n_circuits);
}

static int take_wiring(const struct nlmsghdr *reply, void *data)
{
	struct ocs_snapshot *snapshot = data;

	return ocs_decode_circuit(reply, snapshot, &snapshot->wiring, &snapshot->n_wiring);
}

static int take_nothing(const struct nlmsghdr *reply, void *data)
{
	return 0;
}

enum filter {
	BY_POD = 1,
	BY_SLICE = 2,
	BY_SWITCH = 4
};

static const struct part {
	unsigned int part;
	uint8_t cmd;
	unsigned int filters;
	ocs_reply_fn take;
	size_t count;
} parts[] = {
#define PART(part, cmd, filters, take, count) \
	{ \
		OCS_PART_##part, OCS_CMD_##cmd##_GET, filters, take, \
			offsetof(struct ocs_snapshot, count) \
	}
	/* First, where take_by_switch() finds it. */
	PART(SWITCHES, SWITCH, 0, take_switch, n_switches),
	PART(PODS, POD, 0, take_pod, n_pods),
	PART(CABLES, CABLE, BY_POD | BY_SLICE, take_cables, n_cables),
	PART(CABLES, LABEL, BY_POD | BY_SLICE, take_label, n_labels),
	PART(HOSTS, HOST, BY_POD | BY_SLICE, take_host, n_hosts),
	PART(MARKS, MARK, BY_POD, take_mark, n_marks),
	PART(PORTS, PORT, BY_SWITCH, take_port, n_ports),
	PART(CIRCUITS, CIRCUIT, BY_SLICE | BY_SWITCH, take_circuit, n_circuits),
	PART(WIRING, WIRING, BY_SLICE | BY_SWITCH, take_wiring, n_wiring),
	PART(NEIGHBOURS, NEIGHBOUR, BY_POD | BY_SLICE, take_neighbour, n_neighbours),
	/* Last, so that placement has the freshest view. */
	PART(CUBES, CUBE, BY_POD, take_cube, n_cubes),
};

static void begin_dump(struct ocs_client *client, uint8_t cmd, unsigned int filters,
		       const struct ocs_query *query)
{
	ocs_begin(client, cmd, 0);
	ocs_put_name(client, OCS_A_POD, filters & BY_POD ? query->pod : NULL);
	ocs_put_name(client, OCS_A_SLICE, filters & BY_SLICE ? query->slice : NULL);
	ocs_put_name(client, OCS_A_SWITCH, filters & BY_SWITCH ? query->sw : NULL);
}

static int gave_up(int err, struct ocs_error *error)
{
	if (err != -EINTR)
		return err;
	return ocs_fail(error, -EAGAIN, "the state keeps changing while it is read; try again");
}

static int take_part(struct ocs_client *client, const struct part *part,
		     const struct ocs_query *query, struct ocs_snapshot *snapshot,
		     unsigned int flags, struct ocs_error *error)
{
	unsigned int filters = part->filters & ~(query->parts & OCS_PART_WHOLE_POD ? BY_SLICE : 0);
	size_t *count = (size_t *)((char *)snapshot + part->count), before = *count;
	struct ocs_patience patience = {};
	int err;

	begin_dump(client, part->cmd, filters, query);
	do {
		err = ocs_dump(client, part->take, snapshot, error);
		if (err)
			*count = before;
	} while (err == -EINTR && !(flags & OCS_NO_WAIT) && ocs_try_again(&patience));
	return err;
}

/* In a busy pod a dump of every switch may never get through whole, while that of each one does. */
static int take_by_switch(struct ocs_client *client, const struct part *part,
			  struct ocs_query query, struct ocs_snapshot *snapshot,
			  struct ocs_error *error)
{
	struct ocs_snapshot all = {};
	int err = take_part(client, part, &query, snapshot, OCS_NO_WAIT, error);

	if (err != -EINTR)
		return err;
	err = take_part(client, parts, &query, &all, 0, error);
	for (size_t i = 0; i < all.n_switches && !err; i++) {
		query.sw = all.switches[i].name;
		err = take_part(client, part, &query, snapshot, 0, error);
		/* It has just been deleted. */
		if (err == -ENOENT)
			err = 0;
	}
	free(all.switches);
	return err;
}

static int take_any_part(struct ocs_client *client, const struct part *part,
			 const struct ocs_query *query, struct ocs_snapshot *snapshot,
			 struct ocs_error *error)
{
	bool narrowed = query->sw || (query->slice && !(query->parts & OCS_PART_WHOLE_POD));
	int err = 0;

	/* Reports from hosts come after those of the simulator, and so win. */
	if (part->part == OCS_PART_NEIGHBOURS)
		err = ocs_sim_add_neighbours(client, snapshot, error);
	if (!err && part->filters & BY_SWITCH && !narrowed)
		err = take_by_switch(client, part, *query, snapshot, error);
	else if (!err)
		err = take_part(client, part, query, snapshot, 0, error);
	return gave_up(err, error);
}

/* Matches members to slices, which both come in the order of their ids. */
struct member_reader {
	struct ocs_snapshot *snapshot;
	size_t slice;
	uint32_t count;
};

static int take_member(const struct nlmsghdr *reply, void *data)
{
	struct member_reader *reader = data;
	struct ocs_snapshot *snapshot = reader->snapshot;
	struct ocs_member member, *slot;
	uint32_t id = ocs_decode_member(reply, &member);

	if (reader->slice == snapshot->n_slices || snapshot->slices[reader->slice].id != id)
		return 0;
	slot = OCS_PUSH(snapshot->members, snapshot->n_members);
	if (!slot)
		return -ENOMEM;
	*slot = member;
	if (++reader->count == snapshot->slices[reader->slice].n_members) {
		reader->slice++;
		reader->count = 0;
	}
	return 0;
}

static int take_slices_once(struct ocs_client *client, const struct ocs_query *query,
			    struct ocs_snapshot *snapshot, struct ocs_error *error)
{
	struct member_reader reader = { .snapshot = snapshot };
	int err;

	snapshot->n_slices = 0;
	snapshot->n_members = 0;
	begin_dump(client, OCS_CMD_SLICE_GET, BY_POD | (query->slice ? BY_SLICE : BY_SWITCH),
		   query);
	err = (query->slice ? ocs_ask : ocs_dump)(client, take_slice, snapshot, error);
	if (err || !(query->parts & OCS_PART_MEMBERS))
		return err;

	begin_dump(client, OCS_CMD_MEMBER_GET, BY_POD | BY_SLICE, query);
	err = ocs_dump(client, take_member, &reader, error);
	/* A slice went between the two dumps. */
	if (err == -ENOENT || (!err && reader.slice < snapshot->n_slices))
		return -EINTR;
	for (size_t i = 0, first = 0; !err && i < snapshot->n_slices; i++) {
		snapshot->slices[i].members = snapshot->members + first;
		first += snapshot->slices[i].n_members;
	}
	return err;
}

static int take_slices(struct ocs_client *client, const struct ocs_query *query,
		       struct ocs_snapshot *snapshot, struct ocs_error *error)
{
	struct ocs_patience patience = {};
	int err;

	do
		err = take_slices_once(client, query, snapshot, error);
	while (err == -EINTR && ocs_try_again(&patience));
	return gave_up(err, error);
}

static int take(struct ocs_client *client, struct ocs_query query, struct ocs_snapshot *snapshot,
		struct ocs_error *error)
{
	int err = 0;

	if (query.parts & OCS_PART_NEIGHBOURS)
		query.parts |= OCS_PART_SWITCHES | OCS_PART_CABLES;
	/* A plain get says which name is unknown; a dump cannot. */
	if (query.sw) {
		begin_dump(client, OCS_CMD_SWITCH_GET, BY_SWITCH, &query);
		err = ocs_ask(client, take_nothing, NULL, error);
	}
	if (!err && (query.slice || query.parts & (OCS_PART_SLICES | OCS_PART_MEMBERS)))
		err = take_slices(client, &query, snapshot, error);
	if (!err && query.slice && snapshot->n_slices)
		query.pod = snapshot->slices->pod;
	if (!err && query.parts & POD_PARTS) {
		begin_dump(client, OCS_CMD_POD_GET, BY_POD, &query);
		err = ocs_ask(client, take_the_pod, &snapshot->pod, error);
		query.pod = snapshot->pod.name;
	}
	for (size_t i = 0; i < ARRAY_SIZE(parts) && !err; i++)
		if (query.parts & parts[i].part)
			err = take_any_part(client, &parts[i], &query, snapshot, error);
	/* The hosts and labels of a slice come in the order of its members. */
	if (!err && snapshot->n_hosts)
		qsort(snapshot->hosts, snapshot->n_hosts, sizeof(*snapshot->hosts),
		      ocs_compare_hosts);
	if (!err && snapshot->n_labels)
		qsort(snapshot->labels, snapshot->n_labels, sizeof(*snapshot->labels),
		      ocs_compare_ends);
	return err;
}

static int keep_if_taken(int err, struct ocs_snapshot **snapshot)
{
	if (err) {
		ocs_snapshot_free(*snapshot);
		*snapshot = NULL;
	}
	return err;
}

int ocs_snapshot_take(struct ocs_client *client, const struct ocs_query *query,
		      struct ocs_snapshot **snapshot, struct ocs_error *error)
{
	*snapshot = calloc(1, sizeof(**snapshot));
	if (!*snapshot)
		return ocs_no_memory(error);
	return keep_if_taken(take(client, *query, *snapshot, error), snapshot);
}

int ocs_port_get(struct ocs_client *client, const struct ocs_port_name *port,
		 struct ocs_snapshot **snapshot, struct ocs_error *error)
{
	*snapshot = calloc(1, sizeof(**snapshot));
	if (!*snapshot)
		return ocs_no_memory(error);
	ocs_begin(client, OCS_CMD_PORT_GET, 0);
	ocs_put_port(client, OCS_A_SWITCH, OCS_A_SIDE, port);
	return keep_if_taken(ocs_ask(client, take_port, *snapshot, error), snapshot);
}
