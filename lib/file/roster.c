// SPDX-License-Identifier: LGPL-2.1-or-later
/* From the names of a device and its interface to a link end. */
#include "internal.h"

#define GAPS " _-/:"

static int compare_ignoring_case(const void *name, const void *host)
{
	return strcasecmp(name, ((const struct ocs_host *)host)->name);
}

static int compare_exactly(const void *name, const void *host)
{
	int err;

	err = compare_ignoring_case(name, host);
	if (err)
		return err;
	return strcmp(name, ((const struct ocs_host *)host)->name);
}

static int compare_hosts(const void *one, const void *other)
{
	return compare_exactly(((const struct ocs_host *)one)->name, other);
}

static int compare_macs(const void *one, const void *other)
{
	return memcmp(((const struct ocs_label *)one)->mac, ((const struct ocs_label *)other)->mac,
		      OCS_MAC_SIZE);
}

int ocs_roster_init(struct ocs_roster *roster, const struct ocs_snapshot *snapshot,
		    struct ocs_error *error)
{
	const struct ocs_end past = { .cube = snapshot->pod.n_cubes };

	*roster = (struct ocs_roster){ .bare.pod = snapshot->pod,
				       .n_hosts = snapshot->n_hosts,
				       .snapshot = snapshot };
	roster->label_at = calloc(ocs_end_number(&snapshot->pod, past), sizeof(*roster->label_at));
	roster->by_mac = calloc(snapshot->n_labels + 1, sizeof(*roster->by_mac));
	roster->hosts = calloc(roster->n_hosts + 1, sizeof(*roster->hosts));
	if (!roster->hosts || !roster->label_at || !roster->by_mac)
		return ocs_no_memory(error);
	for (size_t i = 0; i < roster->n_hosts; i++)
		roster->hosts[i] = snapshot->hosts[i];
	qsort(roster->hosts, roster->n_hosts, sizeof(*roster->hosts), compare_hosts);
	/* A pod may grow between the parts of a snapshot. */
	for (size_t i = 0; i < snapshot->n_labels && snapshot->labels[i].end.cube < past.cube;
	     i++) {
		*ocs_roster_label(roster, snapshot->labels[i].end) = i + 1;
		if (ocs_has_mac(&snapshot->labels[i]))
			roster->by_mac[roster->n_by_mac++] = snapshot->labels[i];
	}
	qsort(roster->by_mac, roster->n_by_mac, sizeof(*roster->by_mac), compare_macs);
	return 0;
}

void ocs_roster_release(struct ocs_roster *roster)
{
	free(roster->hosts);
	free(roster->label_at);
	free(roster->by_mac);
}

const struct ocs_label *ocs_find_mac(const struct ocs_roster *roster, const char *text)
{
	struct ocs_label key;

	if (!ocs_parse_mac(text, key.mac))
		return NULL;
	return bsearch(&key, roster->by_mac, roster->n_by_mac, sizeof(key), compare_macs);
}

/* Case counts only where it tells two hosts apart. */
const struct ocs_host *ocs_find_host(const struct ocs_roster *roster, const char *name)
{
	const struct ocs_host *first = roster->hosts, *end = first + roster->n_hosts;
	const struct ocs_host *host = bsearch(name, first, roster->n_hosts, sizeof(*first),
					      compare_ignoring_case);

	if (host && ((host > first && !compare_ignoring_case(name, host - 1)) ||
		     (host + 1 < end && !compare_ignoring_case(name, host + 1))))
		return bsearch(name, first, roster->n_hosts, sizeof(*first), compare_exactly);
	return host;
}

int ocs_find_device(const struct ocs_roster *roster, const char *name, struct ocs_member *device,
		    struct ocs_error *error)
{
	const struct ocs_host *host = ocs_find_host(roster, name);
	size_t label = strcspn(name, "./");

	/* LLDP gives a host's name with its domain. */
	if (!host && name[label] == '.' && isalpha((unsigned char)name[label + 1]))
		host = ocs_find_host(roster, ocs_text("%.*s", (int)label, name).text);
	if (!host)
		return ocs_parse_chips(&roster->bare, name, device, error);
	*device = (struct ocs_member){ host->cube, ocs_host_chips(&roster->bare.pod, host->index) };
	return 0;
}

/* Keep of @device the chip "3.0.1" or "c12/3.0.1" of its cube, or its own "chip2". */
static int narrow(const struct ocs_roster *roster, struct ocs_member *device, const char *chip,
		  struct ocs_error *error)
{
	struct ocs_member named = *device;
	uint32_t nth;
	int err = 0;

	if (!strncasecmp(chip, "chip", 4) && ocs_whole_number(chip + 4, OCS_MAX_CUBE_CHIPS, &nth)) {
		while (nth-- && named.chips)
			named.chips &= named.chips - 1;
		named.chips = named.chips ? BIT64(ocs_lowest(named.chips)) : 0;
	} else {
		err = ocs_parse_chips(&roster->bare,
				      strchr(chip, '/')
					      ? chip
					      : ocs_text("c%u/%s", device->cube, chip).text,
				      &named, error);
	}
	if (err)
		return err;
	if (named.cube != device->cube || !(named.chips & device->chips))
		return ocs_invalid(error, "%s has no chip '%.80s'",
				   ocs_next_chips_text(&roster->bare, device).text, chip);
	device->chips &= named.chips;
	return 0;
}

/*
 * An interface is [WORD-][CHIP-]DIRECTION and nothing else: free text in a port
 * description as often names the far end as its own.
 */
static bool split_interface(const char *text, struct ocs_text *chip, uint32_t *dir)
{
	size_t length = strlen(text), word = 0;
	const char *axis, *sign;

	if (length < 2 || length >= sizeof(chip->text))
		return false;
	axis = strchr("xyz", tolower((unsigned char)text[length - 2]));
	sign = strchr("+-pm", tolower((unsigned char)text[length - 1]));
	length -= 2;
	if (!axis || !sign || (length && !strchr(GAPS, text[length - 1])))
		return false;
	*dir = strchr("+p", *sign) ? OCS_DIR_PLUS(*axis - 'x') : OCS_DIR_MINUS(*axis - 'x');

	while (word < length && isalpha((unsigned char)text[word]))
		word++;
	word = word && word < length && strchr("-_", text[word]) ? word + 1 : 0;
	while (length > word && strchr(GAPS, text[length - 1]))
		length--;
	*chip = ocs_text("%.*s", (int)(length - word), text + word);
	return true;
}

/*
 * Counts the link ends of @device that have @text for a name or an address, and gives the last.
 * The names of the others go to @others.
 */
static int count_labelled(const struct ocs_roster *roster, struct ocs_member device,
			  const char *text, int (*compare)(const char *, const char *),
			  struct ocs_end *found, struct ocs_error *others)
{
	uint8_t mac[OCS_MAC_SIZE];
	bool is_mac = ocs_parse_mac(text, mac);
	int count = 0;

	for (; device.chips && roster->snapshot->n_labels; device.chips &= device.chips - 1) {
		for (struct ocs_end end = ocs_first_end(device, 0); end.dir < OCS_DIRS; end.dir++) {
			uint32_t index = *ocs_roster_label(roster, end);
			const struct ocs_label *label;

			if (!index)
				continue;
			label = &roster->snapshot->labels[index - 1];
			if ((*text && !compare(label->interface, text)) ||
			    (is_mac && ocs_has_mac(label) &&
			     !memcmp(label->mac, mac, sizeof(mac)))) {
				*found = end;
				count++;
			} else if (others && *label->interface) {
				ocs_error_add(others, "%s %s", *others->message ? "," : "",
					      label->interface);
			}
		}
	}
	return count;
}

static int no_such_interface(const struct ocs_roster *roster, struct ocs_member device,
			     const char *interface, struct ocs_error *error)
{
	struct ocs_error others = {};
	struct ocs_end end;

	count_labelled(roster, device, interface, strcmp, &end, &others);
	if (*others.message)
		return ocs_invalid(error, "'%.80s' is none of its host's interfaces:%.200s",
				   interface, others.message);
	return ocs_invalid(error, "'%.80s' names no direction; write one like x+, xp or chip2-xp",
			   interface);
}

int ocs_find_end_on(const struct ocs_roster *roster, struct ocs_member device,
		    const char *interface, struct ocs_end *end, struct ocs_error *error)
{
	int count = count_labelled(roster, device, interface, strcmp, end, NULL);
	uint64_t on_face = 0;
	struct ocs_text chip;
	uint32_t dir;

	count = count ?: count_labelled(roster, device, interface, strcasecmp, end, NULL);
	if (count)
		return count == 1 ? 0
				  : ocs_invalid(error, "several interfaces there are called %.80s",
						interface);
	if (!split_interface(interface, &chip, &dir))
		return no_such_interface(roster, device, interface, error);
	if (*chip.text && narrow(roster, &device, chip.text, error))
		return -EINVAL;
	for (uint64_t chips = device.chips; chips; chips &= chips - 1)
		if (ocs_is_link_end(roster->bare.pod.cube_size, ocs_lowest(chips), dir))
			on_face |= BIT64(ocs_lowest(chips));
	if (roster->copper && ocs_popcount(device.chips) == 1)
		on_face = device.chips;
	if (ocs_popcount(on_face) != 1)
		return ocs_invalid(error,
				   on_face ? "%s has several %s link ends; say which chip"
					   : "%s is not on the %s face of its cube",
				   ocs_next_chips_text(&roster->bare, &device).text,
				   ocs_dir_name(dir));
	*end = (struct ocs_end){ device.cube, ocs_lowest(on_face), dir };
	return 0;
}

int ocs_find_end(const struct ocs_roster *roster, const char *device, const char *interface,
		 struct ocs_end *end, struct ocs_error *error)
{
	const char *const cells[OCS_END_CELLS] = { "", device, "", interface };

	return ocs_find_end_in_row(roster, cells, end, error);
}

int ocs_find_device_in_row(const struct ocs_roster *roster, const char *const *cells,
			   struct ocs_member *device, struct ocs_error *error)
{
	const char *cube = cells[OCS_CELL_CUBE], *host = cells[OCS_CELL_HOST];
	const char *chip = cells[OCS_CELL_CHIP];
	struct ocs_member whole;
	struct ocs_text numbered;
	uint32_t number;
	int err;

	if (!*cube && !*host && !strchr(chip, '/'))
		return ocs_invalid(error, "the cube or host is missing");
	if (ocs_whole_number(cube, UINT32_MAX, &number)) {
		numbered = ocs_text("c%u", number);
		cube = numbered.text;
	}
	err = ocs_find_device(roster, *host ? host : *cube ? cube : chip, device, error);
	if (!err && *host && *cube) {
		err = ocs_find_device(roster, cube, &whole, error);
		if (!err && whole.cube != device->cube)
			err = ocs_invalid(error, "%.80s is not in %.80s", host, cube);
	}
	if (!err && *chip && (*host || *cube))
		err = narrow(roster, device, chip, error);
	return err;
}

int ocs_find_end_in_row(const struct ocs_roster *roster, const char *const *cells,
			struct ocs_end *end, struct ocs_error *error)
{
	struct ocs_member device;
	int err = ocs_find_device_in_row(roster, cells, &device, error);

	return err ?: ocs_find_end_on(roster, device, cells[OCS_CELL_INTERFACE], end, error);
}
