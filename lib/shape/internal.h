/* SPDX-License-Identifier: LGPL-2.1-or-later */
#ifndef OCS_SHAPE_INTERNAL_H
#define OCS_SHAPE_INTERNAL_H

#include <ocs/shape.h>

#include "model/util.h"

/* The grid of @count with the shortest sides, rising, on the axes in the mask @axes. */
void ocs_roundest_grid(uint32_t count, uint32_t axes, uint32_t *grid);
/* The largest well-proportioned torus on at most @n_cubes cubes. False if there is none. */
bool ocs_largest_shape(const struct ocs_pod *pod, uint32_t n_cubes, uint32_t *shape);
/* The type of @chips chips. @given is its generation, like "v5p", or a type of that size. */
int ocs_type_text(const char *given, uint32_t chips, struct ocs_text *type,
		  struct ocs_error *error);

#endif
