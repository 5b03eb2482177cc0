// SPDX-License-Identifier: GPL-2.0-only
/* The command line, the signals, and following the module as it comes and goes. */
#include <getopt.h>
#include <signal.h>
#include <stdio.h>

#include "ocsd.h"

#define EXIT_USAGE 2
#define MODULE_RETRY_MS 200

static const char usage[] =
	"Usage: ocsd --config FILE [--check]\n"
	"\n"
	"Drives the switches that FILE lists. It stays in the foreground and logs to\n"
	"standard error. SIGTERM or SIGINT stops it, which moves no mirror.\n"
	"\n"
	"  -c, --config FILE  the configuration\n"
	"      --check        only check FILE and its password files\n"
	"  -h, --help         print this help\n"
	"  -V, --version      print the version\n"
	"\n"
	"Example of FILE:\n"
	"  state: /var/lib/ocs/state.db\n"
	"  switches:\n"
	"    - {name: ocs0, driver: polatis-scpi, address: 192.0.2.7}\n"
	"    - {name: ocs1, driver: calient-tl1, address: 192.0.2.8, user: admin,\n"
	"       password-file: /etc/ocs/ocs1.secret}\n";

/**
 * struct daemon - all that runs
 * @config: as read at the start
 * @base: the loop
 * @monitor: NULL until the module is first seen
 * @events: reads @monitor, or before that retries to open it
 * @switches: NULL while the module is away
 * @status: to exit with
 */
struct daemon {
	struct config config;
	struct event_base *base;
	struct ocs_monitor *monitor;
	struct event *events;
	struct switches *switches;
	int status;
};

static void give_up(struct daemon *daemon, const char *why)
{
	log_error("%s", why);
	daemon->status = EXIT_FAILURE;
	event_base_loopexit(daemon->base, NULL);
}

static const char *pinned_serial(void *data, const char *name)
{
	return NULL;
}

static int pin_serial(void *data, const char *name, const char *serial)
{
	return 0;
}

static void drift(void *data, const char *name, const char *what)
{
}

static void settled(void *data)
{
	log_info("ready");
}

static void stop(struct daemon *daemon)
{
	switches_stop(daemon->switches);
	daemon->switches = NULL;
}

static void start(struct daemon *daemon)
{
	const struct switch_hooks hooks = { daemon, pinned_serial, pin_serial, drift, settled };

	stop(daemon);
	daemon->switches = switches_start(daemon->base, &daemon->config, &hooks);
	if (!daemon->switches)
		give_up(daemon, "out of memory");
}

static void on_event(evutil_socket_t fd, short what, void *data)
{
	struct daemon *daemon = data;
	struct ocs_error error;
	struct ocs_event event;
	int err = ocs_monitor_next(daemon->monitor, &event, &error);

	if (err) {
		if (err != -EAGAIN && err != -EINTR)
			give_up(daemon, error.message);
	} else if (event.kind == OCS_EVENT_UNLOADED) {
		log_warning("the ocs module was unloaded; waiting for it");
		stop(daemon);
	} else if (event.kind == OCS_EVENT_LOADED) {
		log_info("the ocs module is back");
		start(daemon);
	} else if (event.kind == OCS_EVENT_OVERRUN && !daemon->switches) {
		/* Running switches notice by themselves a reload that an overrun hid. */
		start(daemon);
	}
}

static void find_module(evutil_socket_t fd, short what, void *data)
{
	const struct timeval retry = timeval_of(MODULE_RETRY_MS);
	struct daemon *daemon = data;
	struct ocs_error error;
	int err = ocs_monitor_open(&daemon->monitor, &error);

	if (err == -ENOPKG) {
		if (!what)
			log_warning("%s; waiting for it", error.message);
		evtimer_add(daemon->events, &retry);
	} else if (err) {
		give_up(daemon, error.message);
	} else {
		event_assign(daemon->events, daemon->base, ocs_monitor_fd(daemon->monitor),
			     EV_READ | EV_PERSIST, on_event, daemon);
		event_add(daemon->events, NULL);
		start(daemon);
	}
}

static void on_signal(evutil_socket_t signal, short what, void *data)
{
	log_info("stopping; the light stays on");
	event_base_loopbreak(data);
}

static int run(struct daemon *daemon)
{
	struct event *term, *interrupt;

	daemon->base = event_base_new();
	if (!daemon->base) {
		log_error("cannot make an event loop");
		return EXIT_FAILURE;
	}
	term = evsignal_new(daemon->base, SIGTERM, on_signal, daemon->base);
	interrupt = evsignal_new(daemon->base, SIGINT, on_signal, daemon->base);
	daemon->events = evtimer_new(daemon->base, find_module, daemon);
	if (!term || !interrupt || !daemon->events || evsignal_add(term, NULL) ||
	    evsignal_add(interrupt, NULL)) {
		log_error("out of memory");
		return EXIT_FAILURE;
	}
	find_module(-1, 0, daemon);
	event_base_dispatch(daemon->base);

	stop(daemon);
	event_free(daemon->events);
	event_free(interrupt);
	event_free(term);
	ocs_monitor_close(daemon->monitor);
	event_base_free(daemon->base);
	return daemon->status;
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "config", required_argument, NULL, 'c' },
		{ "check", no_argument, NULL, 'k' },
		{ "help", no_argument, NULL, 'h' },
		{ "version", no_argument, NULL, 'V' },
		{},
	};
	struct daemon daemon = {};
	const char *path = NULL;
	struct ocs_error error;
	bool check = false;
	int option, status;

	while ((option = getopt_long(argc, argv, "c:hV", options, NULL)) != -1 && option != '?') {
		if (option == 'h' || option == 'V') {
			fputs(option == 'h' ? usage : "ocsd " OCS_VERSION "\n", stdout);
			return EXIT_SUCCESS;
		}
		path = option == 'c' ? optarg : path;
		check |= option == 'k';
	}
	if (option == '?' || optind < argc || !path) {
		log_error("usage: ocsd --config FILE [--check]; see ocsd --help");
		return EXIT_USAGE;
	}

	/* A reader of the log that goes away must not take the daemon with it. */
	signal(SIGPIPE, SIG_IGN);
	if (config_load(path, &daemon.config, &error)) {
		log_error("%s", error.message);
		status = EXIT_USAGE;
	} else {
		status = check ? EXIT_SUCCESS : run(&daemon);
	}
	config_release(&daemon.config);
	return status;
}
