/* SPDX-License-Identifier: ((GPL-2.0 WITH Linux-syscall-note) OR BSD-3-Clause) */
/* Do not edit directly, auto-generated from: */
/*	Documentation/netlink/specs/ocs_sim.yaml */
/* YNL-GEN uapi header */

#ifndef _UAPI_LINUX_OCS_SIM_H
#define _UAPI_LINUX_OCS_SIM_H

#define OCS_SIM_FAMILY_NAME	"ocs_sim"
#define OCS_SIM_FAMILY_VERSION	1

#define OCS_SIM_MAX_SETTLE_MS	30000

/**
 * enum ocs_sim_fault
 * @OCS_SIM_FAULT_STUCK: The mirror of a port no longer moves.
 * @OCS_SIM_FAULT_CUT: The fibre in a port carries no light.
 * @OCS_SIM_FAULT_DIRTY: The connector in a port adds loss.
 * @OCS_SIM_FAULT_CROSS: The fibres in two ports change places.
 * @OCS_SIM_FAULT_IDLE: The transceiver on the fibre in a port is switched off.
 * @OCS_SIM_FAULT_OFFLINE: A switch loses its power and its light.
 * @OCS_SIM_FAULT_HANG: A switch keeps its light and stops answering.
 * @OCS_SIM_FAULT_HALF: A switch applies half of a batch and reports an error.
 * @OCS_SIM_FAULT_LATE: A switch applies a batch after its deadline.
 * @OCS_SIM_FAULT_REBOOT: A switch restarts with every mirror parked.
 */
enum ocs_sim_fault {
	OCS_SIM_FAULT_STUCK,
	OCS_SIM_FAULT_CUT,
	OCS_SIM_FAULT_DIRTY,
	OCS_SIM_FAULT_CROSS,
	OCS_SIM_FAULT_IDLE,
	OCS_SIM_FAULT_OFFLINE,
	OCS_SIM_FAULT_HANG,
	OCS_SIM_FAULT_HALF,
	OCS_SIM_FAULT_LATE,
	OCS_SIM_FAULT_REBOOT,
};

enum {
	OCS_SIM_A_DRY_RUN = 1,
	OCS_SIM_A_SWITCH,
	OCS_SIM_A_SIDE,
	OCS_SIM_A_PORT,
	OCS_SIM_A_PEER_SWITCH,
	OCS_SIM_A_PEER_SIDE,
	OCS_SIM_A_PEER_PORT,
	OCS_SIM_A_A_PORTS,
	OCS_SIM_A_B_PORTS,
	OCS_SIM_A_SETTLE_MS,
	OCS_SIM_A_DUPLEX,
	OCS_SIM_A_SEED,
	OCS_SIM_A_FAULT,
	OCS_SIM_A_LOSS,
	OCS_SIM_A_SKIP,
	OCS_SIM_A_COUNT,
	OCS_SIM_A_PATH,

	__OCS_SIM_A_MAX,
	OCS_SIM_A_MAX = (__OCS_SIM_A_MAX - 1)
};

enum {
	OCS_SIM_A_PATH_SIDE = 1,
	OCS_SIM_A_PATH_PORT,
	OCS_SIM_A_PATH_IDLE,
	OCS_SIM_A_PATH_PEER_SWITCH,
	OCS_SIM_A_PATH_PEER_SIDE,
	OCS_SIM_A_PATH_PEER_PORT,

	__OCS_SIM_A_PATH_MAX,
	OCS_SIM_A_PATH_MAX = (__OCS_SIM_A_PATH_MAX - 1)
};

enum {
	OCS_SIM_CMD_SWITCH_NEW = 1,
	OCS_SIM_CMD_SWITCH_DEL,
	OCS_SIM_CMD_FAULT_NEW,
	OCS_SIM_CMD_FAULT_DEL,
	OCS_SIM_CMD_PATH_GET,

	__OCS_SIM_CMD_MAX,
	OCS_SIM_CMD_MAX = (__OCS_SIM_CMD_MAX - 1)
};

#endif /* _UAPI_LINUX_OCS_SIM_H */
