// SPDX-License-Identifier: GPL-2.0-only
/* Host lists as slurmctld writes them: "n[08-11,20],ada". */
#include <ctype.h>

#include "slurm.h"

#define MAX_DIGITS 9

static int not_a_list(const char *text, struct ocs_error *error)
{
	return ocs_fail(error, -EINVAL, "cannot read the node list at '%.40s'", text);
}

static int add_name(struct hostlist *list, struct ocs_text name, struct ocs_error *error)
{
	if (list->count >= MAX_NODES)
		return ocs_fail(error, -EINVAL, "the node list is longer than any pod");
	if (!OCS_PUSH(list->names, list->count))
		return ocs_no_memory(error);
	list->names[list->count - 1] = name;
	return 0;
}

/* Moves *@text from a "[" past its "]". */
static int add_ranges(struct hostlist *list, const char *prefix, const char **text,
		      struct ocs_error *error)
{
	int err = 0;

	do {
		const char *start = ++*text;
		unsigned long long first, last;
		char *end;
		int width;

		if (!isdigit((unsigned char)*start))
			return not_a_list(start, error);
		first = strtoull(start, &end, 10);
		width = (int)MIN(end - start, OCS_NAME_SIZE);
		last = first;
		if (*end == '-' && isdigit((unsigned char)end[1]))
			last = strtoull(end + 1, &end, 10);
		if (last < first || (*end != ',' && *end != ']'))
			return not_a_list(start, error);
		for (unsigned long long n = 0; n <= last - first && !err; n++)
			err = add_name(list, ocs_text("%s%0*llu", prefix, width, first + n), error);
		*text = end;
	} while (!err && **text == ',');
	++*text;
	return err;
}

static int compare_names(const void *left, const void *right)
{
	return strcmp(left, right);
}

void sort_hostlist(struct hostlist *list)
{
	if (list->count)
		qsort(list->names, list->count, sizeof(*list->names), compare_names);
}

int parse_hostlist(const char *text, struct hostlist *list, struct ocs_error *error)
{
	int err = 0;

	*list = (struct hostlist){};
	while (*text && !err) {
		size_t length = strcspn(text, ",[");
		struct ocs_text prefix = ocs_text("%.*s", (int)length, text);

		text += length;
		if (*text == '[')
			err = add_ranges(list, prefix.text, &text, error);
		else
			err = length ? add_name(list, prefix, error) : not_a_list(text, error);
		if (!err && *text && *text++ != ',')
			err = not_a_list(text - 1, error);
	}
	sort_hostlist(list);
	return err;
}

bool has_host(const struct hostlist *list, const char *name)
{
	return list->count &&
	       bsearch(name, list->names, list->count, sizeof(*list->names), compare_names);
}

/* How many of @hosts count up from the first, whose number starts at *@stem. */
static size_t count_run(const struct ocs_host *hosts, size_t count, int *stem)
{
	const char *name = hosts->name;
	int length = (int)strlen(name);
	unsigned long first;
	size_t run = 1;

	for (*stem = length; *stem && isdigit((unsigned char)name[*stem - 1]);)
		--*stem;
	if (!*stem || *stem == length || length - *stem > MAX_DIGITS)
		return 1;
	first = strtoul(name + *stem, NULL, 10);
	while (run < count &&
	       !strcmp(hosts[run].name,
		       ocs_text("%.*s%0*lu", *stem, name, length - *stem, first + run).text))
		run++;
	return run;
}

void print_hostlist(FILE *file, const struct ocs_host *hosts, size_t count)
{
	for (size_t i = 0, run; i < count; i += run) {
		const char *name = hosts[i].name;
		int stem;

		run = count_run(hosts + i, count - i, &stem);
		fputs(i ? "," : "", file);
		if (run == 1)
			fputs(name, file);
		else
			fprintf(file, "%.*s[%s-%s]", stem, name, name + stem,
				hosts[i + run - 1].name + stem);
	}
}
