// SPDX-License-Identifier: GPL-2.0-only
/* The wiring that the kernel's geometry gives, judged by the verifier's own route. */
#include "support.h"

struct bench {
	struct ocs_snapshot *pod;
	struct ocs_slice slice;
	struct ocs_verdict verdict;
};

static void set_up(struct bench *bench, const char *preset, uint32_t n_cubes, const char *shape)
{
	*bench = (struct bench){ .pod = make_pod(preset, n_cubes) };
	bench->slice = take_room(bench->pod, shape);
	if (bench->slice.topology != OCS_TOPOLOGY_MESH)
		wire_torus(bench->pod, &bench->slice);
}

static size_t faults(struct bench *bench, unsigned int required)
{
	ocs_verdict_release(&bench->verdict);
	assert_int_equal(ocs_verify(bench->pod, &bench->slice, required, &bench->verdict,
				    &last_error),
			 0);
	return bench->verdict.n_findings;
}

static void tear_down(struct bench *bench)
{
	ocs_verdict_release(&bench->verdict);
	free(bench->slice.members);
	ocs_snapshot_free(bench->pod);
}

static void hops_equal_the_published_values(void **state)
{
	static const struct {
		const char *preset, *shape;
		uint32_t diameter, sum;
	} cases[] = {
		{ "ironwood", "4x4x4", 6, 192 },
		{ "ironwood", "4x4x8", 8, 512 },
		{ "ironwood", "4x4x8T", 6, 440 },
		{ "ironwood", "4x8x8", 10, 1280 },
		{ "ironwood", "4x8x8T", 6, 1104 },
		{ "ironwood", "8x8x8", 12, 3072 },
		{ "ironwood", "8x8x16", 16, 8192 },
		{ "ironwood", "8x8x16T", 12, 7136 },
		{ "ironwood", "8x16x16", 20, 20480 },
		{ "ironwood", "8x16x16T", 12, 17856 },
		{ "ironwood", "12x12x24", 24, 41472 },
		{ "ironwood", "12x12x24T", 18, 36216 },
		{ "ironwood", "16x16x16", 24, 49152 },
		{ "ironwood", "12x24x24", 30, 103680 },
		{ "ironwood", "12x24x24T", 18, 90576 },
		{ "ironwood", "16x16x32", 32, 131072 },
		{ "ironwood", "16x16x32T", 24, 114560 },
		{ "ironwood", "16x24x24", 32, 147456 },
		{ "ironwood", "8x4x4T", 6, 440 },
		{ "ironwood", "8x4x8T", 6, 1104 },
		{ "2d", "4x8", 6, 96 },
		{ "2d", "4x8T", 4, 84 },
		{ "2d", "8x16", 12, 768 },
		{ "2d", "8x16T", 8, 680 },
		{ "2d", "1x16x8T", 8, 680 },
		{ "lab", "4x8T", 4, 84 },
		{ "lab", "4x4x8T", 6, 440 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct bench bench;

		set_up(&bench, cases[i].preset, 144, cases[i].shape);
		assert_int_equal(faults(&bench, 0), 0);
		assert_int_equal(bench.verdict.diameter, cases[i].diameter);
		assert_int_equal(bench.verdict.hop_sum, cases[i].sum);
		tear_down(&bench);
	}
}

static void any_torus_passes_and_any_wrong_circuit_fails(void **state)
{
	static const char *const presets[] = { "tpu-v4", "2d", "lab" };
	uint64_t seed = 5;

	for (int i = 0; i < 300; i++) {
		uint32_t unit = i % 3 == 2 ? 1 : 4, sides[OCS_AXES], first = roll(&seed, 3), peer;
		struct ocs_circuit *circuit, *other;
		struct bench bench;

		for (uint32_t j = 0; j < OCS_AXES; j++)
			sides[j] = i % 3 == 1 && j == first ? 1 : unit * (2 + roll(&seed, 2));
		set_up(&bench, presets[i % 3], 27, ocs_shape_text(sides).text);
		assert_int_equal(faults(&bench, 0), 0);
		assert_int_equal(bench.verdict.n_links, bench.slice.n_chips * (i % 3 == 1 ? 2 : 3));

		circuit = &bench.pod->circuits[roll(&seed, bench.pod->n_circuits)];
		for (other = bench.pod->circuits;
		     other == circuit || other->switch_id != circuit->switch_id;)
			other++;
		peer = circuit->port[OCS_SIDE_B];
		circuit->port[OCS_SIDE_B] = other->port[OCS_SIDE_B];
		other->port[OCS_SIDE_B] = peer;
		/* Two are missing, and two should not be there. */
		assert_int_equal(faults(&bench, 0), 4);
		tear_down(&bench);
	}
}

static void a_plain_torus_does_not_pass_as_twisted(void **state)
{
	struct bench bench;

	set_up(&bench, "tpu-v4", 0, "4x4x8");
	bench.slice.topology = OCS_TOPOLOGY_TWISTED;
	assert_int_equal(faults(&bench, 0), 2 * 64);
	tear_down(&bench);
}

static void a_circuit_on_a_mesh_is_a_fault(void **state)
{
	struct bench bench;

	set_up(&bench, "tpu-v4", 0, "2x4x4");
	assert_int_equal(faults(&bench, OCS_EVIDENCE_LIGHT), 0);
	assert_int_equal(bench.verdict.diameter, 7);
	*OCS_PUSH(bench.pod->circuits,
		  bench.pod->n_circuits) = (struct ocs_circuit){ .port = { 9, 1 } };
	assert_int_equal(faults(&bench, 0), 1);
	assert_string_equal(bench.verdict.findings->kind, "extra");
	tear_down(&bench);
}

static void missing_evidence_fails_only_if_required(void **state)
{
	struct bench bench;

	set_up(&bench, "lab", 0, "4x4");
	assert_int_equal(faults(&bench, OCS_EVIDENCE_CIRCUITS), 0);
	assert_int_equal(bench.verdict.evidence, OCS_EVIDENCE_CIRCUITS);
	assert_int_equal(bench.verdict.lacking, OCS_EVIDENCE_LIGHT | OCS_EVIDENCE_NEIGHBOURS);
	assert_int_equal(faults(&bench, OCS_EVIDENCE_LIGHT | OCS_EVIDENCE_NEIGHBOURS), 2);
	for (size_t i = 1; i < bench.pod->n_circuits; i++)
		bench.pod->circuits[i].loss = 1000;
	assert_int_equal(faults(&bench, OCS_EVIDENCE_LIGHT), 1);
	bench.pod->circuits->loss = 1000;
	assert_int_equal(faults(&bench, OCS_EVIDENCE_LIGHT), 0);
	tear_down(&bench);
}

static void a_free_end_does_not_accuse_a_slice_after_the_repair(void **state)
{
	const struct ocs_end sender = { .cube = 0, .dir = OCS_DIR_X_MINUS };
	struct ocs_neighbour report = { .link = { { 1, 3, OCS_DIR_X_PLUS }, sender },
					.heard = OCS_HEARD_PEER,
					.time = 2000 };
	struct bench bench;

	set_up(&bench, "2d", 2, "4x4");
	*OCS_PUSH(bench.pod->neighbours, bench.pod->n_neighbours) = report;
	assert_int_equal(faults(&bench, 0), 1);
	assert_string_equal(bench.verdict.findings->kind, "crossed");

	/* What the right end heard before the fibres were crossed clears nothing. */
	report.link.end.cube = 0;
	report.time = 1000;
	*OCS_PUSH(bench.pod->neighbours, bench.pod->n_neighbours) = report;
	assert_int_equal(faults(&bench, 0), 1);
	bench.pod->neighbours[1].time = 3000;
	assert_int_equal(faults(&bench, 0), 0);
	tear_down(&bench);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(hops_equal_the_published_values),
		cmocka_unit_test(any_torus_passes_and_any_wrong_circuit_fails),
		cmocka_unit_test(a_plain_torus_does_not_pass_as_twisted),
		cmocka_unit_test(a_circuit_on_a_mesh_is_a_fault),
		cmocka_unit_test(missing_evidence_fails_only_if_required),
		cmocka_unit_test(a_free_end_does_not_accuse_a_slice_after_the_repair),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
