/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/recorder.h
 *
 * The recorder saves every change before it is reported, and gives the state back to a module that
 * has lost it. ocsd is one; Documentation/netlink.rst has the protocol.
 */
#ifndef OCS_RECORDER_H
#define OCS_RECORDER_H

#include <ocs/client.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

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

/**
 * typedef ocs_piece_fn - takes a piece of the state; it must not use the client
 * @piece: lasts only for the call
 * @data: as given to ocs_record_pieces()
 */
typedef void (*ocs_piece_fn)(const struct ocs_state_piece *piece, void *data);

/**
 * ocs_recorder_get() - learn whether changes are saved, and where
 * @client: from ocs_open()
 * @recorder: the result
 * @error: why it failed
 */
int ocs_recorder_get(struct ocs_client *client, struct ocs_recorder *recorder,
		     struct ocs_error *error);

/**
 * ocs_recorder_set() - take, confirm or resign the post of recorder
 * @client: from ocs_open()
 * @recorder: the state, last slice id and path to set; is brought up to date
 * @error: why it failed
 *
 * The state restoring makes @client the recorder, ready lets other clients in, and none lets
 * changes go on unsaved.
 */
int ocs_recorder_set(struct ocs_client *client, struct ocs_recorder *recorder,
		     struct ocs_error *error);

/**
 * ocs_recorder_fd() - the descriptor that turns readable when a change begins to wait
 * @client: the recorder
 *
 * Return: it, for poll(); the client owns it.
 */
int ocs_recorder_fd(const struct ocs_client *client);

/**
 * ocs_record_next() - get the change that has waited longest
 * @client: the recorder
 * @record: gets the change
 * @error: why it failed
 *
 * When ocs_recorder_fd() is readable, and after any other use of the client, call this until none
 * waits. Answer each record before asking for another.
 *
 * Return: 0, %-EAGAIN if none waits, or another negative errno.
 */
int ocs_record_next(struct ocs_client *client, struct ocs_record *record, struct ocs_error *error);

/**
 * ocs_record_pieces() - get the state that is to be saved
 * @client: the recorder
 * @slice: the name of a slice, for its pieces; or NULL
 * @sw: the name of a switch, for its pieces that belong to no slice; or NULL
 * @take: called for each piece
 * @data: for @take
 * @error: why it failed
 *
 * With neither name, the pieces are those of the record that waits.
 */
int ocs_record_pieces(struct ocs_client *client, const char *slice, const char *sw,
		      ocs_piece_fn take, void *data, struct ocs_error *error);

/**
 * ocs_record_answer() - let a change go on, or have it undone
 * @client: the recorder
 * @record: from ocs_record_next()
 * @refusal: NULL if it is saved, and otherwise why not
 * @error: why it failed
 */
int ocs_record_answer(struct ocs_client *client, const struct ocs_record *record,
		      const char *refusal, struct ocs_error *error);

/**
 * ocs_restore_switch() - make a saved switch, with no driver, unless it exists
 * @client: the recorder, while it is restoring
 * @sw: gives name, driver and port counts
 * @error: why it failed
 *
 * Restore the switches first, then call ocs_pod_load(), ocs_mark_set(), ocs_restore_slice() and
 * ocs_restore_pairs(), in that order.
 */
int ocs_restore_switch(struct ocs_client *client, const struct ocs_switch *sw,
		       struct ocs_error *error);

/**
 * ocs_restore_slice() - make a saved slice, with no circuits yet
 * @client: the recorder, while it is restoring
 * @slice: with its members; it keeps its id if that is free
 * @error: why it failed
 */
int ocs_restore_slice(struct ocs_client *client, const struct ocs_slice *slice,
		      struct ocs_error *error);

/**
 * ocs_restore_pairs() - give back saved circuits, doubts or blocked ports
 * @client: the recorder, while it is restoring
 * @piece: gives kind, switch and pairs
 * @slice: the name of the slice that owns the circuits, or NULL
 * @error: why it failed
 */
int ocs_restore_pairs(struct ocs_client *client, const struct ocs_state_piece *piece,
		      const char *slice, struct ocs_error *error);

/**
 * ocs_slice_expire() - delete by force a slice whose lease has ended
 * @client: from ocs_open()
 * @slice: as it was listed
 * @error: why it failed
 *
 * Return: 0, %-ESTALE if its lease has been renewed since, or another negative errno.
 */
int ocs_slice_expire(struct ocs_client *client, const struct ocs_slice *slice,
		     struct ocs_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
