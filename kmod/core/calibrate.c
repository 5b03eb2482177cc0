// SPDX-License-Identifier: GPL-2.0-only
/*
 * One round of a calibration: the driver joins pairs of free ports, learns where their light
 * peaks, and parks them again. The client chooses the pairs and the number of rounds.
 */
#include "netlink.h"
#include "transaction.h"

/* The light of a measurement must reach no slice. */
static bool is_free(const struct ocs_port *port)
{
	return !port->peer && !port->want && !port->unsure && !port->blocked && !port->shut &&
	       !port->slice && !ocs_port_user(port);
}

/* The B port that the next batch should measure @a with, or NULL. A calibration has @a. */
struct ocs_port *ocs_calibration_peer(const struct ocs_port *a)
{
	const struct ocs_txn *txn = a->txn;
	struct ocs_port *b;

	if (txn->phase != OCS_PHASE_APPLY || !a->sw->ops->can_measure)
		return NULL;
	b = ocs_across(a, ((const u16 *)txn->data)[a->number - 1]);
	/* A mesh needs no port, so it may have taken the chips since the request. */
	return is_free(a) && is_free(b) ? b : NULL;
}

static void calibrate_release(struct ocs_txn *txn)
{
	kfree(txn->data);
}

static void calibrate_end(struct ocs_txn *txn, enum ocs_outcome outcome)
{
}

static const struct ocs_txn_ops calibrate_ops = {
	.end = calibrate_end,
	.release = calibrate_release,
};

static int take_port(struct ocs_txn *txn, struct ocs_port *port, struct genl_info *info)
{
	const struct nlattr *pairs = info->attrs[OCS_A_PAIRS];

	if (!port || port->txn == txn)
		return ocs_refuse(info->extack, pairs, -EINVAL,
				  "a pair names a port twice, or one that the switch lacks");
	if (!port->txn && !is_free(port))
		return ocs_refuse(info->extack, pairs, -EBUSY, "a port is in use or blocked");
	if (port->unknown && !info->attrs[OCS_A_FORCE])
		return ocs_refuse(info->extack, pairs, -EBUSY, "a port is unknown, and may be lit");
	return ocs_txn_reserve(txn, port, info->extack);
}

static int calibrate_request(struct ocs_txn *txn, struct genl_info *info)
{
	const struct nlattr *pairs = info->attrs[OCS_A_PAIRS];
	struct ocs_switch *sw = ocs_get_switch(info);
	int err = PTR_ERR_OR_ZERO(sw) ?: ocs_require(info, OCS_A_PAIRS);
	u16 *peers;

	if (err)
		return err;
	if (nla_len(pairs) % (2 * sizeof(__be16)))
		return ocs_refuse(info->extack, pairs, -EINVAL, "this is not a list of pairs");
	peers = kcalloc(sw->n_ports[OCS_SIDE_A], sizeof(*peers), GFP_KERNEL);
	if (!peers)
		return -ENOMEM;
	txn->data = peers;
	__set_bit(sw->id, txn->switches);
	for (int at = 0; at < nla_len(pairs); at += 2 * sizeof(__be16)) {
		const __be16 *pair = nla_data(pairs) + at;
		u16 a = be16_to_cpu(pair[OCS_SIDE_A]), b = be16_to_cpu(pair[OCS_SIDE_B]);

		err = take_port(txn, ocs_port(sw, OCS_SIDE_A, a), info);
		err = err ?: take_port(txn, ocs_port(sw, OCS_SIDE_B, b), info);
		if (err)
			return err;
		peers[a - 1] = b;
	}
	/* With no driver, the transaction is refused because the switch is not up. */
	if (sw->ops && !sw->ops->can_measure)
		return ocs_refuse(info->extack, NULL, -EOPNOTSUPP,
				  "the driver of the switch does not calibrate");
	return 0;
}

static int switch_calibrate(struct genl_info *info)
{
	struct ocs_txn *txn = ocs_txn_alloc(OCS_CHANGE_SWITCH_CALIBRATE, NULL);

	if (!txn)
		return -ENOMEM;
	txn->ops = &calibrate_ops;
	/* The reading says which mirrors have failed. */
	txn->read = true;
	return ocs_txn_submit(txn, info, calibrate_request(txn, info));
}

OCS_NL_RECORDED(switch_calibrate)
