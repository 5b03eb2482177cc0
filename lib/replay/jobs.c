// SPDX-License-Identifier: LGPL-2.1-or-later
/* Job traces and shape mixes as CSV, and Slurm's accounting. The header tells which it is. */
#include "file/internal.h"
#include "internal.h"
#include "sacct.h"

#define MAX_CHIPS (OCS_MAX_CUBES * OCS_MAX_CUBE_CHIPS)
#define HAS(column) (found & 1U << (column))

enum column {
	ARRIVAL = OCS_SACCT_COLUMNS,
	DURATION,
	SHAPE,
	SIZE,
	TOPOLOGY,
	WEIGHT,
	COLUMNS,
};

static const char *const columns[COLUMNS] = {
	[OCS_SACCT_ID] = "jobid sliceid",
	[OCS_SACCT_SUBMIT] = "submit",
	[OCS_SACCT_START] = "start",
	[OCS_SACCT_END] = "end",
	[OCS_SACCT_ELAPSED] = "elapsed",
	[OCS_SACCT_ELAPSED_RAW] = "elapsedraw",
	[OCS_SACCT_TRES] = "alloctres",
	[OCS_SACCT_NODES] = "nnodes",
	[ARRIVAL] =
		"arrivaltimesec arrivaltimes arrivaltimeseconds arrivalsec arrivals arrivalseconds",
	[DURATION] = "durationsec durations durationseconds",
	[SHAPE] = "shape sliceshape",
	[SIZE] = "size slicesize chips",
	[TOPOLOGY] = "topology",
	[WEIGHT] = "probability weight",
};

struct reader {
	struct ocs_jobs *jobs;
	struct ocs_sacct sacct;
	struct ocs_error *error;
};

static bool is_sacct(uint32_t found)
{
	return HAS(OCS_SACCT_SUBMIT) && (HAS(OCS_SACCT_TRES) || HAS(OCS_SACCT_NODES)) &&
	       (HAS(OCS_SACCT_ELAPSED) || HAS(OCS_SACCT_ELAPSED_RAW) ||
		(HAS(OCS_SACCT_START) && HAS(OCS_SACCT_END)));
}

static bool is_trace(uint32_t found)
{
	return HAS(ARRIVAL) && HAS(DURATION) && (HAS(SHAPE) || HAS(SIZE));
}

static bool is_header(uint32_t found)
{
	return is_sacct(found) || is_trace(found) || (HAS(WEIGHT) && (HAS(SHAPE) || HAS(SIZE)));
}

static int read_number(const char *text, const char *what, double *value, struct ocs_error *error)
{
	int err = ocs_parse_quantity(text, OCS_QUANTITY_NUMBER, value, NULL, error);

	if (!err && *value > OCS_MAX_SECONDS)
		err = ocs_invalid(error, "'%.80s' is over the limit of %.0f", text,
				  OCS_MAX_SECONDS);
	if (err)
		ocs_error_prefix(error, "%s", what);
	return err;
}

/* A shape of one number is a count of chips, as for a job on a switched network. */
static int read_size(const char *const *cells, struct ocs_job *job, struct ocs_error *error)
{
	const char *shape = cells[SHAPE], *size = *cells[SIZE] ? cells[SIZE] : shape;
	uint32_t sides[OCS_AXES];

	if (*shape && !ocs_whole_number(shape, MAX_CHIPS, sides)) {
		if (ocs_parse_shape(shape, job->shape, error))
			return -EINVAL;
		job->chips = MIN(ocs_volume(job->shape), MAX_CHIPS + 1);
		if (!*cells[SIZE])
			return 0;
		*sides = job->chips;
	}
	if (!ocs_whole_number(size, MAX_CHIPS, &job->chips) || !job->chips)
		return ocs_invalid(error, "a size is 1 to %d chips, not '%.80s'", MAX_CHIPS, size);
	if (*shape && *sides != job->chips)
		return ocs_invalid(error, "shape %.80s does not have %u chips", shape, job->chips);
	return 0;
}

static int read_topology(const char *text, struct ocs_job *job, struct ocs_error *error)
{
	job->twisted = ocs_is_one_of(text, "twisted t3dt");
	job->graph = ocs_is_one_of(text, "graph");
	if (!*text || job->twisted || job->graph ||
	    ocs_is_one_of(text, "torus mesh t3dnt t2d clos"))
		return 0;
	return ocs_invalid(error,
			   "a topology is torus, twisted, mesh, graph, T3D_NT, T3D_T, T2D or CLOS, not '%.80s'",
			   text);
}

static int read_row(const char *const *cells, bool is_mix, struct ocs_job *job,
		    struct ocs_error *error)
{
	if (read_size(cells, job, error) || read_topology(cells[TOPOLOGY], job, error))
		return -EINVAL;
	if (is_mix) {
		struct ocs_text weight = ocs_text("%s", cells[WEIGHT]);
		char *percent = strrchr(weight.text, '%');

		if (percent && !percent[1])
			*percent = '\0';
		return read_number(weight.text, "probability", &job->weight, error);
	}
	if (read_number(cells[ARRIVAL], "arrival", &job->arrival, error))
		return -EINVAL;
	return read_number(cells[DURATION], "duration", &job->duration, error);
}

static int take_row(void *data, const char *const *cells, uint32_t found, uint32_t line)
{
	struct reader *reader = data;
	struct ocs_job job = {}, *slot;
	int err;

	if (ocs_is_one_of(cells[OCS_SACCT_ID], "total sum"))
		return 0;
	reader->jobs->is_mix = !is_sacct(found) && !is_trace(found);
	if (is_sacct(found))
		err = ocs_sacct_row(&reader->sacct, cells, &job, reader->error);
	else
		err = read_row(cells, reader->jobs->is_mix, &job, reader->error);
	if (err || !job.chips)
		return err;
	slot = OCS_PUSH(reader->jobs->jobs, reader->jobs->count);
	if (!slot)
		return ocs_no_memory(reader->error);
	*slot = job;
	/* A trace has no other use for it, and the sort must keep the order of equals. */
	if (!reader->jobs->is_mix)
		slot->weight = line;
	return 0;
}

static int compare_arrivals(const void *left, const void *right)
{
	const struct ocs_job *one = left, *other = right;

	if (one->arrival != other->arrival)
		return one->arrival < other->arrival ? -1 : 1;
	return one->weight < other->weight ? -1 : 1;
}

int ocs_jobs_parse(const struct ocs_pod *pod, const struct ocs_file *file, struct ocs_jobs *jobs,
		   struct ocs_error *error)
{
	static const struct ocs_sheet sheet = {
		columns, COLUMNS, is_header,
		"'arrival (sec)', 'duration (sec)' and 'shape' or 'size' for a trace, 'shape' and 'probability' for a mix, or else be from 'sacct -PX -o JobID,Submit,Elapsed,AllocTRES'",
		take_row
	};
	struct reader reader = { jobs, { jobs, ocs_volume(pod->host_size), false, false }, error };
	int err;

	*jobs = (struct ocs_jobs){};
	err = ocs_sheet_read(&sheet, file, &reader, error);
	if (!err && !jobs->count)
		err = ocs_invalid_at(file->name, 0, error, "it has no job that ran%s",
				     reader.sacct.has_steps
					     ? "; an id with a point, like 12.0, is a step"
					     : "");
	if (err) {
		ocs_jobs_release(jobs);
		return err;
	}
	if (jobs->is_mix)
		return 0;
	qsort(jobs->jobs, jobs->count, sizeof(*jobs->jobs), compare_arrivals);
	for (size_t i = jobs->count; i--;) {
		jobs->jobs[i].arrival -= jobs->jobs->arrival;
		jobs->jobs[i].weight = 0;
	}
	return 0;
}
