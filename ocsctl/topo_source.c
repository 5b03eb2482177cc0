// SPDX-License-Identifier: GPL-2.0-only
/* Where a command gets its graph from. */
#include "topo.h"

int load_live(struct call *call, struct ocs_graph **graph)
{
	const struct ocs_query query = {
		.parts = OCS_PART_MEMBERS | OCS_PART_HOSTS | OCS_PART_SWITCHES | OCS_PART_CABLES |
			 OCS_PART_WIRING | OCS_PART_CIRCUITS,
		.slice = call->options[OPT_SLICE] ?: *call->args,
	};
	int err = call->client ? 0 : ocs_open(&call->client, &call->error);

	err = err ?: take(call, query);
	return err
		       ?: ocs_graph_of_live(call->snapshot, call->snapshot->slices, graph,
					    &call->error);
}

static int load_file(struct call *call, struct ocs_graph **graph)
{
	struct ocs_file file;
	int err;

	err = ocs_file_read(*call->args, &file, &call->error);
	err = err ?: ocs_graph_parse(&file, graph, &call->error);
	ocs_file_release(&file);
	return err;
}

static int load_shape(struct call *call, struct ocs_graph **graph)
{
	struct ocs_snapshot *plan = NULL;
	uint32_t shape[3];
	int err;

	err = ocs_parse_shape(call->options[OPT_SHAPE], shape, &call->error);
	err = err
		      ?: ocs_preset(call->options[OPT_PRESET] ?: DEFAULT_PRESET, 1, &plan,
				    &call->error);
	if (!err) {
		plan->pod.n_cubes = OCS_MAX_CUBES;
		err = ocs_graph_of_shape(&plan->pod, shape, call->options[OPT_TWISTED], graph,
					 &call->error);
	}
	ocs_snapshot_free(plan);
	return err;
}

int load_offline(struct call *call, struct ocs_graph **graph)
{
	if (!call->n_args == !call->options[OPT_SHAPE])
		return fail(call, -EINVAL, "give either a file of links or --shape 4x4x8");
	if (call->options[OPT_SHAPE])
		return load_shape(call, graph);
	if (call->options[OPT_TWISTED] || call->options[OPT_PRESET])
		return fail(call, -EINVAL,
			    "--twisted and --preset go with --shape, not with a file");
	return load_file(call, graph);
}
