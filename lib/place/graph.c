// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * Choosing the hosts of a graph. They are taken a piece at a time, a piece being
 * hosts that copper joins. Each piece spends one of its link ends and one that
 * is still loose, so a wiring that connects them all is known to exist.
 */
#include "joints.h"

struct offer {
	uint32_t cube;
	enum ocs_wear wear;
	uint64_t hosts;
	/* Those of the hosts that no try has had yet, and those that this try has. */
	uint64_t left;
	uint64_t taken;
	struct ocs_cables cables;
};

struct growth {
	struct ocs_joints joints;
	struct offer *offers;
	size_t n_offers;
	uint32_t wanted;
	uint32_t n_taken;
	/* The most chips that any try has joined, and all that are on offer. */
	uint32_t most;
	uint32_t n_free;
	uint32_t n_loose;
	uint32_t loose[OCS_KINDS];
};

/* Large pieces first: their copper makes a better graph, and meshes want the small ones. */
static int compare_offers(const void *left, const void *right)
{
	const struct offer *one = left, *other = right;

	if (one->wear != other->wear)
		return (int)one->wear - (int)other->wear;
	if (ocs_popcount(one->hosts) != ocs_popcount(other->hosts))
		return (int)ocs_popcount(other->hosts) - (int)ocs_popcount(one->hosts);
	return (int)one->cube - (int)other->cube;
}

static int compare_members(const void *left, const void *right)
{
	return (int)((const struct ocs_member *)left)->cube -
	       (int)((const struct ocs_member *)right)->cube;
}

static void list_offers(struct growth *growth, const struct ocs_site *site)
{
	for (size_t i = 0; i < site->count; i++) {
		struct offer offer = { .cube = site->order[i] };

		offer.hosts = ocs_free_hosts(&growth->joints, site, offer.cube, 0);
		if (!offer.hosts)
			continue;
		if (!site->pinned)
			offer.wear = ocs_graph_wear(&site->snapshot->cubes[offer.cube]);
		growth->offers[growth->n_offers++] = offer;
		growth->n_free += ocs_popcount(offer.hosts);
	}
	if (!site->pinned)
		qsort(growth->offers, growth->n_offers, sizeof(*growth->offers), compare_offers);
}

/* The hosts that copper joins to that of @chip, up to as many as are still wanted. */
static uint64_t piece_around(const struct growth *growth, const struct offer *offer, uint32_t chip)
{
	uint32_t size = ocs_popcount(growth->joints.host[chip]);
	uint64_t piece = 0, near = BIT64(chip);

	for (uint32_t n = growth->n_taken; near && n < growth->wanted; n += size) {
		piece |= growth->joints.host[ocs_lowest(near)];
		for (uint32_t dir = 0; dir < OCS_DIRS; dir++)
			near |= ocs_copper(&growth->joints, piece, dir);
		near &= offer->left & ~piece;
	}
	return piece;
}

static void take(struct growth *growth, struct offer *offer, uint64_t piece)
{
	ocs_for_each_joint(cable, &growth->joints, offer->cables, piece) {
		growth->loose[ocs_kind_of(&growth->joints, cable)]++;
		growth->n_loose++;
	}
	offer->left &= ~piece;
	offer->taken |= piece;
	growth->n_taken += ocs_popcount(piece);
}

/* Would joining @piece use up the last loose ends, while more hosts are wanted? */
static bool is_dead_end(const struct growth *growth, const struct offer *offer, uint64_t piece)
{
	uint32_t ends = growth->n_loose;

	if (ends > 1 || growth->n_taken + ocs_popcount(piece) == growth->wanted)
		return false;
	ocs_for_each_joint(cable, &growth->joints, offer->cables, piece)
		ends++;
	return ends == 2;
}

static bool take_piece(struct growth *growth, struct offer *offer)
{
	if (!offer->left)
		return false;
	if (!offer->cables.first)
		offer->cables = ocs_cables_of(growth->joints.snapshot, offer->cube);
	if (!growth->n_taken) {
		take(growth, offer, piece_around(growth, offer, ocs_lowest(offer->left)));
		return true;
	}
	ocs_for_each_joint(cable, &growth->joints, offer->cables, offer->left) {
		uint32_t kind = ocs_kind_of(&growth->joints, cable);
		uint64_t piece;

		if (!growth->loose[ocs_mate(kind)])
			continue;
		piece = piece_around(growth, offer, cable->end.chip);
		growth->most = MAX(growth->most, growth->n_taken + ocs_popcount(piece));
		if (is_dead_end(growth, offer, piece))
			continue;
		take(growth, offer, piece);
		growth->loose[kind]--;
		growth->loose[ocs_mate(kind)]--;
		growth->n_loose -= 2;
		return true;
	}
	return false;
}

/* Join what is left of the first @count offers to the first host among them. */
static void grow(struct growth *growth, size_t count)
{
	size_t first = 0, i;

	memset(growth->loose, 0, sizeof(growth->loose));
	growth->n_loose = 0;
	growth->n_taken = 0;
	for (i = 0; i < count; i++)
		growth->offers[i].taken = 0;
	for (i = 0; i < count && growth->n_taken < growth->wanted;) {
		if (!take_piece(growth, &growth->offers[i++]))
			continue;
		/* Its ends may reach a host that was skipped. */
		while (first < count && !growth->offers[first].left)
			first++;
		i = first;
	}
	growth->most = MAX(growth->most, growth->n_taken);
}

/* Cubes in better repair are called on only if no graph can be had from the others. */
static bool find_graph(struct growth *growth)
{
	uint32_t chips = 0;

	for (size_t count = 1; count <= growth->n_offers; count++) {
		const struct offer *last = &growth->offers[count - 1];

		chips += ocs_popcount(last->hosts);
		if (count < growth->n_offers &&
		    (chips < growth->wanted || last[1].wear == last->wear))
			continue;
		for (size_t i = 0; i < count; i++)
			growth->offers[i].left = growth->offers[i].hosts;
		do
			grow(growth, count);
		while (growth->n_taken && growth->n_taken < growth->wanted);
		if (growth->n_taken)
			return true;
	}
	return false;
}

static int list_members(const struct growth *growth, bool pinned, struct ocs_slice *slice,
			struct ocs_error *error)
{
	slice->n_members = 0;
	slice->members = calloc(growth->n_offers, sizeof(*slice->members));
	if (!slice->members)
		return ocs_no_memory(error);
	for (const struct offer *o = growth->offers; o < growth->offers + growth->n_offers; o++)
		if (o->taken)
			slice->members[slice->n_members++] = (struct ocs_member){ o->cube,
										  o->taken };
	if (!pinned)
		qsort(slice->members, slice->n_members, sizeof(*slice->members), compare_members);
	return 0;
}

/* Without @slice, only find out whether there is room. Returns -ENOSPC with no message. */
static int search(struct growth *growth, const struct ocs_site *site, struct ocs_slice *slice,
		  struct ocs_error *error)
{
	int err = ocs_joints_init(&growth->joints, site->snapshot, error);

	growth->offers = calloc(site->count, sizeof(*growth->offers));
	if (!err && !growth->offers)
		err = ocs_no_memory(error);
	if (!err) {
		list_offers(growth, site);
		err = find_graph(growth) ? 0 : -ENOSPC;
	}
	if (!err && slice)
		err = list_members(growth, site->pinned, slice, error);
	free(growth->offers);
	ocs_joints_release(&growth->joints);
	return err;
}

/* Could the site hold the graph if all of it were free and healthy? */
static int check_idle(const struct ocs_site *site, uint32_t n_chips, struct ocs_error *error)
{
	struct ocs_snapshot idle = *site->snapshot;
	struct growth growth = { .wanted = n_chips };
	struct ocs_site empty = *site;
	int err;

	idle.n_ports = 0;
	idle.n_switches = 0;
	idle.cubes = calloc(idle.n_cubes, sizeof(*idle.cubes));
	if (!idle.cubes)
		return ocs_no_memory(error);
	empty.snapshot = &idle;
	err = search(&growth, &empty, NULL, error);
	free(idle.cubes);
	if (err != -ENOSPC)
		return err;
	ocs_error_set(error, "a graph of %u chips can never go there: it may use %u on whole hosts",
		      n_chips, growth.n_free);
	if (growth.most < growth.n_free)
		ocs_error_add(error, ", and the cabling joins at most %u of them", growth.most);
	return -EINVAL;
}

static int no_room(const struct ocs_site *site, const struct growth *growth,
		   struct ocs_error *error)
{
	int err = check_idle(site, growth->wanted, error);

	if (err)
		return err;
	ocs_error_set(error, "no room for a graph of %u chip%s: %u %s free on whole healthy hosts",
		      growth->wanted, ocs_plural(growth->wanted), growth->n_free,
		      growth->n_free == 1 ? "is" : "are");
	if (growth->most < growth->n_free)
		ocs_error_add(error, ", and not all can be joined");
	ocs_error_add(error, "; of the cubes");
	ocs_explain_obstacles(site, error);
	if (growth->most)
		ocs_error_add(error, "\n  --chips %u would fit now", growth->most);
	return -ENOSPC;
}

static int check_count(const struct ocs_pod *pod, uint32_t n_chips, struct ocs_error *error)
{
	uint32_t host = ocs_volume(pod->host_size), all = pod->n_cubes * ocs_chips_a_cube(pod);
	uint32_t below = n_chips - n_chips % host;

	if (n_chips > all)
		return ocs_fail(error, -EINVAL, "pod %s has only %u chips, not %u", pod->name, all,
				n_chips);
	if (n_chips && below == n_chips)
		return 0;
	ocs_error_set(error, "a graph takes whole hosts of %u chip%s, so not %u; ", host,
		      ocs_plural(host), n_chips);
	if (below)
		ocs_error_add(error, "the nearest counts are %u and %u", below, below + host);
	else
		ocs_error_add(error, "the least is %u", host);
	return -EINVAL;
}

int ocs_place_graph(const struct ocs_snapshot *snapshot, const struct ocs_limits *limits,
		    struct ocs_slice *slice, struct ocs_error *error)
{
	struct growth growth = { .wanted = slice->n_chips };
	struct ocs_site site;
	int err;

	slice->topology = OCS_TOPOLOGY_GRAPH;
	slice->members = NULL;
	err = check_count(&snapshot->pod, slice->n_chips, error);
	if (err)
		return err;
	err = ocs_site_init(&site, snapshot, limits, error);
	if (!err) {
		ocs_site_avoid(&site, limits);
		err = search(&growth, &site, slice, error);
	}
	if (err == -ENOSPC && !site.quiet)
		err = no_room(&site, &growth, error);
	ocs_site_release(&site);
	return err;
}
