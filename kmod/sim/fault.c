// SPDX-License-Identifier: GPL-2.0-only
/* Planting faults and repairing them. */
#include "sim.h"

static void cut_power(struct sim_switch *sw)
{
	ocs_for_each_sim_port(port, sw) {
		if (port->side == OCS_SIDE_A)
			sim_park(port);
		port->blocked = false;
	}
	sw->offline = true;
	sw->hung = false;
	sim_report_state(sw);
}

static int fault_switch(struct genl_info *info, enum ocs_sim_fault fault)
{
	struct sim_switch *sw = sim_get_switch(info, OCS_SIM_A_SWITCH);
	const struct nlattr *skip = info->attrs[OCS_SIM_A_SKIP];
	const struct nlattr *count = info->attrs[OCS_SIM_A_COUNT];

	if (IS_ERR(sw) || info->attrs[OCS_SIM_A_DRY_RUN])
		return PTR_ERR_OR_ZERO(sw);

	if (fault == OCS_SIM_FAULT_OFFLINE) {
		cut_power(sw);
	} else if (fault == OCS_SIM_FAULT_REBOOT) {
		cut_power(sw);
		sw->offline = false;
		sim_report_state(sw);
	} else if (fault == OCS_SIM_FAULT_HANG) {
		sw->hung = true;
		sim_report_state(sw);
	} else {
		sw->spoil = fault;
		sw->spoil_skip = skip ? nla_get_u32(skip) : 0;
		sw->spoil_count = count ? nla_get_u32(count) : 1;
	}
	return 0;
}

static int fault_cross(struct genl_info *info, struct sim_port *port)
{
	struct sim_port *other = sim_get_port(info, OCS_SIM_A_PEER_SWITCH);

	if (IS_ERR(other))
		return PTR_ERR(other);
	if (other == port)
		return ocs_refuse(info->extack, NULL, -EINVAL,
				  "crossing takes two different ports");
	/* Asking again must not put the fibres back. */
	if (!info->attrs[OCS_SIM_A_DRY_RUN] && (port->plugged != other || other->plugged != port))
		sim_cross(port, other);
	return 0;
}

static int fault_port(struct genl_info *info, enum ocs_sim_fault fault)
{
	struct sim_port *port = sim_get_port(info, OCS_SIM_A_SWITCH);
	int err = PTR_ERR_OR_ZERO(port);

	if (!err && fault == OCS_SIM_FAULT_CROSS)
		return fault_cross(info, port);
	if (!err && fault == OCS_SIM_FAULT_DIRTY)
		err = ocs_require(info, OCS_SIM_A_LOSS);
	if (err || info->attrs[OCS_SIM_A_DRY_RUN])
		return err;

	port->stuck |= fault == OCS_SIM_FAULT_STUCK;
	port->plugged->cut |= fault == OCS_SIM_FAULT_CUT;
	port->plugged->idle |= fault == OCS_SIM_FAULT_IDLE;
	if (fault == OCS_SIM_FAULT_DIRTY)
		port->plugged->dirt = nla_get_u32(info->attrs[OCS_SIM_A_LOSS]);
	sim_report_change(port->sw);
	return 0;
}

int ocs_sim_nl_fault_new_doit(struct sk_buff *skb, struct genl_info *info)
{
	int err = ocs_require(info, OCS_SIM_A_FAULT);
	enum ocs_sim_fault fault;

	if (err)
		return err;
	fault = nla_get_u8(info->attrs[OCS_SIM_A_FAULT]);
	mutex_lock(&sim_lock);
	err = fault < OCS_SIM_FAULT_OFFLINE ? fault_port(info, fault) : fault_switch(info, fault);
	mutex_unlock(&sim_lock);
	return err;
}

static void mend_fibre(struct sim_port *fibre)
{
	fibre->cut = false;
	fibre->idle = false;
	fibre->dirt = 0;
}

/* Mends the fibre that was in the port, and the one that belongs there, which it gets back. */
static void repair_port(struct sim_port *port)
{
	port->stuck = false;
	port->failed = false;
	mend_fibre(port->plugged);
	mend_fibre(port);
	sim_cross(port, port->socket);
}

static void repair_switch(struct sim_switch *sw)
{
	bool was_down = sw->offline || sw->hung;

	ocs_for_each_sim_port(port, sw)
		repair_port(port);
	sw->offline = false;
	sw->hung = false;
	sw->spoil_count = 0;
	if (was_down)
		sim_report_state(sw);
	else
		sim_report_change(sw);
}

static int repair(struct genl_info *info)
{
	bool dry_run = info->attrs[OCS_SIM_A_DRY_RUN];
	struct sim_switch *sw;
	unsigned long id;

	if (info->attrs[OCS_SIM_A_PORT] || info->attrs[OCS_SIM_A_SIDE]) {
		struct sim_port *port = sim_get_port(info, OCS_SIM_A_SWITCH);

		if (!IS_ERR(port) && !dry_run) {
			repair_port(port);
			sim_report_change(port->sw);
		}
		return PTR_ERR_OR_ZERO(port);
	}
	if (info->attrs[OCS_SIM_A_SWITCH]) {
		sw = sim_get_switch(info, OCS_SIM_A_SWITCH);
		if (!IS_ERR(sw) && !dry_run)
			repair_switch(sw);
		return PTR_ERR_OR_ZERO(sw);
	}
	xa_for_each(&sim_switches, id, sw)
		if (!dry_run)
			repair_switch(sw);
	return 0;
}

int ocs_sim_nl_fault_del_doit(struct sk_buff *skb, struct genl_info *info)
{
	int err;

	mutex_lock(&sim_lock);
	err = repair(info);
	mutex_unlock(&sim_lock);
	return err;
}
