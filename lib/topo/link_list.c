// SPDX-License-Identifier: LGPL-2.1-or-later
/* The file that lists one link a line, as two chip numbers. */
#include "file/internal.h"
#include "internal.h"

#define MAX_LINKS (8 * OCS_MAX_GRAPH_CHIPS)
#define SEPARATORS " \t,;|\"'"

/**
 * struct pair - a line
 * @number: the two chips, the lower first
 * @turned: the line had the higher first
 */
struct pair {
	uint32_t number[2];
	bool turned;
};

/**
 * struct list - a file that is being read
 * @pairs: its lines
 * @count: the length of @pairs
 * @degree: by chip number, the links of that chip
 */
struct list {
	struct pair *pairs;
	size_t count;
	uint32_t degree[OCS_MAX_GRAPH_CHIPS];
};

static const struct ocs_pod geometry = {
	"file", { 4, 4, 4 }, { 2, 2, 1 }, OCS_MAX_CUBES, 7, false
};

static int read_line(struct list *list, char *line, struct ocs_error *error)
{
	uint32_t number[2], n_words = 0, n_numbers = 0;
	const char *bad = NULL;
	struct pair *pair;
	bool is_title;
	char *rest = strchr(line, '#');

	/* A spreadsheet's #REF! or #N/A is no comment. */
	if (rest && !isupper((unsigned char)rest[1]))
		*rest = '\0';
	is_title = !list->count && !isdigit((unsigned char)line[strspn(line, SEPARATORS "+-")]);
	for (char *word = strtok_r(line, SEPARATORS, &rest); word;
	     word = strtok_r(NULL, SEPARATORS, &rest), n_words++) {
		if (ocs_whole_number(word, OCS_MAX_GRAPH_CHIPS - 1, &number[n_words % 2]))
			n_numbers++;
		else
			bad = bad ?: word;
	}
	/* A line that is half numbers is more likely a mistyped link than a title. */
	if (!n_words || (is_title && n_words > 2 * n_numbers))
		return 0;
	if (bad)
		return ocs_invalid(error, "'%.40s' is not a chip number from 0 to %u", bad,
				   OCS_MAX_GRAPH_CHIPS - 1);
	if (n_words != 2)
		return ocs_invalid(error, "a link is two chip numbers, not %u", n_words);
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

static int read_lines(struct list *list, const struct ocs_file *file, char *text,
		      struct ocs_error *error)
{
	for (uint32_t line = 1; *text; line++) {
		char *end = text + strcspn(text, "\r\n");
		char *next = end + !!*end + (end[0] == '\r' && end[1] == '\n');
		int err;

		*end = '\0';
		err = ocs_at(read_line(list, text, error), file->name, line, error);
		if (err)
			return err;
		text = next;
	}
	if (!list->count)
		return ocs_invalid_at(file->name, 0, error,
				      "no links; write one a line, as two chip numbers");
	return 0;
}

static int compare_numbers(const struct pair *one, const struct pair *other)
{
	return (int)(one->number[0] - other->number[0]) ?: (int)(one->number[1] - other->number[1]);
}

static int compare_pairs(const void *left, const void *right)
{
	const struct pair *one = left, *other = right;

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

/* Tell copper from optical, and find the plane, from where the two chips are. */
static void classify(struct ocs_edge *edge, const struct ocs_chip *one,
		     const struct ocs_chip *other)
{
	for (uint32_t axis = 0; axis < OCS_AXES; axis++) {
		uint32_t stride = ocs_stride(&geometry, axis);
		uint32_t low = MIN(one->chip, other->chip), gap = MAX(one->chip, other->chip) - low;
		bool copper = one->cube == other->cube && gap == stride &&
			      !ocs_is_link_end(geometry.cube_size, low, OCS_DIR_PLUS(axis));
		bool wraps = gap == (geometry.cube_size[axis] - 1) * stride &&
			     ocs_is_link_end(geometry.cube_size, low, OCS_DIR_MINUS(axis));
		bool plus_first = copper || one->chip != low;

		if (!copper && !wraps)
			continue;
		edge->optical = wraps;
		edge->dir[!plus_first] = OCS_DIR_PLUS(axis);
		edge->dir[plus_first] = OCS_DIR_MINUS(axis);
		if (wraps)
			edge->plane = ocs_plane_of(&geometry, low, OCS_DIR_MINUS(axis));
		edge->switch_id = edge->plane;
	}
}

static int build(struct list *list, struct ocs_graph **out, struct ocs_error *error)
{
	uint32_t *rank = list->degree, n_chips = 0;
	struct ocs_graph *graph;

	qsort(list->pairs, list->count, sizeof(*list->pairs), compare_pairs);
	drop_mirrored(list);
	for (size_t i = 0; i < 2 * list->count; i++) {
		uint32_t number = list->pairs[i / 2].number[i % 2];

		n_chips += !list->degree[number];
		if (++list->degree[number] > OCS_MAX_GRAPH_DEGREE)
			return ocs_invalid(error, "chip %u has more than %u links", number,
					   OCS_MAX_GRAPH_DEGREE);
	}
	graph = ocs_graph_new(&geometry, n_chips, list->count);
	if (!graph)
		return ocs_no_memory(error);
	for (uint32_t number = 0, next = 0; next < n_chips; number++) {
		if (!list->degree[number])
			continue;
		graph->chips[next].cube = number / OCS_MAX_CUBE_CHIPS;
		graph->chips[next].chip = number % OCS_MAX_CUBE_CHIPS;
		rank[number] = next++;
	}
	for (const struct pair *pair = list->pairs; graph->n_edges < list->count; pair++) {
		struct ocs_edge *edge = &graph->edges[graph->n_edges++];

		*edge = (struct ocs_edge){ .chip = { rank[pair->number[0]], rank[pair->number[1]] },
					   .dir = { OCS_NONE, OCS_NONE },
					   .plane = OCS_NONE,
					   .switch_id = OCS_NONE,
					   .optical = true };
		classify(edge, &graph->chips[edge->chip[0]], &graph->chips[edge->chip[1]]);
	}
	ocs_graph_index(graph);
	*out = graph;
	return 0;
}

int ocs_graph_parse(const struct ocs_file *file, struct ocs_graph **graph, struct ocs_error *error)
{
	struct ocs_file body = ocs_without_bom(file);
	struct list *list;
	char *text;
	int err;

	*graph = NULL;
	if (body.size && memchr(body.data, '\0', body.size))
		return ocs_invalid_at(file->name, 0, error, "this is not text; save it as UTF-8");
	text = strndup(body.size ? body.data : "", body.size);
	list = calloc(1, sizeof(*list));
	err = text && list ? read_lines(list, file, text, error) : ocs_no_memory(error);
	err = err ?: ocs_at(build(list, graph, error), file->name, 0, error);
	if (list)
		free(list->pairs);
	free(list);
	free(text);
	return err;
}
