// SPDX-License-Identifier: LGPL-2.1-or-later
/* Finding the faults of a pod or a slice in what the kernel knows, and putting each in words. */
#include <stdarg.h>

#include "model/capacity.h"
#include "picture.h"

OCS_PRINTF(4)
static void add_note(struct ocs_picture *picture, enum ocs_sign sign, uint32_t count,
		     const char *format, ...)
{
	struct ocs_note *note = OCS_PUSH(picture->notes, picture->n_notes);
	va_list args;

	picture->counts[sign] += count;
	va_start(args, format);
	if (note && vasprintf(&note->text, format, args) >= 0) {
		note->sign = sign;
	} else {
		picture->n_notes -= !!note;
		picture->no_memory = true;
	}
	va_end(args);
}

struct ocs_text ocs_part_name(const struct ocs_snapshot *snapshot, struct ocs_member chips)
{
	struct ocs_text name = ocs_device_text(snapshot, chips);

	if (ocs_hosts_a_cube(&snapshot->pod) == 1 && strchr(name.text, '/'))
		return ocs_next_chips_text(snapshot, &chips);
	return name;
}

unsigned int ocs_signs_of(const struct ocs_picture *picture, struct ocs_member chips)
{
	const struct ocs_cube *cube = &picture->snapshot->cubes[chips.cube];

	return !!(chips.chips & cube->failed) << OCS_SIGN_FAILED |
	       !!(chips.chips & picture->lost[chips.cube]) << OCS_SIGN_LOST |
	       !!(chips.chips & cube->drained) << OCS_SIGN_DRAINED;
}

static bool is_ours(const struct ocs_circuit *circuit, const struct ocs_slice *slice)
{
	return circuit->slice && (!slice || !strcmp(circuit->slice, slice->name));
}

/* False unless it is a lost circuit of the picture. */
static bool find_lost_ends(const struct ocs_picture *picture, const struct ocs_circuit *circuit,
			   const struct ocs_cable **ends)
{
	if (!ocs_circuit_is_lost(picture->snapshot, circuit) || !is_ours(circuit, picture->slice))
		return false;
	for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++)
		ends[side] = ocs_circuit_cable(&picture->map, circuit, side);
	return ends[OCS_SIDE_A] && ends[OCS_SIDE_B];
}

/* Returns false if the link was lost already, by the other circuit of a duplex pair. */
static bool lose(struct ocs_picture *picture, const struct ocs_cable **ends, uint32_t loss)
{
	bool first = !picture->losses[*ends - picture->snapshot->cables];

	for (int side = OCS_SIDE_A; side <= OCS_SIDE_B && first; side++)
		picture->losses[ends[side] - picture->snapshot->cables] = loss;
	return first;
}

static bool blames_switch(const struct ocs_circuit *circuit)
{
	return circuit->cause == OCS_CAUSE_SWITCH_FAILED || circuit->cause == OCS_CAUSE_UNREACHABLE;
}

/* One note for a switch, or the links that it takes with it would bury all else. */
static void note_switches(struct ocs_picture *picture)
{
	const struct ocs_snapshot *snapshot = picture->snapshot;
	const struct ocs_slice *slice = picture->slice;
	uint32_t lost[OCS_MAX_SWITCHES] = {};
	bool used[OCS_MAX_SWITCHES] = {};

	for (size_t i = 0; !slice && i < snapshot->n_cables; i++)
		used[snapshot->cables[i].switch_id] = true;
	for (size_t i = 0; i < snapshot->n_wiring; i++) {
		const struct ocs_circuit *circuit = &snapshot->wiring[i];
		const struct ocs_cable *ends[2];

		used[circuit->switch_id] |= slice && is_ours(circuit, slice);
		if (blames_switch(circuit) && find_lost_ends(picture, circuit, ends))
			lost[circuit->switch_id] += lose(picture, ends, OCS_SWITCH_DOWN);
	}
	for (size_t i = 0; i < snapshot->n_switches; i++) {
		const struct ocs_switch *sw = &snapshot->switches[i];
		struct ocs_text cost = ocs_text("; %u link%s lost", lost[sw->id],
						ocs_plural(lost[sw->id]));
		bool dark = sw->state == OCS_SWITCH_STATE_FAILED;

		if (used[sw->id] && sw->state != OCS_SWITCH_STATE_UP)
			add_note(picture, OCS_SIGN_SWITCH, 1, "%s: %s%s", sw->name,
				 ocs_cause_text(dark ? OCS_CAUSE_SWITCH_FAILED
						     : OCS_CAUSE_UNREACHABLE),
				 lost[sw->id] ? cost.text : "");
	}
}

static struct ocs_text end_name(const struct ocs_snapshot *snapshot, struct ocs_end end)
{
	if (ocs_chips_a_cube(&snapshot->pod) > 1)
		return ocs_end_text(&snapshot->pod, end);
	return ocs_text("%s %s", ocs_part_name(snapshot, (struct ocs_member){ end.cube, 1 }).text,
			ocs_interface_text(snapshot, end).text);
}

static void note_links(struct ocs_picture *picture)
{
	const struct ocs_snapshot *snapshot = picture->snapshot;
	uint32_t number = 0;

	for (size_t i = 0; i < snapshot->n_wiring; i++) {
		const struct ocs_circuit *circuit = &snapshot->wiring[i];
		/* The port to blame comes first, if there is one. */
		int near = circuit->culprit == OCS_SIDE_B;
		const struct ocs_cable *ends[2];

		if (blames_switch(circuit) || !find_lost_ends(picture, circuit, ends))
			continue;
		add_note(picture, OCS_SIGN_LOST, lose(picture, ends, ++number),
			 "%s to %u%c: %s (%s to %s)",
			 ocs_port_text(circuit->switch_name, near, circuit->port[near]).text,
			 circuit->port[!near], "AB"[!near], ocs_cause_text(circuit->cause),
			 end_name(snapshot, ends[near]->end).text,
			 end_name(snapshot, ends[!near]->end).text);
		for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++)
			picture->lost[ends[side]->end.cube] |= BIT64(ends[side]->end.chip);
	}
}

/* @scope has the chips of each cube that count, or is NULL for all. */
static void note_marks(struct ocs_picture *picture, const uint64_t *scope, enum ocs_health health)
{
	const struct ocs_snapshot *snapshot = picture->snapshot;

	for (size_t i = 0; i < snapshot->n_marks; i++) {
		const struct ocs_mark *mark = &snapshot->marks[i];
		struct ocs_member chips = mark->what, rest;

		if (mark->health != health || chips.cube >= snapshot->n_cubes)
			continue;
		chips.chips &= scope ? scope[chips.cube] : UINT64_MAX;
		if (!chips.chips)
			continue;
		rest = chips;
		ocs_next_chips_text(snapshot, &rest);
		add_note(picture, health == OCS_HEALTH_FAILED ? OCS_SIGN_FAILED : OCS_SIGN_DRAINED,
			 ocs_popcount(chips.chips), "%s%s: %s%s%s",
			 ocs_part_name(snapshot, chips).text,
			 rest.chips ? ocs_text(" and %u more", ocs_popcount(rest.chips)).text : "",
			 ocs_health_name(health), *mark->reason ? ", " : "", mark->reason);
	}
}

static const char *why_failed(const struct ocs_slice *slice)
{
	if (slice->conflict)
		return ", in conflict with foreign circuits";
	return slice->unbuilt ? ", its creation could not be undone" : "";
}

static void note_slices(struct ocs_picture *picture, enum ocs_slice_state state)
{
	const struct ocs_snapshot *snapshot = picture->snapshot;

	for (size_t i = 0; i < snapshot->n_slices; i++) {
		const struct ocs_slice *slice = &snapshot->slices[i];

		if (slice->state == state && !strcmp(slice->pod, snapshot->pod.name))
			add_note(picture, OCS_SIGN_SLICE, 1, "%s: %s%s", slice->name,
				 ocs_slice_state_name(state), why_failed(slice));
	}
}

static void note_holds(struct ocs_picture *picture)
{
	for (uint32_t i = 0; i < picture->snapshot->n_cubes; i++) {
		uint32_t hold = picture->snapshot->cubes[i].hold;
		const char *why = "a leftover circuit";

		if (hold & OCS_HOLD_CIRCUIT)
			why = "a foreign or an operator's circuit";
		else if (hold & OCS_HOLD_PORT)
			why = "a blocked or failed port";
		if (ocs_cube_is_held(&picture->snapshot->cubes[i]))
			add_note(picture, OCS_SIGN_HELD, 1, "c%u: held by %s", i, why);
	}
}

static void note_slice(struct ocs_picture *picture)
{
	uint64_t *scope = calloc(picture->snapshot->n_cubes, sizeof(*scope));
	const struct ocs_slice *slice = picture->slice;

	if (!scope) {
		picture->no_memory = true;
		return;
	}
	for (uint32_t i = 0; i < slice->n_members; i++)
		scope[slice->members[i].cube] |= slice->members[i].chips;
	note_marks(picture, scope, OCS_HEALTH_FAILED);
	note_links(picture);
	/* Failed chips speak for themselves. */
	if (slice->state == OCS_SLICE_STATE_FAILED &&
	    (*why_failed(slice) || !picture->counts[OCS_SIGN_FAILED]))
		add_note(picture, OCS_SIGN_SLICE, 1, "%s: failed%s", slice->name,
			 *why_failed(slice) ? why_failed(slice) : ", a change could not be undone");
	note_marks(picture, scope, OCS_HEALTH_DRAINED);
	free(scope);
}

void ocs_take_notes(struct ocs_picture *picture)
{
	note_switches(picture);
	if (picture->slice) {
		note_slice(picture);
		return;
	}
	note_marks(picture, NULL, OCS_HEALTH_FAILED);
	note_links(picture);
	note_slices(picture, OCS_SLICE_STATE_FAILED);
	note_slices(picture, OCS_SLICE_STATE_DEGRADED);
	note_marks(picture, NULL, OCS_HEALTH_DRAINED);
	note_holds(picture);
}
