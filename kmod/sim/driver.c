// SPDX-License-Identifier: GPL-2.0-only
/* The mirrors of a simulated switch, and the driver that moves them for the core. */
#include "sim.h"

#define LOSS_BUDGET 3000

static unsigned int timeout_ms(const struct sim_switch *sw)
{
	return 2000 + 2 * sw->settle_ms;
}

static void unjoin(struct sim_port *a)
{
	sim_peer(a)->peer = 0;
	a->peer = 0;
}

/* With no power even a stuck mirror falls back. */
void sim_park(struct sim_port *a)
{
	if (a->peer) {
		unjoin(a);
		a->moves++;
	}
}

/* A path has a mirror on each side, and changes only if both can move. */
static bool can_move(struct sim_port *a, struct sim_port *b)
{
	a->failed = a->stuck;
	b->failed = b->stuck;
	return !a->stuck && !b->stuck;
}

static int do_break(struct sim_port *a, const struct ocs_op *op)
{
	if (op->type != OCS_OP_STEER || a->peer == op->to)
		return 0;
	if (a->peer != op->from)
		return -ESTALE;
	if (!a->peer)
		return 0;
	if (!can_move(a, sim_peer(a)))
		return -EIO;
	sim_park(a);
	return 0;
}

static int do_make(struct sim_port *port, const struct ocs_op *op)
{
	struct sim_port *b = sim_port(port->sw, OCS_SIDE_B, op->to);

	if (op->type != OCS_OP_STEER) {
		port->blocked = op->type == OCS_OP_BLOCK;
		return 0;
	}
	if (port->peer == op->to)
		return 0;
	if (b->peer)
		return -EBUSY;
	if (!can_move(port, b))
		return -EIO;
	port->peer = b->number;
	b->peer = port->number;
	/* From one port straight to another is one movement, and the break counted it. */
	port->moves += !op->from;
	return 0;
}

static void read_into(struct ocs_batch *batch, const struct sim_port *port)
{
	if (port)
		sim_read(port, &batch->readings[port->side][port->number - 1]);
}

static int run_batch(struct sim_switch *sw, struct ocs_batch *batch)
{
	struct ocs_op *op, *end = batch->ops + (sw->half ? batch->n_ops / 2 : batch->n_ops);

	for (op = batch->ops; op < end; op++)
		op->err = do_break(sim_port(sw, op->side, op->port), op);
	for (op = batch->ops; op < end; op++)
		op->err = op->err ?: do_make(sim_port(sw, op->side, op->port), op);
	if (sw->half)
		return -EIO;

	if (batch->read_all) {
		ocs_for_each_sim_port(port, sw)
			read_into(batch, port);
		return 0;
	}
	for (op = batch->ops; op < end; op++) {
		read_into(batch, sim_port(sw, op->side, op->port));
		read_into(batch, sim_peer(sim_port(sw, op->side, op->port)));
	}
	return 0;
}

/* Answer the batch if its time has come. A hung switch keeps it for later. */
static void answer(struct sim_switch *sw)
{
	struct ocs_batch *batch = sw->batch;

	if (!batch || (!sw->offline && (sw->hung || !sw->settled)))
		return;
	hrtimer_cancel(&sw->timer);
	sw->batch = NULL;
	ocs_switch_complete(sw->core, sw->offline ? -EHOSTDOWN : run_batch(sw, batch));
}

static void settle_work(struct work_struct *work)
{
	struct sim_switch *sw = container_of(work, struct sim_switch, work);

	mutex_lock(&sim_lock);
	/* The timer that queued this may be that of a batch which a power cut ended. */
	sw->settled = !hrtimer_is_queued(&sw->timer);
	answer(sw);
	mutex_unlock(&sim_lock);
}

static enum hrtimer_restart settle_timer(struct hrtimer *timer)
{
	queue_work(system_unbound_wq, &container_of(timer, struct sim_switch, timer)->work);
	return HRTIMER_NORESTART;
}

static bool is_spoilt(struct sim_switch *sw, const struct ocs_batch *batch)
{
	if (!batch->n_ops || !sw->spoil_count)
		return false;
	if (sw->spoil_skip) {
		sw->spoil_skip--;
		return false;
	}
	sw->spoil_count--;
	return true;
}

static void sim_submit(struct ocs_switch *core, void *priv, struct ocs_batch *batch)
{
	struct sim_switch *sw = priv;
	unsigned int ms;
	bool spoilt;

	mutex_lock(&sim_lock);
	spoilt = is_spoilt(sw, batch);
	ms = batch->n_ops ? sw->settle_ms : 0;
	if (spoilt && sw->spoil == OCS_SIM_FAULT_LATE)
		ms = timeout_ms(sw) + 500;
	sw->half = spoilt && sw->spoil == OCS_SIM_FAULT_HALF;
	sw->batch = batch;
	sw->settled = !ms;
	if (ms)
		hrtimer_start(&sw->timer, ms_to_ktime(ms), HRTIMER_MODE_REL);
	answer(sw);
	mutex_unlock(&sim_lock);
}

static void sim_cancel(void *priv)
{
	struct sim_switch *sw = priv;

	mutex_lock(&sim_lock);
	sw->batch = NULL;
	sw->core = NULL;
	mutex_unlock(&sim_lock);
	hrtimer_cancel(&sw->timer);
	cancel_work_sync(&sw->work);
	cancel_delayed_work_sync(&sw->keepalive);
}

static const struct ocs_switch_ops sim_ops = {
	.submit = sim_submit,
	.cancel = sim_cancel,
};

static void keepalive_work(struct work_struct *work)
{
	struct sim_switch *sw = container_of(work, struct sim_switch, keepalive.work);

	mutex_lock(&sim_lock);
	if (sw->core && sw->hung)
		ocs_switch_set_state(sw->core, OCS_SWITCH_STATE_UNREACHABLE);
	mutex_unlock(&sim_lock);
}

/* Tell the core what a real driver would find out about power and answers. */
void sim_report_state(struct sim_switch *sw)
{
	if (!sw->core)
		return;
	if (sw->offline)
		ocs_switch_set_state(sw->core, OCS_SWITCH_STATE_FAILED);
	else if (sw->hung)
		queue_delayed_work(system_unbound_wq, &sw->keepalive,
				   msecs_to_jiffies(timeout_ms(sw)));
	else
		ocs_switch_set_state(sw->core, OCS_SWITCH_STATE_UP);
	answer(sw);
}

void sim_report_change(struct sim_switch *sw)
{
	if (sw->core && !sw->hung)
		ocs_switch_changed(sw->core);
}

void sim_driver_init(struct sim_switch *sw)
{
	hrtimer_init(&sw->timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
	sw->timer.function = settle_timer;
	INIT_WORK(&sw->work, settle_work);
	INIT_DELAYED_WORK(&sw->keepalive, keepalive_work);
}

static void unregister(void *core)
{
	ocs_switch_unregister(core);
}

static int sim_probe(struct platform_device *pdev)
{
	struct sim_switch **data = dev_get_platdata(&pdev->dev), *sw;
	struct ocs_switch *core;

	/* driver_override can bind any platform device to any driver. */
	if (strcmp(pdev->name, SIM_NAME))
		return -ENODEV;
	sw = *data;
	core = ocs_switch_register(&(struct ocs_switch_info){
		.name = sw->name,
		.driver = SIM_NAME,
		.n_ports = { sw->n_ports[OCS_SIDE_A], sw->n_ports[OCS_SIDE_B] },
		.timeout_ms = timeout_ms(sw),
		.loss_budget = LOSS_BUDGET,
		.ops = &sim_ops,
		.priv = sw,
	});
	if (IS_ERR(core))
		return PTR_ERR(core);

	mutex_lock(&sim_lock);
	sw->core = core;
	sim_report_state(sw);
	mutex_unlock(&sim_lock);
	return devm_add_action_or_reset(&pdev->dev, unregister, core);
}

struct platform_driver sim_driver = {
	.driver = { .name = SIM_NAME, .probe_type = PROBE_FORCE_SYNCHRONOUS },
	.probe = sim_probe,
};
