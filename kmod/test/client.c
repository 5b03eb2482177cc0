// SPDX-License-Identifier: GPL-2.0-only
/* A netlink client. Its buffer has room for any request of a case, so no nla_put() can fail. */
#include <linux/delay.h>
#include <linux/net.h>

#include "bench.h"

static struct sk_buff *begin(struct bench *bench, u16 family, u8 cmd)
{
	struct nlmsghdr *nlh;

	skb_trim(bench->request, 0);
	nlh = nlmsg_put(bench->request, 0, 0, family, GENL_HDRLEN, NLM_F_REQUEST | NLM_F_ACK);
	*(struct genlmsghdr *)nlmsg_data(nlh) = (struct genlmsghdr){ .cmd = cmd, .version = 1 };
	return bench->request;
}

/* The kernel has answered by the time that a send returns. */
static int receive(struct bench *bench, void *buffer, size_t size)
{
	struct kvec vec = { buffer, size };
	struct msghdr msg = {};

	return min(kernel_recvmsg(bench->socket, &msg, &vec, 1, size, MSG_DONTWAIT), 0);
}

static int ask(struct bench *bench)
{
	struct sockaddr_nl kernel = { .nl_family = AF_NETLINK };
	struct msghdr msg = { .msg_name = &kernel, .msg_namelen = sizeof(kernel) };
	struct kvec vec = { bench->request->data, bench->request->len };
	struct nlmsghdr *nlh = vec.iov_base, ack;
	int err;

	memset(bench->reply, 0, sizeof(bench->reply));
	nlh->nlmsg_len = vec.iov_len;
	err = min(kernel_sendmsg(bench->socket, &msg, &vec, 1, vec.iov_len), 0);
	nlh = (struct nlmsghdr *)bench->buffer;
	err = err ?: receive(bench, nlh, sizeof(bench->buffer));
	if (err)
		return err;
	if (nlh->nlmsg_type == NLMSG_ERROR)
		return ((struct nlmsgerr *)nlmsg_data(nlh))->error;
	err = nlmsg_parse_deprecated(nlh, GENL_HDRLEN, bench->reply, OCS_A_MAX, NULL, NULL);
	return receive(bench, &ack, sizeof(ack)) ?: err;
}

int client_open(struct bench *bench)
{
	int err;

	bench->request = nlmsg_new(NLMSG_DEFAULT_SIZE, GFP_KERNEL);
	if (!bench->request)
		return -ENOMEM;
	err = sock_create_kern(&init_net, AF_NETLINK, SOCK_RAW, NETLINK_GENERIC, &bench->socket);
	if (err)
		return err;
	nla_put_string(begin(bench, GENL_ID_CTRL, CTRL_CMD_GETFAMILY), CTRL_ATTR_FAMILY_NAME,
		       OCS_FAMILY_NAME);
	err = ask(bench);
	if (!err)
		bench->family = nla_get_u16(bench->reply[CTRL_ATTR_FAMILY_ID]);
	return err;
}

void client_close(struct bench *bench)
{
	if (bench->socket)
		sock_release(bench->socket);
	bench->socket = NULL;
	nlmsg_free(bench->request);
}

struct sk_buff *client_begin(struct kunit *test, u8 cmd)
{
	struct bench *bench = test->priv;

	return begin(bench, bench->family, cmd);
}

struct sk_buff *client_begin_switch(struct fake *fake, u8 cmd)
{
	struct sk_buff *skb = client_begin(fake->test, cmd);

	nla_put_string(skb, OCS_A_SWITCH, fake->name);
	return skb;
}

struct sk_buff *client_begin_port(struct fake *fake, u8 cmd, u32 a)
{
	struct sk_buff *skb = client_begin_switch(fake, cmd);

	nla_put_u8(skb, OCS_A_SIDE, OCS_SIDE_A);
	nla_put_u32(skb, OCS_A_PORT, a);
	return skb;
}

/* Send the request. Returns 0 or the error of the core. */
int client_ask(struct kunit *test)
{
	return ask(test->priv);
}

/* A number in the last reply: 1 for a flag, and 0 for what is absent. */
u32 client_value(struct kunit *test, int type)
{
	const struct bench *bench = test->priv;
	const struct nlattr *attr = bench->reply[type];

	if (!attr || !nla_len(attr))
		return !!attr;
	return nla_len(attr) == 1 ? nla_get_u8(attr) : nla_get_u32(attr);
}

/* Send a request that must succeed, and return a number from its reply. */
u32 client_get(struct kunit *test, int type)
{
	KUNIT_ASSERT_EQ(test, client_ask(test), 0);
	return client_value(test, type);
}

/* Send a change, and return its transaction. */
u32 client_change(struct kunit *test)
{
	return client_get(test, OCS_A_TRANSACTION_ID);
}

u32 client_peek(struct kunit *test, u32 transaction)
{
	nla_put_u32(client_begin(test, OCS_CMD_TRANSACTION_GET), OCS_A_TRANSACTION_ID, transaction);
	return client_get(test, OCS_A_OUTCOME);
}

/* Returns the outcome, and leaves the transaction as the last reply. */
u32 client_wait(struct kunit *test, u32 transaction)
{
	unsigned long limit = jiffies + msecs_to_jiffies(PATIENCE_MS);

	while (client_peek(test, transaction) == OCS_OUTCOME_RUNNING && time_before(jiffies, limit))
		usleep_range(1000, 2000);
	return client_value(test, OCS_A_OUTCOME);
}

/* Ask for an operator's circuit. */
u32 client_join(struct fake *fake, u32 a, u32 b)
{
	struct sk_buff *skb = client_begin_switch(fake, OCS_CMD_CIRCUIT_NEW);

	nla_put_u32(skb, OCS_A_A, a);
	nla_put_u32(skb, OCS_A_B, b);
	return client_change(fake->test);
}

u32 client_switch_get(struct fake *fake, int type)
{
	client_begin_switch(fake, OCS_CMD_SWITCH_GET);
	return client_get(fake->test, type);
}

u32 client_port_get(struct fake *fake, u8 cmd, u32 a, int type)
{
	client_begin_port(fake, cmd, a);
	return client_get(fake->test, type);
}
