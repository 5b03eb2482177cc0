// SPDX-License-Identifier: GPL-2.0-only
/* Once the switches have answered: did a change, or its undo, come about, and if not, why? */
#include "transaction.h"

static enum ocs_cause switch_cause(const struct ocs_switch *sw)
{
	if (sw->state == OCS_SWITCH_STATE_UP)
		return OCS_CAUSE_NONE;
	return ocs_switch_is_dark(sw) ? OCS_CAUSE_SWITCH_FAILED : OCS_CAUSE_UNREACHABLE;
}

/* Why the mirror of @a has not left a circuit. */
static enum ocs_cause break_cause(const struct ocs_port *a)
{
	const struct ocs_port *b = ocs_across(a, a->peer);

	if (a->failed || (b && b->failed))
		return switch_cause(a->sw) ?: OCS_CAUSE_MIRROR;
	return switch_cause(a->sw) ?: OCS_CAUSE_REFUSED;
}

/* The old circuit of @a could not be broken, so its new one was never tried. */
static bool is_held_back(const struct ocs_port *a)
{
	return a->ours && a->peer != a->next && ocs_across(a, a->peer)->failed;
}

/* Why a step failed, if it did. A step is a circuit, seen from its A port, or a shutter. */
static enum ocs_cause step_cause(const struct ocs_txn *txn, const struct ocs_port *port)
{
	enum ocs_cause cause;

	if (ocs_txn_is_shutter(txn)) {
		if (!port->unsure && port->blocked == ocs_txn_goal_blocked(port))
			return OCS_CAUSE_NONE;
		return switch_cause(port->sw) ?: OCS_CAUSE_REFUSED;
	}
	if (port->side != OCS_SIDE_A)
		return OCS_CAUSE_NONE;
	if (!port->next) {
		if (ocs_switch_is_dark(port->sw) || (!port->ours && !port->unsure))
			return OCS_CAUSE_NONE;
		return break_cause(port);
	}
	if (is_held_back(port))
		return break_cause(port);
	cause = ocs_circuit_cause(port, port->next);
	/* An operator may patch what is not lit yet; a slice must pass its preflight. */
	if (!txn->slice && cause >= OCS_CAUSE_BLOCKED)
		return OCS_CAUSE_NONE;
	return cause;
}

/* Note the steps that failed. Returns true if the change may commit. */
bool ocs_judge_steps(struct ocs_txn *txn)
{
	struct ocs_faults *faults = &txn->result->faults;
	bool good = true;

	/* Two rounds, so that the faults which fail the change are the ones listed. */
	for (int tolerated = 0; tolerated <= 1; tolerated++) {
		bool more = false;

		ocs_for_each_reserved(port, txn) {
			enum ocs_cause cause = step_cause(txn, port);

			if (!cause)
				continue;
			if (tolerated != (txn->allow_degraded && switch_cause(port->sw))) {
				more = true;
				continue;
			}
			ocs_result_note(faults, port,
					port->next && !is_held_back(port) ? port->next : port->peer,
					cause);
			good &= tolerated || txn->force;
		}
		if (!more)
			break;
	}
	return good;
}

static bool is_undone(const struct ocs_port *port)
{
	if (!port->tried || ocs_switch_is_dark(port->sw))
		return true;
	if (port->unsure)
		return false;
	if (port->peer == port->before || port->peer == port->want)
		return true;
	/* What it had before, and does not want, need not come back. */
	return port->before != port->want && !port->ours;
}

/* Note the ports that are not back, and keep them for the slice. Returns true if there is none. */
bool ocs_judge_undo(struct ocs_txn *txn)
{
	ocs_for_each_reserved(port, txn) {
		enum ocs_cause cause;

		if ((port->side != OCS_SIDE_A && !ocs_txn_is_shutter(txn)) || is_undone(port))
			continue;
		cause = port->want ? ocs_circuit_cause(port, port->want) : OCS_CAUSE_NONE;
		ocs_result_note(&txn->result->left, port, port->maybe ?: port->peer ?: port->want,
				cause ?: break_cause(port));
		if (txn->slice && !port->want) {
			ocs_circuit_own(port, txn->slice);
			txn->slice->strayed = true;
		}
	}
	return !txn->result->left.count;
}
