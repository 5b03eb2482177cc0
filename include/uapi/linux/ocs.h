/* SPDX-License-Identifier: ((GPL-2.0 WITH Linux-syscall-note) OR BSD-3-Clause) */
/* Do not edit directly, auto-generated from: */
/*	Documentation/netlink/specs/ocs.yaml */
/* YNL-GEN uapi header */

#ifndef _UAPI_LINUX_OCS_H
#define _UAPI_LINUX_OCS_H

#define OCS_FAMILY_NAME		"ocs"
#define OCS_FAMILY_VERSION	1

#define OCS_MAX_SWITCHES	256
#define OCS_MAX_PORTS		2048
#define OCS_MAX_CUBES		2048
#define OCS_MAX_CUBE_CHIPS	64
#define OCS_MAX_NAME		63
#define OCS_MAX_TEXT		127
#define OCS_MAX_FAULTS		8

/**
 * enum ocs_switch_state
 * @OCS_SWITCH_STATE_UP: The switch answers.
 * @OCS_SWITCH_STATE_UNREACHABLE: No answer; its light is presumed on.
 * @OCS_SWITCH_STATE_FAILED: Known to be dark.
 */
enum ocs_switch_state {
	OCS_SWITCH_STATE_UP,
	OCS_SWITCH_STATE_UNREACHABLE,
	OCS_SWITCH_STATE_FAILED,
};

enum ocs_side {
	OCS_SIDE_A,
	OCS_SIDE_B,
};

enum ocs_status {
	OCS_STATUS_BLOCKED,
	OCS_STATUS_TUNING,
	OCS_STATUS_TUNED,
	OCS_STATUS_FAILED,
};

enum ocs_override {
	OCS_OVERRIDE_NORMAL,
	OCS_OVERRIDE_FORCE_BLOCKED,
};

/**
 * enum ocs_origin
 * @OCS_ORIGIN_SLICE: Part of a slice.
 * @OCS_ORIGIN_OPERATOR: Made by circuit-new.
 * @OCS_ORIGIN_FOREIGN: Found in the hardware; removed only by circuit-del.
 * @OCS_ORIGIN_LEFTOVER: Unwanted; its removal is not yet confirmed.
 */
enum ocs_origin {
	OCS_ORIGIN_SLICE,
	OCS_ORIGIN_OPERATOR,
	OCS_ORIGIN_FOREIGN,
	OCS_ORIGIN_LEFTOVER,
};

enum ocs_dir {
	OCS_DIR_X_PLUS,
	OCS_DIR_X_MINUS,
	OCS_DIR_Y_PLUS,
	OCS_DIR_Y_MINUS,
	OCS_DIR_Z_PLUS,
	OCS_DIR_Z_MINUS,
};

/**
 * enum ocs_health
 * @OCS_HEALTH_HEALTHY: No mark.
 * @OCS_HEALTH_DRAINED: Takes no new work.
 * @OCS_HEALTH_FAILED: Takes no new work and fails the slice that has it.
 */
enum ocs_health {
	OCS_HEALTH_HEALTHY,
	OCS_HEALTH_DRAINED,
	OCS_HEALTH_FAILED,
};

/**
 * enum ocs_hold
 * @OCS_HOLD_CIRCUIT: A foreign or operator's circuit ends on the cube.
 * @OCS_HOLD_PORT: One of its ports is blocked or failed.
 * @OCS_HOLD_LEFTOVER: A leftover circuit ends on it.
 * @OCS_HOLD_TIED: That circuit bars it to all slices but slice-id.
 */
enum ocs_hold {
	OCS_HOLD_CIRCUIT = 1,
	OCS_HOLD_PORT = 2,
	OCS_HOLD_LEFTOVER = 4,
	OCS_HOLD_TIED = 8,
};

enum ocs_topology {
	OCS_TOPOLOGY_TORUS,
	OCS_TOPOLOGY_TWISTED,
	OCS_TOPOLOGY_MESH,
	OCS_TOPOLOGY_GRAPH,
};

/**
 * enum ocs_slice_state
 * @OCS_SLICE_STATE_ACTIVATING: Being created or swapped.
 * @OCS_SLICE_STATE_ACTIVE: Every circuit is in place.
 * @OCS_SLICE_STATE_DEGRADED: Some circuits are lost.
 * @OCS_SLICE_STATE_DEACTIVATING: Being deleted.
 * @OCS_SLICE_STATE_FAILED: Has a failed chip or a change that was not undone.
 */
enum ocs_slice_state {
	OCS_SLICE_STATE_ACTIVATING,
	OCS_SLICE_STATE_ACTIVE,
	OCS_SLICE_STATE_DEGRADED,
	OCS_SLICE_STATE_DEACTIVATING,
	OCS_SLICE_STATE_FAILED,
};

enum ocs_change {
	OCS_CHANGE_SLICE_CREATE,
	OCS_CHANGE_SLICE_SWAP,
	OCS_CHANGE_SLICE_DELETE,
	OCS_CHANGE_CIRCUIT_ADD,
	OCS_CHANGE_CIRCUIT_DELETE,
	OCS_CHANGE_PORT_BLOCK,
	OCS_CHANGE_PORT_UNBLOCK,
	OCS_CHANGE_PORT_REPLACE,
	OCS_CHANGE_SWITCH_READ,
	OCS_CHANGE_SWITCH_SYNC,
	OCS_CHANGE_SLICE_SET,
	OCS_CHANGE_SLICE_RENEW,
	OCS_CHANGE_POD_SET,
	OCS_CHANGE_POD_DELETE,
	OCS_CHANGE_MARK_SET,
	OCS_CHANGE_SWITCH_FENCE,
	OCS_CHANGE_SWITCH_DELETE,
};

/**
 * enum ocs_outcome
 * @OCS_OUTCOME_RUNNING: Not over yet.
 * @OCS_OUTCOME_DONE: Made whole; or with the faults that the request allowed.
 * @OCS_OUTCOME_UNDONE: Failed; all is as it was.
 * @OCS_OUTCOME_FAILED: Failed; and so did the undo on the ports in left.
 */
enum ocs_outcome {
	OCS_OUTCOME_RUNNING,
	OCS_OUTCOME_DONE,
	OCS_OUTCOME_UNDONE,
	OCS_OUTCOME_FAILED,
};

/**
 * enum ocs_cause
 * @OCS_CAUSE_NONE: Nothing is wrong.
 * @OCS_CAUSE_UNREACHABLE: The switch does not answer.
 * @OCS_CAUSE_SWITCH_FAILED: The switch is dark.
 * @OCS_CAUSE_MIRROR: A mirror does not tune.
 * @OCS_CAUSE_REFUSED: The driver reported an error.
 * @OCS_CAUSE_OCCUPIED: Another circuit holds one of the ports.
 * @OCS_CAUSE_MISSING: The switch does not have the circuit.
 * @OCS_CAUSE_BLOCKED: One of the ports is blocked.
 * @OCS_CAUSE_DARK: Light goes in and none comes out.
 * @OCS_CAUSE_LOSS: The loss is over the budget of the switch.
 * @OCS_CAUSE_MISWIRED: Verification found that its ends do not hear each
 *   other.
 */
enum ocs_cause {
	OCS_CAUSE_NONE,
	OCS_CAUSE_UNREACHABLE,
	OCS_CAUSE_SWITCH_FAILED,
	OCS_CAUSE_MIRROR,
	OCS_CAUSE_REFUSED,
	OCS_CAUSE_OCCUPIED,
	OCS_CAUSE_MISSING,
	OCS_CAUSE_BLOCKED,
	OCS_CAUSE_DARK,
	OCS_CAUSE_LOSS,
	OCS_CAUSE_MISWIRED,
};

/**
 * enum ocs_recorder_state
 * @OCS_RECORDER_STATE_NONE: Nothing is saved; changes need no recorder.
 * @OCS_RECORDER_STATE_AWAY: Changes are refused until one registers.
 * @OCS_RECORDER_STATE_RESTORING: Only the recorder makes changes; no mirror
 *   moves.
 * @OCS_RECORDER_STATE_READY: It saves every change.
 */
enum ocs_recorder_state {
	OCS_RECORDER_STATE_NONE,
	OCS_RECORDER_STATE_AWAY,
	OCS_RECORDER_STATE_RESTORING,
	OCS_RECORDER_STATE_READY,
};

/**
 * enum ocs_stage
 * @OCS_STAGE_INTENT: No mirror has moved yet.
 * @OCS_STAGE_OUTCOME: The change is ready to commit.
 */
enum ocs_stage {
	OCS_STAGE_INTENT,
	OCS_STAGE_OUTCOME,
};

/**
 * enum ocs_piece
 * @OCS_PIECE_SLICE: The attributes of slice-get.
 * @OCS_PIECE_MEMBER: Those of member-get.
 * @OCS_PIECE_MARK: Those of mark-get.
 * @OCS_PIECE_CIRCUITS: The pairs that a slice or the operators want on a
 *   switch.
 * @OCS_PIECE_DOUBTS: The pairs that nobody wants and that the core may have
 *   made.
 * @OCS_PIECE_BLOCKS: The ports that operators have blocked; the other port of
 *   a pair is 0.
 */
enum ocs_piece {
	OCS_PIECE_SLICE,
	OCS_PIECE_MEMBER,
	OCS_PIECE_MARK,
	OCS_PIECE_CIRCUITS,
	OCS_PIECE_DOUBTS,
	OCS_PIECE_BLOCKS,
};

enum {
	OCS_A_PAD = 1,
	OCS_A_DRY_RUN,
	OCS_A_FORCE,
	OCS_A_ALLOW_DEGRADED,
	OCS_A_POD,
	OCS_A_SLICE,
	OCS_A_SLICE_ID,
	OCS_A_OWNER,
	OCS_A_SWITCH,
	OCS_A_SWITCH_ID,
	OCS_A_SIDE,
	OCS_A_PORT,
	OCS_A_A,
	OCS_A_B,
	OCS_A_SPARE,
	OCS_A_CUBE,
	OCS_A_CHIP,
	OCS_A_CHIPS,
	OCS_A_DIR,
	OCS_A_INDEX,
	OCS_A_GENERATION,
	OCS_A_LOAD_ID,
	OCS_A_TIME,
	OCS_A_AGE,
	OCS_A_DRIVER,
	OCS_A_SWITCH_STATE,
	OCS_A_A_PORTS,
	OCS_A_B_PORTS,
	OCS_A_CIRCUITS,
	OCS_A_LOSS_BUDGET,
	OCS_A_STATUS,
	OCS_A_OVERRIDE,
	OCS_A_PEER,
	OCS_A_RESERVED,
	OCS_A_POWER,
	OCS_A_LOSS,
	OCS_A_BASELINE,
	OCS_A_NO_SOURCE,
	OCS_A_ORIGIN,
	OCS_A_CAUSE,
	OCS_A_CUBE_SIZE,
	OCS_A_HOST_SIZE,
	OCS_A_CUBES,
	OCS_A_CABLED,
	OCS_A_CABLE,
	OCS_A_HOST,
	OCS_A_PRUNE,
	OCS_A_USED,
	OCS_A_FAILED,
	OCS_A_DRAINED,
	OCS_A_HOLD,
	OCS_A_HEALTH,
	OCS_A_REASON,
	OCS_A_TOPOLOGY,
	OCS_A_SHAPE,
	OCS_A_AXES,
	OCS_A_SLICE_STATE,
	OCS_A_CHIP_COUNT,
	OCS_A_LOST,
	OCS_A_UNBUILT,
	OCS_A_MEMBER,
	OCS_A_LINK,
	OCS_A_SWAP,
	OCS_A_DIGEST,
	OCS_A_TRANSIENT,
	OCS_A_TRANSACTION_ID,
	OCS_A_CHANGE,
	OCS_A_OUTCOME,
	OCS_A_REPEATED,
	OCS_A_ADDED,
	OCS_A_REMOVED,
	OCS_A_FAULT_COUNT,
	OCS_A_FAULT,
	OCS_A_LEFT_COUNT,
	OCS_A_LEFT,
	OCS_A_SUSPECT,
	OCS_A_ADOPT,
	OCS_A_HEAL,
	OCS_A_TTL,
	OCS_A_EXPIRES,
	OCS_A_CONFLICT,
	OCS_A_FIRMWARE,
	OCS_A_RECORDER_STATE,
	OCS_A_PATH,
	OCS_A_STAGE,
	OCS_A_PIECE,
	OCS_A_PAIRS,
	OCS_A_UID,
	OCS_A_PID,
	OCS_A_PROGRAM,

	__OCS_A_MAX,
	OCS_A_MAX = (__OCS_A_MAX - 1)
};

enum {
	OCS_A_XYZ_X = 1,
	OCS_A_XYZ_Y,
	OCS_A_XYZ_Z,

	__OCS_A_XYZ_MAX,
	OCS_A_XYZ_MAX = (__OCS_A_XYZ_MAX - 1)
};

enum {
	OCS_A_CABLE_CUBE = 1,
	OCS_A_CABLE_CHIP,
	OCS_A_CABLE_DIR,
	OCS_A_CABLE_SWITCH_ID,
	OCS_A_CABLE_A,
	OCS_A_CABLE_B,

	__OCS_A_CABLE_MAX,
	OCS_A_CABLE_MAX = (__OCS_A_CABLE_MAX - 1)
};

enum {
	OCS_A_HOST_CUBE = 1,
	OCS_A_HOST_INDEX,
	OCS_A_HOST_NAME,

	__OCS_A_HOST_MAX,
	OCS_A_HOST_MAX = (__OCS_A_HOST_MAX - 1)
};

enum {
	OCS_A_MEMBER_CUBE = 1,
	OCS_A_MEMBER_CHIPS,

	__OCS_A_MEMBER_MAX,
	OCS_A_MEMBER_MAX = (__OCS_A_MEMBER_MAX - 1)
};

enum {
	OCS_A_LINK_CUBE = 1,
	OCS_A_LINK_CHIP,
	OCS_A_LINK_DIR,
	OCS_A_LINK_PEER_CUBE,
	OCS_A_LINK_PEER_CHIP,
	OCS_A_LINK_PEER_DIR,
	OCS_A_LINK_PAD,
	OCS_A_LINK_TIME,
	OCS_A_LINK_IDLE,
	OCS_A_LINK_LIT,

	__OCS_A_LINK_MAX,
	OCS_A_LINK_MAX = (__OCS_A_LINK_MAX - 1)
};

enum {
	OCS_A_SWAP_CUBE = 1,
	OCS_A_SWAP_TO_CUBE,
	OCS_A_SWAP_TO_CHIPS,
	OCS_A_SWAP_RETIRE,

	__OCS_A_SWAP_MAX,
	OCS_A_SWAP_MAX = (__OCS_A_SWAP_MAX - 1)
};

enum {
	OCS_A_SUSPECT_SWITCH = 1,
	OCS_A_SUSPECT_SIDE,
	OCS_A_SUSPECT_PORT,

	__OCS_A_SUSPECT_MAX,
	OCS_A_SUSPECT_MAX = (__OCS_A_SUSPECT_MAX - 1)
};

enum {
	OCS_A_FAULT_SWITCH = 1,
	OCS_A_FAULT_A,
	OCS_A_FAULT_B,
	OCS_A_FAULT_A_CUBE,
	OCS_A_FAULT_B_CUBE,
	OCS_A_FAULT_CAUSE,
	OCS_A_FAULT_SIDE,

	__OCS_A_FAULT_MAX,
	OCS_A_FAULT_MAX = (__OCS_A_FAULT_MAX - 1)
};

enum {
	OCS_CMD_SWITCH_GET = 1,
	OCS_CMD_SWITCH_DEL,
	OCS_CMD_SWITCH_FENCE,
	OCS_CMD_SWITCH_READ,
	OCS_CMD_SWITCH_SYNC,
	OCS_CMD_PORT_GET,
	OCS_CMD_PORT_SET,
	OCS_CMD_PORT_REPLACE,
	OCS_CMD_CIRCUIT_GET,
	OCS_CMD_CIRCUIT_NEW,
	OCS_CMD_CIRCUIT_DEL,
	OCS_CMD_WIRING_GET,
	OCS_CMD_POD_GET,
	OCS_CMD_POD_SET,
	OCS_CMD_POD_DEL,
	OCS_CMD_CUBE_GET,
	OCS_CMD_CABLE_GET,
	OCS_CMD_HOST_GET,
	OCS_CMD_NEIGHBOUR_GET,
	OCS_CMD_NEIGHBOUR_SET,
	OCS_CMD_MARK_GET,
	OCS_CMD_MARK_SET,
	OCS_CMD_SLICE_GET,
	OCS_CMD_SLICE_NEW,
	OCS_CMD_SLICE_SWAP,
	OCS_CMD_SLICE_SET,
	OCS_CMD_SLICE_RENEW,
	OCS_CMD_SLICE_DEL,
	OCS_CMD_SLICE_REPORT,
	OCS_CMD_MEMBER_GET,
	OCS_CMD_TRANSACTION_GET,
	OCS_CMD_RECORDER_GET,
	OCS_CMD_RECORDER_SET,
	OCS_CMD_RECORD_GET,
	OCS_CMD_RECORD_SET,
	OCS_CMD_SWITCH_RESTORE,
	OCS_CMD_SLICE_RESTORE,
	OCS_CMD_WIRING_RESTORE,
	OCS_CMD_TRANSACTION_NTF,
	OCS_CMD_SLICE_NTF,
	OCS_CMD_MARK_NTF,
	OCS_CMD_SWITCH_NTF,
	OCS_CMD_SWITCH_DEL_NTF,
	OCS_CMD_POD_NTF,
	OCS_CMD_POD_DEL_NTF,

	__OCS_CMD_MAX,
	OCS_CMD_MAX = (__OCS_CMD_MAX - 1)
};

#define OCS_MCGRP_MONITOR	"monitor"

#endif /* _UAPI_LINUX_OCS_H */
