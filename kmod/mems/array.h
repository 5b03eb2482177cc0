/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Two facing arrays of mirrors, and the arithmetic that steers them. Nothing here knows of IIO or
 * of the core; it reaches the hardware through the mems_io_ functions alone.
 *
 * A position is how far the drive of an axis is from the bias, in microvolts. A power is in
 * thousandths of a dBm.
 */
#ifndef _OCS_MEMS_ARRAY_H
#define _OCS_MEMS_ARRAY_H

#include "portable.h"

#define MEMS_AXES 2
#define MEMS_NAME_SIZE 64
/* No voltage is larger, so that the sum of two fits an s32. */
#define MEMS_MAX_MICROVOLT 1000000000
/* The least pitch, in beam widths, at which a beam between two mirrors lights neither. */
#define MEMS_MIN_PITCH 16
/* The measurements that a mirror's calibration is fitted to. */
#define MEMS_SAMPLES 8
/* Below this there is no light. */
#define MEMS_DARK (-40000)
/* A weaker source leaves too little room above the dark to climb in. */
#define MEMS_LEAST_SOURCE (-25000)

struct iio_channel;

/**
 * struct mems_electrode - a DAC channel and its amplifier
 * @channel: NULL for the minus electrode of a single-ended axis
 * @code: the lowest and the highest code of the DAC
 * @microvolt: the voltage on the electrode at each
 */
struct mems_electrode {
	struct iio_channel *channel;
	s32 code[2];
	s32 microvolt[2];
};

/**
 * struct mems_line - the calibration of one axis
 * @origin: the position that points at column or row 0 of the other side
 * @step: from one column or row to the next
 */
struct mems_line {
	s32 origin;
	s32 step;
};

/**
 * struct mems_sample - where the light of one path peaked
 * @cell: the column and the row of the other mirror
 * @position: of this one
 */
struct mems_sample {
	s32 cell[MEMS_AXES];
	s32 position[MEMS_AXES];
};

/**
 * enum mems_hold - what the tracker does for a path
 * @MEMS_WAITING: tune it once it has light
 * @MEMS_LOST: the same, but its source alone is no reason to try again
 * @MEMS_WATCHED: it was adopted; only read it, until its power changes
 * @MEMS_TRACKED: dither it
 */
enum mems_hold {
	MEMS_WAITING,
	MEMS_LOST,
	MEMS_WATCHED,
	MEMS_TRACKED,
};

/**
 * struct mems_mirror - one port
 * @electrodes: by axis; plus, then minus
 * @monitor: the light sent into an A port or coming out of a B port, or NULL
 * @peer: the other mirror of its circuit
 * @side: 0 for A, 1 for B
 * @number: counts from 1
 * @name: such as 13A, for messages
 * @bias: the voltage of every electrode at position 0
 * @reach: no position beyond plus or minus this is ever driven
 * @park: its position when it has no circuit
 * @lines: its calibration
 * @at: the position last driven, if @placed
 * @aim: where it should rest
 * @placed: @at is known
 * @moving: the next mems_move() takes it to @aim
 * @err: why a write to it failed
 * @unknown: it may have a circuit that the driver did not make and cannot see
 * @blocked: its beam is held off its peer
 * @failed: it did not tune when last tried
 * @misses: measurements in a row that found no light
 * @hold: on an A mirror
 * @n_levels: on an A mirror, how many readings are in @level
 * @level: on an A mirror, the running mean of the output power
 * @baseline: on an A mirror, @level when it last counted as changed
 * @n_samples: ever taken; @samples has the newest
 * @samples: for its calibration
 */
struct mems_mirror {
	struct mems_electrode electrodes[MEMS_AXES][2];
	struct iio_channel *monitor;
	struct mems_mirror *peer;
	u32 side;
	u32 number;
	char name[16];
	s32 bias;
	s32 reach;
	s32 park[MEMS_AXES];
	struct mems_line lines[MEMS_AXES];
	s32 at[MEMS_AXES];
	s32 aim[MEMS_AXES];
	bool placed;
	bool moving;
	int err;
	bool unknown;
	bool blocked;
	bool failed;
	u32 misses;
	enum mems_hold hold;
	u32 n_levels;
	s32 level;
	s32 baseline;
	u32 n_samples;
	struct mems_sample samples[MEMS_SAMPLES];
};

/**
 * enum mems_light - what tuning found
 * @MEMS_UNSEEN: nothing, for want of a source or a monitor; the path is open loop
 * @MEMS_LIT: the peak
 * @MEMS_NO_LIGHT: light goes in, and none comes out
 */
enum mems_light {
	MEMS_UNSEEN,
	MEMS_LIT,
	MEMS_NO_LIGHT,
};

/**
 * struct mems_path - two mirrors that are being tuned, together with others
 * @ends: the A mirror and the B mirror
 * @light: the result
 * @busy: it takes part in the next step
 * @rough: its last round moved it far
 * @power: the readings of the last probe, ahead and behind
 */
struct mems_path {
	struct mems_mirror *ends[2];
	enum mems_light light;
	bool busy;
	bool rough;
	s32 power[2];
};

/**
 * struct mems_array - the mirrors of one switch
 * @name: of the switch
 * @n_mirrors: on each side
 * @mirrors: the A side, then the B side
 * @columns: of either side; ports fill it row by row
 * @width: the error in position that costs 1 dB
 * @n_paths: the length of @paths
 * @paths: those being worked on; has room for every A mirror
 * @turn: counts the steps of the tracker
 */
struct mems_array {
	char name[MEMS_NAME_SIZE];
	u32 n_mirrors[2];
	struct mems_mirror *mirrors;
	u32 columns;
	s32 width;
	u32 n_paths;
	struct mems_path *paths;
	u32 turn;
};

static inline u32 mems_count(const struct mems_array *array)
{
	return array->n_mirrors[0] + array->n_mirrors[1];
}

#define mems_for_each_mirror(it, array) \
	for (struct mems_mirror * (it) = (array)->mirrors; \
	     (it) < (array)->mirrors + mems_count(array); (it)++)

#define mems_for_each_path(it, array) \
	for (struct mems_path * (it) = (array)->paths; (it) < (array)->paths + (array)->n_paths; \
	     (it)++)

/* NULL if there is no such port, as for number 0. */
static inline struct mems_mirror *mems_mirror(const struct mems_array *array, u32 side, u32 number)
{
	if (!number || number > array->n_mirrors[side])
		return NULL;
	return &array->mirrors[(side ? array->n_mirrors[0] : 0) + number - 1];
}

static inline void mems_add_path(struct mems_array *array, struct mems_mirror *a)
{
	array->paths[array->n_paths++] = (struct mems_path){ .ends = { a, a->peer } };
}

/* The hardware: channel.c in the driver, and the beam model in a native test. */
int mems_io_write(struct mems_array *array, const struct mems_electrode *electrode, s32 code);
int mems_io_read(struct mems_array *array, const struct mems_electrode *electrode, s32 *code);
int mems_io_power(struct mems_array *array, const struct mems_mirror *mirror, s32 *power);
void mems_io_settle(struct mems_array *array);

/* drive.c */
s32 mems_reach(const struct mems_mirror *mirror, s32 limit);
void mems_drive(struct mems_array *array, struct mems_mirror *mirror, int axis, s64 position);
bool mems_locate(struct mems_array *array, struct mems_mirror *mirror);

/* grid.c */
s32 mems_cell(const struct mems_array *array, const struct mems_mirror *mirror, int axis);
void mems_design(const struct mems_array *array, struct mems_mirror *mirror, const s32 *centre,
		 s32 pitch);
const char *mems_check_lines(const struct mems_array *array, const struct mems_mirror *mirror,
			     const struct mems_line *lines);
s32 mems_calibrated(const struct mems_array *array, const struct mems_mirror *mirror, int axis);
void mems_send(const struct mems_array *array, struct mems_mirror *mirror);
void mems_move(struct mems_array *array);
void mems_adopt(struct mems_array *array);

/* climb.c */
void mems_straddle(struct mems_array *array, int turn, s32 distance);
void mems_nudge(struct mems_array *array, struct mems_path *path, int turn, s64 by);
void mems_tune(struct mems_array *array);

/* track.c */
void mems_hold(const struct mems_path *path);
bool mems_track(struct mems_array *array);

/* calibration.c */
size_t mems_file_size(const struct mems_array *array);
void mems_file_write(const struct mems_array *array, u8 *data);
const char *mems_file_read(struct mems_array *array, const u8 *data, size_t size,
			   const struct mems_mirror **culprit);
void mems_learn(const struct mems_array *array, struct mems_mirror *mirror);

#endif
