/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Simulated switches. This is hardware and its driver only: it knows nothing
 * of pods, and the core knows nothing of it.
 */
#ifndef _OCS_SIM_H
#define _OCS_SIM_H

#include <linux/hrtimer.h>
#include <linux/mutex.h>
#include <linux/platform_device.h>
#include <linux/workqueue.h>
#include <linux/xarray.h>

#include "netlink_gen.h"
#include "ocs_driver.h"
#include "refuse.h"

#define SIM_NAME "ocs_sim"

/**
 * struct sim_port - a mirror, its socket, and the fibre that belongs there
 * @sw: its switch
 * @plugged: the port whose fibre is in this socket; itself unless crossed
 * @socket: the port that has its fibre
 * @moves: how often the mirror has moved
 * @number: counts from 1
 * @peer: the port that the mirror points at, or 0
 * @dirt: what its fibre loses extra, in hundredths of a dB
 * @side: enum ocs_side
 * @blocked: its shutter is closed
 * @stuck: the mirror cannot move
 * @failed: and the switch has noticed
 * @cut: its fibre carries no light
 * @idle: the transceiver on its fibre is off
 */
struct sim_port {
	struct sim_switch *sw;
	struct sim_port *plugged;
	struct sim_port *socket;
	u32 moves;
	u16 number;
	u16 peer;
	u16 dirt;
	u8 side;
	bool blocked;
	bool stuck;
	bool failed;
	bool cut;
	bool idle;
};

/**
 * struct sim_switch - one unit; it keeps its mirrors while no driver is bound
 * @id: its index in sim_switches
 * @name: its name in the core
 * @pdev: its device
 * @settle_ms: how long a batch that moves mirrors takes
 * @seed: fixes the loss of its paths
 * @duplex: its A fibres only send and its B fibres only receive
 * @offline: it has no power
 * @hung: it does not answer
 * @spoil: how it spoils batches: %OCS_SIM_FAULT_HALF or %OCS_SIM_FAULT_LATE
 * @spoil_skip: the batches to let pass first
 * @spoil_count: the batches to spoil
 * @core: the switch in the core while the driver is bound
 * @batch: the batch that it owes an answer to
 * @half: it will apply half of @batch
 * @settled: the time for @batch has passed
 * @timer: that time
 * @work: answers @batch
 * @keepalive: notices a hang while no batch would
 * @n_ports: for each side
 * @ports: the A ports, then the B ports
 */
struct sim_switch {
	u32 id;
	char name[OCS_MAX_NAME + 1];
	struct platform_device *pdev;
	u32 settle_ms;
	u32 seed;
	bool duplex;
	bool offline;
	bool hung;
	enum ocs_sim_fault spoil;
	u32 spoil_skip;
	u32 spoil_count;
	struct ocs_switch *core;
	struct ocs_batch *batch;
	bool half;
	bool settled;
	struct hrtimer timer;
	struct work_struct work;
	struct delayed_work keepalive;
	unsigned int n_ports[2];
	struct sim_port ports[];
};

/*
 * sim_lock guards the table and all simulated hardware, since fibres cross
 * between switches. It may be held while calling the core. Making or removing a
 * switch also takes sim_config_lock, outside it, to keep that across a probe.
 */
extern struct mutex sim_lock; /* the table and the hardware */
extern struct mutex sim_config_lock; /* making and removing */
extern struct xarray sim_switches;
extern struct genl_family sim_family;
extern struct platform_driver sim_driver;

static inline unsigned int sim_n_ports(const struct sim_switch *sw)
{
	return sw->n_ports[OCS_SIDE_A] + sw->n_ports[OCS_SIDE_B];
}

#define ocs_for_each_sim_port(it, sw) \
	for (struct sim_port * (it) = (sw)->ports; (it) < (sw)->ports + sim_n_ports(sw); (it)++)

/* NULL if there is no such port, as for number 0. */
static inline struct sim_port *sim_port(struct sim_switch *sw, enum ocs_side side, u32 number)
{
	if (!number || number > sw->n_ports[side])
		return NULL;
	return &sw->ports[(side == OCS_SIDE_B ? sw->n_ports[OCS_SIDE_A] : 0) + number - 1];
}

static inline struct sim_port *sim_peer(const struct sim_port *port)
{
	return sim_port(port->sw, !port->side, port->peer);
}

/* device.c */
struct sim_switch *sim_get_switch(struct genl_info *info, int type);
struct sim_port *sim_get_port(struct genl_info *info, int type);
void sim_switch_remove(struct sim_switch *sw);

/* driver.c */
void sim_driver_init(struct sim_switch *sw);
void sim_park(struct sim_port *a);
void sim_report_state(struct sim_switch *sw);
void sim_report_change(struct sim_switch *sw);

/* plant.c */
void sim_read(const struct sim_port *port, struct ocs_reading *reading);
void sim_cross(struct sim_port *one, struct sim_port *other);

#endif
