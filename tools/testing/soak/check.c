// SPDX-License-Identifier: GPL-2.0-only
/* Comparing what the kernel lists with the model. */
#include "soak.h"

static struct ocs_error difference;

#define differs(...) (ocs_error_set(&difference, __VA_ARGS__), difference.message)

struct ocs_snapshot *look(unsigned int parts, const char *slice)
{
	const struct ocs_query query = { .parts = parts, .slice = slice };
	struct ocs_snapshot *snapshot;

	must(ocs_snapshot_take(soak.client, &query, &snapshot, &soak.error));
	return snapshot;
}

void agree(const char *text)
{
	require(!text, "%s", text);
}

static uint32_t owner_named(const char *name)
{
	for (uint32_t i = 1; name && i <= MAX_SLICES; i++)
		if (!strcmp(name, model.slices[i].name))
			return i;
	return NOBODY;
}

static const char *compare_record(const struct ocs_slice *seen)
{
	const struct slice *slice = &model.slices[owner_named(seen->name)];
	const struct layout *layout = &slice->layout;

	if (seen->id != slice->id)
		return differs("%s has id %u, not %u", seen->name, seen->id, slice->id);
	if (seen->ttl != slice->ttl || seen->heal != slice->heal || strcmp(seen->owner, OWNER))
		return differs("%s has another lease, owner or healing", seen->name);
	if (seen->topology != layout->topology || seen->n_members != layout->n_members ||
	    memcmp(seen->shape, layout->shape, sizeof(seen->shape)))
		return differs("%s has another shape", seen->name);
	for (uint32_t i = 0; i < seen->n_members; i++)
		if (seen->members[i].cube != layout->members[i].cube ||
		    seen->members[i].chips != layout->members[i].chips)
			return differs("member %u of %s is other chips", i, seen->name);
	return NULL;
}

static const char *compare_state(const char *name, enum ocs_slice_state state)
{
	if (model_allows_state(&model.slices[owner_named(name)], state))
		return NULL;
	return differs("%s should not be %s", name, ocs_slice_state_name(state));
}

const char *compare_slice(const struct ocs_slice *seen)
{
	return compare_record(seen) ?: compare_state(seen->name, seen->state);
}

const char *compare_cubes(const struct ocs_snapshot *seen)
{
	if (seen->n_cubes != model.pod.n_cubes)
		return differs("the pod has %zu cubes", seen->n_cubes);
	for (uint32_t i = 0; i < seen->n_cubes; i++) {
		const struct ocs_cube *cube = &seen->cubes[i];

		if (cube->used != model.cubes[i].used)
			return differs("other chips of c%u are in use", i);
		if (cube->failed != model.cubes[i].failed ||
		    cube->drained != model.cubes[i].drained)
			return differs("c%u has other marks", i);
	}
	return NULL;
}

static const char *compare_setup(const struct ocs_port *seen)
{
	const struct port *port = port_named(seen->switch_name, seen->side, seen->number);
	bool blocked = seen->override == OCS_OVERRIDE_FORCE_BLOCKED;

	if (!!seen->pod != port->cabled ||
	    (port->cabled && memcmp(&seen->end, &port->end, sizeof(port->end))))
		return differs("%s has another cable", text_of(port).text);
	if (blocked != port->blocked)
		return differs("%s should%s be blocked", text_of(port).text,
			       port->blocked ? "" : " not");
	return NULL;
}

const char *compare_port(const struct ocs_port *seen)
{
	const struct port *port = port_named(seen->switch_name, seen->side, seen->number);

	if (seen->peer != port->peer)
		return differs("%s is listed at %u, and is at %u", text_of(port).text, seen->peer,
			       port->peer);
	if (seen->reserved && port->peer == port->want && !model.units[port->sw].erratic)
		return differs("%s is still reserved", text_of(port).text);
	return compare_setup(seen);
}

static uint32_t owner_of(const struct ocs_circuit *circuit)
{
	if (circuit->origin == OCS_ORIGIN_SLICE)
		return owner_named(circuit->slice);
	if (circuit->origin == OCS_ORIGIN_LEFTOVER)
		return NOBODY;
	return circuit->origin == OCS_ORIGIN_OPERATOR ? OPERATOR : FOREIGN;
}

static const char *compare_wiring(const struct ocs_snapshot *seen)
{
	size_t ends = 0;

	for (const struct ocs_circuit *c = seen->wiring; c < seen->wiring + seen->n_wiring; c++) {
		const struct port *a = port_named(c->switch_name, OCS_SIDE_A, c->port[OCS_SIDE_A]);

		if (a->want != c->port[OCS_SIDE_B] || a->owner != owner_of(c))
			return differs("%s is wanted at %u, not %u, or by another owner",
				       text_of(a).text, c->port[OCS_SIDE_B], a->want);
	}
	ocs_for_each_model_port(port)
		ends += port->want && port->owner != FOREIGN;
	if (ends != 2 * seen->n_wiring)
		return differs("%zu circuits are wanted, not %zu", seen->n_wiring, ends / 2);
	return NULL;
}

static const char *compare_saved(const struct ocs_snapshot *seen)
{
	const char *text = compare_cubes(seen) ?: compare_wiring(seen);
	size_t count = 0;

	for (size_t i = 0; i < seen->n_slices; i++)
		text = text ?: compare_record(&seen->slices[i]);
	for (size_t i = 0; i < seen->n_ports; i++)
		text = text ?: compare_setup(&seen->ports[i]);
	for (uint32_t i = 1; i <= MAX_SLICES; i++)
		count += !!model.slices[i].id;
	if (!text && count != seen->n_slices)
		return differs("there are %zu slices, not %zu", seen->n_slices, count);
	return text;
}

#define SAVED (OCS_PART_CUBES | OCS_PART_MEMBERS | OCS_PART_WIRING | OCS_PART_PORTS)

/* All that ocsd saves, whatever the mirrors are doing. */
const char *compare_intent(void)
{
	struct ocs_snapshot *seen = look(SAVED, NULL);
	const char *text = compare_saved(seen);

	ocs_snapshot_free(seen);
	return text;
}

/* After an operation that may have moved a mirror. */
void check_change(void)
{
	const struct ocs_transaction *told = &soak.told;

	mirrors_check();
	if (told->id && told->outcome == OCS_OUTCOME_DONE && owner_named(told->slice) &&
	    told->slice_state != OCS_NONE && !model.trouble)
		agree(compare_state(told->slice, told->slice_state));
}

static void check_circuit(const struct ocs_circuit *circuit)
{
	const struct port *a = port_named(circuit->switch_name, OCS_SIDE_A,
					  circuit->port[OCS_SIDE_A]);

	require(owner_of(circuit) == (a->want == circuit->port[OCS_SIDE_B] ? a->owner : NOBODY),
		"the circuit of %s is listed as %s", text_of(a).text,
		ocs_origin_name(circuit->origin));
}

void check_all(void)
{
	struct ocs_snapshot *seen = look(SAVED | OCS_PART_SWITCHES | OCS_PART_CIRCUITS, NULL);

	mirrors_check();
	agree(compare_saved(seen));
	require(seen->n_switches == model.n_switches, "there are %zu switches", seen->n_switches);
	for (const struct ocs_switch *sw = seen->switches; sw < seen->switches + seen->n_switches;
	     sw++)
		require(sw->state == model.units[port_named(sw->name, 0, 1)->sw].state,
			"%s should not be %s", sw->name, ocs_switch_state_name(sw->state));
	for (size_t i = 0; i < seen->n_slices; i++)
		agree(compare_slice(&seen->slices[i]));
	for (size_t i = 0; i < seen->n_ports; i++)
		agree(compare_port(&seen->ports[i]));
	for (size_t i = 0; i < seen->n_circuits; i++)
		check_circuit(&seen->circuits[i]);
	ocs_snapshot_free(seen);
}
