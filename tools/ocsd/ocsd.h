/* SPDX-License-Identifier: GPL-2.0-only */
/* The parts of ocsd. All of them run in one event loop, and none may block it for long. */
#ifndef OCSD_H
#define OCSD_H

#include <event2/event.h>
#include <netinet/in.h>
#include <ocs/ocs.h>

#include "model/util.h"

/* The longest serial number, user name or password. */
#define MAX_WORD 63

enum driver {
	DRIVER_POLATIS_SCPI,
	DRIVER_POLATIS_TL1,
	DRIVER_CALIENT_TL1,
	DRIVERS,
};

/**
 * struct switch_config - an entry of "switches"
 * @name: of the switch
 * @driver: its protocol
 * @host: a name or an address, with no brackets
 * @port: its TCP port
 * @user: NULL for a driver that does not log in
 * @password_file: likewise
 * @password: what that file holds, once config_load() has read it
 * @serial: the unit to accept in place of the pinned one, or NULL
 * @timeout_ms: for one reply
 * @poll_ms: between two readings of an idle switch
 * @settle_ms: the longest that a change may take to show, after the switch has accepted it
 * @loss_budget: in thousandths of a dB, or 0 for any
 * @line: where the entry starts
 */
struct switch_config {
	char *name;
	enum driver driver;
	char *host;
	uint32_t port;
	char *user;
	char *password_file;
	char *password;
	char *serial;
	uint64_t timeout_ms;
	uint64_t poll_ms;
	uint64_t settle_ms;
	int32_t loss_budget;
	uint32_t line;
};

union address {
	struct sockaddr any;
	struct sockaddr_in v4;
	struct sockaddr_in6 v6;
};

/**
 * struct config - the configuration file
 * @state: the path of the state file
 * @hook: the words of a command and then NULL, or NULL for none
 * @hook_timeout_ms: how long it may run
 * @heal_limit: automatic swaps an hour
 * @lease_grace_ms: what a lease gets after an outage
 * @metrics: where to serve them; its family is %AF_UNSPEC if they are off
 * @switches: in the order of the file
 * @n_switches: the length of @switches
 */
struct config {
	char *state;
	char **hook;
	uint64_t hook_timeout_ms;
	uint32_t heal_limit;
	uint64_t lease_grace_ms;
	union address metrics;
	struct switch_config *switches;
	size_t n_switches;
};

/* config.c. Release @config even after a failure. */
extern const char *const driver_names[DRIVERS];
/* Opens no file. Relative paths start from the folder of @file. */
int config_parse(const struct ocs_file *file, struct config *config, struct ocs_error *error);
/* Reads the password files too. */
int config_load(const char *path, struct config *config, struct ocs_error *error);
void config_release(struct config *config);
/* Whether @text is safe as a field of a command. */
bool is_plain_word(const char *text, size_t length);

/* log.c: one line on standard error, with all but printable ASCII escaped */
void log_info(const char *format, ...) OCS_PRINTF(1);
void log_warning(const char *format, ...) OCS_PRINTF(1);
void log_error(const char *format, ...) OCS_PRINTF(1);

/* thread.c: one that takes no signals, and runs until the process ends */
int thread_start(void *(*run)(void *data), void *data);

/**
 * struct switch_hooks - what the switches need from the rest of the daemon
 * @data: passed to each
 * @pinned_serial: the serial number that a switch must have, or NULL if there is none yet
 * @pin_serial: Remember one, at first contact or because the configuration
 *	names another. If this fails, the switch does not go up.
 * @drift: something changed behind our back
 * @settled: Called once, from the loop and within ten seconds: each switch has
 *	been read back by the kernel, or has failed its first attempt.
 *
 * None of them may call switches_stop().
 */
struct switch_hooks {
	void *data;
	const char *(*pinned_serial)(void *data, const char *name);
	int (*pin_serial)(void *data, const char *name, const char *serial);
	void (*drift)(void *data, const char *name, const char *what);
	void (*settled)(void *data);
};

/* switches.c. @config must outlive them; @hooks is copied. Returns NULL if out of memory. */
struct switches *switches_start(struct event_base *base, const struct config *config,
				const struct switch_hooks *hooks);
/* Moves no mirror. Takes NULL too. */
void switches_stop(struct switches *switches);

static inline struct timeval timeval_of(uint64_t ms)
{
	return (struct timeval){ .tv_sec = (time_t)(ms / 1000),
				 .tv_usec = (long)(ms % 1000) * 1000 };
}

#endif
