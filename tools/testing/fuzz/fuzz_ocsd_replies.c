// SPDX-License-Identifier: GPL-2.0-only
/*
 * What a switch says to a driver of ocsd, from the greeting on. The first byte
 * picks the driver. The loop never runs, so there is no socket.
 */
#include <stdio.h>

#include "../../ocsd/unit.h"
#include "fuzz.h"

#define PASSWORD "hunter2"

static struct ocs_reading readings[2][OCS_MAX_PORTS];
static struct ocs_op ops[2];
static struct ocs_batch batch;

static int on_found(void *data, const struct unit *unit, struct ocs_error *error)
{
	assert(is_plain_word(unit->serial, strlen(unit->serial)));
	return MIN(unit->n_ports[OCS_SIDE_A], unit->n_ports[OCS_SIDE_B]) < 2;
}

static void on_flag(void *data, bool flag)
{
}

static void on_poll(void *data)
{
}

static void on_drift(void *data, const char *what)
{
	assert(*what);
}

/* A make; then a move and a block, with a read-back; then only a read-back. */
static void submit(struct unit *unit, uint32_t turn)
{
	ops[0] = (struct ocs_op){ OCS_OP_STEER, OCS_SIDE_A, 1, turn ? 2 : 0, turn ? 1 : 2 };
	ops[1] = (struct ocs_op){ OCS_OP_BLOCK, OCS_SIDE_A, 2 };
	batch = (struct ocs_batch){ 0, (turn + 1) % 3, ops, turn, { readings[0], readings[1] } };
	unit_submit(unit, &batch);
}

/* Nothing that the switch said may come back to it, but for numbers. */
static void check_commands(struct unit *unit)
{
	struct link *link = &unit->link;

	for (size_t i = 0; i < link->n_out; i++)
		assert(link->out[i] == '\r' || link->out[i] == '\n' ||
		       (link->out[i] >= ' ' && link->out[i] <= 'z' && link->out[i] != '"'));
	assert(!link->n_out || !memmem(link->out, link->n_out, "-ALL", strlen("-ALL")));
	link->n_out = 0;
}

static void feed(struct unit *unit, const char *text, size_t size)
{
	int err;

	memcpy(unit->link.in + unit->link.n_in, text, size);
	err = link_received(unit, size);
	if (!err && unit->ready && unit->change.batch && !unit->talk.next)
		err = unit->on_timer(unit);
	check_commands(unit);
	if (err) {
		assert(!strstr(unit->error.message, PASSWORD));
		unit_check(unit, err);
		unit_connected(unit);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct unit_hooks hooks = { on_found, on_flag, on_poll, on_flag, on_drift };
	struct switch_config config = { .name = "s", .host = "127.0.0.1", .user = "u" };
	struct ocs_file file = input_file(data, size);
	const char *end = file.data + file.size;
	static struct event_base *base;
	struct unit *unit;
	uint32_t turn = 0;

	if (!base) {
		base = event_base_new();
		stderr = fopen("/dev/null", "w");
	}
	if (!file.size)
		return 0;
	config.driver = (uint8_t)*file.data % DRIVERS;
	config.settle_ms = *file.data & 0x40 ? 60000 : 0;
	config.password = PASSWORD;
	config.password_file = "file";
	unit = unit_new(base, &config, &hooks, NULL);
	unit_connected(unit);
	for (const char *at = file.data + 1, *next; at < end; at = next) {
		next = memchr(at, '\n', end - at);
		next = next ? next + 1 : end;
		feed(unit, at, MIN(next - at, 4096));
		if (unit->ready && !unit->change.batch)
			submit(unit, turn++ % 3);
	}
	unit_free(unit);
	return 0;
}
