// SPDX-License-Identifier: LGPL-2.1-or-later
/* The parameters of fabrics, from YAML. */
#include <ocs/fabric.h>

#include "file/form.h"

#define MAX_COUNT 65536
#define COMMON "name! kind! link! hop! uncertain "
#define OPTICAL COMMON "chips! scale-out"

/* Of the mapping @node in @form. */
#define FIND(key) ocs_form_find(form, node, key)

static const struct {
	const char *name;
	const char *keys;
} kinds[] = {
	[OCS_FABRIC_TORUS] = { "torus", OPTICAL },
	[OCS_FABRIC_TWISTED] = { "twisted", OPTICAL },
	[OCS_FABRIC_GRAPH] = { "graph", OPTICAL },
	[OCS_FABRIC_RINGS] = { "rings", COMMON "shape! scale-out" },
	[OCS_FABRIC_SWITCHED] = { "switched",
				  COMMON "chips! links! switches hops all-to-all scale-out" },
	[OCS_FABRIC_FAT_TREE] = { "fat-tree", COMMON "links radix!" },
};

static double read_rate(struct ocs_form *form, const struct ocs_node *node)
{
	double rate = ocs_form_quantity(form, node, OCS_QUANTITY_RATE);

	if (rate == 0)
		ocs_form_refuse(form, node, "a rate must be above 0");
	return rate;
}

static void read_note(struct ocs_form *form, const struct ocs_node *node, char *note)
{
	const char *text = ocs_form_text(form, FIND("uncertain")) ?: "";

	if (strlen(text) >= OCS_NOTE_SIZE)
		ocs_form_refuse(form, FIND("uncertain"), "a note has fewer than %d bytes",
				OCS_NOTE_SIZE);
	else
		memcpy(note, text, strlen(text) + 1);
}

static void read_links(struct ocs_form *form, const struct ocs_node *node, size_t max_rates,
		       struct ocs_links *links)
{
	struct ocs_node rates = ocs_form_items(form, node, "link", OCS_NODE_LIST, max_rates);

	if (rates.count == 2)
		ocs_form_refuse(form, &rates, "link takes one rate, or one for each of three axes");
	for (size_t i = 0; i < OCS_AXES && rates.count; i++)
		links->rates[i] = read_rate(form, &rates.items[i % rates.count]);
	links->count = ocs_form_count(form, FIND("links"), MAX_COUNT, 1);
	links->hop = ocs_form_quantity(form, FIND("hop"), OCS_QUANTITY_TIME);
	links->radix = ocs_form_count(form, FIND("radix"), MAX_COUNT, 4);
	if (links->radix < 4 || links->radix % 2)
		ocs_form_refuse(form, FIND("radix"), "a radix is even, and at least 4");
}

static enum ocs_fabric_kind read_kind(struct ocs_form *form, const struct ocs_node *node)
{
	const char *text = ocs_form_text(form, FIND("kind"));

	for (size_t i = 0; text && i < ARRAY_SIZE(kinds); i++)
		if (!strcasecmp(text, kinds[i].name))
			return i;
	ocs_form_refuse(form, node,
			"a fabric needs a kind: torus, twisted, graph, rings, switched or fat-tree");
	return OCS_FABRIC_TORUS;
}

static void read_size(struct ocs_form *form, const struct ocs_node *node, struct ocs_fabric *fabric)
{
	const char *shape = ocs_form_text(form, FIND("shape"));
	bool optical = fabric->kind <= OCS_FABRIC_GRAPH;

	fabric->max_chips = ocs_form_count(form, FIND("chips"),
					   optical ? OCS_MAX_CUBES * OCS_MAX_CUBE_CHIPS
						   : OCS_MAX_FABRIC_CHIPS,
					   OCS_MAX_FABRIC_CHIPS);
	if (optical && fabric->max_chips % OCS_MAX_CUBE_CHIPS)
		ocs_form_refuse(form, node, "a pod has whole cubes of %d chips",
				OCS_MAX_CUBE_CHIPS);
	if (!shape || form->err)
		return;
	ocs_form_blame(form, FIND("shape"), ocs_parse_shape(shape, fabric->shape, form->error));
	if (ocs_volume(fabric->shape) < 2 || ocs_volume(fabric->shape) > OCS_MAX_FABRIC_CHIPS)
		ocs_form_refuse(form, node, "rings have 2 to %d chips", OCS_MAX_FABRIC_CHIPS);
	fabric->max_chips = ocs_volume(fabric->shape);
}

static void read_fabric(struct ocs_form *form, const struct ocs_node *node,
			struct ocs_fabric *fabric)
{
	const struct ocs_node *scale_out = FIND("scale-out");

	fabric->kind = read_kind(form, node);
	ocs_form_check(form, node, kinds[fabric->kind].keys);
	ocs_form_name(form, node, ocs_form_text(form, FIND("name")), fabric->name);
	read_size(form, node, fabric);
	read_links(form, node, fabric->kind == OCS_FABRIC_RINGS ? OCS_AXES : 1, &fabric->links);
	fabric->switches = ocs_form_count(form, FIND("switches"), MAX_COUNT, 0);
	fabric->hops = ocs_form_count(form, FIND("hops"), MAX_COUNT, 2);
	fabric->all_to_all = read_rate(form, FIND("all-to-all"));
	read_note(form, node, fabric->uncertain);
	if (scale_out) {
		ocs_form_check(form, scale_out, "links link! radix! hop!");
		read_links(form, scale_out, 1, &fabric->scale_out);
	}
}

int ocs_fabrics_parse(const struct ocs_file *file, struct ocs_fabrics *fabrics,
		      struct ocs_error *error)
{
	struct ocs_node items;
	struct ocs_form form;

	memset(fabrics, 0, sizeof(*fabrics));
	ocs_form_open(&form, file, "a file of fabrics", OCS_FABRICS_FORMAT, error);
	ocs_form_check(&form, &form.root, "format messages! fabrics! uncertain");
	read_note(&form, &form.root, fabrics->uncertain);
	items = ocs_form_items(&form, &form.root, "messages", OCS_NODE_MAPPING, OCS_MAX_MESSAGES);
	for (const struct ocs_node *item = items.items; fabrics->n_messages < items.count; item++) {
		struct ocs_message *message = &fabrics->messages[fabrics->n_messages++];

		ocs_form_name(&form, item, item->key, message->name);
		message->bytes = ocs_form_quantity(&form, item, OCS_QUANTITY_SIZE);
		for (const struct ocs_node *other = items.items; other < item; other++)
			if (!strcasecmp(other->key, item->key))
				ocs_form_refuse(&form, item, "there are two messages %s",
						message->name);
	}
	items = ocs_form_items(&form, &form.root, "fabrics", OCS_NODE_LIST, OCS_MAX_FABRICS);
	for (size_t i = 0; i < items.count; i++) {
		read_fabric(&form, &items.items[i], &fabrics->fabrics[fabrics->n_fabrics++]);
		for (size_t j = 0; j < i; j++)
			if (!strcasecmp(fabrics->fabrics[j].name, fabrics->fabrics[i].name))
				ocs_form_refuse(&form, &items.items[i], "there are two fabrics %s",
						fabrics->fabrics[i].name);
	}
	return ocs_form_close(&form);
}
