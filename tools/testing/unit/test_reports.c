// SPDX-License-Identifier: GPL-2.0-only
#include "support.h"

#define FILE_TIME 1234
/* 2026-03-01T09:30:00Z */
#define MORNING 1772357400000ULL
#define HEADER "host,interface,peer,peer-interface,heard\n"
#define MAC "02:00:00:00:00:01"

/* The JSON here has ' for ". */
#define LLDP(interfaces) "{'lldp': {'interface': " interfaces "}}"
#define HEARS(name, peer, id, descr) \
	"{'" name "': {'via': 'LLDP', 'chassis': {'" peer "': {'id': {'type': 'mac'}}}," \
	"'port': {'id': {'value': '" id "'}, 'descr': '" descr "'}}}"

static struct ocs_reports reports;
static struct ocs_plan plan;

static int load_pod(void **state)
{
	char text[] =
		"{format: 1, name: p, cube: 4x4x4, host: 2x2x1, cubes: 2, host-names: 'node{n}'}";

	return ocs_plan_parse(&(struct ocs_file){ "pod", text, strlen(text), 0 }, NULL, &plan,
			      &last_error);
}

static int parse(const char *text, const char *host)
{
	struct ocs_file file = { "in", strdup(text), strlen(text), FILE_TIME };
	int err;

	for (char *quote = file.data; (quote = strchr(quote, '\''));)
		*quote = '"';
	ocs_reports_release(&reports);
	err = ocs_reports_parse(plan.snapshot, &file, host, &reports, &last_error);
	ocs_file_release(&file);
	return err;
}

static void gives(const char *text, const char *host, const char *expected)
{
	static const char *const words[] = { "nobody", "", "light", "off" };
	const struct ocs_pod *pod = &plan.snapshot->pod;
	struct ocs_error all = {};

	if (parse(text, host))
		fail_msg("%s", last_error.message);
	for (const struct ocs_neighbour *n = reports.neighbours;
	     n < reports.neighbours + reports.count; n++)
		ocs_error_add(&all, "%s hears %s;", ocs_end_text(pod, n->link.end).text,
			      n->heard == OCS_HEARD_PEER ? ocs_end_text(pod, n->link.peer).text
							 : words[n->heard]);
	assert_string_equal(all.message, expected);
}

static void refused(const char *text, const char *host, const char *message)
{
	assert_int_equal(parse(text, host), -EINVAL);
	assert_says(message);
}

static void lldp_has_one_interface_or_several(void **state)
{
	gives(LLDP(HEARS("chip1-xp", "node16", "chip0-xm", "")), "node1",
	      "c0/3.0.0 x+ hears c1/0.0.0 x-;");
	assert_int_equal(reports.neighbours->time, FILE_TIME);
	assert_int_equal(reports.n_skipped, 0);

	gives(LLDP("[" HEARS("eth0", "tor", "swp1", "") "," HEARS("ici-chip3-xp",
								  "Node16.example.org", MAC,
								  "0.1.0 x-") "]"),
	      "c0/h1", "c0/3.1.0 x+ hears c1/0.1.0 x-;");
	assert_int_equal(reports.n_skipped, 1);
	assert_non_null(strstr(reports.skipped->message, "'eth0' names no direction"));
}

static void a_doubtful_peer_is_never_reported(void **state)
{
	static const char *const cases[][2] = {
		{ LLDP(HEARS("chip1-xp", "stranger", "chip0-xm", "")),
		  "its peer: 'stranger' is not" },
		{ LLDP(HEARS("chip1-xp", "node16", MAC, "eth2")), "names no direction" },
		{ LLDP(HEARS("chip1-xp", "node16", "xm", "")), "has several x- link ends" },
		{ LLDP(HEARS("chip1-xp", "node16", MAC, "to chip0 x-")), "its peer" },
		{ LLDP(HEARS("chip1-xp", "node16", "chip0-xm", "chip2-xm")), "is described as" },
		{ LLDP(HEARS("chip0-xp", "node16", "chip0-xm", "")), "not on the x+ face" },
		{ LLDP(HEARS("chip4-xp", "node16", "chip0-xm", "")), "has no chip 'chip4'" },
		{ LLDP("{'chip1-xp': {'chassis': {'id': {'type': 'mac'}}}}"), "no system name" },
		{ LLDP("[" HEARS("chip1-xp", "node16", "chip0-xm", "") "," HEARS("chip1-xp", "tor",
										 "1", "") "]"),
		  "several neighbours at once" },
		{ "{'lldp': {}}", "nothing in it" },
		{ HEADER "node1,chip1-xp,,,\n", "in:2: no peer" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		refused(cases[i][0], "node1", "in: nothing in it reports on a link end of pod p");
		assert_says(cases[i][1]);
	}
}

static void sheets_tell_all_four_things(void **state)
{
	const char *expected = "c0/3.0.0 x+ hears c1/0.0.0 x-;c0/3.1.0 x+ hears nobody;"
			       "c0/2.0.0 y- hears light;c0/3.0.0 y- hears off;";

	gives(HEADER "node1,chip1-xp,node16,chip0-xm,\nnode1,chip3-xp,,,nobody\n"
		     "node1,chip0-ym,,,light\nnode1,chip1-ym,,,off\n",
	      NULL, expected);
	gives("\xef\xbb\xbfRound 2\r\n\r\nChip;Dir;Peer Cube;Peer Chip;Peer Dir;Heard;By\r\n"
	      "3.0.0;Y-;;;;OFF;me\r\n;;;;;;\r\n2.0.0; y- ;;;;Light\r\n3.1.0;x+;;;;nobody\r\n"
	      "3.0.0;x+;1.0;0.0.0;x-;peer\r\n",
	      "node1", expected);
	assert_int_equal(reports.lines[0], 8);
}

static void times_are_read_with_their_zone(void **state)
{
	static const char *const times[] = { "2026-03-01T09:30:00.25Z", "1772357400.250",
					     "2026-03-01 04:00:00.250999-05:30", "1772357400250",
					     "2026-03-01 09:30:00.25 UTC" };
	static const char *const bad[] = { "2026-03-01 09:30:00",  "01/03/2026", "46082.4", "",
					   "2026-02-30T09:30:00Z", "1.77236E+12" };

	for (size_t i = 0; i < ARRAY_SIZE(times); i++) {
		gives(ocs_text("chip,dir,heard,time\nc0/0.0.0,x-,off,%s", times[i]).text, NULL,
		      "c0/0.0.0 x- hears off;");
		assert_int_equal(reports.neighbours->time, MORNING + 250);
	}
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		refused(ocs_text("chip,dir,heard,time\nc0/0.0.0,x-,off,%s", bad[i]).text, NULL,
			"is not a time with a zone");
	gives("chip,dir,heard,time\nc0/0.0.0,x-,light,1772357401\nc0/0.0.0,x-,off,1772357400\n",
	      NULL, "c0/0.0.0 x- hears light;");
}

static void a_bad_file_names_line_and_cause(void **state)
{
	refused("{'lldp': {}}", NULL, "name it with --host");
	refused("{'lldp': {}}", "node99", "'node99' is not a cube");
	refused("{'lldp': [{}]}", "node1", "not what 'lldpctl -f json' prints");
	refused("{'lldp':\n{", "node1", "in:2: bad JSON: it ends too soon");
	refused("{'lldp': {}}\n{'lldp': {}}\n", "node1", "in:2: bad JSON");
	refused(HEADER ",x+,,,off\n", NULL, "in:2: the row names no host");
	refused(HEADER "node1,x+,,,dim\n", NULL, "in:2: heard is peer, nobody, light or off");
	refused(HEADER "node1,x+,node2,x-,nobody\n", NULL, "yet names a peer");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(lldp_has_one_interface_or_several),
		cmocka_unit_test(a_doubtful_peer_is_never_reported),
		cmocka_unit_test(sheets_tell_all_four_things),
		cmocka_unit_test(times_are_read_with_their_zone),
		cmocka_unit_test(a_bad_file_names_line_and_cause),
	};

	return cmocka_run_group_tests(tests, load_pod, NULL);
}
