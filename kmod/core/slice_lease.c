// SPDX-License-Identifier: GPL-2.0-only
/* Leases and healing. The core only stores them; the recorder acts on them. */
#include "netlink.h"
#include "transaction.h"

static void start_lease(struct ocs_slice *slice, const struct nlattr *ttl)
{
	if (ttl)
		slice->ttl = nla_get_u32(ttl);
	if (slice->ttl)
		slice->expires = ocs_now() + (u64)slice->ttl * MSEC_PER_SEC;
}

int ocs_lease_read(struct ocs_slice *slice, struct genl_info *info)
{
	const struct nlattr *asked = info->attrs[OCS_A_TTL] ?: info->attrs[OCS_A_HEAL];

	if (asked && !ocs_recorder_is_ready() && !ocs.restoring)
		return ocs_refuse(info->extack, asked, -ENOTCONN,
				  "healing and leases need ocsd, which is not running");
	slice->heal |= !!info->attrs[OCS_A_HEAL];
	start_lease(slice, info->attrs[OCS_A_TTL]);
	return 0;
}

static int slice_renew(struct genl_info *info)
{
	struct ocs_slice *slice = ocs_slice_get_guarded(info);
	struct ocs_txn *txn;

	if (IS_ERR(slice))
		return PTR_ERR(slice);
	if (slice->txn)
		return ocs_refuse(info->extack, NULL, -EAGAIN, "the slice is being changed");
	if (!slice->ttl && !info->attrs[OCS_A_TTL])
		return ocs_refuse(info->extack, NULL, -EINVAL,
				  "the slice has no lease; give a ttl");
	txn = ocs_redraft(OCS_CHANGE_SLICE_RENEW, slice, info);
	if (!txn)
		return -ENOMEM;
	return ocs_txn_submit(txn, info, ocs_lease_read(txn->after, info));
}

OCS_NL_RECORDED(slice_renew)
