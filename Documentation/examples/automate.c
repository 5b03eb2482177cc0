// SPDX-License-Identifier: GPL-2.0-only
/*
 * The life of a slice over generic netlink, with libnl-genl and no libocs.
 *
 * Usage: automate NAME X Y Z
 *
 * Creates a torus in the only pod, fails one of its chips, swaps that cube out
 * and deletes the slice. It waits for Enter between steps, so that there is
 * time to look; with </dev/null it runs straight through.
 */
#include <err.h>
#include <linux/ocs.h>
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/**
 * struct answer - what this program needs from a reply or an event
 * @transaction: its id, or 0 if there is none
 * @outcome: enum ocs_outcome
 * @cube: the cube of a member
 */
struct answer {
	uint32_t transaction;
	uint8_t outcome;
	uint32_t cube;
};

/* Two sockets, so that a flood of events can never cost a reply. */
static struct nl_sock *requests, *events;
static int family;

static int must(int result)
{
	if (result < 0)
		errx(1, "%s", nl_geterror(result));
	return result;
}

static int on_message(struct nl_msg *msg, void *arg)
{
	struct nlattr *tb[OCS_A_MAX + 1];
	struct answer *answer = arg;

	must(genlmsg_parse(nlmsg_hdr(msg), 0, tb, OCS_A_MAX, NULL));
	*answer = (struct answer){
		.transaction = tb[OCS_A_TRANSACTION_ID] ? nla_get_u32(tb[OCS_A_TRANSACTION_ID]) : 0,
		.outcome = tb[OCS_A_OUTCOME] ? nla_get_u8(tb[OCS_A_OUTCOME]) : OCS_OUTCOME_RUNNING,
		.cube = tb[OCS_A_CUBE] ? nla_get_u32(tb[OCS_A_CUBE]) : 0,
	};
	return NL_OK;
}

static int on_ack(struct nl_msg *msg, void *acked)
{
	*(bool *)acked = true;
	return NL_STOP;
}

/* The extended ack follows the error, as NETLINK_CAP_ACK leaves out the copy of the request. */
static int on_refusal(struct sockaddr_nl *peer, struct nlmsgerr *error, void *arg)
{
	struct nlmsghdr *header = (void *)error - NLMSG_HDRLEN;
	struct nlattr *why = nlmsg_find_attr(header, sizeof(*error), NLMSGERR_ATTR_MSG);

	errx(1, "refused: %s", why ? nla_get_string(why) : strerror(-error->error));
}

static struct nl_sock *open_socket(void)
{
	struct nl_sock *sock = nl_socket_alloc();
	int on = 1;

	must(sock ? genl_connect(sock) : -NLE_NOMEM);
	if (setsockopt(nl_socket_get_fd(sock), SOL_NETLINK, NETLINK_EXT_ACK, &on, sizeof(on)) ||
	    setsockopt(nl_socket_get_fd(sock), SOL_NETLINK, NETLINK_CAP_ACK, &on, sizeof(on)))
		err(1, "setsockopt");
	return sock;
}

static struct nl_msg *begin(int cmd, const char *slice)
{
	struct nl_msg *msg = nlmsg_alloc();

	if (!msg ||
	    !genlmsg_put(msg, NL_AUTO_PORT, NL_AUTO_SEQ, family, 0, 0, cmd, OCS_FAMILY_VERSION))
		errx(1, "out of memory");
	if (slice)
		must(nla_put_string(msg, OCS_A_SLICE, slice));
	return msg;
}

static struct answer ask(struct nl_msg *msg)
{
	struct answer answer = {};
	bool acked = false;

	nl_socket_modify_cb(requests, NL_CB_VALID, NL_CB_CUSTOM, on_message, &answer);
	nl_socket_modify_err_cb(requests, NL_CB_CUSTOM, on_refusal, NULL);
	nl_socket_modify_cb(requests, NL_CB_ACK, NL_CB_CUSTOM, on_ack, &acked);
	must(nl_send_auto(requests, msg));
	nlmsg_free(msg);
	while (!acked)
		must(nl_recvmsgs_default(requests));
	return answer;
}

/* Ask for a change, and watch the events until its transaction ends. */
static void change(struct nl_msg *msg)
{
	struct answer answer = ask(msg), event;

	nl_socket_modify_cb(events, NL_CB_VALID, NL_CB_CUSTOM, on_message, &event);
	while (answer.outcome == OCS_OUTCOME_RUNNING) {
		int result;

		event = (struct answer){};
		result = nl_recvmsgs_default(events);
		if (result == -NLE_NOMEM) {
			/* That is libnl's name for ENOBUFS: events were lost, perhaps ours. */
			msg = begin(OCS_CMD_TRANSACTION_GET, NULL);
			must(nla_put_u32(msg, OCS_A_TRANSACTION_ID, answer.transaction));
			answer = ask(msg);
		} else if (must(result) == 0 && event.transaction == answer.transaction) {
			answer = event;
		}
	}
	if (answer.outcome != OCS_OUTCOME_DONE)
		errx(1, "transaction %u %s", answer.transaction,
		     answer.outcome == OCS_OUTCOME_UNDONE ? "was undone" : "failed");
}

/* With no members named, the kernel takes the lowest free healthy cubes. */
static void create(const char *slice, char **sides)
{
	struct nl_msg *msg = begin(OCS_CMD_SLICE_NEW, slice);
	struct nlattr *shape = nla_nest_start(msg, OCS_A_SHAPE | NLA_F_NESTED);

	for (int i = 0; i < 3; i++)
		must(nla_put_u32(msg, OCS_A_XYZ_X + i, strtoul(sides[i], NULL, 10)));
	must(nla_nest_end(msg, shape));
	change(msg);
}

static uint32_t first_cube(const char *slice)
{
	struct nl_msg *msg = begin(OCS_CMD_MEMBER_GET, slice);

	must(nla_put_u32(msg, OCS_A_INDEX, 0));
	return ask(msg).cube;
}

/* A mark moves no mirror, but it is done only once ocsd, if that is in use, has saved it. */
static void fail_chip(uint32_t cube, int chip)
{
	struct nl_msg *msg = begin(OCS_CMD_MARK_SET, NULL);

	must(nla_put_u32(msg, OCS_A_CUBE, cube));
	must(nla_put_u64(msg, OCS_A_CHIPS, 1ULL << chip));
	must(nla_put_u8(msg, OCS_A_HEALTH, OCS_HEALTH_FAILED));
	must(nla_put_string(msg, OCS_A_REASON, "example"));
	change(msg);
}

static void step(const char *what, uint32_t cube)
{
	printf("%s c%u\n", what, cube);
	fflush(stdout);
	getchar();
}

int main(int argc, char **argv)
{
	const char *slice = argv[1];

	if (argc != 5)
		errx(2, "usage: automate NAME X Y Z");
	requests = open_socket();
	family = must(genl_ctrl_resolve(requests, OCS_FAMILY_NAME));

	/* Subscribe before asking, or the outcome may come first. */
	events = open_socket();
	must(nl_socket_add_membership(events, must(genl_ctrl_resolve_grp(requests, OCS_FAMILY_NAME,
									 OCS_MCGRP_MONITOR))));
	nl_socket_disable_seq_check(events);

	create(slice, &argv[2]);
	step("created, starting at", first_cube(slice));

	fail_chip(first_cube(slice), 0);
	step("failed a chip of", first_cube(slice));

	/* With no swap attribute, a spare replaces each member that has a failed chip. */
	change(begin(OCS_CMD_SLICE_SWAP, slice));
	step("swapped in", first_cube(slice));

	change(begin(OCS_CMD_SLICE_DEL, slice));
	puts("deleted");
	return 0;
}
