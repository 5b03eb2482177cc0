// SPDX-License-Identifier: GPL-2.0-only
/*
 * Changes that span two switches. The pod has five cubes of one chip, with cube
 * N on ports N + 1 of both switches. The slice is a 2x2 torus of the first four.
 */
#include <linux/delay.h>

#include "bench.h"

#define CUBES 5
#define MAKE_X "1:0>2 2:0>1 3:0>4 4:0>3"
#define MAKE_Y "1:0>3 2:0>4 3:0>1 4:0>2"
#define BREAK_X "1:2>0 2:1>0 3:4>0 4:3>0"
#define BREAK_Y "1:3>0 2:4>0 3:1>0 4:2>0"
/* Cube 4 for cube 0. */
#define SWAP_X "1:2>0 2:1>5 5:0>2"
#define SWAP_Y "1:3>0 3:1>5 5:0>3"

#define EXPECT_SLICE(test, state, lost) \
	do { \
		KUNIT_EXPECT_EQ(test, slice_state(test), OCS_SLICE_STATE_##state); \
		KUNIT_EXPECT_EQ(test, client_value(test, OCS_A_LOST), lost); \
	} while (0)

static void put_size(struct sk_buff *skb, int type, u32 side)
{
	struct nlattr *nest = nla_nest_start(skb, type);

	nla_put_u32(skb, OCS_A_XYZ_X, side);
	nla_put_u32(skb, OCS_A_XYZ_Y, side);
	nla_put_u32(skb, OCS_A_XYZ_Z, 1);
	nla_nest_end(skb, nest);
}

static struct bench *load_pod(struct kunit *test)
{
	struct bench *bench = test->priv;
	struct sk_buff *skb;
	u32 ids[2];

	fake_start(&bench->x, PATIENCE_MS);
	fake_start(&bench->y, PATIENCE_MS);
	ids[0] = client_switch_get(&bench->x, OCS_A_SWITCH_ID);
	ids[1] = client_switch_get(&bench->y, OCS_A_SWITCH_ID);

	skb = client_begin(test, OCS_CMD_POD_SET);
	nla_put_string(skb, OCS_A_POD, BENCH_NAME);
	nla_put_u32(skb, OCS_A_CUBES, CUBES);
	put_size(skb, OCS_A_CUBE_SIZE, 1);
	put_size(skb, OCS_A_HOST_SIZE, 1);
	for (u32 i = 0; i < 4 * CUBES; i++) {
		struct nlattr *nest = nla_nest_start(skb, OCS_A_CABLE);
		u32 cube = i / 4, dir = i % 4;

		nla_put_u32(skb, OCS_A_CABLE_CUBE, cube);
		nla_put_u8(skb, OCS_A_CABLE_CHIP, 0);
		nla_put_u8(skb, OCS_A_CABLE_DIR, dir);
		nla_put_u32(skb, OCS_A_CABLE_SWITCH_ID, ids[dir / 2]);
		nla_put_u32(skb, OCS_A_CABLE_A + dir % 2, cube + 1);
		nla_nest_end(skb, nest);
	}
	KUNIT_ASSERT_EQ(test, client_ask(test), 0);
	return bench;
}

static struct sk_buff *begin_slice(struct kunit *test, u8 cmd)
{
	struct sk_buff *skb = client_begin(test, cmd);

	nla_put_string(skb, OCS_A_POD, BENCH_NAME);
	nla_put_string(skb, OCS_A_SLICE, BENCH_NAME);
	return skb;
}

static u32 slice_state(struct kunit *test)
{
	begin_slice(test, OCS_CMD_SLICE_GET);
	return client_get(test, OCS_A_SLICE_STATE);
}

static bool slice_exists(struct kunit *test)
{
	begin_slice(test, OCS_CMD_SLICE_GET);
	return client_ask(test) != -ENOENT;
}

static u32 hold_of(struct kunit *test, u32 cube)
{
	struct sk_buff *skb = client_begin(test, OCS_CMD_CUBE_GET);

	nla_put_string(skb, OCS_A_POD, BENCH_NAME);
	nla_put_u32(skb, OCS_A_CUBE, cube);
	return client_get(test, OCS_A_HOLD);
}

/* @flag is an attribute, or 0. */
static u32 change(struct kunit *test, u8 cmd, int flag)
{
	struct sk_buff *skb = begin_slice(test, cmd);

	if (cmd == OCS_CMD_SLICE_NEW)
		put_size(skb, OCS_A_SHAPE, 2);
	if (cmd == OCS_CMD_SLICE_SWAP) {
		struct nlattr *nest = nla_nest_start(skb, OCS_A_SWAP);

		nla_put_u32(skb, OCS_A_SWAP_CUBE, 0);
		nla_nest_end(skb, nest);
	}
	if (flag)
		nla_put_flag(skb, flag);
	return client_change(test);
}

static struct bench *make_slice(struct kunit *test, int flag)
{
	struct bench *bench = load_pod(test);
	u32 create = change(test, OCS_CMD_SLICE_NEW, flag);

	fake_serve(&bench->x, MAKE_X);
	fake_serve(&bench->y, MAKE_Y);
	EXPECT_OUTCOME(test, create, DONE);
	return bench;
}

/* The switch does none of @ops, and the read-back says so. */
static void refuse(struct fake *fake, const char *ops)
{
	fake_expect(fake, ops);
	fake_complete(fake, -EIO);
	fake_serve(fake, "read");
}

static void expect_rest(struct bench *bench)
{
	fake_expect_rest(&bench->x);
	fake_expect_rest(&bench->y);
}

static void commits_when_all_have_answered(struct kunit *test)
{
	struct bench *bench = load_pod(test);
	u32 create = change(test, OCS_CMD_SLICE_NEW, 0);

	fake_expect(&bench->x, MAKE_X);
	fake_expect(&bench->y, MAKE_Y);
	fake_answer(&bench->y);
	EXPECT_SLICE(test, ACTIVATING, 0);
	fake_answer(&bench->x);
	EXPECT_OUTCOME(test, create, DONE);
	EXPECT_SLICE(test, ACTIVE, 0);
	KUNIT_EXPECT_EQ(test, client_value(test, OCS_A_CIRCUITS), 8);
	expect_rest(bench);
}

static void an_undo_breaks_only_what_was_made(struct kunit *test)
{
	struct bench *bench = load_pod(test);
	u32 create = change(test, OCS_CMD_SLICE_NEW, 0);

	bench->y.stuck = BIT(2);
	fake_serve(&bench->x, MAKE_X);
	fake_serve(&bench->y, MAKE_Y);
	fake_serve(&bench->y, "read");
	fake_serve(&bench->x, BREAK_X);
	fake_serve(&bench->y, "1:3>0 3:1>0 4:2>0");
	EXPECT_OUTCOME(test, create, UNDONE);
	KUNIT_EXPECT_EQ(test, client_value(test, OCS_A_FAULT_COUNT), 1);
	KUNIT_EXPECT_FALSE(test, slice_exists(test));
	expect_rest(bench);
}

static struct bench *fail_to_undo_create(struct kunit *test)
{
	struct bench *bench = load_pod(test);
	u32 create = change(test, OCS_CMD_SLICE_NEW, 0);

	fake_serve(&bench->x, MAKE_X);
	refuse(&bench->y, MAKE_Y);
	refuse(&bench->x, BREAK_X);
	EXPECT_OUTCOME(test, create, FAILED);
	KUNIT_EXPECT_EQ(test, client_value(test, OCS_A_LEFT_COUNT), 4);
	EXPECT_SLICE(test, FAILED, 4);
	EXPECT_RESERVED(&bench->x, 1, true);
	EXPECT_RESERVED(&bench->y, 1, false);
	expect_rest(bench);
	return bench;
}

static void a_delete_breaks_what_an_undo_left(struct kunit *test)
{
	struct bench *bench = fail_to_undo_create(test);
	u32 delete = change(test, OCS_CMD_SLICE_DEL, 0);

	fake_serve(&bench->x, BREAK_X);
	EXPECT_OUTCOME(test, delete, DONE);
	KUNIT_EXPECT_EQ(test, hold_of(test, 0), 0);
}

static void a_slice_never_built_stays_failed(struct kunit *test)
{
	struct bench *bench = fail_to_undo_create(test);

	ocs_switch_changed(bench->x.sw);
	fake_serve(&bench->x, "read");
	fake_serve(&bench->x, BREAK_X);
	EXPECT_SLICE(test, FAILED, 0);
}

static void a_swap_breaks_and_makes_in_one_batch(struct kunit *test)
{
	struct bench *bench = make_slice(test, 0);
	u32 swap = change(test, OCS_CMD_SLICE_SWAP, 0);

	fake_serve(&bench->x, SWAP_X);
	fake_serve(&bench->y, SWAP_Y);
	EXPECT_OUTCOME(test, swap, DONE);
	EXPECT_SLICE(test, ACTIVE, 0);
	KUNIT_EXPECT_EQ(test, client_value(test, OCS_A_CIRCUITS), 8);
	expect_rest(bench);
}

static void a_failed_undo_ties_the_spare_until_mended(struct kunit *test)
{
	const char *unswap = "1:0>2 2:5>1 5:2>0";
	struct bench *bench = make_slice(test, 0);
	u32 swap = change(test, OCS_CMD_SLICE_SWAP, 0);

	fake_serve(&bench->x, SWAP_X);
	refuse(&bench->y, SWAP_Y);
	refuse(&bench->x, unswap);
	EXPECT_OUTCOME(test, swap, FAILED);
	EXPECT_SLICE(test, FAILED, 3);
	EXPECT_RESERVED(&bench->x, 1, true);
	KUNIT_EXPECT_EQ(test, hold_of(test, 4), OCS_HOLD_LEFTOVER | OCS_HOLD_TIED);

	ocs_switch_changed(bench->x.sw);
	fake_serve(&bench->x, "read");
	fake_serve(&bench->x, unswap);
	EXPECT_SLICE(test, ACTIVE, 0);
	KUNIT_EXPECT_EQ(test, hold_of(test, 4), 0);
}

static void a_refused_delete_is_undone_unless_forced(struct kunit *test)
{
	struct bench *bench = make_slice(test, 0);
	u32 delete = change(test, OCS_CMD_SLICE_DEL, 0);

	fake_serve(&bench->x, BREAK_X);
	refuse(&bench->y, BREAK_Y);
	fake_serve(&bench->x, MAKE_X);
	EXPECT_OUTCOME(test, delete, UNDONE);
	EXPECT_SLICE(test, ACTIVE, 0);

	delete = change(test, OCS_CMD_SLICE_DEL, OCS_A_FORCE);
	fake_serve(&bench->x, BREAK_X);
	refuse(&bench->y, BREAK_Y);
	EXPECT_OUTCOME(test, delete, DONE);
	KUNIT_EXPECT_EQ(test, hold_of(test, 0), OCS_HOLD_LEFTOVER);
}

static void a_leftover_in_the_way_goes_in_the_same_batch(struct kunit *test)
{
	struct bench *bench = make_slice(test, 0);
	u32 transaction = change(test, OCS_CMD_SLICE_DEL, OCS_A_FORCE);

	refuse(&bench->x, BREAK_X);
	fake_serve(&bench->y, BREAK_Y);
	EXPECT_OUTCOME(test, transaction, DONE);

	transaction = client_join(&bench->x, 8, 2);
	fake_serve(&bench->x, "1:2>0 8:0>2");
	EXPECT_OUTCOME(test, transaction, DONE);
}

static void a_fence_frees_what_silence_keeps(struct kunit *test)
{
	struct bench *bench = make_slice(test, 0);
	u32 delete;

	ocs_switch_set_state(bench->y.sw, OCS_SWITCH_STATE_UNREACHABLE);
	EXPECT_SLICE(test, ACTIVE, 0);
	delete = change(test, OCS_CMD_SLICE_DEL, 0);
	fake_serve(&bench->x, BREAK_X);
	EXPECT_OUTCOME(test, delete, DONE);
	KUNIT_EXPECT_EQ(test, hold_of(test, 0), OCS_HOLD_LEFTOVER);

	client_begin_switch(&bench->y, OCS_CMD_SWITCH_FENCE);
	KUNIT_ASSERT_EQ(test, client_ask(test), 0);
	KUNIT_EXPECT_EQ(test, hold_of(test, 0), 0);
}

static void a_change_waits_for_a_switch_that_returns(struct kunit *test)
{
	struct bench *bench = make_slice(test, 0);
	u32 delete;

	fake_unregister(&bench->y);
	delete = change(test, OCS_CMD_SLICE_DEL, 0);
	fake_expect(&bench->x, BREAK_X);
	fake_start(&bench->y, PATIENCE_MS);
	fake_expect(&bench->y, BREAK_Y);
	fake_answer(&bench->x);
	KUNIT_EXPECT_EQ(test, client_peek(test, delete), OCS_OUTCOME_RUNNING);
	fake_answer(&bench->y);
	EXPECT_OUTCOME(test, delete, DONE);
}

static void an_undo_makes_the_repair_that_the_change_displaced(struct kunit *test)
{
	struct bench *bench = make_slice(test, 0);
	u32 delete;

	memset(bench->y.peer, 0, sizeof(bench->y.peer));
	ocs_switch_set_state(bench->y.sw, OCS_SWITCH_STATE_FAILED);
	EXPECT_SLICE(test, DEGRADED, 4);
	ocs_switch_set_state(bench->y.sw, OCS_SWITCH_STATE_UP);
	fake_serve(&bench->y, "read");
	fake_expect(&bench->y, MAKE_Y);

	delete = change(test, OCS_CMD_SLICE_DEL, 0);
	fake_answer(&bench->y);
	fake_serve(&bench->y, BREAK_Y);
	refuse(&bench->x, BREAK_X);
	fake_serve(&bench->y, MAKE_Y);
	EXPECT_OUTCOME(test, delete, UNDONE);
	EXPECT_SLICE(test, ACTIVE, 0);
}

static void an_earlier_doubt_does_not_fail_an_undo(struct kunit *test)
{
	struct bench *bench = make_slice(test, 0);
	u32 transaction = change(test, OCS_CMD_SLICE_DEL, 0);

	fake_serve(&bench->x, BREAK_X);
	fake_expect(&bench->y, BREAK_Y);
	fake_unregister(&bench->y);
	EXPECT_OUTCOME(test, transaction, DONE);

	transaction = change(test, OCS_CMD_SLICE_NEW, OCS_A_ALLOW_DEGRADED);
	refuse(&bench->x, MAKE_X);
	EXPECT_OUTCOME(test, transaction, UNDONE);
	KUNIT_EXPECT_FALSE(test, slice_exists(test));
}

static void an_orphan_is_reaped_after_its_own_delete_fails(struct kunit *test)
{
	struct bench *bench = make_slice(test, OCS_A_TRANSIENT);
	u32 delete = change(test, OCS_CMD_SLICE_DEL, 0);

	client_close(bench);
	KUNIT_ASSERT_EQ(test, client_open(bench), 0);
	/* Give the reaper its chance to meet the slice while it is busy. */
	msleep(20);
	refuse(&bench->x, BREAK_X);
	refuse(&bench->y, BREAK_Y);
	EXPECT_OUTCOME(test, delete, UNDONE);

	fake_serve(&bench->x, BREAK_X);
	fake_serve(&bench->y, BREAK_Y);
	KUNIT_EXPECT_FALSE(test, slice_exists(test));
}

static struct kunit_case cases[] = {
	KUNIT_CASE(commits_when_all_have_answered),
	KUNIT_CASE(an_undo_breaks_only_what_was_made),
	KUNIT_CASE(a_delete_breaks_what_an_undo_left),
	KUNIT_CASE(a_slice_never_built_stays_failed),
	KUNIT_CASE(a_swap_breaks_and_makes_in_one_batch),
	KUNIT_CASE(a_failed_undo_ties_the_spare_until_mended),
	KUNIT_CASE(a_refused_delete_is_undone_unless_forced),
	KUNIT_CASE(a_leftover_in_the_way_goes_in_the_same_batch),
	KUNIT_CASE(a_fence_frees_what_silence_keeps),
	KUNIT_CASE(a_change_waits_for_a_switch_that_returns),
	KUNIT_CASE(an_undo_makes_the_repair_that_the_change_displaced),
	KUNIT_CASE(an_earlier_doubt_does_not_fail_an_undo),
	KUNIT_CASE(an_orphan_is_reaped_after_its_own_delete_fails),
	{},
};

static struct kunit_suite suite = {
	.name = "ocs_slice",
	.init = bench_init,
	.exit = bench_exit,
	.test_cases = cases,
};

kunit_test_suite(suite);
