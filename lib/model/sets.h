/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Disjoint sets, each named by its lowest item. */
#ifndef OCS_SETS_H
#define OCS_SETS_H

#include "util.h"

static inline void ocs_sets_init(uint32_t *sets, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++)
		sets[i] = i;
}

static inline uint32_t ocs_set_of(uint32_t *sets, uint32_t item)
{
	while (sets[item] != item) {
		sets[item] = sets[sets[item]];
		item = sets[item];
	}
	return item;
}

/* False if they were one set already. */
static inline bool ocs_sets_join(uint32_t *sets, uint32_t one, uint32_t other)
{
	one = ocs_set_of(sets, one);
	other = ocs_set_of(sets, other);
	sets[MAX(one, other)] = MIN(one, other);
	return one != other;
}

/* The set with the most items, which all then point straight to their sets. @size is scratch. */
static inline uint32_t ocs_largest_set(uint32_t *sets, uint32_t count, uint32_t *size)
{
	uint32_t largest = 0;

	memset(size, 0, count * sizeof(*size));
	for (uint32_t i = 0; i < count; i++) {
		sets[i] = ocs_set_of(sets, i);
		if (++size[sets[i]] > size[largest])
			largest = sets[i];
	}
	return largest;
}

#endif
