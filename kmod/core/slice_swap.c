// SPDX-License-Identifier: GPL-2.0-only
/*
 * A swap needs no geometry: each circuit of the old cube is made again on the
 * same link end of the new one, and nothing else moves.
 */
#include "netlink.h"
#include "transaction.h"

/**
 * struct move - one member and its replacement
 * @member: in the slice
 * @to: what it becomes
 */
struct move {
	struct ocs_member *member;
	struct ocs_member to;
};

/**
 * struct plan - the data of the transaction, until it is submitted
 * @taken: the cubes that cannot be picked
 * @n_moves: the length of @moves, one for each cube of the pod
 * @moves: by the number of the old cube; those of other members have no @to
 */
struct plan {
	DECLARE_BITMAP(taken, OCS_MAX_CUBES);
	u32 n_moves;
	struct move moves[];
};

static struct move *next_move(struct plan *plan, struct move *move)
{
	for (; move < plan->moves + plan->n_moves; move++)
		if (move->to.chips)
			return move;
	return NULL;
}

#define ocs_for_each_move(it, plan) \
	for (struct move * (it) = next_move(plan, (plan)->moves); (it); \
	     (it) = next_move(plan, (it) + 1))

static int retire(struct ocs_txn *txn, const struct move *move, u64 chips)
{
	const struct ocs_member what = { move->member->cube, chips };
	char reason[OCS_MAX_TEXT + 1];

	snprintf(reason, sizeof(reason), "swapped out of %s", txn->slice->name);
	return ocs_mark_add(txn, &what, OCS_HEALTH_DRAINED, reason, ocs_now());
}

static int read_target(struct ocs_txn *txn, struct move *move, const struct nlattr *attr,
		       struct nlattr **tb, struct netlink_ext_ack *extack)
{
	const struct ocs_slice *slice = txn->slice;
	struct plan *plan = txn->data;
	struct ocs_member *to = &move->to;
	int err;

	to->chips = move->member->chips;
	err = ocs_get_chips(slice->pod, tb[OCS_A_SWAP_TO_CHIPS], &to->chips, extack);
	if (!err)
		err = ocs_slice_fit(slice, to->chips, txn->after->axes, attr, extack);
	if (err)
		return err;
	if (slice->topology == OCS_TOPOLOGY_GRAPH && to->chips != move->member->chips)
		return ocs_refuse(extack, attr, -EINVAL, "a member of a graph keeps its mask");
	if (!tb[OCS_A_SWAP_TO_CUBE])
		return 0;

	to->cube = ocs_find_cube(slice->pod, tb[OCS_A_SWAP_TO_CUBE], extack);
	if (IS_ERR(to->cube))
		return PTR_ERR(to->cube);
	/* Only a mesh can move within its cube. */
	if (__test_and_set_bit(to->cube->index, plan->taken) &&
	    (slice->topology != OCS_TOPOLOGY_MESH || to->chips == move->member->chips))
		return ocs_refuse(extack, attr, -EINVAL, "the new cube is in the slice already");
	return ocs_cube_check(to, slice, OCS_CLAIM_HEALTHY, attr, extack);
}

static int read_move(struct ocs_txn *txn, const struct nlattr *attr, struct netlink_ext_ack *extack)
{
	struct nlattr *tb[OCS_A_SWAP_MAX + 1];
	struct plan *plan = txn->data;
	const struct ocs_cube *cube;
	struct move *move;
	u64 chips;
	int err;

	err = nla_parse_nested(tb, OCS_A_SWAP_MAX, attr, NULL, extack);
	if (err)
		return err;
	cube = ocs_find_cube(txn->slice->pod, tb[OCS_A_SWAP_CUBE], extack);
	if (IS_ERR(cube))
		return PTR_ERR(cube);
	move = &plan->moves[cube->index];
	if (!move->member)
		return ocs_refuse(extack, attr, -EAGAIN, "the cube is not in the slice");
	if (move->to.chips)
		return ocs_refuse(extack, attr, -EINVAL, "the cube is named twice");

	chips = move->member->chips & (cube->failed | cube->drained) ? 0 : move->member->chips;
	err = read_target(txn, move, attr, tb, extack);
	if (!err)
		err = ocs_get_chips(cube->pod, tb[OCS_A_SWAP_RETIRE], &chips, extack);
	if (err)
		return err;
	if (move->to.cube == cube && !tb[OCS_A_SWAP_RETIRE])
		chips &= ~move->to.chips;
	if (chips & ~move->member->chips || (move->to.cube == cube && chips & move->to.chips))
		return ocs_refuse(extack, attr, -EINVAL, "only chips that leave can be retired");
	return chips ? retire(txn, move, chips) : 0;
}

static int choose_moves(struct ocs_txn *txn, struct genl_info *info)
{
	struct ocs_slice *slice = txn->slice;
	struct plan *plan = txn->data;
	int err = 0;

	for (struct ocs_member *m = slice->members; m < slice->members + slice->n_members; m++) {
		plan->moves[m->cube->index].member = m;
		__set_bit(m->cube->index, plan->taken);
		if (!info->attrs[OCS_A_SWAP] && m->chips & m->cube->failed)
			plan->moves[m->cube->index].to.chips = m->chips;
	}
	ocs_for_each_attr(attr, OCS_A_SWAP, info)
		err = err ?: read_move(txn, attr, info->extack);
	if (err)
		return err;

	ocs_for_each_move(move, plan) {
		if (!move->to.cube && slice->topology == OCS_TOPOLOGY_MESH)
			return ocs_refuse(info->extack, NULL, -EINVAL,
					  "say where the mesh should go");
		move->to.cube = move->to.cube ?: ocs_cube_pick(slice, plan->taken);
		if (!move->to.cube)
			return ocs_refuse(info->extack, NULL, -ENOSPC, "too few spare cubes");
		txn->after->members[move->member - slice->members] = move->to;
	}
	return 0;
}

/* The port that takes over from @port, which may be itself; NULL if it lacks the cable. */
static struct ocs_port *successor(const struct plan *plan, const struct ocs_port *port)
{
	const struct ocs_cube *cube = plan->moves[port->cube->index].to.cube ?: port->cube;

	return cube->cables[port->end].port[port->side];
}

static int remake(struct ocs_txn *txn, const struct move *move, struct netlink_ext_ack *extack)
{
	const struct plan *plan = txn->data;
	const struct ocs_port *port;
	u32 i;

	ocs_for_each_cube_port(port, move->member->cube, i) {
		struct ocs_port *near, *far;
		int err;

		if (!port->want || port->slice != txn->slice)
			continue;
		near = successor(plan, port);
		far = successor(plan, ocs_across(port, port->want));
		if (!near || !far)
			return ocs_refuse(extack, NULL, -EINVAL, "the new cube lacks a cable");
		/* A circuit between two cubes that both move comes up twice. */
		if (near->txn == txn && near->next == far->number)
			continue;
		err = ocs_txn_make(txn, near, far, extack);
		if (err)
			return err;
	}
	return 0;
}

static int rewire(struct ocs_txn *txn, struct netlink_ext_ack *extack)
{
	struct plan *plan = txn->data;
	int err = 0;

	ocs_for_each_move(move, plan)
		err = err ?: ocs_txn_unwire(txn, move->member, extack);
	ocs_for_each_move(move, plan)
		err = err ?: remake(txn, move, extack);
	return err;
}

static int slice_swap(struct genl_info *info)
{
	struct ocs_slice *slice = ocs_slice_get_guarded(info);
	int err = PTR_ERR_OR_ZERO(slice) ?: ocs_slice_check_idle(slice, info->extack);
	struct ocs_txn *txn;
	struct plan *plan;

	if (err)
		return err;
	/* A client that did not wait for its mark must not hear that nothing has failed. */
	if (!info->attrs[OCS_A_SWAP] && ocs_txns_include(OCS_CHANGE_MARK_SET))
		return ocs_refuse(info->extack, NULL, -EAGAIN, "a mark is being saved");
	if (!info->attrs[OCS_A_SWAP] && !ocs_slice_has_failed_chip(slice))
		return ocs_reply_unchanged(info, OCS_CHANGE_SLICE_SWAP, slice);

	plan = kvzalloc(struct_size(plan, moves, slice->pod->n_cubes), GFP_KERNEL);
	txn = plan ? ocs_redraft(OCS_CHANGE_SLICE_SWAP, slice, info) : NULL;
	if (!txn) {
		kvfree(plan);
		return -ENOMEM;
	}
	plan->n_moves = slice->pod->n_cubes;
	txn->data = plan;
	err = choose_moves(txn, info) ?: rewire(txn, info->extack);
	kvfree(plan);
	txn->data = NULL;
	return ocs_txn_submit(txn, info, err);
}

OCS_NL_RECORDED(slice_swap)
