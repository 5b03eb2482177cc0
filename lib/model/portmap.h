/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One number for each port of a snapshot, and look-ups between ports, cables and link ends. */
#ifndef OCS_PORTMAP_H
#define OCS_PORTMAP_H

#include "util.h"

/**
 * struct ocs_portmap - the index
 * @snapshot: with its pod, switches and cables
 * @count: ports are numbered from 1 to below this; 0 is no port
 * @first: the number of the first port on each side of each switch
 * @n_ports: the ports on that side
 * @cable_by_port: the index of a cable plus one, or 0
 * @cable_by_end: likewise
 */
struct ocs_portmap {
	const struct ocs_snapshot *snapshot;
	uint32_t count;
	uint32_t first[OCS_MAX_SWITCHES][2];
	uint16_t n_ports[OCS_MAX_SWITCHES][2];
	uint32_t *cable_by_port;
	uint32_t *cable_by_end;
};

int ocs_portmap_init(struct ocs_portmap *map, const struct ocs_snapshot *snapshot,
		     struct ocs_error *error);
void ocs_portmap_release(struct ocs_portmap *map);
const struct ocs_switch *ocs_portmap_switch(const struct ocs_portmap *map, uint32_t port);
struct ocs_port_name ocs_portmap_name(const struct ocs_portmap *map, uint32_t port);
struct ocs_text ocs_portmap_text(const struct ocs_portmap *map, uint32_t port);
/* These two return NULL where there is no cable. */
const struct ocs_cable *ocs_cable_at(const struct ocs_portmap *map, struct ocs_end end);

static inline const struct ocs_cable *ocs_cable_on(const struct ocs_portmap *map, uint32_t port)
{
	uint32_t index = map->cable_by_port[port];

	return index ? &map->snapshot->cables[index - 1] : NULL;
}

static inline uint32_t ocs_portmap_port(const struct ocs_portmap *map, uint32_t switch_id,
					uint32_t side, uint32_t number)
{
	if (switch_id >= OCS_MAX_SWITCHES || side > OCS_SIDE_B || !number ||
	    number > map->n_ports[switch_id][side])
		return 0;
	return map->first[switch_id][side] + number - 1;
}

static inline uint32_t ocs_cable_port(const struct ocs_portmap *map, const struct ocs_cable *cable,
				      enum ocs_side side)
{
	return cable ? ocs_portmap_port(map, cable->switch_id, side, cable->port[side]) : 0;
}

static inline const struct ocs_cable *ocs_circuit_cable(const struct ocs_portmap *map,
							const struct ocs_circuit *circuit,
							enum ocs_side side)
{
	return ocs_cable_on(map,
			    ocs_portmap_port(map, circuit->switch_id, side, circuit->port[side]));
}

/* The port of the fibre that a link end sends on, and the one that it receives on. */
static inline uint32_t ocs_cable_tx(const struct ocs_portmap *map, const struct ocs_cable *cable)
{
	return ocs_cable_port(map, cable, OCS_SIDE_A) ?: ocs_cable_port(map, cable, OCS_SIDE_B);
}

static inline uint32_t ocs_cable_rx(const struct ocs_portmap *map, const struct ocs_cable *cable)
{
	return ocs_cable_port(map, cable, OCS_SIDE_B) ?: ocs_cable_port(map, cable, OCS_SIDE_A);
}

static inline bool ocs_cable_is_duplex(const struct ocs_cable *cable)
{
	return cable->port[OCS_SIDE_A] && cable->port[OCS_SIDE_B];
}

/* Say why not, and return -EINVAL. */
int ocs_cannot_join(const struct ocs_portmap *map, struct ocs_link link, struct ocs_error *error);

/* Can circuits make a link of these two? */
static inline bool ocs_cables_can_join(const struct ocs_cable *one, const struct ocs_cable *other)
{
	return one != other && one->switch_id == other->switch_id &&
	       !one->port[OCS_SIDE_A] == !other->port[OCS_SIDE_B] &&
	       !one->port[OCS_SIDE_B] == !other->port[OCS_SIDE_A];
}

#endif
