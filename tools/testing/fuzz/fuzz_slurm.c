// SPDX-License-Identifier: GPL-2.0-only
/* The comments of jobs, host lists, and the rows of squeue and sinfo. */
#include "fuzz.h"
#include "slurm/slurm.h"

static void check_line(char *text)
{
	struct ocs_error error;
	struct hostlist list;
	struct wish wish;
	uint32_t id, run;

	if (!parse_wish(text, &wish, &error))
		assert(ocs_shape_in_range(wish.shape));
	if (!parse_hostlist(text, &list, &error) && list.count)
		assert(has_host(&list, list.names[list.count / 3].text));
	free(list.names);
	if (parse_slice_name(text, &id, &run))
		assert(strlen(slice_name(id, run).text) <= strlen(text));
	free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ocs_file file = input_file(data, size);
	char *copies[4], *rest, *line;
	struct ocs_error error;
	struct node *nodes;
	struct job *jobs;
	size_t count;

	for (size_t i = 0; i < ARRAY_SIZE(copies); i++)
		copies[i] = strndup(file.data, file.size);
	if (!parse_jobs(copies[0], &jobs, &count, &error) && count)
		assert(find_job(jobs, count, jobs->id));
	if (!parse_nodes(copies[1], &nodes, &count, &error) && count)
		assert(find_node(nodes, count, nodes->name));
	flatten(copies[2]);
	assert(!strpbrk(copies[2], "\n\"|\033"));
	for (rest = copies[3]; (line = strsep(&rest, "\n"));)
		check_line(strdup(line));

	free(jobs);
	free(nodes);
	for (size_t i = 0; i < ARRAY_SIZE(copies); i++)
		free(copies[i]);
	return 0;
}
