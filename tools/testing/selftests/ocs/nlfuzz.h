/* SPDX-License-Identifier: GPL-2.0-only */
/* The requests of nlfuzz.c: mostly plausible for a small random pod, and sometimes not. */
#ifndef _OCS_SELFTEST_NLFUZZ_H
#define _OCS_SELFTEST_NLFUZZ_H

#include "genl.h"

#define N_CABLED 2
#define N_SPARE_PORTS 3
#define N_SLICES 3

/* The last switch has no cables, so it can come and go. */
static const char *const switch_names[N_CABLED + 1] = { "s0", "s1", "spare" };
static const char *const slice_names[N_SLICES] = { "graph", "torus", "other" };

/**
 * struct world - the pod of this round
 * @size: of a cube
 * @n_chips: in a cube
 * @n_cubes: in the pod
 * @n_ports: on each side of a switch
 * @duplex: each link end has an A port and a B port
 * @recording: this round has a recorder at times
 * @calm: the pod is being built, so nothing is to go wrong
 * @transaction: the latest id
 * @stage: the stage that it waits in, if a record-get gave it
 * @driving: requests are for the switch that the fuzzer drives
 * @batch: the latest of that switch
 */
static struct world {
	uint32_t size[3];
	uint32_t n_chips;
	uint32_t n_cubes;
	uint32_t n_ports;
	bool duplex;
	bool recording;
	bool calm;
	uint32_t transaction;
	uint8_t stage;
	bool driving;
	uint32_t batch;
} world;

static unsigned short random_state[3];

static uint32_t below(uint32_t limit)
{
	return (nrand48(random_state) >> 8) % limit;
}

static bool one_in(uint32_t n)
{
	return !world.calm && !below(n);
}

static void put_u8(struct nl_msg *msg, int type, uint32_t value)
{
	check(nla_put_u8(msg, type, value));
}

static void put_u32(struct nl_msg *msg, int type, uint32_t value)
{
	check(nla_put_u32(msg, type, value));
}

static void put_text(struct nl_msg *msg, int type, const char *text)
{
	check(nla_put_string(msg, type, text));
}

static void put_flag(struct nl_msg *msg, int type, bool set)
{
	check(set ? nla_put_flag(msg, type) : 0);
}

static void put_chips(struct nl_msg *msg, int type)
{
	uint64_t run = (2ULL << below(world.n_chips)) - 1;

	check(nla_put_u64(msg, type, one_in(2) ? run : 1ULL << below(world.n_chips)));
}

static uint32_t any_cube(void)
{
	return one_in(2) ? below(2) : below(world.n_cubes + one_in(16));
}

/* The lowest ports have the first cubes, and the highest are spare. */
static uint32_t any_port(bool spare)
{
	if (one_in(4))
		return 1 + below(world.n_ports + 1);
	return spare ? world.n_ports - below(N_SPARE_PORTS) : 1 + below(3);
}

static const char *any_switch(bool spare)
{
	return switch_names[spare != one_in(16) ? N_CABLED : below(N_CABLED)];
}

static uint32_t face_size(uint32_t axis)
{
	return world.n_chips / world.size[axis];
}

/* The chip at place @at on the face in direction @dir. */
static uint32_t face_chip(uint32_t dir, uint32_t at)
{
	uint32_t side = world.size[dir / 2], stride = 1;

	for (uint32_t axis = 0; axis < dir / 2; axis++)
		stride *= world.size[axis];
	return at % stride + stride * ((dir % 2 ? 0 : side - 1) + side * (at / stride));
}

/* @type is a cube attribute; the two after it are the chip and the direction. */
static void put_end(struct nl_msg *msg, int type, uint32_t cube, uint32_t dir, uint32_t at)
{
	put_u32(msg, type, cube);
	put_u8(msg, type + 1, face_chip(dir, at));
	put_u8(msg, type + 2, dir);
}

/* The planes take turns on the switches, and each has a block of ports there. */
static void put_cables(struct nl_msg *msg, uint32_t cube, uint32_t place)
{
	for (uint32_t dir = 0, first = 0; dir < 6; first += dir % 2 * face_size(dir / 2), dir++) {
		for (uint32_t at = 0; at < face_size(dir / 2); at++) {
			uint32_t slot = (first + at) / N_CABLED * world.n_cubes + place;
			uint32_t port = 1 + (world.duplex ? 2 * slot + dir % 2 : slot);
			struct nlattr *cable = nest(msg, OCS_A_CABLE);

			put_end(msg, OCS_A_CABLE_CUBE, cube, dir, at);
			put_u32(msg, OCS_A_CABLE_SWITCH_ID, (first + at) % N_CABLED);
			put_u32(msg, OCS_A_CABLE_A + dir % 2, port);
			if (world.duplex)
				put_u32(msg, OCS_A_CABLE_B - dir % 2, port);
			nla_nest_end(msg, cable);
		}
	}
}

static void put_label(struct nl_msg *msg, uint32_t cube)
{
	struct nlattr *label = nest(msg, OCS_A_LABEL);
	const uint8_t mac[] = { 2, 0, 0, 0, 0, cube + one_in(32) };

	put_u32(msg, OCS_A_LABEL_CUBE, cube);
	put_u8(msg, OCS_A_LABEL_CHIP, 0);
	put_u8(msg, OCS_A_LABEL_DIR, one_in(2) ? OCS_DIR_X_MINUS : OCS_DIR_Y_MINUS);
	put_text(msg, OCS_A_LABEL_INTERFACE, one_in(2) ? "eth0" : "eth1");
	if (one_in(2))
		nla_put(msg, OCS_A_LABEL_MAC, sizeof(mac), mac);
	nla_nest_end(msg, label);
}

static void put_pod(struct nl_msg *msg)
{
	uint32_t n_cubes = world.n_cubes - one_in(8), turn = one_in(6);
	bool spare = one_in(3);

	put_text(msg, OCS_A_POD, spare ? "spare" : "pod");
	put_xyz(msg, OCS_A_CUBE_SIZE, world.size);
	put_xyz(msg, OCS_A_HOST_SIZE, (uint32_t[]){ world.size[0], 1, 1 + one_in(16) });
	put_u32(msg, OCS_A_CUBES, n_cubes + one_in(8));
	put_flag(msg, OCS_A_PRUNE, one_in(3));
	for (uint32_t cube = 0; cube < n_cubes; cube++) {
		struct nlattr *host = nest(msg, OCS_A_HOST);

		put_u32(msg, OCS_A_HOST_CUBE, cube);
		put_u8(msg, OCS_A_HOST_INDEX, one_in(32));
		put_text(msg, OCS_A_HOST_NAME, (char[]){ 'h', 'a' + cube + one_in(32), 0 });
		nla_nest_end(msg, host);
		if (one_in(8))
			put_label(msg, cube);
		if (spare ? one_in(32) : !one_in(32))
			put_cables(msg, cube, (cube + turn) % n_cubes);
	}
}

/* Links among the first two cubes, which is where graphs go. */
static void put_links(struct nl_msg *msg, bool reports)
{
	for (uint32_t i = 0; i < 6; i++) {
		uint32_t dir = i / 2 * 2, at = one_in(2) ? below(face_size(i / 2)) : 0;
		bool lonely = reports && one_in(3);
		struct nlattr *link;

		if (one_in(4))
			continue;
		link = nest(msg, OCS_A_LINK);
		put_end(msg, OCS_A_LINK_CUBE, i % 2, dir ^ one_in(32), at);
		if (lonely)
			put_flag(msg, OCS_A_LINK_IDLE + below(2), one_in(2));
		else
			put_end(msg, OCS_A_LINK_PEER_CUBE, one_in(32) ? any_cube() : !(i % 2),
				dir + 1, at);
		if (reports && one_in(32))
			check(nla_put_u64(msg, OCS_A_LINK_TIME, 1ULL << below(64)));
		nla_nest_end(msg, link);
	}
}

static void put_member(struct nl_msg *msg, uint32_t cube, bool whole)
{
	struct nlattr *member = nest(msg, OCS_A_MEMBER);

	put_u32(msg, OCS_A_MEMBER_CUBE, cube);
	if (!whole)
		put_chips(msg, OCS_A_MEMBER_CHIPS);
	nla_nest_end(msg, member);
}

static void put_slice(struct nl_msg *msg)
{
	uint32_t shape[3] = { 1 + one_in(4), 1, 1 }, kind = below(N_SLICES), n = 1 + below(2);

	put_text(msg, OCS_A_SLICE, slice_names[kind]);
	if (!kind) {
		put_u8(msg, OCS_A_TOPOLOGY, OCS_TOPOLOGY_GRAPH);
		put_member(msg, 0, !one_in(8));
		put_member(msg, 1, !one_in(8));
		put_links(msg, false);
	} else if (kind == 2 && !one_in(3)) {
		put_u8(msg, OCS_A_TOPOLOGY, OCS_TOPOLOGY_MESH);
		put_xyz(msg, OCS_A_SHAPE, shape);
		put_member(msg, below(world.n_cubes), false);
	} else {
		memcpy(shape, world.size, sizeof(shape));
		shape[below(3)] *= n;
		put_u8(msg, OCS_A_TOPOLOGY, one_in(6) ? OCS_TOPOLOGY_TWISTED : OCS_TOPOLOGY_TORUS);
		put_xyz(msg, OCS_A_SHAPE, shape);
		for (n *= !one_in(4); n; n--)
			put_member(msg, world.n_cubes - n, !one_in(32));
	}
}

static void put_suspect(struct nl_msg *msg)
{
	struct nlattr *suspect = nest(msg, OCS_A_SUSPECT);

	put_text(msg, OCS_A_SUSPECT_SWITCH, any_switch(false));
	put_u8(msg, OCS_A_SUSPECT_SIDE, below(2));
	put_u32(msg, OCS_A_SUSPECT_PORT, any_port(one_in(2)));
	nla_nest_end(msg, suspect);
}

static void put_reading(struct nl_msg *msg)
{
	struct nlattr *reading = nest(msg, OCS_A_READING);

	put_u8(msg, OCS_A_READING_SIDE, one_in(4));
	put_u32(msg, OCS_A_READING_PORT, any_port(true));
	if (one_in(2))
		put_u32(msg, OCS_A_READING_PEER, any_port(true));
	put_flag(msg, OCS_A_READING_BLOCKED + below(3), one_in(2));
	put_u32(msg, OCS_A_READING_POWER + below(2), 1U << below(32));
	nla_nest_end(msg, reading);
}

static void put_swap(struct nl_msg *msg)
{
	struct nlattr *swap = nest(msg, OCS_A_SWAP);

	put_u32(msg, OCS_A_SWAP_CUBE, one_in(2) ? world.n_cubes - 1 : any_cube());
	if (one_in(2))
		put_u32(msg, OCS_A_SWAP_TO_CUBE, below(world.n_cubes));
	for (int type = OCS_A_SWAP_TO_CHIPS; type <= OCS_A_SWAP_RETIRE; type++)
		if (one_in(5))
			put_chips(msg, type);
	nla_nest_end(msg, swap);
}

static void put_address(struct nl_msg *msg, int cmd, int type)
{
	bool retiring = cmd == OCS_CMD_SWITCH_DEL || cmd == OCS_CMD_SWITCH_FENCE;
	bool driven = (world.driving ||
		       (cmd >= OCS_CMD_DRIVER_REGISTER && cmd <= OCS_CMD_DRIVER_DONE)) &&
		      !one_in(16);

	switch (type) {
	case OCS_A_POD:
		return put_text(msg, type,
				(cmd == OCS_CMD_POD_DEL) != one_in(32) ? "spare" : "pod");
	case OCS_A_SLICE:
		return put_text(msg, type,
				slice_names[cmd == OCS_CMD_SLICE_SET && !one_in(8)
						    ? 0
						    : below(N_SLICES)]);
	case OCS_A_SWITCH:
		return put_text(msg, type, driven ? "driven" : any_switch(retiring));
	case OCS_A_SIDE:
		return put_u8(msg, type, below(2));
	case OCS_A_PORT:
		return put_u32(msg, type, any_port(one_in(2)));
	case OCS_A_CUBE:
		return put_u32(msg, type, any_cube());
	case OCS_A_CHIP:
		return put_u8(msg, type, one_in(4) ? below(world.n_chips) : face_chip(0, 0));
	case OCS_A_DIR:
		return put_u8(msg, type, one_in(2) ? below(6) : OCS_DIR_X_PLUS);
	case OCS_A_TRANSACTION_ID:
		return put_u32(msg, type, world.transaction + (one_in(2) ? 1 - below(8) : 0));
	case OCS_A_BATCH:
		return put_u32(msg, type, world.batch);
	case OCS_A_FAILED_OP:
	case OCS_A_INDEX:
	case OCS_A_SLICE_ID:
		return put_u32(msg, type, one_in(4) ? below(4) : 0);
	default:
		return put_u32(msg, type, any_port(true));
	}
}

static void put_pairs(struct nl_msg *msg)
{
	uint32_t piece = one_in(16) ? below(6) : OCS_PIECE_CIRCUITS + below(3);
	uint16_t pairs[4];

	for (int i = 0; i < 4; i++)
		pairs[i] = piece == OCS_PIECE_BLOCKS && i % 3 ? 0 : htobe16(any_port(one_in(2)));
	put_u8(msg, OCS_A_PIECE, piece);
	check(nla_put(msg, OCS_A_PAIRS, (int)(4 + 4 * below(2)), pairs));
}

/* Some attributes stand for a group: those of a whole pod, or of a new slice. */
static void put_ocs(struct nl_msg *msg, int cmd, int type)
{
	switch (type) {
	case OCS_A_DRY_RUN:
	case OCS_A_FORCE:
	case OCS_A_ALLOW_DEGRADED:
	case OCS_A_TRANSIENT:
	case OCS_A_ADOPT:
	case OCS_A_HEAL:
	case OCS_A_UNKNOWN:
		return put_flag(msg, type, true);
	case OCS_A_OWNER:
	case OCS_A_REASON:
		return put_text(msg, type, one_in(2) ? "ada" : "\xc3\xa9\xe5\x85\x89");
	case OCS_A_PATH:
	case OCS_A_DRIVER:
		return put_text(msg, type, "fuzz");
	case OCS_A_RECORDER_STATE:
		return put_u8(msg, type, below(4));
	case OCS_A_SWITCH_STATE:
		return put_u8(msg, type, one_in(4) ? below(3) : OCS_SWITCH_STATE_UP);
	case OCS_A_READING:
		return put_reading(msg);
	case OCS_A_STAGE:
		return put_u8(msg, type, world.stage ^ one_in(16));
	case OCS_A_PAIRS:
		return put_pairs(msg);
	case OCS_A_A_PORTS:
	case OCS_A_B_PORTS:
		return put_u32(msg, type, world.n_ports);
	case OCS_A_OVERRIDE:
		return put_u8(msg, type, one_in(4));
	case OCS_A_HEALTH:
		return put_u8(msg, type, one_in(2) ? below(3) : OCS_HEALTH_HEALTHY);
	case OCS_A_CHIPS:
	case OCS_A_DIGEST:
	case OCS_A_TIME:
	case OCS_A_EXPIRES:
		return put_chips(msg, type);
	case OCS_A_CUBES:
		return put_pod(msg);
	case OCS_A_TOPOLOGY:
		return put_slice(msg);
	case OCS_A_LINK:
		return put_links(msg, cmd == OCS_CMD_NEIGHBOUR_SET);
	case OCS_A_SWAP:
		return put_swap(msg);
	case OCS_A_SUSPECT:
		return put_suspect(msg);
	default:
		return put_address(msg, cmd, type);
	}
}

static void put_sim(struct nl_msg *msg, int cmd, int type)
{
	switch (type) {
	case OCS_SIM_A_DRY_RUN:
		return put_flag(msg, type, true);
	case OCS_SIM_A_SWITCH:
	case OCS_SIM_A_PEER_SWITCH:
		return put_text(msg, type, any_switch(cmd <= OCS_SIM_CMD_SWITCH_DEL));
	case OCS_SIM_A_SIDE:
	case OCS_SIM_A_PEER_SIDE:
		return put_u8(msg, type, below(2));
	case OCS_SIM_A_PORT:
	case OCS_SIM_A_PEER_PORT:
		return put_u32(msg, type, any_port(one_in(4)));
	case OCS_SIM_A_A_PORTS:
	case OCS_SIM_A_B_PORTS:
		return put_u32(msg, type, world.n_ports + one_in(16));
	case OCS_SIM_A_FAULT:
		return put_u8(msg, type, below(OCS_SIM_FAULT_REBOOT + 1));
	case OCS_SIM_A_LOSS:
		return put_u32(msg, type, 1 + below(600));
	default:
		return put_u32(msg, type, below(3));
	}
}

#endif
