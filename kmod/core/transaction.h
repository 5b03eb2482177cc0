/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _OCS_TRANSACTION_H
#define _OCS_TRANSACTION_H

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
 * @pod: the name of the pod of the slice
 * @slice: the name of the slice, or empty
 * @slice_id: its id
 * @slice_state: its state, unless @slice_gone
 * @slice_gone: the slice does not exist
 * @repeated: only in the answer to a repeated request
 * @added: circuits to make
 * @removed: circuits to break
 * @faults: steps that failed
 * @left: steps whose undo failed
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
	struct ocs_faults faults;
	struct ocs_faults left;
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

enum ocs_phase {
	OCS_PHASE_RESERVE,
	OCS_PHASE_APPLY,
	OCS_PHASE_UNDO,
};

/**
 * struct ocs_txn - one change on its way to the hardware
 * @running: in the list of running transactions
 * @ops: for its kind, or NULL
 * @data: for @ops
 * @result: what clients see
 * @slice: the slice that it changes and that gets its circuits, or NULL
 * @ports: the ports that it has reserved
 * @tail: the end of that list
 * @phase: how far it is
 * @allow_degraded: do without the switches that are not up
 * @force: commit whatever came about
 * @keep_intent: move the mirrors and leave what the ports want as it is
 * @read: read back its switches
 * @switches: the switches that it involves
 * @waiting: those whose next batch will carry its steps
 * @flying: those that have such a batch
 */
struct ocs_txn {
	struct list_head running;
	const struct ocs_txn_ops *ops;
	void *data;
	struct ocs_result *result;
	struct ocs_slice *slice;
	struct ocs_port *ports;
	struct ocs_port **tail;
	enum ocs_phase phase;
	bool allow_degraded;
	bool force;
	bool keep_intent;
	bool read;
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

/* transaction.c: for handlers */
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
u16 ocs_txn_goal(const struct ocs_port *a);
bool ocs_txn_goal_blocked(const struct ocs_port *port);
bool ocs_txns_wait_for(const struct ocs_switch *sw);
bool ocs_txns_board(struct ocs_switch *sw);
void ocs_txns_recall(struct ocs_switch *sw);
void ocs_txns_land(struct ocs_switch *sw);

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
