// SPDX-License-Identifier: GPL-2.0-only
/* Labels on link ends, files of links, and the choice of interfaces. */
#include <stdio.h>

#include "model/portmap.h"
#include "support.h"

#define LAB "format: 1\nname: lab\ncube: 1x1x1\ncubes: 3\nfibre: duplex\n"
#define NAMES "hosts: {c0: ada, c1: bob, c2: cy}\n"
#define SHEET \
	"host,interface,mac,switch,port\n" \
	"ada,eth1,02:00:00:00:00:01,sw,1\nada,eth2,02-00-00-00-00-02,sw,2\n" \
	"bob,eth1,0200.0000.000A,sw,3\nbob,eth2,,sw,4\ncy,eth1,,sw,5\ncy,eth2,,sw,6\n"
#define RING "ada:eth1 bob:eth2\nbob:eth1 cy:eth2\ncy:eth1 ada:eth2\n"

static struct ocs_plan plan;

static struct ocs_file file_of(const char *text)
{
	return (struct ocs_file){ "f", (char *)text, text ? strlen(text) : 0, 1 };
}

static int load(const char *description, const char *cables)
{
	struct ocs_file yaml = file_of(description), sheet = file_of(cables);

	ocs_plan_release(&plan);
	return ocs_plan_parse(&yaml, cables ? &sheet : NULL, &plan, &last_error);
}

static int parse(const struct ocs_snapshot *pod, const char *text, struct ocs_link **links,
		 size_t *count)
{
	struct ocs_file file = file_of(text);

	return ocs_links_parse(pod, &file, links, count, &last_error);
}

static const char *read_back(const char *text)
{
	static struct ocs_error result;
	struct ocs_link *links;
	size_t count;

	if (parse(plan.snapshot, text, &links, &count))
		return last_error.message;
	*result.message = '\0';
	for (size_t i = 0; i < count; i++)
		ocs_error_add(&result, "%s %s\n",
			      ocs_host_end_text(plan.snapshot, links[i].end).text,
			      ocs_host_end_text(plan.snapshot, links[i].peer).text);
	free(links);
	return result.message;
}

static void labels_survive_every_export(void **state)
{
	char *yaml, *again, *sheet;

	assert_int_equal(load(LAB NAMES "interfaces: {cy z-: aa-bb-cc-dd-ee-ff -, cy z+: 'null',\n"
					"bob z+: '02:00:00:00:00:09'}",
			      SHEET),
			 0);
	assert_int_equal(plan.snapshot->n_labels, 9);
	assert_int_equal(ocs_pod_export(plan.snapshot, OCS_EXPORT_YAML, &yaml, &last_error), 0);
	assert_int_equal(ocs_pod_export(plan.snapshot, OCS_EXPORT_CSV, &sheet, &last_error), 0);
	assert_non_null(strstr(yaml, "c1/0.0.0 x+: eth1 02:00:00:00:00:0a\n"));
	assert_non_null(strstr(sheet, "c0/0.0.0,x-,sw/2A,sw/2B,eth2,02:00:00:00:00:02\n"));
	for (int i = 0; i < 2; i++) {
		assert_int_equal(load(yaml, i ? sheet : NULL), 0);
		assert_string_equal(plan.snapshot->labels[8].interface, "aa-bb-cc-dd-ee-ff");
		assert_int_equal(ocs_pod_export(plan.snapshot, OCS_EXPORT_YAML, &again,
						&last_error),
				 0);
		assert_string_equal(again, yaml);
		free(again);
	}
	free(yaml);
	free(sheet);
}

static void bad_labels_are_refused_by_line(void **state)
{
	static const char *const cases[][2] = {
		{ SHEET "cy,eth3,02:00:00:00:00:01,sw,7",
		  "f:8: c0/0.0.0 x+ and c2/0.0.0 y+ are both" },
		{ SHEET "cy,eth2,,sw,7", "f:8: c2/0.0.0 x- is on line 7 too" },
		{ SHEET "cy,eth3,02:00:00:00:01,sw,7", "f:8: '02:00:00:00:01' is not a MAC" },
		{ SHEET "cy,eth3,ff:ff:ff:ff:ff:ff,sw,7", "no address of an interface" },
		{ SHEET "cy,=1+1,,sw,7", "f:8: '=1+1' is not a name" },
		{ SHEET "cy,a,,sw,7\ncy,b,,sw,8\ncy,c,,sw,9\ncy,d,,sw,10\ncy,e,,sw,11",
		  "f:12: 'e' is one" },
		{ "host,dir,interface,port\nada,x+,e,sw/1\nada,y+,e,sw/2", "f:3: c0/0.0.0 x+ and" },
		{ "host,dir,interface,port\nada,x+,x-,sw/1", "like a direction" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_int_equal(load(LAB NAMES, cases[i][0]), -EINVAL);
		assert_says(cases[i][1]);
	}
}

static void every_form_gives_the_same_ring(void **state)
{
	static const char *const forms[] = {
		RING,
		"\xef\xbb\xbf# ring\r\n\r\nADA:Eth1 -- bob:xm # first\r\nbob.lab.example:eth1,cy:eth2\r\n"
		"cy:eth1 <-> 02:00:00:00:00:02",
		"Ring of three\n\nPeer Interface;Host;Interface;Peer Host;Note\neth2;ada;eth1;bob;x\n;;;;\n"
		"eth2;bob;eth1;cy;\neth2;cy;eth1;ada;\n",
		"HOST INTERFACE PEER-HOST PEER-INTERFACE KIND\nada eth1 bob eth2 optical\n"
		"bob eth1 cy eth2 optical\ncy\teth1\tada\teth2\n",
		"graph G {\n\"ada\":\"eth1\" -- \"bob\":\"eth2\";\nbob:x+ -- cy:x-\n2:eth1 - c0:eth2\n}\n",
		"[{\"host\":\"ada\",\"interface\":\"eth1\",\"peer_host\":\"bob\",\"peer_interface\":\"eth2\"},\n"
		"{\"host\":\"bob\",\"interface\":\"eth1\",\"peer_host\":\"cy\",\"peer_interface\":\"eth2\"},\n"
		"{\"host\":\"cy\",\"interface\":\"eth1\",\"peer_host\":\"ada\",\"peer_interface\":\"eth2\"}]",
	};
	struct ocs_text chosen;

	assert_int_equal(load(LAB NAMES, SHEET), 0);
	for (size_t i = 0; i < ARRAY_SIZE(forms); i++)
		assert_string_equal(read_back(forms[i]), RING);
	chosen = ocs_text("%s", read_back("ada bob\nbob cy\ncy ada"));
	assert_string_equal(chosen.text, "ada:eth1 bob:eth2\nada:eth2 cy:eth1\nbob:eth1 cy:eth2\n");
	assert_string_equal(read_back("from,to\ncy,bob\nada,cy\nbob,ada"), chosen.text);
	assert_string_equal(read_back("0 1\n1 2\n2 0"), chosen.text);
	assert_string_equal(read_back("ada bob\nada:eth1 cy"),
			    "ada:eth2 bob:eth1\nada:eth1 cy:eth1\n");

	assert_int_equal(load(LAB "switches: sw\naxes: x\nhost-names: node{n}", NULL), 0);
	assert_string_equal(read_back("node1,node2\n"), "node1:x+ node2:x-\n");
}

static void no_link_is_taken_for_a_header_or_a_title(void **state)
{
	static const char *const forms[] = {
		"src,dst\ndst,cy\n",
		"dst,cy\nsrc,dst\n",
		"host,peer\nsrc,dst\nHost,Peer\ndst,cy\n",
		"src,dst\n# from, to\ndst,cy\n",
	};

	assert_int_equal(load(LAB "switches: sw\naxes: x\nhosts: {c0: src, c1: dst, c2: cy}", NULL),
			 0);
	for (size_t i = 0; i < ARRAY_SIZE(forms); i++)
		assert_string_equal(read_back(forms[i]), "src:x+ dst:x-\ndst:x+ cy:x-\n");
	read_back("src,cy\nhost,peer\nsrc,dst\n#N/A,cy\n");
	assert_says("f:4: '#N/A' is not");
}

static void errors_name_the_line_and_the_cause(void **state)
{
	static const char *const cases[][2] = {
		{ "# nothing", "f: it has no link" },
		{ "ada bob\nada bib", "f:2: 'bib' is not" },
		{ "ada,bob\n#REF!,cy", "f:2: '#REF!' is not" },
		{ "ada bob cy", "f:1: a link is two hosts" },
		{ "ada ada", "f:1: it joins ada to itself" },
		{ "0 3", "f:1: no chip 3: pod lab has 0 to 2" },
		{ "ada:eth9 bob", "f:1: 'eth9' is none of its host's interfaces: eth1, eth2" },
		{ "ada:y+ bob:eth1",
		  "f:1: ada:y+ cannot be joined to bob:eth1: the first has no cable" },
		{ "ada bob\n\nada cy\nbob ada",
		  "f:4: ada has 2 interfaces, and this is one link more" },
		{ RING "bob:eth2 ada:eth1", "f:4: bob:eth2 is needed on line 1 too" },
		{ "ada:eth1 bob:eth1\nada:eth1 cy", "f:2: other links need all interfaces" },
	};

	assert_int_equal(load(LAB NAMES, SHEET), 0);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_ptr_equal(read_back(cases[i][0]), last_error.message);
		assert_says(cases[i][1]);
	}
	/* A triangle needs three switches if each server has one port on each. */
	assert_int_equal(load(LAB NAMES, "host,dir,port\nada,x+,s/1\nbob,x+,s/2\ncy,x+,s/3\n"
					 "ada,y+,t/1\nbob,y+,t/2\ncy,y+,t/3"),
			 0);
	read_back("ada bob\nbob cy\ncy ada");
	assert_says("both ends of a link must be on one switch");
}

/* Join all cables of each switch at random, and write down only the hosts. */
static size_t draw_graph(const struct ocs_snapshot *pod, uint64_t *seed, FILE *out)
{
	struct ocs_cable *left = calloc(pod->n_cables, sizeof(*left));
	size_t count = 0;

	memcpy(left, pod->cables, pod->n_cables * sizeof(*left));
	for (size_t n = pod->n_cables; n > 1;) {
		struct ocs_cable one = left[--n];
		size_t start = roll(seed, n);

		for (size_t i = 0; i < n; i++) {
			struct ocs_cable *other = &left[(start + i) % n];

			if (other->end.cube == one.end.cube || !ocs_cables_can_join(&one, other))
				continue;
			fprintf(out, "c%u/h%u c%u/h%u\n", one.end.cube,
				ocs_host_of(&pod->pod, one.end.chip), other->end.cube,
				ocs_host_of(&pod->pod, other->end.chip));
			count++;
			*other = left[--n];
			break;
		}
	}
	free(left);
	return count;
}

static uint64_t hash_hosts(uint32_t cube, uint32_t host, uint32_t peer_cube, uint32_t peer_host)
{
	uint64_t one = cube * 64 + host + 1, other = peer_cube * 64 + peer_host + 1;

	return (one * one * one + 77777) * (other * other * other + 77777);
}

static void check_matching(const struct ocs_snapshot *pod, uint64_t *seed)
{
	struct ocs_layout layout = {};
	size_t size, wanted, count;
	struct ocs_link *links;
	uint64_t sum = 0;
	char *text;
	FILE *out = open_memstream(&text, &size);

	do
		wanted = draw_graph(pod, seed, out);
	while (!wanted);
	fclose(out);
	if (parse(pod, text, &links, &count) ||
	    ocs_place_links(pod, links, count, &(struct ocs_limits){}, &layout, &last_error))
		fail_msg("%u cubes: %s", pod->pod.n_cubes, last_error.message);
	assert_int_equal(layout.n_links, wanted);
	for (const char *at = text; *at;) {
		uint32_t n[4];

		for (int i = 0; i < 4; i++) {
			at += strcspn(at, "0123456789");
			ocs_scan_number(&at, UINT32_MAX, &n[i]);
		}
		at++;
		sum += hash_hosts(n[0], n[1], n[2], n[3]);
	}
	for (const struct ocs_link *l = links; l < links + count; l++)
		sum -= hash_hosts(l->end.cube, ocs_host_of(&pod->pod, l->end.chip), l->peer.cube,
				  ocs_host_of(&pod->pod, l->peer.chip));
	assert_int_equal(sum, 0);
	free(layout.members);
	free(layout.links);
	free(links);
	free(text);
}

/* Take away no cable, one in four, or on duplex fibre those of the minus faces. */
static void thin_out(struct ocs_snapshot *pod, uint64_t *seed)
{
	uint32_t how = roll(seed, 3);
	size_t kept = 0;

	for (size_t i = 0; i < pod->n_cables; i++) {
		const struct ocs_cable *cable = &pod->cables[i];

		if (how == 1 ? cable->end.cube < 2 || roll(seed, 4)
			     : !how || !ocs_cable_is_duplex(cable) ||
				       OCS_DIR_IS_PLUS(cable->end.dir))
			pod->cables[kept++] = *cable;
	}
	pod->n_cables = kept;
}

static void whatever_can_be_wired_is_matched(void **state)
{
	static const char *const cablings[] = {
		"cube: 1x1x1\nswitches: s{n}",
		"cube: 1x1x1\nswitches: s{n}\nfibre: duplex",
		"cube: 1x1x1\nswitches: s{n}\naxes: xy",
		"cube: 1x1x1\nswitches: s\nplanes-per-switch: 3",
		"cube: 1x1x1\nswitches: s\nplanes-per-switch: 3\nfibre: duplex",
		"cube: 2x2x1\nhost: 2x1x1\nswitches: s{n}",
	};
	uint64_t seed = 1;

	for (uint32_t round = 0; round < 240; round++) {
		struct ocs_error text;

		ocs_error_set(&text, "format: 1\nname: p\ncubes: %u\n%s",
			      2 + roll(&seed, round < 228 ? 24 : 300),
			      cablings[round % ARRAY_SIZE(cablings)]);
		assert_int_equal(load(text.message, NULL), 0);
		/* The search may give up on a large pod whose cabling is irregular. */
		if (round < 228)
			thin_out(plan.snapshot, &seed);
		check_matching(plan.snapshot, &seed);
	}
}

static void a_torus_reads_back_from_its_chip_numbers(void **state)
{
	struct ocs_snapshot *pod = make_pod("tpu-v4", 3);
	struct ocs_slice slice = take_room(pod, "4x4x8T");
	struct ocs_link *links, *again;
	struct ocs_layout layout;
	size_t count, size;
	char *text;
	FILE *out = open_memstream(&text, &size);

	wire_torus(pod, &slice);
	for (size_t i = 0; i < pod->n_circuits; i++) {
		pod->circuits[i].slice = slice.name;
		*OCS_PUSH(pod->wiring, pod->n_wiring) = pod->circuits[i];
	}
	assert_int_equal(ocs_slice_links(pod, &slice, &links, &count, &last_error), 0);
	assert_int_equal(count, 3 * 128);
	for (const struct ocs_link *l = links; l < links + count; l++)
		fprintf(out, "%d %d\n", 64 * l->end.cube + l->end.chip,
			64 * l->peer.cube + l->peer.chip);
	fclose(out);
	assert_int_equal(parse(pod, text, &again, &count), 0);
	assert_memory_equal(again, links, count * sizeof(*links));
	assert_int_equal(ocs_place_links(pod, links, count, &(struct ocs_limits){}, &layout,
					 &last_error),
			 -ENOSPC);
	assert_says("2 of the 2 cubes that the links need are not free\n  2 in use");
	assert_int_equal(layout.n_links, 96);
	assert_int_equal(layout.members[1].chips, UINT64_MAX);
	free(again);
	assert_int_equal(parse(pod, "0 1\n0 2\n", &again, &count), -EINVAL);
	assert_says("f:2: no copper or cable can join c0/0.0.0 to c0/2.0.0");
	free(layout.members);
	free(layout.links);
	free(slice.members);
	free(links);
	free(text);
	ocs_snapshot_free(pod);
}

static const char *hear(const char *chassis, const char *id, const char *description)
{
	static struct ocs_text result;
	struct ocs_reports reports;
	struct ocs_error json;
	struct ocs_file file;

	ocs_error_set(&json,
		      "{\"lldp\":{\"interface\":{\"eth2\":{\"chassis\":{\"%s\":{\"id\":{}}},\n"
		      "\"port\":{\"id\":{\"value\":\"%s\"},\"descr\":\"%s\"}}}}}",
		      chassis, id, description);
	file = file_of(json.message);
	if (ocs_reports_parse(plan.snapshot, &file, "cy", &reports, &last_error))
		return last_error.message;
	assert_string_equal(ocs_host_end_text(plan.snapshot, reports.neighbours->link.end).text,
			    "cy:eth2");
	result = ocs_host_end_text(plan.snapshot, reports.neighbours->link.peer);
	ocs_reports_release(&reports);
	return result.text;
}

static void lldp_peers_go_by_address_name_or_description(void **state)
{
	assert_int_equal(load(LAB NAMES, SHEET), 0);
	assert_string_equal(hear("localhost", "02:00:00:00:00:0A", "Intel NIC"), "bob:eth1");
	assert_string_equal(hear("bob", "02:00:00:00:00:0a", "eth1"), "bob:eth1");
	assert_string_equal(hear("bob.lab", "eth2", ""), "bob:eth2");
	assert_string_equal(hear("bob", "02:00:00:00:00:77", "eth2"), "bob:eth2");
	hear("ada", "02:00:00:00:00:0a", "");
	assert_says("its peer is ada, but has the address of bob:eth1");
	hear("bob", "02:00:00:00:00:0a", "eth2");
	assert_says("is described as 'eth2'");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(labels_survive_every_export),
		cmocka_unit_test(bad_labels_are_refused_by_line),
		cmocka_unit_test(every_form_gives_the_same_ring),
		cmocka_unit_test(no_link_is_taken_for_a_header_or_a_title),
		cmocka_unit_test(errors_name_the_line_and_the_cause),
		cmocka_unit_test(whatever_can_be_wired_is_matched),
		cmocka_unit_test(a_torus_reads_back_from_its_chip_numbers),
		cmocka_unit_test(lldp_peers_go_by_address_name_or_description),
	};
	int failed = cmocka_run_group_tests(tests, NULL, NULL);

	ocs_plan_release(&plan);
	return failed;
}
