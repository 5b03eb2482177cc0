// SPDX-License-Identifier: GPL-2.0-only
/*
 * A client on libnl-genl, for the tests that are about a socket or a process.
 * It prints what it sees, and netlink.py judges. Where it prints "paused" it
 * waits for a line, or the end of its input.
 *
 *   dump CMD...          each dump through a 4 KiB socket, pausing after its first part
 *   overrun              more events than the socket holds, and then one more
 *   create NAME          ask for a 4x4x1 torus, and pause
 *   transient NAME       the same, for a transient slice
 *   nobody | userns      every command without privilege; pause; then read an event
 */
#include <sched.h>
#include <unistd.h>

#include "genl.h"

#define NOBODY 65534

static struct nl_sock *sock;
static int ocs;

static void wait_for_test(void)
{
	puts("paused");
	fflush(stdout);
	getchar();
}

static struct nl_sock *subscribe(void)
{
	int group = check(genl_ctrl_resolve_grp(sock, OCS_FAMILY_NAME, OCS_MCGRP_MONITOR));
	struct nl_sock *events = connect_genl();

	check(nl_socket_add_membership(events, group));
	return events;
}

static void print_event(struct nl_sock *events)
{
	struct reply event = {};

	receive(events, &event);
	printf("event %u\n", genlmsg_hdr((void *)event.last)->cmd);
}

static void dump(char **cmds)
{
	/* The kernel doubles it. */
	set_option(sock, SOL_SOCKET, SO_RCVBUF, READ_SIZE / 2);
	for (; *cmds; cmds++) {
		struct reply reply = {};

		submit(sock, request(ocs, strtol(*cmds, NULL, 10), NLM_F_DUMP));
		receive(sock, &reply);
		wait_for_test();
		reply = finish(sock, reply);
		printf("%d %u %s\n", reply.error, reply.count,
		       reply.interrupted ? "interrupted" : "whole");
	}
}

static void mark(enum ocs_health health)
{
	struct nl_msg *msg = request(ocs, OCS_CMD_MARK_SET, 0);

	check(nla_put_u32(msg, OCS_A_CUBE, 0));
	check(nla_put_u8(msg, OCS_A_HEALTH, health));
	if (call(sock, msg).error)
		errx(1, "cube 0 cannot change its health");
}

static void overrun(void)
{
	struct nl_sock *events = subscribe();
	int fd = nl_socket_get_fd(events);

	set_option(events, SOL_SOCKET, SO_RCVBUF, READ_SIZE);
	for (int i = 0; i < 64; i++)
		mark(i % 2 ? OCS_HEALTH_HEALTHY : OCS_HEALTH_FAILED);
	printf("errno %d\n", recv(fd, NULL, 0, MSG_DONTWAIT) < 0 ? errno : 0);
	/* The kernel sends nothing more until the queue is empty. */
	while (recv(fd, NULL, 0, MSG_DONTWAIT) >= 0)
		;
	mark(OCS_HEALTH_FAILED);
	print_event(events);
}

static void create(const char *name, bool transient)
{
	struct nl_msg *msg = request(ocs, OCS_CMD_SLICE_NEW, 0);
	struct reply reply;

	check(nla_put_string(msg, OCS_A_SLICE, name));
	put_xyz(msg, OCS_A_SHAPE, (uint32_t[]){ 4, 4, 1 });
	if (transient)
		check(nla_put_flag(msg, OCS_A_TRANSIENT));
	reply = call(sock, msg);
	if (reply.error)
		errx(1, "the slice was refused: %s", strerror(reply.error));
	printf("%u\n", nla_get_u32(field(&reply, OCS_A_TRANSACTION_ID)));
	wait_for_test();
}

static void try_commands(const char *name, int last)
{
	int family = check(genl_ctrl_resolve(sock, name));

	for (int cmd = 1; cmd <= last; cmd++) {
		int plain = call(sock, request(family, cmd, 0)).error;

		printf("%s %d %d %d\n", name, cmd, plain,
		       call(sock, request(family, cmd, NLM_F_DUMP)).error);
	}
}

static void try_everything(void)
{
	struct nl_sock *events = subscribe();

	try_commands(OCS_FAMILY_NAME, OCS_CMD_MAX);
	try_commands(OCS_SIM_FAMILY_NAME, OCS_SIM_CMD_MAX);
	wait_for_test();
	print_event(events);
}

int main(int argc, char **argv)
{
	const char *verb = argc > 1 ? argv[1] : "";
	bool nobody = !strcmp(verb, "nobody"), userns = !strcmp(verb, "userns");

	/* A new user namespace gives its maker every capability, within that namespace. */
	if ((nobody && setuid(NOBODY)) || (userns && unshare(CLONE_NEWUSER)))
		err(1, "%s", verb);
	sock = connect_genl();
	ocs = check(genl_ctrl_resolve(sock, OCS_FAMILY_NAME));

	if (nobody || userns)
		try_everything();
	else if (!strcmp(verb, "dump"))
		dump(&argv[2]);
	else if (!strcmp(verb, "overrun"))
		overrun();
	else if (argc == 3 && (!strcmp(verb, "create") || !strcmp(verb, "transient")))
		create(argv[2], !strcmp(verb, "transient"));
	else
		errx(2, "unknown command; the head of nlclient.c lists them");
	return 0;
}
