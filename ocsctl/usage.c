// SPDX-License-Identifier: GPL-2.0-only
/* Who used the chips, what the rest were lost to, and how busy the links of each slice are. */
#include <math.h>

#include "model/util.h"
#include "ocsd/db.h"
#include "saved.h"
#include "section.h"

#define FEWEST_SAMPLES 24
#define OVERSIZED_BELOW 0.3
#define SATURATED_ABOVE 0.8

/* Over the spans of pod ?1, or of all, that overlap the time from ?2 to ?3. */
#define CHIP_HOURS "total(chips * (min(ifnull(until, ?3), ?3) - max(since, ?2))) / 3600000"
#define SPANS " FROM usage WHERE ifnull(pod = ?1, 1) AND since < ?3 AND ifnull(until > ?2, 1) "

/**
 * struct report - one run
 * @out: where it goes
 * @db: the state file
 * @pod: the pod, or NULL for all
 * @from: the start of the period
 * @to: its end
 */
struct report {
	struct output *out;
	struct db db;
	struct db_value pod;
	struct db_value from;
	struct db_value to;
};

static struct section begin_part(struct report *report)
{
	if (!report->out->json)
		putchar('\n');
	return begin_section(report->out);
}

static void row_hours(struct section *section, double hours)
{
	char text[32];

	snprintf(text, sizeof(text), "%.1f", hours);
	row_figure(section, "chip_hours", hours, text);
}

static void row_share(struct section *section, const char *key, double share)
{
	char text[32];

	snprintf(text, sizeof(text), "%.1f%%", 100 * share);
	row_figure(section, key, share, text);
}

static struct json_object *list_owners(struct report *report)
{
	struct section section = begin_part(report);
	sqlite3_stmt *query = db_query(&report->db,
				       "SELECT owner, " CHIP_HOURS SPANS
				       "AND kind = 'used' GROUP BY owner ORDER BY 2 DESC",
				       report->pod, report->from, report->to);

	while (db_row(&report->db, query)) {
		begin_row(&section);
		row_text(&section, "owner", *db_text(query, 0) ? db_text(query, 0) : NULL);
		row_hours(&section, sqlite3_column_double(query, 1));
		end_row(&section);
	}
	return end_section(&section, "no slice ran");
}

static struct json_object *list_capacity(struct report *report)
{
	static const char *const kinds[][2] = {
		{ "used", "in slices" },
		{ "free", "in whole free cubes" },
		{ "failed", "faults: marked failed" },
		{ "drained", "faults: marked drained" },
		{ "stranded", "faults: healthy, in a cube with a mark" },
		{ "fragmented", "fragmentation: free, in a split cube" },
		{ "held", "behind a foreign circuit or a bad port" },
	};
	struct section section = begin_part(report);
	double hours[ARRAY_SIZE(kinds)] = {}, all = 0;
	sqlite3_stmt *query = db_query(&report->db,
				       "SELECT kind, " CHIP_HOURS SPANS "GROUP BY kind",
				       report->pod, report->from, report->to);

	while (db_row(&report->db, query)) {
		for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
			if (!strcmp(kinds[i][0], db_text(query, 0)))
				hours[i] = sqlite3_column_double(query, 1);
		all += sqlite3_column_double(query, 1);
	}
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		begin_row(&section);
		row_text(&section, "kind", kinds[i][0]);
		row_hours(&section, hours[i]);
		row_share(&section, "share", all > 0 ? hours[i] / all : NAN);
		row_text(&section, "meaning", kinds[i][1]);
		end_row(&section);
	}
	return end_section(&section, "");
}

static const char *flag_of(int samples, double p95, double peak)
{
	if (samples < FEWEST_SAMPLES)
		return "unknown";
	if (peak <= 0)
		return "idle";
	if (p95 < OVERSIZED_BELOW)
		return "oversized";
	return p95 > SATURATED_ABOVE || peak >= 1 ? "saturated" : "ok";
}

/* The percentile is by nearest rank: the sample at ceil(0.95 n). */
static struct json_object *list_slices(struct report *report)
{
	struct section section = begin_part(report);
	sqlite3_stmt *query =
		db_query(&report->db,
			 "WITH ranked AS (SELECT slice, share, count(*) OVER (PARTITION BY slice) AS n, "
			 "row_number() OVER (PARTITION BY slice ORDER BY share) AS rank FROM loads "
			 "WHERE hour >= ?2 / 3600000 AND hour > ?3 / 3600000 - ?4) "
			 "SELECT name, count(share), max(share) FILTER (WHERE rank = (95 * n + 99) / 100), "
			 "max(share) FROM slices LEFT JOIN ranked ON slice = id WHERE ifnull(pod = ?1, 1) "
			 "GROUP BY id",
			 report->pod, report->from, report->to, NUMBER(LOAD_HOURS));

	while (db_row(&report->db, query)) {
		int samples = sqlite3_column_int(query, 1);
		double p95 = samples < FEWEST_SAMPLES ? NAN : sqlite3_column_double(query, 2);
		double peak = samples ? sqlite3_column_double(query, 3) : NAN;

		begin_row(&section);
		row_text(&section, "slice", db_text(query, 0));
		row_number(&section, "samples", samples);
		row_share(&section, "p95", p95);
		row_share(&section, "peak", peak);
		row_text(&section, "flag", flag_of(samples, p95, peak));
		end_row(&section);
	}
	return end_section(&section, "no slices");
}

/* A copy in memory, so that a reader who is slow to take the output holds no lock on the file. */
static void copy_rows(struct report *report)
{
	struct db *db = &report->db;

	db_run(db, "CREATE TEMP TABLE usage AS SELECT *" SPANS, report->pod, report->from,
	       report->to);
	db_run(db, "CREATE TEMP TABLE loads AS SELECT * FROM main.loads");
	db_run(db, "CREATE TEMP TABLE slices AS SELECT id, name, pod FROM main.slices");
}

static int report_usage(struct call *call, struct report *report)
{
	const char *pod = call->options[OPT_POD];
	struct json_object *owners, *capacity, *slices;
	struct output *out = &call->out;
	struct db *db = &report->db;

	copy_rows(report);
	if (pod && !db_number(db, db_query(db, "SELECT count(*) FROM usage")) && !db->err)
		return fail(call, -ENOENT, "ocsd has no record of a pod '%.80s' in that time", pod);
	if (db->err)
		return db_status(db, &call->error);
	if (!out->json)
		printf("usage in the last %s\n", call->options[OPT_SINCE] ?: "7d");
	owners = list_owners(report);
	capacity = list_capacity(report);
	slices = list_slices(report);
	if (out->json && !db->err) {
		begin_record(out);
		put_time(out, "from", report->from.number);
		put_time(out, "to", report->to.number);
		put_json(out, "owners", json_object_get(owners));
		put_json(out, "capacity", json_object_get(capacity));
		put_json(out, "slices", json_object_get(slices));
		end_record(out);
	}
	json_object_put(owners);
	json_object_put(capacity);
	json_object_put(slices);
	return db_status(db, &call->error);
}

static int pod_usage(struct call *call)
{
	struct report report = { &call->out, .pod = TEXT(call->options[OPT_POD]) };
	uint64_t now = ocs_now(), length = HOUR_MS * 24 * 7;
	int err;

	err = time_option(call, OPT_SINCE, 0, UINT32_MAX, &length);
	if (err)
		return err;
	report.from = NUMBER(length < now ? now - length : 0);
	report.to = NUMBER(now);
	err = open_state(call, &report.db) ?: report_usage(call, &report);
	db_close(&report.db);
	return err;
}

const struct command usage_commands[] = {
	{ "pod", "usage", "", 0, 0, TAKES(OPT_SINCE, OPT_STATE, OPT_POD), pod_usage,
	  .summary = "Show chip-hours, lost capacity and the load on slices",
	  .example = "pod usage --since 30d", .offline = true,
	  .details = "It reads what ocsd has saved. Loads come from counters sent with\n"
		     "'link report'; with fewer than 24 hourly samples a slice is 'unknown'.",
	  .meanings = MEANINGS({ OPT_POD, "only this pod" }) },
	{},
};
