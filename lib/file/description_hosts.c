// SPDX-License-Identifier: LGPL-2.1-or-later
/* The host names of a pod description: a pattern, and names of their own. */
#include "internal.h"

/**
 * struct namer - the names so far
 * @snapshot: its array of hosts has room for every host of the pod
 * @error: for refusals
 * @per_cube: the hosts of a cube
 * @lines: where each host got a name of its own, or 0
 */
struct namer {
	struct ocs_snapshot *snapshot;
	struct ocs_error *error;
	uint32_t per_cube;
	uint32_t *lines;
};

static int set_name(struct namer *namer, uint32_t n, const char *name)
{
	if (ocs_check_name(name, namer->error))
		return -EINVAL;
	if (tolower(*name) == 'c' && name[1] && !name[1 + strspn(name + 1, OCS_DIGITS)])
		return ocs_invalid(namer->error, "a host cannot be called %s, like a cube", name);
	ocs_copy_name(namer->snapshot->hosts[n].name, name);
	return 0;
}

static int name_one(struct namer *namer, const struct ocs_entry *entry)
{
	const struct ocs_pod *pod = &namer->snapshot->pod;
	struct ocs_member chips;
	uint32_t index, n;

	if (ocs_parse_chips(namer->snapshot, entry->key, &chips, namer->error))
		return -EINVAL;
	index = ocs_host_of(pod, ocs_lowest(chips.chips));
	if (chips.chips != ocs_host_chips(pod, index))
		return ocs_invalid(namer->error, "'%.80s' is not one host, like c12/h3",
				   entry->key);
	n = chips.cube * namer->per_cube + index;
	if (namer->lines[n])
		return ocs_invalid(namer->error, "%.80s is on line %u too", entry->key,
				   namer->lines[n]);
	namer->lines[n] = entry->line;
	return entry->value ? set_name(namer, n, entry->value) : 0;
}

static int name_rest(struct namer *namer, const char *pattern, uint32_t count)
{
	char name[OCS_NAME_SIZE];
	int err = 0;

	for (uint32_t n = 0; n < count && !err; n++) {
		const uint32_t fields[OCS_FIELDS] = { n, n / namer->per_cube, n % namer->per_cube };

		if (!namer->lines[n])
			err = ocs_pattern_expand(pattern, fields, OCS_FIELDS, name, namer->error)
				      ?: set_name(namer, n, name);
	}
	return err;
}

static int check_unique(const struct namer *namer, const char *file, uint32_t pattern_line)
{
	struct ocs_roster roster;
	int err = ocs_roster_init(&roster, namer->snapshot, namer->error);

	for (size_t i = 1; !err && i < roster.n_hosts; i++) {
		const struct ocs_host *one = &roster.hosts[i - 1], *other = one + 1;
		uint32_t line = MAX(namer->lines[one->cube * namer->per_cube + one->index],
				    namer->lines[other->cube * namer->per_cube + other->index]);

		if (!strcmp(one->name, other->name))
			err = ocs_invalid_at(file, line ?: pattern_line, namer->error,
					     "c%u/h%u and c%u/h%u are both called %s", one->cube,
					     one->index, other->cube, other->index, one->name);
	}
	ocs_roster_release(&roster);
	return err;
}

int ocs_hosts_read(const struct ocs_section *sections, const char *file,
		   struct ocs_snapshot *snapshot, struct ocs_error *error)
{
	const struct ocs_section *own = &sections[OCS_KEY_HOSTS];
	const struct ocs_section *pattern = &sections[OCS_KEY_HOST_NAMES];
	struct namer namer = { snapshot, error, ocs_hosts_a_cube(&snapshot->pod), NULL };
	uint32_t count = snapshot->pod.n_cubes * namer.per_cube;
	int err;

	snapshot->hosts = calloc(count, sizeof(*snapshot->hosts));
	namer.lines = calloc(count, sizeof(*namer.lines));
	err = snapshot->hosts && namer.lines ? 0 : ocs_no_memory(error);
	for (size_t i = 0; own->nested && i < own->count && !err; i++)
		err = ocs_at(name_one(&namer, &own->entries[i]), file, own->entries[i].line, error);
	if (!err && pattern->line)
		err = ocs_at(name_rest(&namer, pattern->entries->value, count), file, pattern->line,
			     error);

	for (uint32_t n = 0; n < count && !err; n++) {
		struct ocs_host host = snapshot->hosts[n];

		host.cube = n / namer.per_cube;
		host.index = n % namer.per_cube;
		if (*host.name)
			snapshot->hosts[snapshot->n_hosts++] = host;
	}
	err = err ?: check_unique(&namer, file, pattern->line);
	free(namer.lines);
	return err;
}
