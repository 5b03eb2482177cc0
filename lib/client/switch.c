// SPDX-License-Identifier: LGPL-2.1-or-later
/* Changes to switches, and to their ports and circuits by hand. */
#include "internal.h"

static void begin_switch(struct ocs_client *client, uint8_t cmd, const char *sw, unsigned int flags)
{
	ocs_begin(client, cmd, flags);
	ocs_put_name(client, OCS_A_SWITCH, sw);
}

int ocs_switch_read(struct ocs_client *client, const char *sw, const char *slice,
		    struct ocs_error *error)
{
	struct ocs_transaction transaction;

	begin_switch(client, OCS_CMD_SWITCH_READ, sw, 0);
	ocs_put_name(client, OCS_A_SLICE, slice);
	return ocs_transact(client, 0, &transaction, error);
}

int ocs_switch_sync(struct ocs_client *client, const char *sw, unsigned int flags,
		    struct ocs_transaction *transaction, struct ocs_error *error)
{
	int err = flags & OCS_NO_WAIT ? 0 : ocs_switch_read(client, sw, NULL, error);

	if (err)
		return err;
	begin_switch(client, OCS_CMD_SWITCH_SYNC, sw, flags);
	return ocs_transact(client, flags, transaction, error);
}

int ocs_switch_fence(struct ocs_client *client, const char *sw, unsigned int flags,
		     struct ocs_error *error)
{
	begin_switch(client, OCS_CMD_SWITCH_FENCE, sw, flags);
	return ocs_commit(client, error);
}

int ocs_switch_delete(struct ocs_client *client, const char *sw, unsigned int flags,
		      struct ocs_error *error)
{
	const struct ocs_query query = { .parts = OCS_PART_SWITCHES, .sw = sw };
	struct ocs_snapshot *snapshot;
	bool simulated;
	int err;

	err = ocs_snapshot_take(client, &query, &snapshot, error);
	if (err)
		return err;
	simulated = ocs_is_simulated(ocs_switch_by_name(snapshot, sw));
	ocs_snapshot_free(snapshot);

	/* Nobody else would take a simulated unit away, once only its driver stands in the way. */
	if (simulated) {
		begin_switch(client, OCS_CMD_SWITCH_DEL, sw, OCS_DRY_RUN);
		err = ocs_commit(client, error);
		if (err == -EISCONN)
			err = 0;
		if (err || flags & OCS_DRY_RUN)
			return err;
		err = ocs_sim_unplug(client, sw, error);
	}
	begin_switch(client, OCS_CMD_SWITCH_DEL, sw, flags);
	return err ?: ocs_commit(client, error);
}

/* Add what @name is doing. Returns false if the switch has no such port. */
static bool describe_port(struct ocs_client *client, const struct ocs_port_name *name,
			  struct ocs_error *error)
{
	struct ocs_text text = ocs_port_text(name->sw, name->side, name->number);
	struct ocs_snapshot *snapshot;
	const struct ocs_port *port;
	struct ocs_error ignored;

	if (ocs_port_get(client, name, &snapshot, &ignored))
		return false;
	port = snapshot->ports;
	if (port->slice)
		ocs_error_add(error, "\n  %s is in slice %s", text.text, port->slice);
	else if (port->peer)
		ocs_error_add(error, "\n  %s is joined to %s", text.text,
			      ocs_port_text(name->sw, !name->side, port->peer).text);
	ocs_snapshot_free(snapshot);
	return true;
}

/* Send a request about one or two ports; a refusal says which is meant. */
static int transact_ports(struct ocs_client *client, const struct ocs_port_name *one,
			  const struct ocs_port_name *other, unsigned int flags,
			  struct ocs_transaction *transaction, struct ocs_error *error)
{
	int err = ocs_transact_in_turn(client, flags, transaction, error);
	struct ocs_error scratch = {};

	for (int i = 0; i < 1 + !!other && (err == -EBUSY || err == -EINVAL); i++) {
		const struct ocs_port_name *port = i ? other : one;

		if (!describe_port(client, port, err == -EBUSY ? error : &scratch)) {
			ocs_error_add(error, ": %s",
				      ocs_port_text(port->sw, port->side, port->number).text);
			break;
		}
	}
	return err;
}

static void begin_port(struct ocs_client *client, uint8_t cmd, const struct ocs_port_name *port,
		       unsigned int flags)
{
	ocs_begin(client, cmd, flags);
	ocs_put_flag(client, OCS_A_FORCE, flags & OCS_FORCE);
	ocs_put_port(client, OCS_A_SWITCH, OCS_A_SIDE, port);
}

int ocs_port_block(struct ocs_client *client, const struct ocs_port_name *port, bool block,
		   unsigned int flags, struct ocs_transaction *transaction, struct ocs_error *error)
{
	begin_port(client, OCS_CMD_PORT_SET, port, flags);
	mnl_attr_put_u8(client->request, OCS_A_OVERRIDE,
			block ? OCS_OVERRIDE_FORCE_BLOCKED : OCS_OVERRIDE_NORMAL);
	return transact_ports(client, port, NULL, flags, transaction, error);
}

int ocs_port_replace(struct ocs_client *client, const struct ocs_port_name *port,
		     const struct ocs_port_name *spare, unsigned int flags,
		     struct ocs_transaction *transaction, struct ocs_error *error)
{
	if (strcmp(port->sw, spare->sw) || port->side != spare->side)
		return ocs_fail(error, -EINVAL,
				"a spare must be on the same side of the same switch");
	begin_port(client, OCS_CMD_PORT_REPLACE, port, flags);
	mnl_attr_put_u32(client->request, OCS_A_SPARE, spare->number);
	return transact_ports(client, port, spare, flags, transaction, error);
}

int ocs_circuit_add(struct ocs_client *client, const struct ocs_port_name *one,
		    const struct ocs_port_name *other, unsigned int flags,
		    struct ocs_transaction *transaction, struct ocs_error *error)
{
	if (strcmp(one->sw, other->sw) || one->side == other->side)
		return ocs_fail(error, -EINVAL,
				"a circuit joins an A port and a B port of one switch");
	begin_switch(client, OCS_CMD_CIRCUIT_NEW, one->sw, flags);
	mnl_attr_put_u32(client->request, OCS_A_A + one->side, one->number);
	mnl_attr_put_u32(client->request, OCS_A_A + other->side, other->number);
	return transact_ports(client, one, other, flags, transaction, error);
}

int ocs_circuit_delete(struct ocs_client *client, const struct ocs_port_name *port,
		       unsigned int flags, struct ocs_transaction *transaction,
		       struct ocs_error *error)
{
	begin_port(client, OCS_CMD_CIRCUIT_DEL, port, flags);
	return transact_ports(client, port, NULL, flags, transaction, error);
}
