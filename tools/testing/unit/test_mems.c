// SPDX-License-Identifier: GPL-2.0-only
/* The steering of MEMS mirrors, judged by the beam model's own record. */
#include "support.h"

#include "../mems/rig.h"

#define PORTS 136
#define NOISE 500
#define EXCESS 3000
#define GOOD 200

static u32 peers[PORTS];

static void join_at_random(struct rig *rig, uint64_t *seed)
{
	for (u32 i = 0; i < rig->beam.ports; i++) {
		u32 other = roll(seed, i + 1);

		peers[i] = peers[other];
		peers[other] = i + 1;
	}
	rig_join(rig, peers);
}

static u32 count_good(const struct rig *rig)
{
	u32 good = 0;

	for (u32 i = 0; i < rig->beam.ports; i++)
		good += beam_peer(&rig->beam, &rig->beam.mirrors[i]) == peers[i] &&
			beam_excess(&rig->beam, &rig->beam.mirrors[i]) <= GOOD;
	return good;
}

static void paths_come_within_0_2_db_in_18_readings(void **state)
{
	const u32 boards = 100, paths = boards * PORTS;
	u64 good = 0, quick = 0, start = 0;

	for (uint64_t board = 1, seed = 1; board <= boards; board++) {
		struct rig *rig = rig_create(PORTS, NOISE, EXCESS, board);

		join_at_random(rig, &seed);
		good += count_good(rig);
		start += rig_total(rig, start);
		for (u32 i = 0; i < PORTS; i++)
			quick += rig->beam.mirrors[i].readings +
					 rig->beam.mirrors[PORTS + peers[i] - 1].readings <=
				 18;
		rig_free(rig);
	}
	print_message("# of %u paths that start %lu mdB off, %lu end good and %lu are quick\n",
		      paths, start / paths, good, quick);
	assert_in_range(start / paths, 2900, 3200);
	/* So at least 99.8% are both. */
	assert_in_range(good, paths - paths / 1000, paths);
	assert_in_range(quick, paths - paths / 1000, paths);
}

static void many_paths_take_no_longer_than_one(void **state)
{
	uint64_t seed = 1;

	for (u32 ports = 1; ports <= PORTS; ports += PORTS - 1) {
		struct rig *rig = rig_create(ports, 0, 1000, 1);

		rig->settles = 0;
		join_at_random(rig, &seed);
		assert_int_equal(rig->settles, 21);
		rig_free(rig);
	}
}

/* Returns the fewest good paths at any time. */
static u32 drift(bool track)
{
	struct rig *rig = rig_create(PORTS, NOISE, EXCESS, 7);
	uint64_t seed = 7;
	u32 fewest = PORTS;

	join_at_random(rig, &seed);
	for (int step = 0; step < 400; step++) {
		beam_drift(&rig->beam);
		for (int turn = 0; track && turn < 4; turn++)
			mems_track(&rig->array);
		fewest = MIN(fewest, count_good(rig));
	}
	rig_free(rig);
	return fewest;
}

static void tracking_holds_what_drift_would_lose(void **state)
{
	u32 fewest = drift(true);

	print_message("# at least %u of %u paths stayed good\n", fewest, PORTS);
	assert_in_range(fewest, PORTS - 1, PORTS);
	assert_in_range(drift(false), 0, 1);
}

static void a_moving_beam_falls_on_no_other_mirror(void **state)
{
	static const u32 sizes[] = { 2, 7, 17, PORTS };
	uint64_t seed = 3;

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		struct rig *rig = rig_create(sizes[i], NOISE, EXCESS, seed);

		for (int round = 0; round < 20; round++) {
			join_at_random(rig, &seed);
			rig_park(rig);
		}
		assert_int_equal(rig_total(rig, strays), 0);
		assert_in_range(rig_total(rig, joins), 2 * sizes[i], 2 * sizes[i] * 20);

		/* The record does see a beam that goes straight. */
		mems_for_each_mirror(mirror, &rig->array)
			mirror->placed = false;
		join_at_random(rig, &seed);
		assert_true(sizes[i] < 17 || rig_total(rig, strays));
		rig_free(rig);
	}
}

static void no_monitor_and_no_line_can_pass_a_limit(void **state)
{
	uint64_t seed = 5;

	for (int round = 0; round < 100; round++) {
		struct rig *rig = rig_create(9, NOISE, EXCESS, round);
		bool wild = round % 2;

		/* These would not pass as a file, so the limit holds even without that check. */
		for (u32 i = 0; wild && i < 2 * 2 * 9; i++)
			rig->array.mirrors[i / 2].lines[i % 2] =
				(struct mems_line){ (s32)roll(&seed, 800000000) - 400000000,
						    1000 + roll(&seed, 200000000) };
		rig->beam.lying = true;
		join_at_random(rig, &seed);
		for (int step = 0; step < 200; step++)
			mems_track(&rig->array);
		rig_park(rig);
		assert_int_equal(rig_total(rig, violations), 0);
		for (u32 i = 0; !wild && i < 2 * 9; i++)
			assert_int_equal(rig->beam.mirrors[i].strays, 0);

		beam_write(&rig->beam, rig->beam.mirrors, 0, BEAM_DAC_MAX);
		assert_int_equal(rig_total(rig, violations), 1);
		rig_free(rig);
	}
}

static void the_limit_holds_on_any_dac(void **state)
{
	struct rig *rig = rig_create(1, 0, 0, 1);
	struct mems_mirror *mirror = rig->array.mirrors;
	struct iio_channel *minus = mirror->electrodes[0][1].channel;
	uint64_t seed = 6;

	for (int round = 0; round < 20000; round++) {
		s32 top = (1 << (8 + roll(&seed, 9))) - 1,
		    limit = 60000000 + roll(&seed, 100000000);
		s32 low = 10000000 - (s32)roll(&seed, 200000000);
		s32 high = 60000000 + roll(&seed, 200000000);
		bool single_ended = round % 2;

		for (int i = 0; i <= 1; i++) {
			mirror->electrodes[0][i].code[1] = top;
			mirror->electrodes[0][i].microvolt[0] = low;
			mirror->electrodes[0][i].microvolt[1] = high;
		}
		mirror->electrodes[0][1].channel = single_ended ? NULL : minus;
		mirror->bias = 20000000 + roll(&seed, 30000000);
		mirror->reach = mems_reach(mirror, limit);
		assert_in_range(mirror->reach, 8000000, limit);
		mirror->placed = false;
		mems_drive(&rig->array, mirror, 0, roll(&seed, 2) ? INT64_MAX : INT64_MIN);
		for (int i = 0; i <= !single_ended; i++) {
			s32 code = rig->beam.mirrors->codes[i];
			double microvolt = low + (double)code * (high - low) / top;

			assert_true(code <= top && microvolt >= 0 && microvolt <= limit);
		}
	}
	rig_free(rig);
}

static void adoption_finds_every_path_and_writes_nothing(void **state)
{
	struct rig *rig = rig_create(PORTS, NOISE, EXCESS, 9);
	struct mems_mirror *mirrors = rig->array.mirrors;
	uint64_t seed = 9, writes;

	join_at_random(rig, &seed);
	mirrors[3].blocked = true;
	mems_send(&rig->array, &mirrors[3]);
	mirrors[5].peer = NULL;
	mems_send(&rig->array, &mirrors[5]);
	mems_move(&rig->array);
	assert_int_equal(count_good(rig), PORTS - 2);
	writes = rig_total(rig, writes);

	rig_rebind(rig);
	for (u32 i = 0; i < PORTS; i++) {
		struct mems_mirror *b = mems_mirror(&rig->array, 1, peers[i]);

		assert_ptr_equal(mirrors[i].peer, i == 5 ? NULL : b);
		assert_int_equal(mirrors[i].blocked, i == 3);
		assert_false(mirrors[i].unknown);
		assert_int_equal(b->unknown, i == 5);
	}
	for (int step = 0; step < 500; step++)
		assert_false(mems_track(&rig->array));
	assert_int_equal(rig_total(rig, writes), writes);

	/* Once their light sags they are tracked like any others. */
	for (int step = 0; step < 4 * 800; step++) {
		if (step < 4 * 600 && step % 4 == 0)
			beam_drift(&rig->beam);
		mems_track(&rig->array);
	}
	assert_in_range(count_good(rig), PORTS - 4, PORTS - 2);
	rig_free(rig);
}

static void a_dark_path_is_tuned_when_its_light_comes(void **state)
{
	struct rig *rig = rig_create(4, NOISE, EXCESS, 2);
	uint64_t seed = 2, writes;

	rig->beam.mirrors[0].off = true;
	rig->beam.mirrors[1].dead = true;
	join_at_random(rig, &seed);
	assert_int_equal(rig->array.paths[0].light, MEMS_UNSEEN);
	assert_int_equal(rig->array.paths[1].light, MEMS_NO_LIGHT);
	writes = rig->beam.mirrors[0].writes + rig->beam.mirrors[1].writes;
	for (int step = 0; step < 20; step++)
		assert_false(mems_track(&rig->array));
	assert_int_equal(rig->beam.mirrors[0].writes + rig->beam.mirrors[1].writes, writes);
	assert_int_equal(count_good(rig), 2);

	rig->beam.mirrors[0].off = false;
	assert_true(mems_track(&rig->array));
	assert_int_equal(count_good(rig), 3);
	rig_free(rig);
}

static void calibration_leaves_little_to_climb(void **state)
{
	/* Many of these paths start dark, and must be searched for. */
	struct rig *rig = rig_create(PORTS, NOISE, 20000, 4);
	uint64_t seed = 4;

	for (int round = 0; round < MEMS_SAMPLES; round++) {
		join_at_random(rig, &seed);
		mems_for_each_path(path, &rig->array)
			for (int side = 0; side <= 1 && path->light == MEMS_LIT; side++)
				mems_learn(&rig->array, path->ends[side]);
		rig_park(rig);
	}
	join_at_random(rig, &seed);
	assert_in_range(rig_total(rig, start) / PORTS, 0, 50);
	assert_int_equal(count_good(rig), PORTS);
	rig_free(rig);
}

static void a_file_is_taken_whole_or_not_at_all(void **state)
{
	struct rig *rig = rig_create(4, 0, 0, 1);
	struct mems_array *array = &rig->array;
	struct mems_line *first = array->mirrors[0].lines, *last = array->mirrors[7].lines;
	size_t size = mems_file_size(array);
	const struct mems_mirror *culprit;
	u8 *data = malloc(size);
	s32 origin = ++first->origin;

	mems_file_write(array, data);
	first->origin--;
	for (size_t bit = 0; bit < 8 * size; bit++) {
		data[bit / 8] ^= 1 << bit % 8;
		assert_non_null(mems_file_read(array, data, size, &culprit));
		data[bit / 8] ^= 1 << bit % 8;
		assert_non_null(mems_file_read(array, data, bit / 8, &culprit));
	}
	assert_int_equal(first->origin, origin - 1);
	assert_null(mems_file_read(array, data, size, &culprit));
	assert_int_equal(first->origin, origin);

	last->origin += 20000000;
	mems_file_write(array, data);
	first->origin--;
	assert_string_equal(mems_file_read(array, data, size, &culprit),
			    "it cannot reach every port within its voltage limit");
	assert_ptr_equal(culprit, &array->mirrors[7]);
	assert_int_equal(first->origin, origin - 1);
	free(data);
	rig_free(rig);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(paths_come_within_0_2_db_in_18_readings),
		cmocka_unit_test(many_paths_take_no_longer_than_one),
		cmocka_unit_test(tracking_holds_what_drift_would_lose),
		cmocka_unit_test(a_moving_beam_falls_on_no_other_mirror),
		cmocka_unit_test(no_monitor_and_no_line_can_pass_a_limit),
		cmocka_unit_test(the_limit_holds_on_any_dac),
		cmocka_unit_test(adoption_finds_every_path_and_writes_nothing),
		cmocka_unit_test(a_dark_path_is_tuned_when_its_light_comes),
		cmocka_unit_test(calibration_leaves_little_to_climb),
		cmocka_unit_test(a_file_is_taken_whole_or_not_at_all),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
