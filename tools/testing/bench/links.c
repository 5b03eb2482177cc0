// SPDX-License-Identifier: GPL-2.0-only
/* How reading a file of links, and recognising a torus, grow with the pod. It needs no kernel. */
#include <err.h>
#include <ocs/ocs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define ROUNDS 5
#define GROWTH 8

static struct ocs_error error;

static double cpu_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
	return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static void check(int err)
{
	if (err)
		errx(1, "%s", error.message);
}

static struct ocs_plan make_pod(const char *cabling, uint32_t n_cubes)
{
	char text[256];
	struct ocs_file file = { "pod", text, 0, 0 };
	struct ocs_plan plan;

	file.size = snprintf(text, sizeof(text), "format: 1\nname: p\ncubes: %u\n%s", n_cubes,
			     cabling);
	check(ocs_plan_parse(&file, NULL, &plan, &error));
	return plan;
}

/* Three random rings through all servers, so that every port is needed. */
static double match(const struct ocs_snapshot *pod, unsigned short *seed)
{
	uint32_t order[OCS_MAX_CUBES] = {}, n = pod->n_cubes;
	struct ocs_file file = { .name = "links" };
	FILE *out = open_memstream(&file.data, &file.size);
	struct ocs_link *links;
	size_t count;
	double spent;

	for (int ring = 0; ring < 3; ring++) {
		for (uint32_t i = 0; i < n; i++) {
			uint32_t other = nrand48(seed) % (i + 1);

			order[i] = order[other];
			order[other] = i;
		}
		for (uint32_t i = 0; i < n; i++)
			fprintf(out, "c%u c%u\n", order[i], order[(i + 1) % n]);
	}
	fclose(out);
	spent = cpu_ms();
	check(ocs_links_parse(pod, &file, &links, &count, &error));
	spent = cpu_ms() - spent;
	free(links);
	free(file.data);
	return spent;
}

/* One torus of 4x4x4N, whose switches of z are the last 16. */
static double recognise(const struct ocs_snapshot *pod, unsigned short *seed)
{
	struct ocs_snapshot found = *pod;
	struct ocs_clusters clusters;
	double spent;

	found.n_circuits = pod->n_switches * pod->n_cubes;
	found.circuits = calloc(found.n_circuits, sizeof(*found.circuits));
	for (size_t i = 0; found.circuits && i < found.n_circuits; i++) {
		uint32_t sw = i / pod->n_cubes, cube = i % pod->n_cubes;

		found.circuits[i] = (struct ocs_circuit){
			.switch_id = sw,
			.port = { cube + 1, (cube + (sw >= 32)) % pod->n_cubes + 1 },
			.origin = OCS_ORIGIN_FOREIGN,
		};
	}
	spent = cpu_ms();
	check(ocs_clusters_find(&found, &clusters, &error));
	spent = cpu_ms() - spent;
	if (clusters.count != 1 || *clusters.all->why)
		errx(1, "the torus was not recognised");
	ocs_clusters_release(&clusters);
	free(found.circuits);
	return spent;
}

static void measure(const char *what, const char *cabling, uint32_t n_cubes,
		    double (*run)(const struct ocs_snapshot *pod, unsigned short *seed))
{
	unsigned short seed[3] = { 1, 2, 3 };
	double ms[2] = {};

	for (int large = 0; large < 2; large++) {
		struct ocs_plan plan = make_pod(cabling, large ? n_cubes : n_cubes / GROWTH);

		for (int i = 0; i < ROUNDS; i++)
			ms[large] += run(plan.snapshot, seed) / ROUNDS;
		ocs_plan_release(&plan);
	}
	printf("%-36s %4u cubes %6.2f ms, %4u cubes %6.2f ms: %.1f times the time a cube\n", what,
	       n_cubes / GROWTH, ms[0], n_cubes, ms[1], ms[1] / ms[0] / GROWTH);
}

int main(void)
{
	measure("links, one duplex switch",
		"cube: 1x1x1\nswitches: s\nplanes-per-switch: 3\nfibre: duplex", 336, match);
	measure("links, three duplex switches", "cube: 1x1x1\nswitches: s{n}\nfibre: duplex", 1024,
		match);
	measure("links, three with circulators", "cube: 1x1x1\nswitches: s{n}", 2048, match);
	measure("recognising a torus", "cube: 4x4x4\nhost: 2x2x1\nswitches: s{n}", 2048, recognise);
	return 0;
}
