// SPDX-License-Identifier: GPL-2.0-only
/*
 * requests FAMILY GROUP
 *
 * Times netlink requests, with no libocs. A job is a message, which asks for an
 * ack or a dump. It is timed to the end of the reply or, if it starts a
 * transaction, to the outcome. The arguments are the ids of the ocs family and
 * of its multicast group.
 */
#include <errno.h>
#include <libmnl/libmnl.h>
#include <linux/genetlink.h>
#include <linux/ocs.h>
#include <stdlib.h>

#include "answer.h"

#define MAX_REQUEST (32 << 20)

/**
 * struct progress - how far a request has come; nothing else runs meanwhile
 * @running: the transaction that the reply named, if it was not over
 * @ended: the last transaction whose end was announced
 * @answered: the reply is over
 * @failure: why it failed, or NULL
 */
struct progress {
	uint32_t running;
	uint32_t ended;
	bool answered;
	const char *failure;
};

static uint32_t request[MAX_REQUEST / sizeof(uint32_t)], reply[8192];
static uint32_t family, group;

static void read_transaction(const struct nlmsghdr *message, struct progress *progress)
{
	const struct genlmsghdr *header = mnl_nlmsg_get_payload(message);
	uint32_t id = 0, outcome = OCS_OUTCOME_DONE;
	const struct nlattr *attr;

	mnl_attr_for_each(attr, message, GENL_HDRLEN) {
		if (mnl_attr_get_type(attr) == OCS_A_TRANSACTION_ID)
			id = mnl_attr_get_u32(attr);
		if (mnl_attr_get_type(attr) == OCS_A_OUTCOME)
			outcome = mnl_attr_get_u8(attr);
	}
	if (outcome > OCS_OUTCOME_DONE)
		progress->failure = "the transaction failed";
	if (header->cmd == OCS_CMD_TRANSACTION_NTF)
		progress->ended = id;
	else if (outcome == OCS_OUTCOME_RUNNING)
		progress->running = id;
}

static void read_message(const struct nlmsghdr *message, struct progress *progress)
{
	if (message->nlmsg_type == NLMSG_ERROR || message->nlmsg_type == NLMSG_DONE) {
		const int *err = mnl_nlmsg_get_payload(message);

		progress->answered = true;
		if (*err)
			progress->failure = strerror(-*err);
	} else if (message->nlmsg_type == family && !(message->nlmsg_flags & NLM_F_MULTI)) {
		read_transaction(message, progress);
	}
}

static const char *ask(struct mnl_socket *genl, const struct nlmsghdr *message)
{
	struct progress progress = {};

	if (mnl_socket_sendto(genl, message, message->nlmsg_len) < 0)
		return strerror(errno);
	while (!progress.answered || (progress.running && progress.ended != progress.running)) {
		int left = (int)mnl_socket_recvfrom(genl, reply, sizeof(reply));

		if (left < 0)
			return strerror(errno);
		for (message = (const void *)reply; mnl_nlmsg_ok(message, left);
		     message = mnl_nlmsg_next(message, &left))
			read_message(message, &progress);
	}
	return progress.failure;
}

/* Between its jobs it must not listen, as that would slow what else is being timed. */
static void run(struct mnl_socket *genl, const struct nlmsghdr *message)
{
	const char *failure;
	double start, end;

	mnl_socket_setsockopt(genl, NETLINK_ADD_MEMBERSHIP, &group, sizeof(group));
	start = now_ms();
	failure = ask(genl, message);
	end = now_ms();
	mnl_socket_setsockopt(genl, NETLINK_DROP_MEMBERSHIP, &group, sizeof(group));
	while (recv(mnl_socket_get_fd(genl), reply, sizeof(reply), MSG_DONTWAIT) > 0)
		;
	answer(failure, end - start, 0);
}

/* A whole pod goes out in one message, and one change may bring an event for each slice. */
static bool widen(struct mnl_socket *genl, int buffer)
{
	int size = MAX_REQUEST;

	return !setsockopt(mnl_socket_get_fd(genl), SOL_SOCKET, buffer, &size, sizeof(size));
}

int main(int argc, char **argv)
{
	struct mnl_socket *genl = mnl_socket_open(NETLINK_GENERIC);
	struct nlmsghdr *message = (void *)request;

	if (argc != 3 || !genl || mnl_socket_bind(genl, 0, MNL_SOCKET_AUTOPID) ||
	    !widen(genl, SO_SNDBUFFORCE) || !widen(genl, SO_RCVBUFFORCE))
		return 1;
	family = strtoul(argv[1], NULL, 10);
	group = strtoul(argv[2], NULL, 10);
	while (fread(message, sizeof(*message), 1, stdin)) {
		if (message->nlmsg_len > MAX_REQUEST ||
		    !fread(message + 1, message->nlmsg_len - sizeof(*message), 1, stdin))
			return 1;
		run(genl, message);
	}
	return 0;
}
