// SPDX-License-Identifier: LGPL-2.1-or-later
/* From structs to attributes. */
#include "internal.h"

void ocs_put_text(struct ocs_client *client, int type, const char *text, size_t limit)
{
	if (text && strlen(text) > limit) {
		client->too_long = text;
		client->too_long_limit = limit;
	} else if (text) {
		mnl_attr_put_strz(client->request, type, text);
	}
}

void ocs_put_name(struct ocs_client *client, int type, const char *name)
{
	ocs_put_text(client, type, name, OCS_MAX_NAME);
}

void ocs_put_flag(struct ocs_client *client, int type, bool flag)
{
	if (flag)
		mnl_attr_put(client->request, type, 0, "");
}

void ocs_put_xyz(struct ocs_client *client, int type, const uint32_t *xyz)
{
	struct nlattr *nest = mnl_attr_nest_start(client->request, type);

	for (int i = 0; i < OCS_AXES; i++)
		mnl_attr_put_u32(client->request, OCS_A_XYZ_X + i, xyz[i]);
	mnl_attr_nest_end(client->request, nest);
}

void ocs_put_port(struct ocs_client *client, int type, int side_type,
		  const struct ocs_port_name *port)
{
	ocs_put_name(client, type, port->sw);
	if (port->number) {
		mnl_attr_put_u8(client->request, side_type, port->side);
		mnl_attr_put_u32(client->request, side_type + 1, port->number);
	}
}

void ocs_put_member(struct ocs_client *client, const struct ocs_member *member)
{
	struct nlattr *nest = mnl_attr_nest_start(client->request, OCS_A_MEMBER);

	mnl_attr_put_u32(client->request, OCS_A_MEMBER_CUBE, member->cube);
	mnl_attr_put_u64(client->request, OCS_A_MEMBER_CHIPS, member->chips);
	mnl_attr_nest_end(client->request, nest);
}

void ocs_put_end(struct ocs_client *client, int type, struct ocs_end end)
{
	struct nlmsghdr *request = client->request;

	mnl_attr_put_u32(request, type, end.cube);
	mnl_attr_put_u8(request, type + 1, end.chip);
	mnl_attr_put_u8(request, type + 2, end.dir);
}

void ocs_put_link(struct ocs_client *client, const struct ocs_neighbour *link)
{
	struct nlattr *nest = mnl_attr_nest_start(client->request, OCS_A_LINK);

	ocs_put_end(client, OCS_A_LINK_CUBE, link->link.end);
	if (link->heard == OCS_HEARD_PEER)
		ocs_put_end(client, OCS_A_LINK_PEER_CUBE, link->link.peer);
	ocs_put_flag(client, OCS_A_LINK_LIT, link->heard == OCS_HEARD_LIGHT);
	ocs_put_flag(client, OCS_A_LINK_IDLE, link->heard == OCS_HEARD_IDLE);
	if (link->time)
		mnl_attr_put_u64(client->request, OCS_A_LINK_TIME, link->time);
	mnl_attr_nest_end(client->request, nest);
}

int ocs_put_layout(struct ocs_client *client, const struct ocs_member *members, size_t n_members,
		   const struct ocs_link *links, size_t n_links, struct ocs_error *error)
{
	int err = ocs_reserve(client, (n_members + n_links) * OCS_NEST_SIZE, error);

	for (size_t i = 0; !err && i < n_members; i++)
		ocs_put_member(client, &members[i]);
	for (size_t i = 0; !err && i < n_links; i++)
		ocs_put_link(client,
			     &(struct ocs_neighbour){ .link = links[i], .heard = OCS_HEARD_PEER });
	return err;
}
