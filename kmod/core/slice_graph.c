// SPDX-License-Identifier: GPL-2.0-only
/* Slices whose links the client chooses. */
#include "netlink.h"
#include "transaction.h"

/* @chips has the mask of the slice for each cube of the pod. */
static int wire_link(struct ocs_txn *txn, const struct nlattr *attr, const u64 *chips,
		     struct netlink_ext_ack *extack)
{
	struct ocs_pod *pod = txn->slice->pod;
	struct nlattr *tb[OCS_A_LINK_MAX + 1];
	const struct ocs_cable *cables[2];
	int err;

	err = nla_parse_nested(tb, OCS_A_LINK_MAX, attr, NULL, extack);
	if (err)
		return err;
	if (tb[OCS_A_LINK_TIME] || tb[OCS_A_LINK_IDLE] || tb[OCS_A_LINK_LIT])
		return ocs_refuse(extack, attr, -EINVAL, "this is a neighbour report, not a link");
	for (int i = 0; i < 2; i++) {
		struct nlattr **three = &tb[i ? OCS_A_LINK_PEER_CUBE : OCS_A_LINK_CUBE];
		struct ocs_cube *cube;
		int end = ocs_get_end(pod, attr, three, &cube, extack);

		if (end < 0)
			return end;
		if (!(chips[cube->index] & BIT_ULL(pod->ends[end].chip)))
			return ocs_refuse(extack, attr, -EINVAL, "the link leaves the slice");
		cables[i] = &cube->cables[end];
	}
	err = ocs_txn_link(txn, cables[0], cables[1], extack);
	if (err)
		NL_SET_BAD_ATTR(extack, attr);
	return err;
}

/* Make the links of the request. */
int ocs_graph_wire(struct ocs_txn *txn, struct genl_info *info)
{
	const struct ocs_slice *slice = txn->after;
	int err = 0;
	u64 *chips;

	chips = kvcalloc(slice->pod->n_cubes, sizeof(*chips), GFP_KERNEL);
	if (!chips)
		return -ENOMEM;
	for (u32 i = 0; i < slice->n_members; i++)
		chips[slice->members[i].cube->index] = slice->members[i].chips;
	ocs_for_each_attr(attr, OCS_A_LINK, info)
		err = err ?: wire_link(txn, attr, chips, info->extack);
	kvfree(chips);
	return err;
}
