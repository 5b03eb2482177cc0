// SPDX-License-Identifier: GPL-2.0-only
/* Deleting a slice: on request, or when the socket of a transient one closes. */
#include <linux/notifier.h>

#include "netlink.h"
#include "transaction.h"

#define REAP_RETRY (HZ / 20)

static LIST_HEAD(transients);

static void delete_end(struct ocs_txn *txn, enum ocs_outcome outcome)
{
	if (outcome == OCS_OUTCOME_DONE) {
		ocs_slice_destroy(txn->slice);
		txn->slice = NULL;
	}
}

static const struct ocs_txn_ops delete_ops = {
	.end = delete_end,
};

/* Those of a failed undo, which may lie on cubes that never became members. */
static void reserve_leftovers(struct ocs_txn *txn)
{
	struct ocs_switch *sw;
	unsigned long id;

	/* If another change has the port, that change moves its mirror. */
	xa_for_each(&ocs.switches, id, sw)
		ocs_for_each_a_port(a, sw)
			if (a->slice == txn->slice && !a->want && !a->txn)
				ocs_txn_reserve(txn, a, NULL);
}

static int delete_slice(struct ocs_slice *slice, bool force, struct genl_info *info)
{
	struct ocs_txn *txn = ocs_txn_alloc(OCS_CHANGE_SLICE_DELETE, slice);
	int err = 0;

	if (!txn)
		return -ENOMEM;
	txn->ops = &delete_ops;
	txn->force = force;
	txn->allow_degraded = true;
	for (u32 i = 0; i < slice->n_members && !err; i++)
		err = ocs_txn_unwire(txn, &slice->members[i], info ? info->extack : NULL);
	if (slice->lost)
		reserve_leftovers(txn);
	return ocs_txn_submit(txn, info, err);
}

static int slice_del(struct genl_info *info)
{
	struct ocs_slice *slice = ocs_slice_get_guarded(info);

	if (IS_ERR(slice))
		return PTR_ERR(slice);
	if (slice->state == OCS_SLICE_STATE_DEACTIVATING)
		return ocs_reply_unchanged(info, OCS_CHANGE_SLICE_DELETE, slice);
	if (slice->txn)
		return ocs_refuse(info->extack, NULL, -EAGAIN, "the slice is being changed");
	return delete_slice(slice, info->attrs[OCS_A_FORCE], info);
}

OCS_NL_CHANGE(slice_del)

void ocs_slice_bind_to_socket(struct ocs_slice *slice)
{
	list_add_tail(&slice->transient, &transients);
}

/* Comes round again while an orphan is left: it may be busy, or memory short. */
static void reap(struct work_struct *work)
{
	struct ocs_slice *slice, *tmp;
	bool again = false;

	mutex_lock(&ocs.lock);
	list_for_each_entry_safe(slice, tmp, &transients, transient)
		if (!slice->portid)
			again |= slice->txn || delete_slice(slice, true, NULL);
	ocs_slices_review();
	mutex_unlock(&ocs.lock);
	if (again)
		queue_delayed_work(ocs.wq, to_delayed_work(work), REAP_RETRY);
}

static DECLARE_DELAYED_WORK(reaper, reap);

static int socket_closed(struct notifier_block *block, unsigned long event, void *data)
{
	const struct netlink_notify *socket = data;
	struct ocs_slice *slice;

	/* Every netlink socket comes by here, so the usual case takes no lock. */
	if (event != NETLINK_URELEASE || socket->protocol != NETLINK_GENERIC ||
	    !net_eq(socket->net, &init_net) || list_empty(&transients))
		return NOTIFY_DONE;

	mutex_lock(&ocs.lock);
	list_for_each_entry(slice, &transients, transient) {
		if (slice->portid == socket->portid) {
			slice->portid = 0;
			mod_delayed_work(ocs.wq, &reaper, 0);
		}
	}
	mutex_unlock(&ocs.lock);
	return NOTIFY_DONE;
}

static struct notifier_block socket_notifier = {
	.notifier_call = socket_closed,
};

int ocs_reaper_init(void)
{
	return netlink_register_notifier(&socket_notifier);
}

void ocs_reaper_exit(void)
{
	netlink_unregister_notifier(&socket_notifier);
	cancel_delayed_work_sync(&reaper);
}
