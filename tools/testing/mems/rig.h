/* SPDX-License-Identifier: GPL-2.0-only */
/* The steering of ocs_mems.ko, wired to the optics of ocs_mems_sim.ko with no kernel between. */
#ifndef OCS_TESTING_RIG_H
#define OCS_TESTING_RIG_H

#include "mems/array.h"
#include "mems_sim/beam.h"

/**
 * struct rig - a switch with the high voltage on and every mirror parked
 * @array: what the driver knows
 * @beam: what is true
 * @channels: the DACs and monitors
 * @settles: how often the driver has waited for the mirrors
 */
struct rig {
	struct mems_array array;
	struct beam beam;
	struct iio_channel *channels;
	u32 settles;
};

/* @noise and @excess are as in struct beam. */
struct rig *rig_create(u32 ports, s32 noise, s32 excess, u64 seed);
void rig_free(struct rig *rig);
/* Forget all but the calibration, as a new binding does, and look at the DACs. */
void rig_rebind(struct rig *rig);
/* Join each A port n to B port @peers[n - 1], all at once, and tune the paths. */
void rig_join(struct rig *rig, const u32 *peers);
void rig_park(struct rig *rig);

/* The sum of a counter of struct beam_mirror over all mirrors. */
#define rig_total(rig, counter) \
	({ \
		u64 total = 0; \
\
		for (u32 each = 0; each < 2 * (rig)->beam.ports; each++) \
			total += (rig)->beam.mirrors[each].counter; \
		total; \
	})

#endif
