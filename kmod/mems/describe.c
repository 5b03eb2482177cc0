// SPDX-License-Identifier: GPL-2.0-only
/* The switch as the firmware describes it; see the binding, ocs,mems-switch.yaml. */
#include <linux/slab.h>

#include "mems.h"

#define MAX_GAIN 1000000
#define MAX_SETTLE_US 1000000
#define MAX_LOSS 100000

static const char *const side_names[] = { "side-a", "side-b" };

/* Read @count numbers from @low to @high. */
static int get_numbers(struct mems *mems, const struct fwnode_handle *node, const char *name,
		       s32 *values, size_t count, s32 low, s32 high)
{
	if (fwnode_property_count_u32(node, name) != count ||
	    fwnode_property_read_u32_array(node, name, (u32 *)values, count))
		return dev_err_probe(mems->dev, -EINVAL, "%pfw: %s is missing, or is not %s\n",
				     node, name, count == 1 ? "one cell" : "two cells");
	for (size_t i = 0; i < count; i++)
		if (values[i] < low || values[i] > high)
			return dev_err_probe(mems->dev, -EINVAL,
					     "%pfw: %s is %d, not from %d to %d\n", node, name,
					     values[i], low, high);
	return 0;
}

static int get_own(struct mems *mems, const char *name, s32 *value, s32 low, s32 high)
{
	return get_numbers(mems, dev_fwnode(mems->dev), name, value, 1, low, high);
}

static int get_position(struct mems *mems, const struct fwnode_handle *node, const char *name,
			s32 *position)
{
	return get_numbers(mems, node, name, position, MEMS_AXES, -MEMS_MAX_MICROVOLT,
			   MEMS_MAX_MICROVOLT);
}

static int describe_monitors(struct mems *mems)
{
	int err;

	if (mems->monitor_slope)
		return 0;
	err = get_own(mems, "ocs,monitor-0dbm-microvolt", &mems->monitor_zero, -MEMS_MAX_MICROVOLT,
		      MEMS_MAX_MICROVOLT);
	if (err)
		return err;
	return get_own(mems, "ocs,monitor-per-db-microvolt", &mems->monitor_slope, 1,
		       MEMS_MAX_MICROVOLT);
}

static int describe_mirror(struct mems *mems, struct mems_mirror *mirror,
			   struct fwnode_handle *node, s32 pitch)
{
	s32 limit, centre[MEMS_AXES] = {};
	const char *why;
	int err;

	err = get_numbers(mems, node, "ocs,max-microvolt", &limit, 1, 1, MEMS_MAX_MICROVOLT);
	err = err ?: get_numbers(mems, node, "ocs,bias-microvolt", &mirror->bias, 1, 1, limit);
	err = err ?: get_position(mems, node, "ocs,park-microvolt", mirror->park);
	if (!err && fwnode_property_present(node, "ocs,centre-microvolt"))
		err = get_position(mems, node, "ocs,centre-microvolt", centre);
	err = err ?: mems_get_channels(mems, mirror, node);
	if (!err && mirror->monitor)
		err = describe_monitors(mems);
	if (err)
		return err;

	if (fwnode_property_present(node, "ocs,test-port")) {
		if (mirror->side != OCS_SIDE_B || !mirror->monitor || mems->test_port)
			return mems_blame(mems, mirror, -EINVAL,
					  "ocs,test-port is for one B port with a monitor");
		mems->test_port = mirror;
	}
	mirror->reach = mems_reach(mirror, limit);
	mems_design(&mems->array, mirror, centre, pitch);
	why = mems_check_lines(&mems->array, mirror, mirror->lines);
	return why ? mems_blame(mems, mirror, -EINVAL, "%s", why) : 0;
}

static int describe_side(struct mems *mems, struct fwnode_handle *parent, u32 side, s32 pitch)
{
	struct fwnode_handle *node;

	fwnode_for_each_child_node(parent, node) {
		struct mems_mirror *mirror;
		s32 number;
		int err;

		err = get_numbers(mems, node, "reg", &number, 1, 1, mems->array.n_mirrors[side]);
		mirror = err ? NULL : mems_mirror(&mems->array, side, number);
		if (mirror && mirror->number) {
			err = mems_blame(mems, mirror, -EINVAL, "two nodes have its reg");
		} else if (mirror) {
			mirror->side = side;
			mirror->number = number;
			snprintf(mirror->name, sizeof(mirror->name), "%d%c", number, 'A' + side);
			err = describe_mirror(mems, mirror, node, pitch);
		}
		if (err) {
			fwnode_handle_put(node);
			return err;
		}
	}
	return 0;
}

static u32 count_children(const struct fwnode_handle *parent)
{
	struct fwnode_handle *node;
	u32 count = 0;

	fwnode_for_each_child_node(parent, node)
		count++;
	return count;
}

static void free_mirrors(void *data)
{
	struct mems_array *array = data;

	kvfree(array->paths);
	kvfree(array->mirrors);
}

static int describe_mirrors(struct mems *mems, struct fwnode_handle *const *sides, s32 pitch)
{
	struct mems_array *array = &mems->array;
	int err;

	for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++) {
		array->n_mirrors[side] = sides[side] ? count_children(sides[side]) : 0;
		if (!array->n_mirrors[side] || array->n_mirrors[side] > OCS_MAX_PORTS)
			return dev_err_probe(mems->dev, -EINVAL,
					     "%s has %u mirrors, not from 1 to %d\n",
					     side_names[side], array->n_mirrors[side],
					     OCS_MAX_PORTS);
	}
	array->mirrors = kvcalloc(mems_count(array), sizeof(*array->mirrors), GFP_KERNEL);
	array->paths = kvcalloc(array->n_mirrors[OCS_SIDE_A], sizeof(*array->paths), GFP_KERNEL);
	err = devm_add_action_or_reset(mems->dev, free_mirrors, array);
	if (err || !array->mirrors || !array->paths)
		return -ENOMEM;
	err = describe_side(mems, sides[OCS_SIDE_A], OCS_SIDE_A, pitch);
	err = err ?: describe_side(mems, sides[OCS_SIDE_B], OCS_SIDE_B, pitch);
	return err ?: mems_check_sharing(mems);
}

int mems_describe(struct mems *mems)
{
	struct mems_array *array = &mems->array;
	struct device *dev = mems->dev;
	struct fwnode_handle *sides[2];
	const char *label;
	s32 pitch;
	int err;

	if (device_property_read_string(dev, "label", &label) ||
	    strscpy_pad(array->name, label, sizeof(array->name)) <= 0)
		return dev_err_probe(dev, -EINVAL, "label is missing, or longer than 63 bytes\n");
	if (device_property_read_string(dev, "firmware-name", &mems->firmware))
		return dev_err_probe(dev, -EINVAL, "firmware-name is missing\n");

	err = get_own(mems, "ocs,columns", (s32 *)&array->columns, 1, OCS_MAX_PORTS);
	err = err ?: get_own(mems, "ocs,pitch-microvolt", &pitch, 1, MEMS_MAX_MICROVOLT);
	err = err
		      ?: get_own(mems, "ocs,beam-width-microvolt", &array->width, 2,
				 MEMS_MAX_MICROVOLT / MEMS_MIN_PITCH);
	err = err ?: get_own(mems, "ocs,amplifier-gain-milli", &mems->gain, 1, MAX_GAIN);
	err = err ?: get_own(mems, "ocs,settle-time-us", &mems->settle_us, 1, MAX_SETTLE_US);
	if (!err && device_property_present(dev, "ocs,loss-budget-millidb"))
		err = get_own(mems, "ocs,loss-budget-millidb", &mems->loss_budget, 1, MAX_LOSS);
	if (err)
		return err;

	for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++)
		sides[side] = device_get_named_child_node(dev, side_names[side]);
	err = describe_mirrors(mems, sides, pitch);
	fwnode_handle_put(sides[OCS_SIDE_A]);
	fwnode_handle_put(sides[OCS_SIDE_B]);
	return err;
}
