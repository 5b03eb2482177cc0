/* SPDX-License-Identifier: GPL-2.0-only */
/* A simulated MEMS board: DACs, ADCs and a GPIO in front of the beam model. */
#ifndef _OCS_MEMS_BOARD_H
#define _OCS_MEMS_BOARD_H

#include <linux/gpio/driver.h>
#include <linux/ktime.h>
#include <linux/mutex.h>
#include <linux/platform_device.h>

#include "beam.h"

#define BOARD_MAX_PORTS 512
#define BOARD_CHANNELS (BEAM_ELECTRODES + 1)
#define BOARD_REFERENCE_MV 2500
#define BOARD_GAIN (BEAM_FULL_SCALE / 1000 / BOARD_REFERENCE_MV)
#define BOARD_SETTLE_US 200
/* A logarithmic amplifier, in microvolts. */
#define BOARD_MONITOR_ZERO 1400000
#define BOARD_MONITOR_SLOPE 20000

/**
 * struct board_port - the electronics of one mirror
 * @written: when one of its DACs last was
 * @deaf: writes to them fail
 */
struct board_port {
	ktime_t written;
	bool deaf;
};

/**
 * struct board - one board
 * @lock: guards all that follows
 * @beam: its optics
 * @ports: indexed like the mirrors
 * @gpio: the enable line
 * @line: that line, which its user may leave requested
 * @requested: someone has it
 * @write_only: the DACs cannot be read
 * @hasty: readings of a path whose mirrors had not settled
 * @drift_left: steps of drift still to come
 * @drift_every: readings of B ports between two of them
 * @drift_count: such readings since the last
 */
struct board {
	struct mutex lock; /* the bus */
	struct beam beam;
	struct board_port *ports;
	struct gpio_chip gpio;
	struct gpio_desc *line;
	bool requested;
	bool write_only;
	u32 hasty;
	u32 drift_left;
	u32 drift_every;
	u32 drift_count;
};

/* main.c: sets what the module's parameters say of the optics */
void board_configure(struct beam *beam);

/* board.c */
extern struct platform_driver board_driver;

/* control.c */
extern struct dentry *board_debugfs;
int board_add_files(struct device *dev, struct board *board);

/* nodes.c */
int board_plug(u32 ports, const char *change);
void board_unplug(void);

#endif
