// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * Gathering cables from any kind of file. The kernel checks them again; checking
 * here names both lines of a clash, and serves programs that have no kernel.
 */
#include "internal.h"
#include "model/portmap.h"

#define PORT_GAPS " ,;+"

static size_t count_slots(const struct ocs_draft *draft)
{
	return (size_t)draft->plan->snapshot->pod.n_cubes * draft->faces.count;
}

static struct ocs_text end_text(const struct ocs_draft *draft, struct ocs_end end)
{
	return ocs_end_text(&draft->plan->snapshot->pod, end);
}

int ocs_draft_init(struct ocs_draft *draft)
{
	ocs_faces_init(&draft->faces, &draft->plan->snapshot->pod);
	draft->slots = calloc(count_slots(draft), sizeof(*draft->slots));
	if (!draft->slots)
		return ocs_no_memory(draft->error);
	return ocs_roster_init(&draft->roster, draft->plan->snapshot, draft->error);
}

void ocs_draft_release(struct ocs_draft *draft)
{
	ocs_roster_release(&draft->roster);
	free(draft->slots);
}

int ocs_draft_switch(struct ocs_draft *draft, const char *name)
{
	struct ocs_snapshot *snapshot = draft->plan->snapshot;
	const struct ocs_switch *known = ocs_switch_by_name(snapshot, name);
	struct ocs_switch *sw;

	if (known)
		return (int)known->id;
	if (ocs_check_name(name, draft->error))
		return -EINVAL;
	if (snapshot->n_switches == OCS_MAX_SWITCHES)
		return ocs_invalid(draft->error, "%s is one switch more than the %d allowed", name,
				   OCS_MAX_SWITCHES);
	sw = OCS_PUSH(snapshot->switches, snapshot->n_switches);
	if (!sw)
		return ocs_no_memory(draft->error);
	sw->id = snapshot->n_switches - 1;
	sw->loss_budget = OCS_UNKNOWN;
	ocs_copy_name(sw->name, name);
	return (int)sw->id;
}

static int named_twice(const struct ocs_draft *draft, const struct ocs_slot *slot)
{
	return ocs_invalid(draft->error, "%s is on line %u too",
			   end_text(draft, slot->cable.end).text, slot->line);
}

int ocs_draft_unplug(struct ocs_draft *draft, struct ocs_end end, uint32_t line)
{
	struct ocs_slot *slot = &draft->slots[ocs_slot_of(&draft->faces, end)];

	if (slot->line && !slot->by_rule)
		return named_twice(draft, slot);
	*slot = (struct ocs_slot){ .cable.end = end, .line = line, .label_line = slot->label_line };
	return 0;
}

/* The two fibres of a duplex cable may come on two lines. */
static int plug_fibre(struct ocs_draft *draft, struct ocs_end end, const struct ocs_port_name *port,
		      uint32_t line)
{
	struct ocs_slot *slot = &draft->slots[ocs_slot_of(&draft->faces, end)];
	int id = ocs_draft_switch(draft, port->sw);

	if (id < 0)
		return id;
	if (!slot->line || slot->by_rule)
		*slot = (struct ocs_slot){ .cable = { end, id }, .label_line = slot->label_line };
	else if (slot->cable.port[port->side] || !ocs_has_port(&slot->cable))
		return named_twice(draft, slot);
	else if (slot->cable.switch_id != id)
		return ocs_invalid(draft->error, "%s has a fibre on another switch, on line %u",
				   end_text(draft, end).text, slot->line);
	slot->cable.port[port->side] = port->number;
	slot->line = line;
	return 0;
}

/* Takes the A or B off either end of @word. */
static uint32_t take_side(char **word)
{
	size_t length = strlen(*word);
	char letter = 0;

	if (length && strchr("AaBb", **word)) {
		letter = *(*word)++;
	} else if (length && strchr("AaBb", (*word)[length - 1])) {
		letter = (*word)[length - 1];
		(*word)[length - 1] = '\0';
	}
	return !letter ? OCS_NONE : toupper(letter) == 'A' ? OCS_SIDE_A : OCS_SIDE_B;
}

static int plug_word(struct ocs_draft *draft, struct ocs_end end, const char *sw, const char *text,
		     uint32_t side, uint32_t line)
{
	struct ocs_text copy = ocs_text("%s", text);
	char *word = copy.text, *slash = strchr(word, '/');
	struct ocs_port_name port;
	uint32_t own_side;
	int err = 0;

	if (slash) {
		*slash = '\0';
		if (*sw && strcmp(sw, word))
			return ocs_invalid(draft->error, "%.80s is not on switch %.80s", text, sw);
		sw = word;
		word = slash + 1;
	}
	own_side = take_side(&word);
	if (!ocs_whole_number(word, OCS_MAX_PORTS, &port.number) || !port.number)
		return ocs_invalid(draft->error,
				   "'%.80s' is not a port; write one like 13A, from 1 to %d", text,
				   OCS_MAX_PORTS);
	if (!*sw)
		return ocs_invalid(draft->error, "port %.80s has no switch", text);
	if (ocs_check_name(sw, draft->error))
		return -EINVAL;
	if (side != OCS_NONE && own_side != OCS_NONE && side != own_side)
		return ocs_invalid(draft->error, "%.80s is in the column of the other side", text);
	side = MIN(side, own_side);
	if (side == OCS_NONE && !draft->duplex)
		side = ocs_side_of(end);

	ocs_copy_name(port.sw, sw);
	for (port.side = OCS_SIDE_A; port.side <= OCS_SIDE_B && !err; port.side++)
		if (side == OCS_NONE || side == port.side)
			err = plug_fibre(draft, end, &port, line);
	return err;
}

int ocs_draft_plug(struct ocs_draft *draft, struct ocs_end end, const char *sw, const char *ports,
		   uint32_t side, uint32_t line)
{
	int err;

	/* Two ports need their sides, so the gap in 13,0 or 1,014 separates nothing. */
	if (!ports[strspn(ports, OCS_DIGITS PORT_GAPS)] &&
	    strpbrk(ports + strspn(ports, OCS_DIGITS), OCS_DIGITS))
		return plug_word(draft, end, sw, ports, side, line);
	do {
		size_t length = strcspn(ports, PORT_GAPS);

		err = plug_word(draft, end, sw, ocs_text("%.*s", (int)length, ports).text, side,
				line);
		ports += length + strspn(ports + length, PORT_GAPS);
	} while (!err && *ports);
	return err;
}

/* @first is the first cable of the plane of @slot. */
static int check_cable(const struct ocs_draft *draft, const struct ocs_slot *slot,
		       const struct ocs_slot *first)
{
	const struct ocs_switch *switches = draft->plan->snapshot->switches;
	const struct ocs_cable *cable = &slot->cable;

	if (MAX(cable->port[OCS_SIDE_A], cable->port[OCS_SIDE_B]) > OCS_MAX_PORTS)
		return ocs_invalid(draft->error, "a switch has at most %d ports a side",
				   OCS_MAX_PORTS);
	if (!cable->port[ocs_side_of(cable->end)])
		return ocs_invalid(draft->error,
				   "with one fibre, a + end needs an A port and a - end a B port");
	if (cable->switch_id != first->cable.switch_id)
		return ocs_invalid(draft->error,
				   "it is on %s, but its plane is on %s, as %s on line %u",
				   switches[cable->switch_id].name,
				   switches[first->cable.switch_id].name,
				   end_text(draft, first->cable.end).text, first->line);
	if (ocs_cable_is_duplex(cable) != ocs_cable_is_duplex(&first->cable))
		return ocs_invalid(draft->error,
				   "it shares a plane with %s on line %u, but only one is duplex",
				   end_text(draft, first->cable.end).text, first->line);
	return 0;
}

static int blame(const struct ocs_plan *plan, size_t cable, struct ocs_error *error)
{
	error->item = cable;
	ocs_plan_blame(plan, error);
	return -EINVAL;
}

static int gather(struct ocs_draft *draft)
{
	struct ocs_snapshot *snapshot = draft->plan->snapshot;
	const struct ocs_slot *planes[OCS_MAX_ENDS] = {};

	for (size_t i = 0; i < count_slots(draft); i++) {
		const struct ocs_slot **first = &planes[draft->faces.plane[i % draft->faces.count]];
		const struct ocs_slot *slot = &draft->slots[i];
		struct ocs_end end = ocs_end_of(&draft->faces, i);
		uint32_t *n_ports;

		if (!ocs_has_port(&slot->cable)) {
			snapshot->cubes[end.cube].cabled &= ~(1U << OCS_DIR_AXIS(end.dir));
			continue;
		}
		draft->plan->lines[snapshot->n_cables] = slot->line;
		snapshot->cables[snapshot->n_cables++] = slot->cable;
		*first = *first ?: slot;
		if (check_cable(draft, slot, *first))
			return blame(draft->plan, snapshot->n_cables - 1, draft->error);
		n_ports = snapshot->switches[slot->cable.switch_id].n_ports;
		for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++)
			n_ports[side] = MAX(n_ports[side], slot->cable.port[side]);
	}
	return 0;
}

static int check_ports(const struct ocs_plan *plan, struct ocs_error *error)
{
	const struct ocs_snapshot *snapshot = plan->snapshot;
	struct ocs_portmap map;
	int err = ocs_portmap_init(&map, snapshot, error);

	if (err)
		return err;
	/* The map has one cable for a port, so any other on it is a second. */
	for (size_t i = 0; i < 2 * snapshot->n_cables && !err; i++) {
		uint32_t port = ocs_cable_port(&map, &snapshot->cables[i / 2], i % 2);
		size_t one = i / 2, other = port ? map.cable_by_port[port] - 1 : one;
		size_t later = plan->lines[one] > plan->lines[other] ? one : other;
		size_t earlier = one + other - later;

		if (one == other)
			continue;
		ocs_error_set(error, "%s also has the cable of %s, on line %u",
			      ocs_portmap_text(&map, port).text,
			      ocs_end_text(&snapshot->pod, snapshot->cables[earlier].end).text,
			      plan->lines[earlier]);
		err = blame(plan, later, error);
	}
	ocs_portmap_release(&map);
	return err;
}

int ocs_draft_finish(struct ocs_draft *draft)
{
	struct ocs_snapshot *snapshot = draft->plan->snapshot;
	int err;

	snapshot->cubes = calloc(snapshot->pod.n_cubes, sizeof(*snapshot->cubes));
	snapshot->cables = calloc(count_slots(draft), sizeof(*snapshot->cables));
	draft->plan->lines = calloc(count_slots(draft), sizeof(*draft->plan->lines));
	if (!snapshot->cubes || !snapshot->cables || !draft->plan->lines)
		return ocs_no_memory(draft->error);
	while (snapshot->n_cubes < snapshot->pod.n_cubes)
		snapshot->cubes[snapshot->n_cubes++].cabled = (1U << OCS_AXES) - 1;
	if (snapshot->n_labels)
		qsort(snapshot->labels, snapshot->n_labels, sizeof(*snapshot->labels),
		      ocs_compare_ends);
	err = gather(draft);
	for (size_t i = 0; i < snapshot->n_cubes; i++)
		snapshot->pod.cabled |= snapshot->cubes[i].cabled;
	return err ?: check_ports(draft->plan, draft->error);
}

/* Every host and label was checked while it was read, so an item is a cable. */
void ocs_plan_blame(const struct ocs_plan *plan, struct ocs_error *error)
{
	const struct ocs_snapshot *snapshot = plan->snapshot;

	if (error->item >= snapshot->n_cables)
		return;
	ocs_error_prefix(error, "%s",
			 ocs_end_text(&snapshot->pod, snapshot->cables[error->item].end).text);
	ocs_locate(error, plan->source, plan->lines[error->item]);
}

void ocs_plan_release(struct ocs_plan *plan)
{
	ocs_snapshot_free(plan->snapshot);
	free(plan->lines);
	*plan = (struct ocs_plan){};
}
