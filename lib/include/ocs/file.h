/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * DOC: ocs/file.h
 *
 * Pod descriptions, cable sheets, links and neighbour reports. Errors start with "FILE:LINE: ".
 */
#ifndef OCS_FILE_H
#define OCS_FILE_H

#include <ocs/snapshot.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/**
 * define OCS_POD_FORMAT - the newest version of the pod description
 */
#define OCS_POD_FORMAT 1

/**
 * define OCS_MAX_SKIPS - the skipped reports whose reasons are kept
 */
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

/**
 * ocs_file_read() - read a whole file into memory
 * @path: its path, or "-" for standard input
 * @file: the result, for ocs_file_release() even after a failure
 * @error: why it failed
 */
int ocs_file_read(const char *path, struct ocs_file *file, struct ocs_error *error);

/**
 * ocs_file_release() - free the contents of a file
 * @file: from ocs_file_read()
 */
void ocs_file_release(struct ocs_file *file);

/**
 * ocs_plan_parse() - read the description of a pod
 * @description: YAML or JSON
 * @cables: a CSV file that replaces the cabling of @description, or NULL
 * @plan: the result, for ocs_pod_load() and ocs_plan_release()
 * @error: why it failed
 */
int ocs_plan_parse(const struct ocs_file *description, const struct ocs_file *cables,
		   struct ocs_plan *plan, struct ocs_error *error);

/**
 * ocs_plan_blame() - put the line and the cable that ocs_pod_load() refused before its
 *	message
 * @plan: what was loaded
 * @error: from that call
 */
void ocs_plan_blame(const struct ocs_plan *plan, struct ocs_error *error);

/**
 * ocs_plan_release() - free what ocs_plan_parse() made
 * @plan: its result
 */
void ocs_plan_release(struct ocs_plan *plan);

/**
 * ocs_pod_export() - write a pod out as text
 * @snapshot: the pod, with its cables, hosts and switches
 * @format: what to write
 * @text: gets a string, for the caller to free()
 * @error: why it failed
 */
int ocs_pod_export(const struct ocs_snapshot *snapshot, enum ocs_export format, char **text,
		   struct ocs_error *error);

/**
 * ocs_links_parse() - read the links of a graph, for a &struct ocs_request
 * @snapshot: the pod, with its hosts, switches and cables
 * @file: from ocs_file_read()
 * @links: gets an array, for the caller to free()
 * @count: gets its length
 * @error: why it failed
 *
 * It chooses the interfaces that the file leaves open.
 */
int ocs_links_parse(const struct ocs_snapshot *snapshot, const struct ocs_file *file,
		    struct ocs_link **links, size_t *count, struct ocs_error *error);

/**
 * ocs_reports_parse() - read neighbour reports
 * @snapshot: the pod, with its hosts and labels
 * @file: the output of "lldpctl -f json", or CSV
 * @host: who made the reports that do not say so, or NULL
 * @reports: the result, for ocs_neighbours_report() and ocs_reports_release()
 * @error: why it failed
 *
 * A file that gives no report is an error.
 */
int ocs_reports_parse(const struct ocs_snapshot *snapshot, const struct ocs_file *file,
		      const char *host, struct ocs_reports *reports, struct ocs_error *error);

/**
 * ocs_reports_blame() - put the line that ocs_neighbours_report() refused before its message
 * @reports: what was sent
 * @file: the file that they came from
 * @error: from that call
 */
void ocs_reports_blame(const struct ocs_reports *reports, const struct ocs_file *file,
		       struct ocs_error *error);

/**
 * ocs_reports_release() - free what ocs_reports_parse() made
 * @reports: its result
 */
void ocs_reports_release(struct ocs_reports *reports);

/**
 * ocs_counters_parse() - read traffic counters
 * @snapshot: the pod, with its hosts and labels
 * @file: CSV
 * @host: whose rows those are that do not say so, or NULL
 * @counters: the result
 * @error: why it failed
 *
 * Return: 0, %-ENOMSG if the file has no such columns, or another negative errno.
 */
int ocs_counters_parse(const struct ocs_snapshot *snapshot, const struct ocs_file *file,
		       const char *host, struct ocs_counters *counters, struct ocs_error *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
