// SPDX-License-Identifier: GPL-2.0-only
/* Deleting a slice: on request, or when the socket of a transient one closes. */
#include "netlink.h"
#include "transaction.h"

#define REAP_RETRY (HZ / 20)
#define REAP_RETRY_UNSAVED HZ

static void reap(struct work_struct *work);

static LIST_HEAD(transients);
static DECLARE_DELAYED_WORK(reaper, reap);

/* The circuits that a slice in conflict shares with the hardware are someone else's too. */
static void disown(struct ocs_slice *slice)
{
	for (u32 i = 0; i < slice->n_members; i++) {
		struct ocs_port *port;
		u32 j;

		ocs_for_each_cube_port(port, slice->members[i].cube, j) {
			if (port->slice != slice)
				continue;
			port->ours &= port->peer != port->want;
			port->want = 0;
			ocs_circuit_own(port, NULL);
		}
	}
}

/* The data is the slice if its circuits are to stay. */
static void delete_end(struct ocs_txn *txn, enum ocs_outcome outcome)
{
	if (outcome == OCS_OUTCOME_DONE) {
		if (txn->data)
			disown(txn->data);
		ocs_slice_destroy(txn->slice);
		txn->slice = NULL;
	} else if (!list_empty(&txn->slice->transient)) {
		queue_delayed_work(ocs.wq, &reaper, REAP_RETRY_UNSAVED);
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
	txn->after = NULL;
	if (slice->conflict) {
		txn->data = slice;
		return ocs_txn_submit(txn, info, 0);
	}
	for (u32 i = 0; i < slice->n_members && !err; i++)
		err = ocs_txn_unwire(txn, &slice->members[i], info ? info->extack : NULL);
	if (slice->strayed)
		reserve_leftovers(txn);
	return ocs_txn_submit(txn, info, err);
}

static int slice_del(struct genl_info *info)
{
	const struct nlattr *expires = info->attrs[OCS_A_EXPIRES];
	struct ocs_slice *slice = ocs_slice_get_guarded(info);

	if (IS_ERR(slice))
		return PTR_ERR(slice);
	if (slice->state == OCS_SLICE_STATE_DEACTIVATING)
		return ocs_reply_unchanged(info, OCS_CHANGE_SLICE_DELETE, slice);
	if (slice->txn)
		return ocs_refuse(info->extack, NULL, -EAGAIN, "the slice is being changed");
	if (expires && nla_get_u64(expires) != slice->expires)
		return ocs_refuse(info->extack, expires, -ESTALE, "the lease has been renewed");
	return delete_slice(slice, info->attrs[OCS_A_FORCE], info);
}

OCS_NL_RECORDED(slice_del)

void ocs_slice_bind_to_socket(struct ocs_slice *slice)
{
	list_add_tail(&slice->transient, &transients);
}

/* Have @slice deleted as soon as it can be, unless a socket has it. */
void ocs_slice_abandon(struct ocs_slice *slice)
{
	if (list_empty(&slice->transient))
		ocs_slice_bind_to_socket(slice);
	ocs_reaper_kick();
}

/* Comes round again while an orphan is left: it may be busy, or memory short. */
static void reap(struct work_struct *work)
{
	struct ocs_slice *slice, *tmp;
	bool again = false;

	mutex_lock(&ocs.lock);
	list_for_each_entry_safe(slice, tmp, &transients, transient) {
		int refusal = slice->portid ? -EBUSY : ocs_recorder_admit(NULL);

		/* A recorder that is away kicks the reaper when it is ready again. */
		if (refusal)
			again |= refusal == -EAGAIN;
		else
			again |= slice->txn || delete_slice(slice, true, NULL);
	}
	ocs_slices_review();
	mutex_unlock(&ocs.lock);
	if (again)
		queue_delayed_work(ocs.wq, &reaper, REAP_RETRY);
}

void ocs_reaper_kick(void)
{
	mod_delayed_work(ocs.wq, &reaper, 0);
}

void ocs_reaper_socket_closed(u32 portid)
{
	struct ocs_slice *slice;

	/* Every netlink socket comes by here, so the usual case takes no lock. */
	if (list_empty(&transients))
		return;
	mutex_lock(&ocs.lock);
	list_for_each_entry(slice, &transients, transient) {
		if (slice->portid == portid) {
			slice->portid = 0;
			ocs_reaper_kick();
		}
	}
	mutex_unlock(&ocs.lock);
}

void ocs_reaper_exit(void)
{
	cancel_delayed_work_sync(&reaper);
}
