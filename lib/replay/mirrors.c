// SPDX-License-Identifier: LGPL-2.1-or-later
/*
 * The circuits that a change makes or breaks. For a torus the count is exact. A graph is not
 * wired in a replay, so it is taken to have every link that its members allow.
 */
#include "internal.h"
#include "model/portmap.h"

static uint32_t circuits_a_link(const struct ocs_run *run)
{
	if (run->policy == OCS_POLICY_STATIC || !run->pod.n_cables)
		return 0;
	return 1 + ocs_cable_is_duplex(run->pod.cables);
}

static uint32_t face_size(const struct ocs_run *run, const struct ocs_need *need, int axis)
{
	if (!ocs_is_torus(need) || need->shape[axis] == 1)
		return 0;
	return run->cube_chips / run->pod.pod.cube_size[need->torus.axes[axis]];
}

static uint64_t ends_of(const struct ocs_run *run, struct ocs_member member, uint32_t dir)
{
	return run->pod.cubes[member.cube].cabled >> OCS_DIR_AXIS(dir) & 1
		       ? member.chips & run->faces[dir]
		       : 0;
}

/* In each plane, as many as it has ends on the face that has fewer. */
static uint32_t count_graph_links(const struct ocs_run *run, const struct ocs_slice *slice,
				  uint32_t axis)
{
	uint64_t plus_face = run->faces[OCS_DIR_PLUS(axis)];
	uint32_t span = ocs_lowest(plus_face), whole = 0, links = 0;
	uint16_t pluses[OCS_MAX_CUBE_CHIPS] = {}, minuses[OCS_MAX_CUBE_CHIPS] = {};

	for (uint32_t i = 0; i < slice->n_members; i++) {
		uint64_t plus = ends_of(run, slice->members[i], OCS_DIR_PLUS(axis)) >> span;
		uint64_t minus = ends_of(run, slice->members[i], OCS_DIR_MINUS(axis));

		whole += ocs_popcount(plus & minus);
		for (uint64_t odd = plus ^ minus; odd; odd &= odd - 1) {
			uint32_t plane = ocs_lowest(odd);

			if (plus >> plane & 1)
				links += pluses[plane]++ < minuses[plane];
			else
				links += minuses[plane]++ < pluses[plane];
		}
	}
	return whole + links;
}

uint32_t ocs_count_circuits(const struct ocs_run *run, const struct ocs_task *task)
{
	uint32_t links = 0;

	for (int axis = 0; axis < OCS_AXES; axis++)
		links += task->slice.topology == OCS_TOPOLOGY_GRAPH
				 ? count_graph_links(run, &task->slice, axis)
				 : face_size(run, task->need, axis) * task->slice.n_members;
	return links * circuits_a_link(run);
}

uint32_t ocs_count_swap(const struct ocs_run *run, const struct ocs_task *task, uint32_t member,
			const struct ocs_move *move)
{
	const struct ocs_need *need = task->need;
	uint32_t links = 0;

	for (int dir = 0; need->topology == OCS_TOPOLOGY_GRAPH && dir < OCS_DIRS; dir++)
		links += ocs_popcount(ends_of(run, move->from, dir)) +
			 ocs_popcount(ends_of(run, move->to, dir));
	/* Two faces lose their links and two get them, unless the cube wraps on itself. */
	for (int axis = 0; ocs_is_torus(need) && axis < OCS_AXES; axis++)
		links += face_size(run, need, axis) *
			 (ocs_torus_next(&need->torus, member, axis) == member ? 2 : 4);
	return links * circuits_a_link(run);
}
