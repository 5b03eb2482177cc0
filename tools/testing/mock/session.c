// SPDX-License-Identifier: GPL-2.0-only
/*
 * One TCP connection. Its commands run in order, and their replies go in order,
 * each when it is due. What has arrived runs even if the client has gone.
 */
#include <event2/bufferevent.h>
#include <event2/listener.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#include "mock.h"

#define MAX_UNREAD (1 << 20)
#define SHORT_REPLY 256
#define NEVER INT64_MAX

static void pop_reply(struct mock_session *session)
{
	struct mock_reply *reply = STAILQ_FIRST(&session->replies);

	STAILQ_REMOVE_HEAD(&session->replies, node);
	evbuffer_free(reply->text);
	free(reply);
}

static void end_session(struct mock_session *session)
{
	mock_log(session->sw, "close");
	while (!STAILQ_EMPTY(&session->replies))
		pop_reply(session);
	LIST_REMOVE(session, node);
	bufferevent_free(session->socket);
	event_free(session->timer);
	free(session->command);
	free(session);
}

static struct mock_reply *push_reply(struct mock_session *session)
{
	struct mock_reply *reply = mock_must(calloc(1, sizeof(*reply)));

	reply->text = mock_must(evbuffer_new());
	STAILQ_INSERT_TAIL(&session->replies, reply, node);
	return reply;
}

/* Short replies are copied, or each would be a piece of its own in the write. */
static void move_text(struct evbuffer *text, struct evbuffer *output, size_t limit)
{
	size_t length = MIN(evbuffer_get_length(text), limit);

	if (length && length < SHORT_REPLY) {
		evbuffer_add(output, evbuffer_pullup(text, (ssize_t)length), length);
		evbuffer_drain(text, length);
	} else {
		evbuffer_remove_buffer(text, output, length);
	}
}

/* Returns when the next is due. */
static int64_t send_replies(struct mock_session *session, int64_t now)
{
	struct evbuffer *output = bufferevent_get_output(session->socket);
	const struct mock_options *options = &session->sw->options;
	struct mock_reply *reply;

	while ((reply = STAILQ_FIRST(&session->replies))) {
		if (reply->due > now)
			return reply->due;
		if (session->deaf)
			evbuffer_drain(reply->text, SIZE_MAX);
		move_text(reply->text, output, options->split ?: INT_MAX);
		if (evbuffer_get_length(reply->text))
			reply->due = now + options->split_gap;
		else
			pop_reply(session);
		session->active_at = now;
	}
	if (session->endless && !session->deaf)
		mock_babble(session, output);
	return NEVER;
}

static bool is_among(char c, const char *set)
{
	while (*set && *set != c)
		set++;
	return *set;
}

static char *read_command(struct mock_session *session)
{
	struct evbuffer *input = bufferevent_get_input(session->socket);
	const char *ends = session->sw->protocol->ends;
	size_t size = evbuffer_get_length(input);
	const char *bytes = (const char *)evbuffer_pullup(input, -1);
	bool quoted = false;

	for (size_t i = 0; i < size; i++) {
		char *command;

		quoted = bytes[i] != '\n' && quoted != (bytes[i] == '"');
		if (quoted || !is_among(bytes[i], ends))
			continue;
		command = mock_must(strndup(bytes, i));
		if (session->sw->options.echo)
			evbuffer_add(push_reply(session)->text, bytes, i + 1);
		evbuffer_drain(input, i + 1);
		return command;
	}
	session->closing = size >= MAX_UNREAD;
	return NULL;
}

static bool take_command(struct mock_session *session, int64_t now)
{
	struct mock_switch *sw = session->sw;

	while (!session->command) {
		char *raw = read_command(session), *text;

		if (!raw)
			return false;
		text = mock_trim(raw);
		if (*text)
			session->command = mock_must(strdup(text));
		free(raw);
	}
	sw->counts.commands++;
	sw->counts.hasty += now - sw->last_command < sw->options.pace;
	sw->last_command = now;
	session->active_at = now;
	session->faults = mock_strike(sw, session->command);
	if (sw->options.line_limit && strlen(session->command) > (size_t)sw->options.line_limit)
		session->faults.deny = true;
	session->resume_at = now + session->faults.late;
	return true;
}

static void run_command(struct mock_session *session, int64_t now)
{
	const struct mock_faults *faults = &session->faults;
	struct mock_switch *sw = session->sw;

	if (faults->lose || faults->drop == MOCK_DROP_BEFORE) {
		mock_log(sw, "lost %s", session->command);
	} else {
		struct mock_reply *reply = push_reply(session);

		mock_log(sw, "command %s", session->command);
		sw->now = mock_now();
		sw->protocol->run(session, session->command, reply);
		mock_spoil(session, reply->text);
		reply->due = MAX(reply->due, now) + faults->slow;
		if (faults->drop == MOCK_DROP_AFTER)
			evbuffer_drain(reply->text, SIZE_MAX);
	}
	session->closing = faults->drop;
	free(session->command);
	session->command = NULL;
}

/* Do all that can be done now, and return when there will be more. */
static int64_t advance(struct mock_session *session, int64_t now)
{
	const struct mock_switch *sw = session->sw;

	for (;;) {
		int64_t next = send_replies(session, now);

		if (session->closing || session->endless)
			return next;
		if (!session->command) {
			if (!take_command(session, now))
				return send_replies(session, now);
			continue;
		}
		session->faults.hang &= sw->options.faults.hang;
		if (session->faults.hang)
			return next;
		if (session->resume_at > now)
			return MIN(next, session->resume_at);
		if (next != NEVER &&
		    !(sw->options.overlap && sw->protocol->is_change(session->command)))
			return next;
		run_command(session, now);
	}
}

static void step(struct mock_session *session)
{
	int64_t now = mock_now(), next = advance(session, now);
	int idle = session->sw->options.idle;

	if (session->sw->mock->log)
		fflush(session->sw->mock->log);
	if (next == NEVER && !session->command &&
	    (session->deaf || !evbuffer_get_length(bufferevent_get_output(session->socket)))) {
		if (session->closing || session->ended ||
		    (idle && now >= session->active_at + idle)) {
			end_session(session);
			return;
		}
		if (idle)
			next = session->active_at + idle;
	}
	if (next != NEVER) {
		struct timeval wait = { (next - now) / 1000, (next - now) % 1000 * 1000 };

		evtimer_add(session->timer, &wait);
	}
}

static void on_timer(evutil_socket_t fd, short what, void *session)
{
	step(session);
}

static void on_data(struct bufferevent *socket, void *session)
{
	step(session);
}

static void on_end(struct bufferevent *socket, short what, void *data)
{
	struct mock_session *session = data;

	session->ended = true;
	session->deaf |= what & BEV_EVENT_ERROR;
	step(session);
}

static void on_accept(struct evconnlistener *listener, evutil_socket_t fd, struct sockaddr *from,
		      int length, void *data)
{
	struct mock_switch *sw = data;
	struct mock_session *session;
	int on = 1, open = 0;

	sw->counts.connections++;
	LIST_FOREACH(session, &sw->sessions, node)
		open += !session->ended;
	if (sw->options.offline || (sw->options.sessions && open >= sw->options.sessions)) {
		evutil_closesocket(fd);
		return;
	}
	mock_log(sw, "open");
	setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
	session = mock_must(calloc(1, sizeof(*session)));
	session->sw = sw;
	session->active_at = mock_now();
	session->socket =
		mock_must(bufferevent_socket_new(sw->mock->base, fd, BEV_OPT_CLOSE_ON_FREE));
	session->timer = mock_must(evtimer_new(sw->mock->base, on_timer, session));
	STAILQ_INIT(&session->replies);
	LIST_INSERT_HEAD(&sw->sessions, session, node);
	bufferevent_setcb(session->socket, on_data, on_data, on_end, session);
	bufferevent_setwatermark(session->socket, EV_READ, 0, MAX_UNREAD);
	bufferevent_enable(session->socket, EV_READ);
	step(session);
}

bool mock_listen(struct mock_switch *sw)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	socklen_t size = sizeof(address);

	sw->listener = evconnlistener_new_bind(sw->mock->base, on_accept, sw,
					       LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC, -1,
					       (struct sockaddr *)&address, size);
	if (!sw->listener ||
	    getsockname(evconnlistener_get_fd(sw->listener), (struct sockaddr *)&address, &size))
		return false;
	sw->tcp_port = ntohs(address.sin_port);
	return true;
}

static void visit_sessions(struct mock_switch *sw, void (*visit)(struct mock_session *session))
{
	for (struct mock_session *next, *s = LIST_FIRST(&sw->sessions); s; s = next) {
		next = LIST_NEXT(s, node);
		visit(s);
	}
}

void mock_drop_sessions(struct mock_switch *sw)
{
	visit_sessions(sw, end_session);
}

void mock_wake_sessions(struct mock_switch *sw)
{
	visit_sessions(sw, sw->options.offline ? end_session : step);
}

void mock_unlisten(struct mock_switch *sw)
{
	mock_drop_sessions(sw);
	if (sw->listener)
		evconnlistener_free(sw->listener);
}
