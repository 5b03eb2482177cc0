/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef OCS_UNIT_SUPPORT_H
#define OCS_UNIT_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <ocs/ocs.h>

#include "model/util.h"

/* The message of the last call that was given it. */
extern struct ocs_error last_error;

#define assert_says(part) \
	do { \
		if (!strstr(last_error.message, part)) \
			fail_msg("'%s' is not in '%s'", part, last_error.message); \
	} while (0)

struct ocs_snapshot *make_pod(const char *preset, uint32_t n_cubes);
/* Place "4x4x8", or twisted "4x4x8T". On success the caller frees the members. */
int try_place(const struct ocs_snapshot *pod, const char *shape, const struct ocs_limits *limits,
	      struct ocs_slice *slice);
/* Place a slice that must fit, and mark its chips used. */
struct ocs_slice take_room(struct ocs_snapshot *pod, const char *shape);
/* Add to a pod with circulators or duplex fibre the circuits that the kernel makes for a torus. */
void wire_torus(struct ocs_snapshot *pod, const struct ocs_slice *slice);
/* A seeded number below @limit. */
uint32_t roll(uint64_t *seed, uint32_t limit);

#endif
