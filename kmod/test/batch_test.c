// SPDX-License-Identifier: GPL-2.0-only
/* The conversation between the core and one switch that has no pod. */
#include "bench.h"

#define EXPECT_ORIGIN(fake, a, origin) \
	KUNIT_EXPECT_EQ((fake)->test, client_port_get(fake, OCS_CMD_CIRCUIT_GET, a, OCS_A_ORIGIN), \
			OCS_ORIGIN_##origin)

static struct fake *switch_of(struct kunit *test)
{
	return &((struct bench *)test->priv)->x;
}

static struct fake *start(struct kunit *test, unsigned int timeout_ms)
{
	fake_start(switch_of(test), timeout_ms);
	return switch_of(test);
}

static struct fake *start_with_circuit(struct kunit *test, unsigned int timeout_ms)
{
	struct fake *fake = start(test, timeout_ms);
	u32 join = client_join(fake, 1, 2);

	fake_serve(fake, "1:0>2");
	EXPECT_OUTCOME(test, join, DONE);
	return fake;
}

static struct fake *start_with_foreign(struct kunit *test)
{
	switch_of(test)->peer[3] = 4;
	return start(test, PATIENCE_MS);
}

static u32 part(struct fake *fake, u32 a)
{
	client_begin_port(fake, OCS_CMD_CIRCUIT_DEL, a);
	return client_change(fake->test);
}

static u32 block(struct fake *fake, u32 a)
{
	nla_put_u8(client_begin_port(fake, OCS_CMD_PORT_SET, a), OCS_A_OVERRIDE,
		   OCS_OVERRIDE_FORCE_BLOCKED);
	return client_change(fake->test);
}

static void up_only_after_a_reading(struct kunit *test)
{
	struct fake *fake = switch_of(test);

	fake_register(fake, PATIENCE_MS);
	ocs_switch_set_state(fake->sw, OCS_SWITCH_STATE_UP);
	fake_expect(fake, "read");
	EXPECT_STATE(fake, UNREACHABLE);
	fake_answer(fake);
	EXPECT_STATE(fake, UP);
}

static void commits_on_the_answer(struct kunit *test)
{
	struct fake *fake = start(test, PATIENCE_MS);
	u32 join = client_join(fake, 1, 2);

	fake_expect(fake, "1:0>2");
	KUNIT_EXPECT_EQ(test, client_peek(test, join), OCS_OUTCOME_RUNNING);
	EXPECT_RESERVED(fake, 1, true);
	fake_answer(fake);
	EXPECT_OUTCOME(test, join, DONE);
	EXPECT_RESERVED(fake, 1, false);
	EXPECT_ORIGIN(fake, 1, OPERATOR);
	fake_expect_rest(fake);
}

static void waiting_changes_share_the_next_batch(struct kunit *test)
{
	struct fake *fake = start(test, PATIENCE_MS);
	u32 first = client_join(fake, 1, 1), later[3], seq;

	fake_expect(fake, "1:0>1");
	seq = fake->batch->seq;
	for (int i = 0; i < ARRAY_SIZE(later); i++)
		later[i] = client_join(fake, 4 - i, 4 - i);
	fake_answer(fake);
	EXPECT_OUTCOME(test, first, DONE);

	fake_expect(fake, "2:0>2 3:0>3 4:0>4");
	KUNIT_EXPECT_EQ(test, fake->batch->seq, seq + 1);
	KUNIT_EXPECT_EQ(test, client_peek(test, later[0]), OCS_OUTCOME_RUNNING);
	fake_answer(fake);
	for (int i = 0; i < ARRAY_SIZE(later); i++)
		EXPECT_OUTCOME(test, later[i], DONE);
}

static void a_refusal_fails_only_its_own_change(struct kunit *test)
{
	struct fake *fake = start(test, PATIENCE_MS);
	u32 good, bad;

	client_join(fake, 1, 1);
	fake_expect(fake, "1:0>1");
	good = client_join(fake, 2, 2);
	bad = client_join(fake, 3, 3);
	fake->stuck = BIT(3);
	fake_answer(fake);
	fake_serve(fake, "2:0>2 3:0>3");
	fake_serve(fake, "read");
	EXPECT_OUTCOME(test, good, DONE);
	EXPECT_OUTCOME(test, bad, UNDONE);
	fake_expect_rest(fake);
}

static void the_reading_decides_after_a_doubt(struct kunit *test)
{
	struct fake *fake = start(test, PATIENCE_MS);
	u32 landed = client_join(fake, 1, 1), waiting;

	fake_expect(fake, "1:0>1");
	waiting = client_join(fake, 2, 2);
	fake_apply(fake);
	fake_complete(fake, -EIO);
	fake_expect(fake, "read");
	KUNIT_EXPECT_EQ(test, client_peek(test, landed), OCS_OUTCOME_RUNNING);
	fake_answer(fake);
	EXPECT_OUTCOME(test, landed, DONE);

	/* An op that the driver leaves untouched has failed. */
	fake_expect(fake, "2:0>2");
	fake_complete(fake, 0);
	fake_serve(fake, "read");
	EXPECT_OUTCOME(test, waiting, UNDONE);
}

static void a_late_circuit_is_broken_again(struct kunit *test)
{
	struct fake *fake = start(test, HASTY_MS);
	u32 join = client_join(fake, 1, 2);

	fake_expect(fake, "1:0>2");
	EXPECT_OUTCOME(test, join, FAILED);
	KUNIT_EXPECT_EQ(test, client_value(test, OCS_A_LEFT_COUNT), 1);
	EXPECT_STATE(fake, UNREACHABLE);
	EXPECT_RESERVED(fake, 1, true);

	/* Not even the driver's word brings a second batch before the answer to the first. */
	ocs_switch_set_state(fake->sw, OCS_SWITCH_STATE_UP);
	client_begin_port(fake, OCS_CMD_CIRCUIT_DEL, 1);
	KUNIT_EXPECT_EQ(test, client_ask(test), -EHOSTDOWN);

	fake_answer(fake);
	fake_serve(fake, "read");
	fake_serve(fake, "1:2>0");
	EXPECT_STATE(fake, UP);
	EXPECT_RESERVED(fake, 1, false);
}

static void a_late_block_is_lifted_again(struct kunit *test)
{
	struct fake *fake = start_with_circuit(test, HASTY_MS);
	u32 transaction = block(fake, 1);

	fake_expect(fake, "1:block");
	EXPECT_OUTCOME(test, transaction, FAILED);
	fake_answer(fake);
	fake_serve(fake, "read");
	fake_serve(fake, "1:unblock");
	fake_expect_rest(fake);
}

static void a_power_cut_is_put_right(struct kunit *test)
{
	struct fake *fake = start_with_circuit(test, PATIENCE_MS);
	u32 transaction = block(fake, 5);

	fake_serve(fake, "5:block");
	EXPECT_OUTCOME(test, transaction, DONE);

	/* The driver only noticed that it had to connect again. */
	fake->peer[1] = 0;
	fake->blocked[5] = false;
	ocs_switch_set_state(fake->sw, OCS_SWITCH_STATE_UP);
	fake_serve(fake, "read");
	fake_serve(fake, "1:0>2 5:block");
	fake_expect_rest(fake);
}

static void foreign_work_is_left_alone(struct kunit *test)
{
	struct fake *fake = start_with_foreign(test);
	struct sk_buff *skb = client_begin_switch(fake, OCS_CMD_CIRCUIT_NEW);
	u32 sync;

	nla_put_u32(skb, OCS_A_A, 1);
	nla_put_u32(skb, OCS_A_B, 4);
	KUNIT_EXPECT_EQ(test, client_ask(test), -EBUSY);

	fake->blocked[6] = true;
	ocs_switch_set_state(fake->sw, OCS_SWITCH_STATE_UP);
	fake_serve(fake, "read");
	client_begin_switch(fake, OCS_CMD_SWITCH_SYNC);
	sync = client_change(test);
	fake_serve(fake, "read");
	EXPECT_OUTCOME(test, sync, DONE);
	EXPECT_ORIGIN(fake, 3, FOREIGN);
}

static void a_foreign_circuit_is_adopted_in_place(struct kunit *test)
{
	struct fake *fake = start_with_foreign(test);

	EXPECT_OUTCOME(test, client_join(fake, 3, 4), DONE);
	EXPECT_ORIGIN(fake, 3, OPERATOR);
	fake_expect_rest(fake);
}

static void a_foreign_circuit_goes_only_on_command(struct kunit *test)
{
	struct fake *fake = start_with_foreign(test);
	u32 transaction = part(fake, 3);

	fake_expect(fake, "3:4>0");
	fake_complete(fake, -EIO);
	fake_serve(fake, "read");
	EXPECT_OUTCOME(test, transaction, UNDONE);

	/* The command failed, so the core must not finish it by itself. */
	ocs_switch_changed(fake->sw);
	fake_serve(fake, "read");
	fake_expect_rest(fake);
	EXPECT_ORIGIN(fake, 3, FOREIGN);

	transaction = part(fake, 3);
	fake_serve(fake, "3:4>0");
	EXPECT_OUTCOME(test, transaction, DONE);
}

static void a_repair_keeps_off_a_foreign_circuit(struct kunit *test)
{
	struct fake *fake = start_with_circuit(test, PATIENCE_MS);

	fake->peer[1] = 0;
	fake->peer[7] = 2;
	ocs_switch_set_state(fake->sw, OCS_SWITCH_STATE_UP);
	fake_serve(fake, "read");
	fake_expect_rest(fake);
	KUNIT_EXPECT_EQ(test, client_port_get(fake, OCS_CMD_WIRING_GET, 1, OCS_A_CAUSE),
			OCS_CAUSE_OCCUPIED);
}

static void nonsense_readings_are_not_believed(struct kunit *test)
{
	static const u16 nonsense[] = { 2, FAKE_PORTS + 1, U16_MAX };
	struct fake *fake = start_with_circuit(test, PATIENCE_MS);

	for (int i = 0; i < ARRAY_SIZE(nonsense); i++) {
		fake->peer[5] = nonsense[i];
		ocs_switch_changed(fake->sw);
		fake_serve(fake, "read");
		EXPECT_STATE(fake, UNREACHABLE);
		KUNIT_EXPECT_EQ(test, client_value(test, OCS_A_CIRCUITS), 1);

		/* The core asks again by itself. */
		fake->peer[5] = 0;
		fake_serve(fake, "read");
		EXPECT_STATE(fake, UP);
	}
	fake_expect_rest(fake);
}

static void unregistering_ends_the_changes(struct kunit *test)
{
	struct fake *fake = start_with_circuit(test, PATIENCE_MS);
	u32 flying = client_join(fake, 3, 3), waiting;

	fake_expect(fake, "3:0>3");
	waiting = client_join(fake, 4, 4);
	fake_apply(fake);
	fake_unregister(fake);
	KUNIT_EXPECT_TRUE(test, fake->cancelled);
	KUNIT_EXPECT_EQ(test, client_peek(test, flying), OCS_OUTCOME_FAILED);
	KUNIT_EXPECT_EQ(test, client_peek(test, waiting), OCS_OUTCOME_UNDONE);
	EXPECT_STATE(fake, UNREACHABLE);
	EXPECT_RESERVED(fake, 3, true);
	EXPECT_RESERVED(fake, 4, false);

	fake_start(fake, PATIENCE_MS);
	fake_serve(fake, "3:3>0");
	fake_expect_rest(fake);
}

static void a_fault_does_not_pass_to_the_next_switch(struct kunit *test)
{
	struct fake *fake = start(test, PATIENCE_MS);
	u32 id = client_switch_get(fake, OCS_A_SWITCH_ID), join = client_join(fake, 1, 1);
	struct bench *bench = test->priv;

	fake_expect(fake, "1:0>1");
	fake_unregister(fake);
	client_peek(test, join);
	KUNIT_EXPECT_NOT_NULL(test, nla_find_nested(bench->reply[OCS_A_FAULT], OCS_A_FAULT_SWITCH));

	client_begin_switch(fake, OCS_CMD_SWITCH_DEL);
	KUNIT_ASSERT_EQ(test, client_ask(test), 0);
	fake_register(&bench->y, PATIENCE_MS);
	KUNIT_ASSERT_EQ(test, client_switch_get(&bench->y, OCS_A_SWITCH_ID), id);
	client_peek(test, join);
	KUNIT_EXPECT_NULL(test, nla_find_nested(bench->reply[OCS_A_FAULT], OCS_A_FAULT_SWITCH));
}

static struct kunit_case cases[] = {
	KUNIT_CASE(up_only_after_a_reading),
	KUNIT_CASE(commits_on_the_answer),
	KUNIT_CASE(waiting_changes_share_the_next_batch),
	KUNIT_CASE(a_refusal_fails_only_its_own_change),
	KUNIT_CASE(the_reading_decides_after_a_doubt),
	KUNIT_CASE(a_late_circuit_is_broken_again),
	KUNIT_CASE(a_late_block_is_lifted_again),
	KUNIT_CASE(a_power_cut_is_put_right),
	KUNIT_CASE(foreign_work_is_left_alone),
	KUNIT_CASE(a_foreign_circuit_is_adopted_in_place),
	KUNIT_CASE(a_foreign_circuit_goes_only_on_command),
	KUNIT_CASE(a_repair_keeps_off_a_foreign_circuit),
	KUNIT_CASE(nonsense_readings_are_not_believed),
	KUNIT_CASE(unregistering_ends_the_changes),
	KUNIT_CASE(a_fault_does_not_pass_to_the_next_switch),
	{},
};

static struct kunit_suite suite = {
	.name = "ocs_batch",
	.init = bench_init,
	.exit = bench_exit,
	.test_cases = cases,
};

kunit_test_suite(suite);
