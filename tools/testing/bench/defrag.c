// SPDX-License-Identifier: GPL-2.0-only
/* Plans for pods that meshes have churned: how near their bounds they come, and in what time. */
#include <time.h>

#include "../unit/crowd.h"

#define ROUNDS 5

static void measure(uint32_t cubes, uint32_t percent, uint32_t wanted)
{
	size_t meshes = 0, freed = 0, most = 0, moves = 0, fewest = 0, exact = 0;
	uint64_t seed = cubes + percent;
	clock_t slowest = 0;

	for (int round = 0; round < ROUNDS; round++) {
		struct ocs_snapshot *pod;
		struct ocs_defrag plan;
		struct ocs_error error;
		clock_t start;
		int err = ocs_preset("ironwood", cubes, &pod, &error);

		if (!err)
			crowd_churn(pod, percent, &seed);
		start = clock();
		err = err
			      ?: ocs_defrag_plan(pod, &(struct ocs_defrag_goal){ .cubes = wanted },
						 &plan, &error);
		if (err) {
			fprintf(stderr, "defrag: %s\n", error.message);
			exit(1);
		}
		slowest = MAX(slowest, clock() - start);
		meshes += pod->n_slices;
		freed += plan.n_cubes;
		most += plan.most_cubes;
		moves += plan.n_moves;
		fewest += plan.fewest_moves;
		exact += plan.n_cubes == plan.most_cubes && plan.n_moves == plan.fewest_moves;
		ocs_defrag_release(&plan);
		ocs_snapshot_free(pod);
	}
	printf("%5u %7zu %6s %6zu %6zu %6zu %6zu %4zu/%d %8.1f\n", cubes, meshes / ROUNDS,
	       wanted ? "4" : "all", freed, most, moves, fewest, exact, ROUNDS,
	       1e3 * (double)slowest / CLOCKS_PER_SEC);
}

int main(void)
{
	static const uint32_t sizes[] = { 8, 16, 64, 144, 2048 };

	puts("cubes  meshes   goal  freed  bound  moves  bound  exact  most ms");
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		measure(sizes[i], 40, 0);
		measure(sizes[i], 75, 0);
		if (sizes[i] >= 64)
			measure(sizes[i], 75, 4);
	}
	return 0;
}
