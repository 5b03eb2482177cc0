// SPDX-License-Identifier: GPL-2.0-only
#include "ocsctl.h"

static int circuit_list(struct call *call)
{
	struct output *out = &call->out;
	bool chosen[OCS_MAX_SWITCHES];
	int err = choose_switches(call, chosen);

	if (!err)
		err = take(call, (struct ocs_query){ .parts = OCS_PART_CIRCUITS,
						     .slice = call->options[OPT_SLICE],
						     .sw = *call->args });
	if (err)
		return err;
	begin_list(out);
	for (size_t i = 0; i < call->snapshot->n_circuits; i++) {
		const struct ocs_circuit *circuit = &call->snapshot->circuits[i];

		if (!chosen[circuit->switch_id])
			continue;
		begin_record(out);
		put_text(out, "switch", circuit->switch_name);
		put_number(out, "a", circuit->port[OCS_SIDE_A]);
		put_number(out, "b", circuit->port[OCS_SIDE_B]);
		put_text(out, "status", ocs_status_name(circuit->status));
		put_text(out, "origin", ocs_origin_name(circuit->origin));
		put_text(out, "slice", circuit->slice);
		end_record(out);
	}
	end_list(out, "no circuits");
	return EXIT_DONE;
}

static int circuit_add(struct call *call)
{
	struct ocs_transaction transaction;
	struct ocs_port_name one, other;
	int err;

	err = ocs_parse_port(call->args[0], &one, &call->error);
	if (!err)
		err = ocs_parse_port(call->args[1], &other, &call->error);
	if (!err)
		err = ocs_circuit_add(call->client, &one, &other, call->flags, &transaction,
				      &call->error);
	if (err)
		return err;
	return done(call, &transaction, "%s %s to %s",
		    transaction.repeated ? "already joined" : tense(call, "joined", "would join"),
		    call->args[0], call->args[1]);
}

static int circuit_delete(struct call *call)
{
	struct ocs_transaction transaction;
	struct ocs_port_name port;
	int err;

	err = ocs_parse_port(*call->args, &port, &call->error);
	if (!err)
		err = ocs_circuit_delete(call->client, &port, call->flags, &transaction,
					 &call->error);
	if (err)
		return hint_at_force(call, err);
	return done(call, &transaction, "%s circuit on %s",
		    transaction.repeated ? "there is no"
					 : tense(call, "deleted the", "would delete the"),
		    *call->args);
}

const struct command circuit_commands[] = {
	{ "circuit", "list", "[SWITCH]", 0, 1, TAKES(OPT_SLICE, OPT_POD), circuit_list,
	  .summary = "List the circuits that the hardware has",
	  .example = "circuit list --slice train",
	  .meanings = MEANINGS({ OPT_POD, "only the switches that this pod is cabled to" },
			       { OPT_SLICE, "only the circuits of this slice" }) },
	{ "circuit", "add", "A-PORT B-PORT", 2, 2, TAKES(OPT_DRY_RUN), circuit_add,
	  .summary = "Join two ports by hand", .example = "circuit add ocs7/130A ocs7/131B",
	  .details = "Placement keeps off the cubes that the circuit ends on." },
	{ "circuit", "delete", "PORT", 1, 1, TAKES(OPT_FORCE, OPT_DRY_RUN), circuit_delete,
	  .summary = "Break the circuit on a port", .example = "circuit delete ocs7/130A",
	  .meanings =
		  MEANINGS({ OPT_FORCE, "do it even to a port of a slice, which loses a link" }) },
	{},
};
