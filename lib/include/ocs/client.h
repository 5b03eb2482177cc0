/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/client.h
 *
 * Talking to the kernel. One thread at a time may use a client. A pod name of NULL means the only
 * pod.
 *
 * These errors mean the same in every call:
 *
 * - %-EINVAL: it can never work
 * - %-ENOENT: a name stands for nothing
 * - %-ENOSPC: no room now
 * - %-EEXIST: the name is in use, from another request
 * - %-ESTALE: the slice has another id or owner
 * - %-EBUSY: a slice, circuit or cable is in the way
 * - %-EHOSTDOWN: it needs a switch that is not up
 * - %-EIO: the hardware failed, and the change was undone
 * - %-EUCLEAN: the undo failed too
 * - %-ENOTCONN: it needs ocsd
 * - %-ECANCELED: ocsd could not save the change, which was undone
 */
#ifndef OCS_CLIENT_H
#define OCS_CLIENT_H

#include <ocs/adopt.h>
#include <ocs/constraint.h>
#include <ocs/verify.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/**
 * DOC: struct ocs_client
 *
 * A connection to the kernel, from ocs_open(). It is opaque.
 */
struct ocs_client;

/**
 * DOC: struct ocs_monitor
 *
 * A subscription to events, from ocs_monitor_open(). It is opaque.
 */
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
 * @parts: &enum ocs_part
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
 * @slice_state: &enum ocs_slice_state, or %OCS_NONE if there is no such slice now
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
 * @parts: &enum ocs_part, for what it needs in the snapshot beside the pod, cubes and hosts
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
 * @flags: &enum ocs_flag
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

/**
 * define OCS_MAX_SET_ASIDE - the most cubes that one call drains for failing the preflight
 */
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
 * @duration: how long a transaction took, in microseconds; otherwise 0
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
	uint32_t duration;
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

/**
 * ocs_open() - connect to the kernel
 * @client: gets the connection, for ocs_close()
 * @error: why it failed
 *
 * Anyone may open a client and read through it; changes need CAP_NET_ADMIN. It fails if ocs.ko is
 * not loaded.
 */
int ocs_open(struct ocs_client **client, struct ocs_error *error);

/**
 * ocs_close() - end a connection; transactions that it began run on
 * @client: from ocs_open(), or NULL
 */
void ocs_close(struct ocs_client *client);

/**
 * ocs_snapshot_take() - copy some of the kernel's state
 * @client: from ocs_open()
 * @query: the parts wanted, and what to narrow them to
 * @snapshot: gets the copy, for ocs_snapshot_free()
 * @error: why it failed
 *
 * Each part is consistent in itself; in a busy pod, ports and circuits are so for each switch. No
 * hardware is asked: see ocs_switch_read().
 */
int ocs_snapshot_take(struct ocs_client *client, const struct ocs_query *query,
		      struct ocs_snapshot **snapshot, struct ocs_error *error);

/**
 * ocs_port_get() - take a snapshot that has only one port
 * @client: from ocs_open()
 * @port: the port
 * @snapshot: gets the copy, for ocs_snapshot_free()
 * @error: why it failed
 */
int ocs_port_get(struct ocs_client *client, const struct ocs_port_name *port,
		 struct ocs_snapshot **snapshot, struct ocs_error *error);

/**
 * ocs_slice_create() - place a slice and wait for its light
 * @client: from ocs_open()
 * @request: its name, and a shape, links, a planner or a chip count
 * @result: what came of it, for ocs_result_release() even after a failure
 * @error: why it failed
 *
 * A lost race is placed again. A cube that fails the preflight is set aside and another tried,
 * unless %OCS_NO_WAIT is given. Repeating a request returns the slice that it made.
 *
 * Return: 0, %-EINVAL if it can never fit, %-ENOSPC if it does not now, %-EEXIST if another request
 * has the name, or another negative errno.
 */
int ocs_slice_create(struct ocs_client *client, const struct ocs_request *request,
		     struct ocs_result *result, struct ocs_error *error);

/**
 * ocs_slice_swap() - replace members of a slice with spares, and wait for the light
 * @client: from ocs_open()
 * @request: the slice and, unless it is all that failed, what to swap out
 * @result: what came of it, for ocs_result_release() even after a failure
 * @error: why it failed
 *
 * It retries as ocs_slice_create() does. With nothing named and nothing failed, it does nothing.
 *
 * Return: 0, %-ENOSPC if there is no spare, or another negative errno.
 */
int ocs_slice_swap(struct ocs_client *client, const struct ocs_request *request,
		   struct ocs_result *result, struct ocs_error *error);

/**
 * ocs_result_release() - free the snapshot and the moves of a result
 * @result: from a create, a swap or a resize, or zeroed
 */
void ocs_result_release(struct ocs_result *result);

/**
 * ocs_slice_adopt() - make a slice of foreign circuits; no mirror moves
 * @client: from ocs_open()
 * @request: gives flags, pod, name and owner
 * @cluster: from ocs_clusters_find()
 * @transaction: gets the change and its outcome
 * @error: why it failed
 */
int ocs_slice_adopt(struct ocs_client *client, const struct ocs_request *request,
		    const struct ocs_cluster *cluster, struct ocs_transaction *transaction,
		    struct ocs_error *error);

/**
 * ocs_slice_delete() - break the circuits of a slice and free its chips
 * @client: from ocs_open()
 * @request: gives flags, pod and name, and perhaps the id or owner to expect
 * @transaction: gets the change and its outcome
 * @error: why it failed
 *
 * Return: 0, also if there is no such slice; %-ESTALE if it has another id or owner; or another
 * negative errno.
 */
int ocs_slice_delete(struct ocs_client *client, const struct ocs_request *request,
		     struct ocs_transaction *transaction, struct ocs_error *error);

/**
 * ocs_slice_renew() - start the lease of a slice again
 * @client: from ocs_open()
 * @request: as for ocs_slice_delete(), and perhaps a new length
 * @transaction: gets the change and its outcome
 * @error: why it failed
 */
int ocs_slice_renew(struct ocs_client *client, const struct ocs_request *request,
		    struct ocs_transaction *transaction, struct ocs_error *error);

/**
 * ocs_slice_verify() - read the switches of a slice back and call ocs_verify()
 * @client: from ocs_open()
 * @pod: the name of its pod, or NULL
 * @name: the name of the slice
 * @required: &enum ocs_evidence, the kinds whose lack is a fault
 * @verdict: the result, for ocs_verdict_release()
 * @error: why it failed
 *
 * A slice that is found miswired turns degraded, until a later call finds it right. No mirror
 * moves.
 *
 * Return: 0, even with faults, or a negative errno.
 */
int ocs_slice_verify(struct ocs_client *client, const char *pod, const char *name,
		     unsigned int required, struct ocs_verdict *verdict, struct ocs_error *error);

/**
 * ocs_pod_audit() - check the cabling of the free cubes, which no slice can have meanwhile
 * @client: from ocs_open()
 * @audit: the pod, and how to go about it
 * @verdict: the result, for ocs_verdict_release()
 * @error: why it failed
 *
 * Return: 0, even with faults, or a negative errno.
 */
int ocs_pod_audit(struct ocs_client *client, const struct ocs_audit *audit,
		  struct ocs_verdict *verdict, struct ocs_error *error);

/**
 * ocs_pod_load() - make a pod, or add to one, whole or not at all
 * @client: from ocs_open()
 * @plan: its pod, cables, labels and hosts; its switches are matched by name
 * @flags: %OCS_DRY_RUN and %OCS_PRUNE
 * @error: why it failed; see ocs_plan_blame()
 */
int ocs_pod_load(struct ocs_client *client, const struct ocs_snapshot *plan, unsigned int flags,
		 struct ocs_error *error);

/**
 * ocs_pod_delete() - forget a pod that has no slice; no mirror moves
 * @client: from ocs_open()
 * @pod: its name, or NULL
 * @flags: %OCS_DRY_RUN or 0
 * @error: why it failed
 */
int ocs_pod_delete(struct ocs_client *client, const char *pod, unsigned int flags,
		   struct ocs_error *error);

/**
 * ocs_mark_set() - mark chips as failed, drained or healthy
 * @client: from ocs_open()
 * @mark: the mark; a time of 0 is now, and an empty pod the only one
 * @flags: %OCS_DRY_RUN or 0
 * @error: why it failed
 *
 * Draining a failed chip leaves it failed.
 */
int ocs_mark_set(struct ocs_client *client, const struct ocs_mark *mark, unsigned int flags,
		 struct ocs_error *error);

/**
 * ocs_neighbours_report() - say whom link ends hear, as evidence for verification
 * @client: from ocs_open()
 * @pod: the name of their pod, or NULL
 * @reports: each replaces the last one of its link end
 * @count: the length of @reports
 * @flags: %OCS_DRY_RUN or 0
 * @error: why it failed; see ocs_reports_blame()
 */
int ocs_neighbours_report(struct ocs_client *client, const char *pod,
			  const struct ocs_neighbour *reports, size_t count, unsigned int flags,
			  struct ocs_error *error);

/**
 * ocs_switch_read() - read switches back, so that the next snapshot is fresh
 * @client: from ocs_open()
 * @sw: the name of one switch, or NULL
 * @slice: the name of a slice whose switches to read, or NULL; with neither, it reads all
 * @error: why it failed
 */
int ocs_switch_read(struct ocs_client *client, const char *sw, const char *slice,
		    struct ocs_error *error);

/**
 * ocs_switch_sync() - read a switch back, make its missing circuits and break its leftovers
 * @client: from ocs_open()
 * @sw: the name of the switch
 * @flags: &enum ocs_flag
 * @transaction: gets the change and its outcome
 * @error: why it failed
 */
int ocs_switch_sync(struct ocs_client *client, const char *sw, unsigned int flags,
		    struct ocs_transaction *transaction, struct ocs_error *error);

/**
 * ocs_switch_fence() - declare an unreachable switch dark
 * @client: from ocs_open()
 * @sw: the name of the switch
 * @flags: %OCS_DRY_RUN or 0
 * @error: why it failed
 *
 * This frees the cubes that its leftover circuits join, so cut its power first.
 */
int ocs_switch_fence(struct ocs_client *client, const char *sw, unsigned int flags,
		     struct ocs_error *error);

/**
 * ocs_switch_delete() - forget a switch that has no cable and no driver
 * @client: from ocs_open()
 * @sw: the name of the switch
 * @flags: %OCS_DRY_RUN or 0
 * @error: why it failed
 *
 * A simulated switch is unplugged from its driver first.
 */
int ocs_switch_delete(struct ocs_client *client, const char *sw, unsigned int flags,
		      struct ocs_error *error);

/**
 * ocs_port_block() - stop the light at a port, or let it through; its circuit stays
 * @client: from ocs_open()
 * @port: the port
 * @block: false to unblock
 * @flags: &enum ocs_flag; the port of a slice needs %OCS_FORCE
 * @transaction: gets the change and its outcome
 * @error: why it failed
 */
int ocs_port_block(struct ocs_client *client, const struct ocs_port_name *port, bool block,
		   unsigned int flags, struct ocs_transaction *transaction,
		   struct ocs_error *error);

/**
 * ocs_port_replace() - plan the cable of a port on a spare, and move its circuit there
 * @client: from ocs_open()
 * @port: the port to leave
 * @spare: a port with no cable, on the same side of the same switch
 * @flags: &enum ocs_flag; the port of a slice needs %OCS_FORCE
 * @transaction: gets the change and its outcome
 * @error: why it failed
 */
int ocs_port_replace(struct ocs_client *client, const struct ocs_port_name *port,
		     const struct ocs_port_name *spare, unsigned int flags,
		     struct ocs_transaction *transaction, struct ocs_error *error);

/**
 * ocs_circuit_add() - join two free ports of one switch
 * @client: from ocs_open()
 * @one: an A port or a B port
 * @other: a port on the other side
 * @flags: &enum ocs_flag
 * @transaction: gets the change and its outcome
 * @error: why it failed
 */
int ocs_circuit_add(struct ocs_client *client, const struct ocs_port_name *one,
		    const struct ocs_port_name *other, unsigned int flags,
		    struct ocs_transaction *transaction, struct ocs_error *error);

/**
 * ocs_circuit_delete() - break the circuit on a port
 * @client: from ocs_open()
 * @port: either of its ports
 * @flags: &enum ocs_flag; the port of a slice needs %OCS_FORCE
 * @transaction: gets the change and its outcome
 * @error: why it failed
 */
int ocs_circuit_delete(struct ocs_client *client, const struct ocs_port_name *port,
		       unsigned int flags, struct ocs_transaction *transaction,
		       struct ocs_error *error);

/**
 * ocs_transaction_wait() - wait for a transaction to end
 * @client: from ocs_open()
 * @transaction: has its id, and is brought up to date
 * @error: why it failed
 *
 * Return: what the call that began it would have, or %-ENODATA if the kernel no longer knows it.
 */
int ocs_transaction_wait(struct ocs_client *client, struct ocs_transaction *transaction,
			 struct ocs_error *error);

/**
 * ocs_transaction_poll() - see whether a transaction has ended
 * @client: from ocs_open()
 * @transaction: has its id, and is brought up to date
 * @error: why it failed
 *
 * Return: as ocs_transaction_wait(), or %-EINPROGRESS; then call it again when ocs_client_fd() is
 * readable.
 */
int ocs_transaction_poll(struct ocs_client *client, struct ocs_transaction *transaction,
			 struct ocs_error *error);

/**
 * ocs_client_fd() - the descriptor that turns readable when a transaction may have ended
 * @client: from ocs_open()
 *
 * Return: it, for poll(); it is valid once ocs_transaction_poll() has returned %-EINPROGRESS.
 */
int ocs_client_fd(const struct ocs_client *client);

/**
 * ocs_faults_text() - put faults into words
 * @faults: from a transaction
 *
 * Return: a message such as "ocs3/17A: the mirror does not tune".
 */
struct ocs_error ocs_faults_text(const struct ocs_faults *faults);

/**
 * ocs_monitor_open() - subscribe to events, also across reloads of the module
 * @monitor: gets the subscription, for ocs_monitor_close()
 * @error: why it failed
 */
int ocs_monitor_open(struct ocs_monitor **monitor, struct ocs_error *error);

/**
 * ocs_monitor_next() - get the next event; it blocks unless ocs_monitor_fd() is readable
 * @monitor: from ocs_monitor_open()
 * @event: gets the event
 * @error: why it failed
 *
 * Return: 0, %-EAGAIN for a message that is no event, or another negative errno.
 */
int ocs_monitor_next(struct ocs_monitor *monitor, struct ocs_event *event, struct ocs_error *error);

/**
 * ocs_monitor_fd() - the descriptor that is readable while a message waits
 * @monitor: from ocs_monitor_open()
 *
 * Return: it, for poll(); the monitor owns it.
 */
int ocs_monitor_fd(const struct ocs_monitor *monitor);

/**
 * ocs_monitor_close() - end a subscription
 * @monitor: from ocs_monitor_open(), or NULL
 */
void ocs_monitor_close(struct ocs_monitor *monitor);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
