/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A unit is the hardware at the address of a switch. Nothing here knows of
 * netlink. Its work is a chain of steps, each of which sends some commands and
 * names the step that follows their replies. A step that returns an error has
 * put the reason in unit->error, and the connection is dropped.
 */
#ifndef OCSD_UNIT_H
#define OCSD_UNIT_H

#include "ocsd.h"

#define MAX_UNIT_PORTS (2 * OCS_MAX_PORTS)

struct unit;

typedef int (*step_fn)(struct unit *unit);
/* Takes one row of a reply. Returns false if it is malformed. */
typedef bool (*row_fn)(struct unit *unit, const char *row);

/**
 * struct unit_hooks - how a unit reports; none may free it
 * @found: its serial number and size are known. An error refuses the unit.
 * @state: It answers, which is said again whenever the missing circuits should
 *	be made; or an attempt to reach it has failed.
 * @poll: it is time for a batch that reads it back
 * @done: The batch is over. @known is false if what the hardware did is not known.
 * @drift: something changed that no batch asked for
 */
struct unit_hooks {
	int (*found)(void *data, const struct unit *unit, struct ocs_error *error);
	void (*state)(void *data, bool up);
	void (*poll)(void *data);
	void (*done)(void *data, bool known);
	void (*drift)(void *data, const char *what);
};

/**
 * struct mirror - one port. Ports count from 1 through the A side and on through the B side.
 * @peer: the port that the last listing joined it to, or 0
 * @known: @peer in the last listing that was compared with the one before
 * @goal: on an A port that the batch steers, where to
 * @stray_goal: where a command that was never seen to take effect would put it
 * @stray: there is such a command
 * @late: one made the circuit that it has
 * @moving: the batch is to steer it
 * @sent: the batch has sent a command for it
 * @blocked: its shutter is closed
 * @inactive: its circuit is defined, but switched off
 * @was_shut: @blocked or @inactive, at the time of @known
 * @failed: its mirror does not tune
 * @tuning: it has not arrived yet
 * @two_way: its circuit and the reverse one are a single connection
 * @reversed: that connection is named after the reverse one
 * @monitored: it has a power monitor
 * @power: the last reading in this batch, or %OCS_UNKNOWN
 * @vacated: when it last lost a circuit
 */
struct mirror {
	uint16_t peer;
	uint16_t known;
	uint16_t goal;
	uint16_t stray_goal;
	bool stray;
	bool late;
	bool moving;
	bool sent;
	bool blocked;
	bool inactive;
	bool was_shut;
	bool failed;
	bool tuning;
	bool two_way;
	bool reversed;
	bool monitored;
	int32_t power;
	uint64_t vacated;
};

/**
 * struct ports - a list of ports
 * @at: their numbers
 * @count: the length of @at
 */
struct ports {
	uint16_t *at;
	size_t count;
};

/**
 * enum need - what it means if the switch refuses a command
 * @NEED_LOGIN: the credentials are wrong
 * @NEED_REPLY: the connection is of no use
 * @NEED_CHANGE: some op has failed; the next listing tells which
 * @NEED_NOTHING: the unit lacks a feature
 */
enum need {
	NEED_LOGIN,
	NEED_REPLY,
	NEED_CHANGE,
	NEED_NOTHING,
};

/**
 * struct request - a command of the current step
 * @name: for messages
 * @need: what a refusal means
 * @row: takes the rows of its reply, or NULL if there should be none
 * @ports: what a query asks about; they must last until the end of the step
 * @ask: asks about them again, should the list be too long for the unit; or NULL
 * @refused: the unit said no
 * @answered: a whole reply, or one page of it, has come
 */
struct request {
	const char *name;
	enum need need;
	row_fn row;
	struct ports ports;
	void (*ask)(struct unit *unit, struct ports ports);
	bool refused;
	bool answered;
};

/**
 * struct protocol - a driver. Its ask functions only add commands to the step.
 * @receive: consume the start of what has come, and return how much, or an error
 * @fence: add what the end of a step needs, or NULL
 * @greet: log in and identify the unit; ends with unit_greeted()
 * @ask_circuits: list the circuits
 * @ask_state: read the shutters and the health of all ports; NULL if the listing has those
 * @ask_power: read some monitored ports
 * @ask_tuning: read only whether one A port is tuning; NULL where listings never say so
 * @ask_steer: break the circuits of some A ports, then take others to their goals
 * @ask_shutter: block or unblock
 * @takes_over: one command makes many circuits, and displaces those in their way
 */
struct protocol {
	ssize_t (*receive)(struct unit *unit, char *data, size_t size);
	void (*fence)(struct unit *unit);
	step_fn greet;
	void (*ask_circuits)(struct unit *unit);
	void (*ask_state)(struct unit *unit);
	void (*ask_power)(struct unit *unit, struct ports ports);
	void (*ask_tuning)(struct unit *unit, uint32_t a);
	void (*ask_steer)(struct unit *unit, struct ports breaks, struct ports makes);
	void (*ask_shutter)(struct unit *unit, struct ports ports, bool block);
	bool takes_over;
};

extern const struct protocol polatis_scpi, polatis_tl1, calient_tl1;

/**
 * struct link - the TCP connection
 * @fd: the socket, or -1
 * @connected: it is no longer connecting
 * @attempts: picks among the addresses of a name
 * @lookup: of the name, while it runs
 * @readable: watches @fd
 * @writable: watches @fd while it connects, or is full
 * @in: what has come and is not consumed yet
 * @n_in: the length of @in
 * @out: what is to go
 * @n_out: the length of @out
 * @room: the size of @out
 * @starved: memory ran out while this step was put together
 */
struct link {
	int fd;
	bool connected;
	unsigned int attempts;
	struct evdns_getaddrinfo_request *lookup;
	struct event *readable;
	struct event *writable;
	char *in;
	size_t n_in;
	char *out;
	size_t n_out;
	size_t room;
	bool starved;
};

/**
 * struct talk - the step under way; it starts afresh with each connection
 * @requests: its commands, or NULL
 * @count: the length of @requests
 * @n_answered: how many have a reply
 * @tag: counts the commands before these
 * @next: follows their replies; NULL between steps
 * @list_limit: the most ports in a query, once the unit has refused a longer one; else 0
 * @received: bytes since it began
 * @current: the request whose reply is coming in, or NULL
 * @in_report: a block that nobody asked for is coming in
 * @denied: the reply to @current says no
 * @had_rows: it had some
 * @secret: the password may be in what comes, so none of it is quoted
 * @words: what the switch has said so far in the reply to @current
 * @refusal: the first of a change since it was last cleared, or empty
 * @identity: the line with which a SCPI unit answers *idn?
 */
struct talk {
	struct request *requests;
	size_t count;
	size_t n_answered;
	uint32_t tag;
	step_fn next;
	size_t list_limit;
	size_t received;
	struct request *current;
	bool in_report;
	bool denied;
	bool had_rows;
	bool secret;
	char words[256];
	char refusal[160];
	char identity[256];
};

/**
 * struct change - the batch under way
 * @batch: NULL if there is none
 * @wanted: the ops that are free of conflicts
 * @has_shutters: some of them block or unblock
 * @sent: a command that changes something has gone out
 * @in_doubt: one has, and the switch has neither refused it nor shown its effect
 * @careful: the last round relied on no shortcut
 * @measured: the last listing came with the power
 * @last_made: the A port of the last circuit that the round asked for, or 0
 * @watched: that of the last one that was listed as tuning, or 0
 * @glances: how often only its light has been looked at
 * @chunk: the most ports in one command of the last round
 * @unsettled: how many circuits it waited for at the last look
 * @deadline: when to stop waiting for them
 * @pause_ms: until the next look
 * @lists: room for three lists of all ports
 */
struct change {
	struct ocs_batch *batch;
	bool *wanted;
	bool has_shutters;
	bool sent;
	bool in_doubt;
	bool careful;
	bool measured;
	uint32_t last_made;
	uint32_t watched;
	uint32_t glances;
	size_t chunk;
	size_t unsettled;
	uint64_t deadline;
	uint32_t pause_ms;
	uint16_t *lists;
};

/**
 * struct port_name - what a Calient calls a port
 * @key: its three numbers, in an order that sorts
 * @text: written from @key, never copied from the switch
 */
struct port_name {
	uint32_t key;
	char text[12];
};

/**
 * struct unit - see above. Times are those of unit_now().
 * @base: the loop
 * @config: its entry
 * @protocol: its driver
 * @hooks: how it reports
 * @data: for @hooks
 * @serial: what it said at the last greeting
 * @n_ports: for each side
 * @mirrors: by port number; the first is unused
 * @names: by port number minus one, where ports have names
 * @n_names: the length of @names
 * @listed: @mirrors have been through a listing
 * @ready: it is connected, and takes batches
 * @up: the last word to @hooks was that it answers
 * @proven: a batch has been completed on this connection
 * @has_shutters: it answers a query about them, where that is in doubt
 * @careful: the shortcuts of its driver have failed on this connection
 * @landed: a stray command has taken effect, and the core has yet to put things right
 * @ready_at: when @ready was set
 * @strays_due: until when to wait for stray commands before going up
 * @strays_end: when to forget them
 * @retry_ms: before the next attempt to connect
 * @timer: a deadline, a pause, or the wait for that attempt
 * @on_timer: what it runs
 * @after_listing: the step that follows the listing under way
 * @poll: the next poll
 * @link: the connection
 * @talk: the step under way
 * @change: the batch under way
 * @error: why the connection is about to be dropped
 * @logged: the last such reason in the log, which is not repeated
 */
struct unit {
	struct event_base *base;
	const struct switch_config *config;
	const struct protocol *protocol;
	const struct unit_hooks *hooks;
	void *data;
	char serial[MAX_WORD + 1];
	uint32_t n_ports[2];
	struct mirror *mirrors;
	struct port_name *names;
	size_t n_names;
	bool listed;
	bool ready;
	bool up;
	bool proven;
	bool has_shutters;
	bool careful;
	bool landed;
	uint64_t ready_at;
	uint64_t strays_due;
	uint64_t strays_end;
	uint32_t retry_ms;
	struct event *timer;
	step_fn on_timer;
	step_fn after_listing;
	struct event *poll;
	struct link link;
	struct talk talk;
	struct change change;
	struct ocs_error error;
	struct ocs_error logged;
};

#define unit_fail(unit, err, ...) ocs_fail(&(unit)->error, err, __VA_ARGS__)

/* unit.c, for its owner. It starts to connect once the loop runs. */
struct unit *unit_new(struct event_base *base, const struct switch_config *config,
		      const struct unit_hooks *hooks, void *data);
void unit_free(struct unit *unit);
/* One at a time, and never from a hook. */
void unit_submit(struct unit *unit, struct ocs_batch *batch);
/* Forget the batch and connect again; never from a hook. */
void unit_restart(struct unit *unit, const char *why);
/* The longest that a batch takes on a switch that works. */
uint32_t unit_batch_timeout(const struct switch_config *config);

/* unit.c, for its parts */
uint64_t unit_now(void);
/* Drop the connection if @err says so. Only what the loop has called may do this. */
void unit_check(struct unit *unit, int err);
int unit_wait(struct unit *unit, uint64_t ms, step_fn next);
/* The switch has its timeout, from now, to say something useful. */
void unit_expect(struct unit *unit);
int unit_connected(struct unit *unit);
int unit_greeted(struct unit *unit);
int unit_batch_done(struct unit *unit);

/* link.c */
int link_init(struct unit *unit);
void link_release(struct link *link);
int link_open(struct unit *unit);
void link_close(struct link *link);
void link_put(struct unit *unit, const char *text);
void link_put_number(struct unit *unit, uint32_t number);
void link_put_ports(struct unit *unit, struct ports ports, const char *separator);
int link_flush(struct unit *unit);
/* Hand to the driver the @size new bytes at the end of link->in. */
int link_received(struct unit *unit, size_t size);

/* talk.c */
void talk_expect(struct unit *unit, struct request request);
int talk_send(struct unit *unit, step_fn next);
int talk_refused(struct unit *unit, struct request *request, const char *words);
int talk_answered(struct unit *unit, struct request *request);
int talk_malformed(struct unit *unit, const char *line);
void talk_reset(struct talk *talk);

/* scan.c. Each moves *@text past what it reads. */
/* The next line without its ending, or NULL if it is not whole yet. */
char *scan_line(char **text, char *end);
bool scan_word(const char **text, const char *word);
bool scan_port(const struct unit *unit, const char **text, uint32_t *port);
/* In thousandths, or %OCS_UNKNOWN. */
int32_t scan_power(const char **text);
bool scan_anything(struct unit *unit, const char *text);
bool scan_serial(struct unit *unit, const char *text);
/* Like 24x24 with the @separator "x". */
bool scan_size(struct unit *unit, const char *text, const char *separator);

/* view.c */
bool view_resize(struct unit *unit, uint32_t n_a, uint32_t n_b);
/* Note a circuit of a listing. False if it cannot be, or if one of its ports has another. */
bool view_join(struct unit *unit, uint32_t one, uint32_t other);
/* Ask for the circuits, and @with_state for the shutters too. */
void view_ask(struct unit *unit, bool with_state);
/* Send a step that has that question, and report what has changed by itself. */
int view_send(struct unit *unit, step_fn next);
bool view_has_strays(const struct unit *unit);

/* change.c and light.c */
int change_start(struct unit *unit);
/* The batch is over, one way or another. */
void change_end(struct unit *unit);
/* Pause and run @look again, unless there is no more to wait for or the time is up. */
bool change_wait(struct unit *unit, size_t unsettled, step_fn look);
/* Ask for the power of the ports that the batch must report. */
void light_ask(struct unit *unit);
bool light_looks_bad(const struct unit *unit, uint32_t a);
/* With those readings in, wait for the light if need be, and answer the batch. */
int light_judge(struct unit *unit);

static inline uint32_t unit_n_a(const struct unit *unit)
{
	return unit->n_ports[OCS_SIDE_A];
}

static inline uint32_t unit_n_ports(const struct unit *unit)
{
	return unit->n_ports[OCS_SIDE_A] + unit->n_ports[OCS_SIDE_B];
}

/* The number among all ports of port @number on @side; 0 stays 0. */
static inline uint32_t unit_port(const struct unit *unit, enum ocs_side side, uint32_t number)
{
	return number && side == OCS_SIDE_B ? unit_n_a(unit) + number : number;
}

static inline struct ocs_text unit_port_text(const struct unit *unit, uint32_t port)
{
	return port > unit_n_a(unit) ? ocs_text("%uB", port - unit_n_a(unit))
				     : ocs_text("%uA", port);
}

/* The empty list number @which, of the three that have room. */
static inline struct ports unit_list(const struct unit *unit, size_t which)
{
	return (struct ports){ unit->change.lists + which * unit_n_ports(unit), 0 };
}

static inline bool mirror_is_shut(const struct mirror *mirror)
{
	return mirror->blocked || mirror->inactive;
}

static inline void ports_add(struct ports *ports, uint32_t port)
{
	ports->at[ports->count++] = port;
}

/* Where the batch is to take these A ports. It uses the last of the three lists. */
static inline struct ports unit_goals(const struct unit *unit, struct ports ports)
{
	struct ports goals = unit_list(unit, 2);

	for (size_t i = 0; i < ports.count; i++)
		ports_add(&goals, unit->mirrors[ports.at[i]].goal);
	return goals;
}

/* Take up to @max ports off the front. */
static inline struct ports ports_take(struct ports *ports, size_t max)
{
	struct ports front = { ports->at, MIN(ports->count, max) };

	ports->at += front.count;
	ports->count -= front.count;
	return front;
}

#endif
