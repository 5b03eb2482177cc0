// SPDX-License-Identifier: GPL-2.0-only
/* Tori are recognised from their circuits alone, and nothing else is taken for one. */
#include "model/portmap.h"
#include "support.h"

#define MAX_TORI 4

static void make_foreign(struct ocs_snapshot *pod, uint64_t *seed)
{
	for (size_t i = 0; i < pod->n_circuits; i++) {
		size_t other = roll(seed, i + 1);
		struct ocs_circuit circuit = pod->circuits[i];

		circuit.origin = OCS_ORIGIN_FOREIGN;
		pod->circuits[i] = pod->circuits[other];
		pod->circuits[other] = circuit;
	}
	for (size_t i = 0; i < pod->n_cubes; i++)
		pod->cubes[i].used = 0;
}

/* A torus of a random shape, on free cubes in a random order. False if none came of it. */
static bool add_torus(struct ocs_snapshot *pod, uint64_t *seed, struct ocs_slice *slice)
{
	uint32_t k = 1 + roll(seed, 2), sides[OCS_AXES];
	struct ocs_member on[OCS_MAX_CUBES] = {};
	const struct ocs_limits limits = { .on = on, .n_on = pod->n_cubes };
	bool twisted = roll(seed, 2);

	for (int i = 0; i < OCS_AXES; i++) {
		sides[i] = twisted ? k << roll(seed, 2) : 1 + roll(seed, 4);
		sides[i] *= pod->pod.cube_size[i];
		if (pod->pod.cube_size[i] == 1 && !roll(seed, 3))
			sides[i] = 1;
	}
	for (uint32_t i = 0; i < pod->n_cubes; i++) {
		uint32_t other = roll(seed, i + 1);

		on[i] = on[other];
		on[other] = (struct ocs_member){ i, ocs_all_chips(pod->pod.cube_size) };
	}
	k = roll(seed, OCS_AXIS_ORDERS);
	*slice = (struct ocs_slice){};
	for (int i = 0; i < OCS_AXES; i++)
		slice->shape[i] = sides[ocs_axis_orders[k][i]];
	if (ocs_volume(sides) == 1 || ocs_place(pod, twisted, &limits, slice, &last_error))
		return false;
	for (uint32_t i = 0; i < slice->n_members; i++)
		pod->cubes[slice->members[i].cube].used = slice->members[i].chips;
	wire_torus(pod, slice);
	return true;
}

static struct ocs_cluster *cluster_with(const struct ocs_clusters *clusters, uint32_t cube)
{
	for (struct ocs_cluster *c = clusters->all; c < clusters->all + clusters->count; c++)
		for (uint32_t i = 0; i < c->slice.n_members; i++)
			if (c->slice.members[i].cube == cube)
				return c;
	abort();
}

static uint64_t sum_circuits(const struct ocs_circuit *circuits, size_t count)
{
	uint64_t sum = 0;

	for (const struct ocs_circuit *c = circuits; c < circuits + count; c++) {
		uint64_t seed = (uint64_t)c->switch_id << 32 | c->port[0] << 16 | c->port[1];

		sum += roll(&seed, UINT32_MAX) * seed;
	}
	return sum;
}

/* As found, the tori call for just the circuits that are there. */
static void check_wiring(struct ocs_snapshot *pod, const struct ocs_clusters *clusters,
			 size_t count, uint64_t sum)
{
	pod->n_circuits = 0;
	for (size_t i = 0; i < clusters->count; i++) {
		assert_string_equal(clusters->all[i].why, "");
		wire_torus(pod, &clusters->all[i].slice);
	}
	assert_int_equal(pod->n_circuits, count);
	assert_int_equal(sum_circuits(pod->circuits, count), sum);
}

static size_t check_round(struct ocs_snapshot *pod, uint64_t *seed)
{
	size_t count = 0, n_twisted = 0, n_circuits;
	struct ocs_slice *tori = calloc(MAX_TORI, sizeof(*tori));
	struct ocs_clusters clusters;
	uint64_t sum;

	pod->n_circuits = 0;
	for (int i = 0; i < 4 * MAX_TORI && count < MAX_TORI; i++)
		count += add_torus(pod, seed, &tori[count]);
	n_circuits = pod->n_circuits;
	sum = sum_circuits(pod->circuits, n_circuits);
	*OCS_PUSH(pod->circuits, pod->n_circuits) = (struct ocs_circuit){
		.port = { pod->switches->n_ports[0] + 1, pod->cables->port[0] }
	};
	make_foreign(pod, seed);

	assert_int_equal(ocs_clusters_find(pod, &clusters, &last_error), 0);
	assert_int_equal(clusters.count, count);
	assert_int_equal(clusters.n_strays, 1);
	check_wiring(pod, &clusters, n_circuits, sum);
	/* With its shape and its first cube, each is as it was. */
	for (const struct ocs_slice *t = tori; t < tori + count; t++) {
		struct ocs_cluster *c = cluster_with(&clusters, t->members->cube);

		assert_int_equal(c->slice.topology, t->topology);
		assert_int_equal(ocs_cluster_arrange(&pod->pod, c, t->shape, t->members->cube,
						     &last_error),
				 0);
		assert_int_equal(c->slice.topology, t->topology);
		assert_memory_equal(c->slice.axes, t->axes, sizeof(t->axes));
		for (uint32_t i = 0; i < t->n_members; i++)
			assert_int_equal(c->slice.members[i].cube, t->members[i].cube);
		n_twisted += t->topology == OCS_TOPOLOGY_TWISTED;
		free(t->members);
	}
	ocs_clusters_release(&clusters);
	free(tori);
	return n_twisted;
}

static void random_tori_come_back_on_every_preset(void **state)
{
	static const char *const presets[] = { "tpu-v4", "tpu-v5p", "ironwood", "2d", "lab" };
	uint64_t seed = 1;

	for (size_t i = 0; i < ARRAY_SIZE(presets); i++) {
		struct ocs_snapshot *pod = make_pod(presets[i], 0);
		size_t n_twisted = 0;

		for (int round = 0; round < (i < 3 ? 15 : 200); round++)
			n_twisted += check_round(pod, &seed);
		assert_true(n_twisted > 5);
		ocs_snapshot_free(pod);
	}
}

static void assert_left(struct ocs_snapshot *pod, bool barred, const char *why)
{
	struct ocs_clusters clusters;

	assert_int_equal(ocs_clusters_find(pod, &clusters, &last_error), 0);
	assert_int_equal(clusters.count, 1);
	assert_int_equal(clusters.all->barred, barred);
	assert_int_equal(clusters.all->slice.topology, OCS_TOPOLOGY_GRAPH);
	ocs_error_set(&last_error, "%s", clusters.all->why);
	assert_says(why);
	ocs_clusters_release(&clusters);
}

static struct ocs_snapshot *wired_pod(const char *preset, const char *shape)
{
	struct ocs_snapshot *pod = make_pod(preset, 0);
	struct ocs_slice slice = take_room(pod, shape);

	wire_torus(pod, &slice);
	free(slice.members);
	for (size_t i = 0; i < pod->n_circuits; i++) {
		pod->circuits[i].origin = OCS_ORIGIN_FOREIGN;
		pod->cubes[i % pod->n_cubes].used = 0;
	}
	return pod;
}

static void exchange(struct ocs_snapshot *pod, size_t one, size_t other)
{
	uint32_t b = pod->circuits[one].port[OCS_SIDE_B];

	pod->circuits[one].port[OCS_SIDE_B] = pod->circuits[other].port[OCS_SIDE_B];
	pod->circuits[other].port[OCS_SIDE_B] = b;
}

static void near_misses_are_left_with_their_reason(void **state)
{
	/* Each cube has eight circuits in a row: four on x+, then four on y+. */
	struct ocs_snapshot *pod = wired_pod("2d", "12x12");

	pod->n_circuits--;
	assert_left(pod, false, "the y+ face of c8 has 3 of the 4 links");
	pod->n_circuits++;
	exchange(pod, 0, 8);
	assert_left(pod, false, "the x+ face of c0 is joined to both c2 and c1");
	for (size_t i = 1; i < 4; i++)
		exchange(pod, i, 8 + i);
	assert_left(pod, false, "as in no plain or twisted torus");
	pod->cubes[4].used = 1;
	assert_left(pod, true, "c4 is in a slice");
	ocs_snapshot_free(pod);

	pod = wired_pod("lab", "4x1");
	pod->circuits[0].origin = OCS_ORIGIN_OPERATOR;
	assert_left(pod, true, "ocs0/1A to 8B is an operator's");
	pod->circuits[0] = pod->circuits[--pod->n_circuits];
	assert_left(pod, true, "is not a link in both directions");
	ocs_snapshot_free(pod);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_tori_come_back_on_every_preset),
		cmocka_unit_test(near_misses_are_left_with_their_reason),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
