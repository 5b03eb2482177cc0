// SPDX-License-Identifier: GPL-2.0-only
/* Who used the chips, what the rest were lost to, and how busy the links of each slice are. */
#include <math.h>

#include "ocsctl.h"
#include "ocsd/db.h"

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
 * @json: the whole, if it is JSON
 */
struct report {
	struct output *out;
	struct db db;
	struct db_value pod;
	struct db_value from;
	struct db_value to;
	struct json_object *json;
};

/* Returns the array for the section. People get a table instead. */
static struct json_object *begin_section(struct report *report, const char *key)
{
	struct json_object *array = must(json_object_new_array());

	if (!report->out->json) {
		putchar('\n');
		begin_list(report->out);
	}
	json_object_object_add(report->json, key, array);
	return array;
}

static void end_section(struct report *report, const char *if_empty)
{
	if (!report->out->json)
		end_list(report->out, if_empty);
}

static struct ocs_text figure(const char *format, double value)
{
	struct ocs_text text = { "-" };

	if (!isnan(value))
		strfromd(text.text, sizeof(text.text), format, value);
	return text;
}

static void put_owners(struct report *report)
{
	struct json_object *array = begin_section(report, "owners");
	sqlite3_stmt *query = db_query(&report->db,
				       "SELECT owner, " CHIP_HOURS SPANS
				       "AND kind = 'used' GROUP BY owner ORDER BY 2 DESC",
				       report->pod, report->from, report->to);

	while (db_row(&report->db, query)) {
		const char *owner = *db_text(query, 0) ? db_text(query, 0) : NULL;
		struct json_object *row = append(array, json_object_new_object());
		double hours = sqlite3_column_double(query, 1);

		add_text(row, "owner", owner);
		add_figure(row, "chip_hours", hours);
		if (report->out->json)
			continue;
		begin_record(report->out);
		put_text(report->out, "owner", owner);
		put_text(report->out, "chip_hours", figure("%.1f", hours).text);
		end_record(report->out);
	}
	end_section(report, "no slice ran");
}

static void put_capacity(struct report *report)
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
	struct json_object *array = begin_section(report, "capacity");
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
		struct json_object *row = append(array, json_object_new_object());
		double share = all > 0 ? hours[i] / all : NAN;

		add_text(row, "kind", kinds[i][0]);
		add_figure(row, "chip_hours", hours[i]);
		add_figure(row, "share", share);
		if (report->out->json)
			continue;
		begin_record(report->out);
		put_text(report->out, "chips", kinds[i][0]);
		put_text(report->out, "chip_hours", figure("%.1f", hours[i]).text);
		put_text(report->out, "percent", figure("%.1f", 100 * share).text);
		put_text(report->out, "meaning", kinds[i][1]);
		end_record(report->out);
	}
	end_section(report, "");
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
static void put_slices(struct report *report)
{
	struct json_object *array = begin_section(report, "slices");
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
		struct json_object *row = append(array, json_object_new_object());
		int samples = sqlite3_column_int(query, 1);
		double p95 = samples < FEWEST_SAMPLES ? NAN : sqlite3_column_double(query, 2);
		double peak = samples ? sqlite3_column_double(query, 3) : NAN;

		add_text(row, "slice", db_text(query, 0));
		add_number(row, "samples", samples);
		add_figure(row, "p95", p95);
		add_figure(row, "peak", peak);
		add_text(row, "flag", flag_of(samples, p95, peak));
		if (report->out->json)
			continue;
		begin_record(report->out);
		put_text(report->out, "slice", db_text(query, 0));
		put_number(report->out, "samples", samples);
		put_text(report->out, "p95_percent", figure("%.1f", 100 * p95).text);
		put_text(report->out, "peak_percent", figure("%.1f", 100 * peak).text);
		put_text(report->out, "flag", flag_of(samples, p95, peak));
		end_record(report->out);
	}
	end_section(report, "no slices");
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
	struct output *out = &call->out;
	struct db *db = &report->db;

	copy_rows(report);
	if (pod && !db_number(db, db_query(db, "SELECT count(*) FROM usage")) && !db->err)
		return fail(call, -ENOENT, "ocsd has no record of a pod '%.80s' in that time", pod);
	if (!out->json && !db->err)
		printf("usage in the last %s\n", call->options[OPT_SINCE] ?: "7d");
	if (!db->err) {
		put_owners(report);
		put_capacity(report);
		put_slices(report);
	}
	if (out->json && !db->err) {
		begin_record(out);
		put_time(out, "from", report->from.number);
		put_time(out, "to", report->to.number);
		json_object_object_foreach(report->json, key, section)
			put_json(out, key, json_object_get(section));
		end_record(out);
	}
	return db_status(db, &call->error);
}

static int pod_usage(struct call *call)
{
	struct report report = { &call->out, .pod = TEXT(call->options[OPT_POD]) };
	uint64_t now = now_ms(), length;
	int err;

	err = ocs_parse_duration(call->options[OPT_SINCE] ?: "7d", &length, &call->error);
	if (err)
		return err;
	report.from = NUMBER(length < now ? now - length : 0);
	report.to = NUMBER(now);
	report.json = must(json_object_new_object());
	err = open_state(call, &report.db) ?: report_usage(call, &report);
	json_object_put(report.json);
	db_close(&report.db);
	return err;
}

const struct command usage_commands[] = {
	{ "pod", "usage", "", 0, 0, TAKES(OPT_SINCE, OPT_STATE, OPT_POD), pod_usage,
	  .summary = "Show chip-hours, lost capacity and the load on slices",
	  .example = "pod usage --since 30d", .offline = true,
	  .details = "It reads what ocsd has saved. Loads come from counters sent with\n"
		     "'link report'; with fewer than 24 hourly samples a slice is 'unknown'." },
	{},
};
