// SPDX-License-Identifier: GPL-2.0-only
#include "support.h"

#include <ocs/constraint.h>

#define CUBES 8

static struct ocs_rulings rulings;

static int place_shape(const struct ocs_constrained *placement, const struct ocs_limits *limits,
		       struct ocs_slice *slice, struct ocs_error *error)
{
	int err = try_place(placement->snapshot, placement->data, limits, slice);

	*error = last_error;
	return err;
}

/* @on and @avoid have a bit for each cube. */
static int try_with(const struct ocs_snapshot *pod, const char *shape, uint32_t on, uint32_t avoid,
		    uint32_t spares)
{
	struct ocs_member lists[2][CUBES];
	struct ocs_constrained placement = { .snapshot = pod,
					     .limits = { .on = lists[0], .avoid = lists[1] },
					     .spares = spares,
					     .place = place_shape,
					     .data = (void *)shape };
	struct ocs_error error;
	struct ocs_slice slice;
	int err;

	for (; on; on &= on - 1)
		lists[0][placement.limits.n_on++] = (struct ocs_member){ ocs_lowest(on),
									 UINT64_MAX };
	for (; avoid; avoid &= avoid - 1)
		lists[1][placement.limits.n_avoid++] = (struct ocs_member){ ocs_lowest(avoid), 1 };
	rulings.count = 0;
	err = place_shape(&placement, &placement.limits, &slice, &error);
	err = ocs_constrain(&placement, err, &slice, &rulings, &error);
	last_error = error;
	free(slice.members);
	return err;
}

static void assert_verdict(size_t index, const char *name, enum ocs_answer answer, const char *part)
{
	const struct ocs_ruling *ruling = &rulings.list[index];

	assert_true(index < rulings.count);
	assert_string_equal(ruling->constraint, name);
	if (ruling->answer != answer || !strstr(ruling->reason, part))
		fail_msg("%s %s: %s", name, ocs_answer_name(ruling->answer), ruling->reason);
}

static void each_verdict_has_its_reason(void **state)
{
	struct ocs_snapshot *pod = make_pod("tpu-v4", CUBES);

	pod->cubes[0].used = 0x33;
	pod->cubes[7].failed = 1;
	assert_int_equal(try_with(pod, "4x4x8", 0x0e, 0x02, 4), 0);
	assert_verdict(0, "on", OCS_MET, "128 of its 128");
	assert_verdict(1, "avoid", OCS_MET, "none");
	assert_verdict(2, "spares", OCS_MET, "leaves 4 whole");

	assert_int_equal(try_with(pod, "4x4x8", 0x03, 0x10, 5), -ENOSPC);
	assert_verdict(0, "on", OCS_NOT_MET, "1 of the 2 cubes named is free");
	assert_verdict(1, "avoid", OCS_MET, "no cause");
	assert_verdict(2, "spares", OCS_NOT_MET, "4 whole healthy cubes would be free");

	assert_int_equal(try_with(pod, "4x4x8", 0x06, 0x02, 1), -EINVAL);
	assert_verdict(0, "on", OCS_NOT_MET, "not together with avoid");
	assert_verdict(1, "avoid", OCS_NOT_MET, "not together with on");
	assert_verdict(2, "spares", OCS_MET, "no cause");

	/* A mesh costs no spare, unless it is sent to a whole cube. */
	assert_int_equal(try_with(pod, "2x2x2", 0, 0, 6), 0);
	assert_int_equal(try_with(pod, "2x2x2", 0x02, 0, 6), -ENOSPC);
	assert_verdict(0, "on", OCS_NOT_MET, "not together with spares");
	assert_verdict(1, "spares", OCS_NOT_MET, "not together with on");
	pod->cubes[0].used = ~UINT64_C(0x33);
	assert_int_equal(try_with(pod, "2x2x1", 0x03, 0x01, 6), -ENOSPC);
	assert_verdict(0, "on", OCS_NOT_MET, "not together with avoid and spares");
	assert_verdict(1, "avoid", OCS_NOT_MET, "not together with on and spares");
	assert_verdict(2, "spares", OCS_NOT_MET, "not together with on and avoid");

	assert_int_equal(try_with(pod, "4x4x8", 0, 0, 7), -EINVAL);
	assert_says("can never have more than 6 spare cubes");
	ocs_snapshot_free(pod);
}

static void a_full_pod_blames_only_what_cannot_hold(void **state)
{
	struct ocs_snapshot *pod = make_pod("tpu-v4", CUBES);

	for (uint32_t i = 1; i < CUBES; i++)
		pod->cubes[i].used = 1;
	assert_int_equal(try_with(pod, "4x4x8", 0x06, 0x10, 1), -ENOSPC);
	assert_verdict(0, "on", OCS_NOT_KNOWN, "no room even with no constraint");
	assert_verdict(1, "avoid", OCS_NOT_KNOWN, "no room even with no constraint");
	assert_verdict(2, "spares", OCS_NOT_KNOWN, "no room even with no constraint");
	assert_int_equal(try_with(pod, "4x4x8", 0x01, 0, 2), -EINVAL);
	assert_verdict(0, "on", OCS_NOT_MET, "can never go there");
	assert_verdict(1, "spares", OCS_NOT_MET, "even without it 1 whole healthy cube is free");
	assert_int_equal(try_with(pod, "16x16x16", 0x01, 0, 0), -EINVAL);
	assert_verdict(0, "on", OCS_NOT_KNOWN, "cannot be placed");
	ocs_snapshot_free(pod);
}

/* For a torus, counting cubes tells what works. */
static void dropping_what_is_not_met_is_enough(void **state)
{
	struct ocs_snapshot *pod = make_pod("tpu-v4", CUBES);
	uint32_t n_refused = 0;
	uint64_t seed = 7;

	for (int round = 0; round < 2000; round++) {
		uint32_t idle = roll(&seed, 256) | roll(&seed, 256), cubes = 1 + roll(&seed, 4);
		uint32_t asked[] = { 1 + roll(&seed, 255), 1 + roll(&seed, 255),
				     1 + roll(&seed, 4) };
		struct ocs_text shape = ocs_text("4x4x%u", 4 * cubes);
		bool has_spares = ocs_popcount(idle) >= cubes + asked[2];
		bool fits = has_spares && ocs_popcount(idle & asked[0] & ~asked[1]) >= cubes;

		for (uint32_t i = 0; i < CUBES; i++)
			pod->cubes[i].drained = !(idle >> i & 1);
		assert_int_equal(!try_with(pod, shape.text, asked[0], asked[1], asked[2]), fits);
		assert_int_equal(rulings.count, 3);
		assert_int_equal(ocs_worst_answer(rulings.list, 3) == OCS_MET, fits);
		for (size_t i = 0; i < 3; i++) {
			if (ocs_popcount(idle) < cubes)
				assert_int_not_equal(rulings.list[i].answer, OCS_MET);
			else
				assert_int_not_equal(rulings.list[i].answer, OCS_NOT_KNOWN);
			asked[i] *= rulings.list[i].answer == OCS_MET;
		}
		if (fits || ocs_popcount(idle) < cubes)
			continue;
		assert_int_equal(rulings.list[2].answer == OCS_MET, has_spares);
		assert_int_equal(try_with(pod, shape.text, asked[0], asked[1], asked[2]), 0);
		n_refused++;
	}
	assert_true(n_refused > 500);
	ocs_snapshot_free(pod);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_verdict_has_its_reason),
		cmocka_unit_test(a_full_pod_blames_only_what_cannot_hold),
		cmocka_unit_test(dropping_what_is_not_met_is_enough),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
