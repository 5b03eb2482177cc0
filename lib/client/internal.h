/* SPDX-License-Identifier: LGPL-2.1-or-later */
#ifndef OCS_CLIENT_INTERNAL_H
#define OCS_CLIENT_INTERNAL_H

#include <libmnl/libmnl.h>
#include <linux/genetlink.h>
#include <ocs/client.h>
#include <ocs/recorder.h>
#include <time.h>

#include "model/util.h"

/* The kernel fills a dump message up to the size of the reader's buffer, and at most this. */
#define OCS_RECEIVE_SIZE 32768
/* Holds any request without repeated attributes. */
#define OCS_REQUEST_SIZE 1024
/* Holds any one nest of a request that has no name in it. */
#define OCS_NEST_SIZE 72
#define OCS_PREFLIGHT_NAME "preflight"
#define OCS_SIM_DRIVER "ocs_sim"

/**
 * struct ocs_client - a connection to the kernel
 * @socket: for requests
 * @events: wakes a wait for a transaction; opened by the first
 * @family: the id of the ocs family
 * @group: its multicast group
 * @sim_family: the id of the simulator's family, or 0 if not looked up yet
 * @seq: of the last request
 * @request: the request being built
 * @room: the size of its buffer
 * @too_long: a string that did not fit into it
 * @too_long_limit: how long that may be
 * @reply: the receive buffer
 */
struct ocs_client {
	struct mnl_socket *socket;
	struct mnl_socket *events;
	uint16_t family;
	uint32_t group;
	uint16_t sim_family;
	uint32_t seq;
	struct nlmsghdr *request;
	size_t room;
	const char *too_long;
	size_t too_long_limit;
	uint32_t reply[OCS_RECEIVE_SIZE / sizeof(uint32_t)];
};

/* Returns 0 or a negative errno. */
typedef int (*ocs_reply_fn)(const struct nlmsghdr *reply, void *data);

/*
 * A large dump has some 100,000 attributes, so they are walked here and not
 * through a library call each.
 */
#define ocs_for_each_attr(it, start, size) \
	for (const struct nlattr *(it) = (start); \
	     (const char *)((it) + 1) <= (const char *)(start) + (size) && \
	     (it)->nla_len >= NLA_HDRLEN && \
	     (const char *)(it) + (it)->nla_len <= (const char *)(start) + (size); \
	     (it) = (const void *)((const char *)(it) + NLA_ALIGN((it)->nla_len)))

static inline const void *ocs_attrs_of(const struct nlmsghdr *reply)
{
	return (const char *)reply + NLMSG_LENGTH(GENL_HDRLEN);
}

static inline size_t ocs_attrs_size(const struct nlmsghdr *reply)
{
	return reply->nlmsg_len - NLMSG_LENGTH(GENL_HDRLEN);
}

static inline uint64_t ocs_attr_number(const struct nlattr *attr)
{
	if (attr->nla_len == NLA_HDRLEN + sizeof(uint32_t))
		return *(const uint32_t *)(attr + 1);
	if (attr->nla_len == NLA_HDRLEN + sizeof(uint8_t))
		return *(const uint8_t *)(attr + 1);
	return attr->nla_len == NLA_HDRLEN + sizeof(uint64_t) ? mnl_attr_get_u64(attr) : 0;
}

/* socket.c */
int ocs_connect(struct ocs_client **client, struct ocs_error *error);
int ocs_socket_open(struct mnl_socket **socket, uint32_t group, struct ocs_error *error);
int ocs_resolve(struct ocs_client *client, const char *name, uint16_t *family, uint32_t *group,
		struct ocs_error *error);
/* Start a request. With OCS_DRY_RUN in @flags it is one; no other flag is read. */
void ocs_begin(struct ocs_client *client, uint8_t cmd, unsigned int flags);
int ocs_begin_sim(struct ocs_client *client, uint8_t cmd, unsigned int flags,
		  struct ocs_error *error);
/* Make room for @size more bytes in the request. */
int ocs_reserve(struct ocs_client *client, size_t size, struct ocs_error *error);
/* Send the request, which stays as it is. With no @handle, wait for an ack. */
int ocs_ask(struct ocs_client *client, ocs_reply_fn handle, void *data, struct ocs_error *error);
/* Returns -EINTR if the state changed under the dump. */
int ocs_dump(struct ocs_client *client, ocs_reply_fn handle, void *data, struct ocs_error *error);

/* encode.c. Strings that are NULL and flags that are false add nothing. */
void ocs_put_name(struct ocs_client *client, int type, const char *name);
void ocs_put_text(struct ocs_client *client, int type, const char *text, size_t limit);
void ocs_put_flag(struct ocs_client *client, int type, bool flag);
void ocs_put_xyz(struct ocs_client *client, int type, const uint32_t *xyz);
/* @type is a switch attribute; those for the side and the port are @side_type and the next. */
void ocs_put_port(struct ocs_client *client, int type, int side_type,
		  const struct ocs_port_name *port);
/* These need ocs_reserve() first. */
void ocs_put_member(struct ocs_client *client, const struct ocs_member *member);
/* @type is for the cube; the next two are for the chip and the direction. */
void ocs_put_end(struct ocs_client *client, int type, struct ocs_end end);
void ocs_put_link(struct ocs_client *client, const struct ocs_neighbour *link);
/* Members and links; this makes its own room. */
int ocs_put_layout(struct ocs_client *client, const struct ocs_member *members, size_t n_members,
		   const struct ocs_link *links, size_t n_links, struct ocs_error *error);

/* decode.c. Each fills in a whole record; those that take a snapshot keep strings in it. */
void ocs_decode_pod(const struct nlmsghdr *reply, struct ocs_pod *pod);
void ocs_decode_cube(const struct nlmsghdr *reply, struct ocs_cube *cube);
void ocs_decode_host(const struct nlmsghdr *reply, struct ocs_host *host);
void ocs_decode_label(const struct nlmsghdr *reply, struct ocs_label *label);
void ocs_decode_mark(const struct nlmsghdr *reply, struct ocs_mark *mark);
void ocs_decode_neighbour(const struct nlmsghdr *reply, struct ocs_neighbour *neighbour);
void ocs_decode_switch(const struct nlmsghdr *reply, struct ocs_switch *sw);
void ocs_decode_slice(const struct nlmsghdr *reply, struct ocs_slice *slice);
void ocs_decode_transaction(const struct nlmsghdr *reply, struct ocs_transaction *transaction);
void ocs_decode_recorder(const struct nlmsghdr *reply, struct ocs_recorder *recorder);
void ocs_decode_record(const struct nlmsghdr *reply, struct ocs_record *record);
void ocs_decode_state_piece(const struct nlmsghdr *reply, struct ocs_state_piece *piece);
void ocs_decode_stamp(const struct nlmsghdr *reply, struct ocs_event *event);
uint32_t ocs_decode_member(const struct nlmsghdr *reply, struct ocs_member *member);
int ocs_decode_cables(const struct nlmsghdr *reply, struct ocs_snapshot *snapshot);
int ocs_decode_port(const struct nlmsghdr *reply, struct ocs_snapshot *snapshot);
int ocs_decode_circuit(const struct nlmsghdr *reply, struct ocs_snapshot *snapshot,
		       struct ocs_circuit **circuits, size_t *count);

/**
 * struct ocs_patience - paces the tries of something that other clients may hold up
 * @flags: with %OCS_NO_WAIT, it never sleeps and soon gives up
 * @tries: so far
 * @deadline: when to give up
 */
struct ocs_patience {
	unsigned int flags;
	unsigned int tries;
	time_t deadline;
};

/* transaction.c */
bool ocs_try_again(struct ocs_patience *patience);
/* Send a request that starts a transaction and, without OCS_NO_WAIT, wait for its outcome. */
int ocs_transact(struct ocs_client *client, unsigned int flags, struct ocs_transaction *transaction,
		 struct ocs_error *error);
/* The same, and send it again while other changes are in its way. */
int ocs_transact_in_turn(struct ocs_client *client, unsigned int flags,
			 struct ocs_transaction *transaction, struct ocs_error *error);
/* The same, for a caller that needs no more than the outcome. */
int ocs_commit(struct ocs_client *client, struct ocs_error *error);
void ocs_wait_for_slice(struct ocs_client *client, const struct ocs_slice *slice);

/* slice.c */
void ocs_begin_slice(struct ocs_client *client, uint8_t cmd, const struct ocs_request *request);
int ocs_read_limits(const struct ocs_snapshot *snapshot, const struct ocs_request *request,
		    struct ocs_limits *limits, struct ocs_error *error);
void ocs_limits_release(struct ocs_limits *limits);
int ocs_limits_avoid(struct ocs_limits *limits, struct ocs_member chips, struct ocs_error *error);
/* True if it has waited for changes to the slices of @snapshot, which may have made room. */
bool ocs_wait_for_room(struct ocs_client *client, const struct ocs_request *request,
		       const struct ocs_snapshot *snapshot, unsigned int *waits);
/* Returns -ESTALE unless @slice has the id and the owner that @request expects. */
int ocs_check_guards(const struct ocs_request *request, const struct ocs_slice *slice,
		     struct ocs_error *error);

/* slice_create.c */
uint64_t ocs_digest_of_links(const struct ocs_link *links, size_t count);

/* graph.c. The data of the planner is the request. */
int ocs_plan_graph(const struct ocs_planner *planner, const struct ocs_snapshot *snapshot,
		   const struct ocs_limits *limits, struct ocs_layout *layout,
		   struct ocs_error *error);
/* Replace the hosts that the moves of @result come from. Releases @mending first. */
int ocs_plan_mending(const struct ocs_result *result, const struct ocs_slice *slice,
		     const struct ocs_limits *limits, struct ocs_mending *mending,
		     struct ocs_error *error);
int ocs_send_mending(struct ocs_client *client, const struct ocs_request *request,
		     const struct ocs_mending *mending, struct ocs_result *result,
		     struct ocs_error *error);

/* slice_set.c: give a slice the shape and members of @slice, with the flags of @request */
int ocs_send_shape(struct ocs_client *client, const struct ocs_request *request,
		   const struct ocs_slice *slice, struct ocs_transaction *transaction,
		   struct ocs_error *error);

/* test_slice.c: a graph that ends with the client, and keeps whichever circuits came about */
struct ocs_test_slice {
	struct ocs_client *client;
	const char *pod;
	struct ocs_text name;
	bool exists;
};

void ocs_test_slice_init(struct ocs_test_slice *test, struct ocs_client *client, const char *pod,
			 const char *purpose);
/* The first call takes @members; later ones only change the links. */
int ocs_test_slice_wire(struct ocs_test_slice *test, const struct ocs_member *members,
			size_t n_members, const struct ocs_link *links, size_t n_links,
			struct ocs_transaction *transaction, struct ocs_error *error);
void ocs_test_slice_end(struct ocs_test_slice *test);

/**
 * struct ocs_preflight - what a create or a swap has learnt from its failed tries
 * @new_chips: for each cube, the chips that the last try brought in
 * @designed: the slice can do without any one host or link end
 * @passed_over: chips that failed with a partner, and were not found at fault alone
 * @n_passed_over: the length of @passed_over
 * @rounds: the tries that failed
 */
struct ocs_preflight {
	uint64_t new_chips[OCS_MAX_CUBES];
	bool designed;
	struct ocs_member passed_over[OCS_MAX_SET_ASIDE];
	size_t n_passed_over;
	size_t rounds;
};

/* preflight.c: true if a cube to blame for the undone transaction is now out of the way */
bool ocs_preflight_learn(struct ocs_client *client, struct ocs_preflight *preflight,
			 struct ocs_result *result);
/* True if there may be room after all, among the cubes that were passed over. */
bool ocs_preflight_relent(struct ocs_preflight *preflight);
int ocs_preflight_limit(const struct ocs_preflight *preflight, struct ocs_limits *limits,
			struct ocs_error *error);

/* calibration_file.c: @device and @path have room for PATH_MAX bytes */
int ocs_mems_find(const char *sw, char *device, char *path, struct ocs_error *error);
int ocs_mems_save(const char *device, const char *path, struct ocs_error *error);

/* sim.c and sim_paths.c */
int ocs_sim_unplug(struct ocs_client *client, const char *sw, struct ocs_error *error);
int ocs_sim_add_neighbours(struct ocs_client *client, struct ocs_snapshot *snapshot,
			   struct ocs_error *error);

static inline bool ocs_is_simulated(const struct ocs_switch *sw)
{
	return sw && !strcmp(sw->driver, OCS_SIM_DRIVER);
}

#endif
