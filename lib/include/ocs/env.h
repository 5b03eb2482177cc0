/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/env.h
 *
 * What TPU runtimes and JAX need to know of a slice, as environment variables.
 */
#ifndef OCS_ENV_H
#define OCS_ENV_H

#include <ocs/snapshot.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/**
 * define OCS_MAX_VARIABLE - the longest "NAME=value", with its null, that Linux passes to a program
 */
#define OCS_MAX_VARIABLE 131072

/**
 * struct ocs_variable - an environment variable
 * @name: its name
 * @value: its value, with no quoting
 */
struct ocs_variable {
	const char *name;
	char *value;
};

/**
 * struct ocs_env - environment variables
 * @variables: in a fixed order
 * @count: the length of @variables
 */
struct ocs_env {
	struct ocs_variable *variables;
	size_t count;
};

/**
 * ocs_slice_env() - the variables of a slice
 * @snapshot: the pod and its hosts
 * @slice: with its members
 * @host: the host to give them for, as for ocs_parse_chips(); NULL for those that all share
 * @type: a generation such as "v5p", or a type of the slice's size; NULL to go by the pod's name
 * @env: the result, for ocs_env_release() even after a failure
 * @error: why there is none
 *
 * Workers are hosts, in the order of their first ranks. A variable that has no
 * true value for the slice is left out.
 *
 * Return: 0, %-EINVAL for a wrong @host or @type, or %-E2BIG if the list of hosts
 * is longer than %OCS_MAX_VARIABLE allows.
 */
int ocs_slice_env(const struct ocs_snapshot *snapshot, const struct ocs_slice *slice,
		  const char *host, const char *type, struct ocs_env *env, struct ocs_error *error);

/**
 * ocs_env_get() - look a variable up
 * @env: from ocs_slice_env()
 * @name: its name
 *
 * Return: its value, or NULL.
 */
const char *ocs_env_get(const struct ocs_env *env, const char *name);

/**
 * ocs_env_release() - free the variables
 * @env: from ocs_slice_env(); it is left empty
 */
void ocs_env_release(struct ocs_env *env);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
