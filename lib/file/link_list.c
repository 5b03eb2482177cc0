// SPDX-License-Identifier: LGPL-2.1-or-later
/* The file that lists one link a line as two chip numbers, and needs no pod. */
#include "internal.h"
#include "topo/internal.h"

#define MAX_LINKS (8 * OCS_MAX_GRAPH_CHIPS)

struct list {
	struct ocs_pair *pairs;
	size_t count;
	struct ocs_error *error;
};

static int take_line(void *data, char **words, size_t count, uint32_t line)
{
	struct list *list = data;
	bool is_title = !list->count && !isdigit((unsigned char)(*words)[strspn(*words, "+-")]);
	struct ocs_error *error = list->error;
	uint32_t number[2] = {}, n_numbers = 0;
	const char *bad = NULL;
	struct ocs_pair *pair;

	for (size_t i = 0; i < MIN(count, OCS_MAX_WORDS); i++) {
		if (ocs_whole_number(words[i], OCS_MAX_GRAPH_CHIPS - 1, &number[i % 2]))
			n_numbers++;
		else
			bad = bad ?: words[i];
	}
	/* A line that is half numbers is more likely a mistyped link than a title. */
	if (is_title && count > 2 * (size_t)n_numbers)
		return 0;
	if (bad)
		return ocs_invalid(error, "'%.40s' is not a chip number from 0 to %u", bad,
				   OCS_MAX_GRAPH_CHIPS - 1);
	if (count != 2)
		return ocs_invalid(error, "a link is two chip numbers, not %zu", count);
	if (number[0] == number[1])
		return ocs_invalid(error, "chip %u is linked to itself", number[0]);
	if (list->count == MAX_LINKS)
		return ocs_invalid(error, "a graph can have at most %u links", MAX_LINKS);
	pair = OCS_PUSH(list->pairs, list->count);
	if (!pair)
		return ocs_no_memory(error);
	pair->turned = number[0] > number[1];
	pair->number[0] = number[pair->turned];
	pair->number[1] = number[!pair->turned];
	return 0;
}

static int compare_numbers(const struct ocs_pair *one, const struct ocs_pair *other)
{
	return (int)(one->number[0] - other->number[0]) ?: (int)(one->number[1] - other->number[1]);
}

static int compare_pairs(const void *left, const void *right)
{
	const struct ocs_pair *one = left, *other = right;

	return compare_numbers(one, other) ?: one->turned - other->turned;
}

/* A file that gives every link from both ends means each once. */
static void drop_mirrored(struct list *list)
{
	size_t kept = 0;
	int balance = 0;

	for (size_t i = 0; i < list->count; i++) {
		if (balance && compare_numbers(&list->pairs[i - 1], &list->pairs[i]))
			return;
		balance += list->pairs[i].turned ? -1 : 1;
	}
	if (balance)
		return;
	for (size_t i = 0; i < list->count; i++)
		if (!list->pairs[i].turned)
			list->pairs[kept++] = list->pairs[i];
	list->count = kept;
}

int ocs_graph_parse(const struct ocs_file *file, struct ocs_graph **graph, struct ocs_error *error)
{
	const struct ocs_file text = ocs_without_bom(file);
	struct list list = { .error = error };
	int err = ocs_words_read(&text, take_line, &list, error);

	*graph = NULL;
	if (!err && !list.count)
		err = ocs_invalid_at(file->name, 0, error,
				     "no links; write one a line, as two chip numbers");
	if (!err) {
		qsort(list.pairs, list.count, sizeof(*list.pairs), compare_pairs);
		drop_mirrored(&list);
		err = ocs_at(ocs_graph_of_pairs(list.pairs, list.count, graph, error), file->name,
			     0, error);
	}
	free(list.pairs);
	return err;
}
