// SPDX-License-Identifier: GPL-2.0-only
/* A driver whose every answer comes from the case. */
#include "bench.h"

static void fake_submit(struct ocs_switch *sw, void *priv, struct ocs_batch *batch)
{
	struct fake *fake = priv;

	KUNIT_EXPECT_FALSE_MSG(fake->test, fake->batch, "%s has two batches", fake->name);
	fake->batch = batch;
	complete(&fake->arrived);
}

static void fake_cancel(void *priv)
{
	struct fake *fake = priv;

	fake->cancelled = fake->batch;
	fake->batch = NULL;
}

static const struct ocs_switch_ops fake_ops = {
	.submit = fake_submit,
	.cancel = fake_cancel,
};

void fake_register(struct fake *fake, unsigned int timeout_ms)
{
	struct ocs_switch *sw;

	init_completion(&fake->arrived);
	sw = ocs_switch_register(&(struct ocs_switch_info){
		.name = fake->name,
		.driver = BENCH_NAME,
		.n_ports = { FAKE_PORTS, FAKE_PORTS },
		.timeout_ms = timeout_ms,
		.ops = &fake_ops,
		.priv = fake,
	});
	KUNIT_ASSERT_NOT_ERR_OR_NULL(fake->test, sw);
	fake->sw = sw;
}

void fake_unregister(struct fake *fake)
{
	ocs_switch_unregister(fake->sw);
	fake->sw = NULL;
}

/*
 * Wait for the next batch, which must read like @ops: "3:1>2" steers A port 3
 * from B port 1 to 2, "3:block" and "3:unblock" work its shutter, and "read"
 * is a read-back.
 */
void fake_expect(struct fake *fake, const char *ops)
{
	char text[160] = " ";
	int len = 0;

	KUNIT_ASSERT_TRUE_MSG(fake->test,
			      wait_for_completion_timeout(&fake->arrived,
							  msecs_to_jiffies(PATIENCE_MS)),
			      "%s never got '%s'", fake->name, ops);
	for (unsigned int i = 0; i < fake->batch->n_ops; i++) {
		const struct ocs_op *op = &fake->batch->ops[i];

		if (op->type == OCS_OP_STEER)
			len += scnprintf(text + len, sizeof(text) - len, " %u:%u>%u", op->port,
					 op->from, op->to);
		else
			len += scnprintf(text + len, sizeof(text) - len, " %u:%sblock", op->port,
					 op->type == OCS_OP_BLOCK ? "" : "un");
	}
	if (fake->batch->read_all)
		strscpy(text + len, " read", sizeof(text) - len);
	KUNIT_ASSERT_STREQ_MSG(fake->test, &text[1], ops, "on %s", fake->name);
}

static bool is_taken(const struct fake *fake, u16 b)
{
	for (int a = 1; a <= FAKE_PORTS; a++)
		if (fake->peer[a] == b)
			return true;
	return false;
}

/* Do the batch in the hardware, and fill in its results and readings. */
void fake_apply(struct fake *fake)
{
	struct ocs_op *op, *end = fake->batch->ops + fake->batch->n_ops;

	for (op = fake->batch->ops; op < end; op++) {
		op->err = test_bit(op->port, &fake->stuck) ? -EIO : 0;
		if (op->err || op->type != OCS_OP_STEER)
			continue;
		KUNIT_EXPECT_EQ(fake->test, op->from, fake->peer[op->port]);
		fake->peer[op->port] = 0;
	}
	for (op = fake->batch->ops; op < end; op++) {
		if (op->err)
			continue;
		if (op->type != OCS_OP_STEER)
			fake->blocked[op->port] = op->type == OCS_OP_BLOCK;
		else if (op->to && is_taken(fake, op->to))
			op->err = -EBUSY;
		else
			fake->peer[op->port] = op->to;
	}
	for (int a = 1; a <= FAKE_PORTS; a++) {
		fake->batch->readings[OCS_SIDE_A][a - 1].peer = fake->peer[a];
		fake->batch->readings[OCS_SIDE_A][a - 1].blocked = fake->blocked[a];
	}
}

void fake_complete(struct fake *fake, int err)
{
	fake->batch = NULL;
	ocs_switch_complete(fake->sw, err);
}

void fake_answer(struct fake *fake)
{
	fake_apply(fake);
	fake_complete(fake, 0);
}

void fake_serve(struct fake *fake, const char *ops)
{
	fake_expect(fake, ops);
	fake_answer(fake);
}

/* Register, and see the switch through the read-back that brings it up. */
void fake_start(struct fake *fake, unsigned int timeout_ms)
{
	fake_register(fake, timeout_ms);
	ocs_switch_set_state(fake->sw, OCS_SWITCH_STATE_UP);
	fake_serve(fake, "read");
}

/* The core has nothing more for the switch: any op that it had would come before this reading. */
void fake_expect_rest(struct fake *fake)
{
	u32 transaction;

	client_begin_switch(fake, OCS_CMD_SWITCH_READ);
	transaction = client_change(fake->test);
	fake_serve(fake, "read");
	EXPECT_OUTCOME(fake->test, transaction, DONE);
}
