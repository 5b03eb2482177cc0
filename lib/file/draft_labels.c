// SPDX-License-Identifier: LGPL-2.1-or-later
/* Gathering interface names and MAC addresses from any kind of file. */
#include "internal.h"

struct entry {
	const struct ocs_label *label;
	uint32_t host;
	uint32_t line;
};

static int read_label(struct ocs_label *label, const char *interface, const char *mac,
		      struct ocs_error *error)
{
	if (*mac && !ocs_parse_mac(mac, label->mac))
		return ocs_invalid(error, "'%.80s' is not a MAC address like 02:00:5e:10:00:01",
				   mac);
	if (*mac && (!ocs_has_mac(label) || *label->mac & 1))
		return ocs_invalid(error, "%s is no address of an interface", mac);
	if (*interface && ocs_check_name(interface, error))
		return -EINVAL;
	if (*interface && interface[strlen(interface) - 1] == '-')
		return ocs_invalid(error, "an interface cannot be called %s, like a direction",
				   interface);
	ocs_copy_name(label->interface, interface);
	return 0;
}

int ocs_draft_label(struct ocs_draft *draft, struct ocs_end end, const char *interface,
		    const char *mac, uint32_t line)
{
	struct ocs_slot *slot = &draft->slots[ocs_slot_of(&draft->faces, end)];
	struct ocs_snapshot *snapshot = draft->plan->snapshot;
	uint32_t *index = ocs_roster_label(&draft->roster, end);
	struct ocs_label new = { .end = end }, *old;

	if (read_label(&new, strcmp(interface, "-") ? interface : "", strcmp(mac, "-") ? mac : "",
		       draft->error))
		return -EINVAL;
	if (!*new.interface && !ocs_has_mac(&new))
		return 0;
	if (!*index) {
		if (!OCS_PUSH(snapshot->labels, snapshot->n_labels))
			return ocs_no_memory(draft->error);
		*index = snapshot->n_labels;
	}
	old = &snapshot->labels[*index - 1];
	if (!*new.interface)
		memcpy(new.interface, old->interface, sizeof(new.interface));
	if (!ocs_has_mac(&new))
		memcpy(new.mac, old->mac, sizeof(new.mac));
	if (slot->label_line && ((*old->interface && strcmp(old->interface, new.interface)) ||
				 (ocs_has_mac(old) && memcmp(old->mac, new.mac, sizeof(new.mac)))))
		return ocs_invalid(draft->error, "%s has another name or address on line %u",
				   ocs_end_text(&snapshot->pod, end).text, slot->label_line);
	*old = new;
	slot->label_line = line;
	return 0;
}

/* A server's ports are all alike, so one that is known only by its name takes any link end. */
int ocs_draft_find_end(struct ocs_draft *draft, const char *const *cells, uint32_t line,
		       struct ocs_end *end)
{
	const char *interface = cells[OCS_CELL_INTERFACE];
	int err = ocs_find_end_in_row(&draft->roster, cells, end, draft->error);
	struct ocs_member device;
	struct ocs_error ignored;

	if (!err || !draft->duplex || !*interface || draft->faces.count != OCS_DIRS ||
	    ocs_find_device_in_row(&draft->roster, cells, &device, &ignored))
		return err;
	for (*end = (struct ocs_end){ .cube = device.cube }; end->dir < OCS_DIRS; end->dir++)
		if (!draft->slots[ocs_slot_of(&draft->faces, *end)].line &&
		    !*ocs_roster_label(&draft->roster, *end))
			return ocs_draft_label(draft, *end, interface, "", line);
	return ocs_invalid(draft->error, "'%.80s' is one interface more than the %d of a chip",
			   interface, OCS_DIRS);
}

static int compare_interfaces(const void *left, const void *right)
{
	const struct entry *one = left, *other = right;

	return (int)(one->host - other->host)
		       ?: strcmp(one->label->interface, other->label->interface);
}

static int compare_macs(const void *left, const void *right)
{
	const struct entry *one = left, *other = right;

	return memcmp(one->label->mac, other->label->mac, OCS_MAC_SIZE);
}

static int find_twins(const struct ocs_draft *draft, struct entry *entries, bool by_mac,
		      const char *file)
{
	int (*compare)(const void *, const void *) = by_mac ? compare_macs : compare_interfaces;
	const struct ocs_snapshot *snapshot = draft->plan->snapshot;

	qsort(entries, snapshot->n_labels, sizeof(*entries), compare);
	for (size_t i = 1; i < snapshot->n_labels; i++) {
		const struct entry *one = &entries[i - 1], *other = &entries[i];
		struct ocs_text what;

		if (compare(one, other))
			continue;
		what = by_mac ? ocs_mac_text(one->label) : ocs_text("%s", one->label->interface);
		if (*what.text)
			return ocs_invalid_at(file, MAX(one->line, other->line), draft->error,
					      "%s and %s are both %s",
					      ocs_end_text(&snapshot->pod, one->label->end).text,
					      ocs_end_text(&snapshot->pod, other->label->end).text,
					      what.text);
	}
	return 0;
}

int ocs_draft_check_labels(struct ocs_draft *draft, const char *file)
{
	const struct ocs_snapshot *snapshot = draft->plan->snapshot;
	struct entry *entries = calloc(snapshot->n_labels + 1, sizeof(*entries));
	int err;

	if (!entries)
		return ocs_no_memory(draft->error);
	for (size_t i = 0; i < snapshot->n_labels; i++) {
		struct ocs_end end = snapshot->labels[i].end;
		struct ocs_slot *slot = &draft->slots[ocs_slot_of(&draft->faces, end)];
		uint32_t host = end.cube * OCS_MAX_CUBE_CHIPS +
				ocs_host_of(&snapshot->pod, end.chip);

		entries[i] = (struct entry){ &snapshot->labels[i], host, slot->label_line };
		slot->label_line = 0;
	}
	err = find_twins(draft, entries, false, file) ?: find_twins(draft, entries, true, file);
	free(entries);
	return err;
}
