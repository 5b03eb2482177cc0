/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * The recorder saves every change before it is reported, and gives the state back to a module
 * that has lost it. ocsd is one; Documentation/netlink.rst has the protocol.
 */
#ifndef OCS_RECORDER_H
#define OCS_RECORDER_H

#include <ocs/client.h>

#pragma GCC visibility push(default)

/**
 * struct ocs_recorder - whether changes are saved
 * @state: that of the recorder
 * @load_id: differs for each load of the module
 * @last_slice_id: new slices get higher ones
 * @path: where the last recorder saved, or empty
 */
struct ocs_recorder {
	enum ocs_recorder_state state;
	uint64_t load_id;
	uint32_t last_slice_id;
	char path[1024];
};

/**
 * struct ocs_record - a change that waits for the recorder
 * @transaction: its id
 * @stage: what is to be saved
 * @change: what was asked
 * @pod: its pod, or empty
 * @slice: its slice, or empty
 * @slice_id: the id of that
 * @owner: its owner, or empty
 * @added: circuits to make
 * @removed: circuits to break
 * @port: the switch and the port that it is about; empty and 0 for none
 * @peer: the number of the other port of a circuit, or of a spare; or 0
 * @uid: who asked
 * @pid: their process, or 0 if the kernel did
 * @program: its name
 */
struct ocs_record {
	uint32_t transaction;
	enum ocs_stage stage;
	enum ocs_change change;
	char pod[OCS_NAME_SIZE];
	char slice[OCS_NAME_SIZE];
	uint32_t slice_id;
	char owner[OCS_NAME_SIZE];
	uint32_t added;
	uint32_t removed;
	struct ocs_port_name port;
	uint32_t peer;
	uint32_t uid;
	uint32_t pid;
	char program[16];
};

/**
 * struct ocs_state_piece - a piece of the state, which replaces the like of it
 * @kind: which of the other fields it has
 * @index: the place of a member, or which part of a switch's pairs these are
 * @slice: a slice, with no members
 * @member: one of its members
 * @mark: a mark to apply after the earlier ones
 * @sw: the switch of @pairs
 * @pairs: an A port and a B port, each a big-endian uint16_t, any number of times
 * @size: of @pairs, in bytes
 */
struct ocs_state_piece {
	enum ocs_piece kind;
	uint32_t index;
	struct ocs_slice slice;
	struct ocs_member member;
	struct ocs_mark mark;
	char sw[OCS_NAME_SIZE];
	const void *pairs;
	size_t size;
};

/* @piece lasts only for the call, which must not use the client. */
typedef void (*ocs_piece_fn)(const struct ocs_state_piece *piece, void *data);

int ocs_recorder_get(struct ocs_client *client, struct ocs_recorder *recorder,
		     struct ocs_error *error);
/* Ask for @recorder, and bring it up to date. Restoring makes @client the recorder. */
int ocs_recorder_set(struct ocs_client *client, struct ocs_recorder *recorder,
		     struct ocs_error *error);

/*
 * When ocs_recorder_fd() is readable, and after any other use of the client, call
 * ocs_record_next() until it returns -EAGAIN. Answer each record before asking for another.
 */
int ocs_recorder_fd(const struct ocs_client *client);
int ocs_record_next(struct ocs_client *client, struct ocs_record *record, struct ocs_error *error);
/* The pieces of @slice, those of @sw that belong to no slice, or else those of the record. */
int ocs_record_pieces(struct ocs_client *client, const char *slice, const char *sw,
		      ocs_piece_fn take, void *data, struct ocs_error *error);
/* @refusal is NULL if the record is saved. */
int ocs_record_answer(struct ocs_client *client, const struct ocs_record *record,
		      const char *refusal, struct ocs_error *error);

/* While restoring, in this order, with ocs_pod_load() and ocs_mark_set() after the switches. */
int ocs_restore_switch(struct ocs_client *client, const struct ocs_switch *sw,
		       struct ocs_error *error);
int ocs_restore_slice(struct ocs_client *client, const struct ocs_slice *slice,
		      struct ocs_error *error);
/* @slice owns the circuits, or is NULL. */
int ocs_restore_pairs(struct ocs_client *client, const struct ocs_state_piece *piece,
		      const char *slice, struct ocs_error *error);

/* Delete @slice by force, unless its lease has been renewed since it was listed: then -ESTALE. */
int ocs_slice_expire(struct ocs_client *client, const struct ocs_slice *slice,
		     struct ocs_error *error);

#pragma GCC visibility pop

#endif
