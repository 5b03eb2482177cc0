// SPDX-License-Identifier: LGPL-2.1-or-later
/* From any wiring to a sound one: no plug idle that could be joined, one piece, no wasted link. */
#include "wiring.h"

/* Give up connecting after this many moves in a row that do not help. */
#define PATIENCE 400
#define TIDY_PASSES 64
#define SHARING_PASSES 16

/**
 * struct pieces - the parts of a wiring that have no link between them
 * @wiring: the wiring
 * @copper: the chips, as sets that copper joins
 * @sets: the same with the optical links
 * @list: room for a number for each plug or each chip
 */
struct pieces {
	struct ocs_wiring *wiring;
	uint32_t *copper;
	uint32_t *sets;
	uint32_t *list;
};

static uint32_t list_loose(struct ocs_wiring *wiring, uint32_t first, uint32_t count,
			   uint32_t *list)
{
	uint32_t n_loose = 0;

	for (uint32_t plug = first; plug < first + count; plug++)
		if (wiring->plugs[plug].peer == OCS_NONE)
			list[n_loose++] = plug;
	ocs_shuffle(&wiring->random, list, n_loose);
	return n_loose;
}

static void join_loose(struct ocs_wiring *wiring, const struct ocs_pool *pool, uint32_t *list)
{
	uint32_t n_a = list_loose(wiring, pool->first, pool->n_a, list);
	uint32_t n_b = list_loose(wiring, pool->first + pool->n_a, pool->count - pool->n_a,
				  list + n_a);

	if (pool->duplex) {
		n_a /= 2;
		n_b = n_a;
	}
	for (uint32_t i = 0; i < MIN(n_a, n_b); i++)
		ocs_wiring_join(wiring, list[i], list[n_a + i]);
}

/*
 * A plane with more ends on one side leaves some loose. The links that leave a
 * block of copper limit what each of its chips can send, so the richest pay.
 */
static void share_out(struct pieces *pieces)
{
	struct ocs_wiring *wiring = pieces->wiring;
	uint32_t *block = pieces->copper, *chips = pieces->sets, *links = pieces->list;
	uint32_t n_chips = wiring->copper->n_chips;
	const struct ocs_plug *plugs = wiring->plugs;

	memset(links, 0, n_chips * sizeof(*links));
	memset(chips, 0, n_chips * sizeof(*chips));
	for (uint32_t chip = 0; chip < n_chips; chip++) {
		block[chip] = ocs_set_of(block, chip);
		chips[block[chip]]++;
	}
	for (uint32_t i = 0; i < wiring->n_plugs; i++)
		links[block[plugs[i].chip]] += plugs[i].peer != OCS_NONE;
	for (uint32_t i = 0; i < SHARING_PASSES * wiring->n_plugs; i++) {
		uint32_t one = i % wiring->n_plugs, poor = block[plugs[one].chip], other, rich;

		other = plugs[one].peer == OCS_NONE ? ocs_wiring_pick(wiring, one) : OCS_NONE;
		if (other == OCS_NONE || block[plugs[other].chip] == poor)
			continue;
		rich = block[plugs[plugs[other].peer].chip];
		if ((links[rich] - 1) * chips[poor] <= links[poor] * chips[rich])
			continue;
		ocs_wiring_join(wiring, one, other);
		links[poor]++;
		links[rich]--;
	}
}

static uint32_t count_pieces(struct pieces *pieces)
{
	const struct ocs_wiring *wiring = pieces->wiring;
	uint32_t n_chips = wiring->copper->n_chips, count = 0;

	memcpy(pieces->sets, pieces->copper, n_chips * sizeof(*pieces->sets));
	for (uint32_t i = 0; i < wiring->n_plugs; i++)
		if (wiring->plugs[i].peer < i)
			ocs_sets_join(pieces->sets, wiring->plugs[i].chip,
				      wiring->plugs[wiring->plugs[i].peer].chip);
	for (uint32_t chip = 0; chip < n_chips; chip++)
		count += pieces->sets[chip] == chip;
	return count;
}

static uint32_t piece_of(struct pieces *pieces, uint32_t plug)
{
	return ocs_set_of(pieces->sets, pieces->wiring->plugs[plug].chip);
}

static uint32_t largest_piece(struct pieces *pieces)
{
	return ocs_largest_set(pieces->sets, pieces->wiring->copper->n_chips, pieces->list);
}

/* Two plugs in different pieces that could be joined. */
static bool find_bridge(struct pieces *pieces, uint32_t *one, uint32_t *other)
{
	struct ocs_wiring *wiring = pieces->wiring;
	uint32_t largest = largest_piece(pieces), count = 0;

	for (uint32_t plug = 0; plug < wiring->n_plugs; plug++)
		if (piece_of(pieces, plug) != largest)
			pieces->list[count++] = plug;
	for (uint32_t tries = 0; count && tries < 4 * count + PATIENCE; tries++) {
		*one = pieces->list[ocs_random(&wiring->random, count)];
		*other = ocs_wiring_pick(wiring, *one);
		if (*other != OCS_NONE && piece_of(pieces, *one) != piece_of(pieces, *other))
			return true;
	}
	return false;
}

/* A move that leaves as many pieces is kept too, since it may free the plug that another needs. */
static bool connect_pieces(struct pieces *pieces)
{
	struct ocs_wiring *wiring = pieces->wiring;
	uint32_t count = count_pieces(pieces), idle = 0, one, other;

	while (count > 1 && idle++ < PATIENCE && find_bridge(pieces, &one, &other)) {
		uint32_t peers[] = { wiring->plugs[one].peer, wiring->plugs[other].peer }, now;

		ocs_wiring_join(wiring, one, other);
		now = count_pieces(pieces);
		if (now > count) {
			ocs_wiring_undo(wiring, one, other, peers);
			now = count_pieces(pieces);
		}
		if (now < count)
			idle = 0;
		count = now;
	}
	return count == 1;
}

static uint32_t count_wasted(const struct ocs_wiring *wiring, uint32_t one, uint32_t other)
{
	return ocs_wiring_waste(wiring, one) + ocs_wiring_waste(wiring, other);
}

/* The chips of a wasted link stay joined without it, so the move disconnects nothing. */
static void move_wasted(struct ocs_wiring *wiring, uint32_t one)
{
	uint32_t other = ocs_wiring_pick(wiring, one), before = count_wasted(wiring, one, other);
	uint32_t peers[] = { wiring->plugs[one].peer, wiring->plugs[other].peer };

	ocs_wiring_join(wiring, one, other);
	if (count_wasted(wiring, one, peers[0]) > before)
		ocs_wiring_undo(wiring, one, other, peers);
}

static void tidy(struct ocs_wiring *wiring)
{
	bool found = true;

	for (int pass = 0; found && pass < TIDY_PASSES; pass++) {
		found = false;
		for (uint32_t plug = 0; plug < wiring->n_plugs; plug++) {
			if (!ocs_wiring_waste(wiring, plug))
				continue;
			move_wasted(wiring, plug);
			found = true;
		}
	}
	/* A double link adds capacity; one from a chip to itself would only move mirrors. */
	for (struct ocs_plug *plug = wiring->plugs; plug < wiring->plugs + wiring->n_plugs;
	     plug++) {
		if (plug->peer == OCS_NONE || wiring->plugs[plug->peer].chip != plug->chip)
			continue;
		wiring->plugs[plug->peer].peer = OCS_NONE;
		plug->peer = OCS_NONE;
	}
}

static void mark_stranded(struct pieces *pieces, uint64_t *stranded)
{
	const struct ocs_graph *copper = pieces->wiring->copper;
	uint32_t largest = largest_piece(pieces);

	for (uint32_t chip = 0; chip < copper->n_chips; chip++) {
		stranded += chip && copper->chips[chip].cube != copper->chips[chip - 1].cube;
		if (ocs_set_of(pieces->sets, chip) != largest)
			*stranded |= BIT64(copper->chips[chip].chip);
	}
}

static int mend(struct pieces *pieces, uint64_t *stranded)
{
	struct ocs_wiring *wiring = pieces->wiring;
	const struct ocs_graph *copper = wiring->copper;

	ocs_sets_init(pieces->copper, copper->n_chips);
	for (uint32_t i = 0; i < copper->n_edges; i++)
		ocs_sets_join(pieces->copper, copper->edges[i].chip[0], copper->edges[i].chip[1]);
	for (uint32_t i = 0; i < wiring->n_pools; i++)
		join_loose(wiring, &wiring->pools[i], pieces->list);
	share_out(pieces);
	if (connect_pieces(pieces)) {
		tidy(wiring);
		return 0;
	}
	if (stranded)
		mark_stranded(pieces, stranded);
	return -ENOLINK;
}

int ocs_wiring_mend(struct ocs_wiring *wiring, uint64_t *stranded)
{
	uint32_t n_chips = wiring->copper->n_chips;
	struct pieces pieces = { .wiring = wiring };
	int err = -ENOMEM;

	if (OCS_NEW(pieces.copper, n_chips) && OCS_NEW(pieces.sets, n_chips) &&
	    OCS_NEW(pieces.list, MAX(n_chips, wiring->n_plugs)))
		err = mend(&pieces, stranded);
	free(pieces.copper);
	free(pieces.sets);
	free(pieces.list);
	return err;
}
