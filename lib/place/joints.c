// SPDX-License-Identifier: LGPL-2.1-or-later
#include "joints.h"

static int compare_ports(const void *left, const void *right)
{
	const struct ocs_port *one = left, *other = right;

	if (one->switch_id != other->switch_id)
		return (int)one->switch_id - (int)other->switch_id;
	if (one->side != other->side)
		return (int)one->side - (int)other->side;
	return (int)one->number - (int)other->number;
}

static void rule_out(struct ocs_joints *joints, const struct ocs_port *port)
{
	const struct ocs_pod *pod = &joints->snapshot->pod;

	if (port && port->pod && !strcmp(port->pod, pod->name) && port->end.cube < pod->n_cubes)
		joints->bad[port->end.cube][port->end.dir] |= BIT64(port->end.chip);
}

static void read_port(struct ocs_joints *joints, const struct ocs_port *port)
{
	const struct ocs_snapshot *snapshot = joints->snapshot;
	const struct ocs_port peer = { .switch_id = port->switch_id,
				       .side = !port->side,
				       .number = port->peer };

	if (port->status == OCS_STATUS_FAILED || port->override == OCS_OVERRIDE_FORCE_BLOCKED)
		rule_out(joints, port);
	/* A mirror that cannot move keeps the port that it points at. */
	if (port->status == OCS_STATUS_FAILED && port->peer)
		rule_out(joints, bsearch(&peer, snapshot->ports, snapshot->n_ports, sizeof(peer),
					 compare_ports));
}

int ocs_joints_init(struct ocs_joints *joints, const struct ocs_snapshot *snapshot,
		    struct ocs_error *error)
{
	const struct ocs_pod *pod = &snapshot->pod;
	const uint32_t corner[OCS_AXES] = {};

	*joints = (struct ocs_joints){ .snapshot = snapshot };
	for (uint32_t host = 0; host < ocs_hosts_a_cube(pod); host++) {
		uint64_t chips = ocs_host_chips(pod, host);

		for (uint64_t left = chips; left; left &= left - 1)
			joints->host[ocs_lowest(left)] = chips;
	}
	for (uint32_t axis = 0, stride = 1; axis < OCS_AXES; stride *= pod->cube_size[axis++]) {
		uint32_t size[OCS_AXES];

		memcpy(size, pod->cube_size, sizeof(size));
		joints->inner[axis] = --size[axis] ? ocs_box(pod->cube_size, corner, size) : 0;
		joints->stride[axis] = stride;
		joints->span[axis] = stride * size[axis];
	}
	for (size_t i = 0; i < snapshot->n_switches; i++)
		joints->down[snapshot->switches[i].id] = snapshot->switches[i].state !=
							 OCS_SWITCH_STATE_UP;
	if (!snapshot->n_ports)
		return 0;
	joints->bad = calloc(pod->n_cubes, sizeof(*joints->bad));
	if (!joints->bad)
		return ocs_no_memory(error);
	for (size_t i = 0; i < snapshot->n_ports; i++)
		read_port(joints, &snapshot->ports[i]);
	return 0;
}

void ocs_joints_release(struct ocs_joints *joints)
{
	free(joints->bad);
}

static const struct ocs_cable *first_cable(const struct ocs_snapshot *snapshot, uint32_t cube)
{
	size_t low = 0, high = snapshot->n_cables;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (snapshot->cables[middle].end.cube < cube)
			low = middle + 1;
		else
			high = middle;
	}
	return snapshot->cables + low;
}

struct ocs_cables ocs_cables_of(const struct ocs_snapshot *snapshot, uint32_t cube)
{
	if (!snapshot->n_cables)
		return (struct ocs_cables){};
	return (struct ocs_cables){ first_cable(snapshot, cube), first_cable(snapshot, cube + 1) };
}

uint64_t ocs_free_hosts(const struct ocs_joints *joints, const struct ocs_site *site,
			uint32_t index, uint64_t own)
{
	const struct ocs_cube *cube = &site->snapshot->cubes[index];
	uint64_t chips = ocs_site_free_chips(site, index, NULL) & ~own;
	uint64_t lacking = ocs_all_chips(site->snapshot->pod.cube_size) & ~chips;

	/* Nobody knows where the light of a leftover goes, so its cube is for one slice only. */
	if (!chips || (cube->hold & OCS_HOLD_LEFTOVER && cube->used & ~own) ||
	    (cube->hold & OCS_HOLD_PORT && !joints->bad))
		return 0;
	for (; lacking; lacking &= ~joints->host[ocs_lowest(lacking)])
		chips &= ~joints->host[ocs_lowest(lacking)];
	return chips;
}

/* Taking a cube with a leftover circuit bars others, so those go last even if damaged. */
enum ocs_wear ocs_graph_wear(const struct ocs_cube *cube)
{
	return cube->hold & OCS_HOLD_LEFTOVER ? OCS_WEAR_LEFTOVER : ocs_cube_wear(cube);
}

int ocs_wire_graph(const struct ocs_snapshot *snapshot, const struct ocs_design *design,
		   struct ocs_link **links, size_t *n_links, uint32_t *n_unusable,
		   struct ocs_error *error)
{
	struct ocs_snapshot sound = *snapshot;
	struct ocs_joints joints;
	uint64_t *chips;
	int err;

	*n_unusable = 0;
	sound.n_cables = 0;
	sound.cables = calloc(snapshot->n_cables + 1, sizeof(*sound.cables));
	chips = calloc(OCS_MAX_CUBES, sizeof(*chips));
	err = ocs_joints_init(&joints, snapshot, error);
	if (!err && (!sound.cables || !chips))
		err = ocs_no_memory(error);
	for (size_t i = 0; !err && i < design->n_members; i++)
		chips[design->members[i].cube % OCS_MAX_CUBES] = design->members[i].chips;
	for (size_t i = 0; !err && i < snapshot->n_cables; i++) {
		const struct ocs_cable *cable = &snapshot->cables[i];

		if (ocs_is_joint(&joints, cable, UINT64_MAX))
			sound.cables[sound.n_cables++] = *cable;
		else
			*n_unusable += chips[cable->end.cube] >> cable->end.chip & 1;
	}
	err = err ?: ocs_graph_design(&sound, design, links, n_links, error);
	ocs_joints_release(&joints);
	free(sound.cables);
	free(chips);
	return err;
}
