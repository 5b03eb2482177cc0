// SPDX-License-Identifier: GPL-2.0-only
/*
 * Times libocs, with a client that stays open. A job is a line with a verb of
 * the table below and its words. It makes the calls that a program needs for
 * that verb, and prints nothing.
 */
#include <ocs/ocs.h>

#include "answer.h"
#include "model/util.h"

#define MAX_WORDS 4
#define WIRED (OCS_PART_MEMBERS | OCS_PART_SWITCHES | OCS_PART_CABLES | OCS_PART_WIRING)
#define DRAWN \
	(OCS_PART_CUBES | OCS_PART_HOSTS | OCS_PART_MARKS | OCS_PART_SWITCHES | OCS_PART_MEMBERS)

/* What the job has; all of it is released afterwards, on the clock. */
static char *word[MAX_WORDS];
static struct ocs_snapshot *snapshot;
static struct ocs_verdict verdict;
static struct ocs_result result;
static struct ocs_file file;

static struct ocs_client *client;
static struct ocs_error error;

static int slice_create(void)
{
	struct ocs_request request = { .name = word[0], .on = word[2] };
	int err = ocs_parse_shape(word[1], request.shape, &error);

	return err ?: ocs_slice_create(client, &request, &result, &error);
}

static int graph_create(void)
{
	const struct ocs_request request = { .name = word[0],
					     .chips = strtoul(word[1], NULL, 10),
					     .design.seed = strtoul(word[2], NULL, 10),
					     .design.steps = 1 };

	return ocs_slice_create(client, &request, &result, &error);
}

static int links_create(void)
{
	struct ocs_request request = { .name = word[0] };
	struct ocs_link *links = NULL;
	int err = ocs_file_read(word[1], &file, &error);

	err = err ?: ocs_links_parse(snapshot, &file, &links, &request.n_links, &error);
	request.links = links;
	err = err ?: ocs_slice_create(client, &request, &result, &error);
	free(links);
	return err;
}

static int slice_swap(void)
{
	const struct ocs_request request = { .name = word[0], .what = word[1] };

	return ocs_slice_swap(client, &request, &result, &error);
}

static int slice_resize(void)
{
	struct ocs_request request = { .name = word[0] };
	struct ocs_resize resize = {};
	int err = ocs_parse_shape(word[1], request.shape, &error);

	err = err ?: ocs_slice_resize(client, &request, &result, &resize, &error);
	free(resize.slice.members);
	return err;
}

static int slice_delete(void)
{
	const struct ocs_request request = { .name = word[0] };

	return ocs_slice_delete(client, &request, &result.transaction, &error);
}

static int slice_renew(void)
{
	const struct ocs_request request = { .name = word[0] };

	return ocs_slice_renew(client, &request, &result.transaction, &error);
}

static int slice_chips(void)
{
	struct ocs_chip *chips = ocs_slice_chips(&snapshot->pod, snapshot->slices);
	int err = chips ? 0 : -ENOMEM;

	free(chips);
	return err;
}

static int slice_links(void)
{
	struct ocs_link *links = NULL;
	size_t count;
	int err = ocs_slice_links(snapshot, snapshot->slices, &links, &count, &error);

	free(links);
	return err;
}

static int slice_routes(void)
{
	struct ocs_graph *graph = NULL;
	struct ocs_routes routes;
	int err = ocs_graph_of_live(snapshot, snapshot->slices, &graph, &error);

	err = err ?: ocs_routes_make(graph, &(struct ocs_routing){}, &routes, &error);
	if (!err)
		ocs_routes_release(&routes);
	ocs_graph_free(graph);
	return err;
}

static int slice_env(void)
{
	struct ocs_env env = {};
	int err = ocs_slice_env(snapshot, snapshot->slices, word[1], NULL, &env, &error);

	ocs_env_release(&env);
	return err;
}

/* The slice, if the job names one, or else the pod. */
static int draw(void)
{
	const struct ocs_picture_style style = {};
	char *picture = NULL;
	int err;

	if (*word)
		err = ocs_draw_slice(snapshot, snapshot->slices, &style, &picture, &error);
	else
		err = ocs_draw_pod(snapshot, &style, &picture, &error);
	free(picture);
	return err;
}

static int slice_verify(void)
{
	return ocs_slice_verify(client, NULL, word[0], 0, &verdict, &error);
}

static int slice_adopt(void)
{
	const struct ocs_request request = { .flags = OCS_DRY_RUN, .name = "adopted" };
	struct ocs_clusters clusters = {};
	int err = ocs_clusters_find(snapshot, &clusters, &error);

	for (size_t i = 0; i < clusters.count && !err; i++)
		err = ocs_slice_adopt(client, &request, &clusters.all[i], &result.transaction,
				      &error);
	ocs_clusters_release(&clusters);
	return err;
}

static int chip_mark(void)
{
	struct ocs_mark mark = { .health = OCS_HEALTH_FAILED };
	int err = ocs_parse_chips(snapshot, word[1], &mark.what, &error);

	while (mark.health && strcmp(ocs_health_name(mark.health), word[0]))
		mark.health--;
	return err ?: ocs_mark_set(client, &mark, 0, &error);
}

/* From before a change to its event. */
static int monitor(void)
{
	struct ocs_monitor *events;
	struct ocs_event event;
	int err = ocs_monitor_open(&events, &error);

	if (err)
		return err;
	err = chip_mark() ?: ocs_monitor_next(events, &event, &error);
	ocs_monitor_close(events);
	return err;
}

static int pod_load(void)
{
	struct ocs_plan plan = {};
	int err = ocs_file_read(word[0], &file, &error);

	err = err ?: ocs_plan_parse(&file, NULL, &plan, &error);
	err = err ?: ocs_pod_load(client, plan.snapshot, 0, &error);
	ocs_plan_release(&plan);
	return err;
}

static int pod_export(void)
{
	char *text = NULL;
	int err = ocs_pod_export(snapshot, OCS_EXPORT_YAML, &text, &error);

	free(text);
	return err;
}

static int pod_delete(void)
{
	return ocs_pod_delete(client, word[0], 0, &error);
}

static int pod_audit(void)
{
	return ocs_pod_audit(client, &(struct ocs_audit){}, &verdict, &error);
}

static int pod_defrag(void)
{
	struct ocs_defrag plan;
	int err = ocs_defrag_plan(snapshot, &(struct ocs_defrag_goal){}, &plan, &error);

	ocs_defrag_release(&plan);
	return err;
}

static int link_report(void)
{
	struct ocs_reports reports = {};
	int err = ocs_file_read(word[0], &file, &error);

	err = err ?: ocs_reports_parse(snapshot, &file, NULL, &reports, &error);
	if (!err)
		err = ocs_neighbours_report(client, NULL, reports.neighbours, reports.count, 0,
					    &error);
	ocs_reports_release(&reports);
	return err;
}

static int switch_sync(void)
{
	return ocs_switch_sync(client, word[0], 0, &result.transaction, &error);
}

static int switch_fence(void)
{
	return ocs_switch_fence(client, word[0], 0, &error);
}

static int switch_delete(void)
{
	return ocs_switch_delete(client, word[0], 0, &error);
}

static int switch_calibrate(void)
{
	return ocs_switch_calibrate(client, &(struct ocs_calibration){ .sw = word[0] }, &error);
}

/* The port that a word names. The kernel refuses one that is left empty. */
static const struct ocs_port_name *port(int index)
{
	static struct ocs_port_name ports[MAX_WORDS];

	if (ocs_parse_port(word[index], &ports[index], &error))
		ports[index] = (struct ocs_port_name){};
	return &ports[index];
}

static int port_show(void)
{
	return ocs_port_get(client, port(0), &snapshot, &error);
}

static int port_block(void)
{
	return ocs_port_block(client, port(0), true, 0, &result.transaction, &error);
}

static int port_unblock(void)
{
	return ocs_port_block(client, port(0), false, 0, &result.transaction, &error);
}

static int port_replace(void)
{
	return ocs_port_replace(client, port(0), port(1), 0, &result.transaction, &error);
}

static int circuit_add(void)
{
	return ocs_circuit_add(client, port(0), port(1), 0, &result.transaction, &error);
}

static int circuit_delete(void)
{
	return ocs_circuit_delete(client, port(0), 0, &result.transaction, &error);
}

static int sim_create(void)
{
	const struct ocs_sim_pod pod = { .preset = word[0], .n_cubes = strtoul(word[1], NULL, 10) };

	return ocs_sim_create(client, &pod, 0, &snapshot, &error);
}

static int sim_destroy(void)
{
	return ocs_sim_destroy(client, NULL, 0, &error);
}

static int sim_cut(void)
{
	const struct ocs_sim_fault_spec fault = { .fault = OCS_SIM_FAULT_CUT, .port = *port(0) };

	return ocs_sim_plant(client, &fault, 0, &error);
}

static int sim_repair(void)
{
	return ocs_sim_repair(client, port(0), 0, &error);
}

/**
 * struct verb - a kind of job
 * @name: its first word
 * @run: makes the calls, if there are any beyond the snapshot
 * @parts: what to take a snapshot of first
 * @of: what the next word narrows that snapshot to
 */
struct verb {
	const char *name;
	int (*run)(void);
	unsigned int parts;
	enum {
		OF_ALL,
		OF_SLICE,
		OF_SWITCH
	} of;
};

static const struct verb verbs[] = {
	{ .name = "slice-create", slice_create },
	{ .name = "graph-create", graph_create },
	{ .name = "links-create",
	  links_create,
	  OCS_PART_SWITCHES | OCS_PART_CABLES | OCS_PART_HOSTS },
	{ .name = "slice-swap", slice_swap },
	{ .name = "slice-resize", slice_resize },
	{ .name = "slice-delete", slice_delete },
	{ .name = "slice-renew", slice_renew },
	{ .name = "slice-list", .parts = OCS_PART_MEMBERS },
	{ .name = "slice-show", .parts = OCS_PART_MEMBERS, OF_SLICE },
	{ .name = "slice-chips", slice_chips, OCS_PART_POD | OCS_PART_MEMBERS, OF_SLICE },
	{ .name = "slice-links", slice_links, WIRED, OF_SLICE },
	{ .name = "slice-routes", slice_routes, WIRED | OCS_PART_CIRCUITS, OF_SLICE },
	{ .name = "slice-env", slice_env, OCS_PART_MEMBERS | OCS_PART_HOSTS, OF_SLICE },
	{ .name = "slice-draw", draw, DRAWN | WIRED, OF_SLICE },
	{ .name = "pod-draw", draw, DRAWN },
	{ .name = "slice-verify", slice_verify },
	{ .name = "slice-adopt",
	  slice_adopt,
	  OCS_PART_CUBES | OCS_PART_SWITCHES | OCS_PART_CABLES | OCS_PART_CIRCUITS },
	{ .name = "chip-list", .parts = OCS_PART_MARKS },
	{ .name = "chip-mark", chip_mark, OCS_PART_POD },
	{ .name = "monitor", monitor, OCS_PART_POD },
	{ .name = "pod-list", .parts = OCS_PART_PODS },
	{ .name = "pod-show", .parts = OCS_PART_CUBES },
	{ .name = "pod-cables", .parts = OCS_PART_CABLES | OCS_PART_SWITCHES },
	{ .name = "pod-load", pod_load },
	{ .name = "pod-export", pod_export, OCS_PART_CABLES | OCS_PART_HOSTS | OCS_PART_SWITCHES },
	{ .name = "pod-delete", pod_delete },
	{ .name = "pod-audit", pod_audit },
	{ .name = "pod-defrag", pod_defrag, OCS_PART_CUBES | OCS_PART_MEMBERS },
	{ .name = "link-report", link_report, OCS_PART_HOSTS | OCS_PART_CABLES },
	{ .name = "switch-list", .parts = OCS_PART_SWITCHES },
	{ .name = "switch-show", .parts = OCS_PART_SWITCHES | OCS_PART_SLICES, OF_SWITCH },
	{ .name = "switch-sync", switch_sync },
	{ .name = "switch-fence", switch_fence },
	{ .name = "switch-delete", switch_delete },
	{ .name = "switch-calibrate", switch_calibrate },
	{ .name = "port-list", .parts = OCS_PART_PORTS },
	{ .name = "port-show", port_show },
	{ .name = "port-block", port_block },
	{ .name = "port-unblock", port_unblock },
	{ .name = "port-replace", port_replace },
	{ .name = "circuit-list", .parts = OCS_PART_CIRCUITS },
	{ .name = "circuit-add", circuit_add },
	{ .name = "circuit-delete", circuit_delete },
	{ .name = "sim-create", sim_create },
	{ .name = "sim-destroy", sim_destroy },
	{ .name = "sim-cut", sim_cut },
	{ .name = "sim-repair", sim_repair },
};

static int run(const struct verb *verb)
{
	const struct ocs_query query = { .parts = verb->parts,
					 .slice = verb->of == OF_SLICE ? *word : NULL,
					 .sw = verb->of == OF_SWITCH ? *word : NULL };
	int err = verb->parts ? ocs_snapshot_take(client, &query, &snapshot, &error) : 0;

	if (!err && verb->run)
		err = verb->run();
	if (!err && verdict.n_findings) {
		error = (struct ocs_error){ .message = "the check found faults" };
		err = -EIO;
	}
	ocs_snapshot_free(snapshot);
	ocs_verdict_release(&verdict);
	ocs_result_release(&result);
	ocs_file_release(&file);
	snapshot = NULL;
	verdict = (struct ocs_verdict){};
	result = (struct ocs_result){};
	file = (struct ocs_file){};
	return err;
}

static void serve(char *line)
{
	const char *name = strsep(&line, "\n ");

	for (int i = 0; i < MAX_WORDS; i++)
		word[i] = line && *line ? strsep(&line, "\n ") : NULL;
	for (size_t i = 0; i < ARRAY_SIZE(verbs); i++) {
		if (!strcmp(verbs[i].name, name)) {
			double start = now_ms();
			int err = run(&verbs[i]);

			answer(err ? error.message : NULL, now_ms() - start, 0);
			return;
		}
	}
	answer("no such verb", 0, 0);
}

int main(void)
{
	char *line = NULL;
	size_t size;

	if (ocs_open(&client, &error)) {
		fprintf(stderr, "%s\n", error.message);
		return 1;
	}
	while (getline(&line, &size, stdin) > 0)
		serve(line);
	free(line);
	ocs_close(client);
	return 0;
}
