// SPDX-License-Identifier: GPL-2.0-only
#include "ocsctl.h"

/* In volts. */
static void put_position(struct output *out, const int32_t *microvolts)
{
	struct json_object *array;
	char text[2][16], both[48];

	if (microvolts[0] == OCS_UNKNOWN) {
		put_text(out, "position", NULL);
		return;
	}
	for (int axis = 0; axis < 2; axis++)
		snprintf(text[axis], sizeof(*text), "%.3f", microvolts[axis] / 1e6);
	if (!out->json) {
		snprintf(both, sizeof(both), "x %s V, y %s V", text[0], text[1]);
		put_text(out, "position", both);
		return;
	}
	array = must(json_object_new_array());
	for (int axis = 0; axis < 2; axis++)
		append(array, json_object_new_double_s(microvolts[axis] / 1e6, text[axis]));
	put_json(out, "position", array);
}

static void put_port(struct output *out, const struct ocs_snapshot *pods,
		     const struct ocs_port *port)
{
	/* SONiC has no such status, so scripts get a key of its own. */
	bool unknown = !out->json && port->unknown && port->status == OCS_STATUS_BLOCKED;
	const struct ocs_pod *pod = NULL;

	for (size_t i = 0; port->pod && i < pods->n_pods; i++)
		if (!strcmp(pods->pods[i].name, port->pod))
			pod = &pods->pods[i];
	begin_record(out);
	put_text(out, "port", ocs_port_text(port->switch_name, port->side, port->number).text);
	put_text(out, "status", unknown ? "unknown" : ocs_status_name(port->status));
	put_text(out, "override", ocs_override_name(port->override));
	put_text(out, "peer",
		 port->peer ? ocs_port_text(port->switch_name, !port->side, port->peer).text
			    : NULL);
	put_decibels(out, "power", port->power);
	put_decibels(out, "loss", port->loss);
	put_text(out, "cable", pod ? ocs_end_text(pod, port->end).text : NULL);
	put_text(out, "slice", port->slice);
	put_flag(out, "reserved", port->reserved);
	out->json_only = out->in_list;
	put_text(out, "pod", port->pod);
	put_position(out, port->position);
	put_flag(out, "unknown", port->unknown);
	out->json_only = true;
	put_text(out, "switch", port->switch_name);
	end_record(out);
}

static int port_list(struct call *call)
{
	bool chosen[OCS_MAX_SWITCHES];
	int err = choose_switches(call, chosen);

	if (!err)
		err = take(call, (struct ocs_query){ .parts = OCS_PART_PORTS | OCS_PART_PODS,
						     .sw = *call->args });
	if (err)
		return err;
	begin_list(&call->out);
	for (size_t i = 0; i < call->snapshot->n_ports; i++)
		if (chosen[call->snapshot->ports[i].switch_id])
			put_port(&call->out, call->snapshot, &call->snapshot->ports[i]);
	end_list(&call->out, "no ports");
	return EXIT_DONE;
}

static int port_show(struct call *call)
{
	struct ocs_snapshot *snapshot;
	struct ocs_port_name name;
	int err;

	err = ocs_parse_port(*call->args, &name, &call->error);
	if (!err)
		err = take(call, (struct ocs_query){ .parts = OCS_PART_PODS });
	err = err ?: ocs_port_get(call->client, &name, &snapshot, &call->error);
	if (err)
		return err;
	put_port(&call->out, call->snapshot, snapshot->ports);
	ocs_snapshot_free(snapshot);
	return EXIT_DONE;
}

int hint_at_force(struct call *call, int err)
{
	if (err == -EBUSY && !(call->flags & OCS_FORCE) &&
	    strstr(call->error.message, "belongs to a slice"))
		add_error(call, "\n  --force does it anyway, and takes a link from the slice");
	return err;
}

static int set_blocked(struct call *call, bool block)
{
	struct ocs_transaction transaction;
	struct ocs_port_name port;
	int err;

	err = ocs_parse_port(*call->args, &port, &call->error);
	if (!err)
		err = ocs_port_block(call->client, &port, block, call->flags, &transaction,
				     &call->error);
	if (err)
		return hint_at_force(call, err);
	if (transaction.repeated)
		return done(call, &transaction, "%s is %s", *call->args,
			    block ? "blocked already" : "not blocked");
	return done(call, &transaction, "%s%s%s %s", tense(call, "", "would "),
		    block ? "block" : "unblock", tense(call, "ed", ""), *call->args);
}

static int port_block(struct call *call)
{
	return set_blocked(call, true);
}

static int port_unblock(struct call *call)
{
	return set_blocked(call, false);
}

static int port_replace(struct call *call)
{
	struct ocs_transaction transaction;
	struct ocs_port_name port, spare;
	int err;

	err = ocs_parse_port(call->args[0], &port, &call->error);
	if (!err)
		err = ocs_parse_port(call->args[1], &spare, &call->error);
	if (!err)
		err = ocs_port_replace(call->client, &port, &spare, call->flags, &transaction,
				       &call->error);
	if (err)
		return hint_at_force(call, err);
	if (transaction.repeated)
		return done(call, &transaction, "the cable of %s is on %s already", call->args[0],
			    call->args[1]);
	if (call->flags & OCS_DRY_RUN)
		return done(call, &transaction, "would plan the cable of %s on %s", call->args[0],
			    call->args[1]);
	return done(call, &transaction,
		    "the cable of %s is now planned on %s; move its fibre there", call->args[0],
		    call->args[1]);
}

const struct command port_commands[] = {
	{ "port", "list", "[SWITCH]", 0, 1, .options = TAKES(OPT_POD), .run = port_list,
	  .summary = "List ports, with power in dBm and loss in dB", .example = "port list ocs7",
	  .meanings = MEANINGS({ OPT_POD, "only the switches that this pod is cabled to" }) },
	{ "port", "show", "PORT", 1, 1, .run = port_show,
	  .summary = "Show a port and the position of its mirror", .example = "port show ocs7/13A",
	  .details = "Power is in dBm and loss in dB." },
	{ "port", "block", "PORT", 1, 1, TAKES(OPT_FORCE, OPT_DRY_RUN), port_block,
	  .summary = "Stop the light at a port; its circuit stays",
	  .example = "port block ocs7/13A",
	  .meanings =
		  MEANINGS({ OPT_FORCE, "do it even to a port of a slice, which loses a link" }) },
	{ "port", "unblock", "PORT", 1, 1, TAKES(OPT_FORCE, OPT_DRY_RUN), port_unblock,
	  .summary = "Let the light through again", .example = "port unblock ocs7/13A",
	  .meanings = MEANINGS({ OPT_FORCE, "do it even to a port of a slice" }) },
	{ "port", "replace", "PORT SPARE", 2, 2, TAKES(OPT_FORCE, OPT_DRY_RUN), port_replace,
	  .summary = "Move a cable to a spare port", .example = "port replace ocs7/13A ocs7/130A",
	  .details = "SPARE is on the same side of the same switch. Then move the fibre there.",
	  .meanings = MEANINGS({ OPT_FORCE,
				 "move a slice's circuit too, dark until the fibre follows" }) },
	{},
};
