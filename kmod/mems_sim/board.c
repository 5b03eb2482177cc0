// SPDX-License-Identifier: GPL-2.0-only
/* What a driver sees of the board: IIO channels with codes and a scale, and one GPIO. */
#include <linux/gpio/consumer.h>
#include <linux/gpio/machine.h>
#include <linux/iio/iio.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/property.h>

#include "board.h"

static bool is_settling(const struct board *board, u32 index)
{
	return ktime_us_delta(ktime_get(), board->ports[index].written) < BOARD_SETTLE_US;
}

static int read_monitor(struct board *board, u32 index)
{
	struct beam *beam = &board->beam;
	s64 microvolt;

	if (index >= beam->ports) {
		u32 peer = beam_peer(beam, &beam->mirrors[index]);

		board->hasty += peer && (is_settling(board, index) || is_settling(board, peer - 1));
		if (board->drift_left && ++board->drift_count >= board->drift_every) {
			board->drift_count = 0;
			board->drift_left--;
			beam_drift(beam);
		}
	}
	microvolt = BOARD_MONITOR_ZERO +
		    (s64)beam_read(beam, &beam->mirrors[index]) * (BOARD_MONITOR_SLOPE / 1000);
	return clamp_t(s64, mems_divide(microvolt * (BEAM_DAC_MAX + 1), BOARD_REFERENCE_MV * 1000),
		       0, BEAM_DAC_MAX);
}

static int board_read_raw(struct iio_dev *iio, const struct iio_chan_spec *channel, int *value,
			  int *value2, long mask)
{
	u32 index = channel->channel / BOARD_CHANNELS;
	struct board *board = iio_priv(iio);
	int ret = IIO_VAL_INT;

	if (mask == IIO_CHAN_INFO_SCALE) {
		*value = BOARD_REFERENCE_MV;
		*value2 = BEAM_DAC_BITS;
		return IIO_VAL_FRACTIONAL_LOG2;
	}
	mutex_lock(&board->lock);
	if (!channel->output)
		*value = read_monitor(board, index);
	else if (!board->write_only)
		*value = board->beam.mirrors[index].codes[channel->channel % BOARD_CHANNELS];
	else
		ret = -EINVAL;
	mutex_unlock(&board->lock);
	return ret;
}

static int board_write_raw(struct iio_dev *iio, const struct iio_chan_spec *channel, int value,
			   int value2, long mask)
{
	u32 index = channel->channel / BOARD_CHANNELS;
	struct board *board = iio_priv(iio);
	int err = -EIO;

	if (mask != IIO_CHAN_INFO_RAW || !channel->output || value < 0 || value > BEAM_DAC_MAX)
		return -EINVAL;
	mutex_lock(&board->lock);
	if (!board->ports[index].deaf) {
		beam_write(&board->beam, &board->beam.mirrors[index],
			   channel->channel % BOARD_CHANNELS, value);
		board->ports[index].written = ktime_get();
		err = 0;
	}
	mutex_unlock(&board->lock);
	return err;
}

static const struct iio_info board_info = {
	.read_raw = board_read_raw,
	.write_raw = board_write_raw,
};

static int line_output(struct gpio_chip *chip, unsigned int offset, int level)
{
	struct board *board = gpiochip_get_data(chip);

	mutex_lock(&board->lock);
	beam_power(&board->beam, level);
	mutex_unlock(&board->lock);
	return 0;
}

static void line_set(struct gpio_chip *chip, unsigned int offset, int level)
{
	line_output(chip, offset, level);
}

static int line_get(struct gpio_chip *chip, unsigned int offset)
{
	struct board *board = gpiochip_get_data(chip);

	return READ_ONCE(board->beam.powered);
}

static int line_request(struct gpio_chip *chip, unsigned int offset)
{
	struct board *board = gpiochip_get_data(chip);

	board->requested = true;
	return 0;
}

/* As on many controllers, a line that is freed floats, and is pulled down. */
static void line_free(struct gpio_chip *chip, unsigned int offset)
{
	struct board *board = gpiochip_get_data(chip);

	board->requested = false;
	line_output(chip, offset, 0);
}

/* Taking the board away is a power cut. It ends the request that the switch's driver left. */
static void free_line(void *data)
{
	struct board *board = data;

	if (board->requested)
		gpiod_put(board->line);
}

static int add_line(struct device *dev, struct board *board)
{
	int err;

	board->gpio = (struct gpio_chip){
		.label = dev_name(dev),
		.fwnode = dev_fwnode(dev),
		.base = -1,
		.ngpio = 1,
		.can_sleep = true,
		.request = line_request,
		.free = line_free,
		.direction_output = line_output,
		.set = line_set,
		.get = line_get,
	};
	/* With no parent and no owner, a request does not pin this module. */
	err = devm_gpiochip_add_data(dev, &board->gpio, board);
	if (err)
		return err;
	board->line = gpiochip_request_own_desc(&board->gpio, 0, "enable",
						GPIO_LOOKUP_FLAGS_DEFAULT, GPIOD_ASIS);
	if (IS_ERR(board->line))
		return PTR_ERR(board->line);
	gpiochip_free_own_desc(board->line);
	return devm_add_action_or_reset(dev, free_line, board);
}

static int add_channels(struct device *dev, struct iio_dev *iio, u32 n_mirrors)
{
	struct iio_chan_spec *channels;

	iio->num_channels = BOARD_CHANNELS * n_mirrors;
	channels = devm_kcalloc(dev, iio->num_channels, sizeof(*channels), GFP_KERNEL);
	if (!channels)
		return -ENOMEM;
	for (int i = 0; i < iio->num_channels; i++)
		channels[i] = (struct iio_chan_spec){
			.type = IIO_VOLTAGE,
			.indexed = 1,
			.channel = i,
			.output = i % BOARD_CHANNELS < BEAM_ELECTRODES,
			.info_mask_separate = BIT(IIO_CHAN_INFO_RAW),
			.info_mask_shared_by_type = BIT(IIO_CHAN_INFO_SCALE),
			.scan_type = { .sign = 'u', .realbits = BEAM_DAC_BITS },
		};
	iio->name = KBUILD_MODNAME;
	iio->info = &board_info;
	iio->modes = INDIO_DIRECT_MODE;
	iio->channels = channels;
	return devm_iio_device_register(dev, iio);
}

static int board_probe(struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	struct iio_dev *iio;
	struct board *board;
	u32 ports;
	int err;

	if (device_property_read_u32(dev, "ocs,ports", &ports) || !ports || ports > BOARD_MAX_PORTS)
		return dev_err_probe(dev, -EINVAL, "ocs,ports is not from 1 to %d\n",
				     BOARD_MAX_PORTS);
	iio = devm_iio_device_alloc(dev, sizeof(*board));
	if (!iio)
		return -ENOMEM;
	board = iio_priv(iio);
	mutex_init(&board->lock);
	board->ports = devm_kcalloc(dev, 2 * ports, sizeof(*board->ports), GFP_KERNEL);
	board->beam.mirrors = devm_kcalloc(dev, 2 * ports, sizeof(*board->beam.mirrors),
					   GFP_KERNEL);
	if (!board->ports || !board->beam.mirrors)
		return -ENOMEM;
	board->beam.ports = ports;
	board_configure(&board->beam);
	beam_init(&board->beam);

	err = add_line(dev, board);
	err = err ?: add_channels(dev, iio, 2 * ports);
	return err ?: board_add_files(dev, board);
}

static const struct of_device_id board_of_match[] = { { .compatible = "ocs,mems-simulator" }, {} };
MODULE_DEVICE_TABLE(of, board_of_match);

struct platform_driver board_driver = {
	.driver = { .name = KBUILD_MODNAME, .of_match_table = board_of_match },
	.probe = board_probe,
};
