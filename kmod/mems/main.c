// SPDX-License-Identifier: GPL-2.0-only
/* An optical circuit switch made of MEMS mirrors on IIO DACs: binding, sysfs and the tracker. */
#include <linux/firmware.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>

#include "mems.h"

#define TRACK_MS 250
#define MAX_TRACK_MS 3600000
/* At worst a path is searched for, climbed, and then tried alone at the test port. */
#define SETTLES_PER_PATH 150
/* And each mirror has a thousand transfers on a slow bus. */
#define BUS_MS_PER_MIRROR 200
#define MAX_TIMEOUT_MS 3600000

static_assert(MEMS_DARK == OCS_DARK_POWER && MEMS_NAME_SIZE == OCS_MAX_NAME + 1);

static void mems_submit(struct ocs_switch *core, void *priv, struct ocs_batch *batch)
{
	struct mems *mems = priv;

	mutex_lock(&mems->lock);
	mems_run_batch(mems, batch);
	mutex_unlock(&mems->lock);
	ocs_switch_complete(core, 0);
}

/* Every batch is answered within submit, which leaves no mirror half way. */
static void mems_cancel(void *priv)
{
}

static const struct ocs_switch_ops mems_ops = {
	.submit = mems_submit,
	.cancel = mems_cancel,
	.can_measure = true,
};

static unsigned int timeout_ms(const struct mems *mems)
{
	u64 settles = SETTLES_PER_PATH * (mems->array.n_mirrors[OCS_SIDE_A] + 2);

	return min_t(u64, MAX_TIMEOUT_MS,
		     5000 + div_u64(2 * settles * mems->settle_us, USEC_PER_MSEC) +
			     BUS_MS_PER_MIRROR * mems_count(&mems->array));
}

static void plan_tracking(struct mems *mems)
{
	unsigned int ms = READ_ONCE(mems->track_ms);

	if (ms)
		mod_delayed_work(system_freezable_wq, &mems->tracker, msecs_to_jiffies(ms));
}

static void track_work(struct work_struct *work)
{
	struct mems *mems = container_of(work, struct mems, tracker.work);
	bool changed;

	mutex_lock(&mems->lock);
	changed = READ_ONCE(mems->track_ms) && (mems_track(&mems->array) || mems->owes_loss);
	mutex_unlock(&mems->lock);
	if (changed)
		ocs_switch_changed(mems->core);
	plan_tracking(mems);
}

static ssize_t label_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct mems *mems = dev_get_drvdata(dev);

	return sysfs_emit(buf, "%s\n", mems->array.name);
}
static DEVICE_ATTR_RO(label);

static ssize_t firmware_name_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct mems *mems = dev_get_drvdata(dev);

	return sysfs_emit(buf, "%s\n", mems->firmware);
}
static DEVICE_ATTR_RO(firmware_name);

static ssize_t track_interval_ms_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	struct mems *mems = dev_get_drvdata(dev);

	return sysfs_emit(buf, "%u\n", READ_ONCE(mems->track_ms));
}

static ssize_t track_interval_ms_store(struct device *dev, struct device_attribute *attr,
				       const char *buf, size_t size)
{
	struct mems *mems = dev_get_drvdata(dev);
	unsigned int ms;

	if (kstrtouint(buf, 10, &ms) || ms > MAX_TRACK_MS)
		return -EINVAL;
	/* Under the lock, so that after a write of 0 no step is still under way. */
	if (mutex_lock_killable(&mems->lock))
		return -EINTR;
	WRITE_ONCE(mems->track_ms, ms);
	mutex_unlock(&mems->lock);
	plan_tracking(mems);
	return size;
}
static DEVICE_ATTR_RW(track_interval_ms);

static ssize_t calibration_read(struct file *file, struct kobject *kobj, struct bin_attribute *attr,
				char *buf, loff_t offset, size_t size)
{
	struct mems *mems = dev_get_drvdata(kobj_to_dev(kobj));
	ssize_t length;

	if (mutex_lock_killable(&mems->lock))
		return -EINTR;
	length = memory_read_from_buffer(buf, size, &offset, mems->file,
					 mems_file_size(&mems->array));
	mutex_unlock(&mems->lock);
	return length;
}
static BIN_ATTR_RO(calibration, 0);

static struct attribute *mems_attrs[] = {
	&dev_attr_label.attr,
	&dev_attr_firmware_name.attr,
	&dev_attr_track_interval_ms.attr,
	NULL,
};

static struct bin_attribute *mems_bin_attrs[] = { &bin_attr_calibration, NULL };

static const struct attribute_group mems_group = {
	.attrs = mems_attrs,
	.bin_attrs = mems_bin_attrs,
};
__ATTRIBUTE_GROUPS(mems);

static int load_calibration(struct mems *mems)
{
	const struct mems_mirror *culprit;
	const struct firmware *firmware;
	const char *why;
	int err;

	err = request_firmware_direct(&firmware, mems->firmware, mems->dev);
	if (err == -ENOENT) {
		dev_warn(mems->dev,
			 "there is no %s; aiming as designed until 'ocsctl switch calibrate %s'\n",
			 mems->firmware, mems->array.name);
		return 0;
	}
	if (err)
		return dev_err_probe(mems->dev, err, "calibration file %s is empty or unreadable\n",
				     mems->firmware);
	why = mems_file_read(&mems->array, firmware->data, firmware->size, &culprit);
	release_firmware(firmware);
	if (culprit)
		return mems_blame(mems, culprit, -EINVAL, "by calibration file %s, %s",
				  mems->firmware, why);
	if (why)
		return dev_err_probe(mems->dev, -EINVAL, "calibration file %s: %s\n",
				     mems->firmware, why);
	return 0;
}

static void unregister(void *data)
{
	struct mems *mems = data;

	cancel_delayed_work_sync(&mems->tracker);
	ocs_switch_unregister(mems->core);
}

static int register_switch(struct mems *mems)
{
	const struct mems_array *array = &mems->array;
	int err;

	mems->core = ocs_switch_register(&(struct ocs_switch_info){
		.name = array->name,
		.driver = KBUILD_MODNAME,
		.n_ports = { array->n_mirrors[OCS_SIDE_A], array->n_mirrors[OCS_SIDE_B] },
		.timeout_ms = timeout_ms(mems),
		.loss_budget = mems->loss_budget,
		.ops = &mems_ops,
		.priv = mems,
	});
	err = PTR_ERR_OR_ZERO(mems->core);
	if (err == -EINVAL)
		return dev_err_probe(mems->dev, err,
				     "the label is not a name of letters, digits, '.', '_' and '-'\n");
	if (err == -EEXIST)
		return dev_err_probe(mems->dev, err, "a switch %s has another driver or size\n",
				     array->name);
	if (err)
		return dev_err_probe(mems->dev, err, "cannot register the switch\n");
	err = devm_add_action_or_reset(mems->dev, unregister, mems);
	if (err)
		return err;
	ocs_switch_set_state(mems->core, OCS_SWITCH_STATE_UP);
	plan_tracking(mems);
	return 0;
}

static int mems_probe(struct platform_device *pdev)
{
	struct mems *mems = devm_kzalloc(&pdev->dev, sizeof(*mems), GFP_KERNEL);
	int err;

	if (!mems)
		return -ENOMEM;
	mems->dev = &pdev->dev;
	mems->track_ms = TRACK_MS;
	mutex_init(&mems->lock);
	INIT_DELAYED_WORK(&mems->tracker, track_work);
	platform_set_drvdata(pdev, mems);

	err = mems_describe(mems);
	err = err ?: load_calibration(mems);
	err = err ?: mems_get_enable(mems);
	if (err)
		return err;
	mems->file = devm_kzalloc(mems->dev, mems_file_size(&mems->array), GFP_KERNEL);
	if (!mems->file)
		return -ENOMEM;
	mems_file_write(&mems->array, mems->file);
	/* With the high voltage off there is no circuit, whatever the DACs hold. */
	if (mems->live)
		mems_adopt(&mems->array);
	return register_switch(mems);
}

static const struct of_device_id mems_of_match[] = { { .compatible = "ocs,mems-switch" }, {} };
MODULE_DEVICE_TABLE(of, mems_of_match);

static struct platform_driver mems_driver = {
	.driver = {
		.name = KBUILD_MODNAME,
		.of_match_table = mems_of_match,
		.dev_groups = mems_groups,
	},
	.probe = mems_probe,
};
module_platform_driver(mems_driver);

MODULE_ALIAS("platform:" KBUILD_MODNAME);
MODULE_DESCRIPTION("Optical circuit switch made of MEMS mirrors on IIO DACs");
MODULE_LICENSE("GPL");
