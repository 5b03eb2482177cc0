/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/resize.h
 *
 * Giving a torus or a mesh another shape.
 */
#ifndef OCS_RESIZE_H
#define OCS_RESIZE_H

#include <ocs/client.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/**
 * struct ocs_resize - a slice as a resize leaves it
 * @slice: with its new topology, shape, axes, chip count and members, which the caller frees
 * @exact: no order of the members keeps more circuits; if not, the search was bounded
 */
struct ocs_resize {
	struct ocs_slice slice;
	bool exact;
};

/**
 * struct ocs_rewiring - a circuit that a resize breaks or makes
 * @made: which of the two
 * @link: the link that it carries, from the plus end
 * @switch_id: its switch
 * @port: its two ports
 */
struct ocs_rewiring {
	bool made;
	struct ocs_link link;
	uint32_t switch_id;
	uint32_t port[2];
};

/**
 * ocs_place_resize() - choose the members of a slice for another shape
 * @snapshot: the pod and its cubes
 * @before: the slice, with its members
 * @shape: its new shape
 * @twisted: whether that is twisted
 * @limits: where all of it may be afterwards; new cubes are taken in their order
 * @resize: the result, with no members after a failure
 * @error: why there is none
 *
 * It keeps as many cubes as it can: healthy ones, then drained ones, then failed
 * ones. Among those ways it keeps the most circuits, and then the most cubes at
 * their coordinates. A mesh keeps as many chips as it can, and none that is marked.
 *
 * Return: 0, %-EINVAL if it can never fit, or %-ENOSPC if it does not now.
 */
int ocs_place_resize(const struct ocs_snapshot *snapshot, const struct ocs_slice *before,
		     const uint32_t *shape, bool twisted, const struct ocs_limits *limits,
		     struct ocs_resize *resize, struct ocs_error *error);

/**
 * ocs_same_layout() - compare two layouts of a slice
 * @one: a slice, with its members
 * @other: likewise
 *
 * Return: true if they have the same topology, shape and members.
 */
bool ocs_same_layout(const struct ocs_slice *one, const struct ocs_slice *other);

/**
 * ocs_resize_circuits() - list the circuits that differ between two layouts
 * @snapshot: the pod, with its switches and cables
 * @before: the slice, with its members
 * @after: from ocs_place_resize()
 * @list: gets those broken, then those made, each face by face; for the caller to free(),
 *	even after a failure
 * @count: gets the length of that
 * @error: why it failed
 */
int ocs_resize_circuits(const struct ocs_snapshot *snapshot, const struct ocs_slice *before,
			const struct ocs_slice *after, struct ocs_rewiring **list, size_t *count,
			struct ocs_error *error);

/**
 * ocs_slice_resize() - give a slice another shape, in one transaction
 * @client: from ocs_open()
 * @request: the slice, its new shape, and any constraints
 * @result: for ocs_result_release(), even after a failure
 * @resize: gets the new layout; the caller frees its members, even after a failure
 * @error: why it failed
 *
 * It retries as ocs_slice_create() does. The snapshot of @result has the slice as it was, and for a
 * dry run has the switches and cables too.
 */
int ocs_slice_resize(struct ocs_client *client, const struct ocs_request *request,
		     struct ocs_result *result, struct ocs_resize *resize, struct ocs_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
