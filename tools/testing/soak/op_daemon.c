// SPDX-License-Identifier: GPL-2.0-only
/* Crashes of the controller, and what ocsd does by itself. */
#include <signal.h>
#include <unistd.h>

#include "soak.h"

/* A reload is a power cut. The switches that come back are new, and have no faults. */
static void replace_switches(void)
{
	struct ocs_snapshot *plan;

	must(ocs_sim_create(soak.client, &soak.sim, 0, &plan, &soak.error));
	ocs_snapshot_free(plan);
}

static void forget_hardware(void)
{
	for (uint32_t sw = 0; sw < model.n_switches; sw++) {
		power_cut(sw);
		model.units[sw] = (struct unit){};
	}
	ocs_for_each_model_port(port) {
		port->flaw = SOUND;
		port->severed = false;
		port->peer = 0;
		port->moves = 0;
	}
	for (uint32_t i = 1; i <= MAX_SLICES; i++) {
		model.slices[i].broken = false;
		model.slices[i].miswired = false;
	}
}

/* With ocsd dead. */
static void restart(bool reload)
{
	struct ocs_mark mark = { .what = { 0, 1 }, .health = OCS_HEALTH_DRAINED };

	ocs_copy_name(mark.pod, model.pod.name);
	note("drain a chip with ocsd away, and start it%s", reload ? " after a reload" : "");
	judge(ocs_mark_set(soak.client, &mark, 0, &soak.error), -ENOTCONN, false, 0);
	if (reload)
		reload_modules();
	daemon_start();
	if (reload) {
		replace_switches();
		forget_hardware();
	}
	wait_for_switches();
}

enum outcome op_kill(void)
{
	note("kill ocsd");
	daemon_stop(SIGKILL);
	restart(one_in(3));
	check_all();
	return DONE;
}

/* ocsd runs on, and must notice. */
enum outcome op_reload(void)
{
	note("reload the modules");
	reload_modules();
	daemon_wait();
	replace_switches();
	forget_hardware();
	wait_for_switches();
	check_all();
	return DONE;
}

static enum outcome some_change(void)
{
	static enum outcome (*const changes[])(void) = {
		op_create_torus, op_create_mesh, op_create_links,   op_swap,
		op_swap,	 op_resize,	 op_delete,	    op_renew,
		op_port_block,	 op_circuit_add, op_circuit_delete, op_port_replace,
	};

	return changes[roll(ARRAY_SIZE(changes))]();
}

/* Nothing is saved of such a circuit, so the state could not tell whether it was deleted. */
static bool is_foreign(const struct port *port)
{
	return port->owner == FOREIGN;
}

/*
 * The change must be whole or undone, and whole if the client heard so. Timing decides which, so
 * one that was undone is made again: what follows then depends on the seed alone.
 */
enum outcome op_kill_in_change(void)
{
	/* About as long as a change takes. */
	static double span_us = 5000;
	static struct model before;
	bool reload = one_in(3), told_done, whole;
	uint32_t share = roll(100);
	uint64_t dice = soak.dice;
	enum outcome outcome;

	if (model.trouble || soak.storm || choose_port_if(is_foreign))
		return SKIPPED;
	before = model;
	soak.plain = true;
	soak.no_wait = OCS_NO_WAIT;
	outcome = some_change();
	soak.no_wait = 0;
	if (outcome != DONE) {
		soak.plain = false;
		return SKIPPED;
	}
	usleep((useconds_t)(span_us * share / 100));
	daemon_stop(SIGKILL);
	note("kill ocsd in that change");
	told_done = !ocs_transaction_wait(soak.client, &soak.told, &soak.error);
	judge(told_done || soak.told.outcome == OCS_OUTCOME_UNDONE ? 0 : -EUCLEAN, 0, false, 0);
	span_us *= told_done ? 0.8 : 1.1;
	restart(reload);

	whole = !compare_intent();
	if (!whole) {
		require(!told_done, "a change that was done is lost: %s", compare_intent());
		note("it was undone, and is made again");
		for (size_t i = 0; i < ARRAY_SIZE(model.ports); i++)
			before.ports[i].loose = before.ports[i].want != model.ports[i].want;
		model = before;
		if (reload)
			forget_hardware();
		check_all();
		soak.dice = dice;
		require(some_change() == DONE, "it cannot be made again");
	}
	soak.plain = false;
	soak.told = (struct ocs_transaction){};
	check_all();
	return DONE;
}

/* A torus that leaves a cube spare, or NULL. */
static struct slice *create_kept(unsigned int flags, uint32_t ttl)
{
	const struct shape *shape = choose_shape(OCS_TOPOLOGY_TORUS);
	struct slice *slice = choose_slice(false);

	if (model.trouble || !slice || !shape->n_cubes ||
	    layout_sound_cubes(UINT32_MAX) <= shape->n_cubes ||
	    create_shape(slice, shape, flags, ttl) != DONE)
		return NULL;
	return slice;
}

/* Returns the slice once it is active and without @cube, or NULL once it has gone. */
static struct ocs_snapshot *wait_for_ocsd(const struct slice *slice, uint32_t index, uint32_t cube)
{
	const struct ocs_query query = { .parts = OCS_PART_MEMBERS, .slice = slice->name };
	struct ocs_snapshot *seen;

	while (!ocs_snapshot_take(soak.client, &query, &seen, &soak.error)) {
		if (seen->slices->state == OCS_SLICE_STATE_ACTIVE &&
		    seen->members[index].cube != cube)
			return seen;
		ocs_snapshot_free(seen);
		usleep(slice->heal ? 3000 : 50000);
	}
	return NULL;
}

/* The slice goes at the end, since ocsd would heal it again in the midst of other operations. */
enum outcome op_heal(void)
{
	struct slice *slice = create_kept(OCS_HEAL, 0);
	uint32_t index, cube, added, removed;
	struct ocs_snapshot *seen;
	struct layout layout;

	if (!slice)
		return SKIPPED;
	check_change();
	layout = slice->layout;
	index = roll(layout.n_members);
	cube = layout.members[index].cube;
	mark_chips((struct ocs_member){ cube, BIT64(choose_chip(model.whole)) }, OCS_HEALTH_FAILED,
		   0);
	seen = wait_for_ocsd(slice, index, cube);
	require(seen, "%s has gone", slice->name);
	layout.members[index] = seen->members[index];
	layout_judge(&layout, slice);
	layout_wire(&layout);
	model_lay(slice, &layout, &added, &removed);
	mirrors_check();
	agree(compare_slice(seen->slices));
	ocs_snapshot_free(seen);
	return delete_slice(slice, 0);
}

enum outcome op_expire(void)
{
	double start = seconds();
	struct slice *slice = create_kept(0, 1);

	if (!slice)
		return SKIPPED;
	/* On a slow machine the slice may have gone before a first look at its mirrors. */
	model_loosen(index_of(slice));
	require(!wait_for_ocsd(slice, 0, slice->layout.members->cube), "%s has moved", slice->name);
	require(seconds() - start > 0.99, "the lease of %s ended early", slice->name);
	model_drop(slice);
	ocs_for_each_model_port(port)
		port->fresh = false;
	soak.told = (struct ocs_transaction){};
	return DONE;
}
