// SPDX-License-Identifier: GPL-2.0-only
/* The CPU time and the size of pictures, and how they grow with 16 times the cubes. */
#include <ocs/ocs.h>
#include <stdio.h>
#include <time.h>

#include "model/util.h"

#define FEW_CUBES 128
#define PLANES 48
#define ROUNDS 3

static void check(int err, const struct ocs_error *error)
{
	if (err) {
		fprintf(stderr, "draw: %s\n", error->message);
		exit(1);
	}
}

/* One slice of all cubes, with one link in 100 lost. Each plane of a graph has its stride. */
static struct ocs_snapshot *make_scene(uint32_t n_cubes, bool graph)
{
	const uint32_t grid[OCS_AXES] = { 4, 8, n_cubes / 32 };
	struct ocs_snapshot *pod;
	struct ocs_error error;

	check(ocs_preset("ironwood", n_cubes, &pod, &error), &error);
	pod->slices = calloc(1, sizeof(*pod->slices));
	pod->members = calloc(n_cubes, sizeof(*pod->members));
	pod->wiring = calloc(n_cubes, PLANES * sizeof(*pod->wiring));
	if (!pod->slices || !pod->members || !pod->wiring)
		abort();
	pod->slices[pod->n_slices++] = (struct ocs_slice){ .name = "s",
							   .pod = "ironwood",
							   .topology = graph ? OCS_TOPOLOGY_GRAPH
									     : OCS_TOPOLOGY_TORUS,
							   .shape = { 16, 32, n_cubes / 8 },
							   .axes = { 0, 1, 2 },
							   .n_chips = 64 * n_cubes,
							   .n_members = n_cubes,
							   .members = pod->members };
	for (uint32_t i = 0; i < n_cubes * PLANES; i++) {
		uint32_t cube = i / PLANES, plane = i % PLANES, axis = plane / 16, at[OCS_AXES],
			 peer;

		ocs_position(grid, cube, at);
		at[axis] = (at[axis] + 1) % grid[axis];
		peer = graph ? (cube + plane + 1) % n_cubes : ocs_index(grid, at);
		pod->members[cube] = (struct ocs_member){ cube, UINT64_MAX };
		pod->wiring[pod->n_wiring++] =
			(struct ocs_circuit){ .switch_name = pod->switches[plane].name,
					      .slice = "s",
					      .switch_id = plane,
					      .port = { cube + 1, peer + 1 },
					      .cause = i % 100 ? OCS_CAUSE_NONE : OCS_CAUSE_DARK };
	}
	return pod;
}

/* The least of a few rounds, in milliseconds. */
static double measure(const struct ocs_snapshot *pod, bool whole, int format, size_t *size)
{
	const struct ocs_picture_style style = { .format = format };
	clock_t least = 0;

	for (int round = 0; round < ROUNDS; round++) {
		clock_t start = clock(), spent;
		struct ocs_error error;
		char *picture;

		check(whole ? ocs_draw_pod(pod, &style, &picture, &error)
			    : ocs_draw_slice(pod, pod->slices, &style, &picture, &error),
		      &error);
		spent = clock() - start;
		least = round ? MIN(least, spent) : spent;
		*size = strlen(picture);
		free(picture);
	}
	return 1e3 * (double)least / CLOCKS_PER_SEC;
}

int main(void)
{
	static const char *const kinds[] = { "pod", "torus", "graph" };
	static const char *const formats[] = { "text", "svg", "dot", "json" };

	puts("picture     ms at 128  at 2048  ratio  KiB at 128  at 2048  ratio");
	for (size_t kind = 0; kind < ARRAY_SIZE(kinds); kind++) {
		struct ocs_snapshot *few = make_scene(FEW_CUBES, kind == 2);
		struct ocs_snapshot *many = make_scene(OCS_MAX_CUBES, kind == 2);

		for (int format = 0; format <= OCS_PICTURE_JSON; format++) {
			size_t small, large;
			double quick = measure(few, !kind, format, &small);
			double slow = measure(many, !kind, format, &large);

			printf("%-5s %-4s %10.1f %8.1f %6.1f %11zu %8zu %6.1f\n", kinds[kind],
			       formats[format], quick, slow, slow / quick, small >> 10, large >> 10,
			       (double)large / (double)small);
		}
		ocs_snapshot_free(few);
		ocs_snapshot_free(many);
	}
	return 0;
}
