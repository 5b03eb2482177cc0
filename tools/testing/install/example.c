// SPDX-License-Identifier: GPL-2.0-only
/* A stranger's program: it creates a slice of one cube, with the name that it is given. */
#include <ocs/ocs.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	struct ocs_request request = { .name = argv[argc - 1], .shape = { 4, 4, 4 } };
	struct ocs_result result = {};
	struct ocs_client *client;
	struct ocs_error error;
	int err = ocs_open(&client, &error);

	if (!err)
		err = ocs_slice_create(client, &request, &result, &error);
	if (err)
		fprintf(stderr, "%s\n", error.message);
	ocs_result_release(&result);
	ocs_close(client);
	return !!err;
}
