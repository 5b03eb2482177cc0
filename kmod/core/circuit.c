// SPDX-License-Identifier: GPL-2.0-only
/* Circuits: their health, their listings, and those that operators make by hand. */
#include "netlink.h"
#include "transaction.h"

static bool is_dark(s32 power)
{
	return power != OCS_UNKNOWN && power < OCS_DARK_POWER;
}

/* Why the circuit from @a to B port @number carries no usable light, as far as is known. */
enum ocs_cause ocs_circuit_cause(const struct ocs_port *a, u16 number)
{
	const struct ocs_port *b = ocs_across(a, number);
	/* What a switch cannot see comes last. */
	enum ocs_cause unseen = a->miswired && number == a->want ? OCS_CAUSE_MISWIRED
								 : OCS_CAUSE_NONE;
	const struct ocs_switch *sw = a->sw;

	if (ocs_switch_is_dark(sw))
		return OCS_CAUSE_SWITCH_FAILED;
	if (sw->state != OCS_SWITCH_STATE_UP && (a->peer != number || a->unsure))
		return OCS_CAUSE_UNREACHABLE;
	if (a->peer != number) {
		if (a->failed || b->failed)
			return OCS_CAUSE_MIRROR;
		if (b->peer || ocs_port_is_foreign(a))
			return OCS_CAUSE_OCCUPIED;
		return a->refused || a->txn ? OCS_CAUSE_REFUSED : OCS_CAUSE_MISSING;
	}
	if (a->blocked || b->blocked)
		return OCS_CAUSE_BLOCKED;
	/* With the transceiver off, darkness says nothing of the path. */
	if (a->power == OCS_UNKNOWN || is_dark(a->power))
		return unseen;
	if (is_dark(b->power))
		return OCS_CAUSE_DARK;
	if (sw->loss_budget && a->loss != OCS_UNKNOWN && a->loss > sw->loss_budget)
		return OCS_CAUSE_LOSS;
	return unseen;
}

/* The one port of a circuit that is to blame for @cause, or NULL. @other may be NULL. */
const struct ocs_port *ocs_circuit_culprit(const struct ocs_port *one, const struct ocs_port *other,
					   enum ocs_cause cause)
{
	bool mirror = cause == OCS_CAUSE_MIRROR;
	bool first = mirror ? one->failed : one->blocked;
	bool second = other && (mirror ? other->failed : other->blocked);

	if ((!mirror && cause != OCS_CAUSE_BLOCKED) || first == second)
		return NULL;
	return first ? one : other;
}

static void set_lost(struct ocs_port *a, bool lost)
{
	if (a->lost == lost)
		return;
	a->lost = lost;
	a->slice->lost += lost ? 1 : -1;
	ocs_slice_review_later(a->slice);
}

void ocs_circuit_own(struct ocs_port *port, struct ocs_slice *slice)
{
	set_lost(port, false);
	port->miswired = false;
	port->slice = slice;
}

/* Bring the baseline of @a, and what its slice has lost, up to date. */
void ocs_circuit_assess(struct ocs_port *a)
{
	if (a->txn)
		return;
	if (a->want) {
		enum ocs_cause cause = ocs_circuit_cause(a, a->want);

		if (!cause && a->baseline == OCS_UNKNOWN)
			a->baseline = a->loss;
		if (a->slice)
			set_lost(a, cause);
	} else if (a->slice) {
		if ((a->ours || a->unsure) && !ocs_switch_is_dark(a->sw))
			set_lost(a, true);
		else
			ocs_circuit_own(a, NULL);
	}
}

/* The port that @port is joined to or, failing that, may be. */
static u16 actual_peer(const struct ocs_port *port)
{
	return ocs_switch_is_dark(port->sw) ? 0 : port->peer ?: port->maybe;
}

static u16 wanted_peer(const struct ocs_port *port)
{
	return port->want;
}

static enum ocs_origin origin_of(const struct ocs_port *a, u16 b, const struct ocs_slice **slice)
{
	*slice = NULL;
	if (b == a->want)
		*slice = a->slice;
	else if (a->txn && b == a->next)
		*slice = a->txn->slice;
	else
		return b == a->peer && !a->ours ? OCS_ORIGIN_FOREIGN : OCS_ORIGIN_LEFTOVER;
	return *slice ? OCS_ORIGIN_SLICE : OCS_ORIGIN_OPERATOR;
}

static enum ocs_status status_of(const struct ocs_port *a, enum ocs_cause cause)
{
	if (a->unsure && cause != OCS_CAUSE_SWITCH_FAILED)
		return OCS_STATUS_TUNING;
	if (cause == OCS_CAUSE_BLOCKED)
		return OCS_STATUS_BLOCKED;
	/* A dark path is no fault of the mirrors. */
	return cause && cause < OCS_CAUSE_BLOCKED ? OCS_STATUS_FAILED : OCS_STATUS_TUNED;
}

/* The cursor has the A port and the number of the B port. */
static int circuit_fill(struct sk_buff *skb, const struct ocs_cursor *at)
{
	const struct ocs_port *a = at->obj;
	const struct ocs_slice *slice;
	enum ocs_origin origin = origin_of(a, at->index, &slice);
	enum ocs_cause cause = ocs_circuit_cause(a, at->index);
	const struct ocs_port *culprit = ocs_circuit_culprit(a, ocs_across(a, at->index), cause);

	if (a->peer == at->index && !ocs_switch_is_dark(a->sw) &&
	    (ocs_put_known(skb, OCS_A_LOSS, a->loss) ||
	     (a->want == at->index && ocs_put_known(skb, OCS_A_BASELINE, a->baseline)) ||
	     (is_dark(a->power) && nla_put_flag(skb, OCS_A_NO_SOURCE))))
		return -EMSGSIZE;
	return ocs_put_u32(skb, OCS_A_SWITCH_ID, a->sw->id) ||
	       nla_put_string(skb, OCS_A_SWITCH, a->sw->name) ||
	       ocs_put_u32(skb, OCS_A_A, a->number) || ocs_put_u32(skb, OCS_A_B, at->index) ||
	       ocs_put_u8(skb, OCS_A_STATUS, status_of(a, cause)) ||
	       ocs_put_u8(skb, OCS_A_ORIGIN, origin) ||
	       (slice && nla_put_string(skb, OCS_A_SLICE, slice->name)) ||
	       (cause && ocs_put_u8(skb, OCS_A_CAUSE, cause)) ||
	       (culprit && ocs_put_u8(skb, OCS_A_SIDE, culprit->side));
}

static bool point_at(struct ocs_cursor *at, const struct ocs_port *port, u16 peer)
{
	if (!peer)
		return false;
	at->obj = port->side == OCS_SIDE_A ? port : ocs_across(port, peer);
	at->index = port->side == OCS_SIDE_A ? peer : port->number;
	return true;
}

static int find_by(struct genl_info *info, struct ocs_cursor *at,
		   u16 (*peer_of)(const struct ocs_port *))
{
	const struct ocs_port *port = ocs_get_port(info);

	if (IS_ERR(port))
		return PTR_ERR(port);
	if (info->attrs[OCS_A_SLICE])
		return ocs_refuse(info->extack, info->attrs[OCS_A_SLICE], -EINVAL,
				  "only a dump takes a slice");
	if (!point_at(at, port, peer_of(port)))
		return ocs_refuse(info->extack, NULL, -ENOENT, "the port has no circuit");
	return 0;
}

static bool is_of(const struct ocs_port *port, const struct ocs_slice *slice)
{
	return (port->want && port->slice == slice) || ocs_port_user(port) == slice;
}

/*
 * Walk the cables of a slice: one link end of every member and then the next, so as to stay on a
 * switch. A circuit with both ends in the slice shows at its A port.
 */
static bool next_in_slice(struct ocs_dump *dump, struct ocs_cursor *at,
			  u16 (*peer_of)(const struct ocs_port *))
{
	const struct ocs_slice *slice = dump->slice;

	for (; dump->outer < 2 * dump->pod->n_ends; dump->outer++, dump->inner = 0) {
		for (; dump->inner < slice->n_members; dump->inner++) {
			const struct ocs_cube *cube = slice->members[dump->inner].cube;
			const struct ocs_port *port =
				cube->cables[dump->outer / 2].port[dump->outer % 2];

			if (!port || (dump->sw && dump->sw != port->sw) || !is_of(port, slice) ||
			    !point_at(at, port, peer_of(port)))
				continue;
			if (at->obj == port || !is_of(at->obj, slice))
				return true;
		}
	}
	return false;
}

static bool next_by(struct ocs_dump *dump, struct ocs_cursor *at,
		    u16 (*peer_of)(const struct ocs_port *))
{
	const struct ocs_port *port;

	if (dump->slice)
		return next_in_slice(dump, at, peer_of);
	for (; (port = ocs_dump_port(dump)); dump->inner++) {
		if (port->side == OCS_SIDE_B)
			dump->inner = ocs_n_ports(port->sw);
		else if (point_at(at, port, peer_of(port)))
			return true;
	}
	return false;
}

static int circuit_find(struct genl_info *info, struct ocs_cursor *at)
{
	return find_by(info, at, actual_peer);
}

static bool circuit_next(struct ocs_dump *dump, struct ocs_cursor *at)
{
	return next_by(dump, at, actual_peer);
}

static const struct ocs_view circuit_view = {
	.cmd = OCS_CMD_CIRCUIT_GET,
	.filters = BIT(OCS_A_SLICE) | BIT(OCS_A_SWITCH),
	.find = circuit_find,
	.next = circuit_next,
	.fill = circuit_fill,
};

OCS_NL_VIEW(circuit)

static int wiring_find(struct genl_info *info, struct ocs_cursor *at)
{
	return find_by(info, at, wanted_peer);
}

static bool wiring_next(struct ocs_dump *dump, struct ocs_cursor *at)
{
	return next_by(dump, at, wanted_peer);
}

static const struct ocs_view wiring_view = {
	.cmd = OCS_CMD_WIRING_GET,
	.filters = BIT(OCS_A_SLICE) | BIT(OCS_A_SWITCH),
	.find = wiring_find,
	.next = wiring_next,
	.fill = circuit_fill,
};

OCS_NL_VIEW(wiring)

static int check_free(const struct ocs_port *port, struct netlink_ext_ack *extack)
{
	if (port->slice || ocs_port_user(port))
		return ocs_refuse(extack, NULL, -EBUSY, "a port belongs to a slice");
	return 0;
}

/* An operator's word makes a foreign circuit the core's to break. */
static void claim(struct ocs_txn *txn, bool ours)
{
	struct ocs_port *a = txn->data;

	if (!a->peer)
		return;
	a->ours = ours;
	ocs_across(a, a->peer)->ours = ours;
}

static int claim_begin(struct ocs_txn *txn)
{
	claim(txn, true);
	return 0;
}

static void claim_end(struct ocs_txn *txn, enum ocs_outcome outcome)
{
	if (outcome == OCS_OUTCOME_UNDONE)
		claim(txn, false);
}

static const struct ocs_txn_ops claim_ops = {
	.begin = claim_begin,
	.end = claim_end,
};

static int add_request(struct ocs_txn *txn, struct ocs_port *a, struct ocs_port *b,
		       struct netlink_ext_ack *extack)
{
	int err;

	/* Naming a circuit that is wanted but missing, a slice's too, makes it again. */
	if (a->want == b->number)
		return ocs_txn_reserve(txn, a, extack) ?: ocs_txn_reserve(txn, b, extack);
	err = check_free(a, extack) ?: check_free(b, extack);
	if (err)
		return err;
	/* Naming a foreign circuit takes it over. */
	txn->force = a->peer == b->number && !a->ours;
	return ocs_txn_make(txn, a, b, extack);
}

static int circuit_new(struct genl_info *info)
{
	struct ocs_port *a = ocs_get_port_attr(info, OCS_SIDE_A, OCS_A_A), *b;
	struct ocs_txn *txn;

	if (IS_ERR(a))
		return PTR_ERR(a);
	b = ocs_get_port_attr(info, OCS_SIDE_B, OCS_A_B);
	if (IS_ERR(b))
		return PTR_ERR(b);
	if (a->want == b->number && actual_peer(a) == b->number && !a->txn && !a->unsure)
		return ocs_reply_unchanged(info, OCS_CHANGE_CIRCUIT_ADD, NULL);

	txn = ocs_txn_alloc(OCS_CHANGE_CIRCUIT_ADD, NULL);
	if (!txn)
		return -ENOMEM;
	return ocs_txn_submit(txn, info, add_request(txn, a, b, info->extack));
}

OCS_NL_RECORDED(circuit_new)

static int delete_request(struct ocs_txn *txn, struct ocs_port *a, u16 b, struct genl_info *info)
{
	if (a->want == b) {
		/* A slice goes on wanting its circuit, and so counts it as lost. */
		txn->keep_intent = a->slice;
		/* An operator's circuit is dark already if its switch is. */
		txn->allow_degraded = !a->slice && ocs_switch_is_dark(a->sw);
		return ocs_port_check_forced(a, info) ?: ocs_txn_break(txn, a, b, info->extack);
	}
	txn->keep_intent = true;
	if (ocs_port_is_foreign(a)) {
		txn->ops = &claim_ops;
		txn->data = a;
	}
	return ocs_txn_break(txn, a, b, info->extack);
}

static int circuit_del(struct genl_info *info)
{
	struct ocs_port *port = ocs_get_port(info), *a;
	struct ocs_txn *txn;
	u16 peer;

	if (IS_ERR(port))
		return PTR_ERR(port);
	if (port->txn)
		return ocs_refuse(info->extack, NULL, -EAGAIN, "another change has the port");
	peer = actual_peer(port) ?: port->slice ? 0 : port->want;
	if (!peer && ocs_port_check_forced(port, info))
		return -EBUSY;
	if (!peer)
		return ocs_reply_unchanged(info, OCS_CHANGE_CIRCUIT_DELETE, NULL);

	txn = ocs_txn_alloc(OCS_CHANGE_CIRCUIT_DELETE, NULL);
	if (!txn)
		return -ENOMEM;
	a = port->side == OCS_SIDE_A ? port : ocs_across(port, peer);
	return ocs_txn_submit(txn, info,
			      delete_request(txn, a, a == port ? peer : port->number, info));
}

OCS_NL_RECORDED(circuit_del)
