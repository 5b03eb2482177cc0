// SPDX-License-Identifier: LGPL-2.1-or-later
#include "util.h"

struct ocs_string {
	struct ocs_string *next;
	char text[];
};

const char *ocs_snapshot_keep(struct ocs_snapshot *snapshot, const char *text)
{
	size_t size = strlen(text) + 1;
	struct ocs_string *string = malloc(sizeof(*string) + size);

	if (!string)
		return NULL;
	string->next = snapshot->strings;
	snapshot->strings = string;
	return memcpy(string->text, text, size);
}

void ocs_snapshot_free(struct ocs_snapshot *snapshot)
{
	if (!snapshot)
		return;
	while (snapshot->strings) {
		struct ocs_string *string = snapshot->strings;

		snapshot->strings = string->next;
		free(string);
	}
	free(snapshot->pods);
	free(snapshot->cubes);
	free(snapshot->cables);
	free(snapshot->labels);
	free(snapshot->hosts);
	free(snapshot->marks);
	free(snapshot->neighbours);
	free(snapshot->switches);
	free(snapshot->ports);
	free(snapshot->circuits);
	free(snapshot->wiring);
	free(snapshot->slices);
	free(snapshot->members);
	free(snapshot);
}

const struct ocs_switch *ocs_switch_by_id(const struct ocs_snapshot *snapshot, uint32_t id)
{
	/* Ids rise, so the switch is at this index unless some before it are missing. */
	for (size_t i = MIN((size_t)id + 1, snapshot->n_switches); i--;)
		if (snapshot->switches[i].id == id)
			return &snapshot->switches[i];
	return NULL;
}

const struct ocs_switch *ocs_switch_by_name(const struct ocs_snapshot *snapshot, const char *name)
{
	for (size_t i = 0; i < snapshot->n_switches; i++)
		if (!strcmp(snapshot->switches[i].name, name))
			return &snapshot->switches[i];
	return NULL;
}
