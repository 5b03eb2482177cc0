/* SPDX-License-Identifier: GPL-2.0-only */
/* What the commands that work on a graph share. */
#ifndef OCSCTL_TOPO_H
#define OCSCTL_TOPO_H

#include "ocsctl.h"

/* progress.c: a bar on standard error, if that is a terminal */
void show_progress(double share, const char *text);
void hide_progress(void);
/* For struct ocs_design; it needs no data. */
bool show_search(void *data, uint32_t done, uint32_t steps);

/* topo.c: from --topology, --seed and --steps */
int read_design(struct call *call, struct ocs_design *design);

/* topo_analyze.c */
int topo_analyze(struct call *call);

#define DEFAULT_PRESET "ironwood"

/* topo_source.c. The caller frees *@graph. */
/* The slice of --slice or of the first argument, without its lost links. */
int load_live(struct call *call, struct ocs_graph **graph);
/* The file of the first argument, or --shape. */
int load_offline(struct call *call, struct ocs_graph **graph);

#endif
