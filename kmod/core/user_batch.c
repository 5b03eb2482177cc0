// SPDX-License-Identifier: GPL-2.0-only
/* A batch as messages: the signal, its ops in pages, and the answer. */
#include "user_driver.h"

#define OPS_A_PAGE 256

static struct sk_buff *new_message(unsigned int n_ops)
{
	size_t number = nla_total_size(sizeof(u32));

	return genlmsg_new(nla_total_size(OCS_NAME_SIZE) + 3 * number +
				   n_ops * nla_total_size(OCS_A_OP_MAX * number),
			   GFP_KERNEL);
}

static int put_op(struct sk_buff *skb, const struct ocs_op *op)
{
	struct nlattr *nest = nla_nest_start(skb, OCS_A_OP);

	if (!nest || nla_put_u8(skb, OCS_A_OP_TYPE, op->type) ||
	    nla_put_u8(skb, OCS_A_OP_SIDE, op->side) || nla_put_u32(skb, OCS_A_OP_PORT, op->port) ||
	    (op->from && nla_put_u32(skb, OCS_A_OP_FROM, op->from)) ||
	    (op->to && nla_put_u32(skb, OCS_A_OP_TO, op->to)))
		return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

static int put_batch(struct sk_buff *skb, void *hdr, const struct ocs_user_driver *user, u32 first,
		     u32 n_ops)
{
	const struct ocs_batch *batch = user->batch;

	if (!hdr || nla_put_string(skb, OCS_A_SWITCH, user->sw->name))
		return -EMSGSIZE;
	if (batch && (nla_put_u32(skb, OCS_A_BATCH, batch->seq) ||
		      nla_put_u32(skb, OCS_A_OP_COUNT, batch->n_ops) ||
		      (batch->read_all && nla_put_flag(skb, OCS_A_READ_ALL))))
		return -EMSGSIZE;
	for (u32 i = first; i < first + n_ops; i++)
		if (put_op(skb, &batch->ops[i]))
			return -EMSGSIZE;
	genlmsg_end(skb, hdr);
	return 0;
}

int ocs_user_batch_signal(struct ocs_user_driver *user)
{
	struct sk_buff *skb = new_message(0);

	if (!skb || put_batch(skb, genlmsg_put(skb, 0, 0, &ocs_family, 0, OCS_CMD_DRIVER_NTF), user,
			      0, 0)) {
		nlmsg_free(skb);
		return -ENOMEM;
	}
	/* A socket that is too full for this is readable, which is signal enough. */
	genlmsg_unicast(&init_net, skb, user->portid);
	return 0;
}

int ocs_user_batch_fetch(struct ocs_user_driver *user, struct genl_info *info)
{
	u32 first = info->attrs[OCS_A_INDEX] ? nla_get_u32(info->attrs[OCS_A_INDEX]) : 0, n_ops = 0;
	struct sk_buff *skb;

	if (user->batch && first < user->batch->n_ops)
		n_ops = min_t(u32, user->batch->n_ops - first, OPS_A_PAGE);
	skb = new_message(n_ops);
	if (!skb || put_batch(skb, genlmsg_put_reply(skb, info, &ocs_family, 0, info->genlhdr->cmd),
			      user, first, n_ops)) {
		nlmsg_free(skb);
		return ocs_refuse(info->extack, NULL, -ENOMEM, "out of memory");
	}
	return genlmsg_reply(skb, info);
}

/* The policy has checked the nest. One pass, since a pod's worth of these delays every slice. */
static int take_reading(struct ocs_user_driver *user, const struct nlattr *nest,
			struct netlink_ext_ack *extack)
{
	struct ocs_reading reading = { .power = OCS_UNKNOWN, .loss = OCS_UNKNOWN };
	const struct nlattr *attr;
	int side = -1, rem;
	u32 port = 0;

	nla_for_each_nested(attr, nest, rem) {
		switch (nla_type(attr)) {
		case OCS_A_READING_SIDE:
			side = nla_get_u8(attr);
			break;
		case OCS_A_READING_PORT:
			port = nla_get_u32(attr);
			break;
		case OCS_A_READING_PEER:
			reading.peer = nla_get_u32(attr);
			break;
		case OCS_A_READING_BLOCKED:
			reading.blocked = true;
			break;
		case OCS_A_READING_FAILED:
			reading.failed = true;
			break;
		case OCS_A_READING_LATE:
			reading.late = true;
			break;
		case OCS_A_READING_POWER:
			reading.power = nla_get_s32(attr);
			break;
		case OCS_A_READING_LOSS:
			reading.loss = nla_get_s32(attr);
			break;
		}
	}
	if (side < 0 || !ocs_port(user->sw, side, port))
		return ocs_refuse(extack, nest, -EINVAL,
				  "a reading needs a side, and a port that the switch has");
	user->batch->readings[side][port - 1] = reading;
	return 0;
}

static int take_answer(struct ocs_user_driver *user, struct genl_info *info)
{
	struct ocs_batch *batch = user->batch;
	const struct nlattr *attr;
	int rem, err = 0;

	for (unsigned int i = 0; i < batch->n_ops; i++)
		batch->ops[i].err = 0;
	nlmsg_for_each_attr(attr, info->nlhdr, GENL_HDRLEN, rem) {
		if (nla_type(attr) == OCS_A_READING)
			err = take_reading(user, attr, info->extack);
		else if (nla_type(attr) != OCS_A_FAILED_OP)
			continue;
		else if (nla_get_u32(attr) < batch->n_ops)
			batch->ops[nla_get_u32(attr)].err = -EIO;
		else
			err = ocs_refuse(info->extack, attr, -EINVAL, "the batch has no such op");
		if (err)
			break;
	}
	return err;
}

/* An answer that is refused leaves the batch waiting for another. */
int ocs_user_batch_done(struct ocs_user_driver *user, struct genl_info *info)
{
	int err = ocs_require(info, OCS_A_BATCH);

	if (err)
		return err;
	if (!user->batch || user->batch->seq != nla_get_u32(info->attrs[OCS_A_BATCH]))
		return ocs_refuse(info->extack, info->attrs[OCS_A_BATCH], -ESTALE,
				  "this batch is not waiting for an answer");
	err = take_answer(user, info);
	if (err) {
		ocs_batch_clear_readings(user->sw);
		return err;
	}
	user->batch = NULL;
	ocs_switch_complete(user->sw, info->attrs[OCS_A_UNKNOWN] ? -EIO : 0);
	return 0;
}
