// SPDX-License-Identifier: LGPL-2.1-or-later
/* Events. One socket hears both the family and nlctrl, which tells of reloads. */
#include "internal.h"

struct ocs_monitor {
	struct ocs_client *client;
	struct mnl_socket *socket;
	uint32_t message[2048];
};

static int subscribe(struct ocs_monitor *monitor, struct ocs_error *error)
{
	struct ocs_client *client = monitor->client;
	int err = ocs_resolve(client, OCS_FAMILY_NAME, &client->family, &client->group, error);

	if (!err && mnl_socket_setsockopt(monitor->socket, NETLINK_ADD_MEMBERSHIP, &client->group,
					  sizeof(client->group)))
		return ocs_fail(error, -EIO, "cannot listen for events: %s", strerror(errno));
	return err;
}

int ocs_monitor_open(struct ocs_monitor **result, struct ocs_error *error)
{
	struct ocs_monitor *monitor = calloc(1, sizeof(*monitor));
	uint32_t group = 0;
	uint16_t family;
	int err;

	*result = NULL;
	if (!monitor)
		return ocs_no_memory(error);
	err = ocs_connect(&monitor->client, error);
	err = err ?: ocs_resolve(monitor->client, "nlctrl", &family, &group, error);
	err = err ?: ocs_socket_open(&monitor->socket, group, error);
	err = err ?: subscribe(monitor, error);
	if (err)
		ocs_monitor_close(monitor);
	else
		*result = monitor;
	return err;
}

void ocs_monitor_close(struct ocs_monitor *monitor)
{
	if (!monitor)
		return;
	if (monitor->socket)
		mnl_socket_close(monitor->socket);
	ocs_close(monitor->client);
	free(monitor);
}

int ocs_monitor_fd(const struct ocs_monitor *monitor)
{
	return mnl_socket_get_fd(monitor->socket);
}

static bool read_reload(const struct nlmsghdr *message, uint8_t cmd, struct ocs_event *event)
{
	const struct nlattr *attr;

	if (cmd != CTRL_CMD_NEWFAMILY && cmd != CTRL_CMD_DELFAMILY)
		return false;
	event->kind = cmd == CTRL_CMD_NEWFAMILY ? OCS_EVENT_LOADED : OCS_EVENT_UNLOADED;
	mnl_attr_for_each(attr, message, GENL_HDRLEN)
		if (mnl_attr_get_type(attr) == CTRL_ATTR_FAMILY_NAME)
			return !strcmp(mnl_attr_get_str(attr), OCS_FAMILY_NAME);
	return false;
}

static bool read_event(const struct nlmsghdr *message, uint8_t cmd, struct ocs_event *event)
{
	switch (cmd) {
	case OCS_CMD_TRANSACTION_NTF:
		event->kind = OCS_EVENT_TRANSACTION;
		ocs_decode_transaction(message, &event->transaction);
		break;
	case OCS_CMD_SLICE_NTF:
		event->kind = OCS_EVENT_SLICE;
		ocs_decode_slice(message, &event->slice);
		break;
	case OCS_CMD_MARK_NTF:
		event->kind = OCS_EVENT_MARK;
		ocs_decode_mark(message, &event->mark);
		break;
	case OCS_CMD_SWITCH_NTF:
	case OCS_CMD_SWITCH_DEL_NTF:
		event->kind = cmd == OCS_CMD_SWITCH_NTF ? OCS_EVENT_SWITCH
							: OCS_EVENT_SWITCH_DELETED;
		ocs_decode_switch(message, &event->sw);
		break;
	case OCS_CMD_POD_NTF:
	case OCS_CMD_POD_DEL_NTF:
		event->kind = cmd == OCS_CMD_POD_NTF ? OCS_EVENT_POD : OCS_EVENT_POD_DELETED;
		ocs_decode_pod(message, &event->pod);
		break;
	default:
		return false;
	}
	ocs_decode_stamp(message, event);
	return true;
}

int ocs_monitor_next(struct ocs_monitor *monitor, struct ocs_event *event, struct ocs_error *error)
{
	const struct nlmsghdr *message = (const void *)monitor->message;
	const struct genlmsghdr *header = mnl_nlmsg_get_payload(message);
	bool known;

	*event = (struct ocs_event){ .kind = OCS_EVENT_OVERRUN };
	if (mnl_socket_recvfrom(monitor->socket, monitor->message, sizeof(monitor->message)) < 0) {
		int err = -errno;

		if (err != -ENOBUFS && err != -ENOSPC)
			return ocs_fail(error, err, "cannot read events: %s", strerror(-err));
	} else {
		known = message->nlmsg_type == GENL_ID_CTRL
				? read_reload(message, header->cmd, event)
				: read_event(message, header->cmd, event);
		if (!known)
			return ocs_fail(error, -EAGAIN, "the message was not an event");
	}
	/* An overrun may hide a reload. If the module has gone again, its return will tell. */
	if (event->kind == OCS_EVENT_LOADED || event->kind == OCS_EVENT_OVERRUN)
		subscribe(monitor, error);
	return 0;
}
