// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "support.h"

#define BOM "\xef\xbb\xbf"
#define BIG "format: 1\nname: ironwood\ncube: 4x4x4\nhost: 2x2x1\ncubes: 144\nswitches: ocs{n}\n"
/* The next line is the seventh. */
#define SMALL "format: 1\nname: p\ncube: 2x2x1\nhost: 2x1x1\ncubes: 2\nhost-names: node{n}\n"
#define LAB "format: 1\nname: lab\ncube: 1x1x1\ncubes: 2\nhosts: {c0: ada, c1: bob}\n"
#define OWN "cube,chip,dir,switch,a,b\n"

static struct ocs_plan plan;

static int parse(const char *yaml, const char *csv)
{
	struct ocs_file description = { "pod.yaml", (char *)yaml, strlen(yaml), 0 };
	struct ocs_file cables = { "cables.csv", (char *)csv, csv ? strlen(csv) : 0, 0 };

	ocs_plan_release(&plan);
	*last_error.message = '\0';
	return ocs_plan_parse(&description, csv ? &cables : NULL, &plan, &last_error);
}

static void load(const char *yaml, const char *csv)
{
	if (parse(yaml, csv))
		fail_msg("%s", last_error.message);
}

static void refused(const char *yaml, const char *csv, const char *message)
{
	assert_int_equal(parse(yaml, csv), -EINVAL);
	assert_says(message);
}

static char *text_of(const struct ocs_snapshot *pod, enum ocs_export format)
{
	char *text;

	assert_int_equal(ocs_pod_export(pod, format, &text, &last_error), 0);
	return text;
}

static void assert_export(const struct ocs_snapshot *pod, enum ocs_export format,
			  const char *expected)
{
	char *text = text_of(pod, format);

	assert_string_equal(text, expected);
	free(text);
}

static void assert_plan_is(const struct ocs_snapshot *pod)
{
	const struct ocs_snapshot *read = plan.snapshot;

	assert_memory_equal(&read->pod, &pod->pod, sizeof(pod->pod));
	assert_int_equal(read->n_cables, pod->n_cables);
	for (size_t i = 0; i < pod->n_cables; i++) {
		const struct ocs_cable *one = &read->cables[i], *other = &pod->cables[i];

		assert_memory_equal(&one->end, &other->end, sizeof(one->end));
		assert_memory_equal(one->port, other->port, sizeof(one->port));
		assert_string_equal(read->switches[one->switch_id].name,
				    pod->switches[other->switch_id].name);
	}
}

static void a_few_lines_describe_ironwood(void **state)
{
	struct ocs_snapshot *pod = make_pod("ironwood", 0);

	load(BIG "host-names: rack{cube+1:3}-h{host}\n", NULL);
	assert_plan_is(pod);
	assert_int_equal(plan.snapshot->n_hosts, 2304);
	assert_string_equal(ocs_host_text(plan.snapshot, 11, 15).text, "rack012-h15");
	assert_int_equal(plan.snapshot->cubes[143].cabled, 7);
	ocs_snapshot_free(pod);
}

static void every_preset_comes_back_in_every_format(void **state)
{
	static const char *const presets[] = { "tpu-v4", "tpu-v5p", "ironwood", "2d", "lab" };

	for (size_t i = 0; i < ARRAY_SIZE(presets); i++) {
		struct ocs_snapshot *pod = make_pod(presets[i], 0);
		char *yaml, *json, *csv;

		pod->cables[0].port[OCS_SIDE_A] = 200;
		yaml = text_of(pod, OCS_EXPORT_YAML);
		json = text_of(pod, OCS_EXPORT_JSON);
		csv = text_of(pod, OCS_EXPORT_CSV);
		assert_in_range(strlen(yaml), 1, 200);
		load(yaml, NULL);
		assert_plan_is(pod);
		load(json, NULL);
		assert_plan_is(pod);
		load(yaml, csv);
		assert_plan_is(pod);
		free(yaml);
		free(json);
		free(csv);
		ocs_snapshot_free(pod);
	}
}

static void export_finds_the_rule_and_its_exceptions(void **state)
{
	const char *text = "format: 1\nname: \"007\"\ncube: 2x2x1\nhost: 2x1x1\ncubes: 12\n"
			   "fibre: duplex\nswitches: [east, \"no\"]\naxes: xy\n"
			   "planes-per-switch: 2\nfirst-port: 9\n"
			   "host-names: dc2-r{cube+1:2}-h{host}\n"
			   "hosts:\n  c0/h0: \"null\"\n  c3/h1: null\n"
			   "cables:\n  c0/1.0.0 x+: east/99A east/9B\n  c2/0.0.0 y-: null\n";

	load(text, NULL);
	assert_export(plan.snapshot, OCS_EXPORT_YAML, text);
	assert_string_equal(ocs_host_text(plan.snapshot, 0, 0).text, "null");
	assert_string_equal(ocs_host_text(plan.snapshot, 3, 1).text, "c3/h1");
	assert_int_equal(plan.snapshot->cubes[2].cabled, 1);
}

static void sheets_of_every_kind_give_the_same_cables(void **state)
{
	static const char *const sheets[] = {
		OWN "0,1.0.0,x+,ocs0,13,\n1,0.0.0,x-,ocs0,,2\n",
		BOM "Hall 2;;\r\n;;\r\n CUBE ;Note;Chip;Dir;Switch;A;B\r\n"
		    "1.0;\"a;\r\nb\";0.0.0; X- ;ocs0;;2,0\r\n;;;;\r\n\r\n0;;1.0.0;x+;ocs0;13.0\r\n",
		"host\tinterface\tnote\tswitch\tport\rNODE0\txp\t\tocs0\t13\r# spare\rnode2\txm\t\tocs0\tB2",
		"side_a_device,side_a_type,side_a_name,side_b_device,side_b_type,side_b_name\n"
		"node0,dcim.interface,x+,ocs0,dcim.frontport,13A\n"
		"ocs0,dcim.frontport,2B,c1,dcim.interface,0.0.0 x-\n",
		"ID,Termination A,Termination B,Device A,Device B\n"
		"7,A13,ici-chip1-xp,ocs0,node0.example.org\n8,x-,2,c1/h0,ocs0\n",
		"z-port,Z-NODE,A-Node,A-Port,Protocol\n13,ocs0,node0,x+,ici\nx-,node2,ocs0,2,ici\n",
	};

	for (size_t i = 0; i < ARRAY_SIZE(sheets); i++) {
		load(SMALL "switches: unused{n}\n", sheets[i]);
		assert_export(plan.snapshot, OCS_EXPORT_CSV,
			      "chip,dir,a,b\nc0/1.0.0,x+,ocs0/13A,\nc1/0.0.0,x-,,ocs0/2B\n");
	}
}

static void a_duplex_cable_takes_one_row_or_two(void **state)
{
	const char *expected = "chip,dir,a,b\nc0/0.0.0,x+,s/1A,s/1B\nc1/0.0.0,y+,s/2A,s/3B\n";

	load(LAB "cables:\n  ada x+: s/1A s/1B\n  c1 y+: s/3B, s/2A\n", NULL);
	assert_export(plan.snapshot, OCS_EXPORT_CSV, expected);
	load(LAB "fibre: duplex\n",
	     "A-Node,A-Port,Z-Node,Z-Port\nbob,y+,s,2A\nada,x+,s,1\ns,3B,bob,y+\n");
	assert_export(plan.snapshot, OCS_EXPORT_CSV, expected);
}

static void a_bad_description_names_line_and_cause(void **state)
{
	static const char *const cases[][2] = {
		{ "", "not a pod description" },
		{ "format:\302\2401\nname:\302\240a\n", ":1: a no-break space follows a colon" },
		{ "format: 2\nracks: [[1]]\n", "pod.yaml:1: format 2 is newer" },
		{ "name: p\n", "pod.yaml: 'format' is missing" },
		{ SMALL "swiches: a\n", ":7: no key 'swiches'" },
		{ SMALL "cubes: 3\n", ":7: cubes is on line 5 too" },
		{ SMALL "axes: xy\n", ":7: axes means nothing without" },
		{ SMALL "switches: a\n", ":7: the planes need 8 switches, not 1" },
		{ SMALL "switches: a{cube}\n", ":7: 'a{cube}' has a field" },
		{ SMALL "switches: a{n}\nfirst-port: 2048\n",
		  ":7: c1/1.0.0 x+: a switch has at most" },
		{ SMALL "fibre: &a duplex\naxes: *a\n",
		  ":8: a pod description takes no YAML aliases" },
		{ SMALL "cables: [[[[[[[[\n", ":7: this is nested too deeply" },
		{ SMALL "hosts:\n\tc0/h0: a\n", ":8: bad YAML" },
		{ SMALL "hosts:\n  c1/h1: node0\n", "are both called node0" },
		{ SMALL "hosts:\n  c1/h1: c7\n", ":8: a host cannot be called c7" },
		{ SMALL "hosts:\n  c1: a\n", ":8: 'c1' is not one host" },
		{ SMALL "hosts:\n  c1/h1: a{n}\n", ":8: 'a{n}' is not a name" },
		{ SMALL "cables:\n  node0 x+:\n", ":8: '' is not a port" },
		{ SMALL "cables:\n  node0 x+: s/1A\n  c0/1.0.0 xp: s/1B\n",
		  ":9: c0/1.0.0 x+ is on line 8" },
		{ SMALL "---\nformat: 1\n", ":8: a file describes only one pod" },
		{ "{format: 1, name: p, cube: 1, cubes: 2049}", "from 1 to 2048, not '2049'" },
		{ "{format: 1, name: p, cube: 5x4x4, cubes: 1}", "at most 64 chips" },
		{ "{format: 1, name: p, cube: 4, host: 3, cubes: 1}", "do not fill a cube" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		refused(cases[i][0], NULL, cases[i][1]);
}

static void a_bad_sheet_names_line_and_cause(void **state)
{
	static const char *const cases[][2] = {
		{ "termination_a_id,termination_b_id\n1,2\n", "cables.csv: no header row" },
		{ OWN, "there is no cable" },
		{ "title\ncube,dir,a,A\n", ":2: column 4 means the same" },
		{ OWN "\n2,1.0.0,x+,s,1,\n", "cables.csv:3: no cube c2" },
		{ OWN "0,0.0.0,x+,s,1,\n", ":2: c0/0.0.0 is not on the x+ face" },
		{ OWN "#REF!,1.0.0,x+,s,1,\n", ":2: '#REF!' is not a cube" },
		{ OWN ",1.0.0,x+,s,1,\n", ":2: the cube or host is missing" },
		{ OWN "0,,x+,s,1,\n", ":2: c0 has several x+ link ends" },
		{ OWN "0,1.0.0,x+,s,1.5,\n", ":2: '1.5' is not a port" },
		{ OWN "0,1.0.0,x+,s,\"1,014\",\n", ":2: '1,014' is not a port" },
		{ OWN "0,1.0.0,x+,s,1 014,\n", ":2: '1 014' is not a port" },
		{ OWN "0,1.0.0,x+,s,1.000,\n", ":2: '1.000' is not a port" },
		{ OWN "0,1.0.0,x+,s,1B,\n", ":2: 1B is in the column of the other side" },
		{ OWN "0,1.0.0,x+,s,,\n", ":2: the cable has no port" },
		{ OWN "0,1.0.0,x+,s,1,,9\n", ":2: '9' is beyond the last column" },
		{ OWN "0,1.0.0,x+,s,,1\n", ":2: c0/1.0.0 x+: with one fibre" },
		{ OWN "0,1.0.0,x+,\"s,1,\n1,1.0.0,x+,s,2,\n", ":2: a quotation mark" },
		{ OWN "1,1.0.0,x+,s,1,\n0,1.0.0,x+,s,1,\n",
		  ":3: c0/1.0.0 x+: s/1A also has the cable of c1/1.0.0 x+, on line 2" },
		{ OWN "0,1.0.0,x+,s,1,\n1,0.0.0,x-,t,,1\n",
		  "its plane is on s, as c0/1.0.0 x+ on line 2" },
		{ "A-Node,A-Port,Z-Node,Z-Port\nnode9,x+,s,1\n",
		  "neither 'node9' nor 's' is in the pod" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		refused(SMALL, cases[i][0], cases[i][1]);
}

static void a_name_has_at_most_63_bytes(void **state)
{
	static const char format[] = "{format: 1, name: %0*d, cube: 1, cubes: 1}";
	char text[200];

	snprintf(text, sizeof(text), format, 63, 0);
	load(text, NULL);
	snprintf(text, sizeof(text), format, 64, 0);
	refused(text, NULL, "longer than 63 bytes");
}

static void a_refusal_of_the_kernel_gets_its_line(void **state)
{
	load(SMALL, "note," OWN "\"a\nb\",1,1.0.0,x+,s,2,\n,0,1.0.0,x+,s,1,\n");
	last_error = (struct ocs_error){ 0, "in use" };
	ocs_plan_blame(&plan, &last_error);
	assert_string_equal(last_error.message, "cables.csv:4: c0/1.0.0 x+: in use");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_few_lines_describe_ironwood),
		cmocka_unit_test(every_preset_comes_back_in_every_format),
		cmocka_unit_test(export_finds_the_rule_and_its_exceptions),
		cmocka_unit_test(sheets_of_every_kind_give_the_same_cables),
		cmocka_unit_test(a_duplex_cable_takes_one_row_or_two),
		cmocka_unit_test(a_bad_description_names_line_and_cause),
		cmocka_unit_test(a_bad_sheet_names_line_and_cause),
		cmocka_unit_test(a_name_has_at_most_63_bytes),
		cmocka_unit_test(a_refusal_of_the_kernel_gets_its_line),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
