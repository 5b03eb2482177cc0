// SPDX-License-Identifier: GPL-2.0-only
/* Light passes between two mirrors that point at each other, with a loss quadratic in the error. */
#include "beam.h"

/* A beam lights a mirror up to the error that costs 40 dB, in tenths of a width. */
#define SPOT 63
/* The standard deviation of the drift of an axis in one step, in thousandths of a width. */
#define DRIFT 4

/* SplitMix64 */
static u64 next(struct beam *beam)
{
	u64 bits = beam->random += 0x9e3779b97f4a7c15ULL;

	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9ULL;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111ebULL;
	return bits ^ bits >> 31;
}

static s32 uniform(struct beam *beam, s32 low, s32 high)
{
	return low + (s32)((u32)next(beam) % (u32)(high - low + 1));
}

/* Twelve uniform numbers add up to one that is nearly normal, with a variance of 1. */
static s32 normal(struct beam *beam, s64 deviation)
{
	s64 sum = -6 * 0xffff;

	for (int i = 0; i < 3; i++) {
		u64 bits = next(beam);

		for (int shift = 0; shift < 64; shift += 16)
			sum += (u16)(bits >> shift);
	}
	return mems_divide(sum * deviation, 0x10000);
}

/* Rounded up. */
static u32 root(u32 square)
{
	u32 side = 0;

	while (side * side < square)
		side++;
	return side;
}

u32 beam_columns(u32 ports)
{
	return max(root(ports), 1U);
}

static u32 side_of(const struct beam *beam, const struct beam_mirror *mirror)
{
	return mirror - beam->mirrors >= beam->ports;
}

static u32 port_of(const struct beam *beam, const struct beam_mirror *mirror)
{
	return mirror - beam->mirrors - side_of(beam, mirror) * beam->ports + 1;
}

static struct beam_mirror *across(const struct beam *beam, const struct beam_mirror *mirror,
				  u32 port)
{
	return &beam->mirrors[!side_of(beam, mirror) * beam->ports + port - 1];
}

static s32 n_cells(const struct beam *beam, int axis)
{
	return axis ? (beam->ports - 1) / beam->columns + 1 : beam->columns;
}

static s32 cell_angle(const struct beam *beam, int axis, s32 cell)
{
	return (2 * cell + 1 - n_cells(beam, axis)) * beam->pitch / 2;
}

static s32 error_to(const struct beam *beam, const struct beam_mirror *mirror, int axis, u32 port)
{
	s32 cell = axis ? (port - 1) / beam->columns : (port - 1) % beam->columns;

	return mirror->axes[axis].angle - cell_angle(beam, axis, cell);
}

static s32 radius(const struct beam *beam)
{
	return beam->width / 10 * SPOT;
}

static bool is_on_spot(const struct beam *beam, const struct beam_mirror *mirror)
{
	return beam->powered && mirror->spot &&
	       abs(error_to(beam, mirror, 0, mirror->spot)) <= radius(beam) &&
	       abs(error_to(beam, mirror, 1, mirror->spot)) <= radius(beam);
}

/* The port that @mirror has a path to, or 0. */
u32 beam_peer(const struct beam *beam, const struct beam_mirror *mirror)
{
	const struct beam_mirror *other;

	if (!is_on_spot(beam, mirror))
		return 0;
	other = across(beam, mirror, mirror->spot);
	return other->spot == port_of(beam, mirror) && is_on_spot(beam, other) ? mirror->spot : 0;
}

static s32 own_excess(const struct beam *beam, const struct beam_mirror *mirror)
{
	s64 sum = 0;

	for (int axis = 0; axis < 2; axis++) {
		s64 error = mems_divide(1000LL * error_to(beam, mirror, axis, mirror->spot),
					beam->width);

		sum += error * error * mirror->axes[axis].curvature;
	}
	return mems_divide(sum, 1000000);
}

/* How far the loss of its path is above the least that it could be; 0 with no path. */
s32 beam_excess(const struct beam *beam, const struct beam_mirror *mirror)
{
	u32 peer = beam_peer(beam, mirror);

	return peer ? own_excess(beam, mirror) + own_excess(beam, across(beam, mirror, peer)) : 0;
}

static void meet(struct beam_mirror *mirror)
{
	mirror->joins += !mirror->met;
	mirror->fresh |= !mirror->met;
	mirror->met = true;
}

static void fall_on(struct beam *beam, struct beam_mirror *mirror, u32 port)
{
	struct beam_mirror *other = across(beam, mirror, port);

	if (mirror->spot != port) {
		mirror->strays += mirror->spot && !mirror->met;
		mirror->spot = port;
		mirror->met = false;
	}
	if (other->spot == port_of(beam, mirror) && is_on_spot(beam, other)) {
		meet(mirror);
		meet(other);
	}
}

/* The first column or row whose mirrors a beam at @angle or beyond can light. */
static s32 first_cell(const struct beam *beam, int axis, s32 angle)
{
	s32 distance = angle - radius(beam) - cell_angle(beam, axis, 0);

	return distance > 0 ? (distance - 1) / beam->pitch + 1 : 0;
}

/* Note each mirror that the beam has crossed on its way along @axis from the angle @from. */
static void sweep(struct beam *beam, struct beam_mirror *mirror, int axis, s32 from)
{
	s32 to = mirror->axes[axis].angle, level = mirror->axes[!axis].angle;
	s32 line = first_cell(beam, !axis, level), first = first_cell(beam, axis, min(from, to));
	s32 end = first;

	if (line >= n_cells(beam, !axis) || cell_angle(beam, !axis, line) > level + radius(beam))
		return;
	while (end < n_cells(beam, axis) &&
	       cell_angle(beam, axis, end) <= max(from, to) + radius(beam))
		end++;
	for (s32 i = first; i < end; i++) {
		s32 cell = to > from ? i : first + end - 1 - i;
		u32 port = 1 + (axis ? cell * beam->columns + line : line * beam->columns + cell);

		if (port <= beam->ports)
			fall_on(beam, mirror, port);
	}
}

static s32 microvolts(s32 code)
{
	return (s64)code * BEAM_FULL_SCALE >> BEAM_DAC_BITS;
}

static void turn(struct beam_mirror *mirror, int axis)
{
	struct beam_axis *state = &mirror->axes[axis];
	s64 swing =
		(microvolts(mirror->codes[2 * axis]) - microvolts(mirror->codes[2 * axis + 1])) / 2;

	if (!mirror->dead)
		state->angle = state->offset + swing + mems_divide(swing * state->gain, 1000000);
}

void beam_write(struct beam *beam, struct beam_mirror *mirror, int electrode, s32 code)
{
	int axis = electrode / 2;
	s32 from = mirror->axes[axis].angle;

	mirror->writes++;
	mirror->codes[electrode] = code;
	turn(mirror, axis);
	if (beam->powered) {
		mirror->violations += microvolts(code) > mirror->limit;
		sweep(beam, mirror, axis, from);
	}
}

void beam_power(struct beam *beam, bool on)
{
	bool rises = on && !beam->powered;

	beam->powered = on;
	for (u32 i = 0; rises && i < 2 * beam->ports; i++) {
		struct beam_mirror *mirror = &beam->mirrors[i];

		for (int electrode = 0; electrode < BEAM_ELECTRODES; electrode++)
			mirror->violations += microvolts(mirror->codes[electrode]) > mirror->limit;
		sweep(beam, mirror, 0, mirror->axes[0].angle);
	}
}

/* Every transceiver sends 0 dBm. */
s32 beam_read(struct beam *beam, struct beam_mirror *mirror)
{
	const struct beam_mirror *a = mirror;
	s32 power = 0;

	mirror->readings++;
	if (beam->lying)
		return uniform(beam, BEAM_FLOOR, 20000);
	if (side_of(beam, mirror)) {
		u32 peer = beam_peer(beam, mirror);
		s32 excess = beam_excess(beam, mirror);

		a = peer ? across(beam, mirror, peer) : NULL;
		if (a && mirror->fresh)
			mirror->start = excess;
		mirror->fresh = false;
		power = a ? -a->loss - mirror->loss - excess : 0;
	}
	return (a && !a->off ? max(power, BEAM_FLOOR) : BEAM_FLOOR) + normal(beam, beam->noise);
}

void beam_drift(struct beam *beam)
{
	for (u32 i = 0; i < 4 * beam->ports; i++) {
		struct beam_mirror *mirror = &beam->mirrors[i / 2];
		struct beam_axis *axis = &mirror->axes[i % 2];

		axis->offset = clamp_t(s32, axis->offset + axis->velocity, -BEAM_SPAN, BEAM_SPAN);
		turn(mirror, i % 2);
	}
}

static void init_axis(struct beam *beam, struct beam_axis *axis)
{
	/* Of each axis's quarter of the excess, offset gives two thirds and gain the rest. */
	s64 offset = mems_divide((s64)beam->width * root(beam->excess * 1000 / 6), 1000);
	s64 at_mean_angle = mems_divide((s64)beam->width * root(beam->excess * 1000 / 12), 1000);
	/* The root mean square of the angles is their span over the root of 12. */
	s64 gain = mems_divide(at_mean_angle * 3464102, BEAM_SPAN);

	axis->offset = normal(beam, offset);
	axis->gain = normal(beam, gain);
	axis->curvature = uniform(beam, 900, 1100);
	axis->velocity = normal(beam, beam->width / 1000 * DRIFT);
}

/* The DACs start at full scale, so the high voltage must not come on before they are set. */
void beam_init(struct beam *beam)
{
	beam->columns = beam_columns(beam->ports);
	beam->pitch = BEAM_SPAN / beam->columns;
	beam->width = beam->pitch / BEAM_PITCH_IN_WIDTHS;
	for (u32 i = 0; i < 2 * beam->ports; i++) {
		struct beam_mirror *mirror = &beam->mirrors[i];

		*mirror = (struct beam_mirror){
			.codes = { BEAM_DAC_MAX, BEAM_DAC_MAX, BEAM_DAC_MAX, BEAM_DAC_MAX },
			.limit = beam_limit(port_of(beam, mirror)),
			.loss = uniform(beam, 400, 1000),
		};
		for (int axis = 0; axis < 2; axis++) {
			init_axis(beam, &mirror->axes[axis]);
			turn(mirror, axis);
		}
	}
}
