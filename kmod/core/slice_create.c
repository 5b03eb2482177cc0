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
	const struct nlattr *topology = info->attrs[OCS_A_TOPOLOGY];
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
	slice->topology = topology ? nla_get_u8(topology) : OCS_TOPOLOGY_TORUS;
	slice->digest = digest_of(info);

	if (slice->topology == OCS_TOPOLOGY_GRAPH) {
		if (info->attrs[OCS_A_SHAPE])
			return ocs_refuse(info->extack, info->attrs[OCS_A_SHAPE], -EINVAL,
					  "a graph has no shape");
		return 0;
	}
	if (info->attrs[OCS_A_LINK])
		return ocs_refuse(info->extack, info->attrs[OCS_A_LINK], -EINVAL,
				  "only a graph has links");
	return ocs_get_xyz(info, OCS_A_SHAPE, slice->shape);
}

static int repeat(const struct ocs_slice *old, const struct ocs_slice *new, struct genl_info *info)
{
	const struct nlattr *id = info->attrs[OCS_A_SLICE_ID];

	if (old->pod != new->pod || old->topology != new->topology || old->digest != new->digest ||
	    memcmp(old->shape, new->shape, sizeof(old->shape)) || strcmp(old->owner, new->owner))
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

static bool is_torus(const struct ocs_slice *slice)
{
	return slice->topology == OCS_TOPOLOGY_TORUS || slice->topology == OCS_TOPOLOGY_TWISTED;
}

/* Returns the number of members. */
static int fit_torus(struct ocs_slice *slice, struct ocs_torus *torus, struct genl_info *info)
{
	const struct nlattr *shape = info->attrs[OCS_A_SHAPE];
	const struct ocs_pod *pod = slice->pod;

	switch (ocs_torus_fit(torus, pod->cube_size, pod->cabled, slice->shape,
			      slice->topology == OCS_TOPOLOGY_TWISTED)) {
	case OCS_FIT_NOT_CUBES:
		return ocs_refuse(info->extack, shape, -EINVAL, "a torus must be whole cubes");
	case OCS_FIT_NOT_CABLED:
		return ocs_refuse(info->extack, shape, -EINVAL,
				  "the pod has no cables on an axis that the shape needs");
	case OCS_FIT_NOT_TWISTABLE:
		return ocs_refuse(info->extack, shape, -EINVAL,
				  "a twisted torus has sides of k and 2k, with k whole cubes");
	case OCS_FIT_OK:
		break;
	}
	if (torus->n_cubes > pod->n_cubes)
		return ocs_refuse(info->extack, shape, -EINVAL, "the shape is larger than the pod");
	memcpy(slice->axes, torus->axes, sizeof(slice->axes));
	slice->wired = torus->wired;
	return torus->n_cubes;
}

static int count_members(struct ocs_slice *slice, struct ocs_torus *torus, struct genl_info *info)
{
	u32 given = ocs_count_attrs(info, OCS_A_MEMBER);
	int needed;

	if (slice->topology == OCS_TOPOLOGY_GRAPH) {
		if (!given || given > slice->pod->n_cubes)
			return ocs_refuse(info->extack, NULL, -EINVAL,
					  "a graph needs members, at most one a cube");
		return given;
	}
	needed = is_torus(slice) ? fit_torus(slice, torus, info) : 1;
	if (needed > 0 && given != needed && (given || !is_torus(slice)))
		return ocs_refuse(info->extack, NULL, -EINVAL,
				  "the shape needs another number of members");
	return needed;
}

static int read_member(struct ocs_slice *slice, struct ocs_member *member,
		       const struct nlattr *attr, unsigned long *taken,
		       struct netlink_ext_ack *extack)
{
	struct nlattr *tb[OCS_A_MEMBER_MAX + 1];
	struct ocs_pod *pod = slice->pod;
	int err;

	err = nla_parse_nested(tb, OCS_A_MEMBER_MAX, attr, NULL, extack);
	if (err)
		return err;
	member->cube = ocs_find_cube(pod, tb[OCS_A_MEMBER_CUBE], extack);
	member->chips = ocs_all_chips(pod->cube_size);
	err = PTR_ERR_OR_ZERO(member->cube);
	if (!err)
		err = ocs_get_chips(pod, tb[OCS_A_MEMBER_CHIPS], &member->chips, extack);
	if (err)
		return err;
	if (__test_and_set_bit(member->cube->index, taken))
		return ocs_refuse(extack, attr, -EINVAL, "the cube is named twice");
	err = ocs_slice_fit(slice, member->chips, slice->axes, attr, extack);
	if (err)
		return err;
	return ocs_cube_check(member, slice, attr, extack);
}

static int read_members(struct ocs_slice *slice, struct genl_info *info)
{
	DECLARE_BITMAP(taken, OCS_MAX_CUBES) = {};
	int err = 0;
	u32 n = 0;

	ocs_for_each_attr(attr, OCS_A_MEMBER, info)
		err = err ?: read_member(slice, &slice->members[n++], attr, taken, info->extack);
	for (; n < slice->n_members && !err; n++) {
		slice->members[n].chips = ocs_all_chips(slice->pod->cube_size);
		slice->members[n].cube = ocs_cube_pick(slice, taken);
		if (!slice->members[n].cube)
			err = ocs_refuse(info->extack, NULL, -ENOSPC, "too few free healthy cubes");
	}
	return err;
}

static int wire_torus(struct ocs_txn *txn, const struct ocs_torus *torus,
		      struct netlink_ext_ack *extack)
{
	const struct ocs_slice *slice = txn->slice;
	const u16 *face = slice->pod->face;
	int err = 0;

	for (u32 i = 0; i < slice->n_members; i++) {
		for (u32 axis = 0; axis < OCS_AXES; axis++) {
			u32 plus = face[OCS_DIR_PLUS(torus->axes[axis])];
			u32 minus = face[OCS_DIR_MINUS(torus->axes[axis])];
			struct ocs_cube *from = slice->members[i].cube;
			struct ocs_cube *to = slice->members[ocs_torus_next(torus, i, axis)].cube;

			for (u32 j = 0; slice->shape[axis] > 1 && j < minus - plus && !err; j++)
				err = ocs_txn_link(txn, &from->cables[plus + j],
						   &to->cables[minus + j], extack);
		}
	}
	return err;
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
	if (outcome == OCS_OUTCOME_UNDONE) {
		ocs_slice_destroy(txn->slice);
		txn->slice = NULL;
	}
}

/* The data is the slice, until the table has it. */
static void create_release(struct ocs_txn *txn)
{
	kvfree(txn->data);
}

static const struct ocs_txn_ops create_ops = {
	.begin = create_begin,
	.end = create_end,
	.release = create_release,
};

static int create(struct ocs_slice *request, struct genl_info *info)
{
	struct ocs_slice *slice;
	struct ocs_torus torus;
	struct ocs_txn *txn;
	int n, err;

	n = count_members(request, &torus, info);
	if (n < 0)
		return n;
	slice = kvzalloc(struct_size(slice, members, n), GFP_KERNEL);
	txn = slice ? ocs_txn_alloc(OCS_CHANGE_SLICE_CREATE, slice) : NULL;
	if (!txn) {
		kvfree(slice);
		return -ENOMEM;
	}
	*slice = *request;
	slice->n_members = n;
	slice->portid = info->attrs[OCS_A_TRANSIENT] ? info->snd_portid : 0;
	INIT_LIST_HEAD(&slice->review);
	INIT_LIST_HEAD(&slice->transient);
	txn->ops = &create_ops;
	txn->data = slice;
	txn->force = info->attrs[OCS_A_FORCE];
	txn->allow_degraded = info->attrs[OCS_A_ALLOW_DEGRADED];

	err = read_members(slice, info);
	if (!err && is_torus(slice))
		err = wire_torus(txn, &torus, info->extack);
	if (!err && slice->topology == OCS_TOPOLOGY_GRAPH)
		err = ocs_graph_wire(txn, info);
	return ocs_txn_submit(txn, info, err);
}

static int slice_new(struct genl_info *info)
{
	struct ocs_slice request = {}, *old;
	int err = read_request(&request, info);

	if (err)
		return err;
	old = ocs_slice_by_name(info->attrs[OCS_A_SLICE]);
	if (old)
		return repeat(old, &request, info);
	if (info->attrs[OCS_A_SLICE_ID])
		return ocs_refuse(info->extack, info->attrs[OCS_A_SLICE_ID], -ENOENT,
				  "no such slice; a new one gets a new id");
	return create(&request, info);
}

OCS_NL_CHANGE(slice_new)
