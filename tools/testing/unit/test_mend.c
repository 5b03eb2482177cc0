// SPDX-License-Identifier: GPL-2.0-only
/* Graphs are placed, wired and mended in pods with random damage, and judged from their links. */
#include "support.h"
#include "model/portmap.h"

#define MAX_CUBES 16

struct live {
	struct ocs_slice slice;
	struct ocs_link *links;
	size_t n_links;
};

struct counts {
	uint32_t placed;
	uint32_t mended;
	uint32_t refused;
	uint32_t stranded;
};

static const struct ocs_limits anywhere;

static uint64_t chips_in(const struct ocs_slice *slice, uint32_t cube)
{
	for (uint32_t i = 0; i < slice->n_members; i++)
		if (slice->members[i].cube == cube)
			return slice->members[i].chips;
	return 0;
}

static bool is_on(const struct ocs_slice *slice, struct ocs_end end)
{
	return chips_in(slice, end.cube) >> end.chip & 1;
}

static bool can_join(const struct ocs_snapshot *pod, const struct ocs_cable *one,
		     const struct ocs_cable *other)
{
	return one->switch_id == other->switch_id && one->port[OCS_SIDE_A] &&
	       other->port[OCS_SIDE_B] &&
	       pod->switches[one->switch_id].state == OCS_SWITCH_STATE_UP;
}

/* Connected, within the cabling, and if @mended with no two loose ends that could be a link. */
static void assert_sound(const struct ocs_snapshot *pod, const struct live *live, bool mended)
{
	const struct ocs_cable *loose[MAX_CUBES * 96];
	bool linked[MAX_CUBES * 96] = {};
	struct ocs_graph *graph;
	struct ocs_portmap map;
	struct ocs_hops hops;
	size_t n_loose = 0;

	assert_int_equal(ocs_graph_of_members(pod, live->slice.members, live->slice.n_members,
					      live->links, live->n_links, &graph, &last_error),
			 0);
	assert_int_equal(graph->n_chips, live->slice.n_chips);
	assert_int_equal(ocs_graph_hops(graph, 1, &hops, &last_error), 0);
	assert_true(hops.connected);
	ocs_graph_free(graph);

	assert_int_equal(ocs_portmap_init(&map, pod, &last_error), 0);
	for (size_t i = 0; i < live->n_links; i++) {
		const struct ocs_cable *one = ocs_cable_at(&map, live->links[i].end);
		const struct ocs_cable *other = ocs_cable_at(&map, live->links[i].peer);

		assert_true(can_join(pod, one, other) || can_join(pod, other, one));
		linked[one - pod->cables] = true;
		linked[other - pod->cables] = true;
	}
	ocs_portmap_release(&map);
	for (size_t i = 0; i < pod->n_cables; i++)
		if (!linked[i] && is_on(&live->slice, pod->cables[i].end))
			loose[n_loose++] = &pod->cables[i];
	for (size_t i = 0; mended && i < n_loose * n_loose; i++) {
		const struct ocs_cable *one = loose[i / n_loose], *other = loose[i % n_loose];

		assert_true(!can_join(pod, one, other) ||
			    (one->end.cube == other->end.cube && one->end.chip == other->end.chip));
	}
}

static void claim(struct ocs_snapshot *pod, struct ocs_member member)
{
	struct ocs_cube *cube = &pod->cubes[member.cube];

	assert_false(member.chips & (cube->used | cube->failed));
	assert_int_equal(ocs_count_hosts(&pod->pod, &member, 1) * ocs_volume(pod->pod.host_size),
			 ocs_popcount(member.chips));
	cube->used |= member.chips;
}

static bool create(struct ocs_snapshot *pod, struct live *live, uint64_t *seed)
{
	uint32_t hosts = 1 + roll(seed, pod->n_cubes * ocs_hosts_a_cube(&pod->pod) / 2), unusable;
	struct ocs_design design = { .seed = *seed, .steps = 1, .threads = 1 };

	*live = (struct live){ .slice = { .name = "g", .id = 1 } };
	live->slice.n_chips = (1 + roll(seed, hosts)) * ocs_volume(pod->pod.host_size);
	if (ocs_place_graph(pod, &anywhere, &live->slice, &last_error))
		return false;
	design.members = live->slice.members;
	design.n_members = live->slice.n_members;
	if (ocs_wire_graph(pod, &design, &live->links, &live->n_links, &unusable, &last_error))
		fail_msg("%s", last_error.message);
	for (uint32_t i = 0; i < live->slice.n_members; i++)
		claim(pod, live->slice.members[i]);
	assert_sound(pod, live, false);
	return true;
}

static void assert_links_kept(const struct live *old, const struct live *new)
{
	for (const struct ocs_link *link = old->links; link < old->links + old->n_links; link++)
		if (is_on(&new->slice, link->end) && is_on(&new->slice, link->peer))
			assert_non_null(memmem(new->links, new->n_links * sizeof(*link), link,
					       sizeof(*link)));
}

static size_t fail_hosts(struct ocs_snapshot *pod, const struct ocs_slice *slice,
			 struct ocs_move *moves, uint64_t *seed)
{
	struct ocs_chip *chips = ocs_slice_chips(&pod->pod, slice);
	size_t count = 0;

	for (uint32_t tries = 1 + roll(seed, 4) / 3 * 2; tries; tries--) {
		const struct ocs_chip *chip = &chips[roll(seed, slice->n_chips)];
		uint64_t host = ocs_host_chips(&pod->pod, ocs_host_of(&pod->pod, chip->chip));

		if (pod->cubes[chip->cube].failed & host)
			continue;
		pod->cubes[chip->cube].failed |= BIT64(chip->chip);
		moves[count++] = (struct ocs_move){ .from = { chip->cube, host } };
	}
	free(chips);
	return count;
}

static bool fail_and_mend(struct ocs_snapshot *pod, struct live *live, uint64_t *seed,
			  struct counts *counts)
{
	struct ocs_mending mending;
	struct ocs_move moves[3];
	size_t count = fail_hosts(pod, &live->slice, moves, seed);
	struct live new = *live;
	int err;

	err = ocs_mend_graph(pod, &live->slice, live->links, live->n_links, &anywhere, moves, count,
			     &mending, &last_error);
	if (err) {
		assert_int_equal(err, -ENOSPC);
		counts->refused++;
		ocs_mending_release(&mending);
		return false;
	}
	new.slice.members = mending.members;
	new.slice.n_members = mending.n_members;
	new.links = mending.links;
	new.n_links = mending.n_links;
	assert_sound(pod, &new, true);
	assert_links_kept(live, &new);
	for (size_t i = 0; i < mending.n_moves; i++)
		claim(pod, mending.moves[i].to);
	for (size_t i = 0; i < mending.n_moves; i++)
		pod->cubes[mending.moves[i].from.cube].used &= ~mending.moves[i].from.chips;
	for (uint32_t i = 0; i < mending.n_members; i++)
		assert_false(mending.members[i].chips &
			     (pod->cubes[mending.members[i].cube].failed |
			      ~pod->cubes[mending.members[i].cube].used));
	counts->mended++;
	counts->stranded += mending.n_moves > count;
	mending.members = live->slice.members;
	mending.links = live->links;
	ocs_mending_release(&mending);
	*live = new;
	return true;
}

static void damage(struct ocs_snapshot *pod, uint64_t *seed)
{
	uint32_t share = roll(seed, 60), kept = 0;

	for (uint32_t i = 0; i < pod->n_cubes * ocs_hosts_a_cube(&pod->pod); i++)
		if (roll(seed, 100) < share)
			pod->cubes[i % pod->n_cubes].failed |= ocs_host_chips(&pod->pod,
									      i / pod->n_cubes);
	if (pod->n_switches > 1)
		pod->switches[roll(seed, pod->n_switches)].state = OCS_SWITCH_STATE_FAILED;
	for (size_t i = 0; i < pod->n_cables; i++)
		if (roll(seed, 100) >= share)
			pod->cables[kept++] = pod->cables[i];
	pod->n_cables = kept;
}

static struct counts churn(const char *preset, uint32_t n_cubes, uint64_t seed)
{
	struct counts counts = {};

	for (int round = 0; round < 100; round++) {
		struct ocs_snapshot *pod = make_pod(preset, n_cubes);
		struct live live;

		damage(pod, &seed);
		for (int i = 0; i < 2 && create(pod, &live, &seed); i++) {
			counts.placed++;
			for (int j = 0; j < 4 && fail_and_mend(pod, &live, &seed, &counts); j++)
				;
			free(live.slice.members);
			free(live.links);
		}
		ocs_snapshot_free(pod);
	}
	assert_true(counts.placed > 150 && counts.mended > 10 * counts.refused);
	return counts;
}

static void graphs_of_cubes_stay_connected(void **state)
{
	assert_true(churn("tpu-v4", 5, 1).stranded > 0);
}

static void graphs_of_flat_cubes_stay_connected(void **state)
{
	churn("2d", 12, 2);
}

static void graphs_of_servers_stay_connected(void **state)
{
	struct counts counts = churn("lab", MAX_CUBES * 4, 3);

	assert_true(counts.mended > 500);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(graphs_of_cubes_stay_connected),
		cmocka_unit_test(graphs_of_flat_cubes_stay_connected),
		cmocka_unit_test(graphs_of_servers_stay_connected),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
