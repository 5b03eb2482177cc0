/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Pictures of a pod and of a slice. */
#ifndef OCS_DRAW_H
#define OCS_DRAW_H

#include <ocs/snapshot.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/**
 * enum ocs_picture_format - what to draw in
 * @OCS_PICTURE_TEXT: ASCII, apart from users' own text
 * @OCS_PICTURE_SVG: with a background of its own
 * @OCS_PICTURE_DOT: for Graphviz
 * @OCS_PICTURE_JSON: what the others show, as one value
 */
enum ocs_picture_format {
	OCS_PICTURE_TEXT,
	OCS_PICTURE_SVG,
	OCS_PICTURE_DOT,
	OCS_PICTURE_JSON,
};

/**
 * struct ocs_picture_style - how to draw
 * @format: in what
 * @columns: the width of text, or 0 for 80; under 40 counts as 40
 * @colour: text also gets the colours of a terminal
 */
struct ocs_picture_style {
	enum ocs_picture_format format;
	uint32_t columns;
	bool colour;
};

/**
 * ocs_draw_pod() - map the cubes of a pod by slice and health
 * @snapshot: with its pod, cubes, hosts, marks and switches, and its slices with their members.
 *	Lost links and switches that are down show if it has the cables and the wiring too.
 * @style: how to draw
 * @picture: a string for the caller to free
 * @error: why not
 */
int ocs_draw_pod(const struct ocs_snapshot *snapshot, const struct ocs_picture_style *style,
		 char **picture, struct ocs_error *error);

/**
 * ocs_draw_slice() - draw the wiring of a slice, with its faults
 * @snapshot: as for ocs_draw_pod(), with the cables and the wiring
 * @slice: one of its slices
 * @style: how to draw
 * @picture: a string for the caller to free
 * @error: why not
 */
int ocs_draw_slice(const struct ocs_snapshot *snapshot, const struct ocs_slice *slice,
		   const struct ocs_picture_style *style, char **picture, struct ocs_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
