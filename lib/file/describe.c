// SPDX-License-Identifier: LGPL-2.1-or-later
/* From a pod to its shortest description: a rule and patterns where they fit, and exceptions. */
#include <json.h>

#include "internal.h"
#include "model/portmap.h"

/**
 * struct writer - a description that is being made
 * @snapshot: the pod
 * @root: the description
 * @failed: memory ran out
 * @faces: of its cubes
 * @rule: for its cables; it has no axes if none fits
 * @switches: the id of each switch of @rule
 */
struct writer {
	const struct ocs_snapshot *snapshot;
	struct json_object *root;
	bool failed;
	struct ocs_faces faces;
	struct ocs_rule rule;
	uint32_t switches[OCS_MAX_ENDS];
};

/* With no @key, @parent is an array. */
static struct json_object *put(struct writer *writer, struct json_object *parent, const char *key,
			       struct json_object *value)
{
	if (value && parent &&
	    !(key ? json_object_object_add(parent, key, value)
		  : json_object_array_add(parent, value)))
		return value;
	json_object_put(value);
	writer->failed = true;
	return NULL;
}

static void put_text(struct writer *writer, enum ocs_key key, const char *text)
{
	put(writer, writer->root, ocs_keys[key], json_object_new_string(text));
}

static void put_number(struct writer *writer, enum ocs_key key, uint32_t number)
{
	put(writer, writer->root, ocs_keys[key], json_object_new_int64(number));
}

/* Empty @text is null. */
static void put_exception(struct writer *writer, enum ocs_key section, const char *key,
			  const char *text)
{
	struct json_object *map = json_object_object_get(writer->root, ocs_keys[section]);

	map = map ?: put(writer, writer->root, ocs_keys[section], json_object_new_object());
	if (*text)
		put(writer, map, key, json_object_new_string(text));
	else if (!map || json_object_object_add(map, key, NULL))
		writer->failed = true;
}

static const char *switch_name(const struct writer *writer, uint32_t id)
{
	return ocs_switch_by_id(writer->snapshot, id)->name;
}

static struct ocs_cable by_rule(const struct writer *writer, struct ocs_end end)
{
	return ocs_rule_cable(&writer->rule, &writer->snapshot->pod, &writer->faces, end);
}

static void put_cable(struct writer *writer, const struct ocs_cable *cable)
{
	struct ocs_error ports = {};

	for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++)
		if (cable->port[side])
			ocs_error_add(&ports, "%s%s", *ports.message ? " " : "",
				      ocs_port_text(switch_name(writer, cable->switch_id), side,
						    cable->port[side])
					      .text);
	put_exception(writer, OCS_KEY_CABLES, ocs_end_text(&writer->snapshot->pod, cable->end).text,
		      ports.message);
}

/* Counts the link ends that are not as the rule says and, if asked, describes them. */
static size_t walk_exceptions(struct writer *writer, bool describe)
{
	const struct ocs_snapshot *snapshot = writer->snapshot;
	size_t next = 0, count = 0;

	for (size_t i = 0; i < (size_t)snapshot->pod.n_cubes * writer->faces.count; i++) {
		struct ocs_cable real = { .end = ocs_end_of(&writer->faces, i) };
		struct ocs_cable ruled = by_rule(writer, real.end);

		if (next < snapshot->n_cables &&
		    ocs_slot_of(&writer->faces, snapshot->cables[next].end) == i)
			real = snapshot->cables[next++];
		if (!memcmp(real.port, ruled.port, sizeof(real.port)) &&
		    (!ocs_has_port(&real) || real.switch_id == writer->switches[ruled.switch_id]))
			continue;
		count++;
		if (describe)
			put_cable(writer, &real);
	}
	return count;
}

/* Notes the switches that the rule has as it stands. False if one has no cable. */
static bool find_switches(struct writer *writer)
{
	const struct ocs_snapshot *snapshot = writer->snapshot;

	memset(writer->switches, 0xff, sizeof(writer->switches));
	for (size_t i = snapshot->n_cables; i--;)
		writer->switches[by_rule(writer, snapshot->cables[i].end).switch_id] =
			snapshot->cables[i].switch_id;
	for (uint32_t n = ocs_rule_switches(&writer->rule, &snapshot->pod); n--;)
		if (writer->switches[n] == OCS_NONE)
			return false;
	return true;
}

/* By Boyer and Moore's majority vote, so that a moved cable does not decide it. */
static int vote_first_port(const struct writer *writer)
{
	int leader = 0, lead = 0;

	for (size_t i = 0; i < writer->snapshot->n_cables; i++) {
		const struct ocs_cable *cable = &writer->snapshot->cables[i];
		enum ocs_side side = ocs_side_of(cable->end);
		int first = cable->port[side] - by_rule(writer, cable->end).port[side] + 1;

		leader = lead ? leader : first;
		lead += first == leader ? 1 : -1;
	}
	return leader;
}

static bool guess_rule(struct writer *writer)
{
	const struct ocs_snapshot *snapshot = writer->snapshot;
	struct ocs_rule *rule = &writer->rule;
	uint32_t sharing = 1;

	if (!snapshot->n_cables)
		return false;
	rule->duplex = ocs_cable_is_duplex(snapshot->cables);
	for (size_t i = 0; i < snapshot->n_cables; i++)
		rule->axes |= 1U << OCS_DIR_AXIS(snapshot->cables[i].end.dir);
	find_switches(writer);
	while (sharing < writer->faces.count / 2 && writer->switches[sharing] == *writer->switches)
		sharing++;
	rule->planes_per_switch = sharing;
	if (!find_switches(writer))
		return false;
	rule->first_port = MAX(vote_first_port(writer), 1);
	return walk_exceptions(writer, false) <= snapshot->n_cables / 2;
}

static void put_switches(struct writer *writer)
{
	uint32_t count = ocs_rule_switches(&writer->rule, &writer->snapshot->pod);
	struct ocs_named things[OCS_MAX_ENDS] = {};
	struct json_object *list;
	struct ocs_text pattern;

	for (uint32_t n = 0; n < count; n++)
		things[n] = (struct ocs_named){ switch_name(writer, writer->switches[n]), { n } };
	if (ocs_pattern_guess(things, count, 1, &pattern) == count &&
	    (count == 1 || strchr(pattern.text, '{'))) {
		put_text(writer, OCS_KEY_SWITCHES, pattern.text);
		return;
	}
	list = put(writer, writer->root, ocs_keys[OCS_KEY_SWITCHES], json_object_new_array());
	for (uint32_t n = 0; n < count; n++)
		put(writer, list, NULL, json_object_new_string(things[n].name));
}

static void put_rule(struct writer *writer)
{
	const struct ocs_rule *rule = &writer->rule;

	put_text(writer, OCS_KEY_FIBRE, rule->duplex ? "duplex" : "circulators");
	put_switches(writer);
	put_text(writer, OCS_KEY_AXES,
		 ocs_text("%s%s%s", rule->axes & 1 ? "x" : "", rule->axes & 2 ? "y" : "",
			  rule->axes & 4 ? "z" : "")
			 .text);
	if (rule->planes_per_switch > 1)
		put_number(writer, OCS_KEY_PLANES_PER_SWITCH, rule->planes_per_switch);
	if (rule->first_port > 1)
		put_number(writer, OCS_KEY_FIRST_PORT, rule->first_port);
}

static void put_hosts(struct writer *writer)
{
	const struct ocs_snapshot *snapshot = writer->snapshot;
	uint32_t per_cube = ocs_hosts_a_cube(&snapshot->pod),
		 count = snapshot->pod.n_cubes * per_cube;
	struct ocs_named *things = calloc(count, sizeof(*things));
	char name[OCS_NAME_SIZE] = "";
	struct ocs_text pattern;
	struct ocs_error error;
	bool fits;

	if (!things) {
		writer->failed = true;
		return;
	}
	for (uint32_t n = 0; n < count; n++)
		things[n] = (struct ocs_named){ "", { n, n / per_cube, n % per_cube } };
	for (size_t i = 0; i < snapshot->n_hosts; i++)
		things[snapshot->hosts[i].cube * per_cube + snapshot->hosts[i].index].name =
			snapshot->hosts[i].name;
	fits = ocs_pattern_guess(things, count, OCS_FIELDS, &pattern) > MAX(count / 2, 1);
	if (fits)
		put_text(writer, OCS_KEY_HOST_NAMES, pattern.text);
	for (uint32_t n = 0; n < count; n++) {
		if (fits)
			ocs_pattern_expand(pattern.text, things[n].fields, OCS_FIELDS, name,
					   &error);
		if (strcmp(name, things[n].name))
			put_exception(writer, OCS_KEY_HOSTS,
				      ocs_text("c%u/h%u", n / per_cube, n % per_cube).text,
				      things[n].name);
	}
	free(things);
}

static void put_label(struct writer *writer, const struct ocs_label *label)
{
	struct ocs_text mac = ocs_mac_text(label);
	uint8_t ignored[OCS_MAC_SIZE];

	if (!*mac.text && ocs_parse_mac(label->interface, ignored))
		mac = ocs_text("-");
	put_exception(writer, OCS_KEY_INTERFACES,
		      ocs_end_text(&writer->snapshot->pod, label->end).text,
		      ocs_text("%s%s%s", label->interface,
			       *label->interface && *mac.text ? " " : "", mac.text)
			      .text);
}

struct json_object *ocs_describe(const struct ocs_snapshot *snapshot)
{
	struct writer writer = { snapshot, json_object_new_object(),
				 .rule = { .planes_per_switch = 1, .first_port = 1 } };
	const struct ocs_pod *pod = &snapshot->pod;

	ocs_faces_init(&writer.faces, pod);
	put_number(&writer, OCS_KEY_FORMAT, OCS_POD_FORMAT);
	put_text(&writer, OCS_KEY_NAME, pod->name);
	put_text(&writer, OCS_KEY_CUBE, ocs_shape_text(pod->cube_size).text);
	put_text(&writer, OCS_KEY_HOST, ocs_shape_text(pod->host_size).text);
	put_number(&writer, OCS_KEY_CUBES, pod->n_cubes);
	if (guess_rule(&writer))
		put_rule(&writer);
	else
		writer.rule.axes = 0;
	put_hosts(&writer);
	walk_exceptions(&writer, true);
	for (size_t i = 0; i < snapshot->n_labels; i++)
		put_label(&writer, &snapshot->labels[i]);
	if (!writer.failed)
		return writer.root;
	json_object_put(writer.root);
	return NULL;
}
