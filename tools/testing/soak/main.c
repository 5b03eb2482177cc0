// SPDX-License-Identifier: GPL-2.0-only
/*
 * ocs-soak OPERATIONS SEED
 *
 * Runs random operations and faults on simulated pods, with ocsd saving each change, and holds
 * every answer against a model. It reloads the modules, so it wants a machine with no switch.
 *
 * A round starts from nothing, with the next seed. It has several eras of one pod each, and in an
 * era storms of faults take turns with calm.
 */
#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#include "soak.h"

#define ROUND 100000
#define WEATHER 500
#define CHECK_ALL_EVERY 250
/* The least weight of a kind that has yet to succeed in this round. */
#define URGENT 3000

struct soak soak;

#define TORUS OCS_TOPOLOGY_TORUS
#define TWISTED OCS_TOPOLOGY_TWISTED
#define MESH OCS_TOPOLOGY_MESH

/* clang-format off */
static const struct shape flat_shapes[] = {
	{ { 4, 4, 1 }, TORUS, 1 }, { { 1, 4, 4 }, TORUS, 1 }, { { 8, 4, 1 }, TORUS, 2 },
	{ { 4, 1, 8 }, TORUS, 2 }, { { 4, 12, 1 }, TORUS, 3 }, { { 8, 8, 1 }, TORUS, 4 },
	{ { 4, 4, 4 }, TORUS, 0 }, { { 4, 8, 1 }, TWISTED, 2 }, { { 8, 4, 1 }, TWISTED, 2 },
	{ { 1, 8, 4 }, TWISTED, 2 }, { { 8, 8, 1 }, TWISTED, 0 }, { { 1, 1, 1 }, MESH, 1 },
	{ { 2, 2, 1 }, MESH, 1 }, { { 1, 2, 1 }, MESH, 1 }, { { 2, 1, 4 }, MESH, 1 },
	{ { 3, 2, 1 }, MESH, 1 }, { { 5, 1, 1 }, MESH, 0 }, {},
};

static const struct shape lab_shapes[] = {
	{ { 1, 1, 1 }, TORUS, 1 }, { { 2, 1, 1 }, TORUS, 2 }, { { 1, 3, 1 }, TORUS, 3 },
	{ { 1, 1, 2 }, TORUS, 2 }, { { 2, 2, 1 }, TORUS, 4 }, { { 3, 1, 2 }, TORUS, 6 },
	{ { 2, 2, 2 }, TORUS, 8 }, { { 17, 1, 1 }, TORUS, 0 }, { { 2, 4, 1 }, TWISTED, 8 },
	{ { 4, 1, 2 }, TWISTED, 8 }, { { 3, 3, 1 }, TWISTED, 0 }, {},
};

static const struct shape tpu_shapes[] = {
	{ { 4, 4, 4 }, TORUS, 1 }, { { 4, 8, 4 }, TORUS, 2 }, { { 12, 4, 4 }, TORUS, 3 },
	{ { 4, 4, 6 }, TORUS, 0 }, { { 4, 4, 8 }, TWISTED, 2 }, { { 8, 4, 8 }, TWISTED, 4 },
	{ { 4, 4, 4 }, TWISTED, 0 }, { { 2, 2, 1 }, MESH, 1 }, { { 2, 2, 2 }, MESH, 1 },
	{ { 4, 2, 4 }, MESH, 1 }, { { 1, 3, 2 }, MESH, 1 }, {},
};

/* clang-format on */

/* The last three eras have one ocsd throughout, so that a leak adds up. */
static const struct era {
	struct ocs_sim_pod sim;
	const struct shape *shapes;
	uint32_t per_mille;
	bool crashing;
} eras[] = {
	{ { .preset = "2d", .n_cubes = 12 }, flat_shapes, 120, true },
	{ { .preset = "lab" }, lab_shapes, 120, true },
	{ { .preset = "tpu-v4", .n_cubes = 6 }, tpu_shapes, 5, true },
	{ { .preset = "lab" }, lab_shapes, 350, false },
	{ { .preset = "2d", .n_cubes = 12 }, flat_shapes, 300, false },
	{ { .preset = "2d", .n_cubes = 5 }, flat_shapes, 105, false },
};

static struct kind kinds[] = {
	{ "create torus", op_create_torus, CHANGE, 5000, ALWAYS },
	{ "create twisted", op_create_twisted, CHANGE, 2000, ALWAYS },
	{ "create mesh", op_create_mesh, CHANGE, 4000, ALWAYS },
	{ "create links", op_create_links, CHANGE, 2000, ALWAYS },
	{ "create design", op_create_design, CHANGE, 100, ALWAYS },
	{ "create again", op_create_again, CHANGE, 4000, ALWAYS, SAME },
	{ "delete", op_delete, CHANGE, 6000, ALWAYS },
	{ "swap", op_swap, CHANGE, 3000, ALWAYS },
	{ "resize", op_resize, CHANGE, 3000, ALWAYS },
	{ "renew", op_renew, CHANGE, 2000, ALWAYS },
	{ "adopt", op_adopt, CHANGE, 3000, ALWAYS },
	{ "defrag", op_defrag, CHANGE, 600, ALWAYS },
	{ "chip fail", op_chip_fail, CHANGE, 700, ALWAYS },
	{ "chip drain", op_chip_drain, CHANGE, 400, ALWAYS },
	{ "chip repair", op_chip_repair, CHANGE, 5000, ALWAYS },
	{ "circuit add", op_circuit_add, CHANGE, 2500, ALWAYS },
	{ "circuit delete", op_circuit_delete, CHANGE, 3000, ALWAYS },
	{ "port block", op_port_block, CHANGE, 1200, ALWAYS },
	{ "port unblock", op_port_unblock, CHANGE, 3000, ALWAYS },
	{ "port replace", op_port_replace, CHANGE, 800, ALWAYS },
	{ "switch sync", op_switch_sync, CHANGE, 1500, ALWAYS },
	{ "switch fence", op_switch_fence, CHANGE, 800, IN_STORMS },
	{ "heal", op_heal, CHANGE, 100, ALWAYS },
	{ "lease ends", op_expire, CHANGE, 3, ALWAYS },
	{ "stuck", op_stuck, FAULT, 1500, IN_STORMS },
	{ "cut", op_cut, FAULT, 700, IN_STORMS },
	{ "dirty", op_dirty, FAULT, 500, IN_STORMS },
	{ "cross", op_cross, FAULT, 500, IN_STORMS },
	{ "offline", op_offline, FAULT, 150, IN_STORMS },
	{ "reboot", op_reboot, FAULT, 150, IN_STORMS },
	{ "half a batch", op_half, FAULT, 150, IN_STORMS },
	{ "unbind", op_unbind, FAULT, 250, IN_STORMS },
	{ "hang", op_hang, FAULT, 5, IN_STORMS },
	{ "repair port", op_repair_port, FAULT, 2500, ALWAYS },
	{ "repair switch", op_repair_switch, FAULT, 2000, ALWAYS },
	{ "forget the pod", op_forget, FAULT, 30, ALWAYS },
	{ "kill ocsd", op_kill, FAULT, 20, IF_CRASHING },
	{ "kill in a change", op_kill_in_change, FAULT, 400, IF_CRASHING },
	{ "reload", op_reload, FAULT, 10, IF_CRASHING },
	{ "show slice", op_show_slice, READ, 26000, ALWAYS },
	{ "show port", op_show_port, READ, 22000, ALWAYS },
	{ "list cubes", op_list_cubes, READ, 12000, ALWAYS },
	{ "verify", op_verify, READ, 2500, ALWAYS },
	{ "audit", op_audit, READ, 60, ALWAYS },
};

static bool has_succeeded[ARRAY_SIZE(kinds)];

/* The process ends here, so it hardly matters that this is not safe in a handler. */
static void give_up(int number)
{
	/* NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c) */
	report(kinds, ARRAY_SIZE(kinds));
	fail(number == SIGALRM ? "it does not end" : "the run was stopped");
	/* NOLINTEND(bugprone-signal-handler,cert-sig30-c) */
}

static struct kind *draw(const struct era *era)
{
	uint32_t limits[ARRAY_SIZE(kinds)], total = 0, i;

	for (i = 0; i < ARRAY_SIZE(kinds); i++) {
		if (kinds[i].when == ALWAYS ||
		    (kinds[i].when == IN_STORMS ? soak.storm : era->crashing))
			total += MAX(kinds[i].weight, has_succeeded[i] ? 0 : URGENT);
		limits[i] = total;
	}
	total = roll(total);
	for (i = 0; limits[i] <= total; i++)
		;
	return &kinds[i];
}

static void operate(const struct era *era)
{
	enum outcome outcome;
	struct kind *kind;
	double start;

	soak.number++;
	do {
		kind = draw(era);
		start = seconds();
		soak.urgent = !has_succeeded[kind - kinds];
		soak.told = (struct ocs_transaction){};
		outcome = kind->run();
	} while (outcome == SKIPPED);
	if (kind->class != READ && (outcome == DONE || outcome == UNDONE))
		check_change();
	kind->count[outcome]++;
	kind->seconds += seconds() - start;
	has_succeeded[kind - kinds] |= outcome == kind->success;
}

static void run_era(const struct era *era, uint64_t count)
{
	uint64_t weather = MIN(WEATHER, count / 2 + 1);
	struct ocs_snapshot *plan;

	soak.sim = era->sim;
	soak.shapes = era->shapes;
	note("sim create %s", era->sim.preset);
	must(ocs_sim_create(soak.client, &soak.sim, 0, &plan, &soak.error));
	model_init(plan);
	ocs_snapshot_free(plan);
	for (uint64_t i = 0; i < count; i++) {
		alarm(PATIENCE_S);
		soak.storm = i / weather % 2;
		operate(era);
		if (i % CHECK_ALL_EVERY == CHECK_ALL_EVERY - 1)
			check_all();
	}
	check_all();
	growth_check_file();
	note("sim destroy");
	must(ocs_sim_destroy(soak.client, NULL, 0, &soak.error));
}

static void run_round(double start)
{
	uint64_t first = soak.number, per_mille = 0;

	soak.dice = soak.seed * 0x9e3779b97f4a7c15;
	memset(has_succeeded, 0, sizeof(has_succeeded));
	model.last_id = 0;
	daemon_start();
	for (const struct era *era = eras; era < eras + ARRAY_SIZE(eras); era++) {
		per_mille += era->per_mille;
		run_era(era, first + soak.round * per_mille / 1000 - soak.number);
		printf("seed %" PRIu64 ", %-6s %8" PRIu64 " operations, %5.0f s, ", soak.seed,
		       era->sim.preset, soak.number, seconds() - start);
		growth_check_memory(!era->crashing);
	}
	daemon_stop(SIGTERM);
	daemon_forget();
}

static bool read_number(const char *word, uint32_t *number)
{
	return ocs_scan_number(&word, UINT32_MAX, number) && !*word;
}

int main(int argc, char **argv)
{
	double start = seconds();
	struct ocs_snapshot *seen;
	uint32_t total, seed;

	if (argc != 3 || !read_number(argv[1], &total) || !read_number(argv[2], &seed)) {
		fprintf(stderr, "usage: ocs-soak OPERATIONS SEED\n");
		return 2;
	}
	if (ocs_open(&soak.client, &soak.error)) {
		fprintf(stderr, "ocs-soak: %s\n", soak.error.message);
		return 2;
	}
	seen = look(OCS_PART_SWITCHES | OCS_PART_PODS, NULL);
	if (seen->n_switches || seen->n_pods) {
		fprintf(stderr, "ocs-soak: this machine has switches or pods already\n");
		return 2;
	}
	ocs_snapshot_free(seen);

	setlinebuf(stdout);
	signal(SIGTERM, give_up);
	signal(SIGALRM, give_up);
	daemon_init();
	for (soak.seed = seed; soak.number < total; soak.seed++) {
		soak.round = MIN(ROUND, total - soak.number);
		run_round(start);
	}
	return report(kinds, ARRAY_SIZE(kinds)) ? EXIT_SUCCESS : EXIT_FAILURE;
}
