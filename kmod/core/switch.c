// SPDX-License-Identifier: GPL-2.0-only
/* Switches: their life, their state and their commands. */
#include <linux/vmalloc.h>

#include "netlink.h"
#include "transaction.h"

/* Its work items ended when its driver left. */
void ocs_switch_free(struct ocs_switch *sw)
{
	bitmap_free(sw->dirty);
	vfree(sw->ports);
	kfree(sw);
}

struct ocs_switch *ocs_switch_create(const struct ocs_switch_info *info)
{
	unsigned int n_a = info->n_ports[OCS_SIDE_A], n;
	struct ocs_switch *sw;
	int err = -ENOMEM;
	size_t size;

	sw = kzalloc(sizeof(*sw), GFP_KERNEL);
	if (!sw)
		return ERR_PTR(err);
	ocs_driver_init(sw);
	strscpy(sw->name, info->name, sizeof(sw->name));
	memcpy(sw->n_ports, info->n_ports, sizeof(sw->n_ports));
	sw->state = OCS_SWITCH_STATE_UNREACHABLE;

	n = ocs_n_ports(sw);
	/* At most, every A port is steered and every port blocked. */
	size = n * (sizeof(*sw->ports) + sizeof(**sw->batch.readings)) +
	       (n_a + n) * sizeof(*sw->batch.ops);
	/* Several pages, which kmalloc() would round up to a power of two. */
	sw->ports = vzalloc(size);
	sw->dirty = bitmap_zalloc(n, GFP_KERNEL);
	if (!sw->ports || !sw->dirty)
		goto err_free;
	sw->batch.readings[OCS_SIDE_A] = (void *)(sw->ports + n);
	sw->batch.ops = (void *)(sw->batch.readings[OCS_SIDE_A] + n);
	sw->batch.readings[OCS_SIDE_B] = sw->batch.readings[OCS_SIDE_A] + n_a;

	for (unsigned int i = 0; i < n; i++)
		sw->ports[i] = (struct ocs_port){
			.sw = sw,
			.side = i < n_a ? OCS_SIDE_A : OCS_SIDE_B,
			.number = (i < n_a ? i : i - n_a) + 1,
			.power = OCS_UNKNOWN,
			.loss = OCS_UNKNOWN,
			.baseline = OCS_UNKNOWN,
		};

	err = xa_alloc(&ocs.switches, &sw->id, sw, XA_LIMIT(0, OCS_MAX_SWITCHES - 1), GFP_KERNEL);
	if (!err)
		return sw;
err_free:
	ocs_switch_free(sw);
	return ERR_PTR(err == -EBUSY ? -EMFILE : err);
}

struct ocs_switch *ocs_switch_by_name(const char *name)
{
	struct ocs_switch *sw;
	unsigned long id;

	xa_for_each(&ocs.switches, id, sw)
		if (!strcmp(sw->name, name))
			return sw;
	return NULL;
}

static int switch_find(struct genl_info *info, struct ocs_cursor *at)
{
	at->obj = ocs_get_switch(info);
	return PTR_ERR_OR_ZERO(at->obj);
}

static bool switch_next(struct ocs_dump *dump, struct ocs_cursor *at)
{
	return ocs_dump_xarray(dump, &ocs.switches, at);
}

static int switch_fill(struct sk_buff *skb, const struct ocs_cursor *at)
{
	const struct ocs_switch *sw = at->obj;
	u32 circuits = 0;

	ocs_for_each_a_port(a, sw)
		circuits += a->peer && !ocs_switch_is_dark(sw);
	return ocs_put_stamp(skb) || nla_put_string(skb, OCS_A_SWITCH, sw->name) ||
	       nla_put_u32(skb, OCS_A_SWITCH_ID, sw->id) ||
	       nla_put_string(skb, OCS_A_DRIVER, sw->driver) ||
	       nla_put_u8(skb, OCS_A_SWITCH_STATE, sw->state) ||
	       nla_put_u32(skb, OCS_A_A_PORTS, sw->n_ports[OCS_SIDE_A]) ||
	       nla_put_u32(skb, OCS_A_B_PORTS, sw->n_ports[OCS_SIDE_B]) ||
	       nla_put_u32(skb, OCS_A_CIRCUITS, circuits) ||
	       ocs_put_known(skb, OCS_A_LOSS_BUDGET, sw->loss_budget ?: OCS_UNKNOWN) ||
	       (sw->read_at &&
		ocs_put_u64(skb, OCS_A_AGE, jiffies64_to_msecs(get_jiffies_64() - sw->read_at)));
}

static const struct ocs_view switch_view = {
	.cmd = OCS_CMD_SWITCH_GET,
	.find = switch_find,
	.next = switch_next,
	.fill = switch_fill,
};

OCS_NL_VIEW(switch)

void ocs_switch_announce(struct ocs_switch *sw)
{
	ocs.generation++;
	ocs_view_notify(&switch_view, OCS_CMD_SWITCH_NTF, sw);
}

void ocs_switch_enter(struct ocs_switch *sw, enum ocs_switch_state state)
{
	if (sw->state == state)
		return;
	sw->state = state;
	ocs_for_each_port(port, sw) {
		ocs_port_touch(port);
		if (port->side == OCS_SIDE_A)
			ocs_circuit_assess(port);
	}
	ocs_switch_announce(sw);
}

/* Start a change that is about @sw and moves no mirror. */
static int submit_about(struct ocs_switch *sw, enum ocs_change change,
			const struct ocs_txn_ops *ops, struct genl_info *info)
{
	struct ocs_txn *txn = ocs_txn_alloc(change, NULL);

	if (!txn)
		return -ENOMEM;
	txn->ops = ops;
	txn->sw = sw;
	txn->exclusive = true;
	return ocs_txn_submit(txn, info, 0);
}

static void fence_end(struct ocs_txn *txn, enum ocs_outcome outcome)
{
	if (outcome == OCS_OUTCOME_DONE && txn->sw->state != OCS_SWITCH_STATE_UP)
		ocs_switch_enter(txn->sw, OCS_SWITCH_STATE_FAILED);
}

static const struct ocs_txn_ops fence_ops = {
	.end = fence_end,
};

static int switch_fence(struct genl_info *info)
{
	struct ocs_switch *sw = ocs_get_switch(info);

	if (IS_ERR(sw))
		return PTR_ERR(sw);
	if (sw->state == OCS_SWITCH_STATE_UP)
		return ocs_refuse(info->extack, NULL, -EBUSY,
				  "the switch answers; only an unreachable one can be fenced");
	return submit_about(sw, OCS_CHANGE_SWITCH_FENCE, &fence_ops, info);
}

OCS_NL_RECORDED(switch_fence)

static int switch_check_unused(struct ocs_switch *sw, struct netlink_ext_ack *extack)
{
	ocs_for_each_port(port, sw) {
		if (port->cube)
			return ocs_refuse(extack, NULL, -EBUSY, "a pod has cables on the switch");
		if (port->txn || port->slice)
			return ocs_refuse(extack, NULL, -EBUSY, "a port of the switch is reserved");
	}
	if (sw->bound)
		return ocs_refuse(extack, NULL, -EISCONN, "a driver still has the switch");
	return 0;
}

static void delete_end(struct ocs_txn *txn, enum ocs_outcome outcome)
{
	struct ocs_switch *sw = txn->sw;

	/* A driver that came while the recorder worked would have made the switch again. */
	if (outcome != OCS_OUTCOME_DONE || sw->bound)
		return;
	xa_erase(&ocs.switches, sw->id);
	ocs_results_forget(sw);
	ocs.generation++;
	ocs_view_notify(&switch_view, OCS_CMD_SWITCH_DEL_NTF, sw);
	ocs_switch_free(sw);
}

static const struct ocs_txn_ops delete_ops = {
	.end = delete_end,
};

static int switch_del(struct genl_info *info)
{
	struct ocs_switch *sw = ocs_get_switch(info);
	int err = PTR_ERR_OR_ZERO(sw) ?: switch_check_unused(sw, info->extack);

	return err ?: submit_about(sw, OCS_CHANGE_SWITCH_DELETE, &delete_ops, info);
}

OCS_NL_RECORDED(switch_del)

/* A link end is on the same switch in every cube, so one look at each is enough. */
static void add_switches_of(struct ocs_txn *txn, const struct ocs_slice *slice)
{
	const struct ocs_pod *pod = slice->pod;

	for (u32 end = 0; end < pod->n_ends; end++) {
		const struct ocs_port *port = NULL;

		for (u32 i = 0; i < slice->n_members && !port; i++)
			if (slice->members[i].chips & BIT_ULL(pod->ends[end].chip))
				port = ocs_cable_port(&slice->members[i].cube->cables[end]);
		if (port)
			__set_bit(port->sw->id, txn->switches);
	}
}

static int read_request(struct ocs_txn *txn, struct genl_info *info)
{
	struct ocs_slice *slice;
	struct ocs_switch *sw;
	unsigned long id;

	if (info->attrs[OCS_A_SLICE]) {
		slice = ocs_get_slice(info);
		if (IS_ERR(slice))
			return PTR_ERR(slice);
		add_switches_of(txn, slice);
	}
	if (info->attrs[OCS_A_SWITCH]) {
		sw = ocs_get_switch(info);
		if (IS_ERR(sw))
			return PTR_ERR(sw);
		__set_bit(sw->id, txn->switches);
	} else if (!info->attrs[OCS_A_SLICE]) {
		xa_for_each(&ocs.switches, id, sw)
			__set_bit(id, txn->switches);
	}
	return 0;
}

static int switch_read(struct genl_info *info)
{
	struct ocs_txn *txn = ocs_txn_alloc(OCS_CHANGE_SWITCH_READ, NULL);

	if (!txn)
		return -ENOMEM;
	txn->read = true;
	txn->allow_degraded = true;
	return ocs_txn_submit(txn, info, read_request(txn, info));
}

OCS_NL_CHANGE(switch_read)

/* Reserving a port with no other step asks for what it wants already. */
static int sync_request(struct ocs_txn *txn, struct genl_info *info)
{
	struct ocs_switch *sw = ocs_get_switch(info);
	int err = PTR_ERR_OR_ZERO(sw);

	if (err)
		return err;
	__set_bit(sw->id, txn->switches);
	ocs_for_each_a_port(a, sw) {
		if (a->slice && a->slice->conflict)
			continue;
		if (a->txn || (a->peer == a->want && !a->unsure) || (!a->want && !a->ours))
			continue;
		err = ocs_txn_reserve(txn, a, info->extack);
		if (err)
			break;
	}
	return err;
}

static int switch_sync(struct genl_info *info)
{
	struct ocs_txn *txn = ocs_txn_alloc(OCS_CHANGE_SWITCH_SYNC, NULL);

	if (!txn)
		return -ENOMEM;
	txn->read = true;
	txn->force = true;
	txn->keep_intent = true;
	return ocs_txn_submit(txn, info, sync_request(txn, info));
}

OCS_NL_RECORDED(switch_sync)
