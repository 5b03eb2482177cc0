// SPDX-License-Identifier: GPL-2.0-only
/*
 * A seeded fuzzer of both netlink families.
 *
 * Usage: nlfuzz SEED ROUNDS
 *
 * A round builds a small pod of odd geometry, sends it random requests, some
 * with bytes spoilt, and removes everything. The seed fixes the choices, but
 * not how requests interleave with the kernel's work. It fails on a refusal
 * with no message, or if something cannot be removed, and at the end prints
 * "FAMILY COMMAND SENT ACCEPTED" for each command.
 */
#include <unistd.h>

#include "nlfuzz.h"

#define REQUESTS_A_ROUND 400
#define SWEEP_TRIES 5000

/**
 * struct recipe - how to make one command
 * @weight: how often, against the others
 * @usual: the attributes that it nearly always has
 * @extra: those that it sometimes has
 * @filters: those that its dump may have, if it is a get
 */
struct recipe {
	uint8_t weight;
	uint8_t usual[8];
	uint8_t extra[8];
	uint8_t filters[4];
};

static const struct recipe ocs_recipes[OCS_CMD_MAX + 1] = {
	[OCS_CMD_SWITCH_GET] = { 1, { OCS_A_SWITCH }, {}, { OCS_A_SWITCH } },
	[OCS_CMD_SWITCH_DEL] = { 2, { OCS_A_SWITCH }, { OCS_A_DRY_RUN } },
	[OCS_CMD_SWITCH_FENCE] = { 2, { OCS_A_SWITCH }, { OCS_A_DRY_RUN } },
	[OCS_CMD_SWITCH_READ] = { 1, {}, { OCS_A_DRY_RUN, OCS_A_SLICE, OCS_A_SWITCH } },
	[OCS_CMD_SWITCH_SYNC] = { 1, { OCS_A_SWITCH }, { OCS_A_DRY_RUN } },
	[OCS_CMD_SWITCH_CALIBRATE] = { 1, { OCS_A_SWITCH, OCS_A_PAIRS }, { OCS_A_DRY_RUN } },
	[OCS_CMD_PORT_GET] = { 1, { OCS_A_SWITCH, OCS_A_SIDE, OCS_A_PORT }, {}, { OCS_A_SWITCH } },
	[OCS_CMD_PORT_SET] = { 2,
			       { OCS_A_SWITCH, OCS_A_SIDE, OCS_A_PORT, OCS_A_OVERRIDE },
			       { OCS_A_DRY_RUN, OCS_A_FORCE } },
	[OCS_CMD_PORT_REPLACE] = { 2,
				   { OCS_A_SWITCH, OCS_A_SIDE, OCS_A_PORT, OCS_A_SPARE },
				   { OCS_A_DRY_RUN, OCS_A_FORCE } },
	[OCS_CMD_CIRCUIT_GET] = { 1,
				  { OCS_A_SWITCH, OCS_A_SIDE, OCS_A_PORT },
				  {},
				  { OCS_A_SLICE, OCS_A_SWITCH } },
	[OCS_CMD_CIRCUIT_NEW] = { 2, { OCS_A_SWITCH, OCS_A_A, OCS_A_B }, { OCS_A_DRY_RUN } },
	[OCS_CMD_CIRCUIT_DEL] = { 3,
				  { OCS_A_SWITCH, OCS_A_SIDE, OCS_A_PORT },
				  { OCS_A_DRY_RUN, OCS_A_FORCE } },
	[OCS_CMD_WIRING_GET] = { 1,
				 { OCS_A_SWITCH, OCS_A_SIDE, OCS_A_PORT },
				 {},
				 { OCS_A_SLICE, OCS_A_SWITCH } },
	[OCS_CMD_POD_GET] = { 1, { OCS_A_POD }, {}, { OCS_A_POD } },
	[OCS_CMD_POD_SET] = { 3, { OCS_A_CUBES }, { OCS_A_DRY_RUN } },
	[OCS_CMD_POD_DEL] = { 2, { OCS_A_POD }, { OCS_A_DRY_RUN } },
	[OCS_CMD_CUBE_GET] = { 1, { OCS_A_POD, OCS_A_CUBE }, {}, { OCS_A_POD } },
	[OCS_CMD_CABLE_GET] = { 1,
				{ OCS_A_POD, OCS_A_CUBE, OCS_A_DIR },
				{ OCS_A_SLICE },
				{ OCS_A_POD, OCS_A_SLICE } },
	[OCS_CMD_HOST_GET] = { 1,
			       { OCS_A_POD, OCS_A_CUBE, OCS_A_INDEX },
			       { OCS_A_SLICE },
			       { OCS_A_POD, OCS_A_SLICE } },
	[OCS_CMD_LABEL_GET] = { 1,
				{ OCS_A_POD, OCS_A_CUBE, OCS_A_CHIP, OCS_A_DIR },
				{ OCS_A_SLICE },
				{ OCS_A_POD, OCS_A_SLICE } },
	[OCS_CMD_NEIGHBOUR_GET] = { 1,
				    { OCS_A_POD, OCS_A_CUBE, OCS_A_CHIP, OCS_A_DIR },
				    { OCS_A_SLICE },
				    { OCS_A_POD, OCS_A_SLICE } },
	[OCS_CMD_NEIGHBOUR_SET] = { 2, { OCS_A_POD, OCS_A_LINK }, { OCS_A_DRY_RUN } },
	[OCS_CMD_MARK_GET] = { 1, { OCS_A_POD, OCS_A_CUBE, OCS_A_CHIP }, {}, { OCS_A_POD } },
	[OCS_CMD_MARK_SET] = { 5,
			       { OCS_A_POD, OCS_A_CUBE, OCS_A_HEALTH },
			       { OCS_A_DRY_RUN, OCS_A_CHIPS, OCS_A_REASON } },
	[OCS_CMD_SLICE_GET] = { 1, { OCS_A_SLICE }, { OCS_A_POD }, { OCS_A_POD, OCS_A_SWITCH } },
	[OCS_CMD_SLICE_NEW] = { 10,
				{ OCS_A_POD, OCS_A_TOPOLOGY },
				{ OCS_A_DRY_RUN, OCS_A_FORCE, OCS_A_ALLOW_DEGRADED, OCS_A_POD,
				  OCS_A_OWNER, OCS_A_DIGEST, OCS_A_TRANSIENT, OCS_A_ADOPT } },
	[OCS_CMD_SLICE_SWAP] = { 6,
				 { OCS_A_SLICE },
				 { OCS_A_DRY_RUN, OCS_A_FORCE, OCS_A_ALLOW_DEGRADED, OCS_A_POD,
				   OCS_A_OWNER, OCS_A_SWAP, OCS_A_SWAP, OCS_A_SWAP } },
	[OCS_CMD_SLICE_SET] = { 4,
				{ OCS_A_SLICE, OCS_A_LINK },
				{ OCS_A_DRY_RUN, OCS_A_FORCE, OCS_A_ALLOW_DEGRADED, OCS_A_POD,
				  OCS_A_OWNER, OCS_A_TOPOLOGY } },
	[OCS_CMD_SLICE_DEL] = { 3,
				{ OCS_A_SLICE },
				{ OCS_A_DRY_RUN, OCS_A_FORCE, OCS_A_OWNER, OCS_A_SLICE_ID } },
	[OCS_CMD_SLICE_REPORT] = { 2,
				   { OCS_A_SLICE, OCS_A_SUSPECT },
				   { OCS_A_DRY_RUN, OCS_A_SUSPECT } },
	[OCS_CMD_MEMBER_GET] = { 1, { OCS_A_SLICE, OCS_A_INDEX }, {}, { OCS_A_POD, OCS_A_SLICE } },
	[OCS_CMD_TRANSACTION_GET] = { 1, { OCS_A_TRANSACTION_ID }, {}, { OCS_A_TRANSACTION_ID } },
	[OCS_CMD_SLICE_RENEW] = { 4, { OCS_A_SLICE, OCS_A_TTL }, { OCS_A_DRY_RUN, OCS_A_OWNER } },
	[OCS_CMD_RECORDER_GET] = { 1 },
	[OCS_CMD_RECORDER_SET] = { 4, { OCS_A_RECORDER_STATE, OCS_A_PATH }, { OCS_A_SLICE_ID } },
	[OCS_CMD_RECORD_GET] = { 1, {}, { OCS_A_SWITCH }, { OCS_A_SLICE, OCS_A_SWITCH } },
	[OCS_CMD_RECORD_SET] = { 1, { OCS_A_TRANSACTION_ID, OCS_A_STAGE }, { OCS_A_REASON } },
	[OCS_CMD_SWITCH_RESTORE] = { 1,
				     { OCS_A_SWITCH, OCS_A_DRIVER, OCS_A_A_PORTS, OCS_A_B_PORTS } },
	[OCS_CMD_SLICE_RESTORE] = { 4,
				    { OCS_A_POD, OCS_A_TOPOLOGY, OCS_A_TIME },
				    { OCS_A_SLICE_ID, OCS_A_HEAL, OCS_A_TTL, OCS_A_EXPIRES } },
	[OCS_CMD_WIRING_RESTORE] = { 3, { OCS_A_SWITCH, OCS_A_PAIRS }, { OCS_A_SLICE } },
	[OCS_CMD_DRIVER_REGISTER] = { 2,
				      { OCS_A_SWITCH, OCS_A_DRIVER, OCS_A_A_PORTS, OCS_A_B_PORTS,
					OCS_A_TIMEOUT },
				      { OCS_A_LOSS_BUDGET } },
	[OCS_CMD_DRIVER_STATE] = { 2, { OCS_A_SWITCH, OCS_A_SWITCH_STATE } },
	[OCS_CMD_DRIVER_CHANGED] = { 1, { OCS_A_SWITCH } },
	[OCS_CMD_DRIVER_FETCH] = { 1, { OCS_A_SWITCH }, { OCS_A_INDEX } },
	[OCS_CMD_DRIVER_DONE] = { 4,
				  { OCS_A_SWITCH, OCS_A_BATCH, OCS_A_READING },
				  { OCS_A_FAILED_OP, OCS_A_UNKNOWN, OCS_A_READING } },
};

static const struct recipe sim_recipes[OCS_SIM_CMD_MAX + 1] = {
	[OCS_SIM_CMD_SWITCH_NEW] = { 2,
				     { OCS_SIM_A_SWITCH, OCS_SIM_A_A_PORTS, OCS_SIM_A_B_PORTS },
				     { OCS_SIM_A_DRY_RUN, OCS_SIM_A_SETTLE_MS, OCS_SIM_A_SEED } },
	[OCS_SIM_CMD_SWITCH_DEL] = { 2, { OCS_SIM_A_SWITCH }, { OCS_SIM_A_DRY_RUN } },
	[OCS_SIM_CMD_FAULT_NEW] = { 3,
				    { OCS_SIM_A_SWITCH, OCS_SIM_A_SIDE, OCS_SIM_A_PORT,
				      OCS_SIM_A_FAULT, OCS_SIM_A_LOSS, OCS_SIM_A_PEER_SWITCH,
				      OCS_SIM_A_PEER_SIDE, OCS_SIM_A_PEER_PORT },
				    { OCS_SIM_A_DRY_RUN, OCS_SIM_A_SKIP, OCS_SIM_A_COUNT } },
	[OCS_SIM_CMD_FAULT_DEL] = { 4,
				    {},
				    { OCS_SIM_A_DRY_RUN, OCS_SIM_A_SWITCH, OCS_SIM_A_SIDE,
				      OCS_SIM_A_PORT } },
	[OCS_SIM_CMD_PATH_GET] = { 1,
				   { OCS_SIM_A_SWITCH, OCS_SIM_A_SIDE, OCS_SIM_A_PORT },
				   {},
				   { OCS_SIM_A_SWITCH } },
};

/**
 * struct family - one of the two
 * @name: for nlctrl
 * @recipes: by command
 * @last: the last command
 * @put: adds an attribute
 * @id: its number in this load
 * @sent: requests, by command
 * @accepted: those of them that were not refused
 */
struct family {
	const char *name;
	const struct recipe *recipes;
	int last;
	void (*put)(struct nl_msg *msg, int cmd, int type);
	int id;
	unsigned int sent[OCS_CMD_MAX + 1];
	unsigned int accepted[OCS_CMD_MAX + 1];
};

static struct family ocs = {
	.name = OCS_FAMILY_NAME,
	.recipes = ocs_recipes,
	.last = OCS_CMD_MAX,
	.put = put_ocs,
};

static struct family sim = {
	.name = OCS_SIM_FAMILY_NAME,
	.recipes = sim_recipes,
	.last = OCS_SIM_CMD_MAX,
	.put = put_sim,
};

static struct nl_sock *sock;

/* The headers stay whole: the netlink core refuses bad ones itself, and has no words for that. */
static void spoil(struct nl_msg *msg)
{
	struct nlmsghdr *header = nlmsg_hdr(msg);
	uint8_t *bytes = (uint8_t *)nlmsg_attrdata(header, GENL_HDRLEN);
	uint32_t size = nlmsg_attrlen(header, GENL_HDRLEN);

	if (size && one_in(8))
		header->nlmsg_len -= 1 + below(size);
	for (uint32_t n = size ? 1 + below(3) : 0; n; n--) {
		/* The low byte of a value comes first in its word. */
		uint32_t at = below(size) & (one_in(2) ? ~3U : ~0U);

		bytes[at] = one_in(2) ? bytes[at] ^ 1U << below(8) : below(one_in(2) ? 4 : 256);
	}
}

static struct nl_msg *compose(struct family *family, int cmd)
{
	const struct recipe *recipe = &family->recipes[cmd];
	bool dump = recipe->filters[0] && one_in(2);
	struct nl_msg *msg = request(family->id, cmd, dump ? NLM_F_DUMP : 0);

	for (size_t i = 0; dump && i < sizeof(recipe->filters); i++)
		if (recipe->filters[i] && one_in(2))
			family->put(msg, cmd, recipe->filters[i]);
	for (size_t i = 0; !dump && i < sizeof(recipe->usual); i++) {
		if (recipe->usual[i] && !one_in(64))
			family->put(msg, cmd, recipe->usual[i]);
		if (recipe->extra[i] && one_in(6))
			family->put(msg, cmd, recipe->extra[i]);
	}
	if (one_in(6))
		spoil(msg);
	return msg;
}

/* Give a transaction a moment, but never wait out a switch that hangs or is late. */
static void linger(struct reply *reply, int tries)
{
	for (; tries && field(reply, OCS_A_TRANSACTION_ID); tries--) {
		struct nlattr *outcome = field(reply, OCS_A_OUTCOME);
		struct nl_msg *msg;

		world.transaction = nla_get_u32(field(reply, OCS_A_TRANSACTION_ID));
		if (!outcome || nla_get_u8(outcome) != OCS_OUTCOME_RUNNING)
			return;
		usleep(100);
		msg = request(ocs.id, OCS_CMD_TRANSACTION_GET, 0);
		put_u32(msg, OCS_A_TRANSACTION_ID, world.transaction);
		*reply = call(sock, msg);
	}
}

static struct reply try_command(struct family *family, int cmd)
{
	struct reply reply;
	struct nl_msg *msg;

	msg = compose(family, cmd);
	nlmsg_get(msg);
	reply = call(sock, msg);
	if (reply.error && !reply.explained) {
		nl_msg_dump(msg, stderr);
		errx(1, "%s command %d: no message for: %s", family->name, cmd,
		     strerror(reply.error));
	}
	nlmsg_free(msg);
	family->sent[cmd]++;
	family->accepted[cmd] += !reply.error;
	return reply;
}

static void set_recorder(enum ocs_recorder_state state)
{
	struct nl_msg *msg = request(ocs.id, OCS_CMD_RECORDER_SET, 0);

	put_u8(msg, OCS_A_RECORDER_STATE, state);
	put_text(msg, OCS_A_PATH, "fuzz");
	call(sock, msg);
}

/* The one socket is at times the recorder too, and then mostly answers what waits. */
static void record(void)
{
	while (!one_in(16)) {
		struct reply reply = call(sock, request(ocs.id, OCS_CMD_RECORD_GET, 0));

		if (!field(&reply, OCS_A_TRANSACTION_ID))
			return;
		world.transaction = nla_get_u32(field(&reply, OCS_A_TRANSACTION_ID));
		world.stage = nla_get_u8(field(&reply, OCS_A_STAGE));
		try_command(&ocs, OCS_CMD_RECORD_GET);
		try_command(&ocs, OCS_CMD_RECORD_SET);
	}
}

/* It drives a switch too. Give that some work, and learn the number of its batch. */
static void expect_batch(void)
{
	struct reply reply;

	world.driving = true;
	try_command(&ocs, one_in(2) ? OCS_CMD_CIRCUIT_NEW : OCS_CMD_DRIVER_CHANGED);
	world.driving = false;
	record();
	usleep(200);
	reply = try_command(&ocs, OCS_CMD_DRIVER_FETCH);
	if (field(&reply, OCS_A_BATCH))
		world.batch = nla_get_u32(field(&reply, OCS_A_BATCH));
}

static void fuzz_once(void)
{
	int cmd, tries = below(6);
	bool renewing;
	struct family *family;
	struct reply reply;

	do {
		cmd = below(OCS_CMD_MAX + 1);
		family = below(2) ? &ocs : &sim;
	} while (cmd > family->last || below(10) >= family->recipes[cmd].weight);

	renewing = family == &ocs && cmd == OCS_CMD_SLICE_RENEW;
	if (!world.recording && (renewing || (family == &ocs && cmd >= OCS_CMD_RECORDER_SET &&
					      cmd <= OCS_CMD_WIRING_RESTORE)))
		return;
	if (renewing && !one_in(16)) {
		set_recorder(OCS_RECORDER_STATE_RESTORING);
		set_recorder(OCS_RECORDER_STATE_READY);
	}
	/* What only a recorder may ask would seldom get through by chance. */
	if (family == &ocs && cmd >= OCS_CMD_SWITCH_RESTORE && cmd <= OCS_CMD_WIRING_RESTORE &&
	    !one_in(16)) {
		set_recorder(OCS_RECORDER_STATE_NONE);
		set_recorder(OCS_RECORDER_STATE_RESTORING);
	}
	if (family == &ocs && cmd == OCS_CMD_DRIVER_DONE)
		expect_batch();
	reply = try_command(family, cmd);
	if (one_in(4))
		set_recorder(OCS_RECORDER_STATE_READY);
	record();
	if (family == &ocs)
		linger(&reply, tries);
}

static void insist(struct nl_msg *msg)
{
	int error = call(sock, msg).error;

	if (error)
		errx(1, "a sound request was refused: %s", strerror(error));
}

static void build_world(void)
{
	uint32_t planes, settle_ms = !below(4);
	struct nl_msg *msg;

	world = (struct world){ .size = { 1, 1, 1 }, .calm = true };
	world.n_cubes = 4 + below(3);
	world.duplex = below(2);
	world.recording = !below(3);
	if (!below(16))
		world.size[below(3)] = OCS_MAX_CUBE_CHIPS;
	else
		for (int i = below(4); i; i--)
			world.size[below(3)] += 1;
	world.n_chips = world.size[0] * world.size[1] * world.size[2];
	planes = face_size(0) + face_size(1) + face_size(2);
	world.n_ports = (planes + 1) / N_CABLED * world.n_cubes * (1 + world.duplex) +
			N_SPARE_PORTS;

	for (int i = 0; i < N_CABLED; i++) {
		msg = request(sim.id, OCS_SIM_CMD_SWITCH_NEW, 0);
		put_text(msg, OCS_SIM_A_SWITCH, switch_names[i]);
		put_u32(msg, OCS_SIM_A_A_PORTS, world.n_ports);
		put_u32(msg, OCS_SIM_A_B_PORTS, world.n_ports);
		put_u32(msg, OCS_SIM_A_SETTLE_MS, settle_ms);
		put_flag(msg, OCS_SIM_A_DUPLEX, world.duplex);
		insist(msg);
	}
	insist(compose(&ocs, OCS_CMD_POD_SET));
	world.calm = false;
}

/* Delete all that @family lists. A spoilt request may have made any name. */
static void sweep(const struct family *family, int get, int del, int type)
{
	for (int tries = 0; tries < SWEEP_TRIES; tries++) {
		struct reply list = call(sock, request(family->id, get, NLM_F_DUMP));
		struct nl_msg *msg;

		if (list.error)
			break;
		if (!list.count)
			return;
		msg = request(family->id, del, 0);
		put_text(msg, type, nla_get_string(field(&list, type)));
		list = call(sock, msg);
		if (list.error ||
		    (list.count && nla_get_u8(field(&list, OCS_A_OUTCOME)) == OCS_OUTCOME_RUNNING))
			usleep(1000);
	}
	errx(1, "%s command %d cannot remove everything", family->name, del);
}

/* Only closing its socket ends a driver. */
static void reconnect(void)
{
	nl_socket_free(sock);
	sock = connect_genl();
	set_option(sock, SOL_SOCKET, SO_SNDBUFFORCE, REQUEST_SIZE);
}

/* The power goes first, which spares waiting for a batch that is late. */
static void clear_world(void)
{
	set_recorder(OCS_RECORDER_STATE_NONE);
	reconnect();
	sweep(&sim, OCS_SIM_CMD_PATH_GET, OCS_SIM_CMD_SWITCH_DEL, OCS_SIM_A_SWITCH);
	sweep(&ocs, OCS_CMD_SLICE_GET, OCS_CMD_SLICE_DEL, OCS_A_SLICE);
	sweep(&ocs, OCS_CMD_POD_GET, OCS_CMD_POD_DEL, OCS_A_POD);
	sweep(&ocs, OCS_CMD_SWITCH_GET, OCS_CMD_SWITCH_DEL, OCS_A_SWITCH);
}

static void print_counts(const struct family *family)
{
	for (int cmd = 0; cmd <= family->last; cmd++)
		if (family->sent[cmd])
			printf("%s %d %u %u\n", family->name, cmd, family->sent[cmd],
			       family->accepted[cmd]);
}

int main(int argc, char **argv)
{
	unsigned long long seed;

	if (argc != 3)
		errx(2, "usage: nlfuzz SEED ROUNDS");
	seed = strtoull(argv[1], NULL, 0);
	memcpy(random_state, &seed, sizeof(random_state));
	reconnect();
	ocs.id = check(genl_ctrl_resolve(sock, ocs.name));
	sim.id = check(genl_ctrl_resolve(sock, sim.name));
	if (call(sock, request(ocs.id, OCS_CMD_SWITCH_GET, NLM_F_DUMP)).count ||
	    call(sock, request(ocs.id, OCS_CMD_POD_GET, NLM_F_DUMP)).count)
		errx(1, "this would delete the switches and pods of this machine");

	for (long rounds = strtol(argv[2], NULL, 10); rounds > 0; rounds--) {
		build_world();
		for (int i = 0; i < REQUESTS_A_ROUND; i++)
			fuzz_once();
		clear_world();
	}
	print_counts(&ocs);
	print_counts(&sim);
	return 0;
}
