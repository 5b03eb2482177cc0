// SPDX-License-Identifier: GPL-2.0-only
#include "support.h"

static void shapes_are_read(void **state)
{
	static const char *const bad[] = { "",	      "4x",	    "x4",   "4x4x4x4",
					   "4x0x4",   "4x-4",	    "4 x4", "4x4x8T",
					   "1.5x2x2", "131073x1x1", "4x4x" };
	uint32_t shape[3];

	assert_int_equal(ocs_parse_shape("8X16", shape, &last_error), 0);
	assert_string_equal(ocs_shape_text(shape).text, "8x16x1");
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_int_equal(ocs_parse_shape(bad[i], shape, &last_error), -EINVAL);
}

static void types_give_the_published_shapes(void **state)
{
	static const char *const cases[][2] = {
		{ "v4-8", "2x2x1" },	       { "v4-16", "2x2x2" },
		{ "v4-32", "2x2x4" },	       { "v4-64", "2x4x4" },
		{ "v4-128", "4x4x4" },	       { "tpu7x-256", "4x4x8" },
		{ "v5p-384", "4x4x12" },       { "v4-512", "4x8x8" },
		{ "V5P-1024", "8x8x8" },       { "v4-1536", "8x8x12" },
		{ "v4-2048", "8x8x16" },       { "v4-4096", "8x16x16" },
		{ "v5p-8192", "16x16x16" },    { "v5p-12288", "16x16x24" },
		{ "v5p-13824", "12x24x24" },   { "v5p-17920", "16x20x28" },
		{ "tpu7x-16384", "16x16x32" }, { "tpu7x-18432", "16x24x24" },
		{ "tpu7x-2", "1x1x1" },	       { "tpu7x-4x4x12", "4x4x12" },
		{ "v6e-8", "2x4x1" },	       { "v5e-128", "8x16x1" },
	};
	uint32_t shape[3];

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_int_equal(ocs_parse_type(cases[i][0], shape, &last_error), 0);
		assert_string_equal(ocs_shape_text(shape).text, cases[i][1]);
	}
}

static void a_wrong_type_says_that_it_counts_cores(void **state)
{
	uint32_t shape[3];

	assert_int_equal(ocs_parse_type("v5p-200", shape, &last_error), -EINVAL);
	assert_says("cores, two a chip; try v5p-128 (64 chips, 4x4x4) or v5p-256 (128 chips");
	assert_int_equal(ocs_parse_type("v4-16384", shape, &last_error), -EINVAL);
	assert_says("v4-8192");
	assert_int_equal(ocs_parse_type("v4-0", shape, &last_error), -EINVAL);
	assert_int_equal(ocs_parse_type("v4-129", shape, &last_error), -EINVAL);
	assert_int_equal(ocs_parse_type("h100-8", shape, &last_error), -EINVAL);
}

static void whole_cube_shapes_number_as_published(void **state)
{
	static const struct {
		const char *preset;
		uint32_t sorted;
	} cases[] = { { "tpu-v4", 182 }, { "tpu-v5p", 410 }, { "ironwood", 428 } };

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct ocs_snapshot *pod = make_pod(cases[i].preset, 0);
		struct ocs_fitting fitting;
		uint32_t count = 0;

		/* The published counts stop at sides of 256; a few shapes are a cube too large. */
		for (uint32_t x = 4; x <= 24; x += 4)
			for (uint32_t y = x; y <= 48; y += 4)
				for (uint32_t z = y; z <= 256 && x * y * z <= 9600; z += 4)
					count += !ocs_shape_fit(&pod->pod, (uint32_t[]){ x, y, z },
								false, &fitting, &last_error);
		assert_int_equal(count, cases[i].sorted);
		ocs_snapshot_free(pod);
	}
}

static void impossible_shapes_get_the_nearest(void **state)
{
	static const char *const cases[][4] = {
		{ "tpu-v4", "4x4x7", "neither whole cubes", "can: 4x4x8 (128 chips)" },
		{ "tpu-v4", "2x4x8", "neither whole cubes", "2x4x4" },
		{ "tpu-v4", "16x16x20", "larger than the pod", "can: 16x16x16" },
		{ "tpu-v4", "4x4x12T", "k x k x 2k", "can: 4x4x8" },
		{ "tpu-v4", "8x8x8T", "k x k x 2k", "4x8x8" },
		{ "tpu-v4", "2x2x4T", "no wrap", "4x4x8" },
		{ "2d", "4x4x4", "more axes", "4x4x1" },
		{ "lab", "3x3x3", "larger than the pod", "chips)" },
		{ "tpu-v4", "131072x131072x131072", "larger than the pod", "(4096 chips)" },
	};
	struct ocs_slice slice;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct ocs_snapshot *pod = make_pod(cases[i][0], 0);

		assert_int_equal(try_place(pod, cases[i][1], NULL, &slice), -EINVAL);
		assert_says(cases[i][2]);
		assert_says(cases[i][3]);
		ocs_snapshot_free(pod);
	}
}

static void every_suggestion_fits(void **state)
{
	static const char *const presets[] = { "tpu-v4", "2d", "lab" };
	uint64_t seed = 2;
	int suggested = 0;

	for (int i = 0; i < 600; i++) {
		struct ocs_snapshot *pod = make_pod(presets[i % 3], 1 + roll(&seed, 20));
		uint32_t shape[] = { 1 + roll(&seed, 20), 1 + roll(&seed, 9), 1 + roll(&seed, 9) };
		struct ocs_fitting fitting;
		struct ocs_error refusal;
		char *at = NULL;

		if (ocs_shape_fit(&pod->pod, shape, i % 2, &fitting, &refusal))
			at = strstr(refusal.message, "can:");
		for (at = at ? at + 3 : NULL; at; at = strchr(at + 1, ','), suggested++) {
			struct ocs_text text = ocs_text("%.*s", (int)strcspn(at + 2, " "), at + 2);

			assert_int_equal(ocs_parse_shape(text.text, shape, &last_error), 0);
			assert_int_equal(ocs_shape_fit(&pod->pod, shape, i % 2, &fitting,
						       &last_error),
					 0);
		}
		ocs_snapshot_free(pod);
	}
	assert_true(suggested > 1000);
}

static void presets_have_the_stated_sizes(void **state)
{
	static const struct {
		const char *preset;
		uint32_t asked, cubes, switches, ports, cables;
	} cases[] = {
		{ "tpu-v4", 0, 64, 48, 136, 6144 },
		{ "tpu-v5p", 0, 140, 48, 144, 13440 },
		{ "ironwood", 0, 144, 48, 144, 13824 },
		{ "2d", 0, 16, 8, 24, 256 },
		{ "lab", 0, 16, 1, 104, 96 },
		{ "lab", 32, 32, 1, 200, 192 },
		{ "tpu-v4", 2048, 2048, 48, 2048, 196608 },
	};
	struct ocs_snapshot *pod;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		pod = make_pod(cases[i].preset, cases[i].asked);
		assert_int_equal(pod->n_cubes, cases[i].cubes);
		assert_int_equal(pod->n_switches, cases[i].switches);
		assert_int_equal(pod->switches->n_ports[OCS_SIDE_B], cases[i].ports);
		assert_int_equal(pod->n_cables, cases[i].cables);
		ocs_snapshot_free(pod);
	}
	assert_int_equal(ocs_preset("lab", 342, &pod, &last_error), -EINVAL);
	assert_says("at most 341");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(shapes_are_read),
		cmocka_unit_test(types_give_the_published_shapes),
		cmocka_unit_test(a_wrong_type_says_that_it_counts_cores),
		cmocka_unit_test(whole_cube_shapes_number_as_published),
		cmocka_unit_test(impossible_shapes_get_the_nearest),
		cmocka_unit_test(every_suggestion_fits),
		cmocka_unit_test(presets_have_the_stated_sizes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
