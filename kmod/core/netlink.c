// SPDX-License-Identifier: GPL-2.0-only
/* The family, and the one implementation of get, dump and notify. */
#include <linux/module.h>

#include "netlink.h"
#include "transaction.h"

static const struct genl_multicast_group ocs_mcgrps[] = {
	[OCS_NLGRP_MONITOR] = { OCS_MCGRP_MONITOR },
};

/* Without netnsok: hardware belongs to the initial network namespace. */
struct genl_family ocs_family __ro_after_init = {
	.name = OCS_FAMILY_NAME,
	.version = OCS_FAMILY_VERSION,
	.parallel_ops = true,
	.module = THIS_MODULE,
	.ops = ocs_nl_ops,
	.n_ops = ARRAY_SIZE(ocs_nl_ops),
	.mcgrps = ocs_mcgrps,
	.n_mcgrps = ARRAY_SIZE(ocs_mcgrps),
};

int ocs_locked(int (*handler)(struct genl_info *info), struct genl_info *info)
{
	int err;

	mutex_lock(&ocs.lock);
	err = handler(info);
	ocs_slices_review();
	mutex_unlock(&ocs.lock);
	if (err == -ENOMEM)
		NL_SET_ERR_MSG(info->extack, "out of memory; nothing changed");
	return err;
}

static int put_message(const struct ocs_view *view, struct sk_buff *skb, void *hdr,
		       const struct ocs_cursor *at)
{
	if (!hdr)
		return -EMSGSIZE;
	if (view->fill(skb, at)) {
		genlmsg_cancel(skb, hdr);
		return -EMSGSIZE;
	}
	genlmsg_end(skb, hdr);
	return 0;
}

/* Consumes @skb. */
int ocs_view_reply(const struct ocs_view *view, struct sk_buff *skb, struct genl_info *info,
		   const struct ocs_cursor *at)
{
	void *hdr = genlmsg_put_reply(skb, info, &ocs_family, 0, info->genlhdr->cmd);
	int err = put_message(view, skb, hdr, at);

	if (err) {
		nlmsg_free(skb);
		return err;
	}
	return genlmsg_reply(skb, info);
}

int ocs_view_get(const struct ocs_view *view, struct genl_info *info)
{
	struct ocs_cursor at = {};
	struct sk_buff *skb;
	int err;

	skb = genlmsg_new(GENLMSG_DEFAULT_SIZE, GFP_KERNEL);
	if (!skb)
		return ocs_refuse(info->extack, NULL, -ENOMEM, "out of memory");
	mutex_lock(&ocs.lock);
	err = view->find(info, &at);
	if (err)
		nlmsg_free(skb);
	else
		err = ocs_view_reply(view, skb, info, &at);
	mutex_unlock(&ocs.lock);
	return err;
}

void ocs_view_notify(const struct ocs_view *view, u8 cmd, const void *obj)
{
	const struct ocs_cursor at = { .obj = obj };
	struct sk_buff *skb;

	if (!genl_has_listeners(&ocs_family, &init_net, OCS_NLGRP_MONITOR))
		return;
	skb = genlmsg_new(GENLMSG_DEFAULT_SIZE, GFP_KERNEL);
	if (!skb || put_message(view, skb, genlmsg_put(skb, 0, 0, &ocs_family, 0, cmd), &at)) {
		/* Listeners treat this like an overrun, and read the state again. */
		nlmsg_free(skb);
		genl_set_err(&ocs_family, &init_net, 0, OCS_NLGRP_MONITOR, -ENOBUFS);
		return;
	}
	genlmsg_multicast(&ocs_family, skb, 0, OCS_NLGRP_MONITOR, GFP_KERNEL);
}

/* A dump holds no reference between its parts; each one looks the filters up again. */
static int dump_filters(const struct ocs_view *view, struct netlink_callback *cb,
			struct ocs_dump *dump)
{
	const struct nlattr *attr;
	int rem, err = 0;

	nlmsg_for_each_attr(attr, cb->nlh, GENL_HDRLEN, rem) {
		int type = nla_type(attr);

		if (type >= BITS_PER_TYPE(view->filters) || !(view->filters & BIT(type)))
			return ocs_refuse(cb->extack, attr, -EINVAL,
					  "a dump cannot be filtered by this attribute");
		if (type == OCS_A_POD) {
			dump->pod = ocs_find_pod(attr, cb->extack);
			err = PTR_ERR_OR_ZERO(dump->pod);
		} else if (type == OCS_A_SLICE) {
			dump->slice = ocs_find_slice(attr, cb->extack);
			err = PTR_ERR_OR_ZERO(dump->slice);
		} else {
			dump->sw = ocs_find_switch(attr, cb->extack);
			err = PTR_ERR_OR_ZERO(dump->sw);
		}
		if (err)
			return err;
	}
	if (dump->slice) {
		if (dump->pod && dump->pod != dump->slice->pod)
			return ocs_refuse(cb->extack, NULL, -ENOENT, "the slice is not in the pod");
		dump->pod = dump->slice->pod;
	}
	if (view->one_pod && !dump->pod)
		dump->pod = ocs_find_pod(NULL, cb->extack);
	return PTR_ERR_OR_ZERO(dump->pod);
}

/* The narrowest generation that covers the dump, so that other work does not interrupt it. */
static u32 dump_generation(const struct ocs_view *view, const struct ocs_dump *dump)
{
	u64 generation = ocs.generation;

	if (dump->slice)
		generation = max(dump->slice->generation, dump->pod->generation);
	else if (view->cabling)
		generation = dump->pod->generation;
	if (view->changes)
		generation += *view->changes;
	return lower_32_bits(generation) ?: 1;
}

int ocs_view_dump(const struct ocs_view *view, struct sk_buff *skb, struct netlink_callback *cb)
{
	struct ocs_dump dump = { .outer = cb->args[0], .inner = cb->args[1] };
	struct ocs_cursor at = {};
	int err;

	mutex_lock(&ocs.lock);
	err = view->admit ? view->admit(NETLINK_CB(cb->skb).portid, cb->extack) : 0;
	err = err ?: dump_filters(view, cb, &dump);
	if (!err)
		cb->seq = dump_generation(view, &dump);
	while (!err && view->next(&dump, &at)) {
		void *hdr = genlmsg_put(skb, NETLINK_CB(cb->skb).portid, cb->nlh->nlmsg_seq,
					&ocs_family, NLM_F_MULTI, view->cmd);

		err = put_message(view, skb, hdr, &at);
		if (!err) {
			genl_dump_check_consistent(cb, hdr);
			dump.inner++;
		}
	}
	mutex_unlock(&ocs.lock);
	cb->args[0] = dump.outer;
	cb->args[1] = dump.inner;
	return err == -EMSGSIZE && skb->len ? skb->len : err;
}

/* Walk the entries of @xa. */
bool ocs_dump_xarray(struct ocs_dump *dump, struct xarray *xa, struct ocs_cursor *at)
{
	at->obj = xa_find(xa, &dump->inner, ULONG_MAX, XA_PRESENT);
	return at->obj;
}

/* Walk the ports of the switches that the dump asks for. */
struct ocs_port *ocs_dump_port(struct ocs_dump *dump)
{
	for (; dump->outer < OCS_MAX_SWITCHES; dump->outer++, dump->inner = 0) {
		struct ocs_switch *sw = xa_load(&ocs.switches, dump->outer);

		if (sw && (!dump->sw || dump->sw == sw) && dump->inner < ocs_n_ports(sw))
			return &sw->ports[dump->inner];
	}
	return NULL;
}

/* Walk the cubes of the slice, or else the pod, with inner counting @n_parts of each. */
struct ocs_cube *ocs_dump_cube(struct ocs_dump *dump, unsigned long n_parts)
{
	if (dump->inner >= n_parts) {
		dump->outer++;
		dump->inner = 0;
	}
	if (!dump->slice)
		return dump->outer < dump->pod->n_cubes ? dump->pod->cubes[dump->outer] : NULL;
	return dump->outer < dump->slice->n_members ? dump->slice->members[dump->outer].cube : NULL;
}
