// SPDX-License-Identifier: GPL-2.0-only
#include "ocsctl.h"

#define DEFAULT_SETTLE_MS 10
#define MAX_DIRT_DB 60
#define MAX_BATCHES 32767

static int sim_create(struct call *call)
{
	struct ocs_sim_pod request = { .preset = *call->args,
				       .name = call->options[OPT_POD],
				       .settle_ms = DEFAULT_SETTLE_MS };
	const struct ocs_snapshot *plan;
	int err;

	err = number_option(call, OPT_CUBES, 1, OCS_MAX_CUBES, &request.n_cubes);
	if (!err)
		err = number_option(call, OPT_SETTLE_MS, 0, OCS_SIM_MAX_SETTLE_MS,
				    &request.settle_ms);
	if (!err)
		err = ocs_sim_create(call->client, &request, call->flags, &call->snapshot,
				     &call->error);
	if (err && strstr(call->error.message, "give the new one a name"))
		add_error(call, " with --pod");
	if (err)
		return err;
	plan = call->snapshot;
	return done(call, NULL, "%s pod %s: %u chips, %u hosts, %u cubes, %zu switch%s of %ux%u",
		    tense(call, "simulated", "would simulate"), plan->pod.name,
		    plan->pod.n_cubes * ocs_chips_a_cube(&plan->pod),
		    plan->pod.n_cubes * ocs_hosts_a_cube(&plan->pod), plan->pod.n_cubes,
		    plan->n_switches, plan->n_switches == 1 ? "" : "es",
		    plan->switches->n_ports[OCS_SIDE_A], plan->switches->n_ports[OCS_SIDE_B]);
}

static int sim_destroy(struct call *call)
{
	const char *pod = call->options[OPT_POD];
	int err;

	err = ocs_sim_destroy(call->client, pod, call->flags, &call->error);
	if (err)
		return err;
	return done(call, NULL, "no simulated pod%s%s %s left", pod ? " " : "", pod ?: "",
		    tense(call, "is", "would be"));
}

/* A port, or with number 0 a switch. */
static int parse_place(struct call *call, const char *text, bool is_port,
		       struct ocs_port_name *place)
{
	if (is_port)
		return ocs_parse_port(text, place, &call->error);
	*place = (struct ocs_port_name){};
	if (strlen(text) > OCS_MAX_NAME || strchr(text, '/'))
		return fail(call, -EINVAL, "'%.80s' is not a switch; write one like ocs7", text);
	memcpy(place->sw, text, strlen(text) + 1);
	return 0;
}

static int parse_loss(struct call *call, const char *text, uint32_t *loss)
{
	char *end;
	double decibels = strtod(text, &end);

	if ((*end && strcasecmp(end, "dB")) || !(decibels >= 0.01 && decibels <= MAX_DIRT_DB))
		return fail(call, -EINVAL, "'%.40s' is not a loss from 0.01 to %d dB", text,
			    MAX_DIRT_DB);
	*loss = ((uint32_t)(decibels * 1000) + 5) / 10;
	return 0;
}

static const struct kind faults[] = {
	[OCS_SIM_FAULT_STUCK] = { "stuck", "PORT", "its mirror no longer moves" },
	[OCS_SIM_FAULT_CUT] = { "cut", "PORT", "its fibre carries no light" },
	[OCS_SIM_FAULT_DIRTY] = { "dirty", "PORT DB", "its connector loses this much more" },
	[OCS_SIM_FAULT_CROSS] = { "cross", "PORT PORT", "their fibres change places" },
	[OCS_SIM_FAULT_IDLE] = { "idle", "PORT", "the transceiver on its fibre is switched off" },
	[OCS_SIM_FAULT_OFFLINE] = { "offline", "SWITCH", "it loses its power and its light" },
	[OCS_SIM_FAULT_HANG] = { "hang", "SWITCH", "it keeps its light and stops answering" },
	[OCS_SIM_FAULT_HALF] = { "half", "SWITCH", "it applies half of a batch" },
	[OCS_SIM_FAULT_LATE] = { "late", "SWITCH", "it applies a batch after its deadline" },
	[OCS_SIM_FAULT_REBOOT] = { "reboot", "SWITCH", "it restarts with every mirror parked" },
	{},
};

static int sim_fault(struct call *call)
{
	struct ocs_sim_fault_spec spec = { .fault = find_kind(faults, *call->args) - faults };
	char **args = call->args;
	int err;

	if ((call->options[OPT_SKIP] || call->options[OPT_COUNT]) &&
	    spec.fault != OCS_SIM_FAULT_HALF && spec.fault != OCS_SIM_FAULT_LATE)
		return fail(call, -EINVAL, "--skip and --count go with half and late");
	err = parse_place(call, args[1], spec.fault < OCS_SIM_FAULT_OFFLINE, &spec.port);
	if (!err && spec.fault == OCS_SIM_FAULT_CROSS)
		err = parse_place(call, args[2], true, &spec.peer);
	if (!err && spec.fault == OCS_SIM_FAULT_DIRTY)
		err = parse_loss(call, args[2], &spec.loss);
	err = err ?: number_option(call, OPT_SKIP, 0, MAX_BATCHES, &spec.skip);
	err = err ?: number_option(call, OPT_COUNT, 1, MAX_BATCHES, &spec.count);
	err = err ?: ocs_sim_plant(call->client, &spec, call->flags, &call->error);
	if (err)
		return err;
	return done(call, NULL, "%s: %s %s%s%s", tense(call, "planted", "would plant"), args[0],
		    args[1], args[2] ? " " : "", args[2] ?: "");
}

static int sim_repair(struct call *call)
{
	const char *text = *call->args;
	struct ocs_port_name place;
	int err = text ? parse_place(call, text, strchr(text, '/'), &place) : 0;

	err = err ?: ocs_sim_repair(call->client, text ? &place : NULL, call->flags, &call->error);
	if (err)
		return err;
	return done(call, NULL, "%s %s", tense(call, "repaired", "would repair"),
		    text ?: "every switch and fibre");
}

const struct command sim_commands[] = {
	{ "sim", "create", "PRESET", 1, 1, TAKES(OPT_CUBES, OPT_SETTLE_MS, OPT_DRY_RUN, OPT_POD),
	  sim_create, .summary = "Make simulated switches and load a pod on them",
	  .example = "sim create ironwood --settle-ms 25",
	  .details = "PRESET is tpu-v4, tpu-v5p, ironwood, 2d or lab. It is refused beside real\n"
		     "switches.",
	  .meanings = MEANINGS({ OPT_CUBES, "this many cubes; the switches grow to fit" },
			       { OPT_POD, "name the pod, as a second one must be (PRESET)" }) },
	{ "sim", "destroy", "", 0, 0, TAKES(OPT_DRY_RUN, OPT_POD), sim_destroy,
	  .summary = "Remove simulated pods, with their slices and switches",
	  .example = "sim destroy", .meanings = MEANINGS({ OPT_POD, "only this pod" }) },
	{ "sim", "fault", "KIND ARGS", 2, 3, TAKES(OPT_SKIP, OPT_COUNT, OPT_DRY_RUN), sim_fault,
	  .summary = "Break the simulated hardware", .example = "sim fault cross ocs3/1A ocs3/2A",
	  .kinds = faults,
	  .meanings = MEANINGS({ OPT_COUNT, "with half or late, spoil this many batches (1)" }),
	  .details = "KIND and its ARGS are one of these:" },
	{ "sim", "repair", "[PORT|SWITCH]", 0, 1, TAKES(OPT_DRY_RUN), sim_repair,
	  .summary = "Mend a port, a switch or everything", .example = "sim repair ocs3" },
	{},
};
