/* SPDX-License-Identifier: LGPL-2.1-or-later */
#ifndef OCS_PLACE_VIEW_H
#define OCS_PLACE_VIEW_H

#include "internal.h"

/* Make @view a snapshot with cubes of its own, to try things on. The caller frees only those. */
static inline bool ocs_view_init(struct ocs_snapshot *view, const struct ocs_snapshot *snapshot)
{
	*view = *snapshot;
	view->cubes = calloc(view->n_cubes + 1, sizeof(*view->cubes));
	if (view->cubes && view->n_cubes)
		memcpy(view->cubes, snapshot->cubes, view->n_cubes * sizeof(*view->cubes));
	return view->cubes;
}

#endif
