// SPDX-License-Identifier: GPL-2.0-only
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/seq_file.h>

#include "sim.h"

DEFINE_MUTEX(sim_lock); /* the table and the hardware */
DEFINE_MUTEX(sim_config_lock); /* making and removing; taken first */
DEFINE_XARRAY_ALLOC(sim_switches);

struct genl_family sim_family __ro_after_init = {
	.name = OCS_SIM_FAMILY_NAME,
	.version = OCS_SIM_FAMILY_VERSION,
	.parallel_ops = true,
	.module = THIS_MODULE,
	.ops = ocs_sim_nl_ops,
	.n_ops = ARRAY_SIZE(ocs_sim_nl_ops),
};

static struct dentry *debugfs;

/* One pass under the lock, so that a reader sees one moment. */
static int mirrors_show(struct seq_file *file, void *unused)
{
	struct sim_switch *sw;
	unsigned long id;

	mutex_lock(&sim_lock);
	xa_for_each(&sim_switches, id, sw)
		ocs_for_each_sim_port(a, sw)
			if (a->side == OCS_SIDE_A && !seq_has_overflowed(file))
				seq_printf(file, "%s %u %u %u\n", sw->name, a->number, a->peer,
					   a->moves);
	mutex_unlock(&sim_lock);
	return 0;
}

DEFINE_SHOW_ATTRIBUTE(mirrors);

static int __init sim_init(void)
{
	int err = platform_driver_register(&sim_driver);

	if (err)
		return err;
	err = genl_register_family(&sim_family);
	if (err) {
		platform_driver_unregister(&sim_driver);
		return err;
	}
	debugfs = debugfs_create_dir(SIM_NAME, NULL);
	debugfs_create_file("mirrors", 0444, debugfs, NULL, &mirrors_fops);
	return 0;
}

static void __exit sim_exit(void)
{
	struct sim_switch *sw;
	unsigned long id;

	debugfs_remove_recursive(debugfs);
	genl_unregister_family(&sim_family);
	xa_for_each(&sim_switches, id, sw)
		sim_switch_remove(sw);
	xa_destroy(&sim_switches);
	platform_driver_unregister(&sim_driver);
}

module_init(sim_init);
module_exit(sim_exit);

MODULE_DESCRIPTION("Simulated optical circuit switches");
MODULE_LICENSE("GPL");
