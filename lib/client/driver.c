// SPDX-License-Identifier: LGPL-2.1-or-later
/* The socket of a user-space switch driver. */
#include <ocs/driver.h>

#include "internal.h"

#define NUMBER_SIZE (NLA_HDRLEN + sizeof(uint32_t))

/**
 * struct ocs_driver - a registered driver
 * @client: its socket
 * @name: of its switch
 * @n_ports: for each side
 * @waiting: the last reply had a batch
 * @taken: the caller has @batch
 * @n_fetched: the ops of @batch that have come so far
 * @batch: reused
 */
struct ocs_driver {
	struct ocs_client *client;
	char name[OCS_NAME_SIZE];
	uint32_t n_ports[2];
	bool waiting;
	bool taken;
	uint32_t n_fetched;
	struct ocs_batch batch;
};

static const struct ocs_reading blank = { .power = OCS_UNKNOWN, .loss = OCS_UNKNOWN };

static size_t all_ports(const struct ocs_driver *driver)
{
	return (size_t)driver->n_ports[OCS_SIDE_A] + driver->n_ports[OCS_SIDE_B];
}

/* At most, every A port is steered and every port blocked. */
static size_t max_ops(const struct ocs_driver *driver)
{
	return driver->n_ports[OCS_SIDE_A] + all_ports(driver);
}

static struct ocs_client *begin(struct ocs_driver *driver, uint8_t cmd)
{
	ocs_begin(driver->client, cmd, 0);
	ocs_put_name(driver->client, OCS_A_SWITCH, driver->name);
	return driver->client;
}

static int enrol(struct ocs_driver *driver, const struct ocs_driver_info *info,
		 struct ocs_error *error)
{
	struct ocs_client *client = driver->client;
	struct ocs_batch *batch = &driver->batch;
	int err;

	ocs_begin(client, OCS_CMD_DRIVER_REGISTER, 0);
	ocs_put_name(client, OCS_A_SWITCH, info->name);
	ocs_put_name(client, OCS_A_DRIVER, info->driver);
	mnl_attr_put_u32(client->request, OCS_A_A_PORTS, info->n_ports[OCS_SIDE_A]);
	mnl_attr_put_u32(client->request, OCS_A_B_PORTS, info->n_ports[OCS_SIDE_B]);
	mnl_attr_put_u32(client->request, OCS_A_TIMEOUT, info->timeout_ms);
	mnl_attr_put_u32(client->request, OCS_A_LOSS_BUDGET, info->loss_budget);
	err = ocs_ask(client, NULL, NULL, error);
	if (err)
		return err;

	ocs_copy_name(driver->name, info->name);
	memcpy(driver->n_ports, info->n_ports, sizeof(driver->n_ports));
	batch->ops = calloc(max_ops(driver), sizeof(*batch->ops));
	batch->readings[OCS_SIDE_A] = calloc(all_ports(driver), sizeof(blank));
	if (!batch->ops || !batch->readings[OCS_SIDE_A])
		return ocs_no_memory(error);
	batch->readings[OCS_SIDE_B] = batch->readings[OCS_SIDE_A] + driver->n_ports[OCS_SIDE_A];
	return 0;
}

int ocs_driver_open(const struct ocs_driver_info *info, struct ocs_driver **result,
		    struct ocs_error *error)
{
	struct ocs_driver *driver = calloc(1, sizeof(*driver));
	int err;

	*result = NULL;
	if (!driver)
		return ocs_no_memory(error);
	err = ocs_open(&driver->client, error) ?: enrol(driver, info, error);
	if (err)
		ocs_driver_close(driver);
	else
		*result = driver;
	return err;
}

void ocs_driver_close(struct ocs_driver *driver)
{
	if (!driver)
		return;
	ocs_close(driver->client);
	free(driver->batch.readings[OCS_SIDE_A]);
	free(driver->batch.ops);
	free(driver);
}

int ocs_driver_fd(const struct ocs_driver *driver)
{
	return mnl_socket_get_fd(driver->client->socket);
}

int ocs_driver_set_state(struct ocs_driver *driver, enum ocs_switch_state state,
			 struct ocs_error *error)
{
	struct ocs_client *client = begin(driver, OCS_CMD_DRIVER_STATE);

	mnl_attr_put_u8(client->request, OCS_A_SWITCH_STATE, state);
	return ocs_ask(client, NULL, NULL, error);
}

int ocs_driver_changed(struct ocs_driver *driver, struct ocs_error *error)
{
	return ocs_ask(begin(driver, OCS_CMD_DRIVER_CHANGED), NULL, NULL, error);
}

static struct ocs_op decode_op(const struct nlattr *nest)
{
	uint32_t fields[OCS_A_OP_MAX + 1] = {};

	ocs_for_each_attr(attr, nest + 1, nest->nla_len - NLA_HDRLEN)
		if (attr->nla_type <= OCS_A_OP_MAX)
			fields[attr->nla_type] = ocs_attr_number(attr);
	return (struct ocs_op){
		.type = fields[OCS_A_OP_TYPE],
		.side = fields[OCS_A_OP_SIDE],
		.port = fields[OCS_A_OP_PORT],
		.from = fields[OCS_A_OP_FROM],
		.to = fields[OCS_A_OP_TO],
	};
}

static int take_page(const struct nlmsghdr *reply, void *data)
{
	struct ocs_driver *driver = data;
	struct ocs_batch *batch = &driver->batch;

	driver->waiting = false;
	batch->read_all = false;
	ocs_for_each_attr(attr, ocs_attrs_of(reply), ocs_attrs_size(reply)) {
		int type = attr->nla_type & NLA_TYPE_MASK;

		if (type == OCS_A_OP && driver->n_fetched < max_ops(driver))
			batch->ops[driver->n_fetched++] = decode_op(attr);
		else if (type == OCS_A_OP_COUNT)
			batch->n_ops = MIN(ocs_attr_number(attr), max_ops(driver));
		else if (type == OCS_A_BATCH)
			batch->seq = ocs_attr_number(attr);
		driver->waiting |= type == OCS_A_BATCH;
		batch->read_all |= type == OCS_A_READ_ALL;
	}
	return 0;
}

int ocs_driver_fetch(struct ocs_driver *driver, struct ocs_batch **batch, struct ocs_error *error)
{
	*batch = NULL;
	/* No new batch can have come, but the signal of the old one may be waiting still. */
	if (driver->taken) {
		recv(ocs_driver_fd(driver), NULL, 0, MSG_DONTWAIT);
		return 0;
	}
	driver->n_fetched = 0;
	do {
		struct ocs_client *client = begin(driver, OCS_CMD_DRIVER_FETCH);
		int err;

		mnl_attr_put_u32(client->request, OCS_A_INDEX, driver->n_fetched);
		err = ocs_ask(client, take_page, driver, error);
		if (err || !driver->waiting)
			return err;
	} while (driver->n_fetched < driver->batch.n_ops);

	for (size_t i = 0; i < all_ports(driver); i++)
		driver->batch.readings[OCS_SIDE_A][i] = blank;
	driver->taken = true;
	*batch = &driver->batch;
	return 0;
}

/*
 * Into room that ocs_reserve() has zeroed. A library call for each attribute
 * would be most of the cost of answering.
 */
static void put_number(struct nlmsghdr *request, int type, uint32_t value, size_t size)
{
	struct nlattr *attr = (void *)((char *)request + request->nlmsg_len);

	*attr = (struct nlattr){ .nla_len = NLA_HDRLEN + size, .nla_type = type };
	if (size == sizeof(uint32_t))
		*(uint32_t *)(attr + 1) = value;
	else if (size)
		*(uint8_t *)(attr + 1) = value;
	request->nlmsg_len += NLA_ALIGN(attr->nla_len);
}

static void put_reading(struct nlmsghdr *request, enum ocs_side side, uint32_t port,
			const struct ocs_reading *reading)
{
	struct nlattr *nest = (void *)((char *)request + request->nlmsg_len);
	uint32_t start = request->nlmsg_len;

	if (!reading->peer && !reading->blocked && !reading->failed &&
	    reading->power == OCS_UNKNOWN && reading->loss == OCS_UNKNOWN)
		return;
	put_number(request, OCS_A_READING | NLA_F_NESTED, 0, 0);
	put_number(request, OCS_A_READING_SIDE, side, sizeof(uint8_t));
	put_number(request, OCS_A_READING_PORT, port, sizeof(uint32_t));
	if (reading->peer)
		put_number(request, OCS_A_READING_PEER, reading->peer, sizeof(uint32_t));
	if (reading->blocked)
		put_number(request, OCS_A_READING_BLOCKED, 0, 0);
	if (reading->failed)
		put_number(request, OCS_A_READING_FAILED, 0, 0);
	if (reading->late)
		put_number(request, OCS_A_READING_LATE, 0, 0);
	if (reading->power != OCS_UNKNOWN)
		put_number(request, OCS_A_READING_POWER, reading->power, sizeof(uint32_t));
	if (reading->loss != OCS_UNKNOWN)
		put_number(request, OCS_A_READING_LOSS, reading->loss, sizeof(uint32_t));
	nest->nla_len = request->nlmsg_len - start;
}

int ocs_driver_complete(struct ocs_driver *driver, bool known, struct ocs_error *error)
{
	struct ocs_client *client = begin(driver, OCS_CMD_DRIVER_DONE);
	const struct ocs_batch *batch = &driver->batch;
	int err;

	mnl_attr_put_u32(client->request, OCS_A_BATCH, batch->seq);
	ocs_put_flag(client, OCS_A_UNKNOWN, !known);
	err = ocs_reserve(client,
			  (batch->n_ops + all_ports(driver) * OCS_A_READING_MAX) * NUMBER_SIZE,
			  error);
	if (err)
		return err;
	for (uint32_t i = 0; known && i < batch->n_ops; i++)
		if (!batch->ops[i].done)
			put_number(client->request, OCS_A_FAILED_OP, i, sizeof(uint32_t));
	for (int side = OCS_SIDE_A; known && side <= OCS_SIDE_B; side++)
		for (uint32_t i = 0; i < driver->n_ports[side]; i++)
			put_reading(client->request, side, i + 1, &batch->readings[side][i]);
	err = ocs_ask(client, NULL, NULL, error);
	driver->taken &= !!err;
	return err;
}
