// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * From attributes to structs. A table for each record says where each
 * attribute goes; those that a newer kernel adds are skipped.
 */
#include "internal.h"

enum kind {
	SKIP,
	NUMBER,
	FLAG,
	TEXT,
	BYTES,
	VIEW,
	XYZ,
	NEST
};

struct table {
	const struct field *fields;
	size_t count;
};

struct field {
	enum kind kind;
	uint16_t offset;
	uint16_t size;
	const struct table *nested;
};

/* A VIEW is a pointer to the payload, which lasts until the next receive. */
#define FIELD(kind, member) \
	{ \
		kind, offsetof(RECORD, member), sizeof(((RECORD *)NULL)->member), NULL \
	}
#define NESTED(table) \
	{ \
		NEST, 0, 0, &(table) \
	}
#define TABLE(name, ...) \
	static const struct field name##_fields[] = { __VA_ARGS__ }; \
	static const struct table name = { name##_fields, ARRAY_SIZE(name##_fields) }

static void store_number(char *to, size_t size, const struct nlattr *attr)
{
	uint64_t value = ocs_attr_number(attr);

	if (size == sizeof(uint64_t))
		*(uint64_t *)to = value;
	else if (size == sizeof(uint32_t))
		*(uint32_t *)to = value;
	else if (size == sizeof(uint16_t))
		*(uint16_t *)to = value;
	else
		*(uint8_t *)to = value;
}

static void decode(const struct table *table, const void *start, size_t size, void *record)
{
	ocs_for_each_attr(attr, start, size) {
		size_t type = attr->nla_type & NLA_TYPE_MASK, length = attr->nla_len - NLA_HDRLEN;
		const struct field *field = &table->fields[type < table->count ? type : 0];
		char *to = (char *)record + field->offset;

		switch (field->kind) {
		case NUMBER:
			store_number(to, field->size, attr);
			break;
		case FLAG:
			*(bool *)to = true;
			break;
		case TEXT:
			memcpy(to, attr + 1, MIN(length, field->size - 1U));
			break;
		case BYTES:
			memcpy(to, attr + 1, MIN(length, field->size));
			break;
		case VIEW:
			*(const void **)to = memchr(attr + 1, '\0', length) ? attr + 1 : NULL;
			break;
		case XYZ:
			ocs_for_each_attr(side, attr + 1, length)
				if (side->nla_type >= OCS_A_XYZ_X && side->nla_type <= OCS_A_XYZ_Z)
					((uint32_t *)to)[side->nla_type - OCS_A_XYZ_X] =
						ocs_attr_number(side);
			break;
		case NEST:
			decode(field->nested, attr + 1, length, record);
			break;
		case SKIP:
			break;
		}
	}
}

static void decode_reply(const struct table *table, const struct nlmsghdr *reply, void *record)
{
	decode(table, ocs_attrs_of(reply), ocs_attrs_size(reply), record);
}

static void decode_nest(const struct table *table, const struct nlattr *nest, void *record)
{
	decode(table, nest + 1, nest->nla_len - NLA_HDRLEN, record);
}

/* clang-format off */
#define RECORD struct ocs_pod
TABLE(pod_table,
	[OCS_A_POD] = FIELD(TEXT, name),
	[OCS_A_CUBE_SIZE] = FIELD(XYZ, cube_size),
	[OCS_A_HOST_SIZE] = FIELD(XYZ, host_size),
	[OCS_A_CUBES] = FIELD(NUMBER, n_cubes),
	[OCS_A_FIRMWARE] = FIELD(FLAG, firmware),
	[OCS_A_CABLED] = FIELD(NUMBER, cabled));
#undef RECORD

#define RECORD struct ocs_cube
TABLE(cube_table,
	[OCS_A_USED] = FIELD(NUMBER, used),
	[OCS_A_FAILED] = FIELD(NUMBER, failed),
	[OCS_A_DRAINED] = FIELD(NUMBER, drained),
	[OCS_A_CABLED] = FIELD(NUMBER, cabled),
	[OCS_A_HOLD] = FIELD(NUMBER, hold),
	[OCS_A_SLICE_ID] = FIELD(NUMBER, tied_to));
#undef RECORD

#define RECORD struct ocs_cable
TABLE(face_table,
	[OCS_A_CUBE] = FIELD(NUMBER, end.cube),
	[OCS_A_DIR] = FIELD(NUMBER, end.dir));
TABLE(cable_table,
	[OCS_A_CABLE_CHIP] = FIELD(NUMBER, end.chip),
	[OCS_A_CABLE_SWITCH_ID] = FIELD(NUMBER, switch_id),
	[OCS_A_CABLE_A] = FIELD(NUMBER, port[OCS_SIDE_A]),
	[OCS_A_CABLE_B] = FIELD(NUMBER, port[OCS_SIDE_B]));
#undef RECORD

#define RECORD struct ocs_host
TABLE(host_nest,
	[OCS_A_HOST_CUBE] = FIELD(NUMBER, cube),
	[OCS_A_HOST_INDEX] = FIELD(NUMBER, index),
	[OCS_A_HOST_NAME] = FIELD(TEXT, name));
TABLE(host_table, [OCS_A_HOST] = NESTED(host_nest));
#undef RECORD

#define RECORD struct ocs_label
TABLE(label_nest,
	[OCS_A_LABEL_CUBE] = FIELD(NUMBER, end.cube),
	[OCS_A_LABEL_CHIP] = FIELD(NUMBER, end.chip),
	[OCS_A_LABEL_DIR] = FIELD(NUMBER, end.dir),
	[OCS_A_LABEL_INTERFACE] = FIELD(TEXT, interface),
	[OCS_A_LABEL_MAC] = FIELD(BYTES, mac));
TABLE(label_table, [OCS_A_LABEL] = NESTED(label_nest));
#undef RECORD

#define RECORD struct ocs_mark
TABLE(mark_table,
	[OCS_A_POD] = FIELD(TEXT, pod),
	[OCS_A_CUBE] = FIELD(NUMBER, what.cube),
	[OCS_A_CHIPS] = FIELD(NUMBER, what.chips),
	[OCS_A_HEALTH] = FIELD(NUMBER, health),
	[OCS_A_TIME] = FIELD(NUMBER, time),
	[OCS_A_REASON] = FIELD(TEXT, reason));
#undef RECORD

struct report {
	struct ocs_neighbour neighbour;
	bool lit;
	bool idle;
};

#define RECORD struct report
TABLE(link_nest,
	[OCS_A_LINK_CUBE] = FIELD(NUMBER, neighbour.link.end.cube),
	[OCS_A_LINK_CHIP] = FIELD(NUMBER, neighbour.link.end.chip),
	[OCS_A_LINK_DIR] = FIELD(NUMBER, neighbour.link.end.dir),
	[OCS_A_LINK_PEER_CUBE] = FIELD(NUMBER, neighbour.link.peer.cube),
	[OCS_A_LINK_PEER_CHIP] = FIELD(NUMBER, neighbour.link.peer.chip),
	[OCS_A_LINK_PEER_DIR] = FIELD(NUMBER, neighbour.link.peer.dir),
	[OCS_A_LINK_TIME] = FIELD(NUMBER, neighbour.time),
	[OCS_A_LINK_LIT] = FIELD(FLAG, lit),
	[OCS_A_LINK_IDLE] = FIELD(FLAG, idle));
TABLE(report_table, [OCS_A_LINK] = NESTED(link_nest));
#undef RECORD

#define RECORD struct ocs_switch
TABLE(switch_table,
	[OCS_A_SWITCH_ID] = FIELD(NUMBER, id),
	[OCS_A_SWITCH] = FIELD(TEXT, name),
	[OCS_A_DRIVER] = FIELD(TEXT, driver),
	[OCS_A_SWITCH_STATE] = FIELD(NUMBER, state),
	[OCS_A_A_PORTS] = FIELD(NUMBER, n_ports[OCS_SIDE_A]),
	[OCS_A_B_PORTS] = FIELD(NUMBER, n_ports[OCS_SIDE_B]),
	[OCS_A_CIRCUITS] = FIELD(NUMBER, n_circuits),
	[OCS_A_LOSS_BUDGET] = FIELD(NUMBER, loss_budget),
	[OCS_A_AGE] = FIELD(NUMBER, age));
#undef RECORD

#define RECORD struct ocs_port
TABLE(port_table,
	[OCS_A_SWITCH] = FIELD(VIEW, switch_name),
	[OCS_A_POD] = FIELD(VIEW, pod),
	[OCS_A_SLICE] = FIELD(VIEW, slice),
	[OCS_A_SWITCH_ID] = FIELD(NUMBER, switch_id),
	[OCS_A_SIDE] = FIELD(NUMBER, side),
	[OCS_A_PORT] = FIELD(NUMBER, number),
	[OCS_A_STATUS] = FIELD(NUMBER, status),
	[OCS_A_OVERRIDE] = FIELD(NUMBER, override),
	[OCS_A_PEER] = FIELD(NUMBER, peer),
	[OCS_A_POWER] = FIELD(NUMBER, power),
	[OCS_A_LOSS] = FIELD(NUMBER, loss),
	[OCS_A_CUBE] = FIELD(NUMBER, end.cube),
	[OCS_A_CHIP] = FIELD(NUMBER, end.chip),
	[OCS_A_DIR] = FIELD(NUMBER, end.dir),
	[OCS_A_POSITION_X] = FIELD(NUMBER, position[0]),
	[OCS_A_POSITION_Y] = FIELD(NUMBER, position[1]),
	[OCS_A_UNKNOWN] = FIELD(FLAG, unknown),
	[OCS_A_RESERVED] = FIELD(FLAG, reserved));
#undef RECORD

#define RECORD struct ocs_circuit
TABLE(circuit_table,
	[OCS_A_SWITCH] = FIELD(VIEW, switch_name),
	[OCS_A_SLICE] = FIELD(VIEW, slice),
	[OCS_A_SWITCH_ID] = FIELD(NUMBER, switch_id),
	[OCS_A_A] = FIELD(NUMBER, port[OCS_SIDE_A]),
	[OCS_A_B] = FIELD(NUMBER, port[OCS_SIDE_B]),
	[OCS_A_STATUS] = FIELD(NUMBER, status),
	[OCS_A_ORIGIN] = FIELD(NUMBER, origin),
	[OCS_A_CAUSE] = FIELD(NUMBER, cause),
	[OCS_A_SIDE] = FIELD(NUMBER, culprit),
	[OCS_A_LOSS] = FIELD(NUMBER, loss),
	[OCS_A_BASELINE] = FIELD(NUMBER, baseline),
	[OCS_A_NO_SOURCE] = FIELD(FLAG, no_source));
#undef RECORD

#define RECORD struct ocs_slice
TABLE(slice_table,
	[OCS_A_SLICE_ID] = FIELD(NUMBER, id),
	[OCS_A_SLICE] = FIELD(TEXT, name),
	[OCS_A_OWNER] = FIELD(TEXT, owner),
	[OCS_A_POD] = FIELD(TEXT, pod),
	[OCS_A_TOPOLOGY] = FIELD(NUMBER, topology),
	[OCS_A_SLICE_STATE] = FIELD(NUMBER, state),
	[OCS_A_SHAPE] = FIELD(XYZ, shape),
	[OCS_A_AXES] = FIELD(XYZ, axes),
	[OCS_A_CHIP_COUNT] = FIELD(NUMBER, n_chips),
	[OCS_A_CIRCUITS] = FIELD(NUMBER, n_circuits),
	[OCS_A_LOST] = FIELD(NUMBER, lost),
	[OCS_A_TRANSACTION_ID] = FIELD(NUMBER, transaction),
	[OCS_A_TIME] = FIELD(NUMBER, created),
	[OCS_A_DIGEST] = FIELD(NUMBER, digest),
	[OCS_A_EXPIRES] = FIELD(NUMBER, expires),
	[OCS_A_TTL] = FIELD(NUMBER, ttl),
	[OCS_A_HEAL] = FIELD(FLAG, heal),
	[OCS_A_CONFLICT] = FIELD(FLAG, conflict),
	[OCS_A_UNBUILT] = FIELD(FLAG, unbuilt),
	[OCS_A_CUBES] = FIELD(NUMBER, n_members));
#undef RECORD

struct membership {
	struct ocs_member member;
	uint32_t slice_id;
};

#define RECORD struct membership
TABLE(member_table,
	[OCS_A_SLICE_ID] = FIELD(NUMBER, slice_id),
	[OCS_A_CUBE] = FIELD(NUMBER, member.cube),
	[OCS_A_CHIPS] = FIELD(NUMBER, member.chips));
#undef RECORD

#define RECORD struct ocs_fault
TABLE(fault_table,
	[OCS_A_FAULT_SWITCH] = FIELD(TEXT, sw),
	[OCS_A_FAULT_A] = FIELD(NUMBER, port[OCS_SIDE_A]),
	[OCS_A_FAULT_B] = FIELD(NUMBER, port[OCS_SIDE_B]),
	[OCS_A_FAULT_A_CUBE] = FIELD(NUMBER, cube[OCS_SIDE_A]),
	[OCS_A_FAULT_B_CUBE] = FIELD(NUMBER, cube[OCS_SIDE_B]),
	[OCS_A_FAULT_CAUSE] = FIELD(NUMBER, cause),
	[OCS_A_FAULT_SIDE] = FIELD(NUMBER, culprit));
#undef RECORD

#define RECORD struct ocs_transaction
TABLE(transaction_table,
	[OCS_A_TRANSACTION_ID] = FIELD(NUMBER, id),
	[OCS_A_CHANGE] = FIELD(NUMBER, change),
	[OCS_A_OUTCOME] = FIELD(NUMBER, outcome),
	[OCS_A_POD] = FIELD(TEXT, pod),
	[OCS_A_SLICE] = FIELD(TEXT, slice),
	[OCS_A_SLICE_ID] = FIELD(NUMBER, slice_id),
	[OCS_A_SLICE_STATE] = FIELD(NUMBER, slice_state),
	[OCS_A_REASON] = FIELD(TEXT, unsaved),
	[OCS_A_REPEATED] = FIELD(FLAG, repeated),
	[OCS_A_ADDED] = FIELD(NUMBER, added),
	[OCS_A_REMOVED] = FIELD(NUMBER, removed),
	[OCS_A_FAULT_COUNT] = FIELD(NUMBER, faults.count),
	[OCS_A_LEFT_COUNT] = FIELD(NUMBER, left.count));
#undef RECORD

#define RECORD struct ocs_recorder
TABLE(recorder_table,
	[OCS_A_RECORDER_STATE] = FIELD(NUMBER, state),
	[OCS_A_LOAD_ID] = FIELD(NUMBER, load_id),
	[OCS_A_SLICE_ID] = FIELD(NUMBER, last_slice_id),
	[OCS_A_PATH] = FIELD(TEXT, path));
#undef RECORD

#define RECORD struct ocs_record
TABLE(record_table,
	[OCS_A_TRANSACTION_ID] = FIELD(NUMBER, transaction),
	[OCS_A_STAGE] = FIELD(NUMBER, stage),
	[OCS_A_CHANGE] = FIELD(NUMBER, change),
	[OCS_A_POD] = FIELD(TEXT, pod),
	[OCS_A_SLICE] = FIELD(TEXT, slice),
	[OCS_A_SLICE_ID] = FIELD(NUMBER, slice_id),
	[OCS_A_OWNER] = FIELD(TEXT, owner),
	[OCS_A_ADDED] = FIELD(NUMBER, added),
	[OCS_A_REMOVED] = FIELD(NUMBER, removed),
	[OCS_A_SWITCH] = FIELD(TEXT, port.sw),
	[OCS_A_SIDE] = FIELD(NUMBER, port.side),
	[OCS_A_PORT] = FIELD(NUMBER, port.number),
	[OCS_A_PEER] = FIELD(NUMBER, peer),
	[OCS_A_UID] = FIELD(NUMBER, uid),
	[OCS_A_PID] = FIELD(NUMBER, pid),
	[OCS_A_PROGRAM] = FIELD(TEXT, program));
#undef RECORD

#define RECORD struct ocs_state_piece
TABLE(state_piece_table,
	[OCS_A_PIECE] = FIELD(NUMBER, kind),
	[OCS_A_INDEX] = FIELD(NUMBER, index),
	[OCS_A_SWITCH] = FIELD(TEXT, sw));
#undef RECORD

#define RECORD struct ocs_event
TABLE(stamp_table,
	[OCS_A_DURATION] = FIELD(NUMBER, duration),
	[OCS_A_GENERATION] = FIELD(NUMBER, generation),
	[OCS_A_LOAD_ID] = FIELD(NUMBER, load_id));
#undef RECORD

/* The initialisers are the values of what a reply leaves out. */
#define DECODER(name, ...)                                                           \
	void ocs_decode_##name(const struct nlmsghdr *reply, struct ocs_##name *record) \
	{                                                                            \
		*record = (struct ocs_##name){ __VA_ARGS__ };                        \
		decode_reply(&name##_table, reply, record);                          \
	}

DECODER(pod)
DECODER(cube)
DECODER(host)
DECODER(label)
DECODER(mark)
DECODER(slice)
DECODER(recorder)
DECODER(record)
DECODER(state_piece)
DECODER(switch, .loss_budget = OCS_UNKNOWN, .age = UINT64_MAX)
/* clang-format on */

void ocs_decode_stamp(const struct nlmsghdr *reply, struct ocs_event *event)
{
	decode_reply(&stamp_table, reply, event);
}

/* Returns the id of its slice. */
uint32_t ocs_decode_member(const struct nlmsghdr *reply, struct ocs_member *member)
{
	struct membership record = {};

	decode_reply(&member_table, reply, &record);
	*member = record.member;
	return record.slice_id;
}

void ocs_decode_neighbour(const struct nlmsghdr *reply, struct ocs_neighbour *neighbour)
{
	struct report record = { .neighbour.link.peer.dir = OCS_DIRS };

	decode_reply(&report_table, reply, &record);
	*neighbour = record.neighbour;
	if (neighbour->link.peer.dir != OCS_DIRS)
		neighbour->heard = OCS_HEARD_PEER;
	else if (record.lit || record.idle)
		neighbour->heard = record.lit ? OCS_HEARD_LIGHT : OCS_HEARD_IDLE;
}

void ocs_decode_transaction(const struct nlmsghdr *reply, struct ocs_transaction *transaction)
{
	*transaction = (struct ocs_transaction){ .slice_state = OCS_NONE };
	decode_reply(&transaction_table, reply, transaction);
	ocs_for_each_attr(attr, ocs_attrs_of(reply), ocs_attrs_size(reply)) {
		int type = attr->nla_type & NLA_TYPE_MASK;
		struct ocs_faults *faults = type == OCS_A_LEFT ? &transaction->left
							       : &transaction->faults;

		if ((type != OCS_A_FAULT && type != OCS_A_LEFT) ||
		    faults->n_first == OCS_MAX_FAULTS)
			continue;
		faults->first[faults->n_first] = (struct ocs_fault){ .cube = { OCS_NONE, OCS_NONE },
								     .culprit = OCS_NONE };
		decode_nest(&fault_table, attr, &faults->first[faults->n_first++]);
	}
}

int ocs_decode_cables(const struct nlmsghdr *reply, struct ocs_snapshot *snapshot)
{
	struct ocs_cable face = {};

	decode_reply(&face_table, reply, &face);
	ocs_for_each_attr(attr, ocs_attrs_of(reply), ocs_attrs_size(reply)) {
		struct ocs_cable *cable;

		if ((attr->nla_type & NLA_TYPE_MASK) != OCS_A_CABLE)
			continue;
		cable = OCS_PUSH(snapshot->cables, snapshot->n_cables);
		if (!cable)
			return -ENOMEM;
		*cable = face;
		decode_nest(&cable_table, attr, cable);
	}
	return 0;
}

/* Turn a view into a lasting string; in a dump it is most often that of the record before. */
static int keep(struct ocs_snapshot *snapshot, const char **view, const char *before)
{
	if (!*view)
		return 0;
	*view = before && !strcmp(*view, before) ? before : ocs_snapshot_keep(snapshot, *view);
	return *view ? 0 : -ENOMEM;
}

int ocs_decode_port(const struct nlmsghdr *reply, struct ocs_snapshot *snapshot)
{
	struct ocs_port *port = OCS_PUSH(snapshot->ports, snapshot->n_ports), before = {};

	if (!port)
		return -ENOMEM;
	if (snapshot->n_ports > 1)
		before = port[-1];
	port->power = OCS_UNKNOWN;
	port->loss = OCS_UNKNOWN;
	port->position[0] = OCS_UNKNOWN;
	port->position[1] = OCS_UNKNOWN;
	decode_reply(&port_table, reply, port);
	return keep(snapshot, &port->switch_name, before.switch_name) ?:
		       keep(snapshot, &port->pod, before.pod) ?:
			       keep(snapshot, &port->slice, before.slice);
}

int ocs_decode_circuit(const struct nlmsghdr *reply, struct ocs_snapshot *snapshot,
		       struct ocs_circuit **circuits, size_t *count)
{
	struct ocs_circuit *circuit = OCS_PUSH(*circuits, *count), before = {};
	int err;

	if (!circuit)
		return -ENOMEM;
	if (*count > 1)
		before = circuit[-1];
	circuit->culprit = OCS_NONE;
	circuit->loss = OCS_UNKNOWN;
	circuit->baseline = OCS_UNKNOWN;
	decode_reply(&circuit_table, reply, circuit);
	err = keep(snapshot, &circuit->switch_name, before.switch_name);
	if (err)
		return err;
	return keep(snapshot, &circuit->slice, before.slice);
}
