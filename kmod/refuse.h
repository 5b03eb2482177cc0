/* SPDX-License-Identifier: GPL-2.0-only */
/* Refusals of netlink requests. Each has an extended ack with a message. */
#ifndef _OCS_REFUSE_H
#define _OCS_REFUSE_H

#include <net/genetlink.h>

/* Evaluates to @err. @attr is the attribute to blame, or NULL. */
#define ocs_refuse(extack, attr, err, msg) \
	({ \
		struct netlink_ext_ack *__ack = (extack); \
\
		NL_SET_ERR_MSG_ATTR(__ack, attr, msg); \
		(err); \
	})

/* Returns 0 if the request has the attribute. */
static inline int ocs_require(struct genl_info *info, int type)
{
	if (GENL_REQ_ATTR_CHECK(info, type))
		return ocs_refuse(info->extack, NULL, -EINVAL, "a required attribute is missing");
	return 0;
}

#endif
