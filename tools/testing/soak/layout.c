// SPDX-License-Identifier: GPL-2.0-only
/* Geometry, from the manual's words: the links of a torus, the boxes of a cube, and room. */
#include "soak.h"

static uint32_t number_in(const uint32_t *size, const uint32_t *at)
{
	return at[0] + size[0] * (at[1] + size[1] * at[2]);
}

static void place_in(const uint32_t *size, uint32_t number, uint32_t *at)
{
	at[0] = number % size[0];
	at[1] = number / size[0] % size[1];
	at[2] = number / size[0] / size[1];
}

static uint32_t volume(const uint32_t *size)
{
	return size[0] * size[1] * size[2];
}

void layout_read(struct layout *layout, const struct ocs_slice *slice)
{
	require(slice->n_members <= MAX_CUBES, "a slice has %u members", slice->n_members);
	layout->topology = slice->topology;
	memcpy(layout->shape, slice->shape, sizeof(layout->shape));
	memcpy(layout->axes, slice->axes, sizeof(layout->axes));
	layout->n_members = slice->n_members;
	memcpy(layout->members, slice->members, slice->n_members * sizeof(*slice->members));
	layout->n_links = 0;
}

static struct ocs_end end_at(const struct layout *layout, const uint32_t *at, uint32_t dir)
{
	uint32_t grid[3], in_grid[3], in_cube[3];

	for (int i = 0; i < 3; i++) {
		uint32_t side = model.pod.cube_size[layout->axes[i]];

		grid[i] = layout->shape[i] / side;
		in_grid[i] = at[i] / side;
		in_cube[layout->axes[i]] = at[i] % side;
	}
	return (struct ocs_end){ layout->members[number_in(grid, in_grid)].cube,
				 number_in(model.pod.cube_size, in_cube), dir };
}

/* Fill in the links of a torus. A graph keeps those that it has. */
void layout_wire(struct layout *layout)
{
	const uint32_t *shape = layout->shape;

	if (layout->topology == OCS_TOPOLOGY_GRAPH)
		return;
	layout->n_links = 0;
	for (uint32_t n = 0; n < 3 * volume(shape) && layout->topology != OCS_TOPOLOGY_MESH; n++) {
		uint32_t i = n % 3, axis = layout->axes[i], at[3], to[3];

		place_in(shape, n / 3, at);
		if (shape[i] == 1 || (at[i] + 1) % model.pod.cube_size[axis])
			continue;
		memcpy(to, at, sizeof(to));
		to[i] = (at[i] + 1) % shape[i];
		for (int j = 0; j < 3 && !to[i] && layout->topology == OCS_TOPOLOGY_TWISTED; j++)
			if (shape[j] == 2 * shape[i])
				to[j] = (to[j] + shape[i]) % shape[j];
		layout->links[layout->n_links++] = (struct ocs_link){
			end_at(layout, at, 2 * axis), end_at(layout, to, 2 * axis + 1)
		};
	}
}

/* The chips of a box of @shape, turned by @turn, whose lowest is @corner; 0 if it sticks out. */
static uint64_t box(const uint32_t *shape, uint32_t turn, uint32_t corner)
{
	static const uint8_t turns[6][3] = { { 0, 1, 2 }, { 0, 2, 1 }, { 1, 0, 2 },
					     { 1, 2, 0 }, { 2, 0, 1 }, { 2, 1, 0 } };
	uint32_t size[3], at[3];
	uint64_t chips = 0;

	place_in(model.pod.cube_size, corner, at);
	for (int i = 0; i < 3; i++) {
		size[i] = shape[turns[turn][i]];
		if (at[i] + size[i] > model.pod.cube_size[i])
			return 0;
	}
	for (uint32_t n = 0; n < volume(size); n++) {
		place_in(size, n, at);
		chips |= BIT64(corner + number_in(model.pod.cube_size, at));
	}
	return chips;
}

static bool is_box(const uint32_t *shape, uint64_t chips)
{
	for (uint32_t turn = 0; turn < 6; turn++)
		if (box(shape, turn, ocs_lowest(chips)) == chips)
			return true;
	return false;
}

/* Fails unless the members make the shape, of chips that are free or are those of @slice. */
void layout_judge(const struct layout *layout, const struct slice *slice)
{
	uint32_t cubes = 0, count = 0;

	ocs_for_each_model_member(member, layout) {
		uint64_t taken = member->chips;

		require(member->chips && member->cube < model.pod.n_cubes &&
				!(cubes & 1U << member->cube),
			"c%u is no member for %s", member->cube, slice->name);
		cubes |= 1U << member->cube;
		count += ocs_popcount(member->chips);
		ocs_for_each_model_member(own, &slice->layout)
			if (own->cube == member->cube)
				taken &= ~own->chips;
		require(!(taken & ~model_free_chips(member->cube)),
			"%s got chips of c%u that are used, marked or held", slice->name,
			member->cube);
		if (layout->topology == OCS_TOPOLOGY_MESH)
			require(is_box(layout->shape, member->chips), "%s is no box", slice->name);
		else if (layout->topology != OCS_TOPOLOGY_GRAPH)
			require(member->chips == model.whole, "%s splits a cube", slice->name);
	}
	require(layout->topology == OCS_TOPOLOGY_GRAPH || count == volume(layout->shape),
		"%s got %u chips", slice->name, count);
}

/* How many of the cubes in the mask @among are whole, free and untroubled. */
uint32_t layout_sound_cubes(uint32_t among)
{
	uint32_t count = 0;

	for (uint32_t cube = 0; cube < model.pod.n_cubes; cube++)
		count += among & 1U << cube && !model.cubes[cube].troubled &&
			 model_free_chips(cube) == model.whole;
	return count;
}

static uint32_t count_hosts(uint64_t chips)
{
	uint64_t hosts = 0;

	for (; chips; chips &= chips - 1) {
		uint32_t at[3];

		place_in(model.pod.cube_size, ocs_lowest(chips), at);
		for (int i = 0; i < 3; i++)
			at[i] /= model.pod.host_size[i];
		hosts |= BIT64(number_in(model.pod.cube_size, at));
	}
	return ocs_popcount(hosts);
}

/* Has an untroubled cube in @among a free box of @shape, on as few hosts as can be? */
bool layout_has_box(const uint32_t *shape, uint32_t among)
{
	uint32_t fewest = UINT32_MAX;
	bool found = false;

	for (uint32_t n = 0; n < 6 * volume(model.pod.cube_size); n++) {
		uint64_t chips = box(shape, n % 6, n / 6);
		uint32_t hosts = count_hosts(chips);

		if (!chips || hosts > fewest)
			continue;
		found &= hosts == fewest;
		fewest = hosts;
		for (uint32_t cube = 0; cube < model.pod.n_cubes; cube++)
			found |= among & 1U << cube && !model.cubes[cube].troubled &&
				 !(chips & ~model_free_chips(cube));
	}
	return found;
}
