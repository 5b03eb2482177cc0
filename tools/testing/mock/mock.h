/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Mock switches on loopback. They share no code with the drivers that they
 * test. A test runs ocs-mock, or links all but main.c and calls mock_control().
 * Times are in milliseconds.
 */
#ifndef MOCK_H
#define MOCK_H

#include <event2/buffer.h>
#include <event2/event.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/queue.h>

#define MOCK_COUNT(array) (sizeof(array) / sizeof(*(array)))
#define MOCK_PRINTF(n) __attribute__((format(printf, n, (n) + 1)))
#define MOCK_TEXT 64
#define MOCK_MAX_PORTS 4096
/* In hundredths of a dBm, as all powers are. */
#define MOCK_DARK (-5000)

enum mock_side {
	MOCK_A,
	MOCK_B
};

enum mock_monitors {
	MOCK_MONITORS_NONE,
	MOCK_MONITORS_EGRESS,
	MOCK_MONITORS_ALL
};

enum mock_stuck {
	MOCK_STUCK_IGNORE,
	MOCK_STUCK_REFUSE,
	MOCK_STUCK_LIST
};

enum mock_join {
	MOCK_JOIN_SEMICOLON,
	MOCK_JOIN_LINES,
	MOCK_JOIN_FIRST
};

enum mock_boot {
	MOCK_BOOT_DARK,
	MOCK_BOOT_REST,
	MOCK_BOOT_AUT
};

enum mock_drop {
	MOCK_DROP_BEFORE = 1,
	MOCK_DROP_AFTER,
	MOCK_DROP_MIDWAY
};

enum mock_endless {
	MOCK_ENDLESS_LINE = 1,
	MOCK_ENDLESS_ROWS,
	MOCK_ENDLESS_REPORTS
};

enum mock_garble {
	MOCK_GARBLE_BYTES = 1,
	MOCK_GARBLE_CUT,
	MOCK_GARBLE_NUMBERS,
	MOCK_GARBLE_CTAG
};

/* What can strike one command. options.c describes each field, here and below. */
struct mock_faults {
	int slow, late, hang, lose, deny, drop, garble, endless;
};

struct mock_options {
	char size[MOCK_TEXT], serial[MOCK_TEXT], unit[MOCK_TEXT];
	char user[MOCK_TEXT], password[MOCK_TEXT];
	int settle, waits, overlap, monitors, stale, stuck, partial, takeover;
	int sessions, idle, line_limit, list_limit, pace, ranges;
	char opc[MOCK_TEXT], free_peer[MOCK_TEXT];
	int only_disturbs, join, pair_list, error_queue, error_reply, boot;
	char deny_word[MOCK_TEXT], closed_word[MOCK_TEXT], login_code[MOCK_TEXT];
	int bare_header, mute_works, prompt, page, page_mark, chatter, refuse_login;
	int needs_act, needs_canc, dark_fails, sparse_names;
	int split, split_gap, echo, offline;
	char match[MOCK_TEXT];
	int skip, count;
	struct mock_faults faults;
};

struct mock_port {
	/* The port across, in the switch's table and as the mirror really points; or 0. */
	int peer, aim;
	unsigned int moves;
	int64_t settled_at, fresh_at;
	int loss, old_power;
	bool stuck, failed, blocked, unlit;
	/* Calient's: the connection waits for ACT-CRS; it is half of a 2WAY. */
	bool inactive, two_way;
	char *label;
};

struct mock_counts {
	unsigned int connections, logins, commands, changes, refused, unknown, hasty;
	unsigned int resets, delete_alls, replace_alls, takeovers;
};

struct mock_switch {
	TAILQ_ENTRY(mock_switch) node;
	struct mock *mock;
	const struct mock_protocol *protocol;
	char name[MOCK_TEXT];
	struct mock_options options;
	struct mock_counts counts;
	int n_ports[2];
	/* By side, from 1. */
	struct mock_port *ports[2];
	/* When the last command or move began; all of a listing is of that moment. */
	int64_t now;
	int64_t settled_at;
	int64_t last_command;
	struct evconnlistener *listener;
	int tcp_port;

	LIST_HEAD(, mock_session) sessions;
};

struct mock {
	struct event_base *base;
	FILE *log;

	TAILQ_HEAD(, mock_switch) switches;
};

#define MOCK_MAX_ERRORS 64

struct mock_session {
	LIST_ENTRY(mock_session) node;
	struct mock_switch *sw;
	struct bufferevent *socket;
	struct event *timer;
	/* The command that is next to run, what strikes it, and when it may. */
	char *command;
	struct mock_faults faults;
	int64_t resume_at;
	int64_t active_at;
	/* The client sends no more; it takes no more; we hang up once the replies are out. */
	bool ended, deaf, closing;
	int endless;
	bool logged_in, muted;
	int errors[MOCK_MAX_ERRORS];
	int n_errors;

	STAILQ_HEAD(, mock_reply) replies;
};

struct mock_reply {
	STAILQ_ENTRY(mock_reply) node;
	struct evbuffer *text;
	int64_t due;
};

struct mock_protocol {
	const char *name;
	/* Those that differ from the defaults of options.c. */
	const char *defaults;
	/* Each of these ends a command, outside quotes. */
	const char *ends;
	/* A change may start while earlier replies wait for their mirrors. */
	bool (*is_change)(const char *command);
	void (*run)(struct mock_session *session, char *command, struct mock_reply *reply);
	/* Adds what the switch might say unasked. */
	void (*report)(const struct mock_switch *sw, struct evbuffer *text);
};

extern const struct mock_protocol mock_polatis_scpi, mock_polatis_tl1, mock_calient_tl1;

/* control.c */
void mock_init(struct mock *mock, struct event_base *base, FILE *log);
void mock_release(struct mock *mock);
/* Obeys one line of the control channel, which it overwrites, and answers it on @out. */
bool mock_control(struct mock *mock, char *line, FILE *out);
void mock_control_help(void);

/* options.c. @words is "KEY=VALUE ...". Returns NULL, or the word that is wrong. */
const char *mock_options_set(struct mock_options *options, char *words);
void mock_options_init(struct mock_options *options, const struct mock_protocol *protocol);
void mock_options_help(void);

/* util.c */
void *mock_must(void *pointer);
int64_t mock_now(void);
void mock_log(const struct mock_switch *sw, const char *format, ...) MOCK_PRINTF(2);
/* Takes the number at *@text, or returns -1. */
#define MOCK_PIECES(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define mock_put(text, ...) mock_put_all(text, MOCK_PIECES(__VA_ARGS__))
void mock_put_all(struct evbuffer *text, const char *const *pieces);
/* Writes at least @digits digits and no terminator, and returns their end. */
char *mock_spell(char *to, int number, int digits);
int mock_scan(const char **text);
/* As strsep(), but not inside double quotes or brackets; after the last it gives "". */
char *mock_cut(char **text, char separator);
char *mock_trim(char *text);

struct mock_list {
	int count;
	int ports[2 * MOCK_MAX_PORTS];
};

/* Reads all of @text as numbers and ranges with these marks between them. */
bool mock_read_list(const struct mock_switch *sw, const char *text, char comma, const char *range,
		    struct mock_list *list);

/* fabric.c */
enum mock_verdict {
	MOCK_DONE,
	MOCK_BAD_PORT,
	MOCK_IN_USE,
	MOCK_CANNOT_MOVE
};

/* Leaves it dark. False if @size is no size. */
bool mock_resize(struct mock_switch *sw, const char *size);
void mock_free_ports(struct mock_switch *sw);
struct mock_port *mock_port(const struct mock_switch *sw, enum mock_side side, int number);
enum mock_verdict mock_may_join(struct mock_switch *sw, int a, int b);
enum mock_verdict mock_may_part(struct mock_switch *sw, int a);
/* These take over ports in use, and do what the option "stuck" says. */
void mock_join(struct mock_switch *sw, int a, int b, bool inactive);
void mock_part(struct mock_switch *sw, int a);
void mock_part_all(struct mock_switch *sw);
/* Point the mirror of @a where the table says, if it can move. */
void mock_steer(struct mock_switch *sw, int a);
void mock_power_cut(struct mock_switch *sw);
bool mock_is_monitored(const struct mock_switch *sw, enum mock_side side);
int mock_power(const struct mock_switch *sw, enum mock_side side, int number);
/* When a reply that stands for "done" may go. */
int64_t mock_done_at(const struct mock_switch *sw);

/* polatis.c: ports as a Polatis numbers them, the egress ports after the ingress ports */
struct mock_port *mock_polatis_port(const struct mock_switch *sw, int number);
enum mock_side mock_polatis_side(const struct mock_switch *sw, int number);
int mock_polatis_peer(const struct mock_switch *sw, int number);
/* An empty list becomes all ports, or all that are @monitored. False if one is not such. */
bool mock_polatis_choose(const struct mock_switch *sw, struct mock_list *list, bool monitored);
double mock_polatis_power(const struct mock_switch *sw, int number);
enum mock_verdict mock_polatis_add(struct mock_switch *sw, const struct mock_list *in,
				   const struct mock_list *out);
enum mock_verdict mock_polatis_delete(struct mock_switch *sw, const struct mock_list *ports);
void mock_polatis_product(const struct mock_switch *sw, char *product);

/* session.c */
bool mock_listen(struct mock_switch *sw);
void mock_unlisten(struct mock_switch *sw);
void mock_drop_sessions(struct mock_switch *sw);
/* The options have changed. */
void mock_wake_sessions(struct mock_switch *sw);

/* fault.c */
struct mock_faults mock_strike(struct mock_switch *sw, const char *command);
void mock_spoil(struct mock_session *session, struct evbuffer *text);
void mock_babble(const struct mock_session *session, struct evbuffer *text);

#endif
