// SPDX-License-Identifier: GPL-2.0-only
/* Crossed fibres look fine to a switch. User space finds them, and tells the core here. */
#include "netlink.h"
#include "transaction.h"

/* Returns the A port of the circuit of @slice that @attr names, NULL for none, or an ERR_PTR(). */
static struct ocs_port *read_suspect(const struct ocs_slice *slice, const struct nlattr *attr,
				     struct netlink_ext_ack *extack)
{
	struct nlattr *tb[OCS_A_SUSPECT_MAX + 1];
	struct ocs_switch *sw;
	struct ocs_port *port;
	int err;

	err = nla_parse_nested(tb, OCS_A_SUSPECT_MAX, attr, NULL, extack);
	if (err)
		return ERR_PTR(err);
	if (!tb[OCS_A_SUSPECT_SWITCH] || !tb[OCS_A_SUSPECT_SIDE] || !tb[OCS_A_SUSPECT_PORT])
		return ERR_PTR(ocs_refuse(extack, attr, -EINVAL,
					  "a suspect needs a switch, a side and a port"));
	sw = ocs_find_switch(tb[OCS_A_SUSPECT_SWITCH], extack);
	if (IS_ERR(sw))
		return ERR_CAST(sw);
	port = ocs_port(sw, nla_get_u8(tb[OCS_A_SUSPECT_SIDE]),
			nla_get_u32(tb[OCS_A_SUSPECT_PORT]));
	if (!port)
		return ERR_PTR(ocs_refuse(extack, attr, -EINVAL, "the switch has no such port"));
	if (port->slice != slice || !port->want)
		return NULL;
	return port->side == OCS_SIDE_A ? port : ocs_across(port, port->want);
}

static void set_miswired(struct ocs_port *a, bool miswired)
{
	if (!a || a->miswired == miswired)
		return;
	a->miswired = miswired;
	ocs_port_touch(a);
	ocs_circuit_assess(a);
}

static int slice_report(struct genl_info *info)
{
	struct ocs_slice *slice = ocs_slice_get_guarded(info);
	int err = PTR_ERR_OR_ZERO(slice) ?: ocs_slice_check_idle(slice, info->extack);

	ocs_for_each_attr(attr, OCS_A_SUSPECT, info)
		err = err ?: PTR_ERR_OR_ZERO(read_suspect(slice, attr, info->extack));
	if (err || info->attrs[OCS_A_DRY_RUN])
		return err;

	for (u32 i = 0; i < slice->n_members; i++) {
		struct ocs_port *port;
		u32 j;

		ocs_for_each_cube_port(port, slice->members[i].cube, j)
			if (port->slice == slice)
				set_miswired(port, false);
	}
	ocs_for_each_attr(attr, OCS_A_SUSPECT, info)
		set_miswired(read_suspect(slice, attr, NULL), true);
	return 0;
}

OCS_NL_CHANGE(slice_report)
