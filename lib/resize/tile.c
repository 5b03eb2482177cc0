// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * Matchings for tori of any size. The old torus is cut into blocks that are laid
 * into the new one, once for each corner to begin at. Annealing then mends what
 * members that must go or stay have spoilt.
 */
#include "matching.h"
#include "model/random.h"

/* Corners are tried until this many nodes have been laid. */
#define TILING_WORK 400000
#define SWAPS_A_PAIR 2000
#define MOST_SWAPS 400000
/* A swap that loses a face is taken once in this many times, at first and at the end. */
#define HOT_ODDS 6
#define COLD_ODDS 100

enum crossing {
	CROSS_OLD_WRAPS = 1,
	CROSS_NEW_WRAPS = 2,
	N_CROSSINGS = 4,
};

struct pair {
	uint32_t node;
	uint32_t place;
};

struct tiling {
	struct ocs_matching *matching;
	/* A lattice looks the same from each node: this is where each goes when 0 is shifted. */
	uint32_t image[OCS_MAX_CUBES];
	bool cut[OCS_MAX_CUBES];
	/* The last block that covered each place, if only with a member that is left out. */
	uint32_t cover[OCS_MAX_CUBES];
	struct pair queue[OCS_MAX_CUBES];
	uint32_t n_blocks;
	uint32_t n_matched;
	/* How many members that may stay still can. */
	uint32_t quota;
	unsigned int crossing;
};

static void shift(const struct ocs_lattice *lattice, uint32_t origin, uint32_t *image)
{
	const struct ocs_node *nodes = lattice->nodes;

	image[0] = origin;
	for (uint32_t i = 0; i < lattice->count; i++)
		for (size_t axis = 0; axis < OCS_AXES; axis++)
			if (!(nodes[i].wraps & 1U << axis))
				image[nodes[i].near[OCS_DIR_PLUS(axis)]] =
					nodes[image[i]].near[OCS_DIR_PLUS(axis)];
}

static bool can_stay(const struct tiling *tiling, uint32_t node)
{
	enum ocs_role role = tiling->matching->old.nodes[tiling->image[node]].role;

	return role == OCS_ROLE_MUST || (role == OCS_ROLE_MAY && tiling->quota);
}

static void lay(struct tiling *tiling, struct pair pair, struct pair **tail)
{
	uint32_t member = tiling->image[pair.node];

	tiling->cut[pair.node] = true;
	tiling->cover[pair.place] = tiling->n_blocks;
	*(*tail)++ = pair;
	if (!can_stay(tiling, pair.node))
		return;
	tiling->quota -= tiling->matching->old.nodes[member].role == OCS_ROLE_MAY;
	tiling->n_matched++;
	ocs_match(tiling->matching, member, pair.place);
}

static void lay_block(struct tiling *tiling, struct pair corner)
{
	const struct ocs_node *old = tiling->matching->old.nodes,
			      *new = tiling->matching->new.nodes;
	struct pair *tail = tiling->queue;

	tiling->n_blocks++;
	lay(tiling, corner, &tail);
	for (const struct pair *at = tiling->queue; at < tail; at++) {
		uint32_t walls = (tiling->crossing & CROSS_OLD_WRAPS ? 0 : old[at->node].wraps) |
				 (tiling->crossing & CROSS_NEW_WRAPS ? 0 : new[at->place].wraps);

		for (size_t axis = 0; axis < OCS_AXES; axis++) {
			struct pair next = { old[at->node].near[OCS_DIR_PLUS(axis)],
					     new[at->place].near[OCS_DIR_PLUS(axis)] };

			if (!(walls & 1U << axis) && !tiling->cut[next.node] &&
			    new[next.place].mate == OCS_NONE &&
			    tiling->cover[next.place] != tiling->n_blocks)
				lay(tiling, next, &tail);
		}
	}
}

static void tile(struct tiling *tiling)
{
	struct ocs_matching *matching = tiling->matching;
	struct pair corner = {};

	ocs_matching_clear(matching);
	tiling->n_matched = 0;
	tiling->quota = matching->size;
	for (uint32_t i = 0; i < matching->old.count; i++) {
		tiling->cut[i] = false;
		tiling->quota -= matching->old.nodes[i].role == OCS_ROLE_MUST;
	}
	for (; tiling->n_matched < matching->size; corner.node++) {
		if (corner.node && (tiling->cut[corner.node] || !can_stay(tiling, corner.node)))
			continue;
		while (matching->new.nodes[corner.place].mate != OCS_NONE)
			corner.place++;
		lay_block(tiling, corner);
	}
	ocs_matching_offer(matching);
}

/* Match as in the best matching, shifted to begin at @origin of the new torus. */
static void recall(struct tiling *tiling, uint32_t origin)
{
	struct ocs_matching *matching = tiling->matching;

	shift(&matching->new, origin, tiling->image);
	ocs_matching_clear(matching);
	for (uint32_t i = 0; i < matching->new.count; i++)
		ocs_match(matching, matching->new.nodes[i].best, tiling->image[i]);
}

/* Put @member at @place, and whoever is there where @member was. */
static void trade(struct ocs_matching *matching, uint32_t member, uint32_t place)
{
	uint32_t other = matching->new.nodes[place].mate, left = matching->old.nodes[member].mate;

	ocs_unmatch(matching, member);
	ocs_unmatch(matching, other);
	ocs_match(matching, member, place);
	ocs_match(matching, other, left);
}

/* Try to bring a member next to one of its old neighbours. */
static void try_trade(struct ocs_matching *matching, uint32_t odds, uint64_t *random)
{
	const struct ocs_node *old = matching->old.nodes, *new = matching->new.nodes;
	uint32_t member = ocs_random(random, matching->old.count),
		 dir = ocs_random(random, OCS_DIRS);
	uint32_t near = old[old[member].near[dir]].mate, left = old[member].mate, place, other;
	int64_t floor = matching->score - matching->size;

	place = near == OCS_NONE ? ocs_random(random, matching->new.count)
				 : new[near].near[dir ^ 1];
	other = new[place].mate;
	if (!old[member].role || other == member ||
	    (left == OCS_NONE && old[other].role == OCS_ROLE_MUST))
		return;
	while (!ocs_random(random, odds))
		floor -= matching->weight[OCS_DIR_AXIS(dir)];
	trade(matching, member, place);
	if (matching->score >= floor)
		ocs_matching_offer(matching);
	else if (left == OCS_NONE)
		trade(matching, other, place);
	else
		trade(matching, member, left);
}

static void anneal(struct tiling *tiling)
{
	struct ocs_matching *matching = tiling->matching;
	uint32_t swaps = MIN(SWAPS_A_PAIR * matching->size, MOST_SWAPS);
	uint64_t random = 0;

	recall(tiling, 0);
	for (uint32_t i = 0; i < swaps && !ocs_keeps_most_circuits(matching); i++)
		try_trade(matching, HOT_ODDS + (COLD_ODDS - HOT_ODDS) * i / swaps, &random);
}

/* A shift of the whole keeps the same circuits, so take the one that keeps most coordinates. */
static void align(struct tiling *tiling)
{
	struct ocs_matching *matching = tiling->matching;
	uint32_t best = 0, most = 0;

	for (uint32_t origin = 0; origin < matching->new.count; origin++) {
		uint32_t kept = 0;

		shift(&matching->new, origin, tiling->image);
		for (uint32_t i = 0; i < matching->new.count; i++) {
			uint32_t member = matching->new.nodes[i].best;

			kept += member != OCS_NONE &&
				matching->old.nodes[member].twin == tiling->image[i];
		}
		best = kept > most ? origin : best;
		most = MAX(most, kept);
	}
	recall(tiling, best);
	ocs_matching_offer(matching);
}

int ocs_matching_guess(struct ocs_matching *matching, struct ocs_error *error)
{
	uint32_t count = matching->old.count,
		 stride = N_CROSSINGS * count * count / TILING_WORK + 1;
	struct tiling *tiling = calloc(1, sizeof(*tiling));

	if (!tiling)
		return ocs_no_memory(error);
	tiling->matching = matching;
	for (uint32_t i = 0; i < count && matching->best < matching->bound; i += stride) {
		shift(&matching->old, i, tiling->image);
		for (tiling->crossing = 0; tiling->crossing < N_CROSSINGS; tiling->crossing++)
			tile(tiling);
	}
	if (matching->best < matching->bound) {
		anneal(tiling);
		align(tiling);
	}
	free(tiling);
	return 0;
}
