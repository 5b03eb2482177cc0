// SPDX-License-Identifier: GPL-2.0-only
/* Health marks on chips, each with a reason and a time. */
#include "netlink.h"
#include "transaction.h"

int ocs_mark_put(struct sk_buff *skb, const struct ocs_mark *mark)
{
	return ocs_put_stamp(skb) || nla_put_string(skb, OCS_A_POD, mark->cube->pod->name) ||
	       nla_put_u32(skb, OCS_A_CUBE, mark->cube->index) ||
	       ocs_put_u64(skb, OCS_A_CHIPS, mark->chips) ||
	       nla_put_u8(skb, OCS_A_HEALTH, mark->health) ||
	       nla_put_string(skb, OCS_A_REASON, mark->reason) ||
	       ocs_put_u64(skb, OCS_A_TIME, mark->time);
}

static int mark_fill(struct sk_buff *skb, const struct ocs_cursor *at)
{
	return ocs_mark_put(skb, at->obj);
}

static const struct ocs_mark *mark_on(const struct ocs_cube *cube, u32 chip)
{
	const struct ocs_mark *mark;

	list_for_each_entry(mark, &cube->marks, list)
		if (mark->chips & BIT_ULL(chip))
			return mark;
	return NULL;
}

static int mark_find(struct genl_info *info, struct ocs_cursor *at)
{
	const struct ocs_cube *cube = ocs_get_cube(info, NULL);
	int err = PTR_ERR_OR_ZERO(cube) ?: ocs_require(info, OCS_A_CHIP);

	if (err)
		return err;
	at->obj = mark_on(cube, nla_get_u8(info->attrs[OCS_A_CHIP]));
	return at->obj ? 0 : ocs_refuse(info->extack, NULL, -ENOENT, "the chip has no mark");
}

/* Each mark shows at its lowest chip. */
static bool mark_next(struct ocs_dump *dump, struct ocs_cursor *at)
{
	const struct ocs_cube *cube;

	for (; (cube = ocs_dump_cube(dump, OCS_MAX_CUBE_CHIPS)); dump->inner++) {
		const struct ocs_mark *mark = mark_on(cube, dump->inner);

		at->obj = mark;
		if (mark && __ffs64(mark->chips) == dump->inner)
			return true;
		if (list_empty(&cube->marks))
			dump->inner = OCS_MAX_CUBE_CHIPS;
	}
	return false;
}

static const struct ocs_view mark_view = {
	.cmd = OCS_CMD_MARK_GET,
	.filters = BIT(OCS_A_POD),
	.one_pod = true,
	.find = mark_find,
	.next = mark_next,
	.fill = mark_fill,
};

OCS_NL_VIEW(mark)

/* Have @txn mark some chips if it commits. */
int ocs_mark_add(struct ocs_txn *txn, const struct ocs_member *what, enum ocs_health health,
		 const char *reason, u64 time)
{
	struct ocs_mark *mark = kzalloc(sizeof(*mark), GFP_KERNEL);

	if (!mark)
		return -ENOMEM;
	mark->cube = what->cube;
	mark->chips = what->chips;
	mark->health = health;
	mark->time = time;
	strscpy(mark->reason, reason, sizeof(mark->reason));
	list_add_tail(&mark->list, &txn->marks);
	return 0;
}

static void unmark(struct ocs_cube *cube, u64 chips)
{
	struct ocs_mark *mark, *tmp;

	list_for_each_entry_safe(mark, tmp, &cube->marks, list) {
		mark->chips &= ~chips;
		if (!mark->chips) {
			list_del(&mark->list);
			kfree(mark);
		}
	}
	cube->failed &= ~chips;
	cube->drained &= ~chips;
}

void ocs_marks_free(struct ocs_cube *cube)
{
	unmark(cube, U64_MAX);
}

/* Chips that are as bad already keep their first reason and time. */
void ocs_mark_apply(struct ocs_mark *mark)
{
	struct ocs_cube *cube = mark->cube;

	list_del(&mark->list);
	if (mark->health == OCS_HEALTH_HEALTHY)
		mark->chips &= cube->failed | cube->drained;
	else if (mark->health == OCS_HEALTH_DRAINED)
		mark->chips &= ~(cube->failed | cube->drained);
	else
		mark->chips &= ~cube->failed;

	if (mark->chips) {
		unmark(cube, mark->chips);
		ocs.generation++;
		ocs_view_notify(&mark_view, OCS_CMD_MARK_NTF, mark);
	}
	for (u64 chips = mark->chips & cube->used; chips; chips &= chips - 1)
		ocs_slice_review_later(cube->owner[__ffs64(chips)]);

	if (!mark->chips || mark->health == OCS_HEALTH_HEALTHY) {
		kfree(mark);
		return;
	}
	*(mark->health == OCS_HEALTH_FAILED ? &cube->failed : &cube->drained) |= mark->chips;
	list_add_tail(&mark->list, &cube->marks);
}

static int mark_set(struct genl_info *info)
{
	const struct nlattr *reason = info->attrs[OCS_A_REASON], *time = info->attrs[OCS_A_TIME];
	struct ocs_member what = { ocs_get_cube(info, NULL) };
	int err = PTR_ERR_OR_ZERO(what.cube) ?: ocs_require(info, OCS_A_HEALTH);
	struct ocs_txn *txn;

	if (err)
		return err;
	what.chips = ocs_all_chips(what.cube->pod->cube_size);
	err = ocs_get_chips(what.cube->pod, info->attrs[OCS_A_CHIPS], &what.chips, info->extack);
	if (!err && reason)
		err = ocs_check_text(reason, info->extack);
	if (err)
		return err;

	txn = ocs_txn_alloc(OCS_CHANGE_MARK_SET, NULL);
	if (!txn)
		return -ENOMEM;
	strscpy(txn->result->pod, what.cube->pod->name, sizeof(txn->result->pod));
	err = ocs_mark_add(txn, &what, nla_get_u8(info->attrs[OCS_A_HEALTH]),
			   reason ? nla_data(reason) : "", time ? nla_get_u64(time) : ocs_now());
	return ocs_txn_submit(txn, info, err);
}

OCS_NL_RECORDED(mark_set)
