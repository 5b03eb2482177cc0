// SPDX-License-Identifier: GPL-2.0-only
/*
 * Usage: fail_nth SLICE
 *
 * Each line of input is "N VERB NUMBER": a request, sent with the Nth allocation
 * of that system call made to fail, or none if N is 0. The verbs are create (a
 * torus of NUMBER x NUMBER x 1), swap and repair (cube NUMBER), and delete.
 *
 * Each line of output has whether there were N allocations, the errno of the
 * answer, and the state of the slice once it is at rest, or -1 if there is none.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/ocs.h>
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *slice;
static int family, fd, control;

static union {
	struct nlmsghdr header;
	char bytes[4096];
} reply;

static struct nl_msg *begin(int cmd)
{
	struct nl_msg *msg = nlmsg_alloc();

	if (!msg)
		errx(1, "out of memory");
	genlmsg_put(msg, 0, 1, family, 0, NLM_F_REQUEST, cmd, OCS_FAMILY_VERSION);
	if (cmd != OCS_CMD_MARK_SET)
		nla_put_string(msg, OCS_A_SLICE, slice);
	return msg;
}

static struct nl_msg *build(const char *verb, uint32_t number)
{
	struct nlattr *nest;
	struct nl_msg *msg;

	if (!strcmp(verb, "create")) {
		msg = begin(OCS_CMD_SLICE_NEW);
		nest = nla_nest_start(msg, OCS_A_SHAPE);
		nla_put_u32(msg, OCS_A_XYZ_X, number);
		nla_put_u32(msg, OCS_A_XYZ_Y, number);
		nla_put_u32(msg, OCS_A_XYZ_Z, 1);
		nla_nest_end(msg, nest);
	} else if (!strcmp(verb, "swap")) {
		msg = begin(OCS_CMD_SLICE_SWAP);
		nest = nla_nest_start(msg, OCS_A_SWAP);
		nla_put_u32(msg, OCS_A_SWAP_CUBE, number);
		nla_nest_end(msg, nest);
	} else if (!strcmp(verb, "repair")) {
		msg = begin(OCS_CMD_MARK_SET);
		nla_put_u32(msg, OCS_A_CUBE, number);
		nla_put_u8(msg, OCS_A_HEALTH, OCS_HEALTH_HEALTHY);
	} else if (!strcmp(verb, "delete")) {
		msg = begin(OCS_CMD_SLICE_DEL);
	} else {
		errx(2, "no verb '%s'", verb);
	}
	return msg;
}

/* Returns true if the failure that was asked for before has happened. */
static int arm(const char *nth)
{
	char left[16] = "";

	if (pread(control, left, sizeof(left) - 1, 0) < 0 ||
	    pwrite(control, nth, strlen(nth), 0) < 0)
		err(1, "/proc/self/fail-nth");
	return left[0] == '0';
}

/* Consumes @msg, and returns an errno. */
static int ask(struct nl_msg *msg, const char *nth, int *reached)
{
	struct nlmsghdr *request = nlmsg_hdr(msg);
	int error;

	arm(nth);
	error = send(fd, request, request->nlmsg_len, 0) < 0 ? errno : 0;
	*reached = arm("0");
	nlmsg_free(msg);
	if (error)
		return error;
	if (recv(fd, &reply, sizeof(reply), MSG_DONTWAIT) < 0)
		return errno;
	if (reply.header.nlmsg_type != NLMSG_ERROR)
		return 0;
	return -((struct nlmsgerr *)nlmsg_data(&reply.header))->error;
}

static int state_at_rest(void)
{
	for (;; usleep(1000)) {
		int reached, state, error = ask(begin(OCS_CMD_SLICE_GET), "0", &reached);

		if (error == ENOENT)
			return -1;
		if (error)
			errx(1, "cannot get the slice: %s", strerror(error));
		state = nla_get_u8(nlmsg_find_attr(&reply.header, GENL_HDRLEN, OCS_A_SLICE_STATE));
		if (state != OCS_SLICE_STATE_ACTIVATING && state != OCS_SLICE_STATE_DEACTIVATING)
			return state;
	}
}

int main(int argc, char **argv)
{
	struct nl_sock *sock = nl_socket_alloc();
	char nth[16], verb[16], number[16];

	if (argc != 2)
		errx(2, "usage: fail_nth SLICE");
	slice = argv[1];
	family = sock && !genl_connect(sock) ? genl_ctrl_resolve(sock, OCS_FAMILY_NAME) : -1;
	if (family < 0)
		errx(1, "cannot reach the ocs family");
	fd = nl_socket_get_fd(sock);
	control = open("/proc/self/fail-nth", O_RDWR);
	if (control < 0)
		err(1, "/proc/self/fail-nth");

	while (scanf("%15s %15s %15s", nth, verb, number) == 3) {
		int reached, error = ask(build(verb, strtoul(number, NULL, 10)), nth, &reached);

		printf("%d %d %d\n", reached, error, state_at_rest());
		fflush(stdout);
	}
	nl_socket_free(sock);
	return 0;
}
