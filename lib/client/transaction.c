// SPDX-License-Identifier: LGPL-2.1-or-later
/* Waiting for transactions, and putting their failures into words. */
#include <poll.h>

#include "internal.h"

#define QUICK_TRIES 4
#define TRIES_WITHOUT_WAITING 64
#define LONGEST_PAUSE_MS 20
/* Outlasts the deadline of a batch and that of its undo. */
#define PATIENCE_S 150
/* A wait looks again this often in case the module has gone. */
#define WAKE_MS 1000
#define FAULTS_SHOWN 4

bool ocs_try_again(struct ocs_patience *patience)
{
	struct timespec now;

	if (patience->flags & OCS_NO_WAIT)
		return ++patience->tries < TRIES_WITHOUT_WAITING;
	clock_gettime(CLOCK_MONOTONIC, &now);
	if (!patience->tries++)
		patience->deadline = now.tv_sec + PATIENCE_S;
	if (patience->tries > QUICK_TRIES)
		poll(NULL, 0, MIN(patience->tries - QUICK_TRIES, LONGEST_PAUSE_MS));
	return now.tv_sec < patience->deadline;
}

static struct ocs_text fault_place(const struct ocs_fault *fault)
{
	if (fault->cause == OCS_CAUSE_UNREACHABLE || fault->cause == OCS_CAUSE_SWITCH_FAILED)
		return ocs_text("%s", fault->sw);
	for (uint32_t side = OCS_SIDE_A; side <= OCS_SIDE_B; side++)
		if (fault->culprit == side || !fault->port[!side])
			return ocs_port_text(fault->sw, side, fault->port[side]);
	return ocs_text("%s/%uA to %uB", fault->sw, fault->port[OCS_SIDE_A],
			fault->port[OCS_SIDE_B]);
}

struct ocs_error ocs_faults_text(const struct ocs_faults *faults)
{
	struct ocs_error text = { .item = OCS_NONE };
	struct ocs_text last = {};
	uint32_t shown = 0;

	for (uint32_t i = 0; i < faults->n_first && shown < FAULTS_SHOWN; i++) {
		struct ocs_text place = fault_place(&faults->first[i]);

		if (strcmp(place.text, last.text))
			ocs_error_add(&text, "%s%s: %s", shown++ ? "; " : "", place.text,
				      ocs_cause_text(faults->first[i].cause));
		last = place;
	}
	if (faults->count > shown)
		ocs_error_add(&text, " (%u circuits in all)", faults->count);
	return text;
}

static void name_ports_left(const struct ocs_faults *left, struct ocs_error *error)
{
	for (uint32_t i = 0; i < left->n_first; i++) {
		const struct ocs_fault *fault = &left->first[i];

		for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++)
			if (fault->port[side])
				ocs_error_add(error, " %s",
					      ocs_port_text(fault->sw, side, fault->port[side])
						      .text);
	}
	if (left->count > left->n_first)
		ocs_error_add(error, " and those of %u more circuits (see 'port list')",
			      left->count - left->n_first);
}

static int judge(const struct ocs_transaction *transaction, struct ocs_error *error)
{
	struct ocs_error faults;

	if (transaction->outcome == OCS_OUTCOME_DONE)
		return 0;
	if (transaction->outcome == OCS_OUTCOME_RUNNING)
		return ocs_fail(error, -EINPROGRESS, "transaction %u is running", transaction->id);

	faults = ocs_faults_text(&transaction->faults);
	if (*transaction->unsaved)
		ocs_error_set(&faults, "the change could not be saved: %s", transaction->unsaved);
	if (transaction->outcome == OCS_OUTCOME_UNDONE)
		return ocs_fail(error, *transaction->unsaved ? -ECANCELED : -EIO,
				"%s\n  the change was undone", faults.message);
	ocs_error_set(error,
		      "%s\n  the undo failed too, so these ports stay reserved:", faults.message);
	name_ports_left(&transaction->left, error);
	if (*transaction->unsaved)
		ocs_error_add(error, "\n  ocsd finishes the undo when it runs again");
	else if (transaction->slice_state != OCS_NONE)
		ocs_error_add(error, "\n  slice %s is %s%s", transaction->slice,
			      ocs_slice_state_name(transaction->slice_state),
			      transaction->change == OCS_CHANGE_SLICE_CREATE
				      ? "; delete it to free its cubes"
				      : "");
	return -EUCLEAN;
}

static int take_transaction(const struct nlmsghdr *reply, void *transaction)
{
	ocs_decode_transaction(reply, transaction);
	return 0;
}

int ocs_client_fd(const struct ocs_client *client)
{
	return client->events ? mnl_socket_get_fd(client->events) : -1;
}

/* Events only wake the wait; the answer always comes from asking, so an overrun loses nothing. */
int ocs_transaction_poll(struct ocs_client *client, struct ocs_transaction *transaction,
			 struct ocs_error *error)
{
	bool repeated = transaction->repeated;
	int err;

	if (!transaction->id)
		return judge(transaction, error);
	err = client->events ? 0 : ocs_socket_open(&client->events, client->group, error);
	if (err)
		return err;
	while (recv(ocs_client_fd(client), NULL, 0, MSG_DONTWAIT) >= 0 || errno == ENOBUFS)
		;

	ocs_begin(client, OCS_CMD_TRANSACTION_GET, 0);
	mnl_attr_put_u32(client->request, OCS_A_TRANSACTION_ID, transaction->id);
	err = ocs_ask(client, take_transaction, transaction, error);
	transaction->repeated = repeated;
	if (!err)
		return judge(transaction, error);
	ocs_error_prefix(error, "the outcome of transaction %u is not known", transaction->id);
	return -ENODATA;
}

/* Returns once it is worth asking again. In a crowd, most events are about others' changes. */
static void wait_for_news(struct ocs_client *client, uint32_t id)
{
	struct pollfd events = { .fd = ocs_client_fd(client), .events = POLLIN };
	const struct nlmsghdr *event = (const void *)client->reply;
	struct ocs_transaction ended = {};

	while (ended.id != id && poll(&events, 1, WAKE_MS) > 0 &&
	       mnl_socket_recvfrom(client->events, client->reply, sizeof(client->reply)) > 0)
		if (((const struct genlmsghdr *)mnl_nlmsg_get_payload(event))->cmd ==
		    OCS_CMD_TRANSACTION_NTF)
			ocs_decode_transaction(event, &ended);
}

int ocs_transaction_wait(struct ocs_client *client, struct ocs_transaction *transaction,
			 struct ocs_error *error)
{
	int err;

	while ((err = ocs_transaction_poll(client, transaction, error)) == -EINPROGRESS)
		wait_for_news(client, transaction->id);
	return err;
}

void ocs_wait_for_slice(struct ocs_client *client, const struct ocs_slice *slice)
{
	struct ocs_transaction theirs = { .id = slice->transaction };
	struct ocs_error ignored;

	ocs_transaction_wait(client, &theirs, &ignored);
}

static void name_switches_down(struct ocs_client *client, struct ocs_error *error)
{
	const struct ocs_query query = { .parts = OCS_PART_SWITCHES };
	struct ocs_snapshot *snapshot;
	struct ocs_error ignored;
	size_t shown = 0;

	if (ocs_snapshot_take(client, &query, &snapshot, &ignored))
		return;
	for (size_t i = 0; i < snapshot->n_switches && shown <= FAULTS_SHOWN; i++) {
		const struct ocs_switch *sw = &snapshot->switches[i];

		if (sw->state == OCS_SWITCH_STATE_UP)
			continue;
		if (shown++ == FAULTS_SHOWN)
			ocs_error_add(error, ", ...");
		else
			ocs_error_add(error, "%s%s is %s", shown > 1 ? ", " : ": ", sw->name,
				      ocs_switch_state_name(sw->state));
	}
	ocs_snapshot_free(snapshot);
}

int ocs_transact(struct ocs_client *client, unsigned int flags, struct ocs_transaction *transaction,
		 struct ocs_error *error)
{
	int err;

	*transaction = (struct ocs_transaction){ .slice_state = OCS_NONE };
	err = ocs_ask(client, take_transaction, transaction, error);
	if (err == -EHOSTDOWN)
		name_switches_down(client, error);
	if (err)
		return err;
	if (transaction->outcome != OCS_OUTCOME_RUNNING)
		return judge(transaction, error);
	return flags & OCS_NO_WAIT ? 0 : ocs_transaction_wait(client, transaction, error);
}

int ocs_transact_in_turn(struct ocs_client *client, unsigned int flags,
			 struct ocs_transaction *transaction, struct ocs_error *error)
{
	struct ocs_patience patience = { .flags = flags };
	int err;

	do
		err = ocs_transact(client, flags, transaction, error);
	while (err == -EAGAIN && ocs_try_again(&patience));
	return err;
}

int ocs_commit(struct ocs_client *client, struct ocs_error *error)
{
	struct ocs_transaction transaction;

	return ocs_transact_in_turn(client, 0, &transaction, error);
}
