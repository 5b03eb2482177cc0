/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Pod descriptions, cable sheets, links and neighbour reports. Errors start with "FILE:LINE: ". */
#ifndef OCS_FILE_H
#define OCS_FILE_H

#include <ocs/snapshot.h>

#pragma GCC visibility push(default)

/* The newest version of the pod description. */
#define OCS_POD_FORMAT 1
#define OCS_MAX_SKIPS 8

/**
 * struct ocs_file - the contents of a file
 * @name: for messages; it must outlive whatever is parsed from the file
 * @data: the bytes, which need no terminator
 * @size: how many
 * @time: when it was written, in milliseconds since 1970; 0 for now
 */
struct ocs_file {
	const char *name;
	char *data;
	size_t size;
	uint64_t time;
};

/**
 * struct ocs_plan - a pod as files describe it
 * @snapshot: its pod, cubes, cables, labels and hosts, and switches just large enough
 * @source: the name of the file that gave the cables
 * @lines: the line there of each cable
 */
struct ocs_plan {
	struct ocs_snapshot *snapshot;
	const char *source;
	uint32_t *lines;
};

/**
 * enum ocs_export - how to write a pod
 * @OCS_EXPORT_YAML: its description
 * @OCS_EXPORT_JSON: the same as JSON, which ocs_plan_parse() reads too
 * @OCS_EXPORT_CSV: only its cables
 */
enum ocs_export {
	OCS_EXPORT_YAML,
	OCS_EXPORT_JSON,
	OCS_EXPORT_CSV,
};

/**
 * struct ocs_reports - the neighbour reports of a file
 * @neighbours: at most one for a link end
 * @lines: the line of each, or 0 where the format gives none
 * @count: the length of both
 * @n_skipped: the entries that say nothing certain about a link end of the pod
 * @skipped: why, for the first few
 */
struct ocs_reports {
	struct ocs_neighbour *neighbours;
	uint32_t *lines;
	size_t count;
	size_t n_skipped;
	struct ocs_error skipped[OCS_MAX_SKIPS];
};

/**
 * struct ocs_counter - the traffic of a link end, counted since some time in the past
 * @end: the link end
 * @time: when it was read, in milliseconds since 1970
 * @bytes: sent, then received
 * @speed: of the link in each direction, in bytes a second
 */
struct ocs_counter {
	struct ocs_end end;
	uint64_t time;
	uint64_t bytes[2];
	double speed;
};

/**
 * struct ocs_counters - the counters of a file
 * @list: by time; for the caller to free(), even after a failure
 * @count: the length of @list
 * @n_skipped: the rows that name no link end of the pod
 * @has_neighbours: the file has columns for ocs_reports_parse() too
 */
struct ocs_counters {
	struct ocs_counter *list;
	size_t count;
	size_t n_skipped;
	bool has_neighbours;
};

/* "-" is standard input. Release @file even after a failure. */
int ocs_file_read(const char *path, struct ocs_file *file, struct ocs_error *error);
void ocs_file_release(struct ocs_file *file);

/* @cables, unless NULL, is a CSV file that replaces the cabling of @description. */
int ocs_plan_parse(const struct ocs_file *description, const struct ocs_file *cables,
		   struct ocs_plan *plan, struct ocs_error *error);
/* Put the line and the cable that ocs_pod_load() refused before its message. */
void ocs_plan_blame(const struct ocs_plan *plan, struct ocs_error *error);
void ocs_plan_release(struct ocs_plan *plan);

/* The snapshot needs its pod, cables, hosts and switches. The caller frees *@text. */
int ocs_pod_export(const struct ocs_snapshot *snapshot, enum ocs_export format, char **text,
		   struct ocs_error *error);

/*
 * Read the links of a graph for a struct ocs_request, and choose the interfaces
 * that the file leaves open. The snapshot needs its pod, hosts, switches and
 * cables. The caller frees *@links.
 */
int ocs_links_parse(const struct ocs_snapshot *snapshot, const struct ocs_file *file,
		    struct ocs_link **links, size_t *count, struct ocs_error *error);

/*
 * Read the output of "lldpctl -f json", or CSV. The snapshot needs its pod,
 * hosts and labels. @host made the reports that do not say who did, and may be
 * NULL. A file that gives no report is an error.
 */
int ocs_reports_parse(const struct ocs_snapshot *snapshot, const struct ocs_file *file,
		      const char *host, struct ocs_reports *reports, struct ocs_error *error);
/* Put the line that ocs_neighbours_report() refused before its message. */
void ocs_reports_blame(const struct ocs_reports *reports, const struct ocs_file *file,
		       struct ocs_error *error);
void ocs_reports_release(struct ocs_reports *reports);

/* Read CSV, with a snapshot and @host as above. Returns -ENOMSG if it has no such columns. */
int ocs_counters_parse(const struct ocs_snapshot *snapshot, const struct ocs_file *file,
		       const char *host, struct ocs_counters *counters, struct ocs_error *error);

#pragma GCC visibility pop

#endif
