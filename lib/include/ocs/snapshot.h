/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/snapshot.h
 *
 * The objects of a pod as plain data. Arrays of two are indexed by enum ocs_side.
 */
#ifndef OCS_SNAPSHOT_H
#define OCS_SNAPSHOT_H

#include <linux/ocs.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/**
 * define OCS_NAME_SIZE - the room for a name and its terminator
 */
#define OCS_NAME_SIZE (OCS_MAX_NAME + 1)

/**
 * define OCS_UNKNOWN - a power or a loss that nobody measured
 */
#define OCS_UNKNOWN INT32_MIN

/**
 * define OCS_NONE - no cube, side, age or item
 */
#define OCS_NONE UINT32_MAX

/**
 * struct ocs_error - why a call failed
 * @item: the index of the cable, host or link to blame, or %OCS_NONE
 * @message: one or more lines, with no newline at the end
 */
struct ocs_error {
	uint32_t item;
	char message[1024];
};

/**
 * struct ocs_pod - the geometry of a pod
 * @name: its name
 * @cube_size: in chips
 * @host_size: in chips
 * @n_cubes: cubes count from 0
 * @cabled: a bit for each axis on which some cube has all its cables
 * @firmware: the firmware describes its cabling
 */
struct ocs_pod {
	char name[OCS_NAME_SIZE];
	uint32_t cube_size[3];
	uint32_t host_size[3];
	uint32_t n_cubes;
	uint32_t cabled;
	bool firmware;
};

/**
 * struct ocs_cube - what placement knows of a cube; masks have a bit for each chip
 * @used: held by slices
 * @failed: marked failed
 * @drained: marked drained
 * @cabled: a bit for each axis on which it has all its cables
 * @hold: &enum ocs_hold; may be left out for a full cube, unless meshes fill it
 * @tied_to: with %OCS_HOLD_TIED, the id of the one slice that may have it, or 0
 */
struct ocs_cube {
	uint64_t used;
	uint64_t failed;
	uint64_t drained;
	uint32_t cabled;
	uint32_t hold;
	uint32_t tied_to;
};

/**
 * struct ocs_end - where a link leaves a cube
 * @cube: the cube
 * @chip: the number of the chip in it, counted with x fastest
 * @dir: &enum ocs_dir
 */
struct ocs_end {
	uint16_t cube;
	uint8_t chip;
	uint8_t dir;
};

/**
 * struct ocs_cable - the fibres of a link end
 * @end: the link end
 * @switch_id: the id of a switch of the same snapshot
 * @port: 0 on a side where it has no fibre
 */
struct ocs_cable {
	struct ocs_end end;
	uint16_t switch_id;
	uint16_t port[2];
};

/**
 * define OCS_MAC_SIZE - the bytes of a MAC address
 */
#define OCS_MAC_SIZE 6

/**
 * struct ocs_label - what its host calls a link end
 * @end: the link end
 * @mac: zeros if it has none
 * @interface: empty if it has none
 */
struct ocs_label {
	struct ocs_end end;
	uint8_t mac[OCS_MAC_SIZE];
	char interface[OCS_NAME_SIZE];
};

/**
 * struct ocs_host - a host that has a name of its own
 * @cube: its cube
 * @index: its number there
 * @name: the name
 */
struct ocs_host {
	uint32_t cube;
	uint32_t index;
	char name[OCS_NAME_SIZE];
};

/**
 * struct ocs_switch - a switch
 * @id: below %OCS_MAX_SWITCHES
 * @name: its name
 * @driver: the name of its driver
 * @state: whether it answers
 * @n_ports: on each side
 * @n_circuits: in the hardware
 * @loss_budget: in thousandths of a dB, or %OCS_UNKNOWN
 * @age: milliseconds since it was read back, or %UINT64_MAX for never
 */
struct ocs_switch {
	uint32_t id;
	char name[OCS_NAME_SIZE];
	char driver[OCS_NAME_SIZE];
	enum ocs_switch_state state;
	uint32_t n_ports[2];
	uint32_t n_circuits;
	int32_t loss_budget;
	uint64_t age;
};

/**
 * struct ocs_port - a mirror
 * @switch_name: its switch
 * @pod: the pod of its cable, or NULL if it has none
 * @slice: the slice that has the port or its chip, or NULL
 * @switch_id: its switch
 * @side: its side
 * @number: counts from 1
 * @status: what the mirror is doing
 * @override: whether it is blocked
 * @peer: the port across its circuit, or 0
 * @power: in thousandths of a dBm, or %OCS_UNKNOWN
 * @loss: in thousandths of a dB, or %OCS_UNKNOWN
 * @position: the drive of its mirror in x and y, in microvolts from rest, or %OCS_UNKNOWN
 * @end: the link end of its cable
 * @reserved: a change to it is unconfirmed
 * @unknown: its driver cannot tell where it points; @peer is what was last known
 */
struct ocs_port {
	const char *switch_name;
	const char *pod;
	const char *slice;
	uint32_t switch_id;
	enum ocs_side side;
	uint32_t number;
	enum ocs_status status;
	enum ocs_override override;
	uint32_t peer;
	int32_t power;
	int32_t loss;
	int32_t position[2];
	struct ocs_end end;
	bool reserved;
	bool unknown;
};

/**
 * struct ocs_circuit - an A port joined to a B port
 * @switch_name: its switch
 * @slice: its slice, or NULL
 * @switch_id: its switch
 * @port: the two ports
 * @status: what its mirrors are doing
 * @origin: who wants it
 * @cause: why it carries no usable light, if it does not
 * @culprit: the side to blame for that, or %OCS_NONE
 * @loss: in thousandths of a dB, or %OCS_UNKNOWN
 * @baseline: @loss when it was first lit
 * @no_source: no light is sent into it
 */
struct ocs_circuit {
	const char *switch_name;
	const char *slice;
	uint32_t switch_id;
	uint32_t port[2];
	enum ocs_status status;
	enum ocs_origin origin;
	enum ocs_cause cause;
	uint32_t culprit;
	int32_t loss;
	int32_t baseline;
	bool no_source;
};

/**
 * struct ocs_member - some chips of one cube
 * @cube: the cube
 * @chips: a bit for each
 */
struct ocs_member {
	uint32_t cube;
	uint64_t chips;
};

/**
 * struct ocs_slice - a slice
 * @id: never reused
 * @name: its name
 * @owner: a label, or empty
 * @pod: the name of its pod
 * @topology: its kind
 * @state: its state
 * @shape: in chips; zeros for a graph
 * @axes: the axis of the cube that each of its axes runs along
 * @n_chips: its chips
 * @n_circuits: the circuits that it wants
 * @lost: how many are not as wanted
 * @transaction: the id of the change under way, or 0
 * @created: in milliseconds since 1970
 * @digest: tells a repeat of the request that made it from another request
 * @expires: when its lease ends, like @created; 0 for no lease
 * @ttl: the length of its lease in seconds
 * @heal: ocsd swaps out its members that fail
 * @conflict: it was restored, and foreign circuits end on its chips
 * @unbuilt: its creation failed and could not be undone
 * @n_members: the cubes that it has chips in
 * @members: in the order of its grid; NULL without %OCS_PART_MEMBERS
 */
struct ocs_slice {
	uint32_t id;
	char name[OCS_NAME_SIZE];
	char owner[OCS_NAME_SIZE];
	char pod[OCS_NAME_SIZE];
	enum ocs_topology topology;
	enum ocs_slice_state state;
	uint32_t shape[3];
	uint32_t axes[3];
	uint32_t n_chips;
	uint32_t n_circuits;
	uint32_t lost;
	uint32_t transaction;
	uint32_t ttl;
	uint32_t n_members;
	bool heal;
	bool conflict;
	bool unbuilt;
	uint64_t created;
	uint64_t digest;
	uint64_t expires;
	struct ocs_member *members;
};

/**
 * struct ocs_mark - a health mark
 * @pod: the name of the pod
 * @what: the chips
 * @health: what they are marked as
 * @time: in milliseconds since 1970
 * @reason: why, or empty
 */
struct ocs_mark {
	char pod[OCS_NAME_SIZE];
	struct ocs_member what;
	enum ocs_health health;
	uint64_t time;
	char reason[OCS_MAX_TEXT + 1];
};

/**
 * struct ocs_link - two link ends
 * @end: one
 * @peer: the other
 */
struct ocs_link {
	struct ocs_end end;
	struct ocs_end peer;
};

/**
 * enum ocs_heard - what a link end reports
 * @OCS_HEARD_NOBODY: its transceiver is on and gets no light
 * @OCS_HEARD_PEER: it hears a known link end
 * @OCS_HEARD_LIGHT: it gets light, and does not know from whom
 * @OCS_HEARD_IDLE: its transceiver is off
 */
enum ocs_heard {
	OCS_HEARD_NOBODY,
	OCS_HEARD_PEER,
	OCS_HEARD_LIGHT,
	OCS_HEARD_IDLE,
};

/**
 * struct ocs_neighbour - a report of whom a link end hears
 * @link: the reporting end and, with %OCS_HEARD_PEER, whom it hears
 * @heard: the kind of report
 * @time: when it was taken, in milliseconds since 1970; 0 for now
 */
struct ocs_neighbour {
	struct ocs_link link;
	enum ocs_heard heard;
	uint64_t time;
};

/**
 * struct ocs_snapshot - the state of a pod and its switches, or the plan for one
 * @pod: the pod
 * @pods: every pod
 * @cubes: by number
 * @cables: by cube, then direction, then chip
 * @labels: likewise
 * @hosts: by cube, then number
 * @marks: by cube
 * @neighbours: in no order; of two for one link end, the later counts
 * @switches: by id
 * @ports: by switch, then side, then number
 * @circuits: what the hardware has
 * @wiring: what it should have
 * @slices: by id
 * @members: those of @slices
 * @n_pods: the length of @pods
 * @n_cubes: the length of @cubes
 * @n_cables: the length of @cables
 * @n_labels: the length of @labels
 * @n_hosts: the length of @hosts
 * @n_marks: the length of @marks
 * @n_neighbours: the length of @neighbours
 * @n_switches: the length of @switches
 * @n_ports: the length of @ports
 * @n_circuits: the length of @circuits
 * @n_wiring: the length of @wiring
 * @n_slices: the length of @slices
 * @n_members: the length of @members
 * @strings: private
 *
 * Parts that were not asked for are empty. The snapshot and its arrays come from
 * malloc(), so a program may build one of its own.
 */
struct ocs_snapshot {
	struct ocs_pod pod;
	struct ocs_pod *pods;
	struct ocs_cube *cubes;
	struct ocs_cable *cables;
	struct ocs_label *labels;
	struct ocs_host *hosts;
	struct ocs_mark *marks;
	struct ocs_neighbour *neighbours;
	struct ocs_switch *switches;
	struct ocs_port *ports;
	struct ocs_circuit *circuits;
	struct ocs_circuit *wiring;
	struct ocs_slice *slices;
	struct ocs_member *members;
	size_t n_pods;
	size_t n_cubes;
	size_t n_cables;
	size_t n_labels;
	size_t n_hosts;
	size_t n_marks;
	size_t n_neighbours;
	size_t n_switches;
	size_t n_ports;
	size_t n_circuits;
	size_t n_wiring;
	size_t n_slices;
	size_t n_members;
	struct ocs_string *strings;
};

/**
 * struct ocs_chip - a chip of a slice
 * @coord: its place in the shape; zeros in a graph
 * @cube: its cube
 * @chip: its number there
 */
struct ocs_chip {
	uint32_t coord[3];
	uint32_t cube;
	uint32_t chip;
};

/**
 * ocs_snapshot_free() - free a snapshot and all in it
 * @snapshot: the snapshot, or NULL
 */
void ocs_snapshot_free(struct ocs_snapshot *snapshot);

/**
 * ocs_switch_by_id() - find a switch by its id
 * @snapshot: with its switches
 * @id: as in a cable, a port or a circuit
 *
 * Return: the switch, within @snapshot; or NULL.
 */
const struct ocs_switch *ocs_switch_by_id(const struct ocs_snapshot *snapshot, uint32_t id);

/**
 * ocs_switch_by_name() - find a switch by its name
 * @snapshot: with its switches
 * @name: the name
 *
 * Return: the switch, within @snapshot; or NULL.
 */
const struct ocs_switch *ocs_switch_by_name(const struct ocs_snapshot *snapshot, const char *name);

/**
 * ocs_label_of() - find the interface name and MAC address of a link end
 * @snapshot: with its labels
 * @end: the link end
 *
 * Return: its label, within @snapshot; or NULL if it has none.
 */
const struct ocs_label *ocs_label_of(const struct ocs_snapshot *snapshot, struct ocs_end end);

/**
 * ocs_has_mac() - whether a link end has a MAC address
 * @label: its label
 *
 * Return: true unless the address is all zeros.
 */
static inline bool ocs_has_mac(const struct ocs_label *label)
{
	const uint8_t *mac = label->mac;

	return mac[0] | mac[1] | mac[2] | mac[3] | mac[4] | mac[5];
}

/**
 * ocs_chips_a_cube() - count the chips of a cube
 * @pod: the pod
 *
 * Return: their number, at most %OCS_MAX_CUBE_CHIPS.
 */
uint32_t ocs_chips_a_cube(const struct ocs_pod *pod);

/**
 * ocs_hosts_a_cube() - count the hosts of a cube
 * @pod: the pod
 *
 * Return: their number.
 */
uint32_t ocs_hosts_a_cube(const struct ocs_pod *pod);

/**
 * ocs_chip_position() - find where a chip is in its cube
 * @pod: the pod
 * @chip: its number there
 * @position: gets x, y and z
 */
void ocs_chip_position(const struct ocs_pod *pod, uint32_t chip, uint32_t *position);

/**
 * ocs_host_of() - find the host of a chip
 * @pod: the pod
 * @chip: its number in its cube
 *
 * Return: the number of the host in that cube.
 */
uint32_t ocs_host_of(const struct ocs_pod *pod, uint32_t chip);

/**
 * ocs_host_chips() - find the chips of a host
 * @pod: the pod
 * @host: its number in its cube
 *
 * Return: a bit for each of its chips.
 */
uint64_t ocs_host_chips(const struct ocs_pod *pod, uint32_t host);

/**
 * ocs_count_hosts() - count the hosts that have a chip in some members
 * @pod: the pod
 * @members: as of a slice
 * @count: the length of @members
 *
 * Return: their number.
 */
uint32_t ocs_count_hosts(const struct ocs_pod *pod, const struct ocs_member *members, size_t count);

/**
 * ocs_slice_chips() - list the chips of a slice by rank
 * @pod: its pod
 * @slice: with its members
 *
 * Return: an array for the caller to free(), or NULL if out of memory.
 */
struct ocs_chip *ocs_slice_chips(const struct ocs_pod *pod, const struct ocs_slice *slice);

/**
 * ocs_copper_peer() - follow a link within a cube
 * @pod: the pod
 * @end: a chip and a direction
 * @peer: gets the next chip that way, facing back
 *
 * Return: false if the link of @end leaves the cube.
 */
bool ocs_copper_peer(const struct ocs_pod *pod, struct ocs_end end, struct ocs_end *peer);

/**
 * ocs_slice_links() - list the links that a slice should have, copper or optical
 * @snapshot: the pod, with its switches, cables and wiring
 * @slice: with its members
 * @links: gets each link once, by member and then chip; for the caller to free()
 * @count: gets their number
 * @error: why it failed
 */
int ocs_slice_links(const struct ocs_snapshot *snapshot, const struct ocs_slice *slice,
		    struct ocs_link **links, size_t *count, struct ocs_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
