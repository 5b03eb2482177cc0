// SPDX-License-Identifier: GPL-2.0-only
/*
 * The decoders of netlink replies. Each three bytes of input add an attribute:
 * its kind, its type and its value. So lengths always add up, but any attribute
 * may have any payload, as from a kernel that differs from this library.
 */
#include "client/internal.h"
#include "fuzz.h"

#define MAX_ATTRS 128
#define MAX_PAYLOAD 256

enum kind {
	BYTE,
	WORD,
	LONG,
	FLAG,
	STRING,
	BYTES,
	OPEN,
	CLOSE,
	KINDS,
};

static void frame(struct nlmsghdr *reply, const uint8_t *data, size_t count)
{
	struct nlattr *nests[MAX_ATTRS];
	size_t depth = 0;

	for (; count; count--, data += 3) {
		const size_t sizes[KINDS] = { 1, 4, 8, 0, data[2] + 1, data[2] };
		enum kind kind = data[0] % KINDS;
		char payload[MAX_PAYLOAD] = {};

		memset(payload, data[2], sizes[kind] - (kind == STRING));
		if (kind == OPEN)
			nests[depth++] = mnl_attr_nest_start(reply, data[1]);
		else if (kind != CLOSE)
			mnl_attr_put(reply, data[1], sizes[kind], payload);
		else if (depth)
			mnl_attr_nest_end(reply, nests[--depth]);
	}
	while (depth)
		mnl_attr_nest_end(reply, nests[--depth]);
}

#define assert_ends(text) assert(memchr(text, '\0', sizeof(text)))

static void decode_records(const struct nlmsghdr *reply)
{
	struct ocs_neighbour neighbour;
	struct ocs_member member;
	struct ocs_event event;
	struct ocs_label label;
	struct ocs_cube cube;
	struct ocs_host host;

	ocs_decode_cube(reply, &cube);
	ocs_decode_member(reply, &member);
	ocs_decode_neighbour(reply, &neighbour);
	ocs_decode_stamp(reply, &event);
	ocs_decode_host(reply, &host);
	assert_ends(host.name);
	ocs_decode_label(reply, &label);
	assert_ends(label.interface);
	ocs_decode_pod(reply, &event.pod);
	assert_ends(event.pod.name);
	ocs_decode_mark(reply, &event.mark);
	assert_ends(event.mark.reason);
	ocs_decode_switch(reply, &event.sw);
	assert_ends(event.sw.name);
	ocs_decode_slice(reply, &event.slice);
	assert_ends(event.slice.owner);
	ocs_decode_transaction(reply, &event.transaction);
	assert(event.transaction.faults.n_first <= OCS_MAX_FAULTS);
	assert(event.transaction.left.n_first <= OCS_MAX_FAULTS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static uint32_t buffer[MAX_ATTRS * MAX_PAYLOAD / 2];
	struct ocs_snapshot *snapshot = calloc(1, sizeof(*snapshot));
	struct nlmsghdr *framed = mnl_nlmsg_put_header(buffer), *reply;
	struct ocs_file file = input_file(data, size);

	mnl_nlmsg_put_extra_header(framed, GENL_HDRLEN);
	frame(framed, (const uint8_t *)file.data, MIN(file.size / 3, MAX_ATTRS));
	reply = memcpy(malloc(framed->nlmsg_len), framed, framed->nlmsg_len);

	decode_records(reply);
	/* The second record of a dump shares the strings of the first. */
	for (int i = 0; i < 2; i++) {
		ocs_decode_cables(reply, snapshot);
		ocs_decode_port(reply, snapshot);
		ocs_decode_circuit(reply, snapshot, &snapshot->circuits, &snapshot->n_circuits);
	}
	ocs_snapshot_free(snapshot);
	free(reply);
	return 0;
}
