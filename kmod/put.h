/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * nla_put_u32() and nla_put_u8(), inline. Checking a large slice dumps some 200,000 numbers, and
 * the five calls behind each nla_put() were a sixth of its time.
 */
#ifndef _OCS_PUT_H
#define _OCS_PUT_H

#include <net/netlink.h>

static __always_inline int ocs_put_word(struct sk_buff *skb, int type, int size, const void *value)
{
	struct nlattr *attr;

	if (skb_tailroom(skb) < nla_total_size(sizeof(u32)))
		return -EMSGSIZE;
	attr = __skb_put(skb, nla_total_size(sizeof(u32)));
	*attr = (struct nlattr){ .nla_len = nla_attr_size(size), .nla_type = type };
	*(u32 *)nla_data(attr) = 0;
	memcpy(nla_data(attr), value, size);
	return 0;
}

static __always_inline int ocs_put_u32(struct sk_buff *skb, int type, u32 value)
{
	return ocs_put_word(skb, type, sizeof(value), &value);
}

static __always_inline int ocs_put_u8(struct sk_buff *skb, int type, u8 value)
{
	return ocs_put_word(skb, type, sizeof(value), &value);
}

#endif
