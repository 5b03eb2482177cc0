// SPDX-License-Identifier: GPL-2.0-only
/* The optimiser: what it reaches, and that any wiring of it can be made. */
#include "graphs.h"
#include "model/portmap.h"
#include "topo/internal.h"

#define MAX_MEMBERS 48

/**
 * struct trial - a request and its result
 * @pod: the pod
 * @members: for @design
 * @design: the request
 * @links: the result
 * @count: the length of @links
 */
struct trial {
	struct ocs_snapshot *pod;
	struct ocs_member members[MAX_MEMBERS];
	struct ocs_design design;
	struct ocs_link *links;
	size_t count;
};

static void begin(struct trial *trial, const char *preset, uint32_t n_cubes, uint32_t steps)
{
	*trial = (struct trial){
		.pod = make_pod(preset, n_cubes),
		.design = { .members = trial->members, .n_members = n_cubes, .steps = steps },
	};
	whole_cubes(trial->pod, trial->members);
}

static int run(struct trial *trial)
{
	free(trial->links);
	return ocs_graph_design(trial->pod, &trial->design, &trial->links, &trial->count,
				&last_error);
}

static void end(struct trial *trial)
{
	free(trial->links);
	ocs_snapshot_free(trial->pod);
}

/* Building the graph checks that each end is in the slice and has one link. */
static struct ocs_graph *checked_graph(const struct trial *trial)
{
	struct ocs_portmap map;
	struct ocs_graph *graph;

	assert_works(ocs_portmap_init(&map, trial->pod, &last_error));
	for (const struct ocs_link *link = trial->links; link < trial->links + trial->count;
	     link++) {
		const struct ocs_cable *one = ocs_cable_at(&map, link->end);
		const struct ocs_cable *other = ocs_cable_at(&map, link->peer);

		if (!one || !other)
			abort();
		assert_int_equal(one->switch_id, other->switch_id);
		assert_true(one->port[OCS_SIDE_A] && other->port[OCS_SIDE_B]);
		assert_int_equal(ocs_cable_is_duplex(one), ocs_cable_is_duplex(other));
		assert_false(link->end.cube == link->peer.cube &&
			     link->end.chip == link->peer.chip);
	}
	ocs_portmap_release(&map);
	assert_works(ocs_graph_of_members(trial->pod, trial->members, trial->design.n_members,
					  trial->links, trial->count, &graph, &last_error));
	assert_true(hops_of(graph).connected);
	return graph;
}

static bool is_enough(void *data, const struct ocs_throughput *so_far)
{
	return so_far->lower < *(double *)data && so_far->upper >= *(double *)data;
}

static void assert_reaches(struct trial *trial, double required)
{
	struct ocs_effort effort = { .width = 0.00001,
				     .rounds = 5000,
				     .progress = is_enough,
				     .data = &required };
	struct ocs_throughput found;
	struct ocs_graph *graph;

	assert_works(run(trial));
	graph = checked_graph(trial);
	assert_works(ocs_graph_throughput(graph, &effort, &found, &last_error));
	if (found.lower < required)
		fail_msg("%u chips reach %f to %f", graph->n_chips, found.lower, found.upper);
	ocs_graph_free(graph);
	end(trial);
}

static void a_short_search_meets_the_targets(void **state)
{
	struct trial trial;

	begin(&trial, "tpu-v4", 2, 20);
	assert_reaches(&trial, 1.782);
	begin(&trial, "tpu-v4", 16, 25);
	assert_reaches(&trial, 1.24);
	/* Six neighbours, and nine chips at two hops: no graph of degree 6 does better. */
	begin(&trial, "lab", 16, 0);
	assert_reaches(&trial, 0.999 * 6 * 15 / (6 + 2 * 9));
}

static void six_dead_hosts_cost_little(void **state)
{
	uint64_t seed = 1;
	struct trial trial;

	for (int placement = 0; placement < 2; placement++) {
		begin(&trial, "tpu-v4", 16, 5);
		for (uint32_t i = 0; i < 6; i++)
			trial.members[2 * i + roll(&seed, 2)].chips &=
				~ocs_host_chips(&trial.pod->pod, roll(&seed, 16));
		trial.design.seed = placement;
		assert_reaches(&trial, 1.15);
	}
}

static void links_depend_on_the_seed_alone(void **state)
{
	static const char *const sets[] = { "", "avx2", "plain" };
	struct trial first, again;

	/* Enough steps for four runs, each judged by a flow. */
	begin(&first, "2d", 4, 10);
	begin(&again, "2d", 4, 10);
	first.design.threads = 1;
	assert_works(run(&first));
	for (unsigned int i = 0; i < ARRAY_SIZE(sets); i++) {
		setenv("OCS_VECTORS", sets[i], true);
		again.design.threads = 2 + i;
		assert_works(run(&again));
		assert_int_equal(again.count, first.count);
		assert_memory_equal(again.links, first.links, first.count * sizeof(*first.links));
	}
	unsetenv("OCS_VECTORS");
	again.design.seed = 1;
	assert_works(run(&again));
	assert_memory_not_equal(again.links, first.links, first.count * sizeof(*first.links));
	end(&first);
	end(&again);
}

static void whole_cubes_use_every_end_once(void **state)
{
	static const char *const presets[] = { "tpu-v4", "2d", "lab" };
	static const uint32_t sizes[] = { 1, 2, 3, 7, 8, 13, 48 };
	struct trial trial;

	for (size_t i = 0; i < ARRAY_SIZE(presets) * ARRAY_SIZE(sizes); i++) {
		struct ocs_graph *graph;
		uint32_t doubled = 0;

		begin(&trial, presets[i / ARRAY_SIZE(sizes)], sizes[i % ARRAY_SIZE(sizes)], 1);
		assert_works(run(&trial));
		graph = checked_graph(&trial);
		assert_int_equal(2 * trial.count, graph->n_chips > 1 ? trial.pod->n_cables : 0);
		for (uint32_t chip = 0; chip < graph->n_chips; chip++)
			ocs_for_each_arc(arc, graph, chip)
				for (uint32_t other = graph->first[chip]; other < arc; other++)
					doubled += graph->arcs[other].to == graph->arcs[arc].to;
		assert_int_equal(!!doubled, graph->n_chips > 1 && graph->n_chips <= OCS_DIRS);
		ocs_graph_free(graph);
		end(&trial);
	}
}

static void damage_at_random(struct trial *trial, uint64_t *seed)
{
	struct ocs_snapshot *pod = trial->pod;
	uint32_t hosts = ocs_hosts_a_cube(&pod->pod), dead = roll(seed, 2 * hosts);
	size_t kept = 0;

	for (size_t i = 0; i < trial->design.n_members; i++) {
		uint64_t *chips = &trial->members[i].chips;

		for (uint32_t j = roll(seed, dead + 1); j; j--)
			*chips = *chips & ~ocs_host_chips(&pod->pod, roll(seed, hosts)) ?: *chips;
	}
	for (size_t i = 0; i < pod->n_cables; i++)
		if (roll(seed, 8))
			pod->cables[kept++] = pod->cables[i];
	pod->n_cables = kept;
}

/* Whatever is called stranded must be all that stands in the way. */
static void damaged_pods_are_joined_or_refused(void **state)
{
	static const char *const presets[] = { "tpu-v4", "2d", "lab" };
	uint64_t seed = 2, stranded[MAX_MEMBERS];
	uint32_t refused = 0;
	struct trial trial;

	for (int i = 0; i < 90; i++) {
		size_t kept = 0;

		begin(&trial, presets[i % 3], 1 + roll(&seed, 9), 1);
		trial.design.stranded = stranded;
		damage_at_random(&trial, &seed);
		if (run(&trial) == -ENOLINK) {
			refused++;
			for (size_t j = 0; j < trial.design.n_members; j++) {
				trial.members[kept] = trial.members[j];
				trial.members[kept].chips &= ~stranded[j];
				kept += !!trial.members[kept].chips;
			}
			trial.design.n_members = kept;
			assert_works(run(&trial));
		}
		ocs_graph_free(checked_graph(&trial));
		end(&trial);
	}
	assert_in_range(refused, 1, 30);
}

static void a_lone_host_gets_its_share_of_scarce_ends(void **state)
{
	struct trial trial;

	for (uint64_t seed = 0; seed < 8; seed++) {
		uint32_t links = 0;

		/* Each plane of c0's host has more minus ends than plus ends. */
		begin(&trial, "tpu-v4", 4, 1);
		trial.members[0].chips = ocs_host_chips(&trial.pod->pod, 0);
		trial.members[1].chips &= ~ocs_host_chips(&trial.pod->pod, 1);
		trial.design.seed = seed;
		assert_works(run(&trial));
		for (size_t i = 0; i < trial.count; i++)
			links += !trial.links[i].end.cube + !trial.links[i].peer.cube;
		assert_in_range(links, 6, 8);
		end(&trial);
	}
}

static void refusals_name_the_cause(void **state)
{
	struct trial trial;

	/* Hosts of different layers share no plane. */
	begin(&trial, "tpu-v4", 2, 1);
	trial.members[0].chips = 0xffffULL << 16;
	trial.members[1].chips = ocs_host_chips(&trial.pod->pod, 9);
	assert_int_equal(run(&trial), -ENOLINK);
	assert_says("cannot join c1/h9 (4 chips) to the other 16");
	assert_int_equal(last_error.item, 1);
	trial.members[1].cube = 0;
	assert_int_equal(run(&trial), -EINVAL);
	assert_says("c0 is a member twice");
	trial.members[1].cube = 2;
	assert_int_equal(run(&trial), -EINVAL);
	assert_says("no such chips in c2");
	trial.design.n_members = 0;
	assert_int_equal(run(&trial), -EINVAL);
	end(&trial);
}

/* @data is the last step heard of, and then the one at which to cancel. */
static bool follow(void *data, uint32_t done, uint32_t steps)
{
	uint32_t *seen = data;

	assert_in_range(done, seen[0] + 1, steps);
	seen[0] = done;
	return done < seen[1];
}

static void progress_rises_and_can_cancel(void **state)
{
	uint32_t seen[] = { 0, OCS_NONE };
	struct trial trial;

	begin(&trial, "tpu-v4", 4, 10);
	trial.design.progress = follow;
	trial.design.data = seen;
	assert_works(run(&trial));
	assert_int_equal(seen[0], 10);
	seen[0] = 0;
	seen[1] = 3;
	trial.design.steps = UINT32_MAX;
	assert_int_equal(run(&trial), -ECANCELED);
	assert_null(trial.links);
	end(&trial);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_short_search_meets_the_targets),
		cmocka_unit_test(six_dead_hosts_cost_little),
		cmocka_unit_test(links_depend_on_the_seed_alone),
		cmocka_unit_test(whole_cubes_use_every_end_once),
		cmocka_unit_test(damaged_pods_are_joined_or_refused),
		cmocka_unit_test(a_lone_host_gets_its_share_of_scarce_ends),
		cmocka_unit_test(refusals_name_the_cause),
		cmocka_unit_test(progress_rises_and_can_cancel),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
