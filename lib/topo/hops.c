// SPDX-License-Identifier: LGPL-2.1-or-later
#include "internal.h"

int ocs_graph_hops(const struct ocs_graph *graph, unsigned int threads, struct ocs_hops *hops,
		   struct ocs_error *error)
{
	uint32_t n = graph->n_chips, *queue, *depth;
	uint64_t pairs = 0;

	if (!OCS_NEW(queue, 2 * n))
		return ocs_no_memory(error);
	depth = queue + n;
	*hops = (struct ocs_hops){};
	for (uint32_t source = 0; source < n; source++) {
		uint32_t count = 1;

		memset(depth, 0xff, n * sizeof(*depth));
		queue[0] = source;
		depth[source] = 0;
		for (uint32_t i = 0; i < count; i++) {
			hops->total += depth[queue[i]];
			hops->diameter = MAX(hops->diameter, depth[queue[i]]);
			ocs_for_each_arc(arc, graph, queue[i]) {
				if (depth[graph->arcs[arc].to] != OCS_NONE)
					continue;
				depth[graph->arcs[arc].to] = depth[queue[i]] + 1;
				queue[count++] = graph->arcs[arc].to;
			}
		}
		pairs += count - 1;
	}
	hops->connected = pairs == (uint64_t)n * (n - 1);
	hops->mean = pairs ? (double)hops->total / (double)pairs : 0;
	free(queue);
	return 0;
}
