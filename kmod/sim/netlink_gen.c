// SPDX-License-Identifier: ((GPL-2.0 WITH Linux-syscall-note) OR BSD-3-Clause)
/* Do not edit directly, auto-generated from: */
/*	Documentation/netlink/specs/ocs_sim.yaml */
/* YNL-GEN kernel source */

#include <net/netlink.h>
#include <net/genetlink.h>

#include "netlink_gen.h"

#include <uapi/linux/ocs_sim.h>

/* OCS_SIM_CMD_SWITCH_NEW - do */
const struct nla_policy ocs_sim_switch_new_nl_policy[OCS_SIM_A_SEED + 1] = {
	[OCS_SIM_A_DRY_RUN] = { .type = NLA_FLAG, },
	[OCS_SIM_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_SIM_A_A_PORTS] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
	[OCS_SIM_A_B_PORTS] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
	[OCS_SIM_A_SETTLE_MS] = NLA_POLICY_MAX(NLA_U32, 30000),
	[OCS_SIM_A_DUPLEX] = { .type = NLA_FLAG, },
	[OCS_SIM_A_SEED] = { .type = NLA_U32, },
};

/* OCS_SIM_CMD_SWITCH_DEL - do */
const struct nla_policy ocs_sim_switch_del_nl_policy[OCS_SIM_A_SWITCH + 1] = {
	[OCS_SIM_A_DRY_RUN] = { .type = NLA_FLAG, },
	[OCS_SIM_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
};

/* OCS_SIM_CMD_FAULT_NEW - do */
const struct nla_policy ocs_sim_fault_new_nl_policy[OCS_SIM_A_COUNT + 1] = {
	[OCS_SIM_A_DRY_RUN] = { .type = NLA_FLAG, },
	[OCS_SIM_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_SIM_A_SIDE] = NLA_POLICY_MAX(NLA_U8, 1),
	[OCS_SIM_A_PORT] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
	[OCS_SIM_A_PEER_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_SIM_A_PEER_SIDE] = NLA_POLICY_MAX(NLA_U8, 1),
	[OCS_SIM_A_PEER_PORT] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
	[OCS_SIM_A_FAULT] = NLA_POLICY_MAX(NLA_U8, 9),
	[OCS_SIM_A_LOSS] = NLA_POLICY_RANGE(NLA_U32, 1, 6000),
	[OCS_SIM_A_SKIP] = NLA_POLICY_MAX(NLA_U32, 32767),
	[OCS_SIM_A_COUNT] = NLA_POLICY_RANGE(NLA_U32, 1, 32767),
};

/* OCS_SIM_CMD_FAULT_DEL - do */
const struct nla_policy ocs_sim_fault_del_nl_policy[OCS_SIM_A_PORT + 1] = {
	[OCS_SIM_A_DRY_RUN] = { .type = NLA_FLAG, },
	[OCS_SIM_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_SIM_A_SIDE] = NLA_POLICY_MAX(NLA_U8, 1),
	[OCS_SIM_A_PORT] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
};

/* OCS_SIM_CMD_PATH_GET - do */
const struct nla_policy ocs_sim_path_get_nl_policy[OCS_SIM_A_PORT + 1] = {
	[OCS_SIM_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_SIM_A_SIDE] = NLA_POLICY_MAX(NLA_U8, 1),
	[OCS_SIM_A_PORT] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
};

/* Ops table for ocs_sim */
const struct genl_ops ocs_sim_nl_ops[5] = {
	{
		.cmd		= OCS_SIM_CMD_SWITCH_NEW,
		.doit		= ocs_sim_nl_switch_new_doit,
		.policy		= ocs_sim_switch_new_nl_policy,
		.maxattr	= OCS_SIM_A_SEED,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_SIM_CMD_SWITCH_DEL,
		.doit		= ocs_sim_nl_switch_del_doit,
		.policy		= ocs_sim_switch_del_nl_policy,
		.maxattr	= OCS_SIM_A_SWITCH,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_SIM_CMD_FAULT_NEW,
		.doit		= ocs_sim_nl_fault_new_doit,
		.policy		= ocs_sim_fault_new_nl_policy,
		.maxattr	= OCS_SIM_A_COUNT,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_SIM_CMD_FAULT_DEL,
		.doit		= ocs_sim_nl_fault_del_doit,
		.policy		= ocs_sim_fault_del_nl_policy,
		.maxattr	= OCS_SIM_A_PORT,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_SIM_CMD_PATH_GET,
		.doit		= ocs_sim_nl_path_get_doit,
		.dumpit		= ocs_sim_nl_path_get_dumpit,
		.policy		= ocs_sim_path_get_nl_policy,
		.maxattr	= OCS_SIM_A_PORT,
	},
};
