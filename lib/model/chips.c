// SPDX-License-Identifier: LGPL-2.1-or-later
/* Where chips are: in their cube, on their host and in their slice. */
#include "util.h"

uint32_t ocs_chips_a_cube(const struct ocs_pod *pod)
{
	return ocs_volume(pod->cube_size);
}

uint32_t ocs_hosts_a_cube(const struct ocs_pod *pod)
{
	return ocs_volume(pod->cube_size) / ocs_volume(pod->host_size);
}

void ocs_chip_position(const struct ocs_pod *pod, uint32_t chip, uint32_t *position)
{
	ocs_position(pod->cube_size, chip, position);
}

static void host_grid(const struct ocs_pod *pod, uint32_t *grid)
{
	for (int i = 0; i < OCS_AXES; i++)
		grid[i] = pod->cube_size[i] / pod->host_size[i];
}

uint32_t ocs_host_of(const struct ocs_pod *pod, uint32_t chip)
{
	uint32_t grid[OCS_AXES], at[OCS_AXES];

	host_grid(pod, grid);
	ocs_position(pod->cube_size, chip, at);
	for (int i = 0; i < OCS_AXES; i++)
		at[i] /= pod->host_size[i];
	return ocs_index(grid, at);
}

uint64_t ocs_host_chips(const struct ocs_pod *pod, uint32_t host)
{
	uint32_t grid[OCS_AXES], at[OCS_AXES];

	host_grid(pod, grid);
	ocs_position(grid, host, at);
	for (int i = 0; i < OCS_AXES; i++)
		at[i] *= pod->host_size[i];
	return ocs_box(pod->cube_size, at, pod->host_size);
}

uint32_t ocs_count_hosts(const struct ocs_pod *pod, const struct ocs_member *members, size_t count)
{
	uint32_t hosts = 0;

	for (size_t i = 0; i < count; i++) {
		uint64_t chips = members[i].chips;

		if (chips == ocs_all_chips(pod->cube_size)) {
			hosts += ocs_hosts_a_cube(pod);
			continue;
		}
		for (; chips; hosts++)
			chips &= ~ocs_host_chips(pod, ocs_host_of(pod, ocs_lowest(chips)));
	}
	return hosts;
}

static void list_graph(const struct ocs_slice *slice, struct ocs_chip *chip)
{
	for (uint32_t i = 0; i < slice->n_members; i++)
		for (uint64_t chips = slice->members[i].chips; chips; chips &= chips - 1)
			*chip++ = (struct ocs_chip){ .cube = slice->members[i].cube,
						     .chip = ocs_lowest(chips) };
}

/* A mesh is a grid of one member, whose box need not start in the corner of its cube. */
static void list_shape(const struct ocs_pod *pod, const struct ocs_slice *slice,
		       struct ocs_chip *chips)
{
	uint32_t box[OCS_AXES], grid[OCS_AXES];

	for (int i = 0; i < OCS_AXES; i++) {
		box[i] = MIN(slice->shape[i], pod->cube_size[slice->axes[i]]);
		grid[i] = slice->shape[i] / box[i];
	}
	for (uint32_t rank = 0; rank < slice->n_chips; rank++) {
		uint32_t in_grid[OCS_AXES], in_cube[OCS_AXES];
		struct ocs_chip *chip = &chips[rank];
		const struct ocs_member *member;

		ocs_position(slice->shape, rank, chip->coord);
		for (int i = 0; i < OCS_AXES; i++) {
			in_grid[i] = chip->coord[i] / box[i];
			in_cube[slice->axes[i]] = chip->coord[i] % box[i];
		}
		member = &slice->members[ocs_index(grid, in_grid)];
		chip->cube = member->cube;
		chip->chip = ocs_lowest(member->chips) + ocs_index(pod->cube_size, in_cube);
	}
}

struct ocs_chip *ocs_slice_chips(const struct ocs_pod *pod, const struct ocs_slice *slice)
{
	struct ocs_chip *chips = calloc(slice->n_chips, sizeof(*chips));

	if (chips && slice->topology == OCS_TOPOLOGY_GRAPH)
		list_graph(slice, chips);
	else if (chips)
		list_shape(pod, slice, chips);
	return chips;
}
