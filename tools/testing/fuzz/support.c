// SPDX-License-Identifier: GPL-2.0-only
/* What the fuzz targets share. */
#include "fuzz.h"

#define LICENCE "# SPDX"
/* Larger pods take the same paths, only more slowly. */
#define MAX_EXPORTED_CHIPS 256

struct ocs_file input_file(const uint8_t *data, size_t size)
{
	const uint8_t *newline = memchr(data, '\n', size);
	size_t skip = 0;

	if (newline && size > strlen(LICENCE) && !memcmp(data, LICENCE, strlen(LICENCE)))
		skip = newline + 1 - data;
	return (struct ocs_file){ "input", (char *)data + skip, size - skip, 1 };
}

struct ocs_file text_file(const char *text)
{
	return input_file((const uint8_t *)text, strlen(text));
}

const struct ocs_snapshot *small_pod(void)
{
	struct ocs_file file = text_file(SMALL_POD);
	static struct ocs_plan plan;
	struct ocs_error error;

	if (!plan.snapshot && ocs_plan_parse(&file, NULL, &plan, &error))
		abort();
	return plan.snapshot;
}

static char *export(const struct ocs_snapshot *pod, enum ocs_export format)
{
	struct ocs_error error;
	char *text;

	if (ocs_pod_export(pod, format, &text, &error))
		abort();
	return text;
}

static void check_reload(const struct ocs_snapshot *pod, const char *cables, enum ocs_export format)
{
	char *text = export(pod, format == OCS_EXPORT_CSV ? OCS_EXPORT_YAML : format), *again;
	struct ocs_file description = text_file(text), sheet = text_file(cables);
	struct ocs_error error;
	struct ocs_plan plan;

	if (ocs_plan_parse(&description, format == OCS_EXPORT_CSV ? &sheet : NULL, &plan, &error))
		abort();
	again = export(plan.snapshot, OCS_EXPORT_CSV);
	assert(!strcmp(again, cables));
	assert(!memcmp(&plan.snapshot->pod, &pod->pod, offsetof(struct ocs_pod, firmware)));
	assert(plan.snapshot->n_hosts == pod->n_hosts);
	assert(!memcmp(plan.snapshot->hosts, pod->hosts, pod->n_hosts * sizeof(*pod->hosts)));
	assert(plan.snapshot->n_labels == pod->n_labels);
	for (size_t i = 0; i < pod->n_labels; i++)
		assert(!memcmp(&plan.snapshot->labels[i], &pod->labels[i], sizeof(*pod->labels)));
	ocs_plan_release(&plan);
	free(again);
	free(text);
}

void check_plan(const struct ocs_file *description, const struct ocs_file *cables)
{
	const struct ocs_snapshot *pod;
	struct ocs_error error;
	struct ocs_plan plan;

	if (ocs_plan_parse(description, cables, &plan, &error)) {
		assert(!strncmp(error.message, "input:", strlen("input:")));
		return;
	}
	pod = plan.snapshot;
	if (pod->pod.n_cubes * ocs_chips_a_cube(&pod->pod) <= MAX_EXPORTED_CHIPS) {
		char *sheet = export(pod, OCS_EXPORT_CSV);

		check_reload(pod, sheet, OCS_EXPORT_YAML);
		check_reload(pod, sheet, OCS_EXPORT_JSON);
		if (pod->n_cables)
			check_reload(pod, sheet, OCS_EXPORT_CSV);
		free(sheet);
	}
	ocs_plan_release(&plan);
}
