// SPDX-License-Identifier: GPL-2.0-only
/* The text that goes to and comes from Slurm. */
#include <ctype.h>

#include "slurm.h"

/* The last field takes the rest of the line. */
static bool split(char *line, const char **fields, size_t count)
{
	for (size_t i = 0; i < count && line; i++) {
		if (i == count - 1) {
			fields[i] = line;
			return true;
		}
		fields[i] = strsep(&line, "|");
	}
	return false;
}

static bool read_number(const char *text, uint32_t *number)
{
	return ocs_scan_number(&text, UINT32_MAX, number) && !*text;
}

static int compare_jobs(const void *left, const void *right)
{
	const struct job *one = left, *other = right;

	return (one->id > other->id) - (one->id < other->id);
}

/* A job that is not listed loses its slice, so no row may be passed over. */
int parse_jobs(char *text, struct job **jobs, size_t *count, struct ocs_error *error)
{
	char *line;

	*jobs = NULL;
	*count = 0;
	while ((line = strsep(&text, "\n"))) {
		const char *fields[7];
		struct job *job;

		if (!*line)
			continue;
		job = OCS_PUSH(*jobs, *count);
		if (!job)
			return ocs_no_memory(error);
		if (!split(line, fields, ARRAY_SIZE(fields)) || !read_number(fields[0], &job->id) ||
		    !read_number(fields[1], &job->run) || !isdigit((unsigned char)*fields[2]))
			return ocs_fail(error, -EPROTO, "cannot read row %zu of squeue: '%.80s'",
					*count, line);
		job->address = fields[2];
		job->state = fields[3];
		job->batch = strcmp(fields[4], "0");
		job->requeue = job->batch && strcmp(fields[5], "0");
		job->nodes = fields[6];
	}
	if (*count)
		qsort(*jobs, *count, sizeof(**jobs), compare_jobs);
	return 0;
}

const struct job *find_job(const struct job *jobs, size_t count, uint32_t id)
{
	const struct job key = { .id = id };

	return count ? bsearch(&key, jobs, count, sizeof(key), compare_jobs) : NULL;
}

static int compare_nodes(const void *left, const void *right)
{
	return strcmp(((const struct node *)left)->name, ((const struct node *)right)->name);
}

int parse_nodes(char *text, struct node **nodes, size_t *count, struct ocs_error *error)
{
	char *line;

	*nodes = NULL;
	*count = 0;
	while ((line = strsep(&text, "\n"))) {
		const char *fields[3], *state;
		struct node *node;
		bool drained;

		/* An operator's reason may have several lines. */
		if (!split(line, fields, ARRAY_SIZE(fields))) {
			if (*line && !*count)
				return ocs_fail(error, -EPROTO, "cannot read sinfo's row '%.80s'",
						line);
			continue;
		}
		node = OCS_PUSH(*nodes, *count);
		if (!node)
			return ocs_no_memory(error);
		state = fields[1];
		drained = strcasestr(state, "drain");
		node->name = fields[0];
		node->reason = fields[2];
		node->ours = drained && starts_with(node->reason, TAG);
		/* Only at the start is "down" a state: "powered_down" is a flag of usable nodes. */
		node->lost = !strncasecmp(state, "down", strlen("down")) ||
			     strcasestr(state, "fail") || (drained && !node->ours);
		node->silent = strcasestr(state, "not_responding");
	}
	if (*count)
		qsort(*nodes, *count, sizeof(**nodes), compare_nodes);
	return 0;
}

const struct node *find_node(const struct node *nodes, size_t count, const char *name)
{
	const struct node key = { .name = name };

	return count ? bsearch(&key, nodes, count, sizeof(key), compare_nodes) : NULL;
}

const char *find_wish(const char *comment)
{
	for (const char *at = comment; (at = strcasestr(at, "ocs:")); at++)
		if (at == comment || isspace((unsigned char)at[-1]))
			return at + strlen("ocs:");
	return NULL;
}

struct ocs_text slice_name(uint32_t id, uint32_t run)
{
	return ocs_text(SLICE_PREFIX "%u.%u", id, run);
}

bool parse_slice_name(const char *name, uint32_t *id, uint32_t *run)
{
	if (!starts_with(name, SLICE_PREFIX))
		return false;
	name += strlen(SLICE_PREFIX);
	return ocs_scan_number(&name, UINT32_MAX, id) && *name == '.' && read_number(name + 1, run);
}

void flatten(char *text)
{
	char *end = text;

	for (const char *c = text; *c; c++) {
		if (*c == '\n' && c[1])
			*end++ = ';';
		else if (*c == ' ' && (end == text || end[-1] == ' '))
			continue;
		else if (*c == '"')
			*end++ = '\'';
		else if (*c >= ' ' && *c <= '~' && *c != '|')
			*end++ = *c;
		else if (*c != '\n')
			*end++ = '?';
	}
	*end = '\0';
}
