// SPDX-License-Identifier: LGPL-2.1-or-later
/* Being the recorder. */
#include "internal.h"

static int take_recorder(const struct nlmsghdr *reply, void *recorder)
{
	ocs_decode_recorder(reply, recorder);
	return 0;
}

int ocs_recorder_get(struct ocs_client *client, struct ocs_recorder *recorder,
		     struct ocs_error *error)
{
	ocs_begin(client, OCS_CMD_RECORDER_GET, 0);
	return ocs_ask(client, take_recorder, recorder, error);
}

int ocs_recorder_set(struct ocs_client *client, struct ocs_recorder *recorder,
		     struct ocs_error *error)
{
	int err;

	ocs_begin(client, OCS_CMD_RECORDER_SET, 0);
	mnl_attr_put_u8(client->request, OCS_A_RECORDER_STATE, recorder->state);
	mnl_attr_put_u32(client->request, OCS_A_SLICE_ID, recorder->last_slice_id);
	err = ocs_reserve(client, sizeof(recorder->path), error);
	if (err)
		return err;
	ocs_put_text(client, OCS_A_PATH, recorder->path, sizeof(recorder->path) - 1);
	return ocs_ask(client, take_recorder, recorder, error);
}

int ocs_recorder_fd(const struct ocs_client *client)
{
	return mnl_socket_get_fd(client->socket);
}

static int take_record(const struct nlmsghdr *reply, void *record)
{
	ocs_decode_record(reply, record);
	return 0;
}

/* The signal has no sequence number, so reading the reply passes over it. */
int ocs_record_next(struct ocs_client *client, struct ocs_record *record, struct ocs_error *error)
{
	int err;

	ocs_begin(client, OCS_CMD_RECORD_GET, 0);
	err = ocs_ask(client, take_record, record, error);
	if (!err && !record->transaction)
		return ocs_fail(error, -EAGAIN, "no change waits");
	return err;
}

struct piece_reader {
	ocs_piece_fn take;
	void *data;
};

static int take_piece(const struct nlmsghdr *reply, void *data)
{
	const struct piece_reader *reader = data;
	struct ocs_state_piece piece;

	ocs_decode_state_piece(reply, &piece);
	if (piece.kind == OCS_PIECE_SLICE)
		ocs_decode_slice(reply, &piece.slice);
	else if (piece.kind == OCS_PIECE_MEMBER)
		ocs_decode_member(reply, &piece.member);
	else if (piece.kind == OCS_PIECE_MARK)
		ocs_decode_mark(reply, &piece.mark);
	ocs_for_each_attr(attr, ocs_attrs_of(reply), ocs_attrs_size(reply)) {
		if (attr->nla_type == OCS_A_PAIRS) {
			piece.pairs = attr + 1;
			piece.size = attr->nla_len - NLA_HDRLEN;
		}
	}
	reader->take(&piece, reader->data);
	return 0;
}

int ocs_record_pieces(struct ocs_client *client, const char *slice, const char *sw,
		      ocs_piece_fn take, void *data, struct ocs_error *error)
{
	struct piece_reader reader = { take, data };
	int err;

	ocs_begin(client, OCS_CMD_RECORD_GET, 0);
	ocs_put_name(client, OCS_A_SLICE, slice);
	ocs_put_name(client, OCS_A_SWITCH, sw);
	err = ocs_dump(client, take_piece, &reader, error);
	/* What is wanted changes only with an answer of ours, so other changes do no harm. */
	return err == -EINTR ? 0 : err;
}

int ocs_record_answer(struct ocs_client *client, const struct ocs_record *record,
		      const char *refusal, struct ocs_error *error)
{
	ocs_begin(client, OCS_CMD_RECORD_SET, 0);
	mnl_attr_put_u32(client->request, OCS_A_TRANSACTION_ID, record->transaction);
	mnl_attr_put_u8(client->request, OCS_A_STAGE, record->stage);
	ocs_put_text(client, OCS_A_REASON, refusal, OCS_MAX_TEXT);
	return ocs_ask(client, NULL, NULL, error);
}

int ocs_restore_switch(struct ocs_client *client, const struct ocs_switch *sw,
		       struct ocs_error *error)
{
	ocs_begin(client, OCS_CMD_SWITCH_RESTORE, 0);
	ocs_put_name(client, OCS_A_SWITCH, sw->name);
	ocs_put_name(client, OCS_A_DRIVER, sw->driver);
	mnl_attr_put_u32(client->request, OCS_A_A_PORTS, sw->n_ports[OCS_SIDE_A]);
	mnl_attr_put_u32(client->request, OCS_A_B_PORTS, sw->n_ports[OCS_SIDE_B]);
	return ocs_ask(client, NULL, NULL, error);
}

static void begin_named(struct ocs_client *client, uint8_t cmd, const struct ocs_slice *slice)
{
	ocs_begin_slice(client, cmd,
			&(struct ocs_request){ .pod = slice->pod,
					       .name = slice->name,
					       .owner = slice->owner,
					       .id = slice->id });
	if (slice->ttl)
		mnl_attr_put_u64(client->request, OCS_A_EXPIRES, slice->expires);
}

int ocs_restore_slice(struct ocs_client *client, const struct ocs_slice *slice,
		      struct ocs_error *error)
{
	int err;

	begin_named(client, OCS_CMD_SLICE_RESTORE, slice);
	mnl_attr_put_u8(client->request, OCS_A_TOPOLOGY, slice->topology);
	if (slice->topology != OCS_TOPOLOGY_GRAPH)
		ocs_put_xyz(client, OCS_A_SHAPE, slice->shape);
	ocs_put_xyz(client, OCS_A_AXES, slice->axes);
	mnl_attr_put_u64(client->request, OCS_A_DIGEST, slice->digest);
	mnl_attr_put_u64(client->request, OCS_A_TIME, slice->created);
	ocs_put_flag(client, OCS_A_HEAL, slice->heal);
	if (slice->ttl)
		mnl_attr_put_u32(client->request, OCS_A_TTL, slice->ttl);
	err = ocs_reserve(client, (size_t)slice->n_members * OCS_NEST_SIZE, error);
	for (uint32_t i = 0; i < slice->n_members && !err; i++)
		ocs_put_member(client, &slice->members[i]);
	return err ?: ocs_ask(client, NULL, NULL, error);
}

int ocs_restore_pairs(struct ocs_client *client, const struct ocs_state_piece *piece,
		      const char *slice, struct ocs_error *error)
{
	int err;

	if (piece->size > UINT16_MAX - NLA_HDRLEN)
		return ocs_fail(error, -EINVAL, "too many pairs for one piece");
	ocs_begin(client, OCS_CMD_WIRING_RESTORE, 0);
	ocs_put_name(client, OCS_A_SWITCH, piece->sw);
	ocs_put_name(client, OCS_A_SLICE, slice);
	mnl_attr_put_u8(client->request, OCS_A_PIECE, piece->kind);
	err = ocs_reserve(client, piece->size, error);
	if (err)
		return err;
	mnl_attr_put(client->request, OCS_A_PAIRS, piece->size, piece->pairs ?: "");
	return ocs_ask(client, NULL, NULL, error);
}

int ocs_slice_expire(struct ocs_client *client, const struct ocs_slice *slice,
		     struct ocs_error *error)
{
	begin_named(client, OCS_CMD_SLICE_DEL, slice);
	ocs_put_flag(client, OCS_A_FORCE, true);
	return ocs_commit(client, error);
}
