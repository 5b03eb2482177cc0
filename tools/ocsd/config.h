/* SPDX-License-Identifier: GPL-2.0-only */
/* What the two halves of the configuration's reader share. */
#ifndef OCSD_CONFIG_H
#define OCSD_CONFIG_H

#include "file/yaml_stream.h"
#include "ocsd.h"

/**
 * struct config_keys - the keys of a mapping, for the help
 * @names: as they are written
 * @help: what each means
 * @count: how many
 */
struct config_keys {
	const char *const *names;
	const char *const *help;
	size_t count;
};

extern const struct config_keys config_top_keys, config_switch_keys;

/* config.c. Each reads the current value. */
typedef int (*config_value_fn)(struct ocs_yaml *reader, int key, void *data);
int config_read_mapping(struct ocs_yaml *reader, const char *const *keys, size_t n_keys,
			config_value_fn read_value, void *data);
int config_read_path(struct ocs_yaml *reader, char **path);
int config_read_duration(struct ocs_yaml *reader, uint64_t min_ms, uint64_t max_s, uint64_t *ms);

/* config_switch.c */
/* Leaves only the host in @text, and @port alone if there is none. */
bool config_split_address(char *text, uint32_t *port);
int config_read_switch(struct ocs_yaml *reader, struct config *config);
int config_read_password(struct switch_config *sw, struct ocs_error *error);
void config_release_switch(struct switch_config *sw);

#endif
