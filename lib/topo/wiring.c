// SPDX-License-Identifier: LGPL-2.1-or-later
/* Which link ends the cabling can join, and the one move that changes a wiring. */
#include "model/portmap.h"
#include "wiring.h"

/* Until the plugs are sorted, their pool holds the switch, these bits and the plane. */
#define KEY_DUPLEX (1U << 15)
#define KEY_SIDE_B 1U

static uint32_t sort_key(const struct ocs_cable *cable, uint32_t plane)
{
	uint32_t key = plane << 1 | (cable->port[OCS_SIDE_A] ? 0 : KEY_SIDE_B);

	return cable->switch_id << 16 | (ocs_cable_is_duplex(cable) ? KEY_DUPLEX : key);
}

static int compare_plugs(const void *left, const void *right)
{
	const struct ocs_plug *one = left, *other = right;

	if (one->pool != other->pool)
		return one->pool < other->pool ? -1 : 1;
	return (int)(one->chip - other->chip) ?: one->end.dir - other->end.dir;
}

static void list_plugs(struct ocs_wiring *wiring, const struct ocs_snapshot *snapshot,
		       const struct ocs_design *design)
{
	uint32_t member_of[OCS_MAX_CUBES] = {}, first_rank[OCS_MAX_CUBES];

	for (uint32_t i = 0, rank = 0; i < design->n_members; i++) {
		member_of[design->members[i].cube] = i + 1;
		first_rank[design->members[i].cube] = rank;
		rank += ocs_popcount(design->members[i].chips);
	}
	for (size_t i = 0; i < snapshot->n_cables; i++) {
		struct ocs_end end = snapshot->cables[i].end;
		uint32_t plane = ocs_plane_of(&snapshot->pod, end.chip, end.dir);
		uint32_t member = member_of[end.cube];
		uint64_t chips = member ? design->members[member - 1].chips : 0;

		if (chips & BIT64(end.chip))
			wiring->plugs[wiring->n_plugs++] = (struct ocs_plug){
				.end = end,
				.member = member - 1,
				.chip = first_rank[end.cube] +
					ocs_popcount(chips & (BIT64(end.chip) - 1)),
				.pool = sort_key(&snapshot->cables[i], plane),
				.peer = OCS_NONE,
			};
	}
	qsort(wiring->plugs, wiring->n_plugs, sizeof(*wiring->plugs), compare_plugs);
}

static uint32_t *plugs_of_chip(const struct ocs_wiring *wiring, const struct ocs_plug *plug)
{
	return wiring
		->plug_at[plug->member * ocs_chips_a_cube(&wiring->copper->pod) + plug->end.chip];
}

static void list_pools(struct ocs_wiring *wiring)
{
	uint32_t last_key = 0;

	for (uint32_t i = 0; i < wiring->n_plugs; i++) {
		struct ocs_plug *plug = &wiring->plugs[i];
		uint32_t key = plug->pool;

		if (!i || (key ^ last_key) & ~KEY_SIDE_B)
			wiring->pools[wiring->n_pools++] =
				(struct ocs_pool){ .first = i, .duplex = key & KEY_DUPLEX };
		last_key = key;
		plug->pool = wiring->n_pools - 1;
		wiring->pools[plug->pool].count++;
		wiring->pools[plug->pool].n_a += !(key & KEY_SIDE_B);
		plugs_of_chip(wiring, plug)[plug->end.dir] = i;
	}
}

int ocs_wiring_init(struct ocs_wiring *wiring, const struct ocs_snapshot *snapshot,
		    const struct ocs_design *design, struct ocs_error *error)
{
	size_t n_places = design->n_members * ocs_chips_a_cube(&snapshot->pod);
	int err;

	*wiring = (struct ocs_wiring){ .n_members = design->n_members, .random = design->seed };
	err = ocs_graph_of_members(snapshot, design->members, design->n_members, NULL, 0,
				   &wiring->copper, error);
	if (err)
		return err;
	if (!OCS_NEW(wiring->plugs, snapshot->n_cables) ||
	    !OCS_NEW(wiring->pools, snapshot->n_cables) || !OCS_NEW(wiring->plug_at, n_places))
		return ocs_no_memory(error);
	memset(wiring->plug_at, 0xff, n_places * sizeof(*wiring->plug_at));
	list_plugs(wiring, snapshot, design);
	list_pools(wiring);
	return 0;
}

void ocs_wiring_release(struct ocs_wiring *wiring)
{
	ocs_graph_free(wiring->copper);
	free(wiring->plugs);
	free(wiring->pools);
	free(wiring->plug_at);
}

uint32_t ocs_wiring_pick(struct ocs_wiring *wiring, uint32_t plug)
{
	const struct ocs_pool *pool = &wiring->pools[wiring->plugs[plug].pool];
	uint32_t first = pool->first, count = pool->n_a;

	if (pool->duplex) {
		first += ocs_random(&wiring->random, pool->count - 1);
		return pool->count > 1 ? first + (first >= plug) : OCS_NONE;
	}
	if (plug < first + pool->n_a) {
		first += pool->n_a;
		count = pool->count - pool->n_a;
	}
	return count ? first + ocs_random(&wiring->random, count) : OCS_NONE;
}

static void pair(struct ocs_wiring *wiring, uint32_t one, uint32_t other)
{
	if (one != OCS_NONE)
		wiring->plugs[one].peer = other;
	if (other != OCS_NONE)
		wiring->plugs[other].peer = one;
}

void ocs_wiring_join(struct ocs_wiring *wiring, uint32_t one, uint32_t other)
{
	pair(wiring, wiring->plugs[one].peer, wiring->plugs[other].peer);
	pair(wiring, one, other);
}

void ocs_wiring_offer(struct ocs_wiring *wiring, uint32_t one, uint32_t other)
{
	const struct ocs_pool *pool;

	if (one == OCS_NONE || other == OCS_NONE ||
	    wiring->plugs[one].pool != wiring->plugs[other].pool)
		return;
	pool = &wiring->pools[wiring->plugs[one].pool];
	if (pool->duplex || (one < pool->first + pool->n_a) != (other < pool->first + pool->n_a))
		pair(wiring, one, other);
}

void ocs_wiring_clear(struct ocs_wiring *wiring)
{
	for (uint32_t i = 0; i < wiring->n_plugs; i++)
		wiring->plugs[i].peer = OCS_NONE;
}

void ocs_wiring_undo(struct ocs_wiring *wiring, uint32_t one, uint32_t other, const uint32_t *peers)
{
	pair(wiring, one, peers[0]);
	pair(wiring, other, peers[1]);
}

uint32_t ocs_wiring_waste(const struct ocs_wiring *wiring, uint32_t plug)
{
	const struct ocs_plug *plugs = wiring->plugs;
	uint32_t from, to;

	if (plug == OCS_NONE || plugs[plug].peer == OCS_NONE)
		return 0;
	from = plugs[plug].chip;
	to = plugs[plugs[plug].peer].chip;
	if (from == to)
		return 2;
	ocs_for_each_arc(arc, wiring->copper, from)
		if (wiring->copper->arcs[arc].to == to)
			return 1;
	for (uint32_t dir = 0; dir < OCS_DIRS; dir++) {
		uint32_t other = plugs_of_chip(wiring, &plugs[plug])[dir];

		if (other != OCS_NONE && other != plug && plugs[other].peer != OCS_NONE &&
		    plugs[plugs[other].peer].chip == to)
			return 1;
	}
	return 0;
}

struct ocs_graph *ocs_wiring_graph(const struct ocs_wiring *wiring)
{
	const struct ocs_graph *copper = wiring->copper;
	const struct ocs_plug *plugs = wiring->plugs;
	struct ocs_graph *graph;

	graph = ocs_graph_new(&copper->pod, copper->n_chips, copper->n_edges + wiring->n_plugs / 2);
	if (!graph)
		return NULL;
	graph->n_edges = copper->n_edges;
	memcpy(graph->edges, copper->edges, copper->n_edges * sizeof(*graph->edges));
	for (uint32_t i = 0; i < wiring->n_plugs; i++)
		if (ocs_plug_leads(wiring, i))
			graph->edges[graph->n_edges++] = (struct ocs_edge){
				.chip = { plugs[i].chip, plugs[plugs[i].peer].chip },
				.optical = true,
			};
	ocs_graph_index(graph);
	return graph;
}
