// SPDX-License-Identifier: LGPL-2.1-or-later
/* The environment variables of a slice. */
#include <ocs/env.h>
#include <stdio.h>

#include "shape/internal.h"

#define HOST_LIST "TPU_WORKER_HOSTNAMES"

/**
 * struct worker - a host of the slice
 * @cube: its cube
 * @host: its number there
 * @chips: those of its chips that the slice has
 */
struct worker {
	uint32_t cube;
	uint32_t host;
	uint64_t chips;
};

struct builder {
	const struct ocs_snapshot *snapshot;
	const struct ocs_slice *slice;
	struct ocs_env *env;
	struct worker *workers;
	size_t n_workers;
	/* Some host has chips outside the slice. */
	bool partial;
	bool no_memory;
};

static void set(struct builder *builder, const char *name, const char *value)
{
	struct ocs_variable *variable = OCS_PUSH(builder->env->variables, builder->env->count);

	if (variable)
		*variable = (struct ocs_variable){ name, strdup(value) };
	builder->no_memory |= !variable || !variable->value;
}

static int list_workers(struct builder *builder, struct ocs_error *error)
{
	const struct ocs_pod *pod = &builder->snapshot->pod;
	const struct ocs_slice *slice = builder->slice;
	struct ocs_chip *chips = ocs_slice_chips(pod, slice);
	uint64_t *unlisted = calloc(pod->n_cubes, sizeof(*unlisted));
	int err;

	err = chips && unlisted && builder->workers ? 0 : ocs_no_memory(error);
	for (uint32_t i = 0; !err && i < slice->n_members; i++)
		unlisted[slice->members[i].cube] |= slice->members[i].chips;
	for (uint32_t rank = 0; !err && rank < slice->n_chips; rank++) {
		uint32_t cube = chips[rank].cube, host;
		uint64_t all;

		if (!(unlisted[cube] & BIT64(chips[rank].chip)))
			continue;
		host = ocs_host_of(pod, chips[rank].chip);
		all = ocs_host_chips(pod, host);
		builder->workers[builder->n_workers++] = (struct worker){ cube, host,
									  unlisted[cube] & all };
		builder->partial |= (unlisted[cube] & all) != all;
		unlisted[cube] &= ~all;
	}
	free(chips);
	free(unlisted);
	return err;
}

static int set_hosts(struct builder *builder, struct ocs_error *error)
{
	char *list = calloc(builder->n_workers + 1, OCS_NAME_SIZE), *end = list;
	size_t size;

	if (!list)
		return ocs_no_memory(error);
	for (size_t i = 0; i < builder->n_workers; i++) {
		const struct worker *worker = &builder->workers[i];

		end = stpcpy(stpcpy(end, i ? "," : ""),
			     ocs_host_text(builder->snapshot, worker->cube, worker->host).text);
	}
	size = sizeof(HOST_LIST "=") + (end - list);
	set(builder, HOST_LIST, list);
	free(list);
	if (size <= OCS_MAX_VARIABLE)
		return 0;
	return ocs_fail(error, -E2BIG,
			"%s would take %zu bytes for the %zu hosts of %s, and Linux allows a variable %d\n"
			"  give the hosts names of at most %zu bytes",
			HOST_LIST, size, builder->n_workers, builder->slice->name, OCS_MAX_VARIABLE,
			(OCS_MAX_VARIABLE - sizeof(HOST_LIST)) / builder->n_workers - 1);
}

static int set_type(struct builder *builder, const char *type, struct ocs_error *error)
{
	static const char *const by_pod[][2] = { { "tpu-v4", "v4" },
						 { "tpu-v5p", "v5p" },
						 { "ironwood", "tpu7x" } };
	const char *pod = builder->snapshot->pod.name;
	struct ocs_text text;

	for (size_t i = 0; !type && i < ARRAY_SIZE(by_pod); i++) {
		size_t length = strlen(by_pod[i][0]);

		if (!strncmp(pod, by_pod[i][0], length) && strchr("-._", pod[length]))
			type = by_pod[i][1];
	}
	if (!type)
		return 0;
	if (ocs_type_text(type, builder->slice->n_chips, &text, error))
		return -EINVAL;
	set(builder, "TPU_ACCELERATOR_TYPE", text.text);
	return 0;
}

/* The box of chips on each host, along the axes of the slice. False if the hosts differ. */
static bool find_host_box(const struct builder *builder, uint32_t *box)
{
	const struct ocs_pod *pod = &builder->snapshot->pod;
	const struct ocs_slice *slice = builder->slice;
	uint32_t corner[OCS_AXES];

	ocs_chip_position(pod, ocs_lowest(slice->members->chips), corner);
	for (int i = 0; i < OCS_AXES; i++) {
		uint32_t side = pod->host_size[slice->axes[i]], length = slice->shape[i];

		/* A mesh may start inside a host. Any host between two others is whole. */
		box[i] = MIN(length, side - corner[slice->axes[i]] % side);
		if (length % box[i] || (box[i] < side && length > 2 * box[i]))
			return false;
	}
	return true;
}

/* Google's own tools set each of these with and without its prefix. */
static void set_both(struct builder *builder, const char *name, const char *bare, const char *value)
{
	set(builder, name, value);
	set(builder, bare, value);
}

static void set_geometry(struct builder *builder)
{
	const struct ocs_slice *slice = builder->slice;
	const uint32_t *shape = slice->shape;
	const char *wraps[OCS_AXES];
	struct ocs_text hosts, chips;
	uint32_t box[OCS_AXES];

	for (int i = 0; i < OCS_AXES; i++)
		wraps[i] = slice->topology != OCS_TOPOLOGY_MESH && shape[i] > 1 ? "true" : "false";
	set(builder, "TPU_TOPOLOGY", ocs_shape_text(shape).text);
	set_both(builder, "TPU_TOPOLOGY_WRAP", "WRAP",
		 ocs_text("%s,%s,%s", wraps[0], wraps[1], wraps[2]).text);
	set_both(builder, "TPU_TOPOLOGY_ALT", "ALT",
		 slice->topology == OCS_TOPOLOGY_TWISTED ? "true" : "false");
	if (!find_host_box(builder, box))
		return;

	hosts = ocs_text("%u,%u,%u", shape[0] / box[0], shape[1] / box[1], shape[2] / box[2]);
	chips = ocs_text("%u,%u,%u", box[0], box[1], box[2]);
	set_both(builder, "TPU_HOST_BOUNDS", "HOST_BOUNDS", hosts.text);
	set_both(builder, "TPU_CHIPS_PER_HOST_BOUNDS", "CHIPS_PER_HOST_BOUNDS", chips.text);
	/* On whole hosts these are left to the launcher, which may want a process a chip. */
	if (builder->partial) {
		set(builder, "TPU_PROCESS_BOUNDS", hosts.text);
		set(builder, "TPU_CHIPS_PER_PROCESS_BOUNDS", chips.text);
	}
}

static void set_visible(struct builder *builder, const struct worker *worker)
{
	uint64_t all = ocs_host_chips(&builder->snapshot->pod, worker->host);
	char list[OCS_MAX_CUBE_CHIPS * sizeof(",63")];
	size_t used = 0;

	if (worker->chips == all)
		return;
	for (uint32_t number = 0; all; number++, all &= all - 1)
		if (worker->chips & BIT64(ocs_lowest(all)))
			used += snprintf(list + used, sizeof(list) - used, "%s%u", used ? "," : "",
					 number);
	set(builder, "TPU_VISIBLE_CHIPS", list);
}

static int set_worker(struct builder *builder, const char *name, struct ocs_error *error)
{
	const struct ocs_snapshot *snapshot = builder->snapshot;
	const struct worker *first = builder->workers;
	struct ocs_member named;
	bool known = !ocs_parse_chips(snapshot, name, &named, error);

	for (size_t id = 0; known && id < builder->n_workers; id++) {
		const struct worker *worker = &builder->workers[id];

		if (worker->cube != named.cube ||
		    named.chips & ~ocs_host_chips(&snapshot->pod, worker->host))
			continue;
		set(builder, "TPU_WORKER_ID", ocs_text("%zu", id).text);
		set_visible(builder, worker);
		return 0;
	}
	return ocs_fail(error, -EINVAL, "'%.80s' is not a host of %s, whose worker 0 is %s", name,
			builder->slice->name,
			ocs_host_text(snapshot, first->cube, first->host).text);
}

int ocs_slice_env(const struct ocs_snapshot *snapshot, const struct ocs_slice *slice,
		  const char *host, const char *type, struct ocs_env *env, struct ocs_error *error)
{
	struct worker *workers = calloc(slice->n_chips, sizeof(*workers));
	struct builder builder = { snapshot, slice, env, .workers = workers };
	int err;

	*env = (struct ocs_env){};
	set(&builder, "OCS_SLICE", slice->name);
	set(&builder, "TPU_SKIP_MDS_QUERY", "true");
	err = list_workers(&builder, error) ?: set_type(&builder, type, error);
	if (!err && slice->topology != OCS_TOPOLOGY_GRAPH)
		set_geometry(&builder);
	err = err ?: set_hosts(&builder, error);
	if (!err && host)
		err = set_worker(&builder, host, error);
	free(workers);
	return !err && builder.no_memory ? ocs_no_memory(error) : err;
}

const char *ocs_env_get(const struct ocs_env *env, const char *name)
{
	for (size_t i = 0; i < env->count; i++)
		if (!strcmp(env->variables[i].name, name))
			return env->variables[i].value;
	return NULL;
}

void ocs_env_release(struct ocs_env *env)
{
	for (size_t i = 0; i < env->count; i++)
		free(env->variables[i].value);
	free(env->variables);
	*env = (struct ocs_env){};
}
