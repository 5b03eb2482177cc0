/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/driver.h
 *
 * Driving a switch from user space. Documentation/driver.rst has the rules. No call waits for
 * anything but the kernel's reply. Once the module has been unloaded every call fails; close the
 * driver and open it again.
 */
#ifndef OCS_DRIVER_H
#define OCS_DRIVER_H

#include <ocs/snapshot.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/**
 * define OCS_DARK_POWER - a power below this, in thousandths of a dBm, is no light
 */
#define OCS_DARK_POWER (-40000)

/**
 * DOC: struct ocs_driver
 *
 * The right to speak for one switch, from ocs_driver_open(). It is opaque.
 */
struct ocs_driver;

/**
 * struct ocs_op - one step of a batch
 * @type: &enum ocs_op_type
 * @side: &enum ocs_side of @port; always A for %OCS_OP_STEER
 * @port: the port, counted from 1
 * @from: for %OCS_OP_STEER, the B port to leave, or 0
 * @to: for %OCS_OP_STEER, the B port to join, or 0 to park
 * @done: set by the driver once the op has worked
 */
struct ocs_op {
	uint8_t type;
	uint8_t side;
	uint16_t port;
	uint16_t from;
	uint16_t to;
	bool done;
};

/**
 * struct ocs_reading - what the hardware says of one port
 * @peer: on an A port, the B port that it is joined to, or 0
 * @blocked: the port is blocked
 * @failed: its mirror does not tune
 * @late: on an A port, a batch that had failed made its circuit after all
 * @power: light into an A port or out of a B port in thousandths of a dBm, or %OCS_UNKNOWN
 * @loss: on an A port, the loss of its circuit in thousandths of a dB, or %OCS_UNKNOWN
 */
struct ocs_reading {
	uint16_t peer;
	bool blocked;
	bool failed;
	bool late;
	int32_t power;
	int32_t loss;
};

/**
 * struct ocs_batch - work for the switch
 * @seq: counts its batches
 * @n_ops: the length of @ops; 0 in a plain read-back
 * @ops: do every break among them before any make
 * @read_all: after @ops, fill in the reading of every port
 * @readings: by side, then port number minus one; they start out parked, with unknown light
 */
struct ocs_batch {
	uint32_t seq;
	uint32_t n_ops;
	struct ocs_op *ops;
	bool read_all;
	struct ocs_reading *readings[2];
};

/**
 * struct ocs_driver_info - a switch as its driver describes it
 * @name: a driver that comes back under it gets the same switch
 * @driver: the name of the driver, for listings
 * @n_ports: the number of A ports and of B ports
 * @timeout_ms: how long a batch may take before the switch counts as unreachable
 * @loss_budget: the most loss of a usable circuit in thousandths of a dB, or 0 for any
 */
struct ocs_driver_info {
	const char *name;
	const char *driver;
	uint32_t n_ports[2];
	uint32_t timeout_ms;
	int32_t loss_budget;
};

/**
 * ocs_driver_open() - become the driver of a switch, which is made if it is new
 * @info: the switch
 * @driver: gets the handle, for ocs_driver_close()
 * @error: why it failed
 *
 * Return: 0, %-EEXIST if the switch has a driver already or other port counts, or another negative
 * errno.
 */
int ocs_driver_open(const struct ocs_driver_info *info, struct ocs_driver **driver,
		    struct ocs_error *error);

/**
 * ocs_driver_close() - leave; the switch turns unreachable, and keeps its circuits
 * @driver: from ocs_driver_open(), or NULL
 */
void ocs_driver_close(struct ocs_driver *driver);

/**
 * ocs_driver_set_state() - say whether the switch answers
 * @driver: from ocs_driver_open()
 * @state: no batch comes before the first up; say it again after each reconnection
 * @error: why it failed
 */
int ocs_driver_set_state(struct ocs_driver *driver, enum ocs_switch_state state,
			 struct ocs_error *error);

/**
 * ocs_driver_changed() - ask for a batch that reads the switch back
 * @driver: from ocs_driver_open()
 * @error: why it failed
 */
int ocs_driver_changed(struct ocs_driver *driver, struct ocs_error *error);

/**
 * ocs_driver_fetch() - get the next batch
 * @driver: from ocs_driver_open()
 * @batch: gets it, or NULL if there is no new one
 * @error: why it failed
 *
 * Call this when ocs_driver_fd() is readable, and after each other call, which may have consumed
 * the signal. The batch belongs to @driver, and lasts until it is completed.
 */
int ocs_driver_fetch(struct ocs_driver *driver, struct ocs_batch **batch, struct ocs_error *error);

/**
 * ocs_driver_fd() - the descriptor that turns readable when there is a batch
 * @driver: from ocs_driver_open()
 *
 * Return: it, for poll(); the driver owns it.
 */
int ocs_driver_fd(const struct ocs_driver *driver);

/**
 * ocs_driver_complete() - answer the batch, with the results and readings put into it
 * @driver: from ocs_driver_open()
 * @known: false if what the hardware did is not known
 * @error: why it failed
 */
int ocs_driver_complete(struct ocs_driver *driver, bool known, struct ocs_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
