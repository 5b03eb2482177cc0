// SPDX-License-Identifier: LGPL-2.1-or-later
/* A whole YAML document as a tree. */
#include "form.h"
#include "yaml_stream.h"

#define MAX_DEPTH 6

static int read_node(struct ocs_yaml *yaml, struct ocs_node *node, int depth)
{
	bool keyed = ocs_yaml_at(yaml, YAML_MAPPING_START_EVENT);
	int err;

	if (ocs_yaml_at(yaml, YAML_SCALAR_EVENT) && ocs_yaml_is_null(yaml))
		return 0;
	if (ocs_yaml_at(yaml, YAML_SCALAR_EVENT) || depth == MAX_DEPTH)
		return ocs_yaml_copy(yaml, &node->value);
	node->kind = keyed ? OCS_NODE_MAPPING : OCS_NODE_LIST;
	for (;;) {
		struct ocs_node *item;

		err = ocs_yaml_next(yaml);
		if (err ||
		    ocs_yaml_at(yaml, keyed ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT))
			return err;
		item = OCS_PUSH(node->items, node->count);
		if (!item)
			return ocs_no_memory(yaml->error);
		item->line = yaml->line;
		if (keyed)
			err = ocs_yaml_copy(yaml, &item->key) ?: ocs_yaml_next(yaml);
		err = err ?: read_node(yaml, item, depth + 1);
		if (err)
			return err;
	}
}

int ocs_yaml_tree(const struct ocs_file *file, const char *kind, struct ocs_node *root,
		  struct ocs_error *error)
{
	struct ocs_yaml yaml;
	int err = ocs_yaml_open(&yaml, file, kind, error);

	if (!err && ocs_yaml_at(&yaml, YAML_MAPPING_START_EVENT))
		err = read_node(&yaml, root, 0)
			      ?: ocs_yaml_finish(&yaml, "the file has a second YAML document");
	return ocs_yaml_close(&yaml, err);
}
