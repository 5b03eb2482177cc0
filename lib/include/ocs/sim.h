/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/sim.h
 *
 * The preset pods, and the simulator that provides their switches.
 */
#ifndef OCS_SIM_H
#define OCS_SIM_H

#include <linux/ocs_sim.h>
#include <ocs/client.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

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

/**
 * ocs_preset_name() - list the presets
 * @index: counts from 0
 *
 * Return: a name, or NULL after the last.
 */
const char *ocs_preset_name(size_t index);

/**
 * ocs_preset() - get the plan of a preset, with no socket involved
 * @preset: its name, as in &struct ocs_sim_pod
 * @n_cubes: 0 for those of the preset
 * @plan: gets its pod, switches, cables and free cubes, for ocs_snapshot_free()
 * @error: why it failed
 */
int ocs_preset(const char *preset, uint32_t n_cubes, struct ocs_snapshot **plan,
	       struct ocs_error *error);

/**
 * ocs_sim_create() - make simulated switches and load a pod on them
 * @client: from ocs_open()
 * @pod: what to make
 * @flags: %OCS_DRY_RUN or 0
 * @plan: gets what was made, for ocs_snapshot_free()
 * @error: why it failed
 */
int ocs_sim_create(struct ocs_client *client, const struct ocs_sim_pod *pod, unsigned int flags,
		   struct ocs_snapshot **plan, struct ocs_error *error);

/**
 * ocs_sim_destroy() - remove a simulated pod, with its slices and switches
 * @client: from ocs_open()
 * @pod: its name, or NULL for all that is simulated
 * @flags: %OCS_DRY_RUN or 0
 * @error: why it failed
 */
int ocs_sim_destroy(struct ocs_client *client, const char *pod, unsigned int flags,
		    struct ocs_error *error);

/**
 * ocs_sim_plant() - plant a fault in the simulator
 * @client: from ocs_open()
 * @fault: its kind and place
 * @flags: %OCS_DRY_RUN or 0
 * @error: why it failed
 *
 * It returns once the core has seen the effect, unless a switch hangs.
 */
int ocs_sim_plant(struct ocs_client *client, const struct ocs_sim_fault_spec *fault,
		  unsigned int flags, struct ocs_error *error);

/**
 * ocs_sim_repair() - take faults out of the simulator
 * @client: from ocs_open()
 * @where: a port, or with number 0 a switch, or NULL for everything
 * @flags: %OCS_DRY_RUN or 0
 * @error: why it failed
 *
 * It returns once the core has seen the effect, unless a switch hangs.
 */
int ocs_sim_repair(struct ocs_client *client, const struct ocs_port_name *where, unsigned int flags,
		   struct ocs_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
