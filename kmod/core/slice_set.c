// SPDX-License-Identifier: GPL-2.0-only
/* Changing what a slice is made of: a draft is built beside it, and takes its place on commit. */
#include "netlink.h"
#include "transaction.h"

static void give_chips(const struct ocs_slice *layout, struct ocs_slice *to)
{
	for (u32 i = 0; i < layout->n_members; i++)
		ocs_cube_give(&layout->members[i], to);
}

/* The slice holds both the old and the new chips until the outcome is known. */
static int draft_begin(struct ocs_txn *txn)
{
	give_chips(txn->after, txn->slice);
	return 0;
}

static void draft_end(struct ocs_txn *txn, enum ocs_outcome outcome)
{
	struct ocs_slice *slice = txn->slice, *draft = txn->after;

	if (outcome == OCS_OUTCOME_DONE) {
		slice->topology = draft->topology;
		slice->wired = draft->wired;
		slice->ttl = draft->ttl;
		slice->expires = draft->expires;
		memcpy(slice->shape, draft->shape, sizeof(slice->shape));
		memcpy(slice->axes, draft->axes, sizeof(slice->axes));
		swap(slice->members, draft->members);
		swap(slice->n_members, draft->n_members);
	}
	give_chips(draft, NULL);
	give_chips(slice, slice);
}

static void draft_release(struct ocs_txn *txn)
{
	ocs_slice_free(txn->after);
}

static const struct ocs_txn_ops draft_ops = {
	.begin = draft_begin,
	.end = draft_end,
	.release = draft_release,
};

/* A transaction whose "after" is a copy of @slice for the caller to change, or NULL. */
struct ocs_txn *ocs_redraft(enum ocs_change change, struct ocs_slice *slice, struct genl_info *info)
{
	struct ocs_slice *draft = kmemdup(slice, sizeof(*slice), GFP_KERNEL);
	struct ocs_txn *txn;

	if (!draft)
		return NULL;
	draft->members = kvcalloc(slice->n_members, sizeof(*slice->members), GFP_KERNEL);
	txn = draft->members ? ocs_txn_alloc(change, slice) : NULL;
	if (!txn) {
		ocs_slice_free(draft);
		return NULL;
	}
	memcpy(draft->members, slice->members, slice->n_members * sizeof(*slice->members));
	txn->after = draft;
	txn->ops = &draft_ops;
	txn->force = info->attrs[OCS_A_FORCE];
	txn->allow_degraded = info->attrs[OCS_A_ALLOW_DEGRADED];
	return txn;
}

static int slice_set(struct genl_info *info)
{
	struct ocs_slice *slice = ocs_slice_get_guarded(info);
	int err = PTR_ERR_OR_ZERO(slice) ?: ocs_slice_check_idle(slice, info->extack);
	struct ocs_txn *txn;

	if (err)
		return err;
	txn = ocs_redraft(OCS_CHANGE_SLICE_SET, slice, info);
	if (!txn)
		return -ENOMEM;
	err = ocs_layout_read_shape(txn->after, info);
	if (txn->after->topology != OCS_TOPOLOGY_GRAPH || info->attrs[OCS_A_MEMBER])
		err = err ?: ocs_layout_read_members(txn->after, OCS_CLAIM_KEEPING, info);
	else
		txn->after->wired = 0;
	for (u32 i = 0; i < slice->n_members && !err; i++)
		err = ocs_txn_unwire(txn, &slice->members[i], info->extack);
	return ocs_txn_submit(txn, info, err ?: ocs_layout_wire(txn, info));
}

OCS_NL_RECORDED(slice_set)
