// SPDX-License-Identifier: LGPL-2.1-or-later
#include "internal.h"

int ocs_send_shape(struct ocs_client *client, const struct ocs_request *request,
		   const struct ocs_slice *slice, struct ocs_transaction *transaction,
		   struct ocs_error *error)
{
	struct ocs_request guarded = *request;
	int err;

	guarded.name = slice->name;
	guarded.id = slice->id;
	ocs_begin_slice(client, OCS_CMD_SLICE_SET, &guarded);
	mnl_attr_put_u8(client->request, OCS_A_TOPOLOGY, slice->topology);
	ocs_put_xyz(client, OCS_A_SHAPE, slice->shape);
	err = ocs_put_layout(client, slice->members, slice->n_members, NULL, 0, error);
	return err ?: ocs_transact(client, request->flags, transaction, error);
}
