// SPDX-License-Identifier: LGPL-2.1-or-later
#include "portmap.h"

/* The slot past the last is for ends that the pod does not have, and stays empty. */
static size_t end_slot(const struct ocs_pod *pod, struct ocs_end end)
{
	size_t chips = ocs_volume(pod->cube_size);

	if (end.cube >= pod->n_cubes || end.chip >= chips || end.dir >= OCS_DIRS)
		return pod->n_cubes * chips * OCS_DIRS;
	return ocs_end_number(pod, end);
}

int ocs_portmap_init(struct ocs_portmap *map, const struct ocs_snapshot *snapshot,
		     struct ocs_error *error)
{
	size_t n_ends = end_slot(&snapshot->pod, (struct ocs_end){ .dir = OCS_DIRS });

	*map = (struct ocs_portmap){ .snapshot = snapshot, .count = 1 };
	for (size_t i = 0; i < 2 * snapshot->n_switches; i++) {
		const struct ocs_switch *sw = &snapshot->switches[i / 2];

		map->first[sw->id][i % 2] = map->count;
		map->n_ports[sw->id][i % 2] = sw->n_ports[i % 2];
		map->count += sw->n_ports[i % 2];
	}
	map->cable_by_port = calloc(map->count, sizeof(*map->cable_by_port));
	map->cable_by_end = calloc(n_ends + 1, sizeof(*map->cable_by_end));
	if (!map->cable_by_port || !map->cable_by_end) {
		ocs_portmap_release(map);
		return ocs_no_memory(error);
	}
	for (size_t i = 0; i < snapshot->n_cables; i++) {
		const struct ocs_cable *cable = &snapshot->cables[i];

		map->cable_by_end[end_slot(&snapshot->pod, cable->end)] = i + 1;
		map->cable_by_port[ocs_cable_port(map, cable, OCS_SIDE_A)] = i + 1;
		map->cable_by_port[ocs_cable_port(map, cable, OCS_SIDE_B)] = i + 1;
	}
	map->cable_by_end[n_ends] = 0;
	map->cable_by_port[0] = 0;
	return 0;
}

void ocs_portmap_release(struct ocs_portmap *map)
{
	free(map->cable_by_port);
	free(map->cable_by_end);
	map->cable_by_port = NULL;
	map->cable_by_end = NULL;
}

const struct ocs_cable *ocs_cable_at(const struct ocs_portmap *map, struct ocs_end end)
{
	uint32_t index = map->cable_by_end[end_slot(&map->snapshot->pod, end)];

	return index ? &map->snapshot->cables[index - 1] : NULL;
}

const struct ocs_switch *ocs_portmap_switch(const struct ocs_portmap *map, uint32_t port)
{
	const struct ocs_switch *sw = map->snapshot->switches;

	while (port >= map->first[sw->id][OCS_SIDE_B] + sw->n_ports[OCS_SIDE_B])
		sw++;
	return sw;
}

struct ocs_port_name ocs_portmap_name(const struct ocs_portmap *map, uint32_t port)
{
	const struct ocs_switch *sw = ocs_portmap_switch(map, port);
	struct ocs_port_name name;

	ocs_copy_name(name.sw, sw->name);
	name.side = port < map->first[sw->id][OCS_SIDE_B] ? OCS_SIDE_A : OCS_SIDE_B;
	name.number = port - map->first[sw->id][name.side] + 1;
	return name;
}

struct ocs_text ocs_portmap_text(const struct ocs_portmap *map, uint32_t port)
{
	struct ocs_port_name name = ocs_portmap_name(map, port);

	return ocs_port_text(name.sw, name.side, name.number);
}
