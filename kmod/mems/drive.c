// SPDX-License-Identifier: GPL-2.0-only
/* Between positions and DAC codes. Every write passes through mems_drive() and its limit. */
#include "array.h"

/* Covers the microvolt that IIO rounds away, once it is amplified. */
#define GUARD 1000

/* Map @value from the range @from to the range @to. */
static s64 rescale(s64 value, const s32 *from, const s32 *to)
{
	return to[0] +
	       mems_divide((value - from[0]) * ((s64)to[1] - to[0]), (s64)from[1] - from[0]);
}

/* How far @mirror can go with every electrode between 0 and @limit; not positive if nowhere. */
s32 mems_reach(const struct mems_mirror *mirror, s32 limit)
{
	s64 reach = MEMS_MAX_MICROVOLT;

	for (int i = 0; i < 2 * MEMS_AXES; i++) {
		const struct mems_electrode *electrode = &mirror->electrodes[i / 2][i % 2];
		const s32 *range = electrode->microvolt;
		s64 margin;

		if (!electrode->channel)
			continue;
		margin = rescale(electrode->code[0] + 1, electrode->code, range) - range[0] + GUARD;
		reach = min(reach, min(limit, range[1]) - margin - mirror->bias);
		reach = min(reach, mirror->bias - margin - max(range[0], 0));
	}
	return clamp_t(s64, reach, 0, MEMS_MAX_MICROVOLT);
}

/* After a failed write the mirror is left alone until it is sent somewhere anew. */
void mems_drive(struct mems_array *array, struct mems_mirror *mirror, int axis, s64 position)
{
	s32 to = clamp_t(s64, position, -mirror->reach, mirror->reach);

	if (mirror->placed && mirror->at[axis] == to)
		return;
	for (int minus = 0; minus <= 1 && !mirror->err; minus++) {
		const struct mems_electrode *electrode = &mirror->electrodes[axis][minus];

		if (electrode->channel)
			mirror->err = mems_io_write(array, electrode,
						    rescale(mirror->bias + (minus ? -to : to),
							    electrode->microvolt, electrode->code));
	}
	mirror->at[axis] = to;
	mirror->placed &= !mirror->err;
}

/* Read the position back. Returns false unless the DACs hold what mems_drive() could have left. */
bool mems_locate(struct mems_array *array, struct mems_mirror *mirror)
{
	for (int i = 0; i < 2 * MEMS_AXES; i++) {
		const struct mems_electrode *electrode = &mirror->electrodes[i / 2][i % 2];
		s64 swing;
		s32 code;

		if (!electrode->channel)
			continue;
		if (mems_io_read(array, electrode, &code) || code < electrode->code[0] ||
		    code > electrode->code[1])
			return false;
		swing = rescale(code, electrode->code, electrode->microvolt) - mirror->bias;
		if (mems_magnitude(swing) > mirror->reach + array->width)
			return false;
		/* A DAC driver that answers from a cache has zeros in it after its own reload. */
		if (i % 2 && mems_magnitude(swing + mirror->at[i / 2]) > array->width)
			return false;
		if (!(i % 2))
			mirror->at[i / 2] = swing;
	}
	return true;
}
