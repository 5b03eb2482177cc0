// SPDX-License-Identifier: GPL-2.0-only
/*
 * calls libocs|netlink SHAPE
 *
 * Creates a slice "s" of SHAPE, swaps its first cube and deletes it, inside
 * one process, and prints the milliseconds that each took up to its outcome.
 */
#include <libmnl/libmnl.h>
#include <linux/genetlink.h>
#include <ocs/ocs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const uint8_t steps[] = { OCS_CMD_SLICE_NEW, OCS_CMD_SLICE_SWAP, OCS_CMD_SLICE_DEL };

static struct ocs_request request = { .name = "s", .what = "c0" };
static struct ocs_error error = { .message = "a netlink request failed" };
static struct ocs_client *client;
static struct mnl_socket *genl;
static uint32_t buffer[2048];
static uint16_t family;

static void must(bool worked)
{
	if (!worked) {
		fprintf(stderr, "%s\n", error.message);
		exit(1);
	}
}

static void through_libocs(uint8_t cmd)
{
	struct ocs_result result = {};

	if (cmd == OCS_CMD_SLICE_NEW)
		must(!ocs_slice_create(client, &request, &result, &error));
	else if (cmd == OCS_CMD_SLICE_SWAP)
		must(!ocs_slice_swap(client, &request, &result, &error));
	else
		must(!ocs_slice_delete(client, &request, &result.transaction, &error));
	ocs_result_release(&result);
}

static struct nlmsghdr *begin(uint16_t type, uint8_t cmd)
{
	struct nlmsghdr *message = mnl_nlmsg_put_header(memset(buffer, 0, 256));

	message->nlmsg_type = type;
	message->nlmsg_flags = NLM_F_REQUEST;
	((struct genlmsghdr *)mnl_nlmsg_put_extra_header(message, GENL_HDRLEN))->cmd = cmd;
	return message;
}

static const struct nlmsghdr *receive(void)
{
	const struct nlmsghdr *message = (const void *)buffer;

	must(mnl_socket_recvfrom(genl, buffer, sizeof(buffer)) > 0);
	must(message->nlmsg_type != NLMSG_ERROR);
	return message;
}

static void open_netlink(void)
{
	struct nlmsghdr *message = begin(GENL_ID_CTRL, CTRL_CMD_GETFAMILY);
	const struct nlattr *attr, *field;

	genl = mnl_socket_open(NETLINK_GENERIC);
	mnl_attr_put_strz(message, CTRL_ATTR_FAMILY_NAME, OCS_FAMILY_NAME);
	must(genl && !mnl_socket_bind(genl, 0, MNL_SOCKET_AUTOPID));
	must(mnl_socket_sendto(genl, message, message->nlmsg_len) > 0);
	receive();
	mnl_attr_for_each(attr, message, GENL_HDRLEN) {
		if (mnl_attr_get_type(attr) == CTRL_ATTR_FAMILY_ID)
			family = mnl_attr_get_u16(attr);
		if (mnl_attr_get_type(attr) != CTRL_ATTR_MCAST_GROUPS)
			continue;
		mnl_attr_for_each_nested(field, (const struct nlattr *)mnl_attr_get_payload(attr))
			if (mnl_attr_get_type(field) == CTRL_ATTR_MCAST_GRP_ID)
				must(!mnl_socket_setsockopt(genl, NETLINK_ADD_MEMBERSHIP,
							    mnl_attr_get_payload(field),
							    sizeof(uint32_t)));
	}
}

static bool is_outcome(const struct nlmsghdr *message)
{
	const struct genlmsghdr *header = mnl_nlmsg_get_payload(message);
	const struct nlattr *attr;

	mnl_attr_for_each(attr, message, GENL_HDRLEN)
		if (mnl_attr_get_type(attr) == OCS_A_OUTCOME)
			must(mnl_attr_get_u8(attr) <= OCS_OUTCOME_DONE);
	return header->cmd == OCS_CMD_TRANSACTION_NTF;
}

/* The kernel picks the cubes. Nothing else runs, so the next outcome is this one. */
static void through_netlink(uint8_t cmd)
{
	struct nlmsghdr *message = begin(family, cmd);
	struct nlattr *nest;

	mnl_attr_put_strz(message, OCS_A_SLICE, request.name);
	if (cmd != OCS_CMD_SLICE_DEL) {
		nest = mnl_attr_nest_start(message,
					   cmd == OCS_CMD_SLICE_NEW ? OCS_A_SHAPE : OCS_A_SWAP);
		for (int i = 0; i < 3 && cmd == OCS_CMD_SLICE_NEW; i++)
			mnl_attr_put_u32(message, OCS_A_XYZ_X + i, request.shape[i]);
		if (cmd == OCS_CMD_SLICE_SWAP)
			mnl_attr_put_u32(message, OCS_A_SWAP_CUBE, 0);
		mnl_attr_nest_end(message, nest);
	}
	must(mnl_socket_sendto(genl, message, message->nlmsg_len) > 0);
	while (!is_outcome(receive()))
		;
}

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

int main(int argc, char **argv)
{
	const struct ocs_mark repair = { .what = { 0, UINT64_MAX } };
	bool raw = argc == 3 && !strcmp(argv[1], "netlink");

	if (argc != 3)
		return 2;
	must(!ocs_parse_shape(argv[2], request.shape, &error) && !ocs_open(&client, &error));
	if (raw)
		open_netlink();
	for (size_t i = 0; i < sizeof(steps); i++) {
		double start = now();

		(raw ? through_netlink : through_libocs)(steps[i]);
		printf("%.3f\n", now() - start);
	}
	must(!ocs_mark_set(client, &repair, 0, &error));
	return 0;
}
