// SPDX-License-Identifier: GPL-2.0-only
/* Pictures: their widths, their escaping, and what Graphviz makes of them. See also draw.py. */
#include <json.h>
#include <stdio.h>

#include "program.h"
#include "scene.h"

#define HOSTILE "<b>&amp;'\"\\N\\ 日本"
#define XML_TEXT \
	"import sys, xml.etree.ElementTree as E; " \
	"sys.stdout.buffer.write('|'.join(E.parse(sys.stdin.buffer).getroot().itertext()).encode())"

/* It lasts until the next call. With no @slice it is that of the pod. */
static const char *draw_as(const struct ocs_snapshot *pod, const struct ocs_slice *slice,
			   struct ocs_picture_style style)
{
	static char *picture;

	free(picture);
	if (slice ? ocs_draw_slice(pod, slice, &style, &picture, &last_error)
		  : ocs_draw_pod(pod, &style, &picture, &last_error))
		fail_msg("%s", last_error.message);
	return picture;
}

static const char *draw(const struct ocs_snapshot *pod, const struct ocs_slice *slice,
			enum ocs_picture_format format)
{
	return draw_as(pod, slice, (struct ocs_picture_style){ .format = format });
}

static size_t count(const char *text, const char *part)
{
	size_t found = 0, length = strlen(part);

	for (; *text; text++)
		found += *text == *part && !strncmp(text, part, length);
	return found;
}

static const struct scene {
	const char *preset;
	uint32_t n_cubes;
	const char *shape;
	bool graph;
} scenes[] = {
	{ "tpu-v4", 1, "4x4x4", false },
	{ "tpu-v4", 2, "8x4x4T", false },
	{ "tpu-v4", 1, "2x4x3", false },
	{ "tpu-v4", 23, "4x4x92", false },
	{ "tpu-v4", 38, "8x76x4", false },
	{ "tpu-v4", 2, "4x4x8", true },
	{ "tpu-v4", 9, "4x12x12", true },
	{ "2d", 0, "16x8T", false },
	{ "lab", 0, "1", false },
	{ "lab", 30, "2x3x5", false },
	{ "ironwood", 0, "16x16x36", false },
	{ "ironwood", 0, "16x16x36", true },
};

/* With a failed chip and, if it has circuits, a lost link. */
static struct ocs_snapshot *set_scene(const struct scene *scene, uint64_t *seed)
{
	struct ocs_snapshot *pod = make_pod(scene->preset, scene->n_cubes);
	const struct ocs_slice *slice = scene_add(pod, "s", scene->shape);
	struct ocs_member member = slice->members[roll(seed, slice->n_members)];

	if (scene->graph)
		scene_shuffle(pod, *seed);
	member.chips = BIT64(ocs_lowest(member.chips));
	scene_mark(pod, member, OCS_HEALTH_FAILED, "");
	if (pod->n_wiring)
		pod->wiring[roll(seed, pod->n_wiring)].cause = OCS_CAUSE_DARK;
	return pod;
}

static void graphviz_takes_every_node_and_edge(void **state)
{
	uint64_t seed = 1;

	for (size_t i = 0; i < ARRAY_SIZE(scenes); i++) {
		struct ocs_snapshot *pod = set_scene(&scenes[i], &seed);
		const char *text = draw(pod, pod->slices, OCS_PICTURE_SVG);
		size_t nodes = count(text, "class='node"), edges = count(text, "data-ends=");

		/* A warning would come first. */
		text = RUN(draw(pod, pod->slices, OCS_PICTURE_DOT), "dot", "-Tplain");
		assert_memory_equal(text, "graph ", 6);
		assert_int_equal(count(text, "\nnode "), nodes);
		assert_int_equal(count(text, "\nedge "), edges);
		assert_int_equal(count(text, "#c1121f"), 1);
		assert_int_equal(count(text, "#ff8c00ff"), !!pod->n_wiring);
		if (i % 4 == 3) {
			text = RUN(draw(pod, NULL, OCS_PICTURE_DOT), "dot", "-Tplain");
			assert_memory_equal(text, "graph ", 6);
			assert_int_equal(count(text, "\nnode "), pod->n_cubes);
		}
		scene_free(pod);
	}
}

/* The only characters beyond ASCII in these tests take three bytes and two columns. */
static void assert_fits(const char *text, size_t columns)
{
	for (size_t length; *text; text += length + 1) {
		size_t width = 0;

		length = strcspn(text, "\n");
		for (size_t i = 0; i < length; i++)
			width += (unsigned char)text[i] < 0xe0;
		if (width > columns || (length && text[length - 1] == ' ') ||
		    memchr(text, '\033', length))
			fail_msg("bad in %zu columns: '%.*s'", columns, (int)length, text);
	}
}

static void text_shows_the_faults_at_any_width(void **state)
{
	uint64_t seed = 2;

	for (size_t i = 0; i < ARRAY_SIZE(scenes); i++) {
		struct ocs_snapshot *pod = set_scene(&scenes[i], &seed);

		memset(pod->slices->owner, 'o', OCS_MAX_NAME);
		for (int round = 0; round < 4; round++) {
			struct ocs_picture_style style = { .columns = round ? 40 + roll(&seed, 99)
									    : 0 };
			const char *text = draw_as(pod, round == 3 ? NULL : pod->slices, style);

			assert_fits(text, style.columns ?: 80);
			/* In the heading, in the drawing, and before the note. */
			assert_int_equal(count(text, "X]"), 3);
			assert_int_equal(count(text, "[!]"), pod->n_wiring ? 2 : 0);
		}
		scene_free(pod);
	}
}

static void many_slices_and_many_faults(void **state)
{
	struct ocs_snapshot *pod = make_pod("ironwood", 0);
	struct json_object *json;
	const char *text;

	for (uint32_t i = 0; i < 143; i++) {
		scene_add(pod, ocs_text("%0*u", 1 + (int)i % OCS_MAX_NAME, i).text, "4x4x4");
		scene_mark(pod, (struct ocs_member){ i, 1 }, OCS_HEALTH_DRAINED, "");
	}
	for (int i = 0; i < 16; i++)
		scene_add(pod, ocs_text("mesh-%d", i).text, "2x2x1");
	for (uint32_t columns = 40; columns < 130; columns += 11)
		assert_fits(draw_as(pod, NULL, (struct ocs_picture_style){ .columns = columns }),
			    columns);
	text = draw(pod, NULL, OCS_PICTURE_TEXT);
	assert_has(text, "\nc20   [uD] [vD] [wD] [xD] [yD] [zD] [aaD][abD][acD][adD] <<\n");
	assert_has(text, "[emD] +    <<\n");
	assert_has(text, "\n +  c143: mesh-0, mesh-1, ");
	assert_has(text, "[D] c8/0.0.0: drained\n[D] and 134 more");
	json = json_tokener_parse(draw(pod, NULL, OCS_PICTURE_JSON));
	assert_int_equal(json_object_array_length(json_object_object_get(json, "faults")), 143);
	json_object_put(json);
	scene_free(pod);
}

static void users_text_stays_text(void **state)
{
	struct ocs_snapshot *pod = make_pod("lab", 0);
	struct ocs_slice *slice = scene_add(pod, "]]>\"", "2x2");
	struct json_object *json, *message;

	strcpy(slice->owner, HOSTILE);
	*OCS_PUSH(pod->hosts, pod->n_hosts) = (struct ocs_host){ 1, 0, "<i>\"\\" };
	/* An escape, a byte that is no UTF-8, and a code that XML forbids. */
	scene_mark(pod, (struct ocs_member){ 1, 1 }, OCS_HEALTH_FAILED,
		   HOSTILE "\033\xff\xef\xbf\xbf");

	for (int of_pod = 0; of_pod <= 1; of_pod++) {
		const struct ocs_slice *what = of_pod ? NULL : slice;
		const char *note = "<i>\"\\: failed, " HOSTILE "???", *text;

		assert_has(draw(pod, what, OCS_PICTURE_TEXT), note);
		assert_fits(draw_as(pod, what, (struct ocs_picture_style){ .columns = 1 }), 40);
		text = RUN(draw(pod, what, OCS_PICTURE_SVG), "python3", "-c", XML_TEXT);
		assert_has(text, note);
		assert_has(text, "owner " HOSTILE);
		assert_has(text, of_pod ? "|]]>\"|" : "|<i>\"\\|");

		text = RUN(draw(pod, what, OCS_PICTURE_DOT), "dot", "-Tsvg");
		text = RUN(text, "python3", "-c", XML_TEXT);
		assert_has(text, note);
		assert_has(text, of_pod ? "|]]>\"|" : "|<i>\"\\|");

		json = json_tokener_parse(draw(pod, what, OCS_PICTURE_JSON));
		assert_int_equal(json_pointer_get(json, "/faults/0/message", &message), 0);
		assert_string_equal(json_object_get_string(message), note);
		json_object_put(json);
	}
	scene_free(pod);
}

static void a_change_under_way_is_no_fault(void **state)
{
	struct ocs_snapshot *pod = make_pod("2d", 0);
	struct ocs_slice *slice = scene_add(pod, "s", "4x8");

	pod->wiring->cause = OCS_CAUSE_REFUSED;
	assert_has(draw(pod, slice, OCS_PICTURE_TEXT), "[!] 1 lost link");
	slice->transaction = 1;
	assert_has(draw(pod, slice, OCS_PICTURE_TEXT), "no known faults");
	scene_cut_power(pod, 0);
	assert_has(draw(pod, slice, OCS_PICTURE_TEXT),
		   "[~] ocs0: the switch is dark; 2 links lost");
	scene_free(pod);
}

static void a_torn_snapshot_is_refused(void **state)
{
	struct ocs_snapshot *pod = make_pod("2d", 0);
	struct ocs_slice *slice = scene_add(pod, "s", "4x8");
	struct ocs_picture_style style = {};
	char *picture;

	/* The wiring is from before a swap. */
	slice->members[1].cube = 15;
	for (int format = 0; format <= OCS_PICTURE_JSON; format++)
		assert_has(draw(pod, slice, format), "2d");
	slice->members[1].cube = 16;
	assert_int_equal(ocs_draw_slice(pod, slice, &style, &picture, &last_error), -EAGAIN);
	assert_int_equal(ocs_draw_pod(pod, &style, &picture, &last_error), -EAGAIN);
	assert_null(picture);
	scene_free(pod);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(graphviz_takes_every_node_and_edge),
		cmocka_unit_test(text_shows_the_faults_at_any_width),
		cmocka_unit_test(many_slices_and_many_faults),
		cmocka_unit_test(users_text_stays_text),
		cmocka_unit_test(a_change_under_way_is_no_fault),
		cmocka_unit_test(a_torn_snapshot_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
