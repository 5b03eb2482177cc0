// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * Choosing the interfaces of links. On several switches this is edge colouring,
 * for which no quick exact way is known. A wish that finds no free pair of ends
 * takes one from another wish, which then looks for itself; that follows the
 * alternating paths of a matching. Random steps leave their cycles: regular
 * cabling does best with few of them, and irregular cabling needs many.
 */
#include "links.h"
#include "model/portmap.h"

/* In pairs of ends looked at. A small lab can afford a long search. */
#define EFFORT_A_WISH 4000
#define EFFORT_A_FIRST_WISH 200000
#define FIRST_WISHES 200
/* The odds of a random step double after so many steps for each wish, and then start over. */
#define STEPS_A_HEAT 32
#define HEATS 10
#define MAX_ENDS (OCS_MAX_CUBE_CHIPS * OCS_DIRS)

struct matcher {
	struct ocs_portmap map;
	const struct ocs_pod *pod;
	const struct ocs_wish *wishes;
	struct ocs_link *links;
	size_t count;
	/* For each link end of the pod, the wish that has it plus one, or 0. */
	uint32_t *holders;
	/* The wishes that have only one choice. */
	bool *pinned;
	uint32_t *waiting;
	size_t n_waiting;
	/* Until a wish has lost its ends, they are met in their order. */
	bool disturbed;
	uint64_t seed, steps;
	int64_t effort;
	struct ocs_error *error;
};

/* An end that has a cable, or else faces @across over copper. */
struct socket {
	struct ocs_end end, across;
	const struct ocs_cable *cable;
	uint32_t holder;
};

/* The usable ends of both sides of a wish. */
struct choices {
	struct socket sockets[2][MAX_ENDS];
	size_t count[2];
};

static uint32_t *holder_of(const struct matcher *m, struct ocs_end end)
{
	return &m->holders[ocs_end_number(m->pod, end)];
}

static uint32_t roll(struct matcher *m, uint32_t limit)
{
	m->seed = m->seed * 6364136223846793005 + 1442695040888963407;
	return (m->seed >> 33) % limit;
}

static void list_choices(const struct matcher *m, const struct ocs_wish *wish, struct choices *c)
{
	for (int side = 0; side < 2; side++) {
		c->count[side] = 0;
		for (uint64_t chips = wish->device[side].chips; chips; chips &= chips - 1) {
			struct socket s = { .end = { wish->device[side].cube, ocs_lowest(chips),
						     0 } };

			for (; s.end.dir < OCS_DIRS; s.end.dir++) {
				if (wish->dir[side] != OCS_NONE && wish->dir[side] != s.end.dir)
					continue;
				s.cable = ocs_cable_at(&m->map, s.end);
				s.holder = *holder_of(m, s.end);
				if (s.cable || ocs_copper_peer(m->pod, s.end, &s.across))
					c->sockets[side][c->count[side]++] = s;
			}
		}
	}
}

static bool can_join(const struct socket *one, const struct socket *other)
{
	if (one->cable)
		return other->cable && ocs_cables_can_join(one->cable, other->cable);
	return !ocs_compare_ends(&one->across, &other->end);
}

static struct ocs_text side_text(const struct matcher *m, const struct ocs_wish *wish, int side)
{
	struct ocs_member device = wish->device[side];

	if (wish->dir[side] == OCS_NONE)
		return ocs_device_text(m->map.snapshot, device);
	return ocs_host_end_text(m->map.snapshot, ocs_first_end(device, wish->dir[side]));
}

static void give(struct matcher *m, uint32_t index, struct ocs_link link)
{
	const struct ocs_end ends[] = { link.end, link.peer };

	for (int i = 0; i < 2; i++) {
		uint32_t loser = *holder_of(m, ends[i]);

		if (!loser--)
			continue;
		*holder_of(m, m->links[loser].end) = 0;
		*holder_of(m, m->links[loser].peer) = 0;
		m->waiting[m->n_waiting++] = loser;
		m->disturbed = true;
	}
	m->links[index] = link;
	*holder_of(m, link.end) = index + 1;
	*holder_of(m, link.peer) = index + 1;
}

static int cannot_join(const struct matcher *m, const struct ocs_wish *wish)
{
	if (wish->dir[0] != OCS_NONE && wish->dir[1] != OCS_NONE)
		return ocs_cannot_join(&m->map,
				       (struct ocs_link){
					       ocs_first_end(wish->device[0], wish->dir[0]),
					       ocs_first_end(wish->device[1], wish->dir[1]) },
				       m->error);
	return ocs_invalid(m->error, "no copper or cable can join %s to %s",
			   side_text(m, wish, 0).text, side_text(m, wish, 1).text);
}

/* @asked counts the links of each device: by its lowest chip, and as chip, host or cube. */
static int check_degree(const struct matcher *m, const struct ocs_wish *wish, int side,
			size_t n_ends, uint32_t (*asked)[3])
{
	struct ocs_member device = wish->device[side];
	int kind = ocs_popcount(device.chips) == 1
			   ? 0
			   : 1 + (device.chips == ocs_all_chips(m->pod->cube_size));
	uint32_t chip = device.cube * ocs_chips_a_cube(m->pod) + ocs_lowest(device.chips);

	if (++asked[chip][kind] <= n_ends || wish->dir[side] != OCS_NONE)
		return 0;
	return ocs_invalid(m->error, "%s has %zu interface%s, and this is one link more for it",
			   side_text(m, wish, side).text, n_ends, ocs_plural(n_ends));
}

/* Refuse a wish that can never be met, and meet one that has a single choice. */
static int examine(struct matcher *m, uint32_t index, struct choices *c, uint32_t (*asked)[3])
{
	const struct ocs_wish *wish = &m->wishes[index];
	const struct socket *only[2] = {};
	int found = 0;

	if (wish->device[0].cube == wish->device[1].cube && wish->dir[0] == wish->dir[1] &&
	    wish->device[0].chips == wish->device[1].chips &&
	    ocs_popcount(wish->device->chips) == 1)
		return ocs_invalid(m->error, "it joins %s to itself", side_text(m, wish, 0).text);
	list_choices(m, wish, c);
	for (size_t i = 0; i < c->count[0] && found < 2; i++) {
		for (size_t j = 0; j < c->count[1] && found < 2; j++) {
			if (!can_join(&c->sockets[0][i], &c->sockets[1][j]))
				continue;
			only[0] = &c->sockets[0][i];
			only[1] = &c->sockets[1][j];
			found++;
		}
	}
	if (!found)
		return cannot_join(m, wish);
	for (int side = 0; side < 2; side++) {
		if (found == 1 && only[side]->holder)
			return ocs_invalid(m->error, "%s is needed on line %u too",
					   ocs_host_end_text(m->map.snapshot, only[side]->end).text,
					   m->wishes[only[side]->holder - 1].line);
		if (check_degree(m, wish, side, c->count[side], asked))
			return -EINVAL;
	}
	m->pinned[index] = found == 1;
	if (found == 1)
		give(m, index, (struct ocs_link){ only[0]->end, only[1]->end });
	return 0;
}

/*
 * Lower is better: copper, then plus to minus along one axis, then any free pair;
 * then what it takes from others, the wish that has just been met least of all.
 */
static uint32_t cost_of(const struct socket *one, const struct socket *other, uint32_t last)
{
	uint32_t losers = !!one->holder + (other->holder && other->holder != one->holder);

	if (losers)
		return 2 + 2 * losers + (one->holder == last || other->holder == last);
	if (!one->cable)
		return 0;
	return other->end.dir != (one->end.dir ^ 1) ? 3 : 1 + !OCS_DIR_IS_PLUS(one->end.dir);
}

/* False if wishes with no other choice have all that this one could take. */
static bool meet(struct matcher *m, uint32_t index, uint32_t last, struct choices *c)
{
	uint32_t heat = m->steps++ / (STEPS_A_HEAT * (m->count + 1)) % HEATS;
	bool at_random = !roll(m, 8U << (HEATS - 1 - heat));
	uint32_t best = UINT32_MAX, ties = 0;
	struct ocs_link link = {};

	list_choices(m, &m->wishes[index], c);
	for (size_t i = 0; i < c->count[0] && best; i++) {
		const struct socket *one = &c->sockets[0][i];

		if (one->holder && (best <= 3 || m->pinned[one->holder - 1]))
			continue;
		m->effort -= (int64_t)c->count[1];
		for (const struct socket *other = c->sockets[1];
		     other < c->sockets[1] + c->count[1]; other++) {
			uint32_t cost;

			if (!can_join(one, other) ||
			    (other->holder && m->pinned[other->holder - 1]))
				continue;
			cost = cost_of(one, other, last);
			cost = at_random ? MIN(cost, 4) : cost;
			ties = cost < best ? 1 : ties + (cost == best);
			if (cost < best || (cost == best && cost > 3 && !roll(m, ties)))
				link = (struct ocs_link){ one->end, other->end };
			best = MIN(best, cost);
		}
	}
	if (ties)
		give(m, index, link);
	return ties;
}

static int search(struct matcher *m, struct choices *c, uint32_t *line)
{
	uint32_t last = 0;

	for (size_t i = m->count; i--;)
		if (!m->pinned[i])
			m->waiting[m->n_waiting++] = i;
	while (m->n_waiting) {
		size_t next = !m->disturbed || roll(m, 8) ? m->n_waiting - 1
							  : roll(m, m->n_waiting);
		uint32_t index = m->waiting[next];
		const struct ocs_wish *wish = &m->wishes[index];

		m->waiting[next] = m->waiting[--m->n_waiting];
		*line = wish->line;
		if (m->effort < 0)
			return ocs_invalid(m->error,
					   "no interfaces were found for %s to %s beside the other links: both ends of a link must be on one switch",
					   side_text(m, wish, 0).text, side_text(m, wish, 1).text);
		if (!meet(m, index, last, c))
			return ocs_invalid(m->error,
					   "other links need all interfaces that could join %s to %s",
					   side_text(m, wish, 0).text, side_text(m, wish, 1).text);
		last = index + 1;
	}
	return 0;
}

static int compare_sides(const struct ocs_wish *one, int i, const struct ocs_wish *other, int j)
{
	uint64_t left = one->device[i].chips, right = other->device[j].chips;

	if (one->device[i].cube != other->device[j].cube)
		return (int)(one->device[i].cube - other->device[j].cube);
	return left != right ? (left > right) - (left < right) : (int)(one->dir[i] - other->dir[j]);
}

static int compare_wishes(const void *left, const void *right)
{
	const struct ocs_wish *one = left, *other = right;

	return compare_sides(one, 0, other, 0) ?: compare_sides(one, 1, other, 1);
}

/* Errors are found in the order of the file, and the choice is made in an order of our own. */
static int match(struct matcher *m, struct ocs_wish *wishes, struct choices *c,
		 uint32_t (*asked)[3], uint32_t *line)
{
	size_t n_chips = (size_t)m->pod->n_cubes * ocs_chips_a_cube(m->pod);

	for (int sorted = 0; sorted < 2; sorted++) {
		size_t n_pinned = 0;

		for (size_t i = 0; i < m->count; i++) {
			*line = wishes[i].line;
			if (examine(m, i, c, asked))
				return -EINVAL;
			n_pinned += m->pinned[i];
		}
		if (sorted || n_pinned == m->count)
			break;
		for (struct ocs_wish *w = wishes; w < wishes + m->count; w++)
			if (compare_sides(w, 0, w, 1) > 0)
				*w = (struct ocs_wish){ { w->device[1], w->device[0] },
							{ w->dir[1], w->dir[0] },
							w->line };
		qsort(wishes, m->count, sizeof(*wishes), compare_wishes);
		memset(m->holders, 0, n_chips * OCS_DIRS * sizeof(*m->holders));
		memset(asked, 0, n_chips * sizeof(*asked));
	}
	return search(m, c, line);
}

int ocs_match_links(const struct ocs_snapshot *snapshot, struct ocs_wish *wishes, size_t count,
		    struct ocs_link *links, const char *file, struct ocs_error *error)
{
	size_t n_chips = (size_t)snapshot->pod.n_cubes * ocs_chips_a_cube(&snapshot->pod);
	struct matcher m = { .pod = &snapshot->pod,
			     .wishes = wishes,
			     .links = links,
			     .count = count,
			     .holders = calloc(n_chips * OCS_DIRS, sizeof(*m.holders)),
			     .pinned = calloc(count, sizeof(*m.pinned)),
			     .waiting = calloc(count, sizeof(*m.waiting)),
			     .effort = (int64_t)(EFFORT_A_WISH * count +
						 EFFORT_A_FIRST_WISH * MIN(count, FIRST_WISHES)),
			     .error = error };
	uint32_t(*asked)[3] = calloc(n_chips, sizeof(*asked)), line = 0;
	struct choices *choices = malloc(sizeof(*choices));
	int err = ocs_portmap_init(&m.map, snapshot, error);

	if (!m.holders || !m.pinned || !m.waiting || !asked || !choices)
		err = ocs_no_memory(error);
	err = err ?: match(&m, wishes, choices, asked, &line);
	ocs_portmap_release(&m.map);
	free(m.holders);
	free(m.pinned);
	free(m.waiting);
	free(asked);
	free(choices);
	return ocs_at(err, file, line, error);
}
