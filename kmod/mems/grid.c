// SPDX-License-Identifier: GPL-2.0-only
/*
 * Where a mirror points, and how it gets there. Its beam lands on the grid of mirrors that faces
 * it, and travels only in the lanes between them:
 *
 *	park
 *	    \
 *	     |  o   o   o
 *	     |
 *	     |  o   o   o	The crossing past a mirror is also where a blocked
 *	     |           \	beam waits, so the DACs tell whose it is.
 *	     +------------+
 *	        o   o   o
 */
#include "array.h"

#define LEGS 4

/* The columns or the rows that @mirror faces. */
static s32 n_cells(const struct mems_array *array, const struct mems_mirror *mirror, int axis)
{
	u32 count = array->n_mirrors[!mirror->side];

	return axis ? (count - 1) / array->columns + 1 : min(count, array->columns);
}

/* The column or the row of @mirror itself. */
s32 mems_cell(const struct mems_array *array, const struct mems_mirror *mirror, int axis)
{
	return axis ? (mirror->number - 1) / array->columns : (mirror->number - 1) % array->columns;
}

static s64 centre_of(const struct mems_line *line, s64 cell)
{
	return line->origin + cell * line->step;
}

static s64 lane_past(const struct mems_line *line, s64 cell)
{
	return centre_of(line, cell) + line->step / 2;
}

static s64 nearest_cell(const struct mems_line *line, s64 position)
{
	return mems_divide(position - line->origin, line->step);
}

static bool is_off_grid(const struct mems_array *array, const struct mems_mirror *mirror,
			const struct mems_line *lines, const s32 *position)
{
	for (int axis = 0; axis < MEMS_AXES; axis++) {
		s64 cell = nearest_cell(&lines[axis], position[axis]);

		if (cell < 0 || cell >= n_cells(array, mirror, axis))
			return true;
	}
	return false;
}

/* Calibrate @mirror as the switch was designed: @centre points at the middle of the grid. */
void mems_design(const struct mems_array *array, struct mems_mirror *mirror, const s32 *centre,
		 s32 pitch)
{
	for (int axis = 0; axis < MEMS_AXES; axis++) {
		s64 origin = centre[axis] - (s64)pitch * (n_cells(array, mirror, axis) - 1) / 2;

		mirror->lines[axis].origin = clamp_t(s64, origin, -MEMS_MAX_MICROVOLT,
						     MEMS_MAX_MICROVOLT);
		mirror->lines[axis].step = pitch;
	}
}

/* Why @lines cannot be the calibration of @mirror, or NULL. */
const char *mems_check_lines(const struct mems_array *array, const struct mems_mirror *mirror,
			     const struct mems_line *lines)
{
	for (int axis = 0; axis < MEMS_AXES; axis++) {
		const struct mems_line *line = &lines[axis];

		if (line->step < (s64)MEMS_MIN_PITCH * array->width)
			return "its pitch is under 16 beam widths";
		if (lane_past(line, -1) < -mirror->reach ||
		    lane_past(line, n_cells(array, mirror, axis) - 1) > mirror->reach)
			return "it cannot reach every port within its voltage limit";
		if (mems_magnitude(mirror->park[axis]) > mirror->reach)
			return "its park position is past its voltage limit";
	}
	if (!is_off_grid(array, mirror, lines, mirror->park))
		return "its park position is among the ports";
	return NULL;
}

/* The position that should point @mirror at its peer. */
s32 mems_calibrated(const struct mems_array *array, const struct mems_mirror *mirror, int axis)
{
	return centre_of(&mirror->lines[axis], mems_cell(array, mirror->peer, axis));
}

/* Have the next move take @mirror to where its peer and its shutter say. */
void mems_send(const struct mems_array *array, struct mems_mirror *mirror)
{
	for (int axis = 0; axis < MEMS_AXES; axis++) {
		if (!mirror->peer)
			mirror->aim[axis] = mirror->park[axis];
		else if (mirror->blocked)
			mirror->aim[axis] = lane_past(&mirror->lines[axis],
						      mems_cell(array, mirror->peer, axis));
		else
			mirror->aim[axis] = mems_calibrated(array, mirror, axis);
	}
	mirror->moving = true;
	mirror->err = 0;
}

static s64 lane_near(const struct mems_array *array, const struct mems_mirror *mirror, int axis,
		     s32 position)
{
	const struct mems_line *line = &mirror->lines[axis];
	/* The bias keeps a beam that is in a lane, give or take a code, in that lane. */
	s64 cell = nearest_cell(line, (s64)position - line->step / 16);

	return lane_past(line, clamp_t(s64, cell, -1, n_cells(array, mirror, axis) - 1));
}

/* Out to a crossing, along y, along x, and in. */
static void drive_leg(struct mems_array *array, struct mems_mirror *mirror, int leg)
{
	for (int axis = 0; axis < MEMS_AXES; axis++) {
		if (leg == 0)
			mems_drive(array, mirror, axis,
				   lane_near(array, mirror, axis, mirror->at[axis]));
		else if (leg == LEGS - 1)
			mems_drive(array, mirror, axis, mirror->aim[axis]);
		else if (axis == (leg == 1))
			mems_drive(array, mirror, axis,
				   lane_near(array, mirror, axis, mirror->aim[axis]));
	}
}

/*
 * With no known start there is no route, so these go straight. Light passes only between two
 * mirrors that point at each other. One side stands still while the other sweeps, so a sweep can
 * light nothing but the circuit that the mirror had.
 */
static void jump(struct mems_array *array, u32 side)
{
	bool moved = false;

	mems_for_each_mirror(mirror, array) {
		if (!mirror->moving || mirror->placed || mirror->side != side)
			continue;
		for (int axis = 0; axis < MEMS_AXES; axis++)
			mems_drive(array, mirror, axis, mirror->aim[axis]);
		mirror->placed = !mirror->err;
		mirror->moving = false;
		moved = true;
	}
	if (moved)
		mems_io_settle(array);
}

/* Move all the mirrors that were sent, at once. */
void mems_move(struct mems_array *array)
{
	bool any = false;

	jump(array, 0);
	jump(array, 1);
	mems_for_each_mirror(mirror, array) {
		mirror->moving &= !!memcmp(mirror->at, mirror->aim, sizeof(mirror->aim));
		any |= mirror->moving;
	}
	for (int leg = 0; leg < LEGS && any; leg++) {
		mems_for_each_mirror(mirror, array) {
			if (mirror->moving)
				drive_leg(array, mirror, leg);
			mirror->moving &= leg < LEGS - 1;
		}
		mems_io_settle(array);
	}
}

/* The mirror that @mirror points at, or waits beside with @blocked set; or NULL. */
static struct mems_mirror *target_of(const struct mems_array *array,
				     const struct mems_mirror *mirror, bool *blocked)
{
	s64 cell[MEMS_AXES];
	int in_lane = 0;

	if (!mirror->placed)
		return NULL;
	for (int axis = 0; axis < MEMS_AXES; axis++) {
		const struct mems_line *line = &mirror->lines[axis];

		cell[axis] = nearest_cell(line, (s64)mirror->at[axis] - line->step / 16);
		if (cell[axis] < 0 || cell[axis] >= n_cells(array, mirror, axis))
			return NULL;
		in_lane += lane_past(line, cell[axis]) - mirror->at[axis] < line->step / 16;
	}
	*blocked = in_lane;
	if (in_lane == 1)
		return NULL;
	return mems_mirror(array, !mirror->side, cell[1] * array->columns + cell[0] + 1);
}

/* Work out from the DACs, and without writing one, which circuits there are. */
void mems_adopt(struct mems_array *array)
{
	mems_for_each_mirror(mirror, array) {
		mirror->placed = mems_locate(array, mirror);
		memcpy(mirror->aim, mirror->at, sizeof(mirror->aim));
	}
	mems_for_each_mirror(mirror, array) {
		bool blocked = false, ignored;
		struct mems_mirror *target = target_of(array, mirror, &blocked);

		if (target && target_of(array, target, &ignored) == mirror) {
			mirror->peer = target;
			mirror->blocked = blocked;
			mirror->hold = MEMS_WATCHED;
		} else {
			mirror->unknown = !mirror->placed ||
					  !is_off_grid(array, mirror, mirror->lines, mirror->at);
		}
	}
}
