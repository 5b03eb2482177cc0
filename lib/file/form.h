/* SPDX-License-Identifier: LGPL-2.1-or-later */
/*
 * Small YAML files as a tree, and typed values from it. A form keeps its first error and
 * answers later questions with nothing, so that a reader need check only once, at the end.
 */
#ifndef OCS_FILE_FORM_H
#define OCS_FILE_FORM_H

#include <math.h>
#include <ocs/units.h>

#include "internal.h"

enum ocs_node_kind {
	OCS_NODE_VALUE,
	OCS_NODE_LIST,
	OCS_NODE_MAPPING,
};

/**
 * struct ocs_node - a part of a YAML file
 * @key: its key in the mapping that holds it, or NULL
 * @value: of a plain value; NULL for null
 * @kind: what it is
 * @line: where it, or its key, begins
 * @items: of a list or a mapping
 * @count: the length of @items
 */
struct ocs_node {
	char *key;
	char *value;
	enum ocs_node_kind kind;
	uint32_t line;
	struct ocs_node *items;
	size_t count;
};

/**
 * struct ocs_form - a file that is being read
 * @file: its name
 * @error: for the first refusal
 * @err: likewise
 * @currency: of its prices
 * @root: its top mapping
 */
struct ocs_form {
	const char *file;
	struct ocs_error *error;
	int err;
	char currency[OCS_CURRENCY_SIZE];
	struct ocs_node root;
};

/* tree.c. @kind is like "a plan", and @root needs releasing even after a failure. */
int ocs_yaml_tree(const struct ocs_file *file, const char *kind, struct ocs_node *root,
		  struct ocs_error *error);

#define ocs_form_refuse(form, node, ...) \
	((void)((form)->err = (form)->err \
				      ?: ocs_invalid_at((form)->file, (node)->line, (form)->error, \
							__VA_ARGS__)))

/* Refuses a file whose 'format' is missing or above @newest. Closing returns the first error. */
void ocs_form_open(struct ocs_form *form, const struct ocs_file *file, const char *kind,
		   uint32_t newest, struct ocs_error *error);
int ocs_form_close(struct ocs_form *form);
/* Take on @err, whose message is in the form's error, as a fault of @node. */
void ocs_form_blame(struct ocs_form *form, const struct ocs_node *node, int err);

/* @mapping may have the space-separated @keys, each once, and must have those that end in '!'. */
void ocs_form_check(struct ocs_form *form, const struct ocs_node *mapping, const char *keys);
/* NULL if @key is absent or empty. */
const struct ocs_node *ocs_form_find(const struct ocs_form *form, const struct ocs_node *mapping,
				     const char *key);
/* Of at most @max items; an empty one if @key is absent. A lone value is a list of one. */
struct ocs_node ocs_form_items(struct ocs_form *form, const struct ocs_node *mapping,
			       const char *key, enum ocs_node_kind kind, size_t max);

/* These take NULL for a node that is absent, and give NULL, NAN or @otherwise for it. */
const char *ocs_form_text(struct ocs_form *form, const struct ocs_node *node);
double ocs_form_quantity(struct ocs_form *form, const struct ocs_node *node,
			 enum ocs_quantity kind);
uint32_t ocs_form_count(struct ocs_form *form, const struct ocs_node *node, uint32_t max,
			uint32_t otherwise);
bool ocs_form_flag(struct ocs_form *form, const struct ocs_node *node);
/* @text is the key or the value of @node. @name has OCS_NAME_SIZE bytes. */
void ocs_form_name(struct ocs_form *form, const struct ocs_node *node, const char *text,
		   char *name);

#endif
