// SPDX-License-Identifier: LGPL-2.1-or-later
#include "internal.h"

#define PARTS (OCS_PART_MEMBERS | OCS_PART_CUBES | OCS_PART_HOSTS | OCS_PART_WHOLE_POD)
#define GRAPH_PARTS (OCS_PART_SWITCHES | OCS_PART_CABLES | OCS_PART_WIRING | OCS_PART_PORTS)

struct swapping {
	struct ocs_client *client;
	struct ocs_request request;
	struct ocs_result *result;
	struct ocs_error *error;
	struct ocs_preflight preflight;
	/* What was named, which a mesh must leave altogether. */
	struct ocs_member named;
	unsigned int parts;
	/* The plan for a designed graph. */
	struct ocs_mending mending;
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

/* A designed graph gives up only the hosts that have @retire; any other slice, the member. */
static int add_moves(struct swapping *swapping, const struct ocs_member *member, uint64_t retire)
{
	const struct ocs_pod *pod = &swapping->result->snapshot->pod;
	struct ocs_member host = *member;
	int err = 0;

	for (; retire && !err; retire &= ~host.chips) {
		if (swapping->preflight.designed)
			host.chips = member->chips &
				     ocs_host_chips(pod, ocs_host_of(pod, ocs_lowest(retire)));
		err = add_move(swapping, &host, retire & host.chips);
	}
	return err;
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
	swapping->named = what;
	for (const struct ocs_member *m = slice->members; m < slice->members + slice->n_members;
	     m++)
		if (m->cube == what.cube && m->chips & what.chips)
			return add_moves(swapping, m, m->chips & what.chips);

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
		err = err ?: add_moves(swapping, m, m->chips & cubes[m->cube].failed);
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
		err = ocs_limits_avoid(&limits, swapping->named, error);
	if (!err)
		err = ocs_preflight_limit(&swapping->preflight, &limits, error);
	if (!err && swapping->preflight.designed && result->n_moves)
		err = ocs_plan_mending(result, slice, &limits, &swapping->mending, error);
	else if (!err)
		err = ocs_place_swap(result->snapshot, slice, &limits, result->moves,
				     result->n_moves, error);
	ocs_limits_release(&limits);
	return err;
}

/* The mending knows where the hosts go, and may have found more that must. */
static int adopt_moves(struct swapping *swapping)
{
	const struct ocs_mending *mending = &swapping->mending;
	struct ocs_result *result = swapping->result;

	result->n_moves = 0;
	for (size_t i = 0; i < mending->n_moves; i++) {
		if (!OCS_PUSH(result->moves, result->n_moves))
			return ocs_no_memory(swapping->error);
		result->moves[i] = mending->moves[i];
	}
	return 0;
}

static int send_moves(struct swapping *swapping, const struct ocs_slice *slice)
{
	struct ocs_result *result = swapping->result;
	struct ocs_client *client = swapping->client;
	struct ocs_request request = swapping->request;
	int err;

	request.id = slice->id;
	err = swapping->preflight.designed ? adopt_moves(swapping) : 0;
	memset(swapping->preflight.new_chips, 0, sizeof(swapping->preflight.new_chips));
	for (const struct ocs_move *m = result->moves; m < result->moves + result->n_moves; m++)
		swapping->preflight.new_chips[m->to.cube] |= m->to.chips;
	if (swapping->preflight.designed)
		return err
			       ?: ocs_send_mending(client, &request, &swapping->mending, result,
						   swapping->error);

	ocs_begin_slice(client, OCS_CMD_SLICE_SWAP, &request);
	err = ocs_reserve(client, result->n_moves * OCS_NEST_SIZE, swapping->error);
	if (err)
		return err;
	for (const struct ocs_move *m = result->moves; m < result->moves + result->n_moves; m++) {
		struct nlattr *nest = mnl_attr_nest_start(client->request, OCS_A_SWAP);

		mnl_attr_put_u32(client->request, OCS_A_SWAP_CUBE, m->from.cube);
		mnl_attr_put_u32(client->request, OCS_A_SWAP_TO_CUBE, m->to.cube);
		mnl_attr_put_u64(client->request, OCS_A_SWAP_TO_CHIPS, m->to.chips);
		mnl_attr_put_u64(client->request, OCS_A_SWAP_RETIRE, m->retire);
		mnl_attr_nest_end(client->request, nest);
	}
	return ocs_transact(client, request.flags, &result->transaction, swapping->error);
}

static int try_once(struct swapping *swapping)
{
	const struct ocs_query query = {
		.parts = swapping->parts,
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
	err = ocs_check_guards(&swapping->request, slice, swapping->error);
	if (!err && slice->transaction) {
		if (!(swapping->request.flags & OCS_NO_WAIT))
			ocs_wait_for_slice(swapping->client, slice);
		return ocs_fail(swapping->error, -EAGAIN, "the slice is being changed");
	}
	swapping->preflight.designed = ocs_slice_is_designed(slice);
	err = err ?: choose(swapping, slice);
	if (!err && result->n_moves && slice->topology == OCS_TOPOLOGY_GRAPH &&
	    swapping->parts == PARTS) {
		swapping->parts |= GRAPH_PARTS;
		return ocs_fail(swapping->error, -EAGAIN, "the links of the slice are needed");
	}
	err = err ?: place(swapping, slice);
	if (err || result->n_moves)
		return err ?: send_moves(swapping, slice);

	result->transaction = (struct ocs_transaction){ .change = OCS_CHANGE_SLICE_SWAP,
							.outcome = OCS_OUTCOME_DONE,
							.slice_id = slice->id,
							.slice_state = slice->state,
							.repeated = true };
	return 0;
}

static bool is_leaving(const struct ocs_result *result, uint32_t cube)
{
	for (size_t i = 0; i < result->n_moves; i++)
		if (result->moves[i].from.cube == cube)
			return true;
	return false;
}

/*
 * The new cubes are not to blame, so the faults lie with those that stay or leave. A circuit that
 * is stuck among those that leave costs the slice nothing; any other fault costs it a link.
 */
static bool may_keep_faults(struct swapping *swapping)
{
	const struct ocs_result *result = swapping->result;
	const struct ocs_faults *faults = &result->transaction.faults;
	bool costs_links = !faults->count || faults->count > faults->n_first;
	unsigned int *flags = &swapping->request.flags;

	for (const struct ocs_fault *f = faults->first; f < faults->first + faults->n_first; f++) {
		if (f->cause == OCS_CAUSE_REFUSED)
			return false;
		costs_links |= f->cause != OCS_CAUSE_MIRROR || swapping->preflight.designed ||
			       !is_leaving(result, f->cube[OCS_SIDE_A]) ||
			       !is_leaving(result, f->cube[OCS_SIDE_B]);
	}
	if (*flags & OCS_FORCE || (costs_links && !(*flags & OCS_ALLOW_DEGRADED)))
		return false;
	*flags |= OCS_FORCE;
	return true;
}

static bool has_same_members(const struct ocs_slice *one, const struct ocs_slice *other)
{
	for (uint32_t i = 0; i < one->n_members && one->n_members == other->n_members; i++)
		if (one->members[i].cube != other->members[i].cube ||
		    one->members[i].chips != other->members[i].chips)
			return false;
	return one->n_members == other->n_members;
}

/*
 * Look at all slices before refusing: this one may have been swapped by someone else since its
 * snapshot, and if not, a refusal for lack of room should name the others.
 */
static int reconsider(struct swapping *swapping, int err)
{
	struct ocs_snapshot *snapshot = swapping->result->snapshot, *now;
	struct ocs_slice *slice = snapshot->slices;
	const struct ocs_query query = { .parts = OCS_PART_MEMBERS, .pod = slice->pod };
	struct ocs_error ignored;

	if (ocs_snapshot_take(swapping->client, &query, &now, &ignored))
		return err;
	for (const struct ocs_slice *s = now->slices; s < now->slices + now->n_slices; s++)
		if (s->id == slice->id && (s->transaction || !has_same_members(s, slice)))
			err = -EAGAIN;
	if (err == -ENOSPC) {
		snapshot->slices = now->slices;
		snapshot->n_slices = now->n_slices;
		place(swapping, slice);
		snapshot->slices = slice;
		snapshot->n_slices = 1;
	}
	ocs_snapshot_free(now);
	return err;
}

static bool should_try_again(struct swapping *swapping, int err, struct ocs_patience *patience)
{
	if (err == -EIO &&
	    ocs_preflight_learn(swapping->client, &swapping->preflight, swapping->result))
		return true;
	if (err == -EIO || err == -EBUSY)
		return may_keep_faults(swapping);
	if (err == -ENOSPC)
		return ocs_preflight_relent(&swapping->preflight);
	return err == -EAGAIN && ocs_try_again(patience);
}

int ocs_slice_swap(struct ocs_client *client, const struct ocs_request *request,
		   struct ocs_result *result, struct ocs_error *error)
{
	struct swapping swapping = { .client = client,
				     .request = *request,
				     .result = result,
				     .error = error,
				     .parts = PARTS };
	struct ocs_patience patience = { .flags = request->flags };
	int err;

	*result = (struct ocs_result){};
	if (!request->name)
		return ocs_fail(error, -EINVAL, "a swap needs the name of a slice");
	do {
		err = try_once(&swapping);
		if ((err == -ENOSPC || err == -EINVAL) && result->snapshot)
			err = reconsider(&swapping, err);
	} while (should_try_again(&swapping, err, &patience));
	ocs_mending_release(&swapping.mending);
	return err;
}
