/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Slurm as the scheduler of pods. Nothing is stored here: the kernel knows a
 * job's slice by its name and owner, and Slurm carries the rest as the job's
 * AdminComment, called its note, and as the reasons of drained nodes.
 */
#ifndef OCS_SLURM_H
#define OCS_SLURM_H

#include <ocs/ocs.h>
#include <stdio.h>

#include "model/util.h"

/* Starts every note and reason of ours. */
#define TAG "ocs: "
#define SLICE_PREFIX "slurm-"
/* Starts the note of a job that has its slice. "NAME=value" words make up the rest. */
#define READY_NOTE TAG "OCS_SLICE="
#define MAX_NODES (OCS_MAX_CUBES * OCS_MAX_CUBE_CHIPS)

/**
 * struct job - a row of squeue, of which no user can write any part
 * @id: unique, even in an array
 * @run: how often it has been requeued
 * @address: for commands, to which the @id of an array's last task means all its tasks
 * @state: like "R"
 * @batch: it has a script
 * @requeue: it may be requeued
 * @nodes: a host list
 */
struct job {
	uint32_t id;
	uint32_t run;
	const char *address;
	const char *state;
	bool batch;
	bool requeue;
	const char *nodes;
};

#define JOB_FORMAT \
	"JobID:|,RestartCnt:|,JobArrayID:|,StateCompact:|,BatchFlag:|,Requeue:|,NodeList:"

/**
 * struct node - a row of sinfo
 * @name: its name
 * @reason: why it is out of service
 * @ours: we drained it
 * @lost: it is down, or someone else drained it
 * @silent: it does not answer
 */
struct node {
	const char *name;
	const char *reason;
	bool ours;
	bool lost;
	bool silent;
};

#define NODE_FORMAT "NodeList:|,StateComplete:|,Reason:"

/**
 * struct wish - what the comment of a job asks for
 * @shape: in chips
 * @twisted: its torus is twisted
 * @type: the accelerator type that gave the shape, or empty
 */
struct wish {
	uint32_t shape[OCS_AXES];
	bool twisted;
	struct ocs_text type;
};

/**
 * struct hostlist - names, sorted
 * @names: from malloc()
 * @count: the length of @names
 */
struct hostlist {
	struct ocs_text *names;
	size_t count;
};

/**
 * struct cluster - the kernel, as one Slurm cluster uses it
 * @client: the connection
 * @owner: the label of this cluster's slices
 * @dry_run: say what would be done
 * @pods: from take_pods()
 * @n_pods: the length of @pods
 * @error: why a call failed
 */
struct cluster {
	struct ocs_client *client;
	struct ocs_text owner;
	bool dry_run;
	struct ocs_snapshot **pods;
	size_t n_pods;
	struct ocs_error error;
};

static inline bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

/* command.c: run a client of Slurm, with no shell. The caller frees *@output, if it wants any. */
int run_command(const char *const *argv, char **output, struct ocs_error *error);
#define RUN(output, error, ...) run_command((const char *[]){ __VA_ARGS__, NULL }, output, error)

/* rows.c. The rows point into @text. The caller frees their array, even after a failure. */
int parse_jobs(char *text, struct job **jobs, size_t *count, struct ocs_error *error);
int parse_nodes(char *text, struct node **nodes, size_t *count, struct ocs_error *error);
const struct job *find_job(const struct job *jobs, size_t count, uint32_t id);
const struct node *find_node(const struct node *nodes, size_t count, const char *name);
/* The next word of a comment that starts with "ocs:", past that; or NULL. */
const char *find_wish(const char *comment);
struct ocs_text slice_name(uint32_t id, uint32_t run);
bool parse_slice_name(const char *name, uint32_t *id, uint32_t *run);
/* Make one line of ASCII that passes through Slurm's commands unchanged. */
void flatten(char *text);

/* wish.c: -ENOENT if the comment asks for nothing */
int parse_wish(const char *comment, struct wish *wish, struct ocs_error *error);

/* hostlist.c. The caller frees the names, even after a failure. */
int parse_hostlist(const char *text, struct hostlist *list, struct ocs_error *error);
void sort_hostlist(struct hostlist *list);
bool has_host(const struct hostlist *list, const char *name);
void print_hostlist(FILE *file, const struct ocs_host *hosts, size_t count);

/* config.c: @name is that of one of Slurm's files */
int print_config(FILE *file, const char *name, struct ocs_snapshot *const *pods, size_t count,
		 struct ocs_error *error);

/* cluster.c */
extern bool use_syslog;
void say(const char *format, ...) OCS_PRINTF(1);
int set_owner(struct cluster *cluster, const char *name);
int take_pods(struct cluster *cluster, unsigned int parts);
void close_cluster(struct cluster *cluster);
/* Is it the slice of a job of this cluster, and of which? */
bool is_of_job(const struct cluster *cluster, const struct ocs_slice *slice, uint32_t *id,
	       uint32_t *run);
int delete_slice(struct cluster *cluster, const struct ocs_slice *slice);
int delete_slices_of(struct cluster *cluster, uint32_t id);
int write_note(const struct job *job, const char *note, struct ocs_error *error);
/* Tell the user and the log why the job does not go on. */
void explain(const struct job *job, const char *verdict, const char *why);

/* jobs.c: delete the slices of jobs that have ended, and stop the jobs whose slices are broken */
int sync_jobs(struct cluster *cluster);

/* nodes.c: drain and resume nodes. With @wary, one that does not answer spoils its cube. */
int sync_nodes(struct cluster *cluster, bool wary);

/* prolog.c: returns the exit status */
int prolog(struct cluster *cluster, uint32_t id);

/* watch.c */
int sync_all(struct cluster *cluster);
int watch(struct cluster *cluster, uint64_t interval_ms);

#endif
