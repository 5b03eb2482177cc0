/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/adopt.h
 *
 * Recognising slices among foreign circuits, when their saved state is lost.
 */
#ifndef OCS_ADOPT_H
#define OCS_ADOPT_H

#include <ocs/snapshot.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/**
 * struct ocs_cluster - cubes that foreign circuits join
 * @slice: the torus that they make, or else a graph of the hosts that the circuits end on;
 *	it has its topology, shape, axes, members, and counts of chips and circuits
 * @links: its whole links
 * @n_links: the length of @links
 * @barred: it cannot be adopted, not even as a graph
 * @why: it is barred, or is no torus; otherwise empty
 */
struct ocs_cluster {
	struct ocs_slice slice;
	struct ocs_link *links;
	size_t n_links;
	bool barred;
	char why[256];
};

/**
 * struct ocs_clusters - the foreign circuits of a pod
 * @all: by their lowest cube, which has rank 0
 * @count: the length of @all
 * @n_strays: those that join a cable of the pod to a port that has none
 */
struct ocs_clusters {
	struct ocs_cluster *all;
	size_t count;
	uint32_t n_strays;
};

/**
 * ocs_clusters_find() - group the foreign circuits of a pod by the cubes that they join
 * @snapshot: the pod, with its cubes, switches, cables and circuits
 * @clusters: the result, for ocs_clusters_release() even after a failure
 * @error: why it failed
 */
int ocs_clusters_find(const struct ocs_snapshot *snapshot, struct ocs_clusters *clusters,
		      struct ocs_error *error);

/**
 * ocs_clusters_release() - free what ocs_clusters_find() made
 * @clusters: its result
 */
void ocs_clusters_release(struct ocs_clusters *clusters);

/**
 * ocs_cluster_arrange() - choose the coordinates of a torus before it is adopted
 * @pod: the pod
 * @cluster: the torus
 * @shape: its sides in the order wanted, or NULL to keep their order
 * @first: the cube that is to have rank 0
 * @error: why it failed
 *
 * Return: 0, or %-EINVAL, with nothing changed, if it is no such torus.
 */
int ocs_cluster_arrange(const struct ocs_pod *pod, struct ocs_cluster *cluster,
			const uint32_t *shape, uint32_t first, struct ocs_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
