/* SPDX-License-Identifier: GPL-2.0-only */
/* What the commands that change or show a slice share. */
#ifndef OCSCTL_SLICE_H
#define OCSCTL_SLICE_H

#include "ocsctl.h"

/* lease.c */
int read_upkeep(struct call *call, struct ocs_request *request);
void put_upkeep(struct output *out, const struct ocs_slice *slice);

/* slice_change.c */
int read_request(struct call *call, struct ocs_request *request);
/* Each ends the message or the record of a change, and releases @result. The first returns @err. */
int change_failed(struct call *call, struct ocs_result *result, int err, bool is_swap);
void finish_change(struct call *call, struct ocs_result *result);

/* slice_links.c: the caller frees the links of @request */
int read_links(struct call *call, struct ocs_request *request);

/* slice.c */
void put_slice(struct output *out, const struct ocs_pod *pod, const struct ocs_slice *slice);

#endif
