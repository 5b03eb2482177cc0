// SPDX-License-Identifier: LGPL-2.1-or-later
/* Making, breaking and removing simulated pods. */
#include <ocs/sim.h>

#include "internal.h"

static int take(struct ocs_client *client, unsigned int parts, const char *pod,
		struct ocs_snapshot **snapshot, struct ocs_error *error)
{
	return ocs_snapshot_take(client, &(struct ocs_query){ .parts = parts, .pod = pod },
				 snapshot, error);
}

/* The N of a switch called ocsN, or OCS_NONE. */
static uint32_t number_of(const struct ocs_switch *sw)
{
	const char *digits = sw->name + strlen("ocs");
	uint32_t number;

	if (strncmp(sw->name, "ocs", strlen("ocs")) ||
	    !ocs_scan_number(&digits, UINT16_MAX, &number))
		return OCS_NONE;
	return number;
}

/* A pod that exists must be the same; its switches are made again if the simulator lost them. */
static int number_existing(struct ocs_client *client, const struct ocs_snapshot *plan,
			   uint32_t *first, struct ocs_error *error)
{
	struct ocs_snapshot *old;
	int err = take(client, OCS_PART_CABLES | OCS_PART_SWITCHES, plan->pod.name, &old, error);

	if (err)
		return err;
	*first = OCS_NONE;
	if (old->n_cables == plan->n_cables &&
	    !memcmp(&old->pod, &plan->pod, offsetof(struct ocs_pod, firmware)))
		*first = number_of(ocs_switch_by_id(old, old->cables->switch_id));
	if (*first == OCS_NONE)
		err = ocs_fail(error, -EEXIST, "pod %s exists, with %u cubes; destroy it first",
			       old->pod.name, old->pod.n_cubes);
	ocs_snapshot_free(old);
	return err;
}

/* Choose the number of the first switch. Returns 1 if the pod exists already. */
static int choose_numbers(struct ocs_client *client, const struct ocs_snapshot *now,
			  const struct ocs_snapshot *plan, bool named, uint32_t *first,
			  struct ocs_error *error)
{
	*first = 0;
	for (const struct ocs_switch *sw = now->switches; sw < now->switches + now->n_switches;
	     sw++) {
		if (!ocs_is_simulated(sw))
			return ocs_fail(error, -EBUSY,
					"%s is a real switch; simulate on another machine",
					sw->name);
		if (now->n_pods && number_of(sw) != OCS_NONE)
			*first = MAX(*first, number_of(sw) + 1);
	}
	for (size_t i = 0; i < now->n_pods; i++)
		if (!strcmp(now->pods[i].name, plan->pod.name))
			return number_existing(client, plan, first, error) ?: 1;
	if (now->n_pods && !named)
		return ocs_fail(error, -EEXIST,
				"there is a pod already, %s; destroy it, or give the new one a name",
				now->pods->name);
	if (now->n_pods && now->n_switches + plan->n_switches > OCS_MAX_SWITCHES)
		return ocs_fail(error, -EINVAL, "%zu more switches would pass the limit of %d",
				plan->n_switches, OCS_MAX_SWITCHES);
	return 0;
}

static int make_switches(struct ocs_client *client, const struct ocs_snapshot *plan,
			 uint32_t settle_ms, unsigned int flags, struct ocs_error *error)
{
	int err = 0;

	for (size_t i = 0; i < plan->n_switches && !err; i++) {
		const struct ocs_switch *sw = &plan->switches[i];

		err = ocs_begin_sim(client, OCS_SIM_CMD_SWITCH_NEW, flags, error);
		if (err)
			break;
		ocs_put_name(client, OCS_SIM_A_SWITCH, sw->name);
		mnl_attr_put_u32(client->request, OCS_SIM_A_A_PORTS, sw->n_ports[OCS_SIDE_A]);
		mnl_attr_put_u32(client->request, OCS_SIM_A_B_PORTS, sw->n_ports[OCS_SIDE_B]);
		mnl_attr_put_u32(client->request, OCS_SIM_A_SETTLE_MS, settle_ms);
		mnl_attr_put_u32(client->request, OCS_SIM_A_SEED, number_of(sw));
		ocs_put_flag(client, OCS_SIM_A_DUPLEX,
			     plan->cables->port[OCS_SIDE_A] && plan->cables->port[OCS_SIDE_B]);
		err = ocs_ask(client, NULL, NULL, error);
		if (err == -EEXIST)
			ocs_error_add(error, ": %s; destroy it first", sw->name);
	}
	return err;
}

static int build(struct ocs_client *client, const struct ocs_snapshot *now,
		 const struct ocs_snapshot *plan, uint32_t settle_ms, bool exists,
		 struct ocs_error *error)
{
	struct ocs_error ignored;
	int err = make_switches(client, plan, settle_ms, 0, error);

	for (size_t i = 0; i < plan->n_switches && !err; i++)
		err = ocs_switch_read(client, plan->switches[i].name, NULL, error);
	if (!err && !exists)
		err = ocs_pod_load(client, plan, 0, error);
	for (size_t i = 0; i < plan->n_switches && err; i++)
		if (!ocs_switch_by_name(now, plan->switches[i].name))
			ocs_switch_delete(client, plan->switches[i].name, 0, &ignored);
	return err;
}

static int create(struct ocs_client *client, const struct ocs_sim_pod *pod, unsigned int flags,
		  struct ocs_snapshot *plan, struct ocs_error *error)
{
	struct ocs_snapshot *now;
	int exists, err;
	uint32_t first;

	if (pod->settle_ms > OCS_SIM_MAX_SETTLE_MS)
		return ocs_fail(error, -EINVAL, "the settle time is at most %d ms",
				OCS_SIM_MAX_SETTLE_MS);
	if (pod->name && strlen(pod->name) > OCS_MAX_NAME)
		return ocs_fail(error, -EINVAL, "a name has at most %d bytes", OCS_MAX_NAME);
	if (pod->name)
		strncpy(plan->pod.name, pod->name, OCS_MAX_NAME);
	err = take(client, OCS_PART_PODS | OCS_PART_SWITCHES, NULL, &now, error);
	if (err)
		return err;

	exists = choose_numbers(client, now, plan, pod->name, &first, error);
	for (size_t i = 0; i < plan->n_switches; i++)
		ocs_copy_name(plan->switches[i].name, ocs_text("ocs%zu", first + i).text);
	err = exists < 0 ? exists : make_switches(client, plan, pod->settle_ms, OCS_DRY_RUN, error);
	/* The kernel judges the name and the size before any switch is made. */
	if (!err && !exists)
		err = ocs_pod_load(client, &(struct ocs_snapshot){ .pod = plan->pod }, OCS_DRY_RUN,
				   error);
	if (!err && !(flags & OCS_DRY_RUN))
		err = build(client, now, plan, pod->settle_ms, exists, error);
	ocs_snapshot_free(now);
	return err;
}

int ocs_sim_create(struct ocs_client *client, const struct ocs_sim_pod *pod, unsigned int flags,
		   struct ocs_snapshot **plan, struct ocs_error *error)
{
	int err = ocs_preset(pod->preset, pod->n_cubes, plan, error);

	if (!err)
		err = create(client, pod, flags, *plan, error);
	if (err) {
		ocs_snapshot_free(*plan);
		*plan = NULL;
	}
	return err;
}

/* It is no error if the unit has gone already, with its module or without. */
int ocs_sim_unplug(struct ocs_client *client, const char *sw, struct ocs_error *error)
{
	int err = ocs_begin_sim(client, OCS_SIM_CMD_SWITCH_DEL, 0, error);

	ocs_put_name(client, OCS_SIM_A_SWITCH, sw);
	err = err ?: ocs_ask(client, NULL, NULL, error);
	return err == -ENOENT || err == -ENOPKG ? 0 : err;
}

/* Cutting the power first lets the slices go at once, whatever state the switches are in. */
static int dismantle(struct ocs_client *client, const struct ocs_snapshot *pod, const bool *cabled,
		     struct ocs_error *error)
{
	struct ocs_transaction transaction;
	int err = 0;

	for (size_t i = 0; i < pod->n_switches && !err; i++) {
		if (!cabled[pod->switches[i].id])
			continue;
		err = ocs_sim_unplug(client, pod->switches[i].name, error);
		if (!err)
			err = ocs_switch_fence(client, pod->switches[i].name, 0, error);
	}
	for (size_t i = 0; i < pod->n_slices && !err; i++)
		err = ocs_slice_delete(client,
				       &(struct ocs_request){ .flags = OCS_FORCE,
							      .name = pod->slices[i].name },
				       &transaction, error);
	return err ?: ocs_pod_delete(client, pod->pod.name, 0, error);
}

/* Fill in the switches that @name is cabled to. Returns 1 if they are all simulated. */
static int survey(struct ocs_client *client, const char *name, struct ocs_snapshot **pod,
		  bool *cabled, struct ocs_error *error)
{
	int err = take(client, OCS_PART_CABLES | OCS_PART_SWITCHES | OCS_PART_SLICES, name, pod,
		       error);

	if (err)
		return err;
	for (size_t i = 0; i < (*pod)->n_cables; i++)
		cabled[(*pod)->cables[i].switch_id] = true;
	for (size_t i = 0; i < (*pod)->n_switches; i++)
		if (cabled[(*pod)->switches[i].id] && !ocs_is_simulated(&(*pod)->switches[i]))
			return 0;
	return !!(*pod)->n_cables;
}

/* Adds its switches to @doomed, or if it stays to @spared. */
static int destroy_pod(struct ocs_client *client, const char *name, const char *only,
		       unsigned int flags, bool *doomed, bool *spared, struct ocs_error *error)
{
	bool cabled[OCS_MAX_SWITCHES] = {}, chosen = !only || !strcmp(name, only);
	struct ocs_snapshot *pod;
	int simulated = survey(client, name, &pod, cabled, error), err = MIN(simulated, 0);

	if (only && chosen && !simulated)
		err = ocs_fail(error, -EINVAL, "pod %s is not simulated", name);
	for (int id = 0; id < OCS_MAX_SWITCHES; id++)
		(chosen && simulated ? doomed : spared)[id] |= cabled[id];
	if (!err && chosen && simulated && !(flags & OCS_DRY_RUN))
		err = dismantle(client, pod, cabled, error);
	ocs_snapshot_free(pod);
	return err;
}

int ocs_sim_destroy(struct ocs_client *client, const char *pod, unsigned int flags,
		    struct ocs_error *error)
{
	bool doomed[OCS_MAX_SWITCHES] = {}, spared[OCS_MAX_SWITCHES] = {};
	struct ocs_snapshot *now;
	int err = take(client, OCS_PART_PODS | OCS_PART_SWITCHES, NULL, &now, error);

	if (err)
		return err;
	for (size_t i = 0; i < now->n_pods && !err; i++)
		err = destroy_pod(client, now->pods[i].name, pod, flags, doomed, spared, error);
	for (size_t i = 0; i < now->n_switches && !err && !(flags & OCS_DRY_RUN); i++) {
		const struct ocs_switch *sw = &now->switches[i];

		if (ocs_is_simulated(sw) && (!pod || doomed[sw->id]) && !spared[sw->id])
			err = ocs_switch_delete(client, sw->name, 0, error);
	}
	ocs_snapshot_free(now);
	return err;
}

int ocs_sim_plant(struct ocs_client *client, const struct ocs_sim_fault_spec *fault,
		  unsigned int flags, struct ocs_error *error)
{
	int err = ocs_begin_sim(client, OCS_SIM_CMD_FAULT_NEW, flags, error);

	mnl_attr_put_u8(client->request, OCS_SIM_A_FAULT, fault->fault);
	ocs_put_port(client, OCS_SIM_A_SWITCH, OCS_SIM_A_SIDE, &fault->port);
	if (fault->peer.number)
		ocs_put_port(client, OCS_SIM_A_PEER_SWITCH, OCS_SIM_A_PEER_SIDE, &fault->peer);
	if (fault->loss)
		mnl_attr_put_u32(client->request, OCS_SIM_A_LOSS, fault->loss);
	mnl_attr_put_u32(client->request, OCS_SIM_A_SKIP, fault->skip);
	mnl_attr_put_u32(client->request, OCS_SIM_A_COUNT, fault->count ?: 1);
	err = err ?: ocs_ask(client, NULL, NULL, error);
	if (err || flags & OCS_DRY_RUN || fault->fault == OCS_SIM_FAULT_HANG)
		return err;
	err = ocs_switch_read(client, fault->port.sw, NULL, error);
	return err || !fault->peer.number ? err
					  : ocs_switch_read(client, fault->peer.sw, NULL, error);
}

int ocs_sim_repair(struct ocs_client *client, const struct ocs_port_name *where, unsigned int flags,
		   struct ocs_error *error)
{
	int err = ocs_begin_sim(client, OCS_SIM_CMD_FAULT_DEL, flags, error);

	if (where)
		ocs_put_port(client, OCS_SIM_A_SWITCH, OCS_SIM_A_SIDE, where);
	err = err ?: ocs_ask(client, NULL, NULL, error);
	/* The first read-back shows the core what to put right; the second waits for that. */
	for (int i = 0; i < 2 && !err && !(flags & OCS_DRY_RUN); i++)
		err = ocs_switch_read(client, where ? where->sw : NULL, NULL, error);
	return err;
}
