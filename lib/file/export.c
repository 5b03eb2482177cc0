// SPDX-License-Identifier: LGPL-2.1-or-later
/* A pod as YAML, JSON or CSV text. */
#include <json.h>
#include <stdio.h>
#include <yaml.h>

#include "internal.h"

/* Other readers of YAML would take such a name for a number, a date or a truth value. */
static bool needs_quotes(const char *text)
{
	struct ocs_error error;
	uint32_t shape[OCS_AXES];

	if (isdigit((unsigned char)*text))
		return !strchr(text, 'x') || ocs_parse_shape(text, shape, &error);
	return ocs_is_one_of(text, "null true false yes no on off y n");
}

static int add_scalar(yaml_document_t *document, const char *text, bool quoted)
{
	return yaml_document_add_scalar(document, NULL, (const yaml_char_t *)text, -1,
					quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE
					       : YAML_PLAIN_SCALAR_STYLE);
}

/* Returns the number of the node, or 0 if out of memory. */
static int add_node(yaml_document_t *document, struct json_object *value)
{
	const char *text;
	int node, item;

	if (json_object_is_type(value, json_type_object)) {
		node = yaml_document_add_mapping(document, NULL, YAML_BLOCK_MAPPING_STYLE);
		for (struct lh_entry *entry = lh_table_head(json_object_get_object(value));
		     node && entry; entry = lh_entry_next(entry)) {
			int key = add_scalar(document, lh_entry_k(entry), false);

			item = add_node(document, lh_entry_v(entry));
			if (!key || !item ||
			    !yaml_document_append_mapping_pair(document, node, key, item))
				return 0;
		}
		return node;
	}
	if (json_object_is_type(value, json_type_array)) {
		node = yaml_document_add_sequence(document, NULL, YAML_FLOW_SEQUENCE_STYLE);
		for (size_t i = 0; node && i < json_object_array_length(value); i++) {
			item = add_node(document, json_object_array_get_idx(value, i));
			if (!item || !yaml_document_append_sequence_item(document, node, item))
				return 0;
		}
		return node;
	}
	text = value ? json_object_get_string(value) : "null";
	return text ? add_scalar(document, text,
				 json_object_is_type(value, json_type_string) && needs_quotes(text))
		    : 0;
}

static bool write_yaml(struct json_object *description, FILE *out)
{
	yaml_document_t document;
	yaml_emitter_t emitter;
	bool done;

	if (!yaml_document_initialize(&document, NULL, NULL, NULL, true, true))
		return false;
	if (!add_node(&document, description) || !yaml_emitter_initialize(&emitter)) {
		yaml_document_delete(&document);
		return false;
	}
	yaml_emitter_set_output_file(&emitter, out);
	/* This frees the document, even if it fails. */
	done = yaml_emitter_dump(&emitter, &document) && yaml_emitter_flush(&emitter);
	yaml_emitter_delete(&emitter);
	return done;
}

static bool write_json(struct json_object *description, FILE *out)
{
	const char *text = json_object_to_json_string_ext(description,
							  JSON_C_TO_STRING_NOSLASHESCAPE);

	return text && fprintf(out, "%s\n", text) > 0;
}

/*
 * Every cell of a cable is a full name, so no spreadsheet takes a switch 007 for a number
 * or a chip 3.1.2 for a date. No name has a character that needs quotes.
 */
static void write_csv(const struct ocs_snapshot *snapshot, FILE *out)
{
	fprintf(out, "chip,dir,a,b%s\n", snapshot->n_labels ? ",interface,mac" : "");
	for (size_t i = 0; i < snapshot->n_cables; i++) {
		const struct ocs_cable *cable = &snapshot->cables[i];
		const char *sw = ocs_switch_by_id(snapshot, cable->switch_id)->name;
		const struct ocs_label *label = ocs_label_of(snapshot, cable->end);

		fprintf(out, "%s,%s",
			ocs_chip_text(&snapshot->pod, cable->end.cube, cable->end.chip).text,
			ocs_dir_name(cable->end.dir));
		for (int side = OCS_SIDE_A; side <= OCS_SIDE_B; side++)
			fprintf(out, ",%s",
				cable->port[side] ? ocs_port_text(sw, side, cable->port[side]).text
						  : "");
		if (snapshot->n_labels)
			fprintf(out, ",%s,%s", label ? label->interface : "",
				label ? ocs_mac_text(label).text : "");
		fputc('\n', out);
	}
}

/* Each part of a snapshot is read at a moment of its own. */
static bool is_whole(const struct ocs_snapshot *snapshot)
{
	for (size_t i = 0; i < snapshot->n_cables; i++)
		if (snapshot->cables[i].end.cube >= snapshot->pod.n_cubes ||
		    !ocs_switch_by_id(snapshot, snapshot->cables[i].switch_id))
			return false;
	for (size_t i = 0; i < snapshot->n_labels; i++)
		if (snapshot->labels[i].end.cube >= snapshot->pod.n_cubes)
			return false;
	for (size_t i = 0; i < snapshot->n_hosts; i++)
		if (snapshot->hosts[i].cube >= snapshot->pod.n_cubes ||
		    snapshot->hosts[i].index >= ocs_hosts_a_cube(&snapshot->pod))
			return false;
	return true;
}

int ocs_pod_export(const struct ocs_snapshot *snapshot, enum ocs_export format, char **text,
		   struct ocs_error *error)
{
	struct json_object *description;
	bool done = true;
	size_t size;
	FILE *out;

	*text = NULL;
	if (!is_whole(snapshot))
		return ocs_fail(error, -EAGAIN, "the pod changed while it was read; try again");
	out = open_memstream(text, &size);
	if (!out)
		return ocs_no_memory(error);
	if (format == OCS_EXPORT_CSV) {
		write_csv(snapshot, out);
	} else {
		description = ocs_describe(snapshot);
		done = description &&
		       (format == OCS_EXPORT_JSON ? write_json : write_yaml)(description, out);
		json_object_put(description);
	}
	done = done && !ferror(out);
	if (!fclose(out) && done)
		return 0;
	free(*text);
	*text = NULL;
	return ocs_no_memory(error);
}
