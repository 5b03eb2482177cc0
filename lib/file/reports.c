// SPDX-License-Identifier: LGPL-2.1-or-later
/* Neighbour reports from any kind of file. What is in doubt is skipped, never guessed. */
#include "internal.h"

/* The reason is in the hearing's error. */
void ocs_hearing_skip(struct ocs_hearing *hearing, uint32_t line)
{
	struct ocs_reports *reports = hearing->reports;

	if (reports->n_skipped < OCS_MAX_SKIPS) {
		ocs_locate(hearing->error, hearing->file->name, line);
		reports->skipped[reports->n_skipped] = *hearing->error;
	}
	reports->n_skipped++;
}

int ocs_hearing_add(struct ocs_hearing *hearing, const struct ocs_claim *claim)
{
	struct ocs_claim *slot = OCS_PUSH(hearing->claims, hearing->n_claims);

	if (!slot)
		return ocs_no_memory(hearing->error);
	*slot = *claim;
	if (claim->unclear)
		ocs_hearing_skip(hearing, claim->line);
	return 0;
}

static int compare_ends(struct ocs_end one, struct ocs_end other)
{
	return one.cube - other.cube ?: one.dir - other.dir ?: one.chip - other.chip;
}

int ocs_find_peer(struct ocs_hearing *hearing, const char *const *cells, const char *description,
		  struct ocs_end *peer)
{
	const char *described[OCS_END_CELLS];
	struct ocs_error ignored;
	struct ocs_end other;
	int err;

	err = ocs_find_end_in_row(&hearing->roster, cells, peer, hearing->error);
	memcpy(described, cells, sizeof(described));
	described[OCS_CELL_INTERFACE] = description;
	if (ocs_find_end_in_row(&hearing->roster, described, &other, &ignored)) {
		if (err && *description)
			ocs_error_prefix(hearing->error, "its peer, described as '%.80s'",
					 description);
		else if (err)
			ocs_error_prefix(hearing->error, "its peer");
		return err;
	}
	if (!err && compare_ends(*peer, other))
		return ocs_invalid(hearing->error,
				   "its peer's port '%.80s' is described as '%.80s'",
				   cells[OCS_CELL_INTERFACE], description);
	*peer = other;
	return 0;
}

/* By link end, the latest first. */
static int compare_claims(const void *left, const void *right)
{
	const struct ocs_claim *one = left, *other = right;
	int err;

	err = compare_ends(one->neighbour.link.end, other->neighbour.link.end);
	if (err)
		return err;
	err = (one->neighbour.time < other->neighbour.time) -
	      (one->neighbour.time > other->neighbour.time);
	if (err)
		return err;
	return (int)(one->line - other->line);
}

static bool agree(const struct ocs_claim *one, const struct ocs_claim *other)
{
	return one->unclear == other->unclear && one->neighbour.heard == other->neighbour.heard &&
	       !compare_ends(one->neighbour.link.peer, other->neighbour.link.peer);
}

/* The latest claims about a link end count, if they agree. Returns how many it has in all. */
static size_t settle_end(struct ocs_hearing *hearing, const struct ocs_claim *first, size_t left)
{
	struct ocs_end end = first->neighbour.link.end;
	struct ocs_reports *reports = hearing->reports;
	const struct ocs_claim *rival = NULL;
	size_t count = 1;

	for (; count < left && !compare_ends(first[count].neighbour.link.end, end); count++)
		if (first[count].neighbour.time == first->neighbour.time &&
		    !agree(first, first + count))
			rival = first + count;
	if (rival) {
		ocs_error_set(hearing->error, "%s has several neighbours at once",
			      ocs_end_text(&hearing->roster.bare.pod, end).text);
		ocs_hearing_skip(hearing, rival->line);
	} else if (!first->unclear) {
		reports->lines[reports->count] = first->line;
		reports->neighbours[reports->count++] = first->neighbour;
	}
	return count;
}

static int settle(struct ocs_hearing *hearing)
{
	struct ocs_reports *reports = hearing->reports;
	size_t count = hearing->n_claims;

	if (count) {
		reports->neighbours = calloc(count, sizeof(*reports->neighbours));
		reports->lines = calloc(count, sizeof(*reports->lines));
		if (!reports->neighbours || !reports->lines)
			return ocs_no_memory(hearing->error);
		qsort(hearing->claims, count, sizeof(*hearing->claims), compare_claims);
	}
	for (size_t i = 0; i < count;)
		i += settle_end(hearing, &hearing->claims[i], count - i);
	if (reports->count)
		return 0;

	ocs_error_set(hearing->error, "nothing in it reports on a link end of pod %s",
		      hearing->roster.bare.pod.name);
	ocs_locate(hearing->error, hearing->file->name, 0);
	for (size_t i = 0; i < MIN(reports->n_skipped, 3); i++)
		ocs_error_add(hearing->error, "\n  %s", reports->skipped[i].message);
	return -EINVAL;
}

static bool is_json(const struct ocs_file *file)
{
	size_t i = 0;

	while (i < file->size && isspace((unsigned char)file->data[i]))
		i++;
	return i < file->size && file->data[i] == '{';
}

int ocs_reports_parse(const struct ocs_snapshot *snapshot, const struct ocs_file *file,
		      const char *host, struct ocs_reports *reports, struct ocs_error *error)
{
	const struct ocs_file text = ocs_without_bom(file);
	struct ocs_hearing hearing = { &text, host, reports, .error = error };
	struct ocs_member device;
	int err;

	*reports = (struct ocs_reports){};
	err = ocs_roster_init(&hearing.roster, snapshot, error);
	if (!err && host)
		err = ocs_find_device(&hearing.roster, host, &device, error);
	if (!err)
		err = is_json(&text) ? ocs_lldp_read(&hearing) : ocs_report_sheet_read(&hearing);
	err = err ?: settle(&hearing);
	ocs_roster_release(&hearing.roster);
	free(hearing.claims);
	if (err)
		ocs_reports_release(reports);
	return err;
}

void ocs_reports_blame(const struct ocs_reports *reports, const struct ocs_file *file,
		       struct ocs_error *error)
{
	if (error->item < reports->count)
		ocs_locate(error, file->name, reports->lines[error->item]);
}

void ocs_reports_release(struct ocs_reports *reports)
{
	free(reports->neighbours);
	free(reports->lines);
	*reports = (struct ocs_reports){};
}
