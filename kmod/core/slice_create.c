// SPDX-License-Identifier: GPL-2.0-only
#include <linux/jhash.h>

#include "netlink.h"
#include "transaction.h"

/* Never 0, which stands for a request that names no members. */
static u64 digest_of(struct genl_info *info)
{
	const struct nlattr *attr;
	u32 hash = 0;
	int rem;

	if (info->attrs[OCS_A_DIGEST])
		return nla_get_u64(info->attrs[OCS_A_DIGEST]);
	if (!info->attrs[OCS_A_MEMBER])
		return 0;
	nlmsg_for_each_attr(attr, info->nlhdr, GENL_HDRLEN, rem) {
		const struct nlattr *field;
		int left;

		if (nla_type(attr) != OCS_A_MEMBER && nla_type(attr) != OCS_A_LINK)
			continue;
		/* Field by field, because a client need not clear the padding between them. */
		nla_for_each_nested(field, attr, left)
			hash = jhash(field, field->nla_len, hash);
	}
	return BIT_ULL(32) | hash;
}

/* Fill in all that describes the request, apart from its members. */
static int read_request(struct ocs_slice *slice, struct genl_info *info)
{
	const struct nlattr *owner = info->attrs[OCS_A_OWNER];
	int err;

	err = ocs_require(info, OCS_A_SLICE);
	if (!err)
		err = ocs_get_name(slice->name, info->attrs[OCS_A_SLICE], info->extack);
	if (!err && owner)
		err = ocs_check_text(owner, info->extack);
	if (err)
		return err;
	if (owner)
		nla_strscpy(slice->owner, owner, sizeof(slice->owner));
	slice->pod = ocs_find_pod(info->attrs[OCS_A_POD], info->extack);
	if (IS_ERR(slice->pod))
		return PTR_ERR(slice->pod);
	slice->digest = digest_of(info);
	slice->created = ocs_now();
	return ocs_layout_read_shape(slice, info) ?: ocs_lease_read(slice, info);
}

/* A slice that has no members and is in no table, or an ERR_PTR(). */
struct ocs_slice *ocs_slice_from_request(struct genl_info *info)
{
	struct ocs_slice *slice = kzalloc(sizeof(*slice), GFP_KERNEL);
	int err = slice ? read_request(slice, info) : -ENOMEM;

	if (err) {
		kfree(slice);
		return ERR_PTR(err);
	}
	INIT_LIST_HEAD(&slice->review);
	INIT_LIST_HEAD(&slice->transient);
	return slice;
}

static int repeat(const struct ocs_slice *old, const struct ocs_slice *new, struct genl_info *info)
{
	const struct nlattr *id = info->attrs[OCS_A_SLICE_ID];

	if (old->pod != new->pod || old->topology != new->topology || old->digest != new->digest ||
	    memcmp(old->shape, new->shape, sizeof(old->shape)) || strcmp(old->owner, new->owner) ||
	    old->heal != new->heal || old->ttl != new->ttl)
		return ocs_refuse(info->extack, info->attrs[OCS_A_SLICE], -EEXIST,
				  "a slice of this name exists, from another request");
	if (id && nla_get_u32(id) != old->id)
		return ocs_refuse(info->extack, id, -ESTALE, "the slice has another id");
	if (old->state == OCS_SLICE_STATE_DEACTIVATING)
		return ocs_refuse(info->extack, NULL, -EAGAIN, "the slice is being deleted");
	if (old->unbuilt)
		return ocs_refuse(info->extack, NULL, -EUCLEAN,
				  "an earlier try left the slice failed; delete it first");
	return ocs_reply_unchanged(info, OCS_CHANGE_SLICE_CREATE, old);
}

static int create_begin(struct ocs_txn *txn)
{
	struct ocs_slice *slice = txn->slice;
	int err = ocs_slice_add(slice);

	if (err)
		return err;
	txn->data = NULL;
	if (slice->portid)
		ocs_slice_bind_to_socket(slice);
	return 0;
}

static void create_end(struct ocs_txn *txn, enum ocs_outcome outcome)
{
	txn->slice->unbuilt = outcome == OCS_OUTCOME_FAILED;
	if (txn->slice->unbuilt && txn->result->unsaved[0])
		ocs_slice_abandon(txn->slice);
	if (outcome == OCS_OUTCOME_UNDONE) {
		ocs_slice_destroy(txn->slice);
		txn->slice = NULL;
	}
}

/* The data is the slice, until the table has it. */
static void create_release(struct ocs_txn *txn)
{
	ocs_slice_free(txn->data);
}

static const struct ocs_txn_ops create_ops = {
	.begin = create_begin,
	.end = create_end,
	.release = create_release,
};

static int check_in_place(const struct ocs_txn *txn, struct netlink_ext_ack *extack)
{
	ocs_for_each_reserved(port, txn)
		if (port->peer != port->next || !ocs_port_is_foreign(port))
			return ocs_refuse(extack, NULL, -EBUSY,
					  "a circuit to adopt is missing, or is not foreign");
	return 0;
}

/* Consumes @slice. */
static int create(struct ocs_slice *slice, struct genl_info *info)
{
	struct ocs_txn *txn = ocs_txn_alloc(OCS_CHANGE_SLICE_CREATE, slice);
	bool adopt = info->attrs[OCS_A_ADOPT];
	int err;

	if (!txn) {
		ocs_slice_free(slice);
		return -ENOMEM;
	}
	slice->portid = info->attrs[OCS_A_TRANSIENT] ? info->snd_portid : 0;
	txn->ops = &create_ops;
	txn->data = slice;
	txn->force = info->attrs[OCS_A_FORCE] || adopt;
	txn->allow_degraded = info->attrs[OCS_A_ALLOW_DEGRADED];

	err = ocs_layout_read_members(slice, adopt ? OCS_CLAIM_AS_FOUND : OCS_CLAIM_HEALTHY, info);
	err = err ?: ocs_layout_wire(txn, info);
	if (!err && adopt)
		err = check_in_place(txn, info->extack);
	return ocs_txn_submit(txn, info, err);
}

static int slice_new(struct genl_info *info)
{
	struct ocs_slice *slice = ocs_slice_from_request(info), *old;
	int err;

	if (IS_ERR(slice))
		return PTR_ERR(slice);
	old = ocs_slice_by_name(info->attrs[OCS_A_SLICE]);
	if (old)
		err = repeat(old, slice, info);
	else if (info->attrs[OCS_A_SLICE_ID])
		err = ocs_refuse(info->extack, info->attrs[OCS_A_SLICE_ID], -ENOENT,
				 "no such slice; a new one gets a new id");
	else
		return create(slice, info);
	ocs_slice_free(slice);
	return err;
}

OCS_NL_RECORDED(slice_new)
