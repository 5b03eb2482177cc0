// SPDX-License-Identifier: LGPL-2.1-or-later
/* The five ready-made pods. Nothing else knows how many switches a pod has. */
#include <ocs/sim.h>

#include "util.h"

/**
 * struct preset - a regular pod
 * @pod: its name and geometry
 * @n_ports: on each side of a switch
 * @n_spares: the ports to keep spare when the switches grow
 * @duplex: one-chip cubes on one switch; otherwise a switch a plane, with circulators
 */
struct preset {
	struct ocs_pod pod;
	uint32_t n_ports;
	uint32_t n_spares;
	bool duplex;
};

static const struct preset presets[] = {
	{ { "tpu-v4", { 4, 4, 4 }, { 2, 2, 1 }, 64, 7, false }, 136, 8, false },
	{ { "tpu-v5p", { 4, 4, 4 }, { 2, 2, 1 }, 140, 7, false }, 144, 4, false },
	{ { "ironwood", { 4, 4, 4 }, { 2, 2, 1 }, 144, 7, false }, 144, 0, false },
	{ { "2d", { 4, 4, 1 }, { 2, 2, 1 }, 16, 3, false }, 24, 8, false },
	{ { "lab", { 1, 1, 1 }, { 1, 1, 1 }, 16, 7, false }, 104, 8, true },
};

static uint32_t face_size(const struct ocs_pod *pod, uint32_t axis)
{
	return pod->cabled & 1U << axis ? ocs_chips_a_cube(pod) / pod->cube_size[axis] : 0;
}

static void cable_cube(struct ocs_snapshot *plan, bool duplex, uint32_t cube)
{
	const struct ocs_pod *pod = &plan->pod;
	uint32_t first_plane = 0;

	plan->cubes[plan->n_cubes++].cabled = pod->cabled;
	for (uint32_t dir = 0; dir < OCS_DIRS; dir++) {
		uint32_t planes = face_size(pod, OCS_DIR_AXIS(dir)), plane = first_plane;

		for (uint32_t chip = 0; planes && chip < ocs_chips_a_cube(pod); chip++) {
			struct ocs_cable cable = { .end = { cube, chip, dir } };

			if (!ocs_is_link_end(pod->cube_size, chip, dir))
				continue;
			if (duplex) {
				cable.port[OCS_SIDE_A] = plan->n_cables + 1;
				cable.port[OCS_SIDE_B] = plan->n_cables + 1;
			} else {
				cable.switch_id = plane++;
				cable.port[OCS_DIR_IS_PLUS(dir) ? OCS_SIDE_A : OCS_SIDE_B] = cube +
											     1;
			}
			plan->cables[plan->n_cables++] = cable;
		}
		if (!OCS_DIR_IS_PLUS(dir))
			first_plane += planes;
	}
}

static int build(struct ocs_snapshot *plan, const struct preset *preset, uint32_t n_cubes,
		 struct ocs_error *error)
{
	const struct ocs_pod *pod = &preset->pod;
	uint32_t planes = face_size(pod, 0) + face_size(pod, 1) + face_size(pod, 2);
	uint32_t ports_a_cube = preset->duplex ? OCS_DIRS : 1;
	uint32_t n_ports = preset->n_ports;

	if (n_cubes > OCS_MAX_PORTS / ports_a_cube)
		return ocs_fail(error, -EINVAL, "%s can have at most %u cubes, not %u", pod->name,
				OCS_MAX_PORTS / ports_a_cube, n_cubes);
	if (n_cubes * ports_a_cube > n_ports)
		n_ports = MIN(n_cubes * ports_a_cube + preset->n_spares, OCS_MAX_PORTS);

	plan->pod = *pod;
	plan->pod.n_cubes = n_cubes;
	plan->n_switches = preset->duplex ? 1 : MAX(planes, 1);
	plan->switches = calloc(plan->n_switches, sizeof(*plan->switches));
	plan->cubes = calloc(n_cubes, sizeof(*plan->cubes));
	plan->cables = calloc((size_t)n_cubes * 2 * planes + 1, sizeof(*plan->cables));
	if (!plan->switches || !plan->cubes || !plan->cables)
		return ocs_no_memory(error);

	for (uint32_t id = 0; id < plan->n_switches; id++) {
		plan->switches[id] = (struct ocs_switch){ .id = id,
							  .n_ports = { n_ports, n_ports },
							  .loss_budget = OCS_UNKNOWN };
		ocs_copy_name(plan->switches[id].name, ocs_text("ocs%u", id).text);
	}
	for (uint32_t cube = 0; cube < n_cubes; cube++)
		cable_cube(plan, preset->duplex, cube);
	return 0;
}

const char *ocs_preset_name(size_t index)
{
	return index < ARRAY_SIZE(presets) ? presets[index].pod.name : NULL;
}

int ocs_preset(const char *preset, uint32_t n_cubes, struct ocs_snapshot **plan,
	       struct ocs_error *error)
{
	int err;

	*plan = NULL;
	for (size_t i = 0; i < ARRAY_SIZE(presets); i++) {
		if (strcasecmp(preset, presets[i].pod.name))
			continue;
		*plan = calloc(1, sizeof(**plan));
		if (!*plan)
			return ocs_no_memory(error);
		err = build(*plan, &presets[i], n_cubes ?: presets[i].pod.n_cubes, error);
		if (err) {
			ocs_snapshot_free(*plan);
			*plan = NULL;
		}
		return err;
	}
	ocs_error_set(error, "no preset '%.80s'; there are", preset);
	for (size_t i = 0; i < ARRAY_SIZE(presets); i++)
		ocs_error_add(error, "%s %s", i ? "," : "", presets[i].pod.name);
	return -EINVAL;
}
