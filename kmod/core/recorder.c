// SPDX-License-Identifier: GPL-2.0-only
/*
 * The recorder: the one socket that saves every change. Once there has been one, a change that it
 * cannot save is refused or undone, so that what a client was told is what a restart finds.
 */
#include <linux/moduleparam.h>

#include "netlink.h"
#include "transaction.h"

#define PATIENCE (20 * HZ)

static bool need_recorder;
module_param(need_recorder, bool, 0444);
MODULE_PARM_DESC(need_recorder, "Refuse changes until a recorder (ocsd) has restored the state");

static void give_up(struct work_struct *work);

static enum ocs_recorder_state state;
/* Its socket, or 0. */
static u32 recorder;
static char *path;
/* It has been told that a change waits, and has not asked since. */
static bool signalled;
/* In jiffies; or when a change began to wait, if that is later. */
static unsigned long last_answer;
static LIST_HEAD(unrecorded);
static DECLARE_DELAYED_WORK(timer, give_up);

bool ocs_recorder_is_ready(void)
{
	return state == OCS_RECORDER_STATE_READY;
}

/* May a lasting change start now? @info is NULL for one of the core's own. */
int ocs_recorder_admit(struct genl_info *info)
{
	struct netlink_ext_ack *extack = info ? info->extack : NULL;

	if (state == OCS_RECORDER_STATE_AWAY)
		return ocs_refuse(extack, NULL, -ENOTCONN,
				  "ocsd is not running, so nothing was changed; start it");
	if (state == OCS_RECORDER_STATE_RESTORING && (!info || info->snd_portid != recorder))
		return ocs_refuse(extack, NULL, -ENOTCONN, "ocsd is still restoring the state");
	if (ocs_txns_exclude())
		return ocs_refuse(extack, NULL, -EAGAIN, "a change to the cabling is being saved");
	return 0;
}

int ocs_recorder_check(u32 portid, struct netlink_ext_ack *extack)
{
	if (!recorder || portid != recorder)
		return ocs_refuse(extack, NULL, -EACCES, "this socket is not the recorder");
	return 0;
}

static struct ocs_txn *oldest(void)
{
	return list_first_entry_or_null(&unrecorded, struct ocs_txn, unrecorded);
}

struct ocs_txn *ocs_recorder_next(void)
{
	signalled = false;
	return oldest();
}

/* One signal stands for all that wait, so that signals cannot fill its socket. */
static void wake_recorder(void)
{
	struct sk_buff *skb = signalled ? NULL : genlmsg_new(0, GFP_KERNEL);
	void *hdr = skb ? genlmsg_put(skb, 0, 0, &ocs_family, 0, OCS_CMD_RECORD_GET) : NULL;

	if (!hdr) {
		nlmsg_free(skb);
		return;
	}
	genlmsg_end(skb, hdr);
	signalled = !genlmsg_unicast(&init_net, skb, recorder);
}

void ocs_recorder_offer(struct ocs_txn *txn)
{
	if (!oldest())
		last_answer = jiffies;
	list_add_tail(&txn->unrecorded, &unrecorded);
	queue_delayed_work(ocs.wq, &timer, HZ);
	wake_recorder();
}

/* Runs every second while a change waits, which also makes up for a signal that failed. */
static void give_up(struct work_struct *work)
{
	mutex_lock(&ocs.lock);
	while (oldest() && time_after_eq(jiffies, last_answer + PATIENCE))
		ocs_txn_resume(oldest(), "ocsd did not answer in time");
	if (oldest()) {
		queue_delayed_work(ocs.wq, &timer, HZ);
		wake_recorder();
	}
	ocs_slices_review();
	mutex_unlock(&ocs.lock);
}

static int record_set(struct genl_info *info)
{
	const struct nlattr *reason = info->attrs[OCS_A_REASON];
	struct ocs_txn *txn = oldest();
	bool intent;
	int err;

	err = ocs_recorder_check(info->snd_portid, info->extack);
	err = err ?: ocs_require(info, OCS_A_TRANSACTION_ID);
	err = err ?: ocs_require(info, OCS_A_STAGE);
	if (!err && reason)
		err = ocs_check_text(reason, info->extack);
	if (err)
		return err;
	intent = nla_get_u8(info->attrs[OCS_A_STAGE]) == OCS_STAGE_INTENT;
	if (!txn || txn->result->id != nla_get_u32(info->attrs[OCS_A_TRANSACTION_ID]) ||
	    txn->phase != (intent ? OCS_PHASE_INTENT : OCS_PHASE_OUTCOME))
		return ocs_refuse(info->extack, NULL, -ESTALE,
				  "that change is not the one that waits");
	if (!reason)
		ocs_txn_resume(txn, NULL);
	else
		ocs_txn_resume(txn, nla_len(reason) > 1 ? nla_data(reason) : "no reason given");
	/* A recorder that answers is not silent, however long the queue. */
	last_answer = jiffies;
	return 0;
}

OCS_NL_CHANGE(record_set)

static int recorder_fill(struct sk_buff *skb, const struct ocs_cursor *at)
{
	return ocs_put_stamp(skb) || nla_put_u8(skb, OCS_A_RECORDER_STATE, state) ||
	       nla_put_u32(skb, OCS_A_SLICE_ID, ocs.last_slice_id) ||
	       ocs_put_text(skb, OCS_A_PATH, path ?: "");
}

static int recorder_find(struct genl_info *info, struct ocs_cursor *at)
{
	return 0;
}

static const struct ocs_view recorder_view = {
	.cmd = OCS_CMD_RECORDER_GET,
	.find = recorder_find,
	.fill = recorder_fill,
};

int ocs_nl_recorder_get_doit(struct sk_buff *skb, struct genl_info *info)
{
	return ocs_view_get(&recorder_view, info);
}

static int take_over(struct genl_info *info)
{
	const struct nlattr *id = info->attrs[OCS_A_SLICE_ID];
	int err = ocs_require(info, OCS_A_PATH);
	char *copy;

	err = err ?: ocs_check_text(info->attrs[OCS_A_PATH], info->extack);
	if (err)
		return err;
	if (recorder)
		return ocs_refuse(info->extack, NULL, -EBUSY, "there is a recorder already");
	if (ocs_txns_would_commit_unseen())
		return ocs_refuse(info->extack, NULL, -EAGAIN, "a change is running unrecorded");
	copy = nla_strdup(info->attrs[OCS_A_PATH], GFP_KERNEL);
	if (!copy)
		return -ENOMEM;
	kfree(path);
	path = copy;
	WRITE_ONCE(recorder, info->snd_portid);
	signalled = false;
	state = OCS_RECORDER_STATE_RESTORING;
	ocs.restoring = true;
	ocs.last_slice_id = max(ocs.last_slice_id, id ? nla_get_u32(id) : 0);
	return 0;
}

static int become_ready(struct genl_info *info)
{
	int err = ocs_recorder_check(info->snd_portid, info->extack);

	if (err || ocs_recorder_is_ready())
		return err;
	state = OCS_RECORDER_STATE_READY;
	ocs_restore_end();
	ocs_reaper_kick();
	return 0;
}

static void leave(const char *why)
{
	WRITE_ONCE(recorder, 0);
	state = OCS_RECORDER_STATE_AWAY;
	ocs_txns_doom(why);
	ocs_slices_review();
}

static int resign(struct genl_info *info)
{
	int err = ocs_recorder_check(info->snd_portid, info->extack);

	if (err)
		return err;
	if (ocs.restoring)
		ocs_restore_end();
	leave("ocsd stopped");
	state = OCS_RECORDER_STATE_NONE;
	ocs_reaper_kick();
	return 0;
}

static int recorder_set(struct genl_info *info)
{
	int err = ocs_require(info, OCS_A_RECORDER_STATE);
	struct sk_buff *skb;

	if (err)
		return err;
	skb = genlmsg_new(GENLMSG_DEFAULT_SIZE, GFP_KERNEL);
	if (!skb)
		return -ENOMEM;
	switch (nla_get_u8(info->attrs[OCS_A_RECORDER_STATE])) {
	case OCS_RECORDER_STATE_RESTORING:
		err = take_over(info);
		break;
	case OCS_RECORDER_STATE_READY:
		err = become_ready(info);
		break;
	case OCS_RECORDER_STATE_NONE:
		err = resign(info);
		break;
	default:
		err = ocs_refuse(info->extack, info->attrs[OCS_A_RECORDER_STATE], -EINVAL,
				 "to be away, a recorder closes its socket");
	}
	if (!err)
		return ocs_view_reply(&recorder_view, skb, info, NULL);
	nlmsg_free(skb);
	return err;
}

OCS_NL_CHANGE(recorder_set)

void ocs_recorder_socket_closed(u32 portid)
{
	/* Every netlink socket comes by here, so the usual case takes no lock. */
	if (portid != READ_ONCE(recorder))
		return;
	mutex_lock(&ocs.lock);
	leave("ocsd stopped");
	mutex_unlock(&ocs.lock);
}

void ocs_recorder_init(void)
{
	state = need_recorder ? OCS_RECORDER_STATE_AWAY : OCS_RECORDER_STATE_NONE;
}

void ocs_recorder_exit(void)
{
	mutex_lock(&ocs.lock);
	leave("the module was unloaded");
	kfree(path);
	path = NULL;
	mutex_unlock(&ocs.lock);
	cancel_delayed_work_sync(&timer);
}
