// SPDX-License-Identifier: GPL-2.0-only
/* Setting the bench up, and clearing away whatever a case has left, even one that failed. */
#include <linux/module.h>

#include "bench.h"

int bench_init(struct kunit *test)
{
	struct bench *bench = kunit_kzalloc(test, sizeof(*bench), GFP_KERNEL);

	if (!bench)
		return -ENOMEM;
	test->priv = bench;
	bench->x = (struct fake){ .test = test, .name = "kunit-x" };
	bench->y = (struct fake){ .test = test, .name = "kunit-y" };
	return client_open(bench);
}

static void clear(struct kunit *test, struct bench *bench)
{
	struct fake *fakes[] = { &bench->x, &bench->y };

	for (int i = 0; i < ARRAY_SIZE(fakes); i++)
		if (fakes[i]->sw)
			fake_unregister(fakes[i]);
	/* With no driver left, a delete ends at once. */
	nla_put_string(client_begin(test, OCS_CMD_SLICE_DEL), OCS_A_SLICE, BENCH_NAME);
	client_ask(test);
	nla_put_string(client_begin(test, OCS_CMD_POD_DEL), OCS_A_POD, BENCH_NAME);
	client_ask(test);
	for (int i = 0; i < ARRAY_SIZE(fakes); i++) {
		int err;

		client_begin_switch(fakes[i], OCS_CMD_SWITCH_DEL);
		err = client_ask(test);
		KUNIT_EXPECT_TRUE_MSG(test, !err || err == -ENOENT, "%s is in use", fakes[i]->name);
	}
}

void bench_exit(struct kunit *test)
{
	struct bench *bench = test->priv;

	if (!bench)
		return;
	if (bench->family)
		clear(test, bench);
	client_close(bench);
}

MODULE_DESCRIPTION("KUnit tests of the transaction path of ocs");
MODULE_LICENSE("GPL");
