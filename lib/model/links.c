// SPDX-License-Identifier: LGPL-2.1-or-later
/* The links of a slice, from its members and its wiring. */
#include "portmap.h"

bool ocs_copper_peer(const struct ocs_pod *pod, struct ocs_end end, struct ocs_end *peer)
{
	uint32_t at[OCS_AXES];

	if (ocs_is_link_end(pod->cube_size, end.chip, end.dir))
		return false;
	ocs_position(pod->cube_size, end.chip, at);
	at[OCS_DIR_AXIS(end.dir)] += OCS_DIR_IS_PLUS(end.dir) ? 1 : -1;
	*peer = (struct ocs_end){ end.cube, ocs_index(pod->cube_size, at), end.dir ^ 1 };
	return true;
}

int ocs_cannot_join(const struct ocs_portmap *map, struct ocs_link link, struct ocs_error *error)
{
	const struct ocs_cable *one = ocs_cable_at(map, link.end);
	const struct ocs_cable *other = ocs_cable_at(map, link.peer);
	const struct ocs_snapshot *snapshot = map->snapshot;

	ocs_error_set(error,
		      "%s cannot be joined to %s: ", ocs_host_end_text(snapshot, link.end).text,
		      ocs_host_end_text(snapshot, link.peer).text);
	if (!one || !other)
		ocs_error_add(error, "the %s has no cable", one ? "second" : "first");
	else if (one->switch_id != other->switch_id)
		ocs_error_add(error, "one is on %s and the other on %s",
			      ocs_portmap_switch(map, ocs_cable_tx(map, one))->name,
			      ocs_portmap_switch(map, ocs_cable_tx(map, other))->name);
	else if (ocs_cable_is_duplex(one) || ocs_cable_is_duplex(other))
		ocs_error_add(error, "only one has duplex fibre");
	else
		ocs_error_add(error, "both are on %c ports", one->port[OCS_SIDE_A] ? 'A' : 'B');
	return -EINVAL;
}

/* For each cable, the one that the slice wants at the other end of its A port; or NULL. */
static const struct ocs_cable **find_peers(const struct ocs_portmap *map, const char *slice)
{
	const struct ocs_snapshot *snapshot = map->snapshot;
	const struct ocs_cable **peers = calloc(snapshot->n_cables + 1, sizeof(*peers));

	for (size_t i = 0; i < snapshot->n_wiring && peers; i++) {
		const struct ocs_circuit *circuit = &snapshot->wiring[i];
		const struct ocs_cable *ends[2];

		if (!circuit->slice || strcmp(circuit->slice, slice))
			continue;
		for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++)
			ends[side] = ocs_circuit_cable(map, circuit, side);
		if (ends[OCS_SIDE_A])
			peers[ends[OCS_SIDE_A] - snapshot->cables] = ends[OCS_SIDE_B];
	}
	return peers;
}

/* Is @link->end where its link is listed? If so, fill in its peer. */
static bool starts_link(const struct ocs_portmap *map, const struct ocs_cable **peers,
			uint64_t chips, struct ocs_link *link)
{
	const struct ocs_cable *cable, *peer;

	if (ocs_copper_peer(&map->snapshot->pod, link->end, &link->peer))
		return OCS_DIR_IS_PLUS(link->end.dir) && chips & BIT64(link->peer.chip);
	cable = ocs_cable_at(map, link->end);
	peer = cable ? peers[cable - map->snapshot->cables] : NULL;
	if (!peer)
		return false;
	link->peer = peer->end;
	/* A duplex link has a circuit from each end. */
	if (peers[peer - map->snapshot->cables] != cable)
		return true;
	return (OCS_DIR_IS_PLUS(cable->end.dir) - OCS_DIR_IS_PLUS(peer->end.dir) ?: peer - cable) >
	       0;
}

int ocs_slice_links(const struct ocs_snapshot *snapshot, const struct ocs_slice *slice,
		    struct ocs_link **links, size_t *count, struct ocs_error *error)
{
	const struct ocs_cable **peers = NULL;
	struct ocs_portmap map;
	int err = ocs_portmap_init(&map, snapshot, error);

	*count = 0;
	*links = NULL;
	if (!err) {
		peers = find_peers(&map, slice->name);
		*links = calloc(OCS_DIRS * (size_t)slice->n_chips + 1, sizeof(**links));
		err = peers && *links ? 0 : ocs_no_memory(error);
	}
	for (uint32_t i = 0; i < slice->n_members && !err; i++) {
		const struct ocs_member *member = &slice->members[i];

		for (uint64_t chips = member->chips; chips; chips &= chips - 1) {
			struct ocs_link link = { .end = { member->cube, ocs_lowest(chips), 0 } };

			for (; link.end.dir < OCS_DIRS; link.end.dir++)
				if (starts_link(&map, peers, member->chips, &link))
					(*links)[(*count)++] = link;
		}
	}
	if (err) {
		free(*links);
		*links = NULL;
	}
	free(peers);
	ocs_portmap_release(&map);
	return err;
}
