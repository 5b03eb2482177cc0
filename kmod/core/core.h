/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The objects of the core. One mutex, ocs.lock, guards them all. It is never
 * held while a driver runs, so nothing that takes it waits for hardware.
 */
#ifndef _OCS_CORE_H
#define _OCS_CORE_H

#include <linux/bitmap.h>
#include <linux/list.h>
#include <linux/mutex.h>
#include <linux/slab.h>
#include <linux/timekeeping.h>
#include <linux/workqueue.h>
#include <linux/xarray.h>

#include "geometry.h"
#include "ocs_driver.h"

#define OCS_NAME_SIZE (OCS_MAX_NAME + 1)
/* The most link ends on a cube, reached by one of 64x1x1. */
#define OCS_MAX_ENDS (4 * OCS_MAX_CUBE_CHIPS + 2)

struct genl_info;
struct netlink_ext_ack;
struct nlattr;
struct sk_buff;

/**
 * struct ocs_port - one mirror
 * @sw: its switch
 * @cube: the cube that its cable leads to, or NULL
 * @slice: the owner of @want, or of the leftover of a failed undo; NULL for an operator
 * @txn: the transaction that has reserved it
 * @txn_next: the next port that @txn has reserved
 * @moved: when it last moved, in milliseconds since 1970
 * @power: the last reading
 * @loss: the last reading; on A ports only
 * @baseline: @loss when the wanted circuit was first lit
 * @position: the last reading, if @has_position
 * @number: counts from 1
 * @end: the link end of @cube
 * @peer: the port that the hardware last confirmed it is joined to
 * @maybe: the port that an unanswered batch may join it to
 * @want: the port that the last commit joined it to
 * @next: the port that @txn will join it to
 * @before: @peer when @txn began
 * @spare: the port on the same side that its cable was last moved to
 * @side: enum ocs_side
 * @ours: the core made or wanted the circuit to @peer, so it may break it
 * @unsure: a batch that names the port has not been confirmed
 * @tried: a batch has named the port since @txn began
 * @refused: the driver failed the last op on it, and it is not where it should be
 * @failed: its mirror does not tune
 * @unknown: its driver cannot tell @peer or @blocked, which are the last ones known
 * @has_position: its driver gave @position
 * @blocked: the hardware blocks it
 * @our_block: the core asked for that, so it may unblock it
 * @shut: an operator wants it blocked
 * @miswired: verification found that the wanted circuit joins the wrong ends; on A ports only
 * @lost: counted in the lost circuits of @slice; on A ports only
 *
 * Port numbers are 0 for none. Both ports of a circuit hold the same facts.
 */
struct ocs_port {
	struct ocs_switch *sw;
	struct ocs_cube *cube;
	struct ocs_slice *slice;
	struct ocs_txn *txn;
	struct ocs_port *txn_next;
	u64 moved;
	s32 power;
	s32 loss;
	s32 baseline;
	s32 position[2];
	u16 number;
	u16 end;
	u16 peer;
	u16 maybe;
	u16 want;
	u16 next;
	u16 before;
	u16 spare;
	u8 side;
	u8 ours : 1;
	u8 unsure : 1;
	u8 tried : 1;
	u8 refused : 1;
	u8 failed : 1;
	u8 unknown : 1;
	u8 has_position : 1;
	u8 blocked : 1;
	u8 our_block : 1;
	u8 shut : 1;
	u8 miswired : 1;
	u8 lost : 1;
};

/**
 * struct ocs_switch - a switch; it outlives its driver
 * @id: its index in ocs.switches
 * @name: unique
 * @driver: the name of its last driver
 * @state: up only once a read-back has followed the driver's word
 * @n_ports: for each side
 * @ports: the A ports, then the B ports
 * @dirty: the ports, indexed like @ports, that the next batch must look at
 * @reserved: the port that was reserved last, or NULL
 * @timeout: for one batch, in jiffies
 * @loss_budget: see struct ocs_switch_info
 * @ops: NULL once its driver starts to leave
 * @priv: for @ops
 * @bound: a driver has it, or is still leaving
 * @online: the driver says that it answers
 * @silent: it missed a deadline or failed a read-back
 * @doubt: the ports may be wrong, so the next batch only reads
 * @reread: the driver saw a change, so the next batch also reads
 * @retry: the batch that reads for @reread is followed by another try at refused ops
 * @returned: it was away, so its next reading is followed by a repair of every port
 * @unchecked: slices were restored since it was last read, and may be in conflict
 * @in_flight: the driver has @batch
 * @deadline: when @batch is overdue, in jiffies
 * @read_at: when it was last read back, in jiffies; 0 for never
 * @batch: reused, so that no step after the request can run out of memory
 * @work: builds and submits a batch
 * @timer: the deadline of a batch, or the retry of a read-back
 */
struct ocs_switch {
	u32 id;
	char name[OCS_NAME_SIZE];
	char driver[OCS_NAME_SIZE];
	enum ocs_switch_state state;
	unsigned int n_ports[2];
	struct ocs_port *ports;
	unsigned long *dirty;
	struct ocs_port *reserved;
	unsigned long timeout;
	s32 loss_budget;
	const struct ocs_switch_ops *ops;
	void *priv;
	bool bound;
	bool online;
	bool silent;
	bool doubt;
	bool reread;
	bool retry;
	bool returned;
	bool unchecked;
	bool in_flight;
	u64 deadline;
	u64 read_at;
	struct ocs_batch batch;
	struct work_struct work;
	struct delayed_work timer;
};

/**
 * struct ocs_cable - the fibres of one link end
 * @port: for each side; NULL where it has none
 */
struct ocs_cable {
	struct ocs_port *port[2];
};

/**
 * struct ocs_cube - one cube of a pod
 * @pod: its pod
 * @index: its number
 * @cabled: a bit for each axis on which every link end has a cable
 * @used: the chips that have an @owner
 * @failed: the chips with a failed mark
 * @drained: the chips with a drained mark
 * @held_at: ocs.generation at the last survey that found one of its ports against its use
 * @marks: struct ocs_mark; no chip is in two
 * @neighbours: reports by link end, or NULL before the first
 * @owner: the slice that holds each chip
 * @cables: by link end
 */
struct ocs_cube {
	struct ocs_pod *pod;
	u32 index;
	u32 cabled;
	u64 used;
	u64 failed;
	u64 drained;
	u64 held_at;
	struct list_head marks;
	struct ocs_neighbour *neighbours;
	struct ocs_slice *owner[OCS_MAX_CUBE_CHIPS];
	struct ocs_cable cables[];
};

/**
 * struct ocs_end - where a link leaves a cube
 * @chip: the chip
 * @dir: enum ocs_dir
 */
struct ocs_end {
	u8 chip;
	u8 dir;
};

/**
 * struct ocs_pod - cubes and their cables
 * @id: its index in ocs.pods
 * @name: unique
 * @generation: ocs.generation when its cables or hosts last changed
 * @cube_size: in chips
 * @host_size: in chips
 * @n_hosts: in one cube
 * @cabled: the axes on which some cube is cabled
 * @firmware: its cabling came from ocs_pod_provide()
 * @n_cubes: the length of @cubes
 * @cubes: by number
 * @hosts: own names by cube, then host; NULL where there is none, or if none has one
 * @labels: of its link ends; NULL if none has one
 * @n_ends: the link ends of one cube
 * @face: the first link end of each direction, then @n_ends
 * @ends: by direction, then chip; so opposite faces list their planes in one order
 */
struct ocs_pod {
	u32 id;
	char name[OCS_NAME_SIZE];
	u64 generation;
	u32 cube_size[OCS_AXES];
	u32 host_size[OCS_AXES];
	u32 n_hosts;
	u32 cabled;
	bool firmware;
	u32 n_cubes;
	struct ocs_cube **cubes;
	char **hosts;
	struct ocs_labels *labels;
	u32 n_ends;
	u16 face[OCS_DIRS + 1];
	struct ocs_end ends[OCS_MAX_ENDS];
};

/**
 * struct ocs_member - the part of a cube that a slice holds
 * @cube: the cube
 * @chips: a bit for each chip
 */
struct ocs_member {
	struct ocs_cube *cube;
	u64 chips;
};

/**
 * struct ocs_slice - chips, and the circuits that join them
 * @id: its index in ocs.slices
 * @name: unique across pods
 * @owner: a label
 * @by_name: in the table of names
 * @review: in the list of slices whose state may have changed
 * @transient: in the list of slices that end with a socket
 * @portid: that socket, or 0 once it has closed
 * @pod: its pod
 * @txn: the change under way
 * @generation: ocs.generation when its members or their circuits last changed
 * @digest: tells a repeat of the request that made it from another request
 * @created: in milliseconds since 1970
 * @expires: when its lease ends, likewise; 0 for no lease
 * @ttl: the length of its lease in seconds
 * @heal: the recorder is to swap out members that fail
 * @topology: its kind
 * @state: as last announced
 * @shape: in chips; unused for a graph
 * @axes: the axis of the cube that each of its axes runs along
 * @wired: a bit for each axis of the cube on which its members need cables
 * @n_circuits: the circuits that it wants
 * @lost: those that are not as wanted, and the leftovers of a failed undo
 * @broken: an undo failed, and @lost has not been 0 since
 * @unbuilt: that was the undo of its creation
 * @strayed: a failed undo has given it leftovers, which may lie on any cube
 * @restored: it came from the recorder, whose file may be older than the hardware
 * @conflict: foreign circuits show that it is, so none of its mirrors may move
 * @n_members: the length of @members
 * @members: in the order of its grid
 */
struct ocs_slice {
	u32 id;
	char name[OCS_NAME_SIZE];
	char owner[OCS_NAME_SIZE];
	struct hlist_node by_name;
	struct list_head review;
	struct list_head transient;
	u32 portid;
	struct ocs_pod *pod;
	struct ocs_txn *txn;
	u64 generation;
	u64 digest;
	u64 created;
	u64 expires;
	u32 ttl;
	bool heal;
	enum ocs_topology topology;
	enum ocs_slice_state state;
	u32 shape[OCS_AXES];
	u32 axes[OCS_AXES];
	u32 wired;
	u32 n_circuits;
	u32 lost;
	bool broken;
	bool unbuilt;
	bool strayed;
	bool restored;
	bool conflict;
	u32 n_members;
	struct ocs_member *members;
};

/**
 * struct ocs_mark - chips of one cube that were marked together
 * @list: in the marks of @cube, or of the transaction that will apply it
 * @cube: their cube
 * @chips: those that no later mark has taken over
 * @time: in milliseconds since 1970
 * @health: what they were marked as
 * @reason: why
 */
struct ocs_mark {
	struct list_head list;
	struct ocs_cube *cube;
	u64 chips;
	u64 time;
	enum ocs_health health;
	char reason[OCS_MAX_TEXT + 1];
};

/**
 * enum ocs_claim - which chips a slice may take
 * @OCS_CLAIM_HEALTHY: healthy ones, on cubes that no other circuit ends on
 * @OCS_CLAIM_KEEPING: those, and any that it has already
 * @OCS_CLAIM_AS_FOUND: any that no other slice has, because they are wired already
 */
enum ocs_claim {
	OCS_CLAIM_HEALTHY,
	OCS_CLAIM_KEEPING,
	OCS_CLAIM_AS_FOUND,
};

/**
 * struct ocs_core - everything
 * @lock: guards it all
 * @wq: runs batches and deadlines
 * @generation: grows with every change
 * @load_id: tells this load of the module from another
 * @last_slice_id: the highest that a slice has had
 * @restoring: the state is incomplete, so no mirror may move
 * @switches: by id
 * @pods: by id
 * @slices: by id
 */
struct ocs_core {
	struct mutex lock; /* guards every object of the core */
	struct workqueue_struct *wq;
	u64 generation;
	u64 load_id;
	u32 last_slice_id;
	bool restoring;
	struct xarray switches;
	struct xarray pods;
	struct xarray slices;
};

extern struct ocs_core ocs;

static inline u64 ocs_now(void)
{
	/* The clock of file times, which date neighbour reports. */
	return ktime_to_ms(ktime_get_coarse_real());
}

static inline unsigned int ocs_n_ports(const struct ocs_switch *sw)
{
	return sw->n_ports[OCS_SIDE_A] + sw->n_ports[OCS_SIDE_B];
}

#define ocs_for_each_port(it, sw) \
	for (struct ocs_port * (it) = (sw)->ports; (it) < (sw)->ports + ocs_n_ports(sw); (it)++)

#define ocs_for_each_a_port(it, sw) \
	for (struct ocs_port * (it) = (sw)->ports; (it) < (sw)->ports + (sw)->n_ports[OCS_SIDE_A]; \
	     (it)++)

/* NULL if the switch has no such port, as for number 0. */
static inline struct ocs_port *ocs_port(const struct ocs_switch *sw, enum ocs_side side, u32 number)
{
	if (!number || number > sw->n_ports[side])
		return NULL;
	return &sw->ports[(side == OCS_SIDE_B ? sw->n_ports[OCS_SIDE_A] : 0) + number - 1];
}

/* Port @number on the other side from @port. */
static inline struct ocs_port *ocs_across(const struct ocs_port *port, u32 number)
{
	return ocs_port(port->sw, !port->side, number);
}

/* The slice that holds the chip which @port is cabled to. */
static inline struct ocs_slice *ocs_port_user(const struct ocs_port *port)
{
	return port->cube ? port->cube->owner[port->cube->pod->ends[port->end].chip] : NULL;
}

/* One of the ports of a cable, or NULL if the link end has none. */
static inline struct ocs_port *ocs_cable_port(const struct ocs_cable *cable)
{
	return cable->port[OCS_SIDE_A] ?: cable->port[OCS_SIDE_B];
}

/* The first port of @cube at or after slot *@i, which it moves past that port. */
static inline struct ocs_port *ocs_cube_next_port(const struct ocs_cube *cube, u32 *i)
{
	struct ocs_port *port = NULL;

	for (; !port && *i < 2 * cube->pod->n_ends; ++*i)
		port = cube->cables[*i / 2].port[*i % 2];
	return port;
}

#define ocs_for_each_cube_port(port, cube, i) \
	for ((i) = 0; ((port) = ocs_cube_next_port(cube, &(i)));)

/* Have the next batch of its switch look at @port. */
static inline void ocs_port_mark_dirty(struct ocs_port *port)
{
	__set_bit(port - port->sw->ports, port->sw->dirty);
}

static inline bool ocs_port_is_foreign(const struct ocs_port *port)
{
	return port->peer && !port->ours;
}

static inline bool ocs_switch_answers(const struct ocs_switch *sw)
{
	return sw->online && !sw->silent;
}

static inline bool ocs_switch_is_dark(const struct ocs_switch *sw)
{
	return sw->state == OCS_SWITCH_STATE_FAILED;
}

/* text.c */
bool ocs_is_name(const char *name);
int ocs_get_name(char *name, const struct nlattr *attr, struct netlink_ext_ack *extack);
int ocs_check_text(const struct nlattr *attr, struct netlink_ext_ack *extack);

/* switch.c */
struct ocs_switch *ocs_switch_create(const struct ocs_switch_info *info);
void ocs_switch_free(struct ocs_switch *sw);
struct ocs_switch *ocs_switch_by_name(const char *name);
void ocs_switch_announce(struct ocs_switch *sw);
void ocs_switch_enter(struct ocs_switch *sw, enum ocs_switch_state state);

/* driver.c */
void ocs_driver_init(struct ocs_switch *sw);
void ocs_driver_kick(struct ocs_switch *sw);

/* user_driver.c */
void ocs_user_drivers_socket_closed(u32 portid);
void ocs_user_drivers_exit(void);

/* batch.c */
void ocs_batch_add_ops(struct ocs_switch *sw);
void ocs_batch_clear_readings(struct ocs_switch *sw);
bool ocs_batch_take_results(struct ocs_switch *sw, int err);
int ocs_batch_take_readings(struct ocs_switch *sw);

/* calibrate.c */
struct ocs_port *ocs_calibration_peer(const struct ocs_port *a);

/* port.c */
int ocs_port_check_forced(const struct ocs_port *port, struct genl_info *info);

/* circuit.c */
enum ocs_cause ocs_circuit_cause(const struct ocs_port *a, u16 b);
const struct ocs_port *ocs_circuit_culprit(const struct ocs_port *one, const struct ocs_port *other,
					   enum ocs_cause cause);
void ocs_circuit_own(struct ocs_port *port, struct ocs_slice *slice);
void ocs_circuit_assess(struct ocs_port *a);

/* pod.c */
struct ocs_pod *ocs_pod_by_name(const struct nlattr *attr);
struct ocs_pod *ocs_pod_open(const char *name, const u32 *cube, const u32 *host,
			     struct netlink_ext_ack *extack);
void ocs_pod_free(struct ocs_pod *pod);
void ocs_pod_announce(struct ocs_pod *pod);
int ocs_pod_end(const struct ocs_pod *pod, u32 chip, u32 dir);

/* cabling.c */
void ocs_cable_plug(struct ocs_cube *cube, u32 end, enum ocs_side side, struct ocs_port *port);

/* cube.c */
struct ocs_cube *ocs_cube_alloc(struct ocs_pod *pod, u32 index);
void ocs_cube_free(struct ocs_cube *cube);
int ocs_cube_check_unused(const struct ocs_cube *cube, struct netlink_ext_ack *extack);
void ocs_cube_give(const struct ocs_member *member, struct ocs_slice *slice);
void ocs_cubes_survey(void);
int ocs_cube_check(const struct ocs_member *member, const struct ocs_slice *slice,
		   enum ocs_claim claim, const struct nlattr *attr, struct netlink_ext_ack *extack);
struct ocs_cube *ocs_cube_pick(const struct ocs_slice *slice, unsigned long *taken);

/* host.c */
char **ocs_hosts_merge(const struct ocs_pod *pod, u32 n_cubes, struct genl_info *info);
void ocs_hosts_free(char **names, u32 count);

/* label.c */
struct ocs_labels *ocs_labels_merge(const struct ocs_pod *pod, u32 n_cubes, struct genl_info *info);
bool ocs_labels_differ(const struct ocs_labels *one, const struct ocs_labels *other);
void ocs_labels_free(struct ocs_labels *labels);

/* mark.c */
int ocs_mark_add(struct ocs_txn *txn, const struct ocs_member *what, enum ocs_health health,
		 const char *reason, u64 time);
int ocs_mark_put(struct sk_buff *skb, const struct ocs_mark *mark);
void ocs_mark_apply(struct ocs_mark *mark);
void ocs_marks_free(struct ocs_cube *cube);

/* slice.c */
struct ocs_slice *ocs_slice_by_name(const struct nlattr *attr);
int ocs_slice_add(struct ocs_slice *slice);
void ocs_slice_free(struct ocs_slice *slice);
void ocs_slice_destroy(struct ocs_slice *slice);
int ocs_slice_put(struct sk_buff *skb, const struct ocs_slice *slice);
int ocs_member_put(struct sk_buff *skb, const struct ocs_slice *slice, u32 index);
bool ocs_slice_has_failed_chip(const struct ocs_slice *slice);
void ocs_slice_refresh(struct ocs_slice *slice);
void ocs_slice_review_later(struct ocs_slice *slice);
void ocs_slices_review(void);
int ocs_slice_fit(const struct ocs_slice *slice, u64 chips, u32 *axes, const struct nlattr *attr,
		  struct netlink_ext_ack *extack);
struct ocs_slice *ocs_slice_get_guarded(struct genl_info *info);
int ocs_slice_check_idle(const struct ocs_slice *slice, struct netlink_ext_ack *extack);

/* slice_create.c */
struct ocs_slice *ocs_slice_from_request(struct genl_info *info);

/* slice_layout.c */
int ocs_layout_read_shape(struct ocs_slice *slice, struct genl_info *info);
int ocs_layout_read_members(struct ocs_slice *slice, enum ocs_claim claim, struct genl_info *info);
int ocs_layout_wire(struct ocs_txn *txn, struct genl_info *info);

/* slice_graph.c */
int ocs_graph_wire(struct ocs_txn *txn, struct genl_info *info);

/* slice_set.c */
struct ocs_txn *ocs_redraft(enum ocs_change change, struct ocs_slice *slice,
			    struct genl_info *info);

/* slice_lease.c */
int ocs_lease_read(struct ocs_slice *slice, struct genl_info *info);

/* slice_delete.c */
void ocs_slice_bind_to_socket(struct ocs_slice *slice);
void ocs_slice_abandon(struct ocs_slice *slice);
void ocs_reaper_kick(void);
void ocs_reaper_socket_closed(u32 portid);
void ocs_reaper_exit(void);

/* restore.c */
bool ocs_slice_meets_foreign(const struct ocs_slice *slice);
void ocs_restore_check(struct ocs_switch *sw);
void ocs_restore_end(void);

#endif
