// SPDX-License-Identifier: LGPL-2.1-or-later
/* Requests, replies and refusals. */
#include <linux/ocs_sim.h>

#include "internal.h"

/* Below the default size of a socket's send buffer. */
#define LARGE_REQUEST 160000

static int fail_errno(const char *doing, struct ocs_error *error)
{
	int err = errno ? -errno : -EIO;

	return ocs_fail(error, err, "cannot %s: %s", doing, strerror(-err));
}

static int no_privilege(struct ocs_error *error)
{
	return ocs_fail(error, -EPERM,
			"not permitted: this needs CAP_NET_ADMIN on the host; run it as root");
}

/* Joins @group unless it is 0. */
int ocs_socket_open(struct mnl_socket **socket, uint32_t group, struct ocs_error *error)
{
	int on = 1, err;

	*socket = mnl_socket_open2(NETLINK_GENERIC, SOCK_CLOEXEC);
	if (!*socket)
		return fail_errno("open a netlink socket", error);
	if (mnl_socket_bind(*socket, 0, MNL_SOCKET_AUTOPID) ||
	    (group ? mnl_socket_setsockopt(*socket, NETLINK_ADD_MEMBERSHIP, &group, sizeof(group))
		   : mnl_socket_setsockopt(*socket, NETLINK_EXT_ACK, &on, sizeof(on)) ||
			     mnl_socket_setsockopt(*socket, NETLINK_CAP_ACK, &on, sizeof(on)))) {
		err = fail_errno("set up a netlink socket", error);
		mnl_socket_close(*socket);
		*socket = NULL;
		return err;
	}
	return 0;
}

static void begin(struct ocs_client *client, uint16_t family, uint8_t cmd)
{
	struct genlmsghdr *header;

	/* libmnl leaves the padding after an attribute as it finds it. */
	memset(client->request, 0, OCS_REQUEST_SIZE);
	mnl_nlmsg_put_header(client->request)->nlmsg_type = family;
	header = mnl_nlmsg_put_extra_header(client->request, sizeof(*header));
	header->cmd = cmd;
	header->version = OCS_FAMILY_VERSION;
	client->too_long = NULL;
}

void ocs_begin(struct ocs_client *client, uint8_t cmd, unsigned int flags)
{
	begin(client, client->family, cmd);
	ocs_put_flag(client, OCS_A_DRY_RUN, flags & OCS_DRY_RUN);
}

int ocs_begin_sim(struct ocs_client *client, uint8_t cmd, unsigned int flags,
		  struct ocs_error *error)
{
	int err = 0;

	if (!client->sim_family)
		err = ocs_resolve(client, OCS_SIM_FAMILY_NAME, &client->sim_family, NULL, error);
	begin(client, client->sim_family, cmd);
	ocs_put_flag(client, OCS_SIM_A_DRY_RUN, flags & OCS_DRY_RUN);
	return err;
}

int ocs_reserve(struct ocs_client *client, size_t size, struct ocs_error *error)
{
	size_t used = client->request->nlmsg_len, room = used + size + OCS_REQUEST_SIZE;

	if (room > client->room) {
		void *request = realloc(client->request, room);

		if (!request)
			return ocs_no_memory(error);
		client->request = request;
		client->room = room;
	}
	memset((char *)client->request + used, 0, room - used);
	return 0;
}

static int send_request(struct ocs_client *client, uint16_t flags, struct ocs_error *error)
{
	struct nlmsghdr *request = client->request;
	int size = (int)request->nlmsg_len;

	if (client->too_long)
		return ocs_fail(error, -EINVAL, "'%.24s...' is too long: the limit is %zu bytes",
				client->too_long, client->too_long_limit);
	/* A pod or a graph goes in one message, which is what makes loading it all or nothing. */
	if (size > LARGE_REQUEST && setsockopt(mnl_socket_get_fd(client->socket), SOL_SOCKET,
					       SO_SNDBUFFORCE, &size, sizeof(size)))
		return no_privilege(error);
	request->nlmsg_flags = NLM_F_REQUEST | flags;
	request->nlmsg_seq = ++client->seq;
	if (mnl_socket_sendto(client->socket, request, request->nlmsg_len) < 0)
		return fail_errno("send to the kernel", error);
	return 0;
}

/* Say which attribute of the request, found by its @offset, the kernel blames. */
static void blame(const struct ocs_client *client, uint32_t offset, struct ocs_error *error)
{
	const char *spot = (const char *)client->request + offset;
	bool is_sim = client->request->nlmsg_type != client->family;
	const struct nlattr *attr;
	uint32_t index = 0;
	int previous = 0;

	mnl_attr_for_each(attr, client->request, GENL_HDRLEN) {
		int type = mnl_attr_get_type(attr);

		index = type == previous ? index + 1 : 0;
		previous = type;
		if (spot >= (const char *)mnl_attr_next(attr))
			continue;
		if (attr->nla_type & NLA_F_NESTED)
			error->item = index;
		else if (is_sim ? type == OCS_SIM_A_SWITCH || type == OCS_SIM_A_PEER_SWITCH
				: type == OCS_A_POD || type == OCS_A_SLICE || type == OCS_A_SWITCH)
			ocs_error_add(error, ": '%s'", mnl_attr_get_str(attr));
		return;
	}
}

/* Read an ack, or the end of a dump. */
static int read_ending(const struct ocs_client *client, const struct nlmsghdr *ending,
		       struct ocs_error *error)
{
	size_t skip = ending->nlmsg_type == NLMSG_ERROR ? sizeof(struct nlmsgerr) : sizeof(int);
	int err = *(const int *)mnl_nlmsg_get_payload(ending);
	const struct nlattr *attr;

	if (err >= 0)
		return 0;
	if (err == -EPERM)
		return no_privilege(error);
	ocs_error_set(error, "%s", strerror(-err));
	if (!(ending->nlmsg_flags & NLM_F_ACK_TLVS))
		return err;
	mnl_attr_for_each(attr, ending, skip) {
		if (mnl_attr_get_type(attr) == NLMSGERR_ATTR_MSG)
			ocs_error_set(error, "%s", mnl_attr_get_str(attr));
		else if (mnl_attr_get_type(attr) == NLMSGERR_ATTR_OFFS)
			blame(client, mnl_attr_get_u32(attr), error);
	}
	return err;
}

/* Always reads to the end, so that the next request finds the socket empty. */
static int receive(struct ocs_client *client, ocs_reply_fn handle, void *data,
		   struct ocs_error *error)
{
	bool interrupted = false;
	int err = 0;

	for (;;) {
		int left = (int)mnl_socket_recvfrom(client->socket, client->reply,
						    sizeof(client->reply));
		const struct nlmsghdr *reply = (const void *)client->reply;

		if (left < 0 && errno != EINTR)
			return fail_errno("read from the kernel", error);
		for (; mnl_nlmsg_ok(reply, left); reply = mnl_nlmsg_next(reply, &left)) {
			if (reply->nlmsg_seq != client->seq)
				continue;
			interrupted |= !!(reply->nlmsg_flags & NLM_F_DUMP_INTR);
			if (reply->nlmsg_type < NLMSG_MIN_TYPE) {
				err = err ?: read_ending(client, reply, error);
				return !err && interrupted ? -EINTR : err;
			}
			if (!err && handle && handle(reply, data))
				err = ocs_no_memory(error);
			if (handle && !(reply->nlmsg_flags & NLM_F_MULTI))
				return err;
		}
	}
}

int ocs_ask(struct ocs_client *client, ocs_reply_fn handle, void *data, struct ocs_error *error)
{
	int err;

	err = send_request(client, handle ? 0 : NLM_F_ACK, error);
	if (err)
		return err;
	return receive(client, handle, data, error);
}

int ocs_dump(struct ocs_client *client, ocs_reply_fn handle, void *data, struct ocs_error *error)
{
	return send_request(client, NLM_F_DUMP, error) ?: receive(client, handle, data, error);
}

struct family {
	uint16_t id;
	uint32_t group;
};

/* Each family that libocs uses has at most one group. */
static int take_family(const struct nlmsghdr *reply, void *data)
{
	const struct nlattr *attr, *field;
	struct family *family = data;

	mnl_attr_for_each(attr, reply, GENL_HDRLEN) {
		if (mnl_attr_get_type(attr) == CTRL_ATTR_FAMILY_ID)
			family->id = mnl_attr_get_u16(attr);
		if (mnl_attr_get_type(attr) != CTRL_ATTR_MCAST_GROUPS)
			continue;
		mnl_attr_for_each_nested(field, (const struct nlattr *)mnl_attr_get_payload(attr))
			if (mnl_attr_get_type(field) == CTRL_ATTR_MCAST_GRP_ID)
				family->group = mnl_attr_get_u32(field);
	}
	return 0;
}

int ocs_resolve(struct ocs_client *client, const char *name, uint16_t *id, uint32_t *group,
		struct ocs_error *error)
{
	struct family family = {};
	int err;

	begin(client, GENL_ID_CTRL, CTRL_CMD_GETFAMILY);
	mnl_attr_put_strz(client->request, CTRL_ATTR_FAMILY_NAME, name);
	err = ocs_ask(client, take_family, &family, error);
	if (err == -ENOENT)
		return ocs_fail(error, -ENOPKG,
				"the %s module is not loaded, or is in another network namespace",
				name);
	*id = family.id;
	if (group)
		*group = family.group;
	return err;
}

/* A client that has not looked for the ocs family. */
int ocs_connect(struct ocs_client **result, struct ocs_error *error)
{
	struct ocs_client *client = calloc(1, sizeof(*client));
	int err;

	*result = NULL;
	if (!client)
		return ocs_no_memory(error);
	client->room = OCS_REQUEST_SIZE;
	client->request = malloc(client->room);
	err = client->request ? ocs_socket_open(&client->socket, 0, error) : ocs_no_memory(error);
	if (err)
		ocs_close(client);
	else
		*result = client;
	return err;
}

int ocs_open(struct ocs_client **client, struct ocs_error *error)
{
	int err = ocs_connect(client, error);

	if (err)
		return err;
	err = ocs_resolve(*client, OCS_FAMILY_NAME, &(*client)->family, &(*client)->group, error);
	if (err) {
		ocs_close(*client);
		*client = NULL;
	}
	return err;
}

void ocs_close(struct ocs_client *client)
{
	if (!client)
		return;
	if (client->socket)
		mnl_socket_close(client->socket);
	if (client->events)
		mnl_socket_close(client->events);
	free(client->request);
	free(client);
}
