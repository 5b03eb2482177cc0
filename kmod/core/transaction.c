// SPDX-License-Identifier: GPL-2.0-only
/*
 * The one path of every change to the hardware.
 *
 * A handler reserves ports and says where each should go next. Starting the
 * transaction makes that their goal and wakes their switches. When the last
 * has answered, or is known not to, the ports are compared with their goals.
 * If all is well the goals become what the ports want. If not, what they
 * wanted before becomes the goal again, and the same round is the undo.
 *
 * With a recorder there is a wait before each of the first two steps: it saves
 * what may happen before a mirror moves, and the new state before the commit.
 *
 * Nothing after the start allocates memory that it cannot do without.
 */
#include <linux/audit.h>

#include "netlink.h"
#include "transaction.h"

static LIST_HEAD(running);

struct ocs_txn *ocs_txn_alloc(enum ocs_change change, struct ocs_slice *slice)
{
	struct ocs_txn *txn = kzalloc(sizeof(*txn), GFP_KERNEL);

	if (!txn)
		return NULL;
	txn->result = kzalloc(sizeof(*txn->result), GFP_KERNEL);
	if (!txn->result) {
		kfree(txn);
		return NULL;
	}
	txn->result->change = change;
	txn->slice = slice;
	txn->after = slice;
	INIT_LIST_HEAD(&txn->unrecorded);
	INIT_LIST_HEAD(&txn->marks);
	return txn;
}

static void txn_free(struct ocs_txn *txn)
{
	struct ocs_mark *mark, *tmp;

	list_for_each_entry_safe(mark, tmp, &txn->marks, list)
		kfree(mark);
	ocs_for_each_reserved(port, txn)
		port->txn = NULL;
	if (txn->ops && txn->ops->release)
		txn->ops->release(txn);
	kfree(txn->result);
	kfree(txn);
}

/*
 * Requests name ports cube by cube, so each is on another switch than the last. The list keeps
 * those of a switch together, which lets every later walk over it go through memory in order.
 */
int ocs_txn_reserve(struct ocs_txn *txn, struct ocs_port *port, struct netlink_ext_ack *extack)
{
	struct ocs_switch *sw = port->sw;
	struct ocs_port **link;

	if (port->txn == txn)
		return 0;
	if (port->txn)
		return ocs_refuse(extack, NULL, -EAGAIN, "another change has one of the ports");
	if (sw->reserved && sw->reserved->txn == txn) {
		link = &sw->reserved->txn_next;
	} else {
		link = txn->last ? &txn->last->reserved->txn_next : &txn->ports;
		txn->last = sw;
		__set_bit(sw->id, txn->switches);
	}
	port->txn = txn;
	port->next = port->want;
	port->before = port->peer;
	port->tried = false;
	port->txn_next = *link;
	*link = port;
	sw->reserved = port;
	return 0;
}

/* Break the circuit between @port and port @peer. Ask for breaks before makes. */
int ocs_txn_break(struct ocs_txn *txn, struct ocs_port *port, u16 peer,
		  struct netlink_ext_ack *extack)
{
	struct ocs_port *other = ocs_across(port, peer);
	int err = ocs_txn_reserve(txn, port, extack) ?: ocs_txn_reserve(txn, other, extack);

	if (err)
		return err;
	port->next = 0;
	other->next = 0;
	return 0;
}

/* Join two ports on opposite sides of one switch. */
int ocs_txn_make(struct ocs_txn *txn, struct ocs_port *one, struct ocs_port *other,
		 struct netlink_ext_ack *extack)
{
	int err = ocs_txn_reserve(txn, one, extack) ?: ocs_txn_reserve(txn, other, extack);

	if (err)
		return err;
	if (one->next || other->next)
		return ocs_refuse(extack, NULL, -EBUSY, "a port is in another circuit");
	if (!txn->force && !ocs_switch_is_dark(one->sw) &&
	    (ocs_port_is_foreign(one) || ocs_port_is_foreign(other)))
		return ocs_refuse(extack, NULL, -EBUSY, "a port is in a foreign circuit");
	one->next = other->number;
	other->next = one->number;
	return 0;
}

/* Join two link ends: one circuit with circulators, two with duplex fibre. */
int ocs_txn_link(struct ocs_txn *txn, const struct ocs_cable *one, const struct ocs_cable *other,
		 struct netlink_ext_ack *extack)
{
	for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++) {
		struct ocs_port *near = one->port[side], *far = other->port[!side];
		int err;

		if (!near && !far && ocs_cable_port(one))
			continue;
		if (!near || !far || near->sw != far->sw || one == other)
			return ocs_refuse(extack, NULL, -EINVAL,
					  "the cabling cannot join the ends of a link");
		err = ocs_txn_make(txn, near, far, extack);
		if (err)
			return err;
	}
	return 0;
}

/* Break every circuit of the slice that ends on @member. */
int ocs_txn_unwire(struct ocs_txn *txn, const struct ocs_member *member,
		   struct netlink_ext_ack *extack)
{
	struct ocs_port *port;
	u32 i;

	ocs_for_each_cube_port(port, member->cube, i) {
		int err;

		if (!port->want || port->slice != txn->slice)
			continue;
		err = ocs_txn_break(txn, port, port->want, extack);
		if (err)
			return err;
	}
	return 0;
}

static void commit(struct ocs_txn *txn, struct ocs_port *port)
{
	if (ocs_txn_is_shutter(txn)) {
		port->shut = txn->result->change == OCS_CHANGE_PORT_BLOCK;
		return;
	}
	if (txn->keep_intent || port->want == port->next)
		return;
	if (port->side == OCS_SIDE_A && txn->slice)
		txn->slice->n_circuits += !!port->next - !!port->want;
	port->want = port->next;
	/* A foreign circuit that is now wanted has been taken over. */
	port->ours |= port->want && port->peer == port->want;
	port->baseline = OCS_UNKNOWN;
	ocs_circuit_own(port, port->want ? txn->slice : NULL);
}

static void finish(struct ocs_txn *txn, enum ocs_outcome outcome)
{
	struct ocs_result *result = txn->result;
	struct ocs_mark *mark, *tmp;

	list_del(&txn->running);
	ocs_for_each_reserved(port, txn) {
		if (outcome == OCS_OUTCOME_DONE)
			commit(txn, port);
		port->txn = NULL;
		if (port->side == OCS_SIDE_A)
			ocs_circuit_assess(port);
		else if (ocs_txn_is_shutter(txn) && port->want)
			ocs_circuit_assess(ocs_across(port, port->want));
	}
	if (txn->ports)
		ocs.generation++;
	txn->ports = NULL;

	if (txn->slice) {
		txn->slice->txn = NULL;
		txn->slice->broken |= outcome == OCS_OUTCOME_FAILED;
	}
	if (txn->ops)
		txn->ops->end(txn, outcome);
	if (outcome == OCS_OUTCOME_DONE)
		list_for_each_entry_safe(mark, tmp, &txn->marks, list)
			ocs_mark_apply(mark);
	if (txn->slice)
		ocs_slice_refresh(txn->slice);
	ocs_result_describe(result, txn->slice);
	ocs_result_end(result, outcome);
	txn->result = NULL;
	txn_free(txn);
}

static void wake_switches(struct ocs_txn *txn)
{
	unsigned long id;

	for_each_set_bit(id, txn->switches, OCS_MAX_SWITCHES) {
		struct ocs_switch *sw = xa_load(&ocs.switches, id);

		if (sw && ocs_switch_answers(sw)) {
			__set_bit(id, txn->waiting);
			ocs_driver_kick(sw);
		}
	}
}

static void undo(struct ocs_txn *txn)
{
	txn->phase = OCS_PHASE_UNDO;
	txn->read = false;
	/* A wanted circuit may be missing because the change took the place of its repair. */
	ocs_for_each_reserved(port, txn)
		if (port->peer != port->before || port->unsure || (port->want && !port->peer))
			ocs_port_mark_dirty(port);
	wake_switches(txn);
}

static bool has_landed(const struct ocs_txn *txn)
{
	return bitmap_empty(txn->waiting, OCS_MAX_SWITCHES) &&
	       bitmap_empty(txn->flying, OCS_MAX_SWITCHES);
}

static void wait_for_recorder(struct ocs_txn *txn, enum ocs_phase phase)
{
	txn->phase = phase;
	ocs_recorder_offer(txn);
}

static void advance(struct ocs_txn *txn)
{
	if (txn->phase == OCS_PHASE_APPLY && has_landed(txn)) {
		if (!ocs_judge_steps(txn) || txn->result->unsaved[0]) {
			undo(txn);
		} else if (txn->recorded) {
			wait_for_recorder(txn, OCS_PHASE_OUTCOME);
		} else {
			finish(txn, OCS_OUTCOME_DONE);
			return;
		}
	}
	if (txn->phase == OCS_PHASE_UNDO && has_landed(txn))
		finish(txn, ocs_judge_undo(txn) ? OCS_OUTCOME_UNDONE : OCS_OUTCOME_FAILED);
}

static void apply(struct ocs_txn *txn)
{
	ocs_for_each_reserved(port, txn)
		ocs_port_mark_dirty(port);
	txn->phase = OCS_PHASE_APPLY;
	wake_switches(txn);
	advance(txn);
}

/* The recorder has saved the stage that @txn waits in or, with a @refusal, has not. */
void ocs_txn_resume(struct ocs_txn *txn, const char *refusal)
{
	list_del_init(&txn->unrecorded);
	if (refusal) {
		strscpy(txn->result->unsaved, refusal, sizeof(txn->result->unsaved));
		undo(txn);
		advance(txn);
	} else if (txn->phase == OCS_PHASE_INTENT) {
		apply(txn);
	} else {
		finish(txn, OCS_OUTCOME_DONE);
	}
}

/* No recorder will save the running changes, so none of them may commit. */
void ocs_txns_doom(const char *why)
{
	struct ocs_txn *txn, *tmp;

	list_for_each_entry_safe(txn, tmp, &running, running) {
		if (!list_empty(&txn->unrecorded))
			ocs_txn_resume(txn, why);
		else if (txn->recorded && !txn->result->unsaved[0])
			strscpy(txn->result->unsaved, why, sizeof(txn->result->unsaved));
	}
}

/* A plain read-back leaves nothing to save, and nor does a calibration. */
static bool is_lasting(const struct ocs_txn *txn)
{
	return !txn->read || (txn->ports && txn->result->change != OCS_CHANGE_SWITCH_CALIBRATE);
}

bool ocs_txns_would_commit_unseen(void)
{
	struct ocs_txn *txn;

	list_for_each_entry(txn, &running, running)
		if (is_lasting(txn) && !txn->recorded)
			return true;
	return false;
}

bool ocs_txns_include(enum ocs_change change)
{
	struct ocs_txn *txn;

	list_for_each_entry(txn, &running, running)
		if (txn->result->change == change)
			return true;
	return false;
}

bool ocs_txns_exclude(void)
{
	struct ocs_txn *txn;

	list_for_each_entry(txn, &running, running)
		if (txn->exclusive)
			return true;
	return false;
}

bool ocs_txns_wait_for(const struct ocs_switch *sw)
{
	struct ocs_txn *txn;

	list_for_each_entry(txn, &running, running)
		if (test_bit(sw->id, txn->waiting))
			return true;
	return false;
}

/* The next batch of @sw carries all that waits. Returns true if it must read back. */
bool ocs_txns_board(struct ocs_switch *sw)
{
	struct ocs_txn *txn;
	bool read = false;

	list_for_each_entry(txn, &running, running) {
		if (__test_and_clear_bit(sw->id, txn->waiting)) {
			__set_bit(sw->id, txn->flying);
			read |= txn->read;
		}
	}
	return read;
}

/* @sw is back. What went on without it must wait for it again, or be judged in mid-move. */
void ocs_txns_recall(struct ocs_switch *sw)
{
	struct ocs_txn *txn;

	list_for_each_entry(txn, &running, running)
		if (test_bit(sw->id, txn->switches))
			__set_bit(sw->id, txn->waiting);
}

/* @sw has answered its batch, or has stopped answering. */
void ocs_txns_land(struct ocs_switch *sw)
{
	struct ocs_txn *txn, *tmp;

	list_for_each_entry_safe(txn, tmp, &running, running) {
		bool landed = __test_and_clear_bit(sw->id, txn->flying);

		if (!ocs_switch_answers(sw))
			landed |= __test_and_clear_bit(sw->id, txn->waiting);
		if (landed)
			advance(txn);
	}
}

/* On success the transaction runs by itself, and may have ended already. */
static int start(struct ocs_txn *txn)
{
	int err = ocs_result_add(txn->result);

	if (err)
		return err;
	err = txn->ops && txn->ops->begin ? txn->ops->begin(txn) : 0;
	if (err) {
		ocs_result_remove(txn->result);
		return err;
	}
	if (txn->slice) {
		txn->slice->txn = txn;
		ocs_slice_refresh(txn->slice);
	}
	ocs_result_describe(txn->result, txn->slice);
	if (txn->ports)
		ocs.generation++;
	list_add_tail(&txn->running, &running);
	txn->recorded = ocs_recorder_is_ready() && is_lasting(txn);
	if (txn->recorded && txn->ports)
		wait_for_recorder(txn, OCS_PHASE_INTENT);
	else
		apply(txn);
	return 0;
}

/* Handlers run in the context of their client. */
static void note_actor(struct ocs_actor *actor)
{
	kuid_t login = audit_get_loginuid(current);

	actor->uid = from_kuid_munged(&init_user_ns, uid_valid(login) ? login : current_uid());
	actor->pid = task_tgid_nr(current);
	get_task_comm(actor->program, current);
}

static int check_switches(const struct ocs_txn *txn, struct netlink_ext_ack *extack)
{
	unsigned long id;

	if (txn->allow_degraded)
		return 0;
	for_each_set_bit(id, txn->switches, OCS_MAX_SWITCHES)
		if (!ocs_switch_answers(xa_load(&ocs.switches, id)))
			return ocs_refuse(extack, NULL, -EHOSTDOWN,
					  "the change needs a switch that is not up");
	return 0;
}

static void count_circuits(struct ocs_txn *txn)
{
	ocs_for_each_reserved(port, txn) {
		u16 now = txn->keep_intent || !txn->slice ? port->peer : port->want;

		if (port->side != OCS_SIDE_A || ocs_txn_is_shutter(txn) || now == port->next)
			continue;
		txn->result->added += !!port->next;
		txn->result->removed += !!now;
	}
}

/*
 * Consume @txn: refuse it if @err says that building it failed, or else start
 * it and reply. With no @info, start it and tell nobody.
 */
int ocs_txn_submit(struct ocs_txn *txn, struct genl_info *info, int err)
{
	struct ocs_result *result = txn->result;
	struct sk_buff *skb = NULL;

	err = err ?: check_switches(txn, info ? info->extack : NULL);
	if (!err && info) {
		skb = genlmsg_new(GENLMSG_DEFAULT_SIZE, GFP_KERNEL);
		err = skb ? 0 : -ENOMEM;
	}
	if (err)
		goto out_free;
	count_circuits(txn);

	if (info && info->attrs[OCS_A_DRY_RUN]) {
		result->outcome = OCS_OUTCOME_DONE;
		ocs_result_describe(result, txn->slice);
		err = ocs_result_reply(skb, info, result);
		goto out_free;
	}
	if (info)
		note_actor(&txn->actor);
	err = start(txn);
	if (!err)
		return info ? ocs_result_reply(skb, info, result) : 0;
	nlmsg_free(skb);
out_free:
	txn_free(txn);
	return err;
}
