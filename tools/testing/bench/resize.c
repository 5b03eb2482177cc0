// SPDX-License-Identifier: GPL-2.0-only
/* Resizes between random tori: how many are proven the best, and how long the choice takes. */
#include <ocs/ocs.h>
#include <ocs/resize.h>
#include <stdio.h>
#include <time.h>

#include "model/random.h"

#define ROUNDS 40

static struct ocs_error error;

static void check(int err)
{
	if (!err)
		return;
	fprintf(stderr, "resize: %s\n", error.message);
	exit(1);
}

static void random_shape(uint32_t most, uint32_t *shape, uint64_t *seed)
{
	do {
		for (int i = 0; i < OCS_AXES; i++)
			shape[i] = 4 * (1 + ocs_random(seed, most < 1000 ? 8 : 16));
	} while (ocs_volume(shape) > most * UINT64_C(64) ||
		 ocs_volume(shape) < most * UINT64_C(32));
}

static void measure(uint32_t cubes, uint32_t n_failed)
{
	size_t exact = 0, circuits = 0, broken = 0;
	clock_t slowest = 0, total = 0;
	struct ocs_snapshot *pod;
	uint64_t seed = cubes;

	check(ocs_preset("ironwood", cubes, &pod, &error));
	for (int round = 0; round < ROUNDS; round++) {
		const struct ocs_cube idle = { .cabled = pod->pod.cabled };
		const struct ocs_limits anywhere = {};
		struct ocs_slice slice = {};
		struct ocs_rewiring *list;
		struct ocs_resize resize;
		uint32_t shape[OCS_AXES];
		clock_t time;
		size_t count;

		for (uint32_t i = 0; i < cubes; i++)
			pod->cubes[i] = idle;
		random_shape(cubes, slice.shape, &seed);
		random_shape(cubes, shape, &seed);
		check(ocs_place(pod, false, &anywhere, &slice, &error));
		for (uint32_t i = 0; i < slice.n_members; i++)
			pod->cubes[i].used = UINT64_MAX;
		for (uint32_t i = 0; i < n_failed; i++)
			pod->cubes[ocs_random(&seed, slice.n_members)].failed = 1;

		time = clock();
		check(ocs_place_resize(pod, &slice, shape, false, &anywhere, &resize, &error));
		time = clock() - time;
		slowest = MAX(slowest, time);
		total += time;
		exact += resize.exact;
		check(ocs_resize_circuits(pod, &slice, &resize.slice, &list, &count, &error));
		for (size_t i = 0; i < count; i++)
			broken += !list[i].made;
		circuits += 48 * (size_t)slice.n_members;
		free(list);
		free(resize.slice.members);
		free(slice.members);
	}
	printf("%5u %7u %3zu/%d %5.1f%% %8.2f %8.2f\n", cubes, n_failed, exact, ROUNDS,
	       100 - 100.0 * (double)broken / (double)circuits,
	       1e3 * (double)total / CLOCKS_PER_SEC / ROUNDS,
	       1e3 * (double)slowest / CLOCKS_PER_SEC);
	ocs_snapshot_free(pod);
}

int main(void)
{
	static const uint32_t sizes[] = { 8, 16, 64, 144, 2048 };

	puts("cubes  failed  exact   kept  mean ms  most ms");
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		measure(sizes[i], 0);
		measure(sizes[i], 2);
	}
	return 0;
}
