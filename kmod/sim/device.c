// SPDX-License-Identifier: GPL-2.0-only
/* Making, finding and removing simulated switches. */
#include "sim.h"

static struct sim_switch *by_name(const struct nlattr *name)
{
	struct sim_switch *sw;
	unsigned long id;

	xa_for_each(&sim_switches, id, sw)
		if (!nla_strcmp(name, sw->name))
			return sw;
	return NULL;
}

struct sim_switch *sim_get_switch(struct genl_info *info, int type)
{
	int err = ocs_require(info, type);

	if (err)
		return ERR_PTR(err);
	return by_name(info->attrs[type])
		       ?: ERR_PTR(ocs_refuse(info->extack, info->attrs[type], -ENOENT,
					     "no such simulated switch"));
}

/* @type is a switch attribute; the two after it are the side and the port. */
struct sim_port *sim_get_port(struct genl_info *info, int type)
{
	struct sim_switch *sw = sim_get_switch(info, type);
	int err = PTR_ERR_OR_ZERO(sw) ?: ocs_require(info, type + 1) ?: ocs_require(info, type + 2);

	if (err)
		return ERR_PTR(err);
	return sim_port(sw, nla_get_u8(info->attrs[type + 1]), nla_get_u32(info->attrs[type + 2]))
		       ?: ERR_PTR(ocs_refuse(info->extack, info->attrs[type + 2], -EINVAL,
					     "the switch has no such port"));
}

/* A power cut, so the core learns that the switch is dark before its driver goes. */
void sim_switch_remove(struct sim_switch *sw)
{
	mutex_lock(&sim_lock);
	xa_erase(&sim_switches, sw->id);
	sw->offline = true;
	sim_report_state(sw);
	ocs_for_each_sim_port(port, sw)
		sim_cross(port, port->socket);
	mutex_unlock(&sim_lock);
	platform_device_unregister(sw->pdev);
	kvfree(sw);
}

static u32 get_u32(struct genl_info *info, int type)
{
	return info->attrs[type] ? nla_get_u32(info->attrs[type]) : 0;
}

static struct sim_switch *describe(struct genl_info *info)
{
	u32 n_a = get_u32(info, OCS_SIM_A_A_PORTS), n_b = get_u32(info, OCS_SIM_A_B_PORTS);
	struct sim_switch *sw = kvzalloc(struct_size(sw, ports, n_a + n_b), GFP_KERNEL);

	if (!sw)
		return NULL;
	nla_strscpy(sw->name, info->attrs[OCS_SIM_A_SWITCH], sizeof(sw->name));
	sw->n_ports[OCS_SIDE_A] = n_a;
	sw->n_ports[OCS_SIDE_B] = n_b;
	sw->settle_ms = get_u32(info, OCS_SIM_A_SETTLE_MS);
	sw->seed = get_u32(info, OCS_SIM_A_SEED);
	sw->duplex = info->attrs[OCS_SIM_A_DUPLEX];
	for (u32 i = 0; i < n_a + n_b; i++)
		sw->ports[i] = (struct sim_port){
			.sw = sw,
			.plugged = &sw->ports[i],
			.socket = &sw->ports[i],
			.side = i < n_a ? OCS_SIDE_A : OCS_SIDE_B,
			.number = (i < n_a ? i : i - n_a) + 1,
		};
	sim_driver_init(sw);
	return sw;
}

static int compare(const struct sim_switch *old, const struct sim_switch *new,
		   struct netlink_ext_ack *extack)
{
	if (memcmp(old->n_ports, new->n_ports, sizeof(old->n_ports)) ||
	    old->settle_ms != new->settle_ms || old->seed != new->seed ||
	    old->duplex != new->duplex)
		return ocs_refuse(extack, NULL, -EEXIST,
				  "a simulated switch of this name exists, with other settings");
	return 0;
}

static int plug_in(struct sim_switch *sw, struct netlink_ext_ack *extack)
{
	int err;

	/* Reserved only: nobody finds the switch until it has a driver. */
	if (xa_alloc(&sim_switches, &sw->id, NULL, xa_limit_31b, GFP_KERNEL))
		return -ENOMEM;
	sw->pdev = platform_device_register_data(NULL, SIM_NAME, sw->id, &sw, sizeof(sw));
	err = PTR_ERR_OR_ZERO(sw->pdev);
	if (!err && !sw->core) {
		platform_device_unregister(sw->pdev);
		err = ocs_refuse(extack, NULL, -EINVAL,
				 "the name is bad or taken, or there are 256 switches already");
	}
	mutex_lock(&sim_lock);
	if (err)
		xa_erase(&sim_switches, sw->id);
	else
		xa_store(&sim_switches, sw->id, sw, GFP_KERNEL);
	mutex_unlock(&sim_lock);
	return err;
}

int ocs_sim_nl_switch_new_doit(struct sk_buff *skb, struct genl_info *info)
{
	const struct nlattr *name = info->attrs[OCS_SIM_A_SWITCH];
	struct sim_switch *sw, *old;
	bool keep = false;
	int err;

	err = ocs_require(info, OCS_SIM_A_SWITCH) ?: ocs_require(info, OCS_SIM_A_A_PORTS);
	err = err ?: ocs_require(info, OCS_SIM_A_B_PORTS);
	if (err)
		return err;
	if (nla_strcmp(name, nla_data(name)))
		return ocs_refuse(info->extack, name, -EINVAL, "the name is bad: it holds a NUL");
	sw = describe(info);
	if (!sw)
		return ocs_refuse(info->extack, NULL, -ENOMEM, "out of memory");

	mutex_lock(&sim_config_lock);
	old = by_name(name);
	if (old) {
		err = compare(old, sw, info->extack);
	} else if (!info->attrs[OCS_SIM_A_DRY_RUN]) {
		err = plug_in(sw, info->extack);
		keep = !err;
	}
	mutex_unlock(&sim_config_lock);
	if (!keep)
		kvfree(sw);
	return err == -ENOMEM ? ocs_refuse(info->extack, NULL, err, "out of memory") : err;
}

int ocs_sim_nl_switch_del_doit(struct sk_buff *skb, struct genl_info *info)
{
	struct sim_switch *sw;

	mutex_lock(&sim_config_lock);
	sw = sim_get_switch(info, OCS_SIM_A_SWITCH);
	if (!IS_ERR(sw) && !info->attrs[OCS_SIM_A_DRY_RUN])
		sim_switch_remove(sw);
	mutex_unlock(&sim_config_lock);
	return PTR_ERR_OR_ZERO(sw);
}
