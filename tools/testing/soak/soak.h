/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOAK_H
#define SOAK_H

#include <stdio.h>

#include "model.h"

/* For one operation. */
#define PATIENCE_S 60
#define OWNER "soak"
/* Longer than any run, so that only a lease that is meant to ends. */
#define LONG_TTL 864000

/**
 * enum outcome - what came of an operation
 * @DONE: a change was carried out, a fault planted or a read checked
 * @SAME: all was so already
 * @DRY: a dry run passed
 * @REFUSED: it was refused
 * @UNDONE: it was begun, and a fault or a crash stopped it
 * @SKIPPED: there was nothing to try it on, and it does not count
 */
enum outcome {
	DONE,
	SAME,
	DRY,
	REFUSED,
	UNDONE,
	SKIPPED,
};

enum class {
	CHANGE,
	FAULT,
	READ,
};

/* When an operation may be drawn. */
enum when {
	ALWAYS,
	IN_STORMS,
	IF_CRASHING,
};

/**
 * struct kind - a kind of operation
 * @name: in the report
 * @run: chooses one, carries it out, judges the answer and changes the model
 * @class: how the report adds it up
 * @weight: how often it is drawn
 * @when: and when
 * @success: the outcome that shows that it works
 * @count: by outcome
 * @seconds: what they took
 */
struct kind {
	const char *name;
	enum outcome (*run)(void);
	enum class class;
	uint32_t weight;
	enum when when;
	enum outcome success;
	uint64_t count[SKIPPED];
	double seconds;
};

/* The last field is 0 for a shape that can never fit. */
struct shape {
	uint32_t sides[3];
	enum ocs_topology topology;
	uint32_t n_cubes;
};

/**
 * struct soak - the run
 * @client: to the kernel
 * @error: of the last call
 * @told: the transaction of the running operation
 * @dice: the state of roll()
 * @seed: of this round
 * @round: the operations in one
 * @number: of the running operation
 * @sim: the pod
 * @shapes: to ask for in it; the list ends with zeros
 * @storm: faults are being planted
 * @urgent: its kind has yet to succeed in this round, so it may set the scene for itself
 * @plain: the operation is part of a crash, so it is no dry run and no design
 * @no_wait: %OCS_NO_WAIT if it is to be cut short, or 0
 */
struct soak {
	struct ocs_client *client;
	struct ocs_error error;
	struct ocs_transaction told;
	uint64_t dice;
	uint64_t seed;
	uint64_t round;
	uint64_t number;
	struct ocs_sim_pod sim;
	const struct shape *shapes;
	bool storm;
	bool urgent;
	bool plain;
	unsigned int no_wait;
};

extern struct soak soak;

/* choose.c */
uint32_t roll(uint32_t limit);
bool one_in(uint32_t count);
unsigned int choose_flags(void);
const struct shape *choose_shape(enum ocs_topology topology);
struct slice *choose_slice(bool exists);
struct port *choose_port(void);
struct port *choose_port_if(bool (*fits)(const struct port *port));
uint32_t choose_chip(uint64_t chips);
struct ocs_port_name name_of(const struct port *port);
struct ocs_text text_of(const struct port *port);
struct port *port_named(const char *sw, uint32_t side, uint32_t number);

/* journal.c */
double seconds(void);
void note(const char *format, ...) OCS_PRINTF(1);
__attribute__((noreturn)) void fail(const char *format, ...) OCS_PRINTF(1);
void must(int err);
enum outcome judge(int err, int expected, bool shaky, unsigned int flags);
bool report(const struct kind *kinds, size_t count);

#define require(condition, ...) ((condition) ? (void)0 : fail(__VA_ARGS__))

/* mirrors.c */
void mirrors_check(void);

/* check.c; the compare functions return NULL, or what differs. */
struct ocs_snapshot *look(unsigned int parts, const char *slice);
const char *compare_slice(const struct ocs_slice *seen);
const char *compare_cubes(const struct ocs_snapshot *seen);
const char *compare_port(const struct ocs_port *seen);
const char *compare_intent(void);
void agree(const char *difference);
void check_change(void);
void check_all(void);

/* daemon.c */
void daemon_init(void);
void daemon_start(void);
void daemon_wait(void);
void daemon_stop(int signal);
void daemon_forget(void);
void daemon_print_log(void);
long daemon_kib(void);
const char *daemon_state_file(void);
long read_kib(const char *path, const char *key);
void reload_modules(void);
void bind_driver(uint32_t sw, bool bind);

/* growth.c */
void growth_check_file(void);
void growth_check_memory(bool same_daemon);

/* op_create.c */
enum outcome placed(int err, const struct ocs_result *result, struct slice *slice,
		    unsigned int flags, bool has_room, bool shaky);
void commit_layout(struct slice *slice, const struct layout *layout, bool preflight);
void learn_design(const struct slice *slice, struct layout *layout);
enum outcome create_shape(struct slice *slice, const struct shape *shape, unsigned int flags,
			  uint32_t ttl);
enum outcome op_create_torus(void);
enum outcome op_create_twisted(void);
enum outcome op_create_mesh(void);
enum outcome op_create_links(void);
enum outcome op_create_design(void);
enum outcome op_create_again(void);

/* op_slice.c */
enum outcome delete_slice(struct slice *slice, unsigned int flags);
enum outcome op_delete(void);
enum outcome op_swap(void);
enum outcome op_resize(void);
enum outcome op_renew(void);
enum outcome op_defrag(void);

/* op_chip.c */
enum outcome mark_chips(struct ocs_member chips, enum ocs_health health, unsigned int flags);
enum outcome op_chip_fail(void);
enum outcome op_chip_drain(void);
enum outcome op_chip_repair(void);

/* op_port.c */
enum outcome op_circuit_add(void);
enum outcome op_circuit_delete(void);
enum outcome op_port_block(void);
enum outcome op_port_unblock(void);
enum outcome op_port_replace(void);
enum outcome op_switch_sync(void);

/* op_fault.c */
void wait_for_switches(void);
void power_cut(uint32_t sw);
enum outcome op_stuck(void);
enum outcome op_cut(void);
enum outcome op_dirty(void);
enum outcome op_cross(void);
enum outcome op_offline(void);
enum outcome op_reboot(void);
enum outcome op_half(void);
enum outcome op_unbind(void);
enum outcome op_hang(void);
enum outcome op_switch_fence(void);
enum outcome op_repair_port(void);
enum outcome op_repair_switch(void);

/* op_read.c */
enum outcome op_show_slice(void);
enum outcome op_show_port(void);
enum outcome op_list_cubes(void);
enum outcome op_verify(void);
enum outcome op_audit(void);

/* op_daemon.c */
enum outcome op_kill(void);
enum outcome op_kill_in_change(void);
enum outcome op_reload(void);
enum outcome op_heal(void);
enum outcome op_expire(void);

/* op_adopt.c */
enum outcome op_forget(void);
enum outcome op_adopt(void);

#endif
