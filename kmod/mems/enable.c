// SPDX-License-Identifier: GPL-2.0-only
/* The line that switches the high voltage on. The driver raises it once, and never lowers it. */
#include <linux/gpio/consumer.h>

#include "mems.h"

/*
 * Many controllers turn a line that is freed into an input, which would drop every circuit. So a
 * raised line stays requested, and the next binding takes it over as a second user.
 */
static void put_unless_live(void *data)
{
	struct mems *mems = data;

	if (!mems->live)
		gpiod_put(mems->enable);
}

int mems_get_enable(struct mems *mems)
{
	int level;

	mems->live = true;
	mems->enable = gpiod_get_optional(mems->dev, "enable",
					  GPIOD_ASIS | GPIOD_FLAGS_BIT_NONEXCLUSIVE);
	if (IS_ERR(mems->enable))
		return dev_err_probe(mems->dev, PTR_ERR(mems->enable), "cannot get enable-gpios\n");
	if (!mems->enable)
		return 0;
	level = gpiod_get_value_cansleep(mems->enable);
	if (level < 0)
		return dev_err_probe(mems->dev, level, "cannot read the enable line\n");
	mems->live = level;
	return devm_add_action_or_reset(mems->dev, put_unless_live, mems);
}

/* Until they are written the DACs may hold anything, so every mirror is parked first. */
int mems_power_up(struct mems *mems)
{
	int err;

	if (mems->live)
		return 0;
	mems_for_each_mirror(mirror, &mems->array)
		mems_send(&mems->array, mirror);
	mems_move(&mems->array);
	mems_for_each_mirror(mirror, &mems->array) {
		if (mirror->err) {
			dev_err_ratelimited(mems->dev,
					    "mirror %s cannot be parked, so the high voltage stays off\n",
					    mirror->name);
			return mirror->err;
		}
	}
	err = gpiod_direction_output(mems->enable, 1);
	if (err) {
		dev_err_ratelimited(mems->dev, "cannot raise the enable line: %pe\n", ERR_PTR(err));
		return err;
	}
	mems->live = true;
	mems_io_settle(&mems->array);
	return 0;
}
