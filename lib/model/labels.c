// SPDX-License-Identifier: LGPL-2.1-or-later
/* What hosts call their link ends. */
#include <ctype.h>

#include "util.h"

int ocs_compare_ends(const void *left, const void *right)
{
	const struct ocs_end *one = left, *other = right;

	return one->cube - other->cube ?: one->dir - other->dir ?: one->chip - other->chip;
}

const struct ocs_label *ocs_label_of(const struct ocs_snapshot *snapshot, struct ocs_end end)
{
	if (!snapshot->n_labels)
		return NULL;
	return bsearch(&end, snapshot->labels, snapshot->n_labels, sizeof(*snapshot->labels),
		       ocs_compare_ends);
}

struct ocs_text ocs_mac_text(const struct ocs_label *label)
{
	const uint8_t *mac = label->mac;

	if (!ocs_has_mac(label))
		return (struct ocs_text){};
	return ocs_text("%02x:%02x:%02x:%02x:%02x:%02x", mac[0], mac[1], mac[2], mac[3], mac[4],
			mac[5]);
}

bool ocs_parse_mac(const char *text, uint8_t *mac)
{
	size_t length = strlen(text), group = strspn(text, "0123456789abcdefABCDEF"), digits = 0;
	uint64_t value = 0;

	if (!(group == 2 && length == 17 && strchr(":-", text[group])) &&
	    !(group == 4 && length == 14 && strchr(".-", text[group])))
		return false;
	for (size_t i = 0; i < length; i++) {
		int c = tolower((unsigned char)text[i]);

		if (i % (group + 1) == group ? c != text[group] : !isxdigit(c))
			return false;
		if (isxdigit(c))
			value = value << 4 | (isdigit(c) ? c - '0' : c - 'a' + 10);
	}
	for (; digits < OCS_MAC_SIZE; value >>= 8)
		mac[OCS_MAC_SIZE - ++digits] = value;
	return true;
}

struct ocs_text ocs_interface_text(const struct ocs_snapshot *snapshot, struct ocs_end end)
{
	const struct ocs_label *label = ocs_label_of(snapshot, end);
	const struct ocs_pod *pod = &snapshot->pod;
	uint64_t chips;

	if (label && *label->interface)
		return OCS_JOIN(label->interface);
	if (ocs_volume(pod->host_size) == 1)
		return OCS_JOIN(ocs_dir_name(end.dir));
	chips = ocs_host_chips(pod, ocs_host_of(pod, end.chip));
	return OCS_JOIN("chip", ocs_digits(ocs_popcount(chips & (BIT64(end.chip) - 1))).text, "-",
			ocs_dir_name(end.dir));
}

struct ocs_text ocs_host_end_text(const struct ocs_snapshot *snapshot, struct ocs_end end)
{
	return ocs_text("%s:%s",
			ocs_host_text(snapshot, end.cube, ocs_host_of(&snapshot->pod, end.chip))
				.text,
			ocs_interface_text(snapshot, end).text);
}

struct ocs_text ocs_device_text(const struct ocs_snapshot *snapshot, struct ocs_member chips)
{
	uint32_t host = ocs_host_of(&snapshot->pod, ocs_lowest(chips.chips));

	if (chips.chips == ocs_host_chips(&snapshot->pod, host))
		return ocs_host_text(snapshot, chips.cube, host);
	return ocs_next_chips_text(snapshot, &chips);
}
