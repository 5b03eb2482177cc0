// SPDX-License-Identifier: GPL-2.0-only
/* The IIO channels of the mirrors: finding them, their scale, and each access to them. */
#include <linux/delay.h>
#include <linux/iio/consumer.h>
#include <linux/iio/iio.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "mems.h"

/* IIO gives millivolts. */
#define TO_MICROVOLT 1000
#define MAX_DAC_BITS 24
/* No monitor reads outside this many thousandths of a dBm. */
#define POWER_RANGE 100000

static struct mems *mems_of(struct mems_array *array)
{
	return container_of(array, struct mems, array);
}

int mems_io_write(struct mems_array *array, const struct mems_electrode *electrode, s32 code)
{
	int err = min(iio_write_channel_raw(electrode->channel, code), 0);

	if (err)
		dev_err_ratelimited(mems_of(array)->dev, "cannot write channel %d of %s: %pe\n",
				    electrode->channel->channel->channel,
				    dev_name(electrode->channel->indio_dev->dev.parent),
				    ERR_PTR(err));
	return err;
}

int mems_io_read(struct mems_array *array, const struct mems_electrode *electrode, s32 *code)
{
	return min(iio_read_channel_raw(electrode->channel, code), 0);
}

int mems_io_power(struct mems_array *array, const struct mems_mirror *mirror, s32 *power)
{
	struct mems *mems = mems_of(array);
	int microvolt, err;

	err = iio_read_channel_processed_scale(mirror->monitor, &microvolt, TO_MICROVOLT);
	if (err < 0) {
		dev_err_ratelimited(mems->dev, "cannot read the monitor of %s: %pe\n", mirror->name,
				    ERR_PTR(err));
		return err;
	}
	*power = clamp_t(s64,
			 mems_divide(((s64)microvolt - mems->monitor_zero) * 1000,
				     mems->monitor_slope),
			 -POWER_RANGE, POWER_RANGE);
	return 0;
}

void mems_io_settle(struct mems_array *array)
{
	fsleep(mems_of(array)->settle_us);
}

/* NULL if @node does not name it. */
static struct iio_channel *get_channel(struct mems *mems, const struct mems_mirror *mirror,
				       struct fwnode_handle *node, const char *name, bool output)
{
	struct iio_channel *channel;
	struct device *supplier;

	if (fwnode_property_match_string(node, "io-channel-names", name) < 0)
		return NULL;
	channel = devm_fwnode_iio_channel_get_by_name(mems->dev, node, name);
	if (IS_ERR(channel))
		return ERR_PTR(mems_blame(mems, mirror, PTR_ERR(channel), "cannot get channel %s",
					  name));
	if (channel->channel->type != IIO_VOLTAGE || channel->channel->output != output)
		return ERR_PTR(mems_blame(mems, mirror, -EINVAL, "channel %s is not a voltage %s",
					  name, output ? "output" : "input"));

	/* A channel does not keep its provider bound, and software nodes make no link. */
	supplier = channel->indio_dev->dev.parent;
	if (supplier != mems->supplier &&
	    !device_link_add(mems->dev, supplier, DL_FLAG_AUTOREMOVE_CONSUMER))
		return ERR_PTR(mems_blame(mems, mirror, -EINVAL,
					  "cannot link to the provider of %s", name));
	mems->supplier = supplier;
	return channel;
}

/* Ask once what the ends of the DAC's range are in volts, so that a write is one transfer. */
static const char *measure_range(const struct mems *mems, struct mems_electrode *electrode)
{
	const struct iio_scan_type *type = &electrode->channel->channel->scan_type;
	int value, fraction;

	if (iio_read_max_channel_raw(electrode->channel, &electrode->code[1]) < 0) {
		if (!type->realbits || type->realbits > MAX_DAC_BITS)
			return "has no known range";
		electrode->code[0] = type->sign == 's' ? -(1 << (type->realbits - 1)) : 0;
		electrode->code[1] = electrode->code[0] + (1 << type->realbits) - 1;
	}
	/* Without a scale, IIO would pass a code off as millivolts. */
	if (iio_read_channel_scale(electrode->channel, &value, &fraction) < 0)
		return "has no scale";
	for (int end = 0; end <= 1; end++) {
		s64 microvolt;

		if (iio_convert_raw_to_processed(electrode->channel, electrode->code[end], &value,
						 TO_MICROVOLT) < 0)
			return "has a scale that IIO cannot apply";
		microvolt = mems_divide((s64)value * mems->gain, 1000);
		if (mems_magnitude(microvolt) > MEMS_MAX_MICROVOLT)
			return "passes 1000 V once it is amplified";
		electrode->microvolt[end] = microvolt;
	}
	if (electrode->code[0] >= electrode->code[1] ||
	    electrode->microvolt[0] >= electrode->microvolt[1])
		return "does not rise with its code";
	return NULL;
}

int mems_get_channels(struct mems *mems, struct mems_mirror *mirror, struct fwnode_handle *node)
{
	static const char *const names[] = { "x-plus", "x-minus", "y-plus", "y-minus" };

	for (int i = 0; i < ARRAY_SIZE(names); i++) {
		struct mems_electrode *electrode = &mirror->electrodes[i / 2][i % 2];
		const char *why;

		electrode->channel = get_channel(mems, mirror, node, names[i], true);
		if (IS_ERR(electrode->channel))
			return PTR_ERR(electrode->channel);
		if (electrode->channel)
			why = measure_range(mems, electrode);
		else
			why = i % 2 ? NULL : "is not in io-channel-names";
		if (why)
			return mems_blame(mems, mirror, -EINVAL, "channel %s %s", names[i], why);
	}
	mirror->monitor = get_channel(mems, mirror, node, "power", false);
	return PTR_ERR_OR_ZERO(mirror->monitor);
}

struct use {
	const struct iio_channel *channel;
	const struct mems_mirror *mirror;
};

static int compare_uses(const void *left, const void *right)
{
	const struct iio_channel *one = ((const struct use *)left)->channel;
	const struct iio_channel *other = ((const struct use *)right)->channel;

	if (one->indio_dev != other->indio_dev)
		return one->indio_dev < other->indio_dev ? -1 : 1;
	return one->channel - other->channel;
}

/* A DAC channel that is named twice would move a lit mirror, or drive one past its limit. */
int mems_check_sharing(struct mems *mems)
{
	struct use *uses;
	size_t count = 0;
	int err = 0;

	uses = kvmalloc_array(mems_count(&mems->array), 2 * MEMS_AXES * sizeof(*uses), GFP_KERNEL);
	if (!uses)
		return -ENOMEM;
	mems_for_each_mirror(mirror, &mems->array) {
		for (int i = 0; i < 2 * MEMS_AXES; i++) {
			uses[count] = (struct use){ mirror->electrodes[i / 2][i % 2].channel,
						    mirror };
			count += !!uses[count].channel;
		}
	}
	sort(uses, count, sizeof(*uses), compare_uses, NULL);
	for (size_t i = 1; i < count && !err; i++)
		if (!compare_uses(&uses[i - 1], &uses[i]))
			err = mems_blame(mems, uses[i].mirror, -EINVAL,
					 "it shares a DAC channel with mirror %s",
					 uses[i - 1].mirror->name);
	kvfree(uses);
	return err;
}
