// SPDX-License-Identifier: LGPL-2.1-or-later
/* What the changes to a slice share, and renewing and deleting one. */
#include "internal.h"

/* How often a request with no room waits for changes that may free some. */
#define MAX_WAITS 8

void ocs_begin_slice(struct ocs_client *client, uint8_t cmd, const struct ocs_request *request)
{
	ocs_begin(client, cmd, request->flags);
	ocs_put_name(client, OCS_A_POD, request->pod);
	ocs_put_name(client, OCS_A_SLICE, request->name);
	ocs_put_name(client, OCS_A_OWNER, request->owner);
	if (request->id)
		mnl_attr_put_u32(client->request, OCS_A_SLICE_ID, request->id);
	ocs_put_flag(client, OCS_A_FORCE, request->flags & OCS_FORCE);
	ocs_put_flag(client, OCS_A_ALLOW_DEGRADED,
		     request->flags & OCS_ALLOW_DEGRADED && cmd != OCS_CMD_SLICE_DEL);
	ocs_put_flag(client, OCS_A_HEAL, request->flags & OCS_HEAL && cmd == OCS_CMD_SLICE_NEW);
	if (request->ttl && (cmd == OCS_CMD_SLICE_NEW || cmd == OCS_CMD_SLICE_RENEW))
		mnl_attr_put_u32(client->request, OCS_A_TTL, request->ttl);
}

/* Release @limits even after a failure. */
int ocs_read_limits(const struct ocs_snapshot *snapshot, const struct ocs_request *request,
		    struct ocs_limits *limits, struct ocs_error *error)
{
	int err = 0;

	*limits = (struct ocs_limits){};
	if (request->on)
		err = ocs_parse_chips_list(snapshot, request->on, &limits->on, &limits->n_on,
					   error);
	if (request->avoid && !err)
		err = ocs_parse_chips_list(snapshot, request->avoid, &limits->avoid,
					   &limits->n_avoid, error);
	return err;
}

void ocs_limits_release(struct ocs_limits *limits)
{
	free(limits->on);
	free(limits->avoid);
}

int ocs_limits_avoid(struct ocs_limits *limits, struct ocs_member chips, struct ocs_error *error)
{
	struct ocs_member *avoid = OCS_PUSH(limits->avoid, limits->n_avoid);

	if (!avoid)
		return ocs_no_memory(error);
	*avoid = chips;
	return 0;
}

/* Cubes that are on trial, or on their way out, are not yet a reason to refuse. */
bool ocs_wait_for_room(struct ocs_client *client, const struct ocs_request *request,
		       const struct ocs_snapshot *snapshot, unsigned int *waits)
{
	bool waited = false;

	if (request->flags & OCS_NO_WAIT || (*waits)++ == MAX_WAITS)
		return false;
	for (const struct ocs_slice *s = snapshot->slices;
	     s < snapshot->slices + snapshot->n_slices; s++) {
		waited |= s->transaction ||
			  !strncmp(s->name, OCS_PREFLIGHT_NAME "-", sizeof(OCS_PREFLIGHT_NAME));
		if (s->transaction)
			ocs_wait_for_slice(client, s);
	}
	return waited;
}

int ocs_check_guards(const struct ocs_request *request, const struct ocs_slice *slice,
		     struct ocs_error *error)
{
	if (request->id && request->id != slice->id)
		return ocs_fail(error, -ESTALE, "slice %s has another id: %u", slice->name,
				slice->id);
	if (request->owner && strcmp(request->owner, slice->owner))
		return ocs_fail(error, -ESTALE, "slice %s has another owner: %s", slice->name,
				*slice->owner ? slice->owner : "none");
	return 0;
}

static void explain_guards(struct ocs_client *client, const struct ocs_request *request,
			   struct ocs_error *error)
{
	const struct ocs_query query = { .slice = request->name };
	struct ocs_snapshot *snapshot;
	struct ocs_error ignored;

	if (ocs_snapshot_take(client, &query, &snapshot, &ignored))
		return;
	ocs_check_guards(request, snapshot->slices, error);
	ocs_snapshot_free(snapshot);
}

void ocs_result_release(struct ocs_result *result)
{
	ocs_snapshot_free(result->snapshot);
	free(result->moves);
	result->snapshot = NULL;
	result->moves = NULL;
	result->n_moves = 0;
}

int ocs_slice_renew(struct ocs_client *client, const struct ocs_request *request,
		    struct ocs_transaction *transaction, struct ocs_error *error)
{
	int err;

	ocs_begin_slice(client, OCS_CMD_SLICE_RENEW, request);
	err = ocs_transact_in_turn(client, request->flags, transaction, error);
	if (err == -ESTALE)
		explain_guards(client, request, error);
	return err;
}

int ocs_slice_delete(struct ocs_client *client, const struct ocs_request *request,
		     struct ocs_transaction *transaction, struct ocs_error *error)
{
	int err;

	ocs_begin_slice(client, OCS_CMD_SLICE_DEL, request);
	err = ocs_transact_in_turn(client, request->flags, transaction, error);
	if (err == -ESTALE)
		explain_guards(client, request, error);
	if (err != -ENOENT)
		return err;
	transaction->change = OCS_CHANGE_SLICE_DELETE;
	transaction->outcome = OCS_OUTCOME_DONE;
	transaction->repeated = true;
	return 0;
}
