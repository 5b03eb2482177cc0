// SPDX-License-Identifier: GPL-2.0-only
/* Ports: listing, blocking, and moving a cable to a spare. */
#include "netlink.h"
#include "transaction.h"

static enum ocs_status port_status(const struct ocs_port *port)
{
	if (port->failed || ocs_switch_is_dark(port->sw))
		return OCS_STATUS_FAILED;
	if (port->unsure)
		return OCS_STATUS_TUNING;
	if (port->peer && !port->blocked && !ocs_across(port, port->peer)->blocked)
		return OCS_STATUS_TUNED;
	return OCS_STATUS_BLOCKED;
}

/* A change has the port, or has left it neither as it was nor as it should be. */
static bool is_reserved(const struct ocs_port *port)
{
	if (port->txn || port->unsure)
		return true;
	return port->peer != port->want && (port->ours || (port->slice && port->slice->broken));
}

static int put_cable(struct sk_buff *skb, const struct ocs_port *port)
{
	const struct ocs_pod *pod = port->cube->pod;

	return nla_put_string(skb, OCS_A_POD, pod->name) ||
	       ocs_put_u32(skb, OCS_A_CUBE, port->cube->index) ||
	       ocs_put_u8(skb, OCS_A_CHIP, pod->ends[port->end].chip) ||
	       ocs_put_u8(skb, OCS_A_DIR, pod->ends[port->end].dir);
}

static int put_mirror(struct sk_buff *skb, const struct ocs_port *port)
{
	return (port->unknown && nla_put_flag(skb, OCS_A_UNKNOWN)) ||
	       (port->has_position && (nla_put_s32(skb, OCS_A_POSITION_X, port->position[0]) ||
				       nla_put_s32(skb, OCS_A_POSITION_Y, port->position[1])));
}

static int port_fill(struct sk_buff *skb, const struct ocs_cursor *at)
{
	const struct ocs_port *port = at->obj;
	const struct ocs_slice *slice = port->slice ?: ocs_port_user(port);
	const struct ocs_port *a = port->side == OCS_SIDE_B && port->peer
					   ? ocs_across(port, port->peer)
					   : port;

	if (!ocs_switch_is_dark(port->sw) &&
	    ((port->peer && ocs_put_u32(skb, OCS_A_PEER, port->peer)) ||
	     (is_reserved(port) && nla_put_flag(skb, OCS_A_RESERVED)) || put_mirror(skb, port) ||
	     ocs_put_known(skb, OCS_A_POWER, port->power) ||
	     ocs_put_known(skb, OCS_A_LOSS, a->loss)))
		return -EMSGSIZE;
	return nla_put_string(skb, OCS_A_SWITCH, port->sw->name) ||
	       ocs_put_u32(skb, OCS_A_SWITCH_ID, port->sw->id) ||
	       ocs_put_u8(skb, OCS_A_SIDE, port->side) ||
	       ocs_put_u32(skb, OCS_A_PORT, port->number) ||
	       ocs_put_u8(skb, OCS_A_STATUS, port_status(port)) ||
	       ocs_put_u8(skb, OCS_A_OVERRIDE,
			  port->blocked ? OCS_OVERRIDE_FORCE_BLOCKED : OCS_OVERRIDE_NORMAL) ||
	       (port->cube && put_cable(skb, port)) ||
	       (slice && nla_put_string(skb, OCS_A_SLICE, slice->name));
}

static int port_find(struct genl_info *info, struct ocs_cursor *at)
{
	at->obj = ocs_get_port(info);
	return PTR_ERR_OR_ZERO(at->obj);
}

static bool port_next(struct ocs_dump *dump, struct ocs_cursor *at)
{
	at->obj = ocs_dump_port(dump);
	return at->obj;
}

static const struct ocs_view port_view = {
	.cmd = OCS_CMD_PORT_GET,
	.filters = BIT(OCS_A_SWITCH),
	.find = port_find,
	.next = port_next,
	.fill = port_fill,
};

OCS_NL_VIEW(port)

/* Refuse to disturb a slice by accident. */
int ocs_port_check_forced(const struct ocs_port *port, struct genl_info *info)
{
	if (port->slice && port->want && !info->attrs[OCS_A_FORCE])
		return ocs_refuse(info->extack, NULL, -EBUSY, "the port belongs to a slice");
	return 0;
}

static int port_set(struct genl_info *info)
{
	struct ocs_port *port = ocs_get_port(info);
	int err = PTR_ERR_OR_ZERO(port) ?: ocs_require(info, OCS_A_OVERRIDE);
	enum ocs_change change;
	struct ocs_txn *txn;
	bool block;

	if (err)
		return err;
	block = nla_get_u8(info->attrs[OCS_A_OVERRIDE]) == OCS_OVERRIDE_FORCE_BLOCKED;
	change = block ? OCS_CHANGE_PORT_BLOCK : OCS_CHANGE_PORT_UNBLOCK;
	if (port->blocked == block && port->shut == block && !port->txn && !port->unsure)
		return ocs_reply_unchanged(info, change, NULL);
	err = block ? ocs_port_check_forced(port, info) : 0;
	if (err)
		return err;

	txn = ocs_txn_alloc(change, NULL);
	if (!txn)
		return -ENOMEM;
	return ocs_txn_submit(txn, info, ocs_txn_reserve(txn, port, info->extack));
}

OCS_NL_RECORDED(port_set)

static void replace_end(struct ocs_txn *txn, enum ocs_outcome outcome)
{
	struct ocs_port **pair = txn->data;
	struct ocs_cube *cube = pair[0]->cube;

	if (outcome != OCS_OUTCOME_DONE)
		return;
	ocs_cable_plug(cube, pair[0]->end, pair[0]->side, pair[1]);
	pair[0]->spare = pair[1]->number;
	ocs_pod_announce(cube->pod);
}

static void replace_release(struct ocs_txn *txn)
{
	kfree(txn->data);
}

static const struct ocs_txn_ops replace_ops = {
	.end = replace_end,
	.release = replace_release,
};

static int replace_request(struct ocs_txn *txn, struct ocs_port *port, struct ocs_port *spare,
			   struct netlink_ext_ack *extack)
{
	struct ocs_port *pair[] = { port, spare };
	int err;

	txn->data = kmemdup(pair, sizeof(pair), GFP_KERNEL);
	if (!txn->data)
		return -ENOMEM;
	err = ocs_txn_reserve(txn, port, extack) ?: ocs_txn_reserve(txn, spare, extack);
	if (err || !port->want)
		return err;
	err = ocs_txn_break(txn, port, port->want, extack);
	if (err)
		return err;
	return ocs_txn_make(txn, spare, ocs_across(port, port->want), extack);
}

static int port_replace(struct genl_info *info)
{
	struct ocs_port *port = ocs_get_port(info), *spare;
	struct ocs_txn *txn;
	int err;

	if (IS_ERR(port))
		return PTR_ERR(port);
	spare = ocs_get_port_attr(info, port->side, OCS_A_SPARE);
	if (IS_ERR(spare))
		return PTR_ERR(spare);
	if (!port->cube && spare->cube && port->spare == spare->number)
		return ocs_reply_unchanged(info, OCS_CHANGE_PORT_REPLACE, NULL);
	if (!port->cube)
		return ocs_refuse(info->extack, NULL, -EINVAL, "the port has no cable");
	if (spare->cube || spare->want || spare->peer || spare->unsure)
		return ocs_refuse(info->extack, NULL, -EBUSY, "the spare has a cable or a circuit");
	if ((port->want && !port->slice) || ocs_port_is_foreign(port))
		return ocs_refuse(info->extack, NULL, -EBUSY,
				  "delete the circuit on the port first");
	err = ocs_port_check_forced(port, info);
	if (!err && port->want)
		err = ocs_slice_check_idle(port->slice, info->extack);
	if (err)
		return err;

	txn = ocs_txn_alloc(OCS_CHANGE_PORT_REPLACE, port->want ? port->slice : NULL);
	if (!txn)
		return -ENOMEM;
	txn->ops = &replace_ops;
	/* The new circuit stays dark until someone moves the fibre. */
	txn->force = true;
	return ocs_txn_submit(txn, info, replace_request(txn, port, spare, info->extack));
}

OCS_NL_RECORDED(port_replace)
