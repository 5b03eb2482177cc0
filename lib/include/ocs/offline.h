/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/offline.h
 *
 * A pod to work on where there is no module.
 */
#ifndef OCS_OFFLINE_H
#define OCS_OFFLINE_H

#include <ocs/snapshot.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/**
 * ocs_offline_pod() - an idle, healthy pod
 * @name: a preset, or else the path of a pod description
 * @beside: a file whose folder a relative path starts from, or NULL
 * @n_cubes: for a preset, how many cubes it is to have, or 0
 * @snapshot: for the caller to free
 * @error: why not
 *
 * Return: 0 or a negative errno.
 */
int ocs_offline_pod(const char *name, const char *beside, uint32_t n_cubes,
		    struct ocs_snapshot **snapshot, struct ocs_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
