// SPDX-License-Identifier: GPL-2.0-only
/* The simulated MEMS board. It knows nothing of ocs.ko, so its mirrors outlast a reload of that. */
#include <linux/debugfs.h>
#include <linux/module.h>

#include "board.h"

#define MAX_DECIBELS 100000

static unsigned int ports;
module_param(ports, uint, 0444);
MODULE_PARM_DESC(ports, "Add a switch mems0 with this many ports a side, without a device tree");

static char *change = "";
module_param(change, charp, 0444);
MODULE_PARM_DESC(change, "Spoil its description: PROPERTY leaves one out, PROPERTY=N sets it");

static unsigned int noise = 100;
module_param(noise, uint, 0444);
MODULE_PARM_DESC(noise, "Standard deviation of a reading, in thousandths of a dB (100)");

static unsigned int excess = 3000;
module_param(excess, uint, 0444);
MODULE_PARM_DESC(excess, "Mean excess loss of an uncalibrated path, in thousandths of a dB (3000)");

static unsigned int seed = 1;
module_param(seed, uint, 0444);
MODULE_PARM_DESC(seed, "Seed of the mirrors' errors and of the noise (1)");

void board_configure(struct beam *beam)
{
	beam->noise = noise;
	beam->excess = excess;
	beam->random = seed;
}

static int __init board_init(void)
{
	int err;

	if (ports > BOARD_MAX_PORTS || noise > MAX_DECIBELS || excess > MAX_DECIBELS) {
		pr_err(KBUILD_MODNAME ": the limits are %d ports, and %d for noise and excess\n",
		       BOARD_MAX_PORTS, MAX_DECIBELS);
		return -EINVAL;
	}
	board_debugfs = debugfs_create_dir(KBUILD_MODNAME, NULL);
	err = platform_driver_register(&board_driver);
	if (err)
		goto err_remove;
	err = ports ? board_plug(ports, change) : 0;
	if (!err)
		return 0;
	platform_driver_unregister(&board_driver);
err_remove:
	debugfs_remove(board_debugfs);
	return err;
}
module_init(board_init);

static void __exit board_exit(void)
{
	board_unplug();
	platform_driver_unregister(&board_driver);
	debugfs_remove(board_debugfs);
}
module_exit(board_exit);

MODULE_DESCRIPTION("Simulated board of MEMS mirrors, DACs and power monitors");
MODULE_LICENSE("GPL");
