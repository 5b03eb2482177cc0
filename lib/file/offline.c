// SPDX-License-Identifier: LGPL-2.1-or-later
#include <ocs/offline.h>
#include <ocs/sim.h>
#include <stdio.h>

#include "internal.h"

static int read_pod(const char *path, const struct ocs_error *no_preset,
		    struct ocs_snapshot **snapshot, struct ocs_error *error)
{
	struct ocs_plan plan = {};
	struct ocs_file file;
	int err;

	err = ocs_file_read(path, &file, error);
	if (err)
		ocs_error_add(error, "\n  and %s", no_preset->message);
	err = err ?: ocs_plan_parse(&file, NULL, &plan, error);
	*snapshot = plan.snapshot;
	plan.snapshot = NULL;
	ocs_plan_release(&plan);
	ocs_file_release(&file);
	return err;
}

int ocs_offline_pod(const char *name, const char *beside, uint32_t n_cubes,
		    struct ocs_snapshot **snapshot, struct ocs_error *error)
{
	const char *slash = beside && *name != '/' ? strrchr(beside, '/') : NULL;
	struct ocs_error no_preset;
	char *path;
	int err;

	err = ocs_preset(name, 1, snapshot, &no_preset);
	ocs_snapshot_free(*snapshot);
	*snapshot = NULL;
	if (err != -EINVAL)
		return ocs_preset(name, n_cubes, snapshot, error);
	if (n_cubes)
		return ocs_invalid(error, "only a preset can have another number of cubes, and %s",
				   no_preset.message);
	if (asprintf(&path, "%.*s%s", slash ? (int)(slash + 1 - beside) : 0, slash ? beside : "",
		     name) < 0)
		return ocs_no_memory(error);
	err = read_pod(path, &no_preset, snapshot, error);
	free(path);
	return err;
}
