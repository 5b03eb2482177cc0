// SPDX-License-Identifier: LGPL-2.1-or-later
/* Carrying out a plan that frees cubes. */
#include <ocs/defrag.h>

#include "internal.h"

static int check_slice(const struct ocs_slice *now, const struct ocs_relocation *relocation,
		       struct ocs_error *error)
{
	const struct ocs_slice *then = relocation->slice;

	if (now->id != then->id || now->members->cube != relocation->move.from.cube ||
	    now->members->chips != relocation->move.from.chips || now->topology != then->topology ||
	    memcmp(now->shape, then->shape, sizeof(now->shape)))
		return ocs_fail(error, -ESTALE, "%s has changed", then->name);
	return 0;
}

static int try_move(struct ocs_client *client, const struct ocs_defrag *plan, size_t index,
		    struct ocs_error *error)
{
	const struct ocs_relocation *relocation = &plan->moves[index];
	struct ocs_slice slice = *relocation->slice;
	const struct ocs_query query = {
		.parts = OCS_PART_MEMBERS | OCS_PART_CUBES | OCS_PART_WHOLE_POD,
		.slice = slice.name,
	};
	struct ocs_member to = relocation->move.to;
	struct ocs_transaction transaction;
	struct ocs_snapshot *now;
	int err = ocs_snapshot_take(client, &query, &now, error);

	err = err ?: check_slice(now->slices, relocation, error);
	err = err ?: ocs_defrag_check(now, plan, index, error);
	ocs_snapshot_free(now);
	slice.members = &to;
	err = err ?: ocs_send_shape(client, &(struct ocs_request){}, &slice, &transaction, error);
	return err == -ENOENT ? ocs_fail(error, -ESTALE, "%s has been deleted", slice.name) : err;
}

int ocs_defrag_apply(struct ocs_client *client, const struct ocs_defrag *plan, size_t *done,
		     struct ocs_error *error)
{
	for (*done = 0; *done < plan->n_moves; ++*done) {
		struct ocs_patience patience = {};
		int err;

		do
			err = try_move(client, plan, *done, error);
		while (err == -EAGAIN && ocs_try_again(&patience));
		if (err == -ESTALE)
			ocs_error_prefix(error, "the plan is stale");
		if (err)
			return err;
	}
	return 0;
}
