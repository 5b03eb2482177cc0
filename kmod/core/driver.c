// SPDX-License-Identifier: GPL-2.0-only
/*
 * The conversation with a driver: one batch in flight for each switch, its
 * deadline, and the read-back that follows every doubt.
 */
#include <linux/export.h>

#include "transaction.h"

#define READ_RETRY HZ

void ocs_driver_kick(struct ocs_switch *sw)
{
	if (sw->online && !sw->in_flight)
		queue_work(ocs.wq, &sw->work);
}

/* The switch gives no more answers for now: let its transactions end without it. */
static void lose(struct ocs_switch *sw, enum ocs_switch_state state)
{
	sw->doubt = true;
	sw->returned = true;
	/* Only an answer shows that a dark switch has light again. */
	if (!ocs_switch_is_dark(sw))
		ocs_switch_enter(sw, state);
	ocs_txns_land(sw);
}

static bool prepare(struct ocs_switch *sw)
{
	struct ocs_batch *batch = &sw->batch;

	if (!sw->online || sw->in_flight)
		return false;
	batch->n_ops = 0;
	batch->read_all = sw->doubt || sw->reread;
	if (!sw->doubt) {
		batch->read_all |= ocs_txns_board(sw);
		ocs_batch_add_ops(sw);
	}
	if (!batch->n_ops && !batch->read_all) {
		ocs_txns_land(sw);
		return false;
	}
	ocs_batch_clear_readings(sw);
	batch->seq++;
	sw->doubt = false;
	sw->retry |= sw->reread;
	sw->reread = false;
	sw->in_flight = true;
	sw->deadline = get_jiffies_64() + sw->timeout;
	mod_delayed_work(ocs.wq, &sw->timer, sw->timeout);
	return true;
}

static void unlock(void)
{
	ocs_slices_review();
	mutex_unlock(&ocs.lock);
}

static void submit_work(struct work_struct *work)
{
	struct ocs_switch *sw = container_of(work, struct ocs_switch, work);
	const struct ocs_switch_ops *ops;

	mutex_lock(&ocs.lock);
	ops = prepare(sw) ? sw->ops : NULL;
	unlock();
	if (ops)
		ops->submit(sw, sw->priv, &sw->batch);
}

static void timer_work(struct work_struct *work)
{
	struct ocs_switch *sw = container_of(work, struct ocs_switch, timer.work);

	mutex_lock(&ocs.lock);
	if (!sw->in_flight) {
		ocs_driver_kick(sw);
	} else if (time_after_eq64(get_jiffies_64(), sw->deadline)) {
		/* The batch may still land, so it stays in flight and its ports unsure. */
		sw->silent = true;
		lose(sw, OCS_SWITCH_STATE_UNREACHABLE);
	}
	unlock();
}

void ocs_driver_init(struct ocs_switch *sw)
{
	INIT_WORK(&sw->work, submit_work);
	INIT_DELAYED_WORK(&sw->timer, timer_work);
}

/* With a fresh reading in hand, have the next batch put right what the switch has missed. */
static void plan_repairs(struct ocs_switch *sw)
{
	if (sw->returned) {
		bitmap_fill(sw->dirty, ocs_n_ports(sw));
		ocs_txns_recall(sw);
	} else if (sw->retry) {
		/* Not after every reading: one follows each refusal, so that would never end. */
		ocs_for_each_port(port, sw)
			if (port->refused && !port->txn)
				ocs_port_mark_dirty(port);
	}
	sw->returned = false;
	sw->retry = false;
}

/* Returns false if the switch must be left alone for a while. */
static bool take_answer(struct ocs_switch *sw, int err)
{
	const struct ocs_batch *batch = &sw->batch;

	if (batch->n_ops && !ocs_batch_take_results(sw, err))
		sw->doubt = true;
	/* After a doubt, even one raised during this batch, only a later reading counts. */
	if (sw->doubt)
		return true;
	if (batch->read_all) {
		if (err || ocs_batch_take_readings(sw)) {
			sw->silent = true;
			lose(sw, OCS_SWITCH_STATE_UNREACHABLE);
			return false;
		}
		sw->silent = false;
		ocs_switch_enter(sw, OCS_SWITCH_STATE_UP);
		ocs_restore_check(sw);
		plan_repairs(sw);
	}
	ocs_txns_land(sw);
	return true;
}

/**
 * ocs_switch_complete() - answer the batch in flight
 * @sw: the switch
 * @err: 0 if every op has its own result, or a negative errno if what the
 *	hardware did is not known
 *
 * Answer even after the deadline. After any failure the core reads the switch back.
 */
void ocs_switch_complete(struct ocs_switch *sw, int err)
{
	mutex_lock(&ocs.lock);
	if (sw->ops && !WARN_ON(!sw->in_flight)) {
		sw->in_flight = false;
		cancel_delayed_work(&sw->timer);
		if (!take_answer(sw, err))
			mod_delayed_work(ocs.wq, &sw->timer, READ_RETRY);
		else if (sw->doubt || sw->reread || ocs_txns_wait_for(sw) ||
			 !bitmap_empty(sw->dirty, ocs_n_ports(sw)))
			ocs_driver_kick(sw);
	}
	unlock();
}
EXPORT_SYMBOL_GPL(ocs_switch_complete);

/**
 * ocs_switch_set_state() - say whether the switch answers
 * @sw: the switch
 * @state: up starts a read-back, after which missing circuits are made again;
 *	say failed only if the switch is known to be dark
 *
 * A batch in flight still needs its answer.
 */
void ocs_switch_set_state(struct ocs_switch *sw, enum ocs_switch_state state)
{
	mutex_lock(&ocs.lock);
	if (sw->ops) {
		sw->online = state == OCS_SWITCH_STATE_UP;
		sw->doubt = true;
		sw->returned = true;
		if (!sw->in_flight)
			sw->silent = false;
		if (sw->online)
			ocs_driver_kick(sw);
		else
			lose(sw, state);
	}
	unlock();
}
EXPORT_SYMBOL_GPL(ocs_switch_set_state);

/**
 * ocs_switch_changed() - ask for a read-back
 * @sw: the switch, whose circuits or light changed outside a batch
 *
 * After the read-back, ops that the switch had refused get another try.
 */
void ocs_switch_changed(struct ocs_switch *sw)
{
	mutex_lock(&ocs.lock);
	sw->reread = true;
	ocs_driver_kick(sw);
	mutex_unlock(&ocs.lock);
}
EXPORT_SYMBOL_GPL(ocs_switch_changed);

static struct ocs_switch *bind(const struct ocs_switch_info *info)
{
	struct ocs_switch *sw = ocs_switch_by_name(info->name) ?: ocs_switch_create(info);

	if (IS_ERR(sw))
		return sw;
	if (sw->bound || memcmp(sw->n_ports, info->n_ports, sizeof(sw->n_ports)))
		return ERR_PTR(-EEXIST);
	strscpy(sw->driver, info->driver, sizeof(sw->driver));
	sw->timeout = msecs_to_jiffies(info->timeout_ms);
	sw->loss_budget = info->loss_budget;
	sw->ops = info->ops;
	sw->priv = info->priv;
	sw->bound = true;
	ocs_switch_announce(sw);
	return sw;
}

/**
 * ocs_switch_register() - become the driver of a switch
 * @info: its description, which is copied
 *
 * No batch comes until the driver calls ocs_switch_set_state().
 *
 * Return: the switch, or an ERR_PTR(): %-EINVAL for a bad description, %-EEXIST
 * if the name has a driver or other port counts, %-EMFILE past the limit on switches.
 */
struct ocs_switch *ocs_switch_register(const struct ocs_switch_info *info)
{
	struct ocs_switch *sw;

	if (!ocs_is_name(info->name) || !ocs_is_name(info->driver) || !info->timeout_ms)
		return ERR_PTR(-EINVAL);
	for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++)
		if (!info->n_ports[side] || info->n_ports[side] > OCS_MAX_PORTS)
			return ERR_PTR(-EINVAL);

	mutex_lock(&ocs.lock);
	sw = bind(info);
	mutex_unlock(&ocs.lock);
	return sw;
}
EXPORT_SYMBOL_GPL(ocs_switch_register);

/**
 * ocs_switch_unregister() - stop being the driver of a switch
 * @sw: the switch, which the driver must not use after this returns
 *
 * Calls the cancel op. The switch turns unreachable, unless it has failed, and
 * keeps its circuits.
 */
void ocs_switch_unregister(struct ocs_switch *sw)
{
	const struct ocs_switch_ops *ops;

	mutex_lock(&ocs.lock);
	ops = sw->ops;
	sw->ops = NULL;
	sw->online = false;
	lose(sw, OCS_SWITCH_STATE_UNREACHABLE);
	unlock();

	cancel_work_sync(&sw->work);
	cancel_delayed_work_sync(&sw->timer);
	ops->cancel(sw->priv);

	mutex_lock(&ocs.lock);
	sw->in_flight = false;
	sw->silent = false;
	sw->bound = false;
	mutex_unlock(&ocs.lock);
}
EXPORT_SYMBOL_GPL(ocs_switch_unregister);
