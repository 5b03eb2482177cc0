// SPDX-License-Identifier: LGPL-2.1-or-later
/* A graph whose links are given: can the cabling make them, and are their hosts free? */
#include "internal.h"
#include "model/portmap.h"

struct laying {
	struct ocs_portmap map;
	const struct ocs_pod *pod;
	struct ocs_layout *layout;
	/* For each cube and direction, the chips whose link end is taken. */
	uint64_t (*taken)[OCS_DIRS];
	struct ocs_error *error;
};

static int take_end(struct laying *laying, struct ocs_end end)
{
	const struct ocs_pod *pod = laying->pod;

	if (end.cube >= pod->n_cubes || end.chip >= ocs_chips_a_cube(pod) || end.dir >= OCS_DIRS)
		return ocs_fail(laying->error, -EINVAL, "pod %s has no such link end", pod->name);
	if (laying->taken[end.cube][end.dir] & BIT64(end.chip))
		return ocs_fail(laying->error, -EINVAL, "%s is used twice",
				ocs_host_end_text(laying->map.snapshot, end).text);
	laying->taken[end.cube][end.dir] |= BIT64(end.chip);
	return 0;
}

static int lay_link(struct laying *laying, const struct ocs_link *link)
{
	const struct ocs_cable *one, *other;
	int err = take_end(laying, link->end) ?: take_end(laying, link->peer);
	struct ocs_end across;

	if (err)
		return err;
	if (ocs_copper_peer(laying->pod, link->end, &across) &&
	    !memcmp(&across, &link->peer, sizeof(across)))
		return 0;
	one = ocs_cable_at(&laying->map, link->end);
	other = ocs_cable_at(&laying->map, link->peer);
	if (!one || !other || !ocs_cables_can_join(one, other))
		return ocs_cannot_join(&laying->map, *link, laying->error);
	laying->layout->links[laying->layout->n_links++] = *link;
	return 0;
}

static void list_members(const struct laying *laying)
{
	struct ocs_layout *layout = laying->layout;

	for (uint32_t cube = 0; cube < laying->pod->n_cubes; cube++) {
		uint64_t named = 0, chips = 0;

		for (int dir = 0; dir < OCS_DIRS; dir++)
			named |= laying->taken[cube][dir];
		for (; named; named &= ~chips)
			chips |= ocs_host_chips(laying->pod,
						ocs_host_of(laying->pod, ocs_lowest(named)));
		if (chips)
			layout->members[layout->n_members++] = (struct ocs_member){ cube, chips };
	}
}

static int check_room(const struct ocs_snapshot *snapshot, const struct ocs_limits *limits,
		      const struct ocs_layout *layout, struct ocs_error *error)
{
	struct ocs_site site;
	int err = ocs_site_init(&site, snapshot, limits, error);

	if (!err)
		ocs_site_avoid(&site, limits);
	/* The explanation covers only the cubes that are in the way. */
	site.count = 0;
	for (size_t i = 0; i < layout->n_members && !err; i++) {
		struct ocs_member barred = layout->members[i];

		barred.chips &= ~site.allowed[barred.cube];
		if (barred.chips)
			err = ocs_fail(error, -EINVAL, "the links need %s, which it may not use",
				       ocs_device_text(snapshot, barred).text);
		else if (layout->members[i].chips & ~ocs_site_free_chips(&site, barred.cube, NULL))
			site.order[site.count++] = barred.cube;
	}
	if (!err && site.count) {
		memset(site.allowed, 0, snapshot->n_cubes * sizeof(*site.allowed));
		for (size_t i = 0; i < site.count; i++)
			site.allowed[site.order[i]] = UINT64_MAX;
		err = ocs_fail(error, -ENOSPC,
			       "no room: %zu of the %zu cube%s that the links need %s not free",
			       site.count, layout->n_members, ocs_plural(layout->n_members),
			       site.count == 1 ? "is" : "are");
		ocs_explain_obstacles(&site, error);
	}
	ocs_site_release(&site);
	return err;
}

int ocs_place_links(const struct ocs_snapshot *snapshot, const struct ocs_link *links, size_t count,
		    const struct ocs_limits *limits, struct ocs_layout *layout,
		    struct ocs_error *error)
{
	struct laying laying = { .pod = &snapshot->pod, .layout = layout, .error = error };
	int err;

	*layout = (struct ocs_layout){};
	if (!count)
		return ocs_fail(error, -EINVAL, "a graph needs a link");
	err = ocs_portmap_init(&laying.map, snapshot, error);
	laying.taken = calloc(snapshot->pod.n_cubes, sizeof(*laying.taken));
	layout->members = calloc(snapshot->pod.n_cubes, sizeof(*layout->members));
	layout->links = calloc(count, sizeof(*layout->links));
	if (!laying.taken || !layout->members || !layout->links)
		err = ocs_no_memory(error);
	for (size_t i = 0; i < count && !err; i++) {
		err = lay_link(&laying, &links[i]);
		if (err)
			error->item = i;
	}
	if (!err) {
		list_members(&laying);
		err = check_room(snapshot, limits, layout, error);
	}
	free(laying.taken);
	ocs_portmap_release(&laying.map);
	return err;
}
