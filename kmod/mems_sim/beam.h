/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The optics of a simulated switch. It shares no code with the driver, and judges it from outside.
 *
 * An angle is given as the swing of the drive, in microvolts, that an ideal mirror needs for it.
 * Powers and losses are in thousandths of a dBm and of a dB.
 */
#ifndef _OCS_MEMS_BEAM_H
#define _OCS_MEMS_BEAM_H

#include "mems/portable.h"

/* x+, x-, y+ and y-; a mirror's monitor is the channel after them. */
#define BEAM_ELECTRODES 4
#define BEAM_DAC_BITS 16
#define BEAM_DAC_MAX ((1 << BEAM_DAC_BITS) - 1)
#define BEAM_FULL_SCALE 160000000
#define BEAM_BIAS 80000000
#define BEAM_PARK (-74000000)
/* The width of the grid, which sets the pitch. */
#define BEAM_SPAN 120000000
#define BEAM_PITCH_IN_WIDTHS 24
#define BEAM_FLOOR (-55000)

/**
 * struct beam_axis - how one axis differs from the design
 * @offset: its angle at no swing, which drift adds to
 * @gain: the error of its gain, in millionths
 * @curvature: its loss at an error of one beam width
 * @velocity: its drift in one step
 * @angle: where it points
 */
struct beam_axis {
	s32 offset;
	s32 gain;
	s32 curvature;
	s32 velocity;
	s32 angle;
};

/**
 * struct beam_mirror - a mirror, and what has been done to it
 * @codes: of its DACs
 * @axes: x and y
 * @limit: the most that an electrode may be given
 * @loss: its share of the least loss of a path
 * @dead: it no longer moves
 * @off: on an A port, its transceiver sends no light
 * @spot: the last mirror of the other side that its beam fell on, or 0
 * @met: since then, that mirror has pointed back
 * @fresh: its monitor has not been read since they met
 * @start: on a B port, the excess loss at the first reading after they met
 * @writes: to its DACs
 * @readings: of its monitor
 * @joins: how often a path came about between it and another mirror than before
 * @strays: mirrors that its beam fell on and left for another, with no path in between
 * @violations: how often a live electrode was over @limit
 */
struct beam_mirror {
	s32 codes[BEAM_ELECTRODES];
	struct beam_axis axes[2];
	s32 limit;
	s32 loss;
	bool dead;
	bool off;
	u32 spot;
	bool met;
	bool fresh;
	s32 start;
	u32 writes;
	u32 readings;
	u32 joins;
	u32 strays;
	u32 violations;
};

/**
 * struct beam - the optics
 * @ports: on each side
 * @noise: the standard deviation of a reading
 * @excess: the mean excess loss of a path that is aimed as designed
 * @random: the state of the generator, which starts as the seed
 * @mirrors: the A side, then the B side
 * @columns: the fewest that make the grid no taller than it is wide
 * @pitch: from one column or row to the next
 * @width: the error in angle that costs 1 dB by design
 * @powered: the high voltage is on; until then no beam reaches the other side
 * @lying: the monitors give random values
 *
 * The caller of beam_init() sets the first five.
 */
struct beam {
	u32 ports;
	s32 noise;
	s32 excess;
	u64 random;
	struct beam_mirror *mirrors;
	u32 columns;
	s32 pitch;
	s32 width;
	bool powered;
	bool lying;
};

/* The limits differ, as those of real mirrors do. */
static inline s32 beam_limit(u32 port)
{
	return 155000000 + port % 3 * 1000000;
}

u32 beam_columns(u32 ports);
void beam_init(struct beam *beam);
void beam_write(struct beam *beam, struct beam_mirror *mirror, int electrode, s32 code);
void beam_power(struct beam *beam, bool on);
s32 beam_read(struct beam *beam, struct beam_mirror *mirror);
void beam_drift(struct beam *beam);
u32 beam_peer(const struct beam *beam, const struct beam_mirror *mirror);
s32 beam_excess(const struct beam *beam, const struct beam_mirror *mirror);

#endif
