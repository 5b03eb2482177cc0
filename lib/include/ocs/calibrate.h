/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/calibrate.h
 *
 * Calibrating a switch that ocs_mems.ko drives.
 */
#ifndef OCS_CALIBRATE_H
#define OCS_CALIBRATE_H

#include <linux/limits.h>
#include <ocs/client.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/**
 * struct ocs_calibration - a request to calibrate, and its result
 * @sw: the switch
 * @flags: %OCS_DRY_RUN, and %OCS_FORCE to take unknown ports for free ones
 * @path: the file to write; if empty, it becomes the one that the driver loads
 * @progress: unless NULL, called before the first round and after each
 * @data: for @progress
 * @n_free: the ports that were measured, on each side
 * @n_failed: the ports of the switch whose mirrors have failed
 * @failed: the first few of those, as text
 */
struct ocs_calibration {
	const char *sw;
	unsigned int flags;
	char path[PATH_MAX];
	void (*progress)(void *data, uint32_t done, uint32_t rounds);
	void *data;
	uint32_t n_free[2];
	uint32_t n_failed;
	struct ocs_error failed;
};

/**
 * ocs_switch_calibrate() - measure the free ports of a switch, and save the result
 * @client: from ocs_open()
 * @calibration: the request; gets the result
 * @error: why it failed
 *
 * It measures the free A ports that have light against the free B ports that have a monitor, and
 * replaces the file in one step. The driver uses what it has learnt at once, even after a failure.
 */
int ocs_switch_calibrate(struct ocs_client *client, struct ocs_calibration *calibration,
			 struct ocs_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
