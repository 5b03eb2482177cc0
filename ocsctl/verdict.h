/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef OCSCTL_VERDICT_H
#define OCSCTL_VERDICT_H

#include <json.h>
#include <ocs/verdict.h>
#include <stdio.h>

/* [{"constraint", "verdict", "reason"}] */
struct json_object *verdicts_json(const struct ocs_ruling *verdicts, size_t count);
/* A line for each, after @lead. */
void print_verdicts(FILE *file, const char *lead, const struct ocs_ruling *verdicts, size_t count);

#endif
