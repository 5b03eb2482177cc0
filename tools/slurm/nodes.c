// SPDX-License-Identifier: GPL-2.0-only
/* Leaving Slurm only whole cubes that can join a slice. */
#include "slurm.h"

/**
 * struct survey - one pod beside Slurm's nodes
 * @cluster: for the owner label, and errors
 * @pod: with its cubes, hosts, marks, slices and switches
 * @nodes: all that Slurm has
 * @n_nodes: the length of @nodes
 * @wary: as for sync_nodes()
 * @reasons: why each cube is of no use to a job, or empty
 */
struct survey {
	struct cluster *cluster;
	const struct ocs_snapshot *pod;
	const struct node *nodes;
	size_t n_nodes;
	bool wary;
	struct ocs_error *reasons;
};

/* The first reason for a cube stands. */
#define blame(survey, cube, ...) \
	do { \
		if ((cube) < (survey)->pod->n_cubes && !*(survey)->reasons[cube].message) \
			ocs_error_set(&(survey)->reasons[cube], TAG __VA_ARGS__); \
	} while (0)

static void blame_marks(struct survey *survey, enum ocs_health health)
{
	const struct ocs_snapshot *pod = survey->pod;

	for (const struct ocs_mark *mark = pod->marks; mark < pod->marks + pod->n_marks; mark++) {
		struct ocs_member what = mark->what;

		if (mark->health == health)
			blame(survey, what.cube, "%s is marked %s%s%s",
			      ocs_next_chips_text(pod, &what).text, ocs_health_name(health),
			      *mark->reason ? ": " : "", mark->reason);
	}
}

static void blame_slices(struct survey *survey)
{
	const struct ocs_snapshot *pod = survey->pod;

	for (const struct ocs_slice *s = pod->slices; s < pod->slices + pod->n_slices; s++) {
		uint32_t id, run;

		if (is_of_job(survey->cluster, s, &id, &run))
			continue;
		for (uint32_t i = 0; i < s->n_members; i++)
			blame(survey, s->members[i].cube, "in use by slice %s", s->name);
	}
}

static void blame_optics(struct survey *survey)
{
	const struct ocs_snapshot *pod = survey->pod;

	for (size_t i = 0; i < pod->n_cables; i++) {
		const struct ocs_switch *sw = ocs_switch_by_id(pod, pod->cables[i].switch_id);

		if (sw && sw->state != OCS_SWITCH_STATE_UP)
			blame(survey, pod->cables[i].end.cube, "switch %s is %s", sw->name,
			      ocs_switch_state_name(sw->state));
	}
	for (uint32_t i = 0; i < pod->n_cubes; i++) {
		const struct ocs_cube *cube = &pod->cubes[i];

		if (cube->hold & (OCS_HOLD_CIRCUIT | OCS_HOLD_TIED))
			blame(survey, i, "c%u has a circuit that is in no slice", i);
		if (cube->hold & OCS_HOLD_PORT)
			blame(survey, i, "c%u has a blocked or failed port", i);
		if (pod->pod.cabled & ~cube->cabled)
			blame(survey, i, "c%u lacks some cables", i);
	}
}

/*
 * Slurm calls a node silent for a moment after it is resumed. So only a job that
 * got a part of a cube has such a node drain the rest, or they would take turns.
 */
static void blame_nodes(struct survey *survey, uint32_t cube, const struct node **nodes)
{
	uint32_t count = ocs_hosts_a_cube(&survey->pod->pod);
	bool wary = survey->wary;

	for (uint32_t host = 0; host < count; host++) {
		nodes[host] = find_node(survey->nodes, survey->n_nodes,
					ocs_host_text(survey->pod, cube, host).text);
		wary |= nodes[host] && nodes[host]->ours;
	}
	for (uint32_t host = 0; host < count; host++)
		if (!nodes[host] || nodes[host]->lost || (wary && nodes[host]->silent))
			blame(survey, cube, "c%u is not whole without %s", cube,
			      ocs_host_text(survey->pod, cube, host).text);
}

/* UNDRAIN, unlike RESUME, leaves a node down that has gone down meanwhile. */
static int update(struct cluster *cluster, const char *names, const char *reason)
{
	char setting[sizeof("Reason=") + sizeof(cluster->error.message)];
	const char *done = *reason ? "drained" : "resumed";
	int err = 0;

	snprintf(setting, sizeof(setting), "Reason=%s", reason);
	if (cluster->dry_run)
		done = *reason ? "would drain" : "would resume";
	else
		err = RUN(NULL, &cluster->error, "scontrol", "update", names,
			  *reason ? "State=DRAIN" : "State=UNDRAIN", *reason ? setting : NULL);
	if (!err)
		say("%s %s%s%s", done, strchr(names, '=') + 1, *reason ? ": " : "",
		    *reason ? reason + strlen(TAG) : "");
	return err;
}

static int sync_cube(struct survey *survey, uint32_t cube)
{
	char names[sizeof("NodeName") + (size_t)OCS_MAX_CUBE_CHIPS * OCS_NAME_SIZE], *end = names;
	char *reason = survey->reasons[cube].message;
	const struct node *nodes[OCS_MAX_CUBE_CHIPS] = {};

	blame_nodes(survey, cube, nodes);
	flatten(reason);
	for (size_t i = 0; i < ARRAY_SIZE(nodes); i++) {
		const struct node *node = nodes[i];

		if (node && !node->lost && strcmp(node->ours ? node->reason : "", reason))
			end = stpcpy(stpcpy(end, end == names ? "NodeName=" : ","), node->name);
	}
	return end == names ? 0 : update(survey->cluster, names, reason);
}

static int sync_pod(struct survey *survey)
{
	int err = 0;

	survey->reasons = calloc(survey->pod->n_cubes, sizeof(*survey->reasons));
	if (!survey->reasons)
		return ocs_no_memory(&survey->cluster->error);
	blame_marks(survey, OCS_HEALTH_FAILED);
	blame_marks(survey, OCS_HEALTH_DRAINED);
	blame_slices(survey);
	blame_optics(survey);
	for (uint32_t cube = 0; cube < survey->pod->n_cubes && !err; cube++)
		err = sync_cube(survey, cube);
	free(survey->reasons);
	return err;
}

static bool any_switch_down(const struct cluster *cluster)
{
	for (size_t i = 0; cluster->n_pods && i < cluster->pods[0]->n_switches; i++)
		if (cluster->pods[0]->switches[i].state != OCS_SWITCH_STATE_UP)
			return true;
	return false;
}

int sync_nodes(struct cluster *cluster, bool wary)
{
	const unsigned int parts = OCS_PART_CUBES | OCS_PART_HOSTS | OCS_PART_MARKS |
				   OCS_PART_MEMBERS | OCS_PART_SWITCHES;
	struct survey survey = { .cluster = cluster, .wary = wary };
	struct node *nodes = NULL;
	char *text;
	int err;

	err = take_pods(cluster, parts);
	/* The list of cables is long, and only tells which cubes such a switch affects. */
	if (any_switch_down(cluster))
		err = take_pods(cluster, parts | OCS_PART_CABLES);
	if (!cluster->n_pods)
		return err;

	err = RUN(&text, &cluster->error, "sinfo", "--local", "--all", "--Node", "--noheader",
		  "--Format", NODE_FORMAT);
	err = err ?: parse_nodes(text, &nodes, &survey.n_nodes, &cluster->error);
	survey.nodes = nodes;
	for (size_t i = 0; i < cluster->n_pods && !err; i++) {
		survey.pod = cluster->pods[i];
		err = sync_pod(&survey);
	}
	free(nodes);
	free(text);
	return err;
}
