// SPDX-License-Identifier: GPL-2.0-only
/* Faults in the simulator, and their repair. */
#include "soak.h"

/* With the least loss of a path, this is over the budget. */
#define DIRT 300

/* The first read-back shows the kernel what to put right, and the second waits for that. */
void wait_for_switches(void)
{
	for (int i = 0; i < 2; i++)
		must(ocs_switch_read(soak.client, NULL, NULL, &soak.error));
}

static struct ocs_port_name switch_name(uint32_t sw)
{
	struct ocs_port_name name = name_of(port_at(sw, OCS_SIDE_A, 1));

	name.number = 0;
	return name;
}

static void plant(const struct ocs_sim_fault_spec *fault)
{
	must(ocs_sim_plant(soak.client, fault, 0, &soak.error));
	if (fault->fault != OCS_SIM_FAULT_HANG)
		must(ocs_switch_read(soak.client, fault->port.sw, NULL, &soak.error));
}

static void plant_in_switch(uint32_t sw, enum ocs_sim_fault fault, const char *word)
{
	note("fault %s ocs%u", word, sw);
	plant(&(struct ocs_sim_fault_spec){ .fault = fault, .port = switch_name(sw) });
}

/* A port has one fault at a time, and gets none that the kernel could not yet know of. */
static bool takes_fault(const struct port *port)
{
	return !port->flaw && !model.units[port->sw].state;
}

static enum outcome flaw_port(enum flaw flaw, enum ocs_sim_fault fault, const char *word)
{
	struct port *port = choose_port();

	if (!takes_fault(port))
		return SKIPPED;
	note("fault %s %s", word, text_of(port).text);
	plant(&(struct ocs_sim_fault_spec){ .fault = fault,
					    .port = name_of(port),
					    .loss = flaw == DIRTY ? DIRT : 0 });
	port->flaw = flaw;
	return DONE;
}

enum outcome op_stuck(void)
{
	return flaw_port(STUCK, OCS_SIM_FAULT_STUCK, "stuck");
}

enum outcome op_cut(void)
{
	return flaw_port(CUT, OCS_SIM_FAULT_CUT, "cut");
}

enum outcome op_dirty(void)
{
	return flaw_port(DIRTY, OCS_SIM_FAULT_DIRTY, "dirty");
}

static bool is_crossed(const struct port *port)
{
	return port->flaw == CROSSED;
}

/* One at a time, as two can cancel. */
enum outcome op_cross(void)
{
	struct port *one = choose_port();
	struct port *other = port_at(one->sw, one->side, 1 + roll(model.n_ports));

	if (one == other || !takes_fault(one) || !takes_fault(other) || choose_port_if(is_crossed))
		return SKIPPED;
	note("fault cross %s %s", text_of(one).text, text_of(other).text);
	plant(&(struct ocs_sim_fault_spec){ .fault = OCS_SIM_FAULT_CROSS,
					    .port = name_of(one),
					    .peer = name_of(other) });
	one->flaw = CROSSED;
	other->flaw = CROSSED;
	return DONE;
}

/* Nobody makes a foreign circuit again. */
void power_cut(uint32_t sw)
{
	ocs_for_each_model_port(port)
		if (port->sw == sw && port->owner == FOREIGN)
			model_join(port, 0, NOBODY);
}

static void loosen_switch(uint32_t sw)
{
	ocs_for_each_model_port(port)
		port->loose |= port->sw == sw;
}

/* OCS_NONE unless the one that comes up is in good order. */
static uint32_t choose_switch(void)
{
	uint32_t sw = roll(model.n_switches);

	return model.units[sw].state || model.units[sw].erratic ? OCS_NONE : sw;
}

static void cut_power(uint32_t sw)
{
	plant_in_switch(sw, OCS_SIM_FAULT_OFFLINE, "offline");
	power_cut(sw);
	model.units[sw].state = OCS_SWITCH_STATE_FAILED;
}

enum outcome op_offline(void)
{
	uint32_t sw = choose_switch();

	if (sw == OCS_NONE)
		return SKIPPED;
	cut_power(sw);
	return DONE;
}

enum outcome op_reboot(void)
{
	uint32_t sw = choose_switch();

	if (sw == OCS_NONE)
		return SKIPPED;
	plant_in_switch(sw, OCS_SIM_FAULT_REBOOT, "reboot");
	power_cut(sw);
	loosen_switch(sw);
	return DONE;
}

enum outcome op_half(void)
{
	uint32_t sw = choose_switch();

	if (sw == OCS_NONE)
		return SKIPPED;
	plant_in_switch(sw, OCS_SIM_FAULT_HALF, "half");
	model.units[sw].erratic = true;
	return DONE;
}

enum outcome op_unbind(void)
{
	uint32_t sw = choose_switch();

	if (sw == OCS_NONE)
		return SKIPPED;
	note("unbind ocs%u", sw);
	bind_driver(sw, false);
	model.units[sw].state = OCS_SWITCH_STATE_UNREACHABLE;
	return DONE;
}

/* A change runs into it before the kernel knows. */
enum outcome op_hang(void)
{
	static enum outcome (*const changes[])(void) = { op_create_torus, op_swap, op_resize,
							 op_delete };
	uint32_t sw = choose_switch();

	if (sw == OCS_NONE)
		return SKIPPED;
	plant_in_switch(sw, OCS_SIM_FAULT_HANG, "hang");
	model.units[sw] = (struct unit){ OCS_SWITCH_STATE_UNREACHABLE, .erratic = true };
	model_survey();
	soak.plain = true;
	for (int tries = 0; tries < 8; tries++) {
		enum outcome outcome = changes[roll(ARRAY_SIZE(changes))]();

		mirrors_check();
		if (outcome == DONE || outcome == UNDONE)
			break;
	}
	soak.plain = false;
	wait_for_switches();
	return DONE;
}

/* As the manual has it, the power is cut first. */
enum outcome op_switch_fence(void)
{
	uint32_t away = 0, sw = roll(model.n_switches);
	int err;

	for (uint32_t i = 0; i < model.n_switches; i++)
		if (model.units[i].state == OCS_SWITCH_STATE_UNREACHABLE && one_in(++away))
			sw = i;
	if (away)
		cut_power(sw);
	note("switch fence ocs%u", sw);
	err = ocs_switch_fence(soak.client, switch_name(sw).sw, 0, &soak.error);
	if (judge(err, model.units[sw].state ? 0 : -EBUSY, false, 0) == REFUSED)
		return REFUSED;
	return away ? DONE : SAME;
}

static bool can_be_repaired(const struct port *port)
{
	return port->flaw && !model.units[port->sw].state;
}

enum outcome op_repair_port(void)
{
	struct port *chosen = choose_port_if(can_be_repaired);
	struct ocs_port_name name;

	if (!chosen)
		return SKIPPED;
	name = name_of(chosen);
	note("repair %s", text_of(chosen).text);
	must(ocs_sim_repair(soak.client, &name, 0, &soak.error));
	if (is_crossed(chosen))
		ocs_for_each_model_port(port)
			port->flaw = is_crossed(port) ? SOUND : port->flaw;
	chosen->flaw = SOUND;
	return DONE;
}

enum outcome op_repair_switch(void)
{
	uint32_t seen = 0, sw = 0;
	struct ocs_port_name name;

	for (uint32_t i = 0; i < model.n_switches; i++)
		if ((model.units[i].state || model.units[i].erratic) && one_in(++seen))
			sw = i;
	if (!seen)
		return SKIPPED;
	name = switch_name(sw);
	note("repair %s", name.sw);
	must(ocs_sim_repair(soak.client, &name, 0, &soak.error));
	if (model.units[sw].unbound) {
		bind_driver(sw, true);
		wait_for_switches();
	}
	if (model.units[sw].erratic)
		loosen_switch(sw);
	model.units[sw] = (struct unit){};
	ocs_for_each_model_port(port)
		port->flaw = port->sw == sw ? SOUND : port->flaw;
	return DONE;
}
