// SPDX-License-Identifier: GPL-2.0-only
/* What clients learn of transactions: the reply, the event and the recent past. */
#include "netlink.h"
#include "transaction.h"

#define KEPT 1024

static DEFINE_XARRAY_ALLOC1(results);
static LIST_HEAD(ended);
static unsigned int n_ended;
static u32 next_id;

int ocs_result_add(struct ocs_result *result)
{
	result->started = ktime_get();
	return min(xa_alloc_cyclic(&results, &result->id, result, xa_limit_31b, &next_id,
				   GFP_KERNEL),
		   0);
}

void ocs_result_remove(struct ocs_result *result)
{
	xa_erase(&results, result->id);
}

void ocs_results_free(void)
{
	struct ocs_result *result;
	unsigned long id;

	xa_for_each(&results, id, result)
		kfree(result);
	xa_destroy(&results);
}

static void forget(struct ocs_faults *faults, const struct ocs_switch *sw)
{
	for (u32 i = 0; i < OCS_MAX_FAULTS; i++)
		if (faults->first[i].sw == sw->id)
			faults->first[i].sw = OCS_MAX_SWITCHES;
}

/* The next switch to get the id of @sw must not inherit its faults. */
void ocs_results_forget(const struct ocs_switch *sw)
{
	struct ocs_result *result;
	unsigned long id;

	xa_for_each(&results, id, result) {
		forget(&result->faults, sw);
		forget(&result->left, sw);
	}
}

/* @slice is NULL if it is gone, or if the change is not to a slice. */
void ocs_result_describe(struct ocs_result *result, const struct ocs_slice *slice)
{
	result->slice_gone = !slice || !slice->id;
	if (!slice)
		return;
	strscpy(result->pod, slice->pod->name, sizeof(result->pod));
	strscpy(result->slice, slice->name, sizeof(result->slice));
	result->slice_id = slice->id;
	result->slice_state = slice->state;
}

void ocs_result_note(struct ocs_faults *faults, const struct ocs_port *port, u16 peer,
		     enum ocs_cause cause)
{
	const struct ocs_port *both[] = { port, ocs_across(port, peer) };
	const struct ocs_port *culprit = ocs_circuit_culprit(both[0], both[1], cause);
	struct ocs_fault *fault;

	if (++faults->count > OCS_MAX_FAULTS)
		return;
	fault = &faults->first[faults->count - 1];
	*fault = (struct ocs_fault){
		.cube = { OCS_NO_CUBE, OCS_NO_CUBE },
		.sw = port->sw->id,
		.cause = cause,
		.side = culprit ? culprit->side : OCS_NO_SIDE,
	};
	for (int i = 0; i < 2 && both[i]; i++) {
		fault->port[both[i]->side] = both[i]->number;
		if (both[i]->cube)
			fault->cube[both[i]->side] = both[i]->cube->index;
	}
}

static int put_fault(struct sk_buff *skb, int type, const struct ocs_fault *fault)
{
	const struct ocs_switch *sw = xa_load(&ocs.switches, fault->sw);
	struct nlattr *nest = nla_nest_start(skb, type);

	if (!nest || (sw && nla_put_string(skb, OCS_A_FAULT_SWITCH, sw->name)) ||
	    nla_put_u8(skb, OCS_A_FAULT_CAUSE, fault->cause) ||
	    (fault->side != OCS_NO_SIDE && nla_put_u8(skb, OCS_A_FAULT_SIDE, fault->side)))
		return -EMSGSIZE;
	for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++)
		if ((fault->port[side] &&
		     nla_put_u32(skb, OCS_A_FAULT_A + side, fault->port[side])) ||
		    (fault->cube[side] != OCS_NO_CUBE &&
		     nla_put_u32(skb, OCS_A_FAULT_A_CUBE + side, fault->cube[side])))
			return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

static int put_faults(struct sk_buff *skb, int count_type, int type,
		      const struct ocs_faults *faults)
{
	for (u32 i = 0; i < min_t(u32, faults->count, OCS_MAX_FAULTS); i++)
		if (put_fault(skb, type, &faults->first[i]))
			return -EMSGSIZE;
	return nla_put_u32(skb, count_type, faults->count);
}

static int transaction_fill(struct sk_buff *skb, const struct ocs_cursor *at)
{
	const struct ocs_result *result = at->obj;

	if (result->slice[0] &&
	    (nla_put_string(skb, OCS_A_SLICE, result->slice) ||
	     (result->slice_id && nla_put_u32(skb, OCS_A_SLICE_ID, result->slice_id)) ||
	     (!result->slice_gone && nla_put_u8(skb, OCS_A_SLICE_STATE, result->slice_state))))
		return -EMSGSIZE;
	return ocs_put_stamp(skb) || ocs_put_text(skb, OCS_A_POD, result->pod) ||
	       ocs_put_text(skb, OCS_A_REASON, result->unsaved) ||
	       (result->id && nla_put_u32(skb, OCS_A_TRANSACTION_ID, result->id)) ||
	       nla_put_u8(skb, OCS_A_CHANGE, result->change) ||
	       nla_put_u8(skb, OCS_A_OUTCOME, result->outcome) ||
	       (result->repeated && nla_put_flag(skb, OCS_A_REPEATED)) ||
	       (result->duration && nla_put_u32(skb, OCS_A_DURATION, result->duration)) ||
	       nla_put_u32(skb, OCS_A_ADDED, result->added) ||
	       nla_put_u32(skb, OCS_A_REMOVED, result->removed) ||
	       put_faults(skb, OCS_A_FAULT_COUNT, OCS_A_FAULT, &result->faults) ||
	       put_faults(skb, OCS_A_LEFT_COUNT, OCS_A_LEFT, &result->left);
}

static int transaction_find(struct genl_info *info, struct ocs_cursor *at)
{
	const struct nlattr *id = info->attrs[OCS_A_TRANSACTION_ID];
	int err = ocs_require(info, OCS_A_TRANSACTION_ID);

	if (err)
		return err;
	at->obj = xa_load(&results, nla_get_u32(id));
	if (!at->obj)
		return ocs_refuse(info->extack, id, -ENOENT,
				  "no such transaction is running or among the last 1024");
	return 0;
}

static bool transaction_next(struct ocs_dump *dump, struct ocs_cursor *at)
{
	return ocs_dump_xarray(dump, &results, at);
}

static const struct ocs_view transaction_view = {
	.cmd = OCS_CMD_TRANSACTION_GET,
	.find = transaction_find,
	.next = transaction_next,
	.fill = transaction_fill,
};

OCS_NL_VIEW(transaction)

void ocs_result_end(struct ocs_result *result, enum ocs_outcome outcome)
{
	result->outcome = outcome;
	result->duration = clamp_t(s64, ktime_us_delta(ktime_get(), result->started), 1, U32_MAX);
	ocs_view_notify(&transaction_view, OCS_CMD_TRANSACTION_NTF, result);
	list_add_tail(&result->ended, &ended);
	if (++n_ended > KEPT) {
		struct ocs_result *oldest = list_first_entry(&ended, struct ocs_result, ended);

		list_del(&oldest->ended);
		n_ended--;
		ocs_result_remove(oldest);
		kfree(oldest);
	}
}

int ocs_result_reply(struct sk_buff *skb, struct genl_info *info, const struct ocs_result *result)
{
	const struct ocs_cursor at = { .obj = result };

	return ocs_view_reply(&transaction_view, skb, info, &at);
}

/* Answer a repeated request: with the transaction still doing that, or else with none. */
int ocs_reply_unchanged(struct genl_info *info, enum ocs_change change,
			const struct ocs_slice *slice)
{
	struct sk_buff *skb = genlmsg_new(GENLMSG_DEFAULT_SIZE, GFP_KERNEL);
	struct ocs_result result = { .change = change, .outcome = OCS_OUTCOME_DONE };

	if (!skb)
		return -ENOMEM;
	if (slice && slice->txn && slice->txn->result->change == change)
		result = *slice->txn->result;
	ocs_result_describe(&result, slice);
	result.repeated = true;
	return ocs_result_reply(skb, info, &result);
}
