// SPDX-License-Identifier: GPL-2.0-only
/*
 * Taking back what the recorder saved. It only says what is wanted: no mirror moves until it is
 * ready, and then the ordinary repair of a switch sets what is missing where the ports are free.
 * Each request may be repeated, since a recorder can die half way.
 */
#include "netlink.h"
#include "transaction.h"

static int check_restoring(struct genl_info *info)
{
	int err = ocs_recorder_check(info->snd_portid, info->extack);

	if (!err && !ocs.restoring)
		return ocs_refuse(info->extack, NULL, -EBUSY, "the restoring is over");
	return err;
}

static int switch_restore(struct genl_info *info)
{
	static const int needed[] = { OCS_A_SWITCH, OCS_A_DRIVER, OCS_A_A_PORTS, OCS_A_B_PORTS };
	char name[OCS_NAME_SIZE], driver[OCS_NAME_SIZE];
	struct ocs_switch_info about = { .name = name };
	int err = check_restoring(info);
	struct ocs_switch *sw;

	for (int i = 0; i < ARRAY_SIZE(needed); i++)
		err = err ?: ocs_require(info, needed[i]);
	err = err ?: ocs_get_name(name, info->attrs[OCS_A_SWITCH], info->extack);
	err = err ?: ocs_get_name(driver, info->attrs[OCS_A_DRIVER], info->extack);
	if (err || ocs_switch_by_name(name))
		return err;
	about.n_ports[OCS_SIDE_A] = nla_get_u32(info->attrs[OCS_A_A_PORTS]);
	about.n_ports[OCS_SIDE_B] = nla_get_u32(info->attrs[OCS_A_B_PORTS]);
	sw = ocs_switch_create(&about);
	if (IS_ERR(sw))
		return ocs_refuse(info->extack, NULL, PTR_ERR(sw), "no room for another switch");
	strscpy(sw->driver, driver, sizeof(sw->driver));
	ocs_switch_announce(sw);
	return 0;
}

OCS_NL_CHANGE(switch_restore)

/* The pod may have gained cables since, on an axis that a new torus would now prefer. */
static int restore_axes(struct ocs_slice *slice, struct genl_info *info)
{
	const struct nlattr *nest = info->attrs[OCS_A_AXES];
	u32 seen = 0;

	if (!nest || !slice->wired)
		return 0;
	slice->wired = 0;
	for (int i = 0; i < OCS_AXES; i++) {
		const struct nlattr *axis = nla_find_nested(nest, OCS_A_XYZ_X + i);

		slice->axes[i] = axis ? min_t(u32, nla_get_u32(axis), OCS_AXES) : OCS_AXES;
		seen |= BIT(slice->axes[i]);
		if (slice->shape[i] > 1)
			slice->wired |= BIT(slice->axes[i]);
	}
	if (seen != GENMASK(OCS_AXES - 1, 0))
		return ocs_refuse(info->extack, nest, -EINVAL, "the axes are not 0, 1 and 2");
	return 0;
}

static int add_restored(struct ocs_slice *slice, struct genl_info *info)
{
	const struct nlattr *id = info->attrs[OCS_A_SLICE_ID],
			    *expires = info->attrs[OCS_A_EXPIRES];
	int err = ocs_layout_read_members(slice, OCS_CLAIM_AS_FOUND, info);
	struct ocs_switch *sw;
	unsigned long i;

	err = err ?: restore_axes(slice, info);
	if (err)
		return err;
	if (id && !xa_load(&ocs.slices, nla_get_u32(id)))
		slice->id = nla_get_u32(id);
	if (expires)
		slice->expires = nla_get_u64(expires);
	slice->restored = true;
	err = ocs_slice_add(slice);
	if (err)
		return ocs_refuse(info->extack, NULL, err, "no id is left for the slice");
	xa_for_each(&ocs.switches, i, sw)
		sw->unchecked = true;
	ocs_slice_review_later(slice);
	return 0;
}

static int slice_restore(struct genl_info *info)
{
	int err = check_restoring(info) ?: ocs_require(info, OCS_A_TIME);
	struct ocs_slice *slice = err ? ERR_PTR(err) : ocs_slice_from_request(info), *old;

	if (IS_ERR(slice))
		return PTR_ERR(slice);
	slice->created = nla_get_u64(info->attrs[OCS_A_TIME]);
	old = ocs_slice_by_name(info->attrs[OCS_A_SLICE]);
	if (!old)
		err = add_restored(slice, info);
	else if (!old->restored || old->created != slice->created)
		err = ocs_refuse(info->extack, NULL, -EEXIST, "another slice has its name");
	if (old || err)
		ocs_slice_free(slice);
	return err;
}

OCS_NL_CHANGE(slice_restore)

static int check_circuit(const struct ocs_port *port, const struct ocs_port *other,
			 const struct ocs_slice *slice, struct netlink_ext_ack *extack)
{
	if (port->txn || (port->want && (port->want != other->number || port->slice != slice)))
		return ocs_refuse(extack, NULL, -EBUSY, "a port is in another circuit");
	if (ocs_port_user(port) != slice)
		return ocs_refuse(extack, NULL, -EBUSY,
				  "a port is not cabled to the chips that it was");
	return 0;
}

/* Until a switch has been read, what was saved is all that is known of it. */
static void restore_end_of(struct ocs_port *port, const struct ocs_port *other,
			   enum ocs_piece piece, struct ocs_slice *slice)
{
	if (piece == OCS_PIECE_BLOCKS) {
		port->shut = true;
		port->our_block = true;
		port->sw->unchecked = true;
	} else if (piece == OCS_PIECE_CIRCUITS) {
		if (slice && port->side == OCS_SIDE_A)
			slice->n_circuits += !port->want;
		port->want = other->number;
		port->slice = slice;
		if (!port->sw->read_at)
			port->peer = other->number;
	} else if (!port->sw->read_at) {
		/* A leftover, and perhaps the circuit that was to replace it. */
		if (!port->maybe)
			port->maybe = other->number;
		else if (!port->peer && port->maybe != other->number)
			port->peer = other->number;
	}
	port->unsure |= !port->sw->read_at;
	port->ours |= other && port->peer == other->number;
	ocs_port_touch(port);
}

static int restore_pair(struct ocs_switch *sw, const __be16 *pair, enum ocs_piece piece,
			struct ocs_slice *slice, struct netlink_ext_ack *extack)
{
	struct ocs_port *a = ocs_port(sw, OCS_SIDE_A, be16_to_cpu(pair[0]));
	struct ocs_port *b = ocs_port(sw, OCS_SIDE_B, be16_to_cpu(pair[1]));
	int err = 0;

	if (!!a + !!b != (piece == OCS_PIECE_BLOCKS ? 1 : 2))
		return ocs_refuse(extack, NULL, -EINVAL, "the switch has no such port");
	if (piece == OCS_PIECE_CIRCUITS)
		err = check_circuit(a, b, slice, extack) ?: check_circuit(b, a, slice, extack);
	if (err)
		return err;
	if (b)
		restore_end_of(b, a, piece, slice);
	if (a) {
		restore_end_of(a, b, piece, slice);
		ocs_circuit_assess(a);
	}
	return 0;
}

/* Goes on past a pair that it refuses, so that as much as can be is kept. */
static int wiring_restore(struct genl_info *info)
{
	const struct nlattr *pairs = info->attrs[OCS_A_PAIRS];
	struct ocs_slice *slice = NULL;
	struct ocs_switch *sw;
	enum ocs_piece piece;
	int err;

	err = check_restoring(info) ?: ocs_require(info, OCS_A_PIECE);
	err = err ?: ocs_require(info, OCS_A_PAIRS);
	sw = err ? ERR_PTR(err) : ocs_get_switch(info);
	if (!IS_ERR(sw) && info->attrs[OCS_A_SLICE])
		slice = ocs_get_slice(info);
	err = PTR_ERR_OR_ZERO(sw) ?: PTR_ERR_OR_ZERO(slice);
	if (err)
		return err;
	piece = nla_get_u8(info->attrs[OCS_A_PIECE]);
	if (piece < OCS_PIECE_CIRCUITS || nla_len(pairs) % (2 * sizeof(__be16)))
		return ocs_refuse(info->extack, NULL, -EINVAL, "this is not a list of pairs");

	for (int at = 0; at < nla_len(pairs); at += 2 * sizeof(__be16))
		err = restore_pair(sw, nla_data(pairs) + at, piece, slice, info->extack) ?: err;
	return err;
}

OCS_NL_CHANGE(wiring_restore)

bool ocs_slice_meets_foreign(const struct ocs_slice *slice)
{
	for (u32 i = 0; i < slice->n_members; i++) {
		const struct ocs_port *port;
		u32 j;

		ocs_for_each_cube_port(port, slice->members[i].cube, j)
			if (ocs_port_is_foreign(port) && ocs_port_user(port) == slice)
				return true;
	}
	return false;
}

/* A foreign circuit on the chips of a restored slice shows that the hardware has moved on. */
void ocs_restore_check(struct ocs_switch *sw)
{
	if (!sw->unchecked || ocs.restoring || !sw->read_at)
		return;
	sw->unchecked = false;
	ocs_for_each_port(port, sw) {
		struct ocs_slice *user = ocs_port_user(port);

		if (!ocs_port_is_foreign(port))
			continue;
		/* A saved block must not darken a circuit that was made since. */
		port->shut &= port->blocked;
		if (user && user->restored) {
			user->conflict = true;
			ocs_slice_review_later(user);
		}
	}
}

/* Let the mirrors move again, and treat every switch as one that has come back. */
void ocs_restore_end(void)
{
	struct ocs_slice *slice;
	struct ocs_switch *sw;
	unsigned long id;

	ocs.restoring = false;
	/* A daemon that dies may lose its switches before its post, and leave a slice half made. */
	xa_for_each(&ocs.slices, id, slice)
		if (slice->unbuilt)
			ocs_slice_abandon(slice);
	xa_for_each(&ocs.switches, id, sw) {
		ocs_restore_check(sw);
		bitmap_fill(sw->dirty, ocs_n_ports(sw));
		ocs_driver_kick(sw);
	}
}
