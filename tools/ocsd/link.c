// SPDX-License-Identifier: GPL-2.0-only
/* The TCP connection to a unit. Nothing here blocks, and what comes in has a fixed buffer. */
#include <event2/dns.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

#include "unit.h"

/* Also the longest line: twice the SCPI listing of the largest switch. */
#define IN_SIZE 65536
/* Four times the longest replies to one step. */
#define MAX_STEP_MIB 4
#define FIRST_ROOM 4096

static int fail_errno(struct unit *unit, int number)
{
	bool closed = unit->link.connected && (number == ECONNRESET || number == EPIPE);

	if (closed)
		return unit_fail(unit, -ECONNRESET, "it closed the connection");
	return unit_fail(unit, -EIO, "%s", strerror(number));
}

int link_received(struct unit *unit, size_t size)
{
	size_t n_answered = unit->talk.n_answered;
	struct link *link = &unit->link;
	ssize_t used;

	/* Rows are handled as strings, which a zero byte would cut short unseen. */
	for (char *zero = link->in + link->n_in, *end = zero + size;
	     (zero = memchr(zero, '\0', end - zero));)
		*zero = '\1';
	link->n_in += size;
	unit->talk.received += size;
	if (unit->talk.received > MAX_STEP_MIB << 20)
		return unit_fail(unit, -EPROTO, "it sent more than %d MiB at once", MAX_STEP_MIB);
	used = unit->protocol->receive(unit, link->in, link->n_in);
	if (used < 0)
		return (int)used;
	if (unit->talk.n_answered > n_answered)
		unit_expect(unit);
	link->n_in -= used;
	memmove(link->in, link->in + used, link->n_in);
	if (link->n_in == IN_SIZE)
		return unit_fail(unit, -EPROTO, "it sent a line of more than %d bytes", IN_SIZE);
	return 0;
}

/* One read a turn of the loop, so that a unit which never stops starves no other. */
static void on_readable(evutil_socket_t fd, short what, void *data)
{
	struct unit *unit = data;
	ssize_t size = recv(fd, unit->link.in + unit->link.n_in, IN_SIZE - unit->link.n_in, 0);
	int on = 1;

	if (size > 0)
		unit_check(unit, link_received(unit, size));
	else if (!size || (errno != EAGAIN && errno != EINTR))
		unit_check(unit, fail_errno(unit, size ? errno : ECONNRESET));
	/* A unit that uses Nagle's algorithm holds the rest of its reply until we acknowledge. */
	if (unit->talk.n_answered < unit->talk.count)
		setsockopt(fd, IPPROTO_TCP, TCP_QUICKACK, &on, sizeof(on));
}

int link_flush(struct unit *unit)
{
	struct link *link = &unit->link;
	ssize_t sent;

	if (link->starved)
		return ocs_no_memory(&unit->error);
	if (!link->connected)
		return 0;
	sent = send(link->fd, link->out, link->n_out, MSG_NOSIGNAL);
	if (sent < 0 && errno != EAGAIN && errno != EINTR)
		return fail_errno(unit, errno);
	sent = MAX(sent, 0);
	link->n_out -= sent;
	memmove(link->out, link->out + sent, link->n_out);
	if (link->n_out)
		event_add(link->writable, NULL);
	return 0;
}

static int finish_connecting(struct unit *unit)
{
	struct link *link = &unit->link;
	socklen_t size = sizeof(int);
	int number;

	if (getsockopt(link->fd, SOL_SOCKET, SO_ERROR, &number, &size))
		number = errno;
	if (number)
		return fail_errno(unit, number);
	link->connected = true;
	/* The address that worked is the first to try next time. */
	link->attempts--;
	event_add(link->readable, NULL);
	return unit_connected(unit);
}

static void on_writable(evutil_socket_t fd, short what, void *data)
{
	struct unit *unit = data;

	unit_check(unit, unit->link.connected ? link_flush(unit) : finish_connecting(unit));
}

static int set_options(int fd)
{
	/* Or a command that was stuck when we gave up, or died, would go out minutes later. */
	const struct linger discard_on_close = { .l_onoff = 1 };
	int on = 1;

	return setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on)) ||
	       setsockopt(fd, SOL_SOCKET, SO_LINGER, &discard_on_close, sizeof(discard_on_close));
}

/* Attempts take the addresses in turn. Frees @addresses. */
static int connect_to(struct unit *unit, struct evutil_addrinfo *addresses)
{
	const struct evutil_addrinfo *address;
	struct link *link = &unit->link;
	unsigned int count = 1;
	int err = 0;

	for (address = addresses; address->ai_next; address = address->ai_next)
		count++;
	address = addresses;
	for (unsigned int skip = link->attempts++ % count; skip && address->ai_next; skip--)
		address = address->ai_next;

	link->fd = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	if (link->fd < 0 || set_options(link->fd) ||
	    (connect(link->fd, address->ai_addr, address->ai_addrlen) && errno != EINPROGRESS)) {
		err = fail_errno(unit, errno);
	} else {
		event_assign(link->readable, unit->base, link->fd, EV_READ | EV_PERSIST,
			     on_readable, unit);
		event_assign(link->writable, unit->base, link->fd, EV_WRITE, on_writable, unit);
		event_add(link->writable, NULL);
	}
	evutil_freeaddrinfo(addresses);
	return err;
}

static void on_resolved(int result, struct evutil_addrinfo *addresses, void *data)
{
	struct unit *unit = data;

	/* The unit may be gone. */
	if (result == EVUTIL_EAI_CANCEL)
		return;
	unit->link.lookup = NULL;
	if (result)
		unit_check(unit, unit_fail(unit, -EIO, "cannot look up the name: %s",
					   evutil_gai_strerror(result)));
	else
		unit_check(unit, connect_to(unit, addresses));
}

/* One for the process, never freed: a look-up that is cancelled still calls back later. */
static struct evdns_base *resolver(struct event_base *base)
{
	static struct evdns_base *dns;

	if (!dns) {
		dns = evdns_base_new(base, 0);
		if (dns)
			evdns_base_resolv_conf_parse(dns, DNS_OPTIONS_ALL, "/etc/resolv.conf");
	}
	return dns;
}

int link_open(struct unit *unit)
{
	struct evutil_addrinfo hints = { .ai_flags = EVUTIL_AI_NUMERICHOST,
					 .ai_socktype = SOCK_STREAM,
					 .ai_protocol = IPPROTO_TCP };
	const struct ocs_text port = ocs_text("%u", unit->config->port);
	const char *host = unit->config->host;
	struct evutil_addrinfo *addresses;

	unit_expect(unit);
	if (!evutil_getaddrinfo(host, port.text, &hints, &addresses))
		return connect_to(unit, addresses);
	if (!resolver(unit->base))
		return ocs_no_memory(&unit->error);
	hints.ai_flags = 0;
	unit->link.lookup = evdns_getaddrinfo(resolver(unit->base), host, port.text, &hints,
					      on_resolved, unit);
	return 0;
}

void link_close(struct link *link)
{
	if (link->lookup)
		evdns_getaddrinfo_cancel(link->lookup);
	if (link->fd >= 0) {
		event_del(link->readable);
		event_del(link->writable);
		close(link->fd);
	}
	link->lookup = NULL;
	link->fd = -1;
	link->connected = false;
	link->starved = false;
	link->n_in = 0;
	link->n_out = 0;
}

int link_init(struct unit *unit)
{
	struct link *link = &unit->link;

	link->fd = -1;
	link->readable = event_new(unit->base, -1, 0, on_readable, unit);
	link->writable = event_new(unit->base, -1, 0, on_writable, unit);
	link->in = malloc(IN_SIZE);
	return link->readable && link->writable && link->in ? 0 : -ENOMEM;
}

void link_release(struct link *link)
{
	link_close(link);
	if (link->readable)
		event_free(link->readable);
	if (link->writable)
		event_free(link->writable);
	free(link->in);
	free(link->out);
}

static void put(struct link *link, const char *text, size_t length)
{
	if (link->n_out + length > link->room) {
		size_t room = MAX(2 * (link->n_out + length), FIRST_ROOM);
		char *out = realloc(link->out, room);

		if (!out) {
			link->starved = true;
			return;
		}
		link->out = out;
		link->room = room;
	}
	for (size_t i = 0; i < length; i++)
		link->out[link->n_out + i] = text[i];
	link->n_out += length;
}

void link_put(struct unit *unit, const char *text)
{
	put(&unit->link, text, strlen(text));
}

void link_put_number(struct unit *unit, uint32_t number)
{
	char digits[10], *end = digits + sizeof(digits), *first = end;

	do {
		first--;
		*first = (char)('0' + number % 10);
		number /= 10;
	} while (number);
	put(&unit->link, first, end - first);
}

void link_put_ports(struct unit *unit, struct ports ports, const char *separator)
{
	for (size_t i = 0; i < ports.count; i++) {
		if (i)
			link_put(unit, separator);
		link_put_number(unit, ports.at[i]);
	}
}
