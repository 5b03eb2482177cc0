// SPDX-License-Identifier: LGPL-2.1-or-later
/* The graph of a slice as the hardware has it. */
#include "internal.h"
#include "model/portmap.h"

/* For each A port, the B port that its light reaches, or 0. */
static uint32_t *trace_light(const struct ocs_portmap *map)
{
	uint32_t *lit;

	if (!OCS_NEW(lit, map->count))
		return NULL;
	for (size_t i = 0; i < map->snapshot->n_circuits; i++) {
		const struct ocs_circuit *circuit = &map->snapshot->circuits[i];
		uint32_t port[2];

		for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++)
			port[side] = ocs_portmap_port(map, circuit->switch_id, side,
						      circuit->port[side]);
		/* The light of a switch that does not answer is presumed on. */
		if (circuit->cause == OCS_CAUSE_NONE || circuit->cause == OCS_CAUSE_UNREACHABLE)
			lit[port[OCS_SIDE_A]] = port[OCS_SIDE_B];
	}
	return lit;
}

/* Also true of copper, and of an end with no A port. */
static bool reaches(const struct ocs_portmap *map, const uint32_t *lit, struct ocs_end from,
		    struct ocs_end to)
{
	uint32_t port = ocs_cable_port(map, ocs_cable_at(map, from), OCS_SIDE_A);

	return !port || lit[port] == ocs_cable_port(map, ocs_cable_at(map, to), OCS_SIDE_B);
}

int ocs_graph_of_live(const struct ocs_snapshot *snapshot, const struct ocs_slice *slice,
		      struct ocs_graph **graph, struct ocs_error *error)
{
	struct ocs_link *links = NULL;
	size_t count = 0, kept = 0;
	struct ocs_portmap map;
	uint32_t *lit = NULL;
	int err;

	*graph = NULL;
	err = ocs_portmap_init(&map, snapshot, error);
	err = err ?: ocs_slice_links(snapshot, slice, &links, &count, error);
	if (!err) {
		lit = trace_light(&map);
		err = lit ? 0 : ocs_no_memory(error);
	}
	for (size_t i = 0; !err && i < count; i++)
		if (reaches(&map, lit, links[i].end, links[i].peer) &&
		    reaches(&map, lit, links[i].peer, links[i].end))
			links[kept++] = links[i];
	err = err ?: ocs_graph_of_slice(snapshot, slice, links, kept, graph, error);
	free(lit);
	free(links);
	ocs_portmap_release(&map);
	return err;
}
