// SPDX-License-Identifier: GPL-2.0-only
#include "support.h"

#define TRACE "#job id,arrival time (sec),topology,shape,size,duration (sec)\n"
#define MIX "# slice id, topology, slice shape, slice size, duration (sec), probability (%)\n"
#define SACCT "JobID|JobName|Submit|Elapsed|AllocTRES\n"
#define NOON "2026-03-01T12:00:00"
/* The JSON here has ' for ". */
#define EVENT(node, day, type) \
	"{'node_id': '" node "', 'event_time': " #day ", 'event_type': 'fault_" #type "'}"
#define FAULT(node, from, to) EVENT(node, from, start) "," EVENT(node, to, end)

static struct ocs_snapshot *pod;
static struct ocs_outages outages;
static struct ocs_jobs jobs;

static int set_up(void **state)
{
	return ocs_preset("tpu-v4", 2, &pod, &last_error);
}

static int parse_jobs(const char *text)
{
	ocs_jobs_release(&jobs);
	return ocs_jobs_parse(&pod->pod, &(struct ocs_file){ "in", (char *)text, strlen(text), 0 },
			      &jobs, &last_error);
}

static int parse_outages(const char *text)
{
	struct ocs_file file = { "in", strdup(text), strlen(text), 0 };
	int err;

	for (char *quote = file.data; (quote = strchr(quote, '\''));)
		*quote = '"';
	ocs_outages_release(&outages);
	err = ocs_outages_parse(pod, &file, &outages, &last_error);
	ocs_file_release(&file);
	return err;
}

static void gives_jobs(const char *text, const char *expected)
{
	struct ocs_error all = {};

	if (parse_jobs(text))
		fail_msg("%s", last_error.message);
	for (const struct ocs_job *j = jobs.jobs; j < jobs.jobs + jobs.count; j++) {
		if (*j->shape)
			ocs_error_add(&all, "%s", ocs_shape_text(j->shape).text);
		else
			ocs_error_add(&all, "%u", j->chips);
		ocs_error_add(&all, "%s%s", j->twisted ? "T" : "", j->graph ? "G" : "");
		if (jobs.is_mix)
			ocs_error_add(&all, "*%g ", j->weight);
		else
			ocs_error_add(&all, "@%g+%g ", j->arrival, j->duration);
	}
	assert_string_equal(all.message, expected);
}

static void gives_outages(const char *text, const char *expected)
{
	struct ocs_error all = {};

	if (parse_outages(text))
		fail_msg("%s", last_error.message);
	for (const struct ocs_outage *o = outages.outages; o < outages.outages + outages.count; o++)
		ocs_error_add(&all, "%u:%g-%g ", o->server, o->start / OCS_DAY, o->end / OCS_DAY);
	assert_string_equal(all.message, expected);
}

static void a_trace_is_put_in_order(void **state)
{
	gives_jobs(TRACE "0,70.0,CLOS,48,48,720.0\n1,10,T3D_T,4x4x8,128,1e3\n2,70,graph,,100,0.5",
		   "4x4x8T@0+1000 48@60+720 100G@60+0.5 ");
	gives_jobs("\xef\xbb\xbfMy jobs\r\nChips;Duration (s);Arrival (s)\r\n8;1,5;0\r\n;;\r\n",
		   "8@0+1.5 ");
}

static void a_mix_has_weights(void **state)
{
	gives_jobs(MIX "0,T3D_NT,1x2x2,4,0,7.5\n1,T3D_T,4x8x8,256,0,20 %\nTotal,,,260,0,27.5",
		   "1x2x2*7.5 4x8x8T*20 ");
}

static void the_published_mix_has_its_published_sums(void **state)
{
	double all = 0, small = 0, twisted = 0;

	ocs_jobs_release(&jobs);
	assert_int_equal(ocs_jobs_published(&jobs, &last_error), 0);
	for (const struct ocs_job *j = jobs.jobs; j < jobs.jobs + jobs.count; j++) {
		all += j->weight;
		small += j->weight * (j->chips < 64);
		twisted += j->weight * j->twisted;
	}
	assert_float_equal(all, 97.5, 0.001);
	assert_float_equal(small, 29.2, 0.001);
	assert_float_equal(twisted, 28.4, 0.001);
}

static void sacct_counts_accelerators_or_else_nodes(void **state)
{
	static const char output[] = SACCT
		"1|cpu only|2026-03-01T11:00:00|05:00|cpu=4,node=1\n"
		"2|\"big\", 6\"|" NOON "|1-02:00:03|gres/gpu:a100=16,gres/gpu=16,gres/gpumem=9G\n"
		"2.batch|batch|" NOON "|1-02:00:03|gres/gpu=8,node=1\n"
		"3_7|typed|2026-03-02T12:00:00|00:01:00|gres/gpu:a=2,gres/gpu:b=3,node=2\n"
		"4|pending|" NOON "|00:00:00|\n"
		"5+0|kilo|" NOON "|10:00|gres/tpu=1.50K\n";

	gives_jobs(output, "16@0+93603 1536@0+600 5@86400+60 ");
	assert_int_equal(jobs.n_ignored, 2);
	gives_jobs("Submit|Start|End|NNodes|\n" NOON "|" NOON "|2026-03-01T13:00:00|16|\n" NOON
		   "|None|" NOON "|1|\n" NOON "|" NOON "|Unknown|1|\n",
		   "64@0+3600 ");
	gives_jobs("Submit|ElapsedRaw|NNodes\n1772366400|90|1K\n", "4096@0+90 ");
}

static void bad_jobs_name_line_and_cause(void **state)
{
	static const char *const cases[][2] = {
		{ "JobID|JobName|Partition|State\n1|a|b|c\n", "sacct -PX -o JobID,Submit," },
		{ "arrival,duration,size\n0,1,1\n", "'arrival (sec)'" },
		{ TRACE, "no job that ran" },
		{ "JobID|Submit|ElapsedRaw|NNodes\n7.0|1772366400|60|1\n", "like 12.0, is a step" },
		{ TRACE "0,0,CLOS,4x4x4,32,1", "in:2: shape 4x4x4 does not have 32 chips" },
		{ TRACE "0,0,CLOS,8,16,1", "shape 8 does not have 16 chips" },
		{ TRACE "0,0,CLOS,,0,1", "a size is 1 to" },
		{ TRACE "0,0,ring,,4,1", "not 'ring'" },
		{ TRACE "0,-1,,,4,1", "arrival: '-1' is not a number" },
		{ TRACE "0,0,,,4,", "duration: '' is not a number" },
		{ TRACE "0,0,,,4,1e12", "over the limit" },
		{ TRACE "0,0,,,4,\"1,200\"", "thousands or decimals" },
		{ SACCT "1|a|Ystday 12:00|1:00|node=1", "SLURM_TIME_FORMAT" },
		{ SACCT "1|a|" NOON "|1-05:00|node=1", "not an elapsed time" },
		{ SACCT "1|a|" NOON "|1:00|node=x", "not a count" },
		{ SACCT "1|a|b|" NOON "|1:00|node=1", "beyond the last column" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_int_equal(parse_jobs(cases[i][0]), -EINVAL);
		assert_says(cases[i][1]);
	}
}

static void faults_may_overlap_be_empty_or_lack_an_end(void **state)
{
	gives_outages("[" FAULT("b", 5, 5) "," FAULT("a", 1, 3) "," FAULT("a", 2, 4.5) "]",
		      "0:1-4.5 1:5-5 ");
	assert_int_equal(outages.n_faults, 3);
	assert_false(outages.on_hosts);
	gives_outages("[" EVENT("1", 2, end) "," EVENT("1", 3, start) "," FAULT("0", 8, 9) "]",
		      "0:8-9 1:0-2 1:3-9 ");
	assert_false(outages.on_hosts);
	gives_outages("[" FAULT("c1/h2", 1, 2) "," FAULT("c0/3.0.0", 1, 3) "]", "1:1-3 18:1-2 ");
	assert_true(outages.on_hosts);
}

static void bad_faults_name_event_and_cause(void **state)
{
	static const char *const cases[][2] = {
		{ "[\n{", "in:2: bad JSON" },
		{ "[]", "is a list of events" },
		{ "[" FAULT("a", 1, 2) ", 7]", "in: event 3: it needs node_id" },
		{ "[" EVENT("a", 1, begin) "]", "not 'fault_begin'" },
		{ "[" EVENT("a", 1772366400, start) "]", "days from the start" },
		{ "[" EVENT("a", -1, start) "]", "days from the start" },
		{ "[" FAULT("a", 0, 0) "]", "less than an hour" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_int_equal(parse_outages(cases[i][0]), -EINVAL);
		assert_says(cases[i][1]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_trace_is_put_in_order),
		cmocka_unit_test(a_mix_has_weights),
		cmocka_unit_test(the_published_mix_has_its_published_sums),
		cmocka_unit_test(sacct_counts_accelerators_or_else_nodes),
		cmocka_unit_test(bad_jobs_name_line_and_cause),
		cmocka_unit_test(faults_may_overlap_be_empty_or_lack_an_end),
		cmocka_unit_test(bad_faults_name_event_and_cause),
	};

	return cmocka_run_group_tests(tests, set_up, NULL);
}
