// SPDX-License-Identifier: LGPL-2.1-or-later
/* Reading and writing the names of ports, cubes, hosts and chips. */
#include <ctype.h>

#include "util.h"

bool ocs_scan_number(const char **text, uint32_t max, uint32_t *number)
{
	unsigned long long value;
	char *end;

	if (!isdigit((unsigned char)**text))
		return false;
	value = strtoull(*text, &end, 10);
	if (value > max)
		return false;
	*text = end;
	*number = value;
	return true;
}

/* Moves past @letter, in either case, and the number after it. */
static bool scan_after(const char **text, char letter, uint32_t *number)
{
	const char *rest = *text + 1;

	if (tolower((unsigned char)**text) != letter || !ocs_scan_number(&rest, UINT32_MAX, number))
		return false;
	*text = rest;
	return true;
}

int ocs_parse_port(const char *text, struct ocs_port_name *port, struct ocs_error *error)
{
	size_t length = strcspn(text, "/");
	const char *rest = text + length;

	*port = (struct ocs_port_name){};
	if (!length || length > OCS_MAX_NAME || !scan_after(&rest, '/', &port->number) || !*rest ||
	    !strchr("AaBb", *rest) || rest[1])
		return ocs_fail(error, -EINVAL, "'%.80s' is not a port; write one like ocs7/13A",
				text);
	if (!port->number || port->number > OCS_MAX_PORTS)
		return ocs_fail(error, -EINVAL, "no port %.80s: ports count from 1 to at most %d",
				text, OCS_MAX_PORTS);
	memcpy(port->sw, text, length);
	port->side = toupper((unsigned char)*rest) == 'A' ? OCS_SIDE_A : OCS_SIDE_B;
	return 0;
}

static int check_cube(const struct ocs_pod *pod, uint32_t cube, struct ocs_error *error)
{
	if (cube >= pod->n_cubes)
		return ocs_fail(error, -EINVAL, "no cube c%u: pod %s has c0 to c%u", cube,
				pod->name, pod->n_cubes - 1);
	return 0;
}

static int not_chips(const char *text, struct ocs_error *error)
{
	return ocs_fail(error, -EINVAL,
			"'%.80s' is not a cube (c12), a host (c12/h3 or its name) or a chip (c12/3.0.1)",
			text);
}

/* @rest is what follows the cube in @text. */
static int parse_in_cube(const struct ocs_pod *pod, const char *text, const char *rest,
			 uint64_t *chips, struct ocs_error *error)
{
	const uint32_t *size = pod->cube_size;
	const char *host = rest + 1;
	uint32_t at[OCS_AXES];

	if (!*rest) {
		*chips = ocs_all_chips(size);
	} else if (*rest == '/' && scan_after(&host, 'h', at) && !*host) {
		if (*at >= ocs_hosts_a_cube(pod))
			return ocs_fail(error, -EINVAL, "no host %.80s: a cube has h0 to h%u", text,
					ocs_hosts_a_cube(pod) - 1);
		*chips = ocs_host_chips(pod, *at);
	} else if (scan_after(&rest, '/', at) && scan_after(&rest, '.', at + 1) &&
		   scan_after(&rest, '.', at + 2) && !*rest) {
		if (at[0] >= size[0] || at[1] >= size[1] || at[2] >= size[2])
			return ocs_fail(error, -EINVAL,
					"no chip %.80s: a cube has 0.0.0 to %u.%u.%u", text,
					size[0] - 1, size[1] - 1, size[2] - 1);
		*chips = BIT64(ocs_index(size, at));
	} else {
		return not_chips(text, error);
	}
	return 0;
}

static const struct ocs_host *host_by_name(const struct ocs_snapshot *snapshot, const char *name)
{
	for (size_t i = 0; i < snapshot->n_hosts; i++)
		if (!strcmp(snapshot->hosts[i].name, name))
			return &snapshot->hosts[i];
	return NULL;
}

int ocs_parse_chips(const struct ocs_snapshot *snapshot, const char *text, struct ocs_member *chips,
		    struct ocs_error *error)
{
	const struct ocs_pod *pod = &snapshot->pod;
	const struct ocs_host *host;
	const char *rest = text;

	/* No own name has a slash or is that of a cube. */
	if (scan_after(&rest, 'c', &chips->cube) && (!*rest || *rest == '/')) {
		if (check_cube(pod, chips->cube, error))
			return -EINVAL;
		return parse_in_cube(pod, text, rest, &chips->chips, error);
	}
	host = host_by_name(snapshot, text);
	if (!host)
		return not_chips(text, error);
	*chips = (struct ocs_member){ host->cube, ocs_host_chips(pod, host->index) };
	return 0;
}

static int parse_item(const struct ocs_snapshot *snapshot, const char *text,
		      struct ocs_member **list, size_t *count, struct ocs_error *error)
{
	struct ocs_member item = { .chips = ocs_all_chips(snapshot->pod.cube_size) };
	const char *rest = text;
	uint32_t last;
	int err;

	if (scan_after(&rest, 'c', &item.cube) && *rest++ == '-' && scan_after(&rest, 'c', &last) &&
	    !*rest && item.cube <= last && !host_by_name(snapshot, text)) {
		err = check_cube(&snapshot->pod, last, error);
	} else {
		err = ocs_parse_chips(snapshot, text, &item, error);
		last = item.cube;
	}
	for (; !err && item.cube <= last; item.cube++) {
		struct ocs_member *slot;

		if (*count >= (size_t)OCS_MAX_CUBES * OCS_MAX_CUBE_CHIPS)
			return ocs_fail(error, -EINVAL, "the list is longer than any pod");
		slot = OCS_PUSH(*list, *count);
		if (!slot)
			return ocs_no_memory(error);
		*slot = item;
	}
	return err;
}

int ocs_parse_chips_list(const struct ocs_snapshot *snapshot, const char *text,
			 struct ocs_member **list, size_t *count, struct ocs_error *error)
{
	char *copy = strdup(text), *rest = copy, *item;
	int err = copy ? 0 : ocs_no_memory(error);

	*list = NULL;
	*count = 0;
	while (!err && (item = strsep(&rest, ", \t\r\n")))
		if (*item)
			err = parse_item(snapshot, item, list, count, error);
	free(copy);
	if (!err && !*count)
		err = not_chips(text, error);
	if (err) {
		free(*list);
		*list = NULL;
		*count = 0;
	}
	return err;
}

struct ocs_text ocs_port_text(const char *sw, enum ocs_side side, uint32_t number)
{
	return OCS_JOIN(sw, "/", ocs_digits(number).text, side == OCS_SIDE_A ? "A" : "B");
}

struct ocs_text ocs_chip_text(const struct ocs_pod *pod, uint32_t cube, uint32_t chip)
{
	uint32_t at[OCS_AXES];

	ocs_position(pod->cube_size, chip, at);
	return OCS_JOIN("c", ocs_digits(cube).text, "/", ocs_digits(at[0]).text, ".",
			ocs_digits(at[1]).text, ".", ocs_digits(at[2]).text);
}

struct ocs_text ocs_end_text(const struct ocs_pod *pod, struct ocs_end end)
{
	return OCS_JOIN(ocs_chip_text(pod, end.cube, end.chip).text, " ", ocs_dir_name(end.dir));
}

int ocs_compare_hosts(const void *left, const void *right)
{
	const struct ocs_host *one = left, *other = right;

	return (int)(one->cube - other->cube) ?: (int)(one->index - other->index);
}

struct ocs_text ocs_host_text(const struct ocs_snapshot *snapshot, uint32_t cube, uint32_t host)
{
	const struct ocs_host key = { .cube = cube, .index = host }, *found = NULL;

	if (snapshot->n_hosts)
		found = bsearch(&key, snapshot->hosts, snapshot->n_hosts, sizeof(key),
				ocs_compare_hosts);
	if (found)
		return OCS_JOIN(found->name);
	return OCS_JOIN("c", ocs_digits(cube).text, "/h", ocs_digits(host).text);
}

struct ocs_text ocs_next_chips_text(const struct ocs_snapshot *snapshot, struct ocs_member *chips)
{
	const struct ocs_pod *pod = &snapshot->pod;
	uint32_t chip = ocs_lowest(chips->chips), host = ocs_host_of(pod, chip);
	uint64_t on_host = ocs_host_chips(pod, host);

	if (chips->chips == ocs_all_chips(pod->cube_size)) {
		chips->chips = 0;
		return OCS_JOIN("c", ocs_digits(chips->cube).text);
	}
	if ((chips->chips & on_host) == on_host) {
		chips->chips &= ~on_host;
		return ocs_host_text(snapshot, chips->cube, host);
	}
	chips->chips &= ~BIT64(chip);
	return ocs_chip_text(pod, chips->cube, chip);
}
