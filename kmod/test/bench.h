/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The test bench. A case is both the client, over a netlink socket, and the
 * hardware, behind the driver API, so the core exports nothing for it. No batch
 * is answered until the case says so, which fixes the order of events.
 */
#ifndef _OCS_BENCH_H
#define _OCS_BENCH_H

#include <kunit/test.h>
#include <linux/completion.h>
#include <net/genetlink.h>

#include "ocs_driver.h"

#define FAKE_PORTS 8
#define BENCH_NAME "kunit"
/* No case waits this long for anything, unless it is about to fail. */
#define PATIENCE_MS 60000
/* The deadline of a switch that a case leaves waiting on purpose. */
#define HASTY_MS 1500

/**
 * struct fake - a switch that does what the case says
 * @test: the case
 * @name: its name in the core
 * @sw: NULL while it is not registered
 * @batch: the one that it has not answered
 * @arrived: counts the batches that the case has not looked at
 * @cancelled: the core took back a batch
 * @peer: the hardware: the B port of each A port, by port number
 * @blocked: likewise, for A ports
 * @stuck: a bit for each A port that refuses every op
 */
struct fake {
	struct kunit *test;
	const char *name;
	struct ocs_switch *sw;
	struct ocs_batch *batch;
	struct completion arrived;
	bool cancelled;
	u16 peer[FAKE_PORTS + 1];
	bool blocked[FAKE_PORTS + 1];
	unsigned long stuck;
};

/**
 * struct bench - the private data of a case
 * @x: the switch of the x axis, and of the cases that have no pod
 * @y: the switch of the y axis
 * @socket: the client
 * @family: the id of the ocs family
 * @request: the message being built
 * @buffer: the last reply
 * @reply: its attributes
 */
struct bench {
	struct fake x;
	struct fake y;
	struct socket *socket;
	u16 family;
	struct sk_buff *request;
	u32 buffer[1024];
	struct nlattr *reply[OCS_A_MAX + 1];
};

/* bench.c */
int bench_init(struct kunit *test);
void bench_exit(struct kunit *test);

/* client.c */
int client_open(struct bench *bench);
void client_close(struct bench *bench);
struct sk_buff *client_begin(struct kunit *test, u8 cmd);
struct sk_buff *client_begin_switch(struct fake *fake, u8 cmd);
struct sk_buff *client_begin_port(struct fake *fake, u8 cmd, u32 a);
int client_ask(struct kunit *test);
u32 client_value(struct kunit *test, int type);
u32 client_get(struct kunit *test, int type);
u32 client_change(struct kunit *test);
u32 client_peek(struct kunit *test, u32 transaction);
u32 client_wait(struct kunit *test, u32 transaction);
u32 client_join(struct fake *fake, u32 a, u32 b);
u32 client_switch_get(struct fake *fake, int type);
u32 client_port_get(struct fake *fake, u8 cmd, u32 a, int type);

/* fake.c */
void fake_register(struct fake *fake, unsigned int timeout_ms);
void fake_unregister(struct fake *fake);
void fake_expect(struct fake *fake, const char *ops);
void fake_apply(struct fake *fake);
void fake_complete(struct fake *fake, int err);
void fake_answer(struct fake *fake);
void fake_serve(struct fake *fake, const char *ops);
void fake_start(struct fake *fake, unsigned int timeout_ms);
void fake_expect_rest(struct fake *fake);

#define EXPECT_OUTCOME(test, transaction, outcome) \
	KUNIT_EXPECT_EQ(test, client_wait(test, transaction), OCS_OUTCOME_##outcome)

#define EXPECT_STATE(fake, state) \
	KUNIT_EXPECT_EQ((fake)->test, client_switch_get(fake, OCS_A_SWITCH_STATE), \
			OCS_SWITCH_STATE_##state)

#define EXPECT_RESERVED(fake, a, reserved) \
	KUNIT_EXPECT_EQ((fake)->test, client_port_get(fake, OCS_CMD_PORT_GET, a, OCS_A_RESERVED), \
			reserved)

#endif
