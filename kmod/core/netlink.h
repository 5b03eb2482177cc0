/* SPDX-License-Identifier: GPL-2.0-only */
/* What the netlink handlers share: look-ups, replies, dumps and events. */
#ifndef _OCS_NETLINK_H
#define _OCS_NETLINK_H

#include "core.h"
#include "netlink_gen.h"
#include "put.h"
#include "refuse.h"

/**
 * struct ocs_cursor - names what one message describes
 * @obj: an object
 * @index: a part of it, for views that have parts
 */
struct ocs_cursor {
	const void *obj;
	unsigned long index;
};

/**
 * struct ocs_dump - what a dump asked for, and how far it is
 * @pod: only this pod, or NULL
 * @slice: only this slice, or NULL
 * @sw: only this switch, or NULL
 * @outer: the position, for the view to interpret
 * @inner: the position within @outer; the dump adds 1 after each message
 */
struct ocs_dump {
	struct ocs_pod *pod;
	struct ocs_slice *slice;
	struct ocs_switch *sw;
	unsigned long outer;
	unsigned long inner;
};

/**
 * struct ocs_view - a get command
 * @cmd: its number
 * @filters: BIT() of each attribute that a dump may have
 * @one_pod: a dump covers one pod, named or not
 * @cabling: it changes only with the cabling of that pod
 * @changes: counts the changes that only this view shows, which have no generation; or NULL
 * @admit: refuses a dump to the socket with this port id; or NULL
 * @find: what a plain request names
 * @next: the first thing at or after the position of a dump, which it moves there
 * @fill: describe it
 */
struct ocs_view {
	u8 cmd;
	u32 filters;
	bool one_pod;
	bool cabling;
	const u64 *changes;
	int (*admit)(u32 portid, struct netlink_ext_ack *extack);
	int (*find)(struct genl_info *info, struct ocs_cursor *at);
	bool (*next)(struct ocs_dump *dump, struct ocs_cursor *at);
	int (*fill)(struct sk_buff *skb, const struct ocs_cursor *at);
};

extern struct genl_family ocs_family;

int ocs_view_get(const struct ocs_view *view, struct genl_info *info);
int ocs_view_dump(const struct ocs_view *view, struct sk_buff *skb, struct netlink_callback *cb);
int ocs_view_reply(const struct ocs_view *view, struct sk_buff *skb, struct genl_info *info,
		   const struct ocs_cursor *at);
void ocs_view_notify(const struct ocs_view *view, u8 cmd, const void *obj);
bool ocs_dump_xarray(struct ocs_dump *dump, struct xarray *xa, struct ocs_cursor *at);
struct ocs_port *ocs_dump_port(struct ocs_dump *dump);
struct ocs_cube *ocs_dump_cube(struct ocs_dump *dump, unsigned long n_parts);
int ocs_locked(int (*handler)(struct genl_info *info), struct genl_info *info);

/* Define the handlers that the generated table calls for a get command. */
#define OCS_NL_VIEW(name) \
	int ocs_nl_##name##_get_doit(struct sk_buff *skb, struct genl_info *info) \
	{ \
		return ocs_view_get(&name##_view, info); \
	} \
	int ocs_nl_##name##_get_dumpit(struct sk_buff *skb, struct netlink_callback *cb) \
	{ \
		return ocs_view_dump(&name##_view, skb, cb); \
	}

/* Likewise for a change: it runs the function @name under the lock. */
#define OCS_NL_CHANGE(name) \
	int ocs_nl_##name##_doit(struct sk_buff *skb, struct genl_info *info) \
	{ \
		return ocs_locked(name, info); \
	}

/* Likewise for one that lasts, and so is refused while it could not be saved. */
#define OCS_NL_RECORDED(name) \
	static int name##_admitted(struct genl_info *info) \
	{ \
		return ocs_recorder_admit(info) ?: name(info); \
	} \
	int ocs_nl_##name##_doit(struct sk_buff *skb, struct genl_info *info) \
	{ \
		return ocs_locked(name##_admitted, info); \
	}

#define ocs_for_each_attr(it, type, info) \
	for (const struct nlattr *(it) = ocs_next_attr(info, type, NULL); (it); \
	     (it) = ocs_next_attr(info, type, it))

/* attr.c */
const struct nlattr *ocs_next_attr(struct genl_info *info, int type, const struct nlattr *after);
u32 ocs_count_attrs(struct genl_info *info, int type);
int ocs_get_xyz(struct genl_info *info, int type, u32 *xyz);
int ocs_put_xyz(struct sk_buff *skb, int type, const u32 *xyz);
int ocs_put_u64(struct sk_buff *skb, int type, u64 value);
int ocs_put_known(struct sk_buff *skb, int type, s32 value);
int ocs_put_text(struct sk_buff *skb, int type, const char *text);
int ocs_put_stamp(struct sk_buff *skb);

/* Each returns an ERR_PTR() and fills in the extended ack if there is no such object. */
struct ocs_switch *ocs_find_switch(const struct nlattr *name, struct netlink_ext_ack *extack);
struct ocs_pod *ocs_find_pod(const struct nlattr *name, struct netlink_ext_ack *extack);
struct ocs_slice *ocs_find_slice(const struct nlattr *name, struct netlink_ext_ack *extack);
struct ocs_cube *ocs_find_cube(struct ocs_pod *pod, const struct nlattr *number,
			       struct netlink_ext_ack *extack);
struct ocs_switch *ocs_get_switch(struct genl_info *info);
struct ocs_port *ocs_get_port_attr(struct genl_info *info, enum ocs_side side, int type);
struct ocs_port *ocs_get_port(struct genl_info *info);
struct ocs_slice *ocs_get_slice(struct genl_info *info);
struct ocs_cube *ocs_get_cube(struct genl_info *info, const struct nlattr *slice);

int ocs_get_chips(const struct ocs_pod *pod, const struct nlattr *attr, u64 *chips,
		  struct netlink_ext_ack *extack);
int ocs_get_end(struct ocs_pod *pod, const struct nlattr *nest, struct nlattr *const *three,
		struct ocs_cube **cube, struct netlink_ext_ack *extack);

#endif
