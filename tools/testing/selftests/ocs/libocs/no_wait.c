// SPDX-License-Identifier: GPL-2.0-only
/*
 * Starts two slices on one client without waiting, says so, and then follows
 * both through its file descriptor, printing each outcome.
 */
#include <errno.h>
#include <ocs/ocs.h>
#include <poll.h>
#include <stdio.h>

int main(void)
{
	struct ocs_request request = { .flags = OCS_NO_WAIT, .shape = { 2, 2, 1 } };
	struct ocs_result results[2];
	struct ocs_client *client;
	struct ocs_error error;
	int err = ocs_open(&client, &error);

	for (int i = 0; i < 2 && !err; i++) {
		request.name = i ? "b" : "a";
		err = ocs_slice_create(client, &request, &results[i], &error);
		ocs_result_release(&results[i]);
		printf("%s\n", ocs_outcome_name(results[i].transaction.outcome));
		fflush(stdout);
	}
	for (int i = 0; i < 2 && !err;) {
		err = ocs_transaction_poll(client, &results[i].transaction, &error);
		if (err == -EINPROGRESS) {
			struct pollfd events = { .fd = ocs_client_fd(client), .events = POLLIN };

			err = poll(&events, 1, -1) != 1;
		} else if (!err) {
			printf("%s\n", ocs_outcome_name(results[i++].transaction.outcome));
		}
	}
	if (err)
		fprintf(stderr, "%s\n", error.message);
	ocs_close(client);
	return !!err;
}
