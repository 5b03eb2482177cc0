/* SPDX-License-Identifier: LGPL-2.1-or-later */
#ifndef OCS_FABRIC_INTERNAL_H
#define OCS_FABRIC_INTERNAL_H

#include <math.h>
#include <ocs/fabric.h>

#include "shape/internal.h"

/* default.c */
extern const char ocs_fabrics_yaml[] __attribute__((visibility("hidden")));

/* network.c: a torus whose links have a rate for each axis */
struct ocs_tier ocs_torus_tier(const uint32_t *shape, const double *rates);

/* optical.c: fills in the layout and the domain, but for its latency */
int ocs_optical_domain(const struct ocs_fabric *fabric, uint32_t chips, struct ocs_network *network,
		       struct ocs_error *error);

#endif
