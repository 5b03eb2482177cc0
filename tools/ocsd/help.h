/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef OCSD_HELP_H
#define OCSD_HELP_H

#include <getopt.h>
#include <stdbool.h>

/* For getopt_long(). Each gives a letter, which is its short form if it has one. */
extern const struct option long_options[];

void print_help(void);
/* False unless @format is "man" or "rst". */
bool print_manual(const char *format);

#endif
