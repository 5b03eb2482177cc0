// SPDX-License-Identifier: LGPL-2.1-or-later
/* From the keys of a pod description to a plan. */
#include "internal.h"

#define KEY(name) (1U << OCS_KEY_##name)
#define REQUIRED (KEY(FORMAT) | KEY(NAME) | KEY(CUBE) | KEY(CUBES))
#define LISTS (KEY(CUBE) | KEY(HOST) | KEY(SWITCHES))
#define MAPPINGS (KEY(HOSTS) | KEY(CABLES) | KEY(INTERFACES))
#define OF_THE_RULE (KEY(AXES) | KEY(PLANES_PER_SWITCH) | KEY(FIRST_PORT))

/**
 * struct reader - a description
 * @file: its name
 * @error: for refusals
 * @sections: by key
 */
struct reader {
	const char *file;
	struct ocs_error *error;
	struct ocs_section sections[OCS_KEYS];
};

#define refuse(reader, key, ...) \
	ocs_invalid_at((reader)->file, (reader)->sections[key].line, (reader)->error, __VA_ARGS__)

static int at_key(const struct reader *reader, enum ocs_key key, int err)
{
	return ocs_at(err, reader->file, reader->sections[key].line, reader->error);
}

static const char *const examples[OCS_KEYS] = {
	[OCS_KEY_HOSTS] = "c0/h1: node7",
	[OCS_KEY_CABLES] = "c0/3.0.1 x+: ocs4/1A",
	[OCS_KEY_INTERFACES] = "node7 x+: eth1 02:00:5e:10:00:01",
};

static int check_form(const struct reader *reader, enum ocs_key key)
{
	const struct ocs_section *section = &reader->sections[key];
	const struct ocs_entry *first = section->entries;
	uint32_t bit = 1U << key;

	if (!section->line)
		return bit & REQUIRED ? refuse(reader, key, "'%s' is missing", ocs_keys[key]) : 0;
	if (bit & OF_THE_RULE && !reader->sections[OCS_KEY_SWITCHES].line)
		return refuse(reader, key, "%s means nothing without 'switches'", ocs_keys[key]);
	if (bit & MAPPINGS) {
		if (first && !first->key && (section->nested || (first->value && *first->value)))
			return refuse(reader, key, "%s takes lines like '%s'", ocs_keys[key],
				      examples[key]);
		return 0;
	}
	if (first && first->key)
		return refuse(reader, key,
			      "%s takes no keys; a pattern that starts with { needs quotes",
			      ocs_keys[key]);
	if (section->nested && !(bit & LISTS))
		return refuse(reader, key, "%s takes one value", ocs_keys[key]);
	for (size_t i = 0; i < MAX(section->count, 1); i++)
		if (!first || !first[i].value || !*first[i].value)
			return refuse(reader, key, "%s lacks a value", ocs_keys[key]);
	return 0;
}

static const char *value_of(const struct reader *reader, enum ocs_key key, const char *otherwise)
{
	return reader->sections[key].count ? reader->sections[key].entries->value : otherwise;
}

static int read_number(const struct reader *reader, enum ocs_key key, uint32_t max,
		       uint32_t *number)
{
	const char *text = value_of(reader, key, "1");

	if (ocs_whole_number(text, max, number) && *number)
		return 0;
	return refuse(reader, key, "%s takes a whole number from 1 to %u, not '%.80s'",
		      ocs_keys[key], max, text);
}

/* 4x4x4 or [4, 4, 4] */
static int read_size(const struct reader *reader, enum ocs_key key, uint32_t *size)
{
	const struct ocs_section *section = &reader->sections[key];
	struct ocs_text text = ocs_text("%s", value_of(reader, key, "1"));

	for (size_t i = 1; i < MIN(section->count, OCS_AXES + 1); i++)
		text = ocs_text("%sx%s", text.text, section->entries[i].value);
	return at_key(reader, key, ocs_parse_shape(text.text, size, reader->error));
}

static int read_pod(const struct reader *reader, struct ocs_pod *pod)
{
	const char *name = value_of(reader, OCS_KEY_NAME, "");
	int err;

	err = at_key(reader, OCS_KEY_NAME, ocs_check_name(name, reader->error));
	err = err ?: read_size(reader, OCS_KEY_CUBE, pod->cube_size);
	err = err ?: read_size(reader, OCS_KEY_HOST, pod->host_size);
	err = err ?: read_number(reader, OCS_KEY_CUBES, OCS_MAX_CUBES, &pod->n_cubes);
	if (err)
		return err;
	ocs_copy_name(pod->name, name);
	if (ocs_volume(pod->cube_size) > OCS_MAX_CUBE_CHIPS)
		return refuse(reader, OCS_KEY_CUBE, "a cube has at most %d chips",
			      OCS_MAX_CUBE_CHIPS);
	for (int i = 0; i < OCS_AXES; i++)
		if (pod->cube_size[i] % pod->host_size[i])
			return refuse(reader, OCS_KEY_HOST,
				      "hosts of this size do not fill a cube");
	return 0;
}

static int read_fibre(const struct reader *reader, bool *duplex)
{
	const char *text = value_of(reader, OCS_KEY_FIBRE, "circulators");

	*duplex = ocs_is_one_of(text, "duplex");
	if (*duplex || ocs_is_one_of(text, "circulators circulator"))
		return 0;
	return refuse(reader, OCS_KEY_FIBRE, "fibre is circulators or duplex, not '%.80s'", text);
}

static int read_axes(const struct reader *reader, uint32_t *axes)
{
	const char *text = value_of(reader, OCS_KEY_AXES, "xyz");

	if (text[strspn(text, "xyzXYZ")])
		return refuse(reader, OCS_KEY_AXES, "axes is like xyz or xy, not '%.80s'", text);
	for (; *text; text++)
		*axes |= 1U << (tolower(*text) - 'x');
	return 0;
}

/* Fills @ids with the id of each switch of the rule. */
static int read_switches(const struct reader *reader, struct ocs_draft *draft, uint32_t count,
			 int *ids)
{
	const struct ocs_section *section = &reader->sections[OCS_KEY_SWITCHES];
	const char *pattern = section->entries->value;
	size_t named = section->nested || !strchr(pattern, '{') ? section->count : count;
	char name[OCS_NAME_SIZE];

	if (named != count)
		return refuse(reader, OCS_KEY_SWITCHES,
			      "the planes need %u switch%s, not %zu; see planes-per-switch and axes",
			      count, count == 1 ? "" : "es", named);
	for (uint32_t n = 0; n < count; n++) {
		const struct ocs_entry *entry = &section->entries[section->nested ? n : 0];

		ids[n] = ocs_pattern_expand(entry->value, &n, 1, name, reader->error)
				 ?: ocs_draft_switch(draft, name);
		if (ids[n] < 0)
			return ocs_at(ids[n], reader->file, entry->line, reader->error);
	}
	return 0;
}

static int read_rule(const struct reader *reader, struct ocs_draft *draft)
{
	const struct ocs_pod *pod = &draft->plan->snapshot->pod;
	uint32_t line = reader->sections[OCS_KEY_SWITCHES].line;
	struct ocs_rule rule = { .duplex = draft->duplex };
	int ids[OCS_MAX_ENDS] = {}, err;

	if (!line)
		return 0;
	err = read_axes(reader, &rule.axes);
	err = err ?: read_number(reader, OCS_KEY_FIRST_PORT, OCS_MAX_PORTS, &rule.first_port);
	if (!err)
		err = read_number(reader, OCS_KEY_PLANES_PER_SWITCH, draft->faces.count / 2,
				  &rule.planes_per_switch);
	err = err ?: read_switches(reader, draft, ocs_rule_switches(&rule, pod), ids);
	for (size_t i = 0; !err && i < (size_t)pod->n_cubes * draft->faces.count; i++) {
		struct ocs_cable cable = ocs_rule_cable(&rule, pod, &draft->faces,
							ocs_end_of(&draft->faces, i));

		cable.switch_id = ids[cable.switch_id];
		draft->slots[i] = (struct ocs_slot){ cable, line, true, 0 };
	}
	return err;
}

/* With a rule every link end is spoken for, so a new name cannot be given one. */
static int read_key(struct ocs_draft *draft, struct ocs_entry *entry, bool has_rule,
		    struct ocs_end *end)
{
	char *interface = entry->key, *device = strsep(&interface, " ");
	const char *cells[OCS_END_CELLS] = { "", device, "", "" };

	if (!interface)
		return ocs_invalid(draft->error, "'%.80s' is not a link end like c0/3.0.1 x+",
				   device);
	cells[OCS_CELL_INTERFACE] = interface + strspn(interface, " ");
	if (has_rule)
		return ocs_find_end_in_row(&draft->roster, cells, end, draft->error);
	return ocs_draft_find_end(draft, cells, entry->line, end);
}

/* NAME, MAC or both. A name that looks like an address is followed by an address or a dash. */
static int read_label(struct ocs_draft *draft, struct ocs_end end, struct ocs_entry *entry)
{
	char *rest = entry->value, *first = strsep(&rest, " ,");
	uint8_t mac[OCS_MAC_SIZE];

	if (!first)
		return 0;
	if (!rest && (ocs_parse_mac(first, mac) || strchr(first, ':')))
		return ocs_draft_label(draft, end, "", first, entry->line);
	return ocs_draft_label(draft, end, first, rest ? rest + strspn(rest, " ") : "",
			       entry->line);
}

static int read_cable(struct ocs_draft *draft, struct ocs_end end, struct ocs_entry *entry)
{
	int err;

	/* Unplugging first refuses a key that is there twice. */
	err = ocs_draft_unplug(draft, end, entry->line);
	if (err || !entry->value)
		return err;
	draft->slots[ocs_slot_of(&draft->faces, end)].by_rule = true;
	return ocs_draft_plug(draft, end, "", entry->value, OCS_NONE, entry->line);
}

static int read_ends(const struct reader *reader, enum ocs_key key, struct ocs_draft *draft)
{
	const struct ocs_section *section = &reader->sections[key];
	bool has_rule = reader->sections[OCS_KEY_SWITCHES].line;
	int err = 0;

	for (size_t i = 0; section->nested && i < section->count && !err; i++) {
		struct ocs_entry *entry = &section->entries[i];
		struct ocs_end end;

		err = read_key(draft, entry, has_rule, &end);
		err = err ?: (key == OCS_KEY_CABLES ? read_cable : read_label)(draft, end, entry);
		ocs_at(err, reader->file, entry->line, reader->error);
	}
	return err ?: ocs_draft_check_labels(draft, reader->file);
}

static int read_cabling(const struct reader *reader, struct ocs_draft *draft,
			const struct ocs_file *sheet)
{
	int err = read_ends(reader, OCS_KEY_INTERFACES, draft);

	if (err)
		return err;
	if (sheet)
		return ocs_cables_read(draft, sheet) ?: ocs_draft_check_labels(draft, sheet->name);
	return read_rule(reader, draft) ?: read_ends(reader, OCS_KEY_CABLES, draft);
}

int ocs_plan_parse(const struct ocs_file *description, const struct ocs_file *cables,
		   struct ocs_plan *plan, struct ocs_error *error)
{
	struct reader reader = { .file = description->name, .error = error };
	struct ocs_draft draft = { .plan = plan, .error = error };
	int err;

	*plan = (struct ocs_plan){ .source = (cables ?: description)->name };
	plan->snapshot = calloc(1, sizeof(*plan->snapshot));
	if (!plan->snapshot)
		return ocs_no_memory(error);
	err = ocs_yaml_read(description, reader.sections, error);
	for (int key = 0; key < OCS_KEYS; key++)
		err = err ?: check_form(&reader, key);
	err = err ?: read_pod(&reader, &plan->snapshot->pod);
	err = err ?: read_fibre(&reader, &draft.duplex);
	err = err ?: ocs_hosts_read(reader.sections, reader.file, plan->snapshot, error);
	err = err ?: ocs_draft_init(&draft);
	err = err ?: read_cabling(&reader, &draft, cables);
	err = err ?: ocs_draft_finish(&draft);

	ocs_draft_release(&draft);
	ocs_sections_release(reader.sections);
	if (err)
		ocs_plan_release(plan);
	return err;
}
