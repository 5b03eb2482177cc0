/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The map of a pod: a tile for each cube. */
#ifndef OCS_TILES_H
#define OCS_TILES_H

#include "picture.h"

/**
 * struct ocs_share - what a slice has of a cube
 * @slice: the slice
 * @number: its place among those of the pod, which picks its key and its colour
 * @chips: how many it has there
 * @next: the next share of that cube, or NULL
 */
struct ocs_share {
	const struct ocs_slice *slice;
	uint32_t number;
	uint32_t chips;
	const struct ocs_share *next;
};

/**
 * struct ocs_tile - a cube
 * @shares: the first, or NULL if no slice is there
 * @n_shares: how many
 * @signs: what is wrong with it
 */
struct ocs_tile {
	const struct ocs_share *shares;
	uint32_t n_shares;
	unsigned int signs;
};

/* pod_text.c and pod_image.c */
void ocs_pod_text(struct ocs_picture *picture, const struct ocs_tile *tiles);
void ocs_pod_svg(struct ocs_picture *picture, const struct ocs_tile *tiles);
void ocs_pod_dot(struct ocs_picture *picture, const struct ocs_tile *tiles);

static inline bool ocs_is_in_pod(const struct ocs_snapshot *snapshot, const struct ocs_slice *slice)
{
	return !strcmp(slice->pod, snapshot->pod.name);
}

#endif
