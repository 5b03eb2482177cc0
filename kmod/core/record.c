// SPDX-License-Identifier: GPL-2.0-only
/*
 * What the recorder is given to save. A piece replaces the like of it that was saved before, so
 * the recorder needs no logic of its own for any kind of change.
 */
#include "netlink.h"
#include "transaction.h"

/* The pairs of this many port numbers fit one message, at up to three each. */
#define PORTS_A_PIECE 256

/**
 * struct subject - what a dump describes
 * @txn: the change that is about to commit, or NULL
 * @slice: the slice to describe, or NULL
 * @owner: whose circuits to list; NULL for the operators'
 * @pieces: BIT() of each enum ocs_piece to give
 * @switches: the switches to give pieces of, or NULL for all
 * @sw: only this one, or NULL
 */
struct subject {
	const struct ocs_txn *txn;
	const struct ocs_slice *slice;
	const struct ocs_slice *owner;
	u32 pieces;
	const unsigned long *switches;
	const struct ocs_switch *sw;
};

#define SLICE_PIECES (BIT(OCS_PIECE_SLICE) | BIT(OCS_PIECE_MEMBER) | BIT(OCS_PIECE_CIRCUITS))

/* A test slice, or one that never came about, is not worth restoring. */
static bool is_worth_saving(const struct ocs_slice *slice)
{
	return list_empty(&slice->transient) && !slice->unbuilt;
}

static void describe_change(struct subject *subject, const struct ocs_txn *txn)
{
	subject->switches = txn->switches;
	subject->pieces = BIT(OCS_PIECE_DOUBTS);
	if (txn->phase == OCS_PHASE_INTENT)
		return;
	subject->txn = txn;
	subject->slice = txn->after;
	subject->owner = txn->slice;
	subject->pieces |= BIT(OCS_PIECE_MARK);
	if (!txn->slice)
		subject->pieces |= BIT(OCS_PIECE_CIRCUITS) | BIT(OCS_PIECE_BLOCKS);
	else if (txn->after && is_worth_saving(txn->slice))
		subject->pieces |= SLICE_PIECES;
}

static struct subject subject_of(const struct ocs_dump *dump)
{
	struct subject subject = { .slice = dump->slice, .owner = dump->slice, .sw = dump->sw };
	const struct ocs_slice *slice = dump->slice;

	if (slice) {
		if (is_worth_saving(slice) &&
		    !(slice->txn && slice->txn->result->change == OCS_CHANGE_SLICE_CREATE))
			subject.pieces = SLICE_PIECES;
		if (!slice->n_circuits)
			subject.pieces &= ~BIT(OCS_PIECE_CIRCUITS);
	} else if (dump->sw) {
		subject.pieces = BIT(OCS_PIECE_CIRCUITS) | BIT(OCS_PIECE_DOUBTS) |
				 BIT(OCS_PIECE_BLOCKS);
	} else if (ocs_recorder_next()) {
		describe_change(&subject, ocs_recorder_next());
	}
	return subject;
}

static int put_pair(struct sk_buff *skb, u16 a, u16 b)
{
	const __be16 pair[] = { cpu_to_be16(a), cpu_to_be16(b) };

	return nla_append(skb, sizeof(pair), pair);
}

static const struct ocs_slice *owner_of(const struct subject *subject, const struct ocs_port *a)
{
	return ocs_txn_will_want(subject->txn, a) == a->want ? a->slice : subject->txn->slice;
}

static int put_circuit(struct sk_buff *skb, const struct subject *subject, const struct ocs_port *a)
{
	u16 b = ocs_txn_will_want(subject->txn, a);

	return b && owner_of(subject, a) == subject->owner ? put_pair(skb, a->number, b) : 0;
}

static int put_doubts(struct sk_buff *skb, const struct subject *subject, const struct ocs_port *a)
{
	const struct ocs_slice *owner = owner_of(subject, a);
	u16 saved = !owner || is_worth_saving(owner) ? ocs_txn_will_want(subject->txn, a) : 0;
	/* Where a change may take it: on, or back if its outcome is saved and not yet confirmed. */
	u16 other = a->txn == subject->txn ? a->want : ocs_txn_will_want(a->txn, a);
	/* Foreign circuits must never be in doubt, not even those about to be adopted. */
	const u16 doubts[] = { a->ours ? a->peer : 0, a->maybe != a->peer ? a->maybe : 0,
			       other != a->peer && other != a->maybe ? other : 0 };

	for (int i = 0; i < ARRAY_SIZE(doubts); i++)
		if (doubts[i] && doubts[i] != saved && put_pair(skb, a->number, doubts[i]))
			return -EMSGSIZE;
	return 0;
}

static int put_block(struct sk_buff *skb, const struct subject *subject,
		     const struct ocs_port *port)
{
	bool shut = subject->txn && port->txn == subject->txn && ocs_txn_is_shutter(port->txn)
			    ? ocs_txn_goal_blocked(port)
			    : port->shut;

	if (!shut)
		return 0;
	return port->side == OCS_SIDE_A ? put_pair(skb, port->number, 0)
					: put_pair(skb, 0, port->number);
}

static int put_pairs(struct sk_buff *skb, const struct subject *subject, enum ocs_piece piece,
		     const struct ocs_switch *sw, u32 index)
{
	struct nlattr *pairs;
	int err = 0;

	if (nla_put_string(skb, OCS_A_SWITCH, sw->name) || nla_put_u32(skb, OCS_A_INDEX, index))
		return -EMSGSIZE;
	pairs = nla_nest_start_noflag(skb, OCS_A_PAIRS);
	if (!pairs)
		return -EMSGSIZE;
	for (u32 n = index * PORTS_A_PIECE + 1; n <= (index + 1) * PORTS_A_PIECE && !err; n++) {
		const struct ocs_port *a = ocs_port(sw, OCS_SIDE_A, n);
		const struct ocs_port *b = ocs_port(sw, OCS_SIDE_B, n);

		if (a && piece == OCS_PIECE_CIRCUITS)
			err = put_circuit(skb, subject, a);
		else if (a && piece == OCS_PIECE_DOUBTS)
			err = put_doubts(skb, subject, a);
		else if (piece == OCS_PIECE_BLOCKS)
			err = (a && put_block(skb, subject, a)) ||
			      (b && put_block(skb, subject, b));
	}
	nla_nest_end(skb, pairs);
	return err;
}

static const struct ocs_mark *nth_mark(const struct ocs_txn *txn, unsigned long n)
{
	const struct ocs_mark *mark;

	list_for_each_entry(mark, &txn->marks, list)
		if (!n--)
			return mark;
	return NULL;
}

/* The outer position of a dump is a piece and a switch; the inner one counts their messages. */
static enum ocs_piece piece_at(const struct ocs_dump *dump)
{
	return dump->outer / OCS_MAX_SWITCHES;
}

static const struct ocs_switch *switch_at(const struct ocs_dump *dump)
{
	return xa_load(&ocs.switches, dump->outer % OCS_MAX_SWITCHES);
}

static bool has_message(const struct subject *subject, const struct ocs_dump *dump)
{
	const struct ocs_switch *sw;

	switch (piece_at(dump)) {
	case OCS_PIECE_SLICE:
		return !dump->inner;
	case OCS_PIECE_MEMBER:
		return dump->inner < subject->slice->n_members;
	case OCS_PIECE_MARK:
		return nth_mark(subject->txn, dump->inner);
	default:
		sw = switch_at(dump);
		return sw && (!subject->sw || subject->sw == sw) &&
		       (!subject->switches || test_bit(sw->id, subject->switches)) &&
		       dump->inner * PORTS_A_PIECE < max(sw->n_ports[0], sw->n_ports[1]);
	}
}

/* A slice that is saved whole replaces nothing, so it needs no empty pieces. */
static bool is_needless(const struct ocs_dump *dump)
{
	if (!dump->slice || piece_at(dump) != OCS_PIECE_CIRCUITS)
		return false;
	for (u32 i = 1; i <= PORTS_A_PIECE; i++) {
		const struct ocs_port *a = ocs_port(switch_at(dump), OCS_SIDE_A,
						    dump->inner * PORTS_A_PIECE + i);

		if (a && a->slice == dump->slice)
			return false;
	}
	return true;
}

static bool piece_next(struct ocs_dump *dump, struct ocs_cursor *at)
{
	const struct subject subject = subject_of(dump);

	at->obj = dump;
	for (; piece_at(dump) <= OCS_PIECE_BLOCKS; dump->inner = 0) {
		bool wanted = subject.pieces & BIT(piece_at(dump));

		for (; wanted && has_message(&subject, dump); dump->inner++)
			if (!is_needless(dump))
				return true;
		if (wanted && piece_at(dump) >= OCS_PIECE_CIRCUITS)
			dump->outer++;
		else
			dump->outer = (piece_at(dump) + 1) * OCS_MAX_SWITCHES;
	}
	return false;
}

static int piece_fill(struct sk_buff *skb, const struct ocs_cursor *at)
{
	const struct ocs_dump *dump = at->obj;
	const struct subject subject = subject_of(dump);

	if (nla_put_u8(skb, OCS_A_PIECE, piece_at(dump)))
		return -EMSGSIZE;
	switch (piece_at(dump)) {
	case OCS_PIECE_SLICE:
		return ocs_slice_put(skb, subject.slice);
	case OCS_PIECE_MEMBER:
		return ocs_member_put(skb, subject.slice, dump->inner);
	case OCS_PIECE_MARK:
		return ocs_mark_put(skb, nth_mark(subject.txn, dump->inner));
	default:
		return put_pairs(skb, &subject, piece_at(dump), switch_at(dump), dump->inner);
	}
}

static const struct ocs_view piece_view = {
	.cmd = OCS_CMD_RECORD_GET,
	.filters = BIT(OCS_A_SLICE) | BIT(OCS_A_SWITCH),
	.admit = ocs_recorder_check,
	.next = piece_next,
	.fill = piece_fill,
};

int ocs_nl_record_get_dumpit(struct sk_buff *skb, struct netlink_callback *cb)
{
	return ocs_view_dump(&piece_view, skb, cb);
}

/* A change to one port or circuit has reserved those ports first. */
static int put_ports(struct sk_buff *skb, const struct ocs_txn *txn)
{
	const struct ocs_port *port = txn->ports;

	if (!port || (txn->slice && txn->result->change != OCS_CHANGE_PORT_REPLACE))
		return txn->sw ? nla_put_string(skb, OCS_A_SWITCH, txn->sw->name) : 0;
	return nla_put_string(skb, OCS_A_SWITCH, port->sw->name) ||
	       nla_put_u8(skb, OCS_A_SIDE, port->side) ||
	       nla_put_u32(skb, OCS_A_PORT, port->number) ||
	       (port->txn_next && nla_put_u32(skb, OCS_A_PEER, port->txn_next->number));
}

static int record_fill(struct sk_buff *skb, const struct ocs_cursor *at)
{
	const struct ocs_txn *txn = at->obj;
	const struct ocs_result *result = txn ? txn->result : NULL;

	/* A reply, unlike a refusal, is queued under the lock, so no later signal can pass it. */
	if (!txn)
		return ocs_put_stamp(skb);
	if (txn->slice && (nla_put_string(skb, OCS_A_SLICE, txn->slice->name) ||
			   nla_put_u32(skb, OCS_A_SLICE_ID, txn->slice->id) ||
			   ocs_put_text(skb, OCS_A_OWNER, txn->slice->owner)))
		return -EMSGSIZE;
	if (txn->actor.pid && (nla_put_u32(skb, OCS_A_UID, txn->actor.uid) ||
			       nla_put_u32(skb, OCS_A_PID, txn->actor.pid) ||
			       nla_put_string(skb, OCS_A_PROGRAM, txn->actor.program)))
		return -EMSGSIZE;
	return nla_put_u32(skb, OCS_A_TRANSACTION_ID, result->id) ||
	       nla_put_u8(skb, OCS_A_CHANGE, result->change) ||
	       nla_put_u8(skb, OCS_A_STAGE,
			  txn->phase == OCS_PHASE_INTENT ? OCS_STAGE_INTENT : OCS_STAGE_OUTCOME) ||
	       ocs_put_text(skb, OCS_A_POD, result->pod) ||
	       nla_put_u32(skb, OCS_A_ADDED, result->added) ||
	       nla_put_u32(skb, OCS_A_REMOVED, result->removed) || put_ports(skb, txn);
}

static int record_find(struct genl_info *info, struct ocs_cursor *at)
{
	int err = ocs_recorder_check(info->snd_portid, info->extack);

	if (err)
		return err;
	if (info->attrs[OCS_A_SLICE] || info->attrs[OCS_A_SWITCH])
		return ocs_refuse(info->extack, NULL, -EINVAL, "only a dump takes a filter");
	at->obj = ocs_recorder_next();
	return 0;
}

static const struct ocs_view record_view = {
	.cmd = OCS_CMD_RECORD_GET,
	.find = record_find,
	.fill = record_fill,
};

int ocs_nl_record_get_doit(struct sk_buff *skb, struct genl_info *info)
{
	return ocs_view_get(&record_view, info);
}
