// SPDX-License-Identifier: GPL-2.0-only
/* Slices: their table, their state and their listings. */
#include <linux/hashtable.h>
#include <linux/stringhash.h>

#include "netlink.h"
#include "transaction.h"

static DEFINE_HASHTABLE(names, 12);
static LIST_HEAD(to_review);

static u32 hash_name(const char *name)
{
	return full_name_hash(NULL, name, strlen(name));
}

struct ocs_slice *ocs_slice_by_name(const struct nlattr *attr)
{
	struct ocs_slice *slice;

	hash_for_each_possible(names, slice, by_name, hash_name(nla_data(attr)))
		if (!nla_strcmp(attr, slice->name))
			return slice;
	return NULL;
}

/* Give a new slice its chips, and an id unless it has one. */
int ocs_slice_add(struct ocs_slice *slice)
{
	u32 id = slice->id ?: ocs.last_slice_id + 1;
	int err = id ? xa_insert(&ocs.slices, id, slice, GFP_KERNEL) : -EOVERFLOW;

	if (err)
		return err;
	slice->id = id;
	ocs.last_slice_id = max(ocs.last_slice_id, id);
	hash_add(names, &slice->by_name, hash_name(slice->name));
	for (u32 i = 0; i < slice->n_members; i++)
		ocs_cube_give(&slice->members[i], slice);
	return 0;
}

/* Leftovers that a failed undo reserved for @slice stay leftovers, of nobody. */
static void release_leftovers(struct ocs_slice *slice)
{
	struct ocs_switch *sw;
	unsigned long id;

	xa_for_each(&ocs.switches, id, sw)
		ocs_for_each_a_port(a, sw)
			if (a->slice == slice)
				ocs_circuit_own(a, NULL);
}

/* For one that is in no table. Takes NULL. */
void ocs_slice_free(struct ocs_slice *slice)
{
	if (slice)
		kvfree(slice->members);
	kfree(slice);
}

void ocs_slice_destroy(struct ocs_slice *slice)
{
	if (slice->strayed)
		release_leftovers(slice);
	for (u32 i = 0; i < slice->n_members; i++)
		ocs_cube_give(&slice->members[i], NULL);
	xa_erase(&ocs.slices, slice->id);
	hash_del(&slice->by_name);
	list_del(&slice->review);
	list_del(&slice->transient);
	ocs_slice_free(slice);
}

/* The slice that a change names, unless the request expects another id or owner. */
struct ocs_slice *ocs_slice_get_guarded(struct genl_info *info)
{
	const struct nlattr *id = info->attrs[OCS_A_SLICE_ID], *owner = info->attrs[OCS_A_OWNER];
	struct ocs_slice *slice = ocs_get_slice(info);

	if (IS_ERR(slice))
		return slice;
	if (id && nla_get_u32(id) != slice->id)
		return ERR_PTR(ocs_refuse(info->extack, id, -ESTALE, "the slice has another id"));
	if (owner && nla_strcmp(owner, slice->owner))
		return ERR_PTR(ocs_refuse(info->extack, owner, -ESTALE,
					  "the slice has another owner"));
	return slice;
}

/* May the members or the wiring of @slice change now? */
int ocs_slice_check_idle(const struct ocs_slice *slice, struct netlink_ext_ack *extack)
{
	if (slice->txn)
		return ocs_refuse(extack, NULL, -EAGAIN, "the slice is being changed");
	if (slice->unbuilt)
		return ocs_refuse(extack, NULL, -EUCLEAN, "the slice was never wired; delete it");
	if (slice->conflict)
		return ocs_refuse(extack, NULL, -EUCLEAN,
				  "the slice is in conflict with foreign circuits");
	return 0;
}

/* Do @chips make a member of @slice? For a mesh, @axes gets the way that it lies. */
int ocs_slice_fit(const struct ocs_slice *slice, u64 chips, u32 *axes, const struct nlattr *attr,
		  struct netlink_ext_ack *extack)
{
	const u32 *cube = slice->pod->cube_size;

	if (slice->topology == OCS_TOPOLOGY_MESH) {
		if (!ocs_mesh_fit(cube, slice->shape, chips, axes))
			return ocs_refuse(extack, attr, -EINVAL,
					  "the chips are not a box of the shape");
	} else if (slice->topology != OCS_TOPOLOGY_GRAPH && chips != ocs_all_chips(cube)) {
		return ocs_refuse(extack, attr, -EINVAL, "a torus must be whole cubes");
	}
	return 0;
}

bool ocs_slice_has_failed_chip(const struct ocs_slice *slice)
{
	for (u32 i = 0; i < slice->n_members; i++)
		if (slice->members[i].chips & slice->members[i].cube->failed)
			return true;
	return false;
}

static enum ocs_slice_state state_of(const struct ocs_slice *slice)
{
	if (slice->txn && slice->txn->result->change == OCS_CHANGE_SLICE_DELETE)
		return OCS_SLICE_STATE_DEACTIVATING;
	if (slice->txn && slice->txn->result->change != OCS_CHANGE_SLICE_RENEW)
		return OCS_SLICE_STATE_ACTIVATING;
	if (slice->broken || slice->unbuilt || slice->conflict || ocs_slice_has_failed_chip(slice))
		return OCS_SLICE_STATE_FAILED;
	return slice->lost ? OCS_SLICE_STATE_DEGRADED : OCS_SLICE_STATE_ACTIVE;
}

/* Bring the state up to date with no event, for a transaction, which sends its own. */
void ocs_slice_refresh(struct ocs_slice *slice)
{
	if (!slice->lost)
		slice->broken = false;
	if (slice->conflict)
		slice->conflict = ocs_slice_meets_foreign(slice);
	slice->state = state_of(slice);
	slice->generation = ++ocs.generation;
}

int ocs_slice_put(struct sk_buff *skb, const struct ocs_slice *slice)
{
	u32 chips = 0;

	for (u32 i = 0; i < slice->n_members; i++)
		chips += hweight64(slice->members[i].chips);
	if (slice->topology != OCS_TOPOLOGY_GRAPH && (ocs_put_xyz(skb, OCS_A_SHAPE, slice->shape) ||
						      ocs_put_xyz(skb, OCS_A_AXES, slice->axes)))
		return -EMSGSIZE;
	return ocs_put_stamp(skb) || nla_put_string(skb, OCS_A_POD, slice->pod->name) ||
	       nla_put_string(skb, OCS_A_SLICE, slice->name) ||
	       nla_put_u32(skb, OCS_A_SLICE_ID, slice->id) ||
	       ocs_put_text(skb, OCS_A_OWNER, slice->owner) ||
	       nla_put_u8(skb, OCS_A_TOPOLOGY, slice->topology) ||
	       nla_put_u8(skb, OCS_A_SLICE_STATE, slice->state) ||
	       nla_put_u32(skb, OCS_A_CHIP_COUNT, chips) ||
	       nla_put_u32(skb, OCS_A_CUBES, slice->n_members) ||
	       nla_put_u32(skb, OCS_A_CIRCUITS, slice->n_circuits) ||
	       nla_put_u32(skb, OCS_A_LOST, slice->lost) ||
	       (slice->unbuilt && nla_put_flag(skb, OCS_A_UNBUILT)) ||
	       (slice->conflict && nla_put_flag(skb, OCS_A_CONFLICT)) ||
	       (slice->heal && nla_put_flag(skb, OCS_A_HEAL)) ||
	       (slice->ttl && (nla_put_u32(skb, OCS_A_TTL, slice->ttl) ||
			       ocs_put_u64(skb, OCS_A_EXPIRES, slice->expires))) ||
	       ocs_put_u64(skb, OCS_A_DIGEST, slice->digest) ||
	       ocs_put_u64(skb, OCS_A_TIME, slice->created) ||
	       (slice->txn && nla_put_u32(skb, OCS_A_TRANSACTION_ID, slice->txn->result->id));
}

static int slice_fill(struct sk_buff *skb, const struct ocs_cursor *at)
{
	return ocs_slice_put(skb, at->obj);
}

static int slice_find(struct genl_info *info, struct ocs_cursor *at)
{
	if (info->attrs[OCS_A_SWITCH])
		return ocs_refuse(info->extack, info->attrs[OCS_A_SWITCH], -EINVAL,
				  "only a dump takes a switch");
	at->obj = ocs_get_slice(info);
	return PTR_ERR_OR_ZERO(at->obj);
}

static bool is_wired_through(const struct ocs_slice *slice, const struct ocs_switch *sw)
{
	for (u32 i = 0; i < slice->n_members && slice->n_circuits; i++) {
		const struct ocs_port *port;
		u32 j;

		ocs_for_each_cube_port(port, slice->members[i].cube, j)
			if (port->sw == sw && port->slice == slice)
				return true;
	}
	return false;
}

static bool slice_next(struct ocs_dump *dump, struct ocs_cursor *at)
{
	for (; ocs_dump_xarray(dump, &ocs.slices, at); dump->inner++) {
		const struct ocs_slice *slice = at->obj;

		if ((!dump->pod || dump->pod == slice->pod) &&
		    (!dump->sw || is_wired_through(slice, dump->sw)))
			return true;
	}
	return false;
}

static const struct ocs_view slice_view = {
	.cmd = OCS_CMD_SLICE_GET,
	.filters = BIT(OCS_A_POD) | BIT(OCS_A_SWITCH),
	.find = slice_find,
	.next = slice_next,
	.fill = slice_fill,
};

OCS_NL_VIEW(slice)

void ocs_slice_review_later(struct ocs_slice *slice)
{
	if (list_empty(&slice->review))
		list_add_tail(&slice->review, &to_review);
}

/* Called before the lock is dropped: one event a slice, however many of its ports changed. */
void ocs_slices_review(void)
{
	struct ocs_slice *slice, *tmp;

	list_for_each_entry_safe(slice, tmp, &to_review, review) {
		enum ocs_slice_state before = slice->state;

		list_del_init(&slice->review);
		ocs_slice_refresh(slice);
		if (slice->state != before)
			ocs_view_notify(&slice_view, OCS_CMD_SLICE_NTF, slice);
	}
}

int ocs_member_put(struct sk_buff *skb, const struct ocs_slice *slice, u32 index)
{
	return ocs_put_u32(skb, OCS_A_SLICE_ID, slice->id) ||
	       ocs_put_u32(skb, OCS_A_INDEX, index) ||
	       ocs_put_u32(skb, OCS_A_CUBE, slice->members[index].cube->index) ||
	       ocs_put_u64(skb, OCS_A_CHIPS, slice->members[index].chips);
}

static int member_fill(struct sk_buff *skb, const struct ocs_cursor *at)
{
	return ocs_member_put(skb, at->obj, at->index);
}

static int member_find(struct genl_info *info, struct ocs_cursor *at)
{
	const struct ocs_slice *slice = ocs_get_slice(info);
	int err = PTR_ERR_OR_ZERO(slice) ?: ocs_require(info, OCS_A_INDEX);

	if (err)
		return err;
	at->obj = slice;
	at->index = nla_get_u32(info->attrs[OCS_A_INDEX]);
	if (at->index >= slice->n_members)
		return ocs_refuse(info->extack, info->attrs[OCS_A_INDEX], -EINVAL,
				  "the slice has no such member");
	return 0;
}

static bool member_next(struct ocs_dump *dump, struct ocs_cursor *at)
{
	const struct ocs_slice *slice = dump->slice;

	for (; !dump->slice; dump->outer++, dump->inner = 0) {
		slice = xa_find(&ocs.slices, &dump->outer, ULONG_MAX, XA_PRESENT);
		if (!slice)
			return false;
		if ((!dump->pod || dump->pod == slice->pod) && dump->inner < slice->n_members)
			break;
	}
	at->obj = slice;
	at->index = dump->inner;
	return dump->inner < slice->n_members;
}

static const struct ocs_view member_view = {
	.cmd = OCS_CMD_MEMBER_GET,
	.filters = BIT(OCS_A_POD) | BIT(OCS_A_SLICE),
	.find = member_find,
	.next = member_next,
	.fill = member_fill,
};

OCS_NL_VIEW(member)
