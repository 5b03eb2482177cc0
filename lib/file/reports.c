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

/* A MAC address needs no host. One that is known to be elsewhere contradicts it. */
static int find_by_mac(struct ocs_hearing *hearing, const char *const *cells,
		       const struct ocs_label *label, struct ocs_end *peer)
{
	struct ocs_member device;
	struct ocs_error ignored;

	*peer = label->end;
	if (ocs_find_device_in_row(&hearing->roster, cells, &device, &ignored) ||
	    (device.cube == peer->cube && device.chips & BIT64(peer->chip)))
		return 0;
	return ocs_invalid(hearing->error, "its peer is %s, but has the address of %s",
			   ocs_device_text(hearing->roster.snapshot, device).text,
			   ocs_host_end_text(hearing->roster.snapshot, *peer).text);
}

/* Any of the three may name the peer, and all that name one must agree. */
int ocs_find_peer(struct ocs_hearing *hearing, const char *const *cells, const char *mac,
		  const char *description, struct ocs_end *peer)
{
	const char *const clues[] = { cells[OCS_CELL_INTERFACE], mac, description };
	const char *row[OCS_END_CELLS], *found = "";
	struct ocs_error why, ignored;

	memcpy(row, cells, sizeof(row));
	for (size_t i = 0; i < ARRAY_SIZE(clues); i++) {
		const struct ocs_label *label = ocs_find_mac(&hearing->roster, clues[i]);
		struct ocs_end end;

		row[OCS_CELL_INTERFACE] = clues[i];
		if (label && find_by_mac(hearing, cells, label, &end))
			return -EINVAL;
		if (!label && ocs_find_end_in_row(&hearing->roster, row, &end, i ? &ignored : &why))
			continue;
		if (*found && ocs_compare_ends(peer, &end))
			return ocs_invalid(hearing->error,
					   "its peer's port '%.80s' is described as '%.80s'", found,
					   clues[i]);
		found = clues[i];
		*peer = end;
	}
	if (*found)
		return 0;
	*hearing->error = why;
	if (*description)
		ocs_error_prefix(hearing->error, "its peer, described as '%.80s'", description);
	else
		ocs_error_prefix(hearing->error, "its peer");
	return -EINVAL;
}

/* By link end, the latest first. */
static int compare_claims(const void *left, const void *right)
{
	const struct ocs_claim *one = left, *other = right;
	int err;

	err = ocs_compare_ends(&one->neighbour.link.end, &other->neighbour.link.end);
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
	       !ocs_compare_ends(&one->neighbour.link.peer, &other->neighbour.link.peer);
}

/* The latest claims about a link end count, if they agree. Returns how many it has in all. */
static size_t settle_end(struct ocs_hearing *hearing, const struct ocs_claim *first, size_t left)
{
	struct ocs_end end = first->neighbour.link.end;
	struct ocs_reports *reports = hearing->reports;
	const struct ocs_claim *rival = NULL;
	size_t count = 1;

	for (; count < left && !ocs_compare_ends(&first[count].neighbour.link.end, &end); count++)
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
		err = ocs_starts_with(&text, '{') ? ocs_lldp_read(&hearing)
						  : ocs_report_sheet_read(&hearing);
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
