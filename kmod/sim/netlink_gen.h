/* SPDX-License-Identifier: ((GPL-2.0 WITH Linux-syscall-note) OR BSD-3-Clause) */
/* Do not edit directly, auto-generated from: */
/*	Documentation/netlink/specs/ocs_sim.yaml */
/* YNL-GEN kernel header */

#ifndef _LINUX_OCS_SIM_GEN_H
#define _LINUX_OCS_SIM_GEN_H

#include <net/netlink.h>
#include <net/genetlink.h>

#include <uapi/linux/ocs_sim.h>

extern const struct nla_policy ocs_sim_switch_new_nl_policy[OCS_SIM_A_SEED + 1];

extern const struct nla_policy ocs_sim_switch_del_nl_policy[OCS_SIM_A_SWITCH + 1];

extern const struct nla_policy ocs_sim_fault_new_nl_policy[OCS_SIM_A_COUNT + 1];

extern const struct nla_policy ocs_sim_fault_del_nl_policy[OCS_SIM_A_PORT + 1];

extern const struct nla_policy ocs_sim_path_get_nl_policy[OCS_SIM_A_PORT + 1];

/* Ops table for ocs_sim */
extern const struct genl_ops ocs_sim_nl_ops[5];

int ocs_sim_nl_switch_new_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_sim_nl_switch_del_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_sim_nl_fault_new_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_sim_nl_fault_del_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_sim_nl_path_get_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_sim_nl_path_get_dumpit(struct sk_buff *skb,
			       struct netlink_callback *cb);

#endif /* _LINUX_OCS_SIM_GEN_H */
