// SPDX-License-Identifier: GPL-2.0-only
/* From a request to the topology, shape, members and wiring of a slice. */
#include "netlink.h"
#include "transaction.h"

int ocs_layout_read_shape(struct ocs_slice *slice, struct genl_info *info)
{
	const struct nlattr *topology = info->attrs[OCS_A_TOPOLOGY];

	if (topology)
		slice->topology = nla_get_u8(topology);
	if (slice->topology == OCS_TOPOLOGY_GRAPH) {
		if (info->attrs[OCS_A_SHAPE])
			return ocs_refuse(info->extack, info->attrs[OCS_A_SHAPE], -EINVAL,
					  "a graph has no shape");
		memset(slice->shape, 0, sizeof(slice->shape));
		return 0;
	}
	if (info->attrs[OCS_A_LINK])
		return ocs_refuse(info->extack, info->attrs[OCS_A_LINK], -EINVAL,
				  "only a graph has links");
	return ocs_get_xyz(info, OCS_A_SHAPE, slice->shape);
}

static bool is_torus(const struct ocs_slice *slice)
{
	return slice->topology == OCS_TOPOLOGY_TORUS || slice->topology == OCS_TOPOLOGY_TWISTED;
}

static enum ocs_fit lay_out(const struct ocs_slice *slice, struct ocs_torus *torus)
{
	return ocs_torus_fit(torus, slice->pod->cube_size, slice->pod->cabled, slice->shape,
			     slice->topology == OCS_TOPOLOGY_TWISTED);
}

/* Returns the number of members. */
static int fit_torus(struct ocs_slice *slice, struct genl_info *info)
{
	const struct nlattr *shape = info->attrs[OCS_A_SHAPE];
	struct ocs_torus torus;

	switch (lay_out(slice, &torus)) {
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
	if (torus.n_cubes > slice->pod->n_cubes)
		return ocs_refuse(info->extack, shape, -EINVAL, "the shape is larger than the pod");
	memcpy(slice->axes, torus.axes, sizeof(slice->axes));
	slice->wired = torus.wired;
	return torus.n_cubes;
}

static int count_members(struct ocs_slice *slice, enum ocs_claim claim, struct genl_info *info)
{
	u32 given = ocs_count_attrs(info, OCS_A_MEMBER);
	int needed;

	slice->wired = 0;
	if (slice->topology == OCS_TOPOLOGY_GRAPH) {
		if (!given || given > slice->pod->n_cubes)
			return ocs_refuse(info->extack, NULL, -EINVAL,
					  "a graph needs members, at most one a cube");
		return given;
	}
	needed = is_torus(slice) ? fit_torus(slice, info) : 1;
	/* Only for a new torus does the core choose. */
	if (needed > 0 && given != needed &&
	    (given || !is_torus(slice) || claim != OCS_CLAIM_HEALTHY))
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
	return ocs_slice_fit(slice, member->chips, slice->axes, attr, extack);
}

/* Replaces the members of @slice, which is in no table and has its shape. */
int ocs_layout_read_members(struct ocs_slice *slice, enum ocs_claim claim, struct genl_info *info)
{
	int count = count_members(slice, claim, info), err = 0;
	DECLARE_BITMAP(taken, OCS_MAX_CUBES) = {};
	u32 n = 0;

	if (count < 0)
		return count;
	kvfree(slice->members);
	slice->members = kvcalloc(count, sizeof(*slice->members), GFP_KERNEL);
	if (!slice->members)
		return -ENOMEM;
	slice->n_members = count;
	if (count > slice->pod->n_cubes / 8)
		ocs_cubes_survey();

	ocs_for_each_attr(attr, OCS_A_MEMBER, info) {
		struct ocs_member *member = &slice->members[n++];

		err = read_member(slice, member, attr, taken, info->extack);
		if (!err)
			err = ocs_cube_check(member, slice, claim, attr, info->extack);
		if (err)
			return err;
	}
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
	const struct ocs_slice *slice = txn->after;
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

/* Make the circuits of the slice as @txn will leave it. */
int ocs_layout_wire(struct ocs_txn *txn, struct genl_info *info)
{
	struct ocs_torus torus;

	if (txn->after->topology == OCS_TOPOLOGY_GRAPH)
		return ocs_graph_wire(txn, info);
	if (!is_torus(txn->after))
		return 0;
	lay_out(txn->after, &torus);
	return wire_torus(txn, &torus, info->extack);
}
