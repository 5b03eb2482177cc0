/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _OCS_TRANSACTION_H
#define _OCS_TRANSACTION_H

#include <linux/sched.h>

#include "core.h"

#define OCS_NO_CUBE U16_MAX
#define OCS_NO_SIDE U8_MAX

/**
 * struct ocs_fault - a step that failed
 * @port: for each side, or 0
 * @cube: for each side, or %OCS_NO_CUBE
 * @sw: the id of the switch, or %OCS_MAX_SWITCHES once that is deleted
 * @cause: enum ocs_cause
 * @side: the side to blame, or %OCS_NO_SIDE
 */
struct ocs_fault {
	u16 port[2];
	u16 cube[2];
	u16 sw;
	u8 cause;
	u8 side;
};

/**
 * struct ocs_faults - a count of faults, and the first few
 * @count: all of them
 * @first: as many as fit
 */
struct ocs_faults {
	u32 count;
	struct ocs_fault first[OCS_MAX_FAULTS];
};

/**
 * struct ocs_result - what clients learn of a transaction; it outlives it
 * @id: 0 for a dry run, or when there was nothing to do
 * @ended: in the list of ended transactions
 * @change: what was asked
 * @outcome: how it ended
 * @pod: the name of the pod that it changes, or empty
 * @slice: the name of the slice, or empty
 * @slice_id: its id
 * @slice_state: its state, unless @slice_gone
 * @slice_gone: the slice does not exist
 * @repeated: only in the answer to a repeated request
 * @added: circuits to make
 * @removed: circuits to break
 * @started: when it got its id
 * @duration: microseconds from then to its end, at least 1; 0 until then
 * @faults: steps that failed
 * @left: steps whose undo failed
 * @unsaved: why the recorder did not save it, or empty
 */
struct ocs_result {
	u32 id;
	struct list_head ended;
	enum ocs_change change;
	enum ocs_outcome outcome;
	char pod[OCS_NAME_SIZE];
	char slice[OCS_NAME_SIZE];
	u32 slice_id;
	enum ocs_slice_state slice_state;
	bool slice_gone;
	bool repeated;
	u32 added;
	u32 removed;
	ktime_t started;
	u32 duration;
	struct ocs_faults faults;
	struct ocs_faults left;
	char unsaved[OCS_MAX_TEXT + 1];
};

/**
 * struct ocs_txn_ops - what is particular to one kind of change
 * @begin: Take what it needs beside ports. May fail, and then takes nothing.
 * @end: Keep or give back that, as the outcome says.
 * @release: Free the data, whether or not the transaction began.
 */
struct ocs_txn_ops {
	int (*begin)(struct ocs_txn *txn);
	void (*end)(struct ocs_txn *txn, enum ocs_outcome outcome);
	void (*release)(struct ocs_txn *txn);
};

/**
 * enum ocs_phase - how far a transaction is
 * @OCS_PHASE_RESERVE: a handler is building it
 * @OCS_PHASE_INTENT: the recorder is saving what it may do
 * @OCS_PHASE_APPLY: the switches are working on it
 * @OCS_PHASE_OUTCOME: they have done so, and the recorder is saving the new state
 * @OCS_PHASE_UNDO: they are putting back what was there
 */
enum ocs_phase {
	OCS_PHASE_RESERVE,
	OCS_PHASE_INTENT,
	OCS_PHASE_APPLY,
	OCS_PHASE_OUTCOME,
	OCS_PHASE_UNDO,
};

/**
 * struct ocs_actor - who asked for a change
 * @uid: the login user, or else the real one
 * @pid: the process, or 0 for the core itself
 * @program: its name
 */
struct ocs_actor {
	u32 uid;
	u32 pid;
	char program[TASK_COMM_LEN];
};

/**
 * struct ocs_txn - one change on its way to the hardware
 * @running: in the list of running transactions
 * @unrecorded: in the list of those that wait for the recorder
 * @actor: for the history
 * @ops: for its kind, or NULL
 * @data: for @ops
 * @result: what clients see
 * @slice: the slice that it changes and that gets its circuits, or NULL
 * @after: a slice as it will leave it; @slice, a draft, or NULL
 * @sw: the switch that it is about, or NULL
 * @marks: struct ocs_mark, to apply if it commits
 * @ports: the ports that it has reserved, switch by switch
 * @last: the switch of the last of them, while a handler builds it
 * @phase: how far it is
 * @allow_degraded: do without the switches that are not up
 * @force: commit whatever came about
 * @keep_intent: move the mirrors and leave what the ports want as it is
 * @read: read back its switches
 * @exclusive: no other change may start while it runs
 * @recorded: the recorder must save it
 * @switches: the switches that it involves
 * @waiting: those whose next batch will carry its steps
 * @flying: those that have such a batch
 */
struct ocs_txn {
	struct list_head running;
	struct list_head unrecorded;
	struct ocs_actor actor;
	const struct ocs_txn_ops *ops;
	void *data;
	struct ocs_result *result;
	struct ocs_slice *slice;
	struct ocs_slice *after;
	struct ocs_switch *sw;
	struct list_head marks;
	struct ocs_port *ports;
	struct ocs_switch *last;
	enum ocs_phase phase;
	bool allow_degraded;
	bool force;
	bool keep_intent;
	bool read;
	bool exclusive;
	bool recorded;
	DECLARE_BITMAP(switches, OCS_MAX_SWITCHES);
	DECLARE_BITMAP(waiting, OCS_MAX_SWITCHES);
	DECLARE_BITMAP(flying, OCS_MAX_SWITCHES);
};

#define ocs_for_each_reserved(it, txn) \
	for (struct ocs_port * (it) = (txn)->ports; (it); (it) = (it)->txn_next)

/* It blocks or unblocks a port, and steers none. */
static inline bool ocs_txn_is_shutter(const struct ocs_txn *txn)
{
	return txn->result->change == OCS_CHANGE_PORT_BLOCK ||
	       txn->result->change == OCS_CHANGE_PORT_UNBLOCK;
}

/* The circuit that @port will want once @txn, which may be NULL, has committed. */
static inline u16 ocs_txn_will_want(const struct ocs_txn *txn, const struct ocs_port *port)
{
	return txn && port->txn == txn && !txn->keep_intent ? port->next : port->want;
}

static inline bool ocs_txn_is_applying(const struct ocs_txn *txn)
{
	return txn && (txn->phase == OCS_PHASE_APPLY || txn->phase == OCS_PHASE_OUTCOME);
}

/* The mirror of @port must stay where it is for now, whatever its goal. */
static inline bool ocs_txn_holds_still(const struct ocs_port *port)
{
	if (ocs.restoring)
		return true;
	return port->txn ? port->txn->phase == OCS_PHASE_INTENT
			 : port->slice && port->slice->conflict;
}

/* The B port that the mirror of @a should point at. */
static inline u16 ocs_txn_goal(const struct ocs_port *a)
{
	return ocs_txn_is_applying(a->txn) ? a->next : a->want;
}

/* A port that someone else blocked stays so until an operator unblocks it. */
static inline bool ocs_txn_goal_blocked(const struct ocs_port *port)
{
	const struct ocs_txn *txn = port->txn;

	if (ocs_txn_is_applying(txn) && ocs_txn_is_shutter(txn))
		return txn->result->change == OCS_CHANGE_PORT_BLOCK;
	return port->shut || (port->blocked && !port->our_block);
}

/* Something that dumps show of @port has changed. */
static inline void ocs_port_touch(struct ocs_port *port)
{
	/* A change to a slice wires only its own chips, which spares a look at the cube. */
	struct ocs_slice *user = port->txn && (port->want || port->next) ? port->txn->slice : NULL;

	user = user ?: ocs_port_user(port);
	ocs.generation++;
	if (user)
		user->generation = ocs.generation;
	if (user && user->conflict)
		ocs_slice_review_later(user);
}

/* transaction.c: for handlers */
bool ocs_txns_include(enum ocs_change change);
bool ocs_txns_exclude(void);
struct ocs_txn *ocs_txn_alloc(enum ocs_change change, struct ocs_slice *slice);
int ocs_txn_reserve(struct ocs_txn *txn, struct ocs_port *port, struct netlink_ext_ack *extack);
int ocs_txn_break(struct ocs_txn *txn, struct ocs_port *port, u16 peer,
		  struct netlink_ext_ack *extack);
int ocs_txn_make(struct ocs_txn *txn, struct ocs_port *one, struct ocs_port *other,
		 struct netlink_ext_ack *extack);
int ocs_txn_link(struct ocs_txn *txn, const struct ocs_cable *one, const struct ocs_cable *other,
		 struct netlink_ext_ack *extack);
int ocs_txn_unwire(struct ocs_txn *txn, const struct ocs_member *member,
		   struct netlink_ext_ack *extack);
int ocs_txn_submit(struct ocs_txn *txn, struct genl_info *info, int err);

/* transaction.c: for the batches of a switch */
bool ocs_txns_wait_for(const struct ocs_switch *sw);
bool ocs_txns_board(struct ocs_switch *sw);
void ocs_txns_recall(struct ocs_switch *sw);
void ocs_txns_land(struct ocs_switch *sw);

/* transaction.c: for the recorder */
void ocs_txn_resume(struct ocs_txn *txn, const char *refusal);
void ocs_txns_doom(const char *why);
bool ocs_txns_would_commit_unseen(void);

/* recorder.c */
int ocs_recorder_admit(struct genl_info *info);
bool ocs_recorder_is_ready(void);
int ocs_recorder_check(u32 portid, struct netlink_ext_ack *extack);
void ocs_recorder_offer(struct ocs_txn *txn);
struct ocs_txn *ocs_recorder_next(void);
void ocs_recorder_socket_closed(u32 portid);
void ocs_recorder_init(void);
void ocs_recorder_exit(void);

/* judge.c */
bool ocs_judge_steps(struct ocs_txn *txn);
bool ocs_judge_undo(struct ocs_txn *txn);

/* outcome.c */
int ocs_result_add(struct ocs_result *result);
void ocs_result_remove(struct ocs_result *result);
void ocs_result_describe(struct ocs_result *result, const struct ocs_slice *slice);
void ocs_result_end(struct ocs_result *result, enum ocs_outcome outcome);
void ocs_result_note(struct ocs_faults *faults, const struct ocs_port *port, u16 peer,
		     enum ocs_cause cause);
int ocs_result_reply(struct sk_buff *skb, struct genl_info *info, const struct ocs_result *result);
int ocs_reply_unchanged(struct genl_info *info, enum ocs_change change,
			const struct ocs_slice *slice);
void ocs_results_forget(const struct ocs_switch *sw);
void ocs_results_free(void);

#endif
