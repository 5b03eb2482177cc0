// SPDX-License-Identifier: LGPL-2.1-or-later
/* Slices that exist only to try circuits. The kernel removes one whose client dies. */
#include "internal.h"

void ocs_test_slice_init(struct ocs_test_slice *test, struct ocs_client *client, const char *pod,
			 const char *purpose)
{
	*test = (struct ocs_test_slice){
		.client = client,
		.pod = pod,
		.name = ocs_text("%s-%u", purpose, mnl_socket_get_portid(client->socket)),
	};
}

int ocs_test_slice_wire(struct ocs_test_slice *test, const struct ocs_member *members,
			size_t n_members, const struct ocs_link *links, size_t n_links,
			struct ocs_transaction *transaction, struct ocs_error *error)
{
	const struct ocs_request request = { .flags = OCS_FORCE | OCS_ALLOW_DEGRADED,
					     .pod = test->pod,
					     .name = test->name.text };
	struct ocs_client *client = test->client;
	int err;

	ocs_begin_slice(client, test->exists ? OCS_CMD_SLICE_SET : OCS_CMD_SLICE_NEW, &request);
	err = ocs_reserve(client, (n_members + n_links) * OCS_NEST_SIZE, error);
	if (err)
		return err;
	for (size_t i = 0; i < n_links; i++)
		ocs_put_link(client,
			     &(struct ocs_neighbour){ .link = links[i], .heard = OCS_HEARD_PEER });
	if (test->exists)
		return ocs_transact_in_turn(client, 0, transaction, error);

	mnl_attr_put_u8(client->request, OCS_A_TOPOLOGY, OCS_TOPOLOGY_GRAPH);
	ocs_put_flag(client, OCS_A_TRANSIENT, true);
	for (size_t i = 0; i < n_members; i++)
		ocs_put_member(client, &members[i]);
	err = ocs_transact(client, 0, transaction, error);
	test->exists = transaction->slice_id;
	return err;
}

void ocs_test_slice_end(struct ocs_test_slice *test)
{
	const struct ocs_request request = { .flags = OCS_FORCE, .name = test->name.text };
	struct ocs_transaction transaction;
	struct ocs_error ignored;

	if (test->exists)
		ocs_slice_delete(test->client, &request, &transaction, &ignored);
	test->exists = false;
}
