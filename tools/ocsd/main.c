// SPDX-License-Identifier: GPL-2.0-only
/* The command line, the signals, and following the module as it comes and goes. */
#include <signal.h>
#include <stdio.h>

#include "help.h"
#include "metrics.h"
#include "state.h"

#define EXIT_USAGE 2
#define MODULE_RETRY_MS 200

/**
 * struct daemon - all that runs
 * @config: as read at the start
 * @base: the loop
 * @monitor: NULL until the module is first seen
 * @events: reads @monitor, or before that retries to open it
 * @store: the state file
 * @recorder: saves to it, and runs the switches
 * @status: to exit with
 */
struct daemon {
	struct config config;
	struct event_base *base;
	struct ocs_monitor *monitor;
	struct event *events;
	struct store store;
	struct recorder *recorder;
	int status;
};

static void give_up(struct daemon *daemon, const char *why)
{
	log_error("%s", why);
	daemon->status = EXIT_FAILURE;
	event_base_loopexit(daemon->base, NULL);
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
		return;
	}
	metrics_notice(&event);
	if (event.kind == OCS_EVENT_UNLOADED) {
		log_warning("the ocs module was unloaded; waiting for it");
		recorder_stop(daemon->recorder);
	} else if (event.kind == OCS_EVENT_LOADED) {
		log_info("the ocs module is back");
		recorder_start(daemon->recorder);
	} else if (event.kind == OCS_EVENT_OVERRUN && !daemon->store.recorder) {
		recorder_start(daemon->recorder);
	} else {
		recorder_notice(daemon->recorder, &event);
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
		metrics_notice(&(struct ocs_event){ .kind = OCS_EVENT_LOADED });
		recorder_start(daemon->recorder);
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
	daemon->recorder = recorder_new(daemon->base, &daemon->store);
	if (!term || !interrupt || !daemon->events || !daemon->recorder ||
	    keeper_start(&daemon->config, history_recent_heals(&daemon->store)) ||
	    metrics_serve(&daemon->config.metrics) || evsignal_add(term, NULL) ||
	    evsignal_add(interrupt, NULL)) {
		log_error("out of memory");
		return EXIT_FAILURE;
	}
	find_module(-1, 0, daemon);
	event_base_dispatch(daemon->base);

	if (recorder_has_failed(daemon->recorder))
		daemon->status = EXIT_FAILURE;
	recorder_finish(daemon->recorder);
	recorder_free(daemon->recorder);
	event_free(daemon->events);
	event_free(interrupt);
	event_free(term);
	ocs_monitor_close(daemon->monitor);
	event_base_free(daemon->base);
	return daemon->status;
}

/* Let the kernel take changes unsaved again. */
static int leave_post(void)
{
	struct ocs_recorder post = { .state = OCS_RECORDER_STATE_RESTORING };
	struct ocs_client *client;
	struct ocs_error error;
	int err = ocs_open(&client, &error);

	err = err ?: ocs_recorder_set(client, &post, &error);
	post.state = OCS_RECORDER_STATE_NONE;
	err = err ?: ocs_recorder_set(client, &post, &error);
	if (err)
		log_error("cannot resign: %s", error.message);
	ocs_close(client);
	return err ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int run_with_state(struct daemon *daemon)
{
	struct ocs_error error;
	int status = EXIT_FAILURE;

	if (store_open(&daemon->store, &daemon->config, &error))
		log_error("%s", error.message);
	else
		status = run(daemon);
	store_close(&daemon->store);
	return status;
}

int main(int argc, char **argv)
{
	struct daemon daemon = {};
	const char *path = NULL;
	struct ocs_error error;
	bool check = false, resigning = false;
	int option, status;

	while ((option = getopt_long(argc, argv, "c:hV", long_options, NULL)) != -1 &&
	       option != '?') {
		if (option == 'h')
			print_help();
		if (option == 'V')
			puts("ocsd " OCS_VERSION);
		if (option == 'h' || option == 'V' || (option == 'm' && print_manual(optarg)))
			return fflush(stdout) || ferror(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
		path = option == 'c' ? optarg : path;
		check |= option == 'k';
		resigning |= option == 'r';
	}
	if (resigning && argc == 2)
		return leave_post();
	if (option == '?' || optind < argc || !path || resigning) {
		log_error("usage: ocsd --config FILE [--check]; see ocsd --help");
		return EXIT_USAGE;
	}

	/* A reader of the log that goes away must not take the daemon with it. */
	signal(SIGPIPE, SIG_IGN);
	if (config_load(path, &daemon.config, &error)) {
		log_error("%s", error.message);
		status = EXIT_USAGE;
	} else {
		status = check ? EXIT_SUCCESS : run_with_state(&daemon);
	}
	config_release(&daemon.config);
	return status;
}
