// SPDX-License-Identifier: GPL-2.0-only
/* A pod that the firmware describes; see the binding, ocs,pod.yaml. The core checks the cabling. */
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/property.h>
#include <linux/slab.h>
#include <uapi/linux/ocs.h>

#include "geometry.h"
#include "ocs_pod.h"

#define CABLES "ocs,cables"

/* The cells of a cable, after the reference to its switch. */
enum {
	CELL_CHIP,
	CELL_DIR,
	CELL_A,
	CELL_B,
	N_CELLS,
};

static int read_size(struct device *dev, const char *name, u32 *size)
{
	if (device_property_count_u32(dev, name) != OCS_AXES ||
	    device_property_read_u32_array(dev, name, size, OCS_AXES))
		return dev_err_probe(dev, -EINVAL, "%s is missing, or is not three cells\n", name);
	return 0;
}

static int read_cable(struct fwnode_handle *node, u32 index, struct ocs_cable_info *cable)
{
	struct fwnode_reference_args args;
	int err;

	err = fwnode_property_get_reference_args(node, CABLES, NULL, N_CELLS, index, &args);
	if (err)
		return err;
	/* The name outlives the reference, as the node does not go while this one refers to it. */
	err = fwnode_property_read_string(args.fwnode, "label", &cable->sw) ? -EINVAL : 0;
	fwnode_handle_put(args.fwnode);
	cable->chip = args.args[CELL_CHIP];
	cable->dir = args.args[CELL_DIR];
	cable->port[OCS_SIDE_A] = args.args[CELL_A];
	cable->port[OCS_SIDE_B] = args.args[CELL_B];
	return err;
}

static u32 count_cables(const struct fwnode_handle *node)
{
	return DIV_ROUND_UP(max(fwnode_property_count_u32(node, CABLES), 0), 1 + N_CELLS);
}

static int read_cube(struct device *dev, struct fwnode_handle *node, struct ocs_pod_info *info,
		     struct ocs_cable_info *cables, unsigned long *seen)
{
	u32 cube, count = count_cables(node);

	if (fwnode_property_read_u32(node, "reg", &cube) || cube >= info->n_cubes ||
	    __test_and_set_bit(cube, seen))
		return dev_err_probe(dev, -EINVAL, "%pfw: reg must number the cubes from 0 to %u\n",
				     node, info->n_cubes - 1);
	for (u32 i = 0; i < count; i++) {
		struct ocs_cable_info *cable = &cables[info->n_cables++];

		cable->cube = cube;
		if (read_cable(node, i, cable))
			return dev_err_probe(dev, -EINVAL,
					     "%pfw: cable %u is not a switch with a label and four cells\n",
					     node, i);
	}
	return 0;
}

static int provide(struct device *dev, struct ocs_pod_info *info, struct ocs_cable_info *cables)
{
	DECLARE_BITMAP(seen, OCS_MAX_CUBES) = {};
	struct fwnode_handle *node;
	const char *why;
	int err;

	device_for_each_child_node(dev, node) {
		err = read_cube(dev, node, info, cables, seen);
		if (err) {
			fwnode_handle_put(node);
			return err;
		}
	}
	info->cables = cables;
	err = ocs_pod_provide(info, &why);
	return err ? dev_err_probe(dev, err, "pod %s: %s\n", info->name, why) : 0;
}

static int pod_probe(struct platform_device *pdev)
{
	struct ocs_pod_info info = { .host_size = { 1, 1, 1 } };
	struct device *dev = &pdev->dev;
	struct ocs_cable_info *cables;
	struct fwnode_handle *node;
	size_t n_cables = 0;
	int err;

	if (device_property_read_string(dev, "label", &info.name))
		return dev_err_probe(dev, -EINVAL, "label is missing\n");
	err = read_size(dev, "ocs,cube-size", info.cube_size);
	if (!err && device_property_present(dev, "ocs,host-size"))
		err = read_size(dev, "ocs,host-size", info.host_size);
	if (err)
		return err;
	device_for_each_child_node(dev, node) {
		info.n_cubes++;
		n_cables += count_cables(node);
	}
	if (!info.n_cubes || info.n_cubes > OCS_MAX_CUBES)
		return dev_err_probe(dev, -EINVAL, "there are %u cubes, not from 1 to %d\n",
				     info.n_cubes, OCS_MAX_CUBES);

	cables = kvcalloc(n_cables, sizeof(*cables), GFP_KERNEL);
	if (!cables)
		return -ENOMEM;
	err = provide(dev, &info, cables);
	kvfree(cables);
	return err;
}

static const struct of_device_id pod_of_match[] = { { .compatible = "ocs,pod" }, {} };
MODULE_DEVICE_TABLE(of, pod_of_match);

/* The pod outlives this driver, as a switch does. */
static struct platform_driver pod_driver = {
	.driver = { .name = KBUILD_MODNAME, .of_match_table = pod_of_match },
	.probe = pod_probe,
};
module_platform_driver(pod_driver);

MODULE_DESCRIPTION("Pods of optical circuit switches, from the device tree");
MODULE_LICENSE("GPL");
