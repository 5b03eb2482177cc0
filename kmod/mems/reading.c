// SPDX-License-Identifier: GPL-2.0-only
/*
 * The readings of a batch. The core takes the first loss of a circuit for its baseline, and a
 * rise of 1 dB is a fault, so a reported loss is the mean of as many readings as the noise needs.
 */
#include "mems.h"

/* With the 18 of tuning, a new path takes 24 readings. */
#define READINGS_AFTER_OP 3
#define READINGS_IN_READ_BACK 8
#define MOST_READINGS 128
/* The fewest that show the noise. */
#define READINGS_OF_IDLE_PORT 2
#define NOISE_SAMPLES 256
/*
 * One reading of each end is enough at this noise. It puts 0.14 dB on a loss, and a false rise of
 * 1 dB between two losses is five standard deviations away.
 */
#define QUIET 110

static void note_noise(struct mems *mems, s32 power, s32 before)
{
	if (min(power, before) < OCS_DARK_POWER)
		return;
	/* In 256ths, or small steps would be rounded away. */
	mems->n_noise += mems->n_noise < NOISE_SAMPLES;
	mems->noise += mems_divide(256 * abs(power - before) - mems->noise, mems->n_noise);
}

static s32 noise_of(const struct mems *mems)
{
	return mems->noise / 256;
}

static int readings_needed(const struct mems *mems)
{
	s32 noise = min(noise_of(mems), QUIET * MOST_READINGS);

	return min(DIV_ROUND_UP(noise * noise, QUIET * QUIET), MOST_READINGS);
}

static s32 mean_power(struct mems *mems, const struct mems_mirror *mirror, int count)
{
	s32 sum = 0, before = OCS_UNKNOWN, power;

	for (int i = 0; i < count; i++) {
		if (!mirror->monitor || mems_io_power(&mems->array, mirror, &power))
			return OCS_UNKNOWN;
		note_noise(mems, power, before);
		before = power;
		sum += power;
	}
	return sum / count;
}

static struct ocs_reading *reading_of(struct ocs_batch *batch, const struct mems_mirror *mirror)
{
	return &batch->readings[mirror->side][mirror->number - 1];
}

/* The DACs are not read again: only this driver writes them, and it knows of each failure. */
void mems_describe_ports(const struct mems_array *array, struct ocs_batch *batch)
{
	mems_for_each_mirror(mirror, array) {
		struct ocs_reading *reading = reading_of(batch, mirror);

		reading->peer = mirror->peer ? mirror->peer->number : 0;
		reading->blocked = mirror->blocked;
		reading->failed = mirror->failed || mirror->err;
		reading->unknown = mirror->unknown;
		reading->has_position = mirror->placed;
		memcpy(reading->position, mirror->at, sizeof(reading->position));
	}
}

/* Fills in the two powers, and returns the loss. */
static s32 read_path(struct mems *mems, struct ocs_batch *batch, const struct mems_mirror *a,
		     int count)
{
	struct ocs_reading *in = reading_of(batch, a), *out = reading_of(batch, a->peer);

	in->power = mean_power(mems, a, count);
	out->power = mean_power(mems, a->peer, count);
	if (in->power < OCS_DARK_POWER || out->power < OCS_DARK_POWER)
		return OCS_UNKNOWN;
	return max(in->power - out->power, 0);
}

/* A rough loss is withheld until a read-back, unless the budget needs the answer now. */
void mems_read_new_path(struct mems *mems, struct ocs_batch *batch, const struct mems_mirror *a)
{
	s32 loss = read_path(mems, batch, a, READINGS_AFTER_OP);

	if (loss == OCS_UNKNOWN || readings_needed(mems) <= READINGS_AFTER_OP)
		reading_of(batch, a)->loss = loss;
	else if (mems->loss_budget && loss + 3 * noise_of(mems) > mems->loss_budget)
		reading_of(batch, a)->loss = read_path(mems, batch, a, readings_needed(mems));
	else
		mems->owes_loss = true;
}

void mems_read_all(struct mems *mems, struct ocs_batch *batch)
{
	mems->owes_loss = false;
	mems_for_each_mirror(mirror, &mems->array) {
		struct ocs_reading *reading = reading_of(batch, mirror);

		if (!mirror->peer)
			reading->power = mean_power(mems, mirror, READINGS_OF_IDLE_PORT);
		else if (mirror->side == OCS_SIDE_A)
			reading->loss =
				read_path(mems, batch, mirror,
					  max(readings_needed(mems), READINGS_IN_READ_BACK));
	}
}
