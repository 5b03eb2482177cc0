/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Seeded numbers that are the same on every machine. */
#ifndef OCS_RANDOM_H
#define OCS_RANDOM_H

#include "util.h"

/* Splitmix64. */
static inline uint64_t ocs_hash(uint64_t bits)
{
	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
	return bits ^ bits >> 31;
}

/* A number below @limit. */
static inline uint32_t ocs_random(uint64_t *state, uint32_t limit)
{
	return (ocs_hash(*state += 0x9e3779b97f4a7c15) >> 32) * limit >> 32;
}

static inline void ocs_shuffle(uint64_t *state, uint32_t *items, uint32_t count)
{
	for (; count > 1; count--) {
		uint32_t pick = ocs_random(state, count), item = items[pick];

		items[pick] = items[count - 1];
		items[count - 1] = item;
	}
}

#endif
