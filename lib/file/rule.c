// SPDX-License-Identifier: LGPL-2.1-or-later
/* The link ends of a cube, and where regular cabling puts them. */
#include "internal.h"

static uint32_t planes_of(const struct ocs_pod *pod, uint32_t axes)
{
	uint32_t planes = 0;

	for (int axis = 0; axis < OCS_AXES; axis++)
		if (axes & 1U << axis)
			planes += ocs_chips_a_cube(pod) / pod->cube_size[axis];
	return planes;
}

static uint32_t axes_before(uint32_t dir)
{
	return (1U << OCS_DIR_AXIS(dir)) - 1;
}

void ocs_faces_init(struct ocs_faces *faces, const struct ocs_pod *pod)
{
	*faces = (struct ocs_faces){};
	for (uint32_t dir = 0; dir < OCS_DIRS; dir++) {
		uint32_t plane = planes_of(pod, axes_before(dir));

		for (uint32_t chip = 0; chip < ocs_chips_a_cube(pod); chip++) {
			if (!ocs_is_link_end(pod->cube_size, chip, dir))
				continue;
			faces->index[dir][chip] = faces->count;
			faces->plane[faces->count] = plane++;
			faces->ends[faces->count++] = (struct ocs_end){ 0, chip, dir };
		}
	}
}

uint32_t ocs_rule_switches(const struct ocs_rule *rule, const struct ocs_pod *pod)
{
	return howmany(planes_of(pod, rule->axes), rule->planes_per_switch);
}

struct ocs_cable ocs_rule_cable(const struct ocs_rule *rule, const struct ocs_pod *pod,
				const struct ocs_faces *faces, struct ocs_end end)
{
	uint32_t plane = faces->plane[faces->index[end.dir][end.chip]], port;
	struct ocs_cable cable = { .end = end };

	if (!(rule->axes & 1U << OCS_DIR_AXIS(end.dir)))
		return cable;
	plane -= planes_of(pod, axes_before(end.dir) & ~rule->axes);
	port = end.cube * rule->planes_per_switch + plane % rule->planes_per_switch;
	if (rule->duplex)
		port = 2 * port + !OCS_DIR_IS_PLUS(end.dir);
	port = MIN(port + rule->first_port, UINT16_MAX);

	cable.switch_id = plane / rule->planes_per_switch;
	for (uint32_t side = OCS_SIDE_A; side <= OCS_SIDE_B; side++)
		if (rule->duplex || side == ocs_side_of(end))
			cable.port[side] = port;
	return cable;
}
