/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What should be so. The model places nothing: it is told where a slice went, judges that, and
 * works out the circuits by itself. It has no pointers, so an assignment saves it.
 */
#ifndef SOAK_MODEL_H
#define SOAK_MODEL_H

#include <ocs/ocs.h>

#include "model/util.h"

#define MAX_CUBES 16
#define MAX_SWITCHES 48
#define MAX_PORTS 136
#define MAX_SLICES 12
#define MAX_SLICE_LINKS 320

/* Who wants a circuit. Slices count from 1. */
enum {
	NOBODY,
	OPERATOR = MAX_SLICES + 1,
	FOREIGN,
};

enum flaw {
	SOUND,
	STUCK,
	CUT,
	DIRTY,
	CROSSED,
};

/**
 * struct port - one port of a switch
 * @sw: the N of its switch, ocsN
 * @side: enum ocs_side
 * @number: counts from 1
 * @cabled: it has @end
 * @end: the link end of its cable
 * @want: the port that it should be joined to, or 0
 * @owner: who wants that
 * @flaw: the fault planted in it
 * @blocked: by an operator
 * @severed: an operator broke the circuit that its slice still wants
 * @fresh: the running operation made its circuit, which must have passed the preflight
 * @loose: the running operation may move it to and fro
 * @peer: where the simulator last showed it
 * @moves: how often it had moved by then
 */
struct port {
	uint8_t sw;
	uint8_t side;
	uint8_t number;
	bool cabled;
	struct ocs_end end;
	uint8_t want;
	uint8_t owner;
	uint8_t flaw;
	bool blocked;
	bool severed;
	bool fresh;
	bool loose;
	uint8_t peer;
	uint32_t moves;
};

/**
 * struct unit - a switch
 * @state: as the kernel should see it
 * @unbound: it has no driver
 * @erratic: it may spoil a batch, or have one still to apply
 */
struct unit {
	enum ocs_switch_state state;
	bool unbound;
	bool erratic;
};

/**
 * struct layout - what a slice is made of
 * @topology: its kind
 * @shape: zeros for a graph
 * @axes: the axis of a cube that each side runs along
 * @n_members: the length of @members
 * @members: in order
 * @n_links: the length of @links
 * @links: the optical ones
 */
struct layout {
	enum ocs_topology topology;
	uint32_t shape[3];
	uint32_t axes[3];
	uint32_t n_members;
	struct ocs_member members[MAX_CUBES];
	uint32_t n_links;
	struct ocs_link links[MAX_SLICE_LINKS];
};

/**
 * struct slice - one of the names that a slice may have
 * @id: 0 while there is none
 * @name: sN, where N is its index
 * @ttl: its lease
 * @heal: ocsd heals it
 * @designed: libocs chose its links
 * @on: where it was asked to go, or empty
 * @broken: a change to it could not be undone
 * @miswired: its last verification said so
 * @layout: its chips and links
 */
struct slice {
	uint32_t id;
	char name[4];
	uint32_t ttl;
	bool heal;
	bool designed;
	char on[16];
	bool broken;
	bool miswired;
	struct layout layout;
};

/**
 * struct cube - masks of chips
 * @used: in slices
 * @failed: marked so
 * @drained: likewise
 * @held: an operator's or a foreign circuit ends on it
 * @troubled: a fault, a block or a misplaced mirror may cost it a change
 * @owner: the slice of each chip
 * @cables: the switch and the two ports of each link end
 */
struct cube {
	uint64_t used;
	uint64_t failed;
	uint64_t drained;
	bool held;
	bool troubled;
	uint8_t owner[OCS_MAX_CUBE_CHIPS];
	struct {
		uint8_t sw;
		uint8_t port[2];
	} cables[OCS_MAX_CUBE_CHIPS][OCS_DIRS];
};

/**
 * struct model - one pod
 * @pod: its geometry
 * @whole: the chips of a cube
 * @n_switches: the length of @units
 * @n_ports: on a side of a switch
 * @last_id: the highest that a slice has had
 * @switch_trouble: some switch is down or erratic
 * @trouble: that, or some cube is troubled
 * @cubes: by number
 * @slices: from 1
 * @units: by number
 * @ports: by switch, side and number, with no gaps
 */
struct model {
	struct ocs_pod pod;
	uint64_t whole;
	uint32_t n_switches;
	uint32_t n_ports;
	uint32_t last_id;
	bool switch_trouble;
	bool trouble;
	struct cube cubes[MAX_CUBES];
	struct slice slices[MAX_SLICES + 1];
	struct unit units[MAX_SWITCHES];
	struct port ports[MAX_SWITCHES * 2 * MAX_PORTS];
};

extern struct model model;

/* NULL for number 0. */
static inline struct port *port_at(uint32_t sw, uint32_t side, uint32_t number)
{
	return number ? &model.ports[(2 * sw + side) * model.n_ports + number - 1] : NULL;
}

static inline struct port *across(const struct port *port, uint32_t number)
{
	return port_at(port->sw, !port->side, number);
}

static inline bool is_slice(uint32_t owner)
{
	return owner && owner <= MAX_SLICES;
}

static inline bool is_of_a_slice(const struct port *port)
{
	return is_slice(port->owner);
}

/* The slice that has the chip at the far end of its cable, or NOBODY. */
static inline uint32_t user_of(const struct port *port)
{
	return port->cabled ? model.cubes[port->end.cube].owner[port->end.chip] : NOBODY;
}

static inline uint32_t index_of(const struct slice *slice)
{
	return slice - model.slices;
}

static inline struct port *end_of_ports(void)
{
	return &model.ports[(size_t)2 * model.n_switches * model.n_ports];
}

#define ocs_for_each_model_port(it) \
	for (struct port * (it) = model.ports; (it) < end_of_ports(); (it)++)
#define ocs_for_each_model_member(it, layout) \
	for (const struct ocs_member *(it) = (layout)->members; \
	     (it) < (layout)->members + (layout)->n_members; (it)++)

/* model.c */
void model_init(const struct ocs_snapshot *plan);
void model_plug(struct port *port, struct ocs_end end);
void model_join(struct port *port, uint32_t peer, uint32_t owner);
void model_lay(struct slice *slice, const struct layout *layout, uint32_t *added,
	       uint32_t *removed);
void model_drop(struct slice *slice);
void model_mark(struct ocs_member chips, enum ocs_health health);
void model_loosen(uint32_t owner);
void model_survey(void);
uint64_t model_free_chips(uint32_t cube);
bool model_is_lit(const struct port *port);
bool model_has_failed_chip(const struct slice *slice);
bool model_allows_state(const struct slice *slice, enum ocs_slice_state state);

/* layout.c */
void layout_read(struct layout *layout, const struct ocs_slice *slice);
void layout_wire(struct layout *layout);
void layout_judge(const struct layout *layout, const struct slice *slice);
uint32_t layout_sound_cubes(uint32_t among);
bool layout_has_box(const uint32_t *shape, uint32_t among);

#endif
