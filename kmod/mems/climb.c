// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finding the peak of many paths at once.
 *
 * Along each of a path's four axes the loss in dB is (e / w)^2, for an error e and a beam width w.
 * Two readings at d ahead and d behind therefore differ by 4 d e / w^2, whatever the peak power
 * and the other axes. At d = 2 w that is 8 dB for each width of error, so noise of 0.5 dB leaves
 * 0.09 w. A curvature that is 10% off leaves a tenth of the error after the first round; the
 * second round takes half of that away, and halves the variance of the noise.
 */
#include "array.h"

#define TURNS (2 * MEMS_AXES)
#define PROBE_WIDTHS 2
#define MAX_ROUNDS 6
/* A difference, in thousandths of a dB, that noise does not explain: 3/4 of a width. */
#define ROUGH 6000
/* Three places on each axis. */
#define SEARCH_POINTS 81

static struct mems_mirror *mirror_of(const struct mems_path *path, int turn)
{
	return path->ends[turn / MEMS_AXES];
}

/* A monitor that does not answer has seen nothing, which condemns no mirror. */
static s32 read_output(struct mems_array *array, struct mems_path *path)
{
	s32 power;

	if (!mems_io_power(array, path->ends[1], &power))
		return power;
	path->light = MEMS_UNSEEN;
	path->busy = false;
	return MEMS_DARK - 1;
}

/* Read each busy path at @distance to either side of its aim. mems_nudge() must follow. */
void mems_straddle(struct mems_array *array, int turn, s32 distance)
{
	int axis = turn % MEMS_AXES;

	for (int behind = 0; behind <= 1; behind++) {
		mems_for_each_path(path, array) {
			struct mems_mirror *mirror = mirror_of(path, turn);

			if (path->busy)
				mems_drive(array, mirror, axis,
					   (s64)mirror->aim[axis] +
						   (behind ? -distance : distance));
		}
		mems_io_settle(array);
		mems_for_each_path(path, array)
			if (path->busy)
				path->power[behind] = read_output(array, path);
	}
}

/* Shift the aim and go there. Whatever a monitor says, the beam stays in the cell of its peer. */
void mems_nudge(struct mems_array *array, struct mems_path *path, int turn, s64 by)
{
	struct mems_mirror *mirror = mirror_of(path, turn);
	int axis = turn % MEMS_AXES;
	s32 centre = mems_calibrated(array, mirror, axis);
	s32 leash = mirror->lines[axis].step / 8 * 3;

	mirror->aim[axis] = clamp_t(s64, mirror->aim[axis] + by, centre - leash, centre + leash);
	mems_drive(array, mirror, axis, mirror->aim[axis]);
}

static bool any_busy(const struct mems_array *array)
{
	mems_for_each_path(path, array)
		if (path->busy)
			return true;
	return false;
}

static void go_to_point(struct mems_array *array, struct mems_path *path, int point)
{
	static const int offsets[] = { 0, 1, -1 };

	for (int turn = 0; turn < TURNS; turn++, point /= 3) {
		struct mems_mirror *mirror = mirror_of(path, turn);
		int axis = turn % MEMS_AXES;
		s32 stride = min(5 * array->width, mirror->lines[axis].step / 4);

		mirror->aim[axis] = mems_calibrated(array, mirror, axis);
		mems_nudge(array, path, turn, offsets[point % 3] * stride);
	}
}

/* Look for light where the mirrors are, then all around their calibrated positions. */
static void search(struct mems_array *array)
{
	for (int point = 0; point < SEARCH_POINTS && any_busy(array); point++) {
		mems_for_each_path(path, array) {
			if (!path->busy)
				continue;
			if (read_output(array, path) >= MEMS_DARK) {
				path->light = MEMS_LIT;
				path->busy = false;
			} else {
				go_to_point(array, path,
					    path->busy ? (point + 1) % SEARCH_POINTS : 0);
			}
		}
		if (any_busy(array))
			mems_io_settle(array);
	}
}

static void climb(struct mems_array *array, int turn, bool first)
{
	mems_straddle(array, turn, PROBE_WIDTHS * array->width);
	mems_for_each_path(path, array) {
		s32 slope = path->busy ? path->power[0] - path->power[1] : 0;
		s64 error = mems_divide((s64)slope * array->width, 4 * PROBE_WIDTHS * 1000);

		/* Near the peak, the last round and this one are as good as each other. */
		if (first || abs(slope) >= ROUGH)
			path->rough = true;
		else
			error /= 2;
		mems_nudge(array, path, turn, error);
	}
}

/* Tune the paths, whose mirrors have settled. That takes 18 readings each from a fair start. */
void mems_tune(struct mems_array *array)
{
	mems_for_each_path(path, array) {
		struct mems_mirror *a = path->ends[0], *b = path->ends[1];
		s32 source = 0;
		bool has_source = a->monitor && !mems_io_power(array, a, &source);

		path->busy = b->monitor && !a->err && !b->err &&
			     (!has_source || source >= MEMS_LEAST_SOURCE);
		path->light = path->busy && has_source ? MEMS_NO_LIGHT : MEMS_UNSEEN;
	}
	search(array);

	mems_for_each_path(path, array)
		path->busy = path->light == MEMS_LIT;
	for (int round = 0; round < MAX_ROUNDS && any_busy(array); round++) {
		mems_for_each_path(path, array)
			path->rough = false;
		for (int turn = 0; turn < TURNS; turn++)
			climb(array, turn, !round);
		mems_for_each_path(path, array)
			path->busy &= path->rough;
	}
	if (array->n_paths)
		mems_io_settle(array);
}
