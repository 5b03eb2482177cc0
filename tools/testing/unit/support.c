// SPDX-License-Identifier: GPL-2.0-only
#include "support.h"
#include "model/portmap.h"

struct ocs_error last_error;

struct ocs_snapshot *make_pod(const char *preset, uint32_t n_cubes)
{
	struct ocs_snapshot *pod;

	assert_int_equal(ocs_preset(preset, n_cubes, &pod, &last_error), 0);
	return pod;
}

int try_place(const struct ocs_snapshot *pod, const char *shape, const struct ocs_limits *limits,
	      struct ocs_slice *slice)
{
	struct ocs_text sides = ocs_text("%.*s", (int)strcspn(shape, "T"), shape);
	const struct ocs_limits none = {};

	*slice = (struct ocs_slice){ .name = "s" };
	assert_int_equal(ocs_parse_shape(sides.text, slice->shape, &last_error), 0);
	return ocs_place(pod, strchr(shape, 'T'), limits ?: &none, slice, &last_error);
}

struct ocs_slice take_room(struct ocs_snapshot *pod, const char *shape)
{
	struct ocs_slice slice;

	if (try_place(pod, shape, NULL, &slice))
		fail_msg("%s", last_error.message);
	for (uint32_t i = 0; i < slice.n_members; i++) {
		struct ocs_cube *cube = &pod->cubes[slice.members[i].cube];

		assert_false(slice.members[i].chips & (cube->used | cube->failed | cube->drained));
		cube->used |= slice.members[i].chips;
	}
	return slice;
}

static void add_circuit(struct ocs_snapshot *pod, const struct ocs_cable *from,
			const struct ocs_cable *to)
{
	if (!from->port[OCS_SIDE_A])
		return;
	*OCS_PUSH(pod->circuits, pod->n_circuits) = (struct ocs_circuit){
		.switch_id = from->switch_id,
		.port = { from->port[OCS_SIDE_A], to->port[OCS_SIDE_B] },
		.status = OCS_STATUS_TUNED,
		.culprit = OCS_NONE,
		.loss = OCS_UNKNOWN,
		.baseline = OCS_UNKNOWN,
	};
}

void wire_torus(struct ocs_snapshot *pod, const struct ocs_slice *slice)
{
	const uint32_t *size = pod->pod.cube_size;
	struct ocs_portmap map;
	struct ocs_torus torus;

	assert_int_equal(ocs_portmap_init(&map, pod, &last_error), 0);
	assert_int_equal(ocs_torus_fit(&torus, size, pod->pod.cabled, slice->shape,
				       slice->topology == OCS_TOPOLOGY_TWISTED),
			 OCS_FIT_OK);
	for (uint32_t i = 0; i < slice->n_members * OCS_AXES; i++) {
		uint32_t member = i / OCS_AXES, axis = i % OCS_AXES, along = torus.axes[axis];
		struct ocs_end plus = { slice->members[member].cube, 0, OCS_DIR_PLUS(along) };
		struct ocs_end minus = { slice->members[ocs_torus_next(&torus, member, axis)].cube,
					 0, OCS_DIR_MINUS(along) };

		for (; slice->shape[axis] > 1 && plus.chip < ocs_volume(size); plus.chip++) {
			uint32_t at[OCS_AXES];

			if (!ocs_is_link_end(size, plus.chip, plus.dir))
				continue;
			ocs_position(size, plus.chip, at);
			at[along] = 0;
			minus.chip = ocs_index(size, at);
			add_circuit(pod, ocs_cable_at(&map, plus), ocs_cable_at(&map, minus));
			add_circuit(pod, ocs_cable_at(&map, minus), ocs_cable_at(&map, plus));
		}
	}
	ocs_portmap_release(&map);
}

uint32_t roll(uint64_t *seed, uint32_t limit)
{
	*seed = *seed * 6364136223846793005 + 1442695040888963407;
	return (*seed >> 33) % limit;
}
