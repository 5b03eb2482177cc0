// SPDX-License-Identifier: LGPL-2.1-or-later
#include <ocs/shape.h>

#include "internal.h"

struct creation {
	struct ocs_client *client;
	const struct ocs_request *request;
	struct ocs_result *result;
	struct ocs_error *error;
	/* NULL unless it is a graph. */
	const struct ocs_planner *planner;
	struct ocs_preflight preflight;
	unsigned int parts;
	unsigned int waits;
	uint64_t digest;
};

static uint64_t mix(uint64_t hash, const struct ocs_member *list, size_t count)
{
	const uint64_t odd = 0x9e3779b97f4a7c15;

	for (size_t i = 0; i < count; i++) {
		hash = (hash ^ hash >> 32) * odd + list[i].cube + 1;
		hash = (hash ^ hash >> 32) * odd + list[i].chips;
	}
	return hash * odd + count;
}

/* Stands for the limits, so that a repeat matches wherever the slice is by then. 0 for none. */
static uint64_t digest_of(const struct ocs_limits *limits)
{
	return mix(mix(0, limits->on, limits->n_on), limits->avoid, limits->n_avoid);
}

static uint64_t number_of(struct ocs_end end)
{
	return (uint64_t)end.cube << 16 | end.chip << 8 | end.dir;
}

/* The same for any order of the links, and of the ends of each. */
uint64_t ocs_digest_of_links(const struct ocs_link *links, size_t count)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < count; i++) {
		uint64_t one = number_of(links[i].end), other = number_of(links[i].peer);
		const struct ocs_member both = { MIN(one, other), MAX(one, other) };
		uint64_t hash = mix(0, &both, 1);

		sum += mix(hash, &both, 1);
	}
	return sum;
}

static uint64_t digest_of_design(const struct ocs_request *request)
{
	const struct ocs_member fields[] = { { request->chips, request->design.seed },
					     { request->design.steps, 0 } };

	return mix(0, fields, ARRAY_SIZE(fields));
}

static int plan_links(const struct ocs_planner *planner, const struct ocs_snapshot *snapshot,
		      const struct ocs_limits *limits, struct ocs_layout *layout,
		      struct ocs_error *error)
{
	const struct ocs_request *request = planner->data;

	return ocs_place_links(snapshot, request->links, request->n_links, limits, layout, error);
}

static void begin_request(struct creation *creation, const struct ocs_request *request,
			  enum ocs_topology topology)
{
	struct ocs_client *client = creation->client;

	ocs_begin_slice(client, OCS_CMD_SLICE_NEW, request);
	mnl_attr_put_u8(client->request, OCS_A_TOPOLOGY, topology);
	if (topology != OCS_TOPOLOGY_GRAPH)
		ocs_put_xyz(client, OCS_A_SHAPE, request->shape);
}

static int send_slice(struct creation *creation, const struct ocs_slice *slice,
		      const struct ocs_link *links, size_t n_links)
{
	struct ocs_request request = *creation->request;
	struct ocs_client *client = creation->client;
	int err;

	request.id = request.id ?: slice->id;
	begin_request(creation, &request, slice->topology);
	mnl_attr_put_u64(client->request, OCS_A_DIGEST, creation->digest);
	err = ocs_put_layout(client, slice->members, slice->n_members, links, n_links,
			     creation->error);
	if (err)
		return err;
	return ocs_transact(client, request.flags, &creation->result->transaction, creation->error);
}

static int take_slice(struct creation *creation, struct ocs_snapshot **snapshot)
{
	const struct ocs_query query = { .parts = OCS_PART_MEMBERS | OCS_PART_HOSTS,
					 .slice = creation->request->name };

	return ocs_snapshot_take(creation->client, &query, snapshot, creation->error);
}

/* The kernel judges whether the request is the same. A slice that goes meanwhile is a lost race. */
static int repeat(struct creation *creation, const struct ocs_slice *old,
		  const struct ocs_limits *limits)
{
	const struct ocs_request *request = creation->request;
	struct ocs_result *result = creation->result;
	struct ocs_fitting fitting = { .topology = OCS_TOPOLOGY_GRAPH };
	int err = 0;

	if (!creation->planner)
		err = ocs_shape_fit(&result->snapshot->pod, request->shape, request->twisted,
				    &fitting, creation->error);
	if (err)
		return err;
	err = send_slice(creation,
			 &(struct ocs_slice){ .id = old->id, .topology = fitting.topology }, NULL,
			 0);
	if (err == -EEXIST && old->topology == OCS_TOPOLOGY_GRAPH)
		ocs_error_add(creation->error, " is a graph of %u chips in pod %s%s%s",
			      old->n_chips, old->pod, *old->owner ? ", owned by " : "", old->owner);
	else if (err == -EEXIST)
		ocs_error_add(creation->error, " is a %s %s in pod %s%s%s",
			      ocs_shape_text(old->shape).text, ocs_topology_name(old->topology),
			      old->pod, *old->owner ? ", owned by " : "", old->owner);
	if (!err) {
		const struct ocs_constrained placement = { .snapshot = result->snapshot,
							   .limits = *limits,
							   .spares = request->spares };

		ocs_judge_members(&placement, old, &result->rulings);
		ocs_snapshot_free(result->snapshot);
		err = take_slice(creation, &result->snapshot);
	}
	if (!request->id && (err == -ENOENT || err == -ESTALE || err == -EIO))
		return -EAGAIN;
	return err;
}

/* Make the placed slice the only one in the snapshot, as the kernel now has it. */
static int record(struct creation *creation, struct ocs_slice *slice)
{
	const struct ocs_transaction *transaction = &creation->result->transaction;
	struct ocs_snapshot *snapshot = creation->result->snapshot;

	ocs_copy_name(slice->name, creation->request->name);
	ocs_copy_name(slice->owner, creation->request->owner ?: "");
	ocs_copy_name(slice->pod, snapshot->pod.name);
	slice->id = transaction->slice_id;
	slice->state = slice->id ? transaction->slice_state : OCS_SLICE_STATE_ACTIVATING;
	slice->n_circuits = transaction->added;
	slice->lost = transaction->faults.count;
	slice->created = ocs_now();
	slice->heal = creation->request->flags & OCS_HEAL;
	slice->ttl = creation->request->ttl;
	slice->expires = slice->ttl ? slice->created + slice->ttl * UINT64_C(1000) : 0;
	slice->digest = creation->digest;

	free(snapshot->members);
	snapshot->members = slice->members;
	snapshot->n_members = slice->n_members;
	snapshot->n_slices = 0;
	if (!OCS_PUSH(snapshot->slices, snapshot->n_slices))
		return ocs_no_memory(creation->error);
	*snapshot->slices = *slice;
	return 0;
}

/* The members of @layout pass to @slice. */
static int place(struct creation *creation, const struct ocs_limits *limits,
		 struct ocs_slice *slice, struct ocs_layout *layout, struct ocs_error *error)
{
	const struct ocs_snapshot *snapshot = creation->result->snapshot;
	const struct ocs_planner *planner = creation->planner;
	int err;

	if (!planner) {
		memcpy(slice->shape, creation->request->shape, sizeof(slice->shape));
		return ocs_place(snapshot, creation->request->twisted, limits, slice, error);
	}
	err = planner->plan(planner, snapshot, limits, layout, error);
	slice->topology = OCS_TOPOLOGY_GRAPH;
	slice->members = layout->members;
	slice->n_members = layout->n_members;
	for (size_t i = 0; i < layout->n_members && !err; i++) {
		if (layout->members[i].cube >= snapshot->pod.n_cubes)
			return ocs_fail(error, -EINVAL, "the pod has no cube c%u",
					layout->members[i].cube);
		slice->n_chips += ocs_popcount(layout->members[i].chips);
	}
	return err;
}

/* For the verdicts on a refusal, which need no links. */
static int place_members(const struct ocs_constrained *placement, const struct ocs_limits *limits,
			 struct ocs_slice *slice, struct ocs_error *error)
{
	struct creation *creation = placement->data;
	struct ocs_layout layout = {};
	int err;

	slice->n_chips = creation->request->chips;
	if (slice->n_chips)
		return ocs_place_graph(placement->snapshot, limits, slice, error);
	err = place(creation, limits, slice, &layout, error);
	free(layout.links);
	return err;
}

static int place_and_send(struct creation *creation, struct ocs_limits *limits)
{
	const struct ocs_transaction *transaction = &creation->result->transaction;
	struct ocs_preflight *preflight = &creation->preflight;
	struct ocs_constrained placement = { creation->result->snapshot, NULL,		*limits,
					     creation->request->spares,	 place_members, creation };
	struct ocs_slice slice = {};
	struct ocs_layout layout = {};
	int err;

	err = ocs_preflight_limit(preflight, limits, creation->error);
	/* The list may have moved. What the preflight has added to it is no constraint. */
	placement.limits.avoid = limits->avoid;
	err = err ?: place(creation, limits, &slice, &layout, creation->error);
	err = ocs_constrain(&placement, err, &slice, &creation->result->rulings, creation->error);

	memset(preflight->new_chips, 0, sizeof(preflight->new_chips));
	for (uint32_t i = 0; i < slice.n_members && !err; i++)
		preflight->new_chips[slice.members[i].cube] = slice.members[i].chips;
	creation->result->n_unusable = layout.n_unusable;
	err = err ?: send_slice(creation, &slice, layout.links, layout.n_links);
	free(layout.links);
	/* A twin of this request came first, and has other members than these. */
	if (err == -EEXIST || (!err && transaction->repeated))
		err = -EAGAIN;
	if (!err)
		return record(creation, &slice);
	free(slice.members);
	return err;
}

/* A request that can never work must not pass for one that lacks room. */
static int check_labels(struct creation *creation)
{
	struct ocs_request request = *creation->request;
	struct ocs_transaction transaction;
	struct ocs_error error;

	/* The kernel checks the labels first, and then finds no slice with this id. */
	request.id = UINT32_MAX;
	request.flags = OCS_DRY_RUN;
	begin_request(creation, &request,
		      creation->planner ? OCS_TOPOLOGY_GRAPH : OCS_TOPOLOGY_TORUS);
	switch (ocs_transact(creation->client, 0, &transaction, &error)) {
	case -EINVAL:
		*creation->error = error;
		return -EINVAL;
	case -EPERM:
		*creation->error = error;
		return -EPERM;
	case -EEXIST:
	case -ESTALE:
		/* A slice of this name has just taken the room. */
		return -EAGAIN;
	default:
		return -ENOSPC;
	}
}

/* The list of ports is long, so a design reads it only if some are out of order. */
static int take_pod(struct creation *creation)
{
	struct ocs_query query = { .parts = creation->parts, .pod = creation->request->pod };
	struct ocs_snapshot **snapshot = &creation->result->snapshot;
	int err = ocs_snapshot_take(creation->client, &query, snapshot, creation->error);
	uint32_t holds = 0;

	for (size_t i = 0; !err && i < (*snapshot)->n_cubes; i++)
		holds |= (*snapshot)->cubes[i].hold;
	if (!creation->request->chips || !(holds & OCS_HOLD_PORT))
		return err;
	ocs_snapshot_free(*snapshot);
	query.parts |= OCS_PART_PORTS;
	return ocs_snapshot_take(creation->client, &query, snapshot, creation->error);
}

static uint64_t digest_of_request(const struct creation *creation, const struct ocs_limits *limits)
{
	uint64_t digest = digest_of(limits) + (creation->planner ? creation->planner->digest : 0);

	if (creation->request->chips)
		return OCS_DESIGNED_TAG << 32 | (uint32_t)(digest ^ digest >> 32);
	return digest;
}

static int try_once(struct creation *creation)
{
	const struct ocs_request *request = creation->request;
	struct ocs_result *result = creation->result;
	struct ocs_snapshot *existing = NULL;
	struct ocs_limits limits = {};
	int err;

	ocs_result_release(result);
	ocs_rulings_open(&result->rulings, request->on, request->avoid, request->spares);
	err = take_slice(creation, &existing);
	if (err == -ENOENT && !request->id)
		err = 0;
	err = err ?: take_pod(creation);
	err = err ?: ocs_read_limits(result->snapshot, request, &limits, creation->error);
	creation->digest = digest_of_request(creation, &limits);
	if (!err)
		err = existing ? repeat(creation, existing->slices, &limits)
			       : place_and_send(creation, &limits);
	ocs_limits_release(&limits);
	ocs_snapshot_free(existing);
	return err == -ENOSPC ? check_labels(creation) : err;
}

static bool should_try_again(struct creation *creation, int err, struct ocs_patience *patience)
{
	if (err == -EIO)
		return ocs_preflight_learn(creation->client, &creation->preflight,
					   creation->result);
	if ((err == -ENOSPC || err == -EINVAL) && ocs_preflight_relent(&creation->preflight))
		return true;
	if (err == -ENOSPC) {
		/* Only a refusal needs the other slices. */
		if (creation->parts & OCS_PART_MEMBERS)
			return ocs_wait_for_room(creation->client, creation->request,
						 creation->result->snapshot, &creation->waits) &&
			       ocs_try_again(patience);
		creation->parts |= OCS_PART_MEMBERS;
		return true;
	}
	return err == -EAGAIN && ocs_try_again(patience);
}

int ocs_slice_create(struct ocs_client *client, const struct ocs_request *request,
		     struct ocs_result *result, struct ocs_error *error)
{
	struct creation creation = { .client = client,
				     .request = request,
				     .result = result,
				     .error = error,
				     .parts = OCS_PART_CUBES | OCS_PART_HOSTS };
	const struct ocs_planner given = { plan_links, OCS_PART_SWITCHES | OCS_PART_CABLES,
					   ocs_digest_of_links(request->links, request->n_links),
					   request };
	const struct ocs_planner designer = { ocs_plan_graph, OCS_PART_SWITCHES | OCS_PART_CABLES,
					      digest_of_design(request), request };
	struct ocs_patience patience = { .flags = request->flags };
	bool has_shape = request->shape[0] || request->twisted;
	int err;

	*result = (struct ocs_result){};
	if (!request->name)
		return ocs_fail(error, -EINVAL, "a slice needs a name");
	if (!!request->links + !!request->planner + !!request->chips + has_shape > 1)
		return ocs_fail(error, -EINVAL,
				"a slice has only one of a shape, a chip count, links and a planner");
	creation.planner = request->links ? &given : request->planner;
	if (request->chips)
		creation.planner = &designer;
	creation.preflight.designed = request->chips;
	if (creation.planner)
		creation.parts |= creation.planner->parts;
	do
		err = try_once(&creation);
	while (should_try_again(&creation, err, &patience));
	return err;
}
