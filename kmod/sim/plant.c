// SPDX-License-Identifier: GPL-2.0-only
/*
 * The fibres, and the light in them. The power monitors sit at the far ends of
 * the fibres, so a reading covers the whole path from transceiver to
 * transceiver. Powers and losses are in thousandths of a dBm and a dB.
 */
#include <linux/jhash.h>

#include "put.h"
#include "sim.h"

#define LAUNCH_POWER 1000
#define NO_LIGHT (-60000)
#define RECEIVER_FLOOR (-14000)
#define LEAST_LOSS 800
#define LOSS_SPREAD 1200
/* Fibres in one message of a dump: the longest such message fits the smallest buffer. */
#define PATHS_A_MESSAGE 32

/* Exchange the fibres in two sockets. */
void sim_cross(struct sim_port *one, struct sim_port *other)
{
	if (one == other)
		return;
	swap(one->plugged, other->plugged);
	one->plugged->socket = one;
	other->plugged->socket = other;
	sim_report_change(one->sw);
	sim_report_change(other->sw);
}

static bool sends(const struct sim_port *fibre)
{
	return !fibre->idle && (!fibre->sw->duplex || fibre->side == OCS_SIDE_A);
}

static bool receives(const struct sim_port *fibre)
{
	return !fibre->sw->duplex || fibre->side == OCS_SIDE_B;
}

static s32 path_loss(const struct sim_port *one, const struct sim_port *other)
{
	const struct sim_port *a = one->side == OCS_SIDE_A ? one : other;
	u32 mirrors = jhash_2words(a->number, a->peer, a->sw->seed) % LOSS_SPREAD;

	return LEAST_LOSS + mirrors + 10 * (one->plugged->dirt + other->plugged->dirt);
}

/* The light that reaches the far end of the fibre in socket @to. */
static s32 light_out(const struct sim_port *to)
{
	const struct sim_port *from = sim_peer(to);

	if (!from || !sends(from->plugged) || !receives(to->plugged) || from->blocked ||
	    to->blocked || from->plugged->cut || to->plugged->cut)
		return NO_LIGHT;
	return max(LAUNCH_POWER - path_loss(from, to), NO_LIGHT);
}

void sim_read(const struct sim_port *port, struct ocs_reading *reading)
{
	reading->peer = port->peer;
	reading->blocked = port->blocked;
	reading->failed = port->failed;
	if (port->side == OCS_SIDE_B) {
		reading->power = light_out(port);
		return;
	}
	reading->power = sends(port->plugged) ? LAUNCH_POWER : NO_LIGHT;
	if (port->peer) {
		s32 out = light_out(sim_peer(port));

		if (out >= OCS_DARK_POWER)
			reading->loss = LAUNCH_POWER - out;
	}
}

static int put_path(struct sk_buff *skb, const struct sim_port *fibre)
{
	const struct sim_port *heard = NULL;
	struct nlattr *nest;

	if (!fibre->idle && light_out(fibre->socket) >= RECEIVER_FLOOR)
		heard = sim_peer(fibre->socket)->plugged;
	if (!heard && !fibre->idle)
		return 0;

	nest = nla_nest_start(skb, OCS_SIM_A_PATH);
	if (!nest || ocs_put_u8(skb, OCS_SIM_A_PATH_SIDE, fibre->side) ||
	    ocs_put_u32(skb, OCS_SIM_A_PATH_PORT, fibre->number))
		return -EMSGSIZE;
	if (!heard ? nla_put_flag(skb, OCS_SIM_A_PATH_IDLE)
		   : (heard->sw != fibre->sw &&
		      nla_put_string(skb, OCS_SIM_A_PATH_PEER_SWITCH, heard->sw->name)) ||
			     ocs_put_u8(skb, OCS_SIM_A_PATH_PEER_SIDE, heard->side) ||
			     ocs_put_u32(skb, OCS_SIM_A_PATH_PEER_PORT, heard->number))
		return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

static int put_paths(struct sk_buff *skb, void *hdr, const struct sim_port *first, u32 count)
{
	int err = hdr ? nla_put_string(skb, OCS_SIM_A_SWITCH, first->sw->name) : -EMSGSIZE;

	for (u32 i = 0; i < count && !err; i++)
		err = put_path(skb, first + i);
	if (err)
		genlmsg_cancel(skb, hdr);
	else
		genlmsg_end(skb, hdr);
	return err;
}

int ocs_sim_nl_path_get_doit(struct sk_buff *request, struct genl_info *info)
{
	struct sk_buff *skb = genlmsg_new(GENLMSG_DEFAULT_SIZE, GFP_KERNEL);
	struct sim_port *fibre;
	int err;

	if (!skb)
		return ocs_refuse(info->extack, NULL, -ENOMEM, "out of memory");
	mutex_lock(&sim_lock);
	fibre = sim_get_port(info, OCS_SIM_A_SWITCH);
	err = PTR_ERR_OR_ZERO(fibre);
	if (!err)
		err = put_paths(skb,
				genlmsg_put_reply(skb, info, &sim_family, 0, OCS_SIM_CMD_PATH_GET),
				fibre, 1);
	mutex_unlock(&sim_lock);
	if (!err)
		return genlmsg_reply(skb, info);
	nlmsg_free(skb);
	return err;
}

int ocs_sim_nl_path_get_dumpit(struct sk_buff *skb, struct netlink_callback *cb)
{
	unsigned long id = cb->args[0], at = cb->args[1];
	struct sim_switch *sw;
	int err = 0;

	if (nlmsg_attrlen(cb->nlh, GENL_HDRLEN))
		return ocs_refuse(cb->extack, NULL, -EINVAL, "this dump takes no attributes");

	mutex_lock(&sim_lock);
	while (!err && (sw = xa_find(&sim_switches, &id, ULONG_MAX, XA_PRESENT))) {
		void *hdr;

		if (at >= sim_n_ports(sw)) {
			id++;
			at = 0;
			continue;
		}
		hdr = genlmsg_put(skb, NETLINK_CB(cb->skb).portid, cb->nlh->nlmsg_seq, &sim_family,
				  NLM_F_MULTI, OCS_SIM_CMD_PATH_GET);
		err = put_paths(skb, hdr, &sw->ports[at],
				min_t(u32, sim_n_ports(sw) - at, PATHS_A_MESSAGE));
		if (!err)
			at += PATHS_A_MESSAGE;
	}
	mutex_unlock(&sim_lock);
	cb->args[0] = id;
	cb->args[1] = at;
	return err && skb->len ? skb->len : err;
}
