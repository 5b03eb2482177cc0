// SPDX-License-Identifier: LGPL-2.1-or-later
/* Graphs that libocs designs: their plan, and the change that replaces some of their hosts. */
#include <stdio.h>

#include "internal.h"

int ocs_plan_graph(const struct ocs_planner *planner, const struct ocs_snapshot *snapshot,
		   const struct ocs_limits *limits, struct ocs_layout *layout,
		   struct ocs_error *error)
{
	const struct ocs_request *request = planner->data;
	struct ocs_slice slice = { .n_chips = request->chips };
	struct ocs_design design = request->design;
	int err = ocs_place_graph(snapshot, limits, &slice, error);

	if (err)
		return err;
	layout->members = slice.members;
	layout->n_members = slice.n_members;
	design.members = slice.members;
	design.n_members = slice.n_members;
	design.stranded = NULL;
	return ocs_wire_graph(snapshot, &design, &layout->links, &layout->n_links,
			      &layout->n_unusable, error);
}

int ocs_plan_mending(const struct ocs_result *result, const struct ocs_slice *slice,
		     const struct ocs_limits *limits, struct ocs_mending *mending,
		     struct ocs_error *error)
{
	const struct ocs_snapshot *snapshot = result->snapshot;
	size_t count, n_optical = 0;
	struct ocs_link *links;
	int err;

	ocs_mending_release(mending);
	err = ocs_slice_links(snapshot, slice, &links, &count, error);
	if (err)
		return err;
	for (size_t i = 0; i < count; i++)
		if (ocs_is_link_end(snapshot->pod.cube_size, links[i].end.chip, links[i].end.dir))
			links[n_optical++] = links[i];
	err = ocs_mend_graph(snapshot, slice, links, n_optical, limits, result->moves,
			     result->n_moves, mending, error);
	free(links);
	return err;
}

/* Give @health to the chips that @move retires, apart from those that had a mark before. */
static int mark_retired(struct ocs_client *client, const struct ocs_snapshot *snapshot,
			const struct ocs_move *move, enum ocs_health health,
			struct ocs_error *error)
{
	const struct ocs_cube *cube = &snapshot->cubes[move->from.cube];
	struct ocs_mark mark = { .what = { move->from.cube,
					   move->retire & ~(cube->failed | cube->drained) },
				 .health = health };

	ocs_copy_name(mark.pod, snapshot->pod.name);
	if (health == OCS_HEALTH_DRAINED)
		snprintf(mark.reason, sizeof(mark.reason), "swapped out of %s",
			 snapshot->slices->name);
	return mark.what.chips ? ocs_mark_set(client, &mark, 0, error) : 0;
}

static int send_layout(struct ocs_client *client, const struct ocs_request *request,
		       const struct ocs_mending *mending, struct ocs_transaction *transaction,
		       struct ocs_error *error)
{
	int err;

	ocs_begin_slice(client, OCS_CMD_SLICE_SET, request);
	mnl_attr_put_u8(client->request, OCS_A_TOPOLOGY, OCS_TOPOLOGY_GRAPH);
	err = ocs_put_layout(client, mending->members, mending->n_members, mending->links,
			     mending->n_links, error);
	return err ?: ocs_transact(client, request->flags, transaction, error);
}

/* Chips are drained while the slice still has them, so that nobody else can take them first. */
int ocs_send_mending(struct ocs_client *client, const struct ocs_request *request,
		     const struct ocs_mending *mending, struct ocs_result *result,
		     struct ocs_error *error)
{
	size_t count = request->flags & OCS_DRY_RUN ? 0 : mending->n_moves, marked = 0;
	struct ocs_error ignored;
	int err = 0;

	while (!err && marked < count)
		err = mark_retired(client, result->snapshot, &mending->moves[marked++],
				   OCS_HEALTH_DRAINED, error);
	err = err ?: send_layout(client, request, mending, &result->transaction, error);
	while (err && marked--)
		mark_retired(client, result->snapshot, &mending->moves[marked], OCS_HEALTH_HEALTHY,
			     &ignored);
	return err;
}
