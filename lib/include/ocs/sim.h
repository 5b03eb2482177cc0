/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The preset pods, and the simulator that provides their switches. */
#ifndef OCS_SIM_H
#define OCS_SIM_H

#include <linux/ocs_sim.h>
#include <ocs/client.h>

#pragma GCC visibility push(default)

/**
 * struct ocs_sim_pod - a simulated pod to make
 * @preset: tpu-v4, tpu-v5p, ironwood, 2d or lab
 * @name: needed for a pod beside another; NULL names it after its preset
 * @n_cubes: 0 for those of the preset; the switches grow to fit more
 * @settle_ms: how long a switch takes over one batch
 */
struct ocs_sim_pod {
	const char *preset;
	const char *name;
	uint32_t n_cubes;
	uint32_t settle_ms;
};

/**
 * struct ocs_sim_fault_spec - a fault to plant
 * @fault: its kind
 * @port: its port, or with number 0 its switch
 * @peer: the other port of a crossing
 * @loss: of a dirty connector, in hundredths of a dB
 * @skip: the batches that a half or late switch first lets pass
 * @count: those that it then spoils; 0 means 1
 */
struct ocs_sim_fault_spec {
	enum ocs_sim_fault fault;
	struct ocs_port_name port;
	struct ocs_port_name peer;
	uint32_t loss;
	uint32_t skip;
	uint32_t count;
};

/* The presets, counted from 0; NULL after the last. */
const char *ocs_preset_name(size_t index);
/* The plan of a preset: its pod, switches, cables and free cubes. No socket is involved. */
int ocs_preset(const char *preset, uint32_t n_cubes, struct ocs_snapshot **plan,
	       struct ocs_error *error);

/* Make the switches and load the pod. The caller frees *@plan, which is what was made. */
int ocs_sim_create(struct ocs_client *client, const struct ocs_sim_pod *pod, unsigned int flags,
		   struct ocs_snapshot **plan, struct ocs_error *error);
/* Remove a simulated pod with its slices and switches or, with no @pod, all that is simulated. */
int ocs_sim_destroy(struct ocs_client *client, const char *pod, unsigned int flags,
		    struct ocs_error *error);
/* Both return once the core has seen the effect, unless a switch hangs. */
int ocs_sim_plant(struct ocs_client *client, const struct ocs_sim_fault_spec *fault,
		  unsigned int flags, struct ocs_error *error);
/* Repair a port, or with number 0 a switch, or with NULL everything. */
int ocs_sim_repair(struct ocs_client *client, const struct ocs_port_name *where, unsigned int flags,
		   struct ocs_error *error);

#pragma GCC visibility pop

#endif
