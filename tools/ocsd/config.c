// SPDX-License-Identifier: GPL-2.0-only
/* The configuration file, but for the entries of its switches. */
#include <arpa/inet.h>

#include "config.h"

#define CONFIG_FORMAT 1
#define DEFAULT_STATE "/var/lib/ocs/state.db"
#define DEFAULT_METRICS_PORT 9627
#define MAX_HOOK_WORDS 256
#define MAX_HEAL_LIMIT 100000
#define DAY_S UINT64_C(86400)

enum key {
	KEY_FORMAT,
	KEY_STATE,
	KEY_HOOK,
	KEY_HOOK_TIMEOUT,
	KEY_HEAL_LIMIT,
	KEY_LEASE_GRACE,
	KEY_METRICS,
	KEY_SWITCHES,
	KEYS,
};

static const char *const top_keys[KEYS] = {
	"format",     "state",	     "hook",	"hook-timeout",
	"heal-limit", "lease-grace", "metrics", "switches",
};

static const char *const top_help[KEYS] = {
	[KEY_FORMAT] = "the version of this format (1)",
	[KEY_STATE] = "the state file, which is made if it is missing (" DEFAULT_STATE ")",
	[KEY_HOOK] = "a list of a program, by its absolute path, and its arguments. It runs after\n"
		     "each change to a slice, with create, swap or delete and the slice's name as\n"
		     "two more arguments, and a line of JSON on standard input",
	[KEY_HOOK_TIMEOUT] = "after this time the hook's process group is killed (60s)",
	[KEY_HEAL_LIMIT] = "the most automatic swaps in any hour, over all slices (10)",
	[KEY_LEASE_GRACE] = "the least time that a lease has left when ocsd starts (300s)",
	[KEY_METRICS] = ("serve metrics for Prometheus: on for 127.0.0.1:9627, another port of\n"
			 "127.0.0.1, or an IP address with or without a port (off)"),
	[KEY_SWITCHES] = "a list of the switches to drive; one with a kernel driver needs no entry",
};

const struct config_keys config_top_keys = { top_keys, top_help, KEYS };

static bool is_blank(const struct ocs_yaml *reader)
{
	return ocs_yaml_is_null(reader) ||
	       (ocs_yaml_at(reader, YAML_SCALAR_EVENT) && !*ocs_yaml_scalar(reader));
}

/* A key with no value counts as left out. */
int config_read_mapping(struct ocs_yaml *reader, const char *const *keys, size_t n_keys,
			config_value_fn read_value, void *data)
{
	uint64_t seen = 0;

	for (;;) {
		int key, err = ocs_yaml_next(reader);

		if (err || ocs_yaml_at(reader, YAML_MAPPING_END_EVENT))
			return err;
		key = ocs_yaml_word(reader, "key", keys, n_keys);
		/* In braces, "password:secret" with no space is all key, and must not be quoted. */
		if (key < 0 && ocs_yaml_at(reader, YAML_SCALAR_EVENT) &&
		    !strncasecmp(ocs_yaml_scalar(reader), "pass", strlen("pass")))
			return ocs_invalid(reader->error,
					   "a password goes in a file of its own; write 'password-file: PATH' in the entry of its switch");
		if (key < 0)
			return key;
		if (seen & BIT64(key))
			return ocs_invalid(reader->error, "%s is given twice", keys[key]);
		seen |= BIT64(key);
		err = ocs_yaml_next(reader);
		if (!err && !is_blank(reader))
			err = read_value(reader, key, data);
		if (err)
			return err;
	}
}

int config_read_path(struct ocs_yaml *reader, char **path)
{
	const char *slash = strrchr(reader->name, '/');
	int folder;

	if (ocs_yaml_need_scalar(reader))
		return -EINVAL;
	folder = slash && *ocs_yaml_scalar(reader) != '/' ? (int)(slash + 1 - reader->name) : 0;
	if (asprintf(path, "%.*s%s", folder, reader->name, ocs_yaml_scalar(reader)) >= 0)
		return 0;
	*path = NULL;
	return ocs_no_memory(reader->error);
}

int config_read_duration(struct ocs_yaml *reader, uint64_t min_ms, uint64_t max_s, uint64_t *ms)
{
	if (ocs_yaml_need_scalar(reader) ||
	    ocs_parse_duration(ocs_yaml_scalar(reader), ms, reader->error))
		return -EINVAL;
	if (*ms < min_ms || *ms > max_s * 1000)
		return ocs_invalid(reader->error, "'%.40s' is not between %llums and %llus",
				   ocs_yaml_scalar(reader), (unsigned long long)min_ms,
				   (unsigned long long)max_s);
	return 0;
}

static int read_number(struct ocs_yaml *reader, uint32_t max, uint32_t *number)
{
	if (ocs_yaml_need_scalar(reader))
		return -EINVAL;
	if (!ocs_whole_number(ocs_yaml_scalar(reader), max, number))
		return ocs_invalid(reader->error, "'%.40s' is not a whole number up to %u",
				   ocs_yaml_scalar(reader), max);
	return 0;
}

static int read_format(struct ocs_yaml *reader)
{
	uint32_t format;
	int err = read_number(reader, UINT32_MAX, &format);

	if (!err && format != CONFIG_FORMAT)
		return ocs_invalid(reader->error, "this version of ocsd reads format %d, not %u",
				   CONFIG_FORMAT, format);
	return err;
}

static int read_hook(struct ocs_yaml *reader, struct config *config)
{
	if (!ocs_yaml_at(reader, YAML_SEQUENCE_START_EVENT))
		return ocs_invalid(reader->error,
				   "hook is a list, such as [/usr/bin/logger, -t, ocs]; no shell splits it");
	for (size_t i = 0;; i++) {
		int err = ocs_yaml_next(reader);

		if (err || ocs_yaml_at(reader, YAML_SEQUENCE_END_EVENT))
			return err;
		if (i == MAX_HOOK_WORDS)
			return ocs_invalid(reader->error, "hook has more than %d words",
					   MAX_HOOK_WORDS);
		config->hook = config->hook ?: calloc(MAX_HOOK_WORDS + 1, sizeof(*config->hook));
		if (!config->hook)
			return ocs_no_memory(reader->error);
		err = ocs_yaml_copy(reader, &config->hook[i]);
		if (err)
			return err;
		if (*config->hook[0] != '/')
			return ocs_invalid(reader->error,
					   "the hook '%.80s' must be an absolute path",
					   config->hook[0]);
	}
}

static bool is_one_of(const char *text, const char *one, const char *other, const char *third)
{
	return !strcasecmp(text, one) || !strcasecmp(text, other) || !strcasecmp(text, third);
}

/* No name is looked up, and only an address that is written out can lead beyond loopback. */
static bool parse_listener(char *text, union address *address)
{
	uint32_t port = DEFAULT_METRICS_PORT;
	const char *host = text;

	if (is_one_of(text, "off", "false", "no"))
		return true;
	if (!text[strspn(text, OCS_DIGITS)])
		host = ocs_whole_number(text, UINT16_MAX, &port) ? "localhost" : "";
	else if (is_one_of(text, "on", "true", "yes"))
		host = "localhost";
	else if (!config_split_address(text, &port))
		return false;
	if (!strcasecmp(host, "localhost"))
		host = "127.0.0.1";

	if (inet_pton(AF_INET, host, &address->v4.sin_addr) == 1) {
		address->v4.sin_family = AF_INET;
		address->v4.sin_port = htons(port);
	} else if (inet_pton(AF_INET6, host, &address->v6.sin6_addr) == 1) {
		address->v6.sin6_family = AF_INET6;
		address->v6.sin6_port = htons(port);
	}
	return address->any.sa_family && port;
}

static int read_metrics(struct ocs_yaml *reader, union address *address)
{
	char *text = NULL;
	int err = ocs_yaml_copy(reader, &text);

	if (!err && !parse_listener(text, address))
		err = ocs_invalid(reader->error,
				  "metrics takes on, off, a port of loopback, or an IP address such as 192.0.2.1:%d; not '%.80s'",
				  DEFAULT_METRICS_PORT, ocs_yaml_scalar(reader));
	free(text);
	return err;
}

static int read_switches(struct ocs_yaml *reader, struct config *config)
{
	int err = 0;

	if (!ocs_yaml_at(reader, YAML_SEQUENCE_START_EVENT))
		return ocs_invalid(reader->error,
				   "switches is a list; start each of its entries with a dash");
	while (!err) {
		err = ocs_yaml_next(reader);
		if (err || ocs_yaml_at(reader, YAML_SEQUENCE_END_EVENT))
			break;
		if (!is_blank(reader))
			err = config_read_switch(reader, config);
	}
	return err;
}

static int read_top_value(struct ocs_yaml *reader, int key, void *data)
{
	struct config *config = data;

	switch (key) {
	case KEY_FORMAT:
		return read_format(reader);
	case KEY_STATE:
		return config_read_path(reader, &config->state);
	case KEY_HOOK:
		return read_hook(reader, config);
	case KEY_HOOK_TIMEOUT:
		return config_read_duration(reader, 1, DAY_S, &config->hook_timeout_ms);
	case KEY_HEAL_LIMIT:
		return read_number(reader, MAX_HEAL_LIMIT, &config->heal_limit);
	case KEY_LEASE_GRACE:
		return config_read_duration(reader, 0, 30 * DAY_S, &config->lease_grace_ms);
	case KEY_METRICS:
		return read_metrics(reader, &config->metrics);
	default:
		return read_switches(reader, config);
	}
}

static int read_top(struct ocs_yaml *reader, struct config *config)
{
	int err;

	if (!ocs_yaml_at(reader, YAML_MAPPING_START_EVENT))
		return ocs_invalid(reader->error,
				   "not a configuration of ocsd, the shortest of which is 'switches: []'");
	err = config_read_mapping(reader, top_keys, KEYS, read_top_value, config);
	if (err)
		return err;
	config->state = config->state ?: strdup(DEFAULT_STATE);
	if (!config->state)
		return ocs_no_memory(reader->error);
	return ocs_yaml_finish(reader, "a file holds only one configuration");
}

int config_parse(const struct ocs_file *file, struct config *config, struct ocs_error *error)
{
	struct ocs_yaml reader;
	int err = ocs_yaml_open(&reader, file, "the configuration", error);

	*config = (struct config){
		.hook_timeout_ms = 60000,
		.heal_limit = 10,
		.lease_grace_ms = 300000,
	};
	return ocs_yaml_close(&reader, err ?: read_top(&reader, config));
}

int config_load(const char *path, struct config *config, struct ocs_error *error)
{
	struct ocs_file file;
	int err = ocs_file_read(path, &file, error);

	*config = (struct config){};
	err = err ?: config_parse(&file, config, error);
	for (size_t i = 0; i < config->n_switches && !err; i++)
		err = ocs_at(config_read_password(&config->switches[i], error), file.name,
			     config->switches[i].line, error);
	ocs_file_release(&file);
	return err;
}

void config_release(struct config *config)
{
	for (size_t i = 0; i < config->n_switches; i++)
		config_release_switch(&config->switches[i]);
	for (char **word = config->hook; word && *word; word++)
		free(*word);
	free(config->switches);
	free(config->hook);
	free(config->state);
	*config = (struct config){};
}
