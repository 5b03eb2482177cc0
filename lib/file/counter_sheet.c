// SPDX-License-Identifier: LGPL-2.1-or-later
/* Link counters from CSV. */
#include <ocs/units.h>

#include "internal.h"

enum column {
	SENT = OCS_END_CELLS,
	RECEIVED,
	SPEED,
	TIME,
	PEER,
	HEARD,
	COLUMNS,
};

static const char *const columns[COLUMNS] = {
	OCS_REPORTER_COLUMNS,	  [SENT] = "txbytes",
	[RECEIVED] = "rxbytes",	  [SPEED] = "speed rate",
	[TIME] = OCS_TIME_COLUMN, [PEER] = "peer peerhost peerdevice peercube",
	[HEARD] = "heard hears",
};

struct tally {
	struct ocs_roster roster;
	const struct ocs_file *file;
	const char *host;
	struct ocs_counters *counters;
	struct ocs_error first_skip;
	struct ocs_error *error;
};

static bool is_header(uint32_t found)
{
	return found & 1U << OCS_CELL_INTERFACE && found & (1U << SENT | 1U << RECEIVED);
}

/* A spreadsheet that writes 1.2E+15 has dropped the digits that matter. */
static int read_bytes(const char *text, const char *name, uint64_t *bytes, struct ocs_error *error)
{
	errno = 0;
	*bytes = strtoull(text, NULL, 10);
	if (!*text || text[strspn(text, "0123456789")] || errno)
		return ocs_invalid(error, "%s is a count with all its digits, not '%.80s'", name,
				   text);
	return 0;
}

static int read_numbers(const char *const *cells, uint32_t found, struct ocs_counter *counter,
			struct ocs_error *error)
{
	if (read_bytes(cells[SENT], "tx-bytes", &counter->bytes[0], error) ||
	    read_bytes(cells[RECEIVED], "rx-bytes", &counter->bytes[1], error) ||
	    (found & 1U << TIME && ocs_parse_time(cells[TIME], &counter->time, error)))
		return -EINVAL;
	if (ocs_parse_quantity(cells[SPEED], OCS_QUANTITY_RATE, &counter->speed, NULL, error)) {
		ocs_error_prefix(error, "speed");
		return -EINVAL;
	}
	return counter->speed > 0 ? 0 : ocs_invalid(error, "the speed is 0");
}

static int take_row(void *data, const char *const *cells, uint32_t found, uint32_t line)
{
	struct tally *tally = data;
	struct ocs_counters *counters = tally->counters;
	struct ocs_counter counter = { .time = tally->file->time }, *slot;
	int err = ocs_find_reporter(&tally->roster, cells, tally->host, &counter.end, tally->error);

	counters->has_neighbours = found & (1U << PEER | 1U << HEARD);
	if (err == -ENOENT) {
		ocs_locate(tally->error, tally->file->name, line);
		if (!counters->n_skipped++)
			tally->first_skip = *tally->error;
		return 0;
	}
	err = err ?: read_numbers(cells, found, &counter, tally->error);
	if (err)
		return err;
	slot = OCS_PUSH(counters->list, counters->count);
	if (!slot)
		return ocs_no_memory(tally->error);
	*slot = counter;
	return 0;
}

static int compare_times(const void *left, const void *right)
{
	const struct ocs_counter *one = left, *other = right;

	return (one->time > other->time) - (one->time < other->time);
}

int ocs_counters_parse(const struct ocs_snapshot *snapshot, const struct ocs_file *file,
		       const char *host, struct ocs_counters *counters, struct ocs_error *error)
{
	static const struct ocs_sheet sheet = { columns, COLUMNS, is_header, NULL, take_row };
	struct tally tally = { .file = file, .host = host, .counters = counters, .error = error };
	int err;

	*counters = (struct ocs_counters){};
	err = ocs_roster_init(&tally.roster, snapshot, error);
	err = err ?: ocs_sheet_read(&sheet, file, &tally, error);
	ocs_roster_release(&tally.roster);
	if (err)
		return err;
	if (!counters->count)
		return ocs_invalid_at(file->name, 0, error,
				      "it counts on no link end of pod %s%s%s", snapshot->pod.name,
				      counters->n_skipped ? "\n  " : "", tally.first_skip.message);
	qsort(counters->list, counters->count, sizeof(*counters->list), compare_times);
	return 0;
}
