/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Talking to the kernel. One thread at a time may use a client. A pod name of
 * NULL means the only pod.
 *
 * Errors: -EINVAL can never work; -ENOENT names nothing; -ENOSPC no room now;
 * -EEXIST same name, other request; -ESTALE other id or owner; -EBUSY in use;
 * -EHOSTDOWN needs a switch that is not up; -EIO the hardware failed and the
 * change was undone; -EUCLEAN so did the undo; -ENOTCONN needs ocsd; -ECANCELED
 * ocsd could not save the change, which was undone.
 */
#ifndef OCS_CLIENT_H
#define OCS_CLIENT_H

#include <ocs/adopt.h>
#include <ocs/constraint.h>
#include <ocs/verify.h>

#pragma GCC visibility push(default)

struct ocs_client;
struct ocs_monitor;

/**
 * enum ocs_flag - how to make a change
 * @OCS_DRY_RUN: check it and change nothing
 * @OCS_FORCE: act on the port of a slice; delete a slice even if a circuit stays
 * @OCS_ALLOW_DEGRADED: accept a slice that lacks some links
 * @OCS_PRUNE: retire what the plan of a pod leaves out
 * @OCS_NO_WAIT: return while the transaction runs; see ocs_transaction_poll()
 * @OCS_HEAL: have ocsd swap out the members of the new slice that fail
 */
enum ocs_flag {
	OCS_DRY_RUN = 1 << 0,
	OCS_FORCE = 1 << 1,
	OCS_ALLOW_DEGRADED = 1 << 2,
	OCS_PRUNE = 1 << 3,
	OCS_NO_WAIT = 1 << 4,
	OCS_HEAL = 1 << 5,
};

/**
 * enum ocs_part - a part of a snapshot
 * @OCS_PART_POD: the pod; the parts from cubes to neighbours imply it
 * @OCS_PART_PODS: every pod
 * @OCS_PART_CUBES: its cubes
 * @OCS_PART_CABLES: its cables and labels, or those of the slice's cubes
 * @OCS_PART_HOSTS: its own host names, or those in the slice's cubes
 * @OCS_PART_MARKS: its health marks
 * @OCS_PART_NEIGHBOURS: current reports, the simulator's too; implies switches and cables
 * @OCS_PART_SWITCHES: all switches
 * @OCS_PART_PORTS: the ports of the switch, or all
 * @OCS_PART_CIRCUITS: the circuits on the slice's chips, those of the switch, or all
 * @OCS_PART_WIRING: likewise, those that are wanted
 * @OCS_PART_SLICES: the slice, or those of the pod if it is named, or through the switch
 * @OCS_PART_MEMBERS: their members; implies slices
 * @OCS_PART_WHOLE_POD: with a slice named, do not narrow the other parts to it
 */
enum ocs_part {
	OCS_PART_POD = 1 << 0,
	OCS_PART_PODS = 1 << 1,
	OCS_PART_CUBES = 1 << 2,
	OCS_PART_CABLES = 1 << 3,
	OCS_PART_HOSTS = 1 << 4,
	OCS_PART_MARKS = 1 << 5,
	OCS_PART_NEIGHBOURS = 1 << 6,
	OCS_PART_SWITCHES = 1 << 7,
	OCS_PART_PORTS = 1 << 8,
	OCS_PART_CIRCUITS = 1 << 9,
	OCS_PART_WIRING = 1 << 10,
	OCS_PART_SLICES = 1 << 11,
	OCS_PART_MEMBERS = 1 << 12,
	OCS_PART_WHOLE_POD = 1 << 13,
};

/**
 * struct ocs_query - what to put in a snapshot
 * @parts: enum ocs_part
 * @pod: the name of a pod, or NULL
 * @slice: the name of a slice, which is then the only one in the snapshot, or NULL
 * @sw: the name of a switch, or NULL
 */
struct ocs_query {
	unsigned int parts;
	const char *pod;
	const char *slice;
	const char *sw;
};

/**
 * struct ocs_fault - a step of a transaction that failed
 * @sw: the name of the switch
 * @port: for each side, or 0
 * @cube: the cube cabled to each, or %OCS_NONE
 * @cause: why
 * @culprit: the side to blame, or %OCS_NONE
 */
struct ocs_fault {
	char sw[OCS_NAME_SIZE];
	uint32_t port[2];
	uint32_t cube[2];
	enum ocs_cause cause;
	uint32_t culprit;
};

/**
 * struct ocs_faults - a count of faults, and the first few
 * @count: all of them
 * @n_first: the length of @first
 * @first: the first few
 */
struct ocs_faults {
	uint32_t count;
	uint32_t n_first;
	struct ocs_fault first[OCS_MAX_FAULTS];
};

/**
 * struct ocs_transaction - a change to the hardware
 * @id: 0 for a dry run, or if all was so already
 * @repeated: an earlier request did the work, or is doing it
 * @change: what was asked
 * @outcome: how it ended
 * @pod: the pod of @slice
 * @slice: the slice that it changed, or empty
 * @slice_id: its id
 * @slice_state: enum ocs_slice_state, or %OCS_NONE if there is no such slice now
 * @added: circuits to make
 * @removed: circuits to break
 * @faults: the steps that failed; if it is done, those that it was allowed to skip
 * @left: the steps whose undo failed
 * @unsaved: why ocsd could not save it, or empty
 */
struct ocs_transaction {
	uint32_t id;
	bool repeated;
	enum ocs_change change;
	enum ocs_outcome outcome;
	char pod[OCS_NAME_SIZE];
	char slice[OCS_NAME_SIZE];
	uint32_t slice_id;
	uint32_t slice_state;
	uint32_t added;
	uint32_t removed;
	struct ocs_faults faults;
	struct ocs_faults left;
	char unsaved[OCS_MAX_TEXT + 1];
};

/**
 * struct ocs_planner - chooses the members and links of a graph slice
 * @plan: fills in a zeroed layout, whose arrays its caller frees even after a failure, or returns
 *	an error as ocs_place() does. It is called again after a lost race or a failed preflight.
 * @parts: enum ocs_part, for what it needs in the snapshot beside the pod, cubes and hosts
 * @digest: stands for what is asked; a request repeats another only if these are equal
 * @data: for @plan
 */
struct ocs_planner {
	int (*plan)(const struct ocs_planner *planner, const struct ocs_snapshot *snapshot,
		    const struct ocs_limits *limits, struct ocs_layout *layout,
		    struct ocs_error *error);
	unsigned int parts;
	uint64_t digest;
	const void *data;
};

/**
 * struct ocs_request - a change to a slice; each call reads the fields that apply to it
 * @flags: enum ocs_flag
 * @pod: its pod
 * @name: its name
 * @owner: its owner label, which an existing slice must have; or NULL
 * @id: the id that an existing slice must have, or 0
 * @ttl: the length of its lease in seconds, or 0 for none; to renew, 0 for as before
 * @shape: to create
 * @twisted: to create
 * @what: the chip, host or cube to swap out, or NULL for all that failed
 * @on: where to place it or the replacement, as for ocs_parse_chips_list(); or NULL
 * @avoid: where not to, or NULL
 * @spares: to create or resize, how many whole healthy cubes must stay free
 * @links: to create a graph in place of a shape, as for ocs_place_links(); or NULL
 * @n_links: the length of @links
 * @planner: to create a graph that this chooses, or NULL
 * @chips: to create a graph of this many chips on any hosts, or 0
 * @design: how to choose its links; the members are left out
 */
struct ocs_request {
	unsigned int flags;
	const char *pod;
	const char *name;
	const char *owner;
	uint32_t id;
	uint32_t ttl;
	uint32_t shape[3];
	bool twisted;
	const char *what;
	const char *on;
	const char *avoid;
	uint32_t spares;
	const struct ocs_link *links;
	size_t n_links;
	const struct ocs_planner *planner;
	uint32_t chips;
	struct ocs_design design;
};

#define OCS_MAX_SET_ASIDE 16

/**
 * struct ocs_result - what came of a create or a swap
 * @transaction: the last one
 * @snapshot: the pod and its hosts, and the slice with its members: as it now is
 *	after a create, and as it was before a swap
 * @moves: the members that a swap replaced; in a designed graph, the hosts
 * @n_moves: the length of @moves
 * @set_aside: the chips that failed the preflight and were drained, even if the call failed
 * @n_set_aside: the length of @set_aside
 * @rulings: the verdicts on the constraints of a create or resize, even a failed one
 * @n_unusable: link ends that a new graph does without, as their port or switch is out of order
 */
struct ocs_result {
	struct ocs_transaction transaction;
	struct ocs_snapshot *snapshot;
	struct ocs_move *moves;
	size_t n_moves;
	struct ocs_mark set_aside[OCS_MAX_SET_ASIDE];
	size_t n_set_aside;
	struct ocs_rulings rulings;
	uint32_t n_unusable;
};

/**
 * struct ocs_audit - how to audit a pod
 * @pod: the pod
 * @flags: %OCS_DRY_RUN to learn only what would be covered
 * @light_only: hosts report light, but not whom they hear
 * @wait_ms: how long to wait for their reports in each setting
 * @required: the kinds of evidence whose lack is a fault
 */
struct ocs_audit {
	const char *pod;
	unsigned int flags;
	bool light_only;
	uint32_t wait_ms;
	unsigned int required;
};

/**
 * enum ocs_event_kind - what happened
 * @OCS_EVENT_TRANSACTION: a transaction ended
 * @OCS_EVENT_SLICE: a slice changed state outside one
 * @OCS_EVENT_MARK: chips were marked or repaired
 * @OCS_EVENT_SWITCH: a switch appeared or changed
 * @OCS_EVENT_SWITCH_DELETED: it was deleted
 * @OCS_EVENT_POD: a pod was made or changed
 * @OCS_EVENT_POD_DELETED: it was deleted
 * @OCS_EVENT_OVERRUN: events were lost; read the state again
 * @OCS_EVENT_UNLOADED: the module was unloaded
 * @OCS_EVENT_LOADED: it was loaded again; open a new client and read the state again
 */
enum ocs_event_kind {
	OCS_EVENT_TRANSACTION,
	OCS_EVENT_SLICE,
	OCS_EVENT_MARK,
	OCS_EVENT_SWITCH,
	OCS_EVENT_SWITCH_DELETED,
	OCS_EVENT_POD,
	OCS_EVENT_POD_DELETED,
	OCS_EVENT_OVERRUN,
	OCS_EVENT_UNLOADED,
	OCS_EVENT_LOADED,
};

/**
 * struct ocs_event - an event
 * @kind: which member of the union it has, if any
 * @generation: grows with every change
 * @load_id: differs for each load of the module
 * @transaction: the transaction
 * @slice: the slice, with no members
 * @mark: the mark
 * @sw: the switch
 * @pod: the pod
 */
struct ocs_event {
	enum ocs_event_kind kind;
	uint64_t generation;
	uint64_t load_id;
	union {
		struct ocs_transaction transaction;
		struct ocs_slice slice;
		struct ocs_mark mark;
		struct ocs_switch sw;
		struct ocs_pod pod;
	};
};

int ocs_open(struct ocs_client **client, struct ocs_error *error);
void ocs_close(struct ocs_client *client);

/*
 * Each part is consistent in itself; in a busy pod, ports and circuits are so
 * for each switch. The caller gives *@snapshot to ocs_snapshot_free().
 */
int ocs_snapshot_take(struct ocs_client *client, const struct ocs_query *query,
		      struct ocs_snapshot **snapshot, struct ocs_error *error);
/* A snapshot that has only this port. */
int ocs_port_get(struct ocs_client *client, const struct ocs_port_name *port,
		 struct ocs_snapshot **snapshot, struct ocs_error *error);

/*
 * Place a slice, or the replacements for its members, and wait for the light.
 * A lost race is placed again; a cube that fails the preflight is set aside and
 * another tried, unless %OCS_NO_WAIT is given. Release @result even after a failure.
 */
int ocs_slice_create(struct ocs_client *client, const struct ocs_request *request,
		     struct ocs_result *result, struct ocs_error *error);
int ocs_slice_swap(struct ocs_client *client, const struct ocs_request *request,
		   struct ocs_result *result, struct ocs_error *error);
void ocs_result_release(struct ocs_result *result);
/* Make a slice of a cluster; no mirror moves. Of @request it reads flags, pod, name and owner. */
int ocs_slice_adopt(struct ocs_client *client, const struct ocs_request *request,
		    const struct ocs_cluster *cluster, struct ocs_transaction *transaction,
		    struct ocs_error *error);
int ocs_slice_delete(struct ocs_client *client, const struct ocs_request *request,
		     struct ocs_transaction *transaction, struct ocs_error *error);

int ocs_slice_renew(struct ocs_client *client, const struct ocs_request *request,
		    struct ocs_transaction *transaction, struct ocs_error *error);

/* Read the switches of a slice back, call ocs_verify(), and degrade it if it is miswired. */
int ocs_slice_verify(struct ocs_client *client, const char *pod, const char *name,
		     unsigned int required, struct ocs_verdict *verdict, struct ocs_error *error);
/* Check the cabling of the free cubes, which no slice can have meanwhile. */
int ocs_pod_audit(struct ocs_client *client, const struct ocs_audit *audit,
		  struct ocs_verdict *verdict, struct ocs_error *error);

/* Load the pod, cables, labels and hosts of @plan. Its switches are matched by name. */
int ocs_pod_load(struct ocs_client *client, const struct ocs_snapshot *plan, unsigned int flags,
		 struct ocs_error *error);
int ocs_pod_delete(struct ocs_client *client, const char *pod, unsigned int flags,
		   struct ocs_error *error);
/* A time of 0 in @mark is now. */
int ocs_mark_set(struct ocs_client *client, const struct ocs_mark *mark, unsigned int flags,
		 struct ocs_error *error);
int ocs_neighbours_report(struct ocs_client *client, const char *pod,
			  const struct ocs_neighbour *reports, size_t count, unsigned int flags,
			  struct ocs_error *error);

/* Read back the switch @sw, or the switches of @slice, or with neither all. */
int ocs_switch_read(struct ocs_client *client, const char *sw, const char *slice,
		    struct ocs_error *error);
int ocs_switch_sync(struct ocs_client *client, const char *sw, unsigned int flags,
		    struct ocs_transaction *transaction, struct ocs_error *error);
int ocs_switch_fence(struct ocs_client *client, const char *sw, unsigned int flags,
		     struct ocs_error *error);
int ocs_switch_delete(struct ocs_client *client, const char *sw, unsigned int flags,
		      struct ocs_error *error);

int ocs_port_block(struct ocs_client *client, const struct ocs_port_name *port, bool block,
		   unsigned int flags, struct ocs_transaction *transaction,
		   struct ocs_error *error);
int ocs_port_replace(struct ocs_client *client, const struct ocs_port_name *port,
		     const struct ocs_port_name *spare, unsigned int flags,
		     struct ocs_transaction *transaction, struct ocs_error *error);
/* The ports may come in either order. */
int ocs_circuit_add(struct ocs_client *client, const struct ocs_port_name *one,
		    const struct ocs_port_name *other, unsigned int flags,
		    struct ocs_transaction *transaction, struct ocs_error *error);
int ocs_circuit_delete(struct ocs_client *client, const struct ocs_port_name *port,
		       unsigned int flags, struct ocs_transaction *transaction,
		       struct ocs_error *error);

/*
 * Bring @transaction up to date by its id, and return what the call that began
 * it would have. ocs_transaction_poll() returns -EINPROGRESS in place of
 * waiting; call it again when ocs_client_fd(), valid from then on, is readable.
 */
int ocs_transaction_wait(struct ocs_client *client, struct ocs_transaction *transaction,
			 struct ocs_error *error);
int ocs_transaction_poll(struct ocs_client *client, struct ocs_transaction *transaction,
			 struct ocs_error *error);
int ocs_client_fd(const struct ocs_client *client);
/* For example "ocs3/17A: the mirror does not tune". */
struct ocs_error ocs_faults_text(const struct ocs_faults *faults);

/*
 * A monitor follows the module across reloads. ocs_monitor_next() blocks unless
 * its fd is readable, and returns -EAGAIN for a message that is no event.
 */
int ocs_monitor_open(struct ocs_monitor **monitor, struct ocs_error *error);
int ocs_monitor_next(struct ocs_monitor *monitor, struct ocs_event *event, struct ocs_error *error);
int ocs_monitor_fd(const struct ocs_monitor *monitor);
void ocs_monitor_close(struct ocs_monitor *monitor);

#pragma GCC visibility pop

#endif
