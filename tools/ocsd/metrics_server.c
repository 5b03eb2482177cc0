// SPDX-License-Identifier: GPL-2.0-only
/*
 * Serving the page. evhttp 2.1 limits neither its connections nor their whole length, so each one
 * has a seat here, which holds a reference to its buffer and can end it.
 */
#include <arpa/inet.h>
#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/http.h>
#include <event2/listener.h>

#include "metrics.h"

#define SEATS 16
#define MAX_HEADERS 8192
#define CONNECTION_MS 10000
/* Between two connections, which lets the loop close the sockets of those that have ended. */
#define ACCEPT_MS 2
#define BIND_RETRY_MS 1000

/**
 * struct seat - a connection, open or ended
 * @buffer: NULL if the seat is empty
 * @deadline: ends it
 * @arrival: its number
 */
struct seat {
	struct bufferevent *buffer;
	struct event *deadline;
	uint64_t arrival;
};

/**
 * struct server - all of it; it lasts as long as the process
 * @address: where it listens
 * @base: the loop of its thread
 * @http: the protocol
 * @listener: NULL until the address is bound
 * @resume: binds it, or accepts again
 * @seats: the connections
 * @arrivals: how many there have been
 * @complained: the log has said that the address cannot be bound
 */
static struct server {
	union address address;
	struct event_base *base;
	struct evhttp *http;
	struct evconnlistener *listener;
	struct event *resume;
	struct seat seats[SEATS];
	uint64_t arrivals;
	bool complained;
} server;

struct ocs_text address_text(const union address *address)
{
	char host[INET6_ADDRSTRLEN];

	if (address->any.sa_family == AF_INET)
		return ocs_text("%s:%u",
				inet_ntop(AF_INET, &address->v4.sin_addr, host, sizeof(host)),
				ntohs(address->v4.sin_port));
	return ocs_text("[%s]:%u", inet_ntop(AF_INET6, &address->v6.sin6_addr, host, sizeof(host)),
			ntohs(address->v6.sin6_port));
}

static void start_timer(struct event *timer, uint64_t ms)
{
	const struct timeval delay = timeval_of(ms);

	evtimer_add(timer, &delay);
}

/* evhttp takes its callbacks off a buffer that it is done with. */
static bool is_open(const struct seat *seat)
{
	bufferevent_event_cb on_event = NULL;

	if (seat->buffer)
		bufferevent_getcb(seat->buffer, NULL, NULL, &on_event, NULL);
	return on_event;
}

static void vacate(evutil_socket_t fd, short what, void *data)
{
	struct seat *seat = data;

	if (is_open(seat))
		bufferevent_trigger_event(seat->buffer, BEV_EVENT_READING | BEV_EVENT_TIMEOUT, 0);
	if (seat->buffer)
		bufferevent_decref(seat->buffer);
	seat->buffer = NULL;
	evtimer_del(seat->deadline);
}

/* With all seats taken the oldest gives way, so that idle peers cannot lock a scraper out. */
static struct seat *find_seat(void)
{
	struct seat *oldest = server.seats;

	for (struct seat *seat = server.seats; seat < server.seats + SEATS; seat++) {
		if (!is_open(seat))
			return seat;
		if (seat->arrival < oldest->arrival)
			oldest = seat;
	}
	return oldest;
}

static void stop_accepting(uint64_t ms)
{
	evconnlistener_disable(server.listener);
	start_timer(server.resume, ms);
}

static struct bufferevent *on_connection(struct event_base *base, void *unused)
{
	struct seat *seat = find_seat();

	stop_accepting(ACCEPT_MS);
	vacate(-1, 0, seat);
	seat->buffer = bufferevent_socket_new(base, -1, BEV_OPT_CLOSE_ON_FREE);
	if (!seat->buffer)
		return NULL;
	bufferevent_incref(seat->buffer);
	/* evhttp goes on reading while it writes, and would keep all that a peer sends. */
	bufferevent_setwatermark(seat->buffer, EV_READ, 0, 2 * (size_t)MAX_HEADERS);
	seat->arrival = server.arrivals++;
	start_timer(seat->deadline, CONNECTION_MS);
	return seat->buffer;
}

/* Such as too many open files, which would not pass in a tight loop. */
static void on_accept_error(struct evconnlistener *listener, void *unused)
{
	stop_accepting(BIND_RETRY_MS);
}

static int add_page(struct evbuffer *body)
{
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);
	bool failed;

	if (!out)
		return -ENOMEM;
	metrics_write(out);
	failed = ferror(out);
	failed = fclose(out) || failed || evbuffer_add(body, text, size);
	free(text);
	return failed ? -ENOMEM : 0;
}

static void on_scrape(struct evhttp_request *request, void *unused)
{
	struct evkeyvalq *headers = evhttp_request_get_output_headers(request);

	if (add_page(evhttp_request_get_output_buffer(request))) {
		evhttp_send_error(request, HTTP_INTERNAL, NULL);
		return;
	}
	evhttp_add_header(headers, "Content-Type", "text/plain; version=0.0.4; charset=utf-8");
	/* The next scrape must not inherit what is left of this one's time. */
	evhttp_add_header(headers, "Connection", "close");
	evhttp_send_reply(request, HTTP_OK, "OK", NULL);
}

static void on_other_path(struct evhttp_request *request, void *unused)
{
	evhttp_send_error(request, HTTP_NOTFOUND, "Not Found: see /metrics");
}

/* A pod must not go without its controller for want of a port. */
static void bind_address(void)
{
	struct evconnlistener *listener =
		evconnlistener_new_bind(server.base, NULL, NULL,
					LEV_OPT_REUSEABLE | LEV_OPT_CLOSE_ON_EXEC |
						LEV_OPT_CLOSE_ON_FREE,
					4 * SEATS, &server.address.any, sizeof(server.address));
	const char *why = strerror(errno);

	if (listener && evhttp_bind_listener(server.http, listener)) {
		server.listener = listener;
		evconnlistener_set_error_cb(listener, on_accept_error);
		log_info("metrics at http://%s/metrics", address_text(&server.address).text);
		return;
	}
	if (listener)
		evconnlistener_free(listener);
	if (!server.complained)
		log_warning("cannot serve metrics on %s: %s; trying again",
			    address_text(&server.address).text, why);
	server.complained = true;
	start_timer(server.resume, BIND_RETRY_MS);
}

static void on_resume(evutil_socket_t fd, short what, void *unused)
{
	if (server.listener)
		evconnlistener_enable(server.listener);
	else
		bind_address();
}

static void *run(void *unused)
{
	event_base_dispatch(server.base);
	return NULL;
}

int metrics_serve(const union address *address)
{
	if (address->any.sa_family == AF_UNSPEC)
		return 0;
	server.address = *address;
	server.base = event_base_new();
	if (!server.base)
		return -ENOMEM;
	server.http = evhttp_new(server.base);
	server.resume = evtimer_new(server.base, on_resume, NULL);
	if (!server.http || !server.resume ||
	    evhttp_set_cb(server.http, "/metrics", on_scrape, NULL))
		return -ENOMEM;
	for (struct seat *seat = server.seats; seat < server.seats + SEATS; seat++) {
		seat->deadline = evtimer_new(server.base, vacate, seat);
		if (!seat->deadline)
			return -ENOMEM;
	}
	evhttp_set_gencb(server.http, on_other_path, NULL);
	evhttp_set_bevcb(server.http, on_connection, NULL);
	evhttp_set_allowed_methods(server.http, EVHTTP_REQ_GET);
	evhttp_set_max_headers_size(server.http, MAX_HEADERS);
	evhttp_set_max_body_size(server.http, 0);
	bind_address();
	return thread_start(run, NULL);
}
