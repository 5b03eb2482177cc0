/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _OCS_USER_DRIVER_H
#define _OCS_USER_DRIVER_H

#include "netlink.h"

/**
 * struct ocs_user_driver - a socket that drives a switch
 * @list: in the list of them all
 * @sk: the socket. It is held, and it is what counts: a port id is free for
 *	another socket before the core hears that the first has closed.
 * @portid: where to send signals
 * @sw: the switch, of which only the fields that never change are read
 * @batch: the unanswered one, or NULL
 */
struct ocs_user_driver {
	struct list_head list;
	struct sock *sk;
	u32 portid;
	struct ocs_switch *sw;
	struct ocs_batch *batch;
};

/* user_batch.c */
int ocs_user_batch_signal(struct ocs_user_driver *user);
int ocs_user_batch_fetch(struct ocs_user_driver *user, struct genl_info *info);
int ocs_user_batch_done(struct ocs_user_driver *user, struct genl_info *info);

#endif
