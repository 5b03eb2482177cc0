/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Metrics for Prometheus. They are read and served by a thread with a loop and a client of its own,
 * so that no scrape comes between a change and its record. It shares only a few counters.
 */
#ifndef OCSD_METRICS_H
#define OCSD_METRICS_H

#include <stdio.h>

#include "ocsd.h"

/* metrics_server.c. Does nothing for %AF_UNSPEC. An address that is taken is tried again. */
int metrics_serve(const union address *address);
struct ocs_text address_text(const union address *address);

/* metrics.c. The main loop passes on every event, and the first sight of the module as a load. */
void metrics_notice(const struct ocs_event *event);
/* The whole page. Only one thread may call this. */
void metrics_write(FILE *out);

/**
 * struct survey - one reading of the kernel
 * @all: its switches, wiring and slices
 * @pods: each pod with its cubes
 * @n_pods: the length of @pods
 */
struct survey {
	struct ocs_snapshot *all;
	struct ocs_snapshot **pods;
	size_t n_pods;
};

/* metrics_pods.c and metrics_switches.c */
void metrics_write_pods(FILE *out, const struct survey *survey);
void metrics_write_switches(FILE *out, const struct ocs_snapshot *all);

/* metrics_text.c: the exposition format. All samples of a metric must follow its metric_begin(). */
struct metric {
	FILE *out;
	const char *name;
};

/* Names and values in turn. */
#define LABELS(...) ((const char *const[]){ __VA_ARGS__, NULL })

struct metric metric_begin(FILE *out, const char *name, const char *type, const char *help);
void metric_put(struct metric metric, const char *const *labels, double value);

#endif
