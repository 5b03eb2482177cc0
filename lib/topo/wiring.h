/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The link ends of a slice that is being designed, and which are joined. */
#ifndef OCS_TOPO_WIRING_H
#define OCS_TOPO_WIRING_H

#include "internal.h"

/**
 * struct ocs_plug - a link end that has a cable
 * @end: where it is
 * @member: the index of its member
 * @chip: the rank of its chip
 * @pool: its pool
 * @peer: the plug that it is joined to, or %OCS_NONE
 */
struct ocs_plug {
	struct ocs_end end;
	uint32_t member;
	uint32_t chip;
	uint32_t pool;
	uint32_t peer;
};

/**
 * struct ocs_pool - plugs that can be joined to each other
 * @first: the first of them
 * @count: how many
 * @n_a: with circulators, this many have an A port, and come first; each joins one of the rest
 * @duplex: any two join
 */
struct ocs_pool {
	uint32_t first;
	uint32_t count;
	uint32_t n_a;
	bool duplex;
};

/**
 * struct ocs_wiring - a matching of plugs
 * @copper: the chips and their copper links
 * @plugs: by pool
 * @pools: by switch, then plane
 * @n_plugs: the length of @plugs
 * @n_pools: the length of @pools
 * @n_members: those of the request
 * @plug_at: by member and chip of its cube, then direction; %OCS_NONE where there is none
 * @random: the state of the random numbers
 */
struct ocs_wiring {
	struct ocs_graph *copper;
	struct ocs_plug *plugs;
	struct ocs_pool *pools;
	uint32_t n_plugs;
	uint32_t n_pools;
	uint32_t n_members;
	uint32_t (*plug_at)[OCS_DIRS];
	uint64_t random;
};

/* wiring.c. Release @wiring even after a failure. */
int ocs_wiring_init(struct ocs_wiring *wiring, const struct ocs_snapshot *snapshot,
		    const struct ocs_design *design, struct ocs_error *error);
void ocs_wiring_release(struct ocs_wiring *wiring);
/* A random plug that @plug could be joined to, or %OCS_NONE. */
uint32_t ocs_wiring_pick(struct ocs_wiring *wiring, uint32_t plug);
/* Join two plugs, and their former peers to each other. */
void ocs_wiring_join(struct ocs_wiring *wiring, uint32_t one, uint32_t other);
/* Join two loose plugs, if both exist and the cabling allows it. */
void ocs_wiring_offer(struct ocs_wiring *wiring, uint32_t one, uint32_t other);
void ocs_wiring_clear(struct ocs_wiring *wiring);
/* Take back the joining of @one and @other, given the peers that they had. */
void ocs_wiring_undo(struct ocs_wiring *wiring, uint32_t one, uint32_t other,
		     const uint32_t *peers);
/* 2 if the link of @plug returns to its chip, 1 if it doubles another, else 0. Takes %OCS_NONE. */
uint32_t ocs_wiring_waste(const struct ocs_wiring *wiring, uint32_t plug);
/* With no planes and no switches; NULL if out of memory. */
struct ocs_graph *ocs_wiring_graph(const struct ocs_wiring *wiring);

/* Each link has one such plug. */
static inline bool ocs_plug_leads(const struct ocs_wiring *wiring, uint32_t plug)
{
	return wiring->plugs[plug].peer != OCS_NONE && wiring->plugs[plug].peer > plug;
}

/*
 * mend.c: join loose plugs, connect the chips and move wasted links. With
 * -ENOLINK, @stranded, unless NULL, gets a bit for each chip that stays apart.
 */
int ocs_wiring_mend(struct ocs_wiring *wiring, uint64_t *stranded);

#endif
