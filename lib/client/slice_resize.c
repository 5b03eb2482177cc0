// SPDX-License-Identifier: LGPL-2.1-or-later
#include <ocs/resize.h>

#include "internal.h"

#define PARTS (OCS_PART_MEMBERS | OCS_PART_CUBES | OCS_PART_HOSTS | OCS_PART_WHOLE_POD)

struct resizing {
	struct ocs_client *client;
	const struct ocs_request *request;
	struct ocs_result *result;
	struct ocs_resize *resize;
	struct ocs_error *error;
	struct ocs_preflight preflight;
	/* Only a refusal needs the other slices. */
	bool sees_all;
	unsigned int waits;
};

static int place(const struct ocs_constrained *placement, const struct ocs_limits *limits,
		 struct ocs_slice *slice, struct ocs_error *error)
{
	const struct resizing *resizing = placement->data;
	struct ocs_resize resize;
	int err = ocs_place_resize(placement->snapshot, placement->before, resizing->request->shape,
				   resizing->request->twisted, limits, &resize, error);

	*slice = resize.slice;
	resizing->resize->exact = resize.exact;
	return err;
}

static void note_new_chips(struct ocs_preflight *preflight, const struct ocs_slice *before,
			   const struct ocs_slice *after)
{
	memset(preflight->new_chips, 0, sizeof(preflight->new_chips));
	for (uint32_t i = 0; i < after->n_members; i++)
		preflight->new_chips[after->members[i].cube] = after->members[i].chips;
	for (uint32_t i = 0; i < before->n_members; i++)
		preflight->new_chips[before->members[i].cube] &= ~before->members[i].chips;
}

static int place_and_send(struct resizing *resizing, struct ocs_limits *limits)
{
	struct ocs_result *result = resizing->result;
	struct ocs_slice *before = result->snapshot->slices, *after = &resizing->resize->slice;
	struct ocs_constrained placement = { result->snapshot,		before, *limits,
					     resizing->request->spares, place,	resizing };
	int err = ocs_preflight_limit(&resizing->preflight, limits, resizing->error);

	placement.limits.avoid = limits->avoid;
	err = err ?: place(&placement, limits, after, resizing->error);
	if (!err && ocs_same_layout(before, after)) {
		ocs_judge_members(&placement, before, &result->rulings);
		result->transaction = (struct ocs_transaction){ .change = OCS_CHANGE_SLICE_SET,
								.outcome = OCS_OUTCOME_DONE,
								.slice_id = before->id,
								.slice_state = before->state,
								.repeated = true };
		return 0;
	}
	err = ocs_constrain(&placement, err, after, &result->rulings, resizing->error);
	if (err)
		return err;
	note_new_chips(&resizing->preflight, before, after);
	return ocs_send_shape(resizing->client, resizing->request, after, &result->transaction,
			      resizing->error);
}

/* Take the snapshot again with every slice of the pod, this one first. */
static int take_all(struct resizing *resizing, struct ocs_query query)
{
	struct ocs_snapshot **snapshot = &resizing->result->snapshot;
	const struct ocs_slice own = *(*snapshot)->slices;
	int err;

	query.slice = NULL;
	query.pod = own.pod;
	ocs_snapshot_free(*snapshot);
	err = ocs_snapshot_take(resizing->client, &query, snapshot, resizing->error);
	for (size_t i = 0; !err && i < (*snapshot)->n_slices; i++) {
		struct ocs_slice *slices = (*snapshot)->slices, found = slices[i];

		if (found.id != own.id)
			continue;
		memmove(slices + 1, slices, i * sizeof(*slices));
		*slices = found;
		return 0;
	}
	return err ?: ocs_fail(resizing->error, -EAGAIN, "the slice is being deleted");
}

static int take_pod(struct resizing *resizing)
{
	const struct ocs_request *request = resizing->request;
	struct ocs_query query = { .parts = PARTS, .pod = request->pod, .slice = request->name };
	int err;

	if (request->flags & OCS_DRY_RUN)
		query.parts |= OCS_PART_SWITCHES | OCS_PART_CABLES;
	err = ocs_snapshot_take(resizing->client, &query, &resizing->result->snapshot,
				resizing->error);
	return err || !resizing->sees_all ? err : take_all(resizing, query);
}

static int try_once(struct resizing *resizing)
{
	const struct ocs_request *request = resizing->request;
	struct ocs_result *result = resizing->result;
	struct ocs_limits limits;
	int err;

	ocs_result_release(result);
	free(resizing->resize->slice.members);
	resizing->resize->slice.members = NULL;
	ocs_rulings_open(&result->rulings, request->on, request->avoid, request->spares);
	err = take_pod(resizing);
	err = err ?: ocs_check_guards(request, result->snapshot->slices, resizing->error);
	if (err)
		return err;
	if (result->snapshot->slices->transaction) {
		if (!(request->flags & OCS_NO_WAIT))
			ocs_wait_for_slice(resizing->client, result->snapshot->slices);
		return ocs_fail(resizing->error, -EAGAIN, "the slice is being changed");
	}
	err = ocs_read_limits(result->snapshot, request, &limits, resizing->error);
	err = err ?: place_and_send(resizing, &limits);
	ocs_limits_release(&limits);
	return err;
}

static bool should_try_again(struct resizing *resizing, int err, struct ocs_patience *patience)
{
	if (err == -EIO)
		return ocs_preflight_learn(resizing->client, &resizing->preflight,
					   resizing->result);
	if ((err == -ENOSPC || err == -EINVAL) && ocs_preflight_relent(&resizing->preflight))
		return true;
	if (err == -ENOSPC && !resizing->sees_all) {
		resizing->sees_all = true;
		return true;
	}
	if (err == -ENOSPC)
		return ocs_wait_for_room(resizing->client, resizing->request,
					 resizing->result->snapshot, &resizing->waits) &&
		       ocs_try_again(patience);
	return err == -EAGAIN && ocs_try_again(patience);
}

int ocs_slice_resize(struct ocs_client *client, const struct ocs_request *request,
		     struct ocs_result *result, struct ocs_resize *resize, struct ocs_error *error)
{
	struct resizing resizing = { .client = client,
				     .request = request,
				     .result = result,
				     .resize = resize,
				     .error = error };
	struct ocs_patience patience = { .flags = request->flags };
	int err;

	*result = (struct ocs_result){};
	*resize = (struct ocs_resize){};
	if (!request->name)
		return ocs_fail(error, -EINVAL, "a resize needs the name of a slice");
	if (request->links || request->planner || request->chips)
		return ocs_fail(error, -EINVAL, "a slice can be resized only to a shape");
	do
		err = try_once(&resizing);
	while (should_try_again(&resizing, err, &patience));
	return err;
}
