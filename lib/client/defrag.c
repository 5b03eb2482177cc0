// SPDX-License-Identifier: LGPL-2.1-or-later
/* Carrying out a plan that frees cubes. */
#include <ocs/defrag.h>

#include "internal.h"

/*
 * A check of the plan reads every cube. While no other client acts, only a switch can spoil the
 * plan, and checks are spaced so that they read about this many cubes for each move.
 */
#define CUBES_A_MOVE 8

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

/**
 * struct mover - a plan that is being carried out
 * @client: makes the moves
 * @plan: the plan
 * @last: the transaction of the last move, or 0
 * @trusted: how many more moves may rely on the last check of the plan, if nobody else acts
 */
struct mover {
	struct ocs_client *client;
	const struct ocs_defrag *plan;
	uint32_t last;
	uint32_t trusted;
};

/* Every change that a client makes is a transaction, and their ids count up. */
static bool is_undisturbed(const struct mover *mover)
{
	struct ocs_error ignored;

	ocs_begin(mover->client, OCS_CMD_TRANSACTION_GET, 0);
	mnl_attr_put_u32(mover->client->request, OCS_A_TRANSACTION_ID, mover->last + 1);
	return ocs_ask(mover->client, NULL, NULL, &ignored) == -ENOENT;
}

static int check(struct mover *mover, size_t index, struct ocs_error *error)
{
	const struct ocs_relocation *relocation = &mover->plan->moves[index];
	bool trusted = mover->trusted && is_undisturbed(mover);
	const struct ocs_query query = {
		.parts = OCS_PART_MEMBERS | (trusted ? 0 : OCS_PART_CUBES | OCS_PART_WHOLE_POD),
		.slice = relocation->slice->name,
	};
	struct ocs_snapshot *now;
	int err = ocs_snapshot_take(mover->client, &query, &now, error);

	err = err ?: check_slice(now->slices, relocation, error);
	if (!err && !trusted)
		err = ocs_defrag_check(now, mover->plan, index, error);
	if (!err)
		mover->trusted = trusted ? mover->trusted - 1 : now->n_cubes / CUBES_A_MOVE;
	ocs_snapshot_free(now);
	return err;
}

static int try_move(struct mover *mover, size_t index, struct ocs_error *error)
{
	const struct ocs_relocation *relocation = &mover->plan->moves[index];
	struct ocs_slice slice = *relocation->slice;
	struct ocs_member to = relocation->move.to;
	struct ocs_transaction transaction = {};
	int err = check(mover, index, error);

	slice.members = &to;
	if (!err)
		err = ocs_send_shape(mover->client, &(struct ocs_request){}, &slice, &transaction,
				     error);
	if (err || !mover->last || transaction.id != mover->last + 1)
		mover->trusted = 0;
	mover->last = transaction.id;
	return err == -ENOENT ? ocs_fail(error, -ESTALE, "%s has been deleted", slice.name) : err;
}

int ocs_defrag_apply(struct ocs_client *client, const struct ocs_defrag *plan, size_t *done,
		     struct ocs_error *error)
{
	struct mover mover = { .client = client, .plan = plan };

	for (*done = 0; *done < plan->n_moves; ++*done) {
		struct ocs_patience patience = {};
		int err;

		do
			err = try_move(&mover, *done, error);
		while (err == -EAGAIN && ocs_try_again(&patience));
		if (err == -ESTALE)
			ocs_error_prefix(error, "the plan is stale");
		if (err)
			return err;
	}
	return 0;
}
