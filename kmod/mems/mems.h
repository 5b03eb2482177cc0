/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's side of the MEMS driver. Documentation/mems.rst describes the whole. */
#ifndef _OCS_MEMS_H
#define _OCS_MEMS_H

#include <linux/device.h>
#include <linux/mutex.h>
#include <linux/property.h>
#include <linux/workqueue.h>

#include "array.h"
#include "ocs_driver.h"

/**
 * struct mems - one switch
 * @array: its mirrors
 * @dev: its device
 * @core: the switch as the core knows it
 * @firmware: the name of its calibration file
 * @file: the calibration in use, laid out as that file
 * @gain: of the amplifiers between DACs and electrodes, in thousandths
 * @settle_us: how long a mirror and its monitor take over one move
 * @monitor_zero: the microvolts of a monitor at 0 dBm
 * @monitor_slope: and for each dB more; 0 if there are no monitors
 * @loss_budget: see struct ocs_switch_info
 * @noise: the mean difference between two readings of one light, in 256ths of a thousandth of a dB
 * @n_noise: how many such differences it stands for
 * @owes_loss: the loss of a new path was too rough to report
 * @test_port: a B port with no fibre, or NULL
 * @supplier: the last IIO provider that @dev was linked to
 * @enable: the line that switches the high voltage on, or NULL
 * @live: the high voltage is on
 * @lock: guards the mirrors and all else that changes, and is held while the hardware is used
 * @track_ms: between two steps of the tracker, or 0 for none
 * @tracker: takes those steps
 */
struct mems {
	struct mems_array array;
	struct device *dev;
	struct ocs_switch *core;
	const char *firmware;
	u8 *file;
	s32 gain;
	s32 settle_us;
	s32 monitor_zero;
	s32 monitor_slope;
	s32 loss_budget;
	s32 noise;
	u32 n_noise;
	bool owes_loss;
	struct mems_mirror *test_port;
	struct device *supplier;
	struct gpio_desc *enable;
	bool live;
	struct mutex lock; /* one batch or one step of the tracker at a time */
	unsigned int track_ms;
	struct delayed_work tracker;
};

/* Evaluates to @err, having logged why @mirror fails the probe. */
#define mems_blame(mems, mirror, err, format, ...) \
	dev_err_probe((mems)->dev, err, "mirror %s: " format "\n", (mirror)->name, ##__VA_ARGS__)

/* describe.c */
int mems_describe(struct mems *mems);

/* channel.c */
int mems_get_channels(struct mems *mems, struct mems_mirror *mirror, struct fwnode_handle *node);
int mems_check_sharing(struct mems *mems);

/* enable.c */
int mems_get_enable(struct mems *mems);
int mems_power_up(struct mems *mems);

/* reading.c */
void mems_describe_ports(const struct mems_array *array, struct ocs_batch *batch);
void mems_read_new_path(struct mems *mems, struct ocs_batch *batch, const struct mems_mirror *a);
void mems_read_all(struct mems *mems, struct ocs_batch *batch);

/* batch.c */
void mems_run_batch(struct mems *mems, struct ocs_batch *batch);

#endif
