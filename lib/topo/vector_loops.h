/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The body of struct ocs_vectors. The file that includes this has defined
 * TARGET, the types ints and bytes, and the few operations that C lacks.
 */
#define LANES (sizeof(ints) / sizeof(int32_t))
#define SLOTS ((1 << OCS_SLOT_BITS) - 1)

static const ints zeros;

static __always_inline TARGET ints gather(const ints *from, const uint32_t *neighbours,
					  uint32_t width, uint32_t chip)
{
	ints bits = from[chip];

	neighbours += (size_t)chip * width;
#pragma GCC unroll 6
	for (uint32_t i = 0; i < width; i++)
		bits |= from[neighbours[i]];
	return bits;
}

/* Add two vectors of bits to @ones, and return the carries. */
static __always_inline TARGET ints add_bits(ints *ones, ints one, ints other)
{
	ints odd = *ones ^ one, carries = (*ones & one) | (odd & other);

	*ones = odd ^ other;
	return carries;
}

static __always_inline TARGET uint64_t count_bits(ints bits)
{
	uint64_t words[LANES / 2], count = 0;

	memcpy(words, &bits, sizeof(words));
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		count += ocs_popcount(words[i]);
	return count;
}

/* Carry-save adders leave one vector in sixteen to be counted word by word. */
static __always_inline TARGET uint64_t spread_by(ints *to, const ints *from,
						 const uint32_t *neighbours, uint32_t width,
						 uint32_t n_chips)
{
	ints ones = {}, twos = {}, fours = {}, eights = {};
	uint64_t count = 0;
	uint32_t chip = 0;

	while (chip + 16 <= n_chips) {
		ints carries[4];

#pragma GCC unroll 4
		for (int i = 0; i < 4; i++) {
			ints bits[4];

#pragma GCC unroll 4
			for (int j = 0; j < 4; j++, chip++) {
				bits[j] = gather(from, neighbours, width, chip);
				to[chip] = bits[j];
			}
			bits[0] = add_bits(&ones, bits[0], bits[1]);
			carries[i] = add_bits(&twos, bits[0], add_bits(&ones, bits[2], bits[3]));
		}
		carries[0] = add_bits(&fours, carries[0], carries[1]);
		carries[2] = add_bits(&fours, carries[2], carries[3]);
		count += 16 * count_bits(add_bits(&eights, carries[0], carries[2]));
	}
	for (; chip < n_chips; chip++) {
		to[chip] = gather(from, neighbours, width, chip);
		count += count_bits(to[chip]);
	}
	return count + count_bits(ones) + 2 * count_bits(twos) + 4 * count_bits(fours) +
	       8 * count_bits(eights);
}

static TARGET uint64_t spread(void *to, const void *from, const uint32_t *neighbours,
			      uint32_t width, uint32_t n_chips)
{
	if (width == OCS_DIRS)
		return spread_by(to, from, neighbours, OCS_DIRS, n_chips);
	return spread_by(to, from, neighbours, width, n_chips);
}

/* A lane holds a distance, and below it the slot of the first arc of the way. */
static __always_inline TARGET ints shorten(const ints *row, ints own, const struct ocs_step *steps,
					   uint32_t count)
{
#pragma GCC unroll 6
	for (uint32_t i = 0; i < count; i++)
		own = min_ints(own, (row[steps[i].to] & ~SLOTS) + steps[i].key);
	return own;
}

/* Now a lane holds, above that slot, the chips whose way passes here. This is what comes in. */
static __always_inline TARGET ints inflow(const ints *row, const struct ocs_step *step)
{
	ints chips = row[step->to] - step->back;

	return chips & ((chips & SLOTS) == 0);
}

/* A destination holds 0 throughout, so nothing flows on from it. */
static __always_inline TARGET ints collect(const ints *row, ints own, const struct ocs_step *steps,
					   uint32_t count)
{
	ints chips = (own & SLOTS) + (1 << OCS_SLOT_BITS);

#pragma GCC unroll 6
	for (uint32_t i = 0; i < count; i++)
		chips += inflow(row, &steps[i]);
	return chips & (own != 0);
}

/* Sweep to and fro until nothing changes. */
static __always_inline TARGET void settle(const struct ocs_sweep_graph *network, ints *row,
					  bool collecting)
{
	const uint32_t *order = network->order, *first = network->first, n = network->n_chips;
	const struct ocs_step *all = network->steps;
	bool forward = !collecting;
	ints changed;

	do {
		changed = zeros;
		for (uint32_t i = 0; i < n; i++) {
			uint32_t chip = order[forward ? i : n - 1 - i];
			uint32_t count = first[chip + 1] - first[chip];
			const struct ocs_step *steps = all + first[chip];
			ints old = row[chip], now;

			if (count == OCS_DIRS)
				now = collecting ? collect(row, old, steps, OCS_DIRS)
						 : shorten(row, old, steps, OCS_DIRS);
			else
				now = collecting ? collect(row, old, steps, count)
						 : shorten(row, old, steps, count);
			row[chip] = now;
			changed |= old ^ now;
		}
		forward = !forward;
	} while (count_bits(changed));
}

static TARGET void route(const struct ocs_sweep_graph *network, const struct ocs_orbit *orbits,
			 uint32_t count, void *room, uint64_t *loads)
{
	uint32_t n_arcs = network->first[network->n_chips];
	ints *row = room, start = {};
	uint64_t weight = orbits->size;

	/* Spare lanes make every chip a destination, which carries nothing. */
	for (uint32_t lane = 0; lane < count; lane++)
		start[lane] = OCS_FAR << OCS_SLOT_BITS;
	for (uint32_t chip = 0; chip < network->n_chips; chip++)
		row[chip] = start;
	for (uint32_t lane = 0; lane < count; lane++)
		row[orbits[lane].chip][lane] = 0;
	settle(network, row, false);
	for (uint32_t chip = 0; chip < network->n_chips; chip++)
		row[chip] = ((row[chip] & SLOTS) + (1 << OCS_SLOT_BITS)) & (row[chip] != 0);
	settle(network, row, true);
	for (const struct ocs_step *step = network->steps; n_arcs--; step++)
		loads[step->class] += weight * (sum_ints(inflow(row, step)) >> OCS_SLOT_BITS);
}

static __always_inline TARGET bytes relax_chip(const struct ocs_lift *lift, bytes *row, size_t chip)
{
	size_t n_copies = lift->n_copies;
	bytes *own = row + chip * n_copies, changed = {}, length[OCS_DIRS];
	const uint16_t *copy[OCS_DIRS];
	const bytes *far[OCS_DIRS];

#pragma GCC unroll 6
	for (int dir = 0; dir < OCS_DIRS; dir++) {
		far[dir] = row + lift->to[chip][dir] * n_copies;
		copy[dir] = lift->wrap + lift->shift[chip][dir];
		length[dir] = (bytes)zeros + lift->length[chip][dir];
	}
	for (size_t i = 0; i < n_copies; i++) {
		bytes now = own[i];

#pragma GCC unroll 6
		for (int dir = 0; dir < OCS_DIRS; dir++)
			now = min_bytes(now, far[dir][copy[dir][i]] + length[dir]);
		changed |= own[i] ^ now;
		own[i] = now;
	}
	return changed;
}

static TARGET uint64_t relax(const struct ocs_lift *lift, void *room)
{
	bool forward = true;
	bytes *row = room, changed;
	ints sums = {};

	do {
		changed = (bytes)zeros;
		for (uint32_t i = 0; i < lift->n_chips; i++)
			changed |= relax_chip(lift, row, forward ? i : lift->n_chips - 1 - i);
		forward = !forward;
	} while (count_bits((ints)changed));
	for (uint32_t i = 0; i < lift->n_chips * lift->n_copies; i++)
		sums += widen_bytes(row[i]);
	return sum_ints(sums);
}

/* Four shifts at a time, for two loads. */
static __always_inline TARGET void overlay_chip(const struct ocs_lift *lift, const bytes *own,
						const bytes *other, uint32_t shift,
						uint64_t *totals)
{
	const uint16_t *copy = lift->wrap + shift;
	size_t n_copies = lift->n_copies;
	bytes window[4];
	ints sums[4] = {};

#pragma GCC unroll 3
	for (int j = 0; j < 3; j++)
		window[j + 1] = own[copy[j]];
	copy = lift->wrap + (shift + 3) % n_copies;
	for (size_t i = 0; i < n_copies; i++) {
#pragma GCC unroll 4
		for (int j = 0; j < 4; j++) {
			window[j] = j < 3 ? window[j + 1] : own[copy[i]];
			sums[j] += widen_bytes(min_bytes(window[j], other[i]));
		}
	}
#pragma GCC unroll 4
	for (int j = 0; j < 4; j++)
		totals[j] += sum_ints(sums[j]);
}

static TARGET void overlay(const struct ocs_lift *lift, const void *row, const void *other,
			   uint32_t first, uint32_t count, uint64_t *sums)
{
	for (size_t chip = 0; chip < lift->n_chips; chip++)
		for (uint32_t i = 0; i < count; i += 4)
			overlay_chip(lift, (const bytes *)row + chip * lift->n_copies,
				     (const bytes *)other + chip * lift->n_copies,
				     (first + i) % lift->n_copies, sums + i);
}

#define OCS_VECTORS(set) \
	{ \
		set, sizeof(ints), spread, route, relax, overlay \
	}
