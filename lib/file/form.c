// SPDX-License-Identifier: LGPL-2.1-or-later
/* Typed values from a tree of YAML. */
#include "form.h"

#define MAX_KIB 1024

static void release(struct ocs_node *node)
{
	for (size_t i = 0; i < node->count; i++)
		release(&node->items[i]);
	free(node->items);
	free(node->key);
	free(node->value);
}

void ocs_form_open(struct ocs_form *form, const struct ocs_file *file, const char *kind,
		   uint32_t newest, struct ocs_error *error)
{
	const struct ocs_node *format;

	*form = (struct ocs_form){ .file = file->name, .error = error };
	if (file->size > MAX_KIB << 10)
		ocs_form_refuse(form, &form->root, "%s has at most %d KiB", kind, MAX_KIB);
	else
		form->err = ocs_yaml_tree(file, kind, &form->root, error);
	format = ocs_form_find(form, &form->root, "format");
	if (!format)
		ocs_form_refuse(form, &form->root, "not %s, which starts with 'format: %u'", kind,
				newest);
	else if (ocs_form_count(form, format, UINT32_MAX, 0) > newest)
		ocs_form_refuse(form, format,
				"format %s is newer than this version of ocs, which reads format %u; upgrade it",
				format->value, newest);
}

int ocs_form_close(struct ocs_form *form)
{
	release(&form->root);
	return form->err;
}

void ocs_form_blame(struct ocs_form *form, const struct ocs_node *node, int err)
{
	if (!err)
		return;
	if (node->key)
		ocs_error_prefix(form->error, "%.80s", node->key);
	form->err = ocs_at(err, form->file, node->line, form->error);
}

/* Copies the first of @keys to @key, and returns the rest, or NULL if there is none. */
static const char *next_key(const char *keys, struct ocs_text *key, bool *required)
{
	size_t length = strcspn(keys, "! ");

	*key = ocs_text("%.*s", (int)length, keys);
	*required = keys[length] == '!';
	return length ? keys + length + strspn(keys + length, "! ") : NULL;
}

static void check_key(struct ocs_form *form, const struct ocs_node *mapping,
		      const struct ocs_node *item, const char *keys)
{
	struct ocs_text key;
	bool required;

	for (const struct ocs_node *other = mapping->items; other < item; other++)
		if (!strcasecmp(other->key, item->key))
			ocs_form_refuse(form, item, "%s is on line %u too", item->key, other->line);
	for (const char *rest = keys; (rest = next_key(rest, &key, &required));)
		if (form->err || !strcasecmp(key.text, item->key))
			return;
	ocs_form_refuse(form, item, "no key '%.80s'; there are", item->key);
	for (const char *rest = keys; (rest = next_key(rest, &key, &required));)
		ocs_error_add(form->error, " %s%s", key.text, *rest ? "," : "");
}

void ocs_form_check(struct ocs_form *form, const struct ocs_node *mapping, const char *keys)
{
	struct ocs_text key;
	bool required;

	if (mapping->kind != OCS_NODE_MAPPING)
		ocs_form_refuse(form, mapping, "lines like 'key: value' belong here");
	for (size_t i = 0; i < mapping->count && !form->err; i++)
		check_key(form, mapping, &mapping->items[i], keys);
	while ((keys = next_key(keys, &key, &required)))
		if (required && !ocs_form_find(form, mapping, key.text))
			ocs_form_refuse(form, mapping, "'%s' is missing", key.text);
}

const struct ocs_node *ocs_form_find(const struct ocs_form *form, const struct ocs_node *mapping,
				     const char *key)
{
	for (size_t i = 0; !form->err && mapping->kind == OCS_NODE_MAPPING && i < mapping->count;
	     i++) {
		const struct ocs_node *item = &mapping->items[i];

		if (!strcasecmp(item->key, key))
			return item->count || (item->value && *item->value) ? item : NULL;
	}
	return NULL;
}

struct ocs_node ocs_form_items(struct ocs_form *form, const struct ocs_node *mapping,
			       const char *key, enum ocs_node_kind kind, size_t max)
{
	const struct ocs_node *node = ocs_form_find(form, mapping, key);

	if (node && node->kind == OCS_NODE_VALUE && kind == OCS_NODE_LIST)
		return (struct ocs_node){ .items = (struct ocs_node *)node, .count = 1 };
	if (node && node->kind != kind)
		ocs_form_refuse(form, node, "%s takes %s", key,
				kind == OCS_NODE_LIST ? "a list, whose items start with '- '"
						      : "lines like 'key: value'");
	if (node && node->count > max)
		ocs_form_refuse(form, node, "%s takes at most %zu items", key, max);
	return node && !form->err ? *node : (struct ocs_node){};
}

const char *ocs_form_text(struct ocs_form *form, const struct ocs_node *node)
{
	if (node && !node->value)
		ocs_form_refuse(form, node, "%.80s takes one plain value", node->key ?: "an item");
	return node && !form->err ? node->value : NULL;
}

double ocs_form_quantity(struct ocs_form *form, const struct ocs_node *node, enum ocs_quantity kind)
{
	const char *text = ocs_form_text(form, node);
	double value = NAN;

	if (text)
		ocs_form_blame(form, node,
			       ocs_parse_quantity(text, kind, &value, form->currency, form->error));
	return value;
}

uint32_t ocs_form_count(struct ocs_form *form, const struct ocs_node *node, uint32_t max,
			uint32_t otherwise)
{
	const char *text = ocs_form_text(form, node);
	uint32_t number;

	if (text && ocs_whole_number(text, max, &number) && number)
		return number;
	if (text)
		ocs_form_refuse(form, node, "%s takes a whole number from 1 to %u, not '%.80s'",
				node->key ?: "an item", max, text);
	return otherwise;
}

bool ocs_form_flag(struct ocs_form *form, const struct ocs_node *node)
{
	const char *text = ocs_form_text(form, node);

	if (text && !ocs_is_one_of(text, "true yes on false no off"))
		ocs_form_refuse(form, node, "%s is true or false, not '%.80s'", node->key, text);
	return text && ocs_is_one_of(text, "true yes on");
}

void ocs_form_name(struct ocs_form *form, const struct ocs_node *node, const char *text, char *name)
{
	bool valid = text && *text && strlen(text) <= OCS_MAX_NAME;

	if (!text)
		return;
	/* libyaml has checked that it is UTF-8, in which C2 80 to C2 9F are controls too. */
	for (const unsigned char *c = (const unsigned char *)text; *c; c++)
		valid &= *c >= ' ' && *c != 0x7f && !(*c == 0xc2 && c[1] < 0xa0);
	if (valid)
		ocs_copy_name(name, text);
	else
		ocs_form_refuse(form, node, "a name has 1 to %d bytes, and no control character",
				OCS_MAX_NAME);
}
