// SPDX-License-Identifier: LGPL-2.1-or-later
#include "internal.h"

struct swapping {
	struct ocs_client *client;
	struct ocs_request request;
	struct ocs_result *result;
	struct ocs_error *error;
	struct ocs_preflight preflight;
};

static int add_move(struct swapping *swapping, const struct ocs_member *member, uint64_t retire)
{
	struct ocs_move *move = OCS_PUSH(swapping->result->moves, swapping->result->n_moves);

	if (!move)
		return ocs_no_memory(swapping->error);
	move->from = *member;
	move->retire = retire;
	return 0;
}

static int choose_named(struct swapping *swapping, const struct ocs_slice *slice)
{
	const struct ocs_snapshot *snapshot = swapping->result->snapshot;
	const struct ocs_cube *cube;
	struct ocs_member what;
	int err;

	err = ocs_parse_chips(snapshot, swapping->request.what, &what, swapping->error);
	if (err)
		return err;
	for (const struct ocs_member *m = slice->members; m < slice->members + slice->n_members;
	     m++)
		if (m->cube == what.cube && m->chips & what.chips)
			return add_move(swapping, m, m->chips & what.chips);

	/* Marked and gone from the slice: this is a repeat. */
	cube = &snapshot->cubes[what.cube];
	if (what.chips & (cube->failed | cube->drained))
		return 0;
	return ocs_fail(swapping->error, -EINVAL, "%s is not a part of slice %s",
			swapping->request.what, slice->name);
}

static int choose(struct swapping *swapping, const struct ocs_slice *slice)
{
	const struct ocs_cube *cubes = swapping->result->snapshot->cubes;
	int err = 0;

	if (swapping->request.what)
		return choose_named(swapping, slice);
	for (const struct ocs_member *m = slice->members; m < slice->members + slice->n_members;
	     m++)
		if (!err && m->chips & cubes[m->cube].failed)
			err = add_move(swapping, m, m->chips & cubes[m->cube].failed);
	return err;
}

static int place(struct swapping *swapping, const struct ocs_slice *slice)
{
	struct ocs_result *result = swapping->result;
	struct ocs_error *error = swapping->error;
	struct ocs_limits limits;
	int err;

	err = ocs_read_limits(result->snapshot, &swapping->request, &limits, error);
	if (!err)
		err = ocs_preflight_limit(&swapping->preflight, &result->snapshot->pod, &limits,
					  error);
	if (!err)
		err = ocs_place_swap(result->snapshot, slice, &limits, result->moves,
				     result->n_moves, error);
	ocs_limits_release(&limits);
	return err;
}

static int send_moves(struct swapping *swapping, const struct ocs_slice *slice)
{
	struct ocs_result *result = swapping->result;
	struct ocs_client *client = swapping->client;
	struct ocs_request request = swapping->request;
	int err;

	request.id = slice->id;
	ocs_begin_slice(client, OCS_CMD_SLICE_SWAP, &request);
	err = ocs_reserve(client, result->n_moves * OCS_NEST_SIZE, swapping->error);
	if (err)
		return err;
	memset(swapping->preflight.is_new, 0, sizeof(swapping->preflight.is_new));
	for (const struct ocs_move *m = result->moves; m < result->moves + result->n_moves; m++) {
		struct nlattr *nest = mnl_attr_nest_start(client->request, OCS_A_SWAP);

		mnl_attr_put_u32(client->request, OCS_A_SWAP_CUBE, m->from.cube);
		mnl_attr_put_u32(client->request, OCS_A_SWAP_TO_CUBE, m->to.cube);
		mnl_attr_put_u64(client->request, OCS_A_SWAP_TO_CHIPS, m->to.chips);
		mnl_attr_put_u64(client->request, OCS_A_SWAP_RETIRE, m->retire);
		mnl_attr_nest_end(client->request, nest);
		swapping->preflight.is_new[m->to.cube] = true;
	}
	return ocs_transact(client, request.flags, &result->transaction, swapping->error);
}

static int check_guards(const struct swapping *swapping, const struct ocs_slice *slice)
{
	const struct ocs_request *request = &swapping->request;

	if (request->id && request->id != slice->id)
		return ocs_fail(swapping->error, -ESTALE, "the slice has another id");
	if (request->owner && strcmp(request->owner, slice->owner))
		return ocs_fail(swapping->error, -ESTALE, "the slice has another owner");
	return 0;
}

static int try_once(struct swapping *swapping)
{
	const struct ocs_query query = {
		.parts = OCS_PART_MEMBERS | OCS_PART_CUBES | OCS_PART_HOSTS | OCS_PART_WHOLE_POD,
		.pod = swapping->request.pod,
		.slice = swapping->request.name,
	};
	struct ocs_result *result = swapping->result;
	const struct ocs_slice *slice;
	int err;

	ocs_result_release(result);
	err = ocs_snapshot_take(swapping->client, &query, &result->snapshot, swapping->error);
	if (err)
		return err;
	slice = result->snapshot->slices;
	err = check_guards(swapping, slice);
	if (!err && slice->transaction) {
		if (!(swapping->request.flags & OCS_NO_WAIT))
			ocs_wait_for_slice(swapping->client, slice);
		return ocs_fail(swapping->error, -EAGAIN, "the slice is being changed");
	}
	err = err ?: choose(swapping, slice) ?: place(swapping, slice);
	if (err || result->n_moves)
		return err ?: send_moves(swapping, slice);

	result->transaction = (struct ocs_transaction){ .change = OCS_CHANGE_SLICE_SWAP,
							.outcome = OCS_OUTCOME_DONE,
							.slice_id = slice->id,
							.slice_state = slice->state,
							.repeated = true };
	return 0;
}

/* The new cubes are not to blame, so the faults lie with those that stay or leave. */
static bool may_keep_faults(struct swapping *swapping)
{
	const struct ocs_faults *faults = &swapping->result->transaction.faults;
	unsigned int *flags = &swapping->request.flags;

	if (!(*flags & OCS_ALLOW_DEGRADED) || *flags & OCS_FORCE)
		return false;
	for (uint32_t i = 0; i < faults->n_first; i++)
		if (faults->first[i].cause == OCS_CAUSE_REFUSED)
			return false;
	*flags |= OCS_FORCE;
	return true;
}

/* The swap's snapshot has no other slice, and a refusal should name them. */
static int explain(struct swapping *swapping)
{
	struct ocs_snapshot *snapshot = swapping->result->snapshot, *others;
	const struct ocs_query query = { .parts = OCS_PART_MEMBERS, .pod = snapshot->pod.name };
	struct ocs_slice *slice = snapshot->slices;
	struct ocs_error ignored;

	if (ocs_snapshot_take(swapping->client, &query, &others, &ignored))
		return -ENOSPC;
	snapshot->slices = others->slices;
	snapshot->n_slices = others->n_slices;
	place(swapping, slice);
	snapshot->slices = slice;
	snapshot->n_slices = 1;
	ocs_snapshot_free(others);
	return -ENOSPC;
}

int ocs_slice_swap(struct ocs_client *client, const struct ocs_request *request,
		   struct ocs_result *result, struct ocs_error *error)
{
	struct swapping swapping = { .client = client,
				     .request = *request,
				     .result = result,
				     .error = error };
	struct ocs_patience patience = { .flags = request->flags };

	*result = (struct ocs_result){};
	if (!request->name)
		return ocs_fail(error, -EINVAL, "a swap needs the name of a slice");
	for (;;) {
		int err = try_once(&swapping);
		bool again = err == -EAGAIN && ocs_try_again(&patience);

		if (err == -EIO)
			again = ocs_preflight_learn(client, &swapping.preflight, result) ||
				may_keep_faults(&swapping);
		else if (err == -EBUSY)
			again = may_keep_faults(&swapping);
		if (!again)
			return err == -ENOSPC ? explain(&swapping) : err;
	}
}
