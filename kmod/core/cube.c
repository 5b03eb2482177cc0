// SPDX-License-Identifier: GPL-2.0-only
/* Cubes, and who may have their chips. */
#include "netlink.h"
#include "transaction.h"

/**
 * struct hold - what the ports of a cube say against using it
 * @flags: enum ocs_hold
 * @slice: with %OCS_HOLD_TIED, the one slice that may have it, or NULL for none
 */
struct hold {
	u32 flags;
	const struct ocs_slice *slice;
};

/* ocs.generation at the last ocs_cubes_survey() */
static u64 surveyed;

struct ocs_cube *ocs_cube_alloc(struct ocs_pod *pod, u32 index)
{
	struct ocs_cube *cube = kzalloc(struct_size(cube, cables, pod->n_ends), GFP_KERNEL);

	if (cube) {
		cube->pod = pod;
		cube->index = index;
		INIT_LIST_HEAD(&cube->marks);
	}
	return cube;
}

void ocs_cube_free(struct ocs_cube *cube)
{
	if (!cube)
		return;
	for (u32 i = 0; i < 2 * cube->pod->n_ends; i++)
		ocs_cable_plug(cube, i / 2, i % 2, NULL);
	ocs_marks_free(cube);
	kfree(cube->neighbours);
	kfree(cube);
}

int ocs_cube_check_unused(const struct ocs_cube *cube, struct netlink_ext_ack *extack)
{
	const struct ocs_port *port;
	u32 i;

	if (cube->used)
		return ocs_refuse(extack, NULL, -EBUSY, "a slice uses a cube that would go");
	ocs_for_each_cube_port(port, cube, i)
		if (port->txn || port->slice)
			return ocs_refuse(extack, NULL, -EBUSY,
					  "a port of a cube that would go is reserved");
	return 0;
}

/* Hand the chips of @member to @slice, or with NULL free them. */
void ocs_cube_give(const struct ocs_member *member, struct ocs_slice *slice)
{
	struct ocs_cube *cube = member->cube;

	for (u64 chips = member->chips; chips; chips &= chips - 1)
		cube->owner[__ffs64(chips)] = slice;
	cube->used = slice ? cube->used | member->chips : cube->used & ~member->chips;
	ocs.generation++;
}

/* Light may pass between this cube and that of @far, so they can be in only one slice. */
static void tie(struct hold *hold, const struct ocs_port *far)
{
	hold->flags |= OCS_HOLD_LEFTOVER;
	/* A circuit that cannot be broken at its far end keeps this port too. */
	if (far->failed)
		hold->flags |= OCS_HOLD_PORT;
	for (u64 chips = far->cube ? far->cube->used : 0; chips; chips &= chips - 1) {
		const struct ocs_slice *owner = far->cube->owner[__ffs64(chips)];

		hold->slice = !(hold->flags & OCS_HOLD_TIED) || hold->slice == owner ? owner : NULL;
		hold->flags |= OCS_HOLD_TIED;
	}
}

static __always_inline void add_hold(struct hold *hold, const struct ocs_port *port)
{
	if (port->blocked || port->shut || port->failed)
		hold->flags |= OCS_HOLD_PORT;
	if (!port->slice && (port->want || (port->txn && !port->txn->slice && port->next)))
		hold->flags |= OCS_HOLD_CIRCUIT;
	if ((!port->peer && !port->maybe) || ocs_switch_is_dark(port->sw))
		return;
	if (ocs_port_is_foreign(port))
		hold->flags |= OCS_HOLD_CIRCUIT;
	else if (port->peer && port->peer != port->want)
		tie(hold, ocs_across(port, port->peer));
	if (port->maybe && port->maybe != port->want)
		tie(hold, ocs_across(port, port->maybe));
}

/*
 * For one who is about to look at many cubes. The ports of a cube are scattered over the switches,
 * so it is several times quicker to go through all ports in order and note the cubes that are held.
 * The notes last until anything changes.
 */
void ocs_cubes_survey(void)
{
	struct ocs_switch *sw;
	unsigned long id;

	if (surveyed == ocs.generation)
		return;
	surveyed = ocs.generation;
	xa_for_each(&ocs.switches, id, sw) {
		ocs_for_each_port(port, sw) {
			struct hold hold = {};

			add_hold(&hold, port);
			if (hold.flags && port->cube)
				port->cube->held_at = surveyed;
		}
	}
}

static struct hold hold_of(const struct ocs_cube *cube)
{
	const struct ocs_port *port;
	struct hold hold = {};
	u32 i;

	if (surveyed != ocs.generation || cube->held_at == surveyed)
		ocs_for_each_cube_port(port, cube, i)
			add_hold(&hold, port);
	return hold;
}

/* May @slice, or the slice that it is a draft of, have the chips of @member? */
int ocs_cube_check(const struct ocs_member *member, const struct ocs_slice *slice,
		   enum ocs_claim claim, const struct nlattr *attr, struct netlink_ext_ack *extack)
{
	const struct ocs_cube *cube = member->cube;
	u64 wanted = member->chips;
	struct hold hold;

	if (claim != OCS_CLAIM_AS_FOUND && slice->wired & ~cube->cabled)
		return ocs_refuse(extack, attr, -EINVAL,
				  "a cube lacks cables that the shape needs");
	for (u64 chips = member->chips & cube->used; chips; chips &= chips - 1)
		if (cube->owner[__ffs64(chips)]->id != slice->id)
			return ocs_refuse(extack, attr, -EAGAIN, "a chip belongs to another slice");
	if (claim == OCS_CLAIM_KEEPING)
		wanted &= ~cube->used;
	if (claim == OCS_CLAIM_AS_FOUND || !wanted)
		return 0;
	if (wanted & (cube->failed | cube->drained) && !slice->portid)
		return ocs_refuse(extack, attr, -EAGAIN, "a chip is marked failed or drained");

	hold = hold_of(cube);
	if (hold.flags & OCS_HOLD_CIRCUIT)
		return ocs_refuse(extack, attr, -EAGAIN,
				  "a foreign or operator's circuit ends on a cube");
	if (hold.flags & OCS_HOLD_TIED && (!hold.slice || hold.slice->id != slice->id))
		return ocs_refuse(extack, attr, -EAGAIN,
				  "a leftover circuit joins a cube to another slice");
	return 0;
}

/* The lowest free healthy cube for @slice that is not in @taken, which it joins. */
struct ocs_cube *ocs_cube_pick(const struct ocs_slice *slice, unsigned long *taken)
{
	const struct ocs_pod *pod = slice->pod;
	unsigned long i;

	for_each_clear_bit(i, taken, pod->n_cubes) {
		const struct ocs_member member = { pod->cubes[i], ocs_all_chips(pod->cube_size) };

		/* A cube that is passed over now would be again. */
		__set_bit(i, taken);
		if (!member.cube->used &&
		    !ocs_cube_check(&member, slice, OCS_CLAIM_HEALTHY, NULL, NULL) &&
		    !(hold_of(member.cube).flags & OCS_HOLD_PORT))
			return member.cube;
	}
	return NULL;
}

static int cube_fill(struct sk_buff *skb, const struct ocs_cursor *at)
{
	const struct ocs_cube *cube = at->obj;
	struct hold hold = {};

	/* Nobody can have a full cube, so its ports need no look, unless a defrag may empty it. */
	if (cube->used != ocs_all_chips(cube->pod->cube_size) ||
	    cube->owner[0]->topology == OCS_TOPOLOGY_MESH)
		hold = hold_of(cube);
	return ocs_put_u32(skb, OCS_A_CUBE, cube->index) ||
	       ocs_put_u64(skb, OCS_A_USED, cube->used) ||
	       ocs_put_u64(skb, OCS_A_FAILED, cube->failed) ||
	       ocs_put_u64(skb, OCS_A_DRAINED, cube->drained) ||
	       ocs_put_u8(skb, OCS_A_CABLED, cube->cabled) ||
	       ocs_put_u32(skb, OCS_A_HOLD, hold.flags) ||
	       (hold.slice && ocs_put_u32(skb, OCS_A_SLICE_ID, hold.slice->id));
}

static int cube_find(struct genl_info *info, struct ocs_cursor *at)
{
	at->obj = ocs_get_cube(info, NULL);
	return PTR_ERR_OR_ZERO(at->obj);
}

static bool cube_next(struct ocs_dump *dump, struct ocs_cursor *at)
{
	ocs_cubes_survey();
	at->obj = ocs_dump_cube(dump, 1);
	return at->obj;
}

static const struct ocs_view cube_view = {
	.cmd = OCS_CMD_CUBE_GET,
	.filters = BIT(OCS_A_POD),
	.one_pod = true,
	.find = cube_find,
	.next = cube_next,
	.fill = cube_fill,
};

OCS_NL_VIEW(cube)
