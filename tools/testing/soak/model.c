// SPDX-License-Identifier: GPL-2.0-only
/* Changing the model, and what follows from it. */
#include "soak.h"

struct model model;

/* Slice ids go on from those of the pod before. */
void model_init(const struct ocs_snapshot *plan)
{
	uint32_t last_id = model.last_id;

	memset(&model, 0, sizeof(model));
	model.last_id = last_id;
	model.pod = plan->pod;
	model.whole = UINT64_MAX >> (64 - ocs_chips_a_cube(&plan->pod));
	model.n_switches = plan->n_switches;
	model.n_ports = plan->switches->n_ports[OCS_SIDE_A];
	require(model.pod.n_cubes <= MAX_CUBES && model.n_switches <= MAX_SWITCHES &&
			model.n_ports <= MAX_PORTS,
		"the pod is too large for the model");
	for (uint32_t i = 1; i <= MAX_SLICES; i++)
		snprintf(model.slices[i].name, sizeof(model.slices[i].name), "s%u", i);
	ocs_for_each_model_port(port) {
		size_t i = port - model.ports;

		port->number = i % model.n_ports + 1;
		port->side = i / model.n_ports % 2;
		port->sw = i / model.n_ports / 2;
	}
	for (size_t i = 0; i < 2 * plan->n_cables; i++) {
		const struct ocs_cable *cable = &plan->cables[i / 2];
		struct port *port = port_at(cable->switch_id, i % 2, cable->port[i % 2]);

		if (port)
			model_plug(port, cable->end);
	}
}

void model_plug(struct port *port, struct ocs_end end)
{
	port->cabled = true;
	port->end = end;
	model.cubes[end.cube].cables[end.chip][end.dir].sw = port->sw;
	model.cubes[end.cube].cables[end.chip][end.dir].port[port->side] = port->number;
}

static void set_want(struct port *port, uint32_t want, uint32_t owner)
{
	port->severed &= port->want == want;
	port->want = want;
	port->owner = want ? owner : NOBODY;
}

/* Have @owner want @port joined to @peer or, with 0, want its circuit gone. */
void model_join(struct port *port, uint32_t peer, uint32_t owner)
{
	struct port *other = across(port, peer ?: port->want);

	if (other)
		set_want(other, peer ? port->number : 0, owner);
	set_want(port, peer, owner);
}

static struct port *port_of(struct ocs_end end, uint32_t side)
{
	const struct cube *cube = &model.cubes[end.cube];

	return port_at(cube->cables[end.chip][end.dir].sw, side,
		       cube->cables[end.chip][end.dir].port[side]);
}

static void give_chips(const struct layout *layout, uint32_t owner)
{
	ocs_for_each_model_member(member, layout) {
		struct cube *cube = &model.cubes[member->cube];

		cube->used = owner ? cube->used | member->chips : cube->used & ~member->chips;
		for (uint64_t chips = member->chips; chips; chips &= chips - 1)
			cube->owner[ocs_lowest(chips)] = owner;
	}
}

/* Give @slice the chips and the circuits of @layout, and count the circuits that differ. */
void model_lay(struct slice *slice, const struct layout *layout, uint32_t *added, uint32_t *removed)
{
	static uint8_t next[ARRAY_SIZE(model.ports)];
	uint32_t owner = index_of(slice);

	give_chips(&slice->layout, NOBODY);
	give_chips(layout, owner);
	/* Light goes from the A port of either end, if it has one, to the B port of the other. */
	for (uint32_t i = 0; i < 2 * layout->n_links; i++) {
		const struct ocs_link *link = &layout->links[i / 2];
		struct port *a = port_of(i % 2 ? link->peer : link->end, OCS_SIDE_A);
		struct port *b = port_of(i % 2 ? link->end : link->peer, OCS_SIDE_B);

		if (!a && !b)
			continue;
		require(a && b && a->sw == b->sw && user_of(a) == owner && user_of(b) == owner,
			"%s has a link that leaves it, or that no switch can make", slice->name);
		next[a - model.ports] = b->number;
	}
	*added = 0;
	*removed = 0;
	ocs_for_each_model_port(a) {
		if (a->owner == owner && a->side == OCS_SIDE_A &&
		    a->want != next[a - model.ports]) {
			model_join(a, 0, NOBODY);
			++*removed;
		}
	}
	ocs_for_each_model_port(a) {
		uint8_t *b = &next[a - model.ports];

		if (*b && a->owner != owner) {
			require(a->want == *b ? a->owner == FOREIGN
					      : !a->want && !across(a, *b)->want,
				"%s got %s, which is taken", slice->name, text_of(a).text);
			model_join(a, *b, owner);
			a->fresh = true;
			++*added;
		}
		*b = 0;
	}
	slice->layout = *layout;
}

void model_drop(struct slice *slice)
{
	static const struct layout nothing;
	uint32_t added, removed;

	model_lay(slice, &nothing, &added, &removed);
	slice->id = 0;
	slice->ttl = 0;
	slice->heal = false;
	slice->designed = false;
	slice->broken = false;
	slice->miswired = false;
	*slice->on = '\0';
}

void model_mark(struct ocs_member chips, enum ocs_health health)
{
	struct cube *cube = &model.cubes[chips.cube];

	if (health == OCS_HEALTH_HEALTHY) {
		cube->failed &= ~chips.chips;
		cube->drained &= ~chips.chips;
	} else {
		*(health == OCS_HEALTH_FAILED ? &cube->failed : &cube->drained) |= chips.chips;
		cube->drained &= ~cube->failed;
	}
}

/* A try that fails moves free mirrors and those of @owner, and puts them back. */
void model_loosen(uint32_t owner)
{
	ocs_for_each_model_port(port)
		port->loose |= port->owner == owner || port->owner == NOBODY;
}

void model_survey(void)
{
	model.switch_trouble = false;
	for (uint32_t sw = 0; sw < model.n_switches; sw++)
		model.switch_trouble |= model.units[sw].state || model.units[sw].erratic;
	model.trouble = model.switch_trouble;
	for (uint32_t cube = 0; cube < model.pod.n_cubes; cube++) {
		model.cubes[cube].held = false;
		model.cubes[cube].troubled = model.switch_trouble;
	}
	ocs_for_each_model_port(port) {
		struct cube *cube = &model.cubes[port->end.cube];

		if (!port->cabled)
			continue;
		cube->held |= port->owner >= OPERATOR;
		cube->troubled |= port->flaw || port->blocked || port->peer != port->want;
		model.trouble |= cube->troubled;
	}
	/* Until it is verified again, the kernel cannot know that its fibres were put right. */
	for (const struct slice *s = model.slices + 1; s <= model.slices + MAX_SLICES; s++) {
		model.trouble |= s->miswired;
		ocs_for_each_model_member(member, &s->layout)
			model.cubes[member->cube].troubled |= s->miswired;
	}
	for (uint32_t i = 1; i <= MAX_SLICES; i++)
		model.slices[i].broken &= model.trouble;
}

/* Those that a slice may be given. */
uint64_t model_free_chips(uint32_t number)
{
	const struct cube *cube = &model.cubes[number];

	return cube->held ? 0 : model.whole & ~(cube->used | cube->failed | cube->drained);
}

static bool dims(const struct port *port)
{
	return port->blocked || port->flaw == CUT || port->flaw == DIRTY;
}

/* Is the circuit that @port wants in place, with light that is within the budget? */
bool model_is_lit(const struct port *port)
{
	return port->peer == port->want && !dims(port) && !dims(across(port, port->want));
}

bool model_has_failed_chip(const struct slice *slice)
{
	ocs_for_each_model_member(member, &slice->layout)
		if (member->chips & model.cubes[member->cube].failed)
			return true;
	return false;
}

bool model_allows_state(const struct slice *slice, enum ocs_slice_state state)
{
	bool lost = false, unsure = slice->miswired || slice->broken;

	if (model_has_failed_chip(slice))
		return state == OCS_SLICE_STATE_FAILED;
	if (model.trouble) {
		ocs_for_each_model_port(port) {
			if (port->owner != index_of(slice))
				continue;
			lost |= !model_is_lit(port);
			unsure |= model.units[port->sw].erratic && model.units[port->sw].state;
		}
	}
	if (state == OCS_SLICE_STATE_FAILED)
		return slice->broken;
	if (state == OCS_SLICE_STATE_DEGRADED)
		return lost || unsure;
	return state == OCS_SLICE_STATE_ACTIVE && !lost;
}
