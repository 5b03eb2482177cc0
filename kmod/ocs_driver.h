/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a switch driver sees of the core. Every function here may sleep.
 * Documentation/driver.rst has the rules in prose.
 */
#ifndef _OCS_DRIVER_H
#define _OCS_DRIVER_H

#include <linux/limits.h>
#include <linux/types.h>
#include <uapi/linux/ocs.h>

/* A power or a loss that the driver cannot measure. */
#define OCS_UNKNOWN S32_MIN
/* A power below this, in thousandths of a dBm, is no light. */
#define OCS_DARK_POWER (-40000)

struct ocs_switch;

/**
 * struct ocs_op - one step of a batch
 * @type: enum ocs_op_type
 * @side: enum ocs_side of @port; always A for %OCS_OP_STEER and %OCS_OP_MEASURE
 * @port: the port, counted from 1
 * @from: for %OCS_OP_STEER, the B port to leave, or 0
 * @to: for %OCS_OP_STEER, the B port to join, or 0 to park
 * @peer: for the other types, the port on the other side: the one to measure
 *	with, or the one that the core takes @port to be joined to, or 0
 * @err: set by the driver to 0 or a negative errno; an untouched op has failed
 */
struct ocs_op {
	u8 type;
	u8 side;
	u16 port;
	u16 from;
	u16 to;
	u16 peer;
	int err;
};

/**
 * struct ocs_reading - what the hardware says of one port
 * @peer: on an A port, the B port that it is joined to, or 0
 * @blocked: the port is blocked
 * @failed: its mirror does not tune
 * @late: on an A port, a batch that was answered with an error made its circuit after all
 * @unknown: the driver cannot tell @blocked, nor @peer if that is 0; the core
 *	keeps what it believed
 * @has_position: @position is set
 * @position: the drive of its mirror in x and y, in microvolts from rest
 * @power: light sent into an A port or out of a B port, in thousandths of a dBm
 * @loss: on an A port, the loss of its circuit in thousandths of a dB
 */
struct ocs_reading {
	u16 peer;
	bool blocked;
	bool failed;
	bool late;
	bool unknown;
	bool has_position;
	s32 position[2];
	s32 power;
	s32 loss;
};

/**
 * struct ocs_batch - work for one switch
 * @seq: counts the batches of this switch
 * @n_ops: the length of @ops; 0 in a plain read-back
 * @ops: do every break among them before any make
 * @read_all: after @ops, fill in the reading of every port
 * @readings: indexed by side, then by port number minus one
 *
 * Readings start out parked, with %OCS_UNKNOWN power and loss. Without
 * @read_all the core looks only at the power and loss of the circuits that
 * @ops made, blocked or unblocked, and at the positions of the ports they name.
 */
struct ocs_batch {
	u32 seq;
	unsigned int n_ops;
	struct ocs_op *ops;
	bool read_all;
	struct ocs_reading *readings[2];
};

/**
 * struct ocs_switch_ops - what a driver does for the core
 * @submit: Start a batch and answer it once, with ocs_switch_complete(), at
 *	once or later. No other batch comes before that answer. Called from a
 *	workqueue with no lock held.
 * @cancel: Stop work on the unanswered batch, if any, and move no mirror for
 *	it later. The batch must not be touched after this returns.
 * @can_measure: It takes %OCS_OP_MEASURE.
 */
struct ocs_switch_ops {
	void (*submit)(struct ocs_switch *sw, void *priv, struct ocs_batch *batch);
	void (*cancel)(void *priv);
	bool can_measure;
};

/**
 * struct ocs_switch_info - a switch as its driver describes it
 * @name: unique; a driver that comes back under it gets the same switch
 * @driver: the name of the driver, for listings
 * @n_ports: the number of A ports and of B ports
 * @timeout_ms: how long a batch may take before the switch counts as unreachable
 * @loss_budget: the most loss of a usable circuit in thousandths of a dB, or 0 for any
 * @ops: must outlive the registration
 * @priv: passed to @ops
 */
struct ocs_switch_info {
	const char *name;
	const char *driver;
	unsigned int n_ports[2];
	unsigned int timeout_ms;
	s32 loss_budget;
	const struct ocs_switch_ops *ops;
	void *priv;
};

struct ocs_switch *ocs_switch_register(const struct ocs_switch_info *info);
void ocs_switch_unregister(struct ocs_switch *sw);
void ocs_switch_set_state(struct ocs_switch *sw, enum ocs_switch_state state);
void ocs_switch_complete(struct ocs_switch *sw, int err);
void ocs_switch_changed(struct ocs_switch *sw);

#endif
