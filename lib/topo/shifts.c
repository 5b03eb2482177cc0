// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * Simulated annealing on the shifts. Any link lengths bound the throughput by
 * total length over total distance. With the right length for optical links,
 * which are the scarce ones, that bound is within a thousandth of the true
 * value, so the search lowers the total distance.
 *
 * A move takes one link out of every copy and finds two tables of distances:
 * without it, and by way of it. A shift only rotates the second, so laying one
 * over the other rates all shifts for about the price of three.
 */
#include <math.h>

#include "shifts.h"

#define COPPER 4
/* In units of the spread. */
#define HOT 0.32
#define COLD 0.06

/* Large graphs want the first, and small ones the later. */
static const uint8_t optical_lengths[] = { 12, 8, 6, 5 };

static uint8_t far(const struct ocs_shifts *shifts)
{
	return UINT8_MAX - shifts->optical;
}

static size_t row_size(const struct ocs_shifts *shifts)
{
	return (size_t)shifts->lift.n_chips * shifts->lift.n_copies * shifts->vectors->bytes;
}

/* A @shift of %OCS_NONE takes the link out. */
static void set_shift(struct ocs_lift *lift, const struct ocs_base_link *link, uint32_t shift)
{
	uint32_t plus = OCS_DIR_PLUS(link->axis), minus = OCS_DIR_MINUS(link->axis);
	bool out = shift == OCS_NONE;

	lift->to[link->plus][plus] = out ? link->plus : link->minus;
	lift->to[link->minus][minus] = out ? link->minus : link->plus;
	lift->shift[link->plus][plus] = out ? 0 : shift;
	lift->shift[link->minus][minus] = out ? 0 : lift->wrap[lift->n_copies - shift];
}

static uint64_t relax(struct ocs_shifts *shifts, uint32_t part)
{
	return shifts->vectors->relax(&shifts->lift, shifts->rows + part * row_size(shifts));
}

/* Fill the first table from nothing. Spare lanes are all zeros. */
static uint64_t measure(struct ocs_shifts *shifts)
{
	size_t bytes = shifts->vectors->bytes, size = row_size(shifts);
	uint64_t total = 0;

	for (uint32_t part = 0; part < shifts->n_parts; part++) {
		size_t first = part * bytes, lanes = MIN(bytes, shifts->lift.n_chips - first);
		uint8_t *row = shifts->rows + part * size;

		memset(row, far(shifts), size);
		for (size_t at = 0; lanes < bytes && at < size; at += bytes)
			memset(row + at + lanes, 0, bytes - lanes);
		for (size_t lane = 0; lane < lanes; lane++)
			row[(first + lane) * shifts->lift.n_copies * bytes + lane] = 0;
		total += relax(shifts, part);
	}
	return total;
}

static void add_plane(struct ocs_shifts *shifts, const struct ocs_pod *pod, uint32_t chip,
		      uint32_t axis)
{
	uint32_t size = ocs_chips_a_cube(pod), cubes = shifts->lift.n_chips / size;
	uint32_t across = chip - (pod->cube_size[axis] - 1) * ocs_stride(pod, axis);
	uint32_t partner[OCS_MAX_CUBE_CHIPS];

	ocs_sets_init(partner, cubes);
	ocs_shuffle(&shifts->random, partner, cubes);
	for (uint32_t cube = 0; cube < cubes; cube++) {
		struct ocs_base_link *link = &shifts->links[shifts->n_links++];

		*link = (struct ocs_base_link){ cube * size + chip, partner[cube] * size + across,
						axis };
		set_shift(&shifts->lift, link, ocs_random(&shifts->random, shifts->lift.n_copies));
	}
}

static void lay_base(struct ocs_shifts *shifts, const struct ocs_wiring *wiring)
{
	const struct ocs_pod *pod = &wiring->copper->pod;
	uint8_t cabled[OCS_MAX_CUBE_CHIPS] = {};
	struct ocs_lift *lift = &shifts->lift;
	uint32_t size = ocs_chips_a_cube(pod);

	for (uint32_t i = 0; i < lift->n_chips * OCS_DIRS; i++) {
		uint32_t chip = i / OCS_DIRS, dir = i % OCS_DIRS;
		uint32_t stride = ocs_stride(pod, OCS_DIR_AXIS(dir));

		if (ocs_is_link_end(pod->cube_size, chip % size, dir))
			stride = 0;
		lift->to[chip][dir] = OCS_DIR_IS_PLUS(dir) ? chip + stride : chip - stride;
		lift->length[chip][dir] = COPPER;
		shifts->n_copper += stride && OCS_DIR_IS_PLUS(dir);
	}
	for (uint32_t i = 0; i < wiring->n_plugs; i++)
		cabled[wiring->plugs[i].end.chip] |= 1U << wiring->plugs[i].end.dir;
	for (uint32_t i = 0; i < size * OCS_AXES; i++)
		if (cabled[i % size] & 1U << OCS_DIR_PLUS(i / size))
			add_plane(shifts, pod, i % size, i / size);
}

struct ocs_shifts *ocs_shifts_new(const struct ocs_wiring *wiring, uint32_t cubes, uint64_t seed)
{
	struct ocs_shifts *shifts = calloc(1, sizeof(*shifts));
	struct ocs_lift *lift;

	if (!shifts)
		return NULL;
	lift = &shifts->lift;
	lift->n_chips = cubes * ocs_chips_a_cube(&wiring->copper->pod);
	lift->n_copies = wiring->n_members / cubes;
	for (uint32_t i = 0; i < 2 * lift->n_copies + 2; i++)
		lift->wrap[i] = i % lift->n_copies;
	shifts->random = seed;
	shifts->vectors = ocs_vectors();
	shifts->n_parts = howmany(lift->n_chips, shifts->vectors->bytes);
	shifts->rows = ocs_vectors_new(shifts->vectors, (size_t)(shifts->n_parts + 1) *
								lift->n_chips * lift->n_copies);
	if (!shifts->rows) {
		free(shifts);
		return NULL;
	}
	lay_base(shifts, wiring);
	return shifts;
}

void ocs_shifts_free(struct ocs_shifts *shifts)
{
	if (shifts)
		free(shifts->rows);
	free(shifts);
}

/* Returns the bound. */
static double set_optical(struct ocs_shifts *shifts, uint32_t length)
{
	struct ocs_lift *lift = &shifts->lift;

	shifts->optical = length;
	for (uint32_t i = 0; i < shifts->n_links; i++) {
		const struct ocs_base_link *link = &shifts->links[i];

		lift->length[link->plus][OCS_DIR_PLUS(link->axis)] = length;
		lift->length[link->minus][OCS_DIR_MINUS(link->axis)] = length;
	}
	shifts->total = measure(shifts);
	return 2.0 * (lift->n_chips * lift->n_copies - 1) *
	       (shifts->n_copper * COPPER + shifts->n_links * length) / (double)shifts->total;
}

double ocs_shifts_weigh(struct ocs_shifts *shifts, uint32_t choices)
{
	double lowest = INFINITY;
	uint32_t best = 0;

	for (uint32_t i = 0; i < MIN(choices, ARRAY_SIZE(optical_lengths)); i++) {
		double bound = set_optical(shifts, optical_lengths[i]);

		if (bound < lowest) {
			lowest = bound;
			best = i;
		}
	}
	return set_optical(shifts, optical_lengths[best]);
}

/* Minus the logarithm, to 1%. That of libm differs between CPUs in its last bit. */
static double minus_log(double x)
{
	int exponent;
	double rest = 1 - frexp(x, &exponent);

	return rest * (1 + 0.7726 * rest) - M_LN2 * exponent;
}

static double exponential(struct ocs_shifts *shifts)
{
	return minus_log((ocs_random(&shifts->random, UINT32_MAX) + 0.5) / UINT32_MAX);
}

/* With @link out: the total distance for each shift, if paths crossed it once and one way. */
static void rate_shifts(struct ocs_shifts *shifts, const struct ocs_base_link *link, uint32_t first,
			uint32_t count, uint64_t *sums)
{
	size_t size = row_size(shifts), chip_size = size / shifts->lift.n_chips;
	uint8_t *other = shifts->rows + shifts->n_parts * size;
	uint8_t length = shifts->optical, limit = far(shifts);

	measure(shifts);
	for (uint32_t part = 0; part < shifts->n_parts; part++) {
		const uint8_t *row = shifts->rows + part * size;

		memset(other, limit, size);
		for (size_t i = 0; i < chip_size; i++)
			other[link->minus * chip_size + i] =
				MIN(row[link->plus * chip_size + i] + length, limit);
		relax(shifts, shifts->n_parts);
		shifts->vectors->overlay(&shifts->lift, row, other, first, count, sums);
	}
}

static double cool(struct ocs_shifts *shifts, const uint64_t *sums, uint32_t count, double age)
{
	double mean = 0, spread = 0;

	for (uint32_t i = 0; i < count; i++)
		mean += (double)sums[i] / count;
	for (uint32_t i = 0; i < count; i++)
		spread += fabs((double)sums[i] - mean) / count;
	shifts->spread += (2 * spread - shifts->spread) /
			  (double)MIN(shifts->moves, shifts->n_links);
	return shifts->spread * (HOT + (COLD - HOT) * age);
}

void ocs_shifts_move(struct ocs_shifts *shifts, double age)
{
	const struct ocs_base_link *link = &shifts->links[shifts->moves++ % shifts->n_links];
	struct ocs_lift *lift = &shifts->lift;
	uint32_t old = lift->shift[link->plus][OCS_DIR_PLUS(link->axis)], pick = 0;
	uint32_t count = MIN(lift->n_copies, OCS_MAX_TRIED);
	uint32_t stay = ocs_random(&shifts->random, count);
	uint32_t first = lift->wrap[old + lift->n_copies - stay];
	double temperature, lowest = INFINITY, surprise;
	uint64_t sums[OCS_MAX_TRIED] = {}, total = 0;

	set_shift(lift, link, OCS_NONE);
	rate_shifts(shifts, link, first, count, sums);
	temperature = cool(shifts, sums, count, age);
	/* Paths gain as much the other way. Gumbel noise makes the least a Boltzmann draw. */
	for (uint32_t i = 0; i < count; i++) {
		double cost = 2 * (double)sums[i] - temperature * minus_log(exponential(shifts));

		if (cost < lowest) {
			lowest = cost;
			pick = i;
		}
	}
	set_shift(lift, link, lift->wrap[first + pick]);
	if (pick == stay)
		return;
	for (uint32_t part = 0; part < shifts->n_parts; part++)
		total += relax(shifts, part);
	surprise = (double)total - (double)shifts->total -
		   2 * ((double)sums[pick] - (double)sums[stay]);
	if (total < shifts->total || surprise < temperature * exponential(shifts))
		shifts->total = total;
	else
		set_shift(lift, link, old);
}

void ocs_shifts_apply(const struct ocs_shifts *shifts, struct ocs_wiring *wiring)
{
	const struct ocs_lift *lift = &shifts->lift;

	ocs_wiring_clear(wiring);
	for (uint32_t i = 0; i < shifts->n_links * lift->n_copies; i++) {
		const struct ocs_base_link *link = &shifts->links[i / lift->n_copies];
		uint32_t plus = OCS_DIR_PLUS(link->axis), minus = OCS_DIR_MINUS(link->axis);
		uint32_t copy = i % lift->n_copies;
		uint32_t peer = lift->wrap[copy + lift->shift[link->plus][plus]];

		ocs_wiring_offer(wiring, wiring->plug_at[copy * lift->n_chips + link->plus][plus],
				 wiring->plug_at[peer * lift->n_chips + link->minus][minus]);
	}
}
