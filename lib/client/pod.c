// SPDX-License-Identifier: LGPL-2.1-or-later
/* Changes to a pod that move no mirror. */
#include "internal.h"

/* Fills @ids with the kernel's id for each switch id of @plan that has a cable. */
static int match_switches(struct ocs_client *client, const struct ocs_snapshot *plan, uint32_t *ids,
			  struct ocs_error *error)
{
	struct ocs_snapshot *now;
	int err;

	err = ocs_snapshot_take(client, &(struct ocs_query){ .parts = OCS_PART_SWITCHES }, &now,
				error);
	if (err)
		return err;
	memset(ids, 0xff, OCS_MAX_SWITCHES * sizeof(*ids));
	for (size_t i = 0; i < plan->n_cables && !err; i++) {
		const struct ocs_switch *planned = ocs_switch_by_id(plan,
								    plan->cables[i].switch_id);
		const struct ocs_switch *found;

		if (!planned || planned->id >= OCS_MAX_SWITCHES) {
			err = ocs_fail(error, -EINVAL, "a cable has a switch that the plan lacks");
		} else if (ids[planned->id] == OCS_NONE) {
			found = ocs_switch_by_name(now, planned->name);
			if (found)
				ids[planned->id] = found->id;
			else
				err = ocs_fail(error, -ENOENT, "no such switch: '%s'",
					       planned->name);
		}
		if (err)
			error->item = i;
	}
	ocs_snapshot_free(now);
	return err;
}

static void put_cable(struct nlmsghdr *request, const struct ocs_cable *cable, uint32_t switch_id)
{
	struct nlattr *nest = mnl_attr_nest_start(request, OCS_A_CABLE);

	mnl_attr_put_u32(request, OCS_A_CABLE_CUBE, cable->end.cube);
	mnl_attr_put_u8(request, OCS_A_CABLE_CHIP, cable->end.chip);
	mnl_attr_put_u8(request, OCS_A_CABLE_DIR, cable->end.dir);
	mnl_attr_put_u32(request, OCS_A_CABLE_SWITCH_ID, switch_id);
	for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++)
		if (cable->port[side])
			mnl_attr_put_u32(request, OCS_A_CABLE_A + side, cable->port[side]);
	mnl_attr_nest_end(request, nest);
}

static void put_host(struct ocs_client *client, const struct ocs_host *host)
{
	struct nlattr *nest = mnl_attr_nest_start(client->request, OCS_A_HOST);

	mnl_attr_put_u32(client->request, OCS_A_HOST_CUBE, host->cube);
	mnl_attr_put_u8(client->request, OCS_A_HOST_INDEX, MIN(host->index, UINT8_MAX));
	ocs_put_name(client, OCS_A_HOST_NAME, host->name);
	mnl_attr_nest_end(client->request, nest);
}

static void put_label(struct ocs_client *client, const struct ocs_label *label)
{
	struct nlattr *nest = mnl_attr_nest_start(client->request, OCS_A_LABEL);

	ocs_put_end(client, OCS_A_LABEL_CUBE, label->end);
	ocs_put_name(client, OCS_A_LABEL_INTERFACE, *label->interface ? label->interface : NULL);
	if (ocs_has_mac(label))
		mnl_attr_put(client->request, OCS_A_LABEL_MAC, sizeof(label->mac), label->mac);
	mnl_attr_nest_end(client->request, nest);
}

int ocs_pod_load(struct ocs_client *client, const struct ocs_snapshot *plan, unsigned int flags,
		 struct ocs_error *error)
{
	size_t size = plan->n_cables * OCS_NEST_SIZE +
		      (plan->n_hosts + plan->n_labels) * (OCS_NEST_SIZE + OCS_NAME_SIZE);
	uint32_t ids[OCS_MAX_SWITCHES];
	int err;

	err = match_switches(client, plan, ids, error);
	if (err)
		return err;
	ocs_begin(client, OCS_CMD_POD_SET, flags);
	ocs_put_name(client, OCS_A_POD, plan->pod.name);
	ocs_put_xyz(client, OCS_A_CUBE_SIZE, plan->pod.cube_size);
	ocs_put_xyz(client, OCS_A_HOST_SIZE, plan->pod.host_size);
	mnl_attr_put_u32(client->request, OCS_A_CUBES, plan->pod.n_cubes);
	ocs_put_flag(client, OCS_A_PRUNE, flags & OCS_PRUNE);
	err = ocs_reserve(client, size, error);
	if (err)
		return err;
	for (size_t i = 0; i < plan->n_cables; i++)
		put_cable(client->request, &plan->cables[i], ids[plan->cables[i].switch_id]);
	for (size_t i = 0; i < plan->n_hosts; i++)
		put_host(client, &plan->hosts[i]);
	for (size_t i = 0; i < plan->n_labels; i++)
		put_label(client, &plan->labels[i]);
	return ocs_commit(client, error);
}

int ocs_pod_delete(struct ocs_client *client, const char *pod, unsigned int flags,
		   struct ocs_error *error)
{
	ocs_begin(client, OCS_CMD_POD_DEL, flags);
	ocs_put_name(client, OCS_A_POD, pod);
	return ocs_commit(client, error);
}

int ocs_mark_set(struct ocs_client *client, const struct ocs_mark *mark, unsigned int flags,
		 struct ocs_error *error)
{
	ocs_begin(client, OCS_CMD_MARK_SET, flags);
	ocs_put_name(client, OCS_A_POD, *mark->pod ? mark->pod : NULL);
	mnl_attr_put_u32(client->request, OCS_A_CUBE, mark->what.cube);
	mnl_attr_put_u64(client->request, OCS_A_CHIPS, mark->what.chips);
	mnl_attr_put_u8(client->request, OCS_A_HEALTH, mark->health);
	ocs_put_text(client, OCS_A_REASON, mark->reason, OCS_MAX_TEXT);
	if (mark->time)
		mnl_attr_put_u64(client->request, OCS_A_TIME, mark->time);
	return ocs_commit(client, error);
}

int ocs_neighbours_report(struct ocs_client *client, const char *pod,
			  const struct ocs_neighbour *reports, size_t count, unsigned int flags,
			  struct ocs_error *error)
{
	int err;

	ocs_begin(client, OCS_CMD_NEIGHBOUR_SET, flags);
	ocs_put_name(client, OCS_A_POD, pod);
	err = ocs_reserve(client, count * OCS_NEST_SIZE, error);
	if (err)
		return err;
	for (size_t i = 0; i < count; i++)
		ocs_put_link(client, &reports[i]);
	return ocs_ask(client, NULL, NULL, error);
}
