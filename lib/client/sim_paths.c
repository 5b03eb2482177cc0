// SPDX-License-Identifier: LGPL-2.1-or-later
/* Neighbour reports from the simulator's fibres, which are named for their ports in the plan. */
#include <linux/ocs_sim.h>

#include "internal.h"
#include "model/portmap.h"

struct reader {
	struct ocs_snapshot *snapshot;
	struct ocs_portmap map;
	/* For each cable, the index of its report. */
	size_t *reports;
	/* The switch of the last message, which is most often that of the next. */
	const struct ocs_switch *sw;
};

static uint32_t switch_id(const struct reader *reader, const struct nlattr *name)
{
	const struct ocs_switch *sw = ocs_switch_by_name(reader->snapshot, mnl_attr_get_str(name));

	return sw ? sw->id : OCS_NONE;
}

static void take_path(struct reader *reader, uint32_t sw, const struct nlattr *nest)
{
	uint32_t values[OCS_SIM_A_PATH_MAX + 1] = { [OCS_SIM_A_PATH_PEER_SWITCH] = sw };
	const struct ocs_portmap *map = &reader->map;
	const struct ocs_cable *cable, *peer;
	struct ocs_neighbour *report;

	ocs_for_each_attr(attr, nest + 1, nest->nla_len - NLA_HDRLEN) {
		if (attr->nla_type == OCS_SIM_A_PATH_PEER_SWITCH)
			values[attr->nla_type] = switch_id(reader, attr);
		else if (attr->nla_type == OCS_SIM_A_PATH_IDLE)
			values[attr->nla_type] = true;
		else if (attr->nla_type <= OCS_SIM_A_PATH_MAX)
			values[attr->nla_type] = ocs_attr_number(attr);
	}
	cable = ocs_cable_on(map, ocs_portmap_port(map, sw, values[OCS_SIM_A_PATH_SIDE],
						   values[OCS_SIM_A_PATH_PORT]));
	if (!cable)
		return;
	report = &reader->snapshot->neighbours[reader->reports[cable - reader->snapshot->cables]];
	peer = ocs_cable_on(map, ocs_portmap_port(map, values[OCS_SIM_A_PATH_PEER_SWITCH],
						  values[OCS_SIM_A_PATH_PEER_SIDE],
						  values[OCS_SIM_A_PATH_PEER_PORT]));
	if (values[OCS_SIM_A_PATH_IDLE]) {
		report->heard = OCS_HEARD_IDLE;
	} else if (peer && report->heard != OCS_HEARD_IDLE) {
		report->heard = OCS_HEARD_PEER;
		report->link.peer = peer->end;
	}
}

static int take_paths(const struct nlmsghdr *reply, void *data)
{
	struct reader *reader = data;
	bool simulated = false;

	ocs_for_each_attr(attr, ocs_attrs_of(reply), ocs_attrs_size(reply)) {
		if (attr->nla_type == OCS_SIM_A_SWITCH) {
			if (!reader->sw || strcmp(reader->sw->name, mnl_attr_get_str(attr)))
				reader->sw = ocs_switch_by_name(reader->snapshot,
								mnl_attr_get_str(attr));
			simulated = ocs_is_simulated(reader->sw);
		} else if (simulated && (attr->nla_type & NLA_TYPE_MASK) == OCS_SIM_A_PATH) {
			take_path(reader, reader->sw->id, attr);
		}
	}
	return 0;
}

/* Until a path says otherwise, every link end on a simulated switch hears nobody. */
static int add_silent_reports(struct reader *reader, const bool *simulated)
{
	struct ocs_snapshot *snapshot = reader->snapshot;

	reader->reports = calloc(snapshot->n_cables, sizeof(*reader->reports));
	if (!reader->reports)
		return -ENOMEM;
	for (size_t i = 0; i < snapshot->n_cables; i++) {
		struct ocs_neighbour *report;

		if (!simulated[snapshot->cables[i].switch_id])
			continue;
		reader->reports[i] = snapshot->n_neighbours;
		report = OCS_PUSH(snapshot->neighbours, snapshot->n_neighbours);
		if (!report)
			return -ENOMEM;
		report->link.end = snapshot->cables[i].end;
	}
	return 0;
}

int ocs_sim_add_neighbours(struct ocs_client *client, struct ocs_snapshot *snapshot,
			   struct ocs_error *error)
{
	bool simulated[OCS_MAX_SWITCHES] = {}, any = false;
	struct reader reader = { .snapshot = snapshot };
	int err;

	for (size_t i = 0; i < snapshot->n_switches; i++) {
		simulated[snapshot->switches[i].id] = ocs_is_simulated(&snapshot->switches[i]);
		any |= simulated[snapshot->switches[i].id];
	}
	if (!any || !snapshot->n_cables)
		return 0;
	err = ocs_begin_sim(client, OCS_SIM_CMD_PATH_GET, 0, error);
	if (err)
		return err == -ENOPKG ? 0 : err;

	err = ocs_portmap_init(&reader.map, snapshot, error);
	if (!err && add_silent_reports(&reader, simulated))
		err = ocs_no_memory(error);
	err = err ?: ocs_dump(client, take_paths, &reader, error);
	ocs_portmap_release(&reader.map);
	free(reader.reports);
	return err;
}
