// SPDX-License-Identifier: GPL-2.0-only
/*
 * Following drift. These paths carry traffic, so the probe is half a beam width, which costs
 * 0.25 dB while it lasts. That tells little, so each step corrects a sixteenth of what it sees.
 */
#include "array.h"

#define DAMPING 16
/* A larger difference between two readings is no slope, in thousandths of a dB. */
#define MAX_SLOPE 3000
#define LEVEL_READINGS 64
/* Five times what 0.5 dB of noise does to the level. */
#define LEVEL_CHANGE 400

/* Take on a path that has just been tuned. */
void mems_hold(const struct mems_path *path)
{
	struct mems_mirror *a = path->ends[0];

	if (path->light == MEMS_LIT)
		a->hold = MEMS_TRACKED;
	else
		a->hold = path->light == MEMS_NO_LIGHT ? MEMS_LOST : MEMS_WAITING;
	a->n_levels = 0;
}

/* Returns true if the mean power of the path has changed. */
static bool note_level(struct mems_mirror *a, s32 power)
{
	bool was_ready = a->n_levels == LEVEL_READINGS;

	a->n_levels += !was_ready;
	a->level += mems_divide(power - a->level, a->n_levels);
	if (was_ready && abs(a->level - a->baseline) < LEVEL_CHANGE)
		return false;
	a->baseline = a->level;
	return was_ready;
}

static bool is_open(const struct mems_mirror *a)
{
	const struct mems_mirror *b = a->peer;

	return !a->side && b && b->monitor && a->placed && b->placed && !a->blocked &&
	       !b->blocked && !a->unknown && !b->unknown;
}

static bool dither(struct mems_array *array)
{
	int turn = array->turn++ % (2 * MEMS_AXES);
	bool changed = false;

	array->n_paths = 0;
	mems_for_each_mirror(a, array)
		if (is_open(a) && a->hold == MEMS_TRACKED)
			mems_add_path(array, a);
	if (!array->n_paths)
		return false;
	mems_for_each_path(path, array)
		path->busy = true;

	mems_straddle(array, turn, array->width / 2);
	mems_for_each_path(path, array) {
		s32 ahead = path->power[0], behind = path->power[1], slope = 0;

		if (!path->busy || min(ahead, behind) < MEMS_DARK) {
			path->ends[0]->hold = MEMS_WAITING;
			changed = true;
		} else {
			slope = clamp_t(s32, ahead - behind, -MAX_SLOPE, MAX_SLOPE);
			changed |= note_level(path->ends[0], (ahead + behind) / 2);
		}
		mems_nudge(array, path, turn,
			   mems_divide((s64)slope * array->width, 2000 * DAMPING));
		changed |= path->ends[0]->err || path->ends[1]->err;
	}
	mems_io_settle(array);
	return changed;
}

/* Read a path that is not being dithered. Returns true if it is time to tune it. */
static bool watch(struct mems_array *array, struct mems_mirror *a, bool *changed)
{
	s32 power, source;

	if (mems_io_power(array, a->peer, &power))
		return false;
	if (a->hold == MEMS_WATCHED) {
		if (note_level(a, max(power, MEMS_DARK))) {
			a->hold = MEMS_TRACKED;
			*changed = true;
		}
		return false;
	}
	if (!a->monitor)
		return power >= MEMS_DARK;
	if (mems_io_power(array, a, &source))
		return false;
	if (source < MEMS_LEAST_SOURCE) {
		a->hold = MEMS_WAITING;
		return false;
	}
	return a->hold == MEMS_WAITING || power >= MEMS_DARK;
}

/* After a failed write a mirror is close to its aim, so it can go straight back. */
static bool recover(struct mems_array *array)
{
	bool recovered = false;

	mems_for_each_mirror(mirror, array) {
		if (!mirror->err || !mirror->peer ||
		    (mirror->side ? mirror->peer : mirror)->hold != MEMS_TRACKED)
			continue;
		mirror->err = 0;
		mirror->moving = true;
		mems_move(array);
		recovered |= !mirror->err;
	}
	return recovered;
}

/* One step: one axis of every path. Returns true if the light of some path has changed. */
bool mems_track(struct mems_array *array)
{
	bool changed = recover(array);

	changed |= dither(array);
	array->n_paths = 0;
	mems_for_each_mirror(a, array)
		if (is_open(a) && a->hold != MEMS_TRACKED && watch(array, a, &changed))
			mems_add_path(array, a);
	mems_tune(array);
	mems_for_each_path(path, array)
		mems_hold(path);
	return changed || array->n_paths;
}
