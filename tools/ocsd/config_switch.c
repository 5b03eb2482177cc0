// SPDX-License-Identifier: GPL-2.0-only
/*
 * An entry of "switches". The user and the password are the only text of ours
 * that a switch ever gets, so this is where commands are kept out of them.
 */
#include <arpa/inet.h>
#include <math.h>
#include <sys/stat.h>

#include "config.h"

#define SCPI_PORT 5025
#define TL1_PORT 3082
#define MAX_HOST 253
#define MAX_LOSS_DB 60
#define HOUR_S 3600
#define TL1_SYNTAX ":;,\"\\"
#define WORD_RULE "at most %d printable ASCII characters, with no space and none of " TL1_SYNTAX

enum key {
	KEY_NAME,
	KEY_DRIVER,
	KEY_ADDRESS,
	KEY_USER,
	KEY_PASSWORD_FILE,
	KEY_SERIAL,
	KEY_TIMEOUT,
	KEY_POLL_INTERVAL,
	KEY_SETTLE,
	KEY_LOSS_BUDGET,
	KEYS,
};

static const char *const keys[KEYS] = {
	"name",	  "driver",  "address",	      "user",	"password-file",
	"serial", "timeout", "poll-interval", "settle", "loss-budget",
};

static const char *const help[KEYS] = {
	[KEY_NAME] = "its name in pod files and in ocsctl; required",
	[KEY_DRIVER] = "polatis-scpi, polatis-tl1 or calient-tl1; required",
	[KEY_ADDRESS] = "HOST or HOST:PORT; required. The usual port is 5025, or for TL1 3082",
	[KEY_USER] = "whom to log in as; required for TL1, and only there",
	[KEY_PASSWORD_FILE] = "a file that holds only the password; likewise",
	[KEY_SERIAL] = "the serial number of the unit to accept (that of the first to answer)",
	[KEY_TIMEOUT] = "the time allowed for connecting, and for each reply (10s)",
	[KEY_POLL_INTERVAL] = "the time between two readings of an idle switch (5s)",
	[KEY_SETTLE] = "the longest that an accepted change may take to show (3s)",
	[KEY_LOSS_BUDGET] = "the most loss of a usable circuit in dB, or 0 for any (5)",
};

const struct config_keys config_switch_keys = { keys, help, KEYS };

const char *const driver_names[DRIVERS] = { "polatis-scpi", "polatis-tl1", "calient-tl1" };

bool is_plain_word(const char *text, size_t length)
{
	for (size_t i = 0; i < length; i++)
		if (text[i] <= ' ' || text[i] > '~' || strchr(TL1_SYNTAX, text[i]))
			return false;
	return length && length <= MAX_WORD;
}

static int read_word(struct ocs_yaml *reader, int key, char **word)
{
	int err = ocs_yaml_copy(reader, word);

	if (!err && !is_plain_word(*word, strlen(*word)))
		return ocs_invalid(reader->error, "%s takes " WORD_RULE, keys[key], MAX_WORD);
	return err;
}

static bool is_ipv6(const char *host)
{
	struct in6_addr address;

	return evutil_inet_pton(AF_INET6, ocs_text("%.*s", (int)strcspn(host, "%"), host).text,
				&address) == 1;
}

static bool is_host(const char *host)
{
	struct in_addr address;

	/* The resolver would read 010.0.0.1 as octal, and 10.1 as 10.0.0.1. */
	if (!host[strspn(host, OCS_DIGITS ".")])
		return inet_pton(AF_INET, host, &address) == 1;
	for (const char *c = host; *c; c++)
		if (!isascii(*c) || !(isalnum(*c) || strchr(".-_", *c)))
			return false;
	return strlen(host) <= MAX_HOST;
}

bool config_split_address(char *text, uint32_t *port)
{
	bool bracketed = *text == '[';
	char *end = strchr(text, bracketed ? ']' : ':');
	const char *rest;

	if (is_ipv6(text))
		return true;
	if (!end)
		return is_host(text);
	rest = end + bracketed;
	if (*rest &&
	    (*rest++ != ':' || !ocs_scan_number(&rest, UINT16_MAX, port) || !*port || *rest))
		return false;
	*end = '\0';
	if (!bracketed)
		return is_host(text);
	memmove(text, text + 1, end - text);
	return is_ipv6(text);
}

static int read_address(struct ocs_yaml *reader, struct switch_config *sw)
{
	int err = ocs_yaml_copy(reader, &sw->host);

	/* Not quoted, since it may hold a password. */
	if (!err && strchr(sw->host, '@'))
		return ocs_invalid(reader->error,
				   "an address has no login; give user and password-file");
	if (!err && !config_split_address(sw->host, &sw->port))
		return ocs_invalid(reader->error,
				   "'%.80s' is not an address; write one like 192.0.2.7, ocs7.example:3082 or \"[2001:db8::7]:3082\"",
				   ocs_yaml_scalar(reader));
	return err;
}

static int read_loss(struct ocs_yaml *reader, int32_t *loss)
{
	const char *text;
	char *end;
	double db;

	if (ocs_yaml_need_scalar(reader))
		return -EINVAL;
	text = ocs_yaml_scalar(reader);
	db = strtod(text, &end);
	end += strspn(end, " ");
	if (!isdigit((unsigned char)*text) || db > MAX_LOSS_DB || (*end && strcasecmp(end, "dB")))
		return ocs_invalid(reader->error,
				   "'%.40s' is not a loss; write decibels up to %d, such as 3.5, or 0 for any",
				   text, MAX_LOSS_DB);
	*loss = (int32_t)lround(db * 1000);
	return 0;
}

static int read_value(struct ocs_yaml *reader, int key, void *data)
{
	struct switch_config *sw = data;
	int driver;

	switch (key) {
	case KEY_NAME:
		return ocs_yaml_copy(reader, &sw->name) ?: ocs_check_name(sw->name, reader->error);
	case KEY_DRIVER:
		driver = ocs_yaml_word(reader, "driver", driver_names, DRIVERS);
		sw->driver = driver < 0 ? DRIVERS : driver;
		return MIN(driver, 0);
	case KEY_ADDRESS:
		return read_address(reader, sw);
	case KEY_USER:
		return read_word(reader, key, &sw->user);
	case KEY_PASSWORD_FILE:
		return config_read_path(reader, &sw->password_file);
	case KEY_SERIAL:
		return read_word(reader, key, &sw->serial);
	case KEY_TIMEOUT:
		return config_read_duration(reader, 10, HOUR_S, &sw->timeout_ms);
	case KEY_POLL_INTERVAL:
		return config_read_duration(reader, 10, HOUR_S, &sw->poll_ms);
	case KEY_SETTLE:
		return config_read_duration(reader, 0, HOUR_S, &sw->settle_ms);
	default:
		return read_loss(reader, &sw->loss_budget);
	}
}

static int complete(struct switch_config *sw, struct ocs_error *error)
{
	bool logs_in = sw->driver != DRIVER_POLATIS_SCPI;

	if (!sw->name || sw->driver == DRIVERS || !sw->host)
		return ocs_invalid(error, "a switch needs a name, a driver and an address");
	if (logs_in && (!sw->user || !sw->password_file))
		return ocs_invalid(error, "%s logs in, so %s needs a user and a password-file",
				   driver_names[sw->driver], sw->name);
	if (!logs_in && (sw->user || sw->password_file))
		return ocs_invalid(error, "%s has no login, so %s takes no user or password-file",
				   driver_names[sw->driver], sw->name);
	if (!sw->port)
		sw->port = logs_in ? TL1_PORT : SCPI_PORT;
	return 0;
}

static int check_unique(const struct config *config, const struct switch_config *sw,
			struct ocs_error *error)
{
	for (const struct switch_config *other = config->switches; other < sw; other++) {
		if (!strcmp(other->name, sw->name))
			return ocs_invalid(error, "%s is on line %u too", sw->name, other->line);
		if (!strcasecmp(other->host, sw->host) && other->port == sw->port)
			return ocs_invalid(error, "%s has the same address as %s on line %u",
					   sw->name, other->name, other->line);
	}
	return 0;
}

int config_read_switch(struct ocs_yaml *reader, struct config *config)
{
	struct switch_config *sw;
	int err;

	if (!ocs_yaml_at(reader, YAML_MAPPING_START_EVENT))
		return ocs_invalid(reader->error,
				   "a switch looks like {name: ocs0, driver: polatis-scpi, address: 192.0.2.7}");
	if (config->n_switches == OCS_MAX_SWITCHES)
		return ocs_invalid(reader->error, "there can be at most %d switches",
				   OCS_MAX_SWITCHES);
	sw = OCS_PUSH(config->switches, config->n_switches);
	if (!sw)
		return ocs_no_memory(reader->error);
	*sw = (struct switch_config){
		.driver = DRIVERS,
		.timeout_ms = 10000,
		.poll_ms = 5000,
		/* A Polatis averages its power readings over as much as 2 s. */
		.settle_ms = 3000,
		/* The worst path of either maker, and the error of two monitors. */
		.loss_budget = 5000,
		.line = reader->line,
	};
	err = config_read_mapping(reader, keys, KEYS, read_value, sw);
	if (err)
		return err;
	reader->line = sw->line;
	return complete(sw, reader->error) ?: check_unique(config, sw, reader->error);
}

static int take_password(struct switch_config *sw, struct ocs_file text, struct ocs_error *error)
{
	struct stat status;

	while (text.size && (text.data[text.size - 1] == '\n' || text.data[text.size - 1] == '\r'))
		text.size--;
	if (!is_plain_word(text.data, text.size))
		return ocs_invalid(error, "%.300s must hold only the password: " WORD_RULE,
				   sw->password_file, MAX_WORD);
	if (!stat(sw->password_file, &status) && status.st_mode & 0004)
		log_warning("anyone can read %s", sw->password_file);
	sw->password = strndup(text.data, text.size);
	return sw->password ? 0 : ocs_no_memory(error);
}

int config_read_password(struct switch_config *sw, struct ocs_error *error)
{
	struct ocs_file file;
	int err;

	if (!sw->password_file)
		return 0;
	err = ocs_file_read(sw->password_file, &file, error);
	err = err ?: take_password(sw, ocs_without_bom(&file), error);
	ocs_file_release(&file);
	return err;
}

void config_release_switch(struct switch_config *sw)
{
	free(sw->name);
	free(sw->host);
	free(sw->user);
	free(sw->password_file);
	free(sw->password);
	free(sw->serial);
}
