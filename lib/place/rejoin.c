// SPDX-License-Identifier: LGPL-2.1-or-later
/* Mending a graph that has lost hosts: spares come in, and only loose link ends are joined. */
#include "joints.h"
#include "model/sets.h"

/* Chips are numbered as in a link list here, whether the graph has them or not. */
struct loose_end {
	struct ocs_end end;
	uint32_t kind;
	bool on_spare;
};

struct rejoining {
	struct ocs_sparing sparing;
	struct ocs_mending *mending;
	uint32_t n_numbers;
	/* For each chip and direction, the chip plus one that a circuit leads to, or 0. */
	uint32_t (*peers)[OCS_DIRS];
	/* The pieces that are joined so far, and a count for each. */
	uint32_t *sets;
	uint32_t *tally;
	/* By kind; those of kind i start at first[i]. */
	struct loose_end *ends;
	size_t n_ends;
	uint32_t first[OCS_KINDS + 1];
};

#define ocs_for_each_end(it, r) \
	for (struct loose_end * (it) = (r)->ends; (it) < (r)->ends + (r)->n_ends; (it)++)

static uint32_t number_of(struct ocs_end end)
{
	return end.cube * OCS_MAX_CUBE_CHIPS + end.chip;
}

static bool has_chip(const struct rejoining *r, uint32_t number)
{
	return r->sparing.has[number / OCS_MAX_CUBE_CHIPS] >> number % OCS_MAX_CUBE_CHIPS & 1;
}

static bool is_loose(const struct rejoining *r, struct ocs_end end)
{
	return !r->peers[number_of(end)][end.dir];
}

static uint32_t piece_of(struct rejoining *r, struct ocs_end end)
{
	return ocs_set_of(r->sets, number_of(end));
}

static void add_link(struct rejoining *r, struct ocs_end one, struct ocs_end other)
{
	r->mending->links[r->mending->n_links++] = (struct ocs_link){ one, other };
	r->peers[number_of(one)][one.dir] = number_of(other) + 1;
	r->peers[number_of(other)][other.dir] = number_of(one) + 1;
	ocs_sets_join(r->sets, number_of(one), number_of(other));
}

static void add_copper(struct rejoining *r, uint32_t cube)
{
	const struct ocs_joints *joints = &r->sparing.joints;
	uint64_t chips = r->sparing.has[cube];

	for (uint32_t axis = 0; axis < OCS_AXES; axis++) {
		for (uint64_t to = ocs_copper(joints, chips, OCS_DIR_PLUS(axis)) & chips; to;
		     to &= to - 1) {
			uint32_t number = cube * OCS_MAX_CUBE_CHIPS + ocs_lowest(to);

			ocs_sets_join(r->sets, number, number - joints->stride[axis]);
		}
	}
}

static void add_ends(struct rejoining *r, struct ocs_member member, bool on_spare)
{
	const struct ocs_joints *joints = &r->sparing.joints;
	struct ocs_cables cables = ocs_cables_of(joints->snapshot, member.cube);

	ocs_for_each_joint(cable, joints, cables, member.chips)
		if (is_loose(r, cable->end))
			r->ends[r->n_ends++] = (struct loose_end){ cable->end,
								   ocs_kind_of(joints, cable),
								   on_spare };
	add_copper(r, member.cube);
}

/* The graph without the hosts that leave. */
static void keep_the_rest(struct rejoining *r, const struct ocs_link *links, size_t n_links)
{
	const struct ocs_slice *slice = r->sparing.slice;

	ocs_sparing_begin(&r->sparing, r->mending->moves, r->mending->n_moves);
	ocs_sets_init(r->sets, r->n_numbers);
	memset(r->peers, 0, r->n_numbers * sizeof(*r->peers));
	r->mending->n_links = 0;
	r->n_ends = 0;
	for (size_t i = 0; i < n_links; i++)
		if (has_chip(r, number_of(links[i].end)) && has_chip(r, number_of(links[i].peer)))
			add_link(r, links[i].end, links[i].peer);
	for (uint32_t i = 0; i < slice->n_members; i++) {
		uint32_t cube = slice->members[i].cube;

		add_ends(r, (struct ocs_member){ cube, r->sparing.has[cube] }, false);
	}
	ocs_for_each_end(end, r)
		r->sparing.loose[end->kind]++;
}

static int compare_ends(const void *left, const void *right)
{
	const struct loose_end *one = left, *other = right;

	if (one->kind != other->kind)
		return (int)one->kind - (int)other->kind;
	return ((int)number_of(one->end) - (int)number_of(other->end)) * OCS_DIRS + one->end.dir -
	       other->end.dir;
}

static void sort_ends(struct rejoining *r)
{
	qsort(r->ends, r->n_ends, sizeof(*r->ends), compare_ends);
	for (uint32_t kind = 0, i = 0; kind <= OCS_KINDS; kind++) {
		while (i < r->n_ends && r->ends[i].kind < kind)
			i++;
		r->first[kind] = i;
	}
}

static uint32_t largest_piece(struct rejoining *r)
{
	uint32_t largest = 0;

	memset(r->tally, 0, r->n_numbers * sizeof(*r->tally));
	for (uint32_t number = 0; number < r->n_numbers; number++) {
		uint32_t piece = ocs_set_of(r->sets, number);

		r->tally[piece] += has_chip(r, number);
		if (r->tally[piece] > r->tally[largest])
			largest = piece;
	}
	return largest;
}

/* Higher is better: a new neighbour, and for a spare one that stayed. 0 if they cannot join. */
static uint32_t merit_of(struct rejoining *r, struct ocs_end end, const struct loose_end *mate)
{
	bool is_new = true;

	if (!is_loose(r, mate->end) || number_of(mate->end) == number_of(end))
		return 0;
	for (uint32_t dir = 0; dir < OCS_DIRS; dir++)
		is_new &= r->peers[number_of(end)][dir] != number_of(mate->end) + 1;
	return 1 + !mate->on_spare + 2 * is_new + 4 * (piece_of(r, end) != piece_of(r, mate->end));
}

/* The best end for @end to join, in @piece unless that is %OCS_NONE; or NULL. */
static const struct loose_end *best_mate(struct rejoining *r, const struct loose_end *end,
					 uint32_t piece)
{
	const struct loose_end *best = NULL;
	uint32_t kind = ocs_mate(end->kind), most = 0;

	for (uint32_t i = r->first[kind]; i < r->first[kind + 1] && is_loose(r, end->end); i++) {
		uint32_t merit = merit_of(r, end->end, &r->ends[i]);

		if (merit > most && (piece == OCS_NONE || piece_of(r, r->ends[i].end) == piece)) {
			most = merit;
			best = &r->ends[i];
		}
	}
	return best;
}

/* Join a piece to that of @root: the one with the most loose ends, which may join others. */
static bool join_a_piece(struct rejoining *r, uint32_t root)
{
	const struct loose_end *best = NULL, *its_mate = NULL;
	uint32_t trunk = ocs_set_of(r->sets, root), most = 0;

	ocs_for_each_end(end, r)
		r->tally[piece_of(r, end->end)] = 0;
	ocs_for_each_end(end, r)
		r->tally[piece_of(r, end->end)] += is_loose(r, end->end);
	ocs_for_each_end(end, r) {
		uint32_t piece = piece_of(r, end->end);
		const struct loose_end *mate;

		if (piece == trunk || r->tally[piece] <= most)
			continue;
		mate = best_mate(r, end, trunk);
		if (mate) {
			most = r->tally[piece];
			best = end;
			its_mate = mate;
		}
	}
	if (best)
		add_link(r, best->end, its_mate->end);
	return best;
}

static void join_ends(struct rejoining *r)
{
	uint32_t root = largest_piece(r);

	sort_ends(r);
	while (join_a_piece(r, root))
		;
	for (int on_spare = 1; on_spare >= 0; on_spare--) {
		ocs_for_each_end(end, r) {
			const struct loose_end *mate = NULL;

			if (end->on_spare == on_spare)
				mate = best_mate(r, end, OCS_NONE);
			if (mate)
				add_link(r, end->end, mate->end);
		}
	}
}

/* Returns -EAGAIN if healthy hosts were cut off, and now have moves of their own. */
static int move_stranded(struct rejoining *r, struct ocs_error *error)
{
	struct ocs_mending *mending = r->mending;
	uint32_t trunk = largest_piece(r);
	size_t before = mending->n_moves;

	if (r->tally[trunk] == r->sparing.slice->n_chips)
		return 0;
	for (uint32_t number = 0; number < r->n_numbers; number++) {
		uint32_t cube = number / OCS_MAX_CUBE_CHIPS, chip = number % OCS_MAX_CUBE_CHIPS;
		uint64_t host = r->sparing.joints.host[chip];

		if (has_chip(r, number) && host & r->sparing.had[cube] &&
		    chip == ocs_lowest(host) && ocs_set_of(r->sets, number) != trunk)
			mending->moves[mending->n_moves++] =
				(struct ocs_move){ .from = { cube, host } };
	}
	if (mending->n_moves > before)
		return -EAGAIN;
	return ocs_fail(error, -ENOSPC,
			"no spare for %s, which is unchanged: too few link ends are loose to join any",
			r->sparing.slice->name);
}

static int try_once(struct rejoining *r, const struct ocs_link *links, size_t n_links,
		    struct ocs_error *error)
{
	struct ocs_mending *mending = r->mending;
	int err;

	keep_the_rest(r, links, n_links);
	err = ocs_sparing_choose(&r->sparing, mending->moves, mending->n_moves, error);
	if (err)
		return err;
	for (size_t i = 0; i < mending->n_moves; i++)
		add_ends(r, mending->moves[i].to, true);
	join_ends(r);
	return move_stranded(r, error);
}

static int mend(struct rejoining *r, const struct ocs_link *links, size_t n_links,
		struct ocs_error *error)
{
	struct ocs_mending *mending = r->mending;
	int err;

	do
		err = try_once(r, links, n_links, error);
	while (err == -EAGAIN);
	if (err)
		return err;
	mending->members = ocs_move_members(r->sparing.slice, mending->moves, mending->n_moves,
					    &mending->n_members);
	return mending->members ? 0 : ocs_no_memory(error);
}

int ocs_mend_graph(const struct ocs_snapshot *snapshot, const struct ocs_slice *slice,
		   const struct ocs_link *links, size_t n_links, const struct ocs_limits *limits,
		   const struct ocs_move *moves, size_t count, struct ocs_mending *mending,
		   struct ocs_error *error)
{
	struct rejoining r = { .mending = mending,
			       .n_numbers = snapshot->n_cubes * OCS_MAX_CUBE_CHIPS };
	int err = ocs_sparing_init(&r.sparing, snapshot, slice, limits, error);

	*mending = (struct ocs_mending){};
	if (!err && !(OCS_NEW(r.peers, r.n_numbers) && OCS_NEW(r.sets, r.n_numbers) &&
		      OCS_NEW(r.tally, r.n_numbers) && OCS_NEW(r.ends, OCS_DIRS * slice->n_chips) &&
		      OCS_NEW(mending->links, OCS_AXES * slice->n_chips) &&
		      OCS_NEW(mending->moves, slice->n_chips)))
		err = ocs_no_memory(error);
	if (!err) {
		while (mending->n_moves < count)
			mending->moves[mending->n_moves++] = *moves++;
		err = mend(&r, links, n_links, error);
	}
	ocs_sparing_release(&r.sparing);
	free(r.peers);
	free(r.sets);
	free(r.tally);
	free(r.ends);
	return err;
}

void ocs_mending_release(struct ocs_mending *mending)
{
	free(mending->moves);
	free(mending->members);
	free(mending->links);
	*mending = (struct ocs_mending){};
}
