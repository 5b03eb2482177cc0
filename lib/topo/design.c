// SPDX-License-Identifier: LGPL-2.1-or-later
/* Choosing the links of a graph slice. */
#include "wiring.h"

static int list_links(const struct ocs_wiring *wiring, struct ocs_link **links, size_t *n_links,
		      struct ocs_error *error)
{
	const struct ocs_plug *plugs = wiring->plugs;

	if (!OCS_NEW(*links, wiring->n_plugs / 2))
		return ocs_no_memory(error);
	for (uint32_t i = 0; i < wiring->n_plugs; i++)
		if (plugs[i].peer != OCS_NONE && plugs[i].peer > i)
			(*links)[(*n_links)++] = (struct ocs_link){ plugs[i].end,
								    plugs[plugs[i].peer].end };
	return 0;
}

int ocs_graph_design(const struct ocs_snapshot *snapshot, const struct ocs_design *design,
		     struct ocs_link **links, size_t *n_links, struct ocs_error *error)
{
	struct ocs_wiring wiring;
	int err;

	*links = NULL;
	*n_links = 0;
	if (design->stranded)
		memset(design->stranded, 0, design->n_members * sizeof(*design->stranded));
	err = ocs_wiring_init(&wiring, snapshot, design, error);
	err = err ?: ocs_wiring_mend(&wiring, snapshot, design, error);
	err = err ?: list_links(&wiring, links, n_links, error);
	ocs_wiring_release(&wiring);
	return err;
}
