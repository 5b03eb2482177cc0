// SPDX-License-Identifier: GPL-2.0-only
/* Foreign circuits, and slices made of them. */
#include "client/internal.h"
#include "soak.h"

static bool is_out_of_order(const struct port *port)
{
	return port->flaw || port->blocked;
}

/* ocs_switch_delete() would take the simulated unit away too. */
static void delete_record_of(uint32_t sw)
{
	ocs_begin(soak.client, OCS_CMD_SWITCH_DEL, 0);
	ocs_put_name(soak.client, OCS_A_SWITCH, name_of(port_at(sw, OCS_SIDE_A, 1)).sw);
	must(ocs_commit(soak.client, &soak.error));
}

/*
 * The simulator's light would not outlive a reload. So the kernel is made to forget all while the
 * driver is away, and then finds every circuit as a foreign one.
 */
enum outcome op_forget(void)
{
	static uint8_t lit[ARRAY_SIZE(model.ports)];
	struct ocs_snapshot *plan;

	if (model.trouble || choose_port_if(is_out_of_order))
		return SKIPPED;
	note("forget the pod");
	plan = look(OCS_PART_CABLES | OCS_PART_SWITCHES, NULL);
	for (uint32_t sw = 0; sw < model.n_switches; sw++) {
		bind_driver(sw, false);
		must(ocs_switch_fence(soak.client, name_of(port_at(sw, OCS_SIDE_A, 1)).sw, 0,
				      &soak.error));
	}
	ocs_for_each_model_port(port)
		lit[port - model.ports] = port->peer;
	for (uint32_t i = 1; i <= MAX_SLICES; i++)
		if (model.slices[i].id)
			delete_slice(&model.slices[i], 0);
	must(ocs_pod_delete(soak.client, model.pod.name, 0, &soak.error));
	for (uint32_t sw = 0; sw < model.n_switches; sw++) {
		delete_record_of(sw);
		bind_driver(sw, true);
	}
	wait_for_switches();
	must(ocs_pod_load(soak.client, plan, 0, &soak.error));
	ocs_snapshot_free(plan);

	ocs_for_each_model_port(port)
		model_join(port, lit[port - model.ports], FOREIGN);
	for (uint32_t cube = 0; cube < model.pod.n_cubes; cube++)
		model_mark((struct ocs_member){ cube, model.whole }, OCS_HEALTH_HEALTHY);
	check_all();
	return DONE;
}

static bool is_foreign_cable(const struct port *port)
{
	return port->owner == FOREIGN && port->cabled;
}

static void commit_cluster(struct slice *slice, const struct ocs_cluster *cluster)
{
	struct layout layout;

	layout_read(&layout, &cluster->slice);
	layout.n_links = cluster->n_links;
	memcpy(layout.links, cluster->links, cluster->n_links * sizeof(*cluster->links));
	layout_wire(&layout);
	ocs_for_each_model_member(member, &layout)
		require(!(member->chips & model.cubes[member->cube].used), "c%u is in a slice",
			member->cube);
	commit_layout(slice, &layout, false);
	ocs_for_each_model_port(port)
		require(port->owner != index_of(slice) || port->peer == port->want,
			"%s was not in place to be adopted", text_of(port).text);
}

static enum outcome take_cluster(struct slice *slice, const struct ocs_cluster *cluster)
{
	const struct ocs_request request = { .flags = choose_flags(),
					     .name = slice->name,
					     .owner = OWNER };
	enum outcome outcome;
	int err;

	note("adopt the %s at c%u as %s flags %#x: %s", ocs_topology_name(cluster->slice.topology),
	     cluster->slice.members->cube, slice->name, request.flags, cluster->why);
	err = ocs_slice_adopt(soak.client, &request, cluster, &soak.told, &soak.error);
	outcome = judge(err, cluster->barred ? -EBUSY : 0, model.switch_trouble, request.flags);
	if (outcome == DONE)
		commit_cluster(slice, cluster);
	return outcome;
}

enum outcome op_adopt(void)
{
	enum outcome outcome = SKIPPED;
	struct ocs_clusters clusters;
	struct ocs_snapshot *seen;
	struct slice *slice;

	if (soak.urgent && !choose_port_if(is_foreign_cable) && choose_port_if(is_of_a_slice))
		op_forget();
	slice = choose_slice(false);
	if (!slice || !choose_port_if(is_foreign_cable))
		return SKIPPED;
	seen = look(OCS_PART_CUBES | OCS_PART_SWITCHES | OCS_PART_CABLES | OCS_PART_CIRCUITS, NULL);
	must(ocs_clusters_find(seen, &clusters, &soak.error));
	if (clusters.count)
		outcome = take_cluster(slice, &clusters.all[roll(clusters.count)]);
	ocs_clusters_release(&clusters);
	ocs_snapshot_free(seen);
	return outcome;
}
