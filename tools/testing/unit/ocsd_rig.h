/* SPDX-License-Identifier: GPL-2.0-only */
/* Units of ocsd on mock switches, all in one loop, with the test in the place of the kernel. */
#ifndef OCS_UNIT_OCSD_RIG_H
#define OCS_UNIT_OCSD_RIG_H

#include "../../ocsd/unit.h"
#include "../mock/mock.h"
#include "support.h"

#define MAX_RIGS 200
#define PASSWORD "hunter2"
/* Only ends a test that has failed. */
#define PATIENCE_MS 60000

/**
 * struct rig - one unit and its mock
 * @label: its driver and options, for failures
 * @name: of both
 * @config: of the unit, which may be changed at any time
 * @unit: under test
 * @batch: the last one
 * @busy: @unit has it
 * @known: how it was answered
 * @up: the last state
 * @n_ups: how often that was up
 * @n_downs: how often it was not
 * @n_polls: how often it asked to be read
 * @drift: all that was reported
 */
struct rig {
	struct ocs_text label;
	struct ocs_text name;
	struct switch_config config;
	struct unit *unit;
	struct ocs_batch batch;
	bool busy;
	bool known;
	bool up;
	int n_ups;
	int n_downs;
	int n_polls;
	struct ocs_error drift;
};

static struct event_base *base;
static struct mock mock;
static struct rig rigs[MAX_RIGS];
static size_t n_rigs;
static FILE *log_stream;
static char *log_text;
static size_t log_size;

#define for_each_rig(it) for (struct rig * (it) = rigs; (it) < rigs + n_rigs; (it)++)

#define expect(rig, condition) \
	do { \
		if (!(condition)) \
			fail_msg("%s %s: not %s\n%s", (rig)->name.text, (rig)->label.text, \
				 #condition, (rig)->unit->error.message); \
	} while (0)

#define run_until(rig, condition) \
	do { \
		uint64_t deadline = unit_now() + PATIENCE_MS; \
\
		while (!(condition) && unit_now() < deadline) \
			turn(); \
		expect(rig, condition); \
	} while (0)

static inline void turn(void)
{
	const struct timeval limit = timeval_of(20);
	FILE *real = stderr;

	stderr = log_stream;
	event_base_loopexit(base, &limit);
	event_base_loop(base, EVLOOP_ONCE);
	stderr = real;
	fflush(log_stream);
}

/* Returns the answer of the mock, which lasts until the next order. */
static inline const char *order(const struct rig *rig, const char *verb, const char *rest)
{
	static char answer[1 << 16];
	FILE *out = fmemopen(answer, sizeof(answer), "w");
	char line[256];
	bool ok;

	snprintf(line, sizeof(line), "%s %s %.120s", verb, rig->name.text, rest);
	ok = mock_control(&mock, line, out);
	fclose(out);
	if (!ok)
		fail_msg("%s %s: %s", verb, rest, answer);
	return answer;
}

static inline long count(const struct rig *rig, const char *counter)
{
	const struct ocs_text key = ocs_text(" %s=", counter);

	return strtol(strstr(order(rig, "counts", ""), key.text) + strlen(key.text), NULL, 10);
}

/**
 * struct truth - a mirror of the mock
 * @b: where it points
 * @moves: how often it has moved
 */
struct truth {
	long b;
	long moves;
};

static inline struct truth truth(const struct rig *rig, uint32_t a)
{
	const struct ocs_text key = ocs_text("%s %u ", rig->name.text, a);
	char *rest = strstr(order(rig, "mirrors", ""), key.text) + strlen(key.text);
	long b = strtol(rest, &rest, 10);

	return (struct truth){ b, strtol(rest, NULL, 10) };
}

static inline int on_found(void *data, const struct unit *unit, struct ocs_error *error)
{
	return 0;
}

static inline void on_state(void *data, bool up)
{
	struct rig *rig = data;

	rig->up = up;
	rig->n_ups += up;
	rig->n_downs += !up;
}

static inline void on_poll(void *data)
{
	((struct rig *)data)->n_polls++;
}

static inline void on_done(void *data, bool known)
{
	struct rig *rig = data;

	assert_true(rig->busy);
	rig->busy = false;
	rig->known = known;
}

static inline void on_drift(void *data, const char *what)
{
	ocs_error_add(&((struct rig *)data)->drift, "%s;", what);
}

static inline struct rig *add_rig(enum driver driver, const char *options)
{
	static const struct unit_hooks hooks = { on_found, on_state, on_poll, on_done, on_drift };
	struct rig *rig = &rigs[n_rigs];
	const char *address;

	assert_true(n_rigs++ < MAX_RIGS);
	*rig = (struct rig){ .name = ocs_text("s%zu", n_rigs),
			     .label = ocs_text("%s %s", driver_names[driver], options) };
	address = order(rig, "add",
			ocs_text("%s monitors=all password=" PASSWORD, driver_names[driver]).text);
	rig->config = (struct switch_config){
		.name = rig->name.text,
		.driver = driver,
		.host = "127.0.0.1",
		.port = strtol(strchr(address, ':') + 1, NULL, 10),
		.user = "admin",
		.password_file = "its file",
		.password = PASSWORD,
		.timeout_ms = PATIENCE_MS,
		.poll_ms = PATIENCE_MS,
		.settle_ms = PATIENCE_MS,
		.loss_budget = 3000,
	};
	if (*options)
		order(rig, "set", options);
	rig->unit = unit_new(base, &rig->config, &hooks, rig);
	return rig;
}

static inline void add_rigs(const char *options)
{
	for (int driver = 0; driver < DRIVERS; driver++)
		add_rig(driver, options);
}

static inline void all_up(void)
{
	for_each_rig(rig)
		run_until(rig, rig->up && rig->unit->ready);
}

#define STEER(a, from, to) \
	{ \
		OCS_OP_STEER, OCS_SIDE_A, a, from, to, false \
	}

static inline void submit(struct rig *rig, const struct ocs_op *ops, size_t n_ops, bool read_all)
{
	size_t n_ports = unit_n_ports(rig->unit);
	struct ocs_reading *readings = calloc(n_ports, sizeof(*readings));

	for (size_t i = 0; i < n_ports; i++)
		readings[i] = (struct ocs_reading){ .power = OCS_UNKNOWN, .loss = OCS_UNKNOWN };
	free(rig->batch.readings[OCS_SIDE_A]);
	free(rig->batch.ops);
	rig->batch = (struct ocs_batch){
		.n_ops = n_ops,
		.ops = calloc(n_ops + 1, sizeof(*ops)),
		.read_all = read_all,
		.readings = { readings, readings + unit_n_a(rig->unit) },
	};
	for (size_t i = 0; i < n_ops; i++)
		rig->batch.ops[i] = ops[i];
	rig->busy = true;
	unit_submit(rig->unit, &rig->batch);
}

/* Give all the rigs the same batch, and wait for their answers. No ops is a read-back. */
static inline void all_do(const struct ocs_op *ops, size_t n_ops)
{
	for_each_rig(rig)
		submit(rig, ops, n_ops, !n_ops);
	for_each_rig(rig)
		run_until(rig, !rig->busy);
}

#define ALL_DO(...) \
	all_do((struct ocs_op[]){ __VA_ARGS__ }, ARRAY_SIZE(((struct ocs_op[]){ __VA_ARGS__ })))

static inline const struct ocs_reading *reading(const struct rig *rig, enum ocs_side side,
						uint32_t port)
{
	return &rig->batch.readings[side][port - 1];
}

/* A digit for each op, 1 if it is done; or "unknown". What is called done must be so. */
static inline bool went(const struct rig *rig, const char *expected)
{
	struct ocs_text results = ocs_text("%s", rig->known ? "" : "unknown");

	for (uint32_t i = 0; rig->known && i < rig->batch.n_ops; i++) {
		const struct ocs_op *op = &rig->batch.ops[i];

		results.text[i] = (char)('0' + op->done);
		results.text[i + 1] = '\0';
		if (op->done && op->type == OCS_OP_STEER)
			expect(rig, truth(rig, op->port).b == op->to);
	}
	return !strcmp(results.text, expected);
}

static inline int set_up(void **state)
{
	base = base ?: event_base_new();
	n_rigs = 0;
	mock_init(&mock, base, NULL);
	log_stream = open_memstream(&log_text, &log_size);
	return 0;
}

static inline int tear_down(void **state)
{
	for_each_rig(rig) {
		expect(rig, count(rig, "resets") + count(rig, "delete-alls") +
					    count(rig, "replace-alls") + count(rig, "unknown") ==
				    0);
		unit_free(rig->unit);
		free(rig->batch.readings[OCS_SIDE_A]);
		free(rig->batch.ops);
	}
	mock_release(&mock);
	turn();
	fclose(log_stream);
	assert_null(strcasestr(log_text, PASSWORD));
	free(log_text);
	return 0;
}

#endif
