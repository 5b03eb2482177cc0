/* SPDX-License-Identifier: ((GPL-2.0 WITH Linux-syscall-note) OR BSD-3-Clause) */
/* Do not edit directly, auto-generated from: */
/*	Documentation/netlink/specs/ocs.yaml */
/* YNL-GEN kernel header */

#ifndef _LINUX_OCS_GEN_H
#define _LINUX_OCS_GEN_H

#include <net/netlink.h>
#include <net/genetlink.h>

#include <uapi/linux/ocs.h>

/* Common nested types */
extern const struct nla_policy ocs_cable_nl_policy[OCS_A_CABLE_B + 1];
extern const struct nla_policy ocs_host_nl_policy[OCS_A_HOST_NAME + 1];
extern const struct nla_policy ocs_label_nl_policy[OCS_A_LABEL_MAC + 1];
extern const struct nla_policy ocs_link_nl_policy[OCS_A_LINK_LIT + 1];
extern const struct nla_policy ocs_member_nl_policy[OCS_A_MEMBER_CHIPS + 1];
extern const struct nla_policy ocs_reading_nl_policy[OCS_A_READING_LOSS + 1];
extern const struct nla_policy ocs_suspect_nl_policy[OCS_A_SUSPECT_PORT + 1];
extern const struct nla_policy ocs_swap_nl_policy[OCS_A_SWAP_RETIRE + 1];
extern const struct nla_policy ocs_xyz_nl_policy[OCS_A_XYZ_Z + 1];

extern const struct nla_policy ocs_switch_get_nl_policy[OCS_A_SWITCH + 1];

extern const struct nla_policy ocs_switch_del_nl_policy[OCS_A_SWITCH + 1];

extern const struct nla_policy ocs_switch_fence_nl_policy[OCS_A_SWITCH + 1];

extern const struct nla_policy ocs_switch_read_nl_policy[OCS_A_SWITCH + 1];

extern const struct nla_policy ocs_switch_sync_nl_policy[OCS_A_SWITCH + 1];

extern const struct nla_policy ocs_port_get_nl_policy[OCS_A_PORT + 1];

extern const struct nla_policy ocs_port_set_nl_policy[OCS_A_OVERRIDE + 1];

extern const struct nla_policy ocs_port_replace_nl_policy[OCS_A_SPARE + 1];

extern const struct nla_policy ocs_circuit_get_nl_policy[OCS_A_PORT + 1];

extern const struct nla_policy ocs_circuit_new_nl_policy[OCS_A_B + 1];

extern const struct nla_policy ocs_circuit_del_nl_policy[OCS_A_PORT + 1];

extern const struct nla_policy ocs_wiring_get_nl_policy[OCS_A_PORT + 1];

extern const struct nla_policy ocs_pod_get_nl_policy[OCS_A_POD + 1];

extern const struct nla_policy ocs_pod_set_nl_policy[OCS_A_PRUNE + 1];

extern const struct nla_policy ocs_pod_del_nl_policy[OCS_A_POD + 1];

extern const struct nla_policy ocs_cube_get_nl_policy[OCS_A_CUBE + 1];

extern const struct nla_policy ocs_cable_get_nl_policy[OCS_A_DIR + 1];

extern const struct nla_policy ocs_host_get_nl_policy[OCS_A_INDEX + 1];

extern const struct nla_policy ocs_label_get_nl_policy[OCS_A_DIR + 1];

extern const struct nla_policy ocs_neighbour_get_nl_policy[OCS_A_DIR + 1];

extern const struct nla_policy ocs_neighbour_set_nl_policy[OCS_A_LINK + 1];

extern const struct nla_policy ocs_mark_get_nl_policy[OCS_A_CHIP + 1];

extern const struct nla_policy ocs_mark_set_nl_policy[OCS_A_REASON + 1];

extern const struct nla_policy ocs_slice_get_nl_policy[OCS_A_SWITCH + 1];

extern const struct nla_policy ocs_slice_new_nl_policy[OCS_A_TTL + 1];

extern const struct nla_policy ocs_slice_swap_nl_policy[OCS_A_SWAP + 1];

extern const struct nla_policy ocs_slice_set_nl_policy[OCS_A_LINK + 1];

extern const struct nla_policy ocs_slice_renew_nl_policy[OCS_A_TTL + 1];

extern const struct nla_policy ocs_slice_del_nl_policy[OCS_A_EXPIRES + 1];

extern const struct nla_policy ocs_slice_report_nl_policy[OCS_A_SUSPECT + 1];

extern const struct nla_policy ocs_member_get_nl_policy[OCS_A_INDEX + 1];

extern const struct nla_policy ocs_transaction_get_nl_policy[OCS_A_TRANSACTION_ID + 1];

extern const struct nla_policy ocs_recorder_get_nl_policy[OCS_A_PAD + 1];

extern const struct nla_policy ocs_recorder_set_nl_policy[OCS_A_PATH + 1];

extern const struct nla_policy ocs_record_get_nl_policy[OCS_A_SWITCH + 1];

extern const struct nla_policy ocs_record_set_nl_policy[OCS_A_STAGE + 1];

extern const struct nla_policy ocs_switch_restore_nl_policy[OCS_A_B_PORTS + 1];

extern const struct nla_policy ocs_slice_restore_nl_policy[OCS_A_EXPIRES + 1];

extern const struct nla_policy ocs_wiring_restore_nl_policy[OCS_A_PAIRS + 1];

extern const struct nla_policy ocs_switch_calibrate_nl_policy[OCS_A_PAIRS + 1];

extern const struct nla_policy ocs_driver_register_nl_policy[OCS_A_TIMEOUT + 1];

extern const struct nla_policy ocs_driver_state_nl_policy[OCS_A_SWITCH_STATE + 1];

extern const struct nla_policy ocs_driver_changed_nl_policy[OCS_A_SWITCH + 1];

extern const struct nla_policy ocs_driver_fetch_nl_policy[OCS_A_INDEX + 1];

extern const struct nla_policy ocs_driver_done_nl_policy[OCS_A_READING + 1];

/* Ops table for ocs */
extern const struct genl_ops ocs_nl_ops[45];

int ocs_nl_switch_get_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_switch_get_dumpit(struct sk_buff *skb, struct netlink_callback *cb);
int ocs_nl_switch_del_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_switch_fence_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_switch_read_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_switch_sync_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_port_get_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_port_get_dumpit(struct sk_buff *skb, struct netlink_callback *cb);
int ocs_nl_port_set_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_port_replace_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_circuit_get_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_circuit_get_dumpit(struct sk_buff *skb, struct netlink_callback *cb);
int ocs_nl_circuit_new_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_circuit_del_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_wiring_get_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_wiring_get_dumpit(struct sk_buff *skb, struct netlink_callback *cb);
int ocs_nl_pod_get_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_pod_get_dumpit(struct sk_buff *skb, struct netlink_callback *cb);
int ocs_nl_pod_set_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_pod_del_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_cube_get_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_cube_get_dumpit(struct sk_buff *skb, struct netlink_callback *cb);
int ocs_nl_cable_get_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_cable_get_dumpit(struct sk_buff *skb, struct netlink_callback *cb);
int ocs_nl_host_get_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_host_get_dumpit(struct sk_buff *skb, struct netlink_callback *cb);
int ocs_nl_label_get_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_label_get_dumpit(struct sk_buff *skb, struct netlink_callback *cb);
int ocs_nl_neighbour_get_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_neighbour_get_dumpit(struct sk_buff *skb,
				struct netlink_callback *cb);
int ocs_nl_neighbour_set_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_mark_get_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_mark_get_dumpit(struct sk_buff *skb, struct netlink_callback *cb);
int ocs_nl_mark_set_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_slice_get_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_slice_get_dumpit(struct sk_buff *skb, struct netlink_callback *cb);
int ocs_nl_slice_new_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_slice_swap_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_slice_set_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_slice_renew_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_slice_del_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_slice_report_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_member_get_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_member_get_dumpit(struct sk_buff *skb, struct netlink_callback *cb);
int ocs_nl_transaction_get_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_transaction_get_dumpit(struct sk_buff *skb,
				  struct netlink_callback *cb);
int ocs_nl_recorder_get_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_recorder_set_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_record_get_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_record_get_dumpit(struct sk_buff *skb, struct netlink_callback *cb);
int ocs_nl_record_set_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_switch_restore_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_slice_restore_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_wiring_restore_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_switch_calibrate_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_driver_register_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_driver_state_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_driver_changed_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_driver_fetch_doit(struct sk_buff *skb, struct genl_info *info);
int ocs_nl_driver_done_doit(struct sk_buff *skb, struct genl_info *info);

enum {
	OCS_NLGRP_MONITOR,
};

#endif /* _LINUX_OCS_GEN_H */
