// SPDX-License-Identifier: GPL-2.0-only
/* A batch as moves of the mirrors: break, make, tune, and take back what stayed dark. */
#include "mems.h"

/* One miss may be the fault of the other mirror. */
#define MISSES_TO_FAIL 2

#define mems_for_each_op(it, batch) \
	for (struct ocs_op * (it) = (batch)->ops; (it) < (batch)->ops + (batch)->n_ops; (it)++)

static bool is_shutter(const struct ocs_op *op)
{
	return op->type == OCS_OP_BLOCK || op->type == OCS_OP_UNBLOCK;
}

static struct mems_mirror *port_of(const struct mems_array *array, const struct ocs_op *op)
{
	return mems_mirror(array, op->side, op->port);
}

/* The B mirror that @op lights, or NULL. */
static struct mems_mirror *goal_of(const struct mems_array *array, const struct ocs_op *op)
{
	return mems_mirror(array, OCS_SIDE_B, op->type == OCS_OP_MEASURE ? op->peer : op->to);
}

static void send(struct mems_array *array, struct mems_mirror *mirror)
{
	mirror->unknown = false;
	mems_send(array, mirror);
}

static void pair(struct mems_mirror *one, struct mems_mirror *other)
{
	one->peer = other;
	other->peer = one;
	(one->side ? other : one)->hold = MEMS_WAITING;
}

static void join(struct mems_array *array, struct mems_mirror *a, struct mems_mirror *b)
{
	pair(a, b);
	send(array, a);
	send(array, b);
}

/* Of two mirrors that it knows nothing about, the driver believes what the core does. */
static void believe(struct mems_array *array, struct mems_mirror *mirror, u32 number)
{
	struct mems_mirror *other = mems_mirror(array, !mirror->side, number);

	if (other && mirror->unknown && other->unknown && !mirror->peer && !other->peer)
		pair(mirror, other);
}

/* Park both ends of the paths. One that neither end could leave is still a circuit. */
static void park_paths(struct mems_array *array)
{
	mems_for_each_path(path, array) {
		for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++) {
			path->ends[side]->peer = NULL;
			send(array, path->ends[side]);
		}
	}
	mems_move(array);
	mems_for_each_path(path, array)
		if (path->ends[OCS_SIDE_A]->err && path->ends[OCS_SIDE_B]->err)
			pair(path->ends[OCS_SIDE_A], path->ends[OCS_SIDE_B]);
}

/* Carry out the moves that were sent, and tune the open paths that they touch. */
static void move_and_tune(struct mems_array *array)
{
	array->n_paths = 0;
	mems_for_each_mirror(a, array) {
		const struct mems_mirror *b = a->side == OCS_SIDE_A ? a->peer : NULL;

		if (b && (a->moving || b->moving) && !a->blocked && !b->blocked && !a->unknown &&
		    !b->unknown)
			mems_add_path(array, a);
	}
	mems_move(array);
	mems_tune(array);
	mems_for_each_path(path, array)
		mems_hold(path);
}

static void do_breaks(struct mems_array *array, struct ocs_batch *batch)
{
	array->n_paths = 0;
	mems_for_each_op(op, batch) {
		struct mems_mirror *a = port_of(array, op);

		op->err = 0;
		if (is_shutter(op))
			continue;
		believe(array, a, op->from);
		if (a->peer != mems_mirror(array, OCS_SIDE_B, op->from))
			op->err = -ESTALE;
		else if (a->peer)
			mems_add_path(array, a);
	}
	park_paths(array);
}

static int start_op(struct mems_array *array, const struct ocs_op *op)
{
	struct mems_mirror *mirror = port_of(array, op), *b = goal_of(array, op);

	if (is_shutter(op)) {
		believe(array, mirror, op->peer);
		mirror->blocked = op->type == OCS_OP_BLOCK;
		send(array, mirror);
		return 0;
	}
	if (mirror->peer)
		return -EIO;
	if (b && b->peer)
		return -EBUSY;
	if (b)
		join(array, mirror, b);
	return 0;
}

static void judge_mirror(struct mems_array *array, struct mems_mirror *mirror,
			 const struct ocs_op *op, enum mems_hold hold)
{
	if (hold == MEMS_TRACKED) {
		mirror->failed = false;
		mirror->misses = 0;
		if (op->type == OCS_OP_MEASURE)
			mems_learn(array, mirror);
	} else if (hold == MEMS_LOST && op->type == OCS_OP_MEASURE) {
		mirror->failed |= ++mirror->misses >= MISSES_TO_FAIL;
	}
}

/* Adds the path of @op to those to park, unless it is to stay. */
static int end_op(struct mems_array *array, const struct ocs_op *op)
{
	struct mems_mirror *a = port_of(array, op), *b = goal_of(array, op);
	int err;

	if (is_shutter(op) && a->err) {
		err = a->err;
		a->blocked = op->type != OCS_OP_BLOCK;
		send(array, a);
		return err;
	}
	if (!b)
		return 0;
	err = a->err ?: b->err;
	if (!err) {
		judge_mirror(array, a, op, a->hold);
		judge_mirror(array, b, op, a->hold);
		err = a->hold == MEMS_LOST ? -ENOLINK : 0;
	}
	if (err || op->type == OCS_OP_MEASURE)
		mems_add_path(array, a);
	return err;
}

/* No light came from @a to @b. A second try, at a port with no fibre, tells whose fault that is. */
static void blame(struct mems *mems, struct mems_mirror *a, struct mems_mirror *b)
{
	struct mems_mirror *test = mems->test_port;
	struct mems_array *array = &mems->array;
	enum mems_hold hold = MEMS_WAITING;

	if (test && test != b && !a->peer && !test->peer && !test->blocked && !test->failed) {
		join(array, a, test);
		move_and_tune(array);
		hold = a->hold;
		park_paths(array);
	}
	a->failed = hold != MEMS_TRACKED;
	b->failed |= hold != MEMS_LOST;
}

static void do_ops(struct mems *mems, struct ocs_batch *batch)
{
	struct mems_array *array = &mems->array;
	bool measured = false;

	do_breaks(array, batch);
	mems_for_each_op(op, batch)
		op->err = op->err ?: start_op(array, op);
	move_and_tune(array);

	array->n_paths = 0;
	mems_for_each_op(op, batch)
		op->err = op->err ?: end_op(array, op);
	park_paths(array);
	mems_for_each_op(op, batch) {
		if (op->type == OCS_OP_STEER && op->err == -ENOLINK)
			blame(mems, port_of(array, op), goal_of(array, op));
		measured |= op->type == OCS_OP_MEASURE;
	}
	if (measured)
		mems_file_write(array, mems->file);
}

void mems_run_batch(struct mems *mems, struct ocs_batch *batch)
{
	struct mems_array *array = &mems->array;

	/* An op that is left untouched has failed. */
	if (batch->n_ops && !mems_power_up(mems))
		do_ops(mems, batch);
	mems_describe_ports(array, batch);
	if (batch->read_all) {
		mems_read_all(mems, batch);
		return;
	}
	mems_for_each_op(op, batch) {
		const struct mems_mirror *mirror = port_of(array, op);

		if (mirror->peer)
			mems_read_new_path(mems, batch, mirror->side ? mirror->peer : mirror);
	}
}
