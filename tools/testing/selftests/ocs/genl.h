/* SPDX-License-Identifier: GPL-2.0-only */
/* Requests and answers on libnl-genl, for the test programs. Plumbing that fails ends them. */
#ifndef _OCS_SELFTEST_GENL_H
#define _OCS_SELFTEST_GENL_H

#include <err.h>
#include <errno.h>
#include <linux/ocs.h>
#include <linux/ocs_sim.h>
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The least that netlink allows a reader. A longer message is an error here. */
#define READ_SIZE 4096
#define REQUEST_SIZE (128 * 1024)

/**
 * struct reply - all that came in answer to a request
 * @ended: the ack, or the end of the dump, has come
 * @error: a positive errno, or 0
 * @explained: the error has an extended-ack message
 * @interrupted: a message has %NLM_F_DUMP_INTR
 * @count: the messages of the family
 * @last: the last of them
 */
struct reply {
	bool ended;
	int error;
	bool explained;
	bool interrupted;
	unsigned int count;
	uint32_t last[READ_SIZE / sizeof(uint32_t)];
};

static inline int check(int result)
{
	if (result < 0)
		errx(1, "libnl: %s", nl_geterror(result));
	return result;
}

static inline void set_option(struct nl_sock *sock, int level, int option, int value)
{
	if (setsockopt(nl_socket_get_fd(sock), level, option, &value, sizeof(value)))
		err(1, "socket option %d", option);
}

static inline struct nl_sock *connect_genl(void)
{
	struct nl_sock *sock = nl_socket_alloc();

	check(sock ? genl_connect(sock) : -NLE_NOMEM);
	check(nl_socket_set_msg_buf_size(sock, READ_SIZE));
	nl_socket_disable_msg_peek(sock);
	/* receive() goes past the count that libnl keeps, and genl_ctrl_resolve() would notice. */
	nl_socket_disable_seq_check(sock);
	set_option(sock, SOL_NETLINK, NETLINK_EXT_ACK, 1);
	set_option(sock, SOL_NETLINK, NETLINK_CAP_ACK, 1);
	return sock;
}

static inline struct nl_msg *request(int family, int cmd, int flags)
{
	struct nl_msg *msg = nlmsg_alloc_size(cmd == OCS_CMD_POD_SET ? REQUEST_SIZE : READ_SIZE);

	check(msg && genlmsg_put(msg, 0, 0, family, 0, flags, cmd, 1) ? 0 : -NLE_NOMEM);
	return msg;
}

static inline struct nlattr *nest(struct nl_msg *msg, int type)
{
	struct nlattr *start = nla_nest_start(msg, type | NLA_F_NESTED);

	check(start ? 0 : -NLE_NOMEM);
	return start;
}

static inline void put_xyz(struct nl_msg *msg, int type, const uint32_t *xyz)
{
	struct nlattr *start = nest(msg, type);

	for (int i = 0; i < 3; i++)
		check(nla_put_u32(msg, OCS_A_XYZ_X + i, xyz[i]));
	nla_nest_end(msg, start);
}

static inline void take_message(struct reply *reply, struct nlmsghdr *header)
{
	int skip = header->nlmsg_type == NLMSG_DONE ? sizeof(int) : sizeof(struct nlmsgerr);

	/* The signal to a recorder or a driver answers nothing. */
	if (header->nlmsg_type >= NLMSG_MIN_TYPE &&
	    (header->nlmsg_len == NLMSG_LENGTH(GENL_HDRLEN) ||
	     genlmsg_hdr(header)->cmd == OCS_CMD_DRIVER_NTF))
		return;
	reply->interrupted |= !!(header->nlmsg_flags & NLM_F_DUMP_INTR);
	if (header->nlmsg_type >= NLMSG_MIN_TYPE) {
		memcpy(reply->last, header, header->nlmsg_len);
		reply->count++;
		return;
	}
	reply->ended = true;
	reply->error = -*(int *)nlmsg_data(header);
	reply->explained = nlmsg_find_attr(header, skip, NLMSGERR_ATTR_MSG);
}

/* Add one datagram to @reply. */
static inline void receive(struct nl_sock *sock, struct reply *reply)
{
	struct sockaddr_nl peer;
	unsigned char *data;
	int left = check(nl_recv(sock, &peer, &data, NULL));

	for (struct nlmsghdr *at = (void *)data; nlmsg_ok(at, left); at = nlmsg_next(at, &left))
		take_message(reply, at);
	free(data);
}

/* Consumes @msg. */
static inline void submit(struct nl_sock *sock, struct nl_msg *msg)
{
	check(nl_send_auto(sock, msg));
	nlmsg_free(msg);
}

static inline struct reply finish(struct nl_sock *sock, struct reply reply)
{
	while (!reply.ended)
		receive(sock, &reply);
	return reply;
}

static inline struct reply call(struct nl_sock *sock, struct nl_msg *msg)
{
	submit(sock, msg);
	return finish(sock, (struct reply){});
}

/* An attribute of the last message, or NULL. */
static inline struct nlattr *field(struct reply *reply, int type)
{
	return reply->count ? nlmsg_find_attr((void *)reply->last, GENL_HDRLEN, type) : NULL;
}

#endif
