// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "support.h"

#define PLAN(sites, workloads) "format: 1\nsites: [" sites "]\nworkloads: [" workloads "]\n"
#define JOB "{name: j, shape: 4x4x4"

static struct ocs_siting siting;

static int run_as(const char *name, const char *text)
{
	struct ocs_file file = { name, (char *)text, strlen(text), 0 };
	int err;

	ocs_siting_release(&siting);
	err = ocs_siting_parse(&file, &siting, &last_error);
	err = err ?: ocs_siting_load(&siting, &last_error);
	return err ?: ocs_siting_rank(&siting, &last_error);
}

static const struct ocs_offer *run(const char *text)
{
	if (run_as("in", text))
		fail_msg("%s", last_error.message);
	return siting.workloads->offers;
}

/* The sites in order, with + for chosen, ? for unknown and ! for not met. */
static void ranks(size_t workload, const char *expected, enum ocs_answer answer)
{
	const struct ocs_offer *offers = siting.workloads[workload].offers;
	struct ocs_error all = {};

	for (size_t i = 0; i < siting.n_sites; i++)
		ocs_error_add(&all, "%s%c", offers[i].site->name,
			      offers[i].chosen ? '+' : "!? "[offers[i].answer]);
	assert_string_equal(all.message, expected);
	assert_int_equal(siting.workloads[workload].verdict.answer, answer);
}

static void assert_close(double value, double expected)
{
	if (!(fabs(value - expected) <= expected / 1e12))
		fail_msg("%.17g is not %.17g", value, expected);
}

static void units_are_never_confused(void **state)
{
	static const struct {
		enum ocs_quantity kind;
		const char *text;
		double value;
		const char *refusal;
	} cases[] = {
		{ OCS_QUANTITY_SIZE, "300 TB", 3e14, NULL },
		{ OCS_QUANTITY_SIZE, "300TiB", 329853488332800, NULL },
		{ OCS_QUANTITY_SIZE, "1,5\xc2\xa0kB", 1500, NULL },
		{ OCS_QUANTITY_SIZE, "2e3 bytes", 2000, NULL },
		{ OCS_QUANTITY_SIZE, "300 Tb", 0, "small b means bits" },
		{ OCS_QUANTITY_SIZE, "300 tb", 0, "case matters" },
		{ OCS_QUANTITY_SIZE, "300T", 0, "does not say bits (b) or bytes (B)" },
		{ OCS_QUANTITY_SIZE, "300", 0, "like 300 TB" },
		{ OCS_QUANTITY_SIZE, "4 KB", 0, "write kB or KiB" },
		{ OCS_QUANTITY_SIZE, "1,500 GB", 0, "thousands or decimals" },
		{ OCS_QUANTITY_SIZE, "-1 GB", 0, "is not a size" },
		{ OCS_QUANTITY_SIZE, "1 GB/s", 0, "is not a size" },
		{ OCS_QUANTITY_SIZE, "1e99 GB", 0, "out of range" },
		{ OCS_QUANTITY_RATE, "10 Gb/s", 1.25e9, NULL },
		{ OCS_QUANTITY_RATE, "10Gbps", 1.25e9, NULL },
		{ OCS_QUANTITY_RATE, "10 GBit/s", 1.25e9, NULL },
		{ OCS_QUANTITY_RATE, "10 GB/s", 1e10, NULL },
		{ OCS_QUANTITY_RATE, "2 GiB/s", 2147483648, NULL },
		{ OCS_QUANTITY_RATE, "10 gbps", 0, "case matters" },
		{ OCS_QUANTITY_RATE, "10 GBPS", 0, "bits or bytes" },
		{ OCS_QUANTITY_RATE, "10 GB", 0, "is not a rate" },
		{ OCS_QUANTITY_TIME, "1.5 \xc2\xb5s", 1.5 / 1e6, NULL },
		{ OCS_QUANTITY_TIME, "2 days", 172800, NULL },
		{ OCS_QUANTITY_TIME, "0", 0, NULL },
		{ OCS_QUANTITY_TIME, "50", 0, "is not a time" },
		{ OCS_QUANTITY_TIME, "50 m", 0, "is not a time" },
		{ OCS_QUANTITY_SHARE, "99.5 %", 0.995, NULL },
		{ OCS_QUANTITY_SHARE, "101", 0, "from 0 to 100" },
		{ OCS_QUANTITY_PRICE, "0,090 usd per GB", 0.09 / 1e9, NULL },
		{ OCS_QUANTITY_PRICE, "1 USD/GiB", 1 / 1073741824.0, NULL },
		{ OCS_QUANTITY_PRICE, "0.09 USD/Gb", 0, "small b" },
		{ OCS_QUANTITY_PRICE, "0.09 EUR/GB", 0, "is not in USD" },
		{ OCS_QUANTITY_FEE, "1500 USD a month", 1500, NULL },
		{ OCS_QUANTITY_FEE, "1500 USD/year", 0, "is not a fee" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		char currency[OCS_CURRENCY_SIZE] = "USD";
		double value;
		int err = ocs_parse_quantity(cases[i].text, cases[i].kind, &value, currency,
					     &last_error);

		if (!err != !cases[i].refusal)
			fail_msg("'%s' gave %d", cases[i].text, err);
		if (cases[i].refusal)
			assert_says(cases[i].refusal);
		else
			assert_close(value, cases[i].value);
	}
}

static void known_values(void **state)
{
	const struct ocs_offer *offer;

	offer = run(PLAN("{name: a, link: 10 Gb/s, egress: 0.09 USD/GB,\n"
			 "private-egress: 0.02 USD/GB, private-link: 1400 USD/month}",
			 JOB ", data: 300 TB}"));
	assert_close(offer->staging, 240000);
	assert_string_equal(ocs_seconds_text(offer->staging).text, "2.8 d");
	assert_close(offer->cost, 27000);
	assert_close(offer->saving, 21000);
	assert_string_equal(ocs_size_text(offer->break_even).text, "20 TB");

	offer = run(PLAN("{name: a, link: 50 Gb/s, egress: 0.02 USD/GB,\n"
			 "private-egress: 0.02 USD/GB, private-link: 1 USD/month}",
			 JOB ", data: 80 TB}"));
	assert_string_equal(ocs_seconds_text(offer->staging).text, "3.6 h");
	assert_true(isnan(offer->break_even));

	offer = run(PLAN("{name: S\xc3\xa3o Paulo}", JOB ", data: 80 TB}"));
	assert_string_equal(offer->site->name, "S\xc3\xa3o Paulo");
	assert_true(isnan(offer->staging) && isnan(offer->cost) && isnan(offer->saving));
}

static void unknown_never_passes(void **state)
{
#define SITES \
	"{name: a, pod: tpu-v4, round-trips: {x: 10 ms}}," \
	"{name: b, pod: tpu-v4, round-trips: {y: 60 ms}}," \
	"{name: c, round-trips: {x: 1 ms, y: 1 ms}}," \
	"{name: d, pod: tpu-v4, round-trips: {X: 0.05 s, y: 9 ms}}"
	run(PLAN(SITES, JOB ", latency: 50 ms}"));
	ranks(0, "d+c?a?b!", OCS_MET);
	assert_string_equal(siting.workloads->offers[2].verdicts[1].reason,
			    "the site gives no round trip to y");
	run(PLAN(SITES, JOB ", latency: 50 ms, sites: 3}"));
	ranks(0, "d c?a?b!", OCS_NOT_KNOWN);
	run(PLAN(SITES, JOB ", latency: 50 ms, sites: 4}"));
	ranks(0, "d c?a?b!", OCS_NOT_MET);
	run(PLAN(SITES, JOB ", latency: 50 ms, users: x, sites: 2}"));
	ranks(0, "a+d+c?b?", OCS_MET);
	run(PLAN(SITES, JOB ", latency: 50 ms, users: [x], sites: 2, pin: b}"));
	ranks(0, "a d b?c?", OCS_NOT_KNOWN);
	run(PLAN("{name: a, pod: tpu-v4}", JOB ", latency: 1 s}"));
	ranks(0, "a?", OCS_NOT_KNOWN);
}

static void workloads_take_room_pinned_first(void **state)
{
	run(PLAN("{name: a, pod: tpu-v4, egress: 2 USD/GB}, {name: b, pod: 2d},\n"
		 "{name: c, pod: tpu-v4, busy: c0-c15, egress: 1 USD/GB}",
		 "{name: i, shape: 8x16x16, data: 1 GB}, {name: j, shape: 8x16x16, pin: c},\n"
		 "{name: k, shape: v4-6144}, {name: l, shape: 4x8x8, twisted: yes, data: 1 GB}"));
	ranks(0, "a+c!b!", OCS_MET);
	ranks(1, "c+a!b!", OCS_MET);
	ranks(2, "a!b!c!", OCS_NOT_MET);
	ranks(3, "c+a b!", OCS_MET);
	assert_string_equal(siting.workloads[2].offers->verdicts->reason,
			    "no room for 12x16x16 (3072 chips, 48 cubes): 32 cubes are free");
}

static void an_exported_pod_lies_beside_the_plan(void **state)
{
	struct ocs_snapshot *pod = make_pod("tpu-v4", 2);
	char path[] = P_tmpdir "/ocs-pod-XXXXXX", *text;
	int fd = mkstemp(path), err;

	assert_int_equal(ocs_pod_export(pod, OCS_EXPORT_YAML, &text, &last_error), 0);
	assert_int_equal(write(fd, text, strlen(text)), strlen(text));
	free(text);
	assert_true(asprintf(&text,
			     PLAN("{name: a, pod: %s}",
				  "{name: j, shape: 4x4x8}, {name: k, shape: 1}"),
			     basename(path)) > 0);
	err = run_as(P_tmpdir "/plan.yaml", text);
	close(fd);
	unlink(path);
	free(text);
	ocs_snapshot_free(pod);
	assert_int_equal(err, 0);
	ranks(0, "a+", OCS_MET);
	ranks(1, "a!", OCS_NOT_MET);
}

static void a_bad_plan_names_line_and_cause(void **state)
{
	static const char *const cases[][2] = {
		{ "", "not a plan, which starts with 'format: 1'" },
		{ "format: 2\nmoons: 3\n", "in:1: format 2 is newer" },
		{ "format: 1\nsites: [{name: a}]\n", "'workloads' is missing" },
		{ "format: 1\nsites: {name: a}\nworkloads: x\n", "in:2: sites takes a list" },
		{ "format: 1\nsites: a\nworkloads: x\n", "in:2: lines like 'key: value'" },
		{ "format: 1\nsites: [[[[[[[a]]]]]]]\n", "nested too deeply" },
		{ PLAN("{name: a}", JOB "}") "---\na: b\n", "in:5: the file has a second YAML" },
		{ PLAN("&a {name: a}, *a", JOB "}"), "a plan takes no YAML aliases" },
		{ PLAN("{name: a, lnk: 1}", JOB "}"), "in:2: no key 'lnk'; there are name, pod," },
		{ PLAN("{name: a, Name: b}", JOB "}"), "Name is on line 2 too" },
		{ PLAN("{name: a}, {name: A}", JOB "}"), "two sites A" },
		{ PLAN("{name: \"a\\eb\"}", JOB "}"), "no control character" },
		{ PLAN("{name: a, link: 10G}", JOB "}"), "in:2: link: '10G' is not a rate" },
		{ PLAN("{name: a, link: 0}", JOB "}"), "rate 0" },
		{ PLAN("{name: a, round-trips: {x: 1 s, X: 2 s}}", JOB "}"), "two round trips" },
		{ PLAN("{name: a, pod: ironwod}", JOB "}"), "in:2: site a: ironwod: No such file" },
		{ PLAN("{name: a, pod: 2d, busy: c16}", JOB "}"), "in:2: site a: " },
		{ PLAN("{name: a}", JOB ", pin: b}"), "in:3: there is no site 'b'" },
		{ PLAN("{name: a}", JOB ", sites: 0}"), "sites takes a whole number from 1" },
		{ PLAN("{name: a}", JOB ", twisted: maybe}"), "true or false" },
		{ PLAN("{name: a}", "{name: j, shape: [4]}"), "shape takes one plain value" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_int_equal(run_as("in", cases[i][0]), -EINVAL);
		assert_says(cases[i][1]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(units_are_never_confused),
		cmocka_unit_test(known_values),
		cmocka_unit_test(unknown_never_passes),
		cmocka_unit_test(workloads_take_room_pinned_first),
		cmocka_unit_test(an_exported_pod_lies_beside_the_plan),
		cmocka_unit_test(a_bad_plan_names_line_and_cause),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
