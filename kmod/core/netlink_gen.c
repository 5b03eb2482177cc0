// SPDX-License-Identifier: ((GPL-2.0 WITH Linux-syscall-note) OR BSD-3-Clause)
/* Do not edit directly, auto-generated from: */
/*	Documentation/netlink/specs/ocs.yaml */
/* YNL-GEN kernel source */

#include <net/netlink.h>
#include <net/genetlink.h>

#include "netlink_gen.h"

#include <uapi/linux/ocs.h>

/* Common nested types */
const struct nla_policy ocs_cable_nl_policy[OCS_A_CABLE_B + 1] = {
	[OCS_A_CABLE_CUBE] = NLA_POLICY_MAX(NLA_U32, 2047),
	[OCS_A_CABLE_CHIP] = NLA_POLICY_MAX(NLA_U8, 63),
	[OCS_A_CABLE_DIR] = NLA_POLICY_MAX(NLA_U8, 5),
	[OCS_A_CABLE_SWITCH_ID] = NLA_POLICY_MAX(NLA_U32, 255),
	[OCS_A_CABLE_A] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
	[OCS_A_CABLE_B] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
};

const struct nla_policy ocs_host_nl_policy[OCS_A_HOST_NAME + 1] = {
	[OCS_A_HOST_CUBE] = NLA_POLICY_MAX(NLA_U32, 2047),
	[OCS_A_HOST_INDEX] = NLA_POLICY_MAX(NLA_U8, 63),
	[OCS_A_HOST_NAME] = { .type = NLA_NUL_STRING, .len = 63, },
};

const struct nla_policy ocs_label_nl_policy[OCS_A_LABEL_MAC + 1] = {
	[OCS_A_LABEL_CUBE] = NLA_POLICY_MAX(NLA_U32, 2047),
	[OCS_A_LABEL_CHIP] = NLA_POLICY_MAX(NLA_U8, 63),
	[OCS_A_LABEL_DIR] = NLA_POLICY_MAX(NLA_U8, 5),
	[OCS_A_LABEL_INTERFACE] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_LABEL_MAC] = NLA_POLICY_EXACT_LEN(6),
};

const struct nla_policy ocs_link_nl_policy[OCS_A_LINK_LIT + 1] = {
	[OCS_A_LINK_CUBE] = NLA_POLICY_MAX(NLA_U32, 2047),
	[OCS_A_LINK_CHIP] = NLA_POLICY_MAX(NLA_U8, 63),
	[OCS_A_LINK_DIR] = NLA_POLICY_MAX(NLA_U8, 5),
	[OCS_A_LINK_PEER_CUBE] = NLA_POLICY_MAX(NLA_U32, 2047),
	[OCS_A_LINK_PEER_CHIP] = NLA_POLICY_MAX(NLA_U8, 63),
	[OCS_A_LINK_PEER_DIR] = NLA_POLICY_MAX(NLA_U8, 5),
	[OCS_A_LINK_TIME] = { .type = NLA_U64, },
	[OCS_A_LINK_IDLE] = { .type = NLA_FLAG, },
	[OCS_A_LINK_LIT] = { .type = NLA_FLAG, },
};

const struct nla_policy ocs_member_nl_policy[OCS_A_MEMBER_CHIPS + 1] = {
	[OCS_A_MEMBER_CUBE] = NLA_POLICY_MAX(NLA_U32, 2047),
	[OCS_A_MEMBER_CHIPS] = { .type = NLA_U64, },
};

const struct nla_policy ocs_reading_nl_policy[OCS_A_READING_LOSS + 1] = {
	[OCS_A_READING_SIDE] = NLA_POLICY_MAX(NLA_U8, 1),
	[OCS_A_READING_PORT] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
	[OCS_A_READING_PEER] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
	[OCS_A_READING_BLOCKED] = { .type = NLA_FLAG, },
	[OCS_A_READING_FAILED] = { .type = NLA_FLAG, },
	[OCS_A_READING_LATE] = { .type = NLA_FLAG, },
	[OCS_A_READING_POWER] = { .type = NLA_S32, },
	[OCS_A_READING_LOSS] = { .type = NLA_S32, },
};

const struct nla_policy ocs_suspect_nl_policy[OCS_A_SUSPECT_PORT + 1] = {
	[OCS_A_SUSPECT_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SUSPECT_SIDE] = NLA_POLICY_MAX(NLA_U8, 1),
	[OCS_A_SUSPECT_PORT] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
};

const struct nla_policy ocs_swap_nl_policy[OCS_A_SWAP_RETIRE + 1] = {
	[OCS_A_SWAP_CUBE] = NLA_POLICY_MAX(NLA_U32, 2047),
	[OCS_A_SWAP_TO_CUBE] = NLA_POLICY_MAX(NLA_U32, 2047),
	[OCS_A_SWAP_TO_CHIPS] = { .type = NLA_U64, },
	[OCS_A_SWAP_RETIRE] = { .type = NLA_U64, },
};

const struct nla_policy ocs_xyz_nl_policy[OCS_A_XYZ_Z + 1] = {
	[OCS_A_XYZ_X] = { .type = NLA_U32, },
	[OCS_A_XYZ_Y] = { .type = NLA_U32, },
	[OCS_A_XYZ_Z] = { .type = NLA_U32, },
};

/* OCS_CMD_SWITCH_GET - do */
const struct nla_policy ocs_switch_get_nl_policy[OCS_A_SWITCH + 1] = {
	[OCS_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
};

/* OCS_CMD_SWITCH_DEL - do */
const struct nla_policy ocs_switch_del_nl_policy[OCS_A_SWITCH + 1] = {
	[OCS_A_DRY_RUN] = { .type = NLA_FLAG, },
	[OCS_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
};

/* OCS_CMD_SWITCH_FENCE - do */
const struct nla_policy ocs_switch_fence_nl_policy[OCS_A_SWITCH + 1] = {
	[OCS_A_DRY_RUN] = { .type = NLA_FLAG, },
	[OCS_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
};

/* OCS_CMD_SWITCH_READ - do */
const struct nla_policy ocs_switch_read_nl_policy[OCS_A_SWITCH + 1] = {
	[OCS_A_DRY_RUN] = { .type = NLA_FLAG, },
	[OCS_A_SLICE] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
};

/* OCS_CMD_SWITCH_SYNC - do */
const struct nla_policy ocs_switch_sync_nl_policy[OCS_A_SWITCH + 1] = {
	[OCS_A_DRY_RUN] = { .type = NLA_FLAG, },
	[OCS_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
};

/* OCS_CMD_PORT_GET - do */
const struct nla_policy ocs_port_get_nl_policy[OCS_A_PORT + 1] = {
	[OCS_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SIDE] = NLA_POLICY_MAX(NLA_U8, 1),
	[OCS_A_PORT] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
};

/* OCS_CMD_PORT_SET - do */
const struct nla_policy ocs_port_set_nl_policy[OCS_A_OVERRIDE + 1] = {
	[OCS_A_DRY_RUN] = { .type = NLA_FLAG, },
	[OCS_A_FORCE] = { .type = NLA_FLAG, },
	[OCS_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SIDE] = NLA_POLICY_MAX(NLA_U8, 1),
	[OCS_A_PORT] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
	[OCS_A_OVERRIDE] = NLA_POLICY_MAX(NLA_U8, 1),
};

/* OCS_CMD_PORT_REPLACE - do */
const struct nla_policy ocs_port_replace_nl_policy[OCS_A_SPARE + 1] = {
	[OCS_A_DRY_RUN] = { .type = NLA_FLAG, },
	[OCS_A_FORCE] = { .type = NLA_FLAG, },
	[OCS_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SIDE] = NLA_POLICY_MAX(NLA_U8, 1),
	[OCS_A_PORT] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
	[OCS_A_SPARE] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
};

/* OCS_CMD_CIRCUIT_GET - do */
const struct nla_policy ocs_circuit_get_nl_policy[OCS_A_PORT + 1] = {
	[OCS_A_SLICE] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SIDE] = NLA_POLICY_MAX(NLA_U8, 1),
	[OCS_A_PORT] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
};

/* OCS_CMD_CIRCUIT_NEW - do */
const struct nla_policy ocs_circuit_new_nl_policy[OCS_A_B + 1] = {
	[OCS_A_DRY_RUN] = { .type = NLA_FLAG, },
	[OCS_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_A] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
	[OCS_A_B] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
};

/* OCS_CMD_CIRCUIT_DEL - do */
const struct nla_policy ocs_circuit_del_nl_policy[OCS_A_PORT + 1] = {
	[OCS_A_DRY_RUN] = { .type = NLA_FLAG, },
	[OCS_A_FORCE] = { .type = NLA_FLAG, },
	[OCS_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SIDE] = NLA_POLICY_MAX(NLA_U8, 1),
	[OCS_A_PORT] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
};

/* OCS_CMD_WIRING_GET - do */
const struct nla_policy ocs_wiring_get_nl_policy[OCS_A_PORT + 1] = {
	[OCS_A_SLICE] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SIDE] = NLA_POLICY_MAX(NLA_U8, 1),
	[OCS_A_PORT] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
};

/* OCS_CMD_POD_GET - do */
const struct nla_policy ocs_pod_get_nl_policy[OCS_A_POD + 1] = {
	[OCS_A_POD] = { .type = NLA_NUL_STRING, .len = 63, },
};

/* OCS_CMD_POD_SET - do */
const struct nla_policy ocs_pod_set_nl_policy[OCS_A_PRUNE + 1] = {
	[OCS_A_DRY_RUN] = { .type = NLA_FLAG, },
	[OCS_A_POD] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_CUBE_SIZE] = NLA_POLICY_NESTED(ocs_xyz_nl_policy),
	[OCS_A_HOST_SIZE] = NLA_POLICY_NESTED(ocs_xyz_nl_policy),
	[OCS_A_CUBES] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
	[OCS_A_CABLE] = NLA_POLICY_NESTED(ocs_cable_nl_policy),
	[OCS_A_HOST] = NLA_POLICY_NESTED(ocs_host_nl_policy),
	[OCS_A_LABEL] = NLA_POLICY_NESTED(ocs_label_nl_policy),
	[OCS_A_PRUNE] = { .type = NLA_FLAG, },
};

/* OCS_CMD_POD_DEL - do */
const struct nla_policy ocs_pod_del_nl_policy[OCS_A_POD + 1] = {
	[OCS_A_DRY_RUN] = { .type = NLA_FLAG, },
	[OCS_A_POD] = { .type = NLA_NUL_STRING, .len = 63, },
};

/* OCS_CMD_CUBE_GET - do */
const struct nla_policy ocs_cube_get_nl_policy[OCS_A_CUBE + 1] = {
	[OCS_A_POD] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_CUBE] = NLA_POLICY_MAX(NLA_U32, 2047),
};

/* OCS_CMD_CABLE_GET - do */
const struct nla_policy ocs_cable_get_nl_policy[OCS_A_DIR + 1] = {
	[OCS_A_POD] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SLICE] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_CUBE] = NLA_POLICY_MAX(NLA_U32, 2047),
	[OCS_A_DIR] = NLA_POLICY_MAX(NLA_U8, 5),
};

/* OCS_CMD_HOST_GET - do */
const struct nla_policy ocs_host_get_nl_policy[OCS_A_INDEX + 1] = {
	[OCS_A_POD] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SLICE] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_CUBE] = NLA_POLICY_MAX(NLA_U32, 2047),
	[OCS_A_INDEX] = { .type = NLA_U32, },
};

/* OCS_CMD_LABEL_GET - do */
const struct nla_policy ocs_label_get_nl_policy[OCS_A_DIR + 1] = {
	[OCS_A_POD] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SLICE] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_CUBE] = NLA_POLICY_MAX(NLA_U32, 2047),
	[OCS_A_CHIP] = NLA_POLICY_MAX(NLA_U8, 63),
	[OCS_A_DIR] = NLA_POLICY_MAX(NLA_U8, 5),
};

/* OCS_CMD_NEIGHBOUR_GET - do */
const struct nla_policy ocs_neighbour_get_nl_policy[OCS_A_DIR + 1] = {
	[OCS_A_POD] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SLICE] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_CUBE] = NLA_POLICY_MAX(NLA_U32, 2047),
	[OCS_A_CHIP] = NLA_POLICY_MAX(NLA_U8, 63),
	[OCS_A_DIR] = NLA_POLICY_MAX(NLA_U8, 5),
};

/* OCS_CMD_NEIGHBOUR_SET - do */
const struct nla_policy ocs_neighbour_set_nl_policy[OCS_A_LINK + 1] = {
	[OCS_A_DRY_RUN] = { .type = NLA_FLAG, },
	[OCS_A_POD] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_LINK] = NLA_POLICY_NESTED(ocs_link_nl_policy),
};

/* OCS_CMD_MARK_GET - do */
const struct nla_policy ocs_mark_get_nl_policy[OCS_A_CHIP + 1] = {
	[OCS_A_POD] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_CUBE] = NLA_POLICY_MAX(NLA_U32, 2047),
	[OCS_A_CHIP] = NLA_POLICY_MAX(NLA_U8, 63),
};

/* OCS_CMD_MARK_SET - do */
const struct nla_policy ocs_mark_set_nl_policy[OCS_A_REASON + 1] = {
	[OCS_A_DRY_RUN] = { .type = NLA_FLAG, },
	[OCS_A_POD] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_CUBE] = NLA_POLICY_MAX(NLA_U32, 2047),
	[OCS_A_CHIPS] = { .type = NLA_U64, },
	[OCS_A_HEALTH] = NLA_POLICY_MAX(NLA_U8, 2),
	[OCS_A_REASON] = { .type = NLA_NUL_STRING, .len = 127, },
	[OCS_A_TIME] = { .type = NLA_U64, },
};

/* OCS_CMD_SLICE_GET - do */
const struct nla_policy ocs_slice_get_nl_policy[OCS_A_SWITCH + 1] = {
	[OCS_A_POD] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SLICE] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
};

/* OCS_CMD_SLICE_NEW - do */
const struct nla_policy ocs_slice_new_nl_policy[OCS_A_TTL + 1] = {
	[OCS_A_DRY_RUN] = { .type = NLA_FLAG, },
	[OCS_A_FORCE] = { .type = NLA_FLAG, },
	[OCS_A_ALLOW_DEGRADED] = { .type = NLA_FLAG, },
	[OCS_A_POD] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SLICE] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SLICE_ID] = { .type = NLA_U32, },
	[OCS_A_OWNER] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_TOPOLOGY] = NLA_POLICY_MAX(NLA_U8, 3),
	[OCS_A_SHAPE] = NLA_POLICY_NESTED(ocs_xyz_nl_policy),
	[OCS_A_MEMBER] = NLA_POLICY_NESTED(ocs_member_nl_policy),
	[OCS_A_LINK] = NLA_POLICY_NESTED(ocs_link_nl_policy),
	[OCS_A_DIGEST] = { .type = NLA_U64, },
	[OCS_A_TRANSIENT] = { .type = NLA_FLAG, },
	[OCS_A_ADOPT] = { .type = NLA_FLAG, },
	[OCS_A_HEAL] = { .type = NLA_FLAG, },
	[OCS_A_TTL] = NLA_POLICY_MIN(NLA_U32, 1),
};

/* OCS_CMD_SLICE_SWAP - do */
const struct nla_policy ocs_slice_swap_nl_policy[OCS_A_SWAP + 1] = {
	[OCS_A_DRY_RUN] = { .type = NLA_FLAG, },
	[OCS_A_FORCE] = { .type = NLA_FLAG, },
	[OCS_A_ALLOW_DEGRADED] = { .type = NLA_FLAG, },
	[OCS_A_POD] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SLICE] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SLICE_ID] = { .type = NLA_U32, },
	[OCS_A_OWNER] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SWAP] = NLA_POLICY_NESTED(ocs_swap_nl_policy),
};

/* OCS_CMD_SLICE_SET - do */
const struct nla_policy ocs_slice_set_nl_policy[OCS_A_LINK + 1] = {
	[OCS_A_DRY_RUN] = { .type = NLA_FLAG, },
	[OCS_A_FORCE] = { .type = NLA_FLAG, },
	[OCS_A_ALLOW_DEGRADED] = { .type = NLA_FLAG, },
	[OCS_A_POD] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SLICE] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SLICE_ID] = { .type = NLA_U32, },
	[OCS_A_OWNER] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_TOPOLOGY] = NLA_POLICY_MAX(NLA_U8, 3),
	[OCS_A_SHAPE] = NLA_POLICY_NESTED(ocs_xyz_nl_policy),
	[OCS_A_MEMBER] = NLA_POLICY_NESTED(ocs_member_nl_policy),
	[OCS_A_LINK] = NLA_POLICY_NESTED(ocs_link_nl_policy),
};

/* OCS_CMD_SLICE_RENEW - do */
const struct nla_policy ocs_slice_renew_nl_policy[OCS_A_TTL + 1] = {
	[OCS_A_DRY_RUN] = { .type = NLA_FLAG, },
	[OCS_A_POD] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SLICE] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SLICE_ID] = { .type = NLA_U32, },
	[OCS_A_OWNER] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_TTL] = NLA_POLICY_MIN(NLA_U32, 1),
};

/* OCS_CMD_SLICE_DEL - do */
const struct nla_policy ocs_slice_del_nl_policy[OCS_A_EXPIRES + 1] = {
	[OCS_A_DRY_RUN] = { .type = NLA_FLAG, },
	[OCS_A_FORCE] = { .type = NLA_FLAG, },
	[OCS_A_POD] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SLICE] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SLICE_ID] = { .type = NLA_U32, },
	[OCS_A_OWNER] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_EXPIRES] = { .type = NLA_U64, },
};

/* OCS_CMD_SLICE_REPORT - do */
const struct nla_policy ocs_slice_report_nl_policy[OCS_A_SUSPECT + 1] = {
	[OCS_A_DRY_RUN] = { .type = NLA_FLAG, },
	[OCS_A_POD] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SLICE] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SLICE_ID] = { .type = NLA_U32, },
	[OCS_A_OWNER] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SUSPECT] = NLA_POLICY_NESTED(ocs_suspect_nl_policy),
};

/* OCS_CMD_MEMBER_GET - do */
const struct nla_policy ocs_member_get_nl_policy[OCS_A_INDEX + 1] = {
	[OCS_A_POD] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SLICE] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_INDEX] = { .type = NLA_U32, },
};

/* OCS_CMD_TRANSACTION_GET - do */
const struct nla_policy ocs_transaction_get_nl_policy[OCS_A_TRANSACTION_ID + 1] = {
	[OCS_A_TRANSACTION_ID] = { .type = NLA_U32, },
};

/* OCS_CMD_RECORDER_GET - do */
const struct nla_policy ocs_recorder_get_nl_policy[OCS_A_PAD + 1] = {
};

/* OCS_CMD_RECORDER_SET - do */
const struct nla_policy ocs_recorder_set_nl_policy[OCS_A_PATH + 1] = {
	[OCS_A_RECORDER_STATE] = NLA_POLICY_MAX(NLA_U8, 3),
	[OCS_A_PATH] = { .type = NLA_NUL_STRING, .len = 1023, },
	[OCS_A_SLICE_ID] = { .type = NLA_U32, },
};

/* OCS_CMD_RECORD_GET - do */
const struct nla_policy ocs_record_get_nl_policy[OCS_A_SWITCH + 1] = {
	[OCS_A_SLICE] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
};

/* OCS_CMD_RECORD_SET - do */
const struct nla_policy ocs_record_set_nl_policy[OCS_A_STAGE + 1] = {
	[OCS_A_TRANSACTION_ID] = { .type = NLA_U32, },
	[OCS_A_STAGE] = NLA_POLICY_MAX(NLA_U8, 1),
	[OCS_A_REASON] = { .type = NLA_NUL_STRING, .len = 127, },
};

/* OCS_CMD_SWITCH_RESTORE - do */
const struct nla_policy ocs_switch_restore_nl_policy[OCS_A_B_PORTS + 1] = {
	[OCS_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_DRIVER] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_A_PORTS] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
	[OCS_A_B_PORTS] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
};

/* OCS_CMD_SLICE_RESTORE - do */
const struct nla_policy ocs_slice_restore_nl_policy[OCS_A_EXPIRES + 1] = {
	[OCS_A_POD] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SLICE] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SLICE_ID] = { .type = NLA_U32, },
	[OCS_A_OWNER] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_TOPOLOGY] = NLA_POLICY_MAX(NLA_U8, 3),
	[OCS_A_SHAPE] = NLA_POLICY_NESTED(ocs_xyz_nl_policy),
	[OCS_A_AXES] = NLA_POLICY_NESTED(ocs_xyz_nl_policy),
	[OCS_A_MEMBER] = NLA_POLICY_NESTED(ocs_member_nl_policy),
	[OCS_A_DIGEST] = { .type = NLA_U64, },
	[OCS_A_TIME] = { .type = NLA_U64, },
	[OCS_A_HEAL] = { .type = NLA_FLAG, },
	[OCS_A_TTL] = NLA_POLICY_MIN(NLA_U32, 1),
	[OCS_A_EXPIRES] = { .type = NLA_U64, },
};

/* OCS_CMD_WIRING_RESTORE - do */
const struct nla_policy ocs_wiring_restore_nl_policy[OCS_A_PAIRS + 1] = {
	[OCS_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SLICE] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_PIECE] = NLA_POLICY_MAX(NLA_U8, 5),
	[OCS_A_PAIRS] = { .type = NLA_BINARY, },
};

/* OCS_CMD_SWITCH_CALIBRATE - do */
const struct nla_policy ocs_switch_calibrate_nl_policy[OCS_A_PAIRS + 1] = {
	[OCS_A_DRY_RUN] = { .type = NLA_FLAG, },
	[OCS_A_FORCE] = { .type = NLA_FLAG, },
	[OCS_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_PAIRS] = { .type = NLA_BINARY, },
};

/* OCS_CMD_DRIVER_REGISTER - do */
const struct nla_policy ocs_driver_register_nl_policy[OCS_A_TIMEOUT + 1] = {
	[OCS_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_DRIVER] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_A_PORTS] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
	[OCS_A_B_PORTS] = NLA_POLICY_RANGE(NLA_U32, 1, 2048),
	[OCS_A_TIMEOUT] = NLA_POLICY_MIN(NLA_U32, 1),
	[OCS_A_LOSS_BUDGET] = { .type = NLA_S32, },
};

/* OCS_CMD_DRIVER_STATE - do */
const struct nla_policy ocs_driver_state_nl_policy[OCS_A_SWITCH_STATE + 1] = {
	[OCS_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_SWITCH_STATE] = NLA_POLICY_MAX(NLA_U8, 2),
};

/* OCS_CMD_DRIVER_CHANGED - do */
const struct nla_policy ocs_driver_changed_nl_policy[OCS_A_SWITCH + 1] = {
	[OCS_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
};

/* OCS_CMD_DRIVER_FETCH - do */
const struct nla_policy ocs_driver_fetch_nl_policy[OCS_A_INDEX + 1] = {
	[OCS_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_INDEX] = { .type = NLA_U32, },
};

/* OCS_CMD_DRIVER_DONE - do */
const struct nla_policy ocs_driver_done_nl_policy[OCS_A_READING + 1] = {
	[OCS_A_SWITCH] = { .type = NLA_NUL_STRING, .len = 63, },
	[OCS_A_BATCH] = { .type = NLA_U32, },
	[OCS_A_FAILED_OP] = { .type = NLA_U32, },
	[OCS_A_UNKNOWN] = { .type = NLA_FLAG, },
	[OCS_A_READING] = NLA_POLICY_NESTED(ocs_reading_nl_policy),
};

/* Ops table for ocs */
const struct genl_ops ocs_nl_ops[45] = {
	{
		.cmd		= OCS_CMD_SWITCH_GET,
		.doit		= ocs_nl_switch_get_doit,
		.dumpit		= ocs_nl_switch_get_dumpit,
		.policy		= ocs_switch_get_nl_policy,
		.maxattr	= OCS_A_SWITCH,
	},
	{
		.cmd		= OCS_CMD_SWITCH_DEL,
		.doit		= ocs_nl_switch_del_doit,
		.policy		= ocs_switch_del_nl_policy,
		.maxattr	= OCS_A_SWITCH,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_SWITCH_FENCE,
		.doit		= ocs_nl_switch_fence_doit,
		.policy		= ocs_switch_fence_nl_policy,
		.maxattr	= OCS_A_SWITCH,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_SWITCH_READ,
		.doit		= ocs_nl_switch_read_doit,
		.policy		= ocs_switch_read_nl_policy,
		.maxattr	= OCS_A_SWITCH,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_SWITCH_SYNC,
		.doit		= ocs_nl_switch_sync_doit,
		.policy		= ocs_switch_sync_nl_policy,
		.maxattr	= OCS_A_SWITCH,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_PORT_GET,
		.doit		= ocs_nl_port_get_doit,
		.dumpit		= ocs_nl_port_get_dumpit,
		.policy		= ocs_port_get_nl_policy,
		.maxattr	= OCS_A_PORT,
	},
	{
		.cmd		= OCS_CMD_PORT_SET,
		.doit		= ocs_nl_port_set_doit,
		.policy		= ocs_port_set_nl_policy,
		.maxattr	= OCS_A_OVERRIDE,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_PORT_REPLACE,
		.doit		= ocs_nl_port_replace_doit,
		.policy		= ocs_port_replace_nl_policy,
		.maxattr	= OCS_A_SPARE,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_CIRCUIT_GET,
		.doit		= ocs_nl_circuit_get_doit,
		.dumpit		= ocs_nl_circuit_get_dumpit,
		.policy		= ocs_circuit_get_nl_policy,
		.maxattr	= OCS_A_PORT,
	},
	{
		.cmd		= OCS_CMD_CIRCUIT_NEW,
		.doit		= ocs_nl_circuit_new_doit,
		.policy		= ocs_circuit_new_nl_policy,
		.maxattr	= OCS_A_B,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_CIRCUIT_DEL,
		.doit		= ocs_nl_circuit_del_doit,
		.policy		= ocs_circuit_del_nl_policy,
		.maxattr	= OCS_A_PORT,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_WIRING_GET,
		.doit		= ocs_nl_wiring_get_doit,
		.dumpit		= ocs_nl_wiring_get_dumpit,
		.policy		= ocs_wiring_get_nl_policy,
		.maxattr	= OCS_A_PORT,
	},
	{
		.cmd		= OCS_CMD_POD_GET,
		.doit		= ocs_nl_pod_get_doit,
		.dumpit		= ocs_nl_pod_get_dumpit,
		.policy		= ocs_pod_get_nl_policy,
		.maxattr	= OCS_A_POD,
	},
	{
		.cmd		= OCS_CMD_POD_SET,
		.doit		= ocs_nl_pod_set_doit,
		.policy		= ocs_pod_set_nl_policy,
		.maxattr	= OCS_A_PRUNE,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_POD_DEL,
		.doit		= ocs_nl_pod_del_doit,
		.policy		= ocs_pod_del_nl_policy,
		.maxattr	= OCS_A_POD,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_CUBE_GET,
		.doit		= ocs_nl_cube_get_doit,
		.dumpit		= ocs_nl_cube_get_dumpit,
		.policy		= ocs_cube_get_nl_policy,
		.maxattr	= OCS_A_CUBE,
	},
	{
		.cmd		= OCS_CMD_CABLE_GET,
		.doit		= ocs_nl_cable_get_doit,
		.dumpit		= ocs_nl_cable_get_dumpit,
		.policy		= ocs_cable_get_nl_policy,
		.maxattr	= OCS_A_DIR,
	},
	{
		.cmd		= OCS_CMD_HOST_GET,
		.doit		= ocs_nl_host_get_doit,
		.dumpit		= ocs_nl_host_get_dumpit,
		.policy		= ocs_host_get_nl_policy,
		.maxattr	= OCS_A_INDEX,
	},
	{
		.cmd		= OCS_CMD_LABEL_GET,
		.doit		= ocs_nl_label_get_doit,
		.dumpit		= ocs_nl_label_get_dumpit,
		.policy		= ocs_label_get_nl_policy,
		.maxattr	= OCS_A_DIR,
	},
	{
		.cmd		= OCS_CMD_NEIGHBOUR_GET,
		.doit		= ocs_nl_neighbour_get_doit,
		.dumpit		= ocs_nl_neighbour_get_dumpit,
		.policy		= ocs_neighbour_get_nl_policy,
		.maxattr	= OCS_A_DIR,
	},
	{
		.cmd		= OCS_CMD_NEIGHBOUR_SET,
		.doit		= ocs_nl_neighbour_set_doit,
		.policy		= ocs_neighbour_set_nl_policy,
		.maxattr	= OCS_A_LINK,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_MARK_GET,
		.doit		= ocs_nl_mark_get_doit,
		.dumpit		= ocs_nl_mark_get_dumpit,
		.policy		= ocs_mark_get_nl_policy,
		.maxattr	= OCS_A_CHIP,
	},
	{
		.cmd		= OCS_CMD_MARK_SET,
		.doit		= ocs_nl_mark_set_doit,
		.policy		= ocs_mark_set_nl_policy,
		.maxattr	= OCS_A_REASON,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_SLICE_GET,
		.doit		= ocs_nl_slice_get_doit,
		.dumpit		= ocs_nl_slice_get_dumpit,
		.policy		= ocs_slice_get_nl_policy,
		.maxattr	= OCS_A_SWITCH,
	},
	{
		.cmd		= OCS_CMD_SLICE_NEW,
		.doit		= ocs_nl_slice_new_doit,
		.policy		= ocs_slice_new_nl_policy,
		.maxattr	= OCS_A_TTL,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_SLICE_SWAP,
		.doit		= ocs_nl_slice_swap_doit,
		.policy		= ocs_slice_swap_nl_policy,
		.maxattr	= OCS_A_SWAP,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_SLICE_SET,
		.doit		= ocs_nl_slice_set_doit,
		.policy		= ocs_slice_set_nl_policy,
		.maxattr	= OCS_A_LINK,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_SLICE_RENEW,
		.doit		= ocs_nl_slice_renew_doit,
		.policy		= ocs_slice_renew_nl_policy,
		.maxattr	= OCS_A_TTL,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_SLICE_DEL,
		.doit		= ocs_nl_slice_del_doit,
		.policy		= ocs_slice_del_nl_policy,
		.maxattr	= OCS_A_EXPIRES,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_SLICE_REPORT,
		.doit		= ocs_nl_slice_report_doit,
		.policy		= ocs_slice_report_nl_policy,
		.maxattr	= OCS_A_SUSPECT,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_MEMBER_GET,
		.doit		= ocs_nl_member_get_doit,
		.dumpit		= ocs_nl_member_get_dumpit,
		.policy		= ocs_member_get_nl_policy,
		.maxattr	= OCS_A_INDEX,
	},
	{
		.cmd		= OCS_CMD_TRANSACTION_GET,
		.doit		= ocs_nl_transaction_get_doit,
		.dumpit		= ocs_nl_transaction_get_dumpit,
		.policy		= ocs_transaction_get_nl_policy,
		.maxattr	= OCS_A_TRANSACTION_ID,
	},
	{
		.cmd		= OCS_CMD_RECORDER_GET,
		.doit		= ocs_nl_recorder_get_doit,
		.policy		= ocs_recorder_get_nl_policy,
		.maxattr	= OCS_A_PAD,
	},
	{
		.cmd		= OCS_CMD_RECORDER_SET,
		.doit		= ocs_nl_recorder_set_doit,
		.policy		= ocs_recorder_set_nl_policy,
		.maxattr	= OCS_A_PATH,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_RECORD_GET,
		.doit		= ocs_nl_record_get_doit,
		.dumpit		= ocs_nl_record_get_dumpit,
		.policy		= ocs_record_get_nl_policy,
		.maxattr	= OCS_A_SWITCH,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_RECORD_SET,
		.doit		= ocs_nl_record_set_doit,
		.policy		= ocs_record_set_nl_policy,
		.maxattr	= OCS_A_STAGE,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_SWITCH_RESTORE,
		.doit		= ocs_nl_switch_restore_doit,
		.policy		= ocs_switch_restore_nl_policy,
		.maxattr	= OCS_A_B_PORTS,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_SLICE_RESTORE,
		.doit		= ocs_nl_slice_restore_doit,
		.policy		= ocs_slice_restore_nl_policy,
		.maxattr	= OCS_A_EXPIRES,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_WIRING_RESTORE,
		.doit		= ocs_nl_wiring_restore_doit,
		.policy		= ocs_wiring_restore_nl_policy,
		.maxattr	= OCS_A_PAIRS,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_SWITCH_CALIBRATE,
		.doit		= ocs_nl_switch_calibrate_doit,
		.policy		= ocs_switch_calibrate_nl_policy,
		.maxattr	= OCS_A_PAIRS,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_DRIVER_REGISTER,
		.doit		= ocs_nl_driver_register_doit,
		.policy		= ocs_driver_register_nl_policy,
		.maxattr	= OCS_A_TIMEOUT,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_DRIVER_STATE,
		.doit		= ocs_nl_driver_state_doit,
		.policy		= ocs_driver_state_nl_policy,
		.maxattr	= OCS_A_SWITCH_STATE,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_DRIVER_CHANGED,
		.doit		= ocs_nl_driver_changed_doit,
		.policy		= ocs_driver_changed_nl_policy,
		.maxattr	= OCS_A_SWITCH,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_DRIVER_FETCH,
		.doit		= ocs_nl_driver_fetch_doit,
		.policy		= ocs_driver_fetch_nl_policy,
		.maxattr	= OCS_A_INDEX,
		.flags		= GENL_ADMIN_PERM,
	},
	{
		.cmd		= OCS_CMD_DRIVER_DONE,
		.doit		= ocs_nl_driver_done_doit,
		.policy		= ocs_driver_done_nl_policy,
		.maxattr	= OCS_A_READING,
		.flags		= GENL_ADMIN_PERM,
	},
};

static const struct genl_multicast_group ocs_nl_mcgrps[] = {
	[OCS_NLGRP_MONITOR] = { "monitor", },
};
