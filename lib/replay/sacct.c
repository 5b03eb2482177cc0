// SPDX-License-Identifier: LGPL-2.1-or-later
/* A row of "sacct -P". */
#include "sacct.h"
#include "file/internal.h"
#include "internal.h"

#define MAX_COUNT (OCS_MAX_CUBES * OCS_MAX_CUBE_CHIPS * 64)

static bool is_unset(const char *text)
{
	return ocs_is_one_of(text, "unknown none");
}

/* Only differences matter, so its local time can stand for UTC. */
static int read_time(const char *text, double *seconds, struct ocs_error *error)
{
	uint64_t ms;

	if (ocs_parse_time(ocs_text("%sZ", text).text, &ms, error) &&
	    ocs_parse_time(text, &ms, error))
		return ocs_invalid(error,
				   "'%.80s' is not a time like 2026-03-01T09:30:00; run sacct without SLURM_TIME_FORMAT",
				   text);
	*seconds = (double)ms / 1000;
	return 0;
}

/* [DAYS-][HOURS:]MINUTES:SECONDS */
static int read_elapsed(const char *text, double *seconds, struct ocs_error *error)
{
	const char *at = text;
	uint32_t days = 0, part;
	int parts = 0;

	if (strchr(at, '-') && ocs_scan_number(&at, OCS_MAX_DAYS, &days) && *at == '-')
		at++;
	for (*seconds = 0; parts < 3 && ocs_scan_number(&at, parts ? 59 : 9999, &part); at++) {
		*seconds = *seconds * 60 + part;
		if (++parts > 1 + !!days && !*at) {
			*seconds += days * OCS_DAY;
			return 0;
		}
		if (*at != ':')
			break;
	}
	return ocs_invalid(error, "'%.80s' is not an elapsed time like 1-02:30:00", text);
}

static int read_duration(const char *const *cells, double *seconds, struct ocs_error *error)
{
	double start, end;
	uint32_t raw;

	*seconds = 0;
	if (is_unset(cells[OCS_SACCT_START]))
		return 0;
	if (*cells[OCS_SACCT_ELAPSED])
		return read_elapsed(cells[OCS_SACCT_ELAPSED], seconds, error);
	if (*cells[OCS_SACCT_ELAPSED_RAW]) {
		if (!ocs_whole_number(cells[OCS_SACCT_ELAPSED_RAW], UINT32_MAX, &raw))
			return ocs_invalid(error, "'%.80s' is not a count of seconds",
					   cells[OCS_SACCT_ELAPSED_RAW]);
		*seconds = raw;
		return 0;
	}
	if (is_unset(cells[OCS_SACCT_END]))
		return 0;
	if (read_time(cells[OCS_SACCT_START], &start, error) ||
	    read_time(cells[OCS_SACCT_END], &end, error))
		return -EINVAL;
	*seconds = MIN(end - start, OCS_MAX_SECONDS);
	return 0;
}

/* Slurm writes 1536 as 1.50K. */
static int read_count(const char *text, size_t length, uint32_t *count, struct ocs_error *error)
{
	bool kilo = length && text[length - 1] == 'K';
	double value;

	if (ocs_parse_quantity(ocs_text("%.*s", (int)length - kilo, text).text, OCS_QUANTITY_NUMBER,
			       &value, NULL, error) ||
	    value * (kilo ? 1024 : 1) + *count > MAX_COUNT)
		return ocs_invalid(error, "'%.*s' is not a count of nodes or accelerators",
				   (int)length, text);
	*count += (uint32_t)round(value * (kilo ? 1024 : 1));
	return 0;
}

/* Like cpu=96,gres/gpu:a100=8,gres/gpu=8,node=1. The count without a type covers those with. */
static int read_tres(const char *text, uint32_t *accelerators, uint32_t *nodes,
		     struct ocs_error *error)
{
	uint32_t typed = 0;

	for (size_t length; *text; text += length + !!text[length]) {
		size_t name = strcspn(text, "=,"), kind = strcspn(text, ":=,");
		uint32_t *count = NULL;

		length = strcspn(text, ",");
		if (name == strlen("node") && !strncmp(text, "node", name))
			count = nodes;
		else if (kind == strlen("gres/gpu") &&
			 (!strncmp(text, "gres/gpu", kind) || !strncmp(text, "gres/tpu", kind)))
			count = kind == name ? accelerators : &typed;
		if (count && name < length &&
		    read_count(text + name + 1, length - name - 1, count, error))
			return -EINVAL;
	}
	*accelerators = *accelerators ?: typed;
	return 0;
}

int ocs_sacct_row(struct ocs_sacct *sacct, const char *const *cells, struct ocs_job *job,
		  struct ocs_error *error)
{
	const char *listed = cells[OCS_SACCT_NODES];
	uint32_t accelerators = 0, nodes = 0;

	/* A step, such as 12.batch, runs inside its job. */
	if (strchr(cells[OCS_SACCT_ID], '.')) {
		sacct->has_steps = true;
		return 0;
	}
	if (read_duration(cells, &job->duration, error))
		return -EINVAL;
	if (job->duration > 0 &&
	    (read_time(cells[OCS_SACCT_SUBMIT], &job->arrival, error) ||
	     read_tres(cells[OCS_SACCT_TRES], &accelerators, &nodes, error) ||
	     (!nodes && *listed && read_count(listed, strlen(listed), &nodes, error))))
		return -EINVAL;
	if (accelerators && !sacct->has_accelerators) {
		sacct->has_accelerators = true;
		sacct->jobs->n_ignored += sacct->jobs->count;
		sacct->jobs->count = 0;
	}
	job->chips = sacct->has_accelerators ? accelerators : nodes * sacct->host_chips;
	sacct->jobs->n_ignored += !job->chips;
	return 0;
}
