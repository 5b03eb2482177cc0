// SPDX-License-Identifier: LGPL-2.1-or-later
#include "internal.h"

int ocs_slice_adopt(struct ocs_client *client, const struct ocs_request *request,
		    const struct ocs_cluster *cluster, struct ocs_transaction *transaction,
		    struct ocs_error *error)
{
	const struct ocs_slice *slice = &cluster->slice;
	size_t n_links = slice->topology == OCS_TOPOLOGY_GRAPH ? cluster->n_links : 0;
	int err;

	if (cluster->barred)
		return ocs_fail(error, -EBUSY, "%s", cluster->why);
	ocs_begin_slice(client, OCS_CMD_SLICE_NEW, request);
	ocs_put_flag(client, OCS_A_ADOPT, true);
	mnl_attr_put_u8(client->request, OCS_A_TOPOLOGY, slice->topology);
	if (slice->topology != OCS_TOPOLOGY_GRAPH)
		ocs_put_xyz(client, OCS_A_SHAPE, slice->shape);
	/* So that the request that once made the slice now finds it. */
	mnl_attr_put_u64(client->request, OCS_A_DIGEST,
			 ocs_digest_of_links(cluster->links, n_links));
	err = ocs_reserve(client, (slice->n_members + n_links) * OCS_NEST_SIZE, error);
	if (err)
		return err;
	for (uint32_t i = 0; i < slice->n_members; i++)
		ocs_put_member(client, &slice->members[i]);
	for (size_t i = 0; i < n_links; i++)
		ocs_put_link(client, &(struct ocs_neighbour){ .link = cluster->links[i],
							      .heard = OCS_HEARD_PEER });
	err = ocs_transact(client, request->flags, transaction, error);
	if (err == -EEXIST || (!err && transaction->repeated))
		return ocs_fail(error, -EEXIST, "there is a slice %s already", request->name);
	return err;
}
