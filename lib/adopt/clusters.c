// SPDX-License-Identifier: LGPL-2.1-or-later
/* Sorting the foreign circuits of a pod by the cubes that they join. */
#include <ocs/adopt.h>
#include <stdio.h>

#include "model/portmap.h"
#include "model/sets.h"

/**
 * struct node - a cube
 * @chips: the hosts that foreign circuits end on
 * @cluster: set for the lowest cube of each
 */
struct node {
	uint64_t chips;
	struct ocs_cluster *cluster;
};

struct sorter {
	struct ocs_portmap map;
	struct ocs_clusters *clusters;
	struct node *nodes;
	/* The cubes that foreign circuits join. */
	uint32_t *sets;
	/* For each A port with a foreign circuit, its B port. */
	uint32_t *across;
};

static struct ocs_cluster *cluster_of(const struct sorter *sorter, uint32_t cube)
{
	return sorter->nodes[ocs_set_of(sorter->sets, cube)].cluster;
}

/* Returns how many of its ports have a cable of the pod. */
static int find_cables(const struct sorter *sorter, const struct ocs_circuit *circuit,
		       const struct ocs_cable **cables)
{
	for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++) {
		cables[side] = ocs_circuit_cable(&sorter->map, circuit, side);
		if (cables[side] && cables[side]->end.cube >= sorter->map.snapshot->n_cubes)
			cables[side] = NULL;
	}
	return !!cables[OCS_SIDE_A] + !!cables[OCS_SIDE_B];
}

static void join(struct sorter *sorter, const struct ocs_circuit *circuit)
{
	const struct ocs_pod *pod = &sorter->map.snapshot->pod;
	const struct ocs_cable *cables[2];
	int count = find_cables(sorter, circuit, cables);

	sorter->clusters->n_strays += count == 1;
	if (count < 2)
		return;
	for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++) {
		struct ocs_end end = cables[side]->end;
		struct node *node = &sorter->nodes[end.cube];

		if (!(node->chips & BIT64(end.chip)))
			node->chips |= ocs_host_chips(pod, ocs_host_of(pod, end.chip));
	}
	ocs_sets_join(sorter->sets, cables[OCS_SIDE_A]->end.cube, cables[OCS_SIDE_B]->end.cube);
	sorter->across[ocs_cable_port(&sorter->map, cables[OCS_SIDE_A], OCS_SIDE_A)] =
		ocs_cable_port(&sorter->map, cables[OCS_SIDE_B], OCS_SIDE_B);
}

static void bar(struct ocs_cluster *cluster, const char *subject, const char *reason)
{
	if (!cluster->barred)
		snprintf(cluster->why, sizeof(cluster->why), "%s %s", subject, reason);
	cluster->barred = true;
}

static void bar_for(struct ocs_cluster *cluster, const struct ocs_portmap *map,
		    const struct ocs_cable *from, const struct ocs_circuit *circuit,
		    const char *reason)
{
	struct ocs_text a = ocs_portmap_text(map, ocs_cable_port(map, from, OCS_SIDE_A));

	bar(cluster, ocs_text("%s to %uB", a.text, circuit->port[OCS_SIDE_B]).text, reason);
}

static bool add_member(struct sorter *sorter, uint32_t cube)
{
	struct node *node = &sorter->nodes[cube];
	struct ocs_cluster *cluster;
	struct ocs_member *member;
	size_t count;

	if (sorter->sets[cube] == cube)
		node->cluster = &sorter->clusters->all[sorter->clusters->count++];
	cluster = cluster_of(sorter, cube);
	count = cluster->slice.n_members;
	member = OCS_PUSH(cluster->slice.members, count);
	if (!member)
		return false;
	*member = (struct ocs_member){ cube, node->chips };
	cluster->slice.topology = OCS_TOPOLOGY_GRAPH;
	cluster->slice.n_members = count;
	cluster->slice.n_chips += ocs_popcount(node->chips);
	if (node->chips & sorter->map.snapshot->cubes[cube].used)
		bar(cluster, ocs_text("c%u", cube).text, "is in a slice");
	return true;
}

static bool add_circuit(struct sorter *sorter, const struct ocs_circuit *circuit)
{
	const struct ocs_portmap *map = &sorter->map;
	const struct ocs_cable *cables[2];
	struct ocs_cluster *cluster, *other;
	struct ocs_link *link;
	bool duplex;

	if (find_cables(sorter, circuit, cables) < 2)
		return true;
	cluster = cluster_of(sorter, cables[0]->end.cube);
	other = cluster_of(sorter, cables[1]->end.cube);
	/* No circuit may come to join two slices. */
	if (circuit->origin != OCS_ORIGIN_FOREIGN) {
		for (int i = 0; i < 2 && circuit->origin != OCS_ORIGIN_SLICE; i++)
			if (i ? other : cluster)
				bar_for(i ? other : cluster, map, *cables, circuit,
					"is an operator's or a leftover circuit");
		return true;
	}
	cluster->slice.n_circuits++;
	duplex = ocs_cable_is_duplex(*cables);
	if (!ocs_cables_can_join(cables[0], cables[1]) ||
	    (duplex &&
	     sorter->across[ocs_cable_tx(map, cables[1])] != ocs_cable_rx(map, *cables))) {
		bar_for(cluster, map, *cables, circuit, "is not a link in both directions");
		return true;
	}
	if (duplex && cables[0] > cables[1])
		return true;
	link = OCS_PUSH(cluster->links, cluster->n_links);
	if (link)
		*link = (struct ocs_link){ cables[0]->end, cables[1]->end };
	return link;
}

static int sort(struct sorter *sorter, struct ocs_error *error)
{
	const struct ocs_snapshot *snapshot = sorter->map.snapshot;
	struct ocs_clusters *clusters = sorter->clusters;

	ocs_sets_init(sorter->sets, snapshot->n_cubes);
	for (size_t i = 0; i < snapshot->n_circuits; i++)
		if (snapshot->circuits[i].origin == OCS_ORIGIN_FOREIGN)
			join(sorter, &snapshot->circuits[i]);
	for (uint32_t cube = 0; cube < snapshot->n_cubes; cube++)
		if (sorter->nodes[cube].chips && !add_member(sorter, cube))
			return ocs_no_memory(error);
	for (size_t i = 0; i < snapshot->n_circuits; i++)
		if (!add_circuit(sorter, &snapshot->circuits[i]))
			return ocs_no_memory(error);

	for (struct ocs_cluster *c = clusters->all; c < clusters->all + clusters->count; c++) {
		int err;

		ocs_copy_name(c->slice.pod, snapshot->pod.name);
		if (c->barred)
			continue;
		err = ocs_cluster_arrange(&snapshot->pod, c, NULL, c->slice.members->cube, error);
		if (err == -ENOMEM)
			return err;
		if (err)
			snprintf(c->why, sizeof(c->why), "%.255s", error->message);
		/* A torus has the chips inside its cubes too. */
		for (uint32_t i = 0; i < c->slice.n_members && !err; i++)
			if (snapshot->cubes[c->slice.members[i].cube].used)
				bar(c, ocs_text("c%u", c->slice.members[i].cube).text,
				    "is in a slice");
	}
	return 0;
}

int ocs_clusters_find(const struct ocs_snapshot *snapshot, struct ocs_clusters *clusters,
		      struct ocs_error *error)
{
	struct sorter sorter = { .clusters = clusters };
	int err = ocs_portmap_init(&sorter.map, snapshot, error);

	*clusters = (struct ocs_clusters){ .all = calloc(snapshot->n_cubes + 1,
							 sizeof(*clusters->all)) };
	sorter.nodes = calloc(snapshot->n_cubes + 1, sizeof(*sorter.nodes));
	sorter.sets = calloc(snapshot->n_cubes + 1, sizeof(*sorter.sets));
	sorter.across = calloc(sorter.map.count, sizeof(*sorter.across));
	if (!clusters->all || !sorter.nodes || !sorter.sets || !sorter.across)
		err = ocs_no_memory(error);
	err = err ?: sort(&sorter, error);
	free(sorter.nodes);
	free(sorter.sets);
	free(sorter.across);
	ocs_portmap_release(&sorter.map);
	return err;
}

void ocs_clusters_release(struct ocs_clusters *clusters)
{
	for (size_t i = 0; i < clusters->count; i++) {
		free(clusters->all[i].slice.members);
		free(clusters->all[i].links);
	}
	free(clusters->all);
	*clusters = (struct ocs_clusters){};
}
